//! [`Library`]: a folder of archetypes, checked together.

use super::{Archetype, ArchetypeFile, Provenance, resolve::Resolver};
use crate::{
    Diagnostic, Diagnostics, Limit, Location, assets,
    source::{SourceFile, extension},
    spark,
};
use foldhash::{HashMap, HashSet};
use muster_core::{__private::hint, Schema};
use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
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
#[derive(Debug)]
pub struct Library {
    pub(super) schema: Arc<Schema>,
    files: Vec<ArchetypeFile>,
    by_name: HashMap<String, usize>,
    /// For each file: whether it and all that it extends are free of errors.
    sound: Vec<bool>,
    resolved: Vec<OnceLock<Arc<Archetype>>>,
    /// After a reload: the archetypes that have errors now, as they last were without, and their files.
    pub(super) last_good: HashMap<String, (Arc<Archetype>, PathBuf)>,
    /// What is wrong with the folder rather than with a file.
    problems: Vec<Diagnostic>,
}

impl Library {
    /// Reads the archetypes of an assets folder: those under `archetypes/` in it, or, if there is no
    /// such folder, all of them. Any error in any file fails it, and all are reported.
    pub fn load(assets: impl AsRef<Path>, schema: &Schema) -> Result<Self, Diagnostics> {
        let library = Self::open(assets, schema);
        library.diagnostics().or(library).map(|loaded| loaded.0)
    }

    /// Like [`load`](Self::load), but an error fails only the archetypes that it touches.
    pub fn open(assets: impl AsRef<Path>, schema: &Schema) -> Self {
        let mut problems = Vec::new();
        let files =
            read_files(&assets::archetype_paths(assets.as_ref(), &mut problems), schema, false);
        Self::new(files, schema.clone(), problems)
    }

    /// Like [`open`](Self::open), for texts in memory, each with the path that messages should show.
    pub fn from_texts<P: Into<PathBuf>, T: Into<String>>(
        texts: impl IntoIterator<Item = (P, T)>,
        schema: &Schema,
    ) -> Self {
        let files = texts
            .into_iter()
            .map(|(path, text)| ArchetypeFile::read(SourceFile::new(path, text), schema, false));
        Self::new(files.collect(), schema.clone(), Vec::new())
    }

    pub(crate) fn new(
        files: Vec<ArchetypeFile>,
        schema: Schema,
        problems: Vec<Diagnostic>,
    ) -> Self {
        let count = files.len();
        let resolved = (0..count).map(|_| OnceLock::new()).collect();
        let mut library = Self {
            schema: Arc::new(schema),
            files,
            by_name: HashMap::default(),
            sound: vec![false; count],
            resolved,
            last_good: HashMap::default(),
            problems,
        };
        library.index_names();
        let dependencies = library.link();
        let (mut depths, mut needs_resolving) = (vec![0; count], vec![false; count]);
        for index in library.order(&dependencies) {
            let parents = || dependencies[index].iter().map(|dependency| dependency.0);
            let file = &mut library.files[index];
            depths[index] = parents().map(|parent| depths[parent] + 1).max().unwrap_or(0);
            if depths[index] == Limit::Inheritance.get() + 1 {
                let message = format!(
                    "`{}` extends archetypes more than {} deep",
                    file.name,
                    Limit::Inheritance
                );
                file.problems.push(
                    Diagnostic::error(message)
                        .at(Location::new(&file.source, dependencies[index][0].1))
                        .with_help(Limit::Inheritance.help("shorten the chain")),
                );
            }
            needs_resolving[index] =
                file.needs_resolving || parents().any(|parent| needs_resolving[parent]);
            library.sound[index] = !file.problems.iter().any(Diagnostic::is_error)
                && parents().all(|parent| library.sound[parent]);
            if library.sound[index] && needs_resolving[index] {
                let mut resolver = Resolver::new(&library);
                resolver.resolve(&library.files[index]);
                let found = Diagnostics::from_iter(resolver.problems);
                library.sound[index] = !found.has_errors();
                // A warning about an ancestor's text was given, or not, when that was resolved.
                let file = &mut library.files[index];
                let own = |found: &Diagnostic| {
                    found.is_error()
                        || found.location().is_some_and(|at| Arc::ptr_eq(&at.file, &file.source))
                };
                let found: Vec<_> = found.into_iter().filter(own).collect();
                file.problems.extend(found);
            }
        }
        library
    }

