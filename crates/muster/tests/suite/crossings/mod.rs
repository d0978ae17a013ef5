//! Every kind of field, in a component, a record and a resource, through every tool that reads or writes values.
//!
//! Each test runs the same [`Case`]s, and compares what comes out with what the Rust type makes of the edit.

#[cfg(feature = "toolbox")]
mod editor;
#[cfg(feature = "remote")]
mod remote;
#[cfg(feature = "toolbox")]
mod toolbox;
#[rustfmt::skip] // Its tables are clearer with a line for each row.
mod types;
mod worlds;

use crate::support::*;
use muster::{
    Adapter, ComponentFactory, Hecs, Library, Project, Schema, Value, ValueMut, ValueRef,
    hecs::World, prelude::*,
};
use std::{
    fs,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::LazyLock,
};
use types::*;

/// One edit.
struct Case {
    /// The archetype and the record that have the value before it: `Plain` or `Full`.
    base: &'static str,
    path: String,
    /// What a designer types, which may be relative or an edit of elements.
    typed: String,
    before: Value,
    after: Value,
}

fn plain(gear: &Gear) -> Value {
    ValueRef::new(gear).to_value()
}

fn schema() -> &'static Schema {
    Crossed::registry().schema()
}

fn part(whole: &Value, path: &str) -> Value {
    let gear = muster::TypeInfo::of::<Gear, _>().create_from(whole, muster::Rules::Stored);
    gear.unwrap().view().get_value(path).unwrap()
}

impl Case {
    fn new(base: &'static str, path: &str, typed: &str, result: &str) -> Self {
        let mut gear = if base == "Full" { Gear::other() } else { Gear::default() };
        let before = plain(&gear);
        ValueMut::new(&mut gear).set_text(path, result).unwrap_or_else(|why| panic!("{why}"));
        assert_ne!(before, plain(&gear), "{path}");
        Self { base, path: path.into(), typed: typed.into(), before, after: plain(&gear) }
    }

    /// The archetype and the record that extend the base, and say nothing.
    fn heir(&self) -> String {
        format!("{}Heir", self.base)
    }

    fn new_part(&self) -> Value {
        part(&self.after, &self.path)
    }

    fn setting(&self, holder: &str) -> String {
        format!("{holder}.{}={}", self.path, self.typed)
    }

    /// The edit as a file has it, unless its path enters an element, an option or a variant.
    fn in_a_file(&self) -> Option<String> {
        let steps = Vec::from_iter(self.path.split('.'));
        let is_struct =
            |end| matches!(part(&self.before, &steps[..end].join(".")), Value::Struct(_));
        let wrap = |inner, step: &&str| format!("({step}: {inner})");
        (!self.path.contains('[') && (1..steps.len()).all(is_struct))
            .then(|| steps.iter().rev().fold(self.typed.clone(), wrap))
    }
}

/// The path of each field, such as `converted.tint`.
fn fields() -> Vec<String> {
    let groups = muster::TypeInfo::of::<Gear, _>().fields().iter();
    Vec::from_iter(groups.flat_map(|group| {
        let fields = group.type_info().fields().iter();
        fields.map(|field| format!("{}.{}", group.name(), field.name()))
    }))
}

/// Each group of fields from one of its values to the other, both ways; and then the [`PARTS`]. If `MUSTER_ROUNDS` is set,
/// each field is a case by itself.
fn cases() -> Vec<Case> {
    let (mut all, mut paths) = (Vec::new(), fields());
    if std::env::var_os("MUSTER_ROUNDS").is_none() {
        paths.iter_mut().for_each(|path| path.truncate(path.find('.').unwrap()));
        paths.dedup();
    }
    for (base, wanted) in [("Plain", Gear::other()), ("Full", Gear::default())] {
        for path in &paths {
            let text = ValueRef::new(&wanted).get_text(&**path).unwrap();
            all.push(Case::new(base, path, &text, &text));
        }
    }
    all.extend(PARTS.iter().map(|&(path, typed, result)| {
        Case::new("Full", path, typed, if result.is_empty() { typed } else { result })
    }));
    all
}

