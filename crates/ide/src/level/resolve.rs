//! From rows to [`Node`]s: the entities that a load would give.

use super::{Level, Problem, RESOURCES, row::Row};
use foldhash::{HashMap, HashSet};
use muster_core::{EntityId, Schema, Value};
use muster_data::Library;
use muster_model::{
    Archetype, ArchetypeEntity, Layer, Merger, StableHash, each_entity, linked, unmet,
};
use muster_syntax::{Code, Diagnostic};
use std::{collections::BTreeSet, sync::Arc};

/// An archetype, with its values ready to be shared by its instances.
#[derive(Debug)]
pub(super) struct Base {
    pub archetype: Arc<Archetype>,
    /// For each entity: each component's place in the schema, its value, and whether that refers to an entity.
    pub values: Vec<Vec<(usize, Arc<Value>, bool)>>,
    /// For each entity, the places of its children.
    pub children: Arc<[Vec<usize>]>,
}

impl Base {
    pub fn new(archetype: &Arc<Archetype>, schema: &Schema) -> Self {
        let shared = |(name, value): &(String, Value)| {
            let index = schema.types().element_offset(schema.find(name)?)?;
            Some((index, Arc::new(value.clone()), refers(value)))
        };
        let of_entity =
            |entity: &ArchetypeEntity| entity.components.iter().filter_map(shared).collect();
        let mut children = vec![Vec::new(); archetype.entities().len()];
        for (place, entity) in archetype.entities().iter().enumerate() {
            entity.parent.into_iter().for_each(|parent| children[parent].push(place));
        }
        Self {
            children: children.into(),
            archetype: Arc::clone(archetype),
            values: archetype.entities().iter().map(of_entity).collect(),
        }
    }
}

fn refers(value: &Value) -> bool {
    let mut found = false;
    each_entity(value, &mut |_| found = true);
    found
}

/// One instance.
#[derive(Debug)]
pub(super) struct Family {
    pub archetype: Arc<Archetype>,
    /// For each entity of the archetype, unless the level removes it.
    pub ids: Vec<Option<EntityId>>,
    /// For each of those, the places of its children.
    pub children: Arc<[Vec<usize>]>,
}

#[derive(Debug)]
pub struct Node {
    pub parent: Option<EntityId>,
    /// What it is called in a list.
    pub label: String,
    /// In the schema's order.
    pub components: Vec<Held>,
    pub is_disabled: bool,
    /// The first entity of its unit: the root of its instance, or itself.
    pub(super) unit: EntityId,
    /// Its instance, and its place in that.
    pub(super) member: Option<(Arc<Family>, usize)>,
    /// The children that its archetype gives it.
    pub(super) members: Vec<EntityId>,
}

/// A component of a node.
#[derive(Debug, Clone)]
pub struct Held {
    /// Its place in the schema.
    pub index: usize,
    pub value: Arc<Value>,
    /// What the archetype gives.
    pub base: Option<Arc<Value>>,
    pub is_disabled: bool,
}

impl Node {
    pub fn held(&self, component: usize) -> Option<&Held> {
        self.components.iter().find(|held| held.index == component)
    }

    /// The archetype of the instance that it is a part of.
    pub fn archetype(&self) -> Option<&Arc<Archetype>> {
        self.member.as_ref().map(|(family, _)| &family.archetype)
    }

    /// What that archetype has for it.
    pub fn planned(&self) -> Option<&ArchetypeEntity> {
        self.member.as_ref().map(|(family, place)| &family.archetype.entities()[*place])
    }

    /// Whether it is a child that an archetype gives.
    pub fn is_inherited(&self) -> bool {
        self.member.as_ref().is_some_and(|(_, place)| *place > 0)
    }

    /// The root of its instance.
    pub fn instance(&self) -> Option<EntityId> {
        self.member.as_ref().map(|_| self.unit)
    }
}

pub(super) fn is_called(entity: &ArchetypeEntity, name: &str) -> bool {
    entity.name() == name || entity.old_names().any(|old| old == name)
}

