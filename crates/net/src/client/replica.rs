//! Applying records to a world: first to copies, which may fail, and then for good.

use super::record::{FieldChange, Kind, Record};
use crate::{
    Protocol,
    layout::{Component, Part},
    wire::{Link, Presence, Tick, bad},
};
use foldhash::HashMap;
use muster_codec::Input;
use muster_core::{Adapter, EntityId, Error, ErrorKind, OwnedValue, Rules, Value, ValueMut};
use muster_data::Instance;
use muster_model::{each_entity, remap};
use std::collections::{BTreeMap, BTreeSet};

pub struct Replica<A: Adapter> {
    pub protocol: Protocol<A>,
    /// The tick of a slot outlasts its entity, so that a late record does not bring that back.
    ticks: HashMap<u32, Tick>,
    living: HashMap<u32, Living<A>>,
    pub ids: HashMap<A::Entity, EntityId>,
    /// A slot, and one that refers to it or is its child.
    watchers: BTreeSet<(u32, u32)>,
    /// The slots that would close a cycle under their parents, until a newer link of an ancestor arrives.
    deferred: BTreeSet<u32>,
    /// By slot: all that has arrived since a setter refused a value. The server does not send it again.
    held_back: HashMap<u32, Record<'static>>,
}

struct Living<A: Adapter> {
    entity: A::Entity,
    generation: u32,
    link: Link,
    /// By component and part: the fields that refer to entities, with the server's ids.
    references: References,
}

type References = BTreeMap<(usize, usize), Value>;

/// A record that has been tried on copies.
struct Staged<'a> {
    record: Record<'a>,
    /// Whether it needs a new entity.
    is_new: bool,
    /// The components that change, each with its new value unless it is removed.
    values: BTreeMap<usize, (Presence, Option<OwnedValue>)>,
    references: References,
    refusal: Option<Error>,
}

impl<A: Adapter> Living<A> {
    fn targets(&self) -> Vec<u32> {
        let mut targets = Vec::from_iter(self.link.parent.map(EntityId::index));
        self.references
            .values()
            .for_each(|value| each_entity(value, &mut |id| targets.push(id.index())));
        targets
    }
}

impl<A: Adapter> Replica<A> {
    pub fn new(protocol: Protocol<A>) -> Self {
        let (ticks, living, ids, watchers, deferred, held_back) = Default::default();
        Self { protocol, ticks, living, ids, watchers, deferred, held_back }
    }

    pub fn entity(&self, id: EntityId) -> Option<A::Entity> {
        self.living
            .get(&id.index())
            .filter(|living| living.generation == id.generation())
            .map(|living| living.entity)
    }

