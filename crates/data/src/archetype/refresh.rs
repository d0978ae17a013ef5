//! Bringing living instances in line with an archetype that has changed.

use super::{
    implied,
    instance::{Instance, change_placed, placed_of},
    prefabs::Prefabs,
    reconcile::{Base, reconcile, set_listed},
};
use crate::unknown_data::UnknownData;
use foldhash::HashMap;
use muster_core::{Adapter, Annex, ComponentFactory, EntityId, TypeInfo};
use muster_model::{Archetype, Placed};
use muster_syntax::{Code, Diagnostic};
use std::sync::Arc;

struct Refresh<'a, A: Adapter> {
    factory: &'a ComponentFactory<A>,
    world: &'a mut A::World,
    problems: Vec<Diagnostic>,
    /// The entities whose components were gone through, each with those that it then had.
    visited: Vec<(A::Entity, Vec<&'static TypeInfo>)>,
}

/// Brings `top`, which `was` this entity of an earlier version, and its descendants to `new`. Returns whether that has
/// such an entity, and what could not be done.
fn refresh_family<A: Adapter>(
    factory: &ComponentFactory<A>,
    world: &mut A::World,
    (top, was): (A::Entity, &Arc<Instance>),
    new: &Arc<Archetype>,
) -> (bool, Vec<Diagnostic>) {
    let (is_done, problems, visited) = A::assemble(world, |world| {
        let mut job = Refresh { factory, world, problems: Vec::new(), visited: Vec::new() };
        (job.family(top, was, new).is_some(), job.problems, job.visited)
    });
    visited.into_iter().for_each(|(entity, given)| implied::settle(factory, world, entity, &given));
    (is_done, problems)
}

impl<A: Adapter> Prefabs<A> {
    /// Brings every instance of an earlier version of these archetypes up to date. Returns how many
    /// there were, and what could not be done.
    #[doc(hidden)]
    pub fn refresh(&self, world: &mut A::World) -> (usize, Vec<Diagnostic>) {
        let stale = |world: &A::World, entity| {
            let instance = Instance::of::<A>(world, entity)?;
            let prefab = self.find(instance.archetype.name())?.ok()?;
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
                let (is_done, more) =
                    refresh_family(prefab.factory(), world, (entity, &instance), &prefab.archetype);
                count += usize::from(is_done);
                problems.extend(more);
            }
        }
        (count, problems)
    }
}

/// Brings the instances at and below `root` up to date with the reloads that they have missed, while they
/// were despawned or somewhere else.
pub fn catch_up<A: Adapter>(factory: &ComponentFactory<A>, world: &mut A::World, root: A::Entity) {
    for entity in factory.subtree(world, root) {
        let Some(instance) = Instance::of::<A>(world, entity) else { continue };
        let Some(newest) = instance.archetype.newest() else { continue };
        if !Annex::is_pooled::<A>(world, entity) {
            // What cannot be done leaves the entity as it is, so nothing is lost.
            refresh_family(factory, world, (entity, &instance), &newest);
        }
    }
}

/// The place of each entity in the two versions, by its path. One that was renamed is in each by both its paths.
fn places<'a>(old: &'a Archetype, new: &'a Archetype) -> [HashMap<&'a str, usize>; 2] {
    let [mut before, mut after] = [old, new].map(|archetype| {
        HashMap::from_iter(archetype.entities().iter().map(|entity| &*entity.path).zip(0..))
    });
    for (place, entity) in new.entities().iter().enumerate() {
        let was_it =
            |path: &&String| before.contains_key(&***path) && !after.contains_key(&***path);
        if let Some(old_path) =
            entity.old_paths.iter().find(was_it).filter(|_| !before.contains_key(&*entity.path))
        {
            before.insert(&entity.path, before[&**old_path]);
            after.insert(old_path, place);
        }
    }
    [before, after]
}

