//! Writing a WAV file.

use std::io::{Seek, Write};

use super::Format;
use crate::{Error, Output, Result};

/// Streams samples into a WAV file, which appears only at [`finish`](Self::finish).
pub struct Writer {
    output: Output,
    format: Format,
    header: Vec<u8>,
    written: u64,
    bytes: Vec<u8>,
}

impl Writer {
    /// Writes the header. Knowing the number of `frames` gives a pipe a true one, and makes a file
    /// above 4 GiB an RF64 file.
    ///
    /// # Errors
    /// If writing fails.
    pub fn new(mut output: Output, format: Format, frames: Option<u64>) -> Result<Self> {
        let header = format.header(frames);
        output.put(&header)?;
        Ok(Self { output, format, header, written: 0, bytes: Vec::new() })
    }

    /// Appends interleaved frames. Integer formats saturate at full scale.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(&mut self, samples: &[f32]) -> Result<()> {
        self.bytes.resize(samples.len() * self.format.encoding.size(), 0);
        self.format.encoding.encode(samples, &mut self.bytes);
        self.written += self.bytes.len() as u64;
        self.output.put(&self.bytes)
    }

    /// Corrects the header's lengths where the output can seek, and puts the file in place.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(mut self) -> Result<()> {
        let header = self.format.header(Some(self.written / self.format.frame_size() as u64));
        let can_correct = header.len() == self.header.len() && self.output.seekable().is_some();
        // Without a true length, a reader would take the pad byte for a sample.
        if self.written % 2 == 1 && (can_correct || header == self.header) {
            self.output.put([0])?;
        }
        if can_correct && header != self.header {
            let corrected = self.output.flush().and_then(|()| match self.output.seekable() {
                Some(mut file) => file.rewind().and_then(|()| file.write_all(&header)),
                None => Ok(()),
            });
            corrected.map_err(|failure| Error::io(self.output.name(), failure))?;
        }
        self.output.finish()
    }
}
