//! Hooks that panic.

use super::*;
use muster::{Pool, WhenEmpty};
use std::panic::{AssertUnwindSafe, catch_unwind};

#[track_caller]
fn failing<T>(hook: &'static str, action: impl FnOnce() -> T) {
    FAILING.set(hook);
    assert!(catch_unwind(AssertUnwindSafe(action)).is_err(), "the panic is passed on");
    FAILING.set("");
}

pub fn in_hooks_leave_the_world_whole<A: TestWorld>(mut game: Game<A>) {
    let (factory, parent) = (game.factory.clone(), game.spawn(2, None));
    game.spawn(3, Some(parent));
    failing("clone", || factory.clone_entity(&mut game.world, parent));
    assert_eq!(A::entities(&game.world).len(), 2);
    failing("health:off", || {
        factory.set_component_enabled(&mut game.world, parent, "Health", false)
    });
    assert_eq!((game.visible(), game.read::<Health>(parent).points), (vec![3], 2));
    failing("health:on", || factory.set_component_enabled(&mut game.world, parent, "Health", true));
    assert_eq!(game.visible(), [2, 3]);
    failing("health:off", || factory.set_enabled(&mut game.world, parent, false));
    assert!(game.visible().is_empty());

    let mut pool = Pool::new(&game.ship(), &mut game.world, 1, WhenEmpty::Refuse).unwrap();
    for hook in ["health:on", "health+"] {
        failing(hook, || pool.acquire(&mut game.world));
        assert_eq!((game.visible().len(), pool.available()), (0, 1));
    }
    for hook in ["health:off", "health-"] {
        let lease = pool.acquire(&mut game.world).unwrap();
        assert_eq!(game.visible(), [1, 9]);
        failing(hook, || pool.release(&mut game.world, lease));
        assert_eq!((game.visible().len(), pool.available()), (0, 1));
    }
}
