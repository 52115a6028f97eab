//! Topic shares by group or by period.

mod dates;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

pub use dates::DateOrder;
use dates::{Written, month_number};
use formats::documents::ITEM_END;
use formats::quoted;
use formats::table::Csv;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::Inferred;
use super::error::{Result, unsuitable};

/// The name of the group of documents that have no value.
pub const MISSING_GROUP: &str = "(missing)";

/// The most groups times topics: 160 MB of sums.
const MAX_CELLS: usize = 10_000_000;

const CONFIDENCE: f64 = 0.95;

/// What programs write for a date that is missing.
const NO_DATE: [&str; 8] = ["na", "n/a", "#n/a", "nan", "nat", "null", "none", "-"];

/// The span of time that makes one group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    /// Shown as `2024`.
    Year = 1,
    /// Shown as `2024-03`.
    Month = 2,
    /// Shown as `2024-03-15`.
    Day = 3,
}

/// How to group documents, parsed from `COLUMN`, `COLUMN:year`, `COLUMN:month` or `COLUMN:day`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupBy {
    /// The column. It must be the last of those that the source keeps.
    pub column: String,
    /// The period, if the column holds dates that are to be gathered.
    pub period: Option<Period>,
    /// The order of day and month, if the dates themselves leave it open.
    pub date_order: Option<DateOrder>,
}

impl FromStr for GroupBy {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (column, unit) = text.rsplit_once(':').unwrap_or((text, ""));
        let periods = [("year", Period::Year), ("month", Period::Month), ("day", Period::Day)];
        let period = periods
            .into_iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(unit))
            .map(|(_, period)| period);
        Ok(Self {
            column: if period.is_some() { column } else { text }.into(),
            period,
            date_order: None,
        })
    }
}

/// The documents that share a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The value, the period, or [`MISSING_GROUP`].
    pub name: String,
    /// Where it lies on an axis, if the groups are dates or numbers.
    pub place: Option<f64>,
    /// The number of documents, empty ones included.
    pub documents: u64,
    /// The number with no known word. They take no part in the shares.
    pub empty_documents: u64,
    /// For each topic, the mean of its share of the documents. Empty if they all are.
    pub shares: Vec<f64>,
    /// For each topic, half the width of Student's 95% interval for that mean. Empty unless two
    /// documents have words.
    pub margins: Vec<f64>,
}

/// Groups in their natural order, with the missing one last.
#[derive(Clone, Debug, PartialEq)]
pub struct Groups {
    /// The column that they come from.
    pub column: String,
    /// The groups. A document whose value is a list belongs to the group of each item.
    pub groups: Vec<Group>,

    topics: usize,
}

impl Groups {
    /// A header and a row for each group: counts, the shares, then each share's interval.
    pub fn to_csv(&self) -> String {
        let mut csv = Csv::new();
        csv.text(&self.column).text("documents").text("empty_documents");
        for part in ["", "_low", "_high"] {
            (0..self.topics).for_each(|topic| _ = csv.text(&format!("topic_{topic}{part}")));
        }
        csv.end_row();
        for group in &self.groups {
            csv.text(&group.name).number(group.documents).number(group.empty_documents);
            super::infer::write_shares(&mut csv, group.shares.iter().copied());
            for sign in [-1.0, 1.0] {
                for (share, margin) in group.shares.iter().zip(&group.margins) {
                    csv.fixed((share + sign * margin).clamp(0.0, 1.0), super::infer::DECIMALS);
                }
            }
            (group.shares.len() + 2 * group.margins.len()..3 * self.topics)
                .for_each(|_| _ = csv.text(""));
            csv.end_row();
        }
        csv.as_str().into()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Value(String),
    Date(Written),
    Missing,
}

#[derive(Clone, Debug, Default)]
struct Sums {
    documents: u64,
    with_words: u64,
    /// For each topic: the sum of the shares, and of their squares.
    moments: Vec<[f64; 2]>,
}

impl Sums {
    fn add(
        &mut self,
        documents: u64,
        with_words: u64,
        moments: impl ExactSizeIterator<Item = [f64; 2]>,
    ) {
        self.documents += documents;
        self.with_words += with_words;
        self.moments.resize(self.moments.len().max(moments.len()), [0.0; 2]);
        for (sums, [first, second]) in self.moments.iter_mut().zip(moments) {
            *sums = [sums[0] + first, sums[1] + second];
        }
    }

    fn into_group(self, name: String) -> Group {
        let n = self.with_words as f64;
        let quantile =
            StudentsT::new(0.0, 1.0, n - 1.0).map(|t| t.inverse_cdf(0.5 + CONFIDENCE / 2.0));
        let standard_error = |&[sum, squares]: &[f64; 2]| {
            ((squares - sum * sum / n).max(0.0) / (n - 1.0) / n).sqrt()
        };
        Group {
            name,
            place: None,
            documents: self.documents,
            empty_documents: self.documents - self.with_words,
            shares: self.moments.iter().map(|[sum, _]| sum / n).collect(),
            margins: quantile.map_or(Vec::new(), |t| {
                self.moments.iter().map(|m| t * standard_error(m)).collect()
            }),
        }
    }
}

/// Adds up documents' mixtures by group.
#[derive(Clone, Debug)]
pub struct Grouping {
    by: GroupBy,
    file: PathBuf,
    topics: usize,
    sums: BTreeMap<Key, Sums>,
    /// The last date whose day and month could be either way round, and its line.
    open_date: Option<(String, u64)>,
}

impl Grouping {
    /// No documents yet. Errors about values will name `file`.
    pub fn new(by: GroupBy, topics: usize, file: &Path) -> Self {
        Self { by, file: file.into(), topics, sums: BTreeMap::new(), open_date: None }
    }

