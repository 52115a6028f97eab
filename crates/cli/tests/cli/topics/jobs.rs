//! Each command, doing what it is for.

use super::*;

#[test]
fn planted_themes_are_found_and_documents_get_theirs() {
    let desk = trained();
    let topics = top_words(&desk, "model");
    let csv = desk.run("topics infer model news.csv --keep desk,date").ok();
    assert!(csv.starts_with(
        "id,desk,date,words,unseen_words,empty,topic_0,topic_1,topic_2\nn0,space,2024-01-15,20,0,0,"
    ));
    for (at, row) in cells(&csv)[1..].iter().enumerate() {
        assert!(numbers(&row[6..])[topic_of(at % 3, &topics)] > 0.8, "{row:?}");
    }
}

#[test]
fn every_named_method_trains_with_the_papers_options() {
    let desk = trained();
    for method in parsimon::lda::Method::names() {
        desk.run(&format!(
            "topics train news.csv -k 3 -o named --method {method} --passes 2 --batch-size 50"
        ))
        .ok();
        assert_eq!(desk.run("topics show named --json").json()["method"], method);
    }
    let train = "topics train news.csv -k 3 -o named --method online-gsopt";
    desk.run(train).ok();
    let plain = desk.run("topics show named --json").json()["topics"].clone();
    for option in [
        "-p 0.9",
        "--nu 0.9",
        "--kappa 0.5",
        "--tau 8",
        "--alpha 0.9",
        "--eta 0.9",
        "--iterations 5",
        "--seed 1",
    ] {
        desk.run(&format!("{train} {option}")).ok();
        assert_ne!(desk.run("topics show named --json").json()["topics"], plain, "{option}");
    }
    desk.run("topics train news.csv -k 3 -o named --method online-vb --nu 0.2")
        .refused("does not apply");
}

#[test]
fn eval_prefers_documents_like_the_training_ones() {
    let desk = trained();
    let mut draws = Stream::new(1);
    let mixed = (0..50).map(|_| [0, 1, 2].map(|theme| story(theme, &mut draws)).join(" ") + "\n");
    desk.write("like.csv", news(60, 3, 1)).write("mixed.txt", mixed.collect::<String>());
    let [like, mixed] = ["like.csv", "mixed.txt"]
        .map(|name| desk.run(&format!("topics eval model {name} --json")).json());
    // A theme is uniform over 12 words, and a mixture of all three over 36.
    assert!((12.0..14.0).contains(&like["perplexity"].as_f64().unwrap()), "{like}");
    assert!((35.0..40.0).contains(&mixed["perplexity"].as_f64().unwrap()), "{mixed}");
    assert_eq!(like["npmi_per_topic"].as_array().unwrap().len(), 3);
    assert!(like["npmi"].as_f64().unwrap() > 0.4);
}

#[test]
fn the_exports_agree_with_each_other() {
    let desk = trained();
    desk.run("topics export model --topic-word beta.npy --terms terms.txt --pyldavis vis.json --corpus news.csv").ok();
    desk.run("topics export model --topic-word beta.csv").ok();
    let (npy, terms, csv) = (desk.bytes("beta.npy"), desk.text("terms.txt"), desk.text("beta.csv"));
    assert!(String::from_utf8_lossy(&npy[..128]).contains("(3, 36)"));
    let beta: Vec<_> =
        npy[128..].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    let vis: Value = serde_json::from_str(&desk.text("vis.json")).unwrap();
    for (term, (name, row)) in terms.lines().zip(&cells(&csv)[1..]).enumerate() {
        assert!(row[0] == name && vis["vocab"][term] == name);
        for topic in 0..3 {
            assert_eq!(row[1 + topic].parse(), Ok(beta[36 * topic + term]));
            assert_eq!(
                vis["topic_term_dists"][topic][term].as_f64().unwrap() as f32,
                beta[36 * topic + term]
            );
        }
    }
    assert!(beta.chunks(36).all(|topic| (topic.iter().sum::<f32>() - 1.0).abs() < 1e-5));
    assert_eq!(vis["doc_topic_dists"].as_array().unwrap().len(), 150);
    desk.run("topics export model --topic-word beta.xlsx").refused(".npy or .csv");
}

#[test]
fn resuming_learns_new_words_and_keeps_the_topics_numbers() {
    let desk = Desk::new();
    desk.write("old.csv", news(150, 3, 0)).run("topics train old.csv -k 3 -o model").ok();
    let before = top_words(&desk, "model");
    desk.write("new.csv", news(90, 3, 1).replace("rocket", "shuttle"));
    desk.run("topics train new.csv --resume model -o later").ok();
    let after = desk.run("topics show later --json --words 13").json();
    for theme in 0..3 {
        let words = after["topics"][topic_of(theme, &before)]["words"].as_array().unwrap();
        assert!(THEMES[theme].1.split(' ').all(|word| words.contains(&word.into())), "{words:?}");
        assert!(theme > 0 || words.contains(&"shuttle".into()));
    }
    assert_eq!((&after["terms"], &after["documents"]), (&37.into(), &240.into()));

    desk.run("topics train new.csv --resume model -o model").ok();
    assert_eq!(desk.bytes("model"), desk.bytes("later"));
    desk.run("topics train new.csv --resume model -o later -k 4").refused("leave out -k");
    desk.run("topics train new.csv --resume model -o later --method ml-ope")
        .refused("keeps its method");
    assert_eq!(desk.run("topics train new.csv --resume model -o later --stem").status, Some(2));
}

#[test]
fn a_model_treats_new_text_as_it_treated_the_old() {
    let desk = Desk::new();
    desk.write("news.csv", news(150, 3, 0))
        .write("stop.txt", "Moon\n")
        .write("new.txt", "ROCKETS, launching; moon. Zebras\n");
    desk.run("topics train news.csv -k 3 -o model --stem --stop-words stop.txt").ok();
    assert_eq!(cells(&desk.run("topics infer model new.txt").ok())[1][..4], ["1", "2", "1", "0"]);
}

#[test]
fn what_cannot_be_learned_says_what_to_change() {
    let desk = trained();
    desk.run("topics train news.csv -k 500 -o other").refused("use -k 36 at the most");
    desk.run("topics train news.csv -k 0 -o other").refused("the number of topics");
    desk.run("topics train news.csv -k 3 -o other --min-documents 1000")
        .refused("lower --min-documents");
    desk.run("topics train news.csv -k 3 -o other --by desk").refused("--report");
    desk.write("empty.txt", "").run("topics train empty.txt -k 3 -o other").refused("no words");
    desk.write("zeros.ldac", "0\n0\n")
        .run("topics train zeros.ldac -k 3 -o other")
        .refused("no words");
    assert!(!desk.path("other").exists());
    let book = desk
        .write("book.txt", news(150, 3, 0).replace(['\n', ','], " "))
        .run("topics train book.txt -k 3 -o other");
    assert!(book.said.contains("split long texts"), "{book:?}");
}

#[test]
fn the_committed_model_still_opens_infers_and_resumes() {
    let desk = Desk::new();
    desk.write("model", include_bytes!("../../fixtures/topics-1.model"))
        .write("news.csv", news(30, 3, 5));
    let topics = top_words(&desk, "model");
    let csv = desk.run("topics infer model news.csv").ok();
    assert!(numbers(&cells(&csv)[2][4..])[topic_of(1, &topics)] > 0.8);
    desk.run("topics train news.csv --resume model -o later").ok();
}
