//! JSON Lines: reading the wanted values of each object, without building the object.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::columns::{SAMPLE_RECORDS, Sample, Selection};
use super::json_dialects::{ArrayItems, repaired};
use super::{Documents, ITEM_END, Options};
use crate::table::find_column;
use crate::{Block, Blocks, Error, Input, Result};

/// A record with more keys is a map of data, such as word counts, and the rest are no columns.
const MAX_COLUMNS: usize = 1000;

/// How far to look for a named key that the first records lack.
const MAX_SAMPLE_BYTES: usize = 16 << 20;

const EXPECTED: &str = "expected one whole JSON object on each line, or one array of objects";

/// The records of `input`, a line each, whether it is JSON Lines or one array.
pub(super) fn blocks(mut input: Input) -> Result<Blocks> {
    let is_array = input.peek(64)?.trim_ascii_start().starts_with(b"[");
    Ok(Blocks::new(if is_array { input.wrap(ArrayItems::new) } else { input }))
}

/// The lines of `block` that are not blank, with their numbers.
fn records(block: &Block) -> Result<impl Iterator<Item = (&str, u64)>> {
    let lines = block.text()?.split_terminator('\n').zip(block.first_line()..);
    Ok(lines.filter(|(line, _)| !line.trim_start().is_empty()))
}

/// Applies `parser` to a record, repairing that only if it must.
fn parse<T>(
    block: &Block,
    (record, line): (&str, u64),
    mut parser: impl FnMut(&str) -> serde_json::Result<T>,
) -> Result<T> {
    parser(record).or_else(|_| parser(&repaired(record))).map_err(|failure| {
        let reason = failure.to_string().replace(" at line 1 column ", " at byte ");
        Error::invalid(block.file(), format_args!("{reason}; {EXPECTED}")).at_line(line)
    })
}

/// Reads the first blocks, and notes their keys.
pub(super) fn sample(blocks: &mut Blocks, options: &Options) -> Result<(Vec<Block>, Sample)> {
    let (mut first, mut sample, mut seen, mut bytes) = (Vec::new(), Sample::default(), 0, 0);
    let named = || options.text_columns.iter().chain(&options.id_column).chain(&options.keep);
    let lacks_a_name =
        |sample: &Sample| named().any(|name| find_column(&sample.names, name).is_err());
    let wants_more = |seen, sample: &Sample| seen < SAMPLE_RECORDS || lacks_a_name(sample);
    while bytes < MAX_SAMPLE_BYTES
        && wants_more(seen, &sample)
        && let Some(block) = blocks.next().transpose()?
    {
        for record in records(&block)? {
            if !wants_more(seen, &sample) {
                break;
            }
            let object = parse(&block, record, |record| serde_json::from_str(record))?;
            note_keys(&mut sample, "", &object);
            seen += 1;
        }
        bytes += block.bytes().len();
        first.push(block);
    }
    if seen == 0 {
        return Err(Error::invalid(blocks.name(), "there are no records here"));
    }
    Ok((first, sample))
}

fn note_keys(sample: &mut Sample, prefix: &str, object: &serde_json::Map<String, Value>) {
    for (key, value) in object {
        let name = format!("{prefix}{key}");
        if let Value::Object(inner) = value {
            note_keys(sample, &format!("{name}."), inner);
            continue;
        }
        let known = sample.names.iter().position(|known| known.eq_ignore_ascii_case(&name));
        let column = known.unwrap_or(sample.names.len());
        if column < MAX_COLUMNS {
            if known.is_none() {
                sample.add_column(&name);
            }
            let mut cell = String::new();
            // A parsed value cannot fail to be visited.
            let _ = Cell(&mut cell).deserialize(value);
            sample.add_cell(column, &cell);
        }
    }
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
                map.next_value_seed(Cell(&mut self.cells[column]))?;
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

/// Appends any value as text: nothing for `null`, and each item of an array or object.
struct Cell<'a>(&'a mut String);

impl Cell<'_> {
    fn put<E>(self, value: impl Display) -> Result<(), E> {
        write!(self.0, "{value}").expect("a string takes any text");
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Cell<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Cell<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.put(value)
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.put(value)
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.put(value)
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.put(value)
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.put(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Cell(self.0))?.is_some() {
            self.0.push(ITEM_END);
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while map.next_key::<IgnoredAny>()?.is_some() {
            map.next_value_seed(Cell(self.0))?;
            self.0.push(ITEM_END);
        }
        Ok(())
    }
}
