//! Linear models, from files.
