//! Prints the terms found in the most lines of standard input, phrases included.
//!
//! `cargo run --release -p parsimon-text --example commonest_terms < documents.txt`

use text::{Settings, Vocabulary};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let texts = std::io::stdin().lines().collect::<Result<Vec<_>, _>>()?;
    let (vocabulary, counts) = Vocabulary::fit(&Settings::default(), &texts)?;
    let (terms, languages) = (vocabulary.terms(), vocabulary.languages());
    println!("{} documents, {} terms, {languages:?}", counts.rows.len(), terms.len());
    let phrases = terms.iter().filter(|term| term.contains('_'));
    println!("terms: {:?}", terms.iter().take(40).collect::<Vec<_>>());
    println!("phrases: {:?}", phrases.take(40).collect::<Vec<_>>());
    Ok(())
}
