//! [`ArchetypeGraph`]: archetype files, checked together.

use super::{
    Archetype, Provenance,
    file::ArchetypeFile,
    links::{Links, help_for},
    resolve::{Resolution, Resolver},
};
use foldhash::HashSet;
use muster_core::Schema;
use muster_syntax::{Code, Diagnostic, Diagnostics, Limit, Location};
use std::sync::{Arc, OnceLock};

/// Archetype files with what inheritance makes of them. It never changes: an update makes a new
/// graph, which shares all that the changed files do not touch.
#[derive(Debug, Clone)]
pub struct ArchetypeGraph {
    schema: Arc<Schema>,
    files: Vec<Arc<ArchetypeFile>>,
    links: Arc<Links>,
    /// One for each file, once the graph is made.
    outcomes: Vec<Option<Arc<Outcome>>>,
}

/// What holds for one file, as long as it and its ancestors stay as they are.
#[derive(Debug, Clone, Default)]
struct Outcome {
    /// Whether it and all that it extends are free of errors, broken rules aside.
    is_sound: bool,
    /// Its merged values break a rule. An heir's need not, and an edit may mend it.
    breaks_a_rule: bool,
    needs_resolving: bool,
    /// The length of its longest chain of `extends`.
    depth: usize,
    /// The problems that the file does not show by itself.
    problems: Vec<Diagnostic>,
    resolved: OnceLock<Arc<Archetype>>,
}

impl ArchetypeGraph {
    pub fn new(schema: Arc<Schema>, files: Vec<Arc<ArchetypeFile>>) -> Self {
        Self { schema, files: Vec::new(), links: Arc::default(), outcomes: Vec::new() }
            .updated(files)
    }

    /// The graph of other files. A file is checked again only if it, or an ancestor, is another `Arc`.
    pub fn updated(&self, files: Vec<Arc<ArchetypeFile>>) -> Self {
        let links = Links::of(&files, &self.files, &self.links);
        let outcomes = vec![None; files.len()];
        let mut graph =
            Self { schema: Arc::clone(&self.schema), files, links: Arc::clone(&links), outcomes };
        for &index in &links.order {
            let outcome = graph
                .unchanged_outcome(index, self)
                .unwrap_or_else(|| Arc::new(graph.check(index)));
            graph.outcomes[index] = Some(outcome);
        }
        graph
    }

    /// The graph of `file` and its ancestors alone, as if it had replaced the file of its name.
    pub fn with_only(&self, file: Arc<ArchetypeFile>) -> Self {
        let parents =
            file.spec.dependencies().into_iter().filter_map(|(name, _)| self.index_of(name));
        let ancestors =
            self.ancestry_of(parents.collect()).into_iter().map(|index| &self.files[index]);
        let mut files: Vec<_> =
            ancestors.filter(|other| other.name != file.name).cloned().collect();
        files.insert(0, file);
        self.updated(files)
    }

    /// The same files under a schema that differs only in its defaults.
    pub fn with_defaults_of(&self, schema: Schema) -> Self {
        Self::new(Arc::new(schema), self.files.clone())
    }

    /// The place in `earlier` of the very file that is at `index` here.
    fn index_in(&self, index: usize, earlier: &Self) -> Option<usize> {
        let file = &self.files[index];
        let is_it = |old: &usize| earlier.files.get(*old).is_some_and(|old| Arc::ptr_eq(old, file));
        Some(index).filter(is_it).or_else(|| earlier.index_of(&file.name).filter(is_it))
    }

    fn unchanged_outcome(&self, index: usize, earlier: &Self) -> Option<Arc<Outcome>> {
        let old = self.index_in(index, earlier)?;
        let has_faults = self.links.has_faults(index) || earlier.links.has_faults(old);
        let mut parents = self.links.parents[index].iter().zip(&earlier.links.parents[old]);
        let is_same = !has_faults
            && parents.all(|(new, old)| self.shares_outcome(new.file, earlier, old.file));
        earlier.outcomes[old].as_ref().filter(|_| is_same).cloned()
    }

