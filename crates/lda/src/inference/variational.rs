//! Variational Bayes, and the smoothed EM that has the same rounds.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use numerics::simd::{Block, digamma, exp, flat_mut};

use super::{Document, Inference, Scratch, TOLERANCE, distance, fill_gamma, smoothed};
use crate::kernels::{dot, largest, refill, share_out};
use crate::topics::FLOOR;

/// Variational Bayes (Blei, Ng and Jordan, 2003), at a cost of `2·J·K` a round.
///
/// From `γₖ ~ Gamma(100, 0.01)`, each round sets `φⱼₖ ∝ Wₖⱼ exp ψ(γₖ)` and `γ = α + Σⱼ dⱼφⱼ`.
#[derive(Clone, Copy, Debug)]
pub struct Variational {
    rounds: usize,
    tolerance: f32,
}

impl Variational {
    /// At most `rounds` rounds: it stops once `γ` moves by less than 0.001 a topic.
    pub fn new(rounds: usize) -> Self {
        Self { rounds, tolerance: TOLERANCE }
    }

    /// Exactly `rounds` rounds, as GS-OPT's authors score a model.
    pub fn exactly(rounds: usize) -> Self {
        Self { rounds, tolerance: 0.0 }
    }
}

impl Inference for Variational {
    fn infer(&self, document: &Document<'_>, scratch: &mut Scratch, mixture: &mut [f32]) {
        dispatch!(document.level, simd => bayes(simd, self, document, scratch, mixture));
    }

    fn shares_terms(&self) -> bool {
        true
    }

    fn reads_expected_logs(&self) -> bool {
        true
    }
}

#[simd]
fn bayes<S: Simd>(
    simd: S,
    settings: &Variational,
    document: &Document<'_>,
    scratch: &mut Scratch,
    mixture: &mut [f32],
) {
    scratch.vectors.iter_mut().for_each(|vector| refill(vector, document.width(), 0.0));
    let [counts, previous, factors, _] = &mut scratch.vectors;
    factors.copy_from_slice(document.prior);
    fill_gamma(&mut document.stream(), &mut flat_mut(factors)[..document.topics]);
    for _ in 0..settings.rounds {
        to_factors(simd, factors);
        std::mem::swap(counts, previous);
        share_out(simd, document.rows, document.counts, factors, counts);
        for ((gamma, count), prior) in factors.iter_mut().zip(&*counts).zip(document.prior) {
            gamma.store(count.load(simd) + prior.load(simd));
        }
        if distance(simd, counts, previous) < settings.tolerance * document.topics as f32 {
            break;
        }
    }
    smoothed(document.prior, counts, mixture);
    to_factors(simd, factors);
    scratch.shares.reshape(document.len, document.topics);
    for (shares, row) in
        scratch.shares.blocks_mut().chunks_exact_mut(document.width()).zip(document.rows)
    {
        let inverse = 1.0 / dot(simd, row, factors);
        for ((share, weight), factor) in shares.iter_mut().zip(*row).zip(&*factors) {
            share.store(weight.load(simd) * factor.load(simd) * inverse);
        }
    }
}

/// Turns `γ` into `exp ψ(γ)`, scaled to a largest value of 1 so that a short document's factors
/// cannot all underflow.
#[inline(always)]
fn to_factors<S: Simd>(simd: S, gamma: &mut [Block]) {
    for block in gamma.iter_mut() {
        block.store(digamma(block.load(simd)));
    }
    let top = largest(simd, gamma);
    for block in gamma {
        block.store(exp(block.load(simd) - top).max(FLOOR));
    }
}

/// EM from a uniform mixture: each round sets `φⱼₖ ∝ θₖWₖⱼ` and `θ ∝ prior + Σⱼ dⱼφⱼ`.
///
/// It ignores the model's own prior and draws nothing, so it treats every tool's topics alike.
#[derive(Clone, Copy, Debug)]
pub struct SmoothedEm {
    /// The count added to each topic. It must be positive.
    pub prior: f32,
    /// The number of rounds.
    pub rounds: usize,
}

impl Inference for SmoothedEm {
    fn infer(&self, document: &Document<'_>, scratch: &mut Scratch, mixture: &mut [f32]) {
        dispatch!(document.level, simd => smoothed_em(simd, self, document, scratch, mixture));
    }
}

#[simd]
fn smoothed_em<S: Simd>(
    simd: S,
    settings: &SmoothedEm,
    document: &Document<'_>,
    scratch: &mut Scratch,
    mixture: &mut [f32],
) {
    scratch.vectors.iter_mut().for_each(|vector| refill(vector, document.width(), 0.0));
    let [counts, prior, factors, _] = &mut scratch.vectors;
    flat_mut(prior).fill(settings.prior);
    for _ in 0..settings.rounds {
        for (factor, count) in factors.iter_mut().zip(&*counts) {
            factor.store(count.load(simd) + settings.prior);
        }
        share_out(simd, document.rows, document.counts, factors, counts);
    }
    smoothed(prior, counts, mixture);
}
