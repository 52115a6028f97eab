//! Measures of classifiers, regressors and their weights.
