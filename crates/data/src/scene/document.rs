//! [`Scene`]: a scene as plain data, for tools that have a schema but no world.

use super::write_scene;
use crate::{
    input::{ReadScene, SceneInput},
    storage::{
        Storage,
        write::{FileWrite, Fingerprint, Replaces},
    },
};
use muster_codec::encode_scene;
use muster_core::Schema;
use muster_model::{Archetype, Format, Notes, SceneReader, StoredEntity, stored_instances};
use muster_syntax::{Code, Diagnostics};
use std::path::{Path, PathBuf};

/// A scene as plain data, at today's names and versions. Ids, placed archetypes and unknown data
/// stay as they are in the file.
#[derive(Debug, Clone)]
pub struct Scene<'s> {
    schema: &'s Schema,
    entities: Vec<StoredEntity>,
    /// The identity of the file that it was read from, and what that held.
    origin: Option<(PathBuf, Fingerprint)>,
}

impl<'s> Scene<'s> {
    /// Reads a scene in the format of its extension, or a `.sparkscene`, with its warnings. With
    /// `strict`, what the schema lacks is an error instead of being kept.
    pub fn read(
        path: impl AsRef<Path>,
        schema: &'s Schema,
        strict: bool,
    ) -> Result<(Self, Diagnostics), Diagnostics> {
        Self::read_stored(&Storage::Disk, path.as_ref(), schema, strict)
    }

    #[doc(hidden)]
    pub fn read_stored(
        storage: &Storage,
        path: &Path,
        schema: &'s Schema,
        strict: bool,
    ) -> Result<(Self, Diagnostics), Diagnostics> {
        let reader = SceneReader::new(schema, strict, Notes::default());
        let bytes = storage.read(path)?;
        let origin = Some((storage.identity(path), Fingerprint::of(&bytes)));
        let ReadScene { scene, mut reporter, .. } =
            SceneInput::new(path, bytes, None)?.read(reader, None);
        let first_comment = scene.first_comment;
        let scene = Self { schema, entities: scene.into_stored(schema, &mut reporter), origin };
        if let Some(span) = first_comment {
            reporter
                .warning(
                    Code::LostData,
                    span,
                    "a scene's comments are not carried into a converted file",
                )
                .set_help("keep the original, or copy them over");
        }
        Diagnostics::from_iter(reporter.finish()).unless_errors(scene)
    }

    /// What spawning `count` instances of an archetype and saving them would give.
    pub fn of_archetype(archetype: &'s Archetype, count: usize) -> Self {
        Self {
            schema: archetype.schema(),
            entities: stored_instances(archetype, count).collect(),
            origin: None,
        }
    }

    /// The bytes of that scene, made without holding all of its entities.
    #[doc(hidden)]
    pub fn bytes_of_instances(
        archetype: &Archetype,
        count: usize,
        format: Format,
    ) -> Result<Vec<u8>, Diagnostics> {
        Ok(encode_scene(stored_instances(archetype, count), archetype.schema(), format)?)
    }

    /// The write that puts the scene, in a format, back into the file that it was read from.
    #[doc(hidden)]
    pub fn rewrite(&self, path: &Path, format: Format) -> Result<FileWrite, Diagnostics> {
        let replaces =
            self.origin.as_ref().map_or(Replaces::Anything, |origin| Replaces::Only(origin.1));
        Ok(FileWrite::new(path, self.to_bytes(format)?, replaces))
    }

    /// Makes the entities that place the archetype `old` place `new`.
    #[doc(hidden)]
    pub fn rename_archetype(&mut self, old: &str, new: &str) {
        let placed = self
            .entities
            .iter_mut()
            .filter_map(|(header, _)| header.optional.as_mut()?.archetype.as_mut());
        placed.filter(|name| *name == old).for_each(|name| *name = new.into());
    }

    /// How many entities the file has.
    pub fn entity_count(&self) -> usize {
        self.entities.len()
    }

    /// The scene in a format.
    pub fn to_bytes(&self, format: Format) -> Result<Vec<u8>, Diagnostics> {
        Ok(encode_scene(&self.entities, self.schema, format)?)
    }

    /// Writes the scene in the format of the path's extension, atomically. The file that it was read from
    /// is refused if it has changed since.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Diagnostics> {
        let path = path.as_ref();
        let replaces = match &self.origin {
            Some((origin, read)) if *origin == Storage::Disk.identity(path) => {
                Replaces::Only(*read)
            }
            _ => Replaces::Anything,
        };
        Ok(write_scene(path, &self.to_bytes(Format::required(path)?)?, replaces)?)
    }
}
