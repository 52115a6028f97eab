//! The chunks that come before a WAV file's samples.

use std::io::{self, Read};

use super::Encoding;
use crate::{Error, Input, Result};

const EXTENSIBLE: u16 = 0xfffe;
/// What follows the format tag in the extensible format's GUID.
const GUID_TAIL: &[u8; 14] = b"\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
/// The length that stands for "unknown", or in RF64 for "see the `ds64` chunk".
const UNKNOWN: u32 = u32::MAX;
/// Above any recorder's rate and channel count.
const MAX_RATE: u32 = 768_000;
const MAX_CHANNELS: usize = 256;
/// No real file has this many chunks before its samples.
const MAX_CHUNKS: usize = 10_000;

/// Audio files that people pass by mistake.
const OTHER_AUDIO: [(&[u8], &str); 6] = [
    (b"fLaC", "a FLAC file"),
    (b"OggS", "an Ogg file"),
    (b"ID3", "an MP3 file"),
    (b"\xff\xfb", "an MP3 file"),
    (b"FORM", "an AIFF file"),
    (b"RIFX", "a big-endian WAV file"),
];

/// What a WAV file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// Frames a second.
    pub sample_rate: u32,
    /// Samples in a frame.
    pub channels: usize,
    /// How a sample is stored.
    pub encoding: Encoding,
    /// The loudspeaker positions of the extensible format; `None` for the plain one.
    pub channel_mask: Option<u32>,
}

impl Format {
    /// The plain format.
    pub fn new(sample_rate: u32, channels: usize, encoding: Encoding) -> Self {
        Self { sample_rate, channels, encoding, channel_mask: None }
    }

    pub(super) fn frame_size(&self) -> usize {
        self.channels * self.encoding.size()
    }

    fn parse(chunk: &[u8]) -> Result<Self, String> {
        if chunk.len() < 16 {
            return Err("its format chunk is too short".into());
        }
        let (channels, sample_rate) = (number(chunk, 2, 2) as usize, number(chunk, 4, 4) as u32);
        if !(1..=MAX_CHANNELS).contains(&channels) {
            return Err(format!("it claims {channels} channels; 1 to {MAX_CHANNELS} can be read"));
        }
        if !(1..=MAX_RATE).contains(&sample_rate) {
            return Err(format!("it claims {sample_rate} Hz; 1 to {MAX_RATE} can be read"));
        }
        let is_extensible = number(chunk, 0, 2) == u64::from(EXTENSIBLE) && chunk.len() >= 26;
        let tag = number(chunk, if is_extensible { 24 } else { 0 }, 2) as u16;
        let (frame_size, bits) = (number(chunk, 12, 2) as usize, number(chunk, 14, 2) as usize);
        let fits =
            |encoding: &Encoding| encoding.tag() == tag && encoding.size() == bits.div_ceil(8);
        let Some(encoding) = Encoding::ALL.into_iter().find(fits) else {
            return Err(format!(
                "its samples (format {tag:#x}, {bits} bits) are not PCM, float or G.711; save it as PCM"
            ));
        };
        let channel_mask = is_extensible.then(|| number(chunk, 20, 4) as u32);
        let format = Self { sample_rate, channels, encoding, channel_mask };
        if frame_size != format.frame_size() {
            return Err(format!(
                "{channels} channels of {bits} bits do not make frames of {frame_size} bytes"
            ));
        }
        Ok(format)
    }

