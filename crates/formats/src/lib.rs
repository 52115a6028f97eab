//! Streaming readers and atomic writers for the files that Parsimon uses.
//!
//! Every reader starts from an [`Input`] (a path or `-`, gzipped or not) and fails with an
//! [`Error`] that names the file and line. Every writer ends in an [`Output`], which leaves the
//! old file intact until the new one is whole. Nothing is allocated from a header's word alone.

pub mod audio;
pub mod corpus;
pub mod documents;
mod error;
mod input;
pub mod labelled;
mod lines;
pub mod memory;
pub mod model_file;
pub mod npy;
mod output;
mod pipeline;
pub mod spill;
pub mod table;

pub use error::{Error, Result, quoted};
pub use input::{Encoding, Input, extension, is_standard_stream};
pub use lines::{Block, Blocks, Line, Lines, MAX_LINE_BYTES};
pub use output::{Output, unfinished_path};
pub use pipeline::{map_ahead, map_in_order, read_ahead, until_error};
