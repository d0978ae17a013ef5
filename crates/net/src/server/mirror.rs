//! Keeping the slots equal to the world. Typed scanners say which rows of a table have changed, so
//! the rest costs one comparison for each field.

use super::{
    shadow::{NONE, Shadow},
    slot::{EntitySlot, warm},
    slot_set::SlotSet,
};
use crate::{
    Protocol,
    protocol::Catalogue,
    wire::{Link, Presence, Tick},
};
use foldhash::{HashMap, HashSet};
use muster_core::{__private::Suspects, Annex, Rows};
use muster_core::{Adapter, EntityId, Error, ErrorKind, Table, ValueRef};
use muster_data::Instance;
use std::{cell::RefCell, sync::Arc};

/// So many rows stay in the cache while each of their fields is scanned.
const BLOCK: usize = 512;

pub struct Mirror<A: Adapter> {
    pub protocol: Protocol<A>,
    pub tick: Tick,
    pub slots: Vec<EntitySlot>,
    /// What each client's turn reads of every slot, kept close together.
    pub heads: Vec<Head<A>>,
    /// The slots whose head changed in this tick.
    pub touched: SlotSet,
    /// The entities that hold resources, which every client sees.
    pub holders: Vec<A::Entity>,
    slot_of: HashMap<A::Entity, u32>,
    free: Vec<u32>,
    /// The entities that fields refer to, or did. Only if one of these gains or loses its slot can a
    /// reference that is unchanged mean something else.
    referred: HashSet<EntityId>,
    /// How many those were when all references were last read.
    referred_at_least: usize,
    /// By the table's key.
    shadows: HashMap<usize, Shadow<A>>,
    last_order: u64,
    /// The adapter's mark of the last update.
    mark: Option<u64>,
    scratch: Vec<u8>,
    /// The slots with a field that could not be sent, and the first such error.
    failed: Vec<u32>,
    error: Option<Error>,
}

pub struct Head<A: Adapter> {
    pub entity: Option<A::Entity>,
    pub generation: u32,
    pub changed: Tick,
}

fn net_id<A: Adapter>(
    slot_of: &HashMap<A::Entity, u32>,
    heads: &[Head<A>],
    entity: A::Entity,
) -> Option<EntityId> {
    slot_of.get(&entity).map(|&slot| EntityId::new(slot, heads[slot as usize].generation))
}

impl<A: Adapter> Mirror<A> {
    pub fn new(protocol: Protocol<A>) -> Self {
        let (slots, heads, slot_of, free, shadows, scratch, failed) = Default::default();
        Self {
            protocol,
            tick: 0,
            slots,
            heads,
            touched: SlotSet::default(),
            holders: Vec::new(),
            slot_of,
            free,
            referred: HashSet::default(),
            referred_at_least: 0,
            shadows,
            last_order: 0,
            mark: None,
            scratch,
            failed,
            error: None,
        }
    }

    pub fn net_id(&self, entity: A::Entity) -> Option<EntityId> {
        net_id(&self.slot_of, &self.heads, entity)
    }

