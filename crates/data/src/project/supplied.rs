//! A project whose files somebody else reads, as an engine's asset server does.

use super::{Project, Root, entry::Reading};
use crate::storage::Storage;
use muster_core::{Schema, TypeRegistry};
use muster_model::Mod;
use muster_syntax::Diagnostics;
use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    sync::Arc,
};

/// Each path starts with that of its folder.
type Files = Vec<(PathBuf, Vec<u8>)>;

fn storage(files: Files) -> Storage {
    Storage::memory(
        files.into_iter().map(|(path, bytes)| (path, Cow::Owned(bytes))).collect(),
        false,
    )
}

#[doc(hidden)]
impl Project {
    /// Its archetypes and records, without scenes.
    pub fn supplied(folder: &Path, files: Files, schema: &Schema) -> Self {
        Self::read(storage(files), folder, schema, Reading::ARCHETYPES)
    }

    /// As [`add_mod`](Self::add_mod).
    pub fn add_supplied_mod(
        &mut self,
        folder: &Path,
        files: Files,
        registry: &TypeRegistry,
    ) -> Result<Diagnostics, Diagnostics> {
        self.unpack();
        let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into();
        let (from, mut modded) =
            (Mod { name, folder: folder.into(), order: self.roots.len() }, self.clone());
        modded.roots.push(Root::new(storage(files), folder, Some(Arc::new(from))));
        modded.reload();
        self.accept_mod(modded, folder, Some(registry))
    }

    /// The bytes of a scene that came in a pack: the last mod's that has it, or else the game's.
    pub fn packed_scene(&self, path: &Path) -> Option<Vec<u8>> {
        let mut packed = self.roots.iter().rev().filter(|root| root.storage.is_read_only());
        Some(
            packed.find_map(|root| root.storage.read(&root.folder().join(path)).ok())?.into_owned(),
        )
    }

    /// Takes in files that have changed; `None` for one that is gone.
    pub fn supply(&mut self, changes: Vec<(PathBuf, Option<Vec<u8>>)>) {
        let paths = Vec::from_iter(changes.iter().map(|(path, _)| path.clone()));
        for (path, bytes) in changes {
            self.root_of(&path).storage.put_in_memory(path, bytes);
        }
        self.reload_files(paths);
    }
}
