//! [`Pool`]: instances of a prefab that are reused.

use muster_core::{
    __private::{Hook, Unwind},
    Adapter, Annex, ComponentFactory, Error, ErrorKind, OwnedValue,
};
use muster_data::{Instance, Prefab};
use std::{
    fmt,
    hash::BuildHasher,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

/// What [`Pool::acquire`] does when every instance is in use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum WhenEmpty {
    /// Spawns one more.
    Grow,
    /// Returns [`ErrorKind::PoolEmpty`].
    Refuse,
}

/// One use of a pooled instance. The entity outlives the use, so keep this, and ask
/// [`Pool::entity`] whenever the use may have ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Lease {
    pool: u64,
    slot: usize,
    turn: u64,
}

struct PoolEntry<E> {
    /// In the order of the archetype's entities. Empty until the instance is spawned again.
    entities: Vec<E>,
    /// The structure that the instance was spawned with; `None` if that was from another prefab.
    structure: Option<u64>,
    /// The components that the ECS added to the prefab's, as they were then. `None` if one is not registered, and so
    /// cannot be reset.
    added: Option<Vec<(E, OwnedValue)>>,
    archetype: String,
    turn: u64,
    in_use: bool,
}

/// Instances of one prefab, in one world, that wait disabled until they are acquired.
///
/// An acquired instance always equals a fresh spawn. Its values are reset in place, which allocates
/// nothing unless they have heap fields. If the game changed its structure (components, children or
/// parents), it is despawned on release and spawned again when it is needed.
///
/// ```
/// # use muster::{Library, Pool, WhenEmpty, Hecs, hecs::World};
/// # use muster_components::*;
/// let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
/// let text = r#"Archetype(components: { "HealthComponent": (max_health: 80.0) })"#;
/// let library = Library::from_texts([("Orc.ron", text)], factory.registry().schema());
/// let mut orcs = Pool::new(library.compile(&factory)?.get("Orc")?, &mut world, 8, WhenEmpty::Grow)?;
/// let lease = orcs.acquire(&mut world)?;
/// assert!(factory.is_enabled(&world, orcs.entity(lease)?));
/// orcs.release(&mut world, lease)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Pool<A: Adapter> {
    prefab: Prefab<A>,
    when_empty: WhenEmpty,
    id: u64,
    slots: Vec<PoolEntry<A::Entity>>,
    free: Vec<usize>,
    /// The slot of each root.
    by_root: foldhash::HashMap<A::Entity, usize>,
}

