//! `parsimon echo`.

use formats::audio::{Encoding, Format, Reader, Writer};
use formats::{Input, Output};
use numerics::random::Stream;
use parsimon::eval::echo::erle_db;
use parsimon::eval::echo::synthetic::{convolve, room, speech};

use crate::desk::Desk;

const MONO: Format =
    Format { sample_rate: 16_000, channels: 1, encoding: Encoding::Int16, channel_mask: None };

/// Six seconds of a far end and its echo, which are also saved as `far.wav` and `mic.wav`.
pub fn record_call(desk: &Desk) -> [Vec<f32>; 2] {
    let mut stream = Stream::new(0);
    let far = speech(&mut stream, 16_000, 6.0);
    let microphone = convolve(&far, &room(&mut stream, 16_000, 0.05));
    save(desk, "far.wav", MONO, &far);
    save(desk, "mic.wav", MONO, &microphone);
    [far, microphone]
}

fn save(desk: &Desk, name: &str, format: Format, samples: &[f32]) {
    let output = Output::create(desk.path(name), &[]).unwrap();
    let mut writer = Writer::new(output, format, None).unwrap();
    writer.write(samples).unwrap();
    writer.finish().unwrap();
}

/// What a successful run on the usual files says.
#[track_caller]
fn cancel(desk: &Desk, options: &str) -> String {
    let outcome = desk.run(&format!("echo far.wav mic.wav out.wav {options}"));
    let said = outcome.said.clone();
    outcome.ok();
    said
}

fn final_erle(desk: &Desk, microphone: &[f32]) -> f64 {
    let mut reader = Reader::new(Input::open(desk.path("out.wav")).unwrap()).unwrap();
    assert_eq!(reader.format(), MONO);
    erle_db(&microphone[64_000..], &reader.read_all().unwrap()[64_000..])
}

#[test]
fn the_echo_goes_and_the_report_keeps_names_as_text() {
    let desk = Desk::new();
    let [_, microphone] = record_call(&desk);
    desk.write("-a&b.wav", desk.bytes("mic.wav"));
    let said = desk.run("echo --report r.html -- far.wav -a&b.wav out.wav").said;
    assert!(said.contains("ERLE") && !said.contains("warning"), "{said}");
    assert!(final_erle(&desk, &microphone) > 35.0);
    let page = desk.text("r.html");
    assert!(page.matches("<svg").count() == 4 && !page.contains("a&b"));
}

#[test]
fn with_a_silent_far_end_the_output_is_the_microphone_in_every_format() {
    let desk = Desk::new();
    let [_, microphone] = record_call(&desk);
    save(&desk, "far.wav", MONO, &[]);
    for (encoding, sample_rate, channels, frames) in [
        (Encoding::Int16, 8000, 1, 0),
        (Encoding::Int24, 44_100, 2, 30_001),
        (Encoding::Int32, 48_000, 1, 3),
        (Encoding::Float32, 32_000, 3, 16_256),
    ] {
        let format = Format::new(sample_rate, channels, encoding);
        let samples: Vec<f32> = microphone[..frames * channels].iter().map(|x| x + 0.25).collect();
        save(&desk, "mic.wav", format, &samples);
        for options in ["", "--linear"] {
            assert!(cancel(&desk, options).contains("silent"));
            assert!(desk.bytes("out.wav") == desk.bytes("mic.wav"), "{format:?}");
        }
    }
}

#[test]
fn a_longer_stereo_reference_at_another_rate_is_resampled() {
    let desk = Desk::new();
    let [far, microphone] = record_call(&desk);
    let held: Vec<f32> = far.iter().chain(&far).flat_map(|&sample| [sample; 6]).collect();
    save(&desk, "far.wav", Format::new(48_000, 2, Encoding::Float32), &held);
    cancel(&desk, "--linear");
    let erle = final_erle(&desk, &microphone);
    assert!(erle > 22.0, "{erle}");
}

#[test]
fn a_late_reference_is_reported_and_can_be_moved() {
    let desk = Desk::new();
    let [far, microphone] = record_call(&desk);
    save(&desk, "far.wav", MONO, &[&[0.0; 1600][..], &far].concat());
    assert!(cancel(&desk, "").contains("97 ms before the reference"));
    assert!(!cancel(&desk, "--far-start-ms -107").contains("warning"));
    assert!(final_erle(&desk, &microphone) > 35.0);
}

#[cfg(unix)]
#[test]
fn pipes_give_the_same_file_and_may_close_early() {
    let desk = Desk::new();
    record_call(&desk);
    cancel(&desk, "");
    desk.shell("cat mic.wav | parsimon echo far.wav - - | cmp - out.wav").ok();
    desk.shell("parsimon echo far.wav mic.wav - | head -c 4").ok();
}

#[test]
fn a_refusal_names_its_cause_and_leaves_every_file_intact() {
    let desk = Desk::new();
    record_call(&desk);
    save(&desk, "slow.wav", Format { sample_rate: 100, ..MONO }, &[0.5]);
    desk.write("out.wav", "older").write("cut.wav", &desk.bytes("mic.wav")[..100_000]);
    let files = || desk.names().iter().map(|name| desk.bytes(name)).collect::<Vec<_>>();
    let before = files();
    for (arguments, cause) in [
        ("far.wav mic.wav ./mic.wav", "input"),
        ("far.wav mic.wav out.wav --report far.wav", "input"),
        ("far.wav mic.wav out.wav --report out.wav", "two outputs"),
        ("far.wav mic.wav out.wav --tail-ms 4000000000", "1 to 2000 ms"),
        ("far.wav mic.wav out.wav --strength NaN", "0 to 1"),
        ("far.wav cut.wav out.wav --report r.html", "cut short"),
        ("far.wav slow.wav out.wav", "slow.wav"),
        ("absent.wav mic.wav out.wav", "absent.wav"),
    ] {
        desk.run(&format!("echo {arguments}")).refused(cause);
        assert!(files() == before, "{arguments}");
    }
}
