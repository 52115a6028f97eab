//! Tests of the `parsimon` command, run as a process.

mod desk;
mod help;
#[cfg(unix)]
mod manual;
mod topics;
