//! Dates as people write them.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// The number that a spreadsheet gives to 1 January 1970.
const SPREADSHEET_1970: i64 = 25_569;

/// Its numbers for 1990 to 2099. As days since 1960 or 1970, which statistics packages write, these
/// would lie past 2049.
const SPREADSHEET_DAYS: RangeInclusive<i64> = 32_874..=73_050;

/// Which comes first in a date such as 03/04/2024.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// 3 April.
    DayFirst,
    /// March 4.
    MonthFirst,
}

/// A date as far as its cell alone can tell. A part that is not given is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Written {
    year: i16,
    month: i8,
    day: i8,
    /// The month and the day stand as they were written, and may be the other way round.
    may_swap: bool,
}

impl Written {
    fn new(year: i16, month: i8, day: i8) -> Option<Self> {
        Date::new(year, month, day).ok().map(|_| Self { year, month, day, may_swap: false })
    }

    fn month(year: i16, month: i8) -> Option<Self> {
        Self::new(year, month, 1).map(|date| Self { day: 0, ..date })
    }

    fn at(instant: Timestamp) -> Option<Self> {
        let date = Offset::UTC.to_datetime(instant).date();
        Self::new(date.year(), date.month(), date.day())
    }

    /// Reads a date, passing over the time of day. One with an offset from UTC is moved to UTC.
    pub(super) fn parse(cell: &str) -> Option<Self> {
        let digits = cell
            .split_once('.')
            .filter(|(_, rest)| rest.bytes().all(|b| b.is_ascii_digit()))
            .map_or(cell, |(whole, _)| whole);
        if let Ok(number) = digits.parse::<i64>()
            && (digits.len() > 4 || cell.trim_end_matches('0').len() <= 5)
        {
            return match digits.len() {
                4 => Some(Self { year: number as i16, month: 0, day: 0, may_swap: false }),
                5 if SPREADSHEET_DAYS.contains(&number) => {
                    Self::at(Timestamp::from_second((number - SPREADSHEET_1970) * 86_400).ok()?)
                }
                8 => Self::new(
                    (number / 10_000) as i16,
                    (number / 100 % 100) as i8,
                    (number % 100) as i8,
                ),
                9 | 10 => Self::at(Timestamp::from_second(number).ok()?),
                12 | 13 => Self::at(Timestamp::from_millisecond(number).ok()?),
                _ => None,
            };
        }
        let instant = || {
            cell.parse()
                .or_else(|_| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(cell))
        };
        if cell.contains(':')
            && let Ok(instant) = instant()
        {
            return Self::at(instant);
        }
        Self::of_parts(cell)
    }

    fn of_parts(cell: &str) -> Option<Self> {
        let lower = cell.replace("T0", " 0").replace("T1", " 1").replace("T2", " 2").to_lowercase();
        let is_time = |word: &str| word.contains(':') || word.starts_with(['+', '-']);
        let words = lower.split_whitespace().filter(|word| !is_time(word));
        let parts: Vec<_> =
            words.flat_map(|word| word.split(['-', '/', '.', ',', '年', '月', '日'])).collect();
        let month_of = |part: &&str| {
            MONTHS.iter().position(|month| part.len() >= 3 && month.starts_with(part))
        };
        let named_month = parts.iter().find_map(month_of).map(|month| month as i8 + 1);
        let numbers = parts.iter().map(|part| part.trim_end_matches(char::is_alphabetic));
        let numbers = numbers.filter(|digits| !digits.is_empty());
        let numbers: Vec<_> = numbers
            .map(|digits| Some((digits.parse::<i16>().ok()?, digits.len())))
            .collect::<Option<_>>()?;
        let small = |(number, _): (i16, usize)| i8::try_from(number).ok();
        // Two-digit years turn as in POSIX.
        let year = |(number, length)| match length {
            4 => Some(number),
            2 => Some(number + if number < 69 { 2000 } else { 1900 }),
            _ => None,
        };
        match (named_month, &numbers[..]) {
            (Some(month), &[(year, 4)]) => Self::month(year, month),
            (Some(month), &[(year, 4), day]) => Self::new(year, month, small(day)?),
            (Some(month), &[day, last]) => Self::new(year(last)?, month, small(day)?),
            (None, &[(year, 4), month] | &[month, (year, 4)]) => Self::month(year, small(month)?),
            (None, &[(year, 4), month, day]) => Self::new(year, small(month)?, small(day)?),
            (None, &[day, month, last]) if cell.split(' ').next()?.contains('.') => {
                Self::new(year(last)?, small(month)?, small(day)?)
            }
            (None, &[first, second, last]) => {
                let (year, month, day) = (year(last)?, small(first)?, small(second)?);
                let either = Self::new(year, month, day).or(Self::new(year, day, month));
                either.map(|_| Self { year, month, day, may_swap: true })
            }
            _ => None,
        }
    }

    /// The order that this date shows its column to have, if only one fits it.
    pub(super) fn order(self) -> Option<DateOrder> {
        match (self.month, self.day) {
            (13.., _) if self.may_swap => Some(DateOrder::DayFirst),
            (_, 13..) if self.may_swap => Some(DateOrder::MonthFirst),
            _ => None,
        }
    }

    /// Whether the order makes a difference to it.
    pub(super) fn depends_on_order(self) -> bool {
        self.may_swap && self.month != self.day
    }

    /// The year, month and day.
    pub(super) fn resolve(self, order: DateOrder) -> [i16; 3] {
        let swaps = self.may_swap && order == DateOrder::DayFirst;
        let (month, day) = if swaps { (self.day, self.month) } else { (self.month, self.day) };
        [self.year, month.into(), day.into()]
    }
}

/// The number of a month written alone, by its name or the start of it.
pub(super) fn month_number(cell: &str) -> Option<usize> {
    MONTHS.iter().position(|month| cell.len() >= 3 && month.starts_with(&cell.to_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_spellings_of_a_day_agree() {
        for cell in [
            "2024-03-15",
            "2024/3/15",
            "20240315",
            "2024-03-15T10:00:00",
            "2024-03-15 10:00",
            "15.03.2024",
            "2024-03-16T01:00:00+05:30",
            "15/03/2024 9:00 PM",
            "15 Mar 2024",
            "March 15th, 2024",
            "15-MAR-24",
            "Fri, 15 Mar 2024 10:00:00 -0500",
            "Fri Mar 15 20:19:24 +0000 2024",
            "45366",
            "45366.75",
            "1710500000",
            "1710500000123",
            "1710500000.25",
            "2024年3月15日",
        ] {
            let date = Written::parse(cell).map(|date| date.resolve(DateOrder::DayFirst));
            assert_eq!(date, Some([2024, 3, 15]), "{cell}");
        }
    }

    #[test]
    fn partial_dates_stay_partial_and_nonsense_is_refused() {
        let read = |cell| Written::parse(cell).map(|date| date.resolve(DateOrder::MonthFirst));
        assert_eq!([read("2024"), read("2024.0")], [Some([2024, 0, 0]); 2]);
        assert_eq!([read("2024-03"), read("Mar 2024"), read("2024.03")], [Some([2024, 3, 0]); 3]);
        assert_eq!(
            [read("2023-02-29"), read("13/13/2024"), read("19797"), read("soon")],
            [None; 4]
        );
    }
}
