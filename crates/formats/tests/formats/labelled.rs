//! LIBSVM, Vowpal Wabbit's text and IDX.

use formats::labelled::{Examples, Format, Idx, Names, Novelty, VwParser, libsvm};
use formats::{Blocks, Input, Result};

use crate::fuzz::fuzz;

/// A row as `label/weight/tag name=value …`.
fn describe(examples: &Examples, name: impl Fn(u32) -> String) -> Vec<String> {
    let text = String::from_utf8_lossy;
    let rows = examples.iter().map(|example| {
        assert!(example.row.values.iter().all(|value| value.is_finite() && *value != 0.0));
        let mut indices = example.row.indices.to_vec();
        indices.sort_unstable();
        assert!(indices.is_sorted_by(|a, b| a < b) && example.weight >= 0.0);
        let entries: String =
            example.row.iter().map(|(at, value)| format!(" {}={value}", name(at))).collect();
        format!("{}/{}/{}{entries}", text(example.label), example.weight, text(example.tag))
    });
    rows.collect()
}

fn read_libsvm(input: Input) -> Result<Vec<String>> {
    let blocks =
        Blocks::new(input).map(|block| Ok(describe(&libsvm::parse(&block?)?, |at| at.to_string())));
    Ok(blocks.collect::<Result<Vec<_>>>()?.concat())
}

fn read_vw(input: Input) -> Result<Vec<String>> {
    let (mut parser, mut names, mut rows) = (VwParser::default(), Names::default(), Vec::new());
    for block in Blocks::new(input) {
        let examples = parser.parse(&block?, &mut names, Novelty::Add)?;
        rows.extend(describe(&examples, |at| {
            String::from_utf8_lossy(names.name(at as usize)).into()
        }));
    }
    Ok(rows)
}

fn read_idx(items: Input, labels: Option<Input>) -> Result<Vec<String>> {
    let batches = Idx::new(items, labels)?.map(|batch| Ok(describe(&batch?, |at| at.to_string())));
    Ok(batches.collect::<Result<Vec<_>>>()?.concat())
}

/// The line twice, far from the end of its block and at it, since the two are read by different code.
fn twice(line: &str) -> Input {
    Input::from_bytes("data", format!("\u{feff}{line}\n#{}\n{line}", "-".repeat(60))).text(None)
}

#[test]
fn libsvm_is_read_as_people_write_it() {
    for (line, expected) in [
        ("+1 0:1 7:0.25", "+1/1/ 0=1 7=0.25"),
        ("1 9:2 3:1", "1/1/ 3=1 9=2"),
        ("2.000000  qid:7\t1:.5 2:1e-3 3:-12.5 \r", "2.000000/1/ 1=0.5 2=0.001 3=-12.5"),
        ("cat 1:1 # 2:2 note", "cat/1/ 1=1"),
        ("3 1:1#note", "3/1/ 1=1"),
        ("5", "5/1/"),
        ("1,20 4:0 5:1e-320 6:1000025", "1,20/1/ 6=1000025"),
        (" 4294967295:1", "/1/ 4294967295=1"),
    ] {
        assert_eq!(read_libsvm(twice(line)).unwrap(), [expected; 2]);
    }
}

#[test]
fn vw_is_read_as_its_manual_says() {
    for (line, expected) in [
        ("1 | a b:2 a", "1/1/ a=2 b=2"),
        (
            "-1 0.5 'first |x a:3 |y:2 a a_very_long_name:0.25",
            "-1/0.5/first x^a=3 y^a=2 y^a_very_long_name=0.5",
        ),
        ("1 2 tag|x a|y 12345678:2", "1/2/tag x^a=1 y^12345678=2"),
        ("1|x a:1 a:-1 b", "1/1/ x^b=1"),
        ("0.25 |", "0.25/1/"),
        ("'later | unseen", "/1/later"),
    ] {
        assert_eq!(read_vw(twice(line)).unwrap(), [expected; 2]);
    }
}

#[test]
fn vw_rows_agree_with_a_plain_reading_of_their_words() {
    let mut draws = numerics::random::Stream::new(1);
    let (mut text, mut expected) = (String::new(), Vec::new());
    for _ in 0..300 {
        let (mut space, mut sums) = (String::new(), Vec::<(String, f32)>::new());
        text.push_str("1 |");
        for _ in 0..draws.below(200) {
            let name = format!("{}{}", "n\0".repeat(draws.below(9)), draws.below(40));
            let (value, gap) = (1 + draws.below(2), ["", " ", "\t"][draws.below(3)]);
            text += &format!(" {gap}{name}{}", [":2", ""][value % 2]);
            let name = format!("{space}{name}");
            match sums.iter_mut().find(|sum| sum.0 == name) {
                Some(sum) => sum.1 += value as f32,
                None => sums.push((name, value as f32)),
            }
            if draws.bernoulli(0.03) {
                let next = ["x", "y"][draws.below(2)];
                (text, space) = (format!("{text}{gap}|{next}"), format!("{next}^"));
            }
        }
        text.push('\n');
        let entries: String = sums.iter().map(|(name, sum)| format!(" {name}={sum}")).collect();
        expected.push(format!("1/1/{entries}"));
    }
    assert_eq!(read_vw(Input::from_bytes("data", text)).unwrap(), expected);
}

