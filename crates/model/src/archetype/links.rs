//! Which archetype files extend which. This depends only on their names, paths and `extends`, so
//! most edits leave it as it is.

use super::file::ArchetypeFile;
use foldhash::HashMap;
use muster_syntax::{Code, Diagnostic, Help, Limit, Location, hint};
use std::{path::Path, sync::Arc};

/// Each hint compares with every name, so a flood of slips gets only so many.
const MOST_HINTS: usize = 200;

/// Files are given by their place in the list that was linked.
#[derive(Debug, Default)]
pub(super) struct Links {
    /// The first file of each name.
    pub by_name: HashMap<String, usize>,
    /// For each file, those that it or its children extend.
    pub parents: Vec<Vec<Parent>>,
    /// Each file after those that it extends, unless they are in a cycle.
    pub order: Vec<usize>,
    faults: HashMap<usize, Vec<Fault>>,
    /// The help for each name that is extended but not defined.
    hints: HashMap<String, Help>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Parent {
    pub file: usize,
    /// Which of the heir's dependencies names it.
    pub dependency: usize,
}

/// It has no spans, as those move with every edit.
#[derive(Debug)]
enum Fault {
    DefinedTwice { first: usize, second: usize },
    NoParent { dependency: usize },
    Cycle { dependency: usize, chain: Vec<usize> },
}

impl Links {
    /// The links of `files`. `earlier` has those of `earlier_files`, and is used where it still holds.
    pub fn of(
        files: &[Arc<ArchetypeFile>],
        earlier_files: &[Arc<ArchetypeFile>],
        earlier: &Arc<Self>,
    ) -> Arc<Self> {
        let changed =
            || files.iter().zip(earlier_files).filter(|(new, old)| !Arc::ptr_eq(new, old));
        let same_names = files.len() == earlier_files.len()
            && changed()
                .all(|(new, old)| new.name == old.name && new.source.path == old.source.path);
        if same_names && changed().all(|(new, old)| parent_names(new).eq(parent_names(old))) {
            return Arc::clone(earlier);
        }
        let mut links = Self::default();
        links.index_names(files);
        links.find_parents(files, same_names.then_some(&earlier.hints));
        links.put_in_order();
        Arc::new(links)
    }

    fn index_names(&mut self, files: &[Arc<ArchetypeFile>]) {
        self.by_name.reserve(files.len());
        for (second, file) in files.iter().enumerate() {
            let first = *self.by_name.entry(file.name.clone()).or_insert(second);
            if first != second {
                for index in [first, second] {
                    self.faults
                        .entry(index)
                        .or_default()
                        .push(Fault::DefinedTwice { first, second });
                }
            }
        }
    }

    fn find_parents(
        &mut self,
        files: &[Arc<ArchetypeFile>],
        earlier_hints: Option<&HashMap<String, Help>>,
    ) {
        for (index, heir) in files.iter().enumerate() {
            let mut parents = Vec::new();
            for (dependency, name) in parent_names(heir).enumerate() {
                if let Some(&file) = self.by_name.get(name) {
                    parents.push(Parent { file, dependency });
                    continue;
                }
                self.faults.entry(index).or_default().push(Fault::NoParent { dependency });
                if self.hints.len() < MOST_HINTS && !self.hints.contains_key(name) {
                    let known = earlier_hints.and_then(|hints| hints.get(name)).cloned();
                    self.hints.insert(name.into(), known.unwrap_or_else(|| help_for(name, files)));
                }
            }
            self.parents.push(parents);
        }
    }

    /// Depth first, with a stack of each open file and its next parent.
    fn put_in_order(&mut self) {
        let count = self.parents.len();
        let (mut started, mut done, mut stack) =
            (vec![false; count], vec![false; count], Vec::new());
        for start in 0..count {
            if !std::mem::replace(&mut started[start], true) {
                stack.push((start, 0));
            }
            while let Some((index, next)) = stack.pop() {
                let Some(&Parent { file, dependency }) = self.parents[index].get(next) else {
                    done[index] = true;
                    self.order.push(index);
                    continue;
                };
                stack.push((index, next + 1));
                if !std::mem::replace(&mut started[file], true) {
                    stack.push((file, 0));
                } else if !done[file] {
                    let open = stack.iter().map(|&(open, _)| open).skip_while(|&open| open != file);
                    let chain =
                        [index].into_iter().chain(open).take(Limit::Inheritance.get()).collect();
                    self.faults.entry(index).or_default().push(Fault::Cycle { dependency, chain });
                }
            }
        }
    }

    pub fn has_faults(&self, index: usize) -> bool {
        self.faults.contains_key(&index)
    }

    /// What is wrong with the name of a file, or with what it extends.
    pub fn problems(&self, index: usize, files: &[Arc<ArchetypeFile>]) -> Vec<Diagnostic> {
        let Some(faults) = self.faults.get(&index) else { return Vec::new() };
        let (file, dependencies) = (&files[index], files[index].spec.dependencies());
        let place = |dependency: usize| Location::new(&file.source, dependencies[dependency].1);
        let problem = |fault: &Fault| match *fault {
            Fault::DefinedTwice { first, second } => {
                let [first, second] =
                    [first, second].map(|at| Location::new(&files[at].source, files[at].name_span));
                let message = format!("the archetype `{}` is defined twice", file.name);
                let mut error = Diagnostic::new(Code::Duplicate, message).at(second);
                error
                    .relate(first, "already defined here")
                    .set_help("give one of them another `name`");
                error
            }
            Fault::NoParent { dependency } => {
                let name = &dependencies[dependency].0;
                Diagnostic::new(
                    Code::UnknownArchetype,
                    format!("there is no archetype `{name}` to extend"),
                )
                .at(place(dependency))
                .with_hint(self.hints.get(name).cloned().unwrap_or("check its spelling".into()))
            }
            Fault::Cycle { dependency, ref chain } => {
                let chain: Vec<_> = chain.iter().map(|&at| &*files[at].name).collect();
                let message =
                    format!("`{}` extends itself, in the cycle {}", file.name, chain.join(" -> "));
                let help =
                    "remove one of these `extends`; what they share can go in a base of its own";
                Diagnostic::new(Code::Cycle, message).at(place(dependency)).with_help(help)
            }
        };
        faults.iter().map(problem).collect()
    }
}

fn parent_names(file: &ArchetypeFile) -> impl Iterator<Item = &str> {
    file.spec.dependencies().into_iter().map(|(name, _)| name.as_str())
}

/// What a name that no archetype has was likely meant to be.
pub(super) fn help_for(name: &str, files: &[Arc<ArchetypeFile>]) -> Help {
    let stem = Path::new(name).file_stem();
    if let Some(file) = files.iter().find(|file| file.source.path.file_stem() == stem) {
        return format!("use the archetype's name, `{}`, not the name of its file", file.name)
            .into();
    }
    let names: Vec<_> = files.iter().map(|file| &*file.name).collect();
    hint(name, &names)
        .unwrap_or("check the name, and that its file is in the archetypes folder".into())
}
