//! Opening a file or standard input.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::{Error, Result};

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// Containers that people pass by mistake, and what to do about each.
const UNREADABLE: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "a zip archive or an Office file; unpack it, or save it as CSV or text"),
    (b"\xd0\xcf\x11\xe0", "an Office file; save it as CSV or text"),
    (b"BZh91AY", "compressed with bzip2; unpack it, or use gzip"),
    (b"\xfd7zXZ", "compressed with xz; unpack it, or use gzip"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or use gzip"),
    (b"%PDF-", "a PDF file; extract its text first"),
];

/// A text encoding, parsed from a label such as `windows-1252` or `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = String;

    fn from_str(label: &str) -> Result<Self, String> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or_else(
            || format!("{label:?} is no encoding; try windows-1252, shift_jis, gbk or utf-16le"),
        )
    }
}

/// A named stream of bytes, already decompressed.
pub struct Input {
    name: Arc<Path>,
    peeked: Cursor<Vec<u8>>,
    rest: Box<dyn Read + Send>,
    is_stream: bool,
}

impl Input {
    /// Opens `path`, or standard input for `-`, as bytes. Gzip is recognised by its content.
    ///
    /// # Errors
    /// If the file cannot be opened, or is packed in some other way.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if is_standard_stream(path) {
            return Self::unpack(Self::plain(
                Path::new("standard input").into(),
                io::stdin(),
                true,
            ));
        }
        let file = File::open(path).map_err(|failure| Error::io(path, failure))?;
        let kind = file.metadata().map_err(|failure| Error::io(path, failure))?;
        if kind.is_dir() {
            return Err(Error::invalid(path, "this is a folder, and a file is needed here"));
        }
        Self::unpack(Self::plain(path.into(), file, !kind.is_file()))
    }

    /// Opens `path` like [`open`](Self::open), as [`text`](Self::text).
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn open_text(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::open(path)?.text(None))
    }

    /// Reads from `reader`, which may be gzipped. Errors call it `name`.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_reader(name: impl AsRef<Path>, reader: impl Read + Send + 'static) -> Result<Self> {
        Self::unpack(Self::plain(name.as_ref().into(), reader, false))
    }

    /// Reads `bytes` as they are. Errors call them `name`.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::plain(name.as_ref().into(), Cursor::new(bytes.into()), false)
    }

    fn plain(name: Arc<Path>, reader: impl Read + Send + 'static, is_stream: bool) -> Self {
        Self { name, peeked: Cursor::default(), rest: Box::new(reader), is_stream }
    }

    pub(crate) fn wrap<R: Read + Send + 'static>(self, adaptor: impl FnOnce(Self) -> R) -> Self {
        let (name, is_stream) = (self.name.clone(), self.is_stream);
        Self::plain(name, adaptor(self), is_stream)
    }

    fn unpack(mut self) -> Result<Self> {
        let start = self.peek(8)?;
        if let Some((_, what)) = UNREADABLE.iter().find(|(magic, _)| start.starts_with(magic)) {
            return Err(self.error(format_args!("this is {what}")));
        }
        if !start.starts_with(GZIP_MAGIC) {
            return Ok(self);
        }
        Ok(self.wrap(|packed| Gzip(MultiGzDecoder::new(BufReader::with_capacity(1 << 16, packed)))))
    }

    /// Yields UTF-8 with no byte-order mark. A mark decides the encoding; without one it is
    /// `encoding`, or else UTF-8, which is passed on unchecked.
    #[must_use]
    pub fn text(self, encoding: Option<Encoding>) -> Self {
        self.wrap(|bytes| {
            DecodeReaderBytesBuilder::new()
                .encoding(encoding.map(|encoding| encoding.0))
                .bom_override(true)
                .utf8_passthru(true)
                .strip_bom(true)
                .build(bytes)
        })
    }

    /// The next `length` bytes, or all that remain, without consuming them.
    ///
    /// # Errors
    /// If reading fails.
    pub fn peek(&mut self, length: usize) -> Result<&[u8]> {
        let start = self.peeked.position() as usize;
        let peeked = self.peeked.get_mut();
        let missing = (start + length).saturating_sub(peeked.len());
        let read = self.rest.by_ref().take(missing as u64).read_to_end(peeked);
        read.map_err(|failure| Error::io(&self.name, failure))?;
        Ok(&peeked[start..peeked.len().min(start + length)])
    }

    /// What errors call this input.
    pub fn name(&self) -> &Arc<Path> {
        &self.name
    }

    /// Whether this is standard input or a pipe, which cannot be opened a second time.
    pub fn is_stream(&self) -> bool {
        self.is_stream
    }

    /// The name's extension in lower case, looking past `.gz`; empty if it has none.
    pub fn extension(&self) -> String {
        extension(&self.name)
    }

    /// An error about this input's content.
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::invalid(&self.name, message)
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.peeked.read(buffer)? {
            0 => self.rest.read(buffer),
            length => Ok(length),
        }
    }
}

/// Whether `path` is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The extension of `path` in lower case, looking past `.gz`; empty if it has none.
pub fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    name.rsplit_once('.').map_or("", |(_, extension)| extension).into()
}

/// Says "gzip" in the decoder's errors, which otherwise speak of deflate streams.
struct Gzip(MultiGzDecoder<BufReader<Input>>);

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|failure| match failure.raw_os_error() {
            Some(_) => failure,
            None => {
                let input = self.0.get_ref().get_ref();
                input
                    .error(format_args!("the gzip data is cut short or corrupt ({failure})"))
                    .into()
            }
        })
    }
}

/// Whether a file that starts with `start` is no text. An export may leave a stray NUL or two.
pub(crate) fn is_binary(start: &[u8]) -> bool {
    memchr::memchr_iter(0, &start[..start.len().min(1024)]).count() > 2
}

pub(crate) fn refuse_binary(input: &mut Input) -> Result<()> {
    if is_binary(input.peek(1024)?) {
        return Err(input.error("this is not a text file, or it is UTF-16 with no byte-order mark"));
    }
    Ok(())
}
