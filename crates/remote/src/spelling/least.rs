//! The parts of a value that a write has to set.

use super::write::is_transparent;
use muster_core::{FieldType, Fields, Schema, Segment, Value};
use muster_model::{Patch, entry_types};

/// A value without its computed fields, which a client gets and may send back.
pub fn settable(schema: &Schema, ty: &FieldType, value: &Value) -> Value {
    Patch::from_value(schema, ty, value).to_value(schema, ty)
}

/// The writes that turn `old`, which is at `path`, into `new`, which may be partial. Each is a path and a partial value.
///
/// Clients change one field of what they have read, and send it all. Were the rest written too, a property would undo
/// the change to the field behind it, the elements of a list would lose their skipped fields, and an instance would
/// override more than was meant.
pub fn least_writes(
    schema: &Schema,
    ty: &FieldType,
    path: &str,
    [old, new]: [&Value; 2],
) -> Vec<(String, Value)> {
    let mut writes = Writes { schema, all: Vec::new() };
    writes.add(ty, path.into(), [old, new]);
    writes.all
}

struct Writes<'s> {
    schema: &'s Schema,
    all: Vec<(String, Value)>,
}

/// The one pair that differs. If several do, elements may have changed places, so the collection is written whole.
fn only_difference<'v>(
    pairs: impl Iterator<Item = (Value, [&'v Value; 2])>,
) -> Option<(Segment, [&'v Value; 2])> {
    let mut different = pairs.filter(|(_, [old, new])| old != new);
    let (key, pair) = different.next().filter(|_| different.next().is_none())?;
    let step = Segment::Key(key);
    Segment::parse(&step.to_string())
        .is_ok_and(|read| read == std::slice::from_ref(&step))
        .then_some((step, pair))
}

impl Writes<'_> {
    fn add(&mut self, ty: &FieldType, path: String, pair: [&Value; 2]) {
        let change = self.change(ty, &path, pair);
        self.all.extend(change.map(|change| (path, change)));
    }

    /// What is to be written at `path`. A partial value cannot name an element, so each of those is a write of its own.
    fn change(&mut self, ty: &FieldType, path: &str, [old, new]: [&Value; 2]) -> Option<Value> {
        let schema = self.schema;
        let element = match (ty, old, new) {
            _ if old == new => return None,
            (FieldType::Option(ty), Value::Option(Some(old)), Value::Option(Some(new))) => {
                return Some(Value::Option(Some(Box::new(self.change(ty, path, [old, new])?))));
            }
            (FieldType::Named(ty), Value::Variant(was, old), Value::Variant(name, new))
                if was == name
                    && let Some(variant) = schema.find(ty).and_then(|ty| ty.variant(name)) =>
            {
                let changed = self.fields(Fields::of_variant(variant), path, [old, new])?;
                return Some(Value::Variant(name.clone(), Box::new(changed)));
            }
            // Its four numbers mean something only together.
            (FieldType::Quat(_), _, Value::Tuple(_)) => None,
            (_, Value::Struct(_) | Value::Tuple(_), Value::Struct(_) | Value::Tuple(_))
                if let Some(fields) = Fields::of(schema, ty) =>
            {
                return self.fields(fields, path, [old, new]);
            }
            (FieldType::List(_) | FieldType::Array(..), Value::List(old), Value::List(new))
                if old.len() == new.len() =>
            {
                only_difference(
                    old.iter()
                        .zip(new)
                        .enumerate()
                        .map(|(index, pair)| (index.into(), pair.into())),
                )
            }
            (_, Value::Map(old), Value::Map(new))
                if old.iter().map(|entry| &entry.0).eq(new.iter().map(|entry| &entry.0)) =>
            {
                only_difference(
                    old.iter().zip(new).map(|(old, new)| (old.0.clone(), [&old.1, &new.1])),
                )
            }
            _ => None,
        };
        // An element that leaves fields out is a new one, in which those have their defaults.
        match element.filter(|(_, [old, new])| field_count(old) == field_count(new)) {
            Some((step, pair)) => self.add(entry_types(ty).1, format!("{path}{step}"), pair),
            None => return Some(settable(schema, ty, new)),
        }
        None
    }

    fn fields(&mut self, fields: Fields<'_>, path: &str, [old, new]: [&Value; 2]) -> Option<Value> {
        let changed = |index| {
            let (name, pair) =
                (fields.name(index), [fields.part(old, index)?, fields.part(new, index)?]);
            let path = format!("{path}{}{name}", if path.is_empty() { "" } else { "." });
            Some((name.to_owned(), self.change(fields.ty(index), &path, pair)?))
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
}

fn field_count(value: &Value) -> usize {
    if let Value::Struct(fields) = value { fields.len() } else { 0 }
}
