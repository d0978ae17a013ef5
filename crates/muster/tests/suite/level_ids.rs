//! An entity of a level keeps its id, and its place among its siblings.

use crate::{fixture::*, support::*};
use muster::{
    Edit, Format, Hecs, History, Instance, Library, LiveArchetypes, SceneLoader, SceneSaver,
    hecs::{Entity, World},
};

pub const GUARD: &str = r#"(components: { "Body": (mass: 2), "Bag": (tags: ["a"], items: [(id: "key"), (id: "map")], stats: { "luck": 1 }) },
    children: { "hat": (), "torch": (components: { "Body": () }), "cape": () })"#;

pub fn library(guard: &str) -> Library {
    Library::from_texts([("Guard.ron", guard)], Components::registry().schema())
}

#[track_caller]
pub fn open(library: &Library, bytes: impl AsRef<[u8]>, format: Format) -> (World, Vec<Entity>) {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let loaded = SceneLoader::new(&factory)
        .archetypes(library)
        .load(&mut world, bytes.as_ref(), format)
        .unwrap();
    (world, loaded.entities)
}

#[track_caller]
pub fn level(world: &World, format: Format) -> Vec<u8> {
    SceneSaver::new(&Components::factory::<Hecs>()).as_level().save(world, format).unwrap().bytes
}

fn ids(world: &World) -> Vec<u64> {
    let json: serde_json::Value = serde_json::from_slice(&level(world, Format::Json)).unwrap();
    let mut ids = Vec::from_iter(
        json["entities"].as_array().unwrap().iter().map(|entity| entity["id"].as_u64().unwrap()),
    );
    ids.sort_unstable();
    ids
}

const PLAIN: &str = r#"(version: 1, entities: [(id: 10, components: { "Links": (target: Some(40)) }), (id: 20), (id: 30), (id: 40)])"#;

#[test]
fn ids_outlast_edits_undo_and_every_format() {
    let (factory, library) = (Components::factory::<Hecs>(), library(GUARD));
    for format in FORMATS {
        let (mut world, entities) =
            open(&library, level(&open(&library, PLAIN, Format::Ron).0, format), format);
        let mut history = History::new(&factory);
        for entity in [entities[1], entities[3], entities[0]] {
            history.apply(&mut world, Edit::Despawn { entity }).unwrap();
        }
        assert_eq!(ids(&world), [30]);
        (0..2).for_each(|_| assert!(history.undo(&mut world).unwrap()));
        let saved = text(level(&world, Format::Ron));
        assert!(
            ids(&world) == [10, 30, 40]
                && saved.contains("Some(40)")
                && saved.contains("version: 1"),
            "{saved}"
        );
    }
}

#[test]
fn a_new_entity_gets_an_id_that_another_branch_does_not_and_keeps_it() {
    let (factory, library) = (Components::factory::<Hecs>(), library(GUARD));
    let branch = |x: f32| {
        let (mut world, entities) = open(&library, PLAIN, Format::Ron);
        let added = world.spawn((Flat { x, ..Flat::default() },));
        factory.clone_entity(&mut world, entities[1]).unwrap();
        (ids(&world), world, added)
    };
    let ((ours, world, added), (theirs, ..)) = (branch(1.0), branch(2.0));
    assert_eq!((&ours[..4], ours.len(), &branch(1.0).0), (&[10, 20, 30, 40][..], 6, &ours));
    assert!(
        ours[4..].iter().all(|id| (1 << 40..1 << 53).contains(id) && !theirs.contains(id)),
        "{ours:?}"
    );
    world.get::<&mut Flat>(added).unwrap().x = 9.0;
    assert_eq!(ids(&world), ours);
}

#[test]
fn two_branches_give_an_overridden_child_the_same_id() {
    let branch = |mass: f32| {
        let (world, entities) = open(
            &library(GUARD),
            r#"(version: 1, entities: [(id: 0, archetype: "Guard")])"#,
            Format::Ron,
        );
        world.get::<&mut Body>(entities[2]).unwrap().mass = mass;
        ids(&world)
    };
    assert_eq!((branch(5.0).len(), branch(5.0)), (2, branch(6.0)));
}

