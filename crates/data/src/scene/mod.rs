//! Scenes in files and in worlds.

pub(crate) mod document;
pub(crate) mod load;
pub(crate) mod save;
mod spawn;

use crate::storage::Storage;
use muster_syntax::{Code, Diagnostic, FileKind};
use std::path::Path;

/// Writes atomically, but never over an archetype or a schema.
fn write_scene(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let start = Storage::read_start(path, 4096);
    match FileKind::of_text(&String::from_utf8_lossy(&start)) {
        Some(FileKind::Archetype | FileKind::Schema) => Err(Diagnostic::of_file(
            Code::FileKind,
            path,
            "this file is not a scene, so a scene does not replace it",
        )
        .with_help("choose another name, or delete the file first")),
        _ => Storage::Disk.write(path, bytes),
    }
}
