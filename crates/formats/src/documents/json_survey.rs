//! Finding the columns of JSON records, from the first of them.

use std::collections::HashMap;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};

use super::Options;
use super::columns::{SAMPLE_RECORDS, Sample};
use super::json::{parse, records};
use super::json_cell::Cell;
use crate::table::find_column;
use crate::{Block, Blocks, Error, Result};

/// An object with more keys is a map of data, such as word counts, and the rest are no columns.
/// A nested one may not take the places of the record's own keys.
const MAX_COLUMNS: usize = 2000;
const MAX_NESTED_COLUMNS: usize = 1000;

/// How far to look for a named key that the first records lack.
const MAX_SAMPLE_BYTES: usize = 16 << 20;

/// Reads the first blocks, and notes their keys.
pub(super) fn sample(blocks: &mut Blocks, options: &Options) -> Result<(Vec<Block>, Sample)> {
    let (mut first, mut survey, mut seen, mut bytes) = (Vec::new(), Survey::default(), 0, 0);
    let named = || options.text_columns.iter().chain(&options.id_column).chain(&options.keep);
    let lacks_a_name =
        |sample: &Sample| named().any(|name| find_column(&sample.names, name).is_err());
    let wants_more = |seen, sample: &Sample| seen < SAMPLE_RECORDS || lacks_a_name(sample);
    while bytes < MAX_SAMPLE_BYTES
        && wants_more(seen, &survey.sample)
        && let Some(block) = blocks.next().transpose()?
    {
        for record in records(&block)? {
            // The sample must not depend on where a block ends.
            if !wants_more(seen, &survey.sample) {
                break;
            }
            parse(&block, record, |record| {
                survey.name.clear();
                serde_json::Deserializer::from_str(record).deserialize_map(&mut survey)
            })?;
            seen += 1;
        }
        bytes += block.bytes().len();
        first.push(block);
    }
    if seen == 0 {
        return Err(Error::invalid(blocks.name(), "there are no records here"));
    }
    Ok((first, survey.sample))
}

#[derive(Default)]
pub(super) struct Survey {
    sample: Sample,
    /// By their names in lower case.
    columns: HashMap<String, usize>,
    /// The dotted name of the value being read.
    name: String,
    /// How many have been read. A value that adds to it is no cell.
    objects: usize,
}

impl Survey {
    fn note(&mut self, cell: &str, most_columns: usize) {
        // Long names are data too, and each level of nesting would copy them.
        const MAX_NAME_BYTES: usize = 1000;
        if self.name.len() > MAX_NAME_BYTES {
            return;
        }
        let (lower, next) = (self.name.to_ascii_lowercase(), self.columns.len());
        match self.columns.get(&lower) {
            Some(&column) => self.sample.add_cell(column, cell),
            None if next < most_columns => {
                self.columns.insert(lower, next);
                self.sample.add_column(&self.name);
                self.note(cell, most_columns);
            }
            None => {}
        }
    }
}

impl<'de> Visitor<'de> for &mut Survey {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        self.objects += 1;
        let is_nested = !self.name.is_empty();
        self.name.extend(is_nested.then_some('.'));
        let (start, mut cell) = (self.name.len(), String::new());
        while let Some(key) = map.next_key::<String>()? {
            self.name.replace_range(start.., &key);
            cell.clear();
            let objects = self.objects;
            map.next_value_seed(Cell::surveying(&mut cell, self))?;
            if self.objects == objects {
                self.note(&cell, if is_nested { MAX_NESTED_COLUMNS } else { MAX_COLUMNS });
            }
        }
        Ok(())
    }
}
