//! Files that were written by scene format 2: a level, and a game that was saved in it. They must open, whole, for
//! ever: never change `tests/frozen`, nor what is expected of it here.

use crate::support::{FORMATS, says};
use muster::{
    Hecs, Library, SceneLoader, find_named,
    hecs::{Entity, World},
    prelude::*,
    read_header, read_schema,
};
use std::{collections::BTreeMap, path::PathBuf};

#[derive(Debug, Clone, Default, PartialEq)]
struct Crate {
    id: String,
    count: u8,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Hold {
    size: u8,
    crates: Vec<Crate>,
    prices: BTreeMap<String, u8>,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Course {
    to: Option<Entity>,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Voyage {
    day: u32,
    flagship: Option<Entity>,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Label {
    slot: String,
}

reflect_type!(Crate, value, {
    reflect_field!(id);
    reflect_field!(count);
});
reflect_type!(Hold, {
    reflect_field!(size, archetype_only);
    reflect_field!(crates);
    reflect_field!(prices);
});
reflect_type!(Course, {
    reflect_field!(to);
});
reflect_type!(Voyage, resource, {
    reflect_field!(day);
    reflect_field!(flagship);
});
reflect_type!(Label, value, {
    reflect_field!(slot);
});
register_components! { struct Fleet { all: [Hold, Course, Voyage] } }

fn frozen(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/frozen/v2/game", name].iter().collect()
}

fn hold(size: u8, tea: u8) -> Hold {
    let crates =
        [("tea", tea), ("salt", 1), ("salt", 8)].map(|(id, count)| Crate { id: id.into(), count });
    Hold { size, crates: crates.into(), prices: [("tea".into(), 5)].into() }
}

#[test]
fn levels_and_saved_games_of_version_2_open() {
    let factory = Fleet::factory::<Hecs>();
    let library = Library::load(frozen(""), factory.registry().schema()).unwrap();
    for (name, format) in
        FORMATS.into_iter().flat_map(|format| [("level", format), ("game", format)])
    {
        let (mut world, path) =
            (World::new(), frozen("scenes").join(name).with_extension(format.extension()));
        let loader = SceneLoader::new(&factory).archetypes(&library);
        let [loaded, _] = [&path, &frozen("scenes/port.ron")]
            .map(|path| loader.load_file(&mut world, path).unwrap());
        says(&loaded.warnings, &[]);
        let [flagship, port] =
            ["flagship", "port"].map(|name| find_named::<Hecs>(&world, name).unwrap());
        let [boat, cargo, _mast] = factory.children(&world, flagship)[..] else {
            panic!("{path:?}")
        };
        let escort =
            *loaded.entities.iter().rfind(|&&one| factory.parent(&world, one).is_none()).unwrap();
        assert_eq!(
            [flagship, escort, boat].map(|one| Hold::clone(&world.get::<&Hold>(one).unwrap())),
            [hold(9, 2), hold(4, 1), Hold { size: 1, ..Hold::default() }]
        );
        assert_eq!(
            [flagship, cargo].map(|one| world.get::<&Course>(one).unwrap().to),
            [Some(port), Some(escort)]
        );
        assert_eq!(
            (world.satisfies::<&Course>(escort), factory.children(&world, escort).len()),
            (false, 3)
        );
        assert_eq!(
            Vec::from_iter(world.query_mut::<&Voyage>()),
            [&Voyage { day: 12, flagship: Some(flagship) }]
        );
        assert_eq!(
            read_header(&path, format).unwrap(),
            (name == "game").then(|| Label { slot: "At sea".into() })
        );
    }
}

#[test]
fn a_schema_with_a_resource_opens() {
    let schema = read_schema(frozen("schema.ron")).unwrap();
    assert_eq!(Vec::from_iter(schema.resources().map(|ty| &*ty.name)), ["Voyage"]);
    let checked = muster::check_files(&frozen(""), &[], &schema, true);
    says(&checked.diagnostics, &[]);
    assert_eq!((checked.archetypes, checked.scenes), (2, 9));
}
