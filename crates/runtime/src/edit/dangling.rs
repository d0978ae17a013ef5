//! [`Dangling`]: who refers to despawned entities, so that a run of undos looks through the world once.

use super::snapshot::Successors;
use foldhash::{HashMap, HashSet};
use muster_core::{Adapter, ComponentFactory, EntityId, Reference};
use muster_data::__private::{KeptIds, remap_overrides};

pub(super) struct Dangling<A: Adapter> {
    /// By the dead entity that they refer to.
    holders: HashMap<EntityId, Vec<A::Entity>>,
    /// Those of each file that entities of the world came from.
    files: Vec<KeptIds>,
    /// These were alive when the world was looked through, so their holders are not known.
    despawned_since: HashSet<EntityId>,
}

impl<A: Adapter> Dangling<A> {
    pub fn of(
        factory: &ComponentFactory<A>,
        world: &mut A::World,
        successors: &Successors,
    ) -> Self {
        let (holders, files, despawned_since) = Default::default();
        let mut all = Self { holders, files, despawned_since };
        factory
            .entities_with_resources(world)
            .into_iter()
            .for_each(|entity| all.visit(factory, world, entity, successors));
        all
    }

    pub fn despawned(&mut self, entities: impl IntoIterator<Item = EntityId>) {
        self.despawned_since.extend(entities);
    }

    pub fn knows(&self, entity: EntityId) -> bool {
        !self.despawned_since.contains(&entity)
    }

    /// Points an entity's references at today's ids, and notes those that are dead even so.
    pub fn visit(
        &mut self,
        factory: &ComponentFactory<A>,
        world: &mut A::World,
        entity: A::Entity,
        successors: &Successors,
    ) {
        let mut targets = Vec::new();
        remap_overrides::<A>(world, entity, |id| *targets.push_mut(successors.current(id)));
        let components = factory.components(world, entity).unwrap_or_default();
        for info in components.into_iter().filter(|info| info.holds_entities()) {
            let held = factory.get(world, entity, info).map(|held| held.view().references());
            let mut is_old = false;
            for (_, reference) in held.unwrap_or_default() {
                if let Reference::Entity(id) = reference {
                    is_old |= *targets.push_mut(successors.current(id)) != id;
                }
            }
            if is_old && let Ok(mut component) = factory.get_mut(world, entity, info) {
                // A setter that refuses the new id keeps the old one, and so points at nobody.
                let _ = component.remap_entities(|id| Some(successors.current(id)));
            }
        }
        targets.retain(|&id| !A::entity(id).is_some_and(|target| A::contains(world, target)));
        targets.into_iter().for_each(|dead| self.holders.entry(dead).or_default().push(entity));
        if let Some(file) =
            KeptIds::of::<A>(world, entity).filter(|file| !self.files.contains(file))
        {
            file.rebind(file.entities(), |id| successors.current(id));
            self.files.push(file);
        }
    }

    /// Brings up to date what refers to these entities, which have come back under new ids.
    pub fn rebind(
        &mut self,
        factory: &ComponentFactory<A>,
        world: &mut A::World,
        returned: &[EntityId],
        successors: &Successors,
    ) {
        self.files
            .iter()
            .for_each(|file| file.rebind(returned.iter().copied(), |id| successors.current(id)));
        let holders = returned.iter().filter_map(|id| self.holders.remove(id)).flatten();
        let themselves = returned.iter().filter_map(|&id| A::entity(successors.current(id)));
        for entity in HashSet::from_iter(holders.chain(themselves)) {
            self.visit(factory, world, entity, successors);
        }
    }
}
