//! Training from a file.

use std::num::NonZeroU32;
use std::ops::ControlFlow;

use formats::labelled::{Example, Examples, Novelty};
use formats::quoted;
use prox::online::{Options, Task, Visit};

use super::census::{Census, is_whole, stray_label};
use super::classes::Classes;
use super::data::Reader;
use super::features::Features;
use super::numbered::Numbered;
use super::passes::Passes;
use super::table::Purpose;
use super::training_set::{Collector, Meaning};
use super::{Data, Error, Model, Progress, Result, Role, Roles, Schedule};

/// The rows from which a stream's task and roles are guessed, and the same for a shuffled table.
const STREAM_SAMPLE: usize = 1000;
const FILE_SAMPLE: usize = 100_000;

/// A job that trains a model on a file.
#[derive(Clone, Debug, Default)]
pub struct Training {
    /// The rows.
    pub data: Data,
    /// The learner's options.
    pub options: Options,
    /// The task. By default the labels tell it.
    pub task: Option<Task>,
    /// A label to set against all the others, which makes two classes.
    pub positive: Option<String>,
    /// The roles of a table's columns, where they are not to be guessed.
    pub roles: Roles,
    /// The order and number of passes. A pipe is shuffled only if it is given several passes, and
    /// nothing is shuffled under a half-life.
    pub schedule: Schedule,
}

/// What a [`Training`] tells its observer.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// The role of each of a table's columns, before any row is learnt.
    Roles(&'a [(String, Role)]),
    /// How far it has come.
    Progress(Progress),
}

/// What a [`Training`] made.
#[derive(Clone, Debug)]
pub struct Trained {
    /// The model.
    pub model: Model,
    /// The passes made, or `None` if the observer stopped them.
    pub passes: Option<u32>,
    /// The rows that were passed over for having no label.
    pub unlabelled: u64,
}

type Observer<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// A model, or while the task is unknown only its features.
enum Start {
    New(Features),
    Resumed(Box<Model>),
}

impl Start {
    fn features(&mut self) -> &mut Features {
        match self {
            Self::New(features) => features,
            Self::Resumed(model) => &mut model.features,
        }
    }
}