    fn shares_outcome(&self, index: usize, other: &Self, other_index: usize) -> bool {
        let both = self.outcomes[index].as_ref().zip(other.outcomes[other_index].as_ref());
        both.is_some_and(|(own, other)| Arc::ptr_eq(own, other))
    }

    /// The file's parents have their outcomes, unless it is in a cycle with them.
    fn check(&self, index: usize) -> Outcome {
        let (file, links) = (&self.files[index], &self.links.parents[index]);
        let parents = || links.iter().filter_map(|parent| self.outcomes[parent.file].as_deref());
        let mut problems = self.links.problems(index, &self.files);
        let depth = parents().map(|parent| parent.depth + 1).max().unwrap_or(0);
        if depth == Limit::Inheritance.get() + 1 {
            let message =
                format!("`{}` extends archetypes more than {} deep", file.name, Limit::Inheritance);
            let at = Location::new(&file.source, file.spec.dependencies()[links[0].dependency].1);
            problems.push(
                Diagnostic::new(Code::Limit, message)
                    .at(at)
                    .with_help(Limit::Inheritance.help("shorten the chain")),
            );
        }
        let needs_resolving =
            file.needs_resolving || parents().any(|parent| parent.needs_resolving);
        let mut is_sound = !file.problems.iter().chain(&problems).any(Diagnostic::is_error)
            && parents().all(|parent| parent.is_sound);
        let mut breaks_a_rule = false;
        if is_sound && needs_resolving {
            let found = Diagnostics::from_iter(self.resolve(index, false).problems);
            let is_about_a_rule = |problem: &Diagnostic| problem.kind() == Code::BrokenRule;
            is_sound = found.iter().all(|problem| !problem.is_error() || is_about_a_rule(problem));
            breaks_a_rule = found.iter().any(is_about_a_rule);
            // A warning about an ancestor's text was given, or not, when that was resolved.
            let is_here = |at: &Location| Arc::ptr_eq(&at.file, &file.source);
            problems.extend(
                found
                    .into_iter()
                    .filter(|one| one.is_error() || one.location().is_some_and(is_here)),
            );
        }
        Outcome {
            is_sound,
            breaks_a_rule,
            needs_resolving,
            depth,
            problems,
            resolved: OnceLock::new(),
        }
    }

    fn resolve(&self, index: usize, with_provenance: bool) -> Resolution {
        let file_of = |name: &str| self.file(name).map(Arc::as_ref);
        Resolver::new(&self.schema, &file_of, with_provenance).resolve(&self.files[index])
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    pub fn files(&self) -> &[Arc<ArchetypeFile>] {
        &self.files
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.links.by_name.get(name).copied()
    }

    pub fn file(&self, name: &str) -> Option<&Arc<ArchetypeFile>> {
        self.files.get(self.index_of(name)?)
    }

    fn sound_outcome(&self, index: usize) -> Option<&Outcome> {
        self.outcomes[index].as_deref().filter(|outcome| outcome.is_sound && !outcome.breaks_a_rule)
    }

    /// The length of an archetype's longest chain of `extends`.
    pub fn depth_of(&self, name: &str) -> Option<usize> {
        Some(self.outcomes[self.index_of(name)?].as_ref()?.depth)
    }

    /// The files that have an error, or extend one that has.
    pub fn broken_files(&self) -> impl Iterator<Item = &Arc<ArchetypeFile>> {
        (0..self.files.len())
            .filter(|&index| self.sound_outcome(index).is_none())
            .map(|index| &self.files[index])
    }

    /// The files here that `other` lacks, or for which something is different there.
    pub fn files_not_as_in<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = &'a Arc<ArchetypeFile>> {
        let is_same = |index| {
            self.index_in(index, other).is_some_and(|old| self.shares_outcome(index, other, old))
        };
        (0..self.files.len()).filter(move |&index| !is_same(index)).map(|index| &self.files[index])
    }

    fn problems(&self, index: usize) -> impl Iterator<Item = &Diagnostic> {
        let together = self.outcomes[index].iter().flat_map(|outcome| &outcome.problems);
        self.files[index].problems.iter().chain(together)
    }

