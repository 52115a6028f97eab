//! Finding a table's separator and header from its first rows.

use super::split::Splitter;
use super::{Header, MAX_COLUMNS, Options, same_name, too_wide};
use crate::lines::unify_line_ends;
use crate::memory::check_room;
use crate::{Input, MAX_LINE_BYTES, Result};

/// In order of preference: a comma inside a cell is likelier than the others.
const SEPARATORS: [u8; 4] = *b"\t;|,";
const ONE_COLUMN: u8 = b'\n';

const SAMPLE_ROWS: usize = 100;
const SAMPLE_BYTES: usize = 64 << 10;
const SAMPLE_CELLS: usize = 2 * MAX_COLUMNS;

/// The sample grows until it has this many rows: more than any title takes.
const ENOUGH_ROWS: usize = 30;

pub(super) struct Layout {
    pub(super) separator: u8,
    pub(super) names: Vec<String>,
    pub(super) has_header: bool,
    /// The first line below the header.
    pub(super) first_line: u64,
}

struct Row {
    cells: Vec<String>,
    line: u64,
}

impl Row {
    /// The width without the empty cells at the end.
    fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn count_of(&self, names: &[&str]) -> usize {
        // A name that is a number means a position, which data could match by chance.
        let names = names.iter().filter(|name| !name.is_empty() && !is_number(name)).take(20);
        names.filter(|name| self.cells.iter().any(|cell| same_name(cell, name))).count()
    }

    fn last_line(&self) -> u64 {
        self.line + self.cells.iter().map(|cell| cell.matches('\n').count() as u64).sum::<u64>()
    }
}

impl Layout {
    pub(super) fn find(input: &mut Input, options: Options<'_>) -> Result<Self> {
        let is_tsv = matches!(&*input.extension(), "tsv" | "tab");
        let mut length = SAMPLE_BYTES;
        let (separator, rows) = loop {
            let sample = input.peek(length)?;
            let is_all = sample.len() < length;
            let lines = memchr::memrchr2(b'\n', b'\r', sample).map_or(0, |last| last + 1);
            let end = if is_all { sample.len() } else { lines };
            check_room(end).map_err(|message| input.error(message))?;
            let mut bytes = input.peek(end)?.to_vec();
            unify_line_ends(&mut bytes);
            bytes.extend(is_all.then_some(b'\n'));
            let text = String::from_utf8_lossy(&bytes);
            let (separator, rows) = split_sample(&text, is_all, is_tsv, options.expected);
            if let Some(row) = rows.iter().find(|row| row.cells.len() > MAX_COLUMNS) {
                return Err(input.error(too_wide()).at_line(row.line));
            }
            let cells: usize = rows.iter().map(|row| row.cells.len()).sum();
            if is_all
                || rows.len() >= ENOUGH_ROWS
                || cells > SAMPLE_CELLS
                || length > MAX_LINE_BYTES
            {
                break (separator, rows);
            }
            length = (4 * length).min(MAX_LINE_BYTES + 1);
        };
        if rows.is_empty() && length <= MAX_LINE_BYTES {
            return Err(input.error("the table is empty"));
        } else if rows.is_empty() {
            let limit = MAX_LINE_BYTES >> 20;
            return Err(
                input.error(format_args!("the first row is longer than the limit of {limit} MiB"))
            );
        }
        Ok(Self::of_rows(separator, &rows, options))
    }

    fn of_rows(separator: u8, rows: &[Row], options: Options<'_>) -> Self {
        let usual = mode(rows.iter().map(Row::extent)).0;
        let is_full = |row: &Row| row.extent() >= usual && 2 * row.filled() >= usual;
        let is_note = |row: &Row| row.cells[0].ends_with(':') && row.filled() <= 2;
        // Among equals the first, as `max_by_key` keeps the last.
        let candidates = rows.iter().enumerate().take(ENOUGH_ROWS).rev();
        let named = candidates
            .filter(|(_, row)| 2 * row.filled() > usual || is_full(row) && usual > 2)
            .map(|(at, row)| (at, row.count_of(options.expected)))
            .max_by_key(|&(_, count)| count)
            .and_then(|(at, count)| (count > 0).then_some(at));
        let first_full = rows.iter().position(|row| is_full(row) && !is_note(row)).unwrap_or(0);
        let mut top = named.filter(|_| options.header != Header::Absent).unwrap_or(first_full);
        let mut has_header = match options.header {
            Header::Detect => named.is_some() || !looks_like_data(&rows[top..]),
            header => header == Header::Present,
        };
        let is_one_short = |row: &Row| row.filled() > 1 && row.filled() + 1 == usual;
        if !has_header
            && options.header == Header::Detect
            && top > 0
            && is_one_short(&rows[top - 1])
        {
            (top, has_header) = (top - 1, true);
        }
        if !has_header {
            // With no header, a row that is not full may be data with empty cells.
            let width = mode(rows.iter().map(|row| row.cells.len())).0;
            let top = rows.iter().position(|row| row.cells.len() >= width && row.filled() > 1);
            let first_line = rows[top.unwrap_or(first_full).min(first_full)].line;
            let names = (1..=width).map(|column| column.to_string()).collect();
            return Self { separator, names, has_header, first_line };
        }
        let mut names = rows[top].cells.clone();
        // R writes no name for its column of row names.
        if names.len() + 1 == usual {
            names.insert(0, String::new());
        }
        names.truncate(rows[top..].iter().map(Row::extent).max().unwrap_or(0));
        Self { separator, names, has_header, first_line: rows[top].last_line() + 1 }
    }

