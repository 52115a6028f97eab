//! A model: each topic's weight on each term.

mod blend;
mod view;

pub(crate) use blend::{Blend, Rule, column_sums};
pub(crate) use view::{FLOOR, Reading, View};

use eval::topics::TopicMatrix;
use numerics::simd::{Block, BlockMatrix, flat_mut};
use numerics::sparse::{SparseRow, SparseRows};
use serde::{Deserialize, Serialize};

use crate::batch::Batch;
use crate::error::{check_range, ensure};
use crate::inference::Inference;
use crate::kernels::padded;
use crate::settings::PRIOR_RANGE;
use crate::{Error, MAX_TOPICS, expectation, shortlist};

/// Larger weights could overflow a sum in single precision.
const MAX_WEIGHT: f32 = 1e32;

/// Topics, and the prior on a document's mixture of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Topics {
    /// A row for each term.
    pub(crate) stored: BlockMatrix,
    columns: Vec<Column>,
    pub(crate) prior: Vec<f64>,
}

/// A topic's weight on a term is `offset + scale·stored`, so an update that shrinks every weight
/// touches only the terms of its batch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Column {
    offset: f64,
    scale: f64,
    stored_total: f64,
}

impl Topics {
    /// Topics over no terms yet.
    pub(crate) fn empty(topics: usize, offset: f64, prior: f64) -> Self {
        let column = Column { offset, scale: 1.0, stored_total: 0.0 };
        Self {
            stored: BlockMatrix::zeros(0, topics),
            columns: vec![column; topics],
            prior: vec![prior; topics],
        }
    }

    /// Topics made elsewhere, with the Dirichlet `prior` of each in a document's mixture.
    ///
    /// # Errors
    /// Unless there is a prior in `[1e-6, 1e4]` for each topic, and the matrix holds probabilities.
    pub fn from_matrix(matrix: &TopicMatrix, prior: &[f64]) -> Result<Self, Error> {
        let mut topics = Self { prior: prior.to_vec(), ..Self::empty(matrix.topics(), 0.0, 0.0) };
        topics.stored.reshape(matrix.terms(), matrix.topics());
        for term in 0..matrix.terms() {
            topics.stored.values_mut(term).copy_from_slice(matrix.term(term));
        }
        topics.recount();
        topics.check().map(|()| topics)
    }

    /// The number of topics.
    pub fn topics(&self) -> usize {
        self.columns.len()
    }

    /// The number of terms.
    pub fn terms(&self) -> usize {
        self.stored.rows()
    }

    /// The Dirichlet prior `α` on a document's mixture.
    pub fn prior(&self) -> &[f64] {
        &self.prior
    }

    /// Each topic's sum of weights over all terms, smoothing included.
    pub fn totals(&self) -> Vec<f64> {
        let total = |column: &Column| {
            column.offset * self.terms() as f64 + column.scale * column.stored_total
        };
        self.columns.iter().map(total).collect()
    }

    /// Each topic's share of the tokens that were learned from. The shares sum to 1.
    pub fn sizes(&self) -> Vec<f64> {
        let sizes =
            self.columns.iter().map(|column| (column.scale * column.stored_total).max(1e-300));
        let all: f64 = sizes.clone().sum();
        sizes.map(|size| size / all).collect()
    }

    /// The probability of each term in each topic.
    pub fn to_matrix(&self) -> TopicMatrix {
        let (gains, floors) = self.to_probability();
        let mut weights = Vec::with_capacity(self.terms() * self.topics());
        for term in 0..self.terms() {
            let factors = numerics::simd::flat(&gains).iter().zip(numerics::simd::flat(&floors));
            let row = self.stored.values(term).iter().zip(factors);
            weights.extend(row.map(|(stored, (gain, floor))| stored * gain + floor));
        }
        TopicMatrix::from_term_major(weights, self.topics())
    }

