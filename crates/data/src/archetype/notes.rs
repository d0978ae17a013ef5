//! What undo needs of the notes that this crate keeps on entities.

use super::{
    instance::{Instance, change_placed, placed_of},
    refresh::{Base, carry},
};
use crate::unknown_data::UnknownData;
use muster_core::{Adapter, Annex, ComponentFactory, EntityId, Error, TypeInfo, Value};
use muster_model::{Patch, Placed};
use std::sync::Arc;

/// The overrides of one component of an instance, at one moment.
#[derive(Debug)]
pub struct OverrideSnapshot {
    instance: Arc<Instance>,
    given: Option<Patch>,
}

impl OverrideSnapshot {
    /// `None` if the entity is no instance.
    pub fn of<A: Adapter>(world: &A::World, entity: A::Entity, info: &TypeInfo) -> Option<Self> {
        let given = placed_of::<A>(world, entity).and_then(|one| one.given(info.name()).cloned());
        Some(Self { instance: Instance::of::<A>(world, entity)?, given })
    }

    /// Makes what was just written to `path` an override, if the entity is an instance.
    pub fn add<A: Adapter>(
        factory: &ComponentFactory<A>,
        world: &mut A::World,
        (entity, info): (A::Entity, &'static TypeInfo),
        path: &str,
        written: &Value,
    ) -> Result<(), Error> {
        if Instance::of::<A>(world, entity).is_some() {
            let whole = factory.get(world, entity, info)?.view().to_value();
            change_placed::<A>(world, entity, |placed| {
                placed.pin(info.schema(), info.name(), path, written, &whole)
            });
        }
        Ok(())
    }

    /// Makes a component that was just added the instance's own, if its archetype lacks it.
    pub fn claim<A: Adapter>(world: &mut A::World, entity: A::Entity, info: &'static TypeInfo) {
        let lacks = |instance: Arc<Instance>| {
            instance.archetype.entities()[instance.index].component(info.name()).is_none()
        };
        if Instance::of::<A>(world, entity).is_some_and(lacks) {
            let whole = info.create().ok().map(|default| default.view().to_saved_value());
            let whole = whole.filter(|whole| !matches!(whole, Value::Struct(_)));
            let given = whole.map_or(Patch::EMPTY, |whole| {
                Patch::from_value(info.schema(), info.field_type(), &whole)
            });
            change_placed::<A>(world, entity, |placed| placed.set_given(info.name(), Some(given)));
        }
    }

    /// Takes the overrides of a component that was just removed.
    pub fn take<A: Adapter>(
        world: &mut A::World,
        entity: A::Entity,
        info: &TypeInfo,
    ) -> Option<Self> {
        let pinned = Self::of::<A>(world, entity, info)?;
        change_placed::<A>(world, entity, |placed| placed.set_given(info.name(), None));
        Some(pinned)
    }

    /// Puts these overrides back. The component, whose values were put back already, gets what has
    /// changed in the archetype meanwhile.
    pub fn restore<A: Adapter>(
        &self,
        factory: &ComponentFactory<A>,
        world: &mut A::World,
        (entity, info): (A::Entity, &'static TypeInfo),
        current: impl Fn(EntityId) -> EntityId,
    ) -> Result<(), Error> {
        let mut given = self.given.clone();
        given.iter_mut().for_each(|given| given.remap(&mut |id| Some(current(id))));
        change_placed::<A>(world, entity, |placed| placed.set_given(info.name(), given));
        let (Some(now), Some(placed)) =
            (Instance::of::<A>(world, entity), placed_of::<A>(world, entity))
        else {
            return Ok(());
        };
        // References stay as they are: on both sides they lead to nobody.
        let [old, new] = [&self.instance, &now].map(|instance| {
            let Instance { archetype, index } = &**instance;
            let members = vec![None; archetype.entities().len()];
            Base(Some(&archetype.entities()[*index]), &members).loaded(info, &placed)
        });
        old.zip(new)
            .map_or(Ok(()), |(old, new)| carry(factory, world, (entity, info), [&old, &new]))
    }
}

/// Brings the notes of a world up to date, after some entities came back under new ids.
pub fn rebind_notes<A: Adapter>(world: &mut A::World, current: impl Fn(EntityId) -> EntityId) {
    let mut files = foldhash::HashSet::default();
    for entity in A::entities(world) {
        if let Some(placed) = placed_of::<A>(world, entity) {
            let mut rebound = Placed::clone(&placed);
            rebound.remap(|id| Some(current(id)));
            if rebound.overrides != placed.overrides {
                change_placed::<A>(world, entity, |placed| *placed = rebound);
            }
        }
        if let Some(kept) = Annex::read::<A, _>(world, entity, Annex::note::<UnknownData>).flatten()
            && files.insert(Arc::as_ptr(&kept.ids))
        {
            let mut ids = kept.ids.of_entity();
            *ids = ids.drain().map(|(entity, id)| (current(entity), id)).collect();
        }
    }
}
