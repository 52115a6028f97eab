//! WAV files as recorders write them, and as accidents leave them.

use std::fs;

use formats::audio::{Encoding, Format, Reader, Writer};
use formats::{Input, Output, Result};
use numerics::random::Stream;

const SAMPLES: [i16; 4] = [0, 16_384, -32_768, 8192];
const VALUES: [f32; 4] = [0.0, 0.5, -1.0, 0.25];
const ENCODINGS: [Encoding; 8] = [
    Encoding::Unsigned8,
    Encoding::Int16,
    Encoding::Int24,
    Encoding::Int32,
    Encoding::Float32,
    Encoding::Float64,
    Encoding::ALaw,
    Encoding::MuLaw,
];

fn read(bytes: &[u8]) -> Result<(Format, Vec<f32>)> {
    let mut reader = Reader::new(Input::from_bytes("call.wav", bytes))?;
    Ok((reader.format(), reader.read_all()?))
}

fn written(format: Format, samples: &[f32]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.wav");
    let mut writer = Writer::new(Output::create(&path, &[]).unwrap(), format, None).unwrap();
    writer.write(samples).unwrap();
    writer.finish().unwrap();
    fs::read(path).unwrap()
}

fn chunk(name: &[u8], length: u32, body: &[u8]) -> Vec<u8> {
    [name, &length.to_le_bytes(), body].concat()
}

/// The format chunk of mono audio at 8 kHz, padded with zeros to `length`.
fn format_chunk(tag: u16, bits: u16, length: u32) -> Vec<u8> {
    let words = [tag, 1, 8000, 0, 1000 * bits, 0, bits / 8, bits];
    let mut body = words.map(u16::to_le_bytes).concat();
    body.resize(length as usize, 0);
    chunk(b"fmt ", length, &body)
}

fn data(length: u32) -> Vec<u8> {
    chunk(b"data", length, &SAMPLES.map(i16::to_le_bytes).concat())
}

fn riff(chunks: &[Vec<u8>]) -> Vec<u8> {
    let body = [b"WAVE".to_vec(), chunks.concat()].concat();
    chunk(b"RIFF", body.len() as u32, &body)
}

#[test]
fn every_encoding_returns_what_was_written() {
    let samples: Vec<f32> = (0..999).map(|index| 0.9 * (index as f32).sin()).collect();
    for (encoding, tolerance) in
        ENCODINGS.into_iter().zip([4e-3, 2e-5, 1e-7, 1e-9, 0.0, 0.0, 0.016, 0.016])
    {
        for channel_mask in [None, Some(7)] {
            let format = Format { channel_mask, ..Format::new(44_100, 3, encoding) };
            let (found, values) = read(&written(format, &samples)).unwrap();
            assert_eq!((found, values.len()), (format, samples.len()));
            assert!(values.iter().zip(&samples).all(|(a, b)| (a - b).abs() <= tolerance));
        }
    }
}

#[test]
fn hound_reads_our_integers_and_they_saturate() {
    for (encoding, bits) in ENCODINGS.into_iter().zip([8, 16, 24, 32]) {
        let bytes = written(Format::new(8000, 1, encoding), &[0.5, 3.0, -3.0]);
        let samples = hound::WavReader::new(&bytes[..]).unwrap().into_samples::<i32>();
        let samples: Vec<_> = samples.map(Result::unwrap).collect();
        assert_eq!(samples, [1 << 30, i32::MAX, i32::MIN].map(|sample| sample >> (32 - bits)));
    }
}

#[test]
fn g711_codes_have_their_standard_values() {
    let codes = chunk(b"data", 4, &[0xd5, 0xaa, 0xff, 0x00]);
    for (tag, values) in
        [(6, [8.0, 32_256.0, 848.0, -5504.0]), (7, [716.0, 5372.0, 0.0, -32_124.0])]
    {
        let (_, samples) = read(&riff(&[format_chunk(tag, 8, 18), codes.clone()])).unwrap();
        assert_eq!(samples, values.map(|value| value / 32_768.0));
    }
}

#[test]
fn unusual_but_playable_headers_are_read() {
    let plain = format_chunk(1, 16, 16);
    let mut files =
        Vec::from([18, 40, 50].map(|length| riff(&[format_chunk(1, 16, length), data(8)])));
    files.push(riff(&[
        chunk(b"JUNK", 3, b"odd\0"),
        plain.clone(),
        data(8),
        chunk(b"LIST", 2, b"no"),
    ]));
    let lengths = [80, 8, 4].map(u64::to_le_bytes).concat();
    let long = riff(&[chunk(b"ds64", 24, &lengths), plain.clone(), data(u32::MAX), data(8)]);
    files.push([b"RF64", &long[4..]].concat());
    for length in [0, 0x7fff_f000, u32::MAX] {
        files.push(chunk(
            b"RIFF",
            length,
            &[b"WAVE".to_vec(), plain.clone(), data(length)].concat(),
        ));
    }
    for file in files {
        assert_eq!(read(&file).unwrap().1, VALUES);
    }
}

#[test]
fn a_broken_file_is_refused_with_its_name_and_the_cause() {
    let not_a_number = chunk(b"data", 4, &f32::NAN.to_le_bytes());
    for (file, cause) in [
        (Vec::new(), "empty"),
        (b"fLaC and so on".to_vec(), "FLAC"),
        (riff(&[data(8)]), "no format chunk"),
        (riff(&[format_chunk(2, 4, 20), data(8)]), "save it as PCM"),
        (riff(&[format_chunk(1, 16, 16), data(4_000_000_000)]), "cut short"),
        (riff(&[chunk(b"LIST", u32::MAX, b"endless")]), "ends before"),
        (riff(&[format_chunk(3, 32, 18), not_a_number]), "is NaN"),
    ] {
        let message = read(&file).unwrap_err().to_string();
        assert!(message.contains("call.wav") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let file = written(Format::new(8000, 2, Encoding::Int24), &VALUES);
    assert!((0..file.len()).all(|length| read(&file[..length]).is_err()));
}

/// `PROPTEST_CASES` lengthens the run.
#[test]
fn damage_gives_an_error_or_finite_whole_frames() {
    let rounds = std::env::var("PROPTEST_CASES").map_or(20_000, |rounds| rounds.parse().unwrap());
    let files = ENCODINGS.map(|encoding| {
        let channel_mask = (encoding.size() % 2 == 1).then_some(3);
        written(Format { channel_mask, ..Format::new(8000, 2, encoding) }, &VALUES.repeat(4))
    });
    let pieces: [&[u8]; 7] =
        [b"RF64", b"ds64", b"data", b"fmt ", &[0; 4], &[0xff; 4], b"\xfe\xff\x01\0"];
    let mut stream = Stream::new(rounds);
    for _ in 0..rounds {
        let mut file = files[stream.below(files.len())].clone();
        for _ in 0..=stream.below(4) {
            let start = stream.below(file.len());
            let end = file.len().min(start + 4 * stream.below(2));
            match stream.below(3) {
                0 => drop(file.splice(start..end, pieces[stream.below(7)].iter().copied())),
                _ => file[start] = stream.bits() as u8,
            }
        }
        if let Ok((format, samples)) = read(&file) {
            assert!(samples.len().is_multiple_of(format.channels) && samples.len() <= file.len());
            assert!(samples.iter().all(|sample| sample.is_finite()));
        }
    }
}