    /// Whether a row below the header holds data; an error if it has the wrong width.
    pub(super) fn is_data<'a>(
        &self,
        row: impl ExactSizeIterator<Item = &'a str> + Clone,
    ) -> Result<bool, String> {
        let (found, width) = (row.len(), self.names.len());
        let row = row.map(str::trim);
        // In a single column, `""` is the only way to write an empty cell.
        if self.separator == ONE_COLUMN {
            return Ok(true);
        }
        if row.clone().all(str::is_empty) {
            return Ok(false);
        }
        if found < width || row.clone().skip(width).any(|cell| !cell.is_empty()) {
            let separator = char::from(self.separator);
            return Err(format!(
                "this row has {found} cells where the table has {width} columns; a cell that \
                 holds {separator:?} or a line break needs quotes around it"
            ));
        }
        Ok(!(self.has_header && row.zip(&self.names).all(|(cell, name)| cell == name)))
    }
}

/// The likeliest separator, and the sample's rows that are not empty.
fn split_sample(text: &str, is_all: bool, is_tsv: bool, expected: &[&str]) -> (u8, Vec<Row>) {
    let split = |separator, first_line| {
        let mut splitter = Splitter::new(text, separator, 1, is_all);
        splitter.skip_to_line(first_line);
        let rows = std::iter::from_fn(|| {
            let mut spans = Vec::new();
            let line = splitter.next_row(&mut spans)?;
            let cells = spans.iter().map(|&span| splitter.cell(span).trim().into()).collect();
            Some(Row { cells, line })
        });
        let mut cells = 0;
        let rows = rows.filter(|row| row.filled() > 0).take(SAMPLE_ROWS).take_while(|row| {
            cells += row.cells.len();
            cells - row.cells.len() <= SAMPLE_CELLS
        });
        (separator, rows.collect::<Vec<_>>())
    };
    if let [b's', b'e', b'p', b'=', separator, b'\n', ..] = *text.as_bytes()
        && (separator == b'\t' || separator.is_ascii_punctuation() && separator != b'"')
    {
        return split(separator, 2);
    }
    let mut best = (0.0, split(ONE_COLUMN, 1));
    let starts_with_name = best.1.1.first().is_some_and(|row| row.count_of(expected) > 0);
    for separator in SEPARATORS {
        let (_, rows) = split(separator, 1);
        let widths = rows.iter().map(|row| row.cells.len());
        let (width, count) = mode(widths.clone().filter(|&width| width > 1));
        let share = count as f64 / rows.len().max(1) as f64;
        let is_named = |row: &Row| row.cells.len() > 1 && row.count_of(expected) > 0;
        let has_names =
            rows.iter().take(ENOUGH_ROWS).any(|row| is_named(row) && row.cells.len() == width);
        // A split first row with ragged rows below it is a broken table, not a single column.
        let splits_first = rows.first().is_some_and(|row| row.cells.len() > 1);
        let score = share + f64::from(u8::from(has_names));
        // Only names can overrule an extension that promises tabs.
        let may_guess = !starts_with_name && (!is_tsv || separator == b'\t');
        if (has_names || may_guess && (share >= 0.5 || splits_first)) && score > best.0 {
            best = (score, (separator, rows));
        }
    }
    best.1
}

/// The commonest value, the largest among equals, and how often it occurs.
fn mode(values: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    let runs = values.chunk_by(|a, b| a == b).map(|run| (run[0], run.len()));
    runs.max_by_key(|&(_, count)| count).unwrap_or_default()
}

fn is_number(cell: &str) -> bool {
    cell.replacen(',', ".", 1).parse::<f64>().is_ok_and(f64::is_finite)
}

/// Whether the first of `rows` is one of them, and not their header.
fn looks_like_data(rows: &[Row]) -> bool {
    let first = &rows[0].cells;
    let below = |column| {
        let others = rows[1..].iter().filter(|row| row.cells != *first);
        others
            .filter_map(move |row| row.cells.get(column))
            .filter(|cell: &&String| !cell.is_empty())
    };
    let words =
        || first.iter().enumerate().filter(|(_, cell)| !cell.is_empty() && !is_number(cell));
    let recurs = |(column, word)| below(column).any(|cell| cell == word);
    let heads_numbers = |(column, word): (usize, &String)| {
        let is_missing = ["?", "na", "n/a", "nan", "null"].iter().any(|mark| same_name(mark, word));
        !is_missing && below(column).next().is_some() && below(column).all(|cell| is_number(cell))
    };
    if words().any(heads_numbers) {
        return false;
    }
    // Names may be numbers where they count up: years, or the positions that pandas writes.
    let numbers = first.iter().filter(|cell| is_number(cell));
    let numbers: Vec<_> = numbers.map(|cell| cell.parse::<u32>().ok()).collect();
    let counts_up = |pair: &[Option<u32>]| pair[0].is_some_and(|n| n.checked_add(1) == pair[1]);
    let starts_a_count = matches!(numbers[..], [Some(0 | 1900..=2100), _, _, ..])
        || matches!(numbers[..], [Some(1900..=2100), _]);
    let are_names = starts_a_count && numbers.windows(2).all(counts_up);
    // A survey's questions are long names too.
    let is_prose =
        |cell: &String| cell.split_whitespace().count() > 5 && !cell.ends_with(['?', ':']);
    !numbers.is_empty() && !are_names
        || first.iter().any(is_prose)
        || first.len() > 1 && words().any(recurs)
}
