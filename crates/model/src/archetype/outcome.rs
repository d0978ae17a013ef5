//! Checking one definition against those that it depends on.

use super::{Archetype, definition::Definition, graph::ArchetypeGraph, table::wanting};
use crate::{
    check::notes::Subject,
    patch::{Change, Edit, Patch},
};
use muster_core::{FieldType, Value};
use muster_syntax::{Code, Diagnostic, Diagnostics, Limit, Location, SourceFile};
use std::sync::{Arc, OnceLock};

/// What holds for one definition, as long as it, its ancestors and the names that it uses stay as they are.
#[derive(Debug, Clone, Default)]
pub(super) struct Outcome {
    /// Whether it and all that it extends are free of errors, broken rules aside.
    pub is_sound: bool,
    /// Its merged values break a rule. An heir's need not, and an edit may mend it.
    pub breaks_a_rule: bool,
    needs_resolving: bool,
    /// The length of its longest chain of `extends`.
    pub depth: usize,
    /// The problems that its text does not show by itself.
    pub problems: Vec<Diagnostic>,
    /// The texts that those point into.
    pub sources: Vec<Arc<SourceFile>>,
    /// A field of it names something that is not there, or names it by an alias.
    pub has_wrong_names: bool,
    /// In the second case, the definition with today's names. Inherited lists and maps then merge by those.
    pub respelt: Option<Definition>,
    pub resolved: OnceLock<Arc<Archetype>>,
}

impl ArchetypeGraph {
    /// What is wrong with a field's reference to an archetype or a record. It may mean those of the mods up to `order`.
    pub fn reference_problem(
        &self,
        subject: &Subject,
        order: usize,
        at: impl FnOnce() -> Option<Location>,
    ) -> Option<Diagnostic> {
        let (names, all) = (&self.links.names, self.definitions());
        let (problem, help) = wanting(subject, order, |wanted| {
            match names.find(wanted, all).map(|index| &all[index]) {
                Some(found) if found.is_abstract => {
                    let problem = Diagnostic::new(
                        Code::Abstract,
                        format!("`{}` is abstract, so a field cannot name it", found.name),
                    );
                    Some((problem, "name something that extends it".into()))
                }
                _ => names.problem(wanted, "", all),
            }
        })??;
        Some(at().into_iter().fold(problem, Diagnostic::at).with_hint(help))
    }

    /// What is wrong with the names that the fields of a resolved archetype have, as they may after a setting.
    pub fn wrong_names(&self, archetype: &Archetype) -> Vec<Diagnostic> {
        let (schema, mut found) = (self.schema(), Vec::new());
        for (name, value) in archetype.entities().iter().flat_map(|entity| &entity.components) {
            let ty = FieldType::Named(name.clone());
            Patch::from_value(schema, &ty, value).each_name(schema, &ty, &mut |kind, text| {
                let subject = kind.to(text).as_ref().and_then(Subject::of);
                found.extend(
                    subject
                        .and_then(|subject| self.reference_problem(&subject, usize::MAX, || None)),
                );
            });
        }
        found
    }

    pub(super) fn has_right_names(&self, one: &Definition) -> bool {
        let (names, all) = (&self.links.names, self.definitions());
        let is_right = |subject| {
            wanting(subject, one.order(), |wanted| {
                names
                    .find(wanted, all)
                    .is_some_and(|index| all[index].key == wanted.key && !all[index].is_abstract)
            })
        };
        self.is_partial || one.references.iter().all(|(_, subject)| is_right(subject) == Some(true))
    }

    fn respelt(&self, one: &Definition) -> Definition {
        let (mut respelt, schema, all) = (one.clone(), self.schema(), self.definitions());
        respelt.spec.each_patch(&mut |index, patch| {
            patch.each_name(
                schema,
                &FieldType::Named(schema.types()[index].name.clone()),
                &mut |kind, text| {
                    let subject = kind.to(text).as_ref().and_then(Subject::of);
                    if let Some(found) = subject.and_then(|subject| {
                        wanting(&subject, one.order(), |wanted| self.links.names.find(wanted, all))?
                    }) {
                        text.clone_from(&all[found].name);
                    }
                },
            );
        });
        respelt
    }

