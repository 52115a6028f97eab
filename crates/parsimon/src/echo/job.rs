//! The loop from files through the canceller to a file.

use std::ops::ControlFlow;
use std::path::PathBuf;

use adaptive_filters::{Canceller, Mode, Settings};
use formats::audio::{Format, Reader, Writer};
use formats::{Input, Output, is_standard_stream};

use super::reference::Reference;
use super::timeline::Timeline;
use super::{Error, Summary, report};

/// The longest shift of the reference: an hour.
const MAX_SHIFT_MS: f64 = 3.6e6;
/// Steps of the timeline in a second, and in a chunk that is read at once.
const STEPS_PER_SECOND: usize = 20;
const STEPS_PER_CHUNK: usize = 10;

/// What to cancel, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    /// What the loudspeakers played. It may differ from the microphone in rate and length.
    pub far: PathBuf,
    /// What the microphones recorded.
    pub microphone: PathBuf,
    /// Gets the microphone's length, rate and format, and is aligned with it.
    pub output: PathBuf,
    /// Where to write a page that plots the levels, ERLE and the echo path.
    pub report: Option<PathBuf>,
    /// How long the echo rings on.
    pub tail_ms: u32,
    /// Whether to suppress the residual echo.
    pub mode: Mode,
    /// How much later than the microphone's the far file starts; negative if it starts earlier.
    pub far_start_ms: f64,
}

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The audio done so far.
    pub seconds: f64,
    /// The audio in all, unless the microphone comes from a pipe that does not say.
    pub total_seconds: Option<f64>,
}

impl Job {
    /// A job with the default tail and mode, and no report.
    pub fn new(
        far: impl Into<PathBuf>,
        microphone: impl Into<PathBuf>,
        output: impl Into<PathBuf>,
    ) -> Self {
        Self {
            far: far.into(),
            microphone: microphone.into(),
            output: output.into(),
            report: None,
            tail_ms: Settings::DEFAULT_TAIL_MS,
            mode: Mode::default(),
            far_start_ms: 0.0,
        }
    }

    /// Runs the job, telling `observe` of every half second of audio.
    ///
    /// # Errors
    /// If a file cannot be read or written, an output is also an input, a setting is out of range,
    /// or `observe` breaks.
    pub fn run(
        &self,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Summary, Error> {
        self.check()?;
        let far = Reader::new(Input::open(&self.far)?)?;
        let mut microphone = Reader::new(Input::open(&self.microphone)?)?;
        let mut canceller = self.canceller(&far, &microphone)?;
        let format @ Format { sample_rate, channels, .. } = microphone.format();
        let references = far.format().channels;
        let mut reference = Reference::new(far, sample_rate, self.far_start_ms)?;
        let inputs = [self.far.as_path(), &self.microphone];
        let page = self.report.as_ref().map(|path| Output::create(path, &inputs)).transpose()?;
        let mut writer =
            Writer::new(Output::create(&self.output, &inputs)?, format, microphone.frames())?;

        let step = sample_rate as usize / STEPS_PER_SECOND;
        let (chunk, latency) = (STEPS_PER_CHUNK * step, canceller.latency());
        let mut timeline = Timeline::new(sample_rate);
        let (mut played, mut cleaned) =
            (vec![0.0; chunk * references], vec![0.0; chunk * channels]);
        // Input runs ahead of output by the latency: `heard` starts with the frames now due out.
        let (mut heard, lead) = (vec![0.0; (latency + chunk) * channels], latency * channels);
        let mut pending = microphone.read(&mut heard[..lead])?;
        reference.read(&mut played[..latency * references])?;
        canceller.process(&played[..latency * references], &heard[..lead], &mut cleaned[..lead]);
        while pending > 0 {
            let fresh = microphone.read(&mut heard[lead..])?;
            heard[lead + fresh * channels..].fill(0.0);
            reference.read(&mut played)?;
            let due = chunk.min(pending + fresh);
            for start in (0..due).step_by(step) {
                let end = due.min(start + step);
                let (played, span) = (
                    &played[start * references..end * references],
                    start * channels..end * channels,
                );
                canceller.process(played, &heard[lead..][span.clone()], &mut cleaned[span.clone()]);
                timeline.add(
                    end - start,
                    [played, &heard[span.clone()], &cleaned[span]],
                    canceller.status(),
                );
            }
            writer.write(&cleaned[..due * channels])?;
            heard.copy_within(chunk * channels.., 0);
            pending = pending + fresh - due;
            let total_seconds =
                microphone.frames().map(|frames| frames as f64 / f64::from(sample_rate));
            if observe(Progress { seconds: timeline.seconds(), total_seconds }).is_break() {
                return Err(Error::Stopped);
            }
        }

        let summary = Summary::new(&timeline, canceller.status());
        if let Some(mut page) = page {
            page.put(report::page(self, &summary, &timeline, &canceller))?;
            page.finish()?;
        }
        writer.finish()?;
        Ok(summary)
    }

    fn check(&self) -> Result<(), Error> {
        if !(-MAX_SHIFT_MS..=MAX_SHIFT_MS).contains(&self.far_start_ms) {
            let (name, range) =
                ("the start of the far file", "within 3600000 ms of the microphone's");
            return Err(adaptive_filters::Error::OutOfRange {
                name,
                value: self.far_start_ms,
                range,
            }
            .into());
        }
        if is_standard_stream(&self.far) && is_standard_stream(&self.microphone) {
            return Err(formats::Error::invalid(
                "standard input",
                "it can be only one of the two inputs",
            )
            .into());
        }
        let outputs: Vec<_> =
            self.report.iter().chain([&self.output]).map(PathBuf::as_path).collect();
        Ok(Output::check_all(&outputs, &[&self.far, &self.microphone])?)
    }

    /// A canceller for these files. What it refuses of a file is blamed on that file.
    fn canceller(&self, far: &Reader, microphone: &Reader) -> Result<Canceller, Error> {
        let Format { sample_rate, channels: microphones, .. } = microphone.format();
        let settings = Settings { microphones, ..Settings::new(sample_rate) };
        settings.check().map_err(|refusal| microphone.error(refusal))?;
        let settings = Settings { references: far.format().channels, ..settings };
        settings.check().map_err(|refusal| far.error(refusal))?;
        Ok(Canceller::new(&Settings { tail_ms: self.tail_ms, mode: self.mode, ..settings })?)
    }
}
