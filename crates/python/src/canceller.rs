//! The echo canceller.

use formats::model_file::Kind;
use numpy::{Element, PyArrayDyn};
use parsimon::adaptive_filters::{Canceller, Mode, Sample, Settings};
use pyo3::prelude::*;

use crate::arrays::{Array, Reals, field, shaped};
use crate::error::{Result, check_length, invalid};
use crate::pickle::{Reduced, reduce};

const STATE: Kind = Kind::new("canceller", 1);

/// The frames between two looks for Ctrl-C.
const PIECE: usize = 1 << 19;

#[pyclass(name = "Canceller", module = "parsimon._native")]
pub struct NativeCanceller(Canceller);

fn frames<T: Element>(name: &str, audio: &Reals<'_, T>, channels: usize) -> Result<usize> {
    match (audio.shape(), channels) {
        (&[frames], 1) => Ok(frames),
        (&[frames, found], _) if found == channels => Ok(frames),
        (shape, _) => {
            Err(invalid(format!("{name} must have shape [frames, {channels}], got {shape:?}")))
        }
    }
}

impl NativeCanceller {
    fn cancel<'py, R: Sample + Element, T: Sample + Element>(
        &mut self,
        reference: &Bound<'py, PyAny>,
        microphone: &Bound<'py, PyAny>,
    ) -> Result<Bound<'py, PyAny>> {
        let py = reference.py();
        let (reference, microphone): (Reals<R>, Reals<T>) =
            (reference.extract()?, microphone.extract()?);
        let Settings { references, microphones, .. } = *self.0.settings();
        let recorded = frames("microphone", &microphone, microphones)?;
        check_length("reference", Some(recorded), frames("reference", &reference, references)?)?;
        let mut output = vec![T::from_f32(0.0); microphone.len()];
        let inputs =
            reference.chunks(PIECE * references).zip(microphone.chunks(PIECE * microphones));
        for (number, ((played, heard), cleaned)) in
            inputs.zip(output.chunks_mut(PIECE * microphones)).enumerate()
        {
            if number > 0 {
                py.check_signals()?;
            }
            py.detach(|| self.0.process(played, heard, cleaned));
        }
        Ok(shaped(py, output, microphone.shape())?.into_any())
    }
}

#[pymethods]
impl NativeCanceller {
    #[new]
    fn restore(state: &[u8]) -> Result<Self> {
        Ok(Self(STATE.from_bytes(state)?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, || STATE.to_bytes(&self.0))
    }

    #[staticmethod]
    fn create(settings: &Bound<'_, PyAny>) -> Result<Self> {
        let suppress = Mode::Suppress { strength: field(settings, "strength")? };
        Ok(Self(Canceller::new(&Settings {
            sample_rate: field(settings, "sample_rate")?,
            tail_ms: field(settings, "tail_ms")?,
            references: field(settings, "references")?,
            microphones: field(settings, "microphones")?,
            mode: if field(settings, "linear")? { Mode::Linear } else { suppress },
        })?))
    }

    /// Arrays of `int16` stay so. Anything else is read as `float32`.
    fn process<'py>(
        &mut self,
        reference: &Bound<'py, PyAny>,
        microphone: &Bound<'py, PyAny>,
    ) -> Result<Bound<'py, PyAny>> {
        match [reference, microphone].map(|audio| audio.is_instance_of::<PyArrayDyn<i16>>()) {
            [true, true] => self.cancel::<i16, i16>(reference, microphone),
            [true, false] => self.cancel::<i16, f32>(reference, microphone),
            [false, true] => self.cancel::<f32, i16>(reference, microphone),
            [false, false] => self.cancel::<f32, f32>(reference, microphone),
        }
    }

    fn latency(&self) -> usize {
        self.0.latency()
    }

    fn status(&self) -> (f64, Option<f64>, f64, bool) {
        let status = self.0.status();
        (status.erle_db, status.delay_ms, status.drift_ppm, status.echo_precedes_reference)
    }

    fn echo_path<'py>(
        &self,
        py: Python<'py>,
        microphone: usize,
        reference: usize,
    ) -> Result<(f64, Array<'py, f32>)> {
        let Settings { references, microphones, .. } = *self.0.settings();
        if microphone >= microphones || reference >= references {
            let channels = format!("{microphones} microphones and {references} references");
            return Err(invalid(format!("there are only {channels}, numbered from 0")));
        }
        let path = self.0.echo_path(microphone, reference);
        let len = path.taps.len();
        Ok((path.delay, shaped(py, path.taps, &[len])?))
    }
}
