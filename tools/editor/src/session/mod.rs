//! [`Session`]: what is being edited, and all that can be done to it. It draws nothing.

pub mod archetypes;
pub mod commands;
pub mod dialog;
mod disk;
mod level;
pub mod outline;
mod saving;
mod selection;

pub use selection::Selection;

use archetypes::Archetypes;
use dialog::Dialog;
use level::Level;
use muster::{ComponentFactory, Diagnostic, Diagnostics, Hecs, hecs::Entity};
use outline::Outline;
use std::path::{Path, PathBuf};

pub struct Session {
    pub assets: PathBuf,
    pub archetypes: Archetypes,
    pub level: Level,
    pub outline: Outline,
    pub selection: Selection,
    pub dialog: Option<Dialog>,
    /// Why the last thing that the user asked for was not done.
    pub failure: Vec<Diagnostic>,
    pub status: String,
    /// The user has been asked about unsaved work, and the window may close.
    pub quitting: bool,
    /// Counts the scenes that have been shown, so that a panel can forget the one before.
    pub scenes_shown: u64,
    /// The selection is to be scrolled to.
    pub reveal: bool,
    /// To be brought into view: one entity, or all.
    pub framing: Option<Option<Entity>>,
}

impl Session {
    pub fn new(assets: PathBuf, mods: &[PathBuf], factory: &ComponentFactory<Hecs>) -> Self {
        Self {
            archetypes: Archetypes::open(&assets, mods, factory),
            level: Level::empty(factory),
            outline: Outline::new(factory),
            selection: Selection::Nothing,
            dialog: None,
            failure: Vec::new(),
            status: String::new(),
            quitting: false,
            scenes_shown: 0,
            reveal: false,
            framing: Some(None),
            assets,
        }
    }

    /// Opens a scene in place of the one that is open, without asking. An error changes nothing.
    pub fn open(&mut self, scene: &Path) -> Result<(), Diagnostics> {
        self.show_level(Level::open(
            scene,
            self.level.history.factory(),
            self.archetypes.library(),
        )?);
        self.status = format!("Opened {}", scene.display());
        Ok(())
    }

    fn show_level(&mut self, level: Level) {
        (self.level, self.selection, self.framing) = (level, Selection::Nothing, Some(None));
        self.scenes_shown += 1;
        self.outline.invalidate();
    }

    /// Takes in the files that another program has changed.
    pub fn reload(&mut self, paths: &[PathBuf]) {
        let changed = self.archetypes.reload(paths, &mut self.level.world);
        if !changed.is_empty() {
            self.status = format!("Reloaded {}", changed.join(", "));
            self.outline.invalidate();
        }
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.level.is_unsaved() || self.archetypes.unsaved().next().is_some()
    }

    pub fn selected_entity(&self) -> Option<Entity> {
        match self.selection {
            Selection::Entity(entity) => Some(self.level.history.current(entity)),
            _ => None,
        }
        .filter(|&entity| self.level.world.contains(entity))
    }

    /// Shows the failure, or clears the one before.
    pub fn attempt<T>(&mut self, outcome: Result<T, impl Into<Diagnostics>>) -> Option<T> {
        self.failure.clear();
        outcome.map_err(|problems| self.failure.extend(problems.into())).ok()
    }
}
