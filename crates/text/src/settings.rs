//! What a user may choose, and what can be wrong with it.

use serde::{Deserialize, Serialize};

use crate::Language;

/// Ends each of a text's ready-made tokens, if they may hold spaces: ASCII's unit separator.
pub const TOKEN_END: char = '\x1f';

/// How a text becomes words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Splitting {
    /// Runs of letters, marks and digits, in Unicode's compatibility form and lower case. Scripts
    /// written without spaces are split by dictionary. Web and e-mail addresses, HTML tags and
    /// entities, bare numbers and single letters are dropped.
    #[default]
    Words,
    /// Ready-made tokens, kept as they are. They lie between white space, or each ends with
    /// [`TOKEN_END`].
    Tokens,
}

/// How a vocabulary is learned. The defaults suit most corpora.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// How a text becomes words.
    pub splitting: Splitting,
    /// The languages whose stop words are dropped. By default they are told from the text, and
    /// ready-made tokens have none.
    pub languages: Option<Vec<Language>>,
    /// More words to drop.
    pub stop_words: Vec<String>,
    /// Whether words with one Snowball stem are one term, shown as its commonest form.
    pub stem: bool,
    /// Whether two words that mostly go together are one term, such as `new_york`. By default
    /// they are, except among ready-made tokens.
    pub phrases: Option<bool>,
    /// The fewest documents that a term occurs in. By default 1 to 5, by the size of the corpus.
    pub min_documents: Option<u32>,
    /// The largest share of the documents that a term occurs in. By default a half, though no
    /// more than one term in fifty is dropped for it, which spares books and tiny vocabularies.
    pub max_share: Option<f64>,
    /// The most terms kept: those in the most documents. By default 100,000.
    pub max_terms: Option<usize>,
}

impl Settings {
    /// Checks the settings, before any text is read.
    ///
    /// # Errors
    /// If a limit is out of range.
    pub fn check(&self) -> Result<(), Error> {
        match (self.max_share, self.max_terms) {
            (Some(share), _) if !(share > 0.0 && share <= 1.0) => Err(Error::MaxShare(share)),
            (_, Some(0)) => Err(Error::MaxTerms),
            _ => Ok(()),
        }
    }
}

/// Why a vocabulary cannot be learned.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// [`Settings::max_share`] is out of range.
    #[error("the largest share of documents must lie in (0, 1], got {0}")]
    MaxShare(f64),
    /// [`Settings::max_terms`] is zero.
    #[error("the vocabulary must be allowed at least one term")]
    MaxTerms,
    /// There is no stop list for this language.
    #[error("{0:?} is not a known language; the codes are {codes}", codes = Language::codes())]
    UnknownLanguage(String),
    /// Stemming was asked for, in a language that has no stemmer.
    #[error("there is no stemmer for the language {0:?}; name another, or do without stemming")]
    NoStemmer(String),
    /// The texts hold no words at all.
    #[error(
        "the vocabulary is empty: the documents hold no words; check the text column and the format"
    )]
    NoWords,
    /// Every word was dropped.
    #[error(
        "the vocabulary is empty: each word is a stop word, occurs in fewer than {min_documents} \
         of the {documents} documents, or occurs in too many; add documents, lower \
         --min-documents, raise --max-share, or use --language none"
    )]
    NoTerms {
        /// The lower limit that was used.
        min_documents: u32,
        /// The number of documents that hold a word.
        documents: u64,
    },
}
