//! Telling Muster's scenes from other tools' files, and from Muster's other files.

use crate::storage::Storage;
use muster_core::__private::closest;
use muster_model::{ARCHETYPE_KEYS, ENTITY_KEYS, Format, SCENE_KEYS};
use muster_syntax::{
    BINARY_MAGIC, Code, Diagnostic, Dialect, FileKind, Outline, extension, lossy_text,
};
use std::path::Path;

/// Another tool's file may be large, so only so many bytes are read if they settle it.
pub(crate) const START: usize = 1 << 14;

/// The nearest of `scenes/` and `archetypes/` that the path is in.
pub(crate) fn own_folder(path: &Path) -> Option<FileKind> {
    path.ancestors().skip(1).find_map(|folder| match folder.file_name()?.to_str()? {
        "scenes" => Some(FileKind::Scene),
        "archetypes" => Some(FileKind::Archetype),
        _ => None,
    })
}

/// Whether a file that was found in a folder is a scene, even a damaged one. In `scenes/`, one that is
/// empty or cannot be read counts too.
pub(crate) fn is_scene(storage: &Storage, path: &Path) -> bool {
    let is_in_scenes = own_folder(path) == Some(FileKind::Scene);
    let Some(format) = Format::of_path(path) else { return extension(path) == "sparkscene" };
    let Some(start) = storage.read_start(path, START) else { return is_in_scenes };
    // A transfer as text may have changed the first byte and the line ends.
    let is_binary = start.starts_with(&BINARY_MAGIC[..4])
        || start.windows(4).take(4).any(|mark| matches!(mark, b"MUS\r" | b"MUS\n"));
    let Some(dialect) = format.dialect().filter(|_| !is_binary) else {
        return is_binary || is_in_scenes && BINARY_MAGIC.starts_with(&start);
    };
    let text = lossy_text(&start);
    let outline = Outline::of(&text, dialect);
    if start.len() == START
        && !outline.is_list
        && outline.keys.iter().all(|key| SCENE_KEYS[..3].contains(key))
    {
        return storage
            .read(path)
            .map_or(is_in_scenes, |all| is_scene_text(path, &lossy_text(&all)));
    }
    is_scene_text(path, &text)
}

/// The same, for a text that has been read.
pub fn is_scene_text(path: &Path, text: &str) -> bool {
    let is_in_scenes = own_folder(path) == Some(FileKind::Scene);
    let Some(dialect) = Format::of_path(path).and_then(Format::dialect) else {
        return extension(path) == "sparkscene";
    };
    let Outline { is_list, keys, entity_keys } = Outline::of(text, dialect);
    match FileKind::named_by(text).filter(|_| dialect == Dialect::Ron) {
        Some(FileKind::Scene) if is_in_scenes || entity_keys.is_some() => return true,
        Some(_) => return false,
        None => {}
    }
    // A misspelt key counts as ours.
    let is_among = |key: &str, ours: &[&'static str]| {
        closest(key, ours.iter().copied()).is_some_and(|near| near.len().abs_diff(key.len()) <= 1)
            || ours.contains(&key)
    };
    let has = |wanted| keys.iter().any(|key| is_among(key, &[wanted]));
    // Many other files have a `header` or `resources`, so those do not count.
    let telling = keys
        .iter()
        .filter(|key| !(has("version") && has("entities") && SCENE_KEYS[1..3].contains(key)));
    let of_scene = telling.map(|key| is_among(key, &["version", "entities"]));
    let of_entity = entity_keys.iter().flatten().map(|key| is_among(key, &ENTITY_KEYS));
    let (ours, others): (Vec<bool>, Vec<bool>) = of_scene.chain(of_entity).partition(|&ours| ours);
    match has("version") && has("entities") {
        true if is_in_scenes || entity_keys.is_some() => ours.len() > others.len(),
        _ => others.is_empty() && !is_list && (is_in_scenes || entity_keys.is_some()),
    }
}

/// Refuses to write a file of one kind over a file of Muster's that is of another.
pub(crate) fn refuse_other_kind(path: &Path, kind: FileKind) -> Result<(), Diagnostic> {
    let Some(start) = Storage::Disk.read_start(path, START).filter(|start| !start.is_empty())
    else {
        return Ok(());
    };
    let of_whole = || {
        let (all, extension) = (Storage::Disk.read(path).ok()?, extension(path));
        let text = lossy_text(&all);
        let keys = Outline::of(&text, Dialect::Ron).keys;
        FileKind::of_text(&text).or_else(|| match &*extension {
            "archetype" => Some(FileKind::Archetype),
            "ron" if keys.contains(&"format") && keys.contains(&"list") => Some(FileKind::Schema),
            "ron" if keys.iter().any(|key| ARCHETYPE_KEYS.contains(key)) => {
                Some(FileKind::Archetype)
            }
            "ron" => own_folder(path),
            _ => None,
        })
    };
    let may_be_ron = matches!(&*extension(path), "ron" | "archetype");
    let found = FileKind::of_text(&lossy_text(&start)).or_else(|| may_be_ron.then(of_whole)?);
    if found.is_none_or(|found| found == kind) {
        return Ok(());
    }
    let what = if kind == FileKind::Scene { "a scene" } else { "an archetype" };
    let message = format!("this file is not {what}, so {what} does not replace it");
    Err(Diagnostic::of_file(Code::FileKind, path, message)
        .with_help("choose another name, or delete the file first"))
}
