//! Bringing living instances in line with an archetype that has changed.

use super::{
    instance::{Instance, change_placed, placed_of},
    prefab::Prefabs,
};
use foldhash::HashMap;
use muster_codec::instantiate;
use muster_core::{Adapter, Annex, ComponentFactory, EntityId, Error, Rules, TypeInfo, Value};
use muster_model::{Archetype, ArchetypeEntity, Placed, linked};
use muster_syntax::{Code, Diagnostic};
use std::sync::Arc;

/// An archetype's entity, and the living entities that the archetype's references lead to.
#[derive(Clone, Copy)]
pub(super) struct Base<'a>(pub Option<&'a ArchetypeEntity>, pub &'a [Option<EntityId>]);

impl Base<'_> {
    fn plain(&self, name: &str) -> Option<&Value> {
        self.0?.component(name)
    }

    /// What a fresh load would give the entity.
    pub fn loaded(&self, info: &'static TypeInfo, placed: &Placed) -> Option<Value> {
        let name = info.name();
        let base = self.plain(name).filter(|_| placed.remove.iter().all(|gone| gone != name));
        let base = base.map(|value| linked(value, self.1));
        placed.overridden(info.schema(), name, base.as_ref()).or(base)
    }
}

/// `now`, with whatever differs between `old` and `new` as it is in `new`.
fn carried(old: &Value, new: &Value, now: &Value) -> Value {
    use Value::{Map, Struct, Tuple, Variant};
    match (old, new, now) {
        _ if old == new => now.clone(),
        (Struct(_), Struct(_), Struct(fields)) => {
            Value::fields(fields.iter().map(|(name, now)| {
                let both = old.field(name).zip(new.field(name));
                (
                    name.clone(),
                    both.map_or_else(|| now.clone(), |(old, new)| carried(old, new, now)),
                )
            }))
        }
        (Tuple(old), Tuple(new), Tuple(now)) => Tuple(
            old.iter().zip(new).zip(now).map(|((old, new), now)| carried(old, new, now)).collect(),
        ),
        (Variant(before, old), Variant(after, new), Variant(name, fields)) if before == after => {
            match name == after {
                true => Variant(name.clone(), Box::new(carried(old, new, fields))),
                false => now.clone(),
            }
        }
        (Value::Option(Some(old)), Value::Option(Some(new)), Value::Option(now)) => {
            Value::Option(now.as_ref().map(|now| Box::new(carried(old, new, now))))
        }
        (Map(old), Map(new), Map(now)) => {
            let [old, new, now] = [old, new, now].map(|map| {
                map.iter()
                    .map(|(key, value)| (key, value))
                    .collect::<std::collections::BTreeMap<_, _>>()
            });
            let kept = now.iter().filter_map(|(&key, &now)| match (old.get(key), new.get(key)) {
                (Some(old), Some(new)) => Some((key.clone(), carried(old, new, now))),
                (None, None) => Some((key.clone(), now.clone())),
                _ => None,
            });
            let added = new.iter().filter(|entry| !old.contains_key(entry.0));
            Map(kept.chain(added.map(|(&key, &value)| (key.clone(), value.clone()))).collect())
        }
        _ => new.clone(),
    }
}

/// Writes what differs between `old` and `new` into a living component.
pub(super) fn carry<A: Adapter>(
    factory: &ComponentFactory<A>,
    world: &mut A::World,
    (entity, info): (A::Entity, &'static TypeInfo),
    [old, new]: [&Value; 2],
) -> Result<(), Error> {
    let now = factory.get(world, entity, info)?.view().to_value();
    let Some(changes) = now.diff(&carried(old, new, &now)) else { return Ok(()) };
    factory.get_mut(world, entity, info)?.with_rules(Rules::Stored).set_value("", &changes)
}

struct Refresh<'a, A: Adapter> {
    factory: &'a ComponentFactory<A>,
    world: &'a mut A::World,
    problems: Vec<String>,
}

