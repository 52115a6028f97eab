//! Streaming readers and atomic writers for the files that Parsimon uses.

pub mod audio;
pub mod documents;
pub mod labelled;
pub mod npy;
pub mod table;
