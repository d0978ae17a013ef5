//! Migrations as data, so that a tool can run them without the engine.

use crate::Value;

/// What `reflect_migration!` declares: how data at version `from` becomes data at `from + 1`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Migration {
    /// The version that the steps read.
    pub from: u32,
    /// The steps, in order.
    pub steps: Vec<MigrationStep>,
}

/// A migration written in Rust. It gets the component's fields as they were stored, which may be
/// only some of them.
pub type MigrationFn = fn(&mut Value) -> Result<(), String>;

/// One step of a [`Migration`].
///
/// A path is field names with dots between them, and `*` for every element of a list or value of a
/// map: `items.*.count`. A step passes over data that does not have its path, since an archetype
/// holds only the fields that it overrides.
#[derive(Debug, Clone)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the constructors say what each field is")]
pub enum MigrationStep {
    Rename {
        from: String,
        to: String,
    },
    Scale {
        path: String,
        factor: f64,
    },
    MapVariant {
        path: String,
        from: String,
        to: String,
    },
    Set {
        path: String,
        value: String,
    },
    Drop {
        path: String,
    },
    /// The function is absent in a schema that was read from a file.
    Run {
        name: String,
        function: Option<MigrationFn>,
    },
}

impl MigrationStep {
    /// Renames a field, or moves it into or out of a nested struct.
    pub fn rename(from: &str, to: &str) -> Self {
        Self::Rename { from: from.into(), to: to.into() }
    }

    /// Multiplies a number, or each number in a vector or list.
    pub fn scale(path: &str, factor: impl Into<f64>) -> Self {
        Self::Scale { path: path.into(), factor: factor.into() }
    }

    /// Replaces one variant by another, and keeps its fields.
    pub fn map_variant(path: &str, from: &str, to: &str) -> Self {
        Self::MapVariant { path: path.into(), from: from.into(), to: to.into() }
    }

    /// Gives a new field the RON text `value` in old data, instead of its default.
    pub fn set(path: &str, value: &str) -> Self {
        Self::Set { path: path.into(), value: value.into() }
    }

    /// Discards a field.
    pub fn drop(path: &str) -> Self {
        Self::Drop { path: path.into() }
    }

    /// Runs Rust code. Only a binary that links the engine can do that.
    pub fn run(name: &str, function: MigrationFn) -> Self {
        Self::Run { name: name.into(), function: Some(function) }
    }
}

/// Functions compare by name, so a schema equals itself after a trip through a file.
impl PartialEq for MigrationStep {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Run { name: a, .. }, Self::Run { name: b, .. }) => a == b,
            _ => format!("{self:?}") == format!("{other:?}"),
        }
    }
}

impl Migration {
    /// A migration with these fields.
    pub fn new(from: u32, steps: Vec<MigrationStep>) -> Self {
        Self { from, steps }
    }
}
