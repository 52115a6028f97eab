//! Turning sequences of words into counts of terms.

use hashbrown::HashMap;
use numerics::sparse::SparseRows;
use rayon::prelude::*;

use crate::lexicon::{is_joined, word_of};
use crate::tally::Tally;
use crate::{Lexicon, Vocabulary};

/// In place of a term's number: a word that the vocabulary lacks, and one that it passes over.
pub(crate) const UNSEEN: u32 = u32::MAX - 1;
pub(crate) const IGNORED: u32 = u32::MAX;

/// A counter forgets its words beyond this many, so that an endless stream needs no more memory.
const MAX_REMEMBERED_WORDS: usize = 1 << 20;

/// Terms by the numbers that their two words have as parts of phrases.
pub(crate) type Phrases = HashMap<(u32, u32), u32>;

/// What a word counts as.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Role {
    pub(crate) term: u32,
    /// Its number as a part of phrases, above two bits that say which part it can be.
    part: u32,
}

impl Role {
    pub(crate) const STARTS: u32 = 1;
    pub(crate) const ENDS: u32 = 2;

    pub(crate) fn of(term: u32) -> Self {
        Self { term, part: 0 }
    }

    /// Lets the word take `place` in phrases, and returns its number: `fresh`, if it had none.
    pub(crate) fn join_phrase(&mut self, fresh: u32, place: u32) -> u32 {
        self.part = place | if self.part == 0 { fresh << 2 } else { self.part };
        self.part >> 2
    }
}

/// Overwrites `terms` with those of `tokens`, in order, and returns the number of unseen words.
pub(crate) fn find_terms(
    tokens: &[u32],
    roles: &[Role],
    phrases: &Phrases,
    terms: &mut Vec<u32>,
) -> u32 {
    terms.resize(tokens.len(), 0);
    let (mut length, mut unseen, mut previous) = (0, 0, Role::of(IGNORED));
    // Half of all words are stop words, in no order that a branch could predict.
    for &token in tokens {
        let mut role = roles[word_of(token)];
        let may_end_phrase = previous.part & role.part >> 1 & u32::from(is_joined(token)) == 1;
        if may_end_phrase && let Some(&phrase) = phrases.get(&(previous.part >> 2, role.part >> 2))
        {
            length -= usize::from(previous.term < UNSEEN);
            unseen -= u32::from(previous.term == UNSEEN);
            role = Role::of(phrase);
        }
        terms[length] = role.term;
        length += usize::from(role.term < UNSEEN);
        unseen += u32::from(role.term == UNSEEN);
        previous = role;
    }
    terms.truncate(length);
    unseen
}

/// Documents as counts of a vocabulary's terms.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Counts {
    /// A row for each document, empty ones included, with its terms in ascending order.
    pub rows: SparseRows,
    /// For each document, how many of its words are neither terms nor stop words.
    pub unseen: Vec<f32>,
}

impl From<SparseRows> for Counts {
    /// Documents with no unseen words.
    fn from(rows: SparseRows) -> Self {
        Self { unseen: vec![0.0; rows.len()], rows }
    }
}

/// Counts a [`Vocabulary`]'s terms in texts. It gets faster as it meets their words.
#[derive(Clone, Debug)]
pub struct Counter<'a> {
    vocabulary: &'a Vocabulary,
    lexicon: Lexicon,
    /// By the words' numbers in the lexicon.
    roles: Vec<Role>,
}

impl<'a> Counter<'a> {
    pub(crate) fn new(vocabulary: &'a Vocabulary, lexicon: Lexicon) -> Self {
        let mut counter = Self { vocabulary, lexicon, roles: Vec::new() };
        counter.meet_new_words();
        counter
    }

    fn meet_new_words(&mut self) {
        let (index, roots) = (self.vocabulary.index(), self.vocabulary.roots());
        let new_words = self.lexicon.words_from(self.roles.len());
        self.roles.extend(new_words.map(|(word, _)| index.role(word, &roots)));
    }

    /// Counts `texts` on the current rayon pool.
    ///
    /// # Panics
    /// As for [`Lexicon::scan`].
    pub fn count(&mut self, texts: &[impl AsRef<str> + Sync]) -> Counts {
        if self.roles.len() > MAX_REMEMBERED_WORDS {
            *self = Self::new(self.vocabulary, Lexicon::new(self.lexicon.splitting()));
        }
        let parts = self.lexicon.scan(texts);
        self.meet_new_words();
        let counted = parts.par_iter().map(|part| self.count_sequences(part.iter()));
        let mut all = Counts::default();
        for part in counted.collect::<Vec<_>>() {
            all.rows.extend(part.rows.iter());
            all.unseen.extend(part.unseen);
        }
        all
    }

    /// Counts sequences that came from the lexicon that this counter was made with.
    ///
    /// # Panics
    /// If they came from another.
    pub fn count_sequences<'s>(&self, sequences: impl IntoIterator<Item = &'s [u32]>) -> Counts {
        let phrases = &self.vocabulary.index().phrases;
        let (mut counts, mut terms) = (Counts::default(), Vec::new());
        let mut tally = Tally::new(self.vocabulary.terms.len());
        for tokens in sequences {
            counts.unseen.push(find_terms(tokens, &self.roles, phrases, &mut terms) as f32);
            tally.push_row(&terms, &mut counts.rows);
        }
        counts
    }
}
