//! The value that a new element, variant, `Some` or argument starts with.

use muster_core::{FieldType as T, Fields, Leaf, Range, Schema, Structure, Value, VariantSchema};
use std::time::Duration;

/// Enough for any real type. It ends the search in an enum whose first variant holds itself.
const DEEPEST: usize = 12;

/// The type's default, or else zero, empty or the first variant; a number is within `range`.
pub fn blank(schema: &Schema, ty: &T, range: Option<&Range>) -> Value {
    (0..DEEPEST).find_map(|room| within(schema, ty, range, room)).unwrap_or(Value::Unreflected)
}

pub fn blank_variant(schema: &Schema, variant: &VariantSchema) -> Value {
    (0..DEEPEST).find_map(|room| of_variant(schema, variant, room)).unwrap_or(Value::Unreflected)
}

/// The nearest number that the range allows.
pub fn clamped(number: Value, range: Option<&Range>) -> Value {
    let Some(range) = range.filter(|range| number.as_f64().is_some() && !range.contains(&number))
    else {
        return number;
    };
    let above = range.max.as_ref().filter(|max| number > **max);
    above.or(range.min.as_ref()).or(range.max.as_ref()).cloned().unwrap_or(number)
}

fn of_variant(schema: &Schema, variant: &VariantSchema, room: usize) -> Option<Value> {
    let fields = record(schema, Fields::of_variant(variant), None, room)?;
    Some(Value::Variant(variant.name.clone().into(), Box::new(fields)))
}

fn record(
    schema: &Schema,
    fields: Fields<'_>,
    range: Option<&Range>,
    room: usize,
) -> Option<Value> {
    let part = |index| {
        let field = fields.declared(index);
        let range = field.and_then(|field| field.range.as_ref()).or(range);
        let default = field.and_then(|field| field.default.clone());
        default.or_else(|| within(schema, fields.ty(index), range, room.checked_sub(1)?))
    };
    let parts: Vec<_> = (0..fields.count()).map(part).collect::<Option<_>>()?;
    Some(match fields.is_positional() {
        true => Value::Tuple(parts),
        false => Value::fields(fields.names().map(String::from).zip(parts)),
    })
}

fn within(schema: &Schema, ty: &T, range: Option<&Range>, room: usize) -> Option<Value> {
    if let Some(mut default) = ty.default_value(schema) {
        if !matches!(ty, T::Named(_)) {
            default.walk_mut(&mut |part| *part = clamped(part.clone(), range));
        }
        return Some(default);
    }
    Some(match ty.structure(schema)? {
        Structure::Leaf(Leaf::Bool) => false.into(),
        Structure::Leaf(Leaf::Integer { .. } | Leaf::F32 | Leaf::F64) => {
            clamped(ty.coerce(&Value::Int(0)).ok()?, range)
        }
        Structure::Leaf(Leaf::Char) => 'a'.into(),
        Structure::Leaf(Leaf::String | Leaf::Path) => "".into(),
        Structure::Leaf(Leaf::Duration) => Duration::ZERO.into(),
        Structure::Leaf(Leaf::Entity) => Value::Entity(None),
        Structure::Option(_) => Value::Option(None),
        Structure::List(_) | Structure::Set(_) => Value::List(Vec::new()),
        Structure::Map(..) => Value::Map(Vec::new()),
        Structure::Array(element, length) => {
            Value::List(vec![within(schema, element, range, room)?; length])
        }
        Structure::Tuple(fields) => record(schema, fields, range, room)?,
        Structure::Struct(ty) => record(schema, Fields::of_struct(ty), range, room)?,
        Structure::Enum(ty) => ty.variants.iter().find_map(|one| of_variant(schema, one, room))?,
    })
}

/// Takes out the computed fields, which cannot be written.
pub fn settable(schema: &Schema, ty: &T, value: &mut Value) {
    let (fields, value) = match (ty, value) {
        (T::Option(ty), Value::Option(Some(inner))) => return settable(schema, ty, inner),
        (T::List(ty) | T::Set(ty) | T::Array(ty, _), Value::List(items)) => {
            return items.iter_mut().for_each(|item| settable(schema, ty, item));
        }
        (T::Map(_, ty), Value::Map(entries)) => {
            return entries.iter_mut().for_each(|entry| settable(schema, ty, &mut entry.1));
        }
        (T::Named(name), Value::Variant(variant, inner)) => (
            schema.find(name).and_then(|ty| ty.variant(variant)).map(Fields::of_variant),
            &mut **inner,
        ),
        (_, value) => (Fields::of(schema, ty), value),
    };
    match (fields, value) {
        (Some(fields), Value::Struct(parts)) => parts.retain_mut(|(name, part)| {
            let Some(index) = fields.position(name) else { return true };
            settable(schema, fields.ty(index), part);
            fields.declared(index).is_none_or(|field| !field.computed)
        }),
        (Some(fields), Value::Tuple(parts)) => (parts.iter_mut().zip(0..fields.count()))
            .for_each(|(part, index)| settable(schema, fields.ty(index), part)),
        _ => {}
    }
}
