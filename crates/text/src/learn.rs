//! Choosing a corpus's terms.

use std::borrow::Cow;
use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};

use crate::count::{IGNORED, Phrases, Role, UNSEEN, find_terms};
use crate::vocabulary::JOINER;
use crate::words::{Splitter, is_word};
use crate::{
    Counts, Error, Language, Lexicon, Sequences, Settings, Splitting, Vocabulary, phrases,
};

const DEFAULT_MAX_TERMS: usize = 100_000;
const DEFAULT_MAX_SHARE: f64 = 0.5;

/// By default, at most one term in this many is dropped for being too common.
const TERMS_PER_COMMON_TERM: usize = 50;

/// A scanned corpus that can be gone through several times.
pub trait Replay {
    /// Why it could not be.
    type Error: From<Error>;

    /// Calls `visit` with each document's tokens, in the same order every time.
    ///
    /// # Errors
    /// If they cannot be read.
    fn replay(&self, visit: impl FnMut(&[u32])) -> Result<(), Self::Error>;
}

impl Replay for Vec<Sequences> {
    type Error = Error;

    fn replay(&self, visit: impl FnMut(&[u32])) -> Result<(), Error> {
        self.iter().flat_map(Sequences::iter).for_each(visit);
        Ok(())
    }
}

/// A word or phrase that may become a term.
#[derive(Default)]
struct Candidate<'a> {
    /// Its commonest spelling, and how often that occurs.
    spelling: Cow<'a, str>,
    spelling_count: u64,
    count: u64,
    documents: u64,
}

/// The candidates, and which of them each of the lexicon's words counts as.
struct Survey<'a> {
    candidates: Vec<Candidate<'a>>,
    roles: Vec<Role>,
    phrases: Phrases,
}

impl Vocabulary {
    /// Learns a vocabulary from texts in memory, and counts them.
    ///
    /// # Errors
    /// As for [`learn`](Self::learn).
    pub fn fit(
        settings: &Settings,
        texts: &[impl AsRef<str> + Sync],
    ) -> Result<(Self, Counts), Error> {
        let mut lexicon = Lexicon::new(settings.splitting);
        let sequences = lexicon.scan(texts);
        let vocabulary = Self::learn(settings, &lexicon, &sequences)?;
        let counts = vocabulary
            .counter_of(lexicon)
            .count_sequences(sequences.iter().flat_map(Sequences::iter));
        Ok((vocabulary, counts))
    }

    /// Learns a vocabulary from the `corpus` that `lexicon` scanned. Terms in more documents get
    /// lower numbers.
    ///
    /// # Errors
    /// If a setting is wrong, no term is left, or the corpus cannot be read.
    pub fn learn<R: Replay>(
        settings: &Settings,
        lexicon: &Lexicon,
        corpus: &R,
    ) -> Result<Self, R::Error> {
        settings.check()?;
        if lexicon.documents() == 0 {
            return Err(Error::NoWords.into());
        }
        let settings = Settings { splitting: lexicon.splitting(), ..settings.clone() };
        let mut vocabulary = Self { settings, ..Self::default() };
        vocabulary.add_stop_words(lexicon);
        let stemmed = vocabulary.languages.first();
        if vocabulary.settings.stem && stemmed.and_then(Language::stemmer).is_none() {
            return Err(Error::NoStemmer(stemmed.map_or("none".into(), Language::to_string)).into());
        }
        let mut survey = Survey::of_new_words(&vocabulary, lexicon);
        if vocabulary.settings.phrases.unwrap_or(lexicon.splitting() == Splitting::Words) {
            survey.add_phrases(lexicon, corpus)?;
        }
        let (documents, min_documents) =
            (lexicon.documents(), vocabulary.min_documents(lexicon.documents()));
        let (ranked, roles) = survey.rank(corpus, min_documents)?;

        let max_share = vocabulary.settings.max_share;
        let most = max_share.unwrap_or(DEFAULT_MAX_SHARE) * documents as f64;
        let mut common = ranked.partition_point(|(_, candidate)| candidate.documents as f64 > most);
        if max_share.is_none() {
            common = common.min(ranked.len() / TERMS_PER_COMMON_TERM);
        }
        let dropped: HashSet<u32> = ranked[..common].iter().map(|&(number, _)| number).collect();
        let words = lexicon.words().zip(&roles).filter(|(_, role)| dropped.contains(&role.term));
        let mut too_common: HashSet<&str> = words.map(|((word, _), _)| word).collect();
        let kept = ranked.into_iter().skip(common).take(vocabulary.max_terms());
        vocabulary.push_terms(kept.map(|(_, candidate)| candidate.spelling.into_owned()));
        // A word of a phrase must stay visible, however common it is alone.
        for word in vocabulary.terms.iter().flat_map(|term| term.split(JOINER)) {
            too_common.remove(word);
        }
        vocabulary.stop_words.extend(too_common.into_iter().map(String::from));
        vocabulary.stop_words.sort_unstable();
        if vocabulary.terms.is_empty() {
            return Err(Error::NoTerms { min_documents, documents }.into());
        }
        Ok(vocabulary)
    }