    /// `Err` changes nothing. `Some` is a value that the engine refused: its entity stays as it was,
    /// and all others are applied.
    pub fn apply<'a>(
        &mut self,
        world: &mut A::World,
        tick: Tick,
        mut records: Vec<Record<'a>>,
    ) -> Result<Option<Error>, Error> {
        records.retain(|record| self.ticks.get(&record.slot).is_none_or(|&last| last < tick));
        let whole = |record: Record<'a>| match (self.held_back.get(&record.slot), &record.kind) {
            (Some(earlier), Kind::Update) => Record::followed_by(earlier.clone(), record),
            _ => record,
        };
        let staged: Vec<_> = records
            .into_iter()
            .map(|record| self.stage(world, whole(record)))
            .collect::<Result<_, _>>()?;
        let (mut relinked, mut rebound) = (std::mem::take(&mut self.deferred), BTreeSet::new());
        let (mut fresh, mut refusal) = (BTreeSet::new(), None);
        for mut staged in staged {
            let slot = staged.record.slot;
            self.ticks.insert(slot, tick);
            if staged.is_new || matches!(staged.record.kind, Kind::Despawn) {
                self.despawn(world, slot);
                let watchers = self.watchers.range((slot, 0)..=(slot, u32::MAX)).map(|pair| pair.1);
                rebound.extend(watchers.clone().map(|watcher| (watcher, slot)));
                relinked.extend(watchers);
            }
            if let Some(why) = staged.refusal.take() {
                refusal.get_or_insert(why);
                self.held_back.insert(slot, staged.record.into_owned());
                continue;
            }
            self.held_back.remove(&slot);
            relinked.extend(staged.record.link.map(|_| slot));
            fresh.extend(staged.references.keys().map(|&key| (slot, key)));
            self.commit(world, staged);
        }
        self.link(world, &relinked);
        for (watcher, target) in rebound {
            for (&key, value) in
                self.living.get(&watcher).into_iter().flat_map(|living| &living.references)
            {
                each_entity(value, &mut |id| {
                    fresh.extend((id.index() == target).then_some((watcher, key)))
                });
            }
        }
        let bound = fresh.into_iter().filter_map(|(slot, key)| self.bind(world, slot, key)?.err());
        Ok(bound.fold(refusal, |first, next| first.or(Some(next))))
    }

    fn stage<'a>(&self, world: &A::World, record: Record<'a>) -> Result<Staged<'a>, Error> {
        let Protocol { factory, catalogue, .. } = &self.protocol;
        let (living, mut references) = (self.living.get(&record.slot), References::new());
        let (mut values, mut refusal) = (BTreeMap::new(), None);
        let is_new = match record.kind {
            Kind::Update if living.is_none() => {
                return Err(bad("it changes an entity that was never sent"));
            }
            Kind::Spawn(generation, _) => {
                living.is_none_or(|living| living.generation != generation)
            }
            _ => false,
        };
        if let (Kind::Spawn(_, Some((origin, targets))), true) = (&record.kind, is_new) {
            let origin = &catalogue.origins[*origin];
            for (id, value) in &origin.components {
                let mut value = value.clone();
                value.view_mut().remap_entities(|_| None)?;
                values.insert(*id, (Presence::Enabled, Some(value)));
            }
            for (id, part, value) in &origin.references {
                let mut value = value.clone();
                remap(&mut value, |place| targets[origin.targets.binary_search(&place).ok()?]);
                references.insert((*id, *part), value);
            }
        }
        for change in &record.components {
            let (layout, inherited) = (&catalogue.components[change.id], values.remove(&change.id));
            if change.presence == Presence::Removed {
                references.retain(|key, _| key.0 != change.id);
                values.insert(change.id, (Presence::Removed, None));
                continue;
            }
            let held = living
                .filter(|_| !is_new)
                .and_then(|living| factory.get(world, living.entity, layout.info).ok());
            let value = inherited
                .and_then(|value| value.1)
                .or(held.map(|held| held.view().to_owned_value()));
            let mut value = match value.map_or_else(|| self.new_component(layout, change), Ok) {
                Ok(value) => value,
                // It has required fields and none that is replicated, so it stays on the server.
                Err(_) if layout.replicated == 0 => continue,
                Err(why) if why.kind() == ErrorKind::Refused => {
                    refusal = refusal.or(Some(why));
                    continue;
                }
                Err(why) => return Err(bad(&why.to_string())),
            };
            let mut fields = Vec::new();
            for &(index, ref bytes) in &change.fields {
                let part = &layout.parts[index];
                if part.in_place && part.read(bytes, value.view_mut()).is_some() {
                    continue;
                }
                let field = Input(bytes).value(&catalogue.schema, part.ty.field_type());
                let mut field =
                    field.ok_or_else(|| bad("a value in it is not of its field's type"))?;
                let mut is_waiting = false;
                if part.holds_entities {
                    each_entity(&field, &mut |id| is_waiting |= self.entity(id).is_none());
                    let local = self.localised(part, &field)?;
                    references.insert((change.id, index), std::mem::replace(&mut field, local));
                }
                fields.push(((part, field), is_waiting));
            }
            if write(value.view_mut(), fields.iter().map(|(field, _)| field.clone())).is_err() {
                for (field, is_waiting) in fields {
                    match write(value.view_mut(), [field]) {
                        // It is set again when the entities that it refers to have arrived.
                        Err(why) if why.kind() == ErrorKind::Refused && is_waiting => {}
                        Err(why) if why.kind() == ErrorKind::Refused => {
                            refusal = refusal.or(Some(why))
                        }
                        outcome => outcome.map_err(|why| bad(&why.to_string()))?,
                    }
                }
            }
            values.insert(change.id, (change.presence, Some(value)));
        }
        Ok(Staged { record, is_new, values, references, refusal })
    }

    /// The default; or for a component with required fields, one that is made of what was sent.
    fn new_component(
        &self,
        layout: &Component,
        change: &FieldChange<'_>,
    ) -> Result<OwnedValue, Error> {
        layout.info.create().or_else(|_| {
            let mut given = Value::EMPTY;
            for (index, bytes) in &change.fields {
                let part = &layout.parts[*index];
                let field =
                    Input(bytes).value(&self.protocol.catalogue.schema, part.ty.field_type());
                let field = field.ok_or_else(|| bad("a value in it is not of its field's type"))?;
                part.add_to(
                    &mut given,
                    if part.holds_entities { self.localised(part, &field)? } else { field },
                );
            }
            layout.info.create_from(&given, Rules::Stored)
        })
    }

    /// A field's value with the client's entities in it. Those that are not here are nobody.
    fn localised(&self, part: &Part, value: &Value) -> Result<Value, Error> {
        // Each reference gets a number first, so that the keys of a map stay apart until they merge.
        let (mut numbered, mut ids) = (value.clone(), Vec::new());
        numbered.walk_mut(&mut |inner| {
            if let Value::Entity(id) = inner {
                ids.push(id.replace(EntityId::new(ids.len() as u32, 0)));
            }
        });
        let mut typed = part.ty.create_from(&numbered, Rules::Stored)?;
        typed.view_mut().remap_entities(|number| {
            self.entity((*ids.get(number.index() as usize)?)?).map(A::id)
        })?;
        Ok(typed.view().to_settable_value())
    }

    /// Children that the server sent outlast it, until their own records say otherwise.
    fn despawn(&mut self, world: &mut A::World, slot: u32) {
        let (factory, Some(living)) = (&self.protocol.factory, self.living.remove(&slot)) else {
            return;
        };
        living.targets().into_iter().for_each(|target| _ = self.watchers.remove(&(target, slot)));
        self.ids.remove(&living.entity);
        // The ECS would remove these relationships, or despawn their entities, and that is for the server to say. One
        // that is put back waits until the packet is done, and then stays aside if it has no target.
        // The last goes first, as the ECS looks for each from the end of its list.
        let sources = factory
            .sources(world, living.entity)
            .into_iter()
            .rev()
            .filter(|one| self.ids.contains_key(&one.0));
        let taken = Vec::from_iter(sources.filter_map(|(source, info, _)| {
            Some((source, factory.take(world, source, info).ok()?))
        }));
        for (source, relationship) in taken.into_iter().rev() {
            let _ = factory.insert_alone(world, source, relationship);
        }
        let sent = factory
            .children(world, living.entity)
            .into_iter()
            .rev()
            .filter(|child| self.ids.contains_key(child));
        sent.for_each(|child| _ = factory.set_parent(world, child, None));
        let _ = factory.despawn(world, living.entity);
    }

    /// The entity on which the client has a resource that is among these components. The server's takes its place,
    /// as a world has each resource once.
    fn take_holder(
        &mut self,
        world: &mut A::World,
        components: impl Iterator<Item = usize>,
    ) -> Option<A::Entity> {
        let resources = components
            .map(|id| self.protocol.catalogue.components[id].info)
            .filter(|info| info.is_resource());
        let holder = resources.filter_map(|info| A::resource_holder(world, info.id())).next()?;
        // The server has moved it, and the record that says so of the old entity comes later.
        if let Some(id) = self.ids.remove(&holder) {
            let living = self.living.get_mut(&id.index())?;
            living.entity = self.protocol.factory.spawn_empty(world);
            self.ids.insert(living.entity, id);
        }
        Some(holder)
    }

    /// Nothing here can fail, unless the game has despawned the entity; then there is nothing to do.
    fn commit(
        &mut self,
        world: &mut A::World,
        Staged { record, is_new, values, references, .. }: Staged<'_>,
    ) {
        let holder = is_new.then(|| self.take_holder(world, values.keys().copied())).flatten();
        let (Protocol { factory, catalogue, .. }, slot) = (&self.protocol, record.slot);
        if let (&Kind::Spawn(generation, ref origin), true) = (&record.kind, is_new) {
            let entity = holder.unwrap_or_else(|| factory.spawn_empty(world));
            if let Some(origin) = origin.as_ref().map(|origin| &catalogue.origins[origin.0]) {
                Instance::attach::<A>(world, entity, &origin.archetype, origin.index);
            }
            self.ids.insert(entity, EntityId::new(slot, generation));
            self.living.insert(
                slot,
                Living { entity, generation, link: Link::default(), references: References::new() },
            );
        }
        let Some(living) = self.living.get_mut(&slot) else { return };
        let removes_any = values.values().any(|(_, value)| value.is_none());
        let has_new_targets = removes_any || record.link.is_some() || !references.is_empty();
        if has_new_targets {
            living
                .targets()
                .into_iter()
                .for_each(|target| _ = self.watchers.remove(&(target, slot)));
        }
        for (id, (presence, value)) in values {
            let (info, entity) = (catalogue.components[id].info, living.entity);
            let Some(value) = value else {
                living.references.retain(|key, _| key.0 != id);
                let _ = factory.take(world, entity, info);
                continue;
            };
            let _ = match factory.get_mut(world, entity, info) {
                Ok(mut held) => held.copy_from(value.view()),
                Err(_) => factory.insert_alone(world, entity, value),
            };
            let _ =
                factory.set_component_enabled(world, entity, info, presence == Presence::Enabled);
        }
        living.references.extend(references);
        if let Some(link) = record.link
            && std::mem::replace(&mut living.link, link).disabled != link.disabled
        {
            let _ = factory.set_enabled(world, living.entity, !link.disabled);
        }
        if has_new_targets {
            self.watchers.extend(living.targets().into_iter().map(|target| (target, slot)));
        }
    }

    fn link(&mut self, world: &mut A::World, slots: &BTreeSet<u32>) {
        let (factory, mut parents) = (&self.protocol.factory, foldhash::HashSet::default());
        let wanted = slots.iter().filter_map(|slot| {
            let living = self.living.get(slot)?;
            let parent = living.link.parent.and_then(|parent| self.entity(parent));
            parents.extend(parent);
            // A parent that the client gave to a root is its own affair.
            let now = factory
                .parent(world, living.entity)
                .filter(|now| parent.is_some() || self.ids.contains_key(now));
            (now != parent).then_some((*slot, living.entity, parent))
        });
        let wanted: Vec<_> = wanted.collect();
        // All leave their old parents first, so that two can change places.
        wanted.iter().for_each(|&(_, entity, _)| _ = factory.set_parent(world, entity, None));
        for (slot, entity, parent) in wanted {
            if factory
                .set_parent(world, entity, parent)
                .is_err_and(|why| why.kind() == ErrorKind::Cycle)
            {
                self.deferred.insert(slot);
            }
        }
        for parent in parents {
            let mut children = factory.children(world, parent);
            children.sort_by_key(|child| {
                self.ids.get(child).map_or(u64::MAX, |id| self.living[&id.index()].link.order)
            });
            factory.arrange(world, parent, &children);
        }
    }

    /// Points one field's references at what has arrived. `None` if the field is gone.
    fn bind(
        &self,
        world: &mut A::World,
        slot: u32,
        key: (usize, usize),
    ) -> Option<Result<(), Error>> {
        let (Protocol { factory, catalogue, .. }, living) =
            (&self.protocol, self.living.get(&slot)?);
        let (layout, value) = (&catalogue.components[key.0], living.references.get(&key)?);
        let (part, held) =
            (&layout.parts[key.1], factory.get_mut(world, living.entity, layout.info).ok()?);
        Some(self.localised(part, value).and_then(|local| write(held, [(part, local)])))
    }
}

/// All at once, as one setter may wait for another.
fn write<'p>(
    component: ValueMut<'_>,
    fields: impl IntoIterator<Item = (&'p Part, Value)>,
) -> Result<(), Error> {
    let mut partial = Value::EMPTY;
    fields.into_iter().for_each(|(part, value)| part.add_to(&mut partial, value));
    match partial == Value::EMPTY {
        true => Ok(()),
        false => component.with_rules(Rules::Stored).set_value("", &partial),
    }
}
