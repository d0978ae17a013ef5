//! [`LiveArchetypes`]: archetypes that follow their files, and instances that follow them.

use muster_core::{Adapter, ComponentFactory};
use muster_data::{Diagnostic, Diagnostics, Library, Prefabs};
use std::path::PathBuf;

/// The archetypes of an assets folder, which can be read again while the game runs.
///
/// After a reload, each instance has the fields that changed, the components and children that were
/// added, and not those that were removed. It keeps its overrides and the rest of its state. An
/// archetype with an error, in its own file or an ancestor's, stays as it last was without one.
#[derive(Debug)]
pub struct LiveArchetypes<A: Adapter> {
    factory: ComponentFactory<A>,
    assets: PathBuf,
    library: Library,
    prefabs: Prefabs<A>,
    diagnostics: Diagnostics,
}

/// What a reload did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reloaded {
    /// The archetypes that are new or have changed, by their own file or an ancestor's.
    pub changed: Vec<String>,
    /// How many instances were brought up to date.
    pub instances: usize,
    /// What is wrong with the files now, and what could not be done to an instance.
    pub diagnostics: Diagnostics,
}

impl<A: Adapter> LiveArchetypes<A> {
    /// Reads and compiles the folder. What is wrong with it is in [`diagnostics`](Self::diagnostics).
    pub fn open(assets: impl Into<PathBuf>, factory: &ComponentFactory<A>) -> Self {
        let assets = assets.into();
        let library = Library::open(&assets, factory.registry().schema());
        let (prefabs, refused) = library.recompile(factory, None);
        let diagnostics = library.diagnostics().into_iter().chain(refused).collect();
        Self { factory: factory.clone(), assets, library, prefabs, diagnostics }
    }

    /// The archetypes, for a `SceneLoader`.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// The archetypes, for spawning.
    pub fn prefabs(&self) -> &Prefabs<A> {
        &self.prefabs
    }

    /// What was wrong with the files when they were last read.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// Reads the folder again, and brings the world's instances up to date.
    pub fn reload(&mut self, world: &mut A::World) -> Reloaded {
        self.replace(world, Library::open(&self.assets, self.factory.registry().schema()))
    }

    /// The same, with archetypes that were read elsewhere: on another thread, or from an editor's
    /// unsaved texts.
    pub fn replace(&mut self, world: &mut A::World, mut library: Library) -> Reloaded {
        let [changed, gone] = library.succeed(&self.library);
        let (prefabs, refused) = library.recompile(&self.factory, Some(&self.prefabs));
        self.diagnostics = library.diagnostics().into_iter().chain(refused).collect();
        (self.library, self.prefabs) = (library, prefabs);
        let gone = gone.iter().map(|name| {
            Diagnostic::warning(format!("`{name}` is gone; its instances stay as they are"))
        });
        let Reloaded { instances, diagnostics, .. } = self.refresh(world);
        Reloaded { changed, instances, diagnostics: diagnostics.into_iter().chain(gone).collect() }
    }

    /// Brings instances up to date without reading anything: those of a second world, of a prefab
    /// that was kept from before, or that undo has brought back.
    pub fn refresh(&self, world: &mut A::World) -> Reloaded {
        let (instances, problems) = self.prefabs.refresh(world);
        let diagnostics = self.diagnostics.iter().cloned().chain(problems).collect();
        Reloaded { changed: Vec::new(), instances, diagnostics }
    }
}
