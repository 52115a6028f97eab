use std::fs;

use formats::documents::{Format, Options, Reader};
use formats::{Input, Output};
use proptest::prelude::*;

/// Each document as `id|text|kept…`.
fn all(reader: &mut Reader) -> Result<Vec<String>, String> {
    let mut all = Vec::new();
    for documents in reader {
        let documents = documents.map_err(|error| error.to_string())?;
        for at in 0..documents.len() {
            let kept: String = documents.kept(at).map(|value| format!("|{value}")).collect();
            all.push(format!("{}|{}{kept}", documents.id(at), documents.text(at)));
        }
    }
    Ok(all)
}

fn read(text: &str, options: &Options) -> Result<Vec<String>, String> {
    let mut input = Input::from_bytes("d", text);
    let reader =
        Format::detect(&mut input, options).and_then(|format| Reader::new(input, format, options));
    all(&mut reader.map_err(|error| error.to_string())?)
}

fn keeping(column: &str) -> Options {
    Options { keep: vec![column.into()], ..Options::default() }
}

#[test]
fn lines_with_commas_are_documents_and_blank_ones_keep_their_place() {
    let documents = read("Yes, we can\n\nNo, they cannot\n", &Options::default()).unwrap();
    assert_eq!(documents, ["1|Yes, we can", "2|", "3|No, they cannot"]);
}

#[test]
fn tables_and_json_lines_are_told_by_content_and_carry_ids() {
    for text in [
        "ID,Year,Story\n007,2020,It rained all day\n8,2021,\n",
        "story\tyear\tid\nIt rained all day\t2020\t007\n\t2021\t8\n",
        "{\"id\":\"007\",\"year\":2020,\"story\":\"It rained all day\"}\n\n{\"year\":2021,\"id\":8}",
    ] {
        assert_eq!(
            read(text, &keeping("year")).unwrap(),
            ["007|It rained all day|2020", "8||2021"]
        );
    }
}

#[test]
fn an_ambiguous_text_column_lists_the_candidates_and_several_can_be_named() {
    let table = "id,question,answer,n\n1,Is it a bird,It is a plane,2\n";
    assert!(
        read(table, &Options::default()).unwrap_err().contains("columns \"question\", \"answer\";")
    );
    let options =
        Options { text_columns: vec!["question".into(), "Answer".into()], ..Options::default() };
    assert_eq!(read(table, &options).unwrap(), ["1|Is it a bird\nIt is a plane"]);
}

#[test]
fn a_table_with_no_header_loses_no_document() {
    let table = "a\tThe first of the two long texts\nb\tThe second of the two long texts\n";
    assert_eq!(read(table, &Options::default()).unwrap().len(), 2);
}

#[test]
fn nested_keys_and_arrays_are_read() {
    let lines = "{\"text\":[\"a b\",\"c\"],\"user\":{\"name\":\"Zo\\u00eb\"}}\n{\"text\":null,\"user\":null}\n";
    assert_eq!(read(lines, &keeping("user.name")).unwrap(), ["1|a b\x1fc\x1f|Zoë", "2||"]);
}

