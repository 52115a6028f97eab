//! Splitting a text into words: fold it, blank the noise, then find the runs of word bytes.

mod fold;
mod noise;
mod runs;

use fearless_simd::{Level, dispatch};

use crate::{Splitting, TOKEN_END};

/// Spaces around the text, so that a vector or a key can be loaded anywhere within it.
const MARGIN: usize = 2 * runs::WIDTH;

/// Longer runs are encoded data or a held-down key.
const MAX_LETTERS: usize = 48;

/// A text's words, as places in a working copy of it.
pub(crate) struct Splitter {
    splitting: Splitting,
    level: Level,
    bytes: Vec<u8>,
    /// Each word's start, then its end.
    edges: Vec<u32>,
}

/// One word, followed by at least 16 more bytes.
#[derive(Clone, Copy)]
pub(crate) struct Word<'a> {
    pub(crate) onward: &'a [u8],
    pub(crate) length: usize,
    before: u8,
}

/// The candidate words of one text.
#[derive(Clone, Copy)]
pub(crate) struct Runs<'a> {
    bytes: &'a [u8],
    edges: &'a [[u32; 2]],
}

impl Splitter {
    pub(crate) fn new(splitting: Splitting) -> Self {
        Self { splitting, level: numerics::simd::level(), bytes: Vec::new(), edges: Vec::new() }
    }

    /// The candidate words of `text`, of which [`is_word`] picks the real ones.
    pub(crate) fn split(&mut self, text: &str) -> Runs<'_> {
        let Self { bytes, edges, .. } = self;
        bytes.clear();
        edges.clear();
        bytes.push(b' ');
        match self.splitting {
            Splitting::Words => {
                fold::append_folded(text, bytes);
                let end = bytes.len() + 1;
                bytes.resize(end + MARGIN, b' ');
                dispatch!(self.level, simd => runs::suspects(simd, bytes, end, edges));
                edges.drain(..).for_each(|at| noise::blank_at(bytes, at as usize));
                dispatch!(self.level, simd => runs::word_edges(simd, bytes, end, edges));
            }
            Splitting::Tokens => {
                let is_listed = text.contains(TOKEN_END);
                let is_gap = |c: char| c.is_control() || !is_listed && c.is_whitespace();
                for token in text.split(is_gap).map(str::trim).filter(|token| !token.is_empty()) {
                    edges.extend([bytes.len() as u32, (bytes.len() + token.len()) as u32]);
                    bytes.extend(token.bytes().chain([b' ']));
                }
                bytes.resize(bytes.len() + MARGIN, b' ');
            }
        }
        Runs { bytes, edges: edges.as_chunks().0 }
    }

    /// The words of `text`, for the few places where speed does not matter.
    pub(crate) fn words(&mut self, text: &str) -> Vec<String> {
        self.split(text).from(0).map(|word| String::from_utf8_lossy(word.bytes()).into()).collect()
    }
}

impl<'a> Runs<'a> {
    pub(crate) fn len(self) -> usize {
        self.edges.len()
    }

    #[inline]
    pub(crate) fn from(self, first: usize) -> impl Iterator<Item = Word<'a>> {
        self.edges[first..].iter().map(move |&[start, end]| {
            let (start, end) = (start as usize, end as usize);
            Word {
                onward: &self.bytes[start..],
                length: end - start,
                before: self.bytes[start - 1],
            }
        })
    }
}

/// Splits texts into words as [`Splitting::Words`] does, for callers who number them themselves.
pub struct Words(Splitter);

impl Default for Words {
    fn default() -> Self {
        Self(Splitter::new(Splitting::Words))
    }
}

impl Words {
    /// The words of `text`, in UTF-8.
    pub fn of(&mut self, text: &str) -> impl Iterator<Item = &[u8]> {
        self.0.split(text).from(0).map(|word| word.bytes()).filter(|word| is_word(word))
    }
}

impl<'a> Word<'a> {
    pub(crate) fn at_start_of(onward: &'a [u8], length: usize) -> Self {
        Self { onward, length, before: b' ' }
    }

    /// Whether no punctuation touches its start.
    #[inline]
    pub(crate) fn joins_previous(&self) -> bool {
        JOINS[usize::from(self.before)]
    }

    /// Whether no punctuation touches its end.
    #[inline]
    pub(crate) fn joins_next(&self) -> bool {
        JOINS[usize::from(self.onward[self.length])]
    }

    #[inline]
    pub(crate) fn bytes(&self) -> &'a [u8] {
        &self.onward[..self.length]
    }
}

/// The bytes that may stand between the two words of a phrase.
const JOINS: [bool; 256] = {
    let (mut joins, mut byte) = ([false; 256], 0_u8);
    while byte < 128 {
        joins[byte as usize] = byte.is_ascii_whitespace() || matches!(byte, b'-' | b'_');
        byte += 1;
    }
    joins
};

/// Whether a run of word bytes is worth counting.
pub(crate) fn is_word(run: &[u8]) -> bool {
    if run.is_ascii() {
        return (2..=MAX_LETTERS).contains(&run.len()) && run.iter().any(u8::is_ascii_alphabetic);
    }
    let run = String::from_utf8_lossy(run);
    // One or two hiragana are a particle or an inflection.
    let is_hiragana = run.chars().all(|c| matches!(c, '\u{3040}'..='\u{309f}'));
    let is_ideograph = |c| matches!(c, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}');
    let shortest = if is_hiragana { 3 } else { 2 - usize::from(run.starts_with(is_ideograph)) };
    (shortest..=MAX_LETTERS).contains(&run.chars().count()) && run.chars().any(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The plain twin of the vector kernel.
    fn plain_words(text: &str) -> Vec<String> {
        let bytes = format!(" {text} ").to_lowercase().into_bytes();
        let keep = |w: &[u8]| {
            let is_code = w[0].is_ascii_alphabetic() && w[1] == b'-' && w[2].is_ascii_digit();
            if is_code || w[1].is_ascii_alphanumeric() { char::from(w[1]) } else { ' ' }
        };
        bytes.windows(3).map(keep).collect::<String>().split_whitespace().map(Into::into).collect()
    }

    proptest::proptest! {
        #[test]
        fn every_vector_width_splits_like_the_plain_loop(text in "[aZz09 ,`{/\\[-]{0,200}") {
            for level in numerics::simd::levels() {
                let mut splitter = Splitter { level, ..Splitter::new(Splitting::Words) };
                proptest::prop_assert_eq!(splitter.words(&text), plain_words(&text));
            }
        }
    }
}
