//! [`SceneSaver`]: from a world to a file.

mod job;
mod level;

use super::{Format, document::Scene, placement, write_scene};
use crate::Diagnostics;
use job::Job;
use muster_core::{Adapter, ComponentFactory};
use std::path::Path;

/// Saves a world, or chosen entities, as a scene. The same world always gives the same bytes.
///
/// Entities that wait in a pool are not part of the game, and are left out.
#[derive(Debug)]
pub struct SceneSaver<'a, A: Adapter> {
    factory: &'a ComponentFactory<A>,
    roots: Option<Vec<A::Entity>>,
    compact: bool,
    level: bool,
}

/// A saved scene.
#[derive(Debug)]
#[non_exhaustive]
pub struct Saved {
    /// The file's content.
    pub bytes: Vec<u8>,
    /// What could not be saved: components that are not registered, and references that leave the
    /// saved entities.
    pub warnings: Diagnostics,
}

impl<'a, A: Adapter> SceneSaver<'a, A> {
    /// A saver of the whole world, with every serialized field of every entity.
    pub fn new(factory: &'a ComponentFactory<A>) -> Self {
        Self { factory, roots: None, compact: false, level: false }
    }

    /// Saves only these entities, with their descendants.
    #[must_use]
    pub fn only(self, entities: impl IntoIterator<Item = A::Entity>) -> Self {
        Self { roots: Some(entities.into_iter().collect()), ..self }
    }

    /// Writes RON and JSON with no line breaks.
    #[must_use]
    pub fn compact(self) -> Self {
        Self { compact: true, ..self }
    }

    /// Writes an entity that came from an archetype as that archetype plus its overrides, so that a
    /// later change to the archetype reaches the file. For levels; a saved game should not use it.
    #[must_use]
    pub fn as_level(self) -> Self {
        Self { level: true, ..self }
    }

    /// Saves to memory. It fails if a chosen entity is dead, or a value cannot be stored.
    pub fn save(&self, world: &A::World, format: Format) -> Result<Saved, Diagnostics> {
        let schema = self.factory.registry().schema();
        let mut job = Job::new(self.factory, world, self.roots.as_deref())?;
        let bytes = if self.level {
            let mut entities = level::entities(&mut job)?;
            // Unknown data may refer to any of the children.
            placement::prune(&mut entities, job.keeps_ids());
            Scene { schema, entities }.encode(format, self.compact)?
        } else {
            let mut writer = format.writer(schema, self.compact);
            job.write(&mut *writer)?;
            writer.finish()
        };
        Ok(Saved { bytes, warnings: job.finish() })
    }

    /// Saves to a file in the format of its extension. A crash or a full disk leaves the old file.
    pub fn save_file(
        &self,
        world: &A::World,
        path: impl AsRef<Path>,
    ) -> Result<Saved, Diagnostics> {
        let saved = self.save(world, Format::required(path.as_ref())?)?;
        write_scene(path.as_ref(), &saved.bytes)?;
        Ok(saved)
    }
}
