use std::io::{Cursor, Read, Write};

use formats::{Input, Lines, map_ahead, map_in_order, read_ahead};
use proptest::prelude::*;

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn lines_of(reader: impl Read + Send + 'static) -> formats::Result<Vec<String>> {
    let mut lines = Lines::new(Input::from_reader("sample", reader)?.text(None));
    let mut all = Vec::new();
    while let Some(line) = lines.next_line()? {
        assert_eq!(line.number, all.len() as u64 + 1);
        all.push(line.text()?.to_owned());
    }
    Ok(all)
}

#[test]
fn marks_encodings_and_gzip_members_give_the_same_lines() {
    let utf16 = "\u{feff}né\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let members = [gzip("né\n".as_bytes()), gzip(b"b\n")].concat();
    for bytes in ["\u{feff}né\rb\r".into(), gzip(&utf16), utf16, members] {
        assert_eq!(lines_of(Cursor::new(bytes)).unwrap(), ["né", "b"]);
    }
}

#[test]
fn another_encoding_is_refused_by_line_unless_it_is_named() {
    let error = lines_of(Cursor::new(b"a\nn\xe9\n")).unwrap_err();
    assert!(error.to_string().starts_with("sample, line 2: this is not UTF-8"));
    let mut input = Input::from_bytes("sample", *b"n\xe9").text("latin1".parse().ok());
    assert_eq!(input.peek(9).unwrap(), "né".as_bytes());
}

#[test]
fn damaged_gzip_is_an_error() {
    let whole = gzip(&b"some words\n".repeat(100));
    for length in 2..whole.len() {
        let error = lines_of(Cursor::new(whole[..length].to_vec())).unwrap_err();
        assert!(error.to_string().contains("gzip data is cut short"), "{error}");
    }
}

#[test]
fn a_line_with_no_end_is_refused() {
    let error = lines_of(Cursor::new("a\n").chain(std::io::repeat(b'x'))).unwrap_err();
    assert_eq!(error.to_string(), "sample, line 2: a line may be at most 64 MiB long");
}

#[test]
fn a_line_end_split_between_blocks_counts_once() {
    for padding in 0..3 {
        let text = "x".repeat(padding) + &"a\r\n".repeat(200_000);
        assert_eq!(lines_of(Cursor::new(text)).unwrap().len(), 200_000);
    }
}

#[test]
fn pipelines_keep_the_order() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    assert!(pool.install(|| map_in_order(read_ahead(0..999, 2), |n| n + 1).eq(1..1000)));
    assert!(pool.install(|| map_ahead(read_ahead(0..999, 2), |n| n + 1).eq(1..1000)));
}

#[test]
#[should_panic = "at seven"]
fn a_panic_ahead_reaches_the_caller() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    pool.install(|| map_ahead(0..99, |n| assert_ne!(n, 7, "at seven")).count());
}

proptest! {
    #[test]
    fn any_mix_of_line_ends_splits_like_lf(text in "[ab\r\n]{0,40}") {
        let unified = text.replace("\r\n", "\n").replace('\r', "\n");
        prop_assert_eq!(lines_of(Cursor::new(text)).unwrap(), unified.lines().collect::<Vec<_>>());
    }
}
