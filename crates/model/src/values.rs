//! Operations on plain values that scenes and replication need.

use muster_core::{EntityId, FieldType, Fields, Schema, Structure, Value};
use muster_syntax::{Code, Diagnostic, Limit};

/// Takes out the fields that are `serialized = false`, and puts the rest in declared order. Sets
/// and maps are sorted, and keys that have become equal, as references to nobody do, merge.
pub fn saved_only(schema: &Schema, ty: &FieldType, value: &mut Value) {
    let Some(structure) = ty.structure(schema) else { return };
    match structure {
        Structure::Leaf(_) => {}
        Structure::Option(inner) => {
            if let Value::Option(Some(value)) = value {
                saved_only(schema, inner, value);
            }
        }
        Structure::List(element) | Structure::Array(element, _) | Structure::Set(element) => {
            let Value::List(items) = value else { return };
            items.iter_mut().for_each(|item| saved_only(schema, element, item));
            if matches!(structure, Structure::Set(_)) {
                items.sort();
                items.dedup();
            }
        }
        Structure::Map(key_type, value_type) => {
            let Value::Map(entries) = value else { return };
            for (key, value) in &mut *entries {
                saved_only(schema, key_type, key);
                saved_only(schema, value_type, value);
            }
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        Structure::Tuple(fields) => saved_fields(schema, fields, value),
        Structure::Struct(ty) => saved_fields(schema, Fields::of_struct(ty), value),
        Structure::Enum(ty) => {
            if let Value::Variant(name, fields) = value
                && let Some(variant) = ty.variant(name)
            {
                saved_fields(schema, Fields::of_variant(variant), fields);
            }
        }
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

/// Replaces each entity in the value; `None` means nobody.
pub fn remap(value: &mut Value, mut map: impl FnMut(EntityId) -> Option<EntityId>) {
    value.walk_mut(&mut |part| {
        if let Value::Entity(Some(id)) = *part {
            *part = Value::Entity(map(id));
        }
    });
}

/// Calls `visit` on the value and on everything in it.
pub(crate) fn walk(value: &Value, visit: &mut dyn FnMut(&Value)) {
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
                Err("it holds a variant that its `reflect_type!` block leaves out, or a value that cannot be converted to what it is stored as".into())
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

/// Adds every number in the value that could be an entity's id.
pub fn possible_ids(value: &Value, ids: &mut foldhash::HashSet<u64>) {
    walk(value, &mut |part| match part {
        Value::Int(number) => ids.extend(u64::try_from(*number)),
        Value::Entity(Some(id)) => _ = ids.insert(id.to_bits()),
        _ => {}
    });
}

/// A value of an archetype, with its references leading to `members`.
pub fn linked(value: &Value, members: &[Option<EntityId>]) -> Value {
    let (mut value, member) = (value.clone(), |place: EntityId| members[place.index() as usize]);
    value.walk_mut(&mut |part| {
        if let Value::Option(inner) = part
            && matches!(inner.as_deref(), Some(Value::Entity(Some(place))) if member(*place).is_none())
        {
            *inner = None;
        }
    });
    remap(&mut value, member);
    value
}

/// The warning about the axes of a quaternion whose length is far from 1.
pub(crate) fn no_rotation(axes: &[Value]) -> Option<Diagnostic> {
    let length = axes.iter().filter_map(Value::as_f64).map(|x| x * x).sum::<f64>().sqrt();
    (!(0.97..=1.03).contains(&length)).then(|| {
        let message = format!("the quaternion {} is no rotation, as its length is not 1", Value::Tuple(axes.into()));
        Diagnostic::new(Code::OutOfRange, message).into_warning().with_help("these are not angles: a turn by an angle round y is (0, sin(angle / 2), 0, cos(angle / 2)), so 90 degrees is (0.0, 0.7071, 0.0, 0.7071)")
    })
}

/// The fields of an enum's value, if it is this variant.
pub(crate) fn variant_fields<'v>(value: Option<&'v Value>, variant: &str) -> Option<&'v Value> {
    match value? {
        Value::Variant(name, fields) if name == variant => Some(fields),
        _ => None,
    }
}
