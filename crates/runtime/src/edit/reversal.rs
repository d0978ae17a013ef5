//! What takes an edit back. Running one gives the one that takes that back in turn.

use super::{
    dangling::Dangling,
    despawned::Despawned,
    fields::copy_changes,
    snapshot::{Place, Successors, move_to, place_of},
};
use muster_core::{Adapter, ComponentFactory, Error, ErrorKind, OwnedValue, TypeInfo};
use muster_data::{
    __private::{OverrideSnapshot, catch_up},
    name_of, set_name,
};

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
        pinned: Option<OverrideSnapshot>,
    },
    Enable {
        entity: E,
        info: Option<&'static TypeInfo>,
        enabled: bool,
    },
    Despawn(E),
    Restore(Despawned<E>),
    Move(E, Place<E>),
    Name(E, Option<String>),
}

impl<E: Copy + Eq + std::hash::Hash + std::fmt::Debug> Reversal<E> {
    /// The entities that it changes, or puts something under.
    pub fn entities(&self) -> [Option<E>; 2] {
        match *self {
            Self::Values { entity, .. }
            | Self::Insert { entity, .. }
            | Self::Remove { entity, .. }
            | Self::Enable { entity, .. }
            | Self::Name(entity, _)
            | Self::Despawn(entity) => [Some(entity), None],
            Self::Restore(ref snapshot) => [snapshot.parent(), None],
            Self::Move(entity, place) => [Some(entity), place.map(|(parent, _)| parent)],
        }
    }
}

/// One component of an entity, before a reversal changes it.
struct Before {
    /// With whether it is enabled; `None` if the entity lacks it.
    held: Option<(OwnedValue, bool)>,
    pinned: Option<OverrideSnapshot>,
}

/// What a reversal needs beside the world.
pub(super) struct Context<A: Adapter> {
    pub factory: ComponentFactory<A>,
    pub successors: Successors,
    /// Made by the first undo that needs it, and kept until the next edit.
    pub dangling: Option<Dangling<A>>,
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

    /// It fails if the game has added or removed the component, against what a reversal `expects`.
    fn before(
        &self,
        world: &A::World,
        (entity, info): (A::Entity, &'static TypeInfo),
        expects: bool,
        pinned: Option<&OverrideSnapshot>,
    ) -> Result<Before, Error> {
        let has = self.factory.has(world, entity, info)?;
        let now = OverrideSnapshot::of::<A>(world, entity, info, has);
        let is_expected = has == expects
            || now.as_ref().zip(pinned).is_some_and(|(now, then)| now.is_due_to_reload(then, has));
        match self.factory.get(world, entity, info) {
            Ok(_) if !is_expected => {
                let message = format!("entity {entity:?} has another `{}` now", info.name());
                Err(Error::new(ErrorKind::AlreadyPresent, message))
            }
            Err(missing) if !is_expected => Err(missing),
            held => Ok(Before {
                held: held.ok().map(|held| (held.view().to_owned_value(), held.is_enabled())),
                pinned: now,
            }),
        }
    }

    /// Puts back the overrides of a component that has been put back, and gives the reversal that leads to
    /// `before`. If that `is_partial`, it leaves the other fields alone.
    fn finish(
        &mut self,
        world: &mut A::World,
        (entity, info): (A::Entity, &'static TypeInfo),
        pinned: Option<&OverrideSnapshot>,
        before: Before,
        is_partial: bool,
    ) -> Reversal<A::Entity> {
        if let Some(pinned) = pinned {
            // If the engine refuses the archetype's new value, the old one stays.
            let _ = pinned
                .restore(&self.factory, world, (entity, info), |id| self.successors.current(id));
        }
        if let Some(dangling) = self.dangling.as_mut().filter(|_| info.holds_entities()) {
            dangling.visit(&self.factory, world, entity, &self.successors);
        }
        let Before { held, pinned } = before;
        match (held, self.copy(world, entity, info).ok()) {
            (Some((to, _)), Some(now)) => {
                Reversal::Values { entity, from: is_partial.then_some(now), to, pinned }
            }
            (Some((value, enabled)), None) => Reversal::Insert { entity, value, enabled, pinned },
            (None, _) => Reversal::Remove { entity, info, pinned },
        }
    }

    /// Spawns entities again, and points every reference to them at the new ones.
    fn restore(
        &mut self,
        world: &mut A::World,
        snapshot: &Despawned<A::Entity>,
    ) -> Result<A::Entity, Error> {
        let (factory, ids) = (&self.factory, snapshot.ids::<A>());
        let roots = A::assemble(world, |world| {
            let roots = snapshot.restore(factory, world, &mut self.successors)?;
            match &mut self.dangling {
                Some(dangling) if ids.iter().all(|&id| dangling.knows(id)) => {
                    dangling.rebind(factory, world, &ids, &self.successors)
                }
                unknown => *unknown = Some(Dangling::of(factory, world, &self.successors)),
            }
            Ok::<_, Error>(roots)
        })?;
        roots.iter().for_each(|&root| catch_up(factory, world, root));
        Ok(roots[0])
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
                let (at @ (entity, info), to) =
                    ((current(entity), to.type_info()), successors.update(to)?);
                let from = from.as_ref().map(|from| successors.update(from)).transpose()?;
                let before = self.before(world, at, true, pinned.as_ref())?;
                match (&before.held, &from) {
                    (Some((now, _)), Some(from)) => {
                        let mut after = now.clone();
                        copy_changes(after.view_mut(), from.view(), to.view())?;
                        factory.get_mut(world, entity, info)?.copy_from(after.view())?;
                    }
                    (Some(_), None) => {
                        factory.get_mut(world, entity, info)?.copy_from(to.view())?
                    }
                    (None, _) => factory.insert_alone(world, entity, to)?,
                }
                self.finish(world, at, pinned.as_ref(), before, from.is_some())
            }
            Reversal::Insert { entity, value, enabled, pinned } => {
                let at @ (entity, info) = (current(entity), value.type_info());
                let before = self.before(world, at, false, pinned.as_ref())?;
                factory.insert_alone(world, entity, successors.update(value)?)?;
                if !enabled {
                    factory.start_component_disabled(world, entity, info.into());
                }
                OverrideSnapshot::forget::<A>(world, entity, info);
                self.finish(world, at, pinned.as_ref(), before, false)
            }
            Reversal::Remove { entity, info, pinned } => {
                let at @ (entity, info) = (current(entity), *info);
                let before = self.before(world, at, true, pinned.as_ref())?;
                if before.held.is_some() {
                    factory.take(world, entity, info)?;
                }
                self.finish(world, at, pinned.as_ref(), before, false)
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
                let snapshot = Despawned::take(factory, world, current(entity), self.careful)?;
                self.dangling
                    .iter_mut()
                    .for_each(|dangling| dangling.despawned(snapshot.ids::<A>()));
                Reversal::Restore(snapshot)
            }
            Reversal::Restore(snapshot) => Reversal::Despawn(self.restore(world, snapshot)?),
            Reversal::Name(entity, name) => {
                let (entity, was) = (current(entity), name_of::<A>(world, current(entity)));
                set_name::<A>(world, entity, name.as_deref())?;
                Reversal::Name(entity, was)
            }
            Reversal::Move(entity, place) => {
                let (entity, place) = (current(entity), place.map(|(to, at)| (current(&to), at)));
                let was = place_of(factory, world, entity);
                move_to(factory, world, entity, place)?;
                catch_up(factory, world, entity);
                Reversal::Move(entity, was)
            }
        })
    }
}
