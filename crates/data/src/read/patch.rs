//! What one file says about one value.

use crate::source::Span;
use muster_core::{FieldType, Fields, Schema, Value};

#[derive(Debug, Clone)]
pub(crate) struct Patch {
    pub span: Span,
    pub part: Part,
}

/// Fields and variants are given by their place in the schema.
#[derive(Debug, Clone)]
pub(crate) enum Part {
    /// Anything that has no parts, `None` included.
    Leaf(Value),
    /// `Root`, or `Child("arm/hand")`: the path from the archetype's root.
    Link(String),
    Fields(Vec<(usize, Patch)>),
    Variant(usize, Vec<(usize, Patch)>),
    Some(Box<Patch>),
    /// A list, set or map: `remove` goes first. Unless `keeps` is set, it starts empty.
    Items {
        keeps: bool,
        remove: Vec<Patch>,
        add: Vec<Entry>,
    },
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub key: Option<Patch>,
    pub value: Patch,
}

impl Patch {
    /// [`to_partial`](Self::to_partial), for the component at a place in the schema's types.
    pub fn component_value(&self, schema: &Schema, index: usize) -> Value {
        self.to_partial(schema, &FieldType::Named(schema.types()[index].name.clone()))
    }

    /// The patch as a value that prints as text which reads back as this patch.
    pub fn to_partial(&self, schema: &Schema, ty: &FieldType) -> Value {
        let parts = ty.parts();
        let (first, last) =
            (parts.first().copied().unwrap_or(ty), parts.last().copied().unwrap_or(ty));
        match &self.part {
            Part::Leaf(value) => value.clone(),
            Part::Link(path) => link(path),
            Part::Fields(given) => Fields::of(schema, ty)
                .map_or(Value::EMPTY, |fields| partial_fields(schema, fields, given)),
            Part::Variant(index, given) => match ty {
                FieldType::Named(name)
                    if let Some(variant) =
                        schema.find(name).and_then(|ty| ty.variants.get(*index)) =>
                {
                    Value::Variant(
                        variant.name.clone().into(),
                        Box::new(partial_fields(schema, Fields::of_variant(variant), given)),
                    )
                }
                _ => Value::Unreflected,
            },
            Part::Some(inner) => Value::Option(Some(Box::new(inner.to_partial(schema, first)))),
            Part::Items { keeps, remove, add } => {
                let values = add.iter().map(|entry| entry.value.to_partial(schema, last));
                let added = match ty {
                    FieldType::Map(..) => Value::Map(
                        add.iter()
                            .flat_map(|entry| &entry.key)
                            .map(|key| key.to_partial(schema, first))
                            .zip(values)
                            .collect(),
                    ),
                    _ => Value::List(values.collect()),
                };
                if !keeps {
                    return added;
                }
                let removed =
                    Value::List(remove.iter().map(|gone| gone.to_partial(schema, first)).collect());
                let (name, fields) = match (remove.is_empty(), add.is_empty()) {
                    (true, _) => ("Append", Value::Tuple(vec![added])),
                    (_, true) => ("Remove", Value::Tuple(vec![removed])),
                    _ => ("Edit", Value::fields([("remove", removed), ("append", added)])),
                };
                Value::Variant(name.into(), Box::new(fields))
            }
        }
    }
}

fn partial_fields(schema: &Schema, fields: Fields<'_>, given: &[(usize, Patch)]) -> Value {
    let mut given: Vec<_> = given
        .iter()
        .map(|(index, patch)| (*index, patch.to_partial(schema, fields.ty(*index))))
        .collect();
    given.sort_by_key(|field| field.0);
    match fields.is_positional() && given.len() == fields.count() {
        true => Value::Tuple(given.into_iter().map(|field| field.1).collect()),
        false => Value::fields(
            given.into_iter().map(|(index, value)| (fields.name(index).to_owned(), value)),
        ),
    }
}

/// A reference to the entity at `path` in an archetype.
pub(crate) fn link(path: &str) -> Value {
    match path {
        "" => Value::variant("Root"),
        path => Value::Variant("Child".into(), Box::new(Value::Tuple(vec![path.into()]))),
    }
}
