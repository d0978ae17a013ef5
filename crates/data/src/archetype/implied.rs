//! Components that an ECS adds by itself, because others require them: Bevy's `#[require]`.
//!
//! Only the ECS can make their first values, so an entity remembers those. While one still has that value it is no
//! override, and it comes and goes with what requires it.

use muster_core::{Adapter, Annex, ComponentFactory, OwnedValue, TypeInfo};
use std::sync::Arc;

/// The implied components of an entity, as they were added.
#[derive(Clone, Default)]
pub(crate) struct Implied(Vec<OwnedValue>);

impl Implied {
    pub fn of<A: Adapter>(world: &A::World, entity: A::Entity) -> Option<Arc<Self>> {
        Annex::read::<A, _>(world, entity, Annex::note::<Self>)?
    }

    pub fn get(&self, info: &TypeInfo) -> Option<&OwnedValue> {
        self.0.iter().find(|value| value.type_info() == info)
    }
}

/// The registered types that the ECS adds to these.
pub(crate) fn implied_by<A: Adapter>(
    factory: &ComponentFactory<A>,
    world: &A::World,
    given: impl Iterator<Item = &'static TypeInfo> + Clone,
) -> Vec<&'static TypeInfo> {
    let mut implied = Vec::new();
    for requiring in given.clone() {
        A::required(world, requiring.id(), &mut |id| {
            let is_new =
                |info: &&TypeInfo| !implied.contains(info) && given.clone().all(|one| one != *info);
            let found = factory.registry().by_id(id).filter(is_new);
            implied.extend(found);
        });
    }
    implied
}

/// The one among `held` for which the ECS adds `info`.
pub(crate) fn requirer<A: Adapter>(
    world: &A::World,
    held: &[&'static TypeInfo],
    info: &TypeInfo,
) -> Option<&'static TypeInfo> {
    held.iter().copied().find(|one| {
        let mut is_required = false;
        A::required(world, one.id(), &mut |id| is_required |= id == info.id());
        is_required
    })
}

/// Whether this looks like a component that the ECS has added to an entity of the game's: another requires it, and it has
/// its default.
pub(super) fn is_untouched_requirement<A: Adapter>(
    world: &A::World,
    entity: A::Entity,
    value: &OwnedValue,
) -> bool {
    let (info, mut is_required) = (value.type_info(), false);
    A::component_types(world, entity, &mut |other| {
        A::required(world, other, &mut |id| is_required |= id == info.id())
    });
    is_required
        && info.create().is_ok_and(|default| default.view().to_value() == value.view().to_value())
}

/// Records these components, which the ECS has just added.
#[inline]
pub(crate) fn note<A: Adapter>(
    factory: &ComponentFactory<A>,
    world: &mut A::World,
    entity: A::Entity,
    types: &[&'static TypeInfo],
) {
    if types.is_empty() || !A::contains(world, entity) {
        return;
    }
    let mut implied = Implied::of::<A>(world, entity).map(Arc::unwrap_or_clone).unwrap_or_default();
    implied.0.retain(|value| !types.contains(&value.type_info()));
    implied.0.extend(
        types.iter().filter_map(|&info| {
            Some(factory.get(world, entity, info).ok()?.view().to_owned_value())
        }),
    );
    Annex::change::<A>(world, entity, |annex| annex.set_note(Arc::new(implied)));
}

/// Forgets that a component was implied, and returns its first value if it was.
pub(super) fn forget<A: Adapter>(
    world: &mut A::World,
    entity: A::Entity,
    info: &TypeInfo,
) -> Option<OwnedValue> {
    let mut implied = Arc::unwrap_or_clone(Implied::of::<A>(world, entity)?);
    let first = implied.0.remove(implied.0.iter().position(|value| value.type_info() == info)?);
    Annex::change::<A>(world, entity, |annex| annex.set_note(Arc::new(implied)));
    Some(first)
}

/// Has the ECS add a component that was just removed, if another requires it.
pub(super) fn restore<A: Adapter>(
    factory: &ComponentFactory<A>,
    world: &mut A::World,
    entity: A::Entity,
    info: &'static TypeInfo,
) {
    let held = factory.components(world, entity).unwrap_or_default();
    if let Some(Ok((_, storage))) =
        requirer::<A>(world, &held, info).map(|one| factory.find(one.into()))
    {
        A::add_required(storage, world, entity);
        note(factory, world, entity, &[info]);
    }
}

/// After a reload: notes what the ECS has added to the `given` components, and removes what it added for one that has
/// gone, unless that has been changed since.
pub(super) fn settle<A: Adapter>(
    factory: &ComponentFactory<A>,
    world: &mut A::World,
    entity: A::Entity,
    given: &[&'static TypeInfo],
) {
    let earlier = Implied::of::<A>(world, entity).unwrap_or_default();
    note(factory, world, entity, &implied_by(factory, world, given.iter().copied()));
    let own = Vec::from_iter(given.iter().copied().filter(|info| earlier.get(info).is_none()));
    for first in earlier
        .0
        .iter()
        .filter(|first| requirer::<A>(world, &own, first.type_info()).is_none())
        .collect::<Vec<_>>()
    {
        let info = first.type_info();
        forget::<A>(world, entity, info);
        if factory
            .get(world, entity, info)
            .is_ok_and(|now| now.view().to_value() == first.view().to_value())
        {
            let _ = factory.remove_alone(world, entity, info);
        }
    }
}
