//! Writing CSV that a spreadsheet will not run.

use std::fmt::{Display, Write};

/// `000`, `001` and so on to `999`.
const TRIPLES: &str = {
    const BYTES: [u8; 3000] = {
        let (mut bytes, mut at) = ([0; 3000], 0);
        while at < bytes.len() {
            bytes[at] = b'0' + (at / 3 / [100, 10, 1][at % 3] % 10) as u8;
            at += 1;
        }
        bytes
    };
    match str::from_utf8(&BYTES) {
        Ok(digits) => digits,
        Err(_) => unreachable!(),
    }
};

/// CSV text being built in memory, so that threads can each format their own rows.
///
/// ```
/// let mut csv = formats::table::Csv::new();
/// csv.text("=SUM(A1)").text("a, b").text("-1").number(7).fixed(0.25, 3).end_row();
/// assert_eq!(csv.as_str(), "'=SUM(A1),\"a, b\",-1,7,0.250\n");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Csv {
    text: String,
    cells_in_row: usize,
}

impl Csv {
    /// No rows.
    pub fn new() -> Self {
        Self::default()
    }

    #[inline]
    fn start_cell(&mut self) -> &mut String {
        if self.cells_in_row > 0 {
            self.text.push(',');
        }
        self.cells_in_row += 1;
        &mut self.text
    }

    /// Adds a cell of text. One that a spreadsheet would take for a formula gets a leading
    /// apostrophe; a signed number does not.
    pub fn text(&mut self, cell: &str) -> &mut Self {
        let is_formula = cell.starts_with(['\t', '\r'])
            || cell.trim_start().starts_with(['=', '+', '-', '@'])
                && !cell.parse::<f64>().is_ok_and(f64::is_finite);
        // Semicolons and tabs too, which start a new cell in some countries' spreadsheets.
        let needs_quotes = cell.bytes().any(|byte| b",;\t\"\n\r".contains(&byte));
        let (quote, guard) =
            (if needs_quotes { "\"" } else { "" }, if is_formula { "'" } else { "" });
        let text = self.start_cell();
        text.extend([quote, guard]);
        text.extend(
            cell.split_inclusive('"')
                .flat_map(|part| [part, if part.ends_with('"') { "\"" } else { "" }]),
        );
        text.push_str(quote);
        self
    }

    /// Adds a number, as it displays.
    pub fn number(&mut self, value: impl Display) -> &mut Self {
        write!(self.start_cell(), "{value}").expect("a string takes any text");
        self
    }

    /// Adds a number to single precision, with an exponent if it is tiny or huge.
    #[inline]
    pub fn single(&mut self, value: f64) -> &mut Self {
        if value != 0.0 && !(value as f32).is_normal() {
            return self.number(format_args!("{value:.6e}"));
        }
        let mut buffer = zmij::Buffer::new();
        let digits = buffer.format_finite(value as f32);
        self.start_cell().push_str(digits.strip_suffix(".0").unwrap_or(digits));
        self
    }

    /// Adds a number rounded to `decimals` places, several times faster than [`Display`].
    #[inline]
    pub fn fixed(&mut self, value: f64, decimals: u32) -> &mut Self {
        let unit = 10_u64.saturating_pow(decimals);
        let scaled = value.abs() * unit as f64 + 0.5;
        if !(1..=15).contains(&decimals) || !(0.0..1e15).contains(&scaled) {
            return self.number(format_args!("{value:.0$}", decimals as usize));
        }
        let (scaled, mut digits) = (scaled as u64, itoa::Buffer::new());
        let text = self.start_cell();
        if value < 0.0 && scaled > 0 {
            text.push('-');
        }
        if decimals == 6 && scaled < unit {
            // Shares are most of what is written, and a fixed length spares them every branch.
            let three = |digits: u64| &TRIPLES[3 * digits as usize..][..3];
            text.push_str("0.");
            text.push_str(three(scaled / 1000));
            text.push_str(three(scaled % 1000));
            return self;
        }
        let (whole, fraction) = (scaled / unit, scaled % unit);
        text.push_str(digits.format(whole));
        text.push('.');
        // The leading 1 keeps the fraction's zeros.
        text.push_str(&digits.format(unit + fraction)[1..]);
        self
    }

    /// Ends the row.
    pub fn end_row(&mut self) -> &mut Self {
        // Readers skip a blank line, which would shift the rows below it.
        if self.text.is_empty() || self.text.ends_with('\n') {
            self.text.push_str("\"\"");
        }
        self.text.push('\n');
        self.cells_in_row = 0;
        self
    }

    /// Adds a whole row of text.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        cells.into_iter().fold(self, |csv, cell| csv.text(cell.as_ref())).end_row()
    }

    /// The text so far.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Forgets the text so far, and keeps the memory.
    pub fn clear(&mut self) {
        self.text.clear();
        self.cells_in_row = 0;
    }
}

impl AsRef<[u8]> for Csv {
    fn as_ref(&self) -> &[u8] {
        self.text.as_bytes()
    }
}
