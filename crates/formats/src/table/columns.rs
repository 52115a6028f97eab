//! Finding a column by the name that a person typed.

use crate::quoted;

/// Whether two names differ only in letter case, spaces, hyphens and underscores.
pub fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let kept = name.chars().filter(|&c| !c.is_whitespace() && c != '_' && c != '-');
        kept.flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

/// The position in `columns` of `name` itself, or else of the [`same_name`].
///
/// # Errors
/// A message that lists the columns, if none matches or several do.
pub fn find_column(columns: &[String], name: &str) -> Result<usize, String> {
    for matches in [|a: &str, b: &str| a == b, same_name] {
        let mut found = (0..columns.len()).filter(|&column| matches(&columns[column], name));
        match (found.next(), found.next()) {
            (Some(column), None) => return Ok(column),
            (Some(_), Some(_)) => {
                return Err(format!("several columns are called {}", quoted(name)));
            }
            _ => {}
        }
    }
    Err(format!("there is no column {}; the columns are {}", quoted(name), list_columns(columns)))
}

/// Names for a message: quoted, and not all of them if they are many.
pub fn list_columns(columns: &[impl AsRef<str>]) -> String {
    const MAX_LISTED: usize = 30;
    let listed: Vec<_> =
        columns.iter().take(MAX_LISTED).map(|name| quoted(name.as_ref())).collect();
    match columns.len() - listed.len() {
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    }
}
