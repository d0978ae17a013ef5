//! Editing which entities a level has, what they are instances of, and their hierarchy.

use super::{Held, Level, refusal, row::Row};
use foldhash::HashSet;
use muster_core::{EntityId, ShownAs, glam::DVec3};
use muster_model::{OptionalKeys, Patch, saved_only};
use muster_syntax::Diagnostics;

/// Where an entity goes among its siblings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Beside {
    Before(EntityId),
    After(EntityId),
    Last,
}

/// The components of some entities, as they were before an edit that is to keep them.
pub(super) type Snapshot = Vec<(EntityId, Vec<Held>)>;

impl Level {
    pub(super) fn spawn(&mut self, archetype: Option<&str>, parent: Option<EntityId>) -> EntityId {
        parent.into_iter().for_each(|parent| self.list(parent));
        let keys =
            OptionalKeys { archetype: archetype.map(String::from), ..OptionalKeys::default() };
        let (id, rank) = (self.fresh_id(), self.next_rank());
        self.put(id, Some(Row { parent, rank, keys, ..Row::default() }));
        self.settle();
        id
    }

    /// Adds the component that has a position, if the entity has none.
    pub(super) fn give_a_place(&mut self, id: EntityId) -> Result<(), Diagnostics> {
        match self.position_component().filter(|_| !self.has_field(id, ShownAs::Position)) {
            Some(component) => self.add_component(id, component, None),
            None => Ok(()),
        }
    }

    /// Adds an instance, or a plain entity. `place` takes the point where it would be, and gives the one where it goes.
    pub fn place(
        &mut self,
        archetype: Option<&str>,
        parent: Option<EntityId>,
        place: impl FnOnce(DVec3) -> DVec3,
    ) -> Result<EntityId, Diagnostics> {
        archetype.map(|name| self.library.placeable(name)).transpose()?;
        let id = self.spawn(archetype, parent);
        self.give_a_place(id)?;
        self.move_to(id, place(self.world(Some(id)).translation))?;
        Ok(id)
    }

    /// Deletes entities with all that is below them.
    pub fn delete(&mut self, ids: &[EntityId]) {
        let tops = self.tops(ids);
        tops.iter().for_each(|&top| self.take_from_archetype(top));
        let mut pending = tops;
        while let Some(id) = pending.pop() {
            pending
                .extend(self.rows_under.get(&Some(id)).into_iter().flatten().map(|entry| entry.1));
            self.put(id, None);
        }
        self.settle();
    }

    /// Has the parent of a child that an archetype gives do without it.
    fn take_from_archetype(&mut self, id: EntityId) {
        let node = &self.nodes[&id];
        if let (true, Some(parent), Some(planned)) =
            (node.is_inherited(), node.parent, node.planned())
        {
            let name = planned.name().to_owned();
            self.change(parent, |row| row.keys.remove_children.push(name));
        }
    }

    /// The row of an entity as it would be with no archetype.
    pub(super) fn plain_row(&self, id: EntityId) -> Row {
        let (node, old) = (&self.nodes[&id], self.rows.get(&id).cloned().unwrap_or_default());
        let keys = OptionalKeys {
            disabled: old.keys.disabled,
            disabled_components: old.keys.disabled_components.clone(),
            ..OptionalKeys::default()
        };
        let mut row = Row { parent: node.parent, keys, ..Row::clone(&old) };
        for held in &node.components {
            let patch = Patch::from_value(&self.schema, &self.field_type(held.index), &held.value);
            row.set_patch(held.index, Some(patch));
        }
        row
    }

    /// The entities below one, and that itself, that are of its own instance.
    pub(super) fn own_members(&self, top: EntityId) -> Vec<EntityId> {
        let unit = self.nodes[&top].unit;
        let all = self.descend(vec![top], |id| self.nodes[&id].unit == unit).into_iter();
        all.map(|found| found.0).filter(|id| self.nodes[id].unit == unit).collect()
    }

