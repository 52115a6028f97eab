//! Adaptive filters on a delay line, and an echo canceller.

mod canceller;
mod error;
mod sample;
mod spectrum;

pub use canceller::{Canceller, Capture, EchoPath, Mode, Playback, Settings, Status};
pub use error::Error;
pub use sample::Sample;
