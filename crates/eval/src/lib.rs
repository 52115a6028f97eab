//! Measures of topic models, classifiers and filters, on plain arrays.
//!
//! The crate knows no learner, so it scores any tool's results the same way.
//!
//! | Module | Measures |
//! |---|---|
//! | [`topics`] | Held-out likelihood (LPP) and perplexity, coherence (NPMI), diversity |
//! | [`prediction`] | Error rate, squared error, log loss, AUC, average precision; system mismatch, share of zeros, support errors |
//! | [`echo`] | Echo return loss enhancement (ERLE), signal-to-distortion ratio |
//!
//! ```
//! use eval::prediction::{Ranking, log_loss};
//! use eval::topics::{Coherence, SparseRows};
//!
//! // A classifier's probabilities against the truth.
//! let (probabilities, truth) = ([0.9, 0.6, 0.3, 0.2], [true, false, true, false]);
//! assert_eq!(Ranking::new(probabilities.into_iter().zip(truth)).auc(), 0.75);
//! assert!(log_loss(&probabilities, &truth) < 2f64.ln());
//!
//! // Two topics' top terms against a corpus: 0 and 1 always meet, 0 and 2 never do.
//! let mut documents = SparseRows::new();
//! documents.push_row([(0, 1.0), (1, 3.0)]);
//! documents.push_row([(2, 1.0)]);
//! let mut coherence = Coherence::new(&[vec![0, 1], vec![0, 2]]);
//! coherence.add(&documents);
//! assert_eq!(coherence.per_topic(), [1.0, -1.0]);
//!
//! // A canceller that leaves a tenth of the echo's amplitude.
//! assert!((eval::echo::erle_db(&[1.0, -1.0], &[0.1, -0.1]) - 20.0).abs() < 1e-6);
//! ```

pub mod echo;
pub mod prediction;
pub mod topics;