impl<A: Adapter> Prefabs<A> {
    /// Brings every instance of an earlier version of these archetypes up to date. Returns how many
    /// there were, and what could not be done.
    #[doc(hidden)]
    pub fn refresh(&self, world: &mut A::World) -> (usize, Vec<Diagnostic>) {
        let stale = |world: &A::World, entity| {
            let instance = Instance::of::<A>(world, entity)?;
            let prefab = self.0.get(instance.archetype.name())?;
            (!Arc::ptr_eq(&prefab.archetype, &instance.archetype)).then_some((instance, prefab))
        };
        // Parents first: they take their children along. A child that is left was moved or copied.
        let mut found: Vec<_> = (A::entities(world).into_iter())
            .filter_map(|entity| Some((stale(world, entity)?.0.index, A::id(entity), entity)))
            .collect();
        found.sort_unstable_by_key(|found| (found.0, found.1));
        let (mut count, mut problems) = (0, Vec::new());
        for (_, _, entity) in found {
            if let Some((instance, prefab)) = stale(world, entity)
                && !Annex::is_pooled::<A>(world, entity)
            {
                let mut job = Refresh { factory: prefab.factory(), world, problems };
                count += usize::from(job.family(entity, &instance, &prefab.archetype).is_some());
                problems = job.problems;
            }
        }
        (
            count,
            problems
                .into_iter()
                .map(|problem| Diagnostic::new(Code::Refused, problem).into_warning())
                .collect(),
        )
    }
}

