//! Shares a document's tokens among its listed topics.
//!
//! With `N` the expected counts of the topics, a term's shares are `sⱼ ∝ (α + N − sⱼ) ∘ βⱼ` and sum
//! to its count. This is CVB0, but a term is left out whole rather than one token at a time, so a
//! repeated word cannot hold a topic up by itself.

use fearless_simd::{f32x16, prelude::*};
use numerics::simd::{Block, LANES};

use crate::kernels::{half_sums, pair_sums, splat};

type Tile = [Block; LANES];

/// Starts from `sⱼ ∝ α ∘ βⱼ` and makes `rounds` sweeps, 16 terms at a time.
#[inline(always)]
pub(super) fn share<S: Simd>(
    simd: S,
    rounds: usize,
    entry_counts: &[Block],
    prior: &[Block],
    weights: &[Tile],
    shares: &mut [Tile],
    counts: &mut [Block],
) {
    // Most lists are one block long, and with that known the loops over blocks vanish.
    if let ([prior], [counts]) = (prior, &mut *counts) {
        sweeps(
            simd,
            rounds,
            entry_counts,
            std::slice::from_ref(prior),
            weights,
            shares,
            std::slice::from_mut(counts),
        );
    } else {
        sweeps(simd, rounds, entry_counts, prior, weights, shares, counts);
    }
}

#[inline(always)]
fn sweeps<S: Simd>(
    simd: S,
    rounds: usize,
    entry_counts: &[Block],
    prior: &[Block],
    weights: &[Tile],
    shares: &mut [Tile],
    counts: &mut [Block],
) {
    let blocks = prior.len();
    counts.fill(Block::ZERO);
    for ((weights, shares), entry_counts) in
        weights.chunks_exact(blocks).zip(shares.chunks_exact_mut(blocks)).zip(entry_counts)
    {
        let mut totals = [splat(simd, 0.0); LANES];
        for block in 0..blocks {
            for entry in 0..LANES {
                let share = prior[block].load(simd) * weights[block][entry].load(simd);
                shares[block][entry].store(share);
                totals[entry] = if block == 0 { share } else { totals[entry] + share };
            }
        }
        settle(simd, &totals, entry_counts, shares, counts);
    }
    for _ in 0..rounds {
        for ((weights, shares), entry_counts) in
            weights.chunks_exact(blocks).zip(shares.chunks_exact_mut(blocks)).zip(entry_counts)
        {
            let mut totals = [splat(simd, 0.0); LANES];
            for block in 0..blocks {
                let (count, prior) = (counts[block].load(simd), prior[block].load(simd));
                let (smoothed, mut old) = (count + prior, [splat(simd, 0.0); LANES]);
                for entry in 0..LANES {
                    old[entry] = shares[block][entry].load(simd);
                    let share =
                        (smoothed - old[entry]).max(prior) * weights[block][entry].load(simd);
                    shares[block][entry].store(share);
                    totals[entry] = if block == 0 { share } else { totals[entry] + share };
                }
                counts[block].store(count - tree_sum(old));
            }
            settle(simd, &totals, entry_counts, shares, counts);
        }
    }
}

/// Scales each entry's shares to sum to its count, and adds them to `counts`.
#[inline(always)]
fn settle<S: Simd>(
    simd: S,
    totals: &[f32x16<S>; LANES],
    entry_counts: &Block,
    shares: &mut [Tile],
    counts: &mut [Block],
) {
    let mut ratios = Block::ZERO;
    ratios.store(
        entry_counts.load(simd) / pair_sums(half_sums(&totals[..8]), half_sums(&totals[8..])),
    );
    for (shares, count) in shares.iter_mut().zip(counts) {
        let mut new = [splat(simd, 0.0); LANES];
        for entry in 0..LANES {
            new[entry] = shares[entry].load(simd) * ratios.0[entry];
            shares[entry].store(new[entry]);
        }
        count.store(count.load(simd) + tree_sum(new));
    }
}

#[inline(always)]
fn tree_sum<S: Simd>(mut vectors: [f32x16<S>; LANES]) -> f32x16<S> {
    for half in [8, 4, 2, 1] {
        for index in 0..half {
            vectors[index] += vectors[index + half];
        }
    }
    vectors[0]
}
