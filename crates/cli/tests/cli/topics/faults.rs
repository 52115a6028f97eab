//! Damaged files and failing systems.

use std::io::Write;
use std::process::Stdio;

use super::files::gzipped;
use super::*;
use crate::desk::Outcome;

#[test]
fn a_damaged_corpus_leaves_the_outputs_as_they_were() {
    let desk = trained();
    let (model, whole) = (desk.bytes("model"), gzipped(&news(5000, 3, 0)));
    let mut flipped = whole.clone();
    flipped[whole.len() - 6] ^= 1;
    desk.write("cut.csv.gz", &whole[..whole.len() / 2])
        .write("flipped.csv.gz", flipped)
        .write("out.csv", "old");
    let names = desk.names();
    for corpus in ["cut.csv.gz", "flipped.csv.gz"] {
        desk.run(&format!("topics train {corpus} -k 3 -o model")).refused("cut short or corrupt");
        desk.run(&format!("topics infer model {corpus} -o out.csv"))
            .refused("cut short or corrupt");
    }
    assert!(desk.bytes("model") == model && desk.text("out.csv") == "old" && desk.names() == names);
}

#[test]
fn a_file_that_is_no_sound_topic_model_is_named_for_what_it_is() {
    let desk = trained();
    let model = desk.bytes("model");
    let mut flipped = model.clone();
    flipped[model.len() / 2] ^= 4;
    let other = |name, version| formats::model_file::Kind::new(name, version).to_bytes(&0);
    for (content, cause) in [
        (model[..model.len() - 9].to_vec(), "cut short"),
        (flipped, "corrupt"),
        (other("linear", 1), "of the kind \"linear\""),
        (other("topics", 999), "a newer Parsimon"),
        (other("topics", 1), "corrupt"),
        (desk.bytes("news.csv"), "not a Parsimon model"),
        (Vec::new(), "not a Parsimon model"),
    ] {
        desk.write("bad", content);
        for command in [
            "show bad",
            "infer bad news.csv",
            "eval bad news.csv",
            "export bad --terms -",
            "train news.csv --resume bad -o new",
        ] {
            desk.run(&format!("topics {command}")).refused(cause);
        }
    }
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let desk = trained();
    desk.write("stop.txt", "moon")
        .write("a.ldac", "1 0:1\n")
        .write("vocab.txt", "moon\n")
        .write("in/a.txt", "moon");
    let before =
        desk.names().into_iter().filter(|name| name != "in").map(|name| (desk.bytes(&name), name));
    let before: Vec<_> = before.collect();
    for command in [
        "train news.csv -k 3 -o ./news.csv",
        "train news.csv -k 3 -o new --report news.csv",
        "train news.csv -k 3 --stop-words stop.txt -o stop.txt",
        "train news.csv --resume model -o new --report model",
        "train a.ldac -k 1 -o vocab.txt",
        "train in -k 1 -o in/a.txt",
        "show model --report model",
        "infer model news.csv -o model",
        "infer model news.csv -o news.csv",
        "export model --terms model",
        "export model --pyldavis news.csv --corpus news.csv",
    ] {
        desk.run(&format!("topics {command}")).refused("also an input");
    }
    desk.run("topics train news.csv -k 3 -o new --report ./new").refused("two outputs");
    assert!(before.iter().all(|(bytes, name)| desk.bytes(name) == *bytes));
}

#[test]
fn a_full_disk_or_a_kill_during_a_save_leaves_the_old_model() {
    let desk = trained();
    let (model, names) = (desk.bytes("model"), desk.names());
    // Past this size a write fails if the signal is ignored, and kills the process if it is not.
    let train = "ulimit -c 0 -f 1; exec parsimon topics train news.csv -k 30 -o model";
    desk.shell(&format!("trap '' XFSZ; {train}")).refused("model: File too large");
    assert_eq!(desk.names(), names);
    assert_eq!(desk.shell(train).status, None);
    assert_eq!(desk.bytes("model"), model);
    if cfg!(target_os = "linux") {
        for command in [
            "show model",
            "infer model news.csv",
            "eval model news.csv --json",
            "export model --terms -",
        ] {
            desk.shell(&format!("parsimon topics {command} > /dev/full")).refused("No space left");
        }
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let desk = trained();
    for command in [
        "show model",
        "infer model news.csv",
        "export model --topic-word -",
        "export model --pyldavis - --corpus news.csv",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = Outcome::of(
            command,
            desk.command(&format!("topics {command}")).stdout(writer).output().unwrap(),
        );
        assert!(outcome.status == Some(0) && outcome.said.is_empty(), "{outcome:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_saves_a_usable_unfinished_model_and_replaces_nothing() {
    let desk = trained();
    let model = desk.write("model.unfinished", "earlier").bytes("model");
    let mut command = desk.command("topics train - -k 3 -o model --passes 1000000");
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(news(2000, 3, 0).as_bytes()).unwrap();
    crate::desk::wait_for_handler(child.id());
    desk.shell(&format!("kill -INT {}", child.id())).ok();
    let outcome = Outcome::of("train", child.wait_with_output().unwrap());
    let saved = "model.unfinished-2";
    assert!(outcome.status == Some(130) && outcome.said.contains(saved), "{outcome:?}");
    assert!(desk.bytes("model") == model && desk.text("model.unfinished") == "earlier");
    assert_eq!(desk.run(&format!("topics show {saved} --json")).json()["finished"], false);
    assert!(desk.run(&format!("topics infer {saved} news.csv")).said.contains("unfinished"));
    desk.run(&format!("topics train news.csv --resume {saved} -o later")).ok();
    assert_eq!(desk.run("topics show later --json").json()["finished"], true);
}
