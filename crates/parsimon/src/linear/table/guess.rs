//! Guessing each column's role from a table's first rows.

use formats::table::{find_column, list_columns, same_name};
use hashbrown::HashSet;

use super::cell::{Comma, is_missing};
use super::{Column, Role, Roles};

const LABEL_NAMES: [&str; 4] = ["label", "target", "class", "y"];

/// Last words of the names of columns that hold codes, and of those that number the rows.
const CODE_WORDS: [&str; 8] = ["id", "code", "zip", "zipcode", "postcode", "sku", "key", "type"];
const ROW_WORDS: [&str; 7] = ["", "index", "idx", "row", "no", "nr", "unnamed: 0"];

/// With more columns of whole numbers than this, they are pixels or counts.
const MOST_CODE_COLUMNS: usize = 100;

/// Fewer rows than this may all differ by chance.
const ENOUGH_ROWS: usize = 20;

/// The role chosen for each column, if any. The label is found by its name if it is not given.
pub(super) fn chosen_roles(names: &[String], roles: &Roles) -> Result<Vec<Option<Role>>, String> {
    let mut chosen = vec![None; names.len()];
    for (name, role) in &roles.0 {
        let position = || name.parse::<usize>().ok().filter(|at| (1..=names.len()).contains(at));
        let at = find_column(names, name)
            .or_else(|message| position().map(|at| at - 1).ok_or(message))?;
        if chosen[at].replace(*role).is_some_and(|earlier| earlier != *role) {
            return Err(format!("the column {} is given two roles", formats::quoted(name)));
        }
    }
    if !chosen.contains(&Some(Role::Label)) {
        let is_label = |&at: &usize| {
            chosen[at].is_none() && LABEL_NAMES.iter().any(|name| same_name(name, &names[at]))
        };
        let [at] = (0..names.len()).filter(is_label).collect::<Vec<_>>()[..] else {
            return Err(format!(
                "name the column to predict with --label; the columns are {}",
                list_columns(names)
            ));
        };
        chosen[at] = Some(Role::Label);
    }
    match [Role::Label, Role::Weight]
        .map(|role| chosen.iter().filter(|&&one| one == Some(role)).count())
    {
        [1, 0 | 1] => Ok(chosen),
        _ => Err("a table has one label and at most one weight".into()),
    }
}

/// What a column's cells look like.
pub(super) struct Profile {
    filled: usize,
    distinct: usize,
    /// The cells that are numbers, in ascending order.
    numbers: Vec<f64>,
    words: usize,
    has_leading_zeros: bool,
}

impl Profile {
    pub fn new<'a>(cells: impl Iterator<Item = &'a str>, comma: Comma) -> Self {
        let (mut seen, mut numbers) = (HashSet::new(), Vec::new());
        let (mut filled, mut words, mut has_leading_zeros) = (0, 0, false);
        for cell in cells {
            match comma.number(cell) {
                Some(value) => {
                    numbers.push(value);
                    has_leading_zeros |= matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..]);
                }
                None if is_missing(cell) => continue,
                None => {
                    seen.insert(cell);
                    // Scripts without spaces have words of about two wide letters.
                    words += cell.split_whitespace().count()
                        + cell.chars().filter(|&c| c > '\u{e00}').count() / 2;
                }
            }
            filled += 1;
        }
        numbers.sort_unstable_by(f64::total_cmp);
        let distinct = seen.len() + numbers.chunk_by(|a, b| a == b).count();
        Self { filled, distinct, numbers, words, has_leading_zeros }
    }

    /// A few words among numbers are mistakes, which reading will name, unless they are levels of a
    /// short scale such as `1`, `2`, `3+`.
    pub fn is_numeric(&self) -> bool {
        let words = self.filled - self.numbers.len();
        match words {
            0 => true,
            1 => self.filled > 2,
            _ => 10 * words <= self.filled && self.distinct > ENOUGH_ROWS,
        }
    }

    fn is_whole(&self) -> bool {
        self.is_numeric() && self.numbers.iter().all(|value| value.fract() == 0.0)
    }

    fn role(&self, name: &str, may_be_code: bool) -> Role {
        let is_unique = self.distinct == self.filled && self.filled >= ENOUGH_ROWS;
        let is_named = |words: &[&str]| {
            words.contains(&&*name.to_lowercase()) || words.contains(&&*last_word(name))
        };
        if name.is_empty() && (self.filled == 0 || self.distinct == self.filled && self.is_whole())
        {
            return Role::Ignored;
        }
        match self.is_whole() {
            // Nothing is known of it yet, and this role takes any cell.
            _ if self.filled == 0 => Role::Category,
            true if is_unique && (is_named(&CODE_WORDS) || is_named(&ROW_WORDS)) => Role::Ignored,
            true if self.distinct <= 2 => Role::Number,
            true if is_named(&CODE_WORDS) || self.has_leading_zeros => Role::Category,
            true if may_be_code && 2 * self.distinct <= self.filled => Role::NumberAndCategory,
            _ if self.is_numeric() => Role::Number,
            _ if 2 * self.words >= 5 * self.filled
                && 20 * self.distinct > self.filled.min(2000) =>
            {
                Role::Text
            }
            _ if 2 * self.words >= 3 * self.filled && 2 * self.distinct > self.filled => Role::Text,
            _ if is_unique => Role::Ignored,
            _ => Role::Category,
        }
    }

    fn column(&self, name: &str, role: Role) -> Column {
        /// How many times its range a column's median may be before precision suffers.
        const FAR: f64 = 1000.0;
        let finite: Vec<_> =
            self.numbers.iter().copied().filter(|value| value.is_finite()).collect();
        let median = finite.get(finite.len() / 2).copied().unwrap_or(0.0);
        let is_far = matches!(finite[..], [low, .., high] if low < high && median.abs() > FAR * (high - low));
        Column { name: name.into(), role, median, offset: if is_far { median } else { 0.0 } }
    }
}

/// The end of a name such as `store_id`, `Zip Code` or `userID`, in lower case.
fn last_word(name: &str) -> String {
    let word = name.rsplit([' ', '_', '-', '.']).find(|word| !word.is_empty()).unwrap_or(name);
    let hump = word
        .as_bytes()
        .windows(2)
        .rposition(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    word[hump.map_or(0, |at| at + 1)..].to_lowercase()
}

/// Gives every column its chosen role, or else a guessed one.
pub(super) fn columns(
    names: &[String],
    chosen: &[Option<Role>],
    profiles: &[Profile],
) -> Vec<Column> {
    let may_be_code = profiles.iter().filter(|one| one.distinct > 2 && one.is_whole()).count()
        <= MOST_CODE_COLUMNS;
    let column = |((name, chosen), profile): ((&String, &Option<Role>), &Profile)| {
        profile.column(name, chosen.unwrap_or_else(|| profile.role(name, may_be_code)))
    };
    names.iter().zip(chosen).zip(profiles).map(column).collect()
}
