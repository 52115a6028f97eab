//! Tests of whole jobs, through the library.

mod topics;
