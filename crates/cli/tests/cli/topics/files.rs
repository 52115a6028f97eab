//! The same documents, however they are saved.

use std::io::Write;

use super::*;

pub fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn learned(desk: &Desk, arguments: &str) -> String {
    desk.run(&format!("topics train {arguments} -k 3 -o model")).ok();
    desk.run("topics export model --topic-word -").ok()
}

#[test]
fn every_container_of_text_gives_the_same_topics() {
    let (desk, table) = (Desk::new(), news(60, 3, 0));
    let rows = &cells(&table)[1..];
    let lines = |form: &dyn Fn(&[&str]) -> String| {
        rows.iter().map(|row| form(row) + "\n").collect::<String>()
    };
    let utf16 = format!("\u{feff}{}", table.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let saved: [(&str, Vec<u8>); 6] = [
        ("lines.txt", lines(&|row| row[3].into()).into()),
        (
            "news.jsonl.gz",
            gzipped(&lines(&|row| format!(r#"{{"id":"{}","body":"{}"}}"#, row[0], row[3]))),
        ),
        (
            "excel.csv",
            format!("\u{feff}Stories;;;\n;;;\n{}", table.replace(',', ";"))
                .replace('\n', "\r\n")
                .into(),
        ),
        ("unicode.txt", utf16),
        ("SHOUTED.CSV", table.to_uppercase().into()),
        ("unnamed", table.replace('\n', "\r").into()),
    ];
    let expected = learned(desk.write("news.csv", &table), "news.csv");
    for (name, content) in saved {
        assert_eq!(learned(desk.write(name, content), name), expected, "{name}");
    }
    rows.iter()
        .enumerate()
        .for_each(|(at, row)| _ = desk.write(&format!("folder/{at:02}.txt"), row[3]));
    assert_eq!(learned(&desk, "folder"), expected);

    let stdin = std::fs::File::open(desk.path("news.jsonl.gz")).unwrap();
    assert!(
        desk.command("topics train - -k 3 -o piped")
            .stdin(stdin)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(desk.run("topics export piped --topic-word -").ok(), expected);
}

#[test]
fn every_counted_format_gives_the_same_topics_in_the_vocabularys_order() {
    let desk = Desk::new();
    let entries = "1 1 2\n1 4 1\n3 2 5\n3 3 1\n4 1 1\n5 4 3\n";
    desk.write("vocab.txt", "zeta\nnan\nalpha\nbeta\nunused\n")
        .write("a.ldac", "2 3:1 0:2\n0\n2 1:5 2:1\n1 0:1\n1 3:3\n")
        .write("docword.a.txt", format!("5\n5\n6\n{entries}"))
        .write(
            "a.mm",
            format!("%%MatrixMarket matrix coordinate integer general\n5 4 6\n{entries}"),
        );
    let expected = learned(&desk, "a.ldac");
    assert_eq!(
        cells(&expected).iter().map(|row| row[0]).collect::<Vec<_>>(),
        ["term", "zeta", "nan", "alpha", "beta", "unused"]
    );
    assert_eq!(
        [learned(&desk, "docword.a.txt"), learned(&desk, "a.mm")],
        [expected.clone(), expected]
    );
    desk.write("more.txt", "The alpha and the gamma\n")
        .run("topics train more.txt --resume model -o model")
        .ok();
    assert!(desk.run("topics export model --terms -").ok().ends_with("unused\ngamma\n"));
    desk.run("topics train a.ldac -k 2 -o model --stem").refused("already counted");
}

#[test]
fn an_ambiguous_column_is_refused_and_the_choice_is_remembered() {
    let desk = Desk::new();
    desk.write("two.csv", "title,summary\nrocket orbit moon,launch the rocket now\nbread and butter,flour in the oven\n");
    desk.run("topics train two.csv -k 2 -o model").refused("\"title\", \"summary\"");
    desk.run("topics train two.csv -k 2 -o model --text-column title --text-column summary").ok();
    assert_eq!(cells(&desk.run("topics infer model two.csv").ok())[1][1], "5");
}

#[test]
fn kept_values_stay_text_in_a_spreadsheet() {
    let desk = trained();
    desk.write("in.csv", "id,text,words\n=1+1,moon,\"a, \"\"b\"\"\"\n");
    let csv = desk.run("topics infer model in.csv --keep id,words").ok();
    assert!(
        csv.starts_with("id,input_words,words,") && csv.contains("\n'=1+1,\"a, \"\"b\"\"\",1,0,0,"),
        "{csv}"
    );
}

#[test]
fn an_ldac_file_that_seems_to_count_from_one_is_refused_until_told() {
    let desk = Desk::new();
    let corpus = |a, b, c| format!("2 {a}:2 {b}:1\n2 {b}:1 {c}:3\n").repeat(600);
    desk.write("vocab.txt", "aardvark\ncat\ncatalogue\ndog\ndogmatic\nsun\nsundries\n")
        .write("zero.ldac", corpus(1, 3, 5))
        .write("one.ldac", corpus(2, 4, 6));
    desk.run("topics train one.ldac -k 3 -o model").refused("--first-id 1 or --first-id 0");
    assert_eq!(learned(&desk, "one.ldac --first-id 1"), learned(&desk, "zero.ldac"));
    assert_ne!(learned(&desk, "one.ldac --first-id 0"), learned(&desk, "zero.ldac"));
}

#[test]
fn ldac_from_one_is_noticed_in_a_vocabulary_sorted_by_frequency() {
    let desk = Desk::new();
    let corpus = |first: usize| -> String {
        let line =
            |rare| format!("4 {first}:3 {}:2 {}:2 {}:1\n", first + 1, first + 2, first + rare);
        (3..43).map(line).collect()
    };
    desk.write("vocab.txt", (100..150).map(|term| format!("w{term}\n")).collect::<String>())
        .write("zero.ldac", corpus(0))
        .write("one.ldac", corpus(1));
    desk.run("topics train one.ldac -k 3 -o model").refused("--first-id 1 or --first-id 0");
    assert_eq!(learned(&desk, "one.ldac --first-id 1"), learned(&desk, "zero.ldac"));
}