impl Level {
    /// Brings the instances of each archetype that has changed up to date. With other names, one in a field may have come or gone.
    pub(crate) fn follow(
        &mut self,
        library: &Arc<Library>,
        touched: &BTreeSet<String>,
        has_other_names: bool,
    ) {
        self.library = Arc::clone(library);
        let suspects = match has_other_names {
            true => Vec::from_iter(self.bases.keys().cloned()),
            false => touched.iter().chain(&self.irregular).cloned().collect(),
        };
        let mut stale = Vec::new();
        for name in suspects {
            let is_current = |base: &Arc<Base>| {
                library.find(&name).is_some_and(|now| Arc::ptr_eq(&base.archetype, &now))
            };
            if self.bases.get(&name).is_some_and(|base| !base.as_ref().is_ok_and(is_current)) {
                stale.extend(self.bases.remove_entry(&name));
            }
        }
        for (name, old) in &stale {
            let new = self.base(name);
            let shapes = [old, &new].map(|base| {
                Some(Vec::from_iter(
                    base.as_ref().ok()?.archetype.entities().iter().map(|entity| &entity.path),
                ))
            });
            self.structure += u64::from(shapes[0] != shapes[1]);
            self.unsettled.extend(self.instances.get(name).into_iter().flatten());
        }
        if has_other_names {
            let names_any =
                |row: &Row| row.given.iter().any(|given| self.meanings.names_content[given.index]);
            self.unsettled
                .extend(self.rows.iter().filter(|(_, row)| names_any(row)).map(|(id, _)| id));
        }
        self.settle();
    }

    /// Works out the nodes of the rows that have changed.
    pub(super) fn settle(&mut self) {
        if self.unsettled.is_empty() {
            return;
        }
        let mut units = std::mem::take(&mut self.displaced);
        for id in std::mem::take(&mut self.unsettled) {
            units.extend(self.node(id).map(|node| node.unit));
            let above = |id: &EntityId| {
                self.rows.get(id).filter(|row| row.keys.child.is_some()).and_then(|row| row.parent)
            };
            units.extend(std::iter::successors(Some(id), above).last());
        }
        for id in units
            .iter()
            .flat_map(|unit| self.units.remove(unit).unwrap_or_default())
            .collect::<Vec<_>>()
        {
            self.nodes.remove(&id);
            self.problems.remove(&id);
            self.referrers.remove(&id);
            self.with_members.remove(&id);
            self.changed.insert(id);
        }
        for unit in units {
            let is_first = |row: &Arc<Row>| row.keys.child.is_none() || row.parent.is_none();
            if self.rows.get(&unit).is_some_and(is_first) {
                self.resolve_unit(unit);
            }
        }
        self.version += 1;
    }

    pub(super) fn base(&mut self, name: &str) -> Result<Arc<Base>, Diagnostic> {
        if let Some(known) = self.bases.get(name) {
            return known.clone();
        }
        let base =
            self.library.placeable(name).map(|found| Arc::new(Base::new(&found, &self.schema)));
        let base = base.map_err(|why| {
            let cause = why.iter().find(|one| one.is_error()).map(Diagnostic::summary);
            Diagnostic::new(
                Code::UnknownArchetype,
                format!("the archetype `{name}` cannot be placed"),
            )
            .with_help(cause.unwrap_or_default())
        });
        if !base.as_ref().is_ok_and(|base| base.archetype.name() == name) {
            self.irregular.insert(name.into());
        }
        self.bases.entry(name.into()).or_insert(base).clone()
    }

    /// The rows under a parent that name a child of an archetype.
    fn child_rows(&self, parent: EntityId) -> impl Iterator<Item = (EntityId, &str)> {
        let under = self.rows_under.get(&Some(parent)).into_iter().flatten();
        under.filter_map(|(_, id)| Some((*id, self.rows[id].keys.child.as_deref()?)))
    }