    /// Adds the frequent new words of a further corpus, after the present terms, and returns how
    /// many. No word is too common here: one that fills the new documents is their subject.
    ///
    /// # Errors
    /// If the corpus cannot be read.
    pub fn admit<R: Replay>(&mut self, lexicon: &Lexicon, corpus: &R) -> Result<usize, R::Error> {
        self.add_stop_words(lexicon);
        let survey = Survey::of_new_words(self, lexicon);
        let (ranked, _) = survey.rank(corpus, self.min_documents(lexicon.documents()))?;
        let room = self
            .settings
            .max_terms
            .map_or(DEFAULT_MAX_TERMS, |most| most.saturating_sub(self.terms.len()));
        let before = self.terms.len();
        self.push_terms(
            ranked.into_iter().take(room).map(|(_, candidate)| candidate.spelling.into_owned()),
        );
        Ok(self.terms.len() - before)
    }

    /// The fewest documents that a term must occur in, among `documents`.
    pub fn min_documents(&self, documents: u64) -> u32 {
        let by_size = match documents {
            ..20 => 1,
            20..500 => 2,
            500..2000 => 3,
            _ => 5,
        };
        self.settings.min_documents.unwrap_or(by_size).max(1)
    }

    fn max_terms(&self) -> usize {
        self.settings.max_terms.unwrap_or(DEFAULT_MAX_TERMS)
    }

    fn add_stop_words(&mut self, lexicon: &Lexicon) {
        let mut languages = match (&self.settings.languages, lexicon.splitting()) {
            (Some(named), _) => named.clone(),
            (None, Splitting::Tokens) if !self.settings.stem => Vec::new(),
            (None, _) => Language::detect(lexicon),
        };
        languages.retain(|language| !self.languages.contains(language));
        let own = self.settings.stop_words.iter().map(String::as_str);
        let listed = languages.iter().flat_map(Language::stop_words).map(|word| word as &str);
        // Lists are split as text is, so "Don't" stops "don".
        let mut splitter = Splitter::new(lexicon.splitting());
        let words = own.chain(listed).flat_map(|entry| match lexicon.splitting() {
            Splitting::Words => {
                splitter.words(entry).into_iter().filter(|w| is_word(w.as_bytes())).collect()
            }
            Splitting::Tokens => vec![entry.to_owned()],
        });
        let terms: HashSet<&str> = self.terms.iter().flat_map(|term| term.split(JOINER)).collect();
        self.stop_words.extend(words.filter(|word| !terms.contains(word.as_str())));
        self.stop_words.sort_unstable();
        self.stop_words.dedup();
        self.languages.extend(languages);
        self.index.take();
    }
}

