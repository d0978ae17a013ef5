//! The typed components of the archetypes that a level places, made once for all their instances.

use super::{columns::Columns, following::Following, references::References};
use crate::instantiate::instantiate;
use foldhash::HashMap;
use muster_core::{OwnedValue, TypeRegistry};
use muster_model::{Archetype, ArchetypeEntity, FindArchetype, OptionalKeys, remap};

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
    following: Following,
}

impl<'a> Bases<'a> {
    pub fn new(registry: &'static TypeRegistry, find: Option<FindArchetype<'a>>) -> Self {
        Self {
            registry,
            find,
            all: Vec::new(),
            by_name: HashMap::default(),
            parents: HashMap::default(),
            following: Following::new(registry),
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
                    Some(self.registry.listed()[index]).filter(|info| info.name() == name)?;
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

    /// The entity of an archetype that an entity's keys name.
    pub fn member(&mut self, keys: &OptionalKeys, parent: Option<u64>) -> Option<Member> {
        match (&keys.archetype, &keys.child) {
            (Some(archetype), None) => self.root(archetype),
            (None, Some(child)) => self.child(parent?, child),
            _ => None,
        }
    }

    /// Adds what the archetype gives to the current entity, and checks what its keys name.
    pub fn complete(
        &mut self,
        member: Option<Member>,
        id: Option<u64>,
        keys: &OptionalKeys,
        columns: &mut Columns<'_>,
    ) -> Option<()> {
        match member {
            Some(member) => {
                keys.remove_children
                    .iter()
                    .all(|name| self.has_child(member, name))
                    .then_some(())?;
                let components = &self.all[member.base].components[member.index];
                for (index, base) in components.iter().filter(|_| keys.state) {
                    self.following.follow(*index, base.view(), columns)?;
                }
                self.add_rest(member, &keys.remove, columns)?
            }
            None => (keys.remove.is_empty() && keys.remove_children.is_empty()).then_some(())?,
        }
        // Removing one that is required needs a message.
        (!columns.add_required()? || keys.remove.is_empty()).then_some(())?;
        keys.disabled_components.iter().all(|name| columns.has(name)).then_some(())?;
        if let Some((id, member)) = id.zip(member) {
            self.remember(id, member, &keys.remove_children);
        }
        Some(())
    }

    /// The child of an entity that has been read already.
    fn child(&self, parent: u64, name: &str) -> Option<Member> {
        let (parent, removed) = self.parents.get(&parent)?;
        let index = *self.all[parent.base].children[parent.index].get(name)?;
        removed.iter().all(|removed| removed != name).then(|| parent.at(index))
    }

    fn has_child(&self, member: Member, name: &str) -> bool {
        self.all[member.base].children[member.index].contains_key(name)
    }

    fn remember(&mut self, id: u64, member: Member, removed_children: &[String]) {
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
