//! Tests of whole jobs, through the library.

mod linear;
mod topics;
