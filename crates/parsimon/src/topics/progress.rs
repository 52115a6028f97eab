//! Watching a long job, and stopping it.

use std::fmt;
use std::ops::ControlFlow;

/// Told of a job's progress many times a second. It stops the job by breaking.
pub type Observer<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// An [`Observer`] that lets every job finish.
pub fn unobserved(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// Documents are being read and counted.
    Reading {
        /// How many have been read.
        documents: u64,
    },
    /// Topics are being learned.
    Learning {
        /// How many topics.
        topics: usize,
        /// The share of the training that is done, from 0 to 1.
        done: f64,
    },
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reading { documents } => write!(f, "read {documents} documents"),
            Self::Learning { topics, done } => {
                write!(f, "learning {topics} topics: {:.0}%", 100.0 * done)
            }
        }
    }
}