    fn index_names(&mut self) {
        for index in 0..self.files.len() {
            let first = *self.by_name.entry(self.files[index].name.clone()).or_insert(index);
            if first != index {
                let place = |file: &ArchetypeFile| Location::new(&file.source, file.name_span);
                let mut error = Diagnostic::error(format!(
                    "the archetype `{}` is defined twice",
                    self.files[index].name
                ))
                .at(place(&self.files[index]));
                error
                    .relate(place(&self.files[first]), "already defined here")
                    .set_help("give one of them another `name`");
                self.files[first].problems.push(error.clone());
                self.files[index].problems.push(error);
            }
        }
    }

    /// For each file, the files that it extends, and where it says so.
    fn link(&mut self) -> Vec<Vec<(usize, crate::source::Span)>> {
        let (mut all, mut hints) = (Vec::with_capacity(self.files.len()), HashMap::default());
        for index in 0..self.files.len() {
            let (file, mut wanted, mut missing) = (&self.files[index], Vec::new(), Vec::new());
            file.spec.dependencies(&mut wanted);
            let found = wanted.into_iter().filter_map(|(name, span)| {
                let parent = self.by_name.get(name);
                if parent.is_none() {
                    // Each hint compares with every name, so a flood of slips gets only so many.
                    let help = match hints.len() {
                        ..200 => {
                            hints.entry(name.clone()).or_insert_with(|| self.help_for(name)).clone()
                        }
                        _ => "check its spelling".into(),
                    };
                    missing.push(
                        Diagnostic::error(format!("there is no archetype `{name}` to extend"))
                            .at(Location::new(&file.source, *span))
                            .with_help(help),
                    );
                }
                Some((*parent?, *span))
            });
            all.push(found.collect());
            self.files[index].problems.append(&mut missing);
        }
        all
    }

    fn help_for(&self, name: &str) -> String {
        let stem = Path::new(name).file_stem();
        match self.files.iter().find(|file| file.source.path.file_stem() == stem) {
            Some(file) => {
                format!("use the archetype's name, `{}`, not the name of its file", file.name)
            }
            None => hint(name, &self.names().collect::<Vec<_>>())
                .unwrap_or("check the name, and that its file is in the archetypes folder".into()),
        }
    }

    /// The files with each after those that it extends. A cycle is reported with its chain.
    fn order(&mut self, dependencies: &[Vec<(usize, crate::source::Span)>]) -> Vec<usize> {
        let (mut order, mut started, mut done) =
            (Vec::new(), vec![false; self.files.len()], vec![false; self.files.len()]);
        for start in 0..self.files.len() {
            let mut stack = Vec::from_iter(
                (!std::mem::replace(&mut started[start], true)).then_some((start, 0)),
            );
            while let Some((index, next)) = stack.pop() {
                let Some(&(parent, span)) = dependencies[index].get(next) else {
                    done[index] = true;
                    order.push(index);
                    continue;
                };
                stack.push((index, next + 1));
                if !std::mem::replace(&mut started[parent], true) {
                    stack.push((parent, 0));
                } else if !done[parent] {
                    let chain = [index].into_iter().chain(
                        stack.iter().map(|entry| entry.0).skip_while(|&entry| entry != parent),
                    );
                    let chain: Vec<_> = chain
                        .take(Limit::Inheritance.get())
                        .map(|entry| &*self.files[entry].name)
                        .collect();
                    let message = format!(
                        "`{}` extends itself, in the cycle {}",
                        chain[0],
                        chain.join(" -> ")
                    );
                    let error = Diagnostic::error(message)
                        .at(Location::new(&self.files[index].source, span));
                    self.files[index].problems.push(error.with_help("remove one of these `extends`; what they share can go in a base of its own"));
                }
            }
        }
        order
    }

    /// Every error and warning of every file.
    pub fn diagnostics(&self) -> Diagnostics {
        self.files.iter().flat_map(|file| &file.problems).chain(&self.problems).cloned().collect()
    }

    /// Those of one archetype's file, and of the files that it extends.
    pub fn diagnostics_of(&self, name: &str) -> Diagnostics {
        self.ancestry(vec![name])
            .into_iter()
            .flat_map(|file| file.problems.iter().cloned())
            .collect()
    }

    /// The files of these archetypes, and of all that they extend.
    pub(crate) fn ancestry<'a>(&'a self, mut pending: Vec<&'a str>) -> Vec<&'a ArchetypeFile> {
        let (mut seen, mut found) = (HashSet::default(), Vec::new());
        while let Some(name) = pending.pop() {
            if let Some(file) = self.file(name).filter(|_| seen.insert(name)) {
                let mut parents = Vec::new();
                file.spec.dependencies(&mut parents);
                pending.extend(parents.into_iter().map(|parent| &*parent.0));
                found.push(file);
            }
        }
        found
    }

