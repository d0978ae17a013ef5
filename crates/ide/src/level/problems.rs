//! What is wrong with a level, by entity and field.

use super::{
    Level,
    row::Row,
    walk::{Part, each_part, references},
};
use muster_core::{EntityId, FieldType, Value};
use muster_model::Subject;
use muster_syntax::{Code, Diagnostic};

#[derive(Debug, Clone)]
pub struct Problem {
    pub entity: EntityId,
    /// The component's place in the schema, and a path in it.
    pub field: Option<(usize, String)>,
    pub diagnostic: Diagnostic,
}

impl Problem {
    pub(super) fn of(entity: EntityId, diagnostic: Diagnostic) -> Self {
        Self { entity, field: None, diagnostic }
    }

    pub(super) fn within(self, component: usize, path: &str) -> Self {
        Self { field: Some((component, path.into())), ..self }
    }
}

impl Level {
    pub(super) fn report(&mut self, problem: Problem) {
        self.problems.entry(problem.entity).or_default().push(problem);
    }

    /// What is wrong with a component's whole value, each with its path.
    pub(super) fn faults(&self, component: usize, value: &Value) -> Vec<(String, Diagnostic)> {
        let mut found = Vec::new();
        each_part(&self.schema, &self.field_type(component), value, &mut |part: &Part<'_>| {
            let mut warn =
                |path: String, problem: Diagnostic| found.push((path, problem.into_warning()));
            if let Some(range) = part.range
                && part.value.as_f64().is_some()
                && !range.contains(part.value)
            {
                let message = format!("{} is outside the range {range}", part.value);
                warn(part.path(), Diagnostic::new(Code::OutOfRange, message));
            }
            if let Some((kind, text)) = part.names.zip(part.value.as_str())
                && let Some(subject) = kind.to(text).as_ref().and_then(Subject::of)
                && subject.key().is_some()
                && let Some(problem) =
                    self.library.graph().reference_problem(&subject, usize::MAX, || None)
            {
                warn(part.path(), problem);
            }
            let FieldType::Named(name) = part.ty else { return };
            for rule in self.schema.find(name).into_iter().flat_map(|ty| &ty.rules) {
                if let Some(breach) = rule.breach(part.value) {
                    let path = [&part.path(), rule.fields().next().unwrap_or_default()].join(".");
                    warn(path.trim_matches('.').into(), Diagnostic::new(Code::BrokenRule, breach));
                }
            }
        });
        found.extend(self.engine.refusals(component, value));
        found
    }

    /// Every problem that the level has as it is now.
    pub fn problems(&self) -> Vec<Problem> {
        self.problems.values().flatten().cloned().chain(self.dangling()).collect()
    }

    /// The references to entities that have been deleted.
    pub(super) fn dangling(&self) -> Vec<Problem> {
        let is_gone = |id: EntityId| {
            !self.nodes.contains_key(&id) && !self.outside.contains_key(&id.to_bits())
        };
        let mut found = Vec::new();
        for &id in &self.referrers {
            for held in &self.nodes[&id].components {
                let mut has_any = false;
                muster_model::each_entity(&held.value, &mut |target| has_any |= is_gone(target));
                if !has_any {
                    continue;
                }
                let all = references(&self.schema, self.type_at(held.index), &held.value);
                for (path, _) in all.into_iter().filter(|(_, target)| is_gone(*target)) {
                    let message =
                        "it refers to an entity that has been deleted, so it will point at nobody";
                    let problem = Diagnostic::new(Code::DanglingReference, message).into_warning();
                    found.push(Problem::of(id, problem).within(held.index, &path));
                }
            }
        }
        found.sort_by_key(|problem| problem.entity);
        found
    }

    /// The labels of the entities that place an archetype, or name it or a record in a field.
    pub(crate) fn users_of(&self, key: &str) -> Vec<String> {
        let is_it =
            |name: &str| self.library.graph().definition(name).is_some_and(|own| own.key == key);
        let uses_it = |row: &Row| {
            let mut found = row.keys.archetype.as_deref().is_some_and(is_it);
            for given in row.given.iter().filter(|given| self.meanings.names_content[given.index]) {
                given.patch.clone().each_name(
                    &self.schema,
                    &self.field_type(given.index),
                    &mut |kind, text| {
                        found |= kind
                            .to(text)
                            .as_ref()
                            .and_then(Subject::of)
                            .and_then(|subject| subject.key())
                            .is_some_and(|name| is_it(&name));
                    },
                );
            }
            found
        };
        let users =
            self.rows.iter().filter(|(_, row)| uses_it(row)).filter_map(|(id, _)| self.node(*id));
        let mut labels = Vec::from_iter(users.map(|node| node.label.clone()));
        labels.sort();
        labels
    }

    /// Such as `Goblin: Health.max`.
    pub fn place_of(&self, problem: &Problem) -> String {
        let label = self.node(problem.entity).map_or("", |node| &node.label);
        match &problem.field {
            Some((component, path)) if path.is_empty() => {
                format!("{label}: {}", self.type_at(*component).name)
            }
            Some((component, path)) => format!("{label}: {}.{path}", self.type_at(*component).name),
            None => label.into(),
        }
    }

    /// The problems that would keep the game from loading it.
    pub(crate) fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.problems.values().flatten().filter(|problem| problem.diagnostic.is_error())
    }

    /// The problems of an entity that an edit may not cause.
    pub(super) fn refusals(&self, id: EntityId) -> Vec<Diagnostic> {
        let all = self.problems.get(&id).into_iter().flatten().map(|problem| &problem.diagnostic);
        all.filter(|one| {
            one.is_error()
                || [Code::BrokenRule, Code::OutOfRange, Code::Refused].contains(&one.kind())
        })
        .cloned()
        .collect()
    }
}
