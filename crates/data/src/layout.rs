//! Which files of an assets folder are Muster's, and of what kind.

use crate::{ownership::own_folder, storage::Storage};
use muster_model::Format;
use muster_syntax::{Code, Diagnostic, FileKind, SourceFile, extension};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// An assets folder has other things in it too. If it has `archetypes/`, only those files are archetypes.
/// A scene may be anywhere, and is known by its content.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Layout {
    pub assets: PathBuf,
    archetypes: Option<PathBuf>,
    scenes: Option<PathBuf>,
}

impl Layout {
    pub fn of(storage: &Storage, assets: &Path) -> Self {
        let folder = |name| Some(assets.join(name)).filter(|path| storage.is_folder(path));
        Self { assets: assets.into(), archetypes: folder("archetypes"), scenes: folder("scenes") }
    }

    /// The folders to list.
    pub fn roots(&self, with_scenes: bool) -> Vec<&Path> {
        match &self.archetypes {
            Some(archetypes) if !with_scenes => vec![archetypes],
            Some(archetypes) => [archetypes]
                .into_iter()
                .chain(&self.scenes)
                .chain([&self.assets])
                .map(|root| &**root)
                .collect(),
            None => vec![&self.assets],
        }
    }

    fn is_among_archetypes(&self, path: &Path) -> bool {
        path.starts_with(self.archetypes.as_ref().unwrap_or(&self.assets))
    }

    /// Whether the path leaves it to [`is_archetype`](Self::is_archetype).
    pub fn may_be_archetype(&self, path: &Path) -> bool {
        matches!(&*extension(path), "ron" | "archetype") && self.is_among_archetypes(path)
    }

    /// `text` is asked for only if it matters, and is `None` if the file cannot be read.
    pub fn is_archetype(
        &self,
        path: &Path,
        text: impl FnOnce() -> Option<Arc<SourceFile>>,
    ) -> bool {
        self.archetypes.is_some() || kind_of(path, text) == Some(FileKind::Archetype)
    }

    /// Whether the path leaves it to `is_scene`. A `.sparkscene` outside `scenes/` is more likely the
    /// original of one that was converted.
    pub fn may_be_scene(&self, path: &Path) -> bool {
        let root = self.scenes.as_ref().or(self.archetypes.is_none().then_some(&self.assets));
        Format::of_path(path).is_some()
            || extension(path) == "sparkscene" && root.is_some_and(|root| path.starts_with(root))
    }

    /// The warning for `Orc.ron.txt`, as Notepad saves it.
    pub fn misnamed(&self, path: &Path) -> Option<Diagnostic> {
        let is_misnamed = path.to_string_lossy().to_lowercase().ends_with(".ron.txt")
            && self.is_among_archetypes(path);
        is_misnamed.then(|| {
            Diagnostic::of_file(
                Code::FileKind,
                path,
                "this file is not read, as its name ends in `.txt`",
            )
            .with_help("rename it to end in `.ron`")
            .into_warning()
        })
    }
}

pub(crate) fn has_scene_extension(path: &Path) -> bool {
    Format::of_path(path).is_some() || extension(path) == "sparkscene"
}

/// What a file is, by its extension; and for RON by its text, or else by its folder.
pub fn kind_of(path: &Path, text: impl FnOnce() -> Option<Arc<SourceFile>>) -> Option<FileKind> {
    match &*extension(path) {
        "archetype" => Some(FileKind::Archetype),
        "ron" => {
            let by_place = || own_folder(path).unwrap_or(FileKind::Archetype);
            Some(text().and_then(|file| FileKind::of_text(&file.text)).unwrap_or_else(by_place))
        }
        _ => has_scene_extension(path).then_some(FileKind::Scene),
    }
}
