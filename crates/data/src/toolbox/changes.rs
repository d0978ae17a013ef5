//! [`Changes`]: edits to several files that are checked together.

use super::Workspace;
use crate::{
    Diagnostic, Diagnostics,
    source::{SourceFile, identity, write_together},
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// The new contents of some files. They have been checked as a whole: no file gains an error.
#[derive(Debug, Default)]
pub struct Changes {
    pub(super) texts: Vec<Rewrite>,
    pub(super) binaries: Vec<(PathBuf, Vec<u8>)>,
    /// A line for each thing that was done.
    pub(super) notes: Vec<String>,
    pub(super) warnings: Vec<Diagnostic>,
}

#[derive(Debug)]
pub(super) struct Rewrite {
    /// The file as it was read, whose encoding stays.
    pub old: Arc<SourceFile>,
    /// Where it goes, which is elsewhere if it is renamed.
    pub path: PathBuf,
    pub text: String,
}

impl Changes {
    pub(super) fn rewrite(&mut self, old: &Arc<SourceFile>, text: String) {
        if text != old.text {
            self.texts.push(Rewrite { old: Arc::clone(old), path: old.path.clone(), text });
        }
    }

    /// Refuses the changes if the workspace would have an error that it does not have now.
    pub(super) fn checked(self, workspace: &Workspace<'_>) -> Result<Self, Diagnostics> {
        let mut after = workspace.clone();
        for rewrite in &self.texts {
            after.overlays.insert(identity(&rewrite.old.path), None);
            after.overlay(&rewrite.path, &rewrite.text);
        }
        let rewritten = |found: &Diagnostic| {
            self.binaries
                .iter()
                .any(|binary| found.location().is_some_and(|at| at.path() == binary.0))
        };
        let mut errors: Vec<_> = after
            .survey()
            .problems
            .into_iter()
            .filter(|found| found.is_error() && !rewritten(found))
            .collect();
        if !errors.is_empty() {
            let old: foldhash::HashSet<_> = workspace
                .survey()
                .problems
                .iter()
                .map(|found| found.message().to_owned())
                .collect();
            errors.retain(|found| !old.contains(found.message()));
        }
        let refusal = (!errors.is_empty()).then(|| {
            Diagnostic::error("nothing was changed, as the edit would cause the errors below")
        });
        Diagnostics::from_iter(errors.into_iter().chain(refusal)).or(self).map(|checked| checked.0)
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
        self.binaries.iter().map(|binary| &*binary.0)
    }

    /// Writes each file atomically. If one cannot be written, those before it are put back.
    pub fn apply(&self) -> Result<(), Diagnostics> {
        let texts =
            self.texts.iter().map(|one| (&*one.old.path, &*one.path, one.old.encode(&one.text)));
        let binaries = self.binaries.iter().map(|(path, bytes)| (&**path, &**path, bytes.clone()));
        Ok(write_together(&Vec::from_iter(texts.chain(binaries)))?)
    }
}
