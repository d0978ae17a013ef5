//! [`Shelf`]: the project, and the listings that it was read by. All of this runs away from the frame.

use crate::files::{beside, list, name_of, read};
use bevy_asset::{AssetPath, AssetServer};
use muster_core::TypeRegistry;
use muster_data::Project;
use muster_syntax::{Code, Diagnostic, extension};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

/// Where a game's content is.
#[derive(Debug, Clone, Default)]
pub(crate) struct Places {
    pub game: AssetPath<'static>,
    pub pack: Option<AssetPath<'static>>,
    pub mods: Vec<AssetPath<'static>>,
}

/// What to look at again.
#[derive(Default)]
pub(super) struct Changes {
    /// What the file watcher has seen change.
    pub files: HashSet<AssetPath<'static>>,
    /// Files may have come or gone.
    pub of_folders: bool,
}

struct Folder {
    path: AssetPath<'static>,
    files: BTreeSet<PathBuf>,
    /// It is a mod that has errors.
    is_left_out: bool,
}

pub(super) struct Shelf {
    pub project: Project,
    folders: Vec<Folder>,
    /// The project has what is wrong inside a file; these are by the file or folder that they are about.
    problems: BTreeMap<PathBuf, Vec<Diagnostic>>,
}

/// Whether the project has to see a file in order to know if it is Muster's.
fn may_be_content(path: &Path) -> bool {
    matches!(&*extension(path), "ron" | "archetype")
        || path.to_string_lossy().to_lowercase().ends_with(".ron.txt")
}

async fn list_without_mods(
    server: &AssetServer,
    folder: &AssetPath<'static>,
    places: &Places,
) -> Result<BTreeSet<PathBuf>, Diagnostic> {
    let mods = beside(&places.game, &places.game.path().join("mods"));
    list(server, folder, &Vec::from_iter(places.mods.iter().cloned().chain([mods]))).await
}

impl Folder {
    fn content(&self) -> impl Iterator<Item = AssetPath<'static>> {
        self.files.iter().filter(|path| may_be_content(path)).map(|path| beside(&self.path, path))
    }

    fn inside(&self) -> impl Iterator<Item = (&Path, &PathBuf)> {
        self.files.iter().filter_map(|file| Some((file.strip_prefix(self.path.path()).ok()?, file)))
    }
}

