//! Ranks any tool's topics by their coherence in a reference text.
//!
//! `cargo run --release -p parsimon-eval --example score_topics -- TOPICS TEXT`
//!
//! Each line of `TOPICS` holds a topic's top words, and each line of `TEXT` a document.

use std::collections::HashMap;
use std::error::Error;
use std::fs::read_to_string;

use eval::topics::{Coherence, SparseRows, diversity};

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, topics, text] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give a file of topics and a file of documents".into());
    };
    let (topics, text) =
        (read_to_string(topics)?.to_lowercase(), read_to_string(text)?.to_lowercase());
    let ids: HashMap<&str, u32> = words(&topics).zip(0..).collect();
    let terms_of = |line| words(line).filter_map(|word| ids.get(word).copied());

    let top_terms: Vec<Vec<u32>> = topics.lines().map(|line| terms_of(line).collect()).collect();
    let mut documents = SparseRows::new();
    for line in text.lines() {
        documents.push_row(terms_of(line).map(|term| (term, 1.0)));
    }
    let mut coherence = Coherence::new(&top_terms);
    coherence.add(&documents);

    let mut ranked: Vec<_> = coherence.per_topic().into_iter().zip(topics.lines()).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (npmi, topic) in ranked {
        println!("{npmi:6.3}  {topic}");
    }
    println!("mean NPMI {:.3}, diversity {:.2}", coherence.npmi(), diversity(&top_terms));
    Ok(())
}
