//! A model's terms, and all that is needed to find them in new text.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use hashbrown::{HashMap, HashSet};
use rust_stemmers::Stemmer;
use serde::{Deserialize, Serialize};

use crate::count::{IGNORED, Phrases, Role, UNSEEN};
use crate::{Counter, Language, Lexicon, Settings, Splitting};

/// Between the two words of a phrase. No split word holds it.
pub(crate) const JOINER: char = '_';

/// The terms of a model, in the order of their numbers, with the settings that found them.
///
/// It stores its stop words, so a saved model does not depend on any later version's lists.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Vocabulary {
    pub(crate) settings: Settings,
    pub(crate) languages: Vec<Language>,
    pub(crate) stop_words: Vec<String>,
    pub(crate) terms: Vec<String>,
    #[serde(skip)]
    pub(crate) index: OnceLock<Arc<Index>>,
}

/// The look-up tables that follow from a vocabulary.
#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    stop_words: HashSet<Box<str>>,
    roots: HashMap<Box<str>, Role>,
    pub(crate) phrases: Phrases,
}

/// Maps the spellings that are one term to one root.
pub(crate) struct Roots {
    folds: bool,
    stemmer: Option<Stemmer>,
}

impl Roots {
    /// The rest of case folding: the two letters whose lower case is not their folded form.
    pub(crate) fn fold<'a>(&self, word: &'a str) -> Cow<'a, str> {
        if self.folds && !word.is_ascii() && word.contains(['ß', 'ς']) {
            word.replace('ß', "ss").replace('ς', "σ").into()
        } else {
            word.into()
        }
    }

    pub(crate) fn of<'a>(&self, word: &'a str) -> Cow<'a, str> {
        match &self.stemmer {
            Some(stemmer) => self.fold(&stemmer.stem(word)).into_owned().into(),
            None => self.fold(word),
        }
    }
}

impl Vocabulary {
    /// The given terms, as for a corpus that came already counted. Text is matched to them as
    /// `splitting` splits it.
    pub fn from_terms(terms: Vec<String>, splitting: Splitting) -> Self {
        let settings = Settings { splitting, ..Settings::default() };
        Self { settings, terms, ..Self::default() }
    }

    /// The terms. A phrase's two words are joined by `_`.
    pub fn terms(&self) -> &[String] {
        &self.terms
    }

    /// Adds terms after the present ones.
    pub fn push_terms(&mut self, terms: impl IntoIterator<Item = String>) {
        self.terms.extend(terms);
        self.index.take();
    }

    /// The settings that it was learned with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The languages whose stop words are dropped, whether they were named or detected.
    pub fn languages(&self) -> &[Language] {
        &self.languages
    }

    /// The words that are passed over: stop words, and those found in too many documents.
    pub fn stop_words(&self) -> &[String] {
        &self.stop_words
    }

    /// A counter of new texts.
    pub fn counter(&self) -> Counter<'_> {
        self.counter_of(Lexicon::new(self.settings.splitting))
    }

    /// A counter that also understands the sequences that `lexicon` has made.
    pub fn counter_of(&self, lexicon: Lexicon) -> Counter<'_> {
        Counter::new(self, lexicon)
    }

    pub(crate) fn roots(&self) -> Roots {
        let language = self.languages.first().filter(|_| self.settings.stem);
        let stemmer = language.and_then(Language::stemmer).map(Stemmer::create);
        Roots { folds: self.settings.splitting == Splitting::Words, stemmer }
    }

    pub(crate) fn index(&self) -> &Index {
        self.index.get_or_init(|| Arc::new(Index::new(self)))
    }
}

impl Index {
    fn new(vocabulary: &Vocabulary) -> Self {
        let (roots, settings) = (vocabulary.roots(), &vocabulary.settings);
        let stop_words = vocabulary.stop_words.iter().map(|word| roots.fold(word).into()).collect();
        let mut index = Self { stop_words, ..Self::default() };
        index.roots.reserve(vocabulary.terms.len());
        let has_phrases = roots.folds || settings.phrases == Some(true);
        let mut parts = 0;
        for (term, number) in vocabulary.terms.iter().zip(0..) {
            // Terms that came with a counted corpus may have capitals.
            let has_capitals = roots.folds && term.chars().any(char::is_uppercase);
            let term: Cow<'_, str> =
                if has_capitals { term.to_lowercase().into() } else { term.into() };
            let role = index.roots.entry(roots.of(&term).into()).or_insert(Role::of(UNSEEN));
            role.term = role.term.min(number);
            if let Some((first, second)) = term.split_once(JOINER).filter(|_| has_phrases) {
                let [first, second] =
                    [(first, Role::STARTS), (second, Role::ENDS)].map(|(word, place)| {
                        let role =
                            index.roots.entry(roots.of(word).into()).or_insert(Role::of(UNSEEN));
                        parts += 1;
                        role.join_phrase(parts, place)
                    });
                index.phrases.entry((first, second)).or_insert(number);
            }
        }
        index
    }

    pub(crate) fn role(&self, word: &str, roots: &Roots) -> Role {
        if word.is_empty() || self.stop_words.contains(&*roots.fold(word)) {
            return Role::of(IGNORED);
        }
        self.roots.get(&*roots.of(word)).copied().unwrap_or(Role::of(UNSEEN))
    }
}
