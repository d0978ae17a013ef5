//! Scenes: whole worlds or chosen entities, in four formats.
//!
//! Reading has two ways. An entity in just the form that a save writes streams straight into typed
//! columns (`plan`). Any other goes through the tree and the checker, which is where messages,
//! migrations and unknown data are dealt with.

pub(crate) mod binary;
pub(crate) mod document;
pub(crate) mod draft;
pub(crate) mod kept;
pub(crate) mod load;
mod placement;
pub(crate) mod plan;
pub(crate) mod save;
pub(crate) mod text;
pub(crate) mod values;

use crate::{
    Diagnostic,
    assets::{FileKind, kind_of_ron},
    source::{extension, write_atomically},
    syntax::Dialect,
};
use muster_core::{Schema, Value, ValueRef};
use std::{fs::File, io::Read, path::Path};

/// The version of the scene format.
const VERSION: u32 = 1;

/// A scene's format. All four hold the same content.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `.ron`
    Ron,
    /// `.json`
    Json,
    /// `.toml`
    Toml,
    /// `.bin`: compact, with its own layout and a checksum.
    Binary,
}

impl Format {
    /// The format that a path's extension names.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        [Self::Ron, Self::Json, Self::Toml, Self::Binary]
            .into_iter()
            .find(|format| format.extension() == extension(path.as_ref()))
    }

    /// The extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Ron => "ron",
            Self::Json => "json",
            Self::Toml => "toml",
            Self::Binary => "bin",
        }
    }

    #[doc(hidden)]
    pub fn required(path: &Path) -> Result<Self, Diagnostic> {
        Self::of_path(path).ok_or_else(|| {
            Diagnostic::in_file(path, "the extension does not name a scene format")
                .with_help("use .ron, .json, .toml or .bin")
        })
    }

    pub(crate) fn dialect(self) -> Option<Dialect> {
        match self {
            Self::Ron => Some(Dialect::Ron),
            Self::Json => Some(Dialect::Json),
            Self::Toml => Some(Dialect::Toml),
            Self::Binary => None,
        }
    }

    fn writer(self, schema: &Schema, compact: bool) -> Box<dyn Writer + '_> {
        match self.dialect() {
            Some(dialect) => Box::new(text::TextWriter::new(dialect, compact)),
            None => Box::new(binary::BinaryWriter::new(schema)),
        }
    }
}

/// Writes atomically, but never over an archetype or a schema.
fn write_scene(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|old| old.take(4096).read_to_end(&mut start));
    match kind_of_ron(&String::from_utf8_lossy(&start)) {
        Some(FileKind::Archetype | FileKind::Schema) => Err(Diagnostic::in_file(
            path,
            "this file is not a scene, so a scene does not replace it",
        )
        .with_help("choose another name, or delete the file first")),
        _ => write_atomically(path, bytes),
    }
}

/// What a scene says of an entity, beside its components.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Header {
    pub id: u64,
    pub parent: Option<u64>,
    pub rare: Option<Box<Rare>>,
}

/// The keys that most entities lack.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Rare {
    /// The entity is an instance of this archetype, and its components are overrides.
    pub archetype: Option<String>,
    /// The entity is this child of the placed entity that is its parent.
    pub child: Option<String>,
    pub remove: Vec<String>,
    pub remove_children: Vec<String>,
    pub disabled: bool,
    pub disabled_components: Vec<String>,
}

impl Rare {
    pub fn is_placed(&self) -> bool {
        self.archetype.is_some() || self.child.is_some()
    }

    fn boxed(self) -> Option<Box<Self>> {
        (self != Self::default()).then(|| Box::new(self))
    }
}

/// A component as plain data.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Stored {
    /// The name, with its `@N`.
    pub key: String,
    pub value: Value,
    /// Its place in the schema's types, if the value is whole and has nothing unknown in it.
    pub regular: Option<usize>,
}

/// A component on its way to a writer.
enum Data<'a> {
    Live(&'a plan::Plan, ValueRef<'a>),
    Stored(&'a Stored),
}

trait Writer {
    /// `Err` says which component cannot be stored, and why.
    fn entity(&mut self, header: &Header, components: &[Data<'_>]) -> Result<(), String>;
    fn finish(self: Box<Self>) -> Vec<u8>;
}
