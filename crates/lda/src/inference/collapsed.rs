//! Collapsed variational Bayes.

use fearless_simd::{dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;
use numerics::simd::{Block, exp};

use super::{Document, Inference, Scratch, TOLERANCE, distance, smoothed};
use crate::kernels::{refill, splat, sum};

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
        dispatch!(document.level, simd => run(simd, self, document, scratch, mixture));
    }

    fn shares_terms(&self) -> bool {
        true
    }

    fn reads_expected_logs(&self) -> bool {
        true
    }
}

#[simd]
fn run<S: Simd>(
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
    let mut moments = Moments { prior: &document.prior[..width], means, variances };
    scratch.shares.reshape(document.len, document.topics);
    scratch.shares.blocks_mut().fill(Block::ZERO);
    // An exponent is at least −1/8α, so only a small prior can leave them all too low.
    let may_underflow = document.prior().iter().any(|prior| 8.0 * prior * -LEAST_EXPONENT < 1.0);

    for sweep in 0..=settings.sweeps {
        previous.copy_from_slice(moments.means);
        let terms = document.rows.iter().zip(document.counts());
        for (shares, (row, &count)) in
            scratch.shares.blocks_mut().chunks_exact_mut(width).zip(terms)
        {
            let (row, token) = (&row[..width], count.min(1.0));
            if sweep == 0 {
                for block in 0..width {
                    new[block].store(moments.prior[block].load(simd) * row[block].load(simd));
                }
            } else if settings.uses_variance {
                let top = if may_underflow {
                    moments.top_exponent(simd, shares, token, row)
                } else {
                    0.0
                };
                for block in 0..width {
                    let (others, exponent) = moments.without(simd, block, &shares[block], token);
                    new[block].store(
                        others
                            * row[block].load(simd)
                            * exp((exponent - top).max(LEAST_EXPONENT).min(0.0)),
                    );
                }
            } else {
                for block in 0..width {
                    new[block].store(
                        moments.without(simd, block, &shares[block], token).0
                            * row[block].load(simd),
                    );
                }
            }
            moments.replace(simd, shares, new, count, settings.uses_variance);
        }
        if sweep > 0 && distance(simd, moments.means, previous) < TOLERANCE * document.topics as f32
        {
            break;
        }
    }
    smoothed(moments.prior, moments.means, mixture);
}

/// The mean and variance of each topic's count.
struct Moments<'a> {
    prior: &'a [Block],
    means: &'a mut [Block],
    variances: &'a mut [Block],
}

#[inline(always)]
fn spread<S: Simd>(share: f32x16<S>) -> f32x16<S> {
    share * (splat(share.simd, 1.0) - share)
}

impl Moments<'_> {
    /// `α + E` and the exponent, without a `token` that has these `shares`.
    #[inline(always)]
    fn without<S: Simd>(
        &self,
        simd: S,
        block: usize,
        shares: &Block,
        token: f32,
    ) -> (f32x16<S>, f32x16<S>) {
        let shares = shares.load(simd);
        let others =
            self.prior[block].load(simd) + (self.means[block].load(simd) - shares * token).max(0.0);
        let variance = (self.variances[block].load(simd) - spread(shares) * token).max(0.0);
        (others, variance / (others * others * -2.0))
    }

    #[inline(always)]
    fn top_exponent<S: Simd>(&self, simd: S, shares: &[Block], token: f32, row: &[Block]) -> f32 {
        let mut top = splat(simd, f32::MIN);
        for (block, (shares, weights)) in shares.iter().zip(row).enumerate() {
            let is_topic = weights.load(simd).simd_gt(0.0);
            top = is_topic.select(top.max(self.without(simd, block, shares, token).1), top);
        }
        top.reduce_max()
    }

    /// Makes a term's `shares` proportional to `new`, and keeps the moments in step.
    #[inline(always)]
    fn replace<S: Simd>(
        &mut self,
        simd: S,
        shares: &mut [Block],
        new: &[Block],
        count: f32,
        keeps_variance: bool,
    ) {
        let inverse = 1.0 / sum(simd, new);
        let moments = self.means.iter_mut().zip(self.variances.iter_mut());
        for ((mean, variance), (share, new)) in moments.zip(shares.iter_mut().zip(new)) {
            let (old, new) = (share.load(simd), new.load(simd) * inverse);
            share.store(new);
            mean.store(mean.load(simd) + (new - old) * count);
            if keeps_variance {
                variance.store(variance.load(simd) + (spread(new) - spread(old)) * count);
            }
        }
    }
}
