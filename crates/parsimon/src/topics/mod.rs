//! Topic models, from files.
