use formats::Input;
use formats::table::{Csv, Header, Options, Table};
use proptest::prelude::*;

/// The header and then the rows.
fn read_with(text: &str, options: Options<'_>) -> Result<Vec<Vec<String>>, String> {
    let table = Table::new(Input::from_bytes("t", text), options).map_err(|e| e.to_string())?;
    let mut rows = vec![table.columns().to_vec()];
    for records in table {
        let records = records.map_err(|error| error.to_string())?;
        rows.extend(records.iter().map(|row| row.cells().map(String::from).collect()));
    }
    Ok(rows)
}

fn read(text: &str) -> Result<Vec<Vec<String>>, String> {
    read_with(text, Options::default())
}

#[test]
fn tables_as_people_save_them_read_alike() {
    for text in [
        "id,note,size\n1,\"a, b\",2\n2,c,\n3,d,4\n",
        "id;note;size\r\n1;a, b;2\r\n2;c;\r\n3;d;4",
        "id\tnote\tsize\r1\ta, b\t2\r2\tc\t\r3\td\t4\r",
        "sep=|\nid|note|size\n1|a, b|2\n2|c|\n3|d|4\n",
        "Notes, 2024\n\nid,note,size\n1,\"a, b\",2\n\n  \n2,c,\n3,d,4\n,,\n,,\n",
        "Notes;;\nExported:;today;\n;;\nid;note;size\n1;a, b;2\n2;c;\n3;d;4\n",
        "id , note , size,\n1, \"a, b\" , 2,\n2, c, ,\n3, d, 4,\n",
        "id,note,size\n1,\"a, b\",2\nid,note,size\n2,c,\n3,d,4\n",
    ] {
        let expected =
            [["id", "note", "size"], ["1", "a, b", "2"], ["2", "c", ""], ["3", "d", "4"]];
        assert_eq!(read(text).unwrap(), expected, "{text}");
    }
}

#[test]
fn a_first_row_of_data_is_not_taken_for_a_header() {
    assert_eq!(read("5.1,setosa\n4.9,virginica\n").unwrap()[..2], [["1", "2"], ["5.1", "setosa"]]);
    assert_eq!(read("ham\tsee you\nspam\twin\nham\tok\n").unwrap().len(), 4);
    assert_eq!(read("0,1,2\n7,7,7\n").unwrap().len(), 2);
    assert_eq!(read("a\tb\nr1\t1\t2\nr2\t3\t4\n").unwrap()[0], ["", "a", "b"]);
}

#[test]
fn one_column_keeps_its_commas_and_its_empty_cells() {
    let options = Options { expected: &["text"], ..Options::default() };
    let rows = read_with("Text\nyes, sir\n\"\"\nno, sir\n", options).unwrap();
    assert_eq!(rows, [["Text"], ["yes, sir"], [""], ["no, sir"]]);
}

#[test]
fn stray_quotes_never_swallow_rows() {
    let rows = read("id\ttext\n1\t\"so it\n2\t\"goes\" on\n3\t\"and\n4\ton\"\n").unwrap();
    let texts: Vec<_> = rows[1..].iter().map(|row| &row[1]).collect();
    assert_eq!(texts, ["\"so it", "\"goes\" on", "\"and", "on\""]);
    for text in ["id,text\n1,a\n2,\"b\n3,c\n", "id,text\n1,a\n2,\"b\n3,\"c\n4,d\n"] {
        assert!(read(text).unwrap_err().contains("line 3: a quoted cell"));
    }
}

#[test]
fn a_ragged_row_is_refused_by_line() {
    let message = read("id,text\n1,\"a\nb\"\n2,c\n3,d,e\n").unwrap_err();
    assert!(message.contains("line 5: this row has 3 cells"), "{message}");
}

#[test]
fn a_cell_may_span_many_blocks() {
    let long = "word\n".repeat(300_000) + "end";
    assert_eq!(
        read(&format!("id,text\n1,\"{long}\"\n2,b\n")).unwrap()[1..],
        [["1", &long], ["2", "b"]]
    );
}

#[test]
fn columns_match_loosely_but_never_ambiguously() {
    let table =
        Table::new(Input::from_bytes("t", "Review Text,a,A\nx,y,z\n"), Options::default()).unwrap();
    assert_eq!((table.column("review_text").unwrap(), table.column("A").unwrap()), (0, 2));
    assert!(table.column("_a").unwrap_err().to_string().contains("several columns"));
    assert!(table.column("b").unwrap_err().to_string().contains("\"Review Text\", \"a\", \"A\""));
}

#[test]
fn formulas_are_written_as_text() {
    let mut csv = Csv::new();
    csv.row(["=1+1", "@x", "+1", "-a", " =b", "c;=d"])
        .row([""])
        .fixed(-0.0004, 3)
        .fixed(-12.3456, 2);
    assert_eq!(csv.as_str(), "'=1+1,'@x,+1,'-a,' =b,\"c;=d\"\n\"\"\n0.000,-12.35");
}

proptest! {
    #[test]
    fn numbers_are_written_as_the_standard_library_rounds_them(
        millionths in 0..2_000_000_u32, value in prop::num::f64::NORMAL, single in prop::num::f32::NORMAL,
    ) {
        let (share, mut csv) = (f64::from(millionths) / 1e6, Csv::new());
        csv.fixed(share, 6).single(single.into()).single(value);
        let cells: Vec<_> = csv.as_str().split(',').collect();
        prop_assert_eq!((cells[0], cells[1].parse()), (&*format!("{share:.6}"), Ok(single)));
        prop_assert!((cells[2].parse::<f64>().unwrap() / value - 1.0).abs() < 1e-6);
    }

    #[test]
    fn reader_and_writer_agree_with_the_csv_crate(
        cells in prop::collection::vec(("x[ab,;\"\n é]{0,9}x", "[a\"][,\"a]{0,3}"), 1..9),
    ) {
        let header = vec!["one".to_string(), "two".into()];
        let rows: Vec<_> = [header].into_iter().chain(cells.into_iter().map(|(a, b)| vec![a, b])).collect();
        let (mut theirs, mut ours) = (csv::Writer::from_writer(Vec::new()), Csv::new());
        for row in &rows {
            theirs.write_record(row).unwrap();
            ours.row(row);
        }
        let text = String::from_utf8(theirs.into_inner().unwrap()).unwrap();
        let options = Options { expected: &["one"], header: Header::Present };
        prop_assert_eq!(&read_with(&text, options).unwrap(), &rows);
        let read_back = csv::Reader::from_reader(ours.as_ref()).into_deserialize::<Vec<String>>();
        prop_assert_eq!(read_back.map(Result::unwrap).collect::<Vec<_>>(), &rows[1..]);
    }

    #[test]
    fn any_text_is_refused_or_gives_rows_of_one_width(text in "[a1,;\t\"\n\r é:]{0,40}") {
        let rows = read(&text).unwrap_or_default();
        prop_assert!(rows.iter().all(|row| row.len() == rows[0].len()));
    }
}