#[test]
fn bad_json_and_missing_columns_are_named() {
    let deep = format!("{{\"text\":{}}}", "[".repeat(100_000));
    for (text, expected) in [
        ("{\"text\":\"a\"}\n{\"text\":\"b\n", "line 2: EOF while parsing"),
        (&deep, "recursion limit"),
        ("{\"text\":\"a\"}", "no column \"date\"; the columns are \"text\""),
        ("just a line", "no column \"date\""),
    ] {
        let message = read(text, &keeping("date")).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_folder_gives_its_text_files_by_name_and_protects_them() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    for (name, content) in [
        ("b.txt", "\u{feff}bee"),
        ("a.txt", ""),
        (".hidden", "x"),
        ("sub/c", "sea"),
        ("p.png", "\0\0\0"),
    ] {
        fs::write(folder.path().join(name), content).unwrap();
    }
    let mut reader = Reader::of_folder(folder.path(), &keeping("folder")).unwrap();
    assert_eq!(all(&mut reader).unwrap(), ["a.txt||", "b.txt|bee|", "sub/c|sea|sub"]);
    assert_eq!(reader.skipped(), ["p.png"]);
    assert!(Output::check(folder.path().join("sub/c"), &[folder.path()]).is_err());
}

#[test]
fn a_matrix_is_written_as_numpy_describes() {
    let folder = tempfile::tempdir().unwrap();
    let mut output = Output::create(folder.path().join("m.npy"), &[]).unwrap();
    formats::npy::write_matrix(&mut output, (1, 2), [1.0, -2.0]).unwrap();
    output.finish().unwrap();
    let bytes = fs::read(folder.path().join("m.npy")).unwrap();
    assert!(bytes.starts_with(
        b"\x93NUMPY\x01\0\x76\0{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2)} "
    ));
    assert_eq!(bytes[127..], *b"\n\0\0\x80\x3f\0\0\0\xc0");
}

proptest! {
    #[test]
    fn any_text_is_refused_or_gives_at_most_a_document_a_line(text in "(text|id|[a1 ,\t\n\"{}:é]){0,40}") {
        prop_assert!(read(&text, &Options::default()).unwrap_or_default().len() <= text.lines().count());
    }
}

#[test]
fn word_lists_read_alike_however_they_are_typed() {
    for list in [
        "the\ndon't\n#tag\n",
        "# My list\r\n\r\n the | an article\r\ndon't  # a verb\r\n#tag",
        "the, don't; #tag",
        "[\"the\", \"don't\",\n '#tag']",
    ] {
        let words = formats::documents::read_word_list(Input::from_bytes("list", list)).unwrap();
        assert_eq!(words, ["the", "don't", "#tag"], "{list}");
    }
}

#[test]
fn a_json_array_reads_like_json_lines_and_keeps_its_line_numbers() {
    let pretty =
        "[\r\n {\r\n  \"text\": \"a ], \\\" b\",\n  \"x\": [1, {}]\n },\n\n {\"text\": \"c\"}\n]\n";
    for array in [pretty, &pretty.replace(['\r', '\n'], "")] {
        assert_eq!(read(array, &Options::default()).unwrap(), ["1|a ], \" b", "2|c"]);
    }
    let error = |text: &str| read(text, &Options::default()).unwrap_err();
    assert!(error(&pretty.replace("\"c\"", "c")).starts_with("d, line 7:"));
    assert!(error(r#"[{"text": "a"},"#).contains("cut short"));
}

#[test]
fn what_python_writes_beyond_json_is_read() {
    let lines = r#"{"text": "NaN \ud83d\ude00 \\ud83d \ud83d", "x": -Infinity}"#.to_owned()
        + "\n{\"text\": NaN}";
    assert_eq!(read(&lines, &Options::default()).unwrap(), ["1|NaN 😀 \\ud83d \u{fffd}", "2|"]);
}

#[test]
fn names_overrule_a_wrong_extension_and_labels_never_stand_in_for_the_usual_text() {
    let input = Input::from_bytes("a.tsv", "id;text\n7;one, two\n");
    let mut reader = Reader::new(input, Format::Table, &Options::default()).unwrap();
    assert_eq!(all(&mut reader).unwrap(), ["7|one, two"]);
    let options = Options { usual_text_columns: vec!["story".into()], ..Options::default() };
    assert!(read("id,year,desk\n1,2024,sport\n", &options).unwrap_err().contains("--text-column"));
}

#[test]
fn a_map_of_data_does_not_hide_the_text_and_a_row_has_a_limit() {
    let counts: String = (0..3000).map(|key| format!("\"w{key}\":1,")).collect();
    let record = format!(r#"{{"counts":{{{counts}"end":{{}}}},"text":"found"}}"#);
    assert_eq!(read(&record, &Options::default()).unwrap(), ["1|found"]);
    let options = Options { text_columns: vec!["text".into()], ..Options::default() };
    let wide = ",".repeat(formats::table::MAX_COLUMNS);
    for table in [format!("text{wide}\na\n"), format!("id,text\n{}1{wide}\n", "1,a\n".repeat(200))]
    {
        assert!(read(&table, &options).unwrap_err().contains("at most 1048576 cells"));
    }
}