    /// Says so if an entity's archetype sets a field that no level can hold.
    pub(super) fn note_unsaved_fields(&mut self, id: EntityId) {
        let node = std::sync::Arc::clone(&self.nodes[&id]);
        for held in node.components.iter().filter(|held| held.base.is_some()) {
            let (ty, named) = (self.type_at(held.index), self.field_type(held.index));
            let mut saved = muster_core::Value::clone(&held.value);
            saved_only(&self.schema, &named, &mut saved);
            let load = |value| {
                muster_model::merged(
                    &self.schema,
                    ty,
                    None,
                    &Patch::from_value(&self.schema, &named, value),
                    None,
                )
            };
            if load(&saved) != load(&held.value) {
                let message = format!(
                    "the archetype of `{}` sets a field of `{}` that levels do not hold, so a load gives that its default",
                    node.label, ty.name
                );
                self.note(message);
            }
        }
    }

    /// Makes plain entities of a part of an instance, and of its own children.
    fn detach(&mut self, top: EntityId) {
        let members = self.own_members(top);
        let rows =
            Vec::from_iter(members.iter().map(|&id| (self.plain_row(id), self.children(Some(id)))));
        members.iter().for_each(|&id| self.note_unsaved_fields(id));
        self.list(top);
        let rank = self.rows[&top].rank;
        self.take_from_archetype(top);
        for (&id, (row, _)) in members.iter().zip(&rows) {
            self.put(id, Some(Row { rank, ..row.clone() }));
        }
        rows.iter().for_each(|(_, children)| self.rank_in_order(children));
    }

    pub(super) fn rank_in_order(&mut self, siblings: &[EntityId]) {
        for &id in siblings {
            let rank = self.next_rank();
            self.change(id, |row| row.rank = rank);
        }
    }

    pub(super) fn snapshot(&self, ids: &[EntityId]) -> Snapshot {
        ids.iter().filter_map(|&id| Some((id, self.node(id)?.components.clone()))).collect()
    }

    /// Overrides whatever is no longer as in a snapshot.
    pub(super) fn keep(&mut self, snapshot: Snapshot) {
        self.settle();
        for (id, components) in snapshot {
            components.iter().for_each(|held| self.restate(id, held.index, &held.value));
        }
        self.settle();
    }

    /// Makes plain entities of the instance that an entity is a part of.
    pub fn unpack(&mut self, id: EntityId) -> Result<(), Diagnostics> {
        let Some(node) = self.node(id) else { return Ok(()) };
        let top = node.instance().unwrap_or(id);
        self.refuse_if_unresolved(id)?;
        if self.rows[&top].keys.is_placed() {
            self.detach(top);
            self.settle();
        }
        Ok(())
    }

    /// Whether an entity is a part of an instance, or is meant to be.
    pub fn is_placed(&self, id: EntityId) -> bool {
        self.rows.get(&id).is_none_or(|row| row.keys.is_placed())
    }

    /// The name of the archetype that an entity is the root of, whether or not that is there.
    pub fn placed(&self, id: EntityId) -> Option<&str> {
        let named = self.rows.get(&id)?.keys.archetype.as_deref()?;
        Some(self.node(id)?.archetype().map_or(named, |archetype| archetype.name()))
    }

    /// Makes an instance one of another archetype, with the overrides that it has.
    pub fn swap(&mut self, id: EntityId, archetype: &str) -> Result<(), Diagnostics> {
        let Some(root) =
            self.node(id).map(|node| node.unit).filter(|root| self.placed(*root).is_some())
        else {
            return Err(refusal("only an instance has an archetype to swap"));
        };
        self.library.placeable(archetype)?;
        self.checked(root, |level| {
            level.change(root, |row| row.keys.archetype = Some(archetype.into()))
        })
    }

    /// Fails for a part of an instance whose archetype is not there.
    pub(super) fn refuse_if_unresolved(&self, id: EntityId) -> Result<(), Diagnostics> {
        let unit = self.nodes[&id].unit;
        match self.nodes[&unit].member.is_none() && self.rows[&unit].keys.archetype.is_some() {
            true => Err(refusal(
                "its archetype cannot be placed, so its values are not known; swap the archetype first",
            )),
            false => Ok(()),
        }
    }

