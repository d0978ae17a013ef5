//! What a text means, so that an edit of its spelling can be checked to have changed nothing else.

use muster_core::Schema;
use muster_model::{ContentFile, Notes, SceneReader, SpecMeaning, StoredScene};
use muster_syntax::{Dialect, FileKind, Reporter};

/// A file's content with no trace of how it was spelt.
#[derive(Debug, PartialEq)]
pub enum Meaning {
    /// The patches of each archetype or record.
    Archetype(Vec<SpecMeaning>),
    /// A scene's entities and resources.
    Scene(StoredScene),
    /// A schema file, which is not edited.
    Nothing,
}

impl Meaning {
    /// Reads the reporter's file.
    pub fn read(
        kind: FileKind,
        dialect: Dialect,
        schema: &Schema,
        notes: &mut Notes,
        reporter: &mut Reporter,
    ) -> Self {
        match kind {
            FileKind::Archetype => Self::Archetype(
                ContentFile::read_into(schema, notes, reporter)
                    .iter()
                    .map(|one| one.spec.meaning(schema))
                    .collect(),
            ),
            FileKind::Scene => {
                let mut reader = SceneReader::new(schema, false, std::mem::take(notes));
                reader.read_text(dialect, &mut |_, _, _| None, reporter);
                let scene;
                (scene, *notes) = reader.finish(reporter);
                Self::Scene(scene.into_stored(schema, reporter))
            }
            FileKind::Schema => Self::Nothing,
        }
    }
}
