//! What the canceller must survive.

use adaptive_filters::{Canceller, Mode, Settings};
use eval::echo::synthetic::{convolve, mix, noise, room, speech};
use eval::echo::{energy, erle_db, ratio_db};

use crate::call::{BACKGROUND, Call};

#[test]
fn the_echo_goes_at_every_rate_within_16_ms_of_latency() {
    for rate in [8000, 16_000, 24_000, 32_000, 44_100, 48_000] {
        let call = Call::new(rate, 8.0);
        call.run(Mode::Linear).assert_erle(6.0..8.0, 30.0);
        call.run(Mode::default()).assert_erle(6.0..8.0, 40.0);
        assert!(Canceller::new(&Settings::new(rate)).unwrap().latency() <= call.at(0.016));
    }
}

#[test]
fn double_talk_keeps_the_near_end_and_the_filter() {
    let mut call = Call::new(16_000, 14.0);
    call.talk(8.0..12.0);
    for mode in [Mode::Linear, Mode::default()] {
        let outcome = call.run(mode);
        outcome.assert_sdr(&call.near, 8.0..12.0, 28.0);
        outcome.assert_erle(12.2..14.0, 30.0);
    }
}

#[test]
fn a_headset_with_no_echo_keeps_the_near_end() {
    let mut call = Call::new(16_000, 10.0);
    call.echo.fill(0.0);
    call.talk(0.0..10.0);
    call.run(Mode::default()).assert_sdr(&call.near, 4.0..10.0, 20.0);
}

#[test]
fn a_bulk_delay_is_found_and_reported() {
    for milliseconds in [0.0, 130.0, 495.0] {
        let mut call = Call::new(16_000, 10.0);
        call.delay(0.0, milliseconds);
        let outcome = call.run(Mode::Linear);
        outcome.assert_erle(8.0..10.0, 30.0);
        assert!((outcome.status.delay_ms.unwrap() - milliseconds - 3.0).abs() < 1.0);
        assert!(!outcome.status.echo_precedes_reference);
    }
}

#[test]
fn a_jump_in_the_delay_keeps_the_filter() {
    let mut call = Call::new(16_000, 10.0);
    call.delay(7.0, 60.0);
    call.run(Mode::Linear).assert_erle(8.5..10.0, 28.0);
}

#[test]
fn a_muted_microphone_stays_silent_and_keeps_the_filter() {
    let mut call = Call::new(16_000, 22.0);
    call.delay(0.0, 80.0);
    let mut microphone = call.microphone();
    microphone[call.at(6.01)..call.at(20.01)].fill(0.0);
    for mode in [Mode::Linear, Mode::default()] {
        let mut canceller = Canceller::new(&Settings { mode, ..Settings::new(16_000) }).unwrap();
        let mut output = vec![0.0; microphone.len()];
        canceller.process(&call.far, &microphone, &mut output);
        let outcome = call.outcome(&canceller, output);
        assert!(outcome.output[outcome.span(6.05..19.98)].iter().all(|&sample| sample == 0.0));
        outcome.assert_erle(20.05..21.0, 28.0);
    }
}

#[test]
fn an_echo_ahead_of_its_reference_is_reported() {
    let mut call = Call::new(16_000, 5.0);
    call.echo.rotate_left(800);
    let status = call.run(Mode::Linear).status;
    assert!(status.echo_precedes_reference && (status.delay_ms.unwrap() + 47.0).abs() < 1.0);
}

#[test]
fn clock_drift_is_followed_and_reported() {
    for ppm in [-100.0, 50.0] {
        let mut call = Call::new(16_000, 20.0);
        call.delay(0.0, 40.0);
        let sample = |index: usize| {
            let time = index as f64 / (1.0 + ppm * 1e-6);
            let taps = (time as usize).saturating_sub(15)..call.echo.len().min(time as usize + 17);
            let term = |tap: usize| {
                let angle = std::f64::consts::PI * (time - tap as f64) + 1e-9;
                f64::from(call.echo[tap]) * angle.sin() / angle * (angle / 32.0).cos().powi(2)
            };
            taps.map(term).sum::<f64>() as f32
        };
        call.echo = (0..call.echo.len()).map(sample).collect();
        let outcome = call.run(Mode::Linear);
        outcome.assert_erle(15.0..19.5, 28.0);
        assert!((outcome.status.drift_ppm - ppm).abs() < 5.0, "{:?}", outcome.status);
    }
}

