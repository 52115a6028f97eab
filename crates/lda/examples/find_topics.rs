//! Finds the topics of a text file with one document on each line.
//!
//! `cargo run --release -p parsimon-lda --example find_topics -- FILE 20`

use std::collections::{HashMap, HashSet};
use std::error::Error;

use lda::{Learner, Settings, SparseRows};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, path, topics] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give a text file and a number of topics".into());
    };
    let text = std::fs::read_to_string(path)?.to_lowercase();
    let words_of = |line| {
        str::split(line, |letter: char| !letter.is_alphabetic()).filter(|word| word.len() > 2)
    };

    // A word in very few documents, or in many, says little about a topic.
    let mut users = HashMap::new();
    for word in text.lines().flat_map(|line| words_of(line).collect::<HashSet<_>>()) {
        *users.entry(word).or_insert(0) += 1;
    }
    let useful = 3..=text.lines().count() / 10;
    let mut vocabulary: Vec<&str> = users
        .into_iter()
        .filter(|(_, users)| useful.contains(users))
        .map(|(word, _)| word)
        .collect();
    vocabulary.sort_unstable();

    let mut documents = SparseRows::new();
    for line in text.lines() {
        for term in words_of(line).filter_map(|word| vocabulary.binary_search(&word).ok()) {
            documents.push_entry(term as u32, 1.0);
        }
        documents.end_row_sorted();
    }

    let mut learner = Learner::new(Settings::new(topics.parse()?), vocabulary.len())?;
    learner.fit(&documents)?;
    for (terms, size) in
        learner.topics().to_matrix().top_terms(8).iter().zip(learner.topics().sizes())
    {
        let words: Vec<&str> = terms.iter().map(|&term| vocabulary[term as usize]).collect();
        println!("{:4.1}%  {}", 100.0 * size, words.join(" "));
    }
    Ok(())
}