    /// The names of the archetypes, in the order of their files' paths.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| &*file.name)
    }

    /// The file of an archetype.
    pub fn path_of(&self, name: &str) -> Option<&Path> {
        Some(&self.file(name)?.source.path)
    }

    /// The archetype with its inheritance resolved, which is done once.
    pub fn get(&self, name: &str) -> Result<Arc<Archetype>, Diagnostics> {
        if let Some((archetype, _)) = self.last_good.get(name) {
            return Ok(Arc::clone(archetype));
        }
        let index = self.sound_index(name)?;
        Ok(Arc::clone(
            self.resolved[index]
                .get_or_init(|| Arc::new(Resolver::new(self).resolve(&self.files[index]))),
        ))
    }

    /// Takes over from `earlier` each archetype that is unchanged, and each that is broken here.
    /// Returns the names of those that are new or changed, and of those that are gone.
    #[doc(hidden)]
    pub fn succeed(&mut self, earlier: &Self) -> [Vec<String>; 2] {
        let files = earlier.files.iter().map(|file| (&file.name, &file.source.path));
        let (mut unchanged, mut gone) = (HashSet::default(), Vec::new());
        // A file that is cut off may have lost its `name` too.
        let broken = self.files.iter().zip(&self.sound).filter(|file| !file.1);
        let broken: HashSet<_> = broken.map(|file| file.0.source.path.clone()).collect();
        let unreadable = self.problems.iter().any(Diagnostic::is_error);
        for (name, path) in files.chain(earlier.last_good.iter().map(|(name, old)| (name, &old.1)))
        {
            let Ok(old) = earlier.get(name) else { continue };
            match (self.get(name), self.by_name.get(name)) {
                (Ok(new), Some(&index)) => {
                    if (&new.category, &new.entities) == (&old.category, &old.entities) {
                        self.resolved[index] = old.into();
                        unchanged.insert(name);
                    }
                }
                (_, found) if found.is_some() || unreadable || broken.contains(path) => {
                    self.last_good.insert(name.clone(), (old, path.clone()));
                }
                _ => gone.push(name.clone()),
            }
        }
        let sound = self.files.iter().zip(&self.sound).filter(|file| *file.1);
        let changed = sound.map(|file| &file.0.name).filter(|name| !unchanged.contains(name));
        [changed.cloned().collect(), gone]
    }

    /// Every value of the resolved archetype, with the file and line that it came from.
    pub fn provenance(&self, name: &str) -> Result<Vec<Provenance>, Diagnostics> {
        let mut resolver = Resolver::new(self);
        resolver.provenance = Some(Vec::new());
        resolver.resolve(&self.files[self.sound_index(name)?]);
        Ok(resolver.provenance.unwrap_or_default())
    }

    fn sound_index(&self, name: &str) -> Result<usize, Diagnostics> {
        match self.by_name.get(name) {
            Some(&index) if self.sound[index] => Ok(index),
            Some(_) => Err(self.diagnostics_of(name)),
            None => {
                let unknown = Diagnostic::error(format!("there is no archetype `{name}`"))
                    .with_help(self.help_for(name));
                Err(self.problems.iter().cloned().chain([unknown]).collect())
            }
        }
    }

    pub(crate) fn file(&self, name: &str) -> Option<&ArchetypeFile> {
        self.files.get(*self.by_name.get(name)?)
    }

    /// Each use of a component text that reads differently if it is inherited, and whether it is.
    pub(crate) fn inherited_uses(&self) -> Vec<(Location, bool)> {
        let uses = |file| {
            let mut resolver = Resolver::new(self);
            resolver.resolve(file);
            resolver.inherited_uses
        };
        self.files
            .iter()
            .zip(&self.sound)
            .filter(|file| *file.1)
            .flat_map(|file| uses(file.0))
            .collect()
    }

    /// The same files under a schema that differs only in its defaults.
    pub(crate) fn with_defaults_of(&self, schema: Schema) -> Self {
        Self::new(self.files.clone(), schema, Vec::new())
    }
}

pub(crate) fn read_files(
    paths: &[PathBuf],
    schema: &Schema,
    assume_old: bool,
) -> Vec<ArchetypeFile> {
    let read = |path: &PathBuf| match SourceFile::read(path) {
        Ok(source) if extension(path) == "archetype" => spark::archetype::read(source, schema),
        Ok(source) => ArchetypeFile::read(source, schema, assume_old),
        Err(problem) => ArchetypeFile::unreadable(path, problem),
    };
    paths.iter().map(read).collect()
}
