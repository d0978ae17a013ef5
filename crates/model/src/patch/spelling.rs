//! Between a [`Patch`] and a plain [`Value`].

use super::{
    Change, Edit, ElementChange, Entry, Patch, entry_types, relative::Operation, variant_of,
};
use muster_core::{FieldType, Fields, Schema, Structure, Value};

impl Patch {
    /// The patch that sets all that a value has. The value may be partial; its computed fields are
    /// left out.
    pub fn from_value(schema: &Schema, ty: &FieldType, value: &Value) -> Self {
        let part = |ty, value| Self::from_value(schema, ty, value);
        let change = match (ty.structure(schema), value) {
            (Some(Structure::Option(inner)), Value::Option(Some(value))) => {
                Change::Some(Box::new(part(inner, value)))
            }
            (
                Some(
                    Structure::List(element)
                    | Structure::Array(element, _)
                    | Structure::Set(element),
                ),
                Value::List(items),
            ) => Change::Items(
                items.iter().map(|item| Entry { key: None, value: part(element, item) }).collect(),
            ),
            (Some(Structure::Map(key_type, value_type)), Value::Map(entries)) => {
                let entries = entries.iter().map(|(key, value)| Entry {
                    key: Some(part(key_type, key)),
                    value: part(value_type, value),
                });
                Change::Items(entries.collect())
            }
            (Some(Structure::Enum(ty)), Value::Variant(name, value))
                if let Some(index) =
                    ty.variants.iter().position(|variant| variant.name == *name) =>
            {
                Change::Variant(
                    index,
                    given_fields(schema, Fields::of_variant(&ty.variants[index]), value),
                )
            }
            (_, Value::Struct(_) | Value::Tuple(_))
                if let Some(fields) = Fields::of(schema, ty) =>
            {
                Change::Fields(given_fields(schema, fields, value))
            }
            _ => Change::Set(value.clone()),
        };
        change.into()
    }

    /// [`to_value`](Self::to_value), for the component at a place in the schema's types.
    pub fn component_value(&self, schema: &Schema, index: usize) -> Value {
        self.to_value(schema, &FieldType::Named(schema.types()[index].name.clone()))
    }

    /// The patch as a file spells it, for writing it there. Only here is an edit, or a relative value, a variant.
    pub fn to_value(&self, schema: &Schema, ty: &FieldType) -> Value {
        match &self.change {
            Change::Set(value) => value.clone(),
            Change::Link(path) => link_value(path),
            Change::Fields(given) if let Some(whole) = relative_vector(schema, ty, given) => whole,
            Change::Fields(given) => Fields::of(schema, ty)
                .map_or(Value::EMPTY, |fields| spelt_fields(schema, fields, given)),
            Change::Variant(index, given) => {
                variant_of(schema, ty, *index).map_or(Value::Unreflected, |variant| {
                    let fields = spelt_fields(schema, Fields::of_variant(variant), given);
                    Value::Variant(variant.name.clone().into(), Box::new(fields))
                })
            }
            Change::Some(inner) => {
                Value::Option(Some(Box::new(inner.to_value(schema, entry_types(ty).0))))
            }
            Change::Items(entries) => spelt_entries(schema, ty, entries),
            Change::Edit(edit) => spelt_edit(schema, ty, edit),
            Change::Relative(Operation::Add, seconds) if *ty == FieldType::Duration => {
                wrapped("Add", format!("{}s", seconds.as_f64().unwrap_or_default()).into())
            }
            Change::Relative(operation, operand) => wrapped(operation.name(), operand.clone()),
            Change::Replace(inner) => wrapped("Replace", inner.to_value(schema, ty)),
        }
    }

    /// The patch as a level spells an override: only its saved fields, in a form that JSON and TOML
    /// read back the same.
    pub fn into_saved_override(mut self, schema: &Schema, ty: &FieldType) -> Value {
        self.keep_saved(schema, ty);
        let mut spelt = self.to_value(schema, ty);
        // A map whose only key is `Append` would read as an edit, so it is spelt as pairs.
        spelt.walk_mut(&mut |part| {
            if let Value::Map(entries) = part
                && let [(key, value)] = &entries[..]
                && matches!(key.as_str(), Some("Append" | "Remove" | "Edit"))
            {
                *part = Value::List(vec![Value::Tuple(vec![key.clone(), value.clone()])]);
            }
        });
        spelt
    }
}

