//! Text as lines, or as blocks of whole lines that threads can parse side by side.
//!
//! A line ends with LF, CRLF or CR; readers see only LF.

use std::fmt::Display;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use memchr::{memchr, memchr_iter, memrchr2};
use simdutf8::compat::from_utf8;

use crate::memory::check_room;
use crate::{Error, Input, Result};

/// The longest line that is read: some twenty times *War and Peace*.
pub const MAX_LINE_BYTES: usize = 64 << 20;

/// Large enough to be worth a thread's while, small enough to stay in its cache.
const BLOCK_BYTES: usize = 256 << 10;

/// One line, without its ending.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// The content.
    pub bytes: &'a [u8],
    /// Its place in the file, from 1.
    pub number: u64,
    /// The file.
    pub file: &'a Path,
}

impl<'a> Line<'a> {
    /// The content as text.
    ///
    /// # Errors
    /// If it is not UTF-8.
    #[inline]
    pub fn text(&self) -> Result<&'a str> {
        str::from_utf8(self.bytes).map_err(|_| self.error(NOT_UTF8))
    }

    /// Whether it holds only spaces and tabs.
    #[inline]
    pub fn is_blank(&self) -> bool {
        self.bytes.trim_ascii_start().is_empty()
    }

    /// An error that names this line.
    pub fn error(&self, message: impl Display) -> Error {
        Error::invalid(self.file, message).at_line(self.number)
    }
}

pub(crate) const NOT_UTF8: &str =
    "this is not UTF-8 text; save it as UTF-8, or name its --encoding, such as windows-1252";

/// Whole lines, each ended by LF, the last one included.
#[derive(Clone, Debug)]
pub struct Block {
    bytes: Vec<u8>,
    first_line: u64,
    file: Arc<Path>,
    lacked_line_end: bool,
}

impl Block {
    /// The lines end to end. The final LF can serve a parser as a sentinel.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The number in the file of the first line, from 1.
    pub fn first_line(&self) -> u64 {
        self.first_line
    }

    /// The file.
    pub fn file(&self) -> &Arc<Path> {
        &self.file
    }

    /// Whether the file stopped in mid-line here, as one that was cut short does.
    pub fn lacked_line_end(&self) -> bool {
        self.lacked_line_end
    }

    /// The lines as text.
    ///
    /// # Errors
    /// If they are not UTF-8.
    pub fn text(&self) -> Result<&str> {
        from_utf8(&self.bytes).map_err(|fault| self.error_at(fault.valid_up_to(), NOT_UTF8))
    }

    /// The lines in order.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let mut start = 0;
        memchr_iter(b'\n', &self.bytes).zip(self.first_line..).map(move |(end, number)| {
            let bytes = &self.bytes[std::mem::replace(&mut start, end + 1)..end];
            Line { bytes, number, file: &self.file }
        })
    }

    /// Each line as text, with its number.
    pub(crate) fn text_lines(&self) -> Result<impl Iterator<Item = (&str, u64)>> {
        let (text, mut start) = (self.text()?, 0);
        let lines = memchr_iter(b'\n', &self.bytes)
            .map(move |end| &text[std::mem::replace(&mut start, end + 1)..end]);
        Ok(lines.zip(self.first_line..))
    }

    /// An error that names the line holding the byte at `offset`.
    pub fn error_at(&self, offset: usize, message: impl Display) -> Error {
        let earlier = memchr_iter(b'\n', &self.bytes[..offset.min(self.bytes.len())]).count();
        Error::invalid(&self.file, message).at_line(self.first_line + earlier as u64)
    }
}

/// An iterator over an input's [`Block`]s. It ends after an error.
///
/// A pipe's lines are passed on as soon as they arrive, so block sizes vary from run to run.
pub struct Blocks {
    input: Input,
    /// The start of a line whose end has not been read yet.
    carried: Vec<u8>,
    next_line: u64,
    /// The last block ended with CR, so an LF that comes next belongs to it.
    after_return: bool,
    finished: bool,
}

impl Blocks {
    /// Splits `input`, which should be [`text`](Input::text).
    pub fn new(input: Input) -> Self {
        Self { input, carried: Vec::new(), next_line: 1, after_return: false, finished: false }
    }

    /// What errors call the input.
    pub fn name(&self) -> &Arc<Path> {
        self.input.name()
    }

    /// An error at the first line that has not been handed out.
    fn refusal(&self, message: String) -> Error {
        self.input.error(message).at_line(self.next_line)
    }

