//! A call in which one thread plays and another records, each with its own buffer size.
//!
//! A channel stands for the sound cards and the air between them. One recorded buffer is lost
//! on the way, as happens on a busy machine.
//!
//! The crate `eval` only makes the test signals.

use std::sync::mpsc;
use std::thread;

use adaptive_filters::{Canceller, Error, Settings};
use eval::echo::synthetic::{Stream, convolve, room, speech};

const RATE: u32 = 48_000;
const PLAYED_AT_ONCE: usize = 1024;
const RECORDED_AT_ONCE: usize = 480;
const LOST_BUFFER: usize = 600;

fn main() -> Result<(), Error> {
    let mut stream = Stream::new(0);
    let far = speech(&mut stream, RATE, 12.0);
    let path = [vec![0.0; 4800], room(&mut stream, RATE, 0.05)].concat();
    let echo = convolve(&far, &path);

    let (mut playback, mut capture) = Canceller::new(&Settings::new(RATE))?.split();
    let (loudspeaker, microphone) = mpsc::sync_channel(0);
    thread::scope(|scope| {
        scope.spawn(move || {
            for (played, heard) in far.chunks(PLAYED_AT_ONCE).zip(echo.chunks(PLAYED_AT_ONCE)) {
                // In an application, this is the output callback.
                playback.play(played);
                loudspeaker.send(heard.to_vec()).expect("the microphone listens to the end");
            }
        });

        let mut heard = microphone.iter().flatten();
        let mut cleaned = [0.0; RECORDED_AT_ONCE];
        for buffer in 1..=1200 {
            let recorded: [f32; RECORDED_AT_ONCE] =
                std::array::from_fn(|_| heard.next().unwrap_or(0.0));
            if buffer != LOST_BUFFER {
                // And this is the input callback.
                capture.process(&recorded, &mut cleaned);
            }
            if buffer % 200 == 0 {
                let status = capture.canceller().status();
                let delay = status.delay_ms.unwrap_or(f64::NAN);
                println!(
                    "{:2} s: ERLE {:4.1} dB, delay {delay:.1} ms",
                    buffer / 100,
                    status.erle_db
                );
            }
        }
    });
    Ok(())
}