    /// The id of each entity of an archetype, in the instance whose root is `root`.
    fn family(&mut self, root: EntityId, base: &Base) -> Family {
        let (planned, mut is_displaced) = (base.archetype.entities(), false);
        let mut ids = vec![None; planned.len()];
        ids[0] = Some(root);
        for (place, children) in
            base.children.iter().enumerate().filter(|(_, children)| !children.is_empty())
        {
            let Some(parent) = ids[place] else { continue };
            let listed = HashMap::from_iter(self.child_rows(parent).map(|(id, name)| (name, id)));
            let removed =
                self.rows.get(&parent).into_iter().flat_map(|row| &row.keys.remove_children);
            let removed = HashSet::from_iter(removed.map(String::as_str));
            for &child in children {
                let names =
                    || [planned[child].name()].into_iter().chain(planned[child].old_names());
                if names().any(|name| removed.contains(name)) {
                    continue;
                }
                ids[child] = names().find_map(|name| listed.get(name).copied()).or_else(|| {
                    // Two branches that override the same child give it the same id, and so mean the same entity.
                    let mut hash = StableHash::of(parent.to_bits()).and(planned[child].name());
                    while self.rows.contains_key(&EntityId::from_bits(hash.id())) {
                        (hash, is_displaced) = (hash.and("taken"), true);
                    }
                    Some(EntityId::from_bits(hash.id()))
                });
            }
        }
        self.displaced.extend(is_displaced.then_some(root));
        Family { archetype: Arc::clone(&base.archetype), children: Arc::clone(&base.children), ids }
    }

    fn resolve_unit(&mut self, root: EntityId) {
        let row = Arc::clone(&self.rows[&root]);
        let base = row.keys.archetype.as_deref().map(|name| self.base(name)).transpose();
        let mut unit = Vec::new();
        match &base {
            Ok(Some(base)) => {
                let family = Arc::new(self.family(root, base));
                for (place, id) in family.ids.iter().enumerate() {
                    let Some(id) = *id else { continue };
                    let shared = |(index, value, refers): &(usize, Arc<Value>, bool)| {
                        (
                            *index,
                            if *refers {
                                Arc::new(linked(value, &family.ids))
                            } else {
                                Arc::clone(value)
                            },
                        )
                    };
                    let inherited = base.values[place].iter().map(shared).collect();
                    self.add_node(id, root, Some((Arc::clone(&family), place)), inherited);
                    unit.push(id);
                }
            }
            Ok(None) | Err(_) => {
                self.add_node(root, root, None, Vec::new());
                unit.push(root);
            }
        }
        // A running game has its instances whatever the project lacks.
        if let Err(problem) = &base
            && !self.is_live
        {
            self.report(Problem::of(root, problem.clone()));
        }
        // A row whose child the archetype lacks stays, as a plain entity, if it says anything.
        let mut next = 0;
        while let Some(&parent) = unit.get(next) {
            let strays = self.child_rows(parent).filter(|(id, _)| !self.nodes.contains_key(id));
            let strays = Vec::from_iter(strays.map(|(id, name)| (id, name.to_owned())));
            for (id, name) in strays {
                if base.is_ok() && self.rows[&id].is_bare() && !self.has_rows_under(id) {
                    continue;
                }
                self.add_node(id, root, None, Vec::new());
                unit.push(id);
                if base.is_ok() {
                    let message = format!(
                        "its parent places no child `{name}`, so it has only the components given here"
                    );
                    let problem = Diagnostic::new(Code::UnknownChild, message).into_warning();
                    self.report(Problem::of(
                        id,
                        problem.with_help("unpack it to keep it, or delete it"),
                    ));
                }
            }
            next += 1;
        }
        self.units.insert(root, unit);
    }

    pub(super) fn has_rows_under(&self, id: EntityId) -> bool {
        self.rows_under.get(&Some(id)).is_some_and(|under| !under.is_empty())
    }

