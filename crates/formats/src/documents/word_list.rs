//! Lists of words, such as stop lists.

use crate::{Input, Lines, Result};

/// Reads words that stand a line each, or between commas, semicolons, tabs or spaces.
///
/// Quotes and brackets around a word are dropped, so a Python or JSON list reads too. A comment
/// starts with `#` and a space, or with `|` as in Snowball's lists.
///
/// # Errors
/// If reading fails, or it is not text.
pub fn read_word_list(mut input: Input) -> Result<Vec<String>> {
    crate::input::refuse_binary(&mut input)?;
    let (mut lines, mut words) = (Lines::new(input), Vec::new());
    while let Some(line) = lines.next_line()? {
        let parts = line.text()?.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
        let starts_comment = |part: &str| {
            part.starts_with('|') || !part.is_empty() && part.bytes().all(|byte| byte == b'#')
        };
        let parts = parts.take_while(|part| !starts_comment(part));
        let parts = parts.map(|part| part.trim_matches(['"', '\'', '[', ']']));
        words.extend(parts.filter(|word| !word.is_empty()).map(String::from));
    }
    Ok(words)
}
