//! Which definitions extend or patch which. This depends only on their names, paths and `extends`, so
//! most edits leave it as it is.

use super::{
    definition::Definition,
    table::{NameTable, Wanted},
};
use crate::names::key_of;
use foldhash::HashMap;
use muster_syntax::{Code, Diagnostic, Limit};
use std::sync::Arc;

/// Definitions are given by their place in the list that was linked.
#[derive(Debug, Default)]
pub(super) struct Links {
    pub names: NameTable,
    /// For each definition, those that it or its children extend, and then its patches.
    pub parents: Vec<Vec<Parent>>,
    /// The patches of each definition that has any, in the order in which they apply.
    pub patches: HashMap<usize, Vec<usize>>,
    /// Each definition after its parents, unless they are in a cycle.
    pub order: Vec<usize>,
    faults: HashMap<usize, Vec<Fault>>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Parent {
    pub index: usize,
    /// Which of the heir's dependencies names it; `None` for a patch.
    pub dependency: Option<usize>,
}

/// It has no spans, as those move with every edit.
#[derive(Debug)]
enum Fault {
    DefinedTwice {
        first: usize,
        second: usize,
    },
    /// `other` has that alias too, or has it as its name.
    AliasTaken {
        alias: usize,
        other: usize,
    },
    /// The parent is not there, or is called by an alias.
    ParentName {
        dependency: usize,
    },
    TargetName,
    Cycle {
        dependency: Option<usize>,
        chain: Vec<usize>,
    },
}

impl Links {
    /// The links of `all`. `earlier` has those of `earlier_all`, and is used if it still holds.
    pub fn of(
        all: &[Arc<Definition>],
        earlier_all: &[Arc<Definition>],
        earlier: &Arc<Self>,
    ) -> Arc<Self> {
        let is_same = |(new, old): (&Arc<Definition>, &Arc<Definition>)| {
            Arc::ptr_eq(new, old) || new.is_named_as(old) && parent_names(new).eq(parent_names(old))
        };
        if all.len() == earlier_all.len() && all.iter().zip(earlier_all).all(is_same) {
            return Arc::clone(earlier);
        }
        let mut links = Self::default();
        links.index_names(all);
        links.find_parents(all);
        links.find_targets(all);
        links.put_in_order();
        Arc::new(links)
    }

    fn fault(&mut self, index: usize, fault: Fault) {
        self.faults.entry(index).or_default().push(fault);
    }

    fn index_names(&mut self, all: &[Arc<Definition>]) {
        self.names.by_name.reserve(all.len());
        let named = || all.iter().enumerate().filter(|(_, one)| !one.is_patch);
        for (second, one) in named() {
            let first = *self.names.by_name.entry(one.key.clone()).or_insert(second);
            if first != second {
                self.fault(second, Fault::DefinedTwice { first, second });
                // A mod's mistake does not break the game's own.
                if all[first].order() == one.order() {
                    self.fault(first, Fault::DefinedTwice { first, second });
                }
            }
        }
        for (index, one) in named() {
            for (alias, (name, _)) in one.aliases.iter().enumerate() {
                let key = key_of(one.kind.as_deref(), name);
                let owner = self.names.by_name.get(&key).copied();
                let first = *self.names.by_alias.entry(key).or_insert(index);
                if let Some(other) = owner.or((first != index).then_some(first)) {
                    self.fault(index, Fault::AliasTaken { alias, other });
                }
            }
        }
    }

    fn find_parents(&mut self, all: &[Arc<Definition>]) {
        for (heir, one) in all.iter().enumerate() {
            let mut parents = Vec::new();
            for (dependency, key) in parent_names(one).enumerate() {
                let found = self.names.find(Wanted::by(one, key), all);
                parents.extend(found.map(|index| Parent { index, dependency: Some(dependency) }));
                if found.is_none_or(|index| all[index].key != key) {
                    self.fault(heir, Fault::ParentName { dependency });
                }
            }
            self.parents.push(parents);
        }
    }

    fn find_targets(&mut self, all: &[Arc<Definition>]) {
        let mut patches = Vec::from_iter(
            (0..all.len()).filter(|&index| all[index].is_patch && !all[index].name.is_empty()),
        );
        patches.sort_by_key(|&index| all[index].order());
        for index in patches {
            let found = self.names.find(Wanted::by(&all[index], &all[index].key), all);
            if let Some(target) = found {
                self.parents[target].push(Parent { index, dependency: None });
                self.patches.entry(target).or_default().push(index);
            }
            if found.is_none_or(|target| all[target].key != all[index].key) {
                self.fault(index, Fault::TargetName);
            }
        }
    }

