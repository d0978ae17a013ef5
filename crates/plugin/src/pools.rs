//! A pool for each archetype that the game acquires.

use crate::{
    content::prefab,
    events::{Acquired, Action, fail, tell},
};
use bevy_ecs::{lifecycle::HookContext, prelude::*, world::DeferredWorld};
use muster_bevy::Bevy;
use muster_core::{Annex, Error, ErrorKind};
use muster_data::Diagnostics;
use muster_runtime::{Lease, Pool, WhenEmpty};
use std::{collections::HashMap, sync::Arc};

type Job = Box<dyn FnOnce(&mut World) + Send + Sync>;

#[derive(Resource, Default)]
pub(crate) struct Pools {
    by_name: HashMap<Arc<str>, Pool<Bevy>>,
    /// While a pool is at work: what the observers that it has set off ask of the pools.
    later: Option<Vec<Job>>,
}

/// On the root of an instance that is in use.
#[derive(Component)]
#[component(storage = "SparseSet", on_despawn = free_its_place)]
pub(crate) struct Leased {
    pool: Arc<str>,
    lease: Lease,
}

fn free_its_place(mut world: DeferredWorld<'_>, context: HookContext) {
    if let Some(Leased { pool, lease }) = world.get(context.entity) {
        let (pool, lease) = (Arc::clone(pool), *lease);
        world
            .commands()
            .queue(move |world: &mut World| give_back(world, context.entity, pool, lease));
    }
}

/// Lends the pools to `work`, now or as soon as they are free, and passes its result to `then`.
fn with_pools<R>(
    world: &mut World,
    work: impl FnOnce(&mut World, &mut HashMap<Arc<str>, Pool<Bevy>>) -> R + Send + Sync + 'static,
    then: impl FnOnce(&mut World, R) + Send + Sync + 'static,
) {
    let Some(mut pools) = world.get_resource_mut::<Pools>() else { return };
    if let Some(later) = &mut pools.later {
        return later.push(Box::new(move |world| with_pools(world, work, then)));
    }
    pools.later = Some(Vec::new());
    let mut by_name = std::mem::take(&mut pools.by_name);
    let result = work(world, &mut by_name);
    let later =
        std::mem::replace(&mut *world.resource_mut::<Pools>(), Pools { by_name, later: None })
            .later;
    then(world, result);
    later.into_iter().flatten().for_each(|job| job(world));
}

pub(crate) fn make(world: &mut World, name: String, capacity: usize, when_empty: WhenEmpty) {
    let action = Action::Acquire(name.clone());
    let work = move |world: &mut World, pools: &mut HashMap<Arc<str>, Pool<Bevy>>| {
        let prefab = prefab(world, &name)?;
        if pools.contains_key(&*name) {
            return Err(Error::new(
                ErrorKind::AlreadyPresent,
                format!("`{name}` has a pool already"),
            )
            .into());
        }
        pools.insert(name.into(), Pool::new(&prefab, world, capacity, when_empty)?);
        Ok::<_, Diagnostics>(())
    };
    with_pools(world, work, |world, made| made.unwrap_or_else(|why| fail(world, action, why)));
}

pub(crate) fn acquire(world: &mut World, name: String, bundle: impl Bundle) {
    let key = Arc::<str>::from(&*name);
    let work = move |world: &mut World, pools: &mut HashMap<Arc<str>, Pool<Bevy>>| {
        let prefab = prefab(world, &key)?;
        let pool = match pools.get_mut(&key) {
            Some(pool) => pool,
            None => pools.entry(Arc::clone(&key)).or_insert(Pool::new(
                &prefab,
                world,
                0,
                WhenEmpty::Grow,
            )?),
        };
        pool.set_prefab(&prefab);
        let lease = pool.acquire(world)?;
        Ok::<_, Diagnostics>((pool.entity(lease)?, Leased { pool: key, lease }))
    };
    with_pools(world, work, |world, acquired| match acquired {
        Ok((entity, leased)) => match world.get_entity_mut(entity) {
            Ok(mut root) => {
                root.insert((leased, bundle));
                tell(world, Acquired { entity });
            }
            // An observer has despawned it.
            Err(_) => give_back(world, entity, leased.pool, leased.lease),
        },
        Err(why) => fail(world, Action::Acquire(name), why),
    });
}

pub(crate) fn release(world: &mut World, entity: Entity) {
    if world.get_entity(entity).is_err() || Annex::is_pooled::<Bevy>(world, entity) {
        let message = format!("entity {entity} has been released or despawned already");
        return fail(world, Action::Release(entity), Error::new(ErrorKind::StaleLease, message));
    }
    match world.entity_mut(entity).take::<Leased>() {
        Some(Leased { pool, lease }) => give_back(world, entity, pool, lease),
        // One that was in use when the game was saved is loaded as an ordinary entity.
        None => _ = world.despawn(entity),
    }
}

fn give_back(world: &mut World, entity: Entity, pool: Arc<str>, lease: Lease) {
    with_pools(
        world,
        move |world, pools| pools.get_mut(&pool).map_or(Ok(()), |pool| pool.release(world, lease)),
        move |world, released| {
            released.unwrap_or_else(|why| fail(world, Action::Release(entity), why))
        },
    );
}
