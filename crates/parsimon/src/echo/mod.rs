//! Echo cancellation from WAV files to a WAV file, in flat memory.
//!
//! ```no_run
//! use parsimon::echo::Job;
//!
//! let job = Job { report: Some("call.html".into()), ..Job::new("far.wav", "mic.wav", "out.wav") };
//! let summary = job.run(|_| std::ops::ControlFlow::Continue(()))?;
//! println!("{summary}");
//! # Ok::<(), parsimon::echo::Error>(())
//! ```

mod job;
mod reference;
mod report;
mod summary;
mod timeline;

pub use job::{Job, Progress};
pub use summary::Summary;

/// Why a job failed. In every case, files that were there before are intact.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] formats::Error),
    /// A setting is outside its range.
    #[error(transparent)]
    Setting(#[from] adaptive_filters::Error),
    /// The observer asked to stop.
    #[error("stopped before the end; nothing was written")]
    Stopped,
}
