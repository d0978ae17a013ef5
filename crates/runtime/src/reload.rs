//! [`LiveArchetypes`]: archetypes that follow their files, and instances that follow them.

use muster_core::{Adapter, ComponentFactory};
use muster_data::{
    __private::{Reading, Storage, Succession},
    Diagnostic, Diagnostics, Library, Prefabs, Project,
};
use muster_syntax::Code;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

/// The archetypes of an assets folder, which can be read again while the game runs.
///
/// After a reload, each instance has the fields that changed, the components and children that were
/// added, and not those that were removed. It keeps its overrides and the rest of its state. An
/// archetype with an error, in its own file or an ancestor's, stays as it last was without one.
#[derive(Debug)]
pub struct LiveArchetypes<A: Adapter> {
    project: Project,
    /// The project's archetypes, and those that are kept from before an error.
    library: Library,
    prefabs: Prefabs<A>,
    /// The archetypes that the engine refuses, and why.
    refused: BTreeMap<String, Diagnostic>,
    diagnostics: Diagnostics,
}

/// What a reload did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reloaded {
    /// The archetypes and records that are new or have changed, by their own file or an ancestor's.
    pub changed: Vec<String>,
    /// How many instances were brought up to date.
    pub instances: usize,
    /// What is wrong with the files now, and what could not be done to an instance.
    pub diagnostics: Diagnostics,
}

impl<A: Adapter> LiveArchetypes<A> {
    /// Reads and compiles the folder. What is wrong with it is in [`diagnostics`](Self::diagnostics).
    pub fn open(assets: impl Into<PathBuf>, factory: &ComponentFactory<A>) -> Self {
        Self::new(
            Project::read(
                Storage::Disk,
                &assets.into(),
                factory.registry().schema(),
                Reading::ARCHETYPES,
            ),
            factory,
        )
    }

    /// The same, for a project that has been read by the factory's schema.
    pub fn new(project: Project, factory: &ComponentFactory<A>) -> Self {
        let (library, mut prefabs) = (project.library().clone(), Prefabs::empty(factory));
        let mut refused = BTreeMap::new();
        match library.is_packed() {
            true => prefabs = Prefabs::of_pack(&library, factory),
            false => refused = prefabs.update(&library, library.keys()),
        }
        let diagnostics =
            library.diagnostics().into_iter().chain(refused.values().cloned()).collect();
        Self { project, library, prefabs, refused, diagnostics }
    }

    /// The archetypes, for a `SceneLoader`.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// The archetypes for spawning, and the records.
    pub fn prefabs(&self) -> &Prefabs<A> {
        &self.prefabs
    }

    /// What was wrong with the files when they were last read.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// Reads the folder again, and brings the world's instances up to date.
    pub fn reload(&mut self, world: &mut A::World) -> Reloaded {
        self.project.reload();
        self.replace(world, self.project.library().clone())
    }

    /// The same, reading only these files, as `Watcher::take_changed_paths` gives them. The rest of the folder
    /// costs next to nothing.
    pub fn reload_files<P: AsRef<Path>>(
        &mut self,
        world: &mut A::World,
        paths: impl IntoIterator<Item = P>,
    ) -> Reloaded {
        self.project.reload_files(paths);
        self.replace(world, self.project.library().clone())
    }

    /// The same, with archetypes that were read elsewhere: on another thread, or from an editor's
    /// unsaved texts.
    pub fn replace(&mut self, world: &mut A::World, library: Library) -> Reloaded {
        let (changed, gone) = self.take_in(library);
        let Reloaded { instances, diagnostics, .. } = self.refresh(world);
        Reloaded { changed, instances, diagnostics: diagnostics.into_iter().chain(gone).collect() }
    }

    /// The part of that which needs no world. Returns what has changed, and a warning for each that is gone.
    #[doc(hidden)]
    pub fn take_in(&mut self, mut library: Library) -> (Vec<String>, Vec<Diagnostic>) {
        let Succession { changed, gone } = library.succeed(&self.library);
        let stale: BTreeSet<&str> =
            changed.iter().chain(&gone).chain(self.refused.keys()).map(String::as_str).collect();
        self.refused = self.prefabs.update(&library, stale);
        self.diagnostics =
            library.diagnostics().into_iter().chain(self.refused.values().cloned()).collect();
        self.library = library;
        let gone = gone.iter().filter(|name| self.library.path_of(name).is_none()).map(|name| {
            Diagnostic::new(
                Code::UnknownArchetype,
                format!("`{name}` is gone; its instances stay as they are"),
            )
            .into_warning()
        });
        (changed, gone.collect())
    }

    #[doc(hidden)]
    pub fn bind_handles(&mut self, loader: &mut dyn std::any::Any) {
        self.prefabs.bind_handles(loader);
    }

    /// Brings instances up to date without reading anything: those of a second world, or of a prefab
    /// that was kept from before.
    pub fn refresh(&self, world: &mut A::World) -> Reloaded {
        let (instances, problems) = self.prefabs.refresh(world);
        let diagnostics = self.diagnostics.iter().cloned().chain(problems).collect();
        Reloaded { changed: Vec::new(), instances, diagnostics }
    }
}
