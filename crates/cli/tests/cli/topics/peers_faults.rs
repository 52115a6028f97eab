//! What users of other topic-modelling tools have reported, and must not meet here.

use super::*;

#[test]
fn one_seed_gives_the_same_bytes_on_every_run_and_thread_count() {
    let desk = Desk::new();
    desk.write("news.csv", news(6000, 4, 0));
    for method in ["shortlist", "online-gsopt"] {
        let runs = [1, 1, 2, 5].map(|threads| {
            desk.run(&format!("topics train news.csv -k 6 -o model --passes 2 --method {method} --report page --threads {threads}")).ok();
            let mixtures = desk.run(&format!("topics infer model news.csv --threads {threads}")).ok();
            (desk.bytes("model"), desk.bytes("page"), mixtures)
        });
        assert!(runs.iter().all(|run| *run == runs[0]), "{method}");
    }
}

#[test]
fn a_document_has_one_mixture_wherever_it_stands_and_it_sums_to_one() {
    let desk = trained();
    let text = "rocket onion orbit goal garlic moon\n";
    desk.write("alone.txt", text)
        .write("among.txt", ["bread butter\n", text].concat().repeat(3000));
    for method in ["shortlist", "online-gsopt", "online-cgs"] {
        desk.run(&format!("topics train news.csv -k 7 -o model --method {method}")).ok();
        let [alone, among] = ["alone.txt", "among.txt"]
            .map(|name| desk.run(&format!("topics infer model {name}")).ok());
        let alone = &cells(&alone)[1][1..];
        assert!(cells(&among)[2..].iter().step_by(2).all(|row| row[1..] == *alone), "{method}");
        assert!(
            alone.len() == 3 + 7 && (numbers(&alone[3..]).iter().sum::<f64>() - 1.0).abs() < 1e-12
        );
    }
}

#[test]
fn starved_topics_are_finite_distributions_and_are_reported() {
    let desk = Desk::new();
    // Most terms never occur, one count dwarfs the rest, and the documents are all alike.
    desk.write("same.ldac", "3 0:100000000 1:1 499:0.000001\n".repeat(40));
    for method in ["shortlist", "ml-fw", "ml-gsopt", "online-vb", "streaming-ope"] {
        let outcome = desk.run(&format!("topics train same.ldac -k 20 -o model --method {method}"));
        assert!(
            method != "streaming-ope" || outcome.said.contains("explain next to nothing"),
            "{outcome:?}"
        );
        outcome.ok();
        let csv = desk.run("topics export model --topic-word -").ok();
        let rows: Vec<_> = cells(&csv)[1..].iter().map(|row| numbers(&row[1..])).collect();
        let total = |topic: usize| rows.iter().map(|row| row[topic]).sum::<f64>();
        assert!((0..20).all(|topic| (total(topic) - 1.0).abs() < 1e-4), "{method}");
    }
}

#[test]
fn held_out_lpp_prefers_the_planted_number_and_perplexity_is_its_exponential() {
    let desk = Desk::new();
    let search = desk
        .write("news.csv", news(400, 4, 0))
        .run("topics search news.csv -k 4,1,2 --json --plot k.svg")
        .json();
    let scores = |name| [0, 1, 2].map(|trial| search["trials"][trial][name].as_f64().unwrap());
    let [one, two, four] = scores("lpp");
    assert!(scores("topics") == [1.0, 2.0, 4.0] && one + 0.3 < two && two + 0.3 < four, "{search}");
    assert!((scores("perplexity")[2] - (-four).exp()).abs() < 1e-9);
    assert!(desk.text("k.svg").contains("NPMI"));
}

#[test]
fn coherence_is_defined_when_top_words_are_missing_and_does_not_drift_with_size() {
    let desk = trained();
    let rows = news(30, 2, 1);
    desk.write("once.csv", &rows).write("often.csv", rows.repeat(80));
    let [once, often] = ["once.csv", "often.csv"]
        .map(|name| desk.run(&format!("topics eval model {name} --json")).json());
    assert_eq!(once["missing_top_words"], 10);
    assert_eq!(once["npmi_per_topic"][topic_of(2, &top_words(&desk, "model"))], -1.0);
    assert!((once["npmi"].as_f64().unwrap() - often["npmi"].as_f64().unwrap()).abs() < 1e-12);
}

#[test]
fn empty_files_and_unseen_words_keep_their_rows_and_ids() {
    let desk = trained();
    desk.write("in/a.txt", "")
        .write("in/b.txt", "zebra quagga")
        .write("in/c/d.txt", "rocket zebra");
    let outcome = desk.run("topics infer model in");
    assert!(outcome.said.contains("2 of the 3 documents"), "{outcome:?}");
    let csv = outcome.ok();
    let rows = cells(&csv);
    let starts: Vec<_> = rows[1..].iter().map(|row| row[..4].join(" ")).collect();
    assert_eq!(starts, ["a.txt 0 0 1", "b.txt 0 2 1", "c/d.txt 1 1 0"]);
    assert_eq!(rows[1][4..], rows[2][4..]);
    assert!(numbers(&rows[1][4..]).iter().all(|share| (0.2..0.5).contains(share)));
}

#[test]
fn counts_under_another_numbering_are_matched_by_name() {
    let desk = trained();
    desk.write("text.txt", "orbit orbit zebra bread\n").write("counts.ldac", "3 0:1 1:1 2:2\n");
    desk.run("topics infer model counts.ldac").refused("--vocab");
    desk.write("names", "zebra\nbread\norbit\n");
    assert_eq!(
        desk.run("topics infer model counts.ldac --vocab names").ok(),
        desk.run("topics infer model text.txt").ok()
    );
}

#[test]
fn hindi_and_telugu_words_stay_whole() {
    let desk = Desk::new();
    desk.write("text.txt", "किताबें विद्यालय\nతెలుగు పుస్తకం\n")
        .run("topics train text.txt -k 2 -o model")
        .ok();
    assert_eq!(desk.run("topics export model --terms -").ok(), "किताबें\nविद्यालय\nతెలుగు\nపుస్తకం\n");
}

#[test]
fn a_topic_has_one_number_in_every_output() {
    let desk = Desk::new();
    let sport_twice = news(90, 3, 0)
        + &news(90, 3, 1)
            .lines()
            .filter(|row| row.contains("sport"))
            .collect::<Vec<_>>()
            .join("\n");
    let listed = desk
        .write("news.csv", sport_twice)
        .run("topics train news.csv -k 3 -o model --report page")
        .ok();
    let topics = top_words(&desk, "model");
    let sport = topic_of(2, &topics);
    let largest = listed.lines().rev().nth(2).unwrap().trim_start();
    assert!(
        largest.starts_with(&format!("{sport} ")) && largest.ends_with(&topics[sport].join(" ")),
        "{listed}"
    );
    let page = desk.text("page");
    let first_row = page.lines().find(|line| line.starts_with("<tr data-topic")).unwrap();
    assert!(
        first_row.contains(&format!("data-topic=\"{sport}\""))
            && first_row.contains(&topics[sport].join(" "))
    );
    let vis = desk.run("topics export model --pyldavis - --corpus news.csv").json();
    assert!(vis["sort_topics"] == false && vis["start_index"] == 0);
    assert!(vis["doc_topic_dists"][2][sport].as_f64().unwrap() > 0.8);
}
