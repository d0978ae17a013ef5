//! Whole entities: hierarchy, disabling, cloning, tracing, spawning and saving.

use super::*;
use muster::{ErrorKind, Reference, References, SceneLoader, SceneSaver};

pub fn form_a_hierarchy_without_cycles<A: TestWorld>(mut game: Game<A>) {
    let root = game.spawn(0, None);
    let (left, right) = (game.spawn(1, Some(root)), game.spawn(2, Some(root)));
    let leaf = game.spawn(3, Some(left));
    let Game { factory, world } = &mut game;
    assert_eq!(factory.subtree(world, root), [root, left, leaf, right]);
    assert_eq!(
        [leaf, root]
            .map(|parent| factory.set_parent(world, root, Some(parent)).unwrap_err().kind()),
        [ErrorKind::Cycle; 2]
    );
    factory
        .set_parent(world, leaf, Some(right))
        .and(factory.set_parent(world, left, Some(root)))
        .unwrap();
    assert_eq!(
        (factory.subtree(world, root), factory.parent(world, leaf)),
        (vec![root, right, leaf, left], Some(right))
    );
    factory.despawn(world, right).unwrap();
    assert_eq!((factory.children(world, root), game.visible()), (vec![left], vec![0, 1]));
}

pub fn are_disabled_with_their_children<A: TestWorld>(mut game: Game<A>) {
    let root = game.spawn(0, None);
    let (child, other) = (game.spawn(1, Some(root)), game.spawn(2, Some(root)));
    game.put(root, Engine);
    let switch = |game: &mut Game<A>, entity, on| {
        hooks_of(|| game.factory.set_enabled(&mut game.world, entity, on).unwrap())
    };
    assert_eq!(
        [switch(&mut game, other, false), switch(&mut game, root, false)],
        ["health:off", "health:off engine:off health:off"]
    );
    assert_eq!(
        (
            switch(&mut game, child, true),
            game.visible(),
            game.factory.is_enabled(&game.world, child)
        ),
        ("".into(), vec![], false)
    );
    let late = game.spawn(3, Some(root));
    assert_eq!(game.visible(), [0; 0]);
    game.factory.set_parent(&mut game.world, late, None).unwrap();
    assert_eq!(game.visible(), [3]);
    switch(&mut game, root, true);
    assert_eq!(game.visible(), [0, 1, 3], "one that was disabled by itself stays so");
}

pub fn are_cloned_with_their_references<A: TestWorld>(mut game: Game<A>) {
    let outside = game.spawn(0, None);
    let root = game.spawn(1, Some(outside));
    let child = game.spawn(2, Some(root));
    game.put(
        root,
        Squad { ranks: [("a".into(), vec![A::id(child), A::id(outside)])].into(), banners: vec![] },
    );
    game.put(child, Aim { target: Some(A::id(root)) });
    game.factory
        .set_component_enabled(&mut game.world, child, "Aim", false)
        .and(game.factory.set_enabled(&mut game.world, child, false))
        .unwrap();

    let copy = game.factory.clone_entity(&mut game.world, root).unwrap();
    let copied_child = game.factory.children(&game.world, copy)[0];
    assert_eq!(game.read::<Squad>(copy).ranks["a"], [A::id(copied_child), A::id(outside)]);
    assert_eq!(
        (game.aim(copied_child), game.aim(child), game.factory.parent(&game.world, copy)),
        (Some(copy), Some(root), Some(outside))
    );
    assert_eq!(
        (game.read::<Health>(copy).scratch, game.read::<Health>(root).scratch, game.visible()),
        (1, 0, vec![0, 1, 1])
    );
    assert!(!game.factory.get(&game.world, copied_child, "Aim").unwrap().is_enabled());

    A::add_unregistered(&mut game.world, child);
    assert_eq!(
        game.factory.clone_entity(&mut game.world, root).unwrap_err().kind(),
        ErrorKind::Unregistered
    );
    game.factory.clone_registered(&mut game.world, root).unwrap();
    assert_eq!(game.visible(), [0, 1, 1, 1]);
}

