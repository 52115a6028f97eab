//! Measures of echo cancellation.
