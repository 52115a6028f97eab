//! The vector loops that the inference methods share.

use fearless_simd::{f32x4, f32x16, prelude::*};
use numerics::simd::{Block, LANES, flat, flat_mut};

/// The rows that one round of a loop takes together. More would not fit in AVX2's registers.
pub(crate) const TILE: usize = 4;

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> f32x16<S> {
    f32x16::splat(simd, value)
}

#[inline(always)]
fn folded<S: Simd>(vector: f32x16<S>) -> f32x4<S> {
    let (low, high) = vector.split();
    let (low, high) = (low + high).split();
    low + high
}

/// The sums of neighbouring lanes: those of `low`, then those of `high`.
#[inline(always)]
fn pair_sums<S: Simd>(low: f32x4<S>, high: f32x4<S>) -> f32x4<S> {
    let (even, odd) = low.deinterleave(high);
    even + odd
}

/// The sum of each vector's lanes.
#[inline(always)]
pub(crate) fn lane_sums<S: Simd>([a, b, c, d]: [f32x16<S>; TILE]) -> f32x4<S> {
    pair_sums(pair_sums(folded(a), folded(b)), pair_sums(folded(c), folded(d)))
}

/// The dot product of `vector` with each of a tile's rows.
#[inline(always)]
fn dots<S: Simd>(simd: S, rows: &[&[Block]; TILE], vector: &[Block]) -> f32x4<S> {
    let rows = cut(rows, vector.len());
    let mut sums = [splat(simd, 0.0); TILE];
    for block in 0..vector.len() {
        for row in 0..TILE {
            sums[row] += rows[row][block].load(simd) * vector[block].load(simd);
        }
    }
    lane_sums(sums)
}

/// The dot product of two rows.
#[inline(always)]
pub(crate) fn dot<S: Simd>(simd: S, row: &[Block], vector: &[Block]) -> f32 {
    let mut sum = splat(simd, 0.0);
    for (value, factor) in row.iter().zip(vector) {
        sum += value.load(simd) * factor.load(simd);
    }
    sum.reduce_sum()
}

/// Cutting the rows to one known length frees the loops over them of bounds checks.
#[inline(always)]
fn cut<'a, const N: usize>(rows: &[&'a [Block]; N], length: usize) -> [&'a [Block]; N] {
    let mut cut = *rows;
    for row in &mut cut {
        *row = &row[..length];
    }
    cut
}

/// Adds some rows, each times its weight, to `total`.
#[inline(always)]
fn add_group<S: Simd, const N: usize>(
    simd: S,
    rows: &[&[Block]; N],
    weights: [f32; N],
    total: &mut [Block],
) {
    let rows = cut(rows, total.len());
    for block in 0..total.len() {
        let mut sum = rows[0][block].load(simd) * weights[0];
        for row in 1..N {
            sum += rows[row][block].load(simd) * weights[row];
        }
        total[block].store(total[block].load(simd) + sum);
    }
}

/// Adds `Σ weightᵢ·rowᵢ` to `total`. The rows come in whole tiles.
#[inline(always)]
pub(crate) fn add_rows<S: Simd>(simd: S, rows: &[&[Block]], weights: &[f32], total: &mut [Block]) {
    let (pairs, last) = rows.as_chunks::<{ 2 * TILE }>();
    for (rows, weights) in pairs.iter().zip(weights.as_chunks().0) {
        add_group(simd, rows, *weights, total);
    }
    if let (Some(tile), Some(weights)) =
        (last.first_chunk::<TILE>(), weights[rows.len() - last.len()..].first_chunk())
    {
        add_group(simd, tile, *weights, total);
    }
}

/// Overwrites the front of `products` with the dot product of `vector` and each row.
#[inline(always)]
pub(crate) fn all_dots<S: Simd>(
    simd: S,
    rows: &[&[Block]],
    vector: &[Block],
    products: &mut [Block],
) {
    for (tile, products) in rows.as_chunks().0.iter().zip(flat_mut(products).as_chunks_mut().0) {
        dots(simd, tile, vector).store_array(products);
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
    /// Rows taken at once: enough to overlap the divisions, few enough to stay cached.
    const RUN: usize = 2 * LANES;
    total.fill(Block::ZERO);
    let mut ratios = [[0.0; TILE]; RUN / TILE];
    for (rows, counts) in rows.chunks(RUN).zip(flat(counts).chunks(RUN)) {
        let tiles = rows.as_chunks().0.iter().zip(counts.as_chunks().0);
        for (ratios, (tile, counts)) in ratios.iter_mut().zip(tiles) {
            (f32x4::load_array_ref(simd, counts) / dots(simd, tile, vector)).store_array(ratios);
        }
        add_rows(simd, rows, ratios.as_flattened(), total);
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
