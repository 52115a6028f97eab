//! `parsimon echo`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use parsimon::adaptive_filters::{Mode, Settings};
use parsimon::echo::{Job, Progress};

use crate::terminal;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "The files are WAV: PCM of 8 to 32 bits, float or G.711. One input, and the output, may be - for a pipe. \
Put -- before names that start with a dash."
)]
pub(crate) struct Arguments {
    /// What the loudspeaker played; any rate and length
    #[arg(value_name = "FAR.wav")]
    far: PathBuf,
    /// What the microphone recorded
    #[arg(value_name = "MIC.wav")]
    microphone: PathBuf,
    /// The microphone without the echo, in the same length, rate and format
    #[arg(value_name = "OUT.wav")]
    output: PathBuf,
    /// How long the echo rings on, up to 2000; its delay is found separately
    #[arg(long, value_name = "N", default_value_t = Settings::DEFAULT_TAIL_MS)]
    tail_ms: u32,
    /// Only subtract the predicted echo, and leave the near end and its background untouched
    #[arg(long)]
    linear: bool,
    /// How hard to suppress the echo that is left: 0 spares the near talker most, 1 removes most
    #[arg(long, value_name = "S", default_value_t = Mode::DEFAULT_STRENGTH, conflicts_with = "linear", allow_negative_numbers = true)]
    strength: f32,
    /// How much later than MIC.wav the recording in FAR.wav starts; negative if earlier
    #[arg(long, value_name = "N", default_value_t = 0.0, allow_negative_numbers = true)]
    far_start_ms: f64,
    /// Write a page that plots the levels, ERLE and the echo path
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Arguments { far, microphone, output, tail_ms, linear, strength, far_start_ms, report } =
        arguments;
    let mode = if linear { Mode::Linear } else { Mode::Suppress { strength } };
    let job = Job { far, microphone, output, report, tail_ms, mode, far_start_ms };
    terminal::catch_interrupt()?;
    let line = terminal::status_line();
    let outcome = job.run(|Progress { seconds, total_seconds }| {
        let total = total_seconds.map(|total| format!(" of {total:.0}")).unwrap_or_default();
        line.set_message(format!("{seconds:.0}{total} seconds"));
        if terminal::was_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    line.finish_and_clear();
    let summary = outcome?;
    terminal::say(summary);
    if let Some(warning) = summary.warning() {
        terminal::say(format_args!("warning: {warning}"));
    }
    Ok(())
}
