//! Reading a body as JSON. Unlike serde_json's own `Value`, it refuses a key that is given twice.

use crate::limits::NESTING;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use std::fmt;

pub use serde_json::Value as Json;

pub fn parse(text: &str) -> serde_json::Result<Json> {
    let mut reader = serde_json::Deserializer::from_str(text);
    let json = Strict { room: NESTING }.deserialize(&mut reader)?;
    reader.end().map(|()| json)
}

/// For a message: the text, cut short.
pub fn brief(json: &Json) -> String {
    let text = json.to_string();
    text.char_indices()
        .nth(60)
        .map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

#[derive(Clone, Copy)]
struct Strict {
    room: usize,
}

impl Strict {
    fn inside<E: Error>(self) -> Result<Self, E> {
        let too_deep = || E::custom(format!("the body is nested more than {NESTING} deep"));
        Ok(Self { room: self.room.checked_sub(1).ok_or_else(too_deep)? })
    }
}

impl<'de> DeserializeSeed<'de> for Strict {
    type Value = Json;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<Json, D::Error> {
        reader.deserialize_any(self)
    }
}

macro_rules! leaves {
    ($($visit:ident $ty:ty),*) => {$(
        fn $visit<E>(self, leaf: $ty) -> Result<Json, E> {
            Ok(leaf.into())
        }
    )*};
}

impl<'de> Visitor<'de> for Strict {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    leaves!(visit_bool bool, visit_i64 i64, visit_u64 u64, visit_f64 f64, visit_str &str);

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<Json, S::Error> {
        let inside = self.inside()?;
        std::iter::from_fn(|| items.next_element_seed(inside).transpose()).collect()
    }

    fn visit_map<M: MapAccess<'de>>(self, mut entries: M) -> Result<Json, M::Error> {
        let (inside, mut object) = (self.inside()?, serde_json::Map::new());
        while let Some(key) = entries.next_key::<String>()? {
            if object.contains_key(&key) {
                return Err(M::Error::custom(format!("the key {key:?} is given twice")));
            }
            object.insert(key, entries.next_value_seed(inside)?);
        }
        Ok(object.into())
    }
}
