//! Rows in an unnamed temporary file, as pages that can be read in any order.
//!
//! A row is 32-bit words: its number of entries, its payload's length, the indices, the values,
//! and the padded payload. The file dies with the process, so the byte order is the machine's.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use bytemuck::{cast_slice, cast_slice_mut};
use numerics::sparse::SparseRow;

use super::Batch;
use crate::{Error, Result};

/// A page ends with the row that fills it.
const PAGE_BYTES: u64 = 32 << 10;

fn failed(failure: io::Error) -> Error {
    let message = format!("{failure}; temporary data goes here unless TMPDIR names another folder");
    Error::io(std::env::temp_dir(), io::Error::new(failure.kind(), message))
}

#[derive(Debug)]
pub(super) struct PageWriter {
    file: BufWriter<File>,
    /// Where each page starts.
    starts: Vec<u64>,
    length: u64,
}

impl PageWriter {
    pub(super) fn new() -> Result<Self> {
        let file = BufWriter::with_capacity(1 << 18, tempfile::tempfile().map_err(failed)?);
        Ok(Self { file, starts: Vec::new(), length: 0 })
    }

    pub(super) fn push(&mut self, row: SparseRow<'_>, payload: &[u8]) -> Result<()> {
        if self.starts.last().is_none_or(|start| self.length - start >= PAGE_BYTES) {
            self.starts.push(self.length);
        }
        let lengths = [row.len() as u32, payload.len() as u32];
        let padding = &[0; 3][..payload.len().next_multiple_of(4) - payload.len()];
        let (indices, values) = (cast_slice(row.indices), cast_slice(row.values));
        for part in [cast_slice(&lengths), indices, values, payload, padding] {
            self.file.write_all(part).map_err(failed)?;
            self.length += part.len() as u64;
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Pages> {
        self.starts.push(self.length);
        let file = self.file.into_inner().map_err(|failure| failed(failure.into_error()))?;
        Ok(Pages { file: Mutex::new(file), bounds: self.starts })
    }
}

#[derive(Debug)]
pub(super) struct Pages {
    file: Mutex<File>,
    bounds: Vec<u64>,
}

impl Pages {
    pub(super) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The rows of the given pages.
    pub(super) fn read(&self, pages: &[usize]) -> Result<Batch> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut batch, mut words) = (Batch::default(), Vec::<u32>::new());
        let bytes = |&page: &usize| (self.bounds[page + 1] - self.bounds[page]) as usize;
        for (done, &page) in pages.iter().enumerate() {
            if done == 1 {
                // Growing by steps would leave as much again behind in freed blocks.
                let pages_worth = pages.iter().map(bytes).sum::<usize>() / bytes(&pages[0]).max(1);
                batch.reserve_times(pages_worth + pages_worth / 8);
            }
            words.resize(bytes(&page) / 4, 0);
            file.seek(SeekFrom::Start(self.bounds[page])).map_err(failed)?;
            file.read_exact(cast_slice_mut(&mut words)).map_err(failed)?;
            let mut rest = &words[..];
            while let [entries, payload_bytes, row @ ..] = rest {
                let (indices, row) = row.split_at(*entries as usize);
                let (values, row) = row.split_at(*entries as usize);
                let (payload, after) = row.split_at(payload_bytes.div_ceil(4) as usize);
                let payload = &cast_slice(payload)[..*payload_bytes as usize];
                batch.push(SparseRow { indices, values: cast_slice(values) }, payload);
                rest = after;
            }
        }
        Ok(batch)
    }
}
