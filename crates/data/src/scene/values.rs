//! Operations on plain values that scenes need.

use crate::Limit;
use muster_core::{EntityId, FieldType, Fields, Schema, Value};

/// Takes out the fields that are `serialized = false`, and puts the rest in declared order. Sets
/// and maps are sorted, and keys that have become equal, as references to nobody do, merge.
pub(crate) fn saved_only(schema: &Schema, ty: &FieldType, value: &mut Value) {
    match (ty, value) {
        (FieldType::Named(name), Value::Variant(variant, value)) => {
            if let Some(variant) = schema.find(name).and_then(|ty| ty.variant(variant)) {
                saved_fields(schema, Fields::of_variant(variant), value);
            }
        }
        (FieldType::Option(inner), Value::Option(Some(value))) => saved_only(schema, inner, value),
        (
            FieldType::List(element) | FieldType::Array(element, _) | FieldType::Set(element),
            Value::List(items),
        ) => {
            items.iter_mut().for_each(|item| saved_only(schema, element, item));
            if matches!(ty, FieldType::Set(_)) {
                items.sort();
                items.dedup();
            }
        }
        (FieldType::Map(key_type, value_type), Value::Map(entries)) => {
            for (key, value) in &mut *entries {
                saved_only(schema, key_type, key);
                saved_only(schema, value_type, value);
            }
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        // An edit of a collection.
        (_, Value::Variant(name, edit)) => match &mut **edit {
            Value::Tuple(added) if name == "Append" => {
                added.iter_mut().for_each(|added| saved_only(schema, ty, added))
            }
            Value::Struct(parts) => parts
                .iter_mut()
                .filter(|part| part.0 == "append")
                .for_each(|part| saved_only(schema, ty, &mut part.1)),
            _ => {}
        },
        (_, value) => Fields::of(schema, ty)
            .into_iter()
            .for_each(|fields| saved_fields(schema, fields, value)),
    }
}

fn saved_fields(schema: &Schema, fields: Fields<'_>, value: &mut Value) {
    let saved = |index: usize| fields.declared(index).is_none_or(|field| field.flags.serialized);
    if let Value::Tuple(parts) = value {
        if (0..fields.count()).all(saved) {
            return parts
                .iter_mut()
                .zip(0..fields.count())
                .for_each(|(part, index)| saved_only(schema, fields.ty(index), part));
        }
        *value = Value::fields(fields.names().map(String::from).zip(std::mem::take(parts)));
    }
    if let Value::Struct(parts) = value {
        parts.retain(|(name, _)| fields.position(name).is_none_or(saved));
        parts.sort_by_key(|(name, _)| fields.position(name).unwrap_or(usize::MAX));
        for (name, part) in parts {
            fields
                .position(name)
                .into_iter()
                .for_each(|index| saved_only(schema, fields.ty(index), part));
        }
    }
}

/// Writes the partial value `over` onto the partial value `under`.
pub(crate) fn overlay(under: &mut Value, over: Value) {
    match (under, over) {
        (Value::Struct(fields), Value::Struct(changes)) => {
            for (name, change) in changes {
                match fields.iter_mut().find(|field| field.0 == name) {
                    Some(field) => overlay(&mut field.1, change),
                    None => fields.push((name, change)),
                }
            }
        }
        (Value::Variant(name, under), Value::Variant(other, over)) if *name == other => {
            overlay(under, *over)
        }
        (Value::Option(Some(under)), Value::Option(Some(over))) => overlay(under, *over),
        (under, over) => *under = over,
    }
}

/// Replaces each entity in the value; `None` means nobody.
pub fn remap(value: &mut Value, mut map: impl FnMut(EntityId) -> Option<EntityId>) {
    value.walk_mut(&mut |part| {
        if let Value::Entity(Some(id)) = *part {
            *part = Value::Entity(map(id));
        }
    });
}

/// Calls `visit` on the value and on everything in it.
fn walk(value: &Value, visit: &mut dyn FnMut(&Value)) {
    visit(value);
    match value {
        Value::Option(Some(inner)) | Value::Variant(_, inner) => walk(inner, visit),
        Value::Struct(fields) => fields.iter().for_each(|field| walk(&field.1, visit)),
        Value::Tuple(items) | Value::List(items) => items.iter().for_each(|item| walk(item, visit)),
        Value::Map(entries) => {
            entries.iter().flat_map(|(key, value)| [key, value]).for_each(|part| walk(part, visit))
        }
        _ => {}
    }
}

/// Reports each reference that is to somebody.
pub fn each_entity(value: &Value, visit: &mut dyn FnMut(EntityId)) {
    walk(value, &mut |part| {
        if let Value::Entity(Some(id)) = part {
            visit(*id);
        }
    });
}

/// Refuses what could be written but not read back.
pub fn check_storable(value: &Value) -> Result<(), String> {
    fn check(value: &Value, room: usize) -> Result<(), String> {
        let room = room
            .checked_sub(1)
            .ok_or_else(|| format!("it is nested more than {} deep", Limit::Nesting.get() - 8))?;
        match value {
            Value::Unreflected => {
                Err("it holds a variant that its `reflect_type!` block leaves out".into())
            }
            Value::Option(Some(inner)) | Value::Variant(_, inner) => check(inner, room),
            Value::Struct(fields) => fields.iter().try_for_each(|field| check(&field.1, room)),
            Value::Tuple(items) | Value::List(items) => {
                items.iter().try_for_each(|item| check(item, room))
            }
            Value::Map(entries) => entries
                .iter()
                .flat_map(|(key, value)| [key, value])
                .try_for_each(|part| check(part, room.saturating_sub(1))),
            _ => Ok(()),
        }
    }
    check(value, Limit::Nesting.get() - 8)
}

/// In overrides, a map whose only key is `Append` would read as an edit. This spells it as pairs.
pub(crate) fn unlike_edits(overrides: &mut Value) {
    overrides.walk_mut(&mut |part| {
        if let Value::Map(entries) = part
            && let [(key, value)] = &entries[..]
            && matches!(key.as_str(), Some("Append" | "Remove" | "Edit"))
        {
            *part = Value::List(vec![Value::Tuple(vec![key.clone(), value.clone()])]);
        }
    });
}

/// Adds every number in the value that could be an entity's id.
pub(crate) fn possible_ids(value: &Value, ids: &mut foldhash::HashSet<u64>) {
    walk(value, &mut |part| match part {
        Value::Int(number) => ids.extend(u64::try_from(*number)),
        Value::Entity(Some(id)) => _ = ids.insert(id.to_bits()),
        _ => {}
    });
}
