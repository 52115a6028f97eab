//! The far file at the microphone's rate and start, continued with silence for ever.

use formats::Result;
use formats::audio::Reader;
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler, WindowFunction};

/// About as many frames are read or resampled at once.
const CHUNK: usize = 2048;
/// Below this rate a file holds no speech, and resampling would swell each chunk without bound.
const MIN_RATE: u32 = 1000;

pub(super) struct Reference {
    file: Reader,
    channels: usize,
    resampler: Option<(Fft<f32>, Vec<f32>)>,
    /// Samples at the microphone's rate, of which the first `used` are gone.
    ready: Vec<f32>,
    used: usize,
    /// Samples of silence to come first, or if negative, samples to drop.
    lead: i64,
}

impl Reference {
    pub fn new(file: Reader, rate: u32, start_ms: f64) -> Result<Self> {
        let (own_rate, channels) = (file.format().sample_rate, file.format().channels);
        if own_rate < MIN_RATE {
            return Err(file.error(format_args!(
                "the sample rate must be at least {MIN_RATE} Hz, got {own_rate}"
            )));
        }
        let mut lead = (start_ms * f64::from(rate) / 1000.0).round() as i64;
        let (mut resampler, mut frames) = (None, CHUNK);
        if own_rate != rate {
            let window = WindowFunction::BlackmanHarris2;
            let fft = Fft::new_custom(
                own_rate as usize,
                rate as usize,
                CHUNK,
                1,
                channels,
                window,
                FixedSync::Both,
            )
            .map_err(|refusal| file.error(refusal))?;
            lead -= fft.output_delay() as i64;
            frames = fft.output_frames_max();
            let input = vec![0.0; fft.input_frames_max() * channels];
            resampler = Some((fft, input));
        }
        let ready = vec![0.0; frames * channels];
        Ok(Self {
            file,
            channels,
            resampler,
            used: ready.len(),
            ready,
            lead: lead * channels as i64,
        })
    }

    /// Fills `samples` with the next frames.
    pub fn read(&mut self, samples: &mut [f32]) -> Result<()> {
        let (silence, mut samples) =
            samples.split_at_mut(self.lead.clamp(0, samples.len() as i64) as usize);
        silence.fill(0.0);
        self.lead -= silence.len() as i64;
        while !samples.is_empty() {
            if self.used == self.ready.len() {
                self.refill()?;
            }
            let dropped = (-self.lead).min((self.ready.len() - self.used) as i64);
            self.lead += dropped;
            let ready = &self.ready[self.used + dropped as usize..];
            let (now, later) = samples.split_at_mut(ready.len().min(samples.len()));
            now.copy_from_slice(&ready[..now.len()]);
            self.used += dropped as usize + now.len();
            samples = later;
        }
        Ok(())
    }

    fn refill(&mut self) -> Result<()> {
        let channels = self.channels;
        let raw = self.resampler.as_mut().map_or(&mut self.ready, |(_, input)| input);
        let frames = self.file.read(raw)?;
        raw[frames * channels..].fill(0.0);
        if let Some((fft, input)) = &mut self.resampler {
            const SIZED: &str = "the buffers were made for this resampler";
            let input =
                InterleavedSlice::new(input, channels, fft.input_frames_max()).expect(SIZED);
            let mut output =
                InterleavedSlice::new_mut(&mut self.ready, channels, fft.output_frames_max())
                    .expect(SIZED);
            fft.process_into_buffer(&input, &mut output, None).expect(SIZED);
        }
        self.used = 0;
        Ok(())
    }
}