    /// Depth first, with a stack of each open definition and its next parent.
    fn put_in_order(&mut self) {
        let count = self.parents.len();
        let (mut started, mut done, mut stack) =
            (vec![false; count], vec![false; count], Vec::new());
        for start in 0..count {
            if !std::mem::replace(&mut started[start], true) {
                stack.push((start, 0));
            }
            while let Some((index, next)) = stack.pop() {
                let Some(&Parent { index: parent, dependency }) = self.parents[index].get(next)
                else {
                    done[index] = true;
                    self.order.push(index);
                    continue;
                };
                stack.push((index, next + 1));
                if !std::mem::replace(&mut started[parent], true) {
                    stack.push((parent, 0));
                } else if !done[parent] {
                    let open =
                        stack.iter().map(|&(open, _)| open).skip_while(|&open| open != parent);
                    let chain =
                        [index].into_iter().chain(open).take(Limit::Inheritance.get()).collect();
                    self.fault(index, Fault::Cycle { dependency, chain });
                }
            }
        }
    }

    pub fn has_faults(&self, index: usize) -> bool {
        self.faults.contains_key(&index)
    }

    /// What is wrong with the names of a definition, or with what it extends or patches.
    pub fn problems(&self, index: usize, all: &[Arc<Definition>]) -> Vec<Diagnostic> {
        let Some(faults) = self.faults.get(&index) else { return Vec::new() };
        let (one, dependencies) = (&all[index], all[index].spec.dependencies());
        let about_name = |key: &str, span, purpose| {
            let (problem, help) = self.names.problem(Wanted::by(one, key), purpose, all)?;
            Some(problem.at(one.locate(span)).with_hint(help))
        };
        let problem = |fault: &Fault| match *fault {
            Fault::DefinedTwice { first, second } => Some(defined_twice(&all[first], &all[second])),
            Fault::AliasTaken { alias, other } => Some(alias_taken(one, alias, &all[other])),
            Fault::ParentName { dependency } => {
                about_name(&dependencies[dependency].0, dependencies[dependency].1, " to extend")
            }
            Fault::TargetName => about_name(&one.key, one.name_span, " to patch"),
            Fault::Cycle { dependency, ref chain } => {
                let chain: Vec<_> = chain.iter().map(|&at| &*all[at].name).collect();
                let message =
                    format!("`{}` extends itself, in the cycle {}", one.name, chain.join(" -> "));
                let help = "remove one of these `extends`, which may be a child's; what they share can go in a base of its own";
                let at = one.locate(
                    dependency.map_or(one.name_span, |dependency| dependencies[dependency].1),
                );
                Some(Diagnostic::new(Code::Cycle, message).at(at).with_help(help))
            }
        };
        faults.iter().filter_map(problem).collect()
    }
}

fn defined_twice(first: &Definition, second: &Definition) -> Diagnostic {
    let message = format!(
        "the {} `{}` is defined twice",
        first.kind.as_deref().unwrap_or("archetype"),
        first.name
    );
    let help = match first.order() == second.order() {
        true => "give one of them another `name`".into(),
        false => format!(
            "to change it, write `Patch(target: {:?}, …)`; otherwise give this another `name`",
            first.name
        ),
    };
    let mut error = Diagnostic::new(Code::Duplicate, message).at(second.locate(second.name_span));
    error.relate(first.locate(first.name_span), "already defined here").set_help(help);
    error
}

fn alias_taken(one: &Definition, alias: usize, other: &Definition) -> Diagnostic {
    let (alias, span) = &one.aliases[alias];
    let mut problem = match other.name == *alias {
        true => Diagnostic::new(
            Code::Duplicate,
            format!("`{alias}` is a real name too, which wins over this alias"),
        )
        .into_warning()
        .with_help(
            "old files that have the name get that one now; rename it, or delete this alias",
        ),
        false => Diagnostic::new(
            Code::Duplicate,
            format!("`{alias}` is an alias of `{}` too", other.name),
        )
        .with_help("delete one of the two"),
    };
    problem.relate(other.name_place(), "which is defined here");
    problem.at(one.locate(*span))
}

fn parent_names(one: &Definition) -> impl Iterator<Item = &str> {
    one.spec.dependencies().into_iter().map(|(name, _)| name.as_str())
}
