//! [`Scene`]: a scene as plain data, for tools that have a schema but no world.

use super::{load::child_order, write_scene};
use crate::{
    input::{ReadScene, SceneInput},
    library::Library,
    storage::{
        Storage,
        write::{FileWrite, Fingerprint, Replaces},
    },
};
use muster_codec::encode_scene;
use muster_core::Schema;
use muster_model::{
    Archetype, Format, Notes, ParsedScene, SceneHead, SceneReader, StoredScene, stored_instances,
};
use muster_syntax::{Code, Diagnostics, SourceFile};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// A scene as plain data, at today's names and versions. Ids, placed archetypes and unknown data
/// stay as they are in the file.
#[derive(Debug, Clone)]
pub struct Scene<'s> {
    schema: &'s Schema,
    stored: StoredScene,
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
        Self::read_edited(&Storage::Disk, path.as_ref(), schema, strict, &|_| {})
    }

    /// The same in any storage, with a change to what was read.
    #[doc(hidden)]
    pub fn read_edited(
        storage: &Storage,
        path: &Path,
        schema: &'s Schema,
        strict: bool,
        edit: &dyn Fn(&mut ParsedScene),
    ) -> Result<(Self, Diagnostics), Diagnostics> {
        let reader = SceneReader::new(schema, strict, Notes::default());
        let bytes = storage.read(path)?;
        let origin = Some((storage.identity(path), Fingerprint::of(&bytes)));
        let ReadScene { mut scene, mut reporter, .. } =
            SceneInput::new(path, bytes, None)?.read(reader, None);
        edit(&mut scene);
        let first_comment = scene.first_comment;
        let scene = Self { schema, stored: scene.into_stored(schema, &mut reporter), origin };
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
            stored: StoredScene {
                entities: stored_instances(archetype, count).collect(),
                ..StoredScene::default()
            },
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
        Ok(encode_scene(
            &SceneHead::default(),
            stored_instances(archetype, count),
            archetype.schema(),
            format,
        )?)
    }

    /// The write that puts the scene, in a format, back into the file that it was read from.
    #[doc(hidden)]
    pub fn rewrite(&self, path: &Path, format: Format) -> Result<FileWrite, Diagnostics> {
        let replaces =
            self.origin.as_ref().map_or(Replaces::Anything, |origin| Replaces::Only(origin.1));
        Ok(FileWrite::new(path, self.to_bytes(format)?, replaces))
    }

    /// How many entities the file has.
    pub fn entity_count(&self) -> usize {
        self.stored.entities.len()
    }

    /// The scene in a format.
    pub fn to_bytes(&self, format: Format) -> Result<Vec<u8>, Diagnostics> {
        Ok(encode_scene(&self.stored.head, &self.stored.entities, self.schema, format)?)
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

/// A scene for comparing, and its rows that have no id. If it `is_placed`, each instance has the whole values and
/// the children that a load would give it, in their order.
pub fn stored_scene(
    path: &Path,
    library: &Library,
    is_placed: bool,
) -> Result<(StoredScene, Vec<usize>), Diagnostics> {
    let schema = library.graph().schema();
    let mut read = SceneInput::stored(&Storage::Disk, path)?
        .read(SceneReader::new(schema, false, Notes::default()), None);
    let placed = if is_placed {
        read.place(schema, Some(&|name| library.placeable(name)))
    } else {
        Vec::new()
    };
    let ReadScene { mut scene, mut reporter, .. } = read;
    let order = child_order(&scene, &placed);
    for one in placed.iter().filter(|one| one.index > 0) {
        let keys = Arc::make_mut(scene.rows[one.row].header.optional.get_or_insert_default());
        keys.child = Some(one.archetype.entities()[one.index].name().into());
    }
    // Roots come first, so that each parent is before its children.
    let (roots, children): (Vec<_>, Vec<_>) =
        order.into_iter().partition(|&row| scene.rows[row].header.parent.is_none());
    let (order, without_id) = ([roots, children].concat(), std::mem::take(&mut scene.without_id));
    let mut stored = scene.into_stored(schema, &mut reporter);
    stored.entities = order.iter().map(|&row| std::mem::take(&mut stored.entities[row])).collect();
    let without_id =
        (0..order.len()).filter(|&at| without_id.binary_search(&order[at]).is_ok()).collect();
    Ok(Diagnostics::from_iter(reporter.finish()).unless_errors((stored, without_id))?.0)
}

/// A scene whose archetypes are not placed yet, with its text and its warnings. The path gives the format.
pub fn parsed_scene(
    path: &Path,
    bytes: &[u8],
    schema: &Schema,
) -> Result<((ParsedScene, Arc<SourceFile>), Diagnostics), Diagnostics> {
    let reader = SceneReader::new(schema, false, Notes::default());
    let ReadScene { scene, reporter, .. } =
        SceneInput::new(path, bytes.into(), None)?.read(reader, None);
    let file = Arc::clone(&reporter.file);
    Diagnostics::from_iter(reporter.finish()).unless_errors((scene, file))
}
