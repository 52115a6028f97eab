//! Levels and status over time, in a bounded number of spans.

use adaptive_filters::Status;
use eval::echo::energy;

/// When there are this many spans, neighbours are merged.
const MAX_SPANS: usize = 800;
/// The mean square, −60 dB of full scale, above which the far end counts as playing.
const PLAYING: f64 = 1e-6;

/// Energies per channel of the far end, the microphone and the output.
pub(super) type Energies = [f64; 3];

fn sum(a: Energies, b: Energies) -> Energies {
    std::array::from_fn(|signal| a[signal] + b[signal])
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub frames: usize,
    pub energies: Energies,
    /// The part of those from while the far end played.
    pub playing: Energies,
    /// At the end of the span.
    pub status: Status,
}

impl Span {
    fn followed_by(self, next: Self) -> Self {
        Self {
            frames: self.frames + next.frames,
            energies: sum(self.energies, next.energies),
            playing: sum(self.playing, next.playing),
            status: next.status,
        }
    }
}

#[derive(Debug)]
pub(super) struct Timeline {
    pub rate: f64,
    pub spans: Vec<Span>,
    steps: usize,
    steps_per_span: usize,
}

impl Timeline {
    pub fn new(rate: u32) -> Self {
        Self {
            rate: rate.into(),
            spans: Vec::with_capacity(MAX_SPANS),
            steps: 0,
            steps_per_span: 1,
        }
    }

    /// Appends a step of `frames` frames of the far end, the microphone and the output.
    pub fn add(&mut self, frames: usize, signals: [&[f32]; 3], status: Status) {
        let energies =
            signals.map(|samples| energy(samples) * frames as f64 / samples.len() as f64);
        let playing = if energies[0] > PLAYING * frames as f64 { energies } else { [0.0; 3] };
        let step = Span { frames, energies, playing, status };
        if self.steps == MAX_SPANS * self.steps_per_span {
            self.spans = self
                .spans
                .as_chunks()
                .0
                .iter()
                .map(|&[first, second]| Span::followed_by(first, second))
                .collect();
            self.steps_per_span *= 2;
        }
        match self.spans.last_mut() {
            Some(last) if !self.steps.is_multiple_of(self.steps_per_span) => {
                *last = last.followed_by(step)
            }
            _ => self.spans.push(step),
        }
        self.steps += 1;
    }

    pub fn seconds(&self) -> f64 {
        self.spans.iter().map(|span| span.frames).sum::<usize>() as f64 / self.rate
    }

    /// The energies from all the time that the far end played.
    pub fn playing(&self) -> Energies {
        self.spans.iter().fold([0.0; 3], |total, span| sum(total, span.playing))
    }
}