    pub fn update(&mut self, world: &A::World) -> Result<(), Error> {
        self.tick += 1;
        self.holders =
            self.protocol.factory.resources(world).into_iter().map(|held| held.1).collect();
        self.touched.clear();
        let (tables, catalogue) = (
            self.protocol.factory.tables_with_resources(world),
            Arc::clone(&self.protocol.catalogue),
        );
        let (mut shadows, mut left) = (Vec::new(), Vec::new());
        let since = std::mem::replace(&mut self.mark, A::mark(world));
        for (table, annexes) in tables.iter().zip(Annex::columns::<A>(world, &tables)) {
            let mut shadow = self.shadows.remove(&table.key).unwrap_or_else(|| self.shadow(table));
            shadow.follow(world, table, annexes, since, &mut left);
            shadows.push(shadow);
        }
        left.extend(self.shadows.drain().flat_map(|(_, emptied)| emptied.slots));
        // Reading every reference again also forgets the entities that are no longer referred to.
        let renumbered = self.renumber(world, &mut shadows, left)
            || self.referred.len() > 2 * self.referred_at_least.max(self.slots.len());
        if renumbered {
            self.referred.clear();
        }
        let retried = std::mem::take(&mut self.failed).into_iter();
        for (slot, entity) in retried
            .filter_map(|slot| Some((slot, self.heads[slot as usize].entity?)))
            .collect::<Vec<_>>()
        {
            self.read_whole(world, &catalogue, slot, entity);
        }
        let is_replicated =
            |index: usize| catalogue.components[catalogue.on_wire[index]].replicated > 0;
        let columns = self.protocol.factory.columns(world, &tables, is_replicated);
        for ((table, mut shadow), columns) in tables.iter().zip(shadows).zip(columns) {
            for &row in &shadow.fresh {
                self.read_whole(world, &catalogue, shadow.slots[row], table.entities[row]);
                if table.plain {
                    self.relink(shadow.slots[row], |_| Link::default());
                }
            }
            self.scan(&catalogue, &mut shadow, columns, since, renumbered);
            shadow.fresh.clear();
            if !table.plain {
                let rows = table.entities.iter().zip(&shadow.slots).filter(|row| *row.1 != NONE);
                rows.for_each(|(&entity, &slot)| self.read_link(world, slot, entity));
            }
            self.shadows.insert(table.key, shadow);
        }
        if renumbered {
            self.referred_at_least = self.referred.len();
        }
        self.failed.sort_unstable();
        self.failed.dedup();
        self.error.take().map_or(Ok(()), Err)
    }

    fn shadow(&self, table: &Table<A>) -> Shadow<A> {
        let (registry, catalogue) = (self.protocol.factory.registry(), &self.protocol.catalogue);
        let mut indices =
            Vec::from_iter(table.types.iter().filter_map(|&ty| registry.index_by_id(ty)));
        indices.sort_unstable();
        let scanners = indices
            .into_iter()
            .map(|index| catalogue.on_wire[index])
            .map(|id| (id, &catalogue.components[id]))
            .filter(|(_, layout)| layout.replicated > 0);
        let scanners = scanners.map(|(id, layout)| {
            let parts = layout.parts[..layout.replicated].iter();
            (id, parts.map(|part| part.field.filter(|_| part.scannable)?.scanner()).collect())
        });
        let (entities, slots, parked, fresh) = Default::default();
        Shadow { entities, slots, parked, fresh, turn: 0, scanners: scanners.collect() }
    }

    /// Frees the slots of entities that have `left` a row and are in no other, and gives new entities
    /// theirs. Returns whether a field may refer to any of those.
    fn renumber(
        &mut self,
        world: &A::World,
        shadows: &mut [Shadow<A>],
        mut left: Vec<u32>,
    ) -> bool {
        let mut stayed = HashSet::default();
        for shadow in shadows.iter_mut() {
            for &row in &shadow.fresh {
                shadow.slots[row] =
                    self.slot_of.get(&shadow.entities[row]).copied().unwrap_or(NONE);
                stayed.insert(shadow.slots[row]);
            }
        }
        left.retain(|slot| *slot != NONE && !stayed.contains(slot));
        let mut is_referred = false;
        for &slot in &left {
            let head = &mut self.heads[slot as usize];
            if let Some(entity) = head.entity.take() {
                self.slot_of.remove(&entity);
                is_referred |= self.referred.contains(&A::id(entity));
            }
            self.touched.insert(slot as usize);
            (head.generation, self.slots[slot as usize]) =
                (head.generation.wrapping_add(1), EntitySlot::default());
            self.free.push(slot);
        }
        let mut born = Vec::new();
        for shadow in shadows {
            for &row in &shadow.fresh {
                if shadow.slots[row] == NONE {
                    shadow.slots[row] = self.claim(shadow.entities[row]);
                    born.push((shadow.slots[row], shadow.entities[row]));
                }
            }
        }
        let mut families = HashMap::default();
        born.iter().for_each(|&(slot, entity)| {
            _ = self.start_from_archetype(world, slot, entity, &mut families)
        });
        is_referred || born.iter().any(|&(_, entity)| self.referred.contains(&A::id(entity)))
    }

