//! Mods: folders whose content and assets come on top of the game's.

use super::{Project, Root, entry::Reading};
use crate::{refusal::refusals_of, storage::Storage};
use foldhash::HashSet;
use muster_core::TypeRegistry;
use muster_model::{Mod, leaves_its_folder};
use muster_syntax::{Code, Diagnostic, Diagnostics};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

impl Project {
    /// Applies a mod after those that the project has, and returns the warnings that come with it. If that would give the
    /// project an error, or a value that the engine refuses, the project stays as it was: the errors name the mod, and the
    /// game can go on without it.
    pub fn add_mod(
        &mut self,
        folder: impl AsRef<Path>,
        registry: &TypeRegistry,
    ) -> Result<Diagnostics, Diagnostics> {
        self.try_mod(folder.as_ref(), Some(registry))
    }

    /// With no `registry`, the engine's own code is not asked.
    pub(crate) fn try_mod(
        &mut self,
        folder: &Path,
        registry: Option<&TypeRegistry>,
    ) -> Result<Diagnostics, Diagnostics> {
        self.unpack();
        self.accept_mod(self.clone().with_mods([folder]), folder, registry)
    }

    /// Becomes `modded`, unless that has new errors.
    pub(super) fn accept_mod(
        &mut self,
        modded: Self,
        folder: &Path,
        registry: Option<&TypeRegistry>,
    ) -> Result<Diagnostics, Diagnostics> {
        let identity = |one: &Diagnostic| {
            (one.location().map(|at| (at.path().to_owned(), at.span)), one.message().to_owned())
        };
        let changed = modded.library.differs_from(&self.library);
        let problems_of = |project: &Self| {
            let refused = registry.into_iter().flat_map(|registry| {
                refusals_of(registry, &project.library, changed.iter().map(String::as_str))
            });
            Vec::from_iter(project.diagnostics().into_iter().chain(refused))
        };
        let mut problems = problems_of(&modded);
        if !problems.is_empty() {
            let known = HashSet::from_iter(problems_of(self).iter().map(identity));
            problems.retain(|one| !known.contains(&identity(one)));
        }
        if problems.iter().any(Diagnostic::is_error) {
            let summary = Diagnostic::of_file(
                Code::BrokenMod,
                folder,
                format!("the mod `{}` has errors", name_of(folder)),
            );
            return Err(problems
                .into_iter()
                .chain([summary.with_help("mend them, or leave the mod out")])
                .collect());
        }
        *self = modded;
        Ok(problems.into_iter().collect())
    }

    /// The project with these mods too, in this order, whatever errors they have. It is for tools, which show those.
    #[must_use]
    pub fn with_mods<P: AsRef<Path>>(mut self, folders: impl IntoIterator<Item = P>) -> Self {
        let count = self.roots.len();
        folders.into_iter().for_each(|folder| self.push_mod(folder.as_ref()));
        if self.roots.len() > count || !self.notices.is_empty() {
            self.reload();
        }
        self
    }

    #[doc(hidden)]
    pub fn read_with_mods(
        assets: &Path,
        mods: &[PathBuf],
        schema: &muster_core::Schema,
        reading: Reading,
    ) -> Self {
        let mut project =
            Self::unread(vec![Root::new(Storage::Disk, assets, None)], schema, reading);
        mods.iter().for_each(|folder| project.push_mod(folder));
        project.reload();
        project
    }

    fn push_mod(&mut self, folder: &Path) {
        let identity = Storage::Disk.identity(folder);
        let on_disk = || {
            self.roots
                .iter()
                .filter(|root| matches!(root.storage, Storage::Disk))
                .map(|root| (root, root.storage.identity(root.folder())))
        };
        let overlaps = |(root, other): &(&Root, PathBuf)| {
            other.starts_with(&identity) || root.from_mod.is_some() && identity.starts_with(other)
        };
        let fault = match on_disk().find(overlaps) {
            _ if !Storage::Disk.is_folder(folder) => Some("is not a folder".into()),
            Some((root, _)) if root.from_mod.is_none() => {
                Some("holds the game's own assets folder".into())
            }
            Some((root, _)) => {
                Some(format!("shares its folder with the mod at {}", root.folder().display()))
            }
            None => None,
        };
        if let Some(fault) = fault {
            let problem = Diagnostic::of_file(
                Code::BrokenMod,
                folder,
                format!("the mod `{}` {fault}", name_of(folder)),
            );
            return self
                .notices
                .push(problem.with_help("give each mod a folder of its own, and name that once"));
        }
        // One that is inside the assets folder must have the path by which a listing of that would reach it.
        let inside = on_disk().take(1).find_map(|(game, assets)| {
            Some(game.folder().join(identity.strip_prefix(assets).ok()?))
        });
        let from = Mod {
            name: name_of(folder),
            folder: inside.unwrap_or_else(|| folder.components().collect()),
            order: self.roots.len(),
        };
        self.roots.push(Root::new(Storage::Disk, &from.folder.clone(), Some(Arc::new(from))));
    }

    /// The name and the folder of each mod, in the order in which they apply.
    pub fn mods(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.roots
            .iter()
            .filter_map(|root| root.from_mod.as_ref())
            .map(|from| (&*from.name, &*from.folder))
    }

    /// The file that an asset path means: the last mod's that has it, or else the game's. `None` if there is none, or if
    /// the path, or a link in a mod, leads outside the folder. A label such as `#Scene0` is not part of the path.
    pub fn asset_file(&self, path: &str) -> Option<PathBuf> {
        let path = Some(Path::new(path)).filter(|_| !leaves_its_folder(path))?;
        let own = || Some(self.assets().join(path)).filter(|file| self.storage().exists(file));
        self.find_in_mods(path).map(|(_, file)| file).or_else(own)
    }

    pub(super) fn find_in_mods(&self, path: &Path) -> Option<(&Root, PathBuf)> {
        let is_inside = |(root, file): &(&Root, PathBuf)| {
            root.storage.exists(file)
                && root.storage.identity(file).starts_with(root.storage.identity(root.folder()))
        };
        self.roots[1..].iter().rev().map(|root| (root, root.folder().join(path))).find(is_inside)
    }

    /// The storage and the folder of the game, and then of each mod.
    #[doc(hidden)]
    pub fn folders(&self) -> impl Iterator<Item = (&Storage, &Path)> {
        self.roots.iter().map(|root| (&root.storage, root.folder()))
    }

    /// The mod that a file is in.
    #[doc(hidden)]
    pub fn mod_at(&self, path: &Path) -> Option<&Arc<Mod>> {
        (self.roots.len() > 1).then(|| self.root_of(&self.key_of(path)).from_mod.as_ref())?
    }

    /// The place of the root that a file is held under.
    pub(super) fn root_at(&self, key: &Path) -> usize {
        (1..self.roots.len())
            .find(|&index| key.starts_with(self.roots[index].folder()))
            .unwrap_or(0)
    }

    pub(super) fn root_of(&self, key: &Path) -> &Root {
        &self.roots[self.root_at(key)]
    }
}

fn name_of(folder: &Path) -> String {
    let identity = Storage::Disk.identity(folder);
    folder.file_name().or(identity.file_name()).unwrap_or_default().to_string_lossy().into()
}
