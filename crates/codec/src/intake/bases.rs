//! The typed components of the archetypes that a level places, made once for all their instances.

use super::{columns::Columns, references::References};
use crate::instantiate::instantiate;
use foldhash::HashMap;
use muster_core::{OwnedValue, TypeRegistry};
use muster_model::{Archetype, ArchetypeEntity, FindArchetype, remap};

/// An entity of an archetype.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    base: usize,
    index: usize,
}

impl Member {
    /// Another entity of the same archetype.
    pub fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }
}

struct Base {
    /// By the entity's place: each component, with its place in the registry.
    components: Vec<Vec<(usize, OwnedValue)>>,
    /// By the entity's place: the places of its children.
    children: Vec<HashMap<String, usize>>,
}

pub(crate) struct Bases<'a> {
    registry: &'static TypeRegistry,
    find: Option<FindArchetype<'a>>,
    all: Vec<Base>,
    /// `None` for an archetype that needs a message.
    by_name: HashMap<String, Option<usize>>,
    /// By their id: the entities that may have children, and those that the level removes.
    parents: HashMap<u64, (Member, Vec<String>)>,
}

impl<'a> Bases<'a> {
    pub fn new(registry: &'static TypeRegistry, find: Option<FindArchetype<'a>>) -> Self {
        Self {
            registry,
            find,
            all: Vec::new(),
            by_name: HashMap::default(),
            parents: HashMap::default(),
        }
    }

    pub fn root(&mut self, archetype: &str) -> Option<Member> {
        let base = self.by_name.get(archetype).copied().unwrap_or_else(|| {
            let base = self.find.and_then(|find| self.compile(&*find(archetype).ok()?));
            let place = base.is_some().then_some(self.all.len());
            self.all.extend(base);
            self.by_name.insert(archetype.into(), place);
            place
        });
        base.map(|base| Member { base, index: 0 })
    }

    fn compile(&self, archetype: &Archetype) -> Option<Base> {
        let components = |entity: &ArchetypeEntity| {
            let all = entity.components.iter().map(|(name, value)| {
                let (index, mut value) = (self.registry.index_by_name(name)?, value.clone());
                let info =
                    Some(self.registry.components()[index]).filter(|info| info.name() == name)?;
                remap(&mut value, |place| Some(References::of_place(place)));
                Some((index, instantiate(info, &value).ok()?))
            });
            all.collect()
        };
        let entities = archetype.entities();
        let mut children = vec![HashMap::default(); entities.len()];
        for (index, entity) in entities.iter().enumerate().skip(1) {
            children[entity.parent?].insert(entity.name().to_owned(), index);
        }
        Some(Base { components: entities.iter().map(components).collect::<Option<_>>()?, children })
    }

    /// The child of an entity that has been read already.
    pub fn child(&self, parent: u64, name: &str) -> Option<Member> {
        let (parent, removed) = self.parents.get(&parent)?;
        let index = *self.all[parent.base].children[parent.index].get(name)?;
        removed.iter().all(|removed| removed != name).then(|| parent.at(index))
    }

    pub fn has_child(&self, member: Member, name: &str) -> bool {
        self.all[member.base].children[member.index].contains_key(name)
    }

    pub fn remember(&mut self, id: u64, member: Member, removed_children: &[String]) {
        if !self.all[member.base].children[member.index].is_empty() {
            self.parents.insert(id, (member, removed_children.into()));
        }
    }

    pub fn component(&self, member: Member, index: usize) -> Option<&OwnedValue> {
        let components = &self.all[member.base].components[member.index];
        components.iter().find(|component| component.0 == index).map(|component| &component.1)
    }

    /// Gives the current entity the components that it neither has nor removes. `None` if it
    /// removes one that it has, or one that its archetype lacks.
    pub fn add_rest(
        &self,
        member: Member,
        remove: &[String],
        columns: &mut Columns<'_>,
    ) -> Option<()> {
        let mut removed = 0;
        for (index, value) in &self.all[member.base].components[member.index] {
            let is_removed = remove.iter().any(|name| name == value.type_info().name());
            match (columns.has_index(*index), is_removed) {
                (true, _) => {}
                (false, true) => removed += 1,
                (false, false) => columns.push_clone(*index, value.view())?,
            }
        }
        (removed == remove.len()).then_some(())
    }
}
