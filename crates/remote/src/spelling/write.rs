//! From a value to JSON.

use super::{Id, UNREFLECTED};
use crate::json::Json;
use muster_core::{FieldType, Fields, Schema, Value};
use muster_model::entry_types;
use serde::ser::{Error, Serialize, SerializeMap, Serializer};

/// A whole or partial value, which serializes as Bevy spells it.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Spelt<'a> {
    pub schema: &'a Schema,
    pub ty: &'a FieldType,
    pub value: &'a Value,
}

impl Spelt<'_> {
    /// It goes through the text, so that an `f32` has no more digits than it needs.
    pub fn to_json(self) -> Json {
        let text = serde_json::to_string(&self);
        text.and_then(|text| serde_json::from_str(&text)).unwrap_or_else(|_| unreflected())
    }
}

fn unreflected() -> Json {
    serde_json::json!({ UNREFLECTED: true })
}

/// JSON has no number for these. Bevy writes `null`, which loses them.
fn not_finite(x: f64) -> &'static str {
    match x {
        f64::INFINITY => "inf",
        f64::NEG_INFINITY => "-inf",
        _ => "NaN",
    }
}

/// Whether it is `None` inside any number of `Some`.
fn ends_in_none(value: &Value) -> bool {
    matches!(value, Value::Option(inner) if inner.as_deref().is_none_or(ends_in_none))
}

impl Serialize for Spelt<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self { schema, ty, value } = *self;
        let part = |ty, value| Spelt { schema, ty, value };
        match (ty, value) {
            (_, Value::Bool(flag)) => out.serialize_bool(*flag),
            (_, Value::Int(n)) if let Ok(n) = i64::try_from(*n) => out.serialize_i64(n),
            (_, Value::Int(n)) if let Ok(n) = u64::try_from(*n) => out.serialize_u64(n),
            // Most readers of JSON would round these.
            (_, Value::Int(n)) => out.collect_str(n),
            (_, Value::BigUInt(n)) => out.collect_str(n),
            (_, Value::F32(x)) if x.is_finite() => out.serialize_f32(*x),
            (_, Value::F64(x)) if x.is_finite() => out.serialize_f64(*x),
            (_, Value::F32(x)) => out.serialize_str(not_finite(f64::from(*x))),
            (_, Value::F64(x)) => out.serialize_str(not_finite(*x)),
            (_, Value::Char(c)) => out.serialize_char(*c),
            (_, Value::String(text)) => out.serialize_str(text),
            (_, Value::Duration(duration)) => duration.serialize(out),
            (_, Value::Entity(id)) => id.map_or(Id::NOBODY, Id).serialize(out),
            (_, Value::Option(None)) => out.serialize_none(),
            (FieldType::Option(ty), Value::Option(Some(inner))) if ends_in_none(inner) => {
                out.collect_map([("Some", part(ty, inner))])
            }
            (FieldType::Option(ty), Value::Option(Some(inner))) => part(ty, inner).serialize(out),
            (FieldType::Path, Value::List(units)) => {
                out.collect_seq(units.iter().map(|unit| part(&FieldType::U32, unit)))
            }
            (
                FieldType::List(ty) | FieldType::Array(ty, _) | FieldType::Set(ty),
                Value::List(items),
            ) => out.collect_seq(items.iter().map(|item| part(ty, item))),
            (FieldType::Map(..), Value::Map(entries)) => {
                let ((keys, values), mut map) = (entry_types(ty), out.serialize_map(None)?);
                for (key, value) in entries {
                    // A key that is no text is its own JSON, as text.
                    let text = serde_json::to_string(&part(keys, key)).map_err(S::Error::custom)?;
                    let key = serde_json::from_str::<String>(&text).unwrap_or(text);
                    map.serialize_entry(&key, &part(values, value))?;
                }
                map.end()
            }
            (FieldType::Matrix(column, _), Value::Tuple(columns)) => {
                let numbers = columns.iter().flat_map(|column| {
                    if let Value::Tuple(axes) = column { &axes[..] } else { &[] }
                });
                out.collect_seq(numbers.map(|number| part(column, number)))
            }
            (FieldType::Named(ty), Value::Variant(name, value))
                if let Some(variant) = schema.find(ty).and_then(|ty| ty.variant(name)) =>
            {
                match variant.fields.is_empty() {
                    true => out.serialize_str(name),
                    false => out
                        .collect_map([(name, Record(schema, Fields::of_variant(variant), value))]),
                }
            }
            (FieldType::Tuple(parts), _) if parts.is_empty() => out.collect_seq([(); 0]),
            (_, Value::Struct(_) | Value::Tuple(_))
                if let Some(fields) = Fields::of(schema, ty) =>
            {
                Record(schema, fields, value).serialize(out)
            }
            _ => unreflected().serialize(out),
        }
    }
}

/// A tuple struct or a variant that has one field is spelt as that field.
pub(super) fn is_transparent(fields: Fields<'_>) -> bool {
    matches!(fields, Fields::Declared([_], _)) && fields.is_positional()
}

struct Record<'a>(&'a Schema, Fields<'a>, &'a Value);

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(schema, fields, value) = *self;
        let part = |index, value| Spelt { schema, ty: fields.ty(index), value };
        match value {
            _ if is_transparent(fields)
                && let Some(only) = fields.part(value, 0) =>
            {
                part(0, only).serialize(out)
            }
            Value::Tuple(parts) => out.collect_seq(
                (0..fields.count()).zip(parts).map(|(index, value)| part(index, value)),
            ),
            Value::Struct(parts) => {
                // A whole value has its fields in order, so that none has to be searched for.
                let index_of = |place: usize, name: &str| match place < fields.count()
                    && fields.name(place) == name
                {
                    true => Some(place),
                    false => fields.position(name),
                };
                let entries = parts.iter().enumerate().filter_map(|(place, (name, value))| {
                    Some((name, part(index_of(place, name)?, value)))
                });
                out.collect_map(entries)
            }
            _ => unreflected().serialize(out),
        }
    }
}
