//! `infer --by`.

use super::*;

/// Each group's name and its numbers of documents and of empty ones.
fn groups(desk: &Desk, values: &[&str], by: &str) -> Vec<String> {
    let rows: String = values.iter().map(|value| format!("rocket orbit,{value}\n")).collect();
    let csv = desk
        .write("in.csv", "text,value\n".to_owned() + &rows)
        .run(&format!("topics infer model in.csv --by {by}"))
        .ok();
    cells(&csv)[1..].iter().map(|row| row[..3].join(" ")).collect()
}

#[test]
fn a_groups_share_and_interval_are_students_over_its_documents() {
    let desk = trained();
    desk.write(
        "in.csv",
        "text,side\nrocket orbit,a\nrocket onion,a\nbread goal,a\nzebra,a\nmoon,\n",
    );
    let [each, grouped] =
        ["", "--by side"].map(|by| desk.run(&format!("topics infer model in.csv {by}")).ok());
    let (each, grouped) = (cells(&each), cells(&grouped));
    assert_eq!(grouped[0][..4], ["side", "documents", "empty_documents", "topic_0"]);
    assert_eq!(
        (&grouped[1][..3], &grouped[2][..3]),
        (&["a", "4", "1"][..], &["(missing)", "1", "0"][..])
    );
    for topic in 0..3 {
        let shares = [1, 2, 3].map(|row| numbers(&each[row][4..])[topic]);
        let mean = shares.iter().sum::<f64>() / 3.0;
        let variance = shares.iter().map(|share| (share - mean).powi(2)).sum::<f64>() / 2.0;
        // The 97.5% point of Student's t with two degrees of freedom.
        let margin = 4.302_653 * (variance / 3.0).sqrt();
        for (at, expected) in
            [mean, (mean - margin).max(0.0), (mean + margin).min(1.0)].into_iter().enumerate()
        {
            assert!((numbers(&grouped[1][3..])[3 * at + topic] - expected).abs() < 2e-5);
        }
    }
    assert!(grouped[2][6..].iter().all(|cell| cell.is_empty()), "one document gives no interval");
}

#[test]
fn dates_and_numbers_sort_as_such() {
    let desk = trained();
    let dates = ["10/25/2023", "2/3/2024", "", "9/1/2023", "2/28/2024", "NA"];
    assert_eq!(
        groups(&desk, &dates, "value:month"),
        ["2023-09 1 0", "2023-10 1 0", "2024-02 2 0", "(missing) 2 0"]
    );
    assert_eq!(groups(&desk, &dates[..2], "value:year"), ["2023 1 0", "2024 1 0"]);
    assert_eq!(
        groups(&desk, &["1/2/2024", "12/31/2023"], "value"),
        ["12/31/2023 1 0", "1/2/2024 1 0"]
    );
    assert_eq!(groups(&desk, &["10", "9", "10"], "value"), ["9 1 0", "10 2 0"]);
}

#[test]
fn a_date_that_could_be_read_two_ways_is_not_guessed() {
    let desk = trained();
    assert_eq!(
        groups(&desk, &["03/04/2024"], "value:month --date-order day-first"),
        ["2024-04 1 0"]
    );
    desk.run("topics infer model in.csv --by value:month")
        .refused("line 2: \"03/04/2024\" may have its day or its month first");
    desk.write("in.csv", "text,value\nmoon,2024-01-01\nmoon,soon\n");
    desk.run("topics infer model in.csv --by value:year").refused("line 3: \"soon\" is not a date");
    desk.run("topics train in.csv -k 1 -o other --report page --by value:year")
        .refused("is not a date");
    assert!(!desk.path("other").exists());
}

#[test]
fn a_document_with_several_labels_counts_in_each() {
    let desk = trained();
    desk.write(
        "in.jsonl",
        "{\"text\":\"moon\",\"tags\":[\"a\",\"b\"]}\n{\"text\":\"goal\",\"tags\":[\"b\"]}\n",
    );
    let csv = desk.run("topics infer model in.jsonl --by tags").ok();
    assert_eq!(cells(&csv).iter().map(|row| row[1]).collect::<Vec<_>>(), ["documents", "1", "2"]);
}
