//! Reading the numbers of a block, eight bytes at a time.

use std::fmt::Display;

use super::MAX_COUNT;
use crate::{Block, Error, Result, quoted};

/// A position in a block. The block's final LF stops every scan.
pub(super) struct Scanner<'a> {
    block: &'a Block,
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(block: &'a Block) -> Self {
        Self { block, bytes: block.bytes(), position: 0 }
    }

    /// Moves to the next word, across lines. False at the end of the block.
    #[inline(always)]
    pub(super) fn next_word(&mut self) -> bool {
        while self.bytes.get(self.position).is_some_and(|&byte| is_space(byte)) {
            self.position += 1;
        }
        self.position < self.bytes.len()
    }

    /// Moves past spaces and tabs, and says whether there were any.
    #[inline(always)]
    pub(super) fn gap(&mut self) -> bool {
        let start = self.position;
        while matches!(self.byte(), b' ' | b'\t') {
            self.position += 1;
        }
        self.position > start
    }

    #[inline(always)]
    pub(super) fn byte(&self) -> u8 {
        self.bytes[self.position]
    }

    /// Whether the word just read is the first of its line.
    pub(super) fn starts_line(&self) -> bool {
        let before = self.bytes[..self.position].iter().rev();
        let mut before = before.skip_while(|byte| byte.is_ascii_digit());
        before.find(|byte| !matches!(byte, b' ' | b'\t')).is_none_or(|&byte| byte == b'\n')
    }

    /// Moves past `byte` if that comes next.
    #[inline(always)]
    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let found = self.byte() == byte;
        if found {
            self.position += 1;
        }
        found
    }

    /// Reads digits, if they come next. A number too large for 64 bits saturates.
    #[inline(always)]
    pub(super) fn whole(&mut self) -> Option<u64> {
        if let Some(window) = self.bytes[self.position..].first_chunk()
            && let (value, length @ 1..8) = leading_digits(window)
        {
            self.position += length;
            return Some(value);
        }
        let (value, length) = long_whole(&self.bytes[self.position..]);
        self.position += length;
        (length > 0).then_some(value)
    }

    /// Reads a count, which ends its word.
    #[inline(always)]
    pub(super) fn count(&mut self) -> Result<f32> {
        if let [digit @ b'0'..=b'9', b' ' | b'\n', ..] = self.bytes[self.position..] {
            self.position += 1;
            return Ok(f32::from(digit - b'0'));
        }
        match fast_float2::parse_partial::<f32, _>(&self.bytes[self.position..]) {
            Ok((count, length))
                if (0.0..=MAX_COUNT).contains(&count)
                    && is_space(self.bytes[self.position + length]) =>
            {
                self.position += length;
                Ok(count)
            }
            _ => Err(self.expected(format_args!("a count from 0 to {MAX_COUNT}"))),
        }
    }

    #[inline(always)]
    pub(super) fn error(&self, message: impl Display) -> Error {
        self.block.error_at(self.position, message)
    }

    /// An error that quotes the word at this position.
    #[inline(always)]
    pub(super) fn expected(&self, what: impl Display) -> Error {
        self.error(format_args!("expected {what}, found {}", word_at(self.bytes, self.position)))
    }
}

/// The value and the number of the digits that `window` starts with.
#[inline(always)]
pub(crate) fn leading_digits(window: &[u8; 8]) -> (u64, usize) {
    const EACH: u64 = u64::MAX / 255;
    // Finds the length without a branch: it varies too much from id to id to predict.
    let digits = u64::from_le_bytes(*window) ^ (EACH * u64::from(b'0'));
    let others = (digits.wrapping_add(EACH * 0x76) | digits) & (EACH * 0x80);
    let length = others.trailing_zeros() / 8;
    let ones = digits.unbounded_shl(64 - 8 * length);
    let pairs = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let quads = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (quads.wrapping_mul(10_000 << 32 | 1) >> 32, length as usize)
}

#[inline(always)]
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n')
}

#[cold]
fn long_whole(bytes: &[u8]) -> (u64, usize) {
    let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold((0, 0), |(value, length), digit| {
        (value.saturating_mul(10).saturating_add(u64::from(digit - b'0')), length + 1)
    })
}

#[cold]
fn word_at(bytes: &[u8], position: usize) -> String {
    let start = bytes[..position].iter().rposition(|&byte| is_space(byte)).map_or(0, |at| at + 1);
    match bytes[start..].split(|&byte| is_space(byte)).next() {
        Some(word) if !word.is_empty() => quoted(word),
        _ => "the end of the line".into(),
    }
}
