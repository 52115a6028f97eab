//! Numbering every distinct word, so that text need be read only once.

use hashbrown::HashMap;
use numerics::short_words::{Key, ShortWords};
use rayon::prelude::*;

use crate::Splitting;
use crate::words::{Splitter, Word, is_word};

/// The text that one thread takes at a time.
const PART_BYTES: usize = 128 << 10;

/// The words whose places in the table are fetched together.
const WORDS_AT_ONCE: usize = 64;

/// The number shared by everything that is no word. It gets no token, but it parts phrases.
const NOISE: u32 = 0;

/// In place of the number of a word that has none yet. It leaves only the token's low bit.
const NEW: u32 = 1 << 31;

/// Documents as sequences of tokens. A token is a word's number in its [`Lexicon`], doubled, plus
/// one if the word could form a phrase with the one before it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sequences {
    tokens: Vec<u32>,
    ends: Vec<usize>,
}

impl Sequences {
    /// Each document's tokens.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        let start = |document: usize| document.checked_sub(1).map_or(0, |last| self.ends[last]);
        (0..self.ends.len()).map(move |document| &self.tokens[start(document)..self.ends[document]])
    }
}

#[inline]
pub(crate) fn word_of(token: u32) -> usize {
    (token >> 1) as usize
}

#[inline]
pub(crate) fn is_joined(token: u32) -> bool {
    token & 1 == 1
}

/// The distinct words of the texts scanned so far, numbered in order of appearance.
#[derive(Clone, Debug)]
pub struct Lexicon {
    splitting: Splitting,
    short: ShortWords,
    long: HashMap<Box<[u8]>, u32>,
    spellings: String,
    ends: Vec<usize>,
    counts: Vec<u64>,
    documents: u64,
}

/// A part's tokens, before its new words have numbers.
#[derive(Default)]
struct Part {
    sequences: Sequences,
    /// For each new word, its place among the tokens and where its spelling ends.
    new_words: Vec<(usize, usize)>,
    spellings: Vec<u8>,
}

#[inline]
fn short_key(word: Word<'_>) -> Option<Key> {
    let unused_bits = 8 * 16_usize.checked_sub(word.length)?;
    let key = u128::from_le_bytes(*word.onward.first_chunk()?) & u128::MAX >> unused_bits;
    Some(key.to_le_bytes())
}

impl Lexicon {
    /// No words yet.
    pub fn new(splitting: Splitting) -> Self {
        // The commonest noise is listed, which spares it the slow path.
        let noise = (b'a'..=b'z').chain(b'0'..=b'9').filter(|_| splitting == Splitting::Words);
        let mut short = ShortWords::default();
        noise.for_each(|byte| _ = short.get_or_insert(u128::from(byte).to_le_bytes(), NOISE));
        Self {
            splitting,
            short,
            long: HashMap::new(),
            spellings: String::new(),
            ends: vec![0],
            counts: vec![0],
            documents: 0,
        }
    }

    /// Splits and numbers `texts` on the current rayon pool. The result is in their order.
    ///
    /// About a megabyte of text for each thread makes a good call.
    ///
    /// # Panics
    /// If a text is longer than 256 MiB.
    pub fn scan(&mut self, texts: &[impl AsRef<str> + Sync]) -> Vec<Sequences> {
        let (mut bytes, mut all) = (0, Vec::new());
        let parts = texts.split_inclusive(|text| {
            assert!(text.as_ref().len() <= 256 << 20, "a text is at most 256 MiB long");
            bytes += text.as_ref().len() + 1;
            bytes >= PART_BYTES && std::mem::take(&mut bytes) > 0
        });
        // Threads only look words up. New ones are numbered between rounds, in the texts' order.
        for round in parts.collect::<Vec<_>>().chunks(4 * rayon::current_num_threads()) {
            let parts: Vec<_> = round.par_iter().map(|texts| self.look_up(texts)).collect();
            all.extend(parts.into_iter().map(|part| self.admit(part)));
        }
        all
    }

    fn look_up(&self, texts: &[impl AsRef<str>]) -> Part {
        let (mut splitter, mut part) = (Splitter::new(self.splitting), Part::default());
        let Part { sequences: Sequences { tokens, ends }, new_words, spellings } = &mut part;
        for text in texts {
            let words = splitter.split(text.as_ref());
            let (mut length, mut follows_word) = (tokens.len(), false);
            tokens.resize(length + words.len(), 0);
            for first in (0..words.len()).step_by(WORDS_AT_ONCE) {
                let mut searches = [(Key::default(), 0); WORDS_AT_ONCE];
                for (search, word) in searches.iter_mut().zip(words.from(first)) {
                    let key = short_key(word).unwrap_or_default();
                    *search = (key, self.short.home(key));
                }
                for (&(key, home), word) in searches.iter().zip(words.from(first)) {
                    let number =
                        self.short.get(key, home).or_else(|| self.get_long(word)).unwrap_or_else(
                            || {
                                if self.splitting == Splitting::Words && !is_word(word.bytes()) {
                                    return NOISE;
                                }
                                spellings.extend_from_slice(word.bytes());
                                new_words.push((length, spellings.len()));
                                NEW
                            },
                        );
                    tokens[length] = number << 1 | u32::from(follows_word & word.joins_previous());
                    follows_word = (number != NOISE) & word.joins_next();
                    length += usize::from(number != NOISE);
                }
            }
            tokens.truncate(length);
            ends.push(length);
        }
        spellings.extend([0; 16]);
        part
    }

    fn get_long(&self, word: Word<'_>) -> Option<u32> {
        if word.length > size_of::<Key>() { self.long.get(word.bytes()).copied() } else { None }
    }

    fn admit(&mut self, Part { mut sequences, new_words, spellings }: Part) -> Sequences {
        let mut start = 0;
        for (place, end) in new_words {
            let word = Word::at_start_of(&spellings[start..], end - start);
            let next = self.ends.len() as u32;
            let number = match short_key(word) {
                Some(key) => self.short.get_or_insert(key, next),
                None => *self.long.entry_ref(word.bytes()).or_insert(next),
            };
            if number == next {
                self.spellings.push_str(&String::from_utf8_lossy(word.bytes()));
                self.ends.push(self.spellings.len());
            }
            sequences.tokens[place] |= number << 1;
            start = end;
        }
        self.counts.resize(self.ends.len(), 0);
        sequences.tokens.iter().for_each(|&token| self.counts[word_of(token)] += 1);
        self.documents += sequences.iter().filter(|tokens| !tokens.is_empty()).count() as u64;
        sequences
    }

    pub(crate) fn splitting(&self) -> Splitting {
        self.splitting
    }

    /// The number of documents that hold a word.
    pub(crate) fn documents(&self) -> u64 {
        self.documents
    }

    /// Each word and how often it occurs, by number. Noise comes first, as the empty word.
    pub(crate) fn words(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        self.words_from(0)
    }

    pub(crate) fn words_from(&self, first: usize) -> impl ExactSizeIterator<Item = (&str, u64)> {
        (first..self.ends.len()).map(|number| {
            let start = number.checked_sub(1).map_or(0, |previous| self.ends[previous]);
            (&self.spellings[start..self.ends[number]], self.counts[number])
        })
    }

    pub(crate) fn count_of(&self, word: &str) -> u64 {
        let mut key = Key::default();
        let number = match key.get_mut(..word.len()) {
            Some(start) => {
                start.copy_from_slice(word.as_bytes());
                self.short.get(key, self.short.home(key))
            }
            None => self.long.get(word.as_bytes()).copied(),
        };
        number.map_or(0, |number| self.counts[number as usize])
    }
}