impl<A: Adapter> Refresh<'_, A> {
    /// `None` if `new` has no such entity.
    fn family(&mut self, top: A::Entity, was: &Arc<Instance>, new: &Arc<Archetype>) -> Option<()> {
        let old = &was.archetype;
        let [old_places, new_places] = places(old, new);
        let (before, mut after) =
            (was.family::<A>(self.world, top), vec![None; new.entities().len()]);
        let Some(&first) = new_places.get(&*old.entities()[was.index].path) else {
            self.retire_returned(top, was, &before);
            return None;
        };
        let is_rearranged = old
            .entities()
            .iter()
            .map(|one| &one.path)
            .ne(new.entities().iter().map(|one| &one.path));
        let parents =
            before.iter().flatten().filter_map(|&id| A::entity(id)).filter(|_| is_rearranged);
        let ordered = Vec::from_iter(parents.filter(|&parent| self.has_own_order(parent, top)));
        after[first] = Some(A::id(top));
        for (index, planned) in new.entities().iter().enumerate().skip(first + 1) {
            let parent = planned.parent.and_then(|parent| A::entity(after[parent]?));
            after[index] = parent.and_then(|parent| match old_places.get(&*planned.path) {
                Some(&place) => before[place],
                None => self.new_child(parent, planned.name()).map(A::id),
            });
        }

        // A child that has come back finds the rest of its instance up to date already.
        let rest =
            self.rest_of_instance(top, first, new).unwrap_or_else(|| vec![None; after.len()]);
        let all_after = Vec::from_iter(after.iter().zip(&rest).map(|(own, other)| own.or(*other)));
        let in_rest = |path: &str| rest[*new_places.get(path)?];
        let all_before = Vec::from_iter(
            before.iter().zip(old.entities()).map(|(own, planned)| own.or(in_rest(&planned.path))),
        );
        for (index, planned) in new.entities().iter().enumerate() {
            let now = Base { archetype: new, index: Some(index), members: &all_after };
            if let Some(entity) = after[index].and_then(A::entity) {
                let earlier = old_places.get(&*planned.path).copied();
                self.components(
                    entity,
                    Base { archetype: old, index: earlier, members: &all_before },
                    now,
                );
                Instance::attach::<A>(self.world, entity, new, index);
            } else if let Some(entity) = rest[index].and_then(A::entity) {
                self.components(entity, Base { members: &rest, ..now }, now);
            }
        }
        self.retire_all(old, &before, |path| !new_places.contains_key(path));
        for (index, id) in all_after.iter().enumerate().filter(|_| is_rearranged) {
            let Some(parent) = id.and_then(A::entity) else { continue };
            if !ordered.contains(&parent)
                && (after[index].is_some() || !self.has_own_order(parent, top))
            {
                self.sort(parent);
            }
        }
        Some(())
    }

    /// If `child` is under the entity of `archetype` that has it at `index`: the entities of that instance.
    fn rest_of_instance(
        &self,
        child: A::Entity,
        index: usize,
        archetype: &Arc<Archetype>,
    ) -> Option<Vec<Option<EntityId>>> {
        let parent = A::parent(self.world, child)?;
        let above = Instance::of::<A>(self.world, parent)?;
        Instance { archetype: Arc::clone(archetype), index }.is_child_of(&above).then(|| {
            let (top, instance) = above.top::<A>(self.world, parent);
            Some(instance.family::<A>(self.world, top)).filter(|members| members[index].is_none())
        })?
    }

    /// A child that has come back to its parent, after a reload took it out of the archetype.
    fn retire_returned(&mut self, child: A::Entity, was: &Instance, members: &[Option<EntityId>]) {
        let name = was.archetype.entities()[was.index].name();
        let misses_it = |&parent: &A::Entity| {
            placed_of::<A>(self.world, parent)
                .is_some_and(|placed| placed.remove_children.iter().any(|gone| gone == name))
        };
        if let Some(parent) = A::parent(self.world, child).filter(misses_it) {
            change_placed::<A>(self.world, parent, |placed| {
                set_listed(&mut placed.remove_children, name, false)
            });
            self.retire_all(&was.archetype, members, |_| true);
        }
    }

    /// Children go before their parents. One that the instance has removed stays removed.
    fn retire_all(
        &mut self,
        old: &Archetype,
        members: &[Option<EntityId>],
        is_gone: impl Fn(&str) -> bool,
    ) {
        for (index, planned) in
            old.entities().iter().enumerate().rev().filter(|(_, planned)| is_gone(&planned.path))
        {
            let parent = planned.parent.and_then(|parent| A::entity(members[parent]?));
            match (members[index].and_then(A::entity), parent) {
                (Some(entity), _) => self.retire(
                    entity,
                    &planned.path,
                    Base { archetype: old, index: Some(index), members },
                ),
                (None, Some(parent)) => change_placed::<A>(self.world, parent, |placed| {
                    set_listed(&mut placed.remove_children, planned.name(), true)
                }),
                (None, None) => {}
            }
        }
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

    /// Whether a level would have anything to say of this child.
    fn has_anything_of_its_own(&self, entity: A::Entity, base: Base<'_>) -> bool {
        let (factory, world) = (self.factory, &*self.world);
        let is_in_annex =
            |annex: &Annex| annex.has_note::<UnknownData>() || !annex.parked().is_empty();
        placed_of::<A>(world, entity).is_some_and(|placed| !placed.is_empty())
            || Annex::read::<A, _>(world, entity, is_in_annex) == Some(true)
            || factory.is_switched_off(world, entity)
            || base
                .components()
                .iter()
                .any(|(name, _)| factory.has(world, entity, name) == Ok(false))
            || !factory.children(world, entity).is_empty()
    }

    /// Despawns a child that the archetype has lost, unless it holds something of the instance's.
    fn retire(&mut self, entity: A::Entity, path: &str, base: Base<'_>) {
        if !self.has_anything_of_its_own(entity, base) {
            let _ = self.factory.despawn(self.world, entity);
            return;
        }
        self.components(entity, base, Base { index: None, ..base });
        change_placed::<A>(self.world, entity, |one| {
            one.orphan = path.rsplit('/').next().map(String::from)
        });
        Annex::change::<A>(self.world, entity, Annex::remove_note::<Instance>);
        self.warn(Code::Refused, format!("`{}` has no child `{path}` now; where an instance has changed that, it stays as a plain entity", base.archetype.name()));
    }

    fn warn(&mut self, code: Code, message: String) {
        self.problems.push(Diagnostic::new(code, message).into_warning());
    }

    /// The place in the archetype of each child that `parent` has from there; the others' is after all of those.
    fn ranked_children(&self, parent: A::Entity) -> Vec<(usize, A::Entity)> {
        let above = Instance::of::<A>(self.world, parent);
        let rank = |child| {
            let own = Instance::of::<A>(self.world, child)
                .filter(|own| above.as_ref().is_some_and(|above| own.is_child_of(above)));
            (own.map_or(usize::MAX, |own| own.index), child)
        };
        self.factory.children(self.world, parent).into_iter().map(rank).collect()
    }

    /// Whether the instance has put the children of `parent` in an order of its own, not counting `except`.
    fn has_own_order(&self, parent: A::Entity, except: A::Entity) -> bool {
        !self
            .ranked_children(parent)
            .into_iter()
            .filter(|child| child.1 != except)
            .is_sorted_by_key(|child| child.0)
    }

    /// Puts the archetype's children first, in its order.
    fn sort(&mut self, parent: A::Entity) {
        let mut children = self.ranked_children(parent);
        children.sort_by_key(|child| child.0);
        let children = Vec::from_iter(children.into_iter().map(|child| child.1));
        self.factory.arrange(self.world, parent, &children);
    }

    fn components(&mut self, entity: A::Entity, old: Base<'_>, new: Base<'_>) {
        let before = A::ADDS_COMPONENTS
            .then(|| self.factory.components(self.world, entity).ok())
            .flatten()
            .unwrap_or_default();
        let mut names = Vec::from_iter(
            old.components().iter().chain(new.components()).map(|(name, _)| &**name),
        );
        names.sort_unstable();
        names.dedup();
        for info in names.into_iter().filter_map(|name| self.factory.registry().by_name(name)) {
            if !info.holds_entities() && old.plain(info.name()) == new.plain(info.name()) {
                continue;
            }
            let placed = placed_of::<A>(self.world, entity).unwrap_or_default();
            for lost in new.lost_elements(info, &placed) {
                let (archetype, cause) = (new.archetype.name(), lost.message());
                self.warn(
                    Code::LostElement,
                    format!("in `{}` of an instance of `{archetype}`, {cause}", info.name()),
                );
            }
            // One of the earlier ones has just brought it along.
            if A::ADDS_COMPONENTS
                && !before.contains(&info)
                && self.factory.has(self.world, entity, info) == Ok(true)
            {
                implied::note(self.factory, self.world, entity, &[info]);
            }
            let loaded = [old, new].map(|base| base.loaded(info, &placed));
            if let Err(error) = reconcile(self.factory, self.world, (entity, info), loaded) {
                self.warn(
                    Code::Refused,
                    format!("an instance keeps its `{}`: {error}", info.name()),
                );
            }
        }
        // What the instance has added may require a component that the archetype has lost.
        if self.factory.registry().has_requirements() {
            for info in self.factory.components(self.world, entity).unwrap_or_default() {
                if let Err(error) = self.factory.add_required(self.world, entity, info) {
                    self.warn(Code::Refused, format!("an instance lacks a component: {error}"));
                }
            }
        }
        if A::ADDS_COMPONENTS {
            // Without those that the ECS has added just now.
            let all = self.factory.components(self.world, entity).unwrap_or_default();
            let mut given = all.clone();
            let placed = placed_of::<A>(self.world, entity).unwrap_or_default();
            given.retain(|info| {
                before.contains(info)
                    || new.plain(info.name()).is_some()
                    || placed.given(info.name()).is_some()
                    || implied::requirer::<A>(self.world, &all, info).is_none()
            });
            self.visited.push((entity, given));
        }
    }
}