#[test]
fn two_loaded_levels_are_saved_together_under_ids_of_their_own() {
    let (factory, library) = (Components::factory::<Hecs>(), library(GUARD));
    let (mut world, _) = open(&library, PLAIN, Format::Ron);
    SceneLoader::new(&factory).load(&mut world, PLAIN.as_bytes(), Format::Ron).unwrap();
    let (again, entities) = open(&library, level(&world, Format::Ron), Format::Ron);
    let targets = [0, 4].map(|at| again.get::<&Links>(entities[at]).unwrap().target);
    assert_eq!(
        (targets, &ids(&again)[..4]),
        ([Some(entities[3]), Some(entities[7])], &[10, 20, 30, 40][..])
    );
}

fn children(world: &World, root: Entity) -> String {
    let name = |child| {
        Instance::of::<Hecs>(world, child)
            .map_or("own".into(), |one| one.archetype().entities()[one.index()].path.clone())
    };
    Vec::from_iter(Components::factory::<Hecs>().children(world, root).into_iter().map(name))
        .join(" ")
}

#[test]
fn the_order_of_an_instances_children_is_kept_even_when_the_archetype_gains_one() {
    let (factory, more) =
        (Components::factory::<Hecs>(), GUARD.replace("\"hat\"", "\"boots\": (), \"hat\""));
    for (format, is_game) in
        FORMATS.into_iter().flat_map(|format| [(format, false), (format, true)])
    {
        let (mut world, entities) = open(
            &library(GUARD),
            r#"(version: 1, entities: [(id: 0, archetype: "Guard")])"#,
            Format::Ron,
        );
        let (mut history, own, parent) =
            (History::new(&factory), world.spawn(()), Some(entities[0]));
        for (entity, index) in [(entities[3], 0), (own, 2)] {
            history
                .apply(&mut world, Edit::Reparent { entity, parent, index: Some(index) })
                .unwrap();
        }
        let saved = if is_game {
            SceneSaver::new(&factory).as_game().save(&world, format).unwrap().bytes
        } else {
            level(&world, format)
        };
        for (guard, expected) in
            [(GUARD, "cape hat own torch"), (&more, "cape hat own torch boots")]
        {
            let (again, entities) = open(&library(guard), &saved, format);
            assert_eq!(children(&again, entities[0]), expected, "{format:?}");
        }
        LiveArchetypes::open("no such folder", &factory).replace(&mut world, library(&more));
        assert_eq!(children(&world, entities[0]), "cape hat own torch boots");
    }
}

#[test]
fn check_knows_the_names_of_every_scene() {
    let yard = r#"Scene(version: 2, entities: [(id: 0, components: { "Links": (squad: ["boss", "bos"]) })])"#;
    let files = [
        ("scenes/yard.ron", yard),
        ("scenes/keep.json", r#"{"version": 2, "entities": [{"id": "boss"}]}"#),
    ];
    says(
        &muster::Project::in_memory(files, Components::registry().schema()).diagnostics(),
        &["warning 1: did you mean `boss`?"],
    );
    let factory = Components::factory::<Hecs>();
    for (entities, expected) in [
        (r#"(id: "a"), (id: "a")"#, "error 1: the id \"a\" is given twice"),
        (r#"(id: 0, parent: "a")"#, "error 1: is \"a\", which is not in this scene"),
        ("(id: boss)", "error 1: a name goes in double quotes"),
    ] {
        let scene = format!("(version: 2, entities: [{entities}])");
        says(
            &SceneLoader::new(&factory)
                .load(&mut World::new(), scene.as_bytes(), Format::Ron)
                .unwrap_err(),
            &[expected],
        );
    }
}

#[test]
fn a_removed_component_does_not_refer_to_a_removed_child() {
    let turret = library(
        r#"(components: { "Links": (target: Some(Child("gun"))) }, children: { "gun": () })"#,
    );
    let scene = r#"(version: 1, entities: [(archetype: "Guard", remove_children: ["gun"], remove: ["Links"])])"#;
    let factory = Components::factory::<Hecs>();
    let loaded = muster::SceneLoader::new(&factory).archetypes(&turret).load(
        &mut World::new(),
        scene.as_bytes(),
        Format::Ron,
    );
    says(&loaded.unwrap().warnings, &[]);
}
