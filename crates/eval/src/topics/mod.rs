//! Measures of topic models, whichever tool made them.
//!
//! ```
//! use eval::topics::{Coherence, LogPredictive, SparseRows, TopicMatrix, diversity};
//!
//! let topics = TopicMatrix::from_topic_major(&[3.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0], 2);
//! let mut documents = SparseRows::new();
//! documents.push_row([(0, 2.0), (1, 1.0)]);
//! documents.push_row([(2, 1.0), (3, 1.0)]);
//!
//! let top_terms = topics.top_terms(2);
//! let mut coherence = Coherence::new(&top_terms);
//! coherence.add(&documents);
//! assert_eq!((coherence.npmi(), diversity(&top_terms)), (1.0, 1.0));
//!
//! let mut predictive = LogPredictive::default();
//! predictive.add(&topics, &[0.0, 1.0], documents.row(1));
//! assert!((predictive.perplexity() - 2.0).abs() < 1e-6);
//! ```

mod coherence;
mod matrix;
mod predictive;

pub use coherence::{Coherence, diversity};
pub use matrix::TopicMatrix;
pub use numerics::sparse::{SparseRow, SparseRows};
pub use predictive::{LogPredictive, split_tokens};
