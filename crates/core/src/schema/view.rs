//! One view of everything that has fields: structs, variants, tuples and glam types.

use super::{FieldSchema, Schema, TypeSchema, VariantSchema, spelt_by_position};
use crate::{FieldType, Structure, Value, field_type::INDEX_NAMES};

/// The fields of a struct, variant, tuple or glam type. A field is given by its index, and an
/// index of [`count`](Self::count) or more panics.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Fields<'s> {
    /// Declared fields, and the names that are declared as removed.
    #[doc(hidden)]
    Declared(&'s [FieldSchema], &'s [String]),
    /// The axes or columns of a glam type.
    #[doc(hidden)]
    Uniform(&'static [&'static str], &'s FieldType),
    /// The parts of a tuple.
    #[doc(hidden)]
    Tuple(&'s [FieldType]),
}

impl<'s> Fields<'s> {
    /// The fields of `ty`; `None` if it is an enum, a container or a leaf.
    #[inline]
    pub fn of(schema: &'s Schema, ty: &'s FieldType) -> Option<Self> {
        match ty.structure(schema)? {
            Structure::Struct(ty) => Some(Self::of_struct(ty)),
            Structure::Tuple(fields) => Some(fields),
            Structure::Leaf(_)
            | Structure::Option(_)
            | Structure::List(_)
            | Structure::Array(..)
            | Structure::Set(_)
            | Structure::Map(..)
            | Structure::Enum(_) => None,
        }
    }

    /// The fields of a struct.
    pub fn of_struct(ty: &'s TypeSchema) -> Self {
        Self::Declared(&ty.fields, &ty.removed)
    }

    /// The fields of a variant.
    pub fn of_variant(variant: &'s VariantSchema) -> Self {
        Self::Declared(&variant.fields, &variant.removed)
    }

    /// How many there are.
    #[inline]
    pub fn count(self) -> usize {
        match self {
            Self::Declared(fields, _) => fields.len(),
            Self::Uniform(names, _) => names.len(),
            Self::Tuple(parts) => parts.len(),
        }
    }

    /// The name of a field.
    #[inline]
    pub fn name(self, index: usize) -> &'s str {
        match self {
            Self::Declared(fields, _) => &fields[index].name,
            Self::Uniform(names, _) => names[index],
            Self::Tuple(_) => INDEX_NAMES.get(index).unwrap_or(&"?"),
        }
    }

    /// The names of all fields.
    pub fn names(self) -> impl Iterator<Item = &'s str> {
        (0..self.count()).map(move |index| self.name(index))
    }

    /// The type of a field.
    #[inline]
    pub fn ty(self, index: usize) -> &'s FieldType {
        match self {
            Self::Declared(fields, _) => &fields[index].ty,
            Self::Uniform(_, ty) => ty,
            Self::Tuple(parts) => &parts[index],
        }
    }

    /// The attributes of a declared field.
    #[inline]
    pub fn declared(self, index: usize) -> Option<&'s FieldSchema> {
        if let Self::Declared(fields, _) = self { fields.get(index) } else { None }
    }

    /// The field with this name or alias.
    #[inline]
    pub fn position(self, name: &str) -> Option<usize> {
        self.names().position(|known| known == name).or_else(|| {
            (0..self.count()).find(|&i| {
                self.declared(i)
                    .is_some_and(|field| field.aliases.iter().any(|alias| alias == name))
            })
        })
    }

    /// Whether `name` is declared as removed.
    #[doc(hidden)]
    pub fn is_removed(self, name: &str) -> bool {
        matches!(self, Self::Declared(_, removed) if removed.iter().any(|removed| removed == name))
    }

    /// Whether a whole value is a [`Value::Tuple`].
    #[inline]
    pub fn is_positional(self) -> bool {
        match self {
            Self::Declared(..) => spelt_by_position(self.names()),
            _ => self.count() > 0,
        }
    }

    /// A field of a whole or partial value.
    pub fn part(self, value: &Value, index: usize) -> Option<&Value> {
        match value {
            Value::Tuple(parts) => parts.get(index),
            _ => value.field(self.name(index)),
        }
    }

    /// The same, for changing it.
    pub fn part_mut(self, value: &mut Value, index: usize) -> Option<&mut Value> {
        let name = self.name(index);
        match value {
            Value::Tuple(parts) => parts.get_mut(index),
            Value::Struct(parts) => {
                parts.iter_mut().find(|part| part.0 == name).map(|part| &mut part.1)
            }
            _ => None,
        }
    }
}