impl Training {
    /// Trains a new model, or goes on with a `resumed` one, which keeps its own options.
    ///
    /// # Errors
    /// If the file is unreadable or malformed, has no labelled row, or does not suit the options;
    /// or if `observer` stops the job before anything is learnt.
    pub fn run(
        &self,
        resumed: Option<Model>,
        mut observer: impl FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> Result<Trained> {
        self.check(resumed.as_ref())?;
        let opened = self.data.open()?;
        let is_one_pass = self.schedule.passes.is_none_or(|passes| passes == NonZeroU32::MIN);
        let has_metric = self.options.euclidean_share.is_some_and(|share| share < 1.0);
        let drifts = resumed.as_ref().map_or(&self.options, Model::options).half_life.is_some();
        let keeps_order = drifts || opened.input.is_stream() && is_one_pass;
        let shuffle = self.schedule.shuffle.filter(|_| !keeps_order);
        // A variable metric needs the number of features first.
        let streams = shuffle.is_none() && is_one_pass && !has_metric;
        let (mut reader, mut start) = match resumed {
            Some(model) => (
                opened.for_model(&model.features, Purpose::Labelled)?,
                Start::Resumed(model.into()),
            ),
            None => {
                let sample = if shuffle.is_some() { FILE_SAMPLE } else { STREAM_SAMPLE };
                let (reader, features) = opened.for_new(&self.roles, sample)?;
                (reader, Start::New(features))
            }
        };
        if let Features::Table(schema, _) = start.features() {
            let _ = observer(Event::Roles(&schema.roles()));
        }
        let observer = &mut |progress| observer(Event::Progress(progress));
        let trained = if streams {
            self.stream(&mut reader, start, observer)?
        } else {
            self.collect(&mut reader, start, Schedule { shuffle, ..self.schedule }, observer)?
        };
        match (trained.model.rows(), trained.passes) {
            (0, None) => Err(stopped()),
            (0, _) => Err(no_rows(&reader)),
            _ => Ok(trained),
        }
    }

    fn check(&self, resumed: Option<&Model>) -> Result<()> {
        let Some(model) = resumed else {
            if self.positive.is_some() && self.task.is_some_and(|task| task != Task::Classification)
            {
                return Err(Error::invalid("--positive makes two classes, and no other task"));
            }
            // Before a long read: what no task would accept.
            let for_task = |task| self.options.check(self.task.unwrap_or(task));
            return Ok(for_task(Task::Classification).or_else(|_| for_task(Task::Regression))?);
        };
        let agrees = [Options::default(), *model.options()].contains(&self.options)
            && self.task.is_none_or(|task| task == model.task())
            && self.positive.as_deref().is_none_or(|label| model.classes.chosen() == Some(label))
            && match &model.features {
                Features::Table(schema, _) => schema.agrees_with(&self.roles),
                _ => self.roles == Roles::default(),
            };
        let message = "a resumed model keeps its options, task and columns; leave them out, or repeat them exactly";
        if agrees { Ok(()) } else { Err(Error::invalid(message)) }
    }

    /// The task and the classes that are known before any label is learnt.
    fn settle(&self, census: &Census, reader: &Reader) -> Result<(Task, Classes)> {
        if let Some(label) = &self.positive {
            return Ok((Task::Classification, Classes::one_against_rest(label)));
        }
        let guess = || {
            census
                .task(reader.format)
                .map_err(|(line, message)| reader.error(message).at_line(line))
        };
        Ok((self.task.map_or_else(guess, Ok)?, Classes::default()))
    }

    /// One pass in order, holding nothing but the first rows.
    fn stream(
        &self,
        reader: &mut Reader,
        mut start: Start,
        observer: Observer<'_>,
    ) -> Result<Trained> {
        let (mut held, mut census, mut counted) = (Vec::new(), Census::default(), 0);
        let guesses =
            matches!(start, Start::New(_)) && self.task.is_none() && self.positive.is_none();
        while guesses
            && counted < STREAM_SAMPLE
            && let Some(examples) = reader.next(start.features(), Novelty::Add)?
        {
            let labelled = examples.iter().filter(|row| row.weight > 0.0 && !row.label.is_empty());
            for example in labelled.take(STREAM_SAMPLE - counted) {
                census
                    .count(example.label, example.line)
                    .map_err(|why| examples.error(example, why))?;
                counted += 1;
            }
            held.push(examples);
        }
        let mut model = match start {
            Start::Resumed(model) => *model,
            Start::New(features) => {
                let (task, classes) = self.settle(&census, reader)?;
                Model::of_parts(self.options, task, features, classes)?
            }
        };
        let wants_whole = guesses && model.task() == Task::Classification && census.is_all_whole();
        let takes_empty = reader.has_empty_sets() && model.classes.takes_sets(model.task());
        let (mut held, mut unlabelled, first_row) = (held.into_iter(), 0, model.rows());
        while let Some(examples) = match held.next() {
            None => reader.next(&mut model.features, Novelty::Add)?,
            held => held,
        } {
            for example in examples.iter().filter(|example| example.weight > 0.0) {
                if example.label.is_empty() && !takes_empty {
                    unlabelled += 1;
                } else {
                    learn(&mut model, &examples, example, wants_whole)?;
                }
            }
            let (rows, losses) = (model.rows() - first_row, model.losses);
            if observer(Progress::Learning { pass: 1, rows, losses }).is_break() {
                return Ok(Trained { model, passes: None, unlabelled });
            }
        }
        if model.task() != Task::Regression && model.classes().is_empty() {
            return Err(no_rows(reader));
        }
        Ok(Trained { model, passes: Some(1), unlabelled })
    }

    /// Reads every row, and then makes the passes.
    fn collect(
        &self,
        reader: &mut Reader,
        mut start: Start,
        schedule: Schedule,
        observer: Observer<'_>,
    ) -> Result<Trained> {
        let (mut collector, mut census) = (Collector::default(), Census::default());
        let (mut numbered, mut unlabelled) = (Numbered::default(), 0);
        while let Some(examples) = reader.next(start.features(), Novelty::Add)? {
            for example in examples.iter().filter(|example| example.weight > 0.0) {
                unlabelled += u64::from(example.label.is_empty());
                if !example.label.is_empty() || reader.has_empty_sets() {
                    let code = census.count(example.label, example.line);
                    let code = code.map_err(|message| examples.error(example, message))?;
                    collector.push(
                        numbered.of_read(start.features(), example.row),
                        code,
                        example.weight,
                    )?;
                }
            }
            if observer(Progress::Reading { rows: collector.rows() }).is_break() {
                return Err(stopped());
            }
        }
        if census.labels().all(|(label, _)| label.is_empty()) {
            return Err(no_rows(reader));
        }
        let (task, mut classes) = match &mut start {
            Start::Resumed(model) => (model.task(), std::mem::take(&mut model.classes)),
            Start::New(_) => self.settle(&census, reader)?,
        };
        let takes_empty = reader.has_empty_sets() && classes.takes_sets(task);
        let meanings = meanings(&census, task, &mut classes, takes_empty, reader)?;
        let mut model = match start {
            Start::Resumed(mut model) => {
                model.classes = classes;
                *model
            }
            Start::New(features) => {
                check_variety(&meanings, &classes, task, reader)?;
                Model::of_parts(self.options, task, features, classes)?
            }
        };
        let passes =
            Passes::new(&collector.finish(meanings)?, schedule, observer).fit(&mut model)?;
        Ok(Trained { model, passes, unlabelled: if takes_empty { 0 } else { unlabelled } })
    }
}

#[inline]
fn learn(
    model: &mut Model,
    examples: &Examples,
    example: Example<'_>,
    wants_whole: bool,
) -> Result<()> {
    let Model { estimator, features, classes, losses, row, .. } = model;
    let (known, weight) = (classes.names().len(), f64::from(example.weight));
    let fault = |message: String| examples.error(example, message);
    let row = row.of_read(features, example.row);
    let (target, count) = classes.target(estimator.task(), example.label).map_err(fault)?;
    if count > known && wants_whole && !is_whole(example.label) {
        return Err(fault(stray_label(example.label, "whole numbers")).into());
    }
    estimator.grow(features.len(), count).map_err(|error| fault(error.to_string()))?;
    losses.add(estimator.learn(row, target, weight, Visit::Only), weight);
    Ok(())
}

/// What each label of the census means.
fn meanings(
    census: &Census,
    task: Task,
    classes: &mut Classes,
    takes_empty: bool,
    reader: &Reader,
) -> Result<Vec<Meaning>> {
    if census.has_overflowed() && task != Task::Regression {
        return Err(reader
            .error("there are too many different labels for classes; say --task regression")
            .into());
    }
    let meaning = |(label, line): (&[u8], u64)| match label {
        [] if !takes_empty => Ok(Meaning::Unlabelled),
        _ => classes
            .target(task, label)
            .map(|(target, _)| target.into())
            .map_err(|why| reader.error(why).at_line(line).into()),
    };
    census.labels().map(meaning).collect()
}

/// A whole file with one class is a mistake in the labels or in the options.
fn check_variety(
    meanings: &[Meaning],
    classes: &Classes,
    task: Task,
    reader: &Reader,
) -> Result<()> {
    let has_positive = meanings.iter().any(|meaning| matches!(meaning, Meaning::Class(1)));
    let message = match (classes.chosen(), classes.names()) {
        (Some(label), _) if !has_positive => format!("no row has the label {}", quoted(label)),
        (_, [only]) if task == Task::Classification => {
            format!("every row has the label {}, so there is nothing to tell apart", quoted(only))
        }
        (_, []) if task != Task::Regression => return Err(no_rows(reader)),
        _ => return Ok(()),
    };
    Err(reader.error(message).into())
}

fn no_rows(reader: &Reader) -> Error {
    reader.error("there is no labelled row to learn from").into()
}

fn stopped() -> Error {
    Error::invalid("stopped before anything was learnt")
}
