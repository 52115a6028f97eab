//! The words that a topic shows at any position of the relevance slider.
//!
//! At weight `λ` a term ranks by `ln p(term | topic) − (1 − λ) ln p(term)` (Sievert and Shirley,
//! 2014): by its probability at 1, and by how particular it is to the topic at 0.

use eval::topics::TopicMatrix;
use numerics::math::ln;
use rayon::prelude::*;

/// The words that the page lists for a topic.
pub(super) const SHOWN_WORDS: usize = 20;

/// The slider moves from 0 to 1 in this many steps.
pub(super) const STEPS: usize = 10;

/// Each term's probability in the whole corpus, as the model has it.
pub(super) fn overall_probabilities(matrix: &TopicMatrix, shares: &[f64]) -> Vec<f64> {
    let mix =
        |term| matrix.term(term).iter().zip(shares).map(|(&p, share)| f64::from(p) * share).sum();
    (0..matrix.terms()).map(mix).collect()
}

/// For each topic, the terms that are among the most relevant at some step.
pub(super) fn candidates(matrix: &TopicMatrix, overall: &[f64]) -> Vec<Vec<u32>> {
    let likeliest = matrix.top_terms(SHOWN_WORDS);
    let ln_overall: Vec<_> = overall.iter().map(|&p| ln(p)).collect();
    let of_topic = |(topic, mut chosen): (usize, Vec<u32>)| {
        // A term that is neither likelier nor more particular than all of these never ranks.
        let probability = |term: usize| f64::from(matrix.term(term)[topic]);
        let lift = |term: usize| probability(term) / overall[term];
        let least_lift =
            chosen.iter().map(|&term| lift(term as usize)).fold(f64::INFINITY, f64::min);
        let rivals =
            (0..overall.len()).filter(|&term| lift(term) >= least_lift && probability(term) > 0.0);
        let mut rivals: Vec<_> = rivals.map(|term| (term, ln(probability(term)))).collect();
        for step in 0..STEPS {
            let relevance = |&(term, ln_p): &(usize, f64)| {
                ln_p - (1.0 - step as f64 / STEPS as f64) * ln_overall[term]
            };
            if rivals.len() > SHOWN_WORDS {
                rivals.select_nth_unstable_by(SHOWN_WORDS, |a, b| {
                    relevance(b).total_cmp(&relevance(a)).then(a.0.cmp(&b.0))
                });
            }
            chosen.extend(rivals.iter().take(SHOWN_WORDS).map(|&(term, _)| term as u32));
        }
        chosen.sort_unstable();
        chosen.dedup();
        chosen
    };
    likeliest.into_par_iter().enumerate().map(of_topic).collect()
}
