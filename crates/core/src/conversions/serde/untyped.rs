//! The enum for a part whose `Deserialize` does not say what it expects, as that of an untagged enum or
//! of a flattened struct does not. Each value then says what it is.

use crate::{
    Reflect, TypeInfo, Value,
    info::dynamic::{self, Field},
};
use once_cell::sync::Lazy;

pub(super) fn info() -> &'static TypeInfo {
    static INFO: Lazy<&'static TypeInfo> = Lazy::new(|| {
        let holding = ["Bool", "Int", "BigInt", "Float", "Text", "List", "Map"]
            .map(|name| (name, vec![Field::new("0")]));
        let info = dynamic::enumeration(
            "SerdeValue",
            "muster",
            [("Null", Vec::new())].into_iter().chain(holding).collect(),
        );
        let (list, map) = (dynamic::list(info), dynamic::keyed(info, Some(info)));
        let types = [
            bool::type_info(),
            i128::type_info(),
            u128::type_info(),
            f64::type_info(),
            String::type_info(),
            list,
            map,
        ];
        info.all_fields().zip(types).for_each(|(field, ty)| dynamic::set_type(field, ty));
        info
    });
    *INFO
}

/// What was serialized, as a value of that enum. Options and variants become what JSON has for them.
pub(super) fn wrap(value: &mut Value) {
    *value = wrapped(std::mem::replace(value, Value::EMPTY));
}

fn wrapped(value: Value) -> Value {
    let map = |entries: Vec<(Value, Value)>| {
        Value::Map(entries.into_iter().map(|(key, value)| (wrapped(key), wrapped(value))).collect())
    };
    let (name, content) = match value {
        Value::Option(Some(content)) => return wrapped(*content),
        Value::Bool(_) => ("Bool", value),
        Value::Int(_) => ("Int", value),
        Value::BigUInt(_) => ("BigInt", value),
        Value::F32(_) | Value::F64(_) => ("Float", value),
        Value::Char(c) => ("Text", c.to_string().into()),
        Value::String(_) => ("Text", value),
        Value::List(items) | Value::Tuple(items) => {
            ("List", Value::List(items.into_iter().map(wrapped).collect()))
        }
        Value::Map(entries) => ("Map", map(entries)),
        // A unit.
        Value::Struct(fields) if fields.is_empty() => return Value::variant("Null"),
        Value::Struct(fields) => {
            let written = fields.into_iter().filter(|field| field.1 != Value::Unreflected);
            ("Map", map(written.map(|(name, value)| (Value::from(&*name), value)).collect()))
        }
        Value::Variant(name, fields) if *fields == Value::EMPTY => ("Text", Value::from(&*name)),
        Value::Variant(name, fields) => {
            ("Map", map(vec![(Value::from(&*name), super::reader::payload(*fields))]))
        }
        Value::Option(None) | Value::Duration(_) | Value::Entity(_) | Value::Unreflected => {
            return Value::variant("Null");
        }
    };
    Value::Variant(name.into(), Box::new(Value::Tuple(vec![content])))
}

/// The reverse of [`wrap`].
pub(super) fn unwrap(value: &mut Value) {
    value.walk_mut(&mut |part| {
        if let Value::Variant(_, fields) = part {
            *part = match &mut **fields {
                Value::Tuple(content) => content.swap_remove(0),
                _ => Value::Option(None),
            };
        }
    });
}
