//! Training, predicting, scoring and showing.

use super::{customers, libsvm, measure, sign};
use crate::desk::Desk;

#[test]
fn the_labels_tell_the_task_and_come_back_as_written() {
    let three = |score: f64| {
        ["low", "mid", "high"][usize::from(score > -1.0) + usize::from(score > 1.0)].into()
    };
    let sets =
        |score: f64| ["7", "7,9", "9"][usize::from(score > -1.0) + usize::from(score > 1.0)].into();
    type Label = fn(f64) -> String;
    let cases: [(Label, &str, f64, &str); 4] = [
        (sign, "error", 0.1, "\n+1\n"),
        (three, "error", 0.08, "\nhigh\n"),
        (sets, "error", 0.08, "\n\"7,9\"\n"),
        (|score| format!("{:.3}", 1000.0 + score), "mse", 0.013, "\n100"),
    ];
    for (label, name, most, written) in cases {
        let desk = Desk::new();
        desk.write("train", libsvm(1, 1500, label)).write("test", libsvm(2, 500, label));
        desk.run("linear train train -o m").ok();
        let (found, predictions) =
            (measure(&desk, "m test", name), desk.run("linear predict m test").ok());
        assert!(found < most, "{name} {found} for {written}");
        assert!(
            predictions.lines().count() == 501 && predictions.contains(written),
            "{predictions}"
        );
    }
}

#[test]
fn two_classes_get_probabilities_that_agree_with_eval() {
    let (desk, test) = (Desk::new(), libsvm(2, 400, sign));
    desk.write("train", libsvm(1, 1000, sign)).write("test", &test);
    desk.run("linear train train -o m --method pda").ok();
    let printed = desk.run("linear predict m test --probabilities").ok();
    assert!(printed.starts_with("prediction,p(-1),p(+1)\n"));
    let loss = |(row, truth): (&str, &str)| {
        -row.split(',')
            .nth(1 + usize::from(truth.starts_with('+')))
            .unwrap()
            .parse::<f64>()
            .unwrap()
            .ln()
    };
    let log_loss = printed.lines().skip(1).zip(test.lines()).map(loss).sum::<f64>() / 400.0;
    let of = |name| measure(&desk, "m test", name);
    assert!((log_loss - of("log_loss")).abs() < 1e-5 && log_loss < of("baseline_log_loss") / 2.0);
    assert!(of("auc") > 0.95 && of("average_precision") > 0.95 && of("baseline_error") > 0.4);
}

#[test]
fn a_file_sorted_by_label_is_learnt_as_well_as_a_mixed_one() {
    let (desk, mixed) = (Desk::new(), libsvm(1, 2000, sign));
    let mut sorted: Vec<_> = mixed.lines().collect();
    sorted.sort_by_key(|line| &line[..2]);
    desk.write("mixed", &mixed)
        .write("sorted", sorted.join("\n"))
        .write("test", libsvm(2, 1000, sign));
    let [mixed, sorted] = ["mixed", "sorted"].map(|name| {
        desk.run(&format!("linear train {name} -o m")).ok();
        measure(&desk, "m test", "log_loss")
    });
    assert!(sorted < 1.15 * mixed, "{sorted} against {mixed}");
}

#[test]
fn resuming_pipes_and_threads_change_no_byte() {
    let table = customers(1, 3000);
    let (header, rows) = table.split_at(table.find('\n').unwrap() + 1);
    let vw = libsvm(1, 3000, |score| sign(score) + " |f");
    let cases = [
        ("", &*libsvm(1, 20_000, sign), ""),
        ("", &vw, "--method adagrad-rda"),
        ("", &vw, "--half-life 100"),
        (header, rows, "--label churn"),
    ];
    for (header, rows, options) in cases {
        let (desk, cut) = (Desk::new(), rows.match_indices('\n').nth(1500).unwrap().0 + 1);
        desk.write("all", [header, rows].concat());
        desk.write("first", [header, &rows[..cut]].concat())
            .write("rest", [header, &rows[cut..]].concat());
        desk.run(&format!("linear train all -o whole --no-shuffle --threads 1 {options}")).ok();
        desk.run(&format!("linear train first -o m --no-shuffle {options}")).ok();
        desk.run("linear train rest -o m --no-shuffle --resume m --threads 3").ok();
        assert!(desk.bytes("m") == desk.bytes("whole"), "{options}");
        #[cfg(unix)]
        {
            desk.shell(&format!("gzip -c all | parsimon linear train - -o piped {options}")).ok();
            assert!(desk.bytes("piped") == desk.bytes("whole"), "{options}");
        }
    }
}

#[test]
fn unlabelled_and_weightless_vw_rows_are_predicted_and_never_learnt() {
    let (desk, rows) = (Desk::new(), "1 |w good\n-1 |w bad\n".repeat(30));
    desk.write("plain.vw", &rows).write("more.vw", format!("'=x |w good\n-1 0 |w good\n{rows}"));
    desk.run("linear train plain.vw -o a").ok();
    desk.run("linear train more.vw -o b").ok();
    assert_eq!(desk.run("linear show a").ok(), desk.run("linear show b").ok());
    assert!(desk.run("linear show a").ok().contains("\nw^good,"));
    assert!(desk.run("linear predict b more.vw").ok().starts_with("prediction,tag\n1,'=x\n1,\n"));
}

#[test]
fn a_stronger_penalty_keeps_only_the_true_weights() {
    let desk = Desk::new();
    desk.write("train", libsvm(1, 2000, |score| format!("{score:.3}")));
    desk.run("linear train train -o m --l1 60").ok();
    let shown = desk.run("linear show m").ok();
    let rows: Vec<Vec<_>> = shown.lines().skip(2).map(|line| line.split(',').collect()).collect();
    assert!(rows.len() == 3 && rows[0][0] == "1", "{shown}");
    assert!((rows[0][1].parse::<f64>().unwrap() - 2.0).abs() < 0.03);
}

#[test]
fn one_label_can_be_set_against_the_rest() {
    let desk = Desk::new();
    desk.write("train", libsvm(1, 1000, |score| if score > 1.0 { "3,33" } else { "3,333" }.into()));
    desk.run("linear train train -o m --positive 33").ok();
    assert!(measure(&desk, "m train", "error") < 0.05);
    assert!(desk.run("linear predict m train").ok().contains("\nnot 33\n"));
}

#[test]
fn idx_takes_its_labels_from_a_second_file() {
    let desk = Desk::new();
    desk.write(
        "images",
        [&[0, 0, 8, 2, 0, 0, 0, 60, 0, 0, 0, 3][..], &[200, 0, 0, 0, 200, 0, 0, 0, 200].repeat(20)]
            .concat(),
    );
    desk.write("labels", [&[0, 0, 8, 1, 0, 0, 0, 60][..], &[4, 5, 6].repeat(20)].concat());
    desk.run("linear train images -o m").refused("--labels");
    desk.run("linear train images --labels labels -o m").ok();
    assert!(desk.run("linear predict m images").ok().starts_with("prediction\n4\n5\n6\n"));
}