impl<A: Adapter> Refresh<'_, A> {
    fn family(&mut self, top: A::Entity, was: &Arc<Instance>, new: &Arc<Archetype>) -> Option<()> {
        fn places(archetype: &Archetype) -> HashMap<&str, usize> {
            archetype.entities().iter().map(|entity| &*entity.path).zip(0..).collect()
        }
        let old = &was.archetype;
        let (old_places, new_places) = (places(old), places(new));
        let (before, mut after) = (was.family::<A>(self.world, top), vec![None; new_places.len()]);
        let first = *new_places.get(&*old.entities()[was.index].path)?;
        after[first] = Some(A::id(top));
        for (index, planned) in new.entities().iter().enumerate().skip(first + 1) {
            let parent = planned.parent.and_then(|parent| A::entity(after[parent]?));
            after[index] = parent.and_then(|parent| match old_places.get(&*planned.path) {
                Some(&place) => before[place],
                None => self.new_child(parent, planned.name()).map(A::id),
            });
        }
        for (index, planned) in new.entities().iter().enumerate() {
            let Some(entity) = after[index].and_then(A::entity) else { continue };
            let earlier = old_places.get(&*planned.path).map(|&place| &old.entities()[place]);
            self.components(entity, Base(earlier, &before), Base(Some(planned), &after));
            let instance = Arc::new(Instance { archetype: Arc::clone(new), index });
            Annex::change::<A>(self.world, entity, |annex| annex.set_note(instance));
        }
        for (gone, member) in old.entities().iter().zip(&before).rev() {
            let parent = gone.parent.and_then(|parent| A::entity(before[parent]?));
            match (member.and_then(A::entity), parent) {
                _ if new_places.contains_key(&*gone.path) => {}
                (Some(entity), _) => self.retire(entity, old.name(), gone, &before),
                (None, Some(parent)) => change_placed::<A>(self.world, parent, |placed| {
                    placed.remove_children.push(gone.name().into())
                }),
                (None, None) => {}
            }
        }
        if old.entities().iter().map(|one| &one.path).ne(new.entities().iter().map(|one| &one.path))
        {
            after.iter().flatten().filter_map(|&id| A::entity(id)).for_each(|one| self.sort(one));
        }
        Some(())
    }

    /// The entity for a child that the archetype has gained; `None` if the instance removes it.
    fn new_child(&mut self, parent: A::Entity, name: &str) -> Option<A::Entity> {
        let removes = |placed: Arc<Placed>| placed.remove_children.iter().any(|gone| gone == name);
        if placed_of::<A>(self.world, parent).is_some_and(removes) {
            change_placed::<A>(self.world, parent, |placed| {
                placed.remove_children.retain(|gone| gone != name)
            });
            return None;
        }
        let was_it = |&child: &A::Entity| {
            placed_of::<A>(self.world, child).is_some_and(|one| one.orphan.as_deref() == Some(name))
        };
        if let Some(child) = self.factory.children(self.world, parent).into_iter().find(was_it) {
            change_placed::<A>(self.world, child, |placed| placed.orphan = None);
            return Some(child);
        }
        let child = self.factory.spawn_empty(self.world);
        self.factory.set_parent(self.world, child, Some(parent)).ok().map(|()| child)
    }

    /// Despawns a child that the archetype has lost, unless it holds something of the instance's.
    fn retire(
        &mut self,
        entity: A::Entity,
        archetype: &str,
        planned: &ArchetypeEntity,
        members: &[Option<EntityId>],
    ) {
        if placed_of::<A>(self.world, entity).is_none_or(|placed| placed.overrides.is_empty())
            && self.factory.children(self.world, entity).is_empty()
        {
            let _ = self.factory.despawn(self.world, entity);
            return;
        }
        self.components(entity, Base(Some(planned), members), Base(None, members));
        change_placed::<A>(self.world, entity, |one| one.orphan = Some(planned.name().into()));
        Annex::change::<A>(self.world, entity, Annex::remove_note::<Instance>);
        self.problems.push(format!(
            "`{archetype}` has no child `{}` now; where that has overrides or children of its own, it stays as a plain entity",
            planned.path
        ));
    }

    /// Puts the archetype's children first, in its order.
    fn sort(&mut self, parent: A::Entity) {
        let mut children = self.factory.children(self.world, parent);
        let Some(above) = Instance::of::<A>(self.world, parent) else { return };
        children.sort_by_cached_key(|&child| {
            let planned =
                Instance::of::<A>(self.world, child).filter(|own| own.is_child_of(&above));
            planned.map_or(usize::MAX, |planned| planned.index)
        });
        self.factory.arrange(self.world, parent, &children);
    }

    fn components(&mut self, entity: A::Entity, old: Base<'_>, new: Base<'_>) {
        let named = old.0.iter().chain(&new.0).flat_map(|planned| &planned.components);
        let mut names: Vec<&str> = named.map(|component| &*component.0).collect();
        names.sort_unstable();
        names.dedup();
        for info in names.into_iter().filter_map(|name| self.factory.registry().by_name(name)) {
            if (info.holds_entities() || old.plain(info.name()) != new.plain(info.name()))
                && let Err(error) = self.component(entity, info, old, new)
            {
                self.problems.push(format!("an instance keeps its `{}`: {error}", info.name()));
            }
        }
    }

    fn component(
        &mut self,
        entity: A::Entity,
        info: &'static TypeInfo,
        old: Base<'_>,
        new: Base<'_>,
    ) -> Result<(), Error> {
        let (factory, placed) = (self.factory, placed_of::<A>(self.world, entity));
        let placed = placed.unwrap_or_default();
        let has = factory.has(self.world, entity, info)?;
        match (old.loaded(info, &placed), new.loaded(info, &placed), has) {
            (old, Some(new), true) => {
                let old = old.map_or_else(|| info.create().map(|one| one.view().to_value()), Ok)?;
                carry(factory, self.world, (entity, info), [&old, &new])?;
            }
            (None, Some(new), false) => {
                factory.insert(self.world, entity, instantiate(info, &new)?)?
            }
            (Some(_), None, true) => _ = factory.remove(self.world, entity, info)?,
            (Some(_), None, false) => change_placed::<A>(self.world, entity, |placed| {
                placed.remove.push(info.name().into())
            }),
            (Some(_), Some(_), false) | (None, None, _) => {}
        }
        Ok(())
    }
}