    fn claim(&mut self, entity: A::Entity) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(EntitySlot::default());
            self.heads.push(Head { entity: None, generation: 0, changed: 0 });
            self.slots.len() as u32 - 1
        });
        self.heads[slot as usize].entity = Some(entity);
        self.touch(slot);
        self.slot_of.insert(entity, slot);
        slot
    }

    #[inline]
    fn touch(&mut self, slot: u32) {
        self.heads[slot as usize].changed = self.tick;
        self.touched.insert(slot as usize);
    }

    /// Fills a new slot with what a client will make by itself.
    fn start_from_archetype(
        &mut self,
        world: &A::World,
        slot: u32,
        entity: A::Entity,
        families: &mut HashMap<A::Entity, Vec<Option<EntityId>>>,
    ) -> Option<()> {
        let (instance, catalogue) =
            (Instance::of::<A>(world, entity)?, Arc::clone(&self.protocol.catalogue));
        // By path: after a live reload, the instance's archetype is not the one that clients have.
        let members = instance.archetype().entities();
        let number = *catalogue
            .origin_of
            .get(instance.archetype().name())?
            .get(&members[instance.index()].path)?;
        let origin = &catalogue.origins[number];
        let target = |place: &EntityId| {
            let (top, above) = instance.top::<A>(world, entity);
            let family = families.entry(top).or_insert_with(|| above.family::<A>(world, top));
            let path = &origin.archetype.entities().get(place.index() as usize)?.path;
            self.net_id(A::entity(
                family[members.iter().position(|member| member.path == *path)?]?,
            )?)
        };
        let targets = origin.targets.iter().map(target).collect();
        let slot = &mut self.slots[slot as usize];
        slot.origin = Some((number, targets));
        for (id, value) in &origin.components {
            let layout = &catalogue.components[*id];
            let held = slot.held(*id, layout.replicated);
            slot.set_presence(held, Presence::Enabled, 0);
            for (index, part) in layout.parts[..layout.replicated].iter().enumerate() {
                // A reference to a place is never what the instance has.
                let refers = std::cell::Cell::new(false);
                self.scratch.clear();
                let put = part.put(&mut self.scratch, value.view(), &catalogue.schema, &|id| {
                    Some(id).filter(|_| refers.replace(true))
                });
                if put.is_ok() && !refers.get() {
                    slot.set_field(held, index, &self.scratch, 0, self.protocol.sizes.entity);
                }
            }
        }
        Some(())
    }

    fn read_whole(
        &mut self,
        world: &A::World,
        catalogue: &Catalogue,
        slot: u32,
        entity: A::Entity,
    ) {
        let (factory, mut present) = (self.protocol.factory.clone(), Vec::new());
        for info in factory.components(world, entity).unwrap_or_default() {
            let found = factory
                .registry()
                .index_by_id(info.id())
                .zip(factory.get(world, entity, info).ok());
            let Some((index, component)) = found else { continue };
            let id = catalogue.on_wire[index];
            let held = *present
                .push_mut(self.slots[slot as usize].held(id, catalogue.components[id].replicated));
            self.set_presence(
                slot,
                held,
                if component.is_enabled() { Presence::Enabled } else { Presence::Disabled },
            );
            for part in 0..catalogue.components[id].replicated {
                self.read_field(catalogue, slot, (id, part), component.view());
            }
        }
        for held in
            (0..self.slots[slot as usize].components.len()).filter(|held| !present.contains(held))
        {
            self.set_presence(slot, held, Presence::Removed);
        }
    }

    fn set_presence(&mut self, slot: u32, held: usize, presence: Presence) {
        if self.slots[slot as usize].set_presence(held, presence, self.tick) {
            self.touch(slot);
        }
    }

    #[inline]
    fn read_field(
        &mut self,
        catalogue: &Catalogue,
        slot: u32,
        (id, index): (usize, usize),
        component: ValueRef<'_>,
    ) {
        let (layout, mut bytes) = (&catalogue.components[id], std::mem::take(&mut self.scratch));
        bytes.clear();
        let (referred, slot_of, heads) =
            (RefCell::new(&mut self.referred), &self.slot_of, &self.heads);
        let put = layout.parts[index].put(&mut bytes, component, &catalogue.schema, &|id| {
            referred.borrow_mut().insert(id);
            net_id(slot_of, heads, A::entity(id)?)
        });
        let (stored, most) = (&mut self.slots[slot as usize], self.protocol.sizes.entity);
        let held = stored.held(id, layout.replicated);
        let changed = put.and_then(|()| {
            stored.set_field(held, index, &bytes, self.tick, most).ok_or_else(|| {
                let path = &layout.parts[index].path;
                Error::new(ErrorKind::TooLarge, format!("`{path:?}` is not sent, as its entity would have more than {most} bytes; raise `Protocol::entity_size`"))
            })
        });
        match changed {
            Ok(true) => self.touch(slot),
            Ok(false) => {}
            Err(error) => {
                self.error.get_or_insert(error);
                self.failed.push(slot);
            }
        }
        self.scratch = bytes;
    }

    /// Reads the fields that have changed. Where the ECS says which rows were written `since` the last
    /// update, only those and a rolling few are compared. If a target was `renumbered`, a
    /// reference that is unchanged may mean something else.
    fn scan(
        &mut self,
        catalogue: &Catalogue,
        shadow: &mut Shadow<A>,
        columns: Vec<(usize, Option<Rows<'_>>)>,
        since: Option<u64>,
        renumbered: bool,
    ) {
        let (count, turn) = (shadow.entities.len(), shadow.next_turn());
        let (mut written, mut changed) = (Vec::new(), Vec::new());
        for ((id, scanners), (_, rows)) in shadow.scanners.iter_mut().zip(columns) {
            let (layout, Some(rows)) = (&catalogue.components[*id], rows) else { continue };
            let read = |mirror: &mut Self, part: usize, changed: &mut Vec<u32>| {
                changed.retain(|&row| shadow.slots[row as usize] != NONE);
                warm(changed.iter().map(|&row| &mirror.slots[shadow.slots[row as usize] as usize]));
                for row in changed.drain(..).map(|row| row as usize) {
                    mirror.read_field(
                        catalogue,
                        shadow.slots[row],
                        (*id, part),
                        rows.view(row, layout.info),
                    );
                }
            };
            written.clear();
            let blocks = if since.and_then(|since| rows.written(since, &mut written)).is_some() {
                // A scanner must also see the rows that another entity has moved into.
                written.extend(turn.clone().chain(shadow.fresh.iter().map(|&row| row as u32)));
                Vec::from_iter(written.chunks(BLOCK).map(Suspects::Listed))
            } else {
                Vec::from_iter(
                    (0..count)
                        .step_by(BLOCK)
                        .map(|start| Suspects::Range(start..count.min(start + BLOCK))),
                )
            };
            for block in blocks {
                for (part, scanner) in scanners.iter_mut().enumerate() {
                    let scanned = scanner
                        .as_mut()
                        .and_then(|scanner| rows.scan(scanner, block.clone(), &mut changed));
                    match (scanned, &block) {
                        (Some(()), _) => {}
                        (None, Suspects::Range(range)) => {
                            changed.extend(range.start as u32..range.end as u32)
                        }
                        (None, Suspects::Listed(listed)) => changed.extend(*listed),
                    }
                    read(self, part, &mut changed);
                }
            }
            for part in
                (0..scanners.len()).filter(|&part| renumbered && layout.parts[part].holds_entities)
            {
                changed.extend(0..count as u32);
                read(self, part, &mut changed);
            }
        }
    }

    fn relink(&mut self, slot: u32, change: impl FnOnce(Link) -> Link) {
        let stored = &mut self.slots[slot as usize];
        let link = change(stored.link);
        if link != stored.link {
            (stored.link, stored.link_changed) = (link, self.tick);
            self.touch(slot);
        }
    }

    /// A child gets a new number only if its old one is out of order, so adding one sends only that.
    fn read_link(&mut self, world: &A::World, slot: u32, entity: A::Entity) {
        let parent = A::parent(world, entity).and_then(|parent| self.net_id(parent));
        let (disabled, mut last) = (self.protocol.factory.is_switched_off(world, entity), 0);
        self.relink(slot, |link| Link { parent, disabled, ..link });
        A::children(world, entity, &mut |child| {
            let Some(&child) = self.slot_of.get(&child) else { return };
            if self.slots[child as usize].link.order <= last {
                self.last_order += 1;
                let order = self.last_order;
                self.relink(child, |link| Link { order, ..link });
            }
            last = self.slots[child as usize].link.order;
        });
    }
}
