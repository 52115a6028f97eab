//! Bad input, options without effect, and saved models.

use super::{libsvm, measure, sign};
use crate::desk::Desk;

#[test]
fn bad_rows_are_named_and_leave_the_old_model() {
    let (desk, rows) = (Desk::new(), libsvm(1, 50, sign));
    let table = |last: &str| format!("x,y\n{}{last}\n", "1.5,a\n2.5,b\n".repeat(25));
    desk.write("m", "old");
    for (content, cause) in [
        (format!("{rows}1 3:nan\n"), "line 51"),
        (format!("{rows}nan 3:1\n"), "line 51"),
        (format!("{rows}1 3:1 3:2\n"), "line 51"),
        (format!("{rows}1 1099511627776:1\n"), "line 51"),
        (format!("{rows}oops 3:1\n"), "line 51"),
        (table("NaN,a"), "line 52"),
        (table("1.5o,a"), "line 52"),
        ("a,b\n1,2\n".into(), "--label"),
        ("| a\n".into(), "no labelled row"),
        (String::new(), "empty"),
    ] {
        desk.write("data", content);
        desk.run("linear train data -o m -q").refused(cause);
        desk.run("linear train data -o m -q --no-shuffle").refused(cause);
    }
    assert_eq!((desk.text("m"), desk.names().len()), ("old".into(), 2));
}

#[test]
fn an_option_acts_or_is_refused() {
    let desk = Desk::new();
    desk.write("a.svm", libsvm(1, 50, sign)).write("a.vw", "1 | a\n");
    desk.run("linear train a.svm -o m").ok();
    for (arguments, cause) in [
        ("train a.svm -o n --method adam --l1 1", "l1 must be 0"),
        ("train a.svm -o n --method pda --step 2", "(0, 2)"),
        ("train a.svm -o n --method pda --half-life 9", "default learner"),
        ("train a.svm -o n --alpha 0.5", "name a method"),
        ("train a.svm -o n --l1 -1", "l1 must be"),
        ("train a.svm -o n --label y", "tables"),
        ("train a.svm -o n --positive 7", "no row has"),
        ("train a.svm -o n --resume m --l1 3", "keeps its options"),
        ("train a.svm -o a.svm", "a.svm"),
        ("predict m a.svm -o m", "m"),
        ("predict m a.vw", "trained on numbered features"),
        ("predict a.svm m", "not a Parsimon model"),
    ] {
        desk.run(&format!("linear {arguments}")).refused(cause);
    }
    assert_eq!(desk.names(), ["a.svm", "a.vw", "m"]);
}

#[test]
fn the_first_saved_models_still_predict_and_learn() {
    let desk = Desk::new();
    desk.write("table.model", include_bytes!("../../fixtures/linear-1-table.model"));
    desk.write("pda.model", include_bytes!("../../fixtures/linear-1-pda.model"));
    desk.write("a.csv", "size,colour,y\n0.5,red,small\n9.5,blue,large\n")
        .write("a.svm", "5 1:1 2:1\n1 1:2 2:-1\n");
    for _ in 0..2 {
        assert_eq!(desk.run("linear predict table.model a.csv").ok(), "prediction\nsmall\nlarge\n");
        assert!(measure(&desk, "pda.model a.svm", "mse") < 0.01);
        desk.run("linear train a.csv --resume table.model -o table.model").ok();
        desk.run("linear train a.svm --resume pda.model -o pda.model").ok();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_during_predict_leaves_the_old_output_and_nothing_else() {
    let desk = Desk::new();
    desk.write("a.svm", libsvm(1, 50, sign)).write("out.csv", "old");
    desk.run("linear train a.svm -o m").ok();
    let (names, mut command) = (desk.names(), desk.command("linear predict m - -o out.csv"));
    let mut child = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
    let _open_pipe = child.stdin.take();
    crate::desk::wait_for_handler(child.id());
    desk.shell(&format!("kill -INT {}", child.id())).ok();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!((desk.names(), desk.text("out.csv")), (names, "old".into()));
}
