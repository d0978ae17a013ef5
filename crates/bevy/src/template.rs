//! [`Template`]: components that are spawned many times.

use crate::{
    assembly::assemble,
    held::{hold, is_watched, note_spawned},
    storage::{ANNEX, AnnexSlot, Prepared, Storage, order},
};
use bevy_ecs::{archetype::ArchetypeId, prelude::*, storage::SparseSetIndex};
use muster_core::Source;
use std::sync::{
    OnceLock,
    atomic::{AtomicU64, Ordering},
};

/// Components to insert, and their order, which takes a world to work out.
pub struct Template {
    parts: Vec<(&'static Storage, Box<dyn Prepared>)>,
    annex: Option<AnnexSlot>,
    order: OnceLock<Vec<usize>>,
    /// The ids of a world, and of the archetype that a spawn had there when nothing watched it.
    unwatched: AtomicU64,
}

impl Template {
    pub(crate) fn new(sources: &mut [(&'static Storage, Source<'_>)]) -> Self {
        let (mut parts, mut annex) = (Vec::new(), None);
        for (storage, source) in sources {
            match storage.id == ANNEX.id {
                true => annex = Some(AnnexSlot(source.take())),
                false => parts.push((*storage, (storage.prepare)(source))),
            }
        }
        Self { parts, annex, order: OnceLock::new(), unwatched: AtomicU64::new(u64::MAX) }
    }

    /// Bevy keeps an archetype's flags up to date as observers come, which saves asking about each component.
    fn is_unwatched(&self, world: &World) -> bool {
        let known = self.unwatched.load(Ordering::Relaxed);
        known >> 32 == world.id().sparse_set_index() as u64
            && world.archetypes().get(ArchetypeId::new(known as u32 as usize)).is_some_and(|one| {
                !(one.has_add_hook()
                    || one.has_insert_hook()
                    || one.has_add_observer()
                    || one.has_insert_observer())
            })
    }

    pub(crate) fn spawn(&self, world: &mut World) -> Entity {
        let order = self.order.get_or_init(|| order(world, &self.parts));
        if self.is_unwatched(world) {
            return self.spawn_with(world, order);
        }
        let (watched, quiet): (Vec<usize>, Vec<usize>) =
            order.iter().partition(|&&index| is_watched(world, self.parts[index].0));
        let entity = self.spawn_with(world, &quiet);
        if watched.is_empty() {
            let archetype = world.entity(entity).archetype().id().index() as u64;
            self.unwatched
                .store((world.id().sparse_set_index() as u64) << 32 | archetype, Ordering::Relaxed);
            return entity;
        }
        assemble(world, |world| {
            note_spawned(world, &[entity]);
            for (storage, value) in watched.into_iter().map(|index| &self.parts[index]) {
                hold(world, entity, (storage, value.boxed()));
            }
        });
        entity
    }

    /// Nothing watches these parts, so nothing can despawn the entity meanwhile.
    fn spawn_with(&self, world: &mut World, parts: &[usize]) -> Entity {
        let mut parts = parts.iter().map(|&index| &self.parts[index].1);
        let mut entity = match self.annex.clone() {
            Some(annex) if let Some(first) = parts.next() => first.spawn(world, annex),
            Some(annex) => world.spawn(annex),
            None => world.spawn_empty(),
        };
        parts.for_each(|part| part.insert(&mut entity));
        entity.id()
    }
}
