//! Adaptive filters on a delay line, and an echo canceller for real calls.
//!
//! | To | Use |
//! |---|---|
//! | Remove a loudspeaker's echo from a microphone | [`Canceller`] |
//! | Do so where one thread plays and another records | [`Canceller::split`] |
//! | Identify a system, or run NLMS, APA, PDA, RLS or another [`Algorithm`] exactly | [`Filter`] |
//!
//! ```
//! use adaptive_filters::{Canceller, Settings};
//! # use eval::echo::synthetic::{convolve, room, speech};
//! # let mut stream = numerics::random::Stream::new(0);
//! # let played = speech(&mut stream, 16_000, 5.0);
//! # let recorded = convolve(&played, &room(&mut stream, 16_000, 0.1));
//!
//! let mut canceller = Canceller::new(&Settings::new(16_000))?;
//! let mut cleaned = [0.0; 160];
//! for (played, recorded) in played.chunks(160).zip(recorded.chunks(160)) {
//!     canceller.process(played, recorded, &mut cleaned);
//! }
//! assert!(canceller.status().erle_db > 20.0);
//! # Ok::<(), adaptive_filters::Error>(())
//! ```
//!
//! Nothing here allocates, locks or prints while it processes, and no input causes a panic or
//! leaves NaN in the state. Bad settings give an [`Error`] that names the legal range; slices of
//! the wrong length panic.
//!
//! The filters in the time domain give the same bits on every processor. The canceller and the
//! frequency-domain filter use an FFT and fused multiply-adds, whose last bits may differ.

mod canceller;
mod error;
mod filter;
mod sample;
mod spectrum;
mod transform;

pub use canceller::{Canceller, Capture, EchoPath, Mode, Playback, Settings, Status};
pub use error::Error;
pub use filter::{Algorithm, Filter, FilterSettings};
pub use sample::Sample;
