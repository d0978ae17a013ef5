//! The assets folder: which file is what, and checking them all.

use crate::{
    Diagnostic, Diagnostics, Format, Library,
    archetype::library::read_files,
    scene::document::Scene,
    schema::file::read_schema,
    source::{SourceFile, extension, files_under, identity},
};
use foldhash::HashSet;
use muster_core::Schema;
use std::{
    fs,
    path::{Path, PathBuf},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileKind {
    Archetype,
    Scene,
    Schema,
}

/// What a file is, by its extension and, for RON, by how it starts.
pub(crate) fn kind_of(path: &Path) -> Option<FileKind> {
    match &*extension(path) {
        "archetype" => Some(FileKind::Archetype),
        "ron" => {
            let by_place =
                if in_folder(path, "scenes") { FileKind::Scene } else { FileKind::Archetype };
            Some(
                SourceFile::read(path)
                    .ok()
                    .and_then(|file| kind_of_ron(&file.text))
                    .unwrap_or(by_place),
            )
        }
        "sparkscene" => Some(FileKind::Scene),
        _ => Format::of_path(path).map(|_| FileKind::Scene),
    }
}

fn in_folder(path: &Path, name: &str) -> bool {
    path.ancestors()
        .skip(1)
        .filter_map(Path::file_name)
        .find(|folder| *folder == "scenes" || *folder == "archetypes")
        .is_some_and(|folder| folder == name)
}

pub(crate) fn kind_of_ron(text: &str) -> Option<FileKind> {
    let mut code = text
        .lines()
        .map(str::trim_start)
        .filter(|line| !(line.is_empty() || line.starts_with(['/', '*', '#'])));
    let first = code.clone().next()?;
    let named = [
        ("Archetype", FileKind::Archetype),
        ("Scene", FileKind::Scene),
        ("Schema", FileKind::Schema),
    ];
    let by_name = named.into_iter().find(|(name, _)| first.starts_with(name)).map(|named| named.1);
    by_name.or_else(|| {
        code.any(|line| line.contains("entities:") || line.contains("\"entities\""))
            .then_some(FileKind::Scene)
    })
}

/// The files under a folder that are Muster's. An assets folder has other things in it too, so if
/// it has `archetypes/` or `scenes/` only those count, and other JSON, TOML or binary files never do.
pub(crate) fn files_of(folder: &Path, problems: &mut Vec<Diagnostic>) -> Vec<(PathBuf, FileKind)> {
    let mut files = archetype_paths(folder, problems)
        .into_iter()
        .map(|path| (path, FileKind::Archetype))
        .collect::<Vec<_>>();
    let scenes = folder.join("scenes");
    if scenes.is_dir() || !folder.join("archetypes").is_dir() {
        let everything = files_under(if scenes.is_dir() { &scenes } else { folder }, problems);
        let is_scene = |path: &PathBuf| {
            kind_of(path) == Some(FileKind::Scene)
                && (in_folder(path, "scenes") || looks_like_scene(path))
        };
        files.extend(everything.into_iter().filter(is_scene).map(|path| (path, FileKind::Scene)));
    }
    files
}

fn looks_like_scene(path: &Path) -> bool {
    match Format::of_path(path) {
        Some(Format::Binary) => {
            fs::read(path).is_ok_and(|bytes| bytes.starts_with(crate::scene::binary::MAGIC))
        }
        Some(Format::Json | Format::Toml) => {
            SourceFile::read(path).is_ok_and(|file| file.text.contains("entities"))
        }
        _ => true,
    }
}

pub(crate) fn archetype_paths(assets: &Path, problems: &mut Vec<Diagnostic>) -> Vec<PathBuf> {
    let folder = assets.join("archetypes");
    let own_folder = folder.is_dir();
    let mut paths = files_under(if own_folder { &folder } else { assets }, problems);
    paths.retain(|path| {
        if path.to_string_lossy().to_lowercase().ends_with(".ron.txt") {
            problems.push(
                Diagnostic::in_file(path, "this file is not read, as its name ends in `.txt`")
                    .with_help("rename it to end in `.ron`")
                    .lenient(),
            );
        }
        matches!(&*extension(path), "ron" | "archetype")
            && (own_folder || kind_of(path) == Some(FileKind::Archetype))
    });
    paths
}

/// The files that `paths` name, folders opened; with no path, those of the assets folder.
pub(crate) fn expand(
    assets: &Path,
    paths: &[PathBuf],
    problems: &mut Vec<Diagnostic>,
) -> Vec<(PathBuf, FileKind)> {
    if paths.is_empty() {
        return files_of(assets, problems);
    }
    let mut files = Vec::new();
    for path in paths {
        match kind_of(path) {
            _ if path.is_dir() => files.extend(files_of(path, problems)),
            Some(kind) => files.push((path.clone(), kind)),
            None if path.exists() => problems.push(
                Diagnostic::in_file(path, "this is not a kind of file that Muster reads")
                    .with_help("archetypes end in .ron; scenes in .ron, .json, .toml or .bin"),
            ),
            None => problems.push(Diagnostic::in_file(path, "there is no such file or folder")),
        }
    }
    let mut seen = HashSet::default();
    files.retain(|(path, _)| seen.insert(identity(path)));
    files
}

/// The scenes, and SparkEngine's archetypes, anywhere under a folder.
pub fn convertible_files(folder: &Path) -> Result<Vec<PathBuf>, Diagnostics> {
    let mut problems = Vec::new();
    let mut paths = files_under(folder, &mut problems);
    paths.retain(|path| {
        extension(path) == "archetype"
            || kind_of(path) == Some(FileKind::Scene) && looks_like_scene(path)
    });
    Diagnostics::from_iter(problems).or(paths).map(|found| found.0)
}

/// What [`check_files`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Checked {
    /// Every error and warning.
    pub diagnostics: Diagnostics,
    /// How many archetype files were checked.
    pub archetypes: usize,
    /// How many scene files were checked.
    pub scenes: usize,
}

