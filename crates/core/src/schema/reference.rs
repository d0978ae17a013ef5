//! [`Reference`] and [`ReferenceKind`]: what a value refers to outside itself.

use crate::{EntityId, FieldSchema, FieldType, Schema, TypeSchema};

/// Something outside a value that the value refers to.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reference {
    /// An entity, alive or not.
    Entity(EntityId),
    /// The text of an `asset_path` field.
    Asset(String),
    /// The text of an `archetype` field.
    Archetype(String),
    /// The kind of record that a `refers_to` field declares, and its text.
    Record(String, String),
}

/// What sort of thing a text field names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReferenceKind<'s> {
    /// A file under the assets folder.
    Asset,
    /// An archetype.
    Archetype,
    /// A record of this kind.
    Record(&'s str),
}

impl ReferenceKind<'_> {
    /// The reference that a text makes in a field of this kind. Empty text refers to nothing.
    #[doc(hidden)]
    pub fn to(self, text: &str) -> Option<Reference> {
        match self {
            _ if text.is_empty() => None,
            Self::Asset => Some(Reference::Asset(text.into())),
            Self::Archetype => Some(Reference::Archetype(text.into())),
            Self::Record(kind) => Some(Reference::Record(kind.into(), text.into())),
        }
    }
}

impl FieldSchema {
    /// What each text in the field names, at any depth. A field inside it may declare another kind.
    pub fn reference_kind(&self) -> Option<ReferenceKind<'_>> {
        self.flags.reference_kind(self.refers_to.as_deref())
    }
}

impl FieldType {
    /// Whether a value of this type may hold text that no field inside it has marked as a reference.
    ///
    /// The mark of a field that holds a map is for the map's values if this holds for them, and otherwise for its keys.
    pub fn holds_plain_text(&self, schema: &Schema) -> bool {
        let is_plain = |field: &FieldSchema| field.reference_kind().is_none();
        let holds_directly = |ty: &TypeSchema| {
            let mut parts = Vec::from_iter(
                ty.all_fields().filter(|field| is_plain(field)).map(|field| &field.ty),
            );
            while let Some(part) = parts.pop() {
                if matches!(part, Self::String | Self::Path) {
                    return true;
                }
                parts.extend(part.parts());
            }
            false
        };
        match self {
            Self::String | Self::Path => true,
            Self::Named(name) => schema.find(name).is_some_and(|ty| {
                schema.types_within(ty, is_plain).into_iter().any(holds_directly)
            }),
            _ => self.parts().into_iter().any(|part| part.holds_plain_text(schema)),
        }
    }
}
