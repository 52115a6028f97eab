//! The roles of a table's columns, and tables as people save them.

use super::{customers, measure};
use crate::desk::Desk;

fn trained() -> (Desk, String) {
    let desk = Desk::new();
    desk.write("train.csv", customers(1, 800)).write("test.csv", customers(2, 400));
    let said = desk.run("linear train train.csv --label churn -o m").said;
    (desk, said)
}

#[test]
fn roles_are_guessed_printed_and_learnt() {
    let (desk, said) = trained();
    for line in [
        "number: \"bill\", \"age\"",
        "number and category: \"region\"",
        "category: \"plan\"",
        "text: \"note\"",
        "ignored: \"id\"",
    ] {
        assert!(said.contains(line), "{said}");
    }
    assert!(measure(&desk, "m test.csv", "error") < 0.04);
    let shown = desk.run("linear show m --top 6").ok();
    assert!(
        ["\nregion=3,", "\nbill,", "\nnote:awful,"].iter().all(|name| shown.contains(name)),
        "{shown}"
    );
}

#[test]
fn roles_can_be_overridden() {
    let (desk, _) = trained();
    desk.run("linear train train.csv --label 7 --number Region --ignore note,plan -o m").ok();
    let shown = desk.run("linear show m").ok();
    assert!(
        !shown.contains("region=") && !shown.contains("note:") && shown.contains("bill"),
        "{shown}"
    );
}

#[test]
fn columns_are_matched_by_name_in_any_order_and_dress() {
    let (desk, _) = trained();
    let expected = desk.run("linear predict m test.csv -p").ok();
    let reversed =
        |line: &str| line.split(',').rev().skip(1).collect::<Vec<_>>().join(";").replace('.', ",");
    let lines: Vec<_> = desk.text("test.csv").to_uppercase().lines().map(reversed).collect();
    desk.write(
        "excel.csv",
        format!("\u{feff}Customers\r\n\r\n{}\r\n;;;;;\r\n", lines.join("\r\n")),
    );
    assert_eq!(desk.run("linear predict m excel.csv -p").ok(), expected);
    desk.write("short.csv", "region,age,plan,note\n1,2,gold,hello\n");
    desk.run("linear predict m short.csv").refused("\"bill\"");
}

#[test]
fn times_keep_their_precision_and_weights_count() {
    let desk = Desk::new();
    let row = |at: u64| format!("{}.5,1000,{}\n{0}.5,0.001,0\n", 1_700_000_000 + at, 2 * at + 5);
    desk.write("a.csv", "time,w,y\n".to_owned() + &(0..100).map(row).collect::<String>());
    desk.run("linear train a.csv --weight w --task regression -o m").ok();
    assert!(measure(&desk, "m a.csv", "mse") < 2.0);
}

#[test]
fn a_row_of_totals_is_passed_over_and_a_class_called_total_is_not() {
    let desk = Desk::new();
    let predictions = |table: String| {
        desk.write("a.csv", table).run("linear train a.csv --label y -o m -q").ok();
        desk.run("linear predict m a.csv").ok()
    };
    let classes: String =
        (1..=40).map(|n| format!("{},{n}.5,{}.25\n", ["a", "b"][n / 21], n % 2)).collect();
    let values: String = (1..=40).map(|n| format!("{}.5,{n}.5,{}.25\n", 2 * n, n % 2)).collect();
    for (rows, totals) in [
        (&classes, "Total,840,30"),
        (&classes, "\n,,\nGESAMT:,840.0,0.75"),
        (&values, "1660,840,30"),
    ] {
        let clean = format!("y,size,flag\n{rows}");
        assert_eq!(predictions(format!("{clean}{totals}\n")), predictions(clean), "{totals}");
    }
    let found = predictions(format!("y,size,flag\n{}", classes.replace('b', "Total")));
    assert!(found.lines().count() == 41 && found.ends_with("Total\n"));
}
