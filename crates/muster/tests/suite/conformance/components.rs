//! Components by name.

use super::*;
use muster::ErrorKind;

pub fn are_added_found_and_removed_by_name<A: TestWorld>(Game { factory, mut world }: Game<A>) {
    let entity = A::spawn_empty(&mut world);
    A::add_unregistered(&mut world, entity);
    assert_eq!(factory.has(&world, entity, "Health"), Ok(false));
    factory.add(&mut world, entity, "Aim").and(factory.add(&mut world, entity, "Health")).unwrap();
    factory.get_mut(&mut world, entity, "Health").unwrap().set("points", 7).unwrap();
    assert_eq!(
        factory.add(&mut world, entity, "Health").unwrap_err().kind(),
        ErrorKind::AlreadyPresent
    );
    assert_eq!(
        (A::query_health(&mut world), factory.get(&world, entity, "Health").unwrap().get("points")),
        (vec![7], Ok(7_u32))
    );
    assert_eq!(format!("{:?}", factory.components(&world, entity).unwrap()), "[Health, Aim]");
    assert_eq!(factory.unregistered(&world, entity), [std::any::TypeId::of::<Unregistered>()]);

    assert_eq!(
        factory.remove(&mut world, entity, "Health").unwrap().downcast::<Health>().unwrap().points,
        7
    );
    assert_eq!(
        factory.remove(&mut world, entity, "Health").unwrap_err().kind(),
        ErrorKind::MissingComponent
    );
    assert!(
        factory
            .has(&world, entity, "Helth")
            .unwrap_err()
            .message()
            .contains("did you mean `Health`?")
    );
    factory.despawn(&mut world, entity).unwrap();
    let _successor = A::spawn_empty(&mut world);
    let refusals = [
        factory.add(&mut world, entity, "Health"),
        factory.get(&world, entity, "Aim").map(drop),
        factory.despawn(&mut world, entity),
    ];
    assert_eq!(refusals.map(|refusal| refusal.unwrap_err().kind()), [ErrorKind::NoSuchEntity; 3]);
}

pub fn a_veto_stops_a_removal_but_not_a_despawn<A: TestWorld>(mut game: Game<A>) {
    let entity = game.spawn(0, None);
    game.put(entity, Health { points: 3, locked: true, scratch: 0 });
    let veto = game.factory.remove(&mut game.world, entity, "Health").unwrap_err();
    assert_eq!(
        (veto.message(), game.visible()),
        ("`Health` cannot be removed: it is locked", vec![3])
    );
    game.factory.despawn(&mut game.world, entity).unwrap();
    assert_eq!(game.visible(), [0; 0]);
}

pub fn a_disabled_one_is_hidden_only_from_queries<A: TestWorld>(mut game: Game<A>) {
    let entity = game.spawn(3, None);
    let switch = |game: &mut Game<A>, on| {
        hooks_of(|| {
            game.factory.set_component_enabled(&mut game.world, entity, "Health", on).unwrap()
        })
    };
    assert_eq!([switch(&mut game, false), switch(&mut game, false)], ["health:off", ""]);
    game.factory.get_mut(&mut game.world, entity, "Health").unwrap().set("points", 4).unwrap();
    assert_eq!((game.visible(), game.read::<Health>(entity).points), (vec![], 4));
    assert_eq!(
        game.factory.add(&mut game.world, entity, "Health").unwrap_err().kind(),
        ErrorKind::AlreadyPresent
    );
    assert_eq!((switch(&mut game, true), game.visible()), ("health:on".into(), vec![4]));
    switch(&mut game, false);
    game.factory.remove(&mut game.world, entity, "Health").unwrap();
    assert_eq!(game.factory.components(&game.world, entity), Ok(vec![]));
}
