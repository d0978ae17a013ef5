//! The files that a command's paths name.

use crate::{
    input::read_archetype,
    layout::{Layout, kind_of},
    library::Library,
    ownership::is_scene,
    storage::{Storage, listing::Listing},
};
use foldhash::HashSet;
use muster_core::Schema;
use muster_model::{ArchetypeFile, ArchetypeGraph, Notes};
use muster_syntax::{Code, Diagnostic, Diagnostics, FileKind, extension};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// The files that `paths` name, folders opened; with no path, those of the assets folder.
pub fn select_files(
    storage: &Storage,
    assets: &Path,
    paths: &[PathBuf],
    problems: &mut Vec<Diagnostic>,
) -> Vec<(PathBuf, FileKind)> {
    if paths.is_empty() {
        return files_of(storage, assets, true, problems);
    }
    let mut files = Vec::new();
    for path in paths {
        match kind_of(path, || storage.read_text(path).ok()) {
            _ if storage.is_folder(path) => files.extend(files_of(storage, path, true, problems)),
            Some(kind) => files.push((path.clone(), kind)),
            None if storage.exists(path) => problems.push(
                Diagnostic::of_file(
                    Code::FileKind,
                    path,
                    "this is not a kind of file that Muster reads",
                )
                .with_help("archetypes end in .ron; scenes in .ron, .json, .toml or .bin"),
            ),
            None => problems.push(Diagnostic::of_file(
                Code::Io,
                path,
                "there is no such file or folder",
            )),
        }
    }
    let mut seen = HashSet::default();
    files.retain(|(path, _)| seen.insert(storage.identity(path)));
    files
}

fn files_of(
    storage: &Storage,
    folder: &Path,
    with_scenes: bool,
    problems: &mut Vec<Diagnostic>,
) -> Vec<(PathBuf, FileKind)> {
    let layout = Layout::of(storage, folder);
    let listing = storage.list(&layout.roots(with_scenes));
    problems.extend(listing.problems);
    problems.extend(listing.files.iter().filter_map(|path| layout.misnamed(path)));
    let with_kind = |path: PathBuf| {
        if layout.may_be_archetype(&path)
            && layout.is_archetype(&path, || storage.read_text(&path).ok())
        {
            return Some((path, FileKind::Archetype));
        }
        let is_wanted = with_scenes && layout.may_be_scene(&path) && is_scene(storage, &path);
        is_wanted.then_some((path, FileKind::Scene))
    };
    listing.files.into_iter().filter_map(with_kind).collect()
}

pub(crate) fn paths_of_kind(files: &[(PathBuf, FileKind)], wanted: FileKind) -> Vec<&Path> {
    files.iter().filter(|(_, kind)| *kind == wanted).map(|(path, _)| &**path).collect()
}

/// A library of the `chosen` files and of the assets folder's others; and the former's names.
pub(crate) fn library_with(
    assets: &Path,
    chosen: &[&Path],
    schema: &Schema,
    assume_old: bool,
) -> (Library, HashSet<String>) {
    let disk = Storage::Disk;
    let read = |path: &Path| {
        Arc::new(match disk.read_text(path) {
            Ok(source) => read_archetype(&source, schema, Notes::assuming_old(assume_old)),
            Err(problem) => ArchetypeFile::unreadable(path, problem),
        })
    };
    let mut files: Vec<_> = chosen.iter().map(|path| read(path)).collect();
    let names: HashSet<String> = files.iter().map(|file| file.name.clone()).collect();
    let identities: HashSet<_> = chosen.iter().map(|path| disk.identity(path)).collect();
    let (repeats, others): (Vec<_>, Vec<_>) = files_of(&disk, assets, false, &mut Vec::new())
        .into_iter()
        .partition(|(path, _)| identities.contains(&disk.identity(path)));
    // A file from elsewhere stands in for the asset of its name; two assets with one name clash.
    let others = others.iter().map(|(path, _)| read(path));
    files.extend(others.filter(|file| !repeats.is_empty() || !names.contains(&file.name)));
    (Library::new(ArchetypeGraph::new(Arc::new(schema.clone()), files), Vec::new()), names)
}

/// The scenes, and SparkEngine's archetypes, anywhere under a folder.
pub fn convertible_files(folder: &Path) -> Result<Vec<PathBuf>, Diagnostics> {
    let Listing { mut files, problems, .. } = Storage::Disk.list(&[folder]);
    Diagnostics::from_iter(problems).into_result()?;
    files.retain(|path| extension(path) == "archetype" || is_scene(&Storage::Disk, path));
    Ok(files)
}

/// What an `asset_path` field may name: each file under the assets folder but the hidden ones, from
/// that folder and with `/` between its names, sorted.
pub fn asset_paths(assets: impl AsRef<Path>) -> Vec<String> {
    stored_asset_paths(&Storage::Disk, assets.as_ref())
}

/// [`asset_paths`], in any storage.
pub fn stored_asset_paths(storage: &Storage, assets: &Path) -> Vec<String> {
    let relative = |path: &PathBuf| {
        Some(path.strip_prefix(assets).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    };
    storage.list(&[assets]).files.iter().filter_map(relative).collect()
}
