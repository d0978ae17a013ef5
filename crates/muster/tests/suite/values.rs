//! Values that would otherwise be lost, or misread, without a word.

use crate::support::*;
use muster::{Format, Hecs, Library, SceneSaver, check_files, hecs::World, prelude::*};

#[derive(Clone, Default)]
pub struct Secret(#[allow(dead_code, reason = "nothing reflects it")] u128);

#[derive(Clone, Default)]
pub struct Owner {
    id: Secret,
}

#[derive(Clone, Default)]
pub struct Gauge {
    level: u8,
    even: u8,
}

impl Gauge {
    fn set_even(&mut self, even: u8) -> Result<(), &'static str> {
        even.is_multiple_of(2).then(|| self.even = even).ok_or("it is odd")
    }
}

reflect_type!(Secret, value, { .. });
reflect_type!(Owner, {
    reflect_field!(id);
});
reflect_type!(Gauge, {
    reflect_field!(level, min = 1, replicated);
    reflect_field!(even, skip);
    reflect_property!(even, get = |gauge: &Gauge| gauge.even, set = Gauge::set_even, replicated);
});
register_components! { pub struct List { all: [Owner, Gauge] } }

impl Gauge {
    #[cfg(feature = "net")]
    pub fn new(level: u8, even: u8) -> Self {
        Self { level, even }
    }

    #[cfg(feature = "net")]
    pub fn read(&self) -> (u8, u8) {
        (self.level, self.even)
    }
}

fn archetype_says(components: &str, expected: &[&str]) {
    let files = [("A.ron", format!("(components: {{ {components} }})"))];
    says(
        &Library::from_texts(files, crate::fixture::Components::registry().schema()).diagnostics(),
        expected,
    );
}

#[test]
fn a_save_tells_of_a_type_that_stores_nothing() {
    let (factory, mut world) = (List::factory::<Hecs>(), World::new());
    save(&factory, &world, Format::Ron);
    world.spawn((Owner::default(),));
    says(
        &SceneSaver::new(&factory).save(&world, Format::Binary).unwrap().warnings,
        &["warning 0: nothing of `Secret` is stored"],
    );
}

#[test]
fn a_check_tells_of_a_default_out_of_range_and_of_what_a_setter_refuses() {
    let (assets, schema) = (tempfile::tempdir().unwrap(), List::registry().schema());
    muster::SchemaGuard::new(schema, &assets).update().unwrap();
    says(
        &check_files(assets.path(), &[], schema, false).diagnostics,
        &["warning 0: the default of `Gauge.level` is 0, but it must be 1 or more"],
    );
    let gauge = r#""Gauge": (even: 3)"#;
    for text in [format!("Archetype(components: {{ {gauge} }})"), scene_of(gauge)] {
        std::fs::write(assets.path().join("A.ron"), text.replace('3', "4")).unwrap();
        muster::assert_schema_is_current::<List>(&assets);
        std::fs::write(assets.path().join("A.ron"), text).unwrap();
        let panic = std::panic::catch_unwind(|| muster::assert_schema_is_current::<List>(&assets))
            .unwrap_err();
        assert!(
            panic
                .downcast_ref::<String>()
                .is_some_and(|why| why.contains("it is odd") && why.contains("A.ron:1:"))
        );
    }
}

#[test]
fn a_quaternion_that_is_no_rotation_is_told() {
    for turn in ["(y: 90.0)", "(0, 90, 0, 1)", "(y: 0.7071)", "(0.0, 0.0, 0.0, 0.0)"] {
        archetype_says(&format!(r#""Flat": (turn: {turn})"#), &["warning 1: is no rotation"]);
    }
    archetype_says(r#""Flat": (turn: (y: 0.7, w: 0.7))"#, &[]);
    let factory = crate::fixture::Components::factory::<Hecs>();
    says(
        &load(&factory, scene_of(r#""Flat": (turn: (y: 90.0))"#), Format::Ron).1.warnings,
        &["warning 1: is no rotation"],
    );
}

#[test]
fn only_a_path_is_refused_for_its_backslashes() {
    archetype_says(r#""Flat": (text: "Wait...\nNo...never")"#, &[]);
    archetype_says(r#""Flat": (text: "art\tree.obj")"#, &["warning 1: forward slashes"]);
    archetype_says(r#""Body": (material: "art\tree.obj")"#, &["error 1: forward slashes"]);
}
