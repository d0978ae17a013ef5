//! [`Patch`]: what one file, override, edit or diff says about one value.

mod compose;
pub(crate) mod parts;
pub(crate) mod relative;
pub(crate) mod spelling;

use crate::values::remap;
use muster_core::{EntityId, FieldType, Schema, Value, VariantSchema};
use muster_syntax::Span;
use relative::Operation;

#[derive(Debug, Clone, PartialEq)]
pub struct Patch {
    /// Where it is in its file, if it was read from one.
    pub span: Option<Span>,
    pub change: Change,
}

/// Fields and variants are given by their place in the schema.
#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    /// A value that has no parts, `None` included.
    Set(Value),
    /// `Root`, or `Child("arm/hand")`: the path from the archetype's root.
    Link(String),
    Fields(Vec<(usize, Patch)>),
    Variant(usize, Vec<(usize, Patch)>),
    Some(Box<Patch>),
    /// The whole content of a list, array, set or map.
    Items(Vec<Entry>),
    /// A change to an inherited collection.
    Edit(Edit),
    /// `Add(…)` or `Multiply(…)`, on an inherited number or duration.
    Relative(Operation, Value),
    /// A patch over the default, whatever is inherited.
    Replace(Box<Patch>),
}

/// `change` and `remove` are about what is inherited, and `append` comes after them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Edit {
    pub change: Vec<ElementChange>,
    pub remove: Vec<Patch>,
    pub append: Vec<Entry>,
}

/// A change to one inherited element of a list or array, or to the value of one key of a map.
#[derive(Debug, Clone, PartialEq)]
pub struct ElementChange {
    /// The key; or fields that the element has, as it is inherited. An index would lead to another element
    /// once the base gains or loses one.
    pub target: Patch,
    /// Which of the elements that match is meant, from 1, and how many must match.
    pub nth: (usize, usize),
    pub value: Patch,
}

/// An element, with its key if it is a map's.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub key: Option<Patch>,
    pub value: Patch,
}

impl From<Change> for Patch {
    fn from(change: Change) -> Self {
        Self { span: None, change }
    }
}

impl Patch {
    /// The patch of a struct that changes nothing.
    pub const EMPTY: Self = Self { span: None, change: Change::Fields(Vec::new()) };

    pub fn at(span: Span, change: Change) -> Self {
        Self { span: Some(span), change }
    }

    /// Its span, or else the start of the file.
    pub fn place(&self) -> Span {
        self.span.unwrap_or_default()
    }

    /// What it says of a field, by the field's place.
    pub fn field(&self, index: usize) -> Option<&Patch> {
        match &self.change {
            Change::Fields(given) | Change::Variant(_, given) => {
                given.iter().find(|field| field.0 == index).map(|field| &field.1)
            }
            Change::Some(inner) => inner.field(index),
            _ => None,
        }
    }

    /// Replaces each entity in the patch. `None` means nobody, which empties an option.
    pub fn remap(&mut self, map: &mut impl FnMut(EntityId) -> Option<EntityId>) {
        let entries = match &mut self.change {
            Change::Set(value) => return remap(value, map),
            Change::Link(_) | Change::Relative(..) => return,
            Change::Replace(inner) => return inner.remap(map),
            Change::Fields(given) | Change::Variant(_, given) => {
                return given.iter_mut().for_each(|(_, field)| field.remap(map));
            }
            Change::Some(inner) => {
                let was_somebody = matches!(inner.change, Change::Set(Value::Entity(Some(_))));
                inner.remap(map);
                if was_somebody && inner.change == Change::Set(Value::Entity(None)) {
                    self.change = Change::Set(Value::Option(None));
                }
                return;
            }
            Change::Items(entries) => entries,
            Change::Edit(Edit { change, remove, append }) => {
                for ElementChange { target, value, .. } in change {
                    target.remap(map);
                    value.remap(map);
                }
                remove.iter_mut().for_each(|gone| gone.remap(map));
                append
            }
        };
        for Entry { key, value } in entries {
            key.iter_mut().chain([value]).for_each(|part| part.remap(map));
        }
    }
}

/// The types of a collection's keys and values. For any but a map, both are its element's.
pub fn entry_types(ty: &FieldType) -> (&FieldType, &FieldType) {
    let parts = ty.parts();
    (parts.first().copied().unwrap_or(ty), parts.last().copied().unwrap_or(ty))
}

pub fn is_collection(ty: &FieldType) -> bool {
    matches!(ty, FieldType::List(_) | FieldType::Array(..) | FieldType::Set(_) | FieldType::Map(..))
}

/// The variant at a place in an enum.
pub(crate) fn variant_of<'s>(
    schema: &'s Schema,
    ty: &FieldType,
    index: usize,
) -> Option<&'s VariantSchema> {
    let FieldType::Named(name) = ty else { return None };
    schema.find(name)?.variants.get(index)
}
