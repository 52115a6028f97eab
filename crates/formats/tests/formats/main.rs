//! Tests of the readers and writers.

mod audio;
mod corpus;
mod documents;
mod fuzz;
mod input;
mod labelled;
mod model_file;
mod output;
mod spill;
mod table;
