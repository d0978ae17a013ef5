//! What takes an edit back. Running one gives the one that takes that back in turn.

use super::{
    fields::copy_changes,
    snapshot::{Place, Snapshot, Successors, move_to, place_of},
};
use muster_core::{Adapter, ComponentFactory, Error, ErrorKind, OwnedValue, TypeInfo};
use muster_data::__private::OverrideSnapshot;

pub(super) enum Reversal<E> {
    /// Gives a component what differs between `from` and `to`; with no `from`, all of `to`.
    Values {
        entity: E,
        from: Option<OwnedValue>,
        to: OwnedValue,
        pinned: Option<OverrideSnapshot>,
    },
    Insert {
        entity: E,
        value: OwnedValue,
        enabled: bool,
        pinned: Option<OverrideSnapshot>,
    },
    Remove {
        entity: E,
        info: &'static TypeInfo,
    },
    Enable {
        entity: E,
        info: Option<&'static TypeInfo>,
        enabled: bool,
    },
    Despawn(E),
    Restore(Snapshot<E>),
    Move(E, Place<E>),
}

/// What a reversal needs beside the world.
pub(super) struct Context<A: Adapter> {
    pub factory: ComponentFactory<A>,
    pub successors: Successors,
    /// Whether despawning refuses to lose components that are not registered.
    pub careful: bool,
}

impl<A: Adapter> Context<A> {
    pub fn copy(
        &self,
        world: &A::World,
        entity: A::Entity,
        info: &TypeInfo,
    ) -> Result<OwnedValue, Error> {
        Ok(self.factory.get(world, entity, info)?.view().to_owned_value())
    }

    /// All or nothing.
    pub fn run(
        &mut self,
        world: &mut A::World,
        reversal: &Reversal<A::Entity>,
    ) -> Result<Reversal<A::Entity>, Error> {
        let (factory, successors) = (&self.factory, &self.successors);
        let current = |entity: &A::Entity| successors.entity::<A>(*entity);
        Ok(match reversal {
            Reversal::Values { entity, from, to, pinned } => {
                let (entity, info, to) = (current(entity), to.type_info(), successors.update(to)?);
                let from = from.as_ref().map(|from| successors.update(from)).transpose()?;
                let before = self.copy(world, entity, info)?;
                let mut after = if from.is_some() { before.clone() } else { to.clone() };
                if let Some(from) = &from {
                    copy_changes(after.view_mut(), from.view(), to.view())?;
                }
                factory.get_mut(world, entity, info)?.copy_from(after.view())?;
                let undone = OverrideSnapshot::of::<A>(world, entity, info);
                if let Some(pinned) = pinned {
                    // If the engine refuses the archetype's new value, the old one stays.
                    let _ =
                        pinned.restore(factory, world, (entity, info), |id| successors.current(id));
                }
                let from = from.map(|_| self.copy(world, entity, info)).transpose()?;
                Reversal::Values { entity, from, to: before, pinned: undone }
            }
            Reversal::Insert { entity, value, enabled, pinned } => {
                let (entity, info) = (current(entity), value.type_info());
                if factory.has(world, entity, info)? {
                    let message = format!("entity {entity:?} has another `{}` now", info.name());
                    return Err(Error::new(ErrorKind::AlreadyPresent, message));
                }
                factory.insert(world, entity, successors.update(value)?)?;
                if !enabled {
                    factory.start_component_disabled(world, entity, info.into());
                }
                if let Some(pinned) = pinned {
                    let _ =
                        pinned.restore(factory, world, (entity, info), |id| successors.current(id));
                }
                Reversal::Remove { entity, info }
            }
            Reversal::Remove { entity, info } => {
                let entity = current(entity);
                let enabled = factory.get(world, entity, *info)?.is_enabled();
                let value = factory.take(world, entity, info)?;
                Reversal::Insert {
                    entity,
                    value,
                    enabled,
                    pinned: OverrideSnapshot::take::<A>(world, entity, info),
                }
            }
            &Reversal::Enable { entity, info, enabled } => {
                let entity = current(&entity);
                let was = match info {
                    Some(info) => factory.get(world, entity, info)?.is_enabled(),
                    None => !factory.is_switched_off(world, entity),
                };
                match info {
                    Some(info) => factory.set_component_enabled(world, entity, info, enabled)?,
                    None => factory.set_enabled(world, entity, enabled)?,
                }
                Reversal::Enable { entity, info, enabled: was }
            }
            Reversal::Despawn(entity) => {
                Reversal::Restore(Snapshot::take(factory, world, current(entity), self.careful)?)
            }
            Reversal::Restore(snapshot) => {
                Reversal::Despawn(snapshot.restore(factory, world, &mut self.successors)?)
            }
            Reversal::Move(entity, place) => {
                let (entity, place) = (current(entity), place.map(|(to, at)| (current(&to), at)));
                let was = place_of(factory, world, entity);
                move_to(factory, world, entity, place).map(|()| Reversal::Move(entity, was))?
            }
        })
    }
}
