//! The schema guard. Each case changes today's schema as a maintainer would change the components.

use crate::{fixture::Components, migrations, support::says};
use muster::{
    Diagnostics, FieldSchema, FieldType, Migration, MigrationStep, Schema, SchemaGuard,
    SchemaUpdate, TypeSchema, Value, read_schema,
};
use std::fs;

pub fn changed(name: &str, change: impl FnOnce(&mut TypeSchema)) -> Schema {
    let today = Components::registry().schema();
    let mut types = today.types().to_vec();
    change(types.iter_mut().find(|ty| ty.name == name).unwrap());
    Schema::new(today.list().into(), types, today.removed().into())
}

fn update(old: &Schema, new: &Schema) -> Result<SchemaUpdate, Diagnostics> {
    let assets = tempfile::tempdir().unwrap();
    fs::write(assets.path().join("Plain.ron"), r#"(components: { "Body": () })"#).unwrap();
    fs::write(assets.path().join("Heavy.ron"), r#"(components: { "Body": (mass: 9.0) })"#).unwrap();
    SchemaGuard::new(old, &assets).update().unwrap();
    let before = fs::read(assets.path().join("schema.ron")).unwrap();
    let outcome = SchemaGuard::new(new, &assets).update();
    assert_eq!(
        outcome.is_err(),
        fs::read(assets.path().join("schema.ron")).unwrap() == before,
        "it writes exactly when it accepts"
    );
    outcome
}

type Change = fn(&mut TypeSchema);

fn retype(ty: &mut TypeSchema, field: &str, new: &str) {
    ty.fields.iter_mut().find(|known| known.name == field).unwrap().ty = new.parse().unwrap();
}

fn rename_x_to_y(ty: &mut TypeSchema) {
    ty.fields[0].name = "y".into();
    let default = ty.default.as_mut().unwrap();
    let x = default.take_field("x").unwrap();
    default.set_field("y", x);
}

fn migrate(ty: &mut TypeSchema, steps: Vec<MigrationStep>) {
    (ty.version, ty.migrations) = (2, vec![Migration::new(1, steps)]);
}

#[test]
fn a_schema_file_holds_the_whole_schema() {
    for schema in [Components::registry().schema(), crate::objects::Objects::registry().schema()] {
        let assets = tempfile::tempdir().unwrap();
        assert!(SchemaGuard::new(schema, &assets).check().is_err());
        SchemaGuard::new(schema, &assets)
            .update()
            .and(SchemaGuard::new(schema, &assets).check())
            .unwrap();
        assert_eq!(&read_schema(assets.path().join("schema.ron")).unwrap(), schema);
    }
}

#[test]
fn a_change_that_would_break_stored_data_is_refused_with_its_fix() {
    let cases: [(&str, Change, &str); 18] = [
        (
            "Flat",
            |ty| migrate(ty, vec![MigrationStep::scale("xx", 2)]),
            "a step on `xx`, which stored data does not have",
        ),
        (
            "Flat",
            |ty| migrate(ty, vec![MigrationStep::rename("signed", "unsigned")]),
            "it has `unsigned` already",
        ),
        (
            "Flat",
            |ty| migrate(ty, vec![MigrationStep::scale("signed", 0.5)]),
            "needs a whole number",
        ),
        (
            "Item",
            |ty| ty.fields[1].default = None,
            "Item needs `count`, for which there is no default",
        ),
        ("Flat", rename_x_to_y, "add `alias = \"x\"` to the line of `y`"),
        ("Body", |ty| ty.fields[1].aliases.clear(), "`Body.weight` is gone"),
        ("Body", |ty| ty.removed.clear(), "keep `removed = \"drag\"`"),
        ("Bag", |ty| ty.name = "Sack".into(), "add `alias = \"Bag\"` to the block of `Sack`"),
        ("Item", |ty| ty.fields[0].name = "key".into(), "`Item.id` is gone"),
        (
            "Item",
            |ty| ty.fields.push(FieldSchema::new("weight", FieldType::F32)),
            "add `default = …`",
        ),
        ("Flat", |ty| retype(ty, "signed", "i32"), "`Flat.signed` may hold 9223372036854775807"),
        ("Flat", |ty| retype(ty, "unsigned", "f64"), "`Flat.unsigned` would change"),
        ("Bag", |ty| retype(ty, "stats", "Map<String, u32>"), "`Bag.stats` may hold -2147483648"),
        ("Kind", |ty| _ = ty.variants.pop(), "`Kind::None` is gone"),
        ("Shape", |ty| _ = ty.variants[2].fields.pop(), "may hold Capsule(0.0, 0.0)"),
        ("Flat", |ty| ty.fields[0].flags.serialized = false, "not saved any more"),
        ("Flat", |ty| ty.version = 2, "reflect_migration!(from = 1"),
        (
            "Flat",
            |ty| migrate(ty, vec![MigrationStep::rename("x", "nowhere")]),
            "has no field `nowhere`",
        ),
    ];
    for (name, change, words) in cases {
        let refused = update(Components::registry().schema(), &changed(name, change))
            .unwrap_err()
            .to_string();
        assert!(
            refused.contains(words) && refused.contains("--accept-breaking"),
            "{words} is not in {refused}"
        );
    }
    let scaled =
        |factor| changed("Flat", |ty| migrate(ty, vec![MigrationStep::scale("x", factor)]));
    assert!(
        update(&scaled(2), &scaled(3))
            .unwrap_err()
            .to_string()
            .contains("from version 1 was changed")
    );
    let embedded =
        update(Components::registry().schema(), &changed("Marker", |ty| migrate(ty, vec![])));
    assert!(embedded.unwrap_err().to_string().contains("the copy inside `Everything`"));
}

/// The verdict on a component `C` with these fields, before and after. The first has these `values` too.
fn verdict(old: &str, new: &str, steps: &str, values: [&str; 2]) -> Result<Vec<String>, String> {
    let assets = tempfile::tempdir().unwrap();
    let migration = format!("version: 2, migrations: [(from: 1, steps: [{steps}])],");
    let [old, new] = [(old, "", values[0]), (new, if steps.is_empty() { "" } else { &migration }, values[1])].map(|(fields, head, values)| {
        let text = format!("Schema(format: 1, list: \"a/B\", components: [(name: \"C\", {head} fields: [{fields}])], values: [{values}])");
        fs::write(assets.path().join("schema.ron"), text).unwrap();
        read_schema(assets.path().join("schema.ron")).unwrap()
    });
    update(&old, &new).map(|update| update.notes).map_err(|why| why.to_string())
}

fn field(name: &str, ty: &str, default: &str) -> String {
    format!("(name: {name:?}, ty: {ty:?}, default: Some({default})),")
}

#[test]
fn a_change_that_only_loading_shows_to_break_is_refused() {
    let (int, mode) = (
        |name| field(name, "i32", "0"),
        r#"(name: "Mode", variants: [(name: "On"), (name: "Off"), (name: "None")])"#,
    );
    let part = |ty, default| format!(r#"(name: "Part", fields: [{}])"#, field("x", ty, default));
    let parts = field("a", "Part", "()") + &field("b", "Part", "()");
    let (modes, one_mode) = (field("m", "Map<Mode, u8>", "{}"), field("m", "Mode", "On"));
    let cases = [
        (
            int("hp") + &int("health"),
            int("health").replace("ty:", r#"aliases: ["hp"], ty:"#),
            "",
            [""; 2],
            "`health` is given twice",
        ),
        (
            field("t", "u16", "0"),
            field("t", "u16", "0"),
            r#"Scale("t", 1000.0)"#,
            [""; 2],
            "`C.t` may hold 65535",
        ),
        (
            int("a"),
            int("a") + &int("b"),
            r#"Set("b", "1.5")"#,
            [""; 2],
            "needs a whole number, not 1.5",
        ),
        (
            field("m", "bool", "true"),
            one_mode.clone(),
            r#"MapVariant("m", "true", "On")"#,
            ["", mode],
            "`C.m` may hold false",
        ),
        (
            parts.clone(),
            parts,
            r#"Scale("a.x", 0.01)"#,
            [&part("u32", "0"), &part("f32", "0.0")],
            "(b: (x: 4294967295)) would load as",
        ),
        (
            modes.clone(),
            modes,
            r#"MapVariant("m.key", "Off", "On")"#,
            [mode; 2],
            "On is given twice",
        ),
        (
            int("a"),
            int("a") + &int("armor"),
            r#"Set("armour", "3")"#,
            [""; 2],
            "did you mean `armor`?",
        ),
        (
            one_mode.clone(),
            field("m", "Option<Mode>", "Some(On)"),
            "",
            [mode; 2],
            "`C.m` would change",
        ),
        (
            one_mode.clone(),
            one_mode,
            r#"MapVariant("m", "Of", "On")"#,
            [mode; 2],
            "a step on `Of` at `m`",
        ),
        (int("a"), int("a"), r#"Drop("b")"#, [""; 2], "a step on `b`"),
        (field("a", "List<u8>", "[]"), field("a", "Set<u8>", "[]"), "", [""; 2], "given twice"),
        (
            field("a", "Vec3", "(0, 0, 0)"),
            field("a", "[f32; 3]", "[0, 0, 0]"),
            "",
            [""; 2],
            "needs a list",
        ),
    ];
    for (old, new, steps, values, words) in &cases {
        let found = verdict(old, new, steps, *values);
        assert!(
            found.as_ref().is_err_and(|why| why.contains(words)),
            "{words} is not in {found:?}"
        );
    }
}

#[test]
fn a_harmless_change_passes_in_silence_and_a_doubtful_one_is_told() {
    let ranged =
        |max| field("a", "u8", "0").replace("ty:", &format!("min: Some(0), max: Some({max}), ty:"));
    let mode = r#"(name: "Mode", variants: [(name: "On"), (name: "Off")])"#;
    let cases = [
        (field("a", "[f32; 3]", "[0, 0, 1]"), field("a", "Vec3", "(0, 0, 1)"), "", ""),
        (field("a", "f32", "0.1"), field("a", "Option<f64>", "Some(0.1)"), "", ""),
        (field("a", "u16", "3"), field("a", "f32", "3.0"), "", ""),
        (field("a", "f32", "0.0"), field("a", "f32", "0.0"), r#"Scale("a", 0.01)"#, ""),
        (field("a", "u32", "0"), field("a", "Duration", "0"), r#"Scale("a", 0.001)"#, ""),
        (
            field("a", "bool", "true"),
            field("a", "Mode", "On"),
            r#"MapVariant("a", "true", "On"), MapVariant("a", "false", "Off")"#,
            "",
        ),
        (ranged(5), ranged(9), "", ""),
        (ranged(9), ranged(5), "", "an archetype whose `C.a` is 9 is now refused"),
        (
            ranged(1),
            field("a", "Mode", "On"),
            r#"MapVariant("a", "1", "On"), MapVariant("a", "0", "Off")"#,
            "`C.a` may hold 255",
        ),
        (
            field("a", "f32", "0.0"),
            field("a", "f32", "0.0"),
            r#"Scale("a", 100.0)"#,
            "`C.a` may hold 3.4028235e",
        ),
        (
            field("a", "f32", "1.0"),
            field("a", "Option<f32>", "None"),
            "",
            "the default of `C.a` changed from 1.0 to None",
        ),
    ];
    for (old, new, steps, words) in &cases {
        let notes = verdict(old, new, steps, [mode; 2]).unwrap().concat();
        assert!(
            notes.contains(words) && notes.is_empty() == words.is_empty(),
            "{old} to {new}: {notes}"
        );
    }
}

#[test]
fn a_compatible_change_is_written() {
    let cases: [(&str, Change); 8] = [
        ("Flat", |ty| {
            rename_x_to_y(ty);
            ty.fields[0].aliases = vec!["x".into()];
        }),
        ("Flat", |ty| ty.removed.push(ty.fields.remove(0).name)),
        ("Bag", |ty| (ty.name, ty.aliases) = ("Sack".into(), vec!["Bag".into()])),
        ("Flat", |ty| retype(ty, "x", "Option<f64>")),
        ("Bag", |ty| retype(ty, "tags", "List<String>")),
        ("Kind", |ty| ty.variants.reverse()),
        ("Flat", |ty| {
            rename_x_to_y(ty);
            ty.fields.remove(1);
            migrate(ty, vec![MigrationStep::rename("x", "y"), MigrationStep::drop("at")]);
        }),
        ("Body", |ty| migrate(ty, vec![])),
    ];
    for (name, change) in cases {
        assert!(update(Components::registry().schema(), &changed(name, change)).unwrap().changed);
    }
    let (old, new) = (
        migrations::old::Components::registry().schema(),
        migrations::new::Components::registry().schema(),
    );
    assert!(update(old, new).unwrap().changed);
    let mut types = new.types().to_vec();
    types[0].migrations[1].steps.remove(0);
    let followed = Schema::new(new.list().into(), types, new.removed().into());
    assert!(update(old, &followed).unwrap().changed, "with no function, each step is followed");
}

#[test]
fn a_changed_default_is_listed_with_the_archetypes_that_it_changes() {
    let new =
        changed("Body", |ty| _ = ty.default.as_mut().unwrap().set_field("mass", Value::F32(2.0)));
    assert_eq!(
        update(Components::registry().schema(), &new).unwrap().notes,
        ["the default of `Body.mass` changed from 1.0 to 2.0, which changes Plain"]
    );
}

#[test]
fn a_deliberate_break_is_recorded_and_another_list_is_refused() {
    let (assets, broken) =
        (tempfile::tempdir().unwrap(), changed("Kind", |ty| _ = ty.variants.pop()));
    SchemaGuard::new(Components::registry().schema(), &assets).update().unwrap();
    muster::assert_schema_is_current::<Components>(&assets);
    SchemaGuard::new(&broken, &assets)
        .accept_breaking(true)
        .update()
        .and(SchemaGuard::new(&broken, &assets).check())
        .unwrap();
    assert!(
        fs::read_to_string(assets.path().join("schema.ron"))
            .unwrap()
            .contains("accepted_breaks: [\n        \"the variant `Kind::None` is gone")
    );
    assert!(
        std::panic::catch_unwind(|| muster::assert_schema_is_current::<Components>(&assets))
            .is_err()
    );
    let other = SchemaGuard::new(crate::objects::Objects::registry().schema(), &assets)
        .accept_breaking(true)
        .update();
    says(&other.unwrap_err(), &["error 5: this binary links `muster-reflect/Objects`"]);
}

#[test]
fn a_damaged_schema_file_is_a_located_error() {
    let assets = tempfile::tempdir().unwrap();
    let path = assets.path().join("schema.ron");
    SchemaGuard::new(Components::registry().schema(), &assets).update().unwrap();
    let good = fs::read_to_string(&path).unwrap();
    let cases = [
        ("format: 1", "format: 3", "error 4: not in format 1 or 2"),
        ("    format", "<<<<<<< ours\n    format", "error 4: merge conflict"),
        ("list:", "lits:", "error 5: not a schema"),
        ("ty: \"Shape\"", "ty: \"Ghost\"", "error 8: no type `Ghost`"),
        ("default: Some(1.0)", "default: Some(\"x\")", "error 8: in `mass`"),
    ];
    for (from, to, expected) in cases {
        fs::write(&path, good.replacen(from, to, 1)).unwrap();
        says(&read_schema(&path).unwrap_err(), &[expected]);
    }
}

#[test]
fn a_resource_is_guarded_and_stays_one() {
    let (component, resource) = (changed("Flat", |_| {}), changed("Flat", |ty| ty.resource = true));
    let renamed = changed("Flat", |ty| {
        ty.resource = true;
        rename_x_to_y(ty);
    });
    for (old, new, words) in [
        (&component, &resource, "resource"),
        (&resource, &component, "resource"),
        (&resource, &renamed, "alias = \"x\""),
    ] {
        let refusal = update(old, new).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}
