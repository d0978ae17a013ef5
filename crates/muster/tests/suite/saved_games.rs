//! A save's header, and the fields that follow an archetype from inside a collection.

use crate::{fixture::*, support::*};
use muster::{
    Format, Hecs, Library, Scene, SceneLoader, SceneSaver, header_of, hecs::World, prelude::*,
    read_header,
};
use std::time::Duration;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Slot {
    pub name: String,
    pub played: Duration,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct LaterSlot {
    title: String,
    chapter: u8,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Weapon {
    id: String,
    damage: u8,
    ammo: u8,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Rack {
    weapons: Vec<Weapon>,
    size: u8,
}

reflect_type!(Slot, value, {
    reflect_field!(name);
    reflect_field!(played);
});
reflect_type!(LaterSlot, value, {
    reflect_field!(title, alias = "name");
    reflect_field!(chapter);
});
reflect_type!(Weapon, value, {
    reflect_field!(id);
    reflect_field!(damage, archetype_only);
    reflect_field!(ammo);
});
reflect_type!(Rack, version = 2, {
    reflect_field!(weapons);
    reflect_field!(size);
    reflect_migration!(
        from = 1,
        rename("weapons.*.shots", "weapons.*.ammo"),
        scale("weapons.*.ammo", 2.0),
        set("weapons.*.damage", "1")
    );
});
register_components! { struct Armoury { all: [Rack] } }

#[test]
fn a_header_is_read_from_the_start_of_a_save_alone() {
    let (factory, mut world, folder) =
        (Components::factory::<Hecs>(), World::new(), tempfile::tempdir().unwrap());
    (0..1000).for_each(|_| _ = world.spawn((Flat::default(),)));
    let slot =
        Slot { name: "entities: \"Åsa\"\n[[entities]]".into(), played: Duration::from_secs(5400) };
    for format in FORMATS {
        let (path, saver) = (
            folder.path().join("slot").with_extension(format.extension()),
            SceneSaver::new(&factory),
        );
        assert_eq!(
            header_of::<Slot, _>(&saver.save(&world, format).unwrap().bytes, format).unwrap(),
            None
        );
        let saved = saver.as_game().header(&slot).save_file(&world, &path).unwrap().bytes;
        assert_eq!(load(&factory, &saved, format).0.len(), 1000);
        let converted = Scene::read(&path, factory.registry().schema(), true)
            .unwrap()
            .0
            .to_bytes(Format::Json)
            .unwrap();
        assert_eq!(header_of(&converted, Format::Json).unwrap(), Some(slot.clone()));

        std::fs::write(&path, &saved[..20_000]).unwrap();
        assert_eq!(read_header(&path, format).unwrap(), Some(slot.clone()), "{format:?}");
        assert_eq!(
            header_of(&saved[..300], format).unwrap(),
            Some(LaterSlot { title: slot.name.clone(), chapter: 0 })
        );
        for start in [&saved[..0], &saved[..4], b"{\"a\": 1}"] {
            assert!(header_of::<Slot, _>(start, format).is_err(), "{format:?} {start:?}");
        }
        assert!(
            read_header::<Slot, _>(folder.path().join("none"), format)
                .unwrap_err()
                .io_error()
                .is_some()
        );
    }
}

fn rack(weapons: &str) -> Library {
    Library::from_texts(
        [("Rack.ron", format!(r#"(components: {{ "Rack@2": (weapons: [{weapons}], size: 3) }})"#))],
        Armoury::registry().schema(),
    )
}

fn loaded_rack(library: &Library, bytes: &[u8], format: Format) -> (Vec<(String, u8, u8)>, u8) {
    let mut world = World::new();
    let loaded = SceneLoader::new(&Armoury::factory::<Hecs>())
        .archetypes(library)
        .load(&mut world, bytes, format)
        .unwrap();
    let rack = world.get::<&Rack>(loaded.entities[0]).unwrap();
    (rack.weapons.iter().map(|one| (one.id.clone(), one.damage, one.ammo)).collect(), rack.size)
}

#[test]
fn an_element_follows_the_archetypes_of_the_same_name() {
    let (factory, mut world) = (Armoury::factory::<Hecs>(), World::new());
    let entity = rack(r#"(id: "bow", damage: 2, ammo: 9)"#)
        .compile(&factory)
        .unwrap()
        .spawn(&mut world, "Rack")
        .unwrap();
    world.get::<&mut Rack>(entity).unwrap().weapons[0].ammo = 4;
    world
        .get::<&mut Rack>(entity)
        .unwrap()
        .weapons
        .insert(0, Weapon { id: "club".into(), damage: 1, ammo: 0 });
    for format in FORMATS {
        let saved = SceneSaver::new(&factory).as_game().save(&world, format).unwrap().bytes;
        let patched = rack(r#"(id: "axe", damage: 8), (id: "bow", damage: 3, ammo: 20)"#);
        assert_eq!(
            loaded_rack(&patched, &saved, format).0,
            [("club".into(), 1, 0), ("bow".into(), 3, 4)]
        );
    }
}

#[test]
fn old_state_and_old_changes_to_elements_are_migrated() {
    let library = rack(r#"(id: "bow", damage: 5, ammo: 20)"#);
    for rest in [
        r#"state: true, components: { "Rack": (weapons: [(id: "bow", shots: 2)]) }"#,
        r#"components: { "Rack": (weapons: Edit(change: [(where: (shots: 10), set: (shots: 2))])) }"#,
    ] {
        let scene = format!(r#"(version: 2, entities: [(archetype: "Rack", {rest})])"#);
        assert_eq!(
            loaded_rack(&library, scene.as_bytes(), Format::Ron),
            (vec![("bow".into(), 5, 4)], 3),
            "{rest}"
        );
    }
}

#[test]
fn a_load_that_a_setter_refuses_leaves_what_it_was_to_replace() {
    #[derive(Clone, Default)]
    struct Leash(Option<muster::hecs::Entity>);

    // The entity that is there at the start has the index 0, and the two of the file come after it.
    fn tie(leash: &mut Leash, to: Option<muster::hecs::Entity>) -> Result<(), &'static str> {
        if to.is_some_and(|entity| entity.id() == 2) {
            return Err("it is too far");
        }
        leash.0 = to;
        Ok(())
    }
    reflect_type!(Leash, {
        reflect_property!(to, get = |leash: &Leash| leash.0, set = tie);
        ..
    });
    register_components! { struct Dogs { all: [Leash] } }

    let (factory, mut world) = (Dogs::factory::<Hecs>(), World::new());
    let old = world.spawn(());
    let mut load = |text: &str| {
        SceneLoader::new(&factory).replacing([old]).load(&mut world, text.as_bytes(), Format::Ron)
    };
    let refused = load(
        r#"Scene(version: 1, entities: [(id: 7, components: { "Leash": (to: Some(8)) }), (id: 8)])"#,
    );
    assert!(refused.unwrap_err().to_string().contains("too far"));
    assert!(world.contains(old) && world.len() == 1);

    SceneLoader::new(&factory)
        .replacing([old])
        .load(&mut world, b"Scene(version: 1, entities: [()])", Format::Ron)
        .unwrap();
    assert!(!world.contains(old) && world.len() == 1);
}
