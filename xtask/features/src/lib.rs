//! Holds no code: only its manifest matters.
//!
//! Cargo chooses features by the packages being built, and one changed feature low in the tree
//! rebuilds everything above it. xtask and the Python package depend on this crate, which asks for
//! the features that the whole workspace turns on, so each crate is compiled once and not thrice.
