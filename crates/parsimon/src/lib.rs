//! Sparse learning from streams: whole jobs, from files to models and reports.

pub mod echo;
pub mod linear;
pub mod topics;

pub use {adaptive_filters, eval, lda, opt_core, prox, text};
