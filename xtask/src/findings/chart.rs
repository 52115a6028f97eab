//! How a table becomes a plot.

use plot::{Axis, Figure, Panel, Series};

use crate::{Cell, Table};

type Row = Vec<Cell>;

/// A plot of a table's columns, with a panel for each measure side by side.
#[derive(Clone, Debug)]
pub struct Chart {
    kind: Kind,
    measures: Vec<String>,
    groups: Vec<String>,
    logarithmic: Vec<String>,
}

#[derive(Clone, Debug)]
enum Kind {
    Lines { x: String, series: String, only_ends_shown: bool },
    Bars { category: String },
    Drawn(Figure),
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

/// `rows` grouped by their text in `columns`, in the order of first appearance.
fn split<'a>(table: &Table, rows: &[&'a Row], columns: &[String]) -> Vec<(String, Vec<&'a Row>)> {
    let mut groups: Vec<(String, Vec<&Row>)> = Vec::new();
    for &row in rows {
        let texts: Vec<_> =
            columns.iter().map(|name| table.text(row, table.column(name))).collect();
        let key = texts.join(", ");
        match groups.iter_mut().find(|(name, _)| *name == key) {
            Some((_, members)) => members.push(row),
            None => groups.push((key, vec![row])),
        }
    }
    groups
}

/// A cell's value and spread. Text has none, and is left out of the plot.
fn plotted(cell: &Cell) -> (f64, f64) {
    match cell {
        Cell::Text(_) => (f64::NAN, 0.0),
        Cell::Number(number) => (*number, 0.0),
        Cell::Measure(measure) => (measure.mean, measure.deviation),
    }
}

impl Chart {
    fn new(kind: Kind, measures: &[&str]) -> Self {
        Self { kind, measures: owned(measures), groups: Vec::new(), logarithmic: Vec::new() }
    }

    /// A line against the column `x` for each value of the column `series`.
    pub fn lines(x: &str, series: &str, measures: &[&str]) -> Self {
        Self::new(
            Kind::Lines { x: x.into(), series: series.into(), only_ends_shown: false },
            measures,
        )
    }

    /// As [`lines`](Self::lines), for learning curves: pages list only the last row of each.
    pub fn curves(x: &str, series: &str, measures: &[&str]) -> Self {
        Self::new(
            Kind::Lines { x: x.into(), series: series.into(), only_ends_shown: true },
            measures,
        )
    }

    /// A bar for each row, named by the column `category`.
    pub fn bars(category: &str, measures: &[&str]) -> Self {
        Self::new(Kind::Bars { category: category.into() }, measures)
    }

    /// A picture that the experiment drew itself, such as a grid of images.
    pub fn drawn(figure: Figure) -> Self {
        Self::new(Kind::Drawn(figure), &[])
    }

    /// Gives each combination of values in `columns` its own panels.
    #[must_use]
    pub fn per(self, columns: &[&str]) -> Self {
        Self { groups: owned(columns), ..self }
    }

    /// Puts `columns` on logarithmic axes.
    #[must_use]
    pub fn logarithmic(self, columns: &[&str]) -> Self {
        Self { logarithmic: owned(columns), ..self }
    }

    pub(super) fn summary<'a>(&self, table: &'a Table) -> Vec<&'a Row> {
        let rows: Vec<_> = table.rows.iter().collect();
        let Kind::Lines { series, only_ends_shown: true, .. } = &self.kind else { return rows };
        let curves =
            split(table, &rows, &[&self.groups[..], std::slice::from_ref(series)].concat());
        curves.into_iter().filter_map(|(_, mut rows)| rows.pop()).collect()
    }

    pub(super) fn draw(&self, table: &Table) -> Figure {
        let axis = |name: &String| {
            if self.logarithmic.contains(name) { Axis::log(name) } else { Axis::linear(name) }
        };
        let mut panels = Vec::new();
        for (title, rows) in split(table, &table.rows.iter().collect::<Vec<_>>(), &self.groups) {
            for measure in &self.measures {
                let y = |row: &Row| plotted(&row[table.column(measure)]);
                panels.push(match &self.kind {
                    Kind::Lines { x, series, .. } => {
                        let point =
                            |row: &Row| (plotted(&row[table.column(x)]).0, y(row).0, y(row).1);
                        let lines = split(table, &rows, std::slice::from_ref(series)).into_iter();
                        let lines = lines
                            .map(|(name, rows)| Series::line(name, rows.into_iter().map(point)));
                        Panel::lines(&title, axis(x), axis(measure), lines.collect())
                    }
                    Kind::Bars { category } => {
                        let bar = |row: &&Row| {
                            (table.text(row, table.column(category)), y(row).0, y(row).1)
                        };
                        Panel::bars(&title, axis(measure), rows.iter().map(bar).collect())
                    }
                    Kind::Drawn(_) => continue,
                });
            }
        }
        match (&self.kind, self.measures.len()) {
            (Kind::Drawn(figure), _) => figure.clone(),
            (_, 1) if panels.len() % 3 == 0 => Figure::new(&table.title, panels).with_columns(3),
            (_, measures) => Figure::new(&table.title, panels).with_columns(measures.max(2)),
        }
    }
}
