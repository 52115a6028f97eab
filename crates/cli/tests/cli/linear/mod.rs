//! `parsimon linear`.

mod faults;
mod jobs;
mod tables;

use numerics::random::Stream;

use crate::desk::Desk;

/// LIBSVM rows of 30 features, whose label is made from a noisy score of the first three.
fn libsvm(seed: u64, rows: usize, label: impl Fn(f64) -> String) -> String {
    let mut draws = Stream::new(seed);
    let row = |_| {
        let x: Vec<f64> =
            (0..30).map(|_| if draws.bernoulli(0.5) { draws.normal() } else { 0.0 }).collect();
        let entries = x
            .iter()
            .zip(1..)
            .filter(|entry| *entry.0 != 0.0)
            .map(|(x, at)| format!(" {at}:{x:.3}"));
        label(2.0 * x[0] - x[1] + x[2] + 0.1 * draws.normal()) + &entries.collect::<String>() + "\n"
    };
    (0..rows).map(row).collect()
}

fn sign(score: f64) -> String {
    if score > 0.0 { "+1" } else { "-1" }.into()
}

/// Customers who leave because of their region's code, a word in their note, or their bill.
fn customers(seed: u64, rows: usize) -> String {
    let mut draws = Stream::new(seed);
    let row = |id| {
        let (region, bill, is_angry) =
            (1 + draws.below(6), draws.between(1000.0, 9000.0), draws.bernoulli(0.2));
        let note = format!(
            "case {} was {} today",
            ["one", "two", "ten"][draws.below(3)],
            if is_angry { "awful" } else { "fine" }
        );
        let leaves = region == 3 || is_angry || bill > 8000.0;
        let age = if draws.bernoulli(0.1) {
            String::new()
        } else {
            format!("{:.1}", draws.between(18.0, 80.0))
        };
        let plan = ["basic", "gold"][draws.below(2)];
        format!(
            "{id},{region},{bill:.2},{age},{plan},{note} ref{},{}\n",
            draws.below(99),
            if leaves { "Yes" } else { "No" }
        )
    };
    "id,region,bill,age,plan,note,churn\n".to_owned() + &(0..rows).map(row).collect::<String>()
}

fn measure(desk: &Desk, arguments: &str, name: &str) -> f64 {
    desk.run(&format!("linear eval {arguments} --json")).json()[name].as_f64().unwrap()
}

/// The files that the manual's examples name.
pub fn add_examples(desk: &Desk) {
    desk.write("customers.csv", customers(1, 200)).write("new-customers.csv", customers(2, 50));
    desk.write("train.svm", libsvm(1, 200, sign)).write("test.svm", libsvm(2, 50, sign));
    desk.write("clicks.vw", libsvm(3, 200, |score| sign(score) + " |f"));
}