    /// Everything before the samples, for a file of so many `frames` if that is known.
    pub(super) fn header(&self, frames: Option<u64>) -> Vec<u8> {
        let (tag, bits, frame_size) =
            (self.encoding.tag(), 8 * self.encoding.size() as u64, self.frame_size() as u64);
        let (rate, outer_tag) =
            (u64::from(self.sample_rate), self.channel_mask.map_or(tag, |_| EXTENSIBLE));
        let mut format = fields(&[
            (outer_tag.into(), 2),
            (self.channels as u64, 2),
            (rate, 4),
            (rate * frame_size, 4),
            (frame_size, 2),
            (bits, 2),
        ]);
        match self.channel_mask {
            Some(mask) => format.extend(
                fields(&[(22, 2), (bits, 2), (mask.into(), 4), (tag.into(), 2)])
                    .iter()
                    .chain(GUID_TAIL),
            ),
            None if tag != Encoding::Int16.tag() => format.extend([0, 0]),
            None => {}
        }
        let chunk = |name: &[u8], length: u64| [name, &fields(&[(length, 4)])].concat();
        let format = [chunk(b"fmt ", format.len() as u64), format].concat();
        let unknown = u64::from(UNKNOWN);
        let Some(frames) = frames else {
            return [chunk(b"RIFF", unknown), b"WAVE".into(), format, chunk(b"data", unknown)]
                .concat();
        };
        let data = frames.saturating_mul(frame_size);
        let whole = data.saturating_add(12 + format.len() as u64 + data % 2);
        if whole < unknown {
            return [chunk(b"RIFF", whole), b"WAVE".into(), format, chunk(b"data", data)].concat();
        }
        let lengths = fields(&[(whole.saturating_add(36), 8), (data, 8), (frames, 8), (0, 4)]);
        [
            chunk(b"RF64", unknown),
            b"WAVE".into(),
            chunk(b"ds64", 28),
            lengths,
            format,
            chunk(b"data", unknown),
        ]
        .concat()
    }
}

/// Little-endian numbers, each with its size in bytes.
fn fields(numbers: &[(u64, usize)]) -> Vec<u8> {
    numbers.iter().flat_map(|&(value, size)| value.to_le_bytes().into_iter().take(size)).collect()
}

fn number(bytes: &[u8], start: usize, size: usize) -> u64 {
    bytes[start..start + size].iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// Whether a recorder that could not seek made this length up. SoX and ALSA put about 2³¹.
fn is_made_up(length: u64) -> bool {
    length == u64::from(UNKNOWN) || (0x7fff_e000..=0x8000_0000).contains(&length)
}

fn fill(input: &mut Input, bytes: &mut [u8]) -> Result<()> {
    input.read_exact(bytes).map_err(|failure| match failure.kind() {
        io::ErrorKind::UnexpectedEof => input.error("the WAV file ends before its samples begin"),
        _ => Error::io(input.name(), failure),
    })
}

/// Reads up to the first sample. Returns the format, and the bytes of samples if that is known.
pub(super) fn read(input: &mut Input) -> Result<(Format, Option<u64>)> {
    let start = input.peek(12)?.to_vec();
    let is_riff = [b"RIFF", b"RF64", b"BW64"].iter().any(|magic| start.starts_with(*magic));
    if !is_riff || start.get(8..) != Some(b"WAVE") {
        return Err(match OTHER_AUDIO.iter().find(|(magic, _)| start.starts_with(magic)) {
            Some((_, what)) => input.error(format_args!("this is {what}; convert it to plain WAV")),
            None if start.is_empty() => input.error("the file is empty"),
            None => input.error("this is not a WAV file"),
        });
    }
    fill(input, &mut [0; 12])?;
    let (whole, mut position) = (number(&start, 4, 4), 4);
    let (mut format, mut long_length) = (None, None);
    for _ in 0..MAX_CHUNKS {
        let mut head = [0; 8];
        fill(input, &mut head)?;
        let length = number(&head, 4, 4);
        position += 8;
        if head.starts_with(b"data") {
            let format = format.ok_or_else(|| {
                input.error("the WAV file has no format chunk before its samples")
            })?;
            let is_unfinished = length == 0 && (whole <= position || is_made_up(whole));
            let length = match long_length {
                Some(long_length) if length == u64::from(UNKNOWN) => {
                    Some(long_length).filter(|&length| length > 0)
                }
                _ => Some(length).filter(|&length| !is_made_up(length) && !is_unfinished),
            };
            return Ok((format, length));
        }
        let mut body = [0; 40];
        let body = &mut body[..length.min(40) as usize];
        fill(input, body)?;
        if head.starts_with(b"fmt ") {
            format =
                Some(Format::parse(body).map_err(|why| {
                    input.error(format_args!("cannot read this WAV file: {why}"))
                })?);
        } else if head.starts_with(b"ds64") && body.len() >= 16 {
            long_length = Some(number(body, 8, 8));
        }
        // A chunk of odd length is followed by a pad byte.
        let padded = length + length % 2;
        let skipped =
            io::copy(&mut input.by_ref().take(padded - body.len() as u64), &mut io::sink());
        skipped.map_err(|failure| Error::io(input.name(), failure))?;
        position += padded;
    }
    Err(input.error(format_args!("the WAV file has no samples in its first {MAX_CHUNKS} chunks")))
}
