//! Tests of the `parsimon` command, run as a process.

mod desk;
mod echo;
mod help;
#[cfg(target_os = "linux")]
mod limits;
mod linear;
#[cfg(unix)]
mod manual;
mod topics;
