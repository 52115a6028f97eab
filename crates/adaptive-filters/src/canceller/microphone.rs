//! One microphone's way from input to output.
//!
//! Whatever is to be removed is worked out on the pre-emphasised signal, then de-emphasised and
//! subtracted from the input as it came. With nothing to remove, the output is the input exactly.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};

use super::path::Path;
use super::reference::{Reference, Transforms};
use super::settings::{LOOKAHEAD, Layout, Mode};
use super::signal::{Emphasis, is_blank, peak, slide};
use super::suppressor::Suppressor;

/// A sample from here to full scale may have been cut off by the converter.
const CLIPPED: f32 = 0.999;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Microphone {
    layout: Layout,
    emphasis: Emphasis,
    pub path: Path,
    suppressor: Option<Suppressor>,
    /// The block before the latest, then the latest.
    pub input: Vec<f32>,
    /// The current long block, as the filters hear it.
    pub emphasised: Vec<f32>,
    pub output: Vec<f32>,
    /// The last samples of the precise prediction and of what was removed, de-emphasised.
    last_predicted: f32,
    last_removed: f32,
}

impl Microphone {
    pub fn new(layout: Layout, mode: Mode) -> Self {
        Self {
            layout,
            emphasis: Emphasis::new(layout.rate),
            path: Path::new(layout),
            suppressor: match mode {
                Mode::Linear => None,
                Mode::Suppress { strength } => Some(Suppressor::new(layout, strength)),
            },
            input: vec![0.0; 2 * layout.block],
            emphasised: vec![0.0; layout.long_block()],
            output: vec![0.0; layout.block],
            last_predicted: 0.0,
            last_removed: 0.0,
        }
    }

    /// How far the output block lies behind the input block.
    pub fn lag(&self) -> usize {
        if self.suppressor.is_some() { self.layout.block } else { LOOKAHEAD }
    }

    /// The input that the latest output came from.
    pub fn source(&self) -> &[f32] {
        &self.input[self.layout.block - self.lag()..][..self.layout.block]
    }

    /// Makes room for the next block of input.
    pub fn finish_block(&mut self) {
        slide(&mut self.input, self.layout.block);
    }

    /// Whether the microphone was off for any of the long block that just ended.
    pub fn was_muted(&self) -> bool {
        self.emphasised.chunks(self.layout.block).any(is_blank)
    }

    /// Turns the latest input into output. It is short block number `phase` of its long block.
    ///
    /// Once an echo `is_found`, a blank input is a muted microphone, which says nothing of the room.
    #[simd]
    pub fn step<S: Simd>(
        &mut self,
        simd: S,
        transforms: &mut Transforms,
        reference: &Reference,
        phase: usize,
        is_found: bool,
    ) {
        let block = self.layout.block;
        self.path.precise.predict(simd, transforms, &reference.short, phase);
        let is_clipped = self.restore_peaks(simd, phase);
        let heard = &mut self.emphasised[phase * block..][..block];
        self.emphasis.apply(&self.input[block - LOOKAHEAD - 1..], heard);
        if is_found && is_blank(&self.input) {
            self.suppressor.iter_mut().for_each(Suppressor::flush);
            self.last_removed = 0.0;
            return self.output.fill(0.0);
        }
        self.path.step(simd, transforms, reference, heard, phase);

        match &mut self.suppressor {
            Some(suppressor) => {
                suppressor.step(simd, heard, &self.path, is_clipped, &mut self.output)
            }
            None => self.output.copy_from_slice(&self.path.estimate),
        }
        self.last_removed = self.emphasis.undo(&mut self.output, self.last_removed);
        let source = &self.input[block - self.lag()..];
        self.output.iter_mut().zip(source).for_each(|(removed, input)| *removed = input - *removed);
    }

    /// Where the microphone clipped and the predicted echo goes further, believes the prediction.
    /// Otherwise the cut-off peak would come out as a click, and mislead the filters.
    #[inline(always)]
    fn restore_peaks<S: Simd>(&mut self, simd: S, phase: usize) -> bool {
        let block = self.layout.block;
        let input = &mut self.input[block - LOOKAHEAD..][..block];
        let predicted = &mut self.output;
        predicted.copy_from_slice(self.path.precise.prediction(phase));
        self.last_predicted = self.emphasis.undo(predicted, self.last_predicted);
        if !(CLIPPED..=1.0).contains(&peak(simd, input)) {
            return false;
        }
        for (sample, &predicted) in input.iter_mut().zip(&*predicted) {
            if sample.abs() >= CLIPPED && predicted * sample.signum() > sample.abs() {
                *sample = predicted;
            }
        }
        true
    }
}
