//! Edits, undo and redo.

use super::*;
use crate::support::Dice;
use muster::{Edit, ErrorKind, History, Value};

/// The world with each entity called by its points, as ids change when an entity comes back.
fn state<A: TestWorld>(game: &Game<A>) -> Vec<String> {
    let (factory, world) = (&game.factory, &game.world);
    let name = |entity| factory.get(world, entity, "Health").ok()?.get::<u32>("points").ok();
    let line = |entity| {
        let components = factory.components(world, entity).unwrap().into_iter().map(|info| {
            let held = factory.get(world, entity, info).unwrap();
            let value = match info.name() {
                "Aim" => format!("{:?}", game.aim(entity).map(name)),
                "Health" => format!("{:?}", game.read::<Health>(entity)),
                _ => held.view().to_value().to_string(),
            };
            (info.name(), held.is_enabled(), value)
        });
        let children: Vec<_> = factory.children(world, entity).into_iter().map(name).collect();
        let enabled = factory.is_enabled(world, entity);
        format!("{:?} {enabled} {children:?}", components.collect::<Vec<_>>())
    };
    let mut lines: Vec<_> = A::entities(world).into_iter().map(line).collect();
    lines.sort();
    lines
}

pub fn are_undone_and_redone_in_any_order<A: TestWorld>(mut game: Game<A>) {
    let (mut dice, ship) = (Dice(6), std::sync::Arc::new(game.ship().archetype().clone()));
    for _ in 0..30 {
        game.world = Default::default();
        (0..4).for_each(|points| _ = game.spawn(100 + points, None));
        let mut history = History::new(&game.factory);
        let (mut states, mut at) = (vec![(history.state(), state(&game))], 0);
        for turn in 0..60 {
            let mut all = A::entities(&game.world);
            all.sort_by_key(|&entity| A::id(entity));
            all.push(A::NOBODY);
            let (entity, other) = (dice.one_of(&all), dice.one_of(&all));
            let (component, parent) = (
                dice.one_of(&["Aim", "Squad", "Engine"]).into(),
                (other != A::NOBODY).then_some(other),
            );
            let edit = match dice.below(14) {
                0 => Edit::set(entity, "Health", "points", 200 + turn),
                1 => Edit::set(entity, "Aim", "target", Value::of(&parent.map(A::id))),
                2 | 3 => Edit::AddComponent { entity, component },
                4 => Edit::RemoveComponent { entity, component },
                5 => {
                    let component = Some(component).filter(|_| parent.is_some());
                    Edit::SetEnabled { entity, component, enabled: dice.below(3) == 0 }
                }
                6 => Edit::Spawn { archetype: Some(ship.clone()), parent },
                7 => Edit::Duplicate { entity },
                8 => Edit::Despawn { entity },
                9 => Edit::Reparent { entity, parent, index: Some(dice.below(3)) },
                roll => {
                    for _ in 0..dice.below(5) {
                        match roll {
                            13 => at += usize::from(history.redo(&mut game.world).unwrap()),
                            _ => at -= usize::from(history.undo(&mut game.world).unwrap()),
                        }
                        assert_eq!((history.state(), state(&game)), states[at]);
                    }
                    continue;
                }
            };
            let _ = history.apply(&mut game.world, edit);
            if history.state() != states[at].0 {
                at += 1;
                states.splice(at.., [(history.state(), state(&game))]);
            }
            assert_eq!(state(&game), states[at].1);
        }
        while history.undo(&mut game.world).unwrap() {}
        assert_eq!(state(&game), states[0].1);
        while history.redo(&mut game.world).unwrap() {}
        assert_eq!(state(&game), states.pop().unwrap().1);
    }
}

pub fn keep_references_across_a_despawn<A: TestWorld>(mut game: Game<A>) {
    let (ship, hunter) = (game.ship().spawn(&mut game.world).unwrap(), game.spawn(5, None));
    let (gun, mut history) = (game.aim(ship).unwrap(), History::new(&game.factory));
    game.put(hunter, Aim { target: Some(A::id(gun)) });
    history.apply(&mut game.world, Edit::Despawn { entity: ship }).unwrap();
    let newcomer = game.spawn(7, None);
    history.undo(&mut game.world).unwrap();
    let (ship, gun) = (history.current(ship), history.current(gun));
    assert_eq!([hunter, ship, gun].map(|one| game.aim(one)), [gun, gun, ship].map(Some));
    assert_eq!(game.read::<Health>(newcomer).points, 7);
    assert_eq!(muster::Instance::of::<A>(&game.world, gun).unwrap().index(), 1);
}

pub fn join_a_drag_into_one_step<A: TestWorld>(mut game: Game<A>) {
    let (entity, mut history) = (game.spawn(1, None), History::new(&game.factory).most_steps(2));
    let points = |points: u32| Edit::set(entity, "Health", "points", points);
    (2..5).for_each(|step| _ = history.apply(&mut game.world, points(step)).unwrap());
    (5..50).for_each(|step| _ = history.amend(&mut game.world, points(step)).unwrap());
    assert_eq!(history.next_undo(), Some("set Health.points"));
    let mut seen = Vec::new();
    while history.undo(&mut game.world).unwrap() {
        seen.extend(game.visible());
    }
    assert_eq!(seen, [3, 2]);
}

pub fn refuse_what_would_lose_data<A: TestWorld>(mut game: Game<A>) {
    let (entity, mut history) = (game.spawn(1, None), History::new(&game.factory));
    game.put(entity, Health { locked: true, ..Health::default() });
    A::add_unregistered(&mut game.world, entity);
    let edits = [
        Edit::RemoveComponent { entity, component: "Health".into() },
        Edit::Despawn { entity },
        Edit::Duplicate { entity },
    ];
    let refusals = edits.map(|edit| history.apply(&mut game.world, edit).unwrap_err().kind());
    assert_eq!(refusals, [ErrorKind::Refused, ErrorKind::Unregistered, ErrorKind::Unregistered]);
    assert_eq!((history.next_undo(), game.visible()), (None, vec![0]));
    history.dropping_unregistered().apply(&mut game.world, Edit::Despawn { entity }).unwrap();
    assert!(game.visible().is_empty());
}

pub fn leave_what_the_game_changed_since<A: TestWorld>(mut game: Game<A>) {
    let (entity, mut history) = (game.spawn(1, None), History::new(&game.factory));
    history.apply(&mut game.world, Edit::set(entity, "Health", "points", 2)).unwrap();
    game.put(entity, Health { points: 2, locked: true, scratch: 9 });
    history.undo(&mut game.world).unwrap();
    assert_eq!(game.read::<Health>(entity), Health { points: 1, locked: true, scratch: 9 });
    game.factory.despawn(&mut game.world, entity).unwrap();
    assert_eq!(history.redo(&mut game.world).unwrap_err().kind(), ErrorKind::NoSuchEntity);
    assert_eq!(history.next_redo(), None);
}
