//! The vector loops that the inference methods share.
//!
//! Sums across lanes always pair neighbours, so each gives the same bits whichever of these
//! functions computes it.

use fearless_simd::{f32x16, prelude::*};
use numerics::simd::{Block, LANES, flat};

/// The rows that one round of a loop takes together.
pub(crate) const TILE: usize = 8;

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> f32x16<S> {
    f32x16::splat(simd, value)
}

/// The sums of neighbouring lanes: those of `low`, then those of `high`.
#[inline(always)]
pub(crate) fn pair_sums<S: Simd>(low: f32x16<S>, high: f32x16<S>) -> f32x16<S> {
    let (even, odd) = low.deinterleave(high);
    even + odd
}

/// Each vector's sum, in two halves side by side.
#[inline(always)]
pub(crate) fn half_sums<S: Simd>(v: &[f32x16<S>]) -> f32x16<S> {
    let low = pair_sums(pair_sums(v[0], v[1]), pair_sums(v[2], v[3]));
    pair_sums(low, pair_sums(pair_sums(v[4], v[5]), pair_sums(v[6], v[7])))
}

/// The dot product of `vector` with each of a tile's rows, in lanes 0 to 7 and again in 8 to 15.
#[inline(always)]
pub(crate) fn dots<S: Simd>(simd: S, rows: &[&[Block]; TILE], vector: &[Block]) -> f32x16<S> {
    let rows = cut(rows, vector.len());
    let mut sums = [splat(simd, 0.0); TILE];
    for (block, factor) in vector.iter().enumerate() {
        for row in 0..TILE {
            sums[row] += rows[row][block].load(simd) * factor.load(simd);
        }
    }
    let halves = half_sums(&sums);
    pair_sums(halves, halves)
}

/// The dot product of two rows.
#[inline(always)]
pub(crate) fn dot<S: Simd>(simd: S, row: &[Block], vector: &[Block]) -> f32 {
    let mut sum = splat(simd, 0.0);
    for (value, factor) in row.iter().zip(vector) {
        sum += value.load(simd) * factor.load(simd);
    }
    for _ in 0..LANES.ilog2() {
        sum = pair_sums(sum, sum);
    }
    sum[0]
}

/// Cutting the rows to one known length frees the loops over them of bounds checks.
#[inline(always)]
fn cut<'a>(rows: &[&'a [Block]; TILE], length: usize) -> [&'a [Block]; TILE] {
    let mut cut = *rows;
    for row in &mut cut {
        *row = &row[..length];
    }
    cut
}

/// Adds a tile's rows, each times its weight, to `total`.
#[inline(always)]
fn add_tile<S: Simd>(simd: S, rows: &[&[Block]; TILE], weights: &[f32; TILE], total: &mut [Block]) {
    let (rows, weights) = (cut(rows, total.len()), *weights);
    for (block, total) in total.iter_mut().enumerate() {
        let mut terms = [splat(simd, 0.0); TILE];
        for row in 0..TILE {
            terms[row] = rows[row][block].load(simd) * weights[row];
        }
        let [a, b, c, d, e, f, g, h] = terms;
        total.store(total.load(simd) + (((a + b) + (c + d)) + ((e + f) + (g + h))));
    }
}

/// Adds `Σ weightᵢ·rowᵢ` to `total`. The rows come in whole tiles.
#[inline(always)]
pub(crate) fn add_rows<S: Simd>(simd: S, rows: &[&[Block]], weights: &[f32], total: &mut [Block]) {
    for (rows, weights) in rows.as_chunks().0.iter().zip(weights.as_chunks().0) {
        add_tile(simd, rows, weights, total);
    }
}

