//! The canceller's work on one short block, for all channels.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};

use super::alignment::{Alignment, MAX_DELAY_MS, Parts};
use super::clock::Timing;
use super::finder::{Finder, LOOK_EVERY};
use super::loudspeaker::Evidence;
use super::microphone::Microphone;
use super::reference::{Reference, Transforms};
use super::settings::{GRAIN, Layout, RATIO, Settings};
use super::signal::energy;
use super::status::Meter;

/// How far playback may run ahead of capture before the two are paired afresh.
const MAX_BACKLOG_MS: f32 = 500.0;
/// A backlog that never falls below this, over [`BACKLOG_BLOCKS`], is not jitter.
const STANDING_BACKLOG_MS: f32 = 4.0;
const BACKLOG_BLOCKS: usize = 4 * LOOK_EVERY;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Engine {
    pub layout: Layout,
    transforms: Transforms,
    pub reference: Reference,
    pub microphones: Vec<Microphone>,
    pub alignment: Alignment,
    pub meter: Meter,
    finder: Finder,
    /// The number of the next block, modulo [`BACKLOG_BLOCKS`].
    count: usize,
    least_backlog: i64,
    is_starved: bool,
    scratch: Vec<f32>,
}

impl Engine {
    pub fn new(settings: &Settings, layout: Layout) -> Self {
        let reach = layout.samples_in(MAX_DELAY_MS + MAX_BACKLOG_MS) as usize;
        Self {
            layout,
            transforms: Transforms { short: layout.block.into(), long: layout.long_block().into() },
            reference: Reference::new(layout, reach),
            microphones: vec![Microphone::new(layout, settings.mode); settings.microphones],
            alignment: Alignment::new(layout, settings.microphones),
            meter: Meter::default(),
            finder: Finder::new(),
            count: 0,
            least_backlog: i64::MAX,
            is_starved: false,
            scratch: vec![0.0; layout.block],
        }
    }

    /// Turns the full input block of every microphone into its output block.
    #[simd]
    pub fn step<S: Simd>(&mut self, simd: S) {
        let (phase, since_look) = (self.count % RATIO, self.count % LOOK_EVERY);
        self.count = (self.count + 1) % BACKLOG_BLOCKS;
        self.pair_streams();
        let Self { transforms, reference, microphones, alignment, finder, layout, .. } = self;
        alignment.delay += alignment.clock.drift * layout.block as f64;
        reference.advance(simd, transforms, alignment.end, alignment.delay, phase);
        for channel in 0..layout.references {
            reference.history.copy(channel, alignment.end, &mut self.scratch);
            finder.add_played(since_look, &self.scratch);
        }
        let (mut before, mut after) = (0.0, 0.0);
        for microphone in &mut *microphones {
            finder.add_heard(since_look, &microphone.input[layout.block..]);
            microphone.step(simd, transforms, reference, phase, alignment.lead.is_some());
            before += energy(simd, microphone.source());
            after += energy(simd, &microphone.output);
            microphone.finish_block();
        }
        if microphones[0].path.is_audible() {
            self.meter.add(before, after);
        }
        if phase == RATIO - 1 {
            self.learn(simd, since_look == LOOK_EVERY - 1);
        }
    }

    /// The work between two long blocks.
    #[inline(always)]
    fn learn<S: Simd>(&mut self, simd: S, is_time_to_look: bool) {
        let Self { transforms, reference, microphones, alignment, layout, .. } = self;
        let (mut timing, mut curve) = (Timing::default(), Evidence::default());
        let is_found = alignment.lead.is_some();
        let is_live = |microphone: &Microphone| !(is_found && microphone.was_muted());
        let is_audible = microphones[0].path.is_audible() && microphones.iter().any(is_live);
        for Microphone { path, .. } in microphones.iter_mut().filter(|one| is_live(one)) {
            path.observe(simd, transforms, reference);
            if is_audible {
                path.precise.testify(simd, reference, &mut timing, &mut curve);
            }
            path.learn(simd, transforms, reference);
            if is_time_to_look {
                path.study_room(simd);
            }
        }
        if is_audible {
            reference.loudspeaker.learn(&curve);
            alignment.delay += alignment.clock.correct(timing, layout.rate, layout.long_block());
        }
        let mut parts = Parts { transforms, reference, microphones };
        if is_time_to_look && let Some(lag) = self.finder.look(simd, is_found) {
            parts.microphones.iter_mut().for_each(|microphone| microphone.path.confirm());
            alignment.follow(simd, &mut parts, (lag * (layout.block / GRAIN) as isize) as f64);
        }
        alignment.confine(simd, &mut parts);
        for Microphone { path, .. } in microphones {
            path.precise.prepare(simd, transforms, reference);
        }
    }

    /// Picks the reference frames that go with this block.
    ///
    /// When the two sides are fed in step, those are the newest. On two threads the supply is
    /// uneven, and the pairing settles on the newest frames that have always arrived in time.
    fn pair_streams(&mut self) {
        let Self { alignment, reference: Reference { history, .. }, layout, .. } = self;
        alignment.end += layout.block as i64;
        let backlog = history.written() - alignment.end;
        self.least_backlog = self.least_backlog.min(backlog);
        let was_starved = std::mem::take(&mut self.is_starved);
        if backlog < 0 {
            // The delay is a reserve of frames. Beyond it, the loudspeaker has nothing to play.
            let borrowed = (-backlog).min(alignment.delay as i64);
            alignment.slip(-borrowed);
            history.push_silence((-backlog - borrowed) as usize);
            self.is_starved = borrowed < -backlog;
            self.meter.gaps += u64::from(self.is_starved && !was_starved);
            if borrowed > 0 {
                self.finder.forget();
            }
        } else if backlog as f64 > layout.samples_in(MAX_BACKLOG_MS) {
            // Capture stalled or started late: the frames in between were never recorded.
            alignment.end += backlog;
            self.least_backlog = 0;
            self.meter.gaps += 1;
            self.finder.forget();
        }
        if self.count == 0 {
            let standing = std::mem::replace(&mut self.least_backlog, i64::MAX);
            if standing as f64 > layout.samples_in(STANDING_BACKLOG_MS) {
                alignment.slip(standing);
                self.finder.forget();
            }
        }
    }

    /// The precise filter's response from one loudspeaker to one microphone.
    pub fn echo_path<S: Simd>(&self, simd: S, microphone: usize, reference: usize) -> Vec<f32> {
        let length = self.layout.taps();
        let mut taps = vec![0.0; self.layout.references * length];
        let filter = &self.microphones[microphone].path.precise.filter;
        filter.write_taps(simd, &mut self.transforms.long.clone(), &mut taps);
        let gain = self.reference.loudspeaker.gain();
        taps[reference * length..][..length].iter().map(|tap| tap * gain).collect()
    }
}
