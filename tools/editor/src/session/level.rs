//! The open scene, and the file that it came from.

use muster::{
    ComponentFactory, Diagnostic, Diagnostics, Format, Hecs, History, Instance, Library, Saved,
    SceneLoader, SceneSaver,
    hecs::{Entity, World},
};
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

pub struct Level {
    pub world: World,
    pub history: History<Hecs>,
    /// None for a new scene, and for one in a format that is only read.
    pub path: Option<PathBuf>,
    pub warnings: Vec<Diagnostic>,
    /// The file as it was opened, and its entities in order: where the comments come from.
    original: Option<(PathBuf, Vec<u8>, Vec<Entity>)>,
    /// The file as it was last read or written.
    disk: Option<Vec<u8>>,
    saved_state: u64,
}

impl Level {
    pub fn empty(factory: &ComponentFactory<Hecs>) -> Self {
        let history = History::new(factory);
        Self {
            world: World::new(),
            saved_state: history.state(),
            history,
            path: None,
            warnings: Vec::new(),
            original: None,
            disk: None,
        }
    }

    pub fn open(
        path: &Path,
        factory: &ComponentFactory<Hecs>,
        library: &Library,
    ) -> Result<Self, Diagnostics> {
        let mut level = Self::empty(factory);
        let loaded =
            SceneLoader::new(factory).archetypes(library).load_file(&mut level.world, path)?;
        level.warnings.extend(loaded.warnings);
        if Format::of_path(path).is_some() {
            (level.path, level.disk) = (Some(path.into()), fs::read(path).ok());
            level.original = level.disk.clone().map(|bytes| (path.into(), bytes, loaded.entities));
        }
        Ok(level)
    }

    pub fn name(&self) -> String {
        let name = self.path.as_ref().and_then(|path| path.file_name());
        name.map_or("Untitled".into(), |name| name.to_string_lossy().into())
    }

    pub fn is_unsaved(&self) -> bool {
        self.history.state() != self.saved_state
    }

    /// What writing to `path` would destroy.
    pub fn conflict(&self, path: &Path) -> Option<String> {
        let now = fs::read(path).ok()?;
        match self.path.as_deref() == Some(path) {
            true if self.disk.as_ref() == Some(&now) => None,
            true => Some(super::disk::changed_on_disk(path)),
            false => Some(format!("{} exists already.", path.display())),
        }
    }

    /// A level that places an archetype which is not there cannot be opened.
    pub fn gone_archetypes(&self, library: &Library) -> BTreeSet<String> {
        let placed =
            self.world.iter().filter_map(|one| Instance::of::<Hecs>(&self.world, one.entity()));
        let gone = placed
            .filter(|one| one.index() == 0 && library.path_of(one.archetype().name()).is_none());
        let say = |name: &str| {
            format!(
                "The archetype {name} is gone, so the scene will not open until it is back or its instances are deleted."
            )
        };
        gone.map(|one| say(one.archetype().name())).collect()
    }

    pub fn encode(&self, path: &Path) -> Result<Saved, Diagnostics> {
        let format = Format::required(path)?;
        let mut saver = SceneSaver::new(self.history.factory()).as_level();
        if let Some((path, bytes, entities)) = &self.original {
            let entities = entities.iter().map(|&entity| self.history.current(entity));
            saver = saver.keeping_comments(path, bytes, entities.collect());
        }
        saver.save(&self.world, format)
    }

    /// Takes note that the scene was written to `path`.
    pub fn mark_saved(&mut self, path: &Path, saved: Saved) {
        saved.keep_ids::<Hecs>(&mut self.world);
        (self.path, self.disk) = (Some(path.into()), Some(saved.bytes));
        self.saved_state = self.history.state();
    }
}