impl<A: Adapter> Pool<A> {
    /// Spawns `capacity` disabled instances. No hook runs until one is acquired.
    pub fn new(
        prefab: &Prefab<A>,
        world: &mut A::World,
        capacity: usize,
        when_empty: WhenEmpty,
    ) -> Result<Self, Error> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let mut pool = Self {
            prefab: prefab.clone(),
            when_empty,
            id,
            slots: Vec::new(),
            free: Vec::new(),
            by_root: Default::default(),
        };
        match (0..capacity).try_for_each(|_| pool.grow(world)) {
            Ok(()) => {
                pool.free.reverse();
                Ok(pool)
            }
            Err(error) => {
                pool.despawn(world);
                Err(error)
            }
        }
    }

    /// Hands out instances of another prefab from now on, as after a reload. Those in use stay as
    /// they are until they are released.
    pub fn set_prefab(&mut self, prefab: &Prefab<A>) {
        if !std::ptr::eq(prefab.archetype(), self.prefab.archetype()) {
            self.prefab = prefab.clone();
            self.slots.iter_mut().for_each(|slot| slot.structure = None);
        }
    }

    /// How many instances the pool has, in use or not.
    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    /// How many can be acquired before the pool is empty.
    pub fn available(&self) -> usize {
        self.free.len()
    }

    /// Resets an instance, enables it, and runs its `on_acquire` hooks, parents first.
    pub fn acquire(&mut self, world: &mut A::World) -> Result<Lease, Error> {
        if self.free.is_empty() && self.when_empty == WhenEmpty::Grow {
            self.grow(world)?;
        }
        let Some(&index) = self.free.last() else {
            let message = format!(
                "all {} instances of `{}` are in use",
                self.slots.len(),
                self.prefab.archetype().name()
            );
            return Err(Error::new(ErrorKind::PoolEmpty, message));
        };
        if !self.is_intact(world, index) {
            self.discard(world, index);
            self.respawn(world, index)?;
        }
        A::assemble(world, |world| self.wake(world, index))?;
        let slot = &mut self.slots[index];
        (slot.turn, slot.in_use) = (slot.turn + 1, true);
        self.free.pop();
        Ok(Lease { pool: self.id, slot: index, turn: slot.turn })
    }

    fn wake(&self, world: &mut A::World, index: usize) -> Result<(), Error> {
        let (factory, slot) = (self.prefab.factory(), &self.slots[index]);
        self.prefab.reset(world, &slot.entities)?;
        for (entity, first) in slot.added.iter().flatten() {
            factory.get_mut(world, *entity, first.type_info())?.copy_from(first.view())?;
        }
        next_turn::<A>(world, &slot.entities);
        Annex::change::<A>(world, slot.entities[0], |annex| annex.set_idle(false));
        let mut unwind = Unwind::default();
        let woken = unwind.catch(|| {
            // Children first: each waits for the root, so all are enabled together, in order.
            let enabled = slot
                .entities
                .iter()
                .rev()
                .try_for_each(|&entity| factory.set_enabled(world, entity, true));
            enabled.map(|()| {
                slot.entities
                    .iter()
                    .for_each(|&entity| factory.run_hook(world, entity, Hook::Acquire))
            })
        });
        if woken.is_none() {
            factory.start_disabled(world, slot.entities[0]);
            Annex::change::<A>(world, slot.entities[0], |annex| annex.set_idle(true));
        }
        unwind.resume();
        woken.unwrap_or(Ok(()))
    }

    /// Runs the instance's `on_release` hooks, and disables it. It is fine if the game has despawned it.
    pub fn release(&mut self, world: &mut A::World, lease: Lease) -> Result<(), Error> {
        if self.slot(lease).is_some_and(|slot| !slot.in_use) {
            return Err(Error::new(ErrorKind::DoubleRelease, "this lease was released already"));
        }
        let (root, factory) = (self.entity(lease)?, self.prefab.factory());
        let mut unwind = Unwind::default();
        for &entity in &self.slots[lease.slot].entities {
            unwind.catch(|| factory.run_hook(world, entity, Hook::Release));
        }
        if self.owns(world, lease.slot, root) {
            unwind.catch(|| factory.set_enabled(world, root, false)).transpose()?;
            Annex::change::<A>(world, root, |annex| annex.set_idle(true));
            if A::parent(world, root).is_some() {
                A::set_parent(world, root, None);
            }
        }
        if !self.is_intact(world, lease.slot) || self.slots[lease.slot].added.is_none() {
            self.discard(world, lease.slot);
        }
        next_turn::<A>(world, &self.slots[lease.slot].entities);
        self.slots[lease.slot].in_use = false;
        self.free.push(lease.slot);
        unwind.resume();
        Ok(())
    }

    /// The root of a leased instance. A lease that has been released is an error.
    pub fn entity(&self, lease: Lease) -> Result<A::Entity, Error> {
        self.slot(lease).filter(|slot| slot.in_use).map(|slot| slot.entities[0]).ok_or_else(|| {
            let why = if lease.pool == self.id {
                "is stale: its instance has been released since"
            } else {
                "is of another pool"
            };
            Error::new(ErrorKind::StaleLease, format!("this lease {why}"))
        })
    }

    /// The current lease of a root that a query found; `None` if it is not this pool's, or is idle.
    pub fn lease_of(&self, root: A::Entity) -> Option<Lease> {
        let slot = *self.by_root.get(&root)?;
        self.slots[slot].in_use.then_some(Lease {
            pool: self.id,
            slot,
            turn: self.slots[slot].turn,
        })
    }

    /// Despawns the idle instances. Those in use stay, as ordinary entities.
    pub fn despawn(mut self, world: &mut A::World) {
        std::mem::take(&mut self.free).into_iter().for_each(|index| self.discard(world, index));
    }

    fn slot(&self, lease: Lease) -> Option<&PoolEntry<A::Entity>> {
        self.slots.get(lease.slot).filter(|slot| lease.pool == self.id && slot.turn == lease.turn)
    }

    fn grow(&mut self, world: &mut A::World) -> Result<(), Error> {
        let index = self.slots.len();
        self.slots.push(PoolEntry {
            entities: Vec::new(),
            structure: None,
            added: None,
            archetype: String::new(),
            turn: 0,
            in_use: false,
        });
        self.respawn(world, index).inspect_err(|_| _ = self.slots.pop())?;
        // Room for all of them, so that a release never allocates.
        self.free.reserve(self.slots.len() - self.free.len());
        self.free.push(index);
        Ok(())
    }

    fn respawn(&mut self, world: &mut A::World, index: usize) -> Result<(), Error> {
        let entities = self.prefab.spawn_all(world)?;
        self.prefab.factory().start_disabled(world, entities[0]);
        Annex::change::<A>(world, entities[0], |annex| annex.set_idle(true));
        next_turn::<A>(world, &entities);
        self.by_root.insert(entities[0], index);
        self.prefab.archetype().name().clone_into(&mut self.slots[index].archetype);
        self.slots[index].added = self.added(world, &entities);
        (self.slots[index].structure, self.slots[index].entities) =
            (Some(structure(self.prefab.factory(), world, &entities)), entities);
        Ok(())
    }

    /// What a new instance has beyond its prefab: required components, and those that observers gave it.
    fn added(
        &self,
        world: &A::World,
        entities: &[A::Entity],
    ) -> Option<Vec<(A::Entity, OwnedValue)>> {
        let (factory, mut added) = (self.prefab.factory(), Vec::new());
        for (&entity, planned) in
            entities.iter().zip(self.prefab.archetype().entities()).filter(|_| A::ADDS_COMPONENTS)
        {
            factory.unregistered(world, entity).is_empty().then_some(())?;
            for info in factory.components(world, entity).ok()? {
                if planned.component(info.name()).is_none() {
                    added.push((
                        entity,
                        factory.get(world, entity, info).ok()?.view().to_owned_value(),
                    ));
                }
            }
        }
        Some(added)
    }

    /// After `hecs::World::clear`, ids come again, so an id alone does not show that an entity is ours.
    fn owns(&self, world: &A::World, index: usize, entity: A::Entity) -> bool {
        let is_ours =
            |instance: Arc<Instance>| instance.archetype().name() == self.slots[index].archetype;
        Instance::of::<A>(world, entity).is_some_and(is_ours)
            && (self.slots[index].in_use || A::is_disabled(world, entity))
    }

    fn is_intact(&self, world: &A::World, index: usize) -> bool {
        let slot = &self.slots[index];
        slot.entities.first().is_some_and(|&root| self.owns(world, index, root))
            && slot.structure == Some(structure(self.prefab.factory(), world, &slot.entities))
    }

    fn discard(&mut self, world: &mut A::World, index: usize) {
        // What was put under an idle instance is part of no use, so it stays.
        let (factory, slot) = (self.prefab.factory(), &self.slots[index]);
        if let Some(&root) =
            slot.entities.first().filter(|&&root| !slot.in_use && self.owns(world, index, root))
        {
            for stranger in Instance::strangers::<A>(world, root, &factory.subtree(world, root)) {
                let _ = factory.set_parent(world, stranger, None);
            }
        }
        for entity in std::mem::take(&mut self.slots[index].entities) {
            if self.by_root.get(&entity) == Some(&index) {
                self.by_root.remove(&entity);
            }
            if self.owns(world, index, entity) {
                let _ = self.prefab.factory().despawn(world, entity);
            }
        }
    }
}

