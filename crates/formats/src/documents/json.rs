//! JSON Lines: reading the wanted values of each object, without building the object.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::Documents;
use super::columns::Selection;
use super::json_cell::Cell;
use super::json_dialects::{ArrayItems, repaired};
use crate::{Block, Blocks, Error, Input, Result};

const EXPECTED: &str = "expected one whole JSON object on each line, or one array of objects";

/// The records of `input`, a line each, whether it is JSON Lines or one array.
pub(super) fn blocks(mut input: Input) -> Result<Blocks> {
    let is_array = input.peek(64)?.trim_ascii_start().starts_with(b"[");
    Ok(Blocks::new(if is_array { input.wrap(ArrayItems::new) } else { input }))
}

/// The lines of `block` that are not blank, with their numbers.
pub(super) fn records(block: &Block) -> Result<impl Iterator<Item = (&str, u64)>> {
    let lines = block.text_lines()?;
    Ok(lines.filter(|(line, _)| !line.trim_start().is_empty()))
}

/// Applies `parser` to a record, repairing that only if it must.
pub(super) fn parse<T>(
    block: &Block,
    (record, line): (&str, u64),
    mut parser: impl FnMut(&str) -> serde_json::Result<T>,
) -> Result<T> {
    parser(record).or_else(|_| parser(&repaired(record))).map_err(|failure| {
        let reason = failure.to_string().replace(" at line 1 column ", " at byte ");
        Error::invalid(block.file(), format_args!("{reason}; {EXPECTED}")).at_line(line)
    })
}

pub(super) fn decode(block: &Block, selection: &Selection) -> Result<Documents> {
    let wanted: Vec<_> =
        selection.used().map(|column| (&*selection.names[column], column)).collect();
    let mut documents = selection.no_documents(block.bytes().len());
    let mut cells = vec![String::new(); selection.names.len()];
    for (record, line) in records(block)? {
        parse(block, (record, line), |record| {
            wanted.iter().for_each(|&(_, column)| cells[column].clear());
            let mut parser = serde_json::Deserializer::from_str(record);
            parser.deserialize_map(Object { wanted: &wanted, cells: &mut cells })?;
            parser.end()
        })?;
        selection.push(&mut documents, line, |column| &cells[column]);
    }
    Ok(documents)
}

/// Fills the cells of the wanted columns, each given with what is left of its dotted name.
struct Object<'a> {
    wanted: &'a [(&'a str, usize)],
    cells: &'a mut [String],
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for Object<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(Key(key)) = map.next_key()? {
            let matches = self.wanted.iter().filter_map(|&(name, column)| {
                let (start, rest) = name.split_at_checked(key.len())?;
                start.eq_ignore_ascii_case(&key).then_some((rest, column))
            });
            if let Some((_, column)) = matches.clone().find(|(rest, _)| rest.is_empty()) {
                map.next_value_seed(Cell::new(&mut self.cells[column]))?;
                continue;
            }
            let inner: Vec<_> = matches
                .filter_map(|(rest, column)| Some((rest.strip_prefix('.')?, column)))
                .collect();
            if inner.is_empty() {
                map.next_value::<IgnoredAny>()?;
            } else {
                map.next_value_seed(Object { wanted: &inner, cells: self.cells })?;
            }
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Object<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}
