//! Which files of an assets folder are Muster's, and of what kind.

use crate::{input::SceneInput, storage::Storage};
use muster_model::Format;
use muster_syntax::{BINARY_MAGIC, Code, Diagnostic, Dialect, FileKind, SourceFile, extension};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// An assets folder has other things in it too, so if it has `archetypes/` or `scenes/` only those
/// count, and other JSON, TOML or binary files count only if they look like a scene.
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
            Some(archetypes) => [&**archetypes]
                .into_iter()
                .chain(self.scenes.as_deref().filter(|_| with_scenes))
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

    /// Whether the path leaves it to [`is_scene`].
    pub fn may_be_scene(&self, path: &Path) -> bool {
        let root = self.scenes.as_ref().or(self.archetypes.is_none().then_some(&self.assets));
        has_scene_extension(path) && root.is_some_and(|root| path.starts_with(root))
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
            let by_place =
                || if is_in_scenes(path) { FileKind::Scene } else { FileKind::Archetype };
            Some(text().and_then(|file| FileKind::of_text(&file.text)).unwrap_or_else(by_place))
        }
        _ => has_scene_extension(path).then_some(FileKind::Scene),
    }
}

fn is_in_scenes(path: &Path) -> bool {
    let mut folders = path.ancestors().skip(1).filter_map(Path::file_name);
    folders
        .find(|folder| *folder == "scenes" || *folder == "archetypes")
        .is_some_and(|folder| folder == "scenes")
}

/// Whether a file that was found in a folder is a scene. `input` is `None` if it cannot be read.
pub(crate) fn is_scene(path: &Path, input: Option<&SceneInput<'_>>) -> bool {
    is_in_scenes(path) && Format::of_path(path) != Some(Format::Ron)
        || looks_like_scene(path, input)
}

pub(crate) fn looks_like_scene(path: &Path, input: Option<&SceneInput<'_>>) -> bool {
    match input {
        Some(SceneInput::Text(file, Dialect::Ron)) => {
            kind_of(path, || Some(Arc::clone(file))) == Some(FileKind::Scene)
        }
        Some(SceneInput::Text(file, _)) => file.text.contains("entities"),
        Some(SceneInput::Spark(_)) => true,
        Some(SceneInput::Binary(_, bytes)) => bytes.starts_with(BINARY_MAGIC),
        None => {
            matches!(&*extension(path), "ron" | "sparkscene")
                && kind_of(path, || None) == Some(FileKind::Scene)
        }
    }
}