/// Tells an undo history that its steps are not about this use of the entities.
fn next_turn<A: Adapter>(world: &mut A::World, entities: &[A::Entity]) {
    for &entity in entities {
        Annex::existing::<A>(world, entity).into_iter().for_each(Annex::next_turn);
    }
}

/// A hash of which entities are alive, their component types, their parents, their children, and how many entities
/// relate to them.
fn structure<A: Adapter>(
    factory: &ComponentFactory<A>,
    world: &A::World,
    entities: &[A::Entity],
) -> u64 {
    let hasher = foldhash::quality::FixedState::default();
    entities.iter().fold(0, |mut hash, &entity| {
        let mut types = 0_u64;
        A::component_types(world, entity, &mut |id| {
            if !factory.is_ignored(world, entity, id) {
                types = types.wrapping_add(hasher.hash_one(id));
            }
        });
        A::children(world, entity, &mut |child| hash = hasher.hash_one((hash, child)));
        let parked = Annex::read::<A, _>(world, entity, |annex| annex.parked().len());
        let sources = if A::ADDS_COMPONENTS { factory.sources(world, entity).len() } else { 0 };
        hasher.hash_one((hash, types, parked, sources, A::parent(world, entity)))
    })
}

impl<A: Adapter> fmt::Debug for Pool<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Pool({}: {} of {} available)",
            self.prefab.archetype().name(),
            self.available(),
            self.capacity()
        )
    }
}
