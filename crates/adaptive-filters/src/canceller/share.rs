//! How much of one signal to add to another, by recursive least squares.

use serde::{Deserialize, Serialize};

use super::signal::TINY;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Share {
    overlap: f32,
    energy: f32,
    /// From 0 to 1, at the end of the latest block.
    pub value: f32,
}

impl Share {
    /// The best gain for a signal of this `energy`, which has this `overlap` with its target.
    /// Dividing each block by its `scale` makes loud and quiet ones count alike.
    pub fn fit(&mut self, overlap: f32, energy: f32, scale: f32, memory: f32) -> f32 {
        self.overlap = memory * self.overlap + overlap / scale + TINY;
        self.energy = memory * self.energy + energy.max(0.0) / scale + TINY;
        self.overlap / self.energy
    }

    /// The values that lead to `target` over `length` samples, since a step would click.
    #[inline(always)]
    pub fn glide(&mut self, target: f32, length: usize) -> impl Iterator<Item = f32> + use<> {
        let start = std::mem::replace(&mut self.value, target.clamp(0.0, 1.0));
        let slope = (self.value - start) / length as f32;
        (1..length as i32 + 1).map(move |index| start + slope * index as f32)
    }
}
