//! The words of a line, and the numbers in them, eight bytes at a time.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use crate::corpus::scan::leading_digits;

/// Powers of ten and their reciprocals. No number of nine digits lies so near the middle of two
/// `f32` that multiplying by the one rounds otherwise than dividing by the other.
const SCALES: [(u32, f64); 9] = {
    let (mut scales, mut at) = ([(1, 1.0); 9], 1);
    while at < scales.len() {
        let power = 10_u32.pow(at as u32);
        (scales[at], at) = ((power, 1.0 / power as f64), at + 1);
    }
    scales
};

/// Overwrites the start of `gaps` with the position of each space, tab and line feed, and returns
/// them. Knowing where words end lets the processor read several at once.
pub(super) fn find_gaps<'a>(bytes: &[u8], gaps: &'a mut Vec<u32>) -> &'a [u32] {
    let (chunks, rest) = bytes.as_chunks::<64>();
    let mut last = [b'x'; 64];
    last[..rest.len()].copy_from_slice(rest);
    let mut count = 0;
    dispatch!(Level::new(), simd => for (chunk, start) in chunks.iter().chain([&last]).zip((0..).step_by(64)) {
        let chunk = u8x64::load_array_ref(simd, chunk);
        let mut mask = (chunk.simd_eq(b' ') | chunk.simd_eq(b'\n') | chunk.simd_eq(b'\t')).to_bitmask();
        if gaps.len() < count + 64 {
            gaps.resize(2 * count + 64, 0);
        }
        let found = mask.count_ones() as usize;
        // Eight at a time, whatever their number, spares a branch that cannot be predicted.
        for eight in gaps[count..count + found.next_multiple_of(8)].as_chunks_mut::<8>().0 {
            for gap in eight {
                *gap = start + mask.trailing_zeros();
                mask &= mask.wrapping_sub(1);
            }
        }
        count += found;
    });
    &gaps[..count]
}

/// A word and what follows it. Its fixed size spares the checks of each access.
pub(super) type Window = [u8; 48];

#[inline(always)]
pub(super) fn window(bytes: &[u8], start: usize) -> Option<&Window> {
    bytes.get(start..)?.first_chunk()
}

/// The value and length of the first eight digits at `at`.
#[inline(always)]
pub(super) fn digits_at(word: &Window, at: usize) -> (u32, usize) {
    let (value, length) = word[at..].first_chunk().map_or((0, 0), leading_digits);
    (value as u32, length)
}

/// The finite number that fills `word[start..end]`, where a gap follows, if that lies in the window.
#[inline(always)]
pub(super) fn value(word: &Window, start: usize, end: usize) -> Option<f32> {
    let digit = word[start].wrapping_sub(b'0');
    if word[start + 1] == b'.' {
        let (fraction, length) = digits_at(word, start + 2);
        if digit < 10 && start + 2 + length == end {
            let (power, reciprocal) = SCALES[length];
            return Some((f64::from(u32::from(digit) * power + fraction) * reciprocal) as f32);
        }
    } else if digit == 1 && start + 1 == end {
        return Some(1.0);
    } else if let (whole, length @ 1..) = digits_at(word, start)
        && start + length == end
    {
        return Some(whole as f32);
    }
    any_value(word.get(start..end)?)
}

/// Rounds through `f64`, as a program that read the same text into an array would.
#[inline(never)]
pub(super) fn any_value(word: &[u8]) -> Option<f32> {
    fast_float2::parse::<f64, _>(word)
        .ok()
        .map(|value| value as f32)
        .filter(|value| value.is_finite())
}

pub(super) const FINITE: &str = "a finite number below 3.4e38";

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_short_cuts_agree_with_the_standard_library(word in "-?[0-9]{0,10}\\.?[0-9]{0,10}(e-?[0-9])?") {
        let line = format!("{word:48}");
        let expected = word.parse::<f64>().ok().map(|value| value as f32);
        proptest::prop_assert_eq!(value(window(line.as_bytes(), 0).unwrap(), 0, word.len()), expected);
    }

    #[test]
    fn every_gap_is_found(text in "[ \t\na1]{0,200}") {
        let expected: Vec<u32> = text.match_indices([' ', '\t', '\n']).map(|gap| gap.0 as u32).collect();
        let mut gaps = Vec::new();
        proptest::prop_assert_eq!(find_gaps(text.as_bytes(), &mut gaps), expected);
    }
}
