//! Generated data with the shape of MNIST and of RCV1.

use numerics::math::ln;
use numerics::random::Stream;

use super::datasets::Rows;

pub(super) const SIDE: usize = 28;

/// A training set of `rows` rows, and a test set a third as large.
fn split(rows: usize, mut add_row: impl FnMut(&mut Rows)) -> [Rows; 2] {
    [rows, rows / 3].map(|count| {
        let mut rows = Rows::default();
        (0..count).for_each(|_| add_row(&mut rows));
        rows
    })
}

/// The digits of a seven-segment display, drawn by an unsteady hand.
pub(super) fn digits(rows: usize) -> [Rows; 2] {
    /// Each segment's two corners, on a grid two wide and three high.
    const SEGMENTS: [(usize, usize); 7] = [(0, 1), (1, 3), (3, 5), (4, 5), (2, 4), (0, 2), (2, 3)];
    const LIT: [u8; 10] = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];
    let mut draws = Stream::new(1);
    split(rows, |rows| {
        let (digit, slant) = (draws.below(10), draws.between(-2.5, 2.5));
        let corners: [(f64, f64); 6] = std::array::from_fn(|at| {
            let (right, down) = ((at % 2) as f64, (at / 2) as f64);
            (
                9.0 + 9.0 * right + slant * (down - 1.0) + 1.5 * draws.normal(),
                6.0 + 8.0 * down + 1.5 * draws.normal(),
            )
        });
        let strokes = || (0..7).filter(|at| LIT[digit] >> at & 1 == 1).map(|at| SEGMENTS[at]);
        let ink = |pixel: usize| {
            let point = ((pixel % SIDE) as f64, (pixel / SIDE) as f64);
            let distances = strokes().map(|(from, to)| distance(point, corners[from], corners[to]));
            (pixel as u32, (1.7 - distances.fold(f64::MAX, f64::min)).min(1.0) as f32)
        };
        rows.push((0..SIDE * SIDE).map(ink).filter(|&(_, ink)| ink > 0.0), 1 << digit);
    })
}

fn distance(point: (f64, f64), from: (f64, f64), to: (f64, f64)) -> f64 {
    let ((x, y), (dx, dy)) = ((point.0 - from.0, point.1 - from.1), (to.0 - from.0, to.1 - from.1));
    let along = ((x * dx + y * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
    let (across_x, across_y) = (x - along * dx, y - along * dy);
    (across_x * across_x + across_y * across_y).sqrt()
}

/// Tf-idf rows of length 1, whose words follow Zipf's law. Each topic favours words of its own.
pub(super) fn stories(rows: usize) -> [Rows; 2] {
    const SHARES: [f64; 4] = [0.4, 0.52, 0.76, 1.0];
    let (mut draws, words) = (Stream::new(2), 2 * rows);
    let running = |total: &mut f64, rank| {
        *total += 1.0 / (rank as f64 + 10.0);
        Some(*total)
    };
    let totals: Vec<f64> = (0..words).scan(0.0, running).collect();
    split(rows, |rows| {
        let first = draws.categorical(&SHARES);
        let topics = [first, if draws.bernoulli(0.2) { draws.categorical(&SHARES) } else { first }];
        let mut drawn: Vec<u32> = (0..30 + draws.below(90))
            .map(|_| match (draws.categorical(&totals), draws.bernoulli(0.3)) {
                (word, true) => (word - word % 16 + topics[draws.below(2)]) as u32,
                (word, false) => word as u32,
            })
            .collect();
        drawn.sort_unstable();
        let weigh =
            |same: &[u32]| (same[0], (1.0 + ln(same.len() as f64)) * ln(f64::from(same[0]) + 3.0));
        let entries: Vec<_> = drawn.chunk_by(|a, b| a == b).map(weigh).collect();
        let length = entries.iter().map(|(_, value)| value * value).sum::<f64>().sqrt();
        rows.push(
            entries.iter().map(|&(word, value)| (word, (value / length) as f32)),
            1 << topics[0] | 1 << topics[1],
        );
    })
}
