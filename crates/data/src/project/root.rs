//! [`Root`]: the game's assets folder, or a mod's.

use crate::{
    layout::Layout,
    storage::{
        Storage,
        listing::{Listing, is_hidden},
    },
};
use muster_model::Mod;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(Debug, Clone)]
pub(crate) struct Root {
    pub storage: Storage,
    pub layout: Layout,
    pub from_mod: Option<Arc<Mod>>,
    /// The last listing of the folder, without its files.
    pub listing: Arc<Listing>,
}

impl Root {
    pub fn new(storage: Storage, folder: &Path, from_mod: Option<Arc<Mod>>) -> Self {
        Self {
            layout: Layout::of(&storage, folder, from_mod.is_some()),
            storage,
            from_mod,
            listing: Arc::default(),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.layout.assets
    }

    /// Lists the folder again, and returns its files.
    pub(super) fn list(&mut self) -> Vec<PathBuf> {
        let recovered = self.storage.recover(self.folder());
        self.layout = self.layout_now();
        let mut listing = self.layout.list(&self.storage);
        listing.problems.extend(recovered);
        let files = std::mem::take(&mut listing.files);
        self.listing = Arc::new(listing);
        files
    }

    fn layout_now(&self) -> Layout {
        Layout::of(&self.storage, self.folder(), self.from_mod.is_some())
    }

    /// Whether `archetypes/` or `scenes/` has come or gone since the last listing, or a link leads elsewhere.
    pub(super) fn is_rearranged(&self) -> bool {
        self.layout_now() != self.layout
            || self
                .listing
                .links
                .iter()
                .any(|(target, link)| self.storage.identity(link) != *target)
    }

    /// The paths under which a listing could have this file.
    pub(super) fn keys_of(&self, path: &Path) -> Vec<PathBuf> {
        let identity = self.storage.identity(path);
        let through = |(target, link): &(PathBuf, PathBuf)| {
            Some(link.join(identity.strip_prefix(target).ok()?).components().collect())
        };
        let mut keys: Vec<PathBuf> = self.listing.links.iter().filter_map(through).collect();
        // A link that is new, or leads elsewhere now, is known only by its own name.
        if let Some((parent, name)) = path.parent().zip(path.file_name())
            && self.storage.is_link(path)
        {
            keys.extend(
                self.keys_of(parent)
                    .into_iter()
                    .chain([self.storage.identity(parent)])
                    .map(|parent| parent.join(name)),
            );
        }
        keys
    }

    /// Whether a listing would have a file at this path.
    pub(super) fn is_listed(&self, key: &Path) -> bool {
        let is_under = |root: &&Path| {
            key.strip_prefix(root)
                .is_ok_and(|inside| inside.is_relative() && !inside.iter().any(is_hidden))
        };
        self.layout.roots().iter().any(is_under)
            && !self
                .listing
                .repeats
                .iter()
                .chain(&self.layout.mods_folder())
                .any(|left_out| key.starts_with(left_out))
    }

    /// Whether this is or was a link that a listing goes through, or is a folder that it does.
    pub(super) fn changes_the_listing(&self, key: &Path) -> bool {
        let Listing { links, repeats, problems, .. } = &*self.listing;
        let (is_above, is_folder) =
            (|path: &PathBuf| path.starts_with(key), self.storage.is_folder(key));
        links.iter().any(|(target, link)| is_above(link) || is_above(target))
            || repeats.iter().any(is_above)
            || is_folder && self.layout.roots().iter().any(|root| root.starts_with(key))
            || self.is_listed(key) && (is_folder || self.storage.is_link(key))
            // A folder that could not be read may be there now.
            || !problems.is_empty()
    }
}
