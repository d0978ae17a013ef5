//! Entities that the game derives from others.

use super::*;
use muster::{Edit, Format, History, Pool, References, WhenEmpty};

/// A bar of 50 points, with a child of 51 from before it was marked, and one of 52 from after.
fn add_bar<A: TestWorld>(game: &mut Game<A>, owner: A::Entity) -> A::Entity {
    let bar = game.spawn(50, Some(owner));
    game.spawn(51, Some(bar));
    A::add_unregistered(&mut game.world, bar);
    game.factory.set_derived(&mut game.world, bar).unwrap();
    game.spawn(52, Some(bar));
    bar
}

pub fn are_passed_over<A: TestWorld>(mut game: Game<A>) {
    let owner = game.spawn(1, None);
    let (bar, child) = (add_bar(&mut game, owner), game.spawn(2, Some(owner)));
    assert_eq!(game.factory.children(&game.world, owner), [child]);
    for saver in [game.saver(), game.saver().as_level(), game.saver().only([owner])] {
        let (saved, mut other) = (saver.save(&game.world, Format::Ron).unwrap(), game.other());
        other.open(&game.library("()"), &saved.bytes, Format::Ron);
        assert_eq!((other.visible(), saved.warnings.len()), (vec![1, 2], 0));
    }
    assert_eq!(References::sweep(&game.factory, &mut game.world, [owner]), []);
    game.factory.clone_entity(&mut game.world, owner).unwrap();
    assert_eq!(game.visible(), [1, 1, 2, 2, 50, 51, 52]);

    // One that is taken from under a derived entity is the game's again.
    let below = game.factory.children(&game.world, bar)[0];
    game.factory.set_parent(&mut game.world, below, None).unwrap();
    assert!(A::entities(&game.world).contains(&below));
}

pub fn follow_their_parent<A: TestWorld>(mut game: Game<A>) {
    let mut pool = Pool::new(&game.ship(), &mut game.world, 1, WhenEmpty::Refuse).unwrap();
    let lease = pool.acquire(&mut game.world).unwrap();
    let ship = pool.entity(lease).unwrap();
    add_bar(&mut game, ship);
    pool.release(&mut game.world, lease).unwrap();
    assert!(game.visible().is_empty());
    let lease = pool.acquire(&mut game.world).unwrap();
    assert_eq!((pool.entity(lease), game.visible()), (Ok(ship), vec![1, 9, 50, 51, 52]));

    let mut history = History::new(&game.factory);
    history.apply(&mut game.world, Edit::Despawn { entity: ship }).unwrap();
    assert!(game.visible().is_empty());
    history.undo(&mut game.world).unwrap();
    assert_eq!(game.visible(), [1, 9]);
}
