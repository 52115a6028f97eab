//! What training prints.

use std::time::{Duration, Instant};

use formats::table::list_columns;
use indicatif::{HumanCount, ProgressBar};
use parsimon::linear::{Event, Losses, Progress, Role, Task, Trained};

use crate::terminal;

/// How often a log, which has no status line, gets a line of progress.
const LOG_PERIOD: Duration = Duration::from_secs(10);

pub(super) struct Reporter {
    is_quiet: bool,
    line: ProgressBar,
    start: Instant,
    last_logged: Instant,
}

impl Reporter {
    pub fn new(is_quiet: bool) -> Self {
        let line = if is_quiet { ProgressBar::hidden() } else { terminal::status_line() };
        Self { is_quiet, line, start: Instant::now(), last_logged: Instant::now() }
    }

    fn say(&self, message: impl std::fmt::Display) {
        if !self.is_quiet {
            self.line.suspend(|| terminal::say(message));
        }
    }

    pub fn hear(&mut self, event: Event<'_>) {
        match event {
            Event::Roles(roles) => self.say_roles(roles),
            Event::Progress(progress) if !self.line.is_hidden() => {
                self.line.set_message(self.status(progress))
            }
            Event::Progress(progress) if self.last_logged.elapsed() > LOG_PERIOD => {
                self.last_logged = Instant::now();
                self.say(self.status(progress));
            }
            Event::Progress(_) => {}
        }
    }

    fn say_roles(&self, roles: &[(String, Role)]) {
        use Role::*;
        for role in [Label, Weight, Number, NumberAndCategory, Category, Text, Ignored] {
            let names: Vec<_> =
                roles.iter().filter(|column| column.1 == role).map(|column| &column.0).collect();
            let note = if role == NumberAndCategory { " (whole numbers may be codes)" } else { "" };
            if !names.is_empty() {
                self.say(format_args!("{role}: {}{note}", list_columns(&names)));
            }
        }
    }

    fn speed(&self, rows: u64) -> HumanCount {
        HumanCount((rows as f64 / self.start.elapsed().as_secs_f64()) as u64)
    }

    fn status(&self, progress: Progress) -> String {
        match progress {
            Progress::Reading { rows } => {
                format!("reading: {} rows, {} a second", HumanCount(rows), self.speed(rows))
            }
            Progress::Validating => "choosing the setting and the passes".into(),
            Progress::Learning { pass, rows, losses: Losses { loss, recent_loss, .. } } => format!(
                "pass {pass}: {} rows, {} a second; loss {loss:.4}, recent {recent_loss:.4}",
                HumanCount(rows),
                self.speed(rows)
            ),
        }
    }

    pub fn clear(&self) {
        self.line.finish_and_clear();
    }

    pub fn summarise(&self, Trained { model, passes, unlabelled }: &Trained, earlier_rows: u64) {
        if self.is_quiet {
            return;
        }
        let (task, rows, passes) = (model.task(), model.rows() - earlier_rows, passes.unwrap_or(1));
        match task {
            Task::Regression => self.say("task: regression"),
            _ => self.say(format_args!("task: {task} of {}", list_columns(model.classes()))),
        }
        self.say(format_args!(
            "learnt {} rows in {passes} pass{} and {:.2} s ({} rows a second)",
            HumanCount(rows),
            if passes == 1 { "" } else { "es" },
            self.start.elapsed().as_secs_f64(),
            self.speed(rows * u64::from(passes)),
        ));
        if *unlabelled > 0 {
            self.say(format_args!(
                "rows passed over for having no label: {}",
                HumanCount(*unlabelled)
            ));
        }
        let Losses { loss, recent_loss, error, recent_error, .. } = model.losses();
        let name = if task == Task::Regression { "squared error" } else { "log loss" };
        self.say(format_args!("progressive {name}: {loss:.4} overall, {recent_loss:.4} recent"));
        if task != Task::Regression {
            let [error, recent] = [error, recent_error].map(|share| 100.0 * share);
            self.say(format_args!("progressive error: {error:.2}% overall, {recent:.2}% recent"));
        }
        let (tuning, method) = (
            model.tuning(),
            model.options().method.map_or("raced FTRL-Proximal", |one| one.name()),
        );
        self.say(format_args!(
            "{method}, step {}, l1 {}: {} of {} weights are not zero",
            tuning.step_size,
            tuning.l1,
            HumanCount(model.weights().count() as u64),
            HumanCount((model.feature_names().len() * model.outputs()) as u64),
        ));
    }
}
