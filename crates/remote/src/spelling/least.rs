//! The part of a value that a write has to set.

use super::write::is_transparent;
use muster_core::{FieldType, Fields, Schema, Value};
use muster_model::Patch;

/// A value without its computed fields, which a client gets and may send back.
pub fn settable(schema: &Schema, ty: &FieldType, value: &Value) -> Value {
    Patch::from_value(schema, ty, value).to_value(schema, ty)
}

/// The parts of `new`, which may be partial, that differ from `old`; `None` if there are none.
///
/// Clients change one field of what they have read, and send it all. Were the rest written too, a property would undo
/// the change to the field behind it, and an instance would override more than was meant.
pub fn least_change(schema: &Schema, ty: &FieldType, old: &Value, new: &Value) -> Option<Value> {
    match (ty, old, new) {
        _ if old == new => None,
        (FieldType::Option(ty), Value::Option(Some(old)), Value::Option(Some(new))) => {
            Some(Value::Option(Some(Box::new(least_change(schema, ty, old, new)?))))
        }
        (FieldType::Named(ty), Value::Variant(was, old), Value::Variant(name, new))
            if was == name
                && let Some(variant) = schema.find(ty).and_then(|ty| ty.variant(name)) =>
        {
            let changed = changed_fields(schema, Fields::of_variant(variant), old, new)?;
            Some(Value::Variant(name.clone(), Box::new(changed)))
        }
        // Its four numbers mean something only together.
        (FieldType::Quat(_), _, Value::Tuple(_)) => Some(new.clone()),
        (_, Value::Struct(_) | Value::Tuple(_), Value::Struct(_) | Value::Tuple(_))
            if let Some(fields) = Fields::of(schema, ty) =>
        {
            changed_fields(schema, fields, old, new)
        }
        _ => Some(settable(schema, ty, new)),
    }
}

fn changed_fields(schema: &Schema, fields: Fields<'_>, old: &Value, new: &Value) -> Option<Value> {
    let changed = |index| {
        let (old, new) = (fields.part(old, index)?, fields.part(new, index)?);
        Some((fields.name(index).to_owned(), least_change(schema, fields.ty(index), old, new)?))
    };
    let changed = Vec::from_iter((0..fields.count()).filter_map(changed));
    match changed.is_empty() {
        true => None,
        false if is_transparent(fields) => {
            Some(Value::Tuple(changed.into_iter().map(|field| field.1).collect()))
        }
        false => Some(Value::fields(changed)),
    }
}
