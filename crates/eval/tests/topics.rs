//! Measures of topic models, against values worked out independently.

use eval::topics::{Coherence, LogPredictive, SparseRows, TopicMatrix, diversity, split_tokens};
use numerics::random::Stream;

fn rows(documents: &[&[(u32, f32)]]) -> SparseRows {
    let mut rows = SparseRows::new();
    documents.iter().for_each(|document| rows.push_row(document.iter().copied()));
    rows
}

fn presence(documents: &[&[u32]]) -> SparseRows {
    let mut rows = SparseRows::new();
    documents.iter().for_each(|terms| rows.push_row(terms.iter().map(|&term| (term, 2.0))));
    rows
}

#[test]
fn lpp_is_as_worked_by_hand() {
    let topics = TopicMatrix::from_topic_major(&[2.0, 1.0, 1.0, 0.0, 1.0, 3.0], 2);
    // Under the mixture (½, ½) the terms have the probabilities ¼, ¼ and ½.
    let held_out = rows(&[&[(0, 1.0), (2, 3.0)], &[(1, 1.0), (7, 5.0)], &[]]);
    let mut score = LogPredictive::default();
    held_out.iter().for_each(|document| score.add(&topics, &[0.5, 0.5], document));
    let bit = std::f64::consts::LN_2;
    assert!((score.per_token() + 7.0 / 5.0 * bit).abs() < 1e-9);
    assert!((score.per_document() + (5.0 / 4.0 + 2.0 + 0.0) / 3.0 * bit).abs() < 1e-9);
    assert!((score.perplexity() - 2f64.powf(1.4)).abs() < 1e-9);
}

#[test]
fn npmi_is_as_worked_by_hand_and_never_nan() {
    let mut coherence =
        Coherence::new(&[vec![0, 1], vec![0, 2], vec![1, 3], vec![0, 9], vec![4, 5], vec![0]]);
    assert_eq!(coherence.npmi(), -5.0 / 6.0);
    coherence.add(&presence(&[&[0, 1, 2, 4, 5], &[0, 1, 4, 5]]));
    coherence.add(&presence(&[&[0, 3, 4, 5], &[2, 4, 5]]));
    // ln(p₀₁ / p₀p₁) / −ln p₀₁, with p₀ = ¾, p₁ = p₂ = ½, p₀₁ = ½ and p₀₂ = ¼.
    let expected =
        [(4.0f64 / 3.0).ln() / 2f64.ln(), (2.0f64 / 3.0).ln() / 4f64.ln(), -1.0, -1.0, 1.0, 0.0];
    for (found, expected) in coherence.per_topic().into_iter().zip(expected) {
        assert!((found - expected).abs() < 1e-12, "{found} is not {expected}");
    }
    assert_eq!(coherence.missing_terms(), 1);
}

#[test]
fn npmi_matches_a_plain_count_over_many_documents() {
    let mut stream = Stream::new(1);
    let sets: Vec<Vec<u32>> = (0..2500)
        .map(|_| (0..12).filter(|&term| stream.bernoulli(0.5 / f64::from(1 + term))).collect())
        .collect();
    let words = [7, 0, 3, 11];
    let mut coherence = Coherence::new(&[words.to_vec()]);
    coherence.add(&presence(&sets.iter().map(Vec::as_slice).collect::<Vec<_>>()));
    let count =
        |a, b| sets.iter().filter(|set| set.contains(&a) && set.contains(&b)).count() as f64;
    let sum = |added: f64| -> f64 {
        let pair = |a, b| {
            ((count(a, b) + added) * 2500.0 / (count(a, a) * count(b, b))).ln()
                / (2500.0 / (count(a, b) + added)).ln()
        };
        (0..4).flat_map(|i| (0..i).map(move |j| pair(words[i], words[j]))).sum()
    };
    assert!((coherence.npmi() - sum(0.0) / 6.0).abs() < 1e-12);
    assert!((coherence.authors_npmi() - sum(1.0)).abs() < 1e-12);
}

#[test]
fn top_terms_are_the_front_of_a_stable_sort() {
    let mut stream = Stream::new(2);
    let weights: Vec<f32> = (0..3 * 500).map(|_| stream.below(40) as f32).collect();
    let top = TopicMatrix::from_topic_major(&weights, 3).top_terms(10);
    for (row, top) in weights.chunks(500).zip(top) {
        let mut terms: Vec<u32> = (0..500).collect();
        terms.sort_by(|&a, &b| row[b as usize].total_cmp(&row[a as usize]));
        assert_eq!(top, terms[..10]);
    }
    assert_eq!(diversity(&[vec![1, 2], vec![2, 3]]), 0.75);
}

#[test]
fn a_split_keeps_every_token_and_holds_out_its_share() {
    let documents = rows(&[&[(0, 900.0), (1, 0.5), (2, 1e6)]]);
    let (observed, held_out) = split_tokens(&documents, 0.3, 5);
    assert!(
        (observed.row(0).total() + held_out.row(0).total() - documents.row(0).total()).abs() < 0.1
    );
    assert!((held_out.row(0).values[0] / 900.0 - 0.3).abs() < 0.05);
}
