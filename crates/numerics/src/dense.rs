//! Loops over `f64` slices, compiled for each instruction set and chosen at run time.
//!
//! Reductions keep 32 partial results and merge them in a fixed order, so they give the same
//! bits on every machine.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

/// Four AVX-512 registers: enough independent sums to hide the latency of addition.
const LANES: usize = 32;
/// Below this length a plain loop is quicker than choosing an instruction set.
const SHORT: usize = 16;

/// One value per coordinate: a slice, a constant, or a pair of columns.
pub trait Column: Copy {
    /// What the column holds.
    type Item;
    /// The coordinates in `range`. Narrowing first lets the compiler drop the bounds checks.
    fn part(self, range: Range<usize>) -> Self;
    /// The value at one coordinate.
    fn at(self, index: usize) -> Self::Item;
}

impl Column for f64 {
    type Item = f64;
    #[inline(always)]
    fn part(self, _: Range<usize>) -> Self {
        self
    }
    #[inline(always)]
    fn at(self, _: usize) -> f64 {
        self
    }
}

impl Column for &[f64] {
    type Item = f64;
    #[inline(always)]
    fn part(self, range: Range<usize>) -> Self {
        &self[range]
    }
    #[inline(always)]
    fn at(self, index: usize) -> f64 {
        self[index]
    }
}

impl<A: Column, B: Column> Column for (A, B) {
    type Item = (A::Item, B::Item);
    #[inline(always)]
    fn part(self, range: Range<usize>) -> Self {
        (self.0.part(range.clone()), self.1.part(range))
    }
    #[inline(always)]
    fn at(self, index: usize) -> Self::Item {
        (self.0.at(index), self.1.at(index))
    }
}

/// Replaces each `x[i]` with `map(x[i], column[i])`.
#[inline]
pub fn update<C: Column>(x: &mut [f64], column: C, map: impl Fn(f64, C::Item) -> f64) {
    #[inline(always)]
    fn run<C: Column>(x: &mut [f64], column: C, map: impl Fn(f64, C::Item) -> f64) {
        let column = column.part(0..x.len());
        // Indexing both sides by one range is the form whose bounds checks all vanish.
        #[expect(clippy::needless_range_loop)]
        for index in 0..x.len() {
            x[index] = map(x[index], column.at(index));
        }
    }
    if x.len() < SHORT {
        return run(x, column, map);
    }
    dispatch!(Level::new(), _simd => run(x, column, map));
}

/// Merges `term(column[i])` over the first `len` coordinates, where `merge` has `identity`.
#[inline]
pub fn reduce<C: Column>(
    len: usize,
    column: C,
    identity: f64,
    term: impl Fn(C::Item) -> f64,
    merge: impl Fn(f64, f64) -> f64,
) -> f64 {
    if len < SHORT {
        return (0..len).fold(identity, |total, index| merge(total, term(column.at(index))));
    }
    dispatch!(Level::new(), _simd => {
        let mut lanes = [identity; LANES];
        let whole = len - len % LANES;
        for start in (0..whole).step_by(LANES) {
            let block = column.part(start..start + LANES);
            for (index, lane) in lanes.iter_mut().enumerate() {
                *lane = merge(*lane, term(block.at(index)));
            }
        }
        let rest = (whole..len).fold(identity, |total, index| merge(total, term(column.at(index))));
        merge(merge_lanes(&lanes, &merge), rest)
    })
}

/// Out of line, so that the shape of this tree does not narrow the vectors of the main loop.
#[inline(never)]
fn merge_lanes(lanes: &[f64; LANES], merge: impl Fn(f64, f64) -> f64) -> f64 {
    let eight: [f64; 8] = std::array::from_fn(|i| {
        merge(merge(lanes[i], lanes[i + 8]), merge(lanes[i + 16], lanes[i + 24]))
    });
    let two: [f64; 2] = std::array::from_fn(|i| {
        merge(merge(eight[i], eight[i + 2]), merge(eight[i + 4], eight[i + 6]))
    });
    merge(two[0], two[1])
}

/// The sum of `term(column[i])` over the first `len` coordinates.
#[inline]
pub fn sum<C: Column>(len: usize, column: C, term: impl Fn(C::Item) -> f64) -> f64 {
    reduce(len, column, 0.0, term, |a, b| a + b)
}

/// The largest `term(column[i])`, ignoring NaN; `−∞` if there is none.
#[inline]
pub fn max<C: Column>(len: usize, column: C, term: impl Fn(C::Item) -> f64) -> f64 {
    reduce(len, column, f64::NEG_INFINITY, term, |a, b| if b > a { b } else { a })
}

/// The inner product.
///
/// # Panics
/// If the lengths differ.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len(), "vectors must have one length");
    sum(a.len(), (a, b), |(a, b)| a * b)
}

/// The inner products of four vectors with `other`, which is read once for all of them.
///
/// # Panics
/// If one is shorter than `other`.
pub fn four_dots(vectors: [&[f64]; 4], other: &[f64]) -> [f64; 4] {
    let (blocks, rest) = other.as_chunks::<8>();
    let mut lanes = [[0.0; 8]; 4];
    dispatch!(Level::new(), _simd => {
        let parts = vectors.map(|vector| &vector.as_chunks::<8>().0[..blocks.len()]);
        let mut sums = [[0.0; 8]; 4];
        for (at, block) in blocks.iter().enumerate() {
            for (sum, part) in sums.iter_mut().zip(parts) {
                *sum = std::array::from_fn(|lane| sum[lane] + part[at][lane] * block[lane]);
            }
        }
        lanes = sums;
    });
    std::array::from_fn(|vector| {
        let ([a, b, c, d, e, f, g, h], tail) =
            (lanes[vector], &vectors[vector][8 * blocks.len()..]);
        let whole = ((a + e) + (c + g)) + ((b + f) + (d + h));
        rest.iter().enumerate().fold(whole, |sum, (at, value)| sum + tail[at] * value)
    })
}

/// Adds `factor · other` to `x`.
///
/// # Panics
/// If the lengths differ.
pub fn add_scaled(x: &mut [f64], factor: f64, other: &[f64]) {
    assert_eq!(x.len(), other.len(), "vectors must have one length");
    update(x, other, |x, other| x + factor * other);
}

/// The Euclidean norm of the `term(column[i])`, even where their squares overflow or vanish.
#[inline]
pub fn norm_of<C: Column>(len: usize, column: C, term: impl Fn(C::Item) -> f64) -> f64 {
    let square = |value: f64| value * value;
    let squares = sum(len, column, |item| square(term(item)));
    if squares.is_nan() || (f64::MIN_POSITIVE / f64::EPSILON..f64::INFINITY).contains(&squares) {
        return squares.sqrt();
    }
    let largest = max(len, column, |item| term(item).abs()).max(0.0);
    if largest == 0.0 || largest.is_infinite() {
        return largest;
    }
    largest * (0..len).map(|index| square(term(column.at(index)) / largest)).sum::<f64>().sqrt()
}

/// The Euclidean norm.
pub fn norm(x: &[f64]) -> f64 {
    norm_of(x.len(), x, |x| x)
}
