//! The latest samples of a stream, for projections onto a window of them.

use std::cmp::Ordering;
use std::collections::VecDeque;

use numerics::sparse::SparseRow;
use serde::{Deserialize, Serialize};

use super::Sample;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Kept {
    indices: Vec<u32>,
    values: Vec<f32>,
    targets: Vec<f64>,
}

/// Samples by age, the newest at 0.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct History {
    samples: VecDeque<Kept>,
    #[serde(skip)]
    order: Vec<(u32, f32)>,
}

impl History {
    pub fn len(&self) -> usize {
        self.samples.len()
    }

    /// Adds a sample, in the memory of the one that leaves a full `window`.
    pub fn push(&mut self, sample: Sample<'_>, window: usize) {
        let oldest = if self.len() == window { self.samples.pop_back() } else { None };
        let mut kept = oldest.unwrap_or_default();
        self.order.clear();
        self.order.extend(sample.row.iter());
        self.order.sort_unstable_by_key(|&(index, _)| index);
        kept.indices.clear();
        kept.values.clear();
        for &(index, value) in &self.order {
            kept.indices.push(index);
            kept.values.push(value);
        }
        sample.targets.clone_into(&mut kept.targets);
        self.samples.push_front(kept);
    }

    pub fn row(&self, age: usize) -> SparseRow<'_> {
        SparseRow { indices: &self.samples[age].indices, values: &self.samples[age].values }
    }

    pub fn targets(&self, age: usize) -> &[f64] {
        &self.samples[age].targets
    }

    /// The inner product of two rows.
    pub fn overlap(&self, first: usize, second: usize) -> f64 {
        let (a, b) = (self.row(first), self.row(second));
        let (mut i, mut j, mut sum) = (0, 0, 0.0);
        while i < a.len() && j < b.len() {
            let order = a.indices[i].cmp(&b.indices[j]);
            if order == Ordering::Equal {
                sum += f64::from(a.values[i]) * f64::from(b.values[j]);
            }
            i += usize::from(order.is_le());
            j += usize::from(order.is_ge());
        }
        sum
    }

    pub fn is_sound(&self, window: usize, columns: usize, outputs: usize) -> bool {
        self.len() <= window
            && self.samples.iter().all(|kept| {
                (kept.indices.len(), kept.targets.len()) == (kept.values.len(), outputs)
                    && kept.indices.iter().all(|&index| (index as usize) < columns)
            })
    }
}