impl<'a> Survey<'a> {
    /// Makes a candidate of each root that `vocabulary` does not know.
    fn of_new_words(vocabulary: &Vocabulary, lexicon: &'a Lexicon) -> Self {
        let (index, roots) = (vocabulary.index(), vocabulary.roots());
        let min_count = u64::from(vocabulary.min_documents(lexicon.documents()));
        let expected = lexicon.words().filter(|&(_, count)| count >= min_count).count();
        let mut candidates = Vec::<Candidate<'_>>::with_capacity(2 * expected);
        let mut numbers = HashMap::with_capacity(expected);
        let roles = lexicon.words().map(|(word, count)| {
            // Most words are rare, and no other spelling can add to them.
            if count < min_count && !vocabulary.settings.stem && word.is_ascii() {
                return Role::of(UNSEEN);
            }
            let mut role = index.role(word, &roots);
            if role.term != UNSEEN {
                role.term = IGNORED;
                return role;
            }
            role.term = *numbers.entry(roots.of(word)).or_insert_with(|| {
                candidates.push(Candidate::default());
                candidates.len() as u32 - 1
            });
            let candidate = &mut candidates[role.term as usize];
            candidate.count += count;
            if (count, Reverse(word)) > (candidate.spelling_count, Reverse(&candidate.spelling)) {
                (candidate.spelling, candidate.spelling_count) = (word.into(), count);
            }
            role
        });
        let roles = roles.collect();
        // Known phrases take their words, and are no candidates themselves.
        let phrases = index.phrases.keys().map(|&pair| (pair, IGNORED)).collect();
        Self { candidates, roles, phrases }
    }

    fn add_phrases<R: Replay>(&mut self, lexicon: &Lexicon, corpus: &R) -> Result<(), R::Error> {
        let counts: Vec<_> = self.candidates.iter().map(|candidate| candidate.count).collect();
        let tokens = lexicon.words().map(|(_, count)| count).sum();
        let mut by_term: Vec<_> = (0..counts.len() as u32).map(Role::of).collect();
        for ([first, second], count) in phrases::find(corpus, &self.roles, &counts, tokens)? {
            let words = [first, second].map(|term| &*self.candidates[term as usize].spelling);
            // A ready-made token may hold the joiner, and could not be told from a phrase's part.
            if words.iter().any(|word| word.contains(JOINER)) {
                continue;
            }
            let spelling = format!("{}{JOINER}{}", words[0], words[1]).into();
            let first = by_term[first as usize].join_phrase(first, Role::STARTS);
            let second = by_term[second as usize].join_phrase(second, Role::ENDS);
            self.phrases.insert((first, second), self.candidates.len() as u32);
            self.candidates.push(Candidate { spelling, count, ..Candidate::default() });
        }
        for role in self.roles.iter_mut().filter(|role| role.term < UNSEEN) {
            *role = by_term[role.term as usize];
        }
        Ok(())
    }

    /// The candidates in at least `min_documents`, those in the most first; and the words' roles.
    fn rank<R: Replay>(mut self, corpus: &R, min_documents: u32) -> Result<Ranking<'a>, R::Error> {
        // For each candidate: the last document that held it, and how many have.
        let mut seen = vec![(0_u32, 0_u32); self.candidates.len()];
        let (mut terms, mut document) = (Vec::new(), 0_u32);
        corpus.replay(|tokens| {
            document = document.wrapping_add(1);
            find_terms(tokens, &self.roles, &self.phrases, &mut terms);
            for &term in &terms {
                let (last, documents) = seen[term as usize];
                seen[term as usize] =
                    (document, documents.saturating_add((last != document).into()));
            }
        })?;
        for (candidate, (_, documents)) in self.candidates.iter_mut().zip(seen) {
            candidate.documents = documents.into();
        }
        let numbered = (0..).zip(self.candidates);
        let mut ranked: Vec<_> =
            numbered.filter(|(_, c)| c.documents >= min_documents.into()).collect();
        ranked.sort_unstable_by(|(_, a), (_, b)| {
            (b.documents, b.count)
                .cmp(&(a.documents, a.count))
                .then_with(|| a.spelling.cmp(&b.spelling))
        });
        Ok((ranked, self.roles))
    }
}

type Ranking<'a> = (Vec<(u32, Candidate<'a>)>, Vec<Role>);
