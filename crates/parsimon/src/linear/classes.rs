//! From labels as people write them to targets, and back.

use std::borrow::Cow;

use formats::labelled::Names;
use formats::quoted;
use prox::online::{MAX_CLASSES, Target, Task};
use serde::{Deserialize, Serialize};

/// A regression's targets are squared, and the squares summed.
pub(super) const LARGEST_TARGET: f64 = 1e100;

/// The number that `label` is, if it is one.
#[inline]
pub(super) fn number(label: &[u8]) -> Result<Option<f64>, String> {
    match fast_float2::parse::<f64, _>(label) {
        Ok(value) if value.abs() <= LARGEST_TARGET => Ok(Some(value)),
        Ok(_) => Err(format!("the label {} is not a finite number below 1e100", quoted(label))),
        Err(_) => Ok(None),
    }
}

/// One form for all the spellings of a number, such as `+1` and `1.0`. Other labels are their own.
fn key(label: &[u8]) -> Cow<'_, [u8]> {
    // Beyond this, different whole numbers can be the same `f64`.
    const EXACT: f64 = (1_u64 << 53) as f64;
    match number(label) {
        Ok(Some(value)) if value.abs() < EXACT => (value + 0.0).to_string().into_bytes().into(),
        _ => label.into(),
    }
}

fn parts(label: &[u8]) -> impl Iterator<Item = &[u8]> {
    label.split(|&byte| byte == b',').map(<[u8]>::trim_ascii).filter(|part| !part.is_empty())
}

/// The classes of a classification, or the labels of a multi-label task, as first written.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Classes {
    names: Vec<String>,
    /// Class 1 is the rows that have its label, among others or alone, and class 0 is the rest.
    is_one_against_rest: bool,
    #[serde(skip)]
    keys: Names,
    /// Labels met before, and their classes.
    #[serde(skip)]
    spellings: (Names, Vec<usize>),
    #[serde(skip)]
    labels: Vec<usize>,
}

impl Classes {
    pub fn new(names: Vec<String>) -> Self {
        Self { names, ..Self::default() }
    }

    pub fn one_against_rest(label: &str) -> Self {
        Self { is_one_against_rest: true, ..Self::new(vec![format!("not {label}"), label.into()]) }
    }

    #[inline]
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The label that is set against the rest, if one is.
    pub fn chosen(&self) -> Option<&str> {
        self.names.get(1).filter(|_| self.is_one_against_rest).map(String::as_str)
    }

    /// Whether a label is a set, so that an empty one can mean none.
    pub fn takes_sets(&self, task: Task) -> bool {
        task == Task::MultiLabel || self.is_one_against_rest
    }

    /// The classes in the order of their numbers, or else of their text.
    pub fn sorted(&self) -> Vec<usize> {
        let value =
            |class: usize| number(self.names[class].as_bytes()).ok().flatten().unwrap_or(f64::MAX);
        let mut order: Vec<usize> = (0..self.names.len()).collect();
        if !self.is_one_against_rest {
            order.sort_by(|&a, &b| {
                value(a).total_cmp(&value(b)).then(self.names[a].cmp(&self.names[b]))
            });
        }
        order
    }

    /// The target that `label` means, and the number of classes. A new label becomes the next class.
    #[inline]
    pub fn target(&mut self, task: Task, label: &[u8]) -> Result<(Target<'_>, usize), String> {
        let target = match task {
            Task::Regression => number(label)?.map(Target::Value).ok_or_else(|| {
                format!("the label {} is not a number, as a regression needs", quoted(label))
            })?,
            Task::Classification => Target::Class(self.class(label)?),
            Task::MultiLabel => {
                self.labels.clear();
                for part in parts(label) {
                    let class = self.class(part)?;
                    self.labels.push(class);
                }
                Target::Labels(&self.labels)
            }
        };
        Ok((target, self.names.len()))
    }

    /// Makes `label` a spelling of the first of `known` classes that differs only in letter case,
    /// unless one of them has it exactly.
    pub fn match_loosely(&mut self, label: &[u8], known: usize) {
        if self.is_one_against_rest || self.spellings.0.find(label).is_some() {
            return;
        }
        let lower = String::from_utf8_lossy(label).to_lowercase();
        let names = &self.names[..known];
        if !names.iter().any(|name| name.as_bytes() == label)
            && let Some(class) = names.iter().position(|name| name.to_lowercase() == lower)
        {
            self.remember(label, class);
        }
    }

    #[inline]
    fn class(&mut self, label: &[u8]) -> Result<usize, String> {
        match self.spellings.0.find(label) {
            Some(spelling) => Ok(self.spellings.1[spelling as usize]),
            None => self.new_spelling(label),
        }
    }

    #[cold]
    fn new_spelling(&mut self, label: &[u8]) -> Result<usize, String> {
        number(label)?;
        let class = if let Some(chosen) = self.chosen() {
            let chosen = key(chosen.as_bytes());
            usize::from(parts(label).chain([label]).any(|part| key(part) == chosen))
        } else {
            self.find_or_add(label)?
        };
        self.remember(label, class);
        Ok(class)
    }

    fn find_or_add(&mut self, label: &[u8]) -> Result<usize, String> {
        let text = str::from_utf8(label)
            .map_err(|_| format!("the label {} is not UTF-8", quoted(label)))?;
        if self.keys.is_empty() {
            self.names.iter().for_each(|name| _ = self.keys.push(&key(name.as_bytes())));
        }
        if let Some(class) = self.keys.find(&key(label)) {
            return Ok(class as usize);
        }
        if self.names.len() >= MAX_CLASSES {
            return Err(format!(
                "there may be at most {MAX_CLASSES} classes; for numbers, use --task regression"
            ));
        }
        self.names.push(text.into());
        Ok(self.keys.push(&key(label)) as usize)
    }

    fn remember(&mut self, label: &[u8], class: usize) {
        self.spellings.0.push(label);
        self.spellings.1.push(class);
    }
}
