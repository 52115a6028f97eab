//! The canceller as a stream: chunks, sample types, halves, saved state and odd input.

use adaptive_filters::{Canceller, Mode, Sample, Settings};
use bincode::config::standard;
use numerics::random::Stream;

use crate::call::Call;

fn canceller(rate: u32) -> Canceller {
    Canceller::new(&Settings::new(rate)).unwrap()
}

fn whole<T: Sample>(canceller: &mut Canceller, far: &[T], microphone: &[T]) -> Vec<T> {
    let mut output = microphone.to_vec();
    canceller.process(far, microphone, &mut output);
    output
}

#[test]
fn any_chunks_give_the_same_output() {
    let mut call = Call::new(16_000, 2.0);
    call.delay(0.0, 100.0);
    let (microphone, mut chunked) = (call.microphone(), canceller(16_000));
    let mut output = Vec::new();
    while output.len() < microphone.len() {
        let span = output.len()..microphone.len().min(output.len() + call.stream.below(500));
        output.extend(whole(&mut chunked, &call.far[span.clone()], &microphone[span]));
    }
    assert!(output == whole(&mut canceller(16_000), &call.far, &microphone));
}

#[test]
fn integers_give_the_rounded_output_of_floats_and_saturate() {
    let call = Call::new(8000, 2.0);
    let integers = |samples: &[f32]| samples.iter().map(|&x| i16::from_f32(x)).collect::<Vec<_>>();
    let floats = |samples: &[i16]| samples.iter().map(|x| x.to_f32()).collect::<Vec<_>>();
    let (far, microphone) = (integers(&call.far), integers(&call.microphone()));
    let expected = whole(&mut canceller(8000), &floats(&far), &floats(&microphone));
    assert!(whole(&mut canceller(8000), &far, &microphone) == integers(&expected));
    assert_eq!(integers(&[1.0, 7.0, -7.0]), [i16::MAX, i16::MAX, i16::MIN]);
}

#[test]
fn a_silent_reference_passes_the_microphone_through() {
    for (rate, mode) in [(8000, Mode::Linear), (44_100, Mode::default())] {
        let mut call = Call::new(rate, 1.0);
        call.far.fill(0.0);
        let outcome = call.run(mode);
        assert!(outcome.microphone.starts_with(&outcome.output));
    }
}

#[test]
fn saving_and_resuming_equals_never_stopping() {
    let call = Call::new(8000, 3.0);
    let (microphone, mut first) = (call.microphone(), canceller(8000));
    whole(&mut first, &call.far[..9999], &microphone[..9999]);
    let bytes = bincode::serde::encode_to_vec(&first, standard()).unwrap();
    let (mut second, _) = bincode::serde::decode_from_slice(&bytes, standard()).unwrap();
    let (far, microphone) = (&call.far[9999..], &microphone[9999..]);
    assert!(whole(&mut first, far, microphone) == whole(&mut second, far, microphone));
}

/// Runs the halves on chunks of 10 ms, with playback ahead by `lead(chunk)` chunks.
fn in_halves(call: &Call, lead: impl Fn(usize) -> usize, lost: [usize; 2]) -> crate::call::Outcome {
    let settings = Settings { mode: Mode::Linear, ..Settings::new(16_000) };
    let (mut playback, mut capture) = Canceller::new(&settings).unwrap().split();
    let (microphone, mut output) = (call.microphone(), vec![0.0; call.far.len()]);
    let mut played = call.far.chunks(160).enumerate().peekable();
    for (chunk, (heard, output)) in microphone.chunks(160).zip(output.chunks_mut(160)).enumerate() {
        while let Some((index, far)) = played.next_if(|&(index, _)| index <= chunk + lead(chunk)) {
            if index != lost[0] {
                playback.play(far);
            }
        }
        if chunk != lost[1] {
            capture.process(heard, output);
        }
    }
    call.outcome(capture.canceller(), output)
}

#[test]
fn the_halves_bear_uneven_calls() {
    let mut call = Call::new(16_000, 10.0);
    call.delay(0.0, 50.0);
    in_halves(&call, |chunk| 2 + chunk * 7 % 5, [usize::MAX; 2]).assert_erle(7.0..10.0, 30.0);
}

#[test]
fn the_halves_recover_from_a_dropped_buffer_on_either_side() {
    let mut call = Call::new(16_000, 12.0);
    call.delay(0.0, 50.0);
    for lost in [[700, usize::MAX], [usize::MAX, 700]] {
        in_halves(&call, |_| 1, lost).assert_erle(9.5..12.0, 28.0);
    }
}

#[test]
fn no_input_makes_the_output_infinite_or_stops_it_working() {
    let call = Call::new(8000, 20.0);
    for seed in 0..8 {
        let mut stream = Stream::new(seed);
        let mut canceller = canceller(8000);
        for _ in 0..30 {
            let length = stream.below(4000);
            let [far, microphone] = [(); 2].map(|()| odd_signal(&mut stream, length));
            let microphone = if stream.bernoulli(0.3) { &far } else { &microphone };
            assert!(whole(&mut canceller, &far, microphone).iter().all(|x| x.is_finite()));
        }
        let output = whole(&mut canceller, &call.far, &call.microphone());
        call.outcome(&canceller, output).assert_erle(17.0..20.0, 20.0);
    }
}

/// Silence, dither, an offset, a tone, a square wave at full scale, or numbers that are no audio.
pub fn odd_signal(stream: &mut Stream, length: usize) -> Vec<f32> {
    let (kind, pitch) = (stream.below(7), stream.between(0.0, 3.2) as f32);
    let sample = |index| match kind {
        0 => 0.0,
        1 => stream.between(-3e-5, 3e-5) as f32,
        2 => 1.0,
        3 => (pitch * index as f32).sin(),
        4 => (pitch * index as f32).sin().signum(),
        5 => stream.between(-1.0, 1.0) as f32,
        _ => [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e-40, 0.5][stream.below(5)],
    };
    (0..length).map(sample).collect()
}

#[test]
fn settings_out_of_range_are_refused_by_name() {
    let good = Settings::new(16_000);
    for (bad, name) in [
        (Settings { sample_rate: 0, ..good }, "sample rate"),
        (Settings { tail_ms: u32::MAX, ..good }, "tail"),
        (Settings { references: 0, ..good }, "reference"),
        (Settings { microphones: 1 << 20, ..good }, "microphones"),
        (Settings { mode: Mode::Suppress { strength: f32::NAN }, ..good }, "strength"),
    ] {
        assert!(Canceller::new(&bad).unwrap_err().to_string().contains(name));
    }
}
