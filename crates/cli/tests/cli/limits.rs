//! Inputs past the limits, and inputs too large for the memory at hand.

use crate::desk::{Desk, Outcome};

/// Runs `script` with so many megabytes of address space.
fn within(desk: &Desk, megabytes: u32, script: &str) -> Outcome {
    desk.shell(&format!("ulimit -v {megabytes}000; {script}"))
}

#[test]
fn corpora_past_the_limits_are_refused_within_little_memory() {
    let desk = Desk::new();
    let wide: String = (0..3000).map(|document| format!("1 {}:1\n", 100 * document)).collect();
    let nested = format!("{{\"text\":{}", "[".repeat(100_000));
    for (name, content, topics, cause) in [
        ("docword.txt", "1000\n1000\n1000000000000\n1 1 1\n", 1, "cannot fit"),
        ("docword.txt", "4000000000\n1000000\n1000000000000\n1 1 1\n", 1, "cut short"),
        (
            "a.mm",
            "%%MatrixMarket matrix coordinate real general\n1000000000000 5 1\n1 1 1\n",
            1,
            "past the limit",
        ),
        ("a.ldac", "1 1099511627776:1\n", 1, "past the limit"),
        ("a.ldac", "1 16000000:1\n", 1, "too many for this machine's memory"),
        ("a.ldac", &wide, 3000, "use fewer topics"),
        ("a.jsonl", &nested, 1, "recursion limit"),
    ] {
        let train = format!(
            "ulimit -v 600000; parsimon topics train {name} -k {topics} -o model --threads 2"
        );
        desk.write(name, content).shell(&train).refused(cause);
    }
    for format in ["lines", "csv", "jsonl", "ldac", "uci"] {
        let train = format!("parsimon topics train - --format {format} -k 2 -o model --threads 2");
        desk.shell(&format!("ulimit -v 600000; {train} < <(tr '\\0' 7 < /dev/zero 2> /dev/null)"))
            .refused("64 MiB");
    }
}

#[test]
fn labelled_rows_past_the_limits_are_refused_within_little_memory() {
    let desk = Desk::new();
    let train = "parsimon linear train data -o model -q --threads 2";
    desk.write("data", "1 1:1\n0 1099511627776:1\n");
    within(&desk, 600, train).refused("line 2");
    desk.write("data", b"\0\0\x08\x03\0\0\0\x01\0\x0f\x42\x40\0\x0f\x42\x40");
    within(&desk, 600, &format!("{train} --labels data")).refused("1000000000000 numbers");
    for format in ["libsvm", "vw", "csv --label y"] {
        let endless = "< <(tr '\\0' 7 < /dev/zero 2> /dev/null)";
        let train = format!("parsimon linear train - --format {format} -o model -q --threads 2");
        within(&desk, 600, &format!("{train} {endless}")).refused("64 MiB");
    }
}

#[test]
fn one_long_text_that_there_is_no_room_for_is_refused_in_every_format() {
    let (desk, text) = (Desk::new(), "ab cd ".repeat(5_000_000));
    let paragraphs = text.replace("cd ", "cd\n");
    for (name, content, job) in [
        ("a.txt", text.clone(), "topics train a.txt -k 1"),
        ("a.jsonl", format!("{{\"text\":\"{text}\"}}"), "topics train a.jsonl -k 1"),
        ("a.csv", format!("id,text\n1,a b\n2,\"{paragraphs}\"\n"), "topics train a.csv -k 1"),
        ("folder/a.txt", paragraphs.clone(), "topics train folder -k 1"),
        ("b.csv", format!("y,text\n1,{text}\n"), "linear train b.csv -q"),
        ("a.vw", format!("1 | {text}"), "linear train a.vw -q"),
    ] {
        desk.write(name, content);
        within(&desk, 600, &format!("parsimon {job} -o model --threads 2")).refused("split it");
    }
}

#[test]
fn a_linear_model_too_large_for_memory_is_refused() {
    let desk = Desk::new();
    let rows: String = (0..40_000).map(|row| format!("c{} {row}:1\n", row % 2000)).collect();
    desk.write("a.svm", rows);
    for options in ["", "--no-shuffle", "--method pda"] {
        let train = format!("parsimon linear train a.svm -o model -q --threads 1 {options}");
        within(&desk, 400, &train).refused("fewer features or classes");
    }
}

#[test]
fn streams_larger_than_memory_pass_through() {
    let desk = Desk::new();
    desk.write("a.txt", "cats purr loudly\nrockets reach orbit\n".repeat(20));
    desk.run("topics train a.txt -k 2 -o topics").ok();
    let line = "cats purr, rockets reach orbit. ".repeat(100);
    let row = (1..300).map(|index| format!(" {index}:0.123456")).collect::<String>();
    for (lines, job) in [
        (line, "topics infer topics - --format lines | wc -l"),
        (format!("1{row}"), "linear train - -o linear -q --task regression && echo 80001"),
    ] {
        desk.write("line", lines);
        let feed = "head -80000 < <(yes \"$(cat line)\" 2> /dev/null)";
        let script = format!("{feed} | RAYON_NUM_THREADS=1 parsimon {job}");
        assert_eq!(within(&desk, 200, &script).ok().trim(), "80001");
    }
}