/// Runs all the cases, and then names those that have failed.
#[track_caller]
fn each_case(mut check: impl FnMut(&Case)) {
    static CASES: LazyLock<Vec<Case>> = LazyLock::new(cases);
    let fails = |case: &Case| {
        let has_failed = catch_unwind(AssertUnwindSafe(|| check(case))).is_err();
        has_failed.then(|| format!("{}: {} = {}", case.base, case.path, case.typed))
    };
    let failed = Vec::from_iter(CASES.iter().filter_map(fails));
    assert!(failed.is_empty(), "these fail:\n{}", failed.join("\n"));
}

/// Whole values are long, so this names the first field that differs.
#[track_caller]
fn assert_same(found: &Value, expected: &Value) {
    let at = |whole: &Value, path: &str| {
        path.split('.').try_fold(whole, |value, name| value.field(name)).map(Value::to_string)
    };
    if found != expected {
        fields().iter().for_each(|path| assert_eq!(at(found, path), at(expected, path), "{path}"));
        assert_eq!(found, expected);
    }
}

/// A game's folder.
struct Folder(tempfile::TempDir);

const BASES: &str = "assets/archetypes/bases.ron";
const HEIRS: &str = "assets/archetypes/heirs.ron";

/// An archetype with values that their types spell otherwise: `SURFACE` is `GROUND` and `WATER`, and `#A` is `#00000a`.
const ODD: &str = r##"(components: { "Gear": (
    converted: (tint: "#F80", layers: [SURFACE, AIR], tints: ["#A", "#B", "#C"], by_tint: { "#A": None, "#B": None }),
    standard: (slice: ["#A", "#B", "#C"]),
) })"##;

impl Folder {
    fn new() -> Self {
        let (folder, full) = (Self(tempfile::tempdir().unwrap()), plain(&Gear::other()));
        let bases = format!(
            r#"[
    Archetype(name: "Coin"),
    Record(kind: "Lore", name: "Fire"),
    Archetype(name: "Plain", components: {{ "Gear": () }}),
    Archetype(name: "Full", components: {{ "Gear": {full} }}),
    Record(kind: "Design", name: "PlainDesign"),
    Record(kind: "Design", name: "FullDesign", fields: {full}),
]"#
        );
        let heirs = r#"[
    Archetype(name: "PlainHeir", extends: ["Plain"]),
    Archetype(name: "FullHeir", extends: ["Full"]),
    Record(kind: "Design", name: "PlainHeirDesign", extends: ["PlainDesign"]),
    Record(kind: "Design", name: "FullHeirDesign", extends: ["FullDesign"]),
]"#;
        folder.write(BASES, &bases);
        folder.write(HEIRS, heirs);
        muster::SchemaGuard::new(schema(), folder.path("assets")).update().unwrap();
        folder
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: &str, text: &str) -> PathBuf {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, text)).unwrap();
        path
    }

    fn project(&self) -> Project {
        Project::open(self.path("assets"), schema())
    }
}

/// The `Gear` of an archetype, or the fields of a record, as the game gets them.
#[track_caller]
fn resolved(library: &Library, holder: &str, name: &str) -> Value {
    let key = if holder == "Design" { format!("Design:{name}") } else { name.into() };
    let archetype = library.get(&key).unwrap_or_else(|why| panic!("{why}"));
    let value = archetype.entities()[0].component(holder).unwrap();
    let info = muster::TypeInfo::of::<Gear, _>();
    info.create_from(value, muster::Rules::Archetype).unwrap().view().to_value()
}

#[track_caller]
fn gear_of<A: Adapter>(
    factory: &ComponentFactory<A>,
    world: &A::World,
    entity: A::Entity,
) -> Value {
    factory.get(world, entity, "Gear").unwrap().view().to_value()
}

/// The `Gear` of each entity of a level, as the game loads it; and then its `Stock`, if it has that.
#[track_caller]
fn loaded(library: &Library, level: &Path) -> Vec<Value> {
    let (factory, mut world) = (Crossed::factory::<Hecs>(), World::new());
    let loader = muster::SceneLoader::new(&factory).archetypes(library);
    let loaded = loader.load_file(&mut world, level).unwrap_or_else(|why| panic!("{why}"));
    says(&loaded.warnings, &[]);
    let gears = loaded.entities.iter().filter_map(|&entity| world.get::<&Gear>(entity).ok());
    let mut values = Vec::from_iter(gears.map(|gear| plain(&gear)));
    let stocks = world.query_mut::<&Stock>().into_iter();
    values.extend(stocks.map(|stock| ValueRef::new(stock).to_value()));
    values
}
