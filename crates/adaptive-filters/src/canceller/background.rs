//! The power of the background noise in each bin, from the moments when nothing else is heard.

use fearless_simd::{f32x16, prelude::*};
use numerics::simd::{Block, flat};
use serde::{Deserialize, Serialize};

use super::signal::TINY;
use crate::spectrum::Bins;

/// What remains of the smoothed power after a block.
const LEVEL_MEMORY: f32 = 0.85;
/// How fast its minimum creeps up: 2 dB a second.
const MINIMUM_RISE: f32 = 0.004;
/// A bin that has not been quiet for this many blocks rises twice as fast, and ever faster after.
const PATIENCE: f32 = 400.0;
/// A bin is quiet below this many times its minimum.
const QUIET_RATIO: f32 = 4.0;
/// How far a quiet block moves the estimate, and its limit relative to the minimum.
const NOISE_STEP: f32 = 0.02;
const NOISE_CEILING: f32 = 3.0;
/// The blocks of sound until the analysis window is full, and until the level has settled.
const FILLING: u32 = 4;
const SETTLING: u32 = 12;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Tracker {
    level: Block,
    minimum: Block,
    loud_blocks: Block,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Background {
    pub power: Vec<Block>,
    trackers: Vec<Tracker>,
    blocks: u32,
}

impl Background {
    pub fn new(width: usize) -> Self {
        Self {
            power: vec![Block::ZERO; width],
            trackers: vec![Tracker::default(); width],
            blocks: 0,
        }
    }

    #[inline(always)]
    pub fn follow<S: Simd>(&mut self, simd: S, errors: &[Bins]) {
        let memory = if self.blocks < FILLING { 0.0 } else { LEVEL_MEMORY };
        for ((noise, tracker), error) in self.power.iter_mut().zip(&mut self.trackers).zip(errors) {
            let power = error.load(simd).power() + TINY;
            let level = power + (tracker.level.load(simd) - power) * memory;
            tracker.level.store(level);
            if self.blocks < SETTLING {
                (tracker.minimum, *noise) = (tracker.level, tracker.level);
            }
            let overdue = tracker.loud_blocks.load(simd) * (1.0 / PATIENCE);
            let rise = (overdue * overdue * overdue + 1.0) * MINIMUM_RISE + 1.0;
            let minimum = (tracker.minimum.load(simd) * rise).min(level);
            tracker.minimum.store(minimum);

            let (quiet, old) = (level.simd_lt(minimum * QUIET_RATIO), noise.load(simd));
            let loud_blocks = tracker.loud_blocks.load(simd) + 1.0;
            tracker.loud_blocks.store(quiet.select(f32x16::splat(simd, 0.0), loud_blocks));
            let new = quiet.select(old + (power - old) * NOISE_STEP, old);
            noise.store(new.min(minimum * NOISE_CEILING));
        }
        // The zeros that many recordings start with say nothing about the room.
        if self.blocks < SETTLING && flat(&self.power).iter().any(|&power| power > 2.0 * TINY) {
            self.blocks += 1;
        }
    }
}
