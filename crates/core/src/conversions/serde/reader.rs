//! A deserializer that reads a [`Value`]. It also takes JSON's spellings of options and variants, which an
//! untyped part has.

use super::Failure;
use crate::Value;
use serde_core::{
    de::{
        Deserializer, IntoDeserializer, Visitor,
        value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer},
    },
    forward_to_deserialize_any,
};

pub(super) struct Reader(pub Value);

impl IntoDeserializer<'_, Failure> for Reader {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// What serde takes a variant to hold: its only field, or else all of them.
pub(super) fn payload(fields: Value) -> Value {
    match fields {
        Value::Tuple(mut only) if only.len() == 1 => only.swap_remove(0),
        fields => fields,
    }
}

fn map<'de>(
    entries: Vec<(Value, Value)>,
) -> MapDeserializer<'de, impl Iterator<Item = (Reader, Reader)>, Failure> {
    MapDeserializer::new(entries.into_iter().map(|(key, value)| (Reader(key), Reader(value))))
}

impl<'de> Deserializer<'de> for Reader {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        match self.0 {
            Value::Bool(flag) => visitor.visit_bool(flag),
            Value::Int(n) if let Ok(n) = u64::try_from(n) => visitor.visit_u64(n),
            Value::Int(n) if let Ok(n) = i64::try_from(n) => visitor.visit_i64(n),
            Value::Int(n) => visitor.visit_i128(n),
            Value::BigUInt(n) => visitor.visit_u128(n),
            Value::F32(x) => visitor.visit_f32(x),
            Value::F64(x) => visitor.visit_f64(x),
            Value::Char(c) => visitor.visit_char(c),
            Value::String(text) => visitor.visit_string(text),
            Value::Option(Some(content)) => visitor.visit_some(Self(*content)),
            Value::List(items) | Value::Tuple(items) => {
                SeqDeserializer::new(items.into_iter().map(Self)).deserialize_any(visitor)
            }
            Value::Map(entries) => map(entries).deserialize_any(visitor),
            Value::Struct(fields) => {
                map(fields.into_iter().map(|(name, value)| (Value::from(&*name), value)).collect())
                    .deserialize_any(visitor)
            }
            Value::Variant(name, fields) => {
                map(vec![(Value::from(&*name), payload(*fields))]).deserialize_any(visitor)
            }
            Value::Option(None) | Value::Duration(_) | Value::Entity(_) | Value::Unreflected => {
                visitor.visit_unit()
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        match self.0 {
            Value::Option(None) => visitor.visit_none(),
            Value::Option(Some(content)) => visitor.visit_some(Self(*content)),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Failure> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Failure> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        self.deserialize_byte_buf(visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_byte_buf(serde_core::Deserialize::deserialize(self)?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        let entries = match self.0 {
            Value::String(name) => return visitor.visit_enum(name.into_deserializer()),
            Value::Variant(name, fields) => vec![(Value::from(&*name), payload(*fields))],
            Value::Map(entries) => entries,
            _ => return self.deserialize_any(visitor),
        };
        visitor.visit_enum(MapAccessDeserializer::new(map(entries)))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string
        seq tuple tuple_struct map struct identifier ignored_any
    }
}
