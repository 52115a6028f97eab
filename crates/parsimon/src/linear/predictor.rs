//! A model's weights at one moment, laid out for prediction.
//!
//! Every path adds a row's terms in the order of its entries, so all give the same bits.

use fearless_simd::{Level, dispatch};

use super::Model;
use super::features::Features;

/// Weights go by index, which spares a look-up, if at least one index in this many is in use.
const DENSITY: usize = 4;

/// The outputs that dense rows are scored for at once.
const GROUP: usize = 4;

/// The columns of dense rows that are converted at once.
const STRIP: usize = 64;

const ROWS: usize = Predictor::DENSE_ROWS;

/// Scores many rows. Features that the model has not seen count for nothing.
#[derive(Clone, Debug)]
pub struct Predictor<'a> {
    /// What numbers the rows of `weights`, unless they go by index.
    numbering: Option<&'a Features>,
    /// A padded row of outputs for each feature, then the row `unseen`, of zeros.
    weights: Vec<f64>,
    unseen: usize,
    /// Padded likewise.
    intercepts: Vec<f64>,
    outputs: usize,
}

impl<'a> Predictor<'a> {
    /// The rows that [`dense_scores`](Self::dense_scores) takes.
    pub const DENSE_ROWS: usize = 8;

    pub(super) fn new(model: &'a Model) -> Self {
        let (features, outputs) = (&model.features, model.outputs());
        let stride = match outputs {
            1 => 1,
            5..=12 => 12,
            13..=24 => 24,
            _ => outputs.next_multiple_of(GROUP),
        };
        let width = features.width();
        let by_index = width <= DENSITY * features.len();
        let unseen = if by_index { width } else { features.len() };
        let mut weights = vec![0.0; (unseen + 1) * stride];
        for number in 0..model.estimator.columns() {
            let row = if by_index { features.index(number) } else { number };
            model.estimator.coefficients(number, &mut weights[row * stride..][..outputs]);
        }
        let mut intercepts = model.intercepts();
        intercepts.resize(stride, 0.0);
        Self { numbering: (!by_index).then_some(features), weights, unseen, intercepts, outputs }
    }

    #[inline(always)]
    fn row_of(&self, index: u32) -> usize {
        let number = self.numbering.map_or(Some(index), |features| features.find(index));
        (number.unwrap_or(u32::MAX) as usize).min(self.unseen)
    }

    /// Overwrites `scores`, one per output: the value of a regression, or else what
    /// [`Task::best_class`](super::Task::best_class) and
    /// [`Task::probabilities`](super::Task::probabilities) take. A value that is not finite makes
    /// every score so.
    ///
    /// # Panics
    /// If there is not one score per output.
    #[inline]
    pub fn scores(&self, entries: impl IntoIterator<Item = (u32, f32)>, scores: &mut [f64]) {
        assert_eq!(scores.len(), self.outputs, "one score per output");
        let (entries, stride) = (entries.into_iter(), self.intercepts.len());
        if stride == 1 {
            return self.sum_in_registers::<1>(entries, scores);
        }
        dispatch!(Level::new(), _simd => match stride {
            4 => self.sum_in_registers::<4>(entries, scores),
            12 => self.sum_in_registers::<12>(entries, scores),
            24 => self.sum_in_registers::<24>(entries, scores),
            _ => {
                scores.copy_from_slice(&self.intercepts[..self.outputs]);
                for (index, value) in entries {
                    add(scores, &self.weights[self.row_of(index) * stride..], value.into());
                }
            }
        });
    }

    #[inline(always)]
    fn sum_in_registers<const STRIDE: usize>(
        &self,
        entries: impl Iterator<Item = (u32, f32)>,
        scores: &mut [f64],
    ) {
        let rows = &self.weights.as_chunks::<STRIDE>().0[..=self.unseen];
        let mut sums = self.intercepts.as_chunks::<STRIDE>().0[0];
        for (index, value) in entries {
            add(&mut sums, &rows[self.row_of(index)], value.into());
        }
        match scores {
            [score] => *score = sums[0],
            // Copying from a copy lets the sums themselves stay in registers.
            _ => scores.copy_from_slice(&std::hint::black_box(sums)[..scores.len()]),
        }
    }

    /// Like [`scores`](Self::scores), for several dense rows side by side in vectors. `columns`
    /// gives their values in each column from 0, and `scores` holds one row's after another's.
    ///
    /// # Panics
    /// If there is not one score for each row and output.
    #[inline]
    pub fn dense_scores(&self, columns: impl Iterator<Item = [f32; ROWS]>, scores: &mut [f64]) {
        assert_eq!(scores.len(), ROWS * self.outputs, "one score per row and output");
        let columns = columns.zip(0..);
        if let [intercept] = self.intercepts[..] {
            let sums = dispatch!(Level::new(), _simd => {
                let (mut sums, weights) = ([intercept; ROWS], &self.weights[..=self.unseen]);
                for (values, index) in columns {
                    add(&mut sums, &values.map(f64::from), weights[self.row_of(index)]);
                }
                sums
            });
            return scores.copy_from_slice(&sums);
        }
        let mut sums: Vec<_> = self.intercepts.iter().map(|&intercept| [intercept; ROWS]).collect();
        dispatch!(Level::new(), _simd => {
            let (mut strip, mut len) = ([([0.0; ROWS], 0); STRIP], 0);
            for (values, index) in columns {
                strip[len] = (values.map(f64::from), self.row_of(index));
                len += 1;
                if len == STRIP {
                    self.add_strip(&strip, &mut sums);
                    len = 0;
                }
            }
            self.add_strip(&strip[..len], &mut sums);
        });
        for (row, scores) in scores.chunks_mut(self.outputs).enumerate() {
            scores.iter_mut().zip(&sums).for_each(|(score, sums)| *score = sums[row]);
        }
    }

    /// Adds columns, each with its row of the weights, to the sums of each output.
    #[inline(never)]
    fn add_strip(&self, strip: &[([f64; ROWS], usize)], sums: &mut [[f64; ROWS]]) {
        let (weights, groups) = (self.weights.as_chunks::<GROUP>().0, sums.len() / GROUP);
        let used = sums.as_chunks_mut::<GROUP>().0.iter_mut().take(self.outputs.div_ceil(GROUP));
        dispatch!(Level::new(), _simd => for (group, kept) in used.enumerate() {
            let mut sums = *kept;
            for (values, row) in strip {
                for (sums, &weight) in sums.iter_mut().zip(&weights[row * groups + group]) {
                    add(sums, values, weight);
                }
            }
            *kept = sums;
        });
    }
}

#[inline(always)]
fn add(sums: &mut [f64], terms: &[f64], factor: f64) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * factor;
    }
}
