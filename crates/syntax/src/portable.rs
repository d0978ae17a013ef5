//! Values as JSON and TOML can hold them: flags, numbers, text, lists and objects.
//!
//! The spelling needs no type, so data that this build does not know goes from any format to any
//! other, and a build that knows it reads it from there.

use crate::{literal::bare_spelling, tree::Dialect};
use muster_core::{
    __private::{duration_text, non_finite_name},
    Value,
};

/// What a format lacks. It gets `{"$ron": "…"}` instead.
#[derive(Debug, Clone, Copy)]
pub struct Lacks {
    pub null: bool,
    /// The largest integer that it holds. The smallest is `i64::MIN` if there is a largest.
    pub integers_above: Option<i128>,
}

impl Lacks {
    pub const JSON: Self = Self { null: false, integers_above: None };
    pub const TOML: Self = Self { null: true, integers_above: Some(i64::MAX as i128) };
}

/// The `toml` crate refuses brackets that nest more than 80 deep.
pub const TOML_DEPTH: usize = 64;

/// The result has only `Bool`, numbers, `String`, `List`, `Struct`, and `Option(None)` for null. A literal
/// that was kept from unknown data is a `Variant`, whose name is its text.
pub fn portable(value: &Value, lacks: Lacks) -> Value {
    nested(value, lacks, 0)
}

/// Whether an object with these keys would be refused as TOML, or be read as an escape.
fn is_unfit<'k>(mut keys: impl ExactSizeIterator<Item = &'k str>) -> bool {
    let (count, mut seen) = (keys.len(), foldhash::HashSet::default());
    keys.any(|key| count == 1 && key == ESCAPE_KEY || count > 1 && !seen.insert(key))
}

fn nested(value: &Value, lacks: Lacks, depth: usize) -> Value {
    let (is_toml, part) = (lacks.null, |value: &Value| nested(value, lacks, depth + 1));
    let escaped = || Value::fields([(ESCAPE_KEY, value.to_string().into())]);
    match value {
        _ if is_toml && depth >= TOML_DEPTH => escaped(),
        _ if let Some(text) =
            bare_spelling(value, if is_toml { Dialect::Toml } else { Dialect::Json }) =>
        {
            Value::variant(text)
        }
        Value::Struct(fields) if is_toml && is_unfit(fields.iter().map(|field| &*field.0)) => {
            escaped()
        }
        Value::Int(n)
            if lacks.integers_above.is_some_and(|most| !(i64::MIN.into()..=most).contains(n)) =>
        {
            escaped()
        }
        Value::BigUInt(_) if lacks.integers_above.is_some() => escaped(),
        Value::F32(_) | Value::F64(_) if value.as_f64().is_some_and(|x| !x.is_finite()) => {
            non_finite_name(value).into()
        }
        Value::Char(c) => c.to_string().into(),
        Value::Duration(duration) => duration_text(*duration).into(),
        Value::Entity(Some(id)) => part(&id.to_bits().into()),
        Value::Entity(None) | Value::Option(None) => {
            if lacks.null {
                escaped()
            } else {
                Value::Option(None)
            }
        }
        Value::Option(Some(inner)) => match part(inner) {
            // Bare, these would read as the option itself.
            inner
                if inner == portable(&Value::Option(None), lacks)
                    || matches!(&inner, Value::Struct(fields) if matches!(&fields[..], [(key, _)] if key == "Some")) =>
            {
                Value::fields([("Some", inner)])
            }
            inner => inner,
        },
        Value::Struct(fields) => {
            Value::fields(fields.iter().map(|(name, value)| (name.clone(), part(value))))
        }
        Value::Tuple(items) if let [only] = &items[..] => part(only),
        Value::Tuple(items) | Value::List(items) => Value::List(items.iter().map(part).collect()),
        Value::Variant(name, fields) if **fields == Value::EMPTY => Value::String(name.to_string()),
        Value::Variant(name, fields) => Value::fields([(name.clone(), part(fields))]),
        Value::Map(entries) => {
            let keys: Option<Vec<_>> =
                entries.iter().map(|(key, _)| part(key).as_str().map(String::from)).collect();
            let is_unfit =
                keys.as_ref().is_some_and(|keys| is_unfit(keys.iter().map(String::as_str)));
            if is_unfit && is_toml && entries.len() > 1 {
                return escaped();
            }
            let keys = keys.filter(|keys| !is_unfit || keys.len() > 1);
            let depth = depth + if keys.is_some() { 1 } else { 2 };
            let part = |value: &Value| nested(value, lacks, depth);
            let values = entries.iter().map(|entry| part(&entry.1));
            match keys {
                Some(keys) => Value::fields(keys.into_iter().zip(values)),
                None => Value::List(
                    entries
                        .iter()
                        .zip(values)
                        .map(|(entry, value)| Value::List(vec![part(&entry.0), value]))
                        .collect(),
                ),
            }
        }
        _ => value.clone(),
    }
}

/// TOML has no null, and no integer beyond `i64`. Such a value is `{ "$ron" = "its RON text" }`.
pub const ESCAPE_KEY: &str = "$ron";