    /// Adds documents.
    ///
    /// # Errors
    /// If a value is no date where one is needed, or the groups are too many.
    pub fn add(&mut self, inferred: &Inferred) -> Result<()> {
        for document in inferred.iter() {
            let Some(value) = document.kept().last() else {
                return unsuitable(format!(
                    "the documents do not carry the column {:?}",
                    self.by.column
                ));
            };
            let mut items: Vec<_> =
                value.split(ITEM_END).map(str::trim).filter(|item| !item.is_empty()).collect();
            items.sort_unstable();
            items.dedup();
            items.resize(items.len().max(1), "");
            let shares = if document.is_empty() { &[] } else { document.mixture() };
            for item in items {
                let moments = shares
                    .iter()
                    .map(|&share| f64::from(share))
                    .map(|share| [share, share * share]);
                let key = self.key(item, document.line())?;
                self.sums.entry(key).or_default().add(1, (!shares.is_empty()).into(), moments);
            }
            if self.sums.len() * self.topics.max(10) > MAX_CELLS {
                let (column, groups) = (&self.by.column, self.sums.len());
                return unsuitable(format!(
                    "{column:?} has {groups} values or more, too many for groups; gather dates with :month or :year"
                ));
            }
        }
        Ok(())
    }

    fn key(&mut self, value: &str, line: u64) -> Result<Key> {
        let period = match self.by.period {
            _ if value.is_empty() => return Ok(Key::Missing),
            None => return Ok(Key::Value(value.into())),
            Some(_) if means_no_date(value) => return Ok(Key::Missing),
            Some(period) => period,
        };
        let fault = |reason: &str| {
            formats::Error::invalid(&self.file, format_args!("{} {reason}", quoted(value)))
                .at_line(line)
        };
        let date = Written::parse(value)
            .ok_or_else(|| fault("is not a date; write it like 2024-03-15"))?;
        if date.resolve(DateOrder::DayFirst)[period as usize - 1] == 0 {
            return Err(
                fault("is not precise enough for this period; group by a longer one").into()
            );
        }
        if period != Period::Year {
            if date.order().zip(self.by.date_order).is_some_and(|(shown, known)| shown != known) {
                return Err(fault("has its day and month the other way round from the rest").into());
            }
            self.by.date_order = self.by.date_order.or(date.order());
            if date.depends_on_order() && self.open_date.is_none() {
                self.open_date = Some((value.into(), line));
            }
        }
        Ok(Key::Date(date))
    }

    /// The groups.
    ///
    /// # Errors
    /// If no date shows whether days or months come first, and it matters.
    pub fn finish(mut self) -> Result<Groups> {
        if let (None, Some((value, line))) = (self.by.date_order, &self.open_date) {
            let message = format!(
                "{} may have its day or its month first; say which with --date-order",
                quoted(value)
            );
            return Err(formats::Error::invalid(&self.file, message).at_line(*line).into());
        }
        let missing =
            self.sums.remove(&Key::Missing).map(|sums| sums.into_group(MISSING_GROUP.into()));
        let mut named = BTreeMap::<String, Sums>::new();
        for (key, sums) in self.sums {
            let name = match (key, self.by.period) {
                (Key::Date(date), Some(period)) => {
                    let [year, month, day] =
                        date.resolve(self.by.date_order.unwrap_or(DateOrder::MonthFirst));
                    [format!("{year:04}"), format!("{month:02}"), format!("{day:02}")]
                        [..period as usize]
                        .join("-")
                }
                (Key::Value(value), _) => value,
                _ => unreachable!("dates come with a period, and the missing group is gone"),
            };
            named.entry(name).or_default().add(
                sums.documents,
                sums.with_words,
                sums.moments.into_iter(),
            );
        }
        let groups = named.into_iter().map(|(name, sums)| sums.into_group(name)).collect();
        let mut groups = in_natural_order(groups, self.by.date_order);
        groups.extend(missing);
        Ok(Groups { column: self.by.column, groups, topics: self.topics })
    }
}

/// Places and sorts the groups by number, date or month, if every name is one.
fn in_natural_order(mut groups: Vec<Group>, order: Option<DateOrder>) -> Vec<Group> {
    // A mark for "missing" does not stop the rest from being dates or numbers.
    let names = || groups.iter().map(|group| &*group.name).filter(|name| !means_no_date(name));
    let order = order.or_else(|| names().find_map(|name| Written::parse(name)?.order()));
    let day = |name: &str| {
        let [year, month, day] =
            Written::parse(name)?.resolve(order.unwrap_or(DateOrder::MonthFirst)).map(f64::from);
        Some(372.0 * year + 31.0 * month + day)
    };
    let number = |name: &str| name.parse().ok().filter(|number: &f64| number.is_finite());
    let month = |name: &str| month_number(name).map(|month| month as f64);
    let readers: [Place<'_>; 3] = [&number, &day, &month];
    if let Some(read) = readers.into_iter().find(|read| names().all(|name| read(name).is_some())) {
        groups.iter_mut().for_each(|group| group.place = read(&group.name));
        groups.sort_by(|a, b| a.place.unwrap_or(f64::MAX).total_cmp(&b.place.unwrap_or(f64::MAX)));
    }
    groups
}

type Place<'a> = &'a dyn Fn(&str) -> Option<f64>;

fn means_no_date(value: &str) -> bool {
    NO_DATE.iter().any(|mark| mark.eq_ignore_ascii_case(value))
}