#[test]
fn a_new_path_is_suppressed_and_then_learnt() {
    let mut call = Call::new(16_000, 14.0);
    let (start, moved) = (call.at(6.0), convolve(&call.far, &room(&mut call.stream, 16_000, 0.1)));
    call.echo[start..].copy_from_slice(&moved[start..]);
    call.run(Mode::default()).assert_erle(6.0..10.0, 20.0);
    call.run(Mode::Linear).assert_erle(12.0..14.0, 28.0);
}

#[test]
fn a_distorting_loudspeaker_is_modelled() {
    let mut call = Call::new(16_000, 12.0);
    let played: Vec<f32> = call.far.iter().map(|x| 0.2 * (x / 0.2).tanh()).collect();
    call.echo = convolve(&played, &call.path);
    call.run(Mode::Linear).assert_erle(9.0..12.0, 25.0);
    call.run(Mode::default()).assert_erle(9.0..12.0, 35.0);
}

#[test]
fn a_clipped_microphone_leaves_no_clicks() {
    let mut call = Call::new(16_000, 12.0);
    call.echo.iter_mut().for_each(|sample| *sample *= 14.0);
    assert!(call.echo.iter().filter(|sample| sample.abs() > 1.0).count() > 1000);
    call.run(Mode::default()).assert_erle(8.0..12.0, 30.0);
}

#[test]
fn the_background_stays_within_10_db_of_its_level() {
    for strength in [0.0, Mode::DEFAULT_STRENGTH, 1.0] {
        let outcome = Call::new(16_000, 10.0).run(Mode::Suppress { strength });
        for part in outcome.output[outcome.span(4.0..9.5)].chunks(8000) {
            let level = ratio_db(energy(part) / 8000.0, BACKGROUND * BACKGROUND);
            assert!(level.abs() < 10.0, "{level:.1} dB at strength {strength}");
        }
    }
}

#[test]
fn more_strength_removes_more_echo() {
    let mut call = Call::new(16_000, 6.0);
    call.delay(4.0, 1.0);
    let left = |strength| energy(&call.run(Mode::Suppress { strength }).output[64_000..]);
    let left = [0.0, 0.5, 1.0].map(left);
    assert!(left[0] > left[1] && left[1] > left[2], "{left:?}");
}

#[test]
fn dither_and_long_silence_do_not_spoil_the_filter() {
    let mut call = Call::new(8000, 40.0);
    let (start, end) = (call.at(6.0), call.at(38.0));
    call.far[start..end].copy_from_slice(&noise(&mut call.stream, end - start, 3e-5));
    call.echo = convolve(&call.far, &call.path);
    call.talk(10.0..30.0);
    let outcome = call.run(Mode::Linear);
    outcome.assert_sdr(&call.near, 10.0..30.0, 38.0);
    outcome.assert_erle(38.0..40.0, 28.0);
}

#[test]
fn two_loudspeakers_are_cancelled_in_two_microphones() {
    let Call { far: left, mut stream, .. } = Call::new(16_000, 12.0);
    let right = speech(&mut stream, 16_000, 12.0);
    let heard = [(); 2].map(|()| {
        let [left, right] =
            [&left, &right].map(|far| convolve(far, &room(&mut stream, 16_000, 0.1)));
        mix(&mix(&left, &right), &noise(&mut stream, left.len(), BACKGROUND))
    });
    let interleave = |a: &[f32], b: &[f32]| -> Vec<f32> {
        a.iter().zip(b).flat_map(|(&a, &b)| [a, b]).collect()
    };
    let stereo = Settings { references: 2, microphones: 2, ..Settings::new(16_000) };
    let mut canceller = Canceller::new(&Settings { mode: Mode::Linear, ..stereo }).unwrap();
    let mut output = vec![0.0; 2 * left.len()];
    canceller.process(&interleave(&left, &right), &interleave(&heard[0], &heard[1]), &mut output);
    for (channel, heard) in heard.iter().enumerate() {
        let output: Vec<f32> = output.iter().skip(channel).step_by(2).copied().collect();
        let erle = erle_db(&heard[160_000..], &output[160_000..]);
        assert!(erle > 28.0, "{erle:.1} dB in microphone {channel}");
    }
}

#[test]
fn the_reported_path_is_the_room() {
    let call = Call::new(8000, 10.0);
    let mut canceller = Canceller::new(&Settings::new(8000)).unwrap();
    canceller.process(&call.far, &call.microphone(), &mut vec![0.0; call.far.len()]);
    let learnt = canceller.echo_path(0, 0);
    let missed: Vec<f32> = call.path[learnt.delay.round() as usize..]
        .iter()
        .zip(&learnt.taps)
        .map(|(a, b)| a - b)
        .collect();
    assert!(ratio_db(energy(&missed), energy(&call.path)) < -20.0);
}
