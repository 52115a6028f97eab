//! Inference and learners, against references written from the formulas.

mod inference;
mod learners;
mod references;
mod refusals;
mod updates;

use lda::{Planted, Shape, SparseRows, TopicMatrix, Topics};

const SHAPE: Shape = Shape { topics: 5, terms: 200, mean_length: 60.0 };

fn corpus(documents: u64) -> SparseRows {
    Planted::new(SHAPE, 7).documents(0..documents)
}

/// True topics of some shape, and documents drawn from them.
fn planted(topics: usize, prior: f64, documents: u64) -> (Topics, SparseRows) {
    let planted = Planted::new(Shape { topics, terms: 500, mean_length: 80.0 }, topics as u64);
    let topics = Topics::from_matrix(&planted.topics(), &vec![prior; topics]).unwrap();
    (topics, planted.documents(0..documents))
}

fn bytes(value: &impl serde::Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard()).unwrap()
}

fn from_bytes<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let config = bincode::config::standard().with_limit::<{ 1 << 26 }>();
    bincode::serde::decode_from_slice(bytes, config).ok().map(|(value, _)| value)
}

/// How many true topics have a learned one that shares seven of their top ten terms. A learner
/// may fairly give the other three, common to all topics, a topic of their own.
fn recovered(truth: &TopicMatrix, learned: &Topics) -> usize {
    let learned = learned.to_matrix().top_terms(10);
    let is_found = |terms: &&Vec<u32>| {
        learned.iter().any(|top| top.iter().filter(|term| terms.contains(term)).count() >= 7)
    };
    truth.top_terms(10).iter().filter(is_found).count()
}

/// The largest total variation between two models' topics of the same number.
fn worst_distance(first: &TopicMatrix, second: &Topics) -> f32 {
    let second = second.to_matrix();
    let distance = |topic: usize| {
        (0..first.terms())
            .map(|term| (first.term(term)[topic] - second.term(term)[topic]).abs())
            .sum::<f32>()
            / 2.0
    };
    (0..first.topics()).map(distance).fold(0.0, f32::max)
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (index, (&found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (f64::from(found) - expected).abs() <= tolerance,
            "at {index}: {found} is not {expected}"
        );
    }
}
