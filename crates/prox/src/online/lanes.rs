//! Several settings of several outputs, side by side in vectors.

use fearless_simd::{f32x16, prelude::*};
use numerics::simd::{Block, LANES, blocks_for, flat, flat_mut};
use serde::{Deserialize, Serialize};

/// Lane `output · settings + setting` belongs to one setting of one output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Lanes {
    pub outputs: usize,
    /// A power of two, at most one vector's worth.
    pub settings: usize,
}

impl Lanes {
    #[inline(always)]
    pub fn blocks(self) -> usize {
        blocks_for(self.outputs * self.settings)
    }

    #[inline(always)]
    pub fn at(self, output: usize, setting: usize) -> usize {
        output * self.settings + setting
    }

    /// Blocks with `value` in every lane that is in use, and 0 in the padding.
    pub fn filled(self, value: f32) -> Vec<Block> {
        let mut blocks = vec![Block::ZERO; self.blocks()];
        flat_mut(&mut blocks)[..self.outputs * self.settings].fill(value);
        blocks
    }

    /// Sets every setting of one output.
    #[inline(always)]
    pub fn set(self, blocks: &mut [Block], output: usize, value: f32) {
        match self.settings {
            LANES => blocks[output].0 = [value; LANES],
            1 => flat_mut(blocks)[output] = value,
            8 => flat_mut(blocks).as_chunks_mut().0[output] = [value; 8],
            _ => flat_mut(blocks)[self.at(output, 0)..][..self.settings].fill(value),
        }
    }

    /// Merges the lanes of each setting, and gives all of them the result.
    #[inline(always)]
    pub fn across_outputs<S: Simd>(
        self,
        mut vector: f32x16<S>,
        merge: impl Fn(f32x16<S>, f32x16<S>) -> f32x16<S>,
    ) -> f32x16<S> {
        if self.settings <= 8 {
            vector = merge(vector, vector.slide::<8>(vector));
        }
        if self.settings <= 4 {
            vector = merge(vector, vector.slide::<4>(vector));
        }
        if self.settings <= 2 {
            vector = merge(vector, vector.slide::<2>(vector));
        }
        if self.settings == 1 {
            vector = merge(vector, vector.slide::<1>(vector));
        }
        vector
    }

    pub fn is_sound(self) -> bool {
        self.settings.is_power_of_two() && self.settings <= LANES
    }
}

/// A change of lanes: to more outputs, or to fewer settings.
#[derive(Clone, Copy, Debug)]
pub(super) struct Regrouping {
    pub old: Lanes,
    pub new: Lanes,
    /// Where the old outputs start among the new.
    pub first_output: usize,
    /// Where the settings that stay start among the old.
    pub first_setting: usize,
}

impl Regrouping {
    /// Copies the lanes that stay.
    pub fn carry(self, from: &[Block], to: &mut [Block]) {
        for output in 0..self.old.outputs {
            let kept = &flat(from)[self.old.at(output, self.first_setting)..][..self.new.settings];
            flat_mut(to)[self.new.at(self.first_output + output, 0)..][..kept.len()]
                .copy_from_slice(kept);
        }
    }
}
