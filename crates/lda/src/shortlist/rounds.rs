//! Shares a document's tokens among its listed topics.
//!
//! With `N` the expected counts of the topics, a term's shares are `sⱼ ∝ (α + N − sⱼ) ∘ βⱼ` and sum
//! to its count. This is CVB0, but a term is left out whole rather than one token at a time, so a
//! repeated word cannot hold a topic up by itself.

use fearless_simd::{f32x4, f32x16, prelude::*};
use numerics::simd::Block;

use crate::kernels::{TILE, lane_sums, splat};

/// One block of a list, for a tile of terms.
pub(super) type Tile = [Block; TILE];

/// Tiles that see the same `N`, so that their arithmetic overlaps.
const GROUP: usize = 4;

/// A document's terms, over its list.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub(super) counts: &'a [[f32; TILE]],
    pub(super) prior: &'a [Block],
    /// For each tile of terms, one for each block of the list.
    pub(super) weights: &'a [Tile],
}

/// Starts from `sⱼ ∝ α ∘ βⱼ` and makes `rounds` sweeps. `meanwhile` is called once for each tile.
///
/// `counts` is twice as long as the list and holds zeros. Its first half receives `N`.
#[inline(always)]
pub(super) fn share<S: Simd>(
    simd: S,
    rounds: usize,
    terms: Terms<'_>,
    shares: &mut [Tile],
    counts: &mut [Block],
    meanwhile: impl FnMut(),
) {
    shares.fill([Block::ZERO; TILE]);
    // Most lists are one block long, and with that known the loops over blocks vanish.
    if let [prior] = *terms.prior {
        let mut own = [Block::ZERO; 2];
        sweeps(simd, rounds, Terms { prior: &[prior], ..terms }, shares, &mut own, meanwhile);
        counts[0] = own[0];
    } else {
        sweeps(simd, rounds, terms, shares, counts, meanwhile);
    }
}

#[inline(always)]
fn sweeps<S: Simd>(
    simd: S,
    rounds: usize,
    terms: Terms<'_>,
    shares: &mut [Tile],
    counts: &mut [Block],
    mut meanwhile: impl FnMut(),
) {
    let (prior, blocks) = (terms.prior, terms.prior.len());
    let (counts, smoothed) = counts.split_at_mut(blocks);
    smoothed.copy_from_slice(prior);
    for round in 0..=rounds {
        let tiles = terms
            .weights
            .chunks_exact(blocks)
            .zip(shares.chunks_exact_mut(blocks))
            .zip(terms.counts);
        for (tile, ((weights, shares), term_counts)) in tiles.enumerate() {
            meanwhile();
            if round > 0 && tile % GROUP == 0 {
                for block in 0..blocks {
                    smoothed[block].store(counts[block].load(simd) + prior[block].load(simd));
                }
            }
            let mut totals = [splat(simd, 0.0); TILE];
            for block in 0..blocks {
                counts[block].store(counts[block].load(simd) - sum_of(simd, &shares[block]));
                for term in 0..TILE {
                    let others = smoothed[block].load(simd) - shares[block][term].load(simd);
                    let share =
                        others.max(prior[block].load(simd)) * weights[block][term].load(simd);
                    shares[block][term].store(share);
                    totals[term] = if block == 0 { share } else { totals[term] + share };
                }
            }
            let ratios = (f32x4::load_array_ref(simd, term_counts) / lane_sums(totals)).to_array();
            for block in 0..blocks {
                for (share, ratio) in shares[block].iter_mut().zip(ratios) {
                    share.store(share.load(simd) * ratio);
                }
                counts[block].store(counts[block].load(simd) + sum_of(simd, &shares[block]));
            }
        }
    }
}

#[inline(always)]
fn sum_of<S: Simd>(simd: S, [a, b, c, d]: &Tile) -> f32x16<S> {
    (a.load(simd) + b.load(simd)) + (c.load(simd) + d.load(simd))
}
