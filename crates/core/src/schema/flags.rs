//! What a field declares about who may change it, store it and see it.

use crate::{ReferenceKind, Value};

/// The flags of a field. They are there with or without the `editor` feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldFlags {
    /// Editors and by-name writes may not change it. Files may.
    pub read_only: bool,
    /// Archetypes and their editors may change it, but not an edit of an instance.
    pub archetype_only: bool,
    /// Its text is the path of a file under the assets folder.
    pub asset_path: bool,
    /// Its text is the name of an archetype.
    pub archetype: bool,
    /// A server sends it to its clients.
    pub replicated: bool,
    /// Scenes hold it. True unless declared otherwise.
    pub serialized: bool,
}

impl FieldFlags {
    /// `record` is what the field's `refers_to` names.
    pub(crate) fn reference_kind(self, record: Option<&str>) -> Option<ReferenceKind<'_>> {
        let of_flags =
            [(self.archetype, ReferenceKind::Archetype), (self.asset_path, ReferenceKind::Asset)];
        record
            .map(ReferenceKind::Record)
            .or(of_flags.into_iter().find_map(|(is_set, kind)| is_set.then_some(kind)))
    }
}

impl Default for FieldFlags {
    fn default() -> Self {
        Self {
            read_only: false,
            archetype_only: false,
            asset_path: false,
            archetype: false,
            replicated: false,
            serialized: true,
        }
    }
}

/// When an editor shows a field: while a sibling field has one of some values.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct VisibleWhen {
    /// The name of the sibling field.
    pub field: String,
    /// The values that make the field visible. Of an enum, only the variant counts.
    pub values: Vec<Value>,
}

impl VisibleWhen {
    /// A rule with these fields.
    pub fn new(field: impl Into<String>, values: Vec<Value>) -> Self {
        Self { field: field.into(), values }
    }

    /// Whether the field is visible while its sibling has this value.
    pub fn holds_for(&self, sibling: &Value) -> bool {
        self.values.iter().any(|value| match (value, sibling) {
            (Value::Variant(wanted, _), Value::Variant(found, _)) => wanted == found,
            _ => value == sibling,
        })
    }
}
