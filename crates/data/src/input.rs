//! Reading one archetype or scene, in whichever format it is.

use crate::{
    spark::{archetype::read_spark_archetype, scene::read_spark_scene},
    storage::Storage,
};
use muster_codec::{Intake, read_binary_scene, read_text_entity};
use muster_core::Schema;
use muster_model::{
    ContentFile, Definition, FindArchetype, Format, Notes, ParsedScene, PlacedRow, SceneReader,
    place_archetypes,
};
use muster_syntax::{Diagnostic, Dialect, Limit, Reporter, SourceFile, extension, too_large};
use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    sync::Arc,
};

pub(crate) fn read_content(
    source: &Arc<SourceFile>,
    schema: &Schema,
    mut notes: Notes,
) -> ContentFile {
    match &*extension(&source.path) {
        "archetype" => {
            Definition { from_mod: notes.from_mod, ..read_spark_archetype(source, schema) }.into()
        }
        _ => ContentFile::read(source, schema, &mut notes),
    }
}

/// A scene's file, decoded if it is text.
#[derive(Debug)]
pub(crate) enum SceneInput<'b> {
    Text(Arc<SourceFile>, Dialect),
    Spark(Arc<SourceFile>),
    Binary(PathBuf, Cow<'b, [u8]>),
}

/// A scene whose archetypes are not placed yet.
#[derive(Debug, Clone)]
pub(crate) struct ReadScene {
    pub scene: ParsedScene,
    pub notes: Notes,
    pub reporter: Reporter,
}

impl<'b> SceneInput<'b> {
    /// With no `format`, it is the one that the path's extension names.
    pub fn new(
        path: &Path,
        bytes: Cow<'b, [u8]>,
        format: Option<Format>,
    ) -> Result<Self, Diagnostic> {
        if bytes.len() > Limit::FileSize.get() {
            return Err(too_large(path));
        }
        if format.is_none() && extension(path) == "sparkscene" {
            return SourceFile::decode(path, bytes.into_owned()).map(Self::Spark);
        }
        Ok(match format.map_or_else(|| Format::required(path), Ok)?.dialect() {
            Some(dialect) => Self::Text(SourceFile::decode(path, bytes.into_owned())?, dialect),
            None => Self::Binary(path.into(), bytes),
        })
    }

    pub fn stored(storage: &Storage, path: &Path) -> Result<Self, Diagnostic> {
        Self::new(path, storage.read(path)?, None)
    }

    pub fn of_text(source: &Arc<SourceFile>) -> Result<Self, Diagnostic> {
        match Format::of_path(&source.path).and_then(Format::dialect) {
            Some(dialect) => Ok(Self::Text(Arc::clone(source), dialect)),
            None => Self::new(&source.path, source.text.clone().into_bytes().into(), None),
        }
    }

    /// With no `intake`, every entity goes through the checker.
    pub fn read(
        &self,
        mut reader: SceneReader<'_>,
        mut intake: Option<&mut Intake<'_>>,
    ) -> ReadScene {
        let mut reporter = Reporter::new(&match self {
            Self::Text(file, _) | Self::Spark(file) => Arc::clone(file),
            Self::Binary(path, _) => SourceFile::synthetic(path, String::new()),
        });
        match self {
            Self::Text(_, dialect) => {
                let mut quick = |text: &str, offset, scene: &mut SceneReader<'_>| {
                    read_text_entity(text, Some(offset), *dialect, scene, intake.as_mut()?)
                };
                reader.read_text(*dialect, &mut quick, &mut reporter);
            }
            Self::Spark(_) => read_spark_scene(&mut reader, &mut reporter),
            Self::Binary(_, bytes) => read_binary_scene(bytes, &mut reader, intake, &mut reporter),
        }
        let (scene, notes) = reader.finish(&mut reporter);
        ReadScene { scene, notes, reporter }
    }
}

impl ReadScene {
    pub fn place(&mut self, schema: &Schema, find: Option<FindArchetype<'_>>) -> Vec<PlacedRow> {
        place_archetypes(
            &mut self.scene,
            schema,
            find,
            &mut |_, _| None,
            &mut self.notes,
            &mut self.reporter,
        )
    }
}
