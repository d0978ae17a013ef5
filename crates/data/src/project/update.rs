//! Bringing a project up to date. After any of these it equals one that is read afresh.

use super::{
    Project,
    entry::{Overlay, ProjectFile, SceneFile},
};
use crate::{
    layout::{Layout, kind_of},
    library::Library,
    parallel::on_all_cores,
    storage::listing::{Listing, is_hidden},
};
use muster_model::{ArchetypeFile, Notes};
use muster_syntax::{FileKind, SourceFile};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

impl Project {
    /// Reads these files again: each may be changed, new or gone, under any path that leads to it.
    /// A folder or a link among them stands for everything, as in [`rescan`](Self::rescan).
    pub fn refresh<P: AsRef<Path>>(&mut self, paths: impl IntoIterator<Item = P>) {
        let keys: BTreeSet<PathBuf> =
            paths.into_iter().flat_map(|path| self.keys_of(path.as_ref())).collect();
        let has_moved =
            |(target, link): &(PathBuf, PathBuf)| self.storage.identity(link) != *target;
        if Layout::of(&self.storage, self.assets()) != self.layout
            || self.listing.links.iter().any(has_moved)
            || keys.iter().any(|key| self.changes_the_listing(key))
        {
            return self.rescan();
        }
        for key in keys {
            self.read_again(key.into());
        }
        self.update_library();
    }

    /// Lists the folder and reads every file again, for when it is not known what has changed. An
    /// archetype whose text is the same is not checked again.
    pub fn rescan(&mut self) {
        let recovered = self.storage.recover(self.assets());
        self.layout = Layout::of(&self.storage, self.assets());
        let mut listing = self.storage.list(&self.layout.roots(self.reading.scenes));
        listing.problems.extend(recovered);
        let mut paths = std::mem::take(&mut listing.files);
        paths.retain(|path| !self.overlays.contains_key(&**path));
        let stored =
            on_all_cores(&paths, |path| Some((Arc::from(&**path), self.read_stored(path)?)))
                .into_iter()
                .flatten();
        let overlaid = self
            .overlays
            .keys()
            .filter_map(|key| Some((Arc::clone(key), self.files.get(key)?.clone())));
        self.files = stored.chain(overlaid).collect();
        self.listing = Arc::new(listing);
        self.update_library();
    }

    #[doc(hidden)]
    pub fn overlay_all<'p>(&mut self, overlays: impl IntoIterator<Item = (&'p Path, Overlay)>) {
        for (path, overlay) in overlays {
            let key: Arc<Path> = self.key_of(path).into();
            self.set_file(Arc::clone(&key), self.read_overlay(&overlay));
            self.overlays.insert(key, overlay);
        }
        self.update_library();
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
        let identity = self.storage.identity(path);
        let through = |(target, link): &(PathBuf, PathBuf)| {
            Some(link.join(identity.strip_prefix(target).ok()?).components().collect())
        };
        let mut keys: Vec<PathBuf> = self.listing.links.iter().filter_map(through).collect();
        // A link that is new, or leads elsewhere now, is known only by its own name.
        if let Some((parent, name)) = path.parent().zip(path.file_name())
            && self.storage.is_link(path)
        {
            keys.extend(self.keys_of(parent).into_iter().map(|parent| parent.join(name)));
        }
        keys.extend(self.files.get_key_value(path).map(|(key, _)| key.to_path_buf()));
        keys.push(identity);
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
            .or_else(|| keys.iter().find(|key| self.is_listed(key)));
        key.or(keys.last()).cloned().unwrap_or_default()
    }

    /// Whether a listing would have a file at this path.
    fn is_listed(&self, key: &Path) -> bool {
        let is_under = |root: &&Path| {
            key.strip_prefix(root)
                .is_ok_and(|inside| inside.is_relative() && !inside.iter().any(is_hidden))
        };
        self.layout.roots(self.reading.scenes).iter().any(is_under)
            && !self.listing.repeats.iter().any(|repeat| key.starts_with(repeat))
    }

    /// Whether this is or was a folder or a link that a listing goes through.
    fn changes_the_listing(&self, key: &Path) -> bool {
        let Listing { links, repeats, problems, .. } = &*self.listing;
        let is_above = |path: &PathBuf| path.starts_with(key);
        let mut after = self
            .files
            .range::<Path, _>((std::ops::Bound::Excluded(key), std::ops::Bound::Unbounded));
        let is_folder = self.storage.is_folder(key);
        after.next().is_some_and(|(next, _)| next.starts_with(key))
            || links.iter().any(|(target, link)| is_above(link) || is_above(target))
            || repeats.iter().any(is_above)
            || is_folder && self.layout.roots(self.reading.scenes).iter().any(|root| root.starts_with(key))
            || self.is_listed(key) && (is_folder || self.storage.is_link(key))
            // A folder that could not be read may be there now.
            || !problems.is_empty()
    }

    fn read_again(&mut self, key: Arc<Path>) {
        if !self.overlays.contains_key(&key) {
            let is_there =
                self.is_listed(&key) && (self.storage.exists(&key) || self.storage.is_link(&key));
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
        if self.layout.may_be_archetype(path) {
            let source = self.storage.read_text(path);
            if self.layout.is_archetype(path, || source.as_ref().ok().cloned()) {
                return Some(ProjectFile::Archetype(match (source, self.files.get(path)) {
                    (Ok(new), Some(ProjectFile::Archetype(old))) if old.source == new => {
                        Arc::clone(old)
                    }
                    (Ok(source), _) => self.read_archetype(&source),
                    (Err(problem), _) => Arc::new(ArchetypeFile::unreadable(path, problem)),
                }));
            }
        }
        if self.reading.scenes && self.layout.may_be_scene(path) {
            return Some(ProjectFile::Scene(SceneFile::new(None)));
        }
        self.layout.misnamed(path).map(ProjectFile::Misnamed)
    }

    fn read_overlay(&self, overlay: &Overlay) -> Option<ProjectFile> {
        match overlay {
            Overlay::Text(source) => match kind_of(&source.path, || Some(Arc::clone(source)))? {
                FileKind::Archetype => Some(ProjectFile::Archetype(self.read_archetype(source))),
                FileKind::Scene => {
                    Some(ProjectFile::Scene(SceneFile::new(Some(Arc::clone(source)))))
                }
                FileKind::Schema => None,
            },
            Overlay::Archetype(file) => Some(ProjectFile::Archetype(Arc::clone(file))),
            Overlay::Deleted => None,
        }
    }

    fn read_archetype(&self, source: &Arc<SourceFile>) -> Arc<ArchetypeFile> {
        Arc::new(crate::input::read_archetype(
            source,
            self.schema(),
            Notes::collecting_mentions(self.reading.mentions),
        ))
    }

    fn update_library(&mut self) {
        let (mut archetypes, mut problems) = (Vec::with_capacity(self.files.len()), Vec::new());
        // A file that is open by itself needs no assets folder.
        if self.overlays.is_empty() || self.storage.exists(self.assets()) {
            problems.clone_from(&self.listing.problems);
        }
        for file in self.files.values() {
            match file {
                ProjectFile::Archetype(file) => archetypes.push(Arc::clone(file)),
                ProjectFile::Misnamed(warning) => problems.push(warning.clone()),
                ProjectFile::Scene(_) => {}
            }
        }
        self.library = Library::new(self.library.graph().updated(archetypes), problems);
    }
}
