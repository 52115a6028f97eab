//! A table of results, and its text forms.

use crate::{Chart, Measure};

/// One entry of a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// A name. Empty text marks a value that does not apply.
    Text(String),
    /// A setting or a count.
    Number(f64),
    /// A mean and its spread.
    Measure(Measure),
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl From<Measure> for Cell {
    fn from(measure: Measure) -> Self {
        Self::Measure(measure)
    }
}

#[derive(Clone, Copy, Debug)]
enum Rounding {
    None,
    Decimals(usize),
    Significant(usize),
}

impl Rounding {
    fn show(self, value: f64) -> String {
        match self {
            Self::None => value.to_string(),
            Self::Decimals(places) => format!("{value:.places$}"),
            Self::Significant(digits) => format!("{value:.*e}", digits - 1),
        }
    }
}

/// Rows of results under named columns.
///
/// ```
/// use xtask::{Chart, Measure, Table};
///
/// let mut table = Table::new("errors", "Error rate", "generated digits")
///     .keys(&["method", "samples"])
///     .measure("error", 2)
///     .chart(Chart::curves("samples", "method", &["error"]));
/// table.push(["PDA".into(), 100usize.into(), Measure::of([0.1, 0.3]).into()]);
/// assert_eq!(table.to_csv(), "method,samples,error,error sd\nPDA,100,0.20,0.14\n");
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) data: String,
    pub(crate) note: String,
    pub(crate) chart: Option<Chart>,
    pub(crate) holds_timings: bool,
    pub(crate) rows: Vec<Vec<Cell>>,
    columns: Vec<(String, Rounding)>,
}

impl Table {
    /// An empty table. `name` names its files, and `data` says what it was measured on.
    pub fn new(name: impl Into<String>, title: impl Into<String>, data: impl Into<String>) -> Self {
        let (name, title, data) = (name.into(), title.into(), data.into());
        let (note, rows, columns) = Default::default();
        Self { name, title, data, note, chart: None, holds_timings: false, rows, columns }
    }

    /// Adds columns of names or settings, which are shown as they are.
    #[must_use]
    pub fn keys(mut self, names: &[&str]) -> Self {
        self.columns.extend(names.iter().map(|&name| (name.to_owned(), Rounding::None)));
        self
    }

    /// Adds a column that is rounded to `decimals` places.
    #[must_use]
    pub fn measure(mut self, name: &str, decimals: usize) -> Self {
        self.columns.push((name.to_owned(), Rounding::Decimals(decimals)));
        self
    }

    /// Adds a column that is shown in scientific notation, to `digits` significant digits.
    #[must_use]
    pub fn scientific(mut self, name: &str, digits: usize) -> Self {
        self.columns.push((name.to_owned(), Rounding::Significant(digits)));
        self
    }

    /// Says how the table was made: its settings, and any departure from the work.
    #[must_use]
    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// Says how to plot the table.
    #[must_use]
    pub fn chart(self, chart: Chart) -> Self {
        Self { chart: Some(chart), ..self }
    }

    /// Marks the table as one of timings, which keeps it out of the snapshots.
    #[must_use]
    pub fn of_timings(self) -> Self {
        Self { holds_timings: true, ..self }
    }

    /// Adds a row.
    ///
    /// # Panics
    /// Unless it has a cell for each column.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        let row: Vec<Cell> = row.into_iter().collect();
        assert_eq!(row.len(), self.columns.len(), "one cell for each column of {}", self.name);
        self.rows.push(row);
    }

    /// The cell of the column `name` in the last row whose `keys` columns show the given texts.
    pub fn last(&self, keys: &[(&str, &str)], name: &str) -> Option<&Cell> {
        let matches = |row: &&Vec<Cell>| {
            keys.iter().all(|(key, text)| self.text(row, self.column(key)) == *text)
        };
        self.rows.iter().rfind(matches).map(|row| &row[self.column(name)])
    }

    pub(crate) fn column(&self, name: &str) -> usize {
        self.header()
            .position(|column| column == name)
            .unwrap_or_else(|| panic!("{} has no column {name}", self.name))
    }

    pub(crate) fn header(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn text(&self, row: &[Cell], column: usize) -> String {
        let rounding = self.columns[column].1;
        match &row[column] {
            Cell::Text(text) => text.clone(),
            Cell::Number(number) => rounding.show(*number),
            Cell::Measure(m) => {
                format!("{} ± {}", rounding.show(m.mean), rounding.show(m.deviation))
            }
        }
    }

    /// The rows for a page to show, as text: of learning curves, only where each ends.
    pub(crate) fn summary(&self) -> Vec<Vec<String>> {
        let rows = self
            .chart
            .as_ref()
            .map_or_else(|| self.rows.iter().collect(), |chart| chart.summary(self));
        let texts = |row: &Vec<Cell>| (0..row.len()).map(|column| self.text(row, column)).collect();
        rows.into_iter().map(texts).collect()
    }

    /// The summary in Markdown.
    pub(crate) fn to_markdown(&self) -> String {
        let header = self.header().map(str::to_owned).collect();
        let lines =
            [header, vec!["---".to_owned(); self.columns.len()]].into_iter().chain(self.summary());
        let line = |cells: Vec<String>| {
            cells.iter().map(|cell| format!("| {} ", cell.replace('|', "\\|"))).collect::<String>()
                + "|\n"
        };
        lines.map(line).collect()
    }

    /// Every row as CSV. A measure's standard deviation gets a column of its own.
    pub fn to_csv(&self) -> String {
        let mut records = vec![Vec::new(); self.rows.len() + 1];
        for (column, (name, rounding)) in self.columns.iter().enumerate() {
            let has_spread = self.rows.iter().any(|row| matches!(row[column], Cell::Measure(_)));
            let fields = self.rows.iter().map(|row| match row[column] {
                Cell::Measure(m) => [rounding.show(m.mean), rounding.show(m.deviation)],
                _ => [self.text(row, column), String::new()],
            });
            for (record, fields) in records
                .iter_mut()
                .zip([[name.clone(), format!("{name} sd")]].into_iter().chain(fields))
            {
                record.extend(fields.into_iter().take(1 + usize::from(has_spread)));
            }
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        records
            .iter()
            .try_for_each(|record| writer.write_record(record))
            .expect("rows have one length");
        String::from_utf8(writer.into_inner().expect("memory takes any write"))
            .expect("fields are text")
    }

    /// The table's plot, if it has one.
    pub fn to_svg(&self) -> Option<String> {
        Some(self.chart.as_ref()?.draw(self).with_caption(format!("Data: {}", self.data)).to_svg())
    }
}
