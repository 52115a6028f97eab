//! Labelled rows: LIBSVM, Vowpal Wabbit text and IDX.