impl Shelf {
    pub async fn read(
        server: &AssetServer,
        places: &Places,
        registry: &'static TypeRegistry,
    ) -> Self {
        let (schema, empty) =
            (registry.schema(), Project::supplied(Path::new(""), Vec::new(), registry.schema()));
        let mut shelf = Self { project: empty, folders: Vec::new(), problems: BTreeMap::new() };
        if let Some(pack) = &places.pack {
            let bytes = read(server, pack).await;
            match bytes.and_then(|bytes| Project::read_pack(&name_of(pack), bytes.into(), schema)) {
                Ok(project) => shelf.project = project,
                Err(problem) => _ = shelf.problems.insert(name_of(pack), vec![problem]),
            }
        } else {
            let (folder, files) = shelf.read_folder(server, &places.game, places).await;
            shelf.project = Project::supplied(&name_of(&places.game), files, schema);
            shelf.folders.push(folder);
        }
        for (number, path) in places.mods.iter().enumerate() {
            let name = name_of(path);
            let overlaps = |other: &AssetPath<'_>| {
                name_of(other).starts_with(&name) || name.starts_with(name_of(other))
            };
            if places.mods[..number].iter().any(overlaps)
                || name_of(&places.game).starts_with(&name)
            {
                let problem = Diagnostic::of_file(
                    Code::BrokenMod,
                    &name,
                    "this mod shares its folder with the game or with another mod",
                );
                shelf.problems.entry(name).or_default().push(
                    problem.with_help("give each mod a folder of its own, and name that once"),
                );
                continue;
            }
            let (mut folder, files) = shelf.read_folder(server, path, places).await;
            if let Err(problems) = shelf.project.add_supplied_mod(&name, files, registry) {
                folder.is_left_out = true;
                shelf.problems.entry(name).or_default().extend(problems);
            }
            shelf.folders.push(folder);
        }
        shelf
    }

    async fn read_folder(
        &mut self,
        server: &AssetServer,
        path: &AssetPath<'static>,
        places: &Places,
    ) -> (Folder, Vec<(PathBuf, Vec<u8>)>) {
        let files =
            self.noting(path, list_without_mods(server, path, places).await).unwrap_or_default();
        let (folder, mut files) =
            (Folder { path: path.clone(), files, is_left_out: false }, Vec::new());
        for file in folder.content() {
            files.extend(self.read_file(server, &file).await.map(|bytes| (name_of(&file), bytes)));
        }
        (folder, files)
    }

    async fn read_file(
        &mut self,
        server: &AssetServer,
        file: &AssetPath<'static>,
    ) -> Option<Vec<u8>> {
        let bytes = read(server, file).await;
        self.noting(file, bytes)
    }

    fn noting<T>(&mut self, about: &AssetPath<'_>, result: Result<T, Diagnostic>) -> Option<T> {
        self.problems.remove(&name_of(about));
        result.map_err(|problem| self.problems.insert(name_of(about), vec![problem])).ok()
    }

    /// Reads only what has changed, unless a mod was left out: that may be mended now. Returns whether anything has.
    pub async fn update(
        &mut self,
        server: &AssetServer,
        places: &Places,
        registry: &'static TypeRegistry,
        changes: Changes,
    ) -> bool {
        let (before, mut supplied, mut has_news) =
            (self.content(), Vec::new(), !changes.files.is_empty());
        for index in (0..self.folders.len()).filter(|_| changes.of_folders) {
            // A folder that is being replaced, as by git, is listed the next time.
            if let Ok(files) = list_without_mods(server, &self.folders[index].path, places).await
                && files != self.folders[index].files
            {
                self.problems.remove(&name_of(&self.folders[index].path));
                (self.folders[index].files, has_news) = (files, true);
            }
        }
        if !has_news {
            return false;
        }
        if self.folders.iter().any(|folder| folder.is_left_out) {
            *self = Self::read(server, places, registry).await;
            return true;
        }
        let after = self.content();
        for file in before.difference(&after) {
            self.problems.remove(&name_of(file));
            supplied.push((name_of(file), None));
        }
        for file in
            after.iter().filter(|file| changes.files.contains(*file) || !before.contains(*file))
        {
            supplied.extend(
                self.read_file(server, file).await.map(|bytes| (name_of(file), Some(bytes))),
            );
        }
        self.project.supply(supplied);
        true
    }

    /// The files whose changes matter.
    pub fn content(&self) -> HashSet<AssetPath<'static>> {
        self.folders.iter().flat_map(Folder::content).collect()
    }

    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.problems.values().flatten()
    }

    fn in_use(&self) -> impl Iterator<Item = &Folder> {
        self.folders.iter().filter(|folder| !folder.is_left_out)
    }

    /// For each asset path that a mod has a file for: the last such file.
    pub fn files_of_mods(
        &self,
        places: &Places,
    ) -> HashMap<AssetPath<'static>, AssetPath<'static>> {
        let mods = self.in_use().filter(|folder| places.mods.contains(&folder.path));
        let files = mods.flat_map(|folder| {
            folder.inside().map(|(inside, file)| (inside, beside(&folder.path, file)))
        });
        files.map(|(inside, file)| (AssetPath::from_path_buf(inside.into()), file)).collect()
    }

    pub fn asset_paths(&self, places: &Places) -> Vec<String> {
        let of_game = self.in_use().filter(|folder| folder.path == places.game);
        let of_game =
            of_game.flat_map(|folder| folder.files.iter().map(|file| beside(&folder.path, file)));
        let all = of_game.chain(self.files_of_mods(places).into_keys());
        Vec::from_iter(BTreeSet::from_iter(
            all.map(|path| path.to_string().replace(std::path::MAIN_SEPARATOR, "/")),
        ))
    }
}
