//! Rows of features with labels: LIBSVM, Vowpal Wabbit's text and IDX.
//!
//! Labels are passed on as text, since only the whole file can tell numbers from classes.
//!
//! ```
//! use formats::labelled::libsvm;
//! use formats::{Blocks, Input};
//!
//! let block = Blocks::new(Input::from_bytes("a.svm", "+1 7:0.5 2:1 # note")).next().unwrap()?;
//! let examples = libsvm::parse(&block)?;
//! let first = examples.get(0);
//! assert_eq!((first.label, first.row.indices), (&b"+1"[..], &[2, 7][..]));
//! # Ok::<(), formats::Error>(())
//! ```

mod examples;
mod format;
mod idx;
pub mod libsvm;
mod names;
mod number;
mod vw;

pub use examples::{Example, Examples};
pub use format::Format;
pub use idx::Idx;
pub use names::{MAX_NAMES, NamedRow, Names, Novelty};
pub use vw::VwParser;