    /// An error for each key that a map has by two of its names.
    fn keys_given_twice(&self, respelt: &mut Definition) -> Vec<Diagnostic> {
        let (source, mut found) = (Arc::clone(&respelt.source), Vec::new());
        let mut check = |patch: &Patch| {
            let (Change::Items(entries) | Change::Edit(Edit { append: entries, .. })) =
                &patch.change
            else {
                return;
            };
            let mut seen = foldhash::HashMap::default();
            for key in entries.iter().filter_map(|entry| entry.key.as_ref()) {
                if let Change::Set(Value::String(name)) = &key.change
                    && let Some(first) = seen.insert(name, key.place())
                {
                    let mut problem = Diagnostic::new(
                        Code::Duplicate,
                        format!("the key `{name}` is given twice, once by an old name"),
                    );
                    problem
                        .relate(Location::new(&source, first), "first given here")
                        .set_help("keep one of the two");
                    found.push(problem.at(Location::new(&source, key.place())));
                }
            }
        };
        respelt.spec.each_patch(&mut |_, patch| patch.walk(&mut check));
        found
    }

    /// Its parents have their outcomes, unless it is in a cycle with them.
    pub(super) fn check(&self, index: usize) -> Outcome {
        let (one, links) = (&*self.definitions()[index], &self.links.parents[index]);
        let parents = || links.iter().filter_map(|parent| self.outcome(parent.index));
        let mut outcome = Outcome {
            problems: self.links.problems(index, self.definitions()),
            depth: parents().map(|parent| parent.depth + 1).max().unwrap_or(0),
            needs_resolving: one.needs_resolving || parents().any(|parent| parent.needs_resolving),
            has_wrong_names: !self.has_right_names(one),
            ..Outcome::default()
        };
        if outcome.depth == Limit::Inheritance.get() + 1 {
            let message =
                format!("`{}` extends archetypes more than {} deep", one.name, Limit::Inheritance);
            let at = one.locate(
                links[0].dependency.map_or(one.name_span, |first| one.spec.dependencies()[first].1),
            );
            outcome.problems.push(
                Diagnostic::new(Code::Limit, message)
                    .at(at)
                    .with_help(Limit::Inheritance.help("shorten the chain")),
            );
        }
        if outcome.has_wrong_names {
            let problem = |(span, subject): &_| {
                self.reference_problem(subject, one.order(), || Some(one.locate(*span)))
            };
            outcome.problems.extend(one.references.iter().filter_map(problem));
            let mut respelt = self.respelt(one);
            outcome.problems.extend(self.keys_given_twice(&mut respelt));
            outcome.respelt = Some(respelt);
        }
        outcome.is_sound = !one.problems.iter().chain(&outcome.problems).any(Diagnostic::is_error)
            && parents().all(|parent| parent.is_sound);
        if outcome.is_sound && outcome.needs_resolving && !one.is_patch {
            let found = Diagnostics::from_iter(
                self.resolve_as(index, outcome.respelt.as_ref().unwrap_or(one), false).problems,
            );
            let is_about_a_rule = |problem: &Diagnostic| problem.kind() == Code::BrokenRule;
            outcome.is_sound =
                found.iter().all(|problem| !problem.is_error() || is_about_a_rule(problem));
            outcome.breaks_a_rule = found.iter().any(is_about_a_rule);
            // A warning about an ancestor's text was given, or not, when that was resolved.
            let is_here = |at: &Location| {
                one.holds(at) || self.patches_at(index).any(|patch| patch.holds(at))
            };
            for problem in found
                .into_iter()
                .filter(|problem| problem.is_error() || problem.location().is_some_and(is_here))
            {
                outcome.sources.extend(problem.location().map(|at| Arc::clone(&at.file)));
                outcome.problems.push(self.moved_to_heir(problem, index));
            }
        }
        outcome.sources.extend((!outcome.problems.is_empty()).then(|| Arc::clone(&one.source)));
        outcome
    }

    /// What an abstract parent leaves open is for its heir to settle, so that gets the error.
    fn moved_to_heir(&self, mut problem: Diagnostic, heir: usize) -> Diagnostic {
        let all = self.definitions();
        let is_in_abstract = |at: &Location| {
            self.ancestry_of(vec![heir])
                .into_iter()
                .any(|index| index != heir && all[index].is_abstract && all[index].holds(at))
        };
        let Some(at) = problem.location().filter(|at| is_in_abstract(at)).cloned() else {
            return problem;
        };
        problem.relate(at, "inherited from here");
        problem.at(all[heir].name_place())
    }
}
