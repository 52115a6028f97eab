//! The file that holds a model of any kind.
//!
//! | Bytes | Content |
//! |---|---|
//! | 8 | `PARSIMON` |
//! | 4 | The version of this kind's layout |
//! | 12 | The kind's name, padded with zeros |
//! | 8 | The length of the payload |
//! | … | The payload: serde's data model in bincode 2's standard form |
//! | 4 | The CRC-32 of everything before it |
//!
//! Numbers in the frame are little-endian. In the payload, an array of `f32` is its length
//! followed by the raw little-endian values.
//!
//! ```
//! use formats::model_file::Kind;
//! const WEIGHTS: Kind = Kind::new("weights", 1);
//! let bytes = WEIGHTS.to_bytes(&vec![0.5_f32, 2.0]);
//! assert_eq!(WEIGHTS.from_bytes::<Vec<f32>>(&bytes)?, [0.5, 2.0]);
//! # Ok::<(), formats::Error>(())
//! ```

use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use bincode::config::standard;
use bincode::enc::write::SizeWriter;
use bincode::error::EncodeError;
use bincode::serde::{decode_from_slice, encode_into_std_write, encode_into_writer};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::memory::can_have;
use crate::{Error, Input, Output, Result};

/// The first bytes of every model file.
pub const MAGIC: &[u8; 8] = b"PARSIMON";

const NAME_BYTES: usize = 12;
const HEADER_BYTES: usize = 32;
const CHECKSUM_BYTES: usize = 4;

/// bincode's limit is a constant, and counts up to 16 bytes for a byte read. A small file gets
/// a small limit, so that no length inside it can claim much memory.
const SMALL_PAYLOAD: usize = 8 << 20;
const SMALL_LIMIT: usize = 16 * SMALL_PAYLOAD;
const LARGE_LIMIT: usize = usize::MAX >> (usize::BITS / 2 - 8);

/// A kind of model, and the newest version of its layout.
///
/// Raise the version whenever the saved types change, and keep reading the old ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    name: &'static str,
    version: u32,
}

impl Kind {
    /// A kind called `name`, whose layout is at `version`.
    ///
    /// # Panics
    /// If the name is longer than 12 bytes.
    pub const fn new(name: &'static str, version: u32) -> Self {
        assert!(name.len() <= NAME_BYTES);
        Self { name, version }
    }

