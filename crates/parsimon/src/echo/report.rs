//! The page that shows whether a job worked.

use adaptive_filters::{Canceller, Mode};
use askama::Template;
use eval::echo::ratio_db;
use plot::{Axis, Figure, Panel, Series};

use super::timeline::{Span, Timeline};
use super::{Job, Summary};

/// Levels below this, in dB of full scale, are drawn at it.
const LOWEST_LEVEL: f64 = -100.0;
/// The spans that each point of the ERLE covers, so that it does not flicker with the syllables.
const ERLE_SPANS: usize = 10;
/// An impulse response is drawn by its extremes in this many stretches.
const PATH_STRETCHES: usize = 600;
/// With more loudspeakers and microphones, only the first paths are drawn.
const MAX_PATHS: usize = 4;
const FULL_WIDTH: u32 = 1160;

#[derive(Template)]
#[template(path = "echo.html")]
struct Page<'a> {
    job: &'a Job,
    summary: &'a Summary,
    mode: String,
    /// Each a figure and what it shows.
    figures: [(String, &'static str); 4],
}

pub(super) fn page(
    job: &Job,
    summary: &Summary,
    timeline: &Timeline,
    canceller: &Canceller,
) -> String {
    let mode = match job.mode {
        Mode::Linear => "linear".into(),
        Mode::Suppress { strength } => format!("suppression at strength {strength}"),
    };
    let figures = [
        (
            levels(timeline),
            "Where the far end talks alone, the output should lie far below the microphone.",
        ),
        (
            erle(timeline),
            "Microphone over output energy while the far end plays. It dips when the near end talks, since that voice is kept.",
        ),
        (
            paths(canceller),
            "The response learnt by the end. If it has not died away at the right edge, try a longer --tail-ms.",
        ),
        (
            timing(timeline),
            "The lag of the strongest echo, and how much faster the microphone's clock runs than the loudspeaker's.",
        ),
    ];
    Page { job, summary, mode, figures }.to_string()
}

/// A line through `value` at the end of each span, given the spans so far.
fn over_time(name: &str, timeline: &Timeline, value: impl Fn(&[Span], &Span) -> f64) -> Series {
    let mut frames = 0;
    let points = timeline.spans.iter().enumerate().map(|(index, span)| {
        frames += span.frames;
        (frames as f64 / timeline.rate, value(&timeline.spans[..=index], span))
    });
    Series::line(name, points)
}

fn against_time(axis: Axis, series: Vec<Series>) -> Panel {
    Panel::lines("", Axis::linear("seconds").reaching(0.0), axis, series)
}

fn wide(title: &str, panels: Vec<Panel>) -> String {
    Figure::new(title, panels).with_columns(1).with_panel_width(FULL_WIDTH).to_svg()
}

fn levels(timeline: &Timeline) -> String {
    let series =
        ["far end", "microphone", "output"].into_iter().enumerate().map(|(signal, name)| {
            over_time(name, timeline, |_, span| {
                ratio_db(span.energies[signal], span.frames as f64).max(LOWEST_LEVEL)
            })
        });
    wide("Levels", vec![against_time(Axis::linear("dB of full scale"), series.collect())])
}

fn erle(timeline: &Timeline) -> String {
    let series = over_time("", timeline, |spans, _| {
        let recent = |signal: usize| {
            spans.iter().rev().take(ERLE_SPANS).map(|span| span.playing[signal]).sum()
        };
        if recent(2) > 0.0 { ratio_db(recent(1), recent(2)) } else { f64::NAN }
    });
    wide(
        "Echo return loss enhancement (ERLE)",
        vec![against_time(Axis::linear("dB").reaching(0.0), vec![series])],
    )
}

fn timing(timeline: &Timeline) -> String {
    let delay = over_time("", timeline, |_, span| span.status.delay_ms.unwrap_or(f64::NAN));
    let drift = over_time("", timeline, |_, span| span.status.drift_ppm);
    let panels = vec![
        against_time(Axis::linear("delay, ms").reaching(0.0), vec![delay]),
        against_time(Axis::linear("drift, ppm").reaching(-10.0).reaching(10.0), vec![drift]),
    ];
    Figure::new("Delay and drift", panels).with_panel_width(FULL_WIDTH / 2).to_svg()
}

fn paths(canceller: &Canceller) -> String {
    let settings = canceller.settings();
    let panels = (0..MAX_PATHS.min(settings.microphones * settings.references)).map(|index| {
        let (microphone, reference) = (index / settings.references, index % settings.references);
        let path = canceller.echo_path(microphone, reference);
        let stretch = path.taps.len().div_ceil(PATH_STRETCHES);
        let points = path.taps.chunks(stretch).enumerate().flat_map(|(index, taps)| {
            let lag =
                1000.0 * (path.delay + (index * stretch) as f64) / f64::from(settings.sample_rate);
            [f32::min, f32::max]
                .map(|extreme| (lag, f64::from(taps.iter().copied().fold(taps[0], extreme))))
        });
        let title = format!("loudspeaker {} to microphone {}", reference + 1, microphone + 1);
        Panel::lines(
            title,
            Axis::linear("lag, ms"),
            Axis::linear("gain"),
            vec![Series::line("", points)],
        )
    });
    wide("Echo path", panels.collect())
}
