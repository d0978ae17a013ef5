//! Bringing a project up to date. After any of these it equals one that is read afresh.

use super::{
    Project,
    entry::{Overlay, ProjectFile, SceneFile},
};
use crate::{input::read_content, layout::kind_of, library::Library, parallel::on_all_cores};
use muster_model::ContentFile;
use muster_syntax::{FileKind, SourceFile};
use std::{
    cell::LazyCell,
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

impl Project {
    /// Reads these files again: each may be changed, new or gone, under any path that leads to it.
    /// A folder or a link among them stands for everything, as in [`reload`](Self::reload).
    pub fn reload_files<P: AsRef<Path>>(&mut self, paths: impl IntoIterator<Item = P>) {
        let keys: BTreeSet<PathBuf> =
            paths.into_iter().flat_map(|path| self.keys_of(path.as_ref())).collect();
        let was_a_folder = |key: &PathBuf| {
            let mut after = self
                .files
                .range::<Path, _>((std::ops::Bound::Excluded(&**key), std::ops::Bound::Unbounded));
            after.next().is_some_and(|(next, _)| next.starts_with(key))
        };
        let is_stale = |root: &super::Root| {
            root.is_rearranged() || keys.iter().any(|key| root.changes_the_listing(key))
        };
        if self.library.is_packed()
            || self.roots.iter().any(is_stale)
            || keys.iter().any(was_a_folder)
            || self.has_new_twice(&keys)
        {
            return self.reload();
        }
        for key in keys {
            self.read_again(key.into());
        }
        self.update_library();
    }

    /// Lists the folder and reads every file again, for when it is not known what has changed. An
    /// archetype whose text is the same is not checked again.
    pub fn reload(&mut self) {
        let mut paths = Vec::new();
        for index in 0..self.roots.len() {
            let files = self.roots[index].list();
            paths.extend(files.into_iter().filter(|path| {
                self.root_at(path) == index && !self.overlays.contains_key(&**path)
            }));
        }
        let stored =
            on_all_cores(&paths, |path| Some((Arc::from(&**path), self.read_stored(path)?)))
                .into_iter()
                .flatten();
        let overlaid = self
            .overlays
            .keys()
            .filter_map(|key| Some((Arc::clone(key), self.files.get(key)?.clone())));
        self.files = stored.chain(overlaid).collect();

        self.update_library();
    }

    #[doc(hidden)]
    pub fn overlay_all<'p>(&mut self, overlays: impl IntoIterator<Item = (&'p Path, Overlay)>) {
        self.unpack();
        for (path, overlay) in overlays {
            let key: Arc<Path> = self.key_of(path).into();
            self.set_file(Arc::clone(&key), self.read_overlay(&key, &overlay));
            self.overlays.insert(key, overlay);
        }
        self.update_library();
    }

    /// Reads the texts of a pack, if that has not been done.
    #[doc(hidden)]
    pub fn unpack(&mut self) {
        if self.library.is_packed() {
            self.reload();
        }
    }

    /// Goes back to the stored file, if there is one.
    pub fn remove_overlay(&mut self, path: impl AsRef<Path>) {
        if let Some((key, _)) = self.overlays.remove_entry(&*self.key_of(path.as_ref())) {
            self.read_again(key);
            self.update_library();
        }
    }

    /// The paths under which a listing could have this file, and last its identity.
    fn keys_of(&self, path: &Path) -> Vec<PathBuf> {
        let mut keys = Vec::from_iter(self.roots.iter().rev().flat_map(|root| root.keys_of(path)));
        keys.extend(self.files.get_key_value(path).map(|(key, _)| key.to_path_buf()));
        keys.push(self.storage().identity(path));
        keys
    }

    /// The path under which this file is held, or would be.
    pub(super) fn key_of(&self, path: &Path) -> PathBuf {
        let is_held = |key: &Path| self.files.contains_key(key) || self.overlays.contains_key(key);
        if is_held(path) {
            return path.into();
        }
        let keys = self.keys_of(path);
        let key = keys
            .iter()
            .find(|key| is_held(key))
            .or_else(|| keys.iter().find(|key| self.root_of(key).is_listed(key)));
        key.or(keys.last()).cloned().unwrap_or_default()
    }

    /// Whether a file that is not held yet is reached by two of these paths. Only a listing can say which of them counts.
    fn has_new_twice(&self, keys: &BTreeSet<PathBuf>) -> bool {
        let is_new = |key: &&PathBuf| {
            !self.files.contains_key(&***key)
                && self.root_of(key).is_listed(key)
                && self.root_of(key).storage.exists(key)
        };
        let mut seen = BTreeSet::new();
        !keys.iter().filter(is_new).all(|key| seen.insert(self.root_of(key).storage.identity(key)))
    }

    fn read_again(&mut self, key: Arc<Path>) {
        if !self.overlays.contains_key(&key) {
            let root = self.root_of(&key);
            let is_there =
                root.is_listed(&key) && (root.storage.exists(&key) || root.storage.is_link(&key));
            let file = is_there.then(|| self.read_stored(&key)).flatten();
            self.set_file(key, file);
        }
    }

    fn set_file(&mut self, key: Arc<Path>, file: Option<ProjectFile>) {
        match file {
            Some(file) => self.files.insert(key, file),
            None => self.files.remove(&key),
        };
    }

    /// `None` for a file that is not Muster's.
    fn read_stored(&self, path: &Path) -> Option<ProjectFile> {
        let super::Root { storage, layout, from_mod, .. } = self.root_of(path);
        let source = LazyCell::new(|| storage.read_text(path));
        if layout.is_content(storage, path, self.schema(), || source.as_ref().ok().cloned()) {
            return Some(ProjectFile::Content(match (&*source, self.files.get(path)) {
                (Ok(new), Some(ProjectFile::Content(old)))
                    if old.source == *new
                        && old.definitions.iter().all(|one| one.from_mod == *from_mod) =>
                {
                    Arc::clone(old)
                }
                (Ok(source), _) => self.read_content(path, source),
                (Err(problem), _) => Arc::new(ContentFile::unreadable(path, problem.clone())),
            }));
        }
        if self.reading.scenes && layout.may_be_scene(path) {
            return Some(ProjectFile::Scene(SceneFile::new(None)));
        }
        layout.misnamed(path).map(ProjectFile::Misnamed)
    }

    fn read_overlay(&self, key: &Path, overlay: &Overlay) -> Option<ProjectFile> {
        match overlay {
            Overlay::Text(source) => match kind_of(&source.path, || Some(Arc::clone(source)))? {
                FileKind::Archetype => Some(ProjectFile::Content(self.read_content(key, source))),
                FileKind::Scene => {
                    Some(ProjectFile::Scene(SceneFile::new(Some(Arc::clone(source)))))
                }
                FileKind::Schema => None,
            },
            Overlay::Content(file) => Some(ProjectFile::Content(Arc::clone(file))),
            Overlay::Deleted => None,
        }
    }

    fn read_content(&self, key: &Path, source: &Arc<SourceFile>) -> Arc<ContentFile> {
        Arc::new(read_content(
            source,
            self.schema(),
            self.reading.notes(self.root_of(key).from_mod.as_ref()),
        ))
    }

    fn update_library(&mut self) {
        let (mut definitions, mut problems) =
            (Vec::with_capacity(self.files.len()), self.notices.clone());
        // A file that is open by itself needs no assets folder.
        let counts = |root: &&super::Root| {
            self.overlays.is_empty()
                || root.from_mod.is_some()
                || root.storage.exists(root.folder())
        };
        problems.extend(
            self.roots.iter().filter(counts).flat_map(|root| root.listing.problems.iter().cloned()),
        );
        for file in self.files.values() {
            match file {
                ProjectFile::Content(file) => definitions.extend_from_slice(&file.definitions),
                ProjectFile::Misnamed(warning) => problems.push(warning.clone()),
                ProjectFile::Scene(_) => {}
            }
        }
        if self.roots.len() > 1 {
            definitions.sort_by_key(|one| one.from_mod.as_ref().map(|from| from.order));
        }
        self.library = Library::new(self.library.graph().updated(definitions), problems);
    }
}
