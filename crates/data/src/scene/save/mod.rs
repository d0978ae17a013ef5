//! [`SceneSaver`]: from a world to a file.

mod comments;
mod context;
mod level;
mod tables;
mod whole;

use super::write_scene;
use crate::storage::write::Replaces;
use context::SaveContext;
use muster_codec::{finish_scene, scene_writer, write_stored};
use muster_core::{Adapter, ComponentFactory};
use muster_model::{Format, prune_children};
use muster_syntax::{Code, Diagnostic, Diagnostics, Dialect, Document, Location, SourceFile};
use std::{path::Path, sync::Arc};

/// Saves a world, or chosen entities, as a scene. The same world always gives the same bytes.
///
/// Entities that wait in a pool are not part of the game, and are left out.
///
/// ```
/// # use muster::{Format, SceneLoader, SceneSaver, Hecs, hecs::World};
/// # use muster_components::*;
/// let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
/// world.spawn((Transform::default(),));
/// let saved = SceneSaver::new(&factory).save(&world, Format::Binary)?;
/// let loaded = SceneLoader::new(&factory).load(&mut world, &saved.bytes, Format::Binary)?;
/// assert!(saved.warnings.is_empty() && loaded.warnings.is_empty() && world.len() == 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct SceneSaver<'a, A: Adapter> {
    factory: &'a ComponentFactory<A>,
    roots: Option<Vec<A::Entity>>,
    compact: bool,
    level: bool,
    original: Option<(Arc<SourceFile>, Vec<A::Entity>)>,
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

impl Saved {
    /// Writes the bytes to a file, as [`SceneSaver::save_file`] does: for a caller that looks at the
    /// warnings first.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Diagnostics> {
        Ok(write_scene(path.as_ref(), &self.bytes, Replaces::Anything)?)
    }
}

impl<'a, A: Adapter> SceneSaver<'a, A> {
    /// A saver of the whole world, with every serialized field of every entity.
    pub fn new(factory: &'a ComponentFactory<A>) -> Self {
        Self { factory, roots: None, compact: false, level: false, original: None }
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

    /// Keeps the comments of the file that the world was loaded from: `bytes` is what that held, and
    /// `entities` is [`Loaded::entities`](crate::Loaded::entities). They go from RON to RON; each
    /// that cannot be kept is a warning.
    #[must_use]
    pub fn keeping_comments(self, path: &Path, bytes: &[u8], entities: Vec<A::Entity>) -> Self {
        Self {
            original: SourceFile::decode(path, bytes.into()).ok().map(|file| (file, entities)),
            ..self
        }
    }

    fn with_comments(
        &self,
        context: &SaveContext<'_, A>,
        saved: &mut Vec<u8>,
        format: Format,
    ) -> Vec<Diagnostic> {
        let Some((file, entities)) = &self.original else { return Vec::new() };
        let from = Format::of_path(&file.path);
        let document = file
            .text
            .contains(['/', '#'])
            .then(|| Document::of(file, from.and_then(Format::dialect).unwrap_or(Dialect::Ron)));
        let Some((old, first)) =
            document.and_then(|old| old.first_comment.map(|first| (old, first)))
        else {
            return Vec::new();
        };
        if (from, format, self.compact) != (Some(Format::Ron), Format::Ron, false) {
            return vec![
                Diagnostic::new(Code::LostData, "the comments of this scene are not saved")
                    .into_warning()
                    .at(Location::new(file, first))
                    .with_help("comments are kept from .ron to .ron"),
            ];
        }
        let ids: Vec<_> = entities.iter().map(|&entity| context.id_of(A::id(entity))).collect();
        let (text, lost) = comments::carry(file, &old, &ids, String::from_utf8_lossy(saved).into());
        *saved = text.into();
        let lost = lost.iter().map(|comment| {
            format!("this comment goes with the entity that it is about, which is gone: {comment}")
        });
        lost.map(|message| Diagnostic::new(Code::LostData, message).into_warning()).collect()
    }

    /// Saves to memory. It fails if a chosen entity is dead, or a value cannot be stored.
    pub fn save(&self, world: &A::World, format: Format) -> Result<Saved, Diagnostics> {
        let schema = self.factory.registry().schema();
        let mut context = SaveContext::new(self.factory, world, self.roots.as_deref())?;
        let mut writer = scene_writer(format, schema, self.compact);
        if self.level {
            let mut entities = level::entities(&mut context)?;
            // Unknown data may refer to any of the children.
            prune_children(&mut entities, context.keeps_ids());
            write_stored(&mut *writer, entities)?;
        } else {
            whole::write(&mut context, &mut *writer)?;
        }
        let (mut bytes, too_large) = finish_scene(writer);
        let mut lost = self.with_comments(&context, &mut bytes, format);
        lost.extend(too_large.map(Diagnostic::into_warning));
        Ok(Saved { bytes, warnings: context.finish().into_iter().chain(lost).collect() })
    }

    /// Saves to a file in the format of its extension. A crash or a full disk leaves the old file.
    pub fn save_file(
        &self,
        world: &A::World,
        path: impl AsRef<Path>,
    ) -> Result<Saved, Diagnostics> {
        let saved = self.save(world, Format::required(path.as_ref())?)?;
        saved.write(path).map(|()| saved)
    }
}
