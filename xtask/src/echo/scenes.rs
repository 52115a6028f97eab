//! Talkers and echo paths, real or generated, and the trials made of them.

use std::f64::consts::PI;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use eval::echo::energy;
use eval::echo::synthetic::{convolve, mix, noise, room, speech};
use formats::Input;
use formats::audio::Reader;
use numerics::math::{cos, sin};
use numerics::random::Stream;

use crate::Context;

const RATE: u32 = 8000;
/// The amplitude of the noise relative to the echo's: an SNR of 20 dB.
const NOISE: f64 = 0.1;
/// The trials numbered below this are kept for tuning.
pub(super) const TUNING_TRIALS: u64 = 2;

pub(super) struct Scenes {
    pub name: &'static str,
    pub title: &'static str,
    pub data: String,
    pub taps: usize,
    pub tuning_trials: u64,
    samples: usize,
    /// Recorded talkers. Without any, each trial generates one.
    voices: Vec<Vec<f32>>,
    paths: Vec<Vec<f32>>,
    /// The range of the flat delay, as a share of the taps.
    delays: (f64, f64),
}

pub(super) struct Trial {
    pub far: Vec<f32>,
    pub microphone: Vec<f32>,
    pub path: Vec<f64>,
}

impl Scenes {
    /// Short paths after 5 to 60 ms of flat delay, as in a telephone line.
    pub fn hybrids(context: &Context) -> anyhow::Result<Self> {
        let mut scenes = Self::without_paths(context, "line", "telephone hybrids", (0.04, 0.47))?;
        if let Some(folder) = context.find("echo/g168") {
            scenes.paths = files(&folder, "txt")?
                .iter()
                .map(|file| read_numbers(file))
                .collect::<Result<_, _>>()?;
            scenes.data += " through the G.168 hybrids";
        } else {
            let seconds = 0.1 * scenes.taps as f64 / f64::from(RATE) + 0.003;
            scenes.paths = [0, 1].map(|seed| room(&mut Stream::new(seed), RATE, seconds)).into();
            scenes.data += " through generated hybrids";
        }
        Ok(scenes)
    }

    /// A path that fills the filter.
    pub fn room(context: &Context) -> anyhow::Result<Self> {
        let mut scenes = Self::without_paths(context, "room", "a room", (0.0, 0.0))?;
        if let Some(file) = context.find("echo/rir/mit_livingroom.wav") {
            scenes.paths.push(read_audio(&file)?);
            scenes.data += " in a living room of the MIT survey";
        } else {
            scenes.paths.push(room(
                &mut Stream::new(0),
                RATE,
                1.5 * scenes.taps as f64 / f64::from(RATE),
            ));
            scenes.data += " in a generated room";
        }
        Ok(scenes)
    }

    fn without_paths(
        context: &Context,
        name: &'static str,
        title: &'static str,
        delays: (f64, f64),
    ) -> anyhow::Result<Self> {
        let recorded =
            context.find("echo/speech8k").map(|folder| files(&folder, "wav")).transpose()?;
        let (data, taps, samples, tuning_trials) = match recorded {
            Some(_) => ("LibriSpeech", 1024, 48_000, TUNING_TRIALS),
            None if context.is_small() => ("generated speech", 128, 3200, 1),
            None => ("generated speech", 1024, 16_000, 1),
        };
        let mut voices = Vec::new();
        for file in recorded.unwrap_or_default() {
            let voice = read_audio(&file)?;
            ensure!(voice.len() > samples, "{} holds fewer than {samples} samples", file.display());
            voices.push(voice);
        }
        let (data, paths) = (data.into(), Vec::new());
        Ok(Self { name, title, data, taps, tuning_trials, samples, voices, paths, delays })
    }

    pub fn paths(&self) -> usize {
        self.paths.len()
    }

    /// Trials take the talkers and the paths in turn, each with its own excerpt, delay and noise.
    pub fn trial(&self, number: u64) -> Trial {
        let mut stream = Stream::new(number);
        let far = match self.voices.iter().cycle().nth(3 * number as usize) {
            Some(voice) => {
                voice[stream.below(voice.len() - self.samples)..][..self.samples].to_vec()
            }
            None => speech(&mut stream, RATE, self.samples as f64 / f64::from(RATE)),
        };
        let delay = stream.between(self.delays.0, self.delays.1) * self.taps as f64;
        let mut path = vec![0.0; delay as usize];
        path.extend(&self.paths[number as usize % self.paths.len()]);
        path.resize(self.taps, 0.0);
        let norm = energy(&path).sqrt() as f32;
        path.iter_mut().for_each(|tap| *tap /= norm);
        let echo = convolve(&far, &path);
        let level = NOISE * (energy(&echo) / echo.len() as f64).sqrt();
        let microphone = mix(&echo, &noise(&mut stream, echo.len(), level));
        Trial { far, microphone, path: path.into_iter().map(f64::from).collect() }
    }
}

fn files(folder: &Path, extension: &str) -> anyhow::Result<Vec<PathBuf>> {
    let mut files =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|own| own == extension));
    ensure!(!files.is_empty(), "{} holds no .{extension} files", folder.display());
    files.sort();
    Ok(files)
}

/// One number a line, apart from comments.
fn read_numbers(file: &Path) -> anyhow::Result<Vec<f32>> {
    let text = fs::read_to_string(file)?;
    let lines =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines
        .map(|line| line.parse().with_context(|| format!("{}: {line:?}", file.display())))
        .collect()
}

/// Mono audio at [`RATE`]. A windowed sinc decimates it, since an FFT's bits vary by processor.
fn read_audio(file: &Path) -> anyhow::Result<Vec<f32>> {
    const HALF_WIDTH: usize = 16;
    let mut reader = Reader::new(Input::open(file)?)?;
    let (format, samples) = (reader.format(), reader.read_all()?);
    let is_usable = format.channels == 1 && format.sample_rate.is_multiple_of(RATE);
    ensure!(is_usable, "{} must be mono, at a multiple of {RATE} Hz", file.display());
    let ratio = (format.sample_rate / RATE) as usize;
    if ratio == 1 {
        return Ok(samples);
    }
    let tap = |index: usize| {
        let angle = PI * ((index as f64 + 0.5) / ratio as f64 - HALF_WIDTH as f64);
        (sin(angle) / angle * (0.5 + 0.5 * cos(angle / HALF_WIDTH as f64)) / ratio as f64) as f32
    };
    let low_pass: Vec<f32> = (0..2 * HALF_WIDTH * ratio).map(tap).collect();
    Ok(convolve(&samples, &low_pass).into_iter().step_by(ratio).collect())
}
