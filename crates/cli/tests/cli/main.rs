//! Tests of the `parsimon` command, run as a process.

mod desk;
mod echo;
mod help;
mod linear;
#[cfg(unix)]
mod manual;
mod topics;