    /// Appends to `bytes`, and returns how many came.
    fn read_more(&mut self, bytes: &mut Vec<u8>) -> io::Result<usize> {
        let start = bytes.len();
        if !self.input.is_stream() {
            bytes.reserve(BLOCK_BYTES);
            return self.input.by_ref().take(BLOCK_BYTES as u64).read_to_end(bytes);
        }
        // A pipe holds no more than this.
        bytes.resize(start + (64 << 10), 0);
        let length = loop {
            match self.input.read(&mut bytes[start..]) {
                Err(failure) if failure.kind() == io::ErrorKind::Interrupted => {}
                read => break read?,
            }
        };
        bytes.truncate(start + length);
        Ok(length)
    }

    fn read_lines(&mut self) -> Result<Vec<u8>> {
        let mut bytes = std::mem::take(&mut self.carried);
        loop {
            let start = bytes.len();
            if self.read_more(&mut bytes).map_err(|failure| Error::io(self.name(), failure))? == 0 {
                self.finished = true;
                bytes.extend((start > 0).then_some(b'\n'));
                return Ok(bytes);
            }
            if std::mem::take(&mut self.after_return) && bytes[0] == b'\n' {
                bytes.remove(0);
            }
            if let Some(end) = memrchr2(b'\n', b'\r', &bytes[start..]) {
                self.carried = bytes.split_off(start + end + 1);
                self.after_return = self.carried.is_empty() && bytes.ends_with(b"\r");
                unify_line_ends(&mut bytes);
                return Ok(bytes);
            }
            if bytes.len() > MAX_LINE_BYTES {
                let message = format!("a line may be at most {} MiB long", MAX_LINE_BYTES >> 20);
                return Err(self.refusal(message));
            }
        }
    }
}

impl Iterator for Blocks {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let read = self.read_lines().and_then(|bytes| {
            check_room(bytes.len()).map_err(|message| self.refusal(message))?;
            Ok(bytes)
        });
        match read {
            Ok(bytes) if bytes.is_empty() => None,
            Ok(bytes) => {
                let first_line = self.next_line;
                self.next_line += memchr_iter(b'\n', &bytes).count() as u64;
                let file = self.name().clone();
                Some(Ok(Block { bytes, first_line, file, lacked_line_end: self.finished }))
            }
            Err(error) => {
                self.finished = true;
                Some(Err(error))
            }
        }
    }
}

/// Rewrites CRLF and CR as LF, in place.
pub(crate) fn unify_line_ends(bytes: &mut Vec<u8>) {
    let Some(mut read) = memchr(b'\r', bytes) else { return };
    let mut written = read;
    while read < bytes.len() {
        read += if bytes.get(read + 1) == Some(&b'\n') { 2 } else { 1 };
        bytes[written] = b'\n';
        let length = memchr(b'\r', &bytes[read..]).unwrap_or(bytes.len() - read);
        bytes.copy_within(read..read + length, written + 1);
        (read, written) = (read + length, written + 1 + length);
    }
    bytes.truncate(written);
}

/// An input's lines, one at a time.
///
/// ```
/// let mut lines = formats::Lines::new(formats::Input::from_bytes("notes", "a\r\nb"));
/// assert_eq!(lines.next_line()?.unwrap().text()?, "a");
/// assert_eq!(lines.next_line()?.unwrap().number, 2);
/// assert!(lines.next_line()?.is_none());
/// # Ok::<(), formats::Error>(())
/// ```
pub struct Lines {
    blocks: Blocks,
    /// Its `first_line` is the number of the line at `position`.
    block: Block,
    position: usize,
}

impl Lines {
    /// Splits `input`, which should be [`text`](Input::text).
    pub fn new(input: Input) -> Self {
        let file = input.name().clone();
        let block = Block { bytes: Vec::new(), first_line: 1, file, lacked_line_end: false };
        Self { blocks: Blocks::new(input), block, position: 0 }
    }

    /// What errors call the input.
    pub fn name(&self) -> &Arc<Path> {
        &self.block.file
    }

    /// The next line, if any.
    ///
    /// # Errors
    /// If reading fails, or the line is longer than [`MAX_LINE_BYTES`].
    #[inline]
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>> {
        if self.position == self.block.bytes.len() {
            let Some(block) = self.blocks.next().transpose()? else { return Ok(None) };
            (self.block, self.position) = (block, 0);
        }
        let rest = &self.block.bytes[self.position..];
        let length = memchr(b'\n', rest).expect("a block ends with LF");
        let number = self.block.first_line;
        self.position += length + 1;
        self.block.first_line += 1;
        Ok(Some(Line { bytes: &rest[..length], number, file: &self.block.file }))
    }

    /// The lines not yet read, as blocks: for a parser that has finished with a header.
    pub fn into_blocks(mut self) -> impl Iterator<Item = Result<Block>> + Send + use<> {
        self.block.bytes.drain(..self.position);
        (!self.block.bytes.is_empty()).then_some(Ok(self.block)).into_iter().chain(self.blocks)
    }
}
