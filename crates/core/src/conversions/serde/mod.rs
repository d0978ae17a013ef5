//! A type that is stored by its own `Serialize` and `Deserialize`.
//!
//! `Deserialize` is asked once what it expects, which gives ordinary types for the schema. A value is then
//! serialized into a [`Value`] of those types, and deserialized from one.

mod probe;
mod reader;
mod trace;
mod untyped;
mod writer;

use crate::{
    OwnedValue, Rules, TypeInfo, Value,
    info::{
        AnyBox,
        proxy::{Proxy, typed},
        shape::{Record, Shape},
    },
};
use serde_core::{Serialize, de::DeserializeOwned};
use std::any::Any;

type Failure = serde_core::de::value::Error;

pub fn by_serde<T: Serialize + DeserializeOwned + Any + Send + Sync>(name: &'static str) -> Proxy {
    Proxy::new(
        trace::trace(name, std::any::type_name::<T>(), probe::probe::<T>),
        to_stored::<T>,
        from_stored::<T>,
    )
}

fn serialized(value: &impl Serialize) -> Result<Value, String> {
    value.serialize(writer::Writer).map_err(|why| why.to_string())
}

fn deserialized<T: DeserializeOwned>(stored: &OwnedValue) -> Result<T, String> {
    let mut plain = stored.view().to_value();
    each_typed(&mut plain, stored.info, &mut untyped::unwrap, &mut |_, _| Ok(()))?;
    T::deserialize(reader::Reader(plain)).map_err(|why| why.to_string())
}

fn to_stored<T: Serialize + DeserializeOwned + Any>(
    value: &dyn Any,
    info: &'static TypeInfo,
) -> Result<AnyBox, String> {
    let value = typed::<T>(value)?;
    let (mut plain, mut guessed, mut is_untyped) = (serialized(value)?, None, false);
    // A stored struct has all of its fields, so one that `skip_serializing_if` left out is given as empty.
    let mut complete = |fields: &mut Value, record: &'static Record| {
        let Value::Struct(fields) = fields else { return Ok(()) };
        fields.retain(|(name, _)| record.field(name).is_some());
        for (name, value) in fields.iter_mut().filter(|field| field.1 == Value::Unreflected) {
            let empty = record.field(name).and_then(|field| field.type_info().plan().new_value());
            *value = empty
                .ok_or_else(|| format!("its `Serialize` leaves out `{name}`"))?
                .view()
                .to_value();
            guessed = Some(name.clone());
        }
        Ok(())
    };
    let mut wrap = |part: &mut Value| {
        is_untyped = true;
        untyped::wrap(part);
    };
    each_typed(&mut plain, info, &mut wrap, &mut complete)?;
    let stored = info.create_from(&plain, Rules::Stored).map_err(|why| {
        format!("its `Serialize` does not write what its `Deserialize` reads: {why}")
    })?;
    if (guessed.is_some() || is_untyped) && !comes_back(value, &stored)? {
        let why = guessed.map_or("writes what would come back changed".into(), |name| {
            format!("leaves out `{name}`, which is not empty")
        });
        return Err(format!("its `Serialize` {why}; give its block `stored_as`"));
    }
    Ok(stored.any)
}

/// Order does not count, as two equal hash sets may differ in it.
fn comes_back<T: Serialize + DeserializeOwned>(
    value: &T,
    stored: &OwnedValue,
) -> Result<bool, String> {
    let sorted = |value: &T| {
        let mut plain = serialized(value)?;
        plain.walk_mut(&mut |part| {
            if let Value::List(items) = part {
                items.sort();
            }
        });
        Ok::<_, String>(plain)
    };
    Ok(sorted(&deserialized(stored)?)? == sorted(value)?)
}

fn from_stored<T: DeserializeOwned + Any + Send + Sync>(
    stored: OwnedValue,
) -> Result<AnyBox, String> {
    Ok(Box::new(deserialized::<T>(&stored)?))
}

type OnRecord<'f> = &'f mut dyn FnMut(&mut Value, &'static Record) -> Result<(), String>;

/// Goes through a value by its type. `on_untyped` gets each part that has no type of its own, and
/// `on_record` the fields of each struct and variant, after those have been gone through.
fn each_typed(
    value: &mut Value,
    info: &'static TypeInfo,
    on_untyped: &mut dyn FnMut(&mut Value),
    on_record: OnRecord<'_>,
) -> Result<(), String> {
    if info == untyped::info() {
        on_untyped(value);
        return Ok(());
    }
    let mut enter = |part: &mut Value, info| each_typed(part, info, on_untyped, on_record);
    let (record, fields) = match (&info.shape, value) {
        (Shape::Option(inner), Value::Option(Some(content))) => {
            return enter(content, inner.element);
        }
        (Shape::List(list), Value::List(items) | Value::Tuple(items)) => {
            return items.iter_mut().try_for_each(|item| enter(item, list.element));
        }
        (Shape::Keyed(map), Value::Map(entries)) if let Some(values) = map.value => {
            return entries.iter_mut().try_for_each(|(key, value)| {
                enter(key, map.key).and_then(|()| enter(value, values))
            });
        }
        (Shape::Enum(_), Value::Variant(name, fields))
            if let Some(variant) = info.variant(name) =>
        {
            (&variant.record, &mut **fields)
        }
        (Shape::Record(record), fields) => (record, fields),
        _ => return Ok(()),
    };
    match fields {
        Value::Tuple(parts) | Value::List(parts) => parts
            .iter_mut()
            .zip(&record.fields)
            .try_for_each(|(part, field)| enter(part, field.type_info()))?,
        Value::Struct(parts) => {
            for (name, part) in parts.iter_mut().filter(|part| part.1 != Value::Unreflected) {
                record.field(name).map_or(Ok(()), |field| enter(part, field.type_info()))?;
            }
        }
        _ => {}
    }
    on_record(fields, record)
}
