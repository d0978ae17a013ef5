//! Edits, undo, redo, reloads, pools and saves in any mix, against a simple model: the level that has the
//! surviving edits.

use super::{reload::Folder, *};
use crate::support::{Dice, says};
use muster::{
    Edit, ErrorKind, Format, History, Instance, Pool, SceneLoader, SceneSaver, Value, WhenEmpty,
};
use std::collections::{BTreeMap, BTreeSet};

const PATHS: [&str; 4] = ["", "a", "b", "a/c"];

/// What has been edited of one entity.
#[derive(Clone, Default, Debug)]
struct Edits {
    /// By component and field, as a level spells it.
    set: BTreeMap<&'static str, BTreeMap<&'static str, String>>,
    removed: BTreeSet<&'static str>,
    disabled: BTreeSet<&'static str>,
    is_off: bool,
    is_despawned: bool,
}

/// By the entity's place in `PATHS`.
type Model = [Edits; 4];

struct Ship {
    text: String,
    /// The components of each entity that it has.
    components: [Option<Vec<&'static str>>; 4],
}

fn any_ship(dice: &mut Dice) -> Ship {
    let mut has = [true, dice.below(8) > 0, dice.below(8) > 0, dice.below(3) > 0];
    has[3] &= has[1];
    let targets =
        ["Some(Root)", r#"Some(Child("a"))"#, r#"Some(Child("b"))"#, r#"Some(Child("a/c"))"#];
    let targets = Vec::from_iter(
        targets.into_iter().zip(has).filter(|one| one.1).map(|one| one.0).chain(["None"]),
    );
    let mut components = [const { None }; 4];
    let [root, a, b, c] = [0, 1, 2, 3].map(|index| {
        let mut own = vec![
            ("Health", format!("(points: {})", dice.below(3))),
            ("Aim", format!("(target: {})", dice.one_of(&targets))),
            (
                "Squad",
                format!(
                    "(banners: [\"{}\"], ranks: {{ \"{}\": [] }})",
                    dice.below(2),
                    dice.below(2)
                ),
            ),
        ];
        own.retain(|_| dice.below(4) > 0);
        components[index] = has[index].then(|| own.iter().map(|one| one.0).collect());
        format!(
            "components: {{ {} }}",
            String::from_iter(own.iter().map(|(name, value)| format!("{name:?}: {value},")))
        )
    });
    let child = |index: usize, name, text| {
        if has[index] { format!("{name:?}: ({text}),") } else { String::new() }
    };
    let a = format!("{a}, children: {{ {} }}", child(3, "c", c));
    Ship {
        text: format!("{root}, children: {{ {} {} }}", child(1, "a", a), child(2, "b", b)),
        components,
    }
}

fn level(model: &Model, ship: &Ship) -> String {
    let (parents, names) = ([0, 0, 0, 1], ["", "a", "b", "c"]);
    let is_there = |index: usize| {
        ship.components[index].is_some()
            && !model[index].is_despawned
            && !model[parents[index]].is_despawned
    };
    let rows = (0..4).filter(|&index| is_there(index)).map(|index| {
        let Edits { set, removed, disabled, is_off, .. } = &model[index];
        let place = if index == 0 { "archetype: \"Ship\"".into() } else { format!("parent: {}, child: {:?}", parents[index], names[index]) };
        let gone = Vec::from_iter((1..4).filter(|&child| parents[child] == index && model[child].is_despawned).map(|child| names[child]));
        let set = set.iter().map(|(name, fields)| format!("{name:?}: ({}),", String::from_iter(fields.iter().map(|(field, value)| format!("{field}: {value},")))));
        format!(
            "(id: {index}, {place}, disabled: {is_off}, remove: {:?}, disabled_components: {:?}, remove_children: {gone:?}, components: {{ {} }}),",
            Vec::from_iter(removed), Vec::from_iter(disabled), String::from_iter(set)
        )
    });
    format!("Scene(version: 1, entities: [{}])", String::from_iter(rows))
}

/// The entities of an instance by their path, and all that can be seen of each.
fn survey<A: TestWorld>(game: &Game<A>, root: A::Entity) -> Vec<(usize, A::Entity, String)> {
    let (factory, world) = (&game.factory, &game.world);
    let place = |entity| {
        let instance = Instance::of::<A>(world, entity)?;
        PATHS
            .iter()
            .position(|path| *path == instance.archetype().entities()[instance.index()].path)
    };
    let describe = |entity| {
        let components = factory.components(world, entity).unwrap().into_iter().map(|info| {
            let held = factory.get(world, entity, info).unwrap();
            let value = if info.name() == "Aim" {
                format!("{:?}", game.aim(entity).and_then(place))
            } else {
                held.view().to_value().to_string()
            };
            format!("{} {value} {}, ", info.name(), held.is_enabled())
        });
        Some((
            place(entity)?,
            entity,
            format!("{} {}", String::from_iter(components), factory.is_enabled(world, entity)),
        ))
    };
    factory.subtree(world, root).into_iter().filter_map(describe).collect()
}

fn load<A: TestWorld>(game: &Game<A>, folder: &Folder<A>, level: &[u8]) -> Vec<(usize, String)> {
    let mut fresh = Game::<A> { factory: game.factory.clone(), world: Default::default() };
    let loader = SceneLoader::new(&game.factory).archetypes(folder.live.library());
    let root = loader.load(&mut fresh.world, level, Format::Ron).unwrap().entities[0];
    survey(&fresh, root).into_iter().map(|(place, _, seen)| (place, seen)).collect()
}

/// An edit of one of the entities, made to the model too.
fn any_edit<A: TestWorld>(
    dice: &mut Dice,
    game: &Game<A>,
    root: A::Entity,
    ship: &Ship,
    model: &mut Model,
) -> Edit<A::Entity> {
    let all = survey(game, root);
    let ((place, entity, _), (other, target, _)) = (dice.one_of(&all), dice.one_of(&all));
    let (name, edits) = (dice.one_of(&["Health", "Aim", "Squad"]), &mut model[place]);
    let Ok(is_enabled) = game.factory.get(&game.world, entity, name).map(|held| held.is_enabled())
    else {
        edits.set.insert(name, BTreeMap::new());
        edits.disabled.remove(name);
        return Edit::AddComponent { entity, component: name.into() };
    };
    match dice.below(9) {
        0 | 1 => {
            edits.set.remove(name);
            edits.disabled.remove(name);
            edits.removed.extend(
                ship.components[place].iter().flatten().filter(|inherited| **inherited == name),
            );
            Edit::RemoveComponent { entity, component: name.into() }
        }
        2 => {
            _ = if is_enabled { edits.disabled.insert(name) } else { edits.disabled.remove(name) };
            Edit::SetEnabled { entity, component: Some(name.into()), enabled: !is_enabled }
        }
        3 if place > 0 => {
            edits.is_off ^= true;
            Edit::SetEnabled { entity, component: None, enabled: !edits.is_off }
        }
        4 if place > 0 => {
            edits.is_despawned = true;
            Edit::Despawn { entity }
        }
        _ => {
            let (points, banner) = (dice.below(5) as u32, dice.below(3).to_string());
            let (field, spelt, value) = match name {
                "Health" => ("points", points.to_string(), points.into()),
                "Aim" => ("target", format!("Some({other})"), Value::of(&Some(A::id(target)))),
                _ => ("banners", format!("[{banner:?}]"), Value::of(&vec![banner])),
            };
            edits.set.entry(name).or_default().insert(field, spelt);
            Edit::set(entity, name, field, value)
        }
    }
}

pub fn equal_a_fresh_load_with_the_surviving_edits<A: TestWorld>(mut game: Game<A>) {
    let rounds = std::env::var("MUSTER_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let mut compared = 0;
    for seed in 0..120 * rounds {
        let (mut dice, mut log) = (Dice(seed), Vec::new());
        let mut ship = any_ship(&mut dice);
        game.world = Default::default();
        let (mut folder, mut history) =
            (Folder::new(&mut game, &[("Ship", &ship.text)]), History::new(&game.factory));
        let mut pool = Pool::new(
            folder.live.prefabs().get("Ship").unwrap(),
            &mut game.world,
            1,
            WhenEmpty::Refuse,
        )
        .unwrap();
        let mut lease = pool.acquire(&mut game.world).unwrap();
        // A step of an earlier use of the instance is `None`.
        let (mut model, mut steps) = (Model::default(), [Vec::<Option<Model>>::new(), Vec::new()]);
        for _ in 0..40 {
            let (root, choice) = (pool.entity(lease).unwrap(), dice.below(20));
            match choice {
                0..8 => {
                    let (mut after, state) = (model.clone(), history.state());
                    let edit = any_edit(&mut dice, &game, root, &ship, &mut after);
                    log.push(format!("{edit:?}"));
                    history.apply(&mut game.world, edit).unwrap();
                    if history.state() != state {
                        steps[0].push(Some(std::mem::replace(&mut model, after)));
                        steps[1].clear();
                    }
                }
                8..15 => {
                    let is_redo = choice > 12;
                    log.push(if is_redo { "redo" } else { "undo" }.into());
                    let outcome = if is_redo {
                        history.redo(&mut game.world)
                    } else {
                        history.undo(&mut game.world)
                    };
                    match (steps[usize::from(is_redo)].pop(), outcome) {
                        (None, Ok(false)) | (Some(None), Err(_)) => {}
                        (Some(Some(then)), Ok(true)) => steps[usize::from(!is_redo)]
                            .push(Some(std::mem::replace(&mut model, then))),
                        // A reload has taken what the step is about, and the error says so.
                        (Some(Some(_)), Err(why))
                            if matches!(
                                why.kind(),
                                ErrorKind::NoSuchEntity
                                    | ErrorKind::MissingComponent
                                    | ErrorKind::StaleLease
                            ) =>
                        {
                            break;
                        }
                        other => panic!("seed {seed}: {other:?} after {log:#?}"),
                    }
                }
                15..19 => {
                    ship = any_ship(&mut dice);
                    log.push(ship.text.clone());
                    let told = folder.write(&mut game, &[("Ship", &ship.text)]).diagnostics;
                    // A level refers to a child by its id, and so does an edit.
                    let is_referred = |place: usize| {
                        model.iter().any(|edits| {
                            format!("{:?}", edits.set).contains(&format!("Some({place})"))
                        })
                    };
                    if !told.is_empty()
                        || (1..4)
                            .any(|place| ship.components[place].is_none() && is_referred(place))
                    {
                        break;
                    }
                }
                _ => {
                    log.push("release".into());
                    pool.set_prefab(folder.live.prefabs().get("Ship").unwrap());
                    pool.release(&mut game.world, lease).unwrap();
                    (lease, model) = (pool.acquire(&mut game.world).unwrap(), Model::default());
                    steps.iter_mut().for_each(|steps| steps.fill(None));
                }
            }
            let root = pool.entity(lease).unwrap();
            let seen = Vec::from_iter(
                survey(&game, root).into_iter().map(|(place, _, seen)| (place, seen)),
            );
            let saved = SceneSaver::new(&game.factory)
                .only([root])
                .as_level()
                .save(&game.world, Format::Ron)
                .unwrap();
            if saved.warnings.iter().any(|warning| warning.code() == "dangling-reference") {
                continue;
            }
            assert_eq!(
                seen,
                load(&game, &folder, level(&model, &ship).as_bytes()),
                "seed {seed}: {log:#?}"
            );
            assert_eq!(seen, load(&game, &folder, &saved.bytes), "seed {seed}: {log:#?}");
            compared += 1;
        }
    }
    assert!(compared > 1000 * rounds, "{compared}");
}

pub fn keep_what_a_level_says_of_a_dropped_child<A: TestWorld>(mut game: Game<A>) {
    let ship = ("Ship", r#"children: { "gun": (components: { "Health": (), "Turbo": () }) }"#);
    for said in [
        r#"components: { "FromAMod": (a: 1) }"#,
        r#"remove: ["Turbo"]"#,
        "disabled: true",
        r#"disabled_components: ["Turbo"]"#,
    ] {
        game.world = Default::default();
        let mut folder = Folder::new(&mut game, &[ship]);
        let level = format!(
            r#"(version: 1, entities: [(id: 0, archetype: "Ship"), (id: 1, parent: 0, child: "gun", {said})])"#
        );
        SceneLoader::new(&game.factory)
            .archetypes(folder.live.library())
            .load(&mut game.world, level.as_bytes(), Format::Ron)
            .unwrap();
        let save = |game: &Game<A>| {
            SceneSaver::new(&game.factory).as_level().save(&game.world, Format::Ron).unwrap().bytes
        };
        let before = save(&game);
        says(
            &folder.write(&mut game, &[("Ship", "")]).diagnostics,
            &["warning 0: has no child `gun` now"],
        );
        folder.write(&mut game, &[ship]);
        assert_eq!(String::from_utf8(save(&game)), String::from_utf8(before));
    }
}

pub fn do_not_reach_the_next_user_of_a_pool<A: TestWorld>(mut game: Game<A>) {
    let (mut pool, mut history) = (
        Pool::new(&game.ship(), &mut game.world, 1, WhenEmpty::Refuse).unwrap(),
        History::new(&game.factory),
    );
    let lease = pool.acquire(&mut game.world).unwrap();
    let gun = game.aim(pool.entity(lease).unwrap()).unwrap();
    history.apply(&mut game.world, Edit::set(gun, "Health", "points", 5)).unwrap();
    pool.release(&mut game.world, lease).and_then(|()| pool.acquire(&mut game.world)).unwrap();
    game.put(gun, Health { points: 7, ..Health::default() });
    assert_eq!(history.undo(&mut game.world).unwrap_err().kind(), ErrorKind::StaleLease);
    assert_eq!((game.visible(), history.next_undo()), (vec![7, 9], None));
}

pub fn report_what_is_under_an_idle_instance<A: TestWorld>(mut game: Game<A>) {
    let mut pool = Pool::new(&game.ship(), &mut game.world, 1, WhenEmpty::Refuse).unwrap();
    let idle = A::entities(&game.world)[0];
    game.spawn(42, Some(idle));
    let saved = SceneSaver::new(&game.factory).save(&game.world, Format::Ron).unwrap();
    says(&saved.warnings, &["warning 0: waits in a pool"]);
    pool.acquire(&mut game.world).unwrap();
    assert_eq!(game.visible(), [1, 9, 42]);
}

/// Looking at an entity's references allocates, so allocations count the entities that are looked at.
pub fn undo_despawns_without_a_scan_for_each<A: TestWorld>(mut game: Game<A>) {
    let all = Vec::from_iter((0..2000).map(|points| game.spawn(points, None)));
    all.windows(2).for_each(|pair| game.put(pair[0], Aim { target: Some(A::id(pair[1])) }));
    let mut history = History::new(&game.factory);
    for &entity in &all[1..=100] {
        history.apply(&mut game.world, Edit::Despawn { entity }).unwrap();
    }
    let mut undo = |count| {
        allocation_counter::measure(|| {
            (0..count).for_each(|_| assert_eq!(history.undo(&mut game.world), Ok(true)))
        })
        .count_total
    };
    let (first, rest) = (undo(1), undo(99));
    assert!(rest < first, "{rest} and {first}");
    assert_eq!(
        std::iter::successors(Some(all[0]), |&entity| game
            .factory
            .has(&game.world, entity, "Aim")
            .unwrap()
            .then(|| game.aim(entity))?)
        .count(),
        2000
    );
}
