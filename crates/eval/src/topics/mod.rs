//! Measures of topic models.