pub fn are_traced_and_swept<A: TestWorld>(mut game: Game<A>) {
    let [root, dead, holder, lost, lost_too] =
        [0, 1, 2, 3, 4].map(|points| game.spawn(points, None));
    let held = game.spawn(5, Some(holder));
    game.put(
        root,
        Squad {
            ranks: [("a".into(), vec![A::id(dead), A::id(held)])].into(),
            banners: vec!["flag.png".into()],
        },
    );
    game.put(lost, Aim { target: Some(A::id(lost_too)) });
    game.put(lost_too, Aim { target: Some(A::id(lost)) });
    let _idle =
        muster::Pool::new(&game.ship(), &mut game.world, 1, muster::WhenEmpty::Refuse).unwrap();
    let Game { factory, world } = &mut game;
    factory.despawn(world, dead).unwrap();

    let own = References::held_by(factory, world, root);
    assert_eq!(
        (&*own[2].path, &own[2].target, own.len()),
        ("banners[0]", &Reference::Asset("flag.png".into()), 3)
    );
    let all = References::of(factory, world);
    assert_eq!(
        all.to(held).map(|one| (one.holder, &*one.path)).collect::<Vec<_>>(),
        [(root, "ranks[\"a\"][1]")]
    );
    assert_eq!(all.dangling().collect::<Vec<_>>(), [&own[0]]);
    assert_eq!(References::sweep(factory, world, [root]), [lost, lost_too]);
    assert_eq!(game.visible(), [0, 2, 5]);
}

pub fn are_spawned_from_prefabs<A: TestWorld>(mut game: Game<A>) {
    let ship = game.ship();
    let mut roots = ship.spawn_batch(&mut game.world, 17).unwrap();
    assert_eq!(hooks_of(|| roots.push(ship.spawn(&mut game.world).unwrap())), "");
    for root in roots {
        let gun = game.factory.children(&game.world, root)[0];
        assert_eq!((game.aim(root), game.aim(gun)), (Some(gun), Some(root)));
    }
    assert_eq!(game.visible(), [[1; 18], [9; 18]].concat());
}

pub fn are_saved_and_loaded_into_a_busy_world<A: TestWorld>(mut game: Game<A>) {
    let root = game.ship().spawn(&mut game.world).unwrap();
    let asleep = game.spawn(2, Some(root));
    let _inherits_sleep = game.spawn(3, Some(asleep));
    let _many: Vec<_> = (0..20).map(|_| game.spawn(5, None)).collect();
    let _idle =
        muster::Pool::new(&game.ship(), &mut game.world, 2, muster::WhenEmpty::Refuse).unwrap();
    game.factory
        .set_enabled(&mut game.world, asleep, false)
        .and(game.factory.set_component_enabled(&mut game.world, root, "Health", false))
        .unwrap();
    let scenes = crate::support::FORMATS
        .map(|format| (SceneSaver::new(&game.factory).save(&game.world, format).unwrap(), format));
    for (saved, format) in scenes {
        let before = game.visible().len();
        let loaded =
            SceneLoader::new(&game.factory).load(&mut game.world, &saved.bytes, format).unwrap();
        assert_eq!(
            (saved.warnings.len(), loaded.entities.len(), game.visible().len()),
            (0, 24, before + 21)
        );
        let [root, gun, asleep, _] = game.factory.subtree(&game.world, loaded.entities[0])[..]
        else {
            panic!("{format:?}")
        };
        assert_eq!(
            (game.aim(root), game.aim(gun), game.read::<Health>(root).points),
            (Some(gun), Some(root), 9)
        );
        game.factory.set_enabled(&mut game.world, asleep, true).unwrap();
        assert_eq!(game.visible().len(), before + 23);
    }
}
