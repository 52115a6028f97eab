//! What a batch of documents says about the topics.

use numerics::simd::{Block, BlockMatrix, flat, flat_mut};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::ensure;
use crate::topics::holds_weights;

/// The expected count of each of a batch's terms in each topic.
///
/// It is what [`Learner::statistics`](crate::Learner::statistics) gives and
/// [`Learner::update`](crate::Learner::update) takes: about four bytes for each topic and each
/// distinct term of the batch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Statistics {
    /// Ascending.
    pub(crate) terms: Vec<u32>,
    /// A row for each of `terms`.
    pub(crate) sums: BlockMatrix,
    pub(crate) tally: Tally,
}

/// The size of a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(crate) documents: u64,
    pub(crate) tokens: f64,
}

impl Statistics {
    /// The documents in the batch, empty ones included.
    pub fn documents(&self) -> u64 {
        self.tally.documents
    }

    /// The statistics of both batches as one. Merge in a fixed order for the same bytes.
    ///
    /// # Errors
    /// If they differ in their number of topics.
    pub fn merged(&self, other: &Self) -> Result<Self, Error> {
        ensure(
            self.sums.columns() == other.sums.columns(),
            "only the statistics of one learner can be merged",
        )?;
        let mut terms = [&self.terms[..], &other.terms[..]].concat();
        terms.sort();
        terms.dedup();
        let mut sums = BlockMatrix::zeros(terms.len(), self.sums.columns());
        for part in [self, other] {
            for (slot, term) in part.terms.iter().enumerate() {
                part.add_sums(slot, sums.row_mut(terms.partition_point(|other| other < term)));
            }
        }
        let tally = Tally {
            documents: self.tally.documents.saturating_add(other.tally.documents),
            tokens: self.tally.tokens + other.tally.tokens,
        };
        Ok(Self { terms, sums, tally })
    }

    #[inline(always)]
    pub(crate) fn add_sums(&self, slot: usize, row: &mut [Block]) {
        flat_mut(row)
            .iter_mut()
            .zip(flat(self.sums.row(slot)))
            .for_each(|(total, sum)| *total += sum);
    }

    fn check(&self) -> Result<(), Error> {
        let fits = self.terms.len() == self.sums.rows() && self.terms.is_sorted_by(|a, b| a < b);
        let is_sound = (0.0..1e30).contains(&self.tally.tokens);
        ensure(fits && is_sound && holds_weights(&self.sums), "the statistics are damaged")
    }
}

numerics::checked_serde!(Statistics, Statistics::check);
