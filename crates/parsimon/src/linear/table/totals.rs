//! Telling a spreadsheet's row of totals from the data above it.

use super::cell::Comma;

/// How a row of totals is called, in lower case.
const NAMES: [&str; 12] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "summe",
    "gesamt",
    "totale",
    "totaal",
    "suma",
    "итого",
    "合计",
    "合計",
];

/// Cells are rounded for show, and their total before it is.
const ROUNDING: f64 = 2e-3;

/// A total with no name must be over this many times any of its parts, in two columns.
const MANY_PARTS: f64 = 4.0;

/// The running sums of a table's numeric columns.
pub(super) struct Totals(Vec<Sum>);

#[derive(Clone, Copy, Default)]
struct Sum {
    total: f64,
    largest: f64,
    /// The label of a row to predict is not read, nor is a column of codes.
    is_kept: bool,
}

impl Totals {
    pub fn new(columns: usize) -> Self {
        Self(vec![Sum::default(); columns])
    }

    #[inline]
    pub fn add(&mut self, column: usize, value: f64) {
        let sum = &mut self.0[column];
        (sum.total, sum.is_kept) = (sum.total + value, true);
        if value.abs() > sum.largest {
            sum.largest = value.abs();
        }
    }

    /// Whether a row holds nothing but the sums so far; or a name for them, one of them, and other
    /// numbers, which may be means. Data is nearly always told by its first cell.
    pub fn are_in<'a>(&self, cells: impl Iterator<Item = &'a str>, comma: Comma) -> bool {
        let (mut is_named, mut sums, mut clear_sums) = (false, 0, 0);
        for (cell, sum) in cells.zip(&self.0).filter(|(cell, _)| !cell.is_empty()) {
            match comma.number(cell) {
                Some(_) if !sum.is_kept => {}
                Some(value) if (value - sum.total).abs() <= ROUNDING * sum.total.abs() => {
                    sums += usize::from(value != 0.0 && value.abs() != sum.largest);
                    clear_sums += usize::from(value.abs() > MANY_PARTS * sum.largest);
                }
                Some(_) if is_named => {}
                None if !is_named && is_name(cell) => is_named = true,
                _ => return false,
            }
        }
        is_named && sums > 0 || clear_sums >= 2
    }
}

fn is_name(cell: &str) -> bool {
    let cell = cell.trim_end_matches(':');
    let is_it = |name: &&str| {
        name.len() == cell.len() && name.chars().eq(cell.chars().flat_map(char::to_lowercase))
    };
    NAMES.iter().any(is_it)
}
