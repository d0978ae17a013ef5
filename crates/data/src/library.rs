//! [`Library`]: archetypes, checked together.

use foldhash::{HashMap, HashSet};
use muster_core::Schema;
use muster_model::{Archetype, ArchetypeFile, ArchetypeGraph, Notes, Provenance};
use muster_syntax::{Diagnostic, Diagnostics, SourceFile};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

/// The archetypes of a project, checked against a [`Schema`]. It needs no linked component.
///
/// ```
/// # use muster::{Library, Hecs, hecs::World};
/// # use muster_components::*;
/// let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
/// let text = r#"Archetype(components: { "HealthComponent": (max_health: 80.0) })"#;
/// let library = Library::from_texts([("Orc.ron", text)], factory.registry().schema());
/// let orc = library.compile(&factory)?.spawn(&mut world, "Orc")?;
/// assert_eq!(world.get::<&HealthComponent>(orc)?.max_health, 80.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Library {
    graph: ArchetypeGraph,
    /// After a reload: the archetypes that have errors now, as they last were without, and their files.
    last_good: HashMap<String, (Arc<Archetype>, PathBuf)>,
    /// What is wrong with the folder rather than with a file.
    problems: Vec<Diagnostic>,
}

/// The names of the archetypes in which a library differs from the one before it.
#[derive(Debug, Default)]
pub struct Succession {
    /// New or changed, by their own file or an ancestor's.
    pub changed: Vec<String>,
    /// Those that no file has now.
    pub gone: Vec<String>,
}

impl Library {
    /// Like [`open`](Self::open), for texts in memory, each with the path that messages should show.
    pub fn from_texts<P: Into<PathBuf>, T: Into<String>>(
        texts: impl IntoIterator<Item = (P, T)>,
        schema: &Schema,
    ) -> Self {
        let read = |(path, text)| {
            Arc::new(ArchetypeFile::read(
                &SourceFile::new(path, text),
                schema,
                &mut Notes::default(),
            ))
        };
        Self::new(
            ArchetypeGraph::new(Arc::new(schema.clone()), texts.into_iter().map(read).collect()),
            Vec::new(),
        )
    }

    pub(crate) fn new(graph: ArchetypeGraph, problems: Vec<Diagnostic>) -> Self {
        Self { graph, last_good: HashMap::default(), problems }
    }

    #[doc(hidden)]
    pub fn graph(&self) -> &ArchetypeGraph {
        &self.graph
    }

    /// Every error and warning of every file.
    pub fn diagnostics(&self) -> Diagnostics {
        self.graph.diagnostics().chain(&self.problems).cloned().collect()
    }

    /// Those of one archetype's file, and of the files that it extends.
    pub fn diagnostics_of(&self, name: &str) -> Diagnostics {
        self.graph.diagnostics_of(name)
    }

    /// The names of the archetypes, in the order of their files' paths.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.graph.files().iter().map(|file| &*file.name)
    }

    /// Those, and the ones that are only kept from before a reload.
    pub(crate) fn all_names(&self) -> impl Iterator<Item = &str> {
        self.names().chain(self.last_good.keys().map(String::as_str))
    }

    /// The file of an archetype.
    pub fn path_of(&self, name: &str) -> Option<&Path> {
        Some(&self.graph.file(name)?.source.path)
    }

    /// The archetype with its inheritance resolved, which is done once.
    pub fn get(&self, name: &str) -> Result<Arc<Archetype>, Diagnostics> {
        self.find(name)
            .map_or_else(|| self.graph.get(name).map_err(|why| self.explained(name, why)), Ok)
    }

    /// The same, with no account of why there is none.
    #[doc(hidden)]
    pub fn find(&self, name: &str) -> Option<Arc<Archetype>> {
        self.last_good
            .get(name)
            .map(|(archetype, _)| Arc::clone(archetype))
            .or_else(|| self.graph.find(name))
    }

    /// Every value of the resolved archetype, with the file and line that it came from.
    pub fn provenance(&self, name: &str) -> Result<Vec<Provenance>, Diagnostics> {
        self.graph.provenance(name).map_err(|why| self.explained(name, why))
    }

    /// If no file has the name, a problem of the folder may be why.
    fn explained(&self, name: &str, why: Diagnostics) -> Diagnostics {
        let of_folder = self.problems.iter().filter(|_| self.graph.file(name).is_none());
        of_folder.cloned().chain(why).collect()
    }

    /// The names of the archetypes whose file or ancestors are not the same in the two libraries.
    #[doc(hidden)]
    pub fn differs_from(&self, other: &Self) -> BTreeSet<String> {
        let files = self
            .graph
            .files_not_as_in(&other.graph)
            .chain(other.graph.files_not_as_in(&self.graph));
        files.map(|file| file.name.clone()).collect()
    }

    /// Takes over from `earlier` each archetype that is unchanged, and each that is broken here.
    #[doc(hidden)]
    pub fn succeed(&mut self, earlier: &Self) -> Succession {
        // A file that is cut off may have lost its `name` too.
        let broken: HashSet<&Path> =
            self.graph.broken_files().map(|file| &*file.source.path).collect();
        let is_unreadable = self.problems.iter().any(Diagnostic::is_error);
        let touched =
            earlier.graph.files_not_as_in(&self.graph).map(|file| (&file.name, &file.source.path));
        let kept = earlier.last_good.iter().map(|(name, (_, path))| (name, path));
        let (mut unchanged, mut last_good, mut gone) =
            (HashMap::default(), HashMap::default(), Vec::new());
        for (name, path) in touched.chain(kept) {
            let Some(old) = earlier.find(name) else { continue };
            match self.graph.find(name) {
                Some(new) if new.means_the_same(&old) => _ = unchanged.insert(name.clone(), old),
                Some(_) => {}
                None if self.graph.file(name).is_some()
                    || is_unreadable
                    || broken.contains(&**path) =>
                {
                    last_good.insert(name.clone(), (old, path.clone()));
                }
                None => gone.push(name.clone()),
            }
        }
        let touched = self.graph.files_not_as_in(&earlier.graph).map(|file| &file.name);
        let changed = touched
            .filter(|name| !unchanged.contains_key(*name) && self.graph.find(name).is_some())
            .cloned()
            .collect();
        unchanged.into_values().for_each(|old| self.graph.adopt(old));
        self.last_good = last_good;
        Succession { changed, gone }
    }
}
