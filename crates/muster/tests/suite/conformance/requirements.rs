//! Components that have no default, or that require others.

use super::{reload::Folder, *};
use muster::{Edit, ErrorKind, History, Pool, Value, WhenEmpty};

fn chasing(prey: EntityId) -> Value {
    Value::fields([("prey", Value::Entity(Some(prey)))])
}

fn names<A: TestWorld>(game: &Game<A>, entity: A::Entity) -> Vec<&'static str> {
    Vec::from_iter(
        game.factory.components(&game.world, entity).unwrap().iter().map(|info| info.name()),
    )
}

pub fn come_with_an_add_and_stay<A: TestWorld>(mut game: Game<A>) {
    let (prey, hunter) = (game.spawn(5, None), A::spawn_empty(&mut game.world));
    let Game { factory, world } = &mut game;
    let refusal = factory.add(world, hunter, "Chase").unwrap_err().to_string();
    assert!(refusal.contains("`prey`") && !refusal.contains("speed"), "{refusal}");
    assert_eq!(factory.components(world, hunter), Ok(Vec::new()));
    for entity in [prey, hunter] {
        factory.add_with(world, entity, "Chase", &chasing(A::id(prey))).unwrap();
    }
    let refusal = factory.remove(world, hunter, "Health").unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Refused);
    assert!(refusal.to_string().contains("`Chase` requires it"), "{refusal}");
    assert_eq!(
        (game.read(hunter), game.visible()),
        (Chase { prey: A::id(prey), speed: 2 }, vec![0, 5])
    );

    let Game { factory, world } = &mut game;
    factory.remove(world, hunter, "Chase").and(factory.remove(world, hunter, "Health")).unwrap();
}

pub fn are_undone_with_the_add<A: TestWorld>(mut game: Game<A>) {
    let (entity, mut history) = (A::spawn_empty(&mut game.world), History::new(&game.factory));
    let add =
        Edit::AddComponentWith { entity, component: "Chase".into(), value: chasing(A::id(entity)) };
    history.apply(&mut game.world, add).unwrap();
    history.undo(&mut game.world).unwrap();
    assert_eq!(names(&game, entity), [""; 0]);
    history.redo(&mut game.world).unwrap();
    assert_eq!(names(&game, entity), ["Health", "Chase"]);
    let remove = Edit::RemoveComponent { entity, component: "Health".into() };
    assert_eq!(history.apply(&mut game.world, remove).unwrap_err().kind(), ErrorKind::Refused);
}

pub fn follow_a_reload_a_clone_and_a_pool<A: TestWorld>(mut game: Game<A>) {
    let mut folder = Folder::new(&mut game, &[("Ship", "")]);
    let ship = folder.spawn(&mut game);
    folder.write(&mut game, &[("Ship", r#"components: { "Chase": (prey: Root) }"#)]);
    let copy = game.factory.clone_entity(&mut game.world, ship).unwrap();
    let prefab = folder.live.prefabs().get("Ship").unwrap().clone();
    let mut pool = Pool::new(&prefab, &mut game.world, 1, WhenEmpty::Refuse).unwrap();
    let lease = pool.acquire(&mut game.world).unwrap();
    game.put(pool.entity(lease).unwrap(), Chase { prey: A::id(ship), speed: 9 });
    pool.release(&mut game.world, lease).unwrap();
    let reused = pool.acquire(&mut game.world).and_then(|lease| pool.entity(lease)).unwrap();
    for entity in [ship, copy, reused] {
        assert_eq!(names(&game, entity), ["Health", "Chase"]);
        assert_eq!(game.read::<Chase>(entity), Chase { prey: A::id(entity), speed: 2 });
    }
    folder.write(&mut game, &[("Ship", "")]);
    assert_eq!(names(&game, ship), [""; 0]);
}
