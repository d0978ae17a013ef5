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
            "which stored data has already",
        ),
        (
            "Flat",
            |ty| migrate(ty, vec![MigrationStep::scale("signed", 0.5)]),
            "may not give a whole number",
        ),
        ("Item", |ty| ty.fields[1].default = None, "`Item.count` has no default"),
        ("Flat", |ty| ty.fields[0].name = "y".into(), "add `alias = \"x\"` to the line of `y`"),
        ("Body", |ty| ty.fields[1].aliases.clear(), "`Body.weight` is gone"),
        ("Body", |ty| ty.removed.clear(), "keep `removed = \"drag\"`"),
        ("Bag", |ty| ty.name = "Sack".into(), "add `alias = \"Bag\"` to the block of `Sack`"),
        ("Item", |ty| ty.fields[0].name = "key".into(), "`Item.id` is gone"),
        (
            "Item",
            |ty| ty.fields.push(FieldSchema::new("weight", FieldType::F32)),
            "add `default = …`",
        ),
        ("Flat", |ty| retype(ty, "signed", "i32"), "narrowed or changed from i64 to i32"),
        ("Flat", |ty| retype(ty, "unsigned", "f64"), "from u64 to f64"),
        ("Bag", |ty| retype(ty, "stats", "Map<String, u32>"), "from i32 to u32"),
        ("Kind", |ty| _ = ty.variants.pop(), "`Kind::None` is gone"),
        ("Shape", |ty| _ = ty.variants[2].fields.pop(), "stored by position"),
        ("Flat", |ty| ty.fields[0].flags.serialized = false, "not saved any more"),
        ("Flat", |ty| ty.version = 2, "reflect_migration!(from = 1"),
        (
            "Flat",
            |ty| migrate(ty, vec![MigrationStep::rename("x", "nowhere")]),
            "which is not a field",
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

#[test]
fn a_compatible_change_is_written() {
    let cases: [(&str, Change); 8] = [
        ("Flat", |ty| (ty.fields[0].name, ty.fields[0].aliases) = ("y".into(), vec!["x".into()])),
        ("Flat", |ty| ty.removed.push(ty.fields.remove(0).name)),
        ("Bag", |ty| (ty.name, ty.aliases) = ("Sack".into(), vec!["Bag".into()])),
        ("Flat", |ty| retype(ty, "x", "Option<f64>")),
        ("Bag", |ty| retype(ty, "tags", "List<String>")),
        ("Kind", |ty| ty.variants.reverse()),
        ("Flat", |ty| {
            ty.fields[0].name = "y".into();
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
        ("format: 1", "format: 2", "error 4: not in format 1"),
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
