//! Tests of the `parsimon` command, run as a process.

mod desk;
mod topics;
