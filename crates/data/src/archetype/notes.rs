//! What undo needs of the notes that this crate keeps on entities.

use super::{
    instance::{Instance, change_placed, placed_of},
    reconcile::{Base, as_loaded, reconcile, set_listed, without_absent},
};

use muster_core::{Adapter, ComponentFactory, EntityId, Error, Segment, TypeInfo, Value};
use muster_model::{Archetype, Patch, Placed, remap};
use std::sync::Arc;

/// What an instance overrides of one component, at one moment.
#[derive(Debug)]
pub struct OverrideSnapshot {
    /// `None` for a child that its archetype has lost.
    archetype: Option<Arc<Archetype>>,
    given: Option<Patch>,
    is_removed: bool,
    /// It is disabled, and the archetype lacks it.
    is_disabled: bool,
    /// What a load of the instance would have given.
    loaded: Option<Value>,
}

/// Whether the entity is part of an instance, or will be again if its archetype gets it back.
fn follows_archetype<A: Adapter>(world: &A::World, entity: A::Entity) -> bool {
    Instance::of::<A>(world, entity).is_some()
        || placed_of::<A>(world, entity).is_some_and(|placed| placed.orphan.is_some())
}

fn inherits<A: Adapter>(world: &A::World, entity: A::Entity, name: &str) -> bool {
    Instance::of::<A>(world, entity).is_some_and(|instance| {
        instance.archetype.entities()[instance.index].component(name).is_some()
    })
}

/// What a load of the entity would give now, if these were its overrides.
fn loaded<A: Adapter>(
    world: &A::World,
    entity: A::Entity,
    info: &'static TypeInfo,
    placed: &Placed,
) -> Option<Value> {
    let Some(instance) = Instance::of::<A>(world, entity) else {
        return placed.overridden(info.schema(), info.name(), None);
    };
    let members = info.holds_entities().then(|| {
        let (top, above) = instance.top::<A>(world, entity);
        above.family::<A>(world, top)
    });
    Base {
        archetype: &instance.archetype,
        index: Some(instance.index),
        members: &members.unwrap_or_default(),
    }
    .loaded(info, placed)
}

/// A component of an instance as its archetype gives it, and as that would be with the instance's overrides.
pub fn inherited_and_loaded<A: Adapter>(
    world: &A::World,
    entity: A::Entity,
    info: &'static TypeInfo,
) -> [Option<Value>; 2] {
    let placed = placed_of::<A>(world, entity).unwrap_or_default();
    [&Placed::default(), &placed]
        .map(|placed| Some(as_loaded(info, loaded::<A>(world, entity, info, placed)?)))
}