    /// Every error and warning of every file.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        (0..self.files.len()).flat_map(|index| self.problems(index))
    }

    /// Those of one archetype's file, and of the files that it extends.
    pub fn diagnostics_of(&self, name: &str) -> Diagnostics {
        let files = self.ancestry_of(Vec::from_iter(self.index_of(name)));
        files.into_iter().flat_map(|index| self.problems(index)).cloned().collect()
    }

    /// Whether an archetype is `family`, or it or a child of it extends that at any remove.
    pub fn is_of_family(&self, name: &str, family: &str) -> bool {
        let ancestry = self.ancestry_of(Vec::from_iter(self.index_of(name)));
        self.index_of(family).is_some_and(|family| ancestry.contains(&family))
    }

    /// These files, and all that they extend.
    fn ancestry_of(&self, mut pending: Vec<usize>) -> Vec<usize> {
        let (mut seen, mut found) = (HashSet::default(), Vec::new());
        while let Some(index) = pending.pop() {
            if seen.insert(index) {
                pending.extend(self.links.parents[index].iter().map(|parent| parent.file));
                found.push(index);
            }
        }
        found
    }

    fn sound(&self, name: &str) -> Result<(usize, &Outcome), Diagnostics> {
        let Some(index) = self.index_of(name) else {
            let unknown =
                Diagnostic::new(Code::UnknownArchetype, format!("there is no archetype `{name}`"));
            return Err(unknown.with_hint(help_for(name, &self.files)).into());
        };
        Ok((index, self.sound_outcome(index).ok_or_else(|| self.diagnostics_of(name))?))
    }

    /// The archetype with its inheritance resolved, which is done once.
    pub fn get(&self, name: &str) -> Result<Arc<Archetype>, Diagnostics> {
        let (index, outcome) = self.sound(name)?;
        Ok(Arc::clone(
            outcome.resolved.get_or_init(|| Arc::new(self.resolve(index, false).archetype)),
        ))
    }

    /// The same, even if it breaks a rule, as it may between two edits.
    pub fn get_despite_rules(&self, name: &str) -> Result<Arc<Archetype>, Diagnostics> {
        let is_only_fault = |&index: &usize| {
            self.outcomes[index]
                .as_ref()
                .is_some_and(|outcome| outcome.is_sound && outcome.breaks_a_rule)
        };
        match self.index_of(name).filter(is_only_fault) {
            Some(index) => Ok(Arc::new(self.resolve(index, false).archetype)),
            None => self.get(name),
        }
    }

    /// [`get`](Self::get), with no account of why there is none.
    pub fn find(&self, name: &str) -> Option<Arc<Archetype>> {
        self.sound_outcome(self.index_of(name)?)?;
        self.get(name).ok()
    }

    /// The same for one look at it: it is resolved again, and not kept.
    pub fn resolve_once(&self, name: &str) -> Option<Archetype> {
        let index = self.index_of(name)?;
        self.sound_outcome(index).map(|_| self.resolve(index, false).archetype)
    }

    /// Makes [`get`](Self::get) give this very `Arc`, which means the same as the archetype of its name.
    pub fn adopt(&mut self, archetype: Arc<Archetype>) {
        if let Some(index) = self.index_of(&archetype.name)
            && let Some(outcome) = &mut self.outcomes[index]
        {
            Arc::make_mut(outcome).resolved = archetype.into();
        }
    }

    /// Every value of the resolved archetype, with the file and line that it came from.
    pub fn provenance(&self, name: &str) -> Result<Vec<Provenance>, Diagnostics> {
        Ok(self.resolve(self.sound(name)?.0, true).provenance)
    }

    /// Each use of a component text that reads differently if it is inherited, and whether it is.
    pub fn inherited_uses(&self) -> Vec<(Location, bool)> {
        let sound = (0..self.files.len()).filter(|&index| self.sound_outcome(index).is_some());
        sound.flat_map(|index| self.resolve(index, false).inherited_uses).collect()
    }
}
