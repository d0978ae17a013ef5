//! Saving instances as their archetype plus overrides.

use super::context::{SaveContext, Shape};
use crate::archetype::instance::{Instance, placed_of};
use muster_codec::instantiate;
use muster_core::{Adapter, EntityId, Error, TypeInfo, Value};
use muster_model::{OptionalKeys, Patch, StoredEntity, base_values};
use std::sync::Arc;

/// An entity that is saved as part of a placed archetype, and the place of that instance's root.
type Member = (Arc<Instance>, usize);

/// Which entities are where their archetype put them. A child that was moved elsewhere, or a second
/// copy of one, is a plain entity. For each root, the result also has its entities by their place
/// in the archetype.
fn members<A: Adapter>(
    context: &SaveContext<'_, A>,
) -> (Vec<Option<Member>>, Vec<Vec<Option<EntityId>>>) {
    let (mut members, mut instances) =
        (Vec::<Option<Member>>::new(), vec![Vec::new(); context.order.len()]);
    for (place, &(entity, parent)) in context.order.iter().enumerate() {
        let member = Instance::of::<A>(context.world, entity).and_then(|instance| {
            if instance.index == 0 {
                instances[place] = vec![None; instance.archetype.entities().len()];
                return Some((instance, place));
            }
            let (above, root) = members[parent?].as_ref()?;
            let fits = instance.is_child_of(above) && instances[*root][instance.index].is_none();
            fits.then_some((instance, *root))
        });
        member
            .iter()
            .for_each(|(instance, root)| instances[*root][instance.index] = Some(A::id(entity)));
        members.push(member);
    }
    (members, instances)
}

pub(super) fn entities<A: Adapter>(
    context: &mut SaveContext<'_, A>,
) -> Result<Vec<StoredEntity>, Error> {
    let ((members, instances), registry) = (members(context), context.factory.registry());
    let (mut entities, mut shape) = (Vec::new(), Shape::default());
    for (place, member) in members.iter().enumerate() {
        context.components(place, &mut shape)?;
        let (entity, kept, mut optional) =
            (context.order[place].0, context.kept(place), OptionalKeys::default());
        let placed =
            member.as_ref().and_then(|_| placed_of::<A>(context.world, entity)).unwrap_or_default();
        let mut base = Vec::new();
        if let Some((instance, root)) = member {
            let (archetype, ids) = (&instance.archetype, &instances[*root]);
            base = base_values(archetype, instance.index, ids);
            (optional.archetype, optional.child) = match instance.index {
                0 => (Some(archetype.name().to_owned()), None),
                index => (None, Some(archetype.entities()[index].name().to_owned())),
            };
            let gone = archetype
                .entities()
                .iter()
                .zip(ids)
                .filter(|(child, id)| child.parent == Some(instance.index) && id.is_none());
            optional.remove_children = gone
                .map(|(child, _)| child.name().to_owned())
                .chain(placed.remove_children.iter().cloned())
                .collect();
            let has = |name: &String| context.factory.has(context.world, entity, name) == Ok(true);
            optional
                .disabled_components
                .extend(placed.disabled.iter().filter(|name| !has(name)).cloned());
            let lacking = base.iter().map(|component| &component.0).filter(|name| !has(name));
            optional.remove = lacking.chain(&placed.remove).cloned().collect();
            optional.remove.sort();
            optional.remove.dedup();
            base.retain(|component| !optional.remove.contains(&component.0));
        }
        let mut components = Vec::new();
        for &index in &shape.indices {
            let (guard, name) = (
                context.factory.get_at(context.world, entity, index)?,
                registry.components()[index].name(),
            );
            optional.disabled_components.extend((!guard.is_enabled()).then(|| name.to_owned()));
            let inherited =
                base.iter().find(|component| component.0 == name).map(|component| &component.1);
            let has_kept =
                kept.iter().flat_map(|kept| &kept.fields).any(|kept| kept.component == name);
            let value = if member.is_none() {
                context.stored_value(place, guard.view())?
            } else {
                let overrides = placed.to_save(
                    registry.schema(),
                    name,
                    &guard.view().to_saved_value(),
                    inherited,
                    |value| as_loaded(registry.components()[index], value),
                );
                let Some(overrides) = overrides.or(has_kept.then_some(Patch::EMPTY)) else {
                    continue;
                };
                context.stored_overrides(place, name, overrides)
            };
            components.push(context.with_kept_fields(
                place,
                index,
                value,
                member.is_none(),
                kept.as_deref(),
            ));
        }
        context.add_kept_components(place, &mut components, kept.as_deref());
        entities.push((context.header(place, optional, kept.as_deref()), components));
    }
    Ok(entities)
}

/// A value after its conversions, which may give `[READ, WRITE]` for `[ALL]`. That is no override.
fn as_loaded(info: &'static TypeInfo, value: Value) -> Value {
    let converted = info.plan().has_conversions.then(|| instantiate(info, &value).ok()).flatten();
    converted.map_or(value, |component| component.view().to_value())
}
