//! Tests of the readers and writers.

mod input;
mod model_file;
mod output;
