//! Files that were written by format version 1. They must open, whole, for ever: never change
//! `tests/frozen`, nor what is expected of it here.

use crate::{fixture::*, support::*};
use muster::{
    Hecs, Library, SceneLoader, ValueRef,
    glam::{Mat4, Vec3},
    hecs::World,
    read_schema, unknown_data,
};
use std::{path::PathBuf, time::Duration};

fn frozen(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/frozen/v1", name].iter().collect()
}

fn everything() -> Everything {
    Everything {
        small: (-1, -2, -3, 4, 5, 6),
        wide: (i64::MIN, u64::MAX, i128::MIN, u128::MAX, -7, 8),
        single: f32::from_bits(0x7fc0_0001),
        double: -0.0,
        letter: '龍',
        text: "a\t\"b\"\nc".into(),
        path: "art/tree.glb".into(),
        wait: Duration::new(3, 5),
        matrix: Mat4::from_translation(Vec3::new(1e-45, f32::NEG_INFINITY, 0.1)),
        nested: Some(None),
        queue: [None, Some(Metres(2.5))].into(),
        set: [3, -1].into(),
        grid: [((1, -2), Shape::Scaled(Box::new(Shape::Capsule(1.0, 2.0))))].into(),
        by_kind: [(Kind::None, 1.0)].into(),
        by_name: [("$ron".into(), None)].into(),
        ..Everything::default()
    }
}

fn flat() -> Flat {
    Flat {
        x: 0.1,
        at: Vec3::new(1.0, -2.0, 3e20),
        flag: true,
        signed: -300,
        unsigned: 300,
        text: "flat".into(),
        kind: Kind::Static,
        ..Flat::default()
    }
}

#[test]
fn scenes_and_archetypes_of_version_1_open() {
    let factory = Components::factory::<Hecs>();
    let library = Library::load(frozen(""), factory.registry().schema()).unwrap();
    for format in FORMATS {
        let mut world = World::new();
        let loaded = SceneLoader::new(&factory)
            .archetypes(&library)
            .load_file(&mut world, frozen("scenes/scene").with_extension(format.extension()))
            .unwrap();
        let [first, child, modded, guard, torch] = loaded.entities[..] else {
            panic!("{format:?}")
        };
        assert_eq!(
            factory.get(&world, first, "Everything").unwrap().view(),
            ValueRef::new(&everything())
        );
        assert_eq!(
            (&*world.get::<&Flat>(child).unwrap(), factory.parent(&world, child)),
            (&flat(), Some(first))
        );
        assert_eq!(
            *world.get::<&Links>(first).unwrap(),
            Links { target: Some(torch), squad: vec![child], threat: [(guard, 0.5)].into() }
        );
        assert_eq!(
            (unknown_data::<Hecs>(&world, modded), factory.is_enabled(&world, modded)),
            (vec!["Mana@2".into()], false)
        );
        assert!(!factory.get(&world, modded, "Marker").unwrap().is_enabled());
        let (body, bag) = (world.get::<&Body>(torch).unwrap(), world.get::<&Bag>(guard).unwrap());
        assert_eq!(
            (body.mass, body.position, &bag.items),
            (2.0, Vec3::Y, &vec![item("key", 1), item("map", 2)])
        );
        assert_eq!(
            (world.get::<&Links>(guard).unwrap().target, world.satisfies::<&Marker>(guard)),
            (Some(torch), false)
        );
    }
}

#[test]
fn a_schema_of_format_1_opens() {
    let schema = read_schema(frozen("schema.ron")).unwrap();
    let mass = &schema.find("RigidBody").unwrap().fields[1];
    assert_eq!(
        (&*mass.aliases[0], mass.range.as_ref().unwrap().to_string(), mass.flags.replicated),
        ("weight", "0.0 to 10000.0".into(), true)
    );
    let checked = muster::check_files(&frozen(""), &[], &schema, false);
    assert_eq!(
        (checked.diagnostics.has_errors(), checked.archetypes, checked.scenes),
        (false, 2, 4)
    );
    assert_eq!(
        read_schema(frozen("migrations-schema.ron")).unwrap().find("Gun").unwrap().migrations[0]
            .steps
            .len(),
        6
    );
}
