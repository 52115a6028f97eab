//! The reference as the filters see it: delayed, bent like the loudspeaker, and transformed.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};

use super::history::History;
use super::loudspeaker::{BENDS, Loudspeaker};
use super::settings::{LOOKAHEAD, Layout, RATIO};
use super::signal::{Emphasis, energy, peak, slide};
use crate::spectrum::Frames;
use crate::transform::Transform;

/// The FFTs of both block sizes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Transforms {
    pub short: Transform,
    pub long: Transform,
}

/// The latest two long blocks of one signal, pre-emphasised.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Track {
    frame: Vec<f32>,
    last: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Reference {
    layout: Layout,
    emphasis: Emphasis,
    pub history: History,
    pub loudspeaker: Loudspeaker,
    /// For each channel, what the loudspeaker emits and then each bend of what it was sent.
    tracks: Vec<[Track; 1 + BENDS]>,
    pub short: Frames,
    pub long: Frames,
    /// The long frames of each bend.
    pub bends: [Frames; BENDS],
    /// The energy of the latest short block.
    pub energy: f32,
    sent: Vec<f32>,
    bent: Vec<f32>,
}

impl Reference {
    /// `reach` is how far behind the newest frame a block may end.
    pub fn new(layout: Layout, reach: usize) -> Self {
        let Layout { block, partitions, references, rate } = layout;
        let long = Frames::new(layout.long_block(), partitions, references);
        let track = Track { frame: vec![0.0; 2 * layout.long_block()], last: 0.0 };
        Self {
            layout,
            emphasis: Emphasis::new(rate),
            history: History::new(
                references,
                reach + layout.taps() + 2 * layout.long_block(),
                block,
            ),
            loudspeaker: Loudspeaker::default(),
            tracks: vec![std::array::from_fn(|_| track.clone()); references],
            short: Frames::new(block, RATIO * partitions, references),
            bends: std::array::from_fn(|_| long.clone()),
            long,
            energy: 0.0,
            sent: vec![0.0; block],
            bent: vec![0.0; block + 1],
        }
    }

    /// Takes in the short block that ends `delay` before frame `end`. It is number `phase` of its
    /// long block.
    #[simd]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        transforms: &mut Transforms,
        end: i64,
        delay: f64,
        phase: usize,
    ) {
        let (block, long_block) = (self.layout.block, self.layout.long_block());
        let filled = long_block + (phase + 1) * block;
        self.short.advance();
        self.energy = 0.0;
        for (channel, tracks) in self.tracks.iter_mut().enumerate() {
            self.history.read(simd, channel, end - LOOKAHEAD as i64, delay, &mut self.sent);
            self.loudspeaker.note_peak(peak(simd, &self.sent));
            for (index, track) in tracks.iter_mut().enumerate() {
                if phase == 0 {
                    slide(&mut track.frame, long_block);
                }
                self.bent[0] = track.last;
                self.loudspeaker.shape(index.checked_sub(1), &self.sent, &mut self.bent[1..]);
                track.last = self.bent[block];
                self.emphasis.apply(&self.bent, &mut track.frame[filled - block..filled]);
            }
            let frame = &tracks[0].frame[filled - 2 * block..filled];
            self.energy += energy(simd, &frame[block..]);
            transforms.short.of_frame(simd, frame, self.short.newest(channel));
        }
        if phase == RATIO - 1 {
            for (index, frames) in [&mut self.long].into_iter().chain(&mut self.bends).enumerate() {
                frames.advance();
                for (channel, tracks) in self.tracks.iter().enumerate() {
                    transforms.long.of_frame(simd, &tracks[index].frame, frames.newest(channel));
                }
            }
        }
    }

    /// Recomputes every frame as if the delay had always been `delay`. A long block ends at `end`.
    pub fn rebuild<S: Simd>(&mut self, simd: S, transforms: &mut Transforms, end: i64, delay: f64) {
        let blocks = RATIO * (self.layout.partitions + 1);
        for index in 0..blocks {
            let back = (blocks - 1 - index) * self.layout.block;
            self.advance(simd, transforms, end - back as i64, delay, index % RATIO);
        }
    }
}
