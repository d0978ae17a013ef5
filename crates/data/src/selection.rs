//! The files that a command's paths name.

use crate::{
    input::read_content,
    layout::{Layout, kind_of},
    library::Library,
    ownership::is_scene,
    project::Project,
    storage::{Storage, listing::Listing},
};
use foldhash::HashSet;
use muster_core::Schema;
use muster_model::{ContentFile, Notes};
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
    schema: &Schema,
    problems: &mut Vec<Diagnostic>,
) -> Vec<(PathBuf, FileKind)> {
    if paths.is_empty() {
        return files_of(storage, assets, schema, problems);
    }
    let mut files = Vec::new();
    for path in paths {
        match kind_of(path, || storage.read_text(path).ok()) {
            _ if storage.is_folder(path) => files.extend(files_of(storage, path, schema, problems)),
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
    schema: &Schema,
    problems: &mut Vec<Diagnostic>,
) -> Vec<(PathBuf, FileKind)> {
    let layout = Layout::of(storage, folder, false);
    let listing = layout.list(storage);
    problems.extend(listing.problems);
    problems.extend(listing.files.iter().filter_map(|path| layout.misnamed(path)));
    let with_kind = |path: PathBuf| {
        if layout.is_content(storage, &path, schema, || storage.read_text(&path).ok()) {
            return Some((path, FileKind::Archetype));
        }
        let is_wanted = layout.may_be_scene(&path) && is_scene(storage, &path);
        is_wanted.then_some((path, FileKind::Scene))
    };
    listing.files.into_iter().filter_map(with_kind).collect()
}

pub(crate) fn paths_of_kind(files: &[(PathBuf, FileKind)], wanted: FileKind) -> Vec<&Path> {
    files.iter().filter(|(_, kind)| *kind == wanted).map(|(path, _)| &**path).collect()
}

/// A library of the `chosen` files and of the project's others; and the names of what the former define or patch.
pub(crate) fn library_with(
    project: &Project,
    chosen: &[&Path],
    assume_old: bool,
) -> (Library, HashSet<String>) {
    let disk = Storage::Disk;
    let read = |path: &&Path| {
        let notes = Notes::assuming_old(assume_old).in_mod(project.mod_at(path));
        disk.read_text(path).map_or_else(
            |problem| ContentFile::unreadable(path, problem),
            |source| read_content(&source, project.schema(), notes),
        )
    };
    let mut definitions = Vec::from_iter(chosen.iter().map(read).flat_map(|file| file.definitions));
    let names: HashSet<String> = definitions.iter().map(|one| one.key.clone()).collect();
    let defined: HashSet<String> =
        definitions.iter().filter(|one| !one.is_patch).map(|one| one.key.clone()).collect();
    let repeats: HashSet<_> = chosen
        .iter()
        .filter_map(|path| project.content_file(path))
        .map(|file| Arc::as_ptr(&file.source))
        .collect();
    let others = project
        .library()
        .graph()
        .definitions()
        .iter()
        .filter(|one| !repeats.contains(&Arc::as_ptr(&one.source)));
    // A file from elsewhere stands in for the asset of its name; two assets with one name clash.
    definitions.extend(
        others
            .filter(|one| !repeats.is_empty() || one.is_patch || !defined.contains(&one.key))
            .cloned(),
    );
    definitions.sort_by_key(|one| one.from_mod.as_ref().map(|from| from.order));
    (Library::new(project.library().graph().updated(definitions), Vec::new()), names)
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
