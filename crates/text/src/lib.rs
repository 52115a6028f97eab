//! Raw text to term counts.
//!
//! Text is read once. A [`Lexicon`] splits it into words and numbers them, which gives compact
//! [`Sequences`] that the caller keeps, in memory or on disk. A [`Vocabulary`] is then learned
//! from those: the language and its stop words, two-word phrases, and the terms worth keeping. It
//! counts these sequences and any later text in the same way, and can be saved with a model.
//!
//! ```
//! use text::{Settings, Vocabulary};
//!
//! let texts = ["The cats sleep.", "Cats hunt mice: https://example.org/cats"];
//! let (vocabulary, counts) = Vocabulary::fit(&Settings::default(), &texts)?;
//! assert_eq!(vocabulary.terms(), ["cats", "hunt", "mice", "sleep"]);
//! assert_eq!(counts.rows.row(0).indices, [0, 3]);
//!
//! let later = vocabulary.counter().count(&["CATS and dogs"]);
//! assert_eq!((later.rows.row(0).total(), later.unseen[0]), (1.0, 1.0));
//! # Ok::<(), text::Error>(())
//! ```
//!
//! Results are the same for any number of threads and any division of the texts into calls.

mod count;
mod language;
mod learn;
mod lexicon;
mod phrases;
mod settings;
mod tally;
mod vocabulary;
mod words;

pub use count::{Counter, Counts};
pub use language::Language;
pub use learn::Replay;
pub use lexicon::{Lexicon, Sequences};
pub use settings::{Error, Settings, Splitting, TOKEN_END};
pub use vocabulary::Vocabulary;
pub use words::Words;
