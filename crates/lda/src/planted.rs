//! Generated corpora whose true topics are known.

use std::ops::Range;

use eval::topics::TopicMatrix;
use numerics::math::exp;
use numerics::random::Stream;
use numerics::sparse::SparseRows;

/// The share of a topic's tokens that come from the words common to all topics.
const BACKGROUND: f64 = 0.2;
/// The sum of the Dirichlet prior on a mixture: a document has a few main topics.
const CONCENTRATION: f64 = 1.0;
/// The standard deviation of the logarithm of a document's length.
const LENGTH_SPREAD: f64 = 0.5;

/// The size of a generated corpus's model and documents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// The number of true topics.
    pub topics: usize,
    /// The number of terms.
    pub terms: usize,
    /// The mean number of tokens in a document.
    pub mean_length: f64,
}

/// An endless corpus drawn from LDA itself, for tests, benchmarks and stand-ins.
///
/// Each topic ranks the terms in an order of its own and follows Zipf's law; a fifth of its
/// tokens follow one order that all topics share.
#[derive(Clone, Debug)]
pub struct Planted {
    shape: Shape,
    seed: u64,
    /// Zipf's law, as running totals over ranks.
    ranks: Vec<f64>,
    /// Each topic's term at each rank, then the background's.
    orders: Vec<Vec<u32>>,
}

impl Planted {
    /// # Panics
    /// If the shape has no topics or no terms.
    pub fn new(shape: Shape, seed: u64) -> Self {
        assert!(shape.topics > 0 && shape.terms > 0, "at least one topic and one term");
        let ranks = running_totals(
            (0..shape.terms).map(|rank| numerics::math::pow(rank as f64 + 3.0, -1.2)),
        );
        let order = |topic: usize| {
            let mut terms: Vec<u32> = (0..shape.terms as u32).collect();
            Stream::keyed(seed, &[0, topic as u64]).shuffle(&mut terms);
            terms
        };
        Self { shape, seed, ranks, orders: (0..=shape.topics).map(order).collect() }
    }

    /// The true topics.
    pub fn topics(&self) -> TopicMatrix {
        let Shape { topics, terms, .. } = self.shape;
        let mut weights = vec![0.0; topics * terms];
        for (topic, row) in weights.chunks_exact_mut(terms).enumerate() {
            for (order, share) in [(topic, 1.0 - BACKGROUND), (topics, BACKGROUND)] {
                let mut below = 0.0;
                for (&term, &total) in self.orders[order].iter().zip(&self.ranks) {
                    row[term as usize] +=
                        (share * (total - std::mem::replace(&mut below, total))) as f32;
                }
            }
        }
        TopicMatrix::from_topic_major(&weights, topics)
    }

    /// The documents with these numbers. Each is the same whenever it is asked for.
    pub fn documents(&self, numbers: Range<u64>) -> SparseRows {
        let (mut documents, topics) = (SparseRows::new(), self.shape.topics);
        let mut mixture = vec![0.0; topics];
        for number in numbers {
            let mut stream = Stream::keyed(self.seed, &[1, number]);
            stream.dirichlet(CONCENTRATION / topics as f64, &mut mixture);
            let totals = running_totals(mixture.iter().copied());
            let length = self.shape.mean_length
                * exp(LENGTH_SPREAD * (stream.normal() - LENGTH_SPREAD / 2.0));
            for _ in 0..length.round().max(1.0) as usize {
                let order =
                    if stream.bernoulli(BACKGROUND) { topics } else { stream.categorical(&totals) };
                documents.push_entry(self.orders[order][stream.categorical(&self.ranks)], 1.0);
            }
            documents.end_row_sorted();
        }
        documents
    }
}

fn running_totals(weights: impl Iterator<Item = f64>) -> Vec<f64> {
    let add = |total: &mut f64, weight| {
        *total += weight;
        Some(*total)
    };
    weights.scan(0.0, add).collect()
}
