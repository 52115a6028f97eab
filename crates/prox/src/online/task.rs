//! What is predicted, and the loss that compares predictions with the truth.

use fearless_simd::{f32x16, prelude::*};
use numerics::math;
use numerics::simd::{Block, exp, ln};
use serde::{Deserialize, Serialize};

use super::lanes::Lanes;
use super::names::named;

/// The kind of target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    /// A number.
    Regression,
    /// One of some classes. Two classes have one score, the log-odds of class 1.
    Classification,
    /// Any number of some labels.
    MultiLabel,
}

/// One row's truth. Classes and labels count from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target<'a> {
    /// For [`Task::Regression`].
    Value(f64),
    /// For [`Task::Classification`].
    Class(usize),
    /// For [`Task::MultiLabel`]: the labels that apply.
    Labels(&'a [usize]),
}

named!(Task, "task", {
    Regression => "regression",
    Classification => "classification",
    MultiLabel => "multi-label",
});

impl Task {
    /// The number of scores, given the number of classes or labels.
    #[inline]
    pub fn outputs(self, classes: usize) -> usize {
        match self {
            Self::Regression => 1,
            Self::Classification if classes <= 2 => 1,
            _ => classes.max(1),
        }
    }

    /// The likeliest class, given one row's scores in a classification.
    #[inline]
    pub fn best_class(scores: &[f64]) -> usize {
        match scores {
            [score] => usize::from(*score > 0.0),
            _ => (1..scores.len())
                .fold(0, |best, at| if scores[at] > scores[best] { at } else { best }),
        }
    }

    /// Overwrites `probabilities` with one for each class or label, given one row's scores.
    /// A regression has none.
    pub fn probabilities(self, scores: &[f64], probabilities: &mut Vec<f64>) {
        let sigmoid = |score: f64| 1.0 / (1.0 + math::exp(-score));
        probabilities.clear();
        match (self, scores) {
            (Self::Regression, _) => {}
            (Self::MultiLabel, _) => probabilities.extend(scores.iter().copied().map(sigmoid)),
            (Self::Classification, &[score]) => probabilities.extend([-score, score].map(sigmoid)),
            (Self::Classification, _) => {
                let largest = scores[Self::best_class(scores)];
                probabilities.extend(scores.iter().map(|score| math::exp(score - largest)));
                let total: f64 = probabilities.iter().sum();
                probabilities.iter_mut().for_each(|probability| *probability /= total);
            }
        }
    }

    /// Replaces each score with the loss's slope, and returns each setting's loss: the squared
    /// error, or the log loss. `used` is 1 in the lanes that are not padding.
    #[inline(always)]
    pub(super) fn slopes<S: Simd>(
        self,
        simd: S,
        lanes: Lanes,
        scores: &mut [Block],
        truths: &[Block],
        used: &[Block],
    ) -> f32x16<S> {
        let zero = f32x16::splat(simd, 0.0);
        if self == Self::Classification && lanes.outputs > 1 {
            return softmax_slopes(simd, lanes, scores, truths, used);
        }
        let mut losses = zero;
        for ((block, truth), used) in scores.iter_mut().zip(truths).zip(used) {
            let (score, truth, used) = (block.load(simd), truth.load(simd), used.load(simd));
            if self == Self::Regression {
                block.store((score - truth) * used);
                losses += (score - truth) * (score - truth) * used;
            } else {
                let tail = exp(-score.abs());
                let probability = score.simd_lt(zero).select(tail, zero + 1.0) / (tail + 1.0);
                block.store((probability - truth) * used);
                losses += (score.max(zero) - score * truth + ln(tail + 1.0)) * used;
            }
        }
        if lanes.outputs == 1 {
            return losses;
        }
        lanes.across_outputs(
            losses,
            #[inline(always)]
            |a, b| a + b,
        )
    }
}

#[inline(always)]
fn softmax_slopes<S: Simd>(
    simd: S,
    lanes: Lanes,
    scores: &mut [Block],
    truths: &[Block],
    used: &[Block],
) -> f32x16<S> {
    let (zero, lowest) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, -1e30));
    let (mut largest, mut right, mut total) = (lowest, zero, zero);
    for ((block, truth), used) in scores.iter_mut().zip(truths).zip(used) {
        right += block.load(simd) * truth.load(simd);
        block.store(used.load(simd).simd_gt(zero).select(block.load(simd), lowest));
        largest = largest.max(block.load(simd));
    }
    let largest = lanes.across_outputs(
        largest,
        #[inline(always)]
        |a, b| a.max(b),
    );
    for block in scores.iter_mut() {
        block.store(exp(block.load(simd) - largest));
        total += block.load(simd);
    }
    let total = lanes.across_outputs(
        total,
        #[inline(always)]
        |a, b| a + b,
    );
    let share = (zero + 1.0) / total;
    for (block, truth) in scores.iter_mut().zip(truths) {
        block.store(block.load(simd) * share - truth.load(simd));
    }
    ln(total)
        + (largest
            - lanes.across_outputs(
                right,
                #[inline(always)]
                |a, b| a + b,
            ))
}
