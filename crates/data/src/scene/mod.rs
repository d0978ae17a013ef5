//! Scenes in files and in worlds.

pub(crate) mod document;
pub(crate) mod header;
pub(crate) mod load;
mod neighbours;
mod remember;
pub(crate) mod save;
mod spawn;

use crate::{
    ownership::refuse_other_kind,
    storage::{
        Storage,
        write::{FileWrite, Fingerprint, Replaces},
    },
};
use muster_syntax::{Diagnostic, FileKind};
use std::path::Path;

/// Writes atomically, but never over an archetype or a schema.
pub fn write_scene(path: &Path, bytes: &[u8], replaces: Replaces) -> Result<(), Diagnostic> {
    refuse_other_kind(path, FileKind::Scene)?;
    Storage::Disk.write(path, bytes, replaces)
}

/// The same as a part of a larger change. It replaces only what the file holds now.
pub fn scene_write(path: &Path, bytes: &[u8]) -> Result<FileWrite, Diagnostic> {
    refuse_other_kind(path, FileKind::Scene)?;
    let now = Storage::Disk.read(path).map(|now| Replaces::Only(Fingerprint::of(&now)));
    Ok(FileWrite::new(path, bytes, now.unwrap_or(Replaces::Nothing)))
}
