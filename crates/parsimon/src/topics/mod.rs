//! Topic models, from raw text or counts to a saved model and a report.
//!
//! A [`Source`] is a stream of documents. Read into a [`Corpus`], it trains a [`Model`], which
//! then takes other sources directly. Work runs on the current rayon pool, and the results are the
//! same for any number of threads.
//!
//! ```
//! use parsimon::lda::Settings;
//! use parsimon::topics::{Corpus, Detail, Model, Source, unobserved};
//!
//! let texts = ["Cats purr, cats hunt mice.", "Rockets reach orbit, rockets burn fuel."].repeat(20);
//! let mut source = Source::from_texts(texts);
//! let corpus = Corpus::read(&mut source, &Default::default(), Detail::Counts, &mut unobserved)?;
//! let model = Model::train(&corpus, Settings::new(2), &mut unobserved)?;
//!
//! let mixtures = model.transform(&mut Source::from_texts(["Mice fear cats.", ""]))?;
//! assert_eq!((mixtures.shares.len(), mixtures.words[1]), (4, 0.0));
//! # Ok::<(), parsimon::topics::Error>(())
//! ```

mod collect;
mod corpus;
mod curve;
mod error;
mod evaluate;
mod export;
mod first_id;
mod groups;
mod infer;
mod model;
mod notes;
mod progress;
mod report;
mod search;
mod source;
mod summary;
mod terms;
mod train;
mod warnings;

pub use corpus::{Corpus, Detail, Size};
pub use error::{Error, Result};
pub use evaluate::Evaluation;
pub use export::LdaVisInputs;
pub use groups::{DateOrder, Group, GroupBy, Grouping, Groups, MISSING_GROUP, Period};
pub use infer::{Inferred, InferredDocument, Mixtures};
pub use model::Model;
pub use progress::{Observer, Progress, unobserved};
pub use report::Report;
pub use search::{Search, Trial};
pub use source::{Format, ReadOptions, Source};
pub use summary::{Summary, TopicSummary};