fn given_fields(schema: &Schema, fields: Fields<'_>, value: &Value) -> Vec<(usize, Patch)> {
    let settable = (0..fields.count())
        .filter(|&index| fields.declared(index).is_none_or(|field| !field.computed));
    settable
        .filter_map(|index| {
            Some((index, Patch::from_value(schema, fields.ty(index), fields.part(value, index)?)))
        })
        .collect()
}

fn spelt_fields(schema: &Schema, fields: Fields<'_>, given: &[(usize, Patch)]) -> Value {
    let mut given: Vec<_> = given
        .iter()
        .map(|(index, patch)| (*index, patch.to_value(schema, fields.ty(*index))))
        .collect();
    given.sort_by_key(|(index, _)| *index);
    if fields.is_positional() && given.len() == fields.count() {
        return Value::Tuple(given.into_iter().map(|(_, value)| value).collect());
    }
    Value::fields(given.into_iter().map(|(index, value)| (fields.name(index).to_owned(), value)))
}

/// `Multiply(2)` or `Add((y: 1))`, if each axis that is given has the same operation.
fn relative_vector(schema: &Schema, ty: &FieldType, given: &[(usize, Patch)]) -> Option<Value> {
    let (FieldType::Vector(..), Change::Relative(operation, first)) =
        (ty, &given.first()?.1.change)
    else {
        return None;
    };
    let operand = |(axis, patch): &(usize, Patch)| match &patch.change {
        Change::Relative(own, operand) if own == operation => {
            Some((*axis, Patch::from(Change::Set(operand.clone()))))
        }
        _ => None,
    };
    let (axes, operands): (_, Vec<_>) =
        (Fields::of(schema, ty)?, given.iter().map(operand).collect::<Option<_>>()?);
    let is_uniform =
        given.len() == axes.count() && given.iter().all(|axis| axis.1.change == given[0].1.change);
    Some(wrapped(
        operation.name(),
        if is_uniform { first.clone() } else { spelt_fields(schema, axes, &operands) },
    ))
}

fn spelt_edit(schema: &Schema, ty: &FieldType, Edit { change, remove, append }: &Edit) -> Value {
    let (key_type, value_type) = entry_types(ty);
    let one_change = |ElementChange { target, nth, value }: &ElementChange| {
        let twins = [("nth", nth.0.into()), ("of", nth.1.into())];
        let fields = [("where", target.to_value(schema, key_type))].into_iter();
        Value::fields(
            fields
                .chain(twins.into_iter().filter(|_| nth.1 > 1))
                .chain([("set", value.to_value(schema, value_type))]),
        )
    };
    let added = spelt_entries(schema, ty, append);
    let removed = Value::List(remove.iter().map(|gone| gone.to_value(schema, key_type)).collect());
    let (name, fields) = match (change.is_empty(), remove.is_empty(), append.is_empty()) {
        (true, true, _) if !matches!(ty, FieldType::Array(..)) => {
            ("Append", Value::Tuple(vec![added]))
        }
        (true, false, true) => ("Remove", Value::Tuple(vec![removed])),
        _ => {
            let changed = Value::List(change.iter().map(one_change).collect());
            let parts = [
                (!change.is_empty() || remove.is_empty()).then_some(("change", changed)),
                (!remove.is_empty()).then_some(("remove", removed)),
                (!append.is_empty()).then_some(("append", added)),
            ];
            ("Edit", Value::fields(parts.into_iter().flatten()))
        }
    };
    Value::Variant(name.into(), Box::new(fields))
}

fn spelt_entries(schema: &Schema, ty: &FieldType, entries: &[Entry]) -> Value {
    let (key_type, value_type) = entry_types(ty);
    let values = entries.iter().map(|entry| entry.value.to_value(schema, value_type));
    if !matches!(ty, FieldType::Map(..)) {
        return Value::List(values.collect());
    }
    let keys = entries.iter().flat_map(|entry| &entry.key);
    Value::Map(keys.map(|key| key.to_value(schema, key_type)).zip(values).collect())
}

/// A reference to the entity at `path` in an archetype, as a file spells it.
pub(crate) fn link_value(path: &str) -> Value {
    match path {
        "" => Value::variant("Root"),
        path => wrapped("Child", path.into()),
    }
}

fn wrapped(name: &'static str, inner: Value) -> Value {
    Value::Variant(name.into(), Box::new(Value::Tuple(vec![inner])))
}
