//! A generated call, and the canceller's scores on it.

use std::ops::Range;

use adaptive_filters::{Canceller, Mode, Settings, Status};
use eval::echo::synthetic::{convolve, mix, noise, room, speech};
use eval::echo::{erle_db, si_sdr_db};
use numerics::random::Stream;

/// 40 dB below the echo.
pub const BACKGROUND: f64 = 2.5e-4;

pub struct Call {
    pub rate: u32,
    pub stream: Stream,
    pub far: Vec<f32>,
    pub path: Vec<f32>,
    pub echo: Vec<f32>,
    pub near: Vec<f32>,
}

pub struct Outcome {
    rate: u32,
    pub microphone: Vec<f32>,
    pub output: Vec<f32>,
    pub status: Status,
}

impl Call {
    /// The far end talks alone, into a room that rings for 100 ms.
    pub fn new(rate: u32, seconds: f64) -> Self {
        let mut stream = Stream::new(rate.into());
        let (far, path) = (speech(&mut stream, rate, seconds), room(&mut stream, rate, 0.1));
        Self { rate, stream, echo: convolve(&far, &path), near: vec![0.0; far.len()], far, path }
    }

    pub fn at(&self, seconds: f64) -> usize {
        (seconds * f64::from(self.rate)) as usize
    }

    /// The near end talks, as loud as the echo.
    pub fn talk(&mut self, seconds: Range<f64>) {
        let voice = speech(&mut self.stream, self.rate, seconds.end - seconds.start);
        let start = self.at(seconds.start);
        self.near[start..].iter_mut().zip(voice).for_each(|(near, voice)| *near = 0.5 * voice);
    }

    /// From `start` on, the echo comes `milliseconds` later.
    pub fn delay(&mut self, start: f64, milliseconds: f64) {
        let (start, count, length) = (self.at(start), self.at(milliseconds / 1e3), self.echo.len());
        self.echo.splice(start..start, vec![0.0; count]);
        self.echo.truncate(length);
    }

    pub fn microphone(&self) -> Vec<f32> {
        let background = noise(&mut Stream::new(9), self.echo.len(), BACKGROUND);
        mix(&mix(&self.echo, &self.near), &background).iter().map(|x| x.clamp(-1.0, 1.0)).collect()
    }

    pub fn run(&self, mode: Mode) -> Outcome {
        let mut canceller = Canceller::new(&Settings { mode, ..Settings::new(self.rate) }).unwrap();
        let mut output = vec![0.0; self.far.len()];
        canceller.process(&self.far, &self.microphone(), &mut output);
        self.outcome(&canceller, output)
    }

    pub fn outcome(&self, canceller: &Canceller, mut output: Vec<f32>) -> Outcome {
        output.drain(..canceller.latency());
        Outcome {
            rate: self.rate,
            microphone: self.microphone(),
            output,
            status: canceller.status(),
        }
    }
}

impl Outcome {
    pub fn span(&self, seconds: Range<f64>) -> Range<usize> {
        let at = |seconds| self.output.len().min((seconds * f64::from(self.rate)) as usize);
        at(seconds.start)..at(seconds.end)
    }

    #[track_caller]
    pub fn assert_erle(&self, seconds: Range<f64>, least_db: f64) {
        let span = self.span(seconds);
        let erle = erle_db(&self.microphone[span.clone()], &self.output[span]);
        assert!(erle > least_db, "ERLE is {erle:.1} dB at {} Hz; {:?}", self.rate, self.status);
    }

    #[track_caller]
    pub fn assert_sdr(&self, near: &[f32], seconds: Range<f64>, least_db: f64) {
        let span = self.span(seconds);
        let sdr = si_sdr_db(&near[span.clone()], &self.output[span]);
        assert!(sdr > least_db, "the near end is kept at {sdr:.1} dB; {:?}", self.status);
    }
}
