//! Numbers as spreadsheets write them.

use formats::table::Records;

/// Whether a cell says that a number is missing.
#[inline]
pub(super) fn is_missing(cell: &str) -> bool {
    const MARKS: [&str; 8] = ["na", "n/a", "#n/a", "null", "none", "?", "-", "."];
    cell.is_empty() || MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

/// What a comma in a number means in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Comma {
    Decimal,
    Thousands,
}

impl Comma {
    /// Decides by the cells that can be read only one way. Without any, a semicolon between cells
    /// is the mark of a country that writes decimal commas.
    pub fn of(sample: &[Records], separator: u8) -> Self {
        const ROWS: usize = 1000;
        let (mut lead, mut has_commas, mut has_marks) = (0_i64, false, false);
        for cell in
            sample.iter().flat_map(Records::iter).take(ROWS).flat_map(|record| record.cells())
        {
            if cell.bytes().any(|byte| byte == b',' || byte == b'.') {
                let [decimal, thousands] = [Self::Decimal, Self::Thousands]
                    .map(|comma| comma.dressed_number(cell).is_some());
                has_marks |= decimal || thousands;
                has_commas |= decimal && cell.contains(',');
                lead += i64::from(decimal) - i64::from(thousands);
            }
        }
        if (has_commas || !has_marks) && (lead > 0 || lead == 0 && separator == b';') {
            Self::Decimal
        } else {
            Self::Thousands
        }
    }

    /// The number in `cell`, which may be NaN or infinite. Thousands may be grouped, and a currency
    /// or per cent sign is passed over.
    #[inline]
    pub fn number(self, cell: &str) -> Option<f64> {
        // Beside decimal commas, 1.234 is more than a thousand.
        let may_be_grouped =
            self == Self::Decimal && cell.len() > 4 && cell.as_bytes()[cell.len() - 4] == b'.';
        let dressed = || self.dressed_number(cell);
        may_be_grouped
            .then(dressed)
            .flatten()
            .or_else(|| fast_float2::parse(cell).ok())
            .or_else(dressed)
    }

    fn dressed_number(self, cell: &str) -> Option<f64> {
        let is_dress = |c: char| matches!(c, '$' | '€' | '£' | '¥' | '%') || c.is_whitespace();
        let cell = cell.trim_matches(is_dress);
        // Accountants put a negative amount in brackets, or its sign last.
        let bracketed = || cell.strip_prefix('(')?.strip_suffix(')');
        let negative = cell.strip_prefix(['-', '−']).or_else(bracketed).or(cell.strip_suffix('-'));
        let (sign, cell) = negative.map_or((1.0, cell), |rest| (-1.0, rest));
        let cell = cell.trim_matches(is_dress);
        if !cell.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let (point, group) = if self == Self::Decimal { (',', '.') } else { ('.', ',') };
        let (whole, fraction) = cell.split_once(point).unwrap_or((cell, ""));
        let groups: Vec<_> = whole.split([group, '\u{a0}', '\u{202f}', '\'']).collect();
        let is_grouped = groups[0].len() <= 3
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
        let plain = format!("{}.{fraction}", groups.concat());
        (groups.len() == 1 || is_grouped)
            .then(|| plain.parse().ok())
            .flatten()
            .map(|value: f64| sign * value)
    }
}

#[cfg(test)]
mod tests {
    use super::Comma::{Decimal, Thousands};

    #[test]
    fn numbers_are_read_as_their_country_writes_them() {
        for (comma, cell, expected) in [
            (Decimal, "1,5", Some(1.5)),
            (Decimal, "-1.234,5 €", Some(-1234.5)),
            (Decimal, "1.234", Some(1234.0)),
            (Decimal, "0.234", Some(0.234)),
            (Decimal, "1,5e3", Some(1500.0)),
            (Thousands, "-$1,234.50", Some(-1234.5)),
            (Thousands, "($3.50)", Some(-3.5)),
            (Thousands, "12-", Some(-12.0)),
            (Thousands, "12%", Some(12.0)),
            (Thousands, "1,5", None),
            (Thousands, "2010-01-02", None),
        ] {
            assert_eq!(comma.number(cell), expected, "{cell}");
        }
    }
}
