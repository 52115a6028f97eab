//! Showing how far a long job has come.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use parsimon::topics::Progress;

use crate::terminal;

/// A log gets a line this often, where a terminal has one that changes.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub(super) struct Status {
    line: ProgressBar,
    last_logged: Instant,
}

impl Status {
    pub(super) fn new() -> Self {
        Self { line: terminal::status_line(), last_logged: Instant::now() }
    }

    /// Shows `progress`, and asks the job to stop after Ctrl-C.
    pub(super) fn observe(&mut self, progress: Progress) -> ControlFlow<()> {
        if !self.line.is_hidden() {
            self.line.set_message(progress.to_string());
        } else if self.last_logged.elapsed() >= LOG_INTERVAL {
            self.last_logged = Instant::now();
            terminal::say(progress);
        }
        if terminal::was_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Drop for Status {
    fn drop(&mut self) {
        self.line.finish_and_clear();
    }
}