    fn add_node(
        &mut self,
        id: EntityId,
        unit: EntityId,
        member: Option<(Arc<Family>, usize)>,
        inherited: Vec<(usize, Arc<Value>)>,
    ) {
        let row = self.rows.get(&id).cloned().unwrap_or_default();
        let (mut parent, mut members) = (row.parent, Vec::new());
        if let Some((family, place)) = &member {
            let planned = family.archetype.entities();
            parent = planned[*place].parent.map_or(parent, |above| family.ids[above]);
            members.extend(family.children[*place].iter().filter_map(|&child| family.ids[child]));
        }
        let components = self.components(id, &row, inherited);
        if row.given.iter().any(|given| {
            components.iter().any(|held| held.index == given.index && refers(&held.value))
        }) {
            self.referrers.insert(id);
        }
        self.with_members.extend((!members.is_empty()).then_some(id));
        let mut node = Node {
            label: String::new(),
            is_disabled: row.keys.disabled,
            parent,
            components,
            unit,
            member,
            members,
        };
        node.label = self.label(id, &row, &node);
        self.nodes.insert(id, Arc::new(node));
        self.changed.insert(id);
    }

    fn label(&self, id: EntityId, row: &Row, node: &Node) -> String {
        let planned = || match node.is_inherited() {
            true => node.planned().map(ArchetypeEntity::name),
            false => node.archetype().map(|archetype| archetype.name()),
        };
        let name =
            self.meanings.name_in(&self.schema, node).or(row.name.as_deref()).or_else(planned);
        match name.or(row.keys.archetype.as_deref()).or(row.keys.child.as_deref()) {
            _ if id == RESOURCES => "Resources".into(),
            Some(name) => name.into(),
            // By what it is for, which its position does not say.
            None => {
                let telling = node
                    .components
                    .iter()
                    .find(|held| Some(held.index) != self.position_component());
                telling.map_or("Entity", |held| &self.type_at(held.index).name).into()
            }
        }
    }

    fn components(
        &mut self,
        id: EntityId,
        row: &Row,
        inherited: Vec<(usize, Arc<Value>)>,
    ) -> Vec<Held> {
        let schema = Arc::clone(&self.schema);
        let name = |index: usize| &schema.types()[index].name;
        let held = |index, value, base| Held {
            is_disabled: row.keys.disabled_components.contains(name(index)),
            index,
            value,
            base,
        };
        let kept =
            inherited.into_iter().filter(|(index, _)| !row.keys.remove.contains(name(*index)));
        let mut all =
            Vec::from_iter(kept.map(|(index, value)| held(index, Arc::clone(&value), Some(value))));
        for given in &row.given {
            let (ty, named) = (&schema.types()[given.index], self.field_type(given.index));
            let place = all.iter().position(|held| held.index == given.index);
            let base = place.map(|place| Arc::clone(&all[place].value));
            let mut merger = Merger::new(&schema);
            let value = merger.merge(
                &named,
                base.as_deref().or(ty.default.as_ref()),
                &[Layer::new(&given.patch, None)],
            );
            // Those two are found again below, with their fields.
            let problems = merger
                .problems
                .into_iter()
                .filter(|one| ![Code::BrokenRule, Code::OutOfRange].contains(&one.kind()));
            problems
                .for_each(|problem| self.report(Problem::of(id, problem).within(given.index, "")));
            let Some(value) = value else { continue };
            for (path, problem) in self.faults(given.index, &value) {
                self.report(Problem::of(id, problem).within(given.index, &path));
            }
            match place {
                Some(place) => all[place].value = Arc::new(value),
                None => all.push(held(given.index, Arc::new(value), None)),
            }
        }
        let present = Vec::from_iter(all.iter().map(|held| held.index).filter(|_| id != RESOURCES));
        for requirement in unmet(&schema, present.into_iter()) {
            match requirement.default_value(&schema) {
                Ok(value) => all.push(held(requirement.index, Arc::new(value), None)),
                Err(problem) => self.report(Problem::of(id, problem)),
            }
        }
        all.sort_by_key(|held| held.index);
        all
    }
}
