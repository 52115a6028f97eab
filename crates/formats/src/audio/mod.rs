//! WAV files, read and written as a stream of interleaved `f32` with full scale at ±1.
//!
//! The reader takes what recorders and editors really write: any `fmt` chunk length, the
//! extensible format, unknown and odd-sized chunks, RF64, and the made-up lengths of a pipe.
//!
//! ```
//! use formats::audio::{Encoding, Format, Reader, Writer};
//! use formats::{Input, Output};
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("beep.wav");
//!
//! let format = Format::new(16_000, 1, Encoding::Int16);
//! let mut writer = Writer::new(Output::create(&path, &[])?, format, None)?;
//! writer.write(&[0.5, -7.0])?;
//! writer.finish()?;
//! assert_eq!(Reader::new(Input::open(&path)?)?.read_all()?, [0.5, -1.0]);
//! # Ok::<(), std::io::Error>(())
//! ```

mod encoding;
mod header;
mod reader;
mod writer;

pub use encoding::Encoding;
pub use header::Format;
pub use reader::Reader;
pub use writer::Writer;
