//! Enabling and disabling components and entities.
//!
//! A disabled component is moved into the entity's annex, where no typed query sees it. A disabled
//! entity and its descendants get the adapter's marker.

use super::{
    factory::{alive, missing, unpark},
    hooks::run_hook,
    unwind::Unwind,
};
use crate::{Adapter, Annex, ComponentFactory, ComponentKey, EntityId, Error, Hook, Source};
use std::cell::Cell;

thread_local! {
    /// The stack of `spread_enabled`, kept so that a pool allocates nothing.
    static PENDING: Cell<Vec<EntityId>> = const { Cell::new(Vec::new()) };
}

impl<A: Adapter> ComponentFactory<A> {
    /// Enables or disables one component. A disabled one keeps its data and is still reached by
    /// name, saved and cloned, but typed queries do not see it.
    pub fn set_component_enabled<'k>(
        &self,
        world: &mut A::World,
        entity: A::Entity,
        component: impl Into<ComponentKey<'k>>,
        enabled: bool,
    ) -> Result<(), Error> {
        let (info, storage) = self.find(component.into())?;
        if self.get(world, entity, info)?.is_enabled() == enabled {
            return Ok(());
        }
        if info.is_resource() {
            let message = format!(
                "`{}` is a resource, which cannot be disabled; remove it instead",
                info.name
            );
            return Err(Error::new(crate::ErrorKind::Refused, message));
        }
        // One that was parked before the game inserted another is stale, and goes.
        let parked = unpark::<A>(world, entity, info);
        let moved = match enabled {
            true => parked,
            false => self.take_off(world, entity, info, storage),
        };
        let mut moved = moved.ok_or_else(|| missing::<A>(world, entity, info))?;
        let mut unwind = Unwind::default();
        if !A::is_disabled(world, entity) {
            unwind.catch(|| {
                run_hook(moved.view_mut(), if enabled { Hook::Enable } else { Hook::Disable })
            });
        }
        match enabled {
            true => self.put(storage, world, entity, &mut Source::owning(moved)),
            false => Annex::change::<A>(world, entity, |annex| annex.parked_mut().push(moved)),
        }
        unwind.resume();
        Ok(())
    }

    /// Enables or disables an entity with its descendants. One that was disabled by itself stays so
    /// when an ancestor is enabled, and one that is enabled waits for its ancestors.
    pub fn set_enabled(
        &self,
        world: &mut A::World,
        entity: A::Entity,
        enabled: bool,
    ) -> Result<(), Error> {
        alive::<A>(world, entity)?;
        if !enabled || Annex::existing::<A>(world, entity).is_some() {
            Annex::change::<A>(world, entity, |annex| annex.switch_off(!enabled));
        }
        self.spread_enabled(world, entity, true);
        Ok(())
    }

    /// Whether the entity is alive, and neither it nor an ancestor is disabled.
    pub fn is_enabled(&self, world: &A::World, entity: A::Entity) -> bool {
        A::contains(world, entity) && !A::is_disabled(world, entity)
    }

    /// Whether the entity is disabled by itself, as opposed to by an ancestor.
    #[doc(hidden)]
    pub fn is_switched_off(&self, world: &A::World, entity: A::Entity) -> bool {
        // A game may also put the ECS's marker on an entity itself.
        A::is_disabled(world, entity)
            && (Annex::read::<A, _>(world, entity, Annex::is_switched_off) == Some(true)
                || A::parent(world, entity).is_none_or(|parent| !A::is_disabled(world, parent)))
    }

    /// Records a marker that the game set itself, so that it outlasts a change above the entity.
    pub(super) fn adopt_marker(&self, world: &mut A::World, entity: A::Entity) {
        if self.is_switched_off(world, entity) {
            Annex::change::<A>(world, entity, |annex| annex.switch_off(true));
        }
    }

    /// Brings the markers of a subtree in line with its flags and its parent.
    pub(super) fn spread_enabled(&self, world: &mut A::World, root: A::Entity, hooks: bool) {
        let (mut pending, mut unwind) = (PENDING.take(), Unwind::default());
        pending.push(A::id(root));
        while let Some(entity) = pending.pop().and_then(A::entity) {
            let disabled = Annex::read::<A, _>(world, entity, Annex::is_switched_off) == Some(true)
                || A::parent(world, entity).is_some_and(|parent| A::is_disabled(world, parent));
            if disabled == A::is_disabled(world, entity) {
                continue;
            }
            let first = pending.len();
            A::children(world, entity, &mut |child| pending.push(A::id(child)));
            pending[first..].reverse();
            if disabled {
                pending[first..]
                    .iter()
                    .copied()
                    .filter_map(A::entity)
                    .for_each(|child| self.adopt_marker(world, child));
            }
            A::set_disabled(world, entity, disabled);
            if hooks {
                unwind.catch(|| {
                    self.run_hook(
                        world,
                        entity,
                        if disabled { Hook::Disable } else { Hook::Enable },
                    )
                });
            }
        }
        PENDING.set(pending);
        unwind.resume();
    }

    /// Disables an entity that has only just been made, so no hook runs.
    #[doc(hidden)]
    pub fn start_disabled(&self, world: &mut A::World, entity: A::Entity) {
        Annex::change::<A>(world, entity, |annex| annex.switch_off(true));
        self.spread_enabled(world, entity, false);
    }

    /// The same, for one component.
    #[doc(hidden)]
    pub fn start_component_disabled(
        &self,
        world: &mut A::World,
        entity: A::Entity,
        component: ComponentKey<'_>,
    ) {
        if let Ok((info, storage)) = self.find(component)
            && let Some(value) = self.take_off(world, entity, info, storage)
        {
            Annex::change::<A>(world, entity, |annex| annex.parked_mut().push(value));
        }
    }
}