#[test]
fn a_broken_line_is_named() {
    type Read = fn(Input) -> Result<Vec<String>>;
    let (libsvm, vw): ((&str, Read), (&str, Read)) = (("1 1:1", read_libsvm), ("1 | a", read_vw));
    for ((good, read), line, cause) in [
        (libsvm, "1 2:nan", "finite"),
        (libsvm, "1 2:1e39", "finite"),
        (libsvm, "1 2:1 5:1 2:0", "2 occurs twice"),
        (libsvm, "2 5 2", "index:value"),
        (libsvm, "1 2:", "finite"),
        (libsvm, "1 1099511627776:1", "above 4294967295"),
        (vw, "1 a b", "needs a |"),
        (vw, "1 | a:inf", "finite"),
        (vw, "1 -2 | a", "importance"),
        (vw, "1:0.5 2:1 | a", "importance"),
    ] {
        let text = format!("{good}\n\n{line}\n{}", format!("{good}\n").repeat(20));
        let error = read(Input::from_bytes("data", text)).unwrap_err();
        assert!(error.line() == Some(3) && error.to_string().contains(cause), "{error}");
    }
}

const IMAGES: &str = "\0\0\x08\x03\0\0\0\x02\0\0\0\x01\0\0\0\x02\0\x05\x07\0";
const LABELS: &str = "\0\0\x08\x01\0\0\0\x02\x09\x04";
const FLOATS: &str = "\0\0\x0d\x01\0\0\0\x01\x40\x20\0\0";

#[test]
fn idx_gives_rows_and_checks_its_header() {
    let read = |items: &str, labels: Option<&str>| {
        read_idx(
            Input::from_bytes("items", items),
            labels.map(|labels| Input::from_bytes("labels", labels)),
        )
    };
    assert_eq!(read(IMAGES, Some(LABELS)).unwrap(), ["9/1/ 1=5", "4/1/ 0=7"]);
    assert_eq!(read(FLOATS, None).unwrap(), ["/1/ 0=2.5"]);
    for (items, labels, cause) in [
        (&IMAGES[..19], None, "cut short"),
        (&format!("{IMAGES}x"), None, "more than its header"),
        (FLOATS, Some(LABELS), "2 labels for 1 items"),
        (LABELS, Some(IMAGES), "one number an item"),
        ("\0\0\x08\x03\0\0\0\x01\x7f\0\0\0\x7f\0\0\0", None, "allowed"),
    ] {
        assert!(read(items, labels).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn the_first_rows_tell_the_format() {
    for (text, format) in [
        ("# note\n+1 1:0.5 3:1\n", Format::Libsvm),
        ("1\n2,3 1:1\n", Format::Libsvm),
        ("1 |f 1:0.5\n", Format::Vw),
        ("| a b\n", Format::Vw),
        ("y|a|b\n1|2|3\n", Format::Table),
        ("when,y\n2020-01-01 12:30,5\n2020-01-01 12:40,6\n", Format::Table),
        (IMAGES, Format::Idx),
    ] {
        assert_eq!(
            Format::prepare(Input::from_bytes("data", text), None, None).unwrap().0,
            format,
            "{text}"
        );
    }
}

#[test]
fn damaged_libsvm_is_refused_or_gives_sound_rows() {
    let good = &[
        "+1 1:0.5 30:1 200:17 4000:-2e3 # a note\n2,3 qid:1 9:1 2:0.123456789\n 5:1 6:1 7:1 8:1 9:1 10:1 11:1 12:1 13:1 14:1\n",
    ];
    fuzz(good, |input, _| read_libsvm(Format::prepare(input, None, None)?.1).map(drop));
}

#[test]
fn damaged_vw_is_refused_or_gives_sound_rows() {
    let good = &[
        "1 0.5 'a |x b:2 c 12345678:0.5 |y:2 b\n-1 t|x b:1 c 12345678:1|y b\n| b c d e f g h i j k l m n o p q r s t u v w x y z\n",
    ];
    fuzz(good, |input, _| read_vw(input).map(drop));
}

#[test]
fn damaged_idx_is_refused_or_gives_sound_rows() {
    fuzz(&[IMAGES, LABELS, FLOATS], |input, _| read_idx(input, None).map(drop));
}
