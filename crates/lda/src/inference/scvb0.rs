//! The document half of stochastic collapsed variational Bayes.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use numerics::simd::{exp, flat, flat_mut, ln};

use super::{Document, Inference, Scratch, fill_uniform, smoothed};
use crate::kernels::{refill, scale, splat, sum};

/// The `i`-th token has the rate `(DELAY + i)^−DECAY`.
const DELAY: f32 = 10.0;
const DECAY: f32 = 0.9;

/// SCVB0's inference (Foulds and others, 2013), at a cost of `J·K` a pass.
///
/// The counts `N` start at random and sum to the document's length `n`. Each token sets
/// `φₖ ∝ (Nₖ + αₖ)Wₖⱼ` and `N ← (1 − r)N + r·n·φ`; a term's tokens go together. The rate `r` goes on
/// falling from pass to pass, as in the paper.
#[derive(Clone, Copy, Debug)]
pub struct Scvb0 {
    /// The passes before the one that counts.
    pub burn_in: usize,
}

impl Inference for Scvb0 {
    fn infer(&self, document: &Document<'_>, scratch: &mut Scratch, mixture: &mut [f32]) {
        dispatch!(document.level, simd => passes(simd, self.burn_in + 1, document, scratch, mixture));
    }

    fn shares_terms(&self) -> bool {
        true
    }
}

#[simd]
fn passes<S: Simd>(
    simd: S,
    passes: usize,
    document: &Document<'_>,
    scratch: &mut Scratch,
    mixture: &mut [f32],
) {
    let (width, [counts, positions, kept, _]) = (document.width(), &mut scratch.vectors);
    refill(positions, document.counts.len(), 0.0);
    refill(kept, document.counts.len(), 0.0);
    let mut length = 0.0;
    for (position, count) in flat_mut(positions).iter_mut().zip(document.counts()) {
        *position = length;
        length += count;
    }
    refill(counts, width, 0.0);
    fill_uniform(&mut document.stream(), &mut flat_mut(counts)[..document.topics]);
    let total = sum(simd, counts);
    scale(simd, counts, length / total);
    scratch.shares.reshape(document.len, document.topics);

    for pass in 0..passes {
        let earlier = DELAY + 1.0 + pass as f32 * length;
        for ((kept, position), count) in kept.iter_mut().zip(&*positions).zip(document.counts) {
            let rate = exp(ln(position.load(simd) + earlier) * -DECAY);
            kept.store(exp(ln(splat(simd, 1.0) - rate) * count.load(simd)));
        }
        let terms = document.rows.iter().zip(flat(kept));
        for (shares, (row, &kept)) in scratch.shares.blocks_mut().chunks_exact_mut(width).zip(terms)
        {
            let sources = counts.iter().zip(document.prior).zip(*row);
            for (share, ((count, prior), weight)) in shares.iter_mut().zip(sources) {
                share.store((count.load(simd) + prior.load(simd)) * weight.load(simd));
            }
            scale(simd, shares, 1.0 / sum(simd, shares));
            for (count, share) in counts.iter_mut().zip(&*shares) {
                count.store(count.load(simd) * kept + share.load(simd) * ((1.0 - kept) * length));
            }
        }
    }
    smoothed(document.prior, counts, mixture);
}
