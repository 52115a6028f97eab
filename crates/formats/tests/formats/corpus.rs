use formats::Input;
use formats::corpus::{Corpus, Format, Options, find_vocabulary, read_vocabulary, write_ldac};
use numerics::sparse::SparseRows;
use proptest::prelude::*;

type Documents = Vec<Vec<(u32, f32)>>;

fn read_with(text: &str, options: Options) -> Result<Documents, String> {
    let rows = Corpus::new(Input::from_bytes("c", text), options).and_then(Corpus::read_all);
    Ok(rows.map_err(|error| error.to_string())?.iter().map(|row| row.iter().collect()).collect())
}

fn read(text: &str) -> Result<Documents, String> {
    read_with(text, Options::default())
}

#[test]
fn every_format_and_quirk_gives_the_same_documents() {
    let expected = vec![vec![(0, 1.0), (2, 12.0)], vec![], vec![(1, 3.0)], vec![]];
    for text in [
        "2 0:1 2:12\n0\n1 1:3\n0\n",
        "2 2:1.2e+01 0:1.0\r\n0 \r\n\r\n1\t1:3  \r\n0",
        "3 0:1 2:12\n0 \n3 1:1 1:2 2:0\n0\n",
        "2 0:1\n2:12 0 1 1:3\n0\n",
        "4\n3\n3\n1 1 1\n1 3 12\n3 2 3\n",
        "4       \n3      \n4     \n1 3 12\n1 1 1\n2 1 0\n3 2 3\n\n",
        "%%MatrixMarket matrix coordinate real general\n4 3 3      \n1 1 1.0\n1 3 12\n3 2 3e0\n",
        "%%matrixmarket MATRIX coordinate integer general\n%\n% note\n4 3 3\n1 1 1\n3 2 3\n1 3 12\n",
    ] {
        assert_eq!(read(text).as_ref(), Ok(&expected), "{text}");
    }
}

#[test]
fn faults_name_their_line_and_cause() {
    let market = "%%MatrixMarket matrix coordinate real general\n";
    for (text, expected) in [
        ("1 0:1\n1 0:-2\n", "line 2: expected a count"),
        ("1 0:1\n1 0:nan\n", "line 2: expected a count"),
        ("1 0:1\n2 0:1 7\n", "line 2: expected term:count, found \"7\""),
        ("1 0:1\n1 0:1 2:1\n", "line 2: there are more entries"),
        ("1 0:1\n3 0:1 2:1", "line 2: the file is cut short"),
        ("1 1099511627776:1\n", "line 1: term 1099511627776 is past the limit"),
        ("2\n2\n2\n1 1 1\n", "it has 1 of its 2 entries"),
        ("2\n2\n1\n1 1 1\n2 2 1\n", "line 5: the header gives only 1"),
        ("2\n2\n1\n1 0 1\n", "line 4: expected a term from 1 to 2"),
        ("2\n2\n1\n3 1 1\n", "line 4: expected a document from 1 to 2"),
        ("2\n2\n1000000000000\n1 1 1\n", "line 3: 1000000000000 entries cannot fit"),
        ("4000000000\n2\n1\n1 1 1\n", "too many for 1 entries"),
        (&format!("{market}900000 900000 22134988630\n1 1 1\n"), "1 of its 22134988630 entries"),
        (&format!("{market}1 1 1\n1 1 -0.5\n"), "line 3: expected a count"),
        ("%%MatrixMarket matrix array real general\n1 1\n1\n", "line 1: a corpus is a"),
        ("1 12:30 lunch with Ann\n", "not a corpus"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.contains(expected), "{text:?} gave {message}");
    }
}

#[test]
fn ids_from_one_are_noticed_against_a_vocabulary_and_can_be_declared() {
    let options = Options { terms: Some(2), ..Options::default() };
    assert!(read_with("2 1:1 2:1\n", options).unwrap_err().contains("--first-id 1"));
    let from_one = Options { first_ldac_id: 1, ..options };
    assert_eq!(read_with("2 1:1 2:1\n", from_one).unwrap(), [[(0, 1.0), (1, 1.0)]]);
}

#[test]
fn large_files_read_alike_by_document_and_by_term() {
    let mut entries: Vec<_> =
        (0..150_000).map(|n| (n / 7 + 1, n * 31 % 997 + 1, n % 13 + 1)).collect();
    let text = |entries: &[(u32, u32, u32)]| {
        let lines: String = entries.iter().map(|(d, t, c)| format!("{d} {t} {c}\n")).collect();
        format!("21500\n997\n150000\n{lines}")
    };
    let by_document = read(&text(&entries)).unwrap();
    assert_eq!((by_document.len(), by_document.iter().flatten().count()), (21_500, 150_000));
    entries.swap(140_000, 149_000);
    assert!(read(&text(&entries)).unwrap_err().contains("line 140005: document 20001 follows"));
    entries.sort_by_key(|entry| entry.1);
    assert_eq!(read(&text(&entries)).unwrap(), by_document);
}

#[test]
fn batches_have_the_size_asked_for() {
    let corpus =
        Corpus::new(Input::from_bytes("c", "2 0:1\n5:1\n".repeat(70_001)), Options::default());
    let sizes: Vec<_> =
        corpus.unwrap().batches(30_000).map(|rows| rows.unwrap().entries().len()).collect();
    assert_eq!(sizes, [60_000, 60_000, 20_002]);
}

#[test]
fn vocabularies_keep_every_word_and_its_number() {
    let words =
        |text: &str| read_vocabulary(Input::from_bytes("v", text)).map_err(|e| e.to_string());
    assert_eq!(words("nan \r\nnull\r\n---\r\n7\r\n\r\n").unwrap(), ["nan", "null", "---", "7"]);
    assert_eq!(words("9\n2\tapple\t4\n0\tpear\t1\n").unwrap(), ["pear", "---", "apple"]);
    assert!(words("a\n\nb\n").unwrap_err().contains("line 2: a blank line"));
    assert!(words("1099511627776\ta\t1\n").unwrap_err().contains("too large"));
}

#[test]
fn a_uci_vocabulary_is_found_beside_its_corpus() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["docword.kos.txt.gz", "vocab.kos.txt", "vocab.txt"] {
        std::fs::write(folder.path().join(name), "").unwrap();
    }
    let found = find_vocabulary(&folder.path().join("docword.kos.txt.gz"));
    assert_eq!(found, Some(folder.path().join("vocab.kos.txt")));
}

proptest! {
    #[test]
    fn written_documents_read_back(
        documents in prop::collection::vec(
            prop::collection::btree_map(0..1_u32 << 24, prop_oneof![Just(1.0), Just(31.0), 0.1..1e7_f32], 0..9),
            1..9,
        ),
    ) {
        let expected: Documents = documents.into_iter().map(Vec::from_iter).collect();
        let (mut rows, mut text) = (SparseRows::new(), Vec::new());
        expected.iter().for_each(|document| rows.push_row(document.iter().copied()));
        write_ldac(&mut text, &rows).unwrap();
        prop_assert_eq!(read(str::from_utf8(&text).unwrap()), Ok(expected));
    }

    #[test]
    fn any_text_is_refused_or_gives_sorted_positive_counts(text in "(3\n9\n2\n)?[0-3 :\n.é-]{0,30}") {
        for format in [Format::LdaC, Format::Uci] {
            let options = Options { format: Some(format), ..Options::default() };
            for document in read_with(&text, options).unwrap_or_default() {
                prop_assert!(document.is_sorted_by(|a, b| a.0 < b.0));
                prop_assert!(document.iter().all(|entry| entry.1 > 0.0));
            }
        }
    }
}
