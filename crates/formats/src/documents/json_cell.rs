//! A JSON value as a cell of text.

use std::fmt::{self, Display, Write};

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::ITEM_END;
use super::json_survey::Survey;

/// Appends any value as text: nothing for `null`, and each item of an array or object.
pub(super) struct Cell<'a> {
    text: &'a mut String,
    /// If given, an object's entries are noted there as columns instead.
    survey: Option<&'a mut Survey>,
}

impl<'a> Cell<'a> {
    pub(super) fn new(text: &'a mut String) -> Self {
        Self { text, survey: None }
    }

    pub(super) fn surveying(text: &'a mut String, survey: &'a mut Survey) -> Self {
        Self { text, survey: Some(survey) }
    }

    fn put<E>(self, value: impl Display) -> Result<(), E> {
        write!(self.text, "{value}").expect("a string takes any text");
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
        self.text.push_str(value);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Cell::new(self.text))?.is_some() {
            self.text.push(ITEM_END);
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if let Some(survey) = self.survey {
            return survey.visit_map(map);
        }
        while map.next_key::<IgnoredAny>()?.is_some() {
            map.next_value_seed(Cell::new(self.text))?;
            self.text.push(ITEM_END);
        }
        Ok(())
    }
}