    /// Each document's mixture, one after another: `documents × topics` shares, each row of which
    /// sums to 1. Terms that the model lacks are left out, and an empty document gets the prior's
    /// mean. A document's answer does not depend on the others.
    ///
    /// It is the inference of [`Method::Shortlist`](crate::Method), run for longer.
    ///
    /// # Errors
    /// If a count is negative, too large or not a number.
    pub fn infer(&self, documents: &SparseRows) -> Result<Vec<f32>, Error> {
        Ok(shortlist::infer(self, &Batch::new(documents.iter(), self.terms())?))
    }

    /// As [`infer`](Self::infer), by any [`Inference`]. A document's random draws follow from
    /// `seed` and its content.
    ///
    /// # Errors
    /// If a count is negative, too large or not a number.
    pub fn infer_with(
        &self,
        inference: &dyn Inference,
        documents: &SparseRows,
        seed: u64,
    ) -> Result<Vec<f32>, Error> {
        Ok(expectation::infer(self, inference, &Batch::new(documents.iter(), self.terms())?, seed))
    }

    /// `Σⱼ dⱼ ln Σₖ θₖ βₖⱼ` for the counts `d` of `document` and the `mixture` `θ`. Unlike
    /// [`to_matrix`](Self::to_matrix), it touches only the document's terms.
    ///
    /// # Panics
    /// If the document has a term that the model lacks.
    pub fn log_probability(&self, mixture: &[f32], document: SparseRow<'_>) -> f64 {
        let (gains, floors) = self.to_probability();
        let factors = numerics::simd::flat(&gains).iter().zip(numerics::simd::flat(&floors));
        let of_entry = |(term, count): (u32, f32)| {
            let parts = self.stored.values(term as usize).iter().zip(factors.clone()).zip(mixture);
            let parts =
                parts.map(|((stored, (gain, floor)), share)| (stored * gain + floor) * share);
            f64::from(count) * numerics::math::ln(parts.map(f64::from).sum())
        };
        document.iter().map(of_entry).sum()
    }

    /// The gains and floors for which a probability is `gain·stored + floor`; both are zero in
    /// the padding.
    pub(crate) fn to_probability(&self) -> (Vec<Block>, Vec<Block>) {
        /// Keeps every term possible in every topic.
        const LEAST_PROBABILITY: f64 = 1e-20;
        let totals = self.totals();
        let columns = || self.columns.iter().zip(&totals);
        let share = |part: f64, total: f64| if total > 1e-30 * part { part / total } else { 0.0 };
        let gains = columns().map(|(column, &total)| share(column.scale, total));
        let floors =
            columns().map(|(column, &total)| share(column.offset, total).max(LEAST_PROBABILITY));
        (padded(gains), padded(floors))
    }

    /// The prior in whole blocks. The padding is the least prior, which is safe to divide by.
    pub(crate) fn prior_blocks(&self) -> Vec<Block> {
        let mut blocks = padded(self.prior.iter().copied());
        flat_mut(&mut blocks)[self.topics()..].fill(PRIOR_RANGE.0 as f32);
        blocks
    }

    fn check(&self) -> Result<(), Error> {
        check_range("the number of topics", self.topics() as f64, 1.0..=MAX_TOPICS as f64)?;
        let fits = self.stored.columns() == self.topics() && self.prior.len() == self.topics();
        ensure(fits, "a model needs one column and one prior for each topic")?;
        for &prior in &self.prior {
            check_range("the mixture prior (alpha)", prior, PRIOR_RANGE.0..=PRIOR_RANGE.1)?;
        }
        let is_sound = |column: &Column| {
            column.scale > 0.0
                && [column.offset, column.scale, column.stored_total]
                    .iter()
                    .all(|value| (0.0..1e40).contains(value))
        };
        ensure(
            self.columns.iter().all(is_sound) && holds_weights(&self.stored),
            "a model's weights must be finite and not negative",
        )
    }
}

/// Whether every number is finite and not negative, with room to be summed.
pub(crate) fn holds_weights(matrix: &BlockMatrix) -> bool {
    let values = numerics::simd::flat(matrix.blocks()).iter();
    values.fold(true, |all, value| all & (0.0..=MAX_WEIGHT).contains(value))
}

numerics::checked_serde!(Topics, Topics::check);