/// Overwrites `products` with the dot product of `vector` and each row. Lanes past the last row
/// repeat earlier ones.
#[inline(always)]
pub(crate) fn all_dots<S: Simd>(
    simd: S,
    rows: &[&[Block]],
    vector: &[Block],
    products: &mut [Block],
) {
    for (tiles, products) in rows.as_chunks().0.chunks(2).zip(products) {
        let low = dots(simd, &tiles[0], vector);
        let high = if let Some(tile) = tiles.get(1) { dots(simd, tile, vector) } else { low };
        products.store(low.slide::<TILE>(high));
    }
}

/// Shares each count among the lanes in proportion to `vector ∘ row`, and sums the shares into
/// `total`. It is the E-step for a document's terms, and also for a term's documents.
#[inline(always)]
pub(crate) fn share_out<S: Simd>(
    simd: S,
    rows: &[&[Block]],
    counts: &[Block],
    vector: &[Block],
    total: &mut [Block],
) {
    /// Blocks of counts taken at once: enough to overlap the divisions, few enough to stay cached.
    const RUN: usize = 2;
    total.fill(Block::ZERO);
    let mut ratios = [Block::ZERO; RUN];
    for (rows, counts) in rows.chunks(RUN * LANES).zip(counts.chunks(RUN)) {
        all_dots(simd, rows, vector, &mut ratios);
        for (ratio, count) in ratios.iter_mut().zip(counts) {
            ratio.store(count.load(simd) / ratio.load(simd));
        }
        add_rows(simd, rows, flat(&ratios), total);
    }
    for (total, factor) in total.iter_mut().zip(vector) {
        total.store(total.load(simd) * factor.load(simd));
    }
}

/// The sum of all the numbers in `row`.
#[inline(always)]
pub(crate) fn sum<S: Simd>(simd: S, row: &[Block]) -> f32 {
    let mut total = splat(simd, 0.0);
    for block in row {
        total += block.load(simd);
    }
    total.reduce_sum()
}

/// The largest of the numbers in `row`.
#[inline(always)]
pub(crate) fn largest<S: Simd>(simd: S, row: &[Block]) -> f32 {
    let mut best = splat(simd, f32::NEG_INFINITY);
    for block in row {
        best = best.max(block.load(simd));
    }
    best.reduce_max()
}

/// Multiplies `row` by `factor`.
#[inline(always)]
pub(crate) fn scale<S: Simd>(simd: S, row: &mut [Block], factor: f32) {
    for block in row {
        block.store(block.load(simd) * factor);
    }
}

/// Adds `factor·row` to `total`.
#[inline(always)]
pub(crate) fn add_scaled<S: Simd>(simd: S, total: &mut [Block], factor: f32, row: &[Block]) {
    for (total, block) in total.iter_mut().zip(row) {
        total.store(total.load(simd) + block.load(simd) * factor);
    }
}

/// `values` as whole blocks, padded with zeros.
pub(crate) fn padded(values: impl ExactSizeIterator<Item = f64>) -> Vec<Block> {
    let mut blocks = vec![Block::ZERO; numerics::simd::blocks_for(values.len())];
    numerics::simd::flat_mut(&mut blocks)
        .iter_mut()
        .zip(values)
        .for_each(|(slot, value)| *slot = value as f32);
    blocks
}

/// `values` as whole blocks in `blocks`, padded with zeros.
#[inline(always)]
pub(crate) fn pad_into(values: &[f32], blocks: &mut Vec<Block>) {
    refill(blocks, numerics::simd::blocks_for(values.len()), 0.0);
    numerics::simd::flat_mut(blocks)[..values.len()].copy_from_slice(values);
}

/// Makes `blocks` this long, with `value` in every lane.
#[inline(always)]
pub(crate) fn refill(blocks: &mut Vec<Block>, length: usize, value: f32) {
    blocks.clear();
    blocks.resize(length, Block([value; LANES]));
}

/// Asks for a whole row ahead of its use.
#[inline(always)]
pub(crate) fn prefetch_row(row: &[Block]) {
    /// The processor follows a longer row by itself.
    const LINES: usize = 8;
    row.iter().take(LINES).for_each(numerics::simd::prefetch);
}
