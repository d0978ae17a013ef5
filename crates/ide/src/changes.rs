//! [`Changes`]: edits to several files that are checked together.

use foldhash::HashSet;
use muster_data::{
    __private::{FileWrite, Overlay, Replaces, Storage},
    Project,
};
use muster_model::ArchetypeFile;
use muster_syntax::{Code, Diagnostic, Diagnostics, SourceFile};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// The new contents of some files. They have been checked as a whole: no file gains an error.
#[derive(Debug, Default)]
pub struct Changes {
    pub(crate) texts: Vec<Rewrite>,
    pub(crate) binaries: Vec<FileWrite>,
    storage: Storage,
    /// A line for each thing that was done.
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<Diagnostic>,
}

#[derive(Debug)]
pub(crate) struct Rewrite {
    /// The file as it was read, whose encoding stays.
    pub old: Arc<SourceFile>,
    /// Where it goes, which is elsewhere if it is renamed.
    pub path: PathBuf,
    pub text: String,
    /// The file does not exist yet.
    pub is_new: bool,
    /// What the text was read as, if it has been read.
    pub read: Option<Arc<ArchetypeFile>>,
}

impl Rewrite {
    pub fn new(old: &Arc<SourceFile>, text: String) -> Self {
        Self { old: Arc::clone(old), path: old.path.clone(), text, is_new: false, read: None }
    }

    fn to_overlay(&self) -> Overlay {
        self.read.clone().map_or_else(
            || Overlay::Text(SourceFile::new(&self.path, &*self.text)),
            Overlay::Archetype,
        )
    }

    fn to_write(&self) -> FileWrite {
        let mut write = FileWrite::of_text(&self.old, &self.text);
        write.moved_to = (self.path != self.old.path).then(|| self.path.clone());
        if self.is_new {
            write.replaces = Replaces::Nothing;
        }
        write
    }
}

impl Changes {
    /// No changes yet to the files of a storage.
    pub(crate) fn to(storage: &Storage) -> Self {
        Self { storage: storage.clone(), ..Self::default() }
    }

    /// The same as [`rewrite`](Self::rewrite), with a text that has been read already.
    pub(crate) fn rewrite_archetype(&mut self, old: &Arc<SourceFile>, new: &Arc<ArchetypeFile>) {
        if new.source.text != old.text {
            self.texts.push(Rewrite {
                read: Some(Arc::clone(new)),
                ..Rewrite::new(old, new.source.text.clone())
            });
        }
    }

    pub(crate) fn rewrite(&mut self, old: &Arc<SourceFile>, text: String) {
        if text != old.text {
            self.texts.push(Rewrite::new(old, text));
        }
    }

    /// Refuses the changes if the project would have an error that it does not have now.
    pub(crate) fn checked(self, project: &Project) -> Result<Self, Diagnostics> {
        let moved = self
            .texts
            .iter()
            .filter(|rewrite| rewrite.path != rewrite.old.path)
            .map(|rewrite| &*rewrite.old.path);
        // A binary scene is changed as a whole, which cannot give it an error.
        let left_out = moved.chain(self.binaries()).map(|path| (path, Overlay::Deleted));
        let mut after = project.clone();
        after.overlay_all(
            left_out.chain(self.texts.iter().map(|rewrite| (&*rewrite.path, rewrite.to_overlay()))),
        );
        let mut errors: Vec<_> =
            after.diagnostics().into_iter().filter(Diagnostic::is_error).collect();
        if !errors.is_empty() {
            // An edit moves the lines, so an old error is known by its file and its words.
            let identity = |error: &Diagnostic| {
                (error.location().map(|at| at.path().to_owned()), error.message().to_owned())
            };
            let old: HashSet<_> = project.diagnostics().iter().map(identity).collect();
            errors.retain(|error| !old.contains(&identity(error)));
        }
        if errors.is_empty() {
            return Ok(self);
        }
        let refusal = Diagnostic::new(
            Code::Refused,
            "nothing was changed, as the edit would cause the errors below",
        );
        Err(errors.into_iter().chain([refusal]).collect())
    }

    /// What the changes do, a line for each thing.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Warnings about what was asked for.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Each text file that changes: its path and its text, before and after.
    pub fn texts(&self) -> impl Iterator<Item = [(&Path, &str); 2]> {
        self.texts.iter().map(|rewrite| {
            [(&*rewrite.old.path, &*rewrite.old.text), (&*rewrite.path, &*rewrite.text)]
        })
    }

    /// The binary scenes that change.
    pub fn binaries(&self) -> impl Iterator<Item = &Path> {
        self.binaries.iter().map(|binary| &*binary.path)
    }

    /// Writes each file atomically. If one cannot be written, the others are put back. If one is
    /// read-only, or has changed since it was read, none is written.
    pub fn apply(&self) -> Result<(), Diagnostics> {
        let writes: Vec<_> =
            self.texts.iter().map(Rewrite::to_write).chain(self.binaries.iter().cloned()).collect();
        Ok(self.storage.write_together(&writes)?)
    }
}
