//! Latent Dirichlet allocation on streams.
//!
//! A [`Learner`] turns batches of term counts into [`Topics`], which give each document its
//! mixture. The default [`Method`] sets its own batch size, priors and number of passes. The
//! learners of the GS-OPT paper are there under their names: `"online-gsopt".parse()`.
//!
//! ```
//! use lda::{Learner, Settings, SparseRows};
//!
//! // A document is a row of (term, count). Here terms 0 to 2 go together, and so do 3 to 5.
//! let mut documents = SparseRows::new();
//! for first in [0, 3].into_iter().cycle().take(100) {
//!     documents.push_row([(first, 3.0), (first + 1, 2.0), (first + 2, 1.0)]);
//! }
//!
//! let mut learner = Learner::new(Settings::new(2), 6)?;
//! learner.fit(&documents)?;
//!
//! let mut top_terms = learner.topics().to_matrix().top_terms(3);
//! top_terms.sort();
//! assert_eq!(top_terms, [[0, 1, 2], [3, 4, 5]]);
//! let mixtures = learner.topics().infer(&documents)?;
//! assert!(mixtures[0].max(mixtures[1]) > 0.9);
//! # Ok::<(), lda::Error>(())
//! ```
//!
//! | Your documents | Call |
//! |---|---|
//! | are in memory | [`Learner::fit`] |
//! | can be read again, as from a file | [`Learner::train`], with your [`Corpus`] |
//! | arrive once | [`Learner::learn`] |
//! | lie on several machines | [`Learner::statistics`] there, then [`Learner::update`] here |
//!
//! Work runs on the current `rayon` pool. A seed gives the same bytes on any number of threads
//! and any processor. A learner is saved with `serde`, and goes on as if it had never stopped.
//! The crate does no I/O.

mod batch;
mod census;
mod corpus;
mod error;
mod expectation;
pub mod inference;
mod kernels;
mod learner;
mod method;
mod planted;
mod predictor;
mod settings;
mod shortlist;
mod statistics;
mod topics;

pub use census::Census;
pub use corpus::{Corpus, Shuffled};
pub use error::Error;
pub use eval::topics::{Coherence, LogPredictive, TopicMatrix};
pub use learner::{Learner, Plan, Progress, Status};
pub use method::{Estimator, Method, Update};
pub use numerics::random::Stream;
pub use numerics::sparse::{SparseRow, SparseRows};
pub use opt_core::Schedule;
pub use planted::{Planted, Shape};
pub use predictor::{FoldIn, Predictor};
pub use settings::Settings;
pub use statistics::Statistics;
pub use topics::Topics;

/// The most topics that a model may have.
pub const MAX_TOPICS: usize = 1 << 16;
/// The largest count of one term in one document.
pub const MAX_COUNT: f32 = 1e9;
