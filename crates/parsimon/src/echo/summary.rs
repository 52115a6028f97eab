//! What a finished job has to say.

use std::fmt;

use adaptive_filters::Status;
use eval::echo::ratio_db;

use super::timeline::Timeline;

/// The outcome of a [`Job`](super::Job). It displays as one line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// The length of the output.
    pub seconds: f64,
    /// Microphone over output energy, for all the time that the far end played, if it did.
    /// The start, when the filters know nothing, and any near talker lower it.
    pub erle_db: Option<f64>,
    /// The canceller's status at the end.
    pub status: Status,
}

impl Summary {
    pub(super) fn new(timeline: &Timeline, status: Status) -> Self {
        let [far, microphone, output] = timeline.playing();
        Self {
            seconds: timeline.seconds(),
            erle_db: (far > 0.0).then(|| ratio_db(microphone, output)),
            status,
        }
    }

    /// What the user should know, if the inputs look wrong.
    pub fn warning(&self) -> Option<String> {
        match self.status.delay_ms {
            Some(delay) if self.status.echo_precedes_reference => Some(format!(
                "the echo arrives {:.0} ms before the reference, so it cannot be cancelled; check that the far \
                 file comes first, or add {:.0} to --far-start-ms",
                -delay,
                delay - 10.0
            )),
            Some(_) => None,
            None if self.erle_db.is_none() => Some("the far file is silent, so there was no echo to remove".into()),
            None => Some(
                "no echo of the far file was found within 500 ms of it; if there is one, check the order of the \
                 files, or line them up with --far-start-ms"
                    .into(),
            ),
        }
    }

    /// The figures, each with its name.
    pub(super) fn facts(&self) -> Vec<(&'static str, String)> {
        let mut facts = vec![("length", format!("{:.1} s", self.seconds))];
        facts.extend(self.erle_db.map(|erle| ("ERLE", format!("{erle:.1} dB"))));
        if let Some(delay) = self.status.delay_ms {
            facts.push(("delay", format!("{delay:.1} ms")));
            facts.push(("drift", format!("{} ppm", self.status.drift_ppm.round() as i64)));
        }
        facts
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let facts: Vec<_> =
            self.facts().into_iter().map(|(name, value)| format!("{name} {value}")).collect();
        formatter.write_str(&facts.join(", "))
    }
}
