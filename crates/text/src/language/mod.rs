//! Languages: their stop words and stemmers, and telling them from a corpus's word counts.

mod function_words;

use std::fmt;
use std::str::FromStr;

use hashbrown::HashSet;
use rust_stemmers::Algorithm;
use serde::{Deserialize, Serialize};

use crate::{Error, Lexicon};

/// Code, English name and stemmer, in the order of preference among equal matches.
const NAMED: [(&str, &str, Option<Algorithm>); 23] = [
    ("en", "english", Some(Algorithm::English)),
    ("de", "german", Some(Algorithm::German)),
    ("es", "spanish", Some(Algorithm::Spanish)),
    ("fr", "french", Some(Algorithm::French)),
    ("it", "italian", Some(Algorithm::Italian)),
    ("pt", "portuguese", Some(Algorithm::Portuguese)),
    ("nl", "dutch", Some(Algorithm::Dutch)),
    ("ru", "russian", Some(Algorithm::Russian)),
    ("ar", "arabic", Some(Algorithm::Arabic)),
    ("da", "danish", Some(Algorithm::Danish)),
    ("el", "greek", Some(Algorithm::Greek)),
    ("fi", "finnish", Some(Algorithm::Finnish)),
    ("hu", "hungarian", Some(Algorithm::Hungarian)),
    ("no", "norwegian", Some(Algorithm::Norwegian)),
    ("ro", "romanian", Some(Algorithm::Romanian)),
    ("sv", "swedish", Some(Algorithm::Swedish)),
    ("ta", "tamil", Some(Algorithm::Tamil)),
    ("tr", "turkish", Some(Algorithm::Turkish)),
    ("zh", "chinese", None),
    ("ja", "japanese", None),
    ("ko", "korean", None),
    ("hi", "hindi", None),
    ("pl", "polish", None),
];

/// A language is present if its stop words make up this share of the tokens.
const CLEAR_SHARE: f64 = 0.03;

/// This share, reached at about one document in fifty, is enough if a third of its list is seen.
const FAINT_SHARE: f64 = 0.003;

/// So many of a further language's commonest stop words may be ordinary words of the main one.
const CHANCE_MATCHES: usize = 5;

/// A language that has a stop list, parsed from its ISO 639-1 code (`de`, `pt-BR`) or name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Language(String);

impl FromStr for Language {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let lower = name.trim().to_lowercase();
        let code = lower.split(['-', '_']).next().unwrap_or_default();
        let code = NAMED.iter().find(|named| named.1 == code).map_or(code, |named| named.0);
        let known = Self::all().find(|language| language.0 == code);
        known.ok_or_else(|| Error::UnknownLanguage(name.into()))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Language {
    fn all() -> impl DoubleEndedIterator<Item = Self> {
        let listed = stop_words::available_languages().iter().copied();
        let others =
            listed.filter(|code| code.len() == 2 && NAMED.iter().all(|named| named.0 != *code));
        NAMED.iter().map(|named| named.0).chain(others).map(|code| Self(code.into()))
    }

    pub(crate) fn codes() -> String {
        let mut codes: Vec<_> = Self::all().map(|language| language.0).collect();
        codes.sort_unstable();
        codes.join(", ")
    }

    pub(crate) fn stop_words(&self) -> impl Iterator<Item = &'static str> + use<> {
        let listed = stop_words::lookup(&self.0).unwrap_or_default().iter().copied();
        listed.chain(function_words::beyond_the_list(&self.0).split_whitespace())
    }

    pub(crate) fn stemmer(&self) -> Option<Algorithm> {
        NAMED.iter().find(|named| named.0 == self.0)?.2
    }

    /// The languages of the scanned texts, the main one first; English if none shows.
    pub(crate) fn detect(lexicon: &Lexicon) -> Vec<Self> {
        let tokens = lexicon.words().map(|(_, count)| count).sum::<u64>() as f64;
        let matches = |language: Self| {
            let counted = language.stop_words().map(|word| (lexicon.count_of(word), word));
            let mut seen: Vec<_> = counted.filter(|&(count, _)| count > 0).collect();
            seen.sort_unstable_by(|a, b| b.cmp(a));
            seen.dedup();
            (language, seen)
        };
        let mut candidates: Vec<_> = Self::all().rev().map(matches).collect();
        let mut found = Vec::new();
        loop {
            let skipped = if found.is_empty() { 1 } else { CHANCE_MATCHES };
            let evidence =
                |at: usize| candidates[at].1.iter().skip(skipped).map(|seen| seen.0).sum::<u64>();
            let is_present = |&at: &usize| {
                let (share, (language, seen)) = (evidence(at) as f64 / tokens, &candidates[at]);
                share > CLEAR_SHARE
                    || share > FAINT_SHARE && 3 * seen.len() > language.stop_words().count()
            };
            let Some(best) =
                (0..candidates.len()).filter(is_present).max_by_key(|&at| evidence(at))
            else {
                return if found.is_empty() { vec![Self("en".into())] } else { found };
            };
            let (language, seen) = candidates.remove(best);
            let taken: HashSet<_> = seen.into_iter().map(|(_, word)| word).collect();
            candidates
                .iter_mut()
                .for_each(|(_, seen)| seen.retain(|(_, word)| !taken.contains(word)));
            found.push(language);
        }
    }
}