    /// Puts entities under another, or among the roots, and keeps them where they are in the level.
    pub fn reparent(
        &mut self,
        ids: &[EntityId],
        parent: Option<EntityId>,
        beside: Beside,
    ) -> Result<(), Diagnostics> {
        let tops = self.tops(ids);
        if parent.is_some_and(|parent| self.ancestry(parent).any(|above| tops.contains(&above))) {
            return Err(refusal("an entity cannot be put below itself"));
        }
        // With rows, they keep their ids whatever happens to their instances.
        tops.iter().chain(&parent).for_each(|&id| self.list(id));
        for &id in &tops {
            if self.node(id).is_some_and(|node| node.parent != parent) {
                self.move_under(id, parent)?;
            }
        }
        parent.into_iter().for_each(|parent| self.order(&tops, parent, beside));
        self.settle();
        Ok(())
    }

    fn move_under(&mut self, id: EntityId, parent: Option<EntityId>) -> Result<(), Diagnostics> {
        let (world, unit) = (self.world(Some(id)), self.nodes[&id].unit);
        // The rest of its instance goes on referring to it.
        let rest = self.snapshot(if unit == id { &[] } else { &self.units[&unit] });
        if unit != id {
            self.refuse_if_unresolved(id)?;
            self.detach(id);
        }
        let rank = self.next_rank();
        self.change(id, |row| (row.parent, row.rank) = (parent, rank));
        self.keep(rest);
        // An entity that only groups others needs a position now, or they would move.
        if self.world(Some(id)) != world
            && self.subtree(id).into_iter().any(|id| self.has_field(id, ShownAs::Position))
        {
            self.give_a_place(id)?;
        }
        self.set_world(id, world)
    }

    /// A level has no order of its roots, so this is only for children.
    pub(super) fn order(&mut self, ids: &[EntityId], parent: EntityId, beside: Beside) {
        let (before, moved) = (self.children(Some(parent)), HashSet::from_iter(ids));
        let others =
            Vec::from_iter(before.iter().copied().filter(|sibling| !moved.contains(sibling)));
        let place_of = |other| others.iter().position(|sibling| *sibling == other);
        let place = match beside {
            Beside::Before(other) => place_of(other),
            Beside::After(other) => place_of(other).map(|place| place + 1),
            Beside::Last => Some(others.len()),
        };
        let Some(place) = place else { return };
        let siblings = [&others[..place], ids, &others[place..]].concat();
        if siblings == before {
            return;
        }
        let rank_at = |place: Option<usize>| Some(self.rows.get(others.get(place?)?)?.rank);
        let (low, high) = (rank_at(place.checked_sub(1)).unwrap_or(0), rank_at(Some(place)));
        let step = high.map_or(0, |high| high.saturating_sub(low) / (ids.len() as u64 + 1));
        if self.nodes[&parent].members.is_empty() && step > 0 {
            (1..)
                .zip(ids)
                .for_each(|(count, &id)| self.change(id, |row| row.rank = low + count * step));
        } else if self.nodes[&parent].members.is_empty() && high.is_none() {
            self.rank_in_order(ids);
        } else {
            self.rank_in_order(&siblings);
            let is_instance = self.nodes[&parent].member.is_some();
            self.change(parent, |row| row.keys.ordered = is_instance);
        }
        self.settle();
    }

    /// Puts entities under a new one, which is where the one nearest their middle is, so that they stay on the grid. Along
    /// `depth` it is at 0, so that each keeps its own.
    pub fn group(&mut self, ids: &[EntityId], depth: DVec3) -> Result<EntityId, Diagnostics> {
        let tops = self.tops(ids);
        let first = tops.first().ok_or_else(|| refusal("no entity is selected"))?;
        let parent = self.nodes[first]
            .parent
            .filter(|&one| tops.iter().all(|id| self.nodes[id].parent == Some(one)));
        let places = Vec::from_iter(tops.iter().map(|&id| self.world(Some(id)).translation));
        let middle = places.iter().sum::<DVec3>() / places.len() as f64;
        let at = places
            .into_iter()
            .min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)))
            .unwrap_or(middle);
        let group = self.place(None, parent, |own| at + depth * (own - at).dot(depth))?;
        self.reparent(&tops, Some(group), Beside::Last)?;
        Ok(group)
    }
}