fn pin<A: Adapter>(
    factory: &ComponentFactory<A>,
    world: &mut A::World,
    (entity, info): (A::Entity, &'static TypeInfo),
    write: (&str, &Value),
    base: Option<Value>,
) -> Result<(), Error> {
    if follows_archetype::<A>(world, entity) {
        let whole = factory.get(world, entity, info)?.view().to_value();
        // A conversion may spell the base's elements anew, and an edit names them as the archetype does.
        let base = base.filter(|base| as_loaded(info, base.clone()).diff(base).is_none());
        change_placed::<A>(world, entity, |placed| {
            placed.pin(info.schema(), info.name(), write, base.as_ref(), &whole)
        });
    }
    Ok(())
}

impl OverrideSnapshot {
    /// `has` says whether the entity has the component. `None` if the entity is no instance.
    pub fn of<A: Adapter>(
        world: &A::World,
        entity: A::Entity,
        info: &'static TypeInfo,
        has: bool,
    ) -> Option<Self> {
        follows_archetype::<A>(world, entity).then_some(())?;
        let (name, placed) = (info.name(), placed_of::<A>(world, entity).unwrap_or_default());
        let is_in = |list: &[String]| list.iter().any(|listed| listed == name);
        Some(Self {
            archetype: Instance::of::<A>(world, entity)
                .map(|instance| Arc::clone(&instance.archetype)),
            given: placed.given(name).cloned(),
            is_removed: is_in(&placed.remove) || !has && inherits::<A>(world, entity, name),
            is_disabled: is_in(&placed.disabled),
            loaded: has.then(|| loaded::<A>(world, entity, info, &placed)).flatten(),
        })
    }

    /// Whether it is by a reload since `earlier`, and not by the game, that the entity `has` the component
    /// or not.
    pub fn is_due_to_reload(&self, earlier: &Self, has: bool) -> bool {
        let version = |snapshot: &Self| snapshot.archetype.as_ref().map(Arc::as_ptr);
        version(self) != version(earlier)
            && if has { self.loaded.is_some() } else { !self.is_removed }
    }

    /// Makes what was just written to `path` an override, if the entity is an instance. Of a collection, that is
    /// the elements that differ from the archetype's.
    pub fn add<A: Adapter>(
        factory: &ComponentFactory<A>,
        world: &mut A::World,
        at @ (entity, info): (A::Entity, &'static TypeInfo),
        path: &str,
        written: &Value,
    ) -> Result<(), Error> {
        let remove =
            placed_of::<A>(world, entity).map(|placed| placed.remove.clone()).unwrap_or_default();
        let base = loaded::<A>(world, entity, info, &Placed { remove, ..Placed::default() });
        pin(factory, world, at, (path, written), base.map(without_absent))
    }

    /// The same, except that a collection which was written whole is overridden whole.
    pub(super) fn add_whole<A: Adapter>(
        factory: &ComponentFactory<A>,
        world: &mut A::World,
        at: (A::Entity, &'static TypeInfo),
        path: &str,
        written: &Value,
    ) -> Result<(), Error> {
        let is_element = Segment::parse(path)
            .is_ok_and(|path| path.iter().any(|step| matches!(step, Segment::Key(_))));
        match is_element {
            true => Self::add(factory, world, at, path, written),
            false => pin(factory, world, at, (path, written), None),
        }
    }

    /// Makes a default component that was just added the instance's own, in place of any that it inherits.
    pub fn claim<A: Adapter>(world: &mut A::World, entity: A::Entity, info: &'static TypeInfo) {
        if !follows_archetype::<A>(world, entity) {
            return;
        }
        let whole = info.create().ok().map(|default| default.view().to_saved_value());
        let whole = whole.filter(|whole| !matches!(whole, Value::Struct(_)));
        let given = whole.map_or(Patch::EMPTY, |whole| {
            Patch::from_value(info.schema(), info.field_type(), &whole)
        });
        let (name, is_inherited) = (info.name(), inherits::<A>(world, entity, info.name()));
        change_placed::<A>(world, entity, |placed| {
            placed.set_given(name, Some(given));
            set_listed(&mut placed.disabled, name, false);
            if is_inherited {
                set_listed(&mut placed.remove, name, true);
            }
        });
    }

    /// Forgets what the instance said of a component that was just removed or replaced.
    pub fn forget<A: Adapter>(world: &mut A::World, entity: A::Entity, info: &TypeInfo) {
        if follows_archetype::<A>(world, entity) {
            change_placed::<A>(world, entity, |placed| {
                placed.set_given(info.name(), None);
                set_listed(&mut placed.disabled, info.name(), false);
            });
        }
    }

    /// Puts these overrides back. The component, which is as it was then, gets what has changed in the
    /// archetype meanwhile, and may come or go by that.
    pub fn restore<A: Adapter>(
        &self,
        factory: &ComponentFactory<A>,
        world: &mut A::World,
        (entity, info): (A::Entity, &'static TypeInfo),
        current: impl Fn(EntityId) -> EntityId,
    ) -> Result<(), Error> {
        let (name, mut given, mut old) = (info.name(), self.given.clone(), self.loaded.clone());
        given.iter_mut().for_each(|given| given.remap(&mut |id| Some(current(id))));
        old.iter_mut().for_each(|old| remap(old, |id| Some(current(id))));
        change_placed::<A>(world, entity, |placed| {
            placed.set_given(name, given);
            set_listed(&mut placed.remove, name, self.is_removed);
            if self.is_disabled {
                set_listed(&mut placed.disabled, name, true);
            }
        });
        let new =
            loaded::<A>(world, entity, info, &placed_of::<A>(world, entity).unwrap_or_default());
        reconcile(factory, world, (entity, info), [old, new])
    }
}

/// Replaces each entity that the overrides of `entity` refer to.
pub fn remap_overrides<A: Adapter>(
    world: &mut A::World,
    entity: A::Entity,
    mut map: impl FnMut(EntityId) -> EntityId,
) {
    let Some(placed) = placed_of::<A>(world, entity) else { return };
    let mut rebound = Placed::clone(&placed);
    rebound.remap(|id| Some(map(id)));
    if rebound.overrides != placed.overrides {
        change_placed::<A>(world, entity, |placed| *placed = rebound);
    }
}
