//! [`Workspace`]: what a designer's tools do with an assets folder and its schema.

use crate::changes::Changes;
use muster_core::Schema;
use muster_data::{
    __private::{Overlay, Storage},
    Library, Project,
};
use muster_syntax::{Diagnostic, Diagnostics, SourceFile};
use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    sync::Arc,
};

/// An assets folder, read by a schema. It needs no linked component.
///
/// Every edit is returned as [`Changes`], and touches no file until those are applied.
#[derive(Debug, Clone)]
pub struct Workspace<'s> {
    pub(crate) schema: &'s Schema,
    files: Files<'s>,
    overlays: Vec<Arc<SourceFile>>,
    /// Its edits are not checked against the other files, as the caller does that.
    pub(crate) is_checked_later: bool,
}

#[derive(Debug, Clone)]
enum Files<'s> {
    Folder(PathBuf),
    Project(&'s Project),
}

impl<'s> Workspace<'s> {
    /// The workspace of an assets folder. Each question reads the whole folder, so a tool that asks
    /// more than one should keep a [`Project`], and use [`of`](Self::of).
    pub fn new(assets: impl Into<PathBuf>, schema: &'s Schema) -> Self {
        Self {
            schema,
            files: Files::Folder(assets.into()),
            overlays: Vec::new(),
            is_checked_later: false,
        }
    }

    /// The workspace of a project, as that has read its files.
    pub fn of(project: &'s Project) -> Self {
        Self {
            schema: project.schema(),
            files: Files::Project(project),
            overlays: Vec::new(),
            is_checked_later: false,
        }
    }

    /// Reads `text` in place of a file, as for one that is open in an editor. The file becomes part
    /// of the workspace, wherever it is.
    pub fn overlay(&mut self, path: impl Into<PathBuf>, text: &str) {
        let file = SourceFile::new(path, text.trim_start_matches('\u{feff}'));
        self.overlays.retain(|earlier| earlier.path != file.path);
        self.overlays.push(file);
    }

    pub(crate) fn project(&self) -> Cow<'s, Project> {
        let mut project = match &self.files {
            Files::Folder(assets) => Cow::Owned(Project::open(assets, self.schema)),
            Files::Project(project) => Cow::Borrowed(*project),
        };
        if project.library().is_packed() {
            project.to_mut().unpack();
        }
        if !self.overlays.is_empty() {
            let overlays =
                self.overlays.iter().map(|file| (&*file.path, Overlay::Text(Arc::clone(file))));
            project.to_mut().overlay_all(overlays);
        }
        project
    }

    pub(crate) fn assets(&self) -> &Path {
        match &self.files {
            Files::Folder(assets) => assets,
            Files::Project(project) => project.assets(),
        }
    }

    pub(crate) fn storage(&self) -> &Storage {
        match &self.files {
            Files::Folder(_) => &Storage::Disk,
            Files::Project(project) => project.storage(),
        }
    }

    pub(crate) fn no_changes(&self) -> Changes {
        let mut changes = Changes::to(self.storage(), self.assets());
        changes.is_checked_later = self.is_checked_later;
        changes
    }

    pub(crate) fn source(&self, path: &Path) -> Result<Arc<SourceFile>, Diagnostic> {
        let is_it = |file: &&Arc<SourceFile>| {
            self.storage().identity(&file.path) == self.storage().identity(path)
        };
        match (self.overlays.iter().rfind(is_it), &self.files) {
            (Some(overlay), _) => Ok(Arc::clone(overlay)),
            (None, Files::Folder(_)) => Storage::Disk.read_text(path),
            (None, Files::Project(project)) => project.source(path),
        }
    }

    /// The text of a file, as the workspace sees it.
    pub fn text(&self, path: &Path) -> Result<String, Diagnostic> {
        Ok(self.source(path)?.text.clone())
    }

    /// The change that gives a stored file this text, in the encoding that the file has. It is not
    /// checked: it is for saving what an editor shows.
    pub fn save(&self, path: &Path, text: &str) -> Changes {
        let mut changes = self.no_changes();
        let old = self.storage().read_text(path).unwrap_or_else(|_| SourceFile::new(path, ""));
        changes.rewrite(&old, text.into());
        changes
    }

    /// The archetypes and records alone. No scene is checked.
    pub fn library(&self) -> Library {
        self.project().library().clone()
    }

    /// Every problem of every file.
    pub fn diagnostics(&self) -> Diagnostics {
        self.project().diagnostics()
    }
}
