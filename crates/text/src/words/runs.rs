//! Vector searches through a folded text, which has a space before it and a margin after.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use fearless_simd_macros::simd;

pub(super) const WIDTH: usize = 64;

/// Sixty-four bytes, with a bit for each in every answer.
#[derive(Clone, Copy)]
struct Window<S: Simd>(u8x64<S>);

impl<S: Simd> Window<S> {
    /// The windows that start one byte before `at`, at it, and one byte after.
    #[inline(always)]
    fn around(simd: S, bytes: &[u8], at: usize) -> (Self, Self, Self) {
        let bytes = &bytes[at - 1..][..WIDTH + 2];
        (
            Self(u8x64::from_slice(simd, &bytes[..WIDTH])),
            Self(u8x64::from_slice(simd, &bytes[1..=WIDTH])),
            Self(u8x64::from_slice(simd, &bytes[2..])),
        )
    }

    #[inline(always)]
    fn is(self, byte: u8) -> u64 {
        self.0.simd_eq(byte).to_bitmask()
    }

    #[inline(always)]
    fn within(self, first: u8, last: u8) -> u64 {
        (self.0 - first).simd_le(last - first).to_bitmask()
    }

    /// Folding leaves no byte past ASCII outside a word.
    #[inline(always)]
    fn letters(self) -> u64 {
        self.within(b'a', b'z') | self.within(0x80, 0xff)
    }

    #[inline(always)]
    fn digits(self) -> u64 {
        self.within(b'0', b'9')
    }
}

/// Appends the position of each byte that may belong to an address, a tag or an entity.
#[simd]
pub(super) fn suspects<S: Simd>(simd: S, bytes: &[u8], end: usize, found: &mut Vec<u32>) {
    for at in (1..end).step_by(WIDTH) {
        let (_, here, next) = Window::around(simd, bytes, at);
        let marks = here.is(b'@') | here.is(b'&') | here.is(b'<') | here.is(0x1b);
        let mut bits = marks | here.is(b':') & next.is(b'/') | here.is(b'.') & next.letters();
        while bits != 0 {
            found.push(at as u32 + bits.trailing_zeros());
            bits &= bits - 1;
        }
    }
}

/// Appends the start and the end of each word. A hyphen before a digit stays, as in `il-6`.
#[simd]
pub(super) fn word_edges<S: Simd>(simd: S, bytes: &[u8], end: usize, edges: &mut Vec<u32>) {
    // Writes more edges than a window of prose has and drops the surplus, which is cheaper than
    // a loop whose length cannot be predicted.
    const AT_ONCE: usize = 32;
    let mut carried = 0;
    for at in (1..end).step_by(WIDTH) {
        let (previous, here, next) = Window::around(simd, bytes, at);
        let codes = previous.letters() & here.is(b'-') & next.digits();
        let inside = here.letters() | here.digits() | codes;
        let mut bits = inside ^ (inside << 1 | carried);
        carried = inside >> 63;
        let length = edges.len() + bits.count_ones() as usize;
        while bits != 0 {
            let mut some = [0; AT_ONCE];
            for edge in &mut some {
                *edge = at as u32 + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            edges.extend_from_slice(&some);
        }
        edges.truncate(length);
    }
}
