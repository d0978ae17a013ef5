//! Data that a build does not know is reported, kept, and written again.

use crate::{fixture::*, support::*};
use muster::{Format, Hecs, SceneLoader, SceneSaver, hecs::World, prelude::*, unknown_data};

mod without_links {
    use super::*;

    #[derive(Clone, Default)]
    pub struct Marker;
    reflect_type!(Marker);
    register_components! { pub struct Base { all: [Marker] } }
}

#[test]
fn components_fields_variants_and_newer_versions_are_kept_or_in_strict_mode_refused() {
    let factory = Components::factory::<Hecs>();
    let scene = scene_of(
        r#""Mana": (left: 5, school: Fire), "Flat": (x: 2.0, y: Some(3)), "Body": (mass: 9.0, shape: Torus(1.0)), "Bag@4": (gold: 1)"#,
    );
    let (mut world, loaded) = load(&factory, &scene, Format::Ron);
    says(
        &loaded.warnings,
        &[
            "warning 1: no component `Mana`",
            "warning 1: no field `y`",
            "warning 1: no variant `Torus`",
            "warning 1: version 4",
        ],
    );
    let entity = loaded.entities[0];
    assert_eq!(unknown_data::<Hecs>(&world, entity), ["Bag@4", "Body", "Mana", "Flat.y"]);

    world.get::<&mut Flat>(entity).unwrap().x = 4.0;
    let copy = factory.clone_entity(&mut world, entity).unwrap();
    factory.despawn(&mut world, entity).unwrap();
    let saved = text(SceneSaver::new(&factory).compact().save(&world, Format::Ron).unwrap().bytes);
    for kept in [
        "x:4.0",
        "y:Some(3)",
        r#""Mana":(left:5,school:Fire)"#,
        r#""Body":(mass:9.0,shape:Torus(1.0))"#,
        r#""Bag@4":(gold:1)"#,
    ] {
        assert!(saved.contains(kept), "{kept} is not in {saved}");
    }
    factory.add(&mut world, copy, "Body").unwrap();
    says(
        &SceneSaver::new(&factory).save(&world, Format::Ron).unwrap().warnings,
        &["warning 0: saved instead of the `Body`"],
    );

    let refused = SceneLoader::new(&factory)
        .strict()
        .load(&mut world, scene.as_bytes(), Format::Ron)
        .unwrap_err();
    assert_eq!((refused.iter().filter(|found| found.is_error()).count(), world.len()), (4, 1));
}

#[test]
fn an_unknown_field_follows_its_list_element() {
    let factory = Components::factory::<Hecs>();
    let (world, loaded) = load(
        &factory,
        scene_of(
            r#""Bag": (items: [(id: "a", count: 1), (id: "b", count: 1, rune: "x"), (id: "c", count: 1, rune: "y")])"#,
        ),
        Format::Ron,
    );
    let after = |change: fn(&mut Vec<Item>)| {
        change(&mut world.get::<&mut Bag>(loaded.entities[0]).unwrap().items);
        let saved = SceneSaver::new(&factory).compact().save(&world, Format::Ron).unwrap();
        (
            text(saved.bytes)
                .split("items:")
                .nth(1)
                .unwrap()
                .split(",stats")
                .next()
                .unwrap()
                .to_owned(),
            saved.warnings.len(),
        )
    };
    assert_eq!(after(|items| items[1].count = 2), (r#"[(id: "a", count: 1), (id: "b", count: 2, rune: "x"), (id: "c", count: 1, rune: "y")]"#.into(), 0));
    assert_eq!(
        after(|items| *items = vec![item("c", 1), item("a", 1)]),
        (r#"[(id: "c", count: 1, rune: "y"), (id: "a", count: 1)]"#.into(), 1)
    );
}

#[test]
fn a_reference_inside_unknown_data_still_finds_its_target() {
    let (full, base, mut world) =
        (Components::factory::<Hecs>(), without_links::Base::factory::<Hecs>(), World::new());
    let [doomed, _, target] = [(); 3].map(|()| world.spawn(()));
    world.insert_one(target, Marker).unwrap();
    world.spawn((Links { target: Some(target), squad: vec![doomed], ..Links::default() },));
    for format in FORMATS {
        // With the mod off, entities come and go.
        let (mut played, loaded) = load(&base, save(&full, &world, format), format);
        played.despawn(loaded.entities[0]).unwrap();
        played.spawn_batch([(), ()]);
        let (again, _) = load(&full, save(&base, &played, format), format);
        let links = again.query::<&Links>().iter().next().unwrap().clone();
        assert!(
            again.satisfies::<&Marker>(links.target.unwrap()) && !again.contains(links.squad[0]),
            "{format:?}"
        );

        SceneLoader::new(&base).load(&mut played, &save(&full, &world, format), format).unwrap();
        says(
            &SceneSaver::new(&base).save(&played, format).unwrap().warnings,
            &["warning 0: their ids overlap"],
        );
    }
}

#[test]
fn an_unknown_field_never_moves_to_another_element() {
    let factory = Components::factory::<Hecs>();
    let (world, loaded) = load(
        &factory,
        scene_of(
            r#""Bag": (items: [(id: "a", count: 1, rune: "x"), (id: "b", count: 1), (id: "c", count: 1)])"#,
        ),
        Format::Ron,
    );
    world.get::<&mut Bag>(loaded.entities[0]).unwrap().items = vec![item("b", 2), item("c", 1)];
    let saved = SceneSaver::new(&factory).save(&world, Format::Ron).unwrap();
    says(&saved.warnings, &["warning 0: `rune` = \"x\""]);
    assert!(!text(saved.bytes).contains("rune"));

    let schema = crate::guard::changed("Bag", |ty| ty.fields[0].ty = "Set<Item>".parse().unwrap());
    let file = tempfile::Builder::new().suffix(".ron").tempfile().unwrap();
    std::fs::write(
        &file,
        scene_of(r#""Bag": (items: [(id: "b", count: 1, rune: 2), (id: "a", count: 1, rune: 1)])"#),
    )
    .unwrap();
    let sorted =
        text(muster::Scene::read(&file, &schema, false).unwrap().0.to_bytes(Format::Ron).unwrap());
    assert!(sorted.contains(r#"(id: "a", count: 1, rune: 1)"#), "{sorted}");
}

#[test]
fn unknown_json_is_written_as_it_came_and_its_numbers_are_not_given_out_as_ids() {
    let factory = Components::factory::<Hecs>();
    let (world, _) = load(
        &factory,
        r#"{"version": 1, "entities": [{"components": {"Mod": {"op": {"Remove": {"target": 0}}}}}]}"#,
        Format::Json,
    );
    let saved = text(SceneSaver::new(&factory).compact().save(&world, Format::Json).unwrap().bytes);
    assert!(
        saved.contains(
            r#"{"id":1,"parent":null,"components":{"Mod":{"op":{"Remove":{"target":0}}}}}"#
        ),
        "{saved}"
    );
}
