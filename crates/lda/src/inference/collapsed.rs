//! Collapsed variational Bayes.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use numerics::simd::{Block, exp};

use super::{Document, Inference, Scratch, TOLERANCE, distance, smoothed};
use crate::kernels::{largest, refill, scale, splat, sum};

/// A lower exponent counts for nothing, and would lead to subnormal numbers.
const LEAST_EXPONENT: f32 = -30.0;

/// Collapsed variational Bayes, at a cost of `J·K` a sweep.
///
/// From `φⱼ ∝ α ∘ Wⱼ`, each term in turn sets `φⱼₖ ∝ (αₖ + Eₖ)Wₖⱼ`, where `E` is the expected count
/// of each topic without one token of the term. It stops once the counts move by less than 0.001
/// a topic.
#[derive(Clone, Copy, Debug)]
pub struct Collapsed {
    sweeps: usize,
    uses_variance: bool,
}

impl Collapsed {
    /// CVB0 (Asuncion and others, 2009).
    pub fn zero_order(sweeps: usize) -> Self {
        Self { sweeps, uses_variance: false }
    }

    /// CVB (Teh, Newman and Welling, 2006): with `V` the variance of the counts, `φⱼₖ` gains the
    /// factor `exp(−Vₖ / 2(αₖ + Eₖ)²)`.
    pub fn second_order(sweeps: usize) -> Self {
        Self { sweeps, uses_variance: true }
    }
}

impl Inference for Collapsed {
    fn infer(&self, document: &Document<'_>, scratch: &mut Scratch, mixture: &mut [f32]) {
        dispatch!(document.level, simd => sweep(simd, self, document, scratch, mixture));
    }

    fn shares_terms(&self) -> bool {
        true
    }

    fn reads_expected_logs(&self) -> bool {
        true
    }
}

#[simd]
fn sweep<S: Simd>(
    simd: S,
    settings: &Collapsed,
    document: &Document<'_>,
    scratch: &mut Scratch,
    mixture: &mut [f32],
) {
    let width = document.width();
    scratch.vectors.iter_mut().for_each(|vector| refill(vector, width, 0.0));
    let [means, variances, previous, new] =
        scratch.vectors.each_mut().map(|vector| &mut vector[..width]);
    scratch.shares.reshape(document.len, document.topics);
    let (all_shares, prior) = (scratch.shares.blocks_mut(), &document.prior[..width]);
    let terms = || document.rows.iter().zip(document.counts());

    for (shares, (row, &count)) in all_shares.chunks_exact_mut(width).zip(terms()) {
        shares.fill(Block::ZERO);
        for block in 0..width {
            new[block].store(prior[block].load(simd) * row[block].load(simd));
        }
        replace(simd, shares, new, count, means, Some(variances));
    }
    for _ in 0..settings.sweeps {
        previous.copy_from_slice(means);
        for (shares, (row, &count)) in all_shares.chunks_exact_mut(width).zip(terms()) {
            let (row, token) = (&row[..width], count.min(1.0));
            let mut top = 0.0;
            if settings.uses_variance {
                for block in 0..width {
                    let share = shares[block].load(simd);
                    let others = prior[block].load(simd)
                        + (means[block].load(simd) - share * token).max(0.0);
                    let variance =
                        (variances[block].load(simd) - (share - share * share) * token).max(0.0);
                    let exponent = variance / (others * others * -2.0);
                    new[block].store(
                        row[block].load(simd).simd_gt(0.0).select(exponent, splat(simd, f32::MIN)),
                    );
                }
                top = largest(simd, new);
            }
            for block in 0..width {
                let others = prior[block].load(simd)
                    + (means[block].load(simd) - shares[block].load(simd) * token).max(0.0);
                let mut weight = others * row[block].load(simd);
                if settings.uses_variance {
                    weight *= exp((new[block].load(simd) - top).max(LEAST_EXPONENT));
                }
                new[block].store(weight);
            }
            replace(simd, shares, new, count, means, settings.uses_variance.then_some(variances));
        }
        if distance(simd, means, previous) < TOLERANCE * document.topics as f32 {
            break;
        }
    }
    smoothed(prior, means, mixture);
}

/// Makes a term's `shares` proportional to `new`, and keeps the moments in step.
#[inline(always)]
fn replace<S: Simd>(
    simd: S,
    shares: &mut [Block],
    new: &mut [Block],
    count: f32,
    means: &mut [Block],
    variances: Option<&mut [Block]>,
) {
    scale(simd, new, 1.0 / sum(simd, new));
    for ((variance, old), new) in variances.unwrap_or_default().iter_mut().zip(&*shares).zip(&*new)
    {
        let (old, new) = (old.load(simd), new.load(simd));
        variance.store(variance.load(simd) + ((new - new * new) - (old - old * old)) * count);
    }
    for ((mean, share), new) in means.iter_mut().zip(shares).zip(&*new) {
        mean.store(mean.load(simd) + (new.load(simd) - share.load(simd)) * count);
        *share = *new;
    }
}