/// Checks the files and folders in `paths`, or with none the whole assets folder. Parents and placed
/// archetypes are looked up among those files first, and then in the assets folder. With `strict`,
/// what a scene has that the schema lacks is an error.
pub fn check_files(assets: &Path, paths: &[PathBuf], schema: &Schema, strict: bool) -> Checked {
    let mut problems = Vec::new();
    let files = expand(assets, paths, &mut problems);
    let of_kind = |kind| {
        files
            .iter()
            .filter(move |file| file.1 == kind)
            .map(|file| file.0.clone())
            .collect::<Vec<_>>()
    };
    let (archetypes, scenes) = (of_kind(FileKind::Archetype), of_kind(FileKind::Scene));

    let (library, names) = library_with(assets, &archetypes, !paths.is_empty(), schema, false);
    match paths {
        [] => problems.extend(library.diagnostics()),
        _ => problems.extend(names.iter().flat_map(|name| library.diagnostics_of(name))),
    }
    problems.extend(scenes.iter().flat_map(|path| {
        Scene::check(path, schema, &library, strict)
            .map_or_else(|problem| vec![problem], crate::sink::Sink::finish)
    }));
    problems.extend(
        of_kind(FileKind::Schema).iter().filter_map(|path| read_schema(path).err()).flatten(),
    );
    Checked {
        diagnostics: problems.into_iter().collect(),
        archetypes: archetypes.len(),
        scenes: scenes.len(),
    }
}

/// A library of some files, and with `and_assets` of the assets folder's too; and the former's names.
pub(crate) fn library_with(
    assets: &Path,
    archetypes: &[PathBuf],
    and_assets: bool,
    schema: &Schema,
    assume_old: bool,
) -> (Library, HashSet<String>) {
    let mut read = read_files(archetypes, schema, assume_old);
    let names: HashSet<String> = read.iter().map(|file| file.name.clone()).collect();
    if and_assets {
        let given: HashSet<_> = archetypes.iter().map(|path| identity(path)).collect();
        let mut others = archetype_paths(assets, &mut Vec::new());
        let inside = others.iter().any(|path| given.contains(&identity(path)));
        others.retain(|path| !given.contains(&identity(path)));
        // A file from elsewhere stands in for the asset of its name; two assets with one name clash.
        read.extend(
            read_files(&others, schema, assume_old)
                .into_iter()
                .filter(|file| inside || !names.contains(&file.name)),
        );
    }
    (Library::new(read, schema.clone(), Vec::new()), names)
}