    /// Streams `model` to `output`, which the caller then finishes.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(self, output: &mut Output, model: &impl Serialize) -> Result<()> {
        self.encode(&mut *output, model).map_err(|failure| Error::io(output.name(), failure))
    }

    /// Saves `model` atomically at `path`, unless that is one of `inputs`.
    ///
    /// # Errors
    /// As for [`Output::create`], or if writing fails.
    pub fn save(
        self,
        path: impl AsRef<Path>,
        inputs: &[&Path],
        model: &impl Serialize,
    ) -> Result<()> {
        let mut output = Output::create(path, inputs)?;
        self.write(&mut output, model)?;
        output.finish()
    }

    /// The bytes of the file.
    ///
    /// # Panics
    /// If `model` uses a part of serde that bincode lacks.
    pub fn to_bytes(self, model: &impl Serialize) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.encode(&mut bytes, model).expect("a model can be encoded into memory");
        bytes
    }

    /// Loads the model at `path`.
    ///
    /// # Errors
    /// If the file is unreadable, damaged, of another kind or of a newer version.
    pub fn load<T: DeserializeOwned>(self, path: impl AsRef<Path>) -> Result<T> {
        let mut input = Input::open(&path)?;
        let name = input.name().clone();
        let claimed = file_length(input.peek(HEADER_BYTES)?);
        let claimed = claimed.map_err(|message| Error::invalid(&name, message))?;
        // Memory follows what the file holds, not what its header says.
        let on_disk = path.as_ref().metadata().map_or(0, |found| found.len());
        let length = on_disk.min(claimed);
        // The bytes, and the model that is made of them.
        if !can_have(length.saturating_mul(2)) {
            return Err(input.error("the model is too large for this machine's memory"));
        }
        let mut bytes = Vec::with_capacity(length as usize + 1);
        let read = input.take(claimed.saturating_add(1)).read_to_end(&mut bytes);
        read.map_err(|failure| Error::io(&name, failure))?;
        self.decode(&bytes).map_err(|message| Error::invalid(&name, message))
    }

    /// Loads a model from the bytes of its file.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn from_bytes<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T> {
        self.decode(bytes).map_err(|message| Error::invalid("saved model", message))
    }

    fn encode(self, writer: &mut dyn Write, model: &impl Serialize) -> io::Result<()> {
        let failed = |failure| match failure {
            EncodeError::Io { inner, .. } => inner,
            other => io::Error::other(other.to_string()),
        };
        let mut size = SizeWriter::default();
        encode_into_writer(model, &mut size, standard()).map_err(failed)?;
        let mut name = [0; NAME_BYTES];
        name[..self.name.len()].copy_from_slice(self.name.as_bytes());
        let length = (size.bytes_written as u64).to_le_bytes();

        let summed = Summed { writer, checksum: crc32fast::Hasher::new() };
        let mut buffered = BufWriter::with_capacity(1 << 18, summed);
        buffered.write_all(&[&MAGIC[..], &self.version.to_le_bytes(), &name, &length].concat())?;
        encode_into_std_write(model, &mut buffered, standard()).map_err(failed)?;
        let Summed { writer, checksum } = buffered.into_inner()?;
        writer.write_all(&checksum.finalize().to_le_bytes())
    }

    fn decode<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, String> {
        let (claimed, found) = (file_length(bytes)?, bytes.len() as u64);
        if found < claimed {
            return Err(format!("the model is cut short: it has {found} of its {claimed} bytes"));
        }
        let (content, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
        if found > claimed || crc32fast::hash(content).to_le_bytes() != checksum {
            return Err("the model is corrupt: its checksum does not match".into());
        }
        let name = String::from_utf8_lossy(&content[12..12 + NAME_BYTES]);
        let name = name.trim_end_matches('\0').escape_debug().to_string();
        if name != self.name {
            return Err(format!("this model is of the kind \"{name}\", not \"{}\"", self.name));
        }
        let version = u32::from_le_bytes(bytemuck::pod_read_unaligned(&content[8..12]));
        if version > self.version {
            return Err(format!(
                "a newer Parsimon saved this model (version {version} of the format; this one \
                 reads up to {}); upgrade Parsimon",
                self.version
            ));
        }
        let payload = &content[HEADER_BYTES..];
        let decoded = if payload.len() <= SMALL_PAYLOAD {
            decode_from_slice(payload, standard().with_limit::<SMALL_LIMIT>())
        } else {
            decode_from_slice(payload, standard().with_limit::<LARGE_LIMIT>())
        };
        match decoded {
            Ok((model, used)) if used == payload.len() => Ok(model),
            Ok(_) => Err("the model is corrupt: it has bytes left over".into()),
            Err(failure) => Err(format!("the model is corrupt: {failure}")),
        }
    }
}

/// The length of the whole file, according to the header at the start of `bytes`.
fn file_length(bytes: &[u8]) -> Result<u64, &'static str> {
    if bytes.is_empty() || !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err("this is not a Parsimon model");
    }
    let length = bytes.get(24..HEADER_BYTES).ok_or("the model is cut short within its header")?;
    let payload = u64::from_le_bytes(bytemuck::pod_read_unaligned(length));
    Ok(payload.saturating_add((HEADER_BYTES + CHECKSUM_BYTES) as u64))
}

struct Summed<'a> {
    writer: &'a mut dyn Write,
    checksum: crc32fast::Hasher,
}

impl Write for Summed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.checksum.update(bytes);
        self.writer.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
