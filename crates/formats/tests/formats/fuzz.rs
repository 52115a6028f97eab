//! Damaged copies of good files, through every parser. `PROPTEST_CASES` lengthens the run.

use formats::corpus::{self, Corpus, MAX_TERMS};
use formats::documents::{self, Format, Reader};
use formats::{Input, Result};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Pieces that mean something to one parser or another, between spaces.
const PIECES: &[u8] = b"\n \r \r\n \t , ; | \" \"\" : . - + e9 e-60 0 1 00 nan inf 4294967295 4294967296 \
    16777216 18446744073709551616 % %%MatrixMarket sep= { } [ ] [[[[[[[[ null \\ \\u0000 \\ud800 \
    \xef\xbb\xbf \xff\xfe \xfe\xff \x1f\x8b \x1f \0 \xc3\xa9 \xc3 \xe4\xb8\xad \xc2\xa0 text id # ---";

fn damaged(good: &'static [&'static str]) -> impl Strategy<Value = Vec<u8>> {
    let pieces: Vec<_> = PIECES.split(|&byte| byte == b' ').chain([&b" "[..]]).collect();
    let edit = (0..6, any::<Index>(), 0..12_usize, select(pieces), any::<u8>());
    (select(good), prop::collection::vec(edit, 0..8)).prop_map(|(good, edits)| {
        let mut bytes = good.as_bytes().to_vec();
        for (kind, at, length, piece, byte) in edits {
            let at = at.index(bytes.len() + 1);
            let end = bytes.len().min(at + length);
            let (end, new) = match kind {
                0 => (at, piece.to_vec()),
                1 => (end, piece.to_vec()),
                2 => (end.min(at + 1), vec![byte]),
                3 => (end, Vec::new()),
                4 => (at, bytes[at..end].repeat(usize::from(byte % 8))),
                _ if byte < 64 => (bytes.len(), Vec::new()),
                _ => (at, bytes[..end].to_vec()),
            };
            bytes.splice(at..end, new);
        }
        bytes
    })
}

/// `read` may assert on what it reads, or fail with a one-line error that names the file.
pub fn fuzz(good: &'static [&'static str], read: impl Fn(Input, usize) -> Result<()> + Send) {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    one_thread.install(move || {
        let config =
            Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        let outcome = TestRunner::new(config).run(&damaged(good), |bytes| {
            let length = bytes.len();
            let input = Input::from_reader("damaged", std::io::Cursor::new(bytes));
            if let Err(error) = input.and_then(|input| read(input.text(None), length)) {
                let message = error.to_string();
                prop_assert!(
                    message.starts_with("damaged") && !message.contains('\n'),
                    "{message}"
                );
            }
            Ok(())
        });
        outcome.unwrap();
    });
}

fn read_counts(input: Input, length: usize) -> Result<()> {
    let rows = Corpus::new(input, corpus::Options::default())?.read_all()?;
    assert!(rows.columns() <= MAX_TERMS && rows.entries().len() <= length);
    assert!(rows.entries().values.iter().all(|count| count.is_finite() && *count > 0.0));
    assert!(rows.iter().all(|row| row.indices.is_sorted_by(|a, b| a < b)));
    Ok(())
}

fn read_documents(mut input: Input, length: usize, format: Format) -> Result<()> {
    let keep = (length % 2 == 1).then(|| "tags".to_owned());
    let options = documents::Options { keep: keep.into_iter().collect(), ..Default::default() };
    let format =
        if length.is_multiple_of(3) { Format::detect(&mut input, &options)? } else { format };
    let mut last_line = 0;
    for documents in Reader::new(input, format, &options)? {
        let documents = documents?;
        for at in 0..documents.len() {
            assert!(documents.line(at) > last_line && documents.id(at).len() <= 3 * length + 1);
            assert_eq!(documents.kept(at).len(), options.keep.len());
            last_line = documents.line(at);
        }
    }
    assert!(last_line <= length as u64);
    Ok(())
}

#[test]
fn damaged_ldac_is_refused_or_gives_sorted_positive_counts() {
    fuzz(&["3 7:1 0:2 4:1.0\n0 \n2 1:1e+06\n 5:3\n1 9:0.5\n"], read_counts);
}

#[test]
fn damaged_triplets_are_refused_or_give_sorted_positive_counts() {
    let good = &[
        "3\n9\n4\n1 8 1\n1 1 2\n3 2 7\n3 9 1\n",
        "%%MatrixMarket matrix coordinate real general\n% note\n3 9 3   \n3 1 1.0\n1 2 2e1\n2 9 1\n",
        "%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 2\n2 1\n",
    ];
    fuzz(good, read_counts);
}

#[test]
fn damaged_tables_are_refused_or_give_documents_in_order() {
    let good = &[
        "id,text,tags\n1,\"one, two \"\"three\"\"\nfour\",a\n2,five six seven,\n3,,b\n",
        "Title\r\n\r\nID;Text;Tags;\r\n7;eins zwei drei;x;\r\n;;;\r\n8;\"vier; fünf\";y;\r\n",
        "sep=\t\n1\tsome words of prose in a row\n2\tmore words of prose in a row\n",
    ];
    fuzz(good, |input, length| read_documents(input, length, Format::Table));
}

#[test]
fn damaged_json_lines_are_refused_or_give_documents_in_order() {
    let good = &[
        "{\"id\":1,\"text\":\"a \\\"b\\\" \\u00e9\",\"tags\":[\"x\",2.5,null]}\n\n{\"Text\":null,\"u\":{\"v\":true}}\n",
        "{\"post\":{\"body\":\"one two three\",\"é\":1},\"tags\":{\"k\":[[]]}}\n{\"post\":null}",
        "[\n {\"text\": \"a \\ud83d\\ude00 \\ud83d\",\n  \"tags\": NaN},\n {\"text\": \"],\"}\n]\n",
    ];
    fuzz(good, |input, length| read_documents(input, length, Format::JsonLines));
}

#[test]
fn damaged_vocabularies_are_refused_or_give_terms() {
    fuzz(
        &["apple\nnan\nnew york\n---\n", "12\n1\tapple\t3\n0\tpear\t9\n3\tplum\t1\n"],
        |input, length| {
            let terms = corpus::read_vocabulary(input)?;
            assert!((1..=100_000 + 100 * length).contains(&terms.len()));
            Ok(())
        },
    );
}

#[test]
fn damaged_word_lists_are_refused_or_give_single_words() {
    fuzz(&["# list\nthe | article\n\"a\", 'an';of\n"], |input, _| {
        let words = documents::read_word_list(input)?;
        assert!(words.iter().all(|word| word.split_whitespace().count() == 1));
        Ok(())
    });
}
