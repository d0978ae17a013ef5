//! Pools.

use super::*;
use muster::{ErrorKind, Pool, WhenEmpty};

fn pool<A: TestWorld>(game: &mut Game<A>, capacity: usize, when_empty: WhenEmpty) -> Pool<A> {
    Pool::new(&game.ship(), &mut game.world, capacity, when_empty).unwrap()
}

pub fn reset_what_they_reuse<A: TestWorld>(mut game: Game<A>) {
    let (mut pool, carrier) = (pool(&mut game, 1, WhenEmpty::Refuse), game.spawn(0, None));
    assert_eq!(game.visible(), [0]);
    let lease = pool.acquire(&mut game.world).unwrap();
    let root = pool.entity(lease).unwrap();
    let gun = game.aim(root).unwrap();
    game.put(root, Health { points: 2, locked: true, scratch: 7 });
    game.put(root, Aim { target: Some(A::id(carrier)) });
    game.factory
        .set_enabled(&mut game.world, gun, false)
        .and(game.factory.set_parent(&mut game.world, root, Some(carrier)))
        .unwrap();
    pool.release(&mut game.world, pool.lease_of(root).unwrap()).unwrap();
    assert_eq!((game.visible(), pool.lease_of(root)), (vec![0], None));

    let lease = pool.acquire(&mut game.world).unwrap();
    assert_eq!(
        (pool.entity(lease), game.read(root), game.aim(root)),
        (Ok(root), Health { points: 9, ..Health::default() }, Some(gun))
    );
    assert_eq!((game.factory.parent(&game.world, root), game.visible()), (None, vec![0, 1, 9]));
}

pub fn run_hooks_in_order<A: TestWorld>(mut game: Game<A>) {
    let mut made = None;
    assert_eq!(hooks_of(|| made = Some(pool(&mut game, 1, WhenEmpty::Refuse))), "");
    let (mut pool, mut lease) = (made.unwrap(), None);
    assert_eq!(
        hooks_of(|| lease = pool.acquire(&mut game.world).ok()),
        "health:on health:on engine+ turbo+ health+ health+"
    );
    assert_eq!(
        hooks_of(|| pool.release(&mut game.world, lease.unwrap())),
        "health- health- engine:off health:off health:off"
    );
}

pub fn refuse_or_grow_and_catch_bad_leases<A: TestWorld>(mut game: Game<A>) {
    let (mut fixed, mut growing) =
        (pool(&mut game, 1, WhenEmpty::Refuse), pool(&mut game, 0, WhenEmpty::Grow));
    let world = &mut game.world;
    let (first, foreign) = (fixed.acquire(world).unwrap(), growing.acquire(world).unwrap());
    assert_eq!(
        (
            fixed.acquire(world).unwrap_err().kind(),
            growing.acquire(world).is_ok(),
            growing.capacity()
        ),
        (ErrorKind::PoolEmpty, true, 2)
    );
    assert_eq!(fixed.release(world, foreign).unwrap_err().kind(), ErrorKind::StaleLease);
    fixed.release(world, first).unwrap();
    assert_eq!(
        (fixed.release(world, first).unwrap_err().kind(), fixed.available()),
        (ErrorKind::DoubleRelease, 1)
    );
    let second = fixed.acquire(world).unwrap();
    assert_eq!(
        [fixed.release(world, first).unwrap_err().kind(), fixed.entity(first).unwrap_err().kind()],
        [ErrorKind::StaleLease; 2]
    );
    fixed.release(world, second).unwrap();
    fixed.despawn(world);
    assert_eq!(A::entities(world).len(), 4);
}

pub fn replace_what_the_game_rebuilt<A: TestWorld>(mut game: Game<A>) {
    let mut pool = pool(&mut game, 1, WhenEmpty::Refuse);
    type Change<A> = fn(&mut Game<A>, <A as Adapter>::Entity);
    let changes: [Change<A>; 6] = [
        |game, root| game.put(root, Engine),
        |game, root| A::add_unregistered(&mut game.world, root),
        |game, root| {
            game.factory.set_component_enabled(&mut game.world, root, "Health", false).unwrap()
        },
        |game, root| _ = game.spawn(4, Some(root)),
        |game, root| {
            game.aim(root).map(|gun| game.factory.despawn(&mut game.world, gun)).unwrap().unwrap()
        },
        |game, root| game.factory.despawn(&mut game.world, root).unwrap(),
    ];
    for change in changes.into_iter().chain([(|_, _| {}) as fn(&mut _, _)]) {
        let lease = pool.acquire(&mut game.world).unwrap();
        let root = pool.entity(lease).unwrap();
        assert_eq!((game.visible(), A::entities(&game.world).len()), (vec![1, 9], 2));
        assert_eq!(
            (
                game.factory.components(&game.world, root).unwrap().len(),
                game.factory.unregistered(&game.world, root)
            ),
            (3, vec![])
        );
        change(&mut game, root);
        pool.release(&mut game.world, lease).unwrap();
    }
}

pub fn allocate_nothing_when_steady<A: TestWorld>(mut game: Game<A>) {
    let mut pool = pool(&mut game, 4, WhenEmpty::Grow);
    let mut rounds = |count| {
        for _ in 0..count {
            let leases = [(); 4].map(|()| pool.acquire(&mut game.world).unwrap());
            leases.into_iter().for_each(|lease| pool.release(&mut game.world, lease).unwrap());
            A::end_frame(&mut game.world);
        }
    };
    assert!(
        allocation_counter::measure(|| rounds(3)).count_total > 0,
        "the first rounds make the ECS's tables"
    );
    assert_eq!(allocation_counter::measure(|| rounds(200)).count_total, 0);
}
