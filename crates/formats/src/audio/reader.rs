//! Reading the samples of a WAV file.

use std::io::Read;

use super::{Encoding, Format, header};
use crate::{Error, Input, Result};

/// Streams the samples of a WAV file.
pub struct Reader {
    input: Input,
    format: Format,
    frames: Option<u64>,
    position: u64,
    bytes: Vec<u8>,
}

impl Reader {
    /// Reads the header.
    ///
    /// # Errors
    /// If this is no WAV file, is cut short, or is compressed other than by G.711.
    pub fn new(mut input: Input) -> Result<Self> {
        let (format, length) = header::read(&mut input)?;
        let frames = length.map(|length| length / format.frame_size() as u64);
        Ok(Self { input, format, frames, position: 0, bytes: Vec::new() })
    }

    /// The rate, channels and encoding.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The number of frames that the header declares. A file from a pipe declares none.
    pub fn frames(&self) -> Option<u64> {
        self.frames
    }

    /// An error about this file's content.
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        self.input.error(message)
    }

    /// Fills `samples` with whole frames and returns how many: fewer than fit only at the end.
    ///
    /// # Errors
    /// If the file is shorter than its header says, or a sample is not a finite number.
    pub fn read(&mut self, samples: &mut [f32]) -> Result<usize> {
        let Format { channels, encoding, sample_rate, .. } = self.format;
        let left = self.frames.map_or(u64::MAX, |frames| frames - self.position);
        let wanted = left.min((samples.len() / channels) as u64) as usize;
        let length = wanted * self.format.frame_size();
        self.bytes.clear();
        self.bytes.reserve(length);
        let read = self.input.by_ref().take(length as u64).read_to_end(&mut self.bytes);
        let frames = read.map_err(|failure| Error::io(self.input.name(), failure))?
            / self.format.frame_size();

        let seconds = |frames: u64| frames as f64 / f64::from(sample_rate);
        if let Some(declared) = self.frames.filter(|_| frames < wanted) {
            let (found, declared) = (seconds(self.position + frames as u64), seconds(declared));
            return Err(self.error(format_args!(
                "the WAV file is cut short: it holds {found:.3} of {declared:.3} seconds"
            )));
        }
        let samples = &mut samples[..frames * channels];
        encoding.decode(&self.bytes, samples);
        if matches!(encoding, Encoding::Float32 | Encoding::Float64)
            && let Some(index) = samples.iter().position(|sample| !sample.is_finite())
        {
            let time = seconds(self.position + (index / channels) as u64);
            return Err(
                self.error(format_args!("the sample at {time:.4} seconds is {}", samples[index]))
            );
        }
        self.position += frames as u64;
        Ok(frames)
    }

    /// All the samples that remain.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn read_all(&mut self) -> Result<Vec<f32>> {
        let (mut all, mut chunk) = (Vec::new(), vec![0.0; 4096 * self.format.channels]);
        loop {
            match self.read(&mut chunk)? {
                0 => return Ok(all),
                frames => all.extend_from_slice(&chunk[..frames * self.format.channels]),
            }
        }
    }
}
