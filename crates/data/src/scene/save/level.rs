//! Saving instances as their archetype plus overrides.

use super::{
    context::{SaveContext, Shape},
    instances::Instances,
};
use crate::archetype::{
    implied::{Implied, requirer},
    instance::placed_of,
    reconcile::as_loaded,
};
use muster_core::{Adapter, Error, OwnedValue, TypeInfo, Value, ValueRef};
use muster_model::{Patch, Placed, StoredEntity, base_values, saved_only};

pub(super) fn entities<A: Adapter>(
    context: &mut SaveContext<'_, A>,
    instances: &Instances,
) -> Result<Vec<StoredEntity>, Error> {
    let (registry, mut entities, mut shape) =
        (context.factory.registry(), Vec::new(), Shape::default());
    for place in 0..context.saved.order.len() {
        context.components(place, &mut shape)?;
        let (entity, id, kept) =
            (context.saved.order[place].0, context.id(place), context.kept(place));
        let (mut keys, is_placed) = (instances.keys(context, place), instances.is_placed(place));
        let placed = placed_of::<A>(context.world, entity).unwrap_or_default();
        let member = instances.member(place);
        let mut base = member
            .map(|(instance, family)| base_values(&instance.archetype, instance.index, family))
            .unwrap_or_default();
        base.retain(|component| !keys.remove.contains(&component.0));
        let held = Vec::from_iter(shape.indices.iter().map(|&index| registry.listed()[index]));
        let mut components = Vec::new();
        let implied = Implied::of::<A>(context.world, entity);
        for (&index, &info) in shape.indices.iter().zip(&held) {
            let (guard, name) =
                (context.factory.get_at(context.world, entity, index)?, info.name());
            keys.disabled_components.extend((!guard.is_enabled()).then(|| name.to_owned()));
            let has_kept =
                kept.iter().flat_map(|kept| &kept.fields).any(|kept| kept.component == name);
            let is_as_implied = |first: &OwnedValue| {
                first.view().to_saved_value() == guard.view().to_saved_value()
                    && requirer::<A>(context.world, &held, info).is_some()
            };
            if implied.as_ref().and_then(|implied| implied.get(info)).is_some_and(is_as_implied)
                && guard.is_enabled()
                && !has_kept
                && placed.given(name).is_none()
            {
                continue;
            }
            let value = if is_placed {
                let inherited =
                    base.iter().find(|component| component.0 == name).map(|component| &component.1);
                let comes_anyway = inherited.is_none()
                    && !keys.remove.iter().any(|gone| gone == name)
                    && is_required_default(guard.view(), &held);
                let overrides = overrides(&placed, guard.view(), inherited)
                    .filter(|_| !comes_anyway || placed.given(name).is_some());
                let Some(overrides) = overrides.or(has_kept.then_some(Patch::EMPTY)) else {
                    continue;
                };
                context.stored_overrides(id, name, overrides)
            } else {
                let mut value = context.stored_value(id, guard.view())?;
                // Sets and maps go by the ids, which stay, and not by the order of the world.
                if info.holds_entities() {
                    saved_only(registry.schema(), info.field_type(), &mut value);
                }
                value
            };
            components.push(context.with_kept_fields(
                id,
                index,
                value,
                !is_placed,
                kept.as_deref(),
            ));
        }
        context.add_kept_components(id, &mut components, kept.as_deref());
        entities.push((context.header(place, keys, kept.as_deref()), components));
    }
    Ok(entities)
}

fn overrides(placed: &Placed, component: ValueRef<'_>, inherited: Option<&Value>) -> Option<Patch> {
    let info = component.type_info();
    placed.to_save(info.schema(), info.name(), &component.to_saved_value(), inherited, |value| {
        as_loaded(info, value)
    })
}

/// Whether a load adds just this value by itself, as another of the entity's components requires it.
fn is_required_default(component: ValueRef<'_>, held: &[&'static TypeInfo]) -> bool {
    let info = component.type_info();
    let requires =
        |one: &TypeInfo, other: &TypeInfo| one.requires().any(|required| required == other);
    // Of two that require each other, one must be written.
    held.iter().any(|&other| requires(other, info))
        && info.requires().all(|required| required.requires().next().is_none())
        && info
            .create()
            .is_ok_and(|default| default.view().to_saved_value() == component.to_saved_value())
}
