//! Saving instances as their archetype plus overrides.

use super::job::{Job, Shape};
use crate::{
    archetype::instance::{Instance, Placed},
    scene::{
        Header, Rare, Stored,
        placement::{base_values, overrides},
        values::unlike_edits,
    },
};
use muster_core::{Adapter, EntityId, Error, Value};
use std::sync::Arc;

/// An entity that is saved as part of a placed archetype, and the place of that instance's root.
type Member = (Arc<Instance>, usize);

/// Which entities are where their archetype put them. A child that was moved elsewhere, or a second
/// copy of one, is a plain entity. For each root, the result also has its entities by their place
/// in the archetype.
fn members<A: Adapter>(job: &Job<'_, A>) -> (Vec<Option<Member>>, Vec<Vec<Option<EntityId>>>) {
    let (mut members, mut instances) =
        (Vec::<Option<Member>>::new(), vec![Vec::new(); job.order.len()]);
    for (place, &(entity, parent)) in job.order.iter().enumerate() {
        let member = Instance::of::<A>(job.world, entity).and_then(|instance| {
            if instance.index == 0 {
                instances[place] = vec![None; instance.archetype.entities.len()];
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
    job: &mut Job<'_, A>,
) -> Result<Vec<(Header, Vec<Stored>)>, Error> {
    let ((members, instances), registry) = (members(job), job.factory.registry());
    let (mut entities, mut shape) = (Vec::new(), Shape::default());
    for (place, member) in members.iter().enumerate() {
        job.components(place, &mut shape)?;
        let (entity, kept, mut rare) = (job.order[place].0, job.kept(place), Rare::default());
        let placed = member.as_ref().and_then(|_| Placed::of::<A>(job.world, entity));
        let mut base = Vec::new();
        if let Some((instance, root)) = member {
            let (archetype, ids) = (&instance.archetype, &instances[*root]);
            base = base_values(archetype, instance.index, ids);
            (rare.archetype, rare.child) = match instance.index {
                0 => (Some(archetype.name.clone()), None),
                index => (None, Some(archetype.entities[index].name().to_owned())),
            };
            let gone = archetype
                .entities
                .iter()
                .zip(ids)
                .filter(|(child, id)| child.parent == Some(instance.index) && id.is_none());
            rare.remove_children = gone.map(|(child, _)| child.name().to_owned()).collect();
            let has = |name: &String| job.factory.has(job.world, entity, name) == Ok(true);
            let lacking = base.iter().map(|component| &component.0).filter(|name| !has(name));
            rare.remove =
                lacking.chain(placed.iter().flat_map(|placed| &placed.remove)).cloned().collect();
            rare.remove.sort();
            rare.remove.dedup();
            base.retain(|component| !rare.remove.contains(&component.0));
        }
        let mut components = Vec::new();
        for &index in &shape.indices {
            let (guard, name) = (
                job.factory.get_at(job.world, entity, index)?,
                registry.components()[index].name(),
            );
            rare.disabled_components.extend((!guard.is_enabled()).then(|| name.to_owned()));
            let inherited =
                base.iter().find(|component| component.0 == name).map(|component| &component.1);
            let has_kept =
                kept.iter().flat_map(|kept| &kept.fields).any(|kept| kept.component == name);
            if let Some(value) = overrides(
                registry.schema(),
                name,
                guard.view().to_saved_value(),
                inherited,
                placed.as_deref(),
            )
            .or(has_kept.then_some(Value::EMPTY))
            {
                let mut value = job.with_file_ids(place, name, value);
                member.iter().for_each(|_| unlike_edits(&mut value));
                components.push(job.with_kept_fields(
                    place,
                    index,
                    value,
                    member.is_none(),
                    kept.as_deref(),
                ));
            }
        }
        job.add_kept_components(place, &mut components, kept.as_deref());
        entities.push((job.header(place, rare, kept.as_deref()), components));
    }
    Ok(entities)
}
