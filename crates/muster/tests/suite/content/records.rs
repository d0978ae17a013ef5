//! Records, files with several definitions, and abstract ones.

use super::*;
use muster::{LiveArchetypes, SceneLoader, SchemaGuard, Upgrade, Value, read_schema};

const BAKERY: [&str; 5] = [
    r#"Archetype(name: "Loaf")"#,
    r#"Record(kind: "Recipe@2", name: "Dough", abstract: true, fields: (seconds: 30.0))"#,
    r#"Record(kind: "Recipe@2", name: "Bread", aliases: ["Bap"], extends: ["Dough"], fields: (makes: "Loaf"))"#,
    r#"Record(kind: "Recipe@2", name: "Toast", extends: ["Bread"], fields: (seconds: Add(5), after: Some("Bread")))"#,
    r#"Record(kind: "Spell", name: "Bread", fields: (cost: 3))"#,
];

#[test]
fn are_read_typed_by_name_or_by_kind() {
    let library = library(&BAKERY);
    says(&library.diagnostics(), &[]);
    let prefabs = library.compile(&factory()).unwrap();
    let toast = Recipe { makes: "Loaf".into(), seconds: 35.0, after: Some("Bread".into()) };
    assert_eq!(
        (prefabs.record("Toast"), prefabs.record("Bread")),
        (Ok(&toast), Ok(&Spell { cost: 3 }))
    );
    assert_eq!(prefabs.record::<Recipe>("Bap").unwrap().seconds, 30.0);
    assert!(prefabs.records::<Recipe>().unwrap().iter().map(|one| one.0).eq(["Bread", "Toast"]));
    assert!(library.names().eq(["Loaf"]) && prefabs.names().eq(["Loaf"]));
    let why = |name| prefabs.record::<Recipe>(name).unwrap_err().to_string();
    assert!(why("Tost").contains("did you mean `Toast`?") && why("Dough").contains("abstract"));
    assert!(prefabs.record::<Lamp>("Bread").is_err() && prefabs.get("Recipe:Bread").is_err());
}

/// `Spell` is no Bevy component.
#[cfg(feature = "bevy")]
#[test]
fn need_nothing_of_the_ecs() {
    #[derive(Clone, Default, PartialEq, Debug)]
    struct Tax(u8);
    reflect_type!(Tax, record, {
        reflect_field!(0);
    });
    register_components! { struct Taxes { all: [Tax] } }
    let library = Library::from_texts(
        [("Toll.ron", r#"Record(kind: "Tax", fields: (7))"#)],
        Taxes::registry().schema(),
    );
    assert_eq!(
        library.compile(&Taxes::factory::<muster::Bevy>()).unwrap().record("Toll"),
        Ok(&Tax(7))
    );
}

#[test]
fn each_mistake_is_named_and_spares_the_neighbours() {
    let library = library(&[
        r#"Record(kind: "Spel", name: "A")"#,
        r#"Record(name: "B")"#,
        r#"Record(kind: "Spell", fields: ())"#,
        r#"Record(kind: "Spell", name: "D", fields: (cots: 1))"#,
        r#"Archetype(name: "E", components: { "Spell": () })"#,
        r#"Spell(name: "F")"#,
        r#"Record(kind: "Spell", name: "Fine")"#,
        r#"Record(kind: "Spell", name: "G", extends: ["Fien"])"#,
    ]);
    says(
        &library.diagnostics(),
        &[
            "error 1: did you mean `Spell`?",
            "error 2: what `kind`",
            "error 3: has no `name`",
            "error 4: did you mean `cost`?",
            "error 5: is a kind of record",
            "error 6: Record(kind: \"Spell\"",
            "error 8: there is no Spell `Fien` to extend; did you mean `Fine`?",
        ],
    );
    assert!(library.get("Spell:Fine").is_ok());
}

#[test]
fn are_migrated_and_upgraded_with_their_relative_values() {
    let assets = tempfile::tempdir().unwrap();
    let old = list(&[
        r#"Record(kind: "Recipe@1", name: "A", fields: (minutes: 2)) /* kept */"#,
        r#"Record(kind: "Recipe@1", name: "B", extends: ["A"], fields: (minutes: Add(1)))"#,
        r#"Record(kind: "Recipe@1", name: "C", extends: ["B"], fields: (minutes: Multiply(2)))"#,
        r#"Record(kind: "Recipe@1", name: "D", extends: ["C"], fields: Replace((minutes: 1)))"#,
    ]);
    write(assets.path(), &[("archetypes/Loaf.ron", "()"), ("records/old.ron", &old)]);
    let seconds = || {
        let prefabs = muster::Prefabs::load(&assets, &factory()).unwrap();
        Vec::from_iter(prefabs.records::<Recipe>().unwrap().iter().map(|one| one.1.seconds))
    };
    assert_eq!(seconds(), [120.0, 180.0, 360.0, 60.0]);
    Upgrade::plan(assets.path(), &[], schema(), false).unwrap().apply().unwrap();
    let new = old
        .replace("@1", "@2")
        .replace("minutes: 2", "minutes: 120")
        .replace("Add(1)", "Add(60)")
        .replace("minutes: 1)", "minutes: 60)")
        .replace("minutes", "seconds");
    assert_eq!(fs::read_to_string(assets.path().join("records/old.ron")).unwrap(), new);
    assert_eq!(seconds(), [120.0, 180.0, 360.0, 60.0]);
}

#[test]
fn are_guarded_and_in_the_schema_file() {
    let assets = tempfile::tempdir().unwrap();
    SchemaGuard::new(schema(), &assets).update().unwrap();
    assert_eq!(&read_schema(assets.path().join("schema.ron")).unwrap(), schema());
    let changed = |change: fn(&mut muster::TypeSchema)| {
        let mut types = schema().types().to_vec();
        change(types.iter_mut().find(|ty| ty.name == "Spell").unwrap());
        SchemaGuard::new(&Schema::new(schema().list().into(), types, Vec::new()), &assets)
            .update()
            .unwrap_err()
            .to_string()
    };
    assert!(
        changed(|ty| (ty.fields, ty.default) = (Vec::new(), Some(Value::EMPTY)))
            .contains("`Spell.cost` is gone")
    );
    assert!(changed(|ty| ty.name = "Charm".into()).contains("the record `Spell` is gone"));
    assert!(
        changed(|ty| (ty.record, ty.component) = (false, true))
            .contains("was a record and is now a component")
    );
}

#[test]
fn are_reloaded_without_their_neighbours() {
    let (assets, mut world) = (tempfile::tempdir().unwrap(), World::new());
    write(assets.path(), &[("all.ron", &list(&BAKERY))]);
    let mut live = LiveArchetypes::open(assets.path(), &factory());
    let mut reload = |from, to| {
        write(assets.path(), &[("all.ron", &list(&BAKERY).replace(from, to))]);
        let changed = live.reload(&mut world).changed;
        (
            changed.join(" "),
            live.prefabs().record::<Recipe>("Toast").ok().map(|toast| toast.seconds),
        )
    };
    assert_eq!(reload("Add(5)", "Add(15)"), ("Recipe:Toast".into(), Some(45.0)));
    assert_eq!(reload("Add(5)", "Add(oops)"), (String::new(), Some(45.0)));
    assert_eq!(reload("30.0", "1.0"), ("Recipe:Dough Recipe:Bread Recipe:Toast".into(), Some(6.0)));
    assert_eq!(reload(BAKERY[3], "Archetype(name: \"Other\")").1, None);
}

#[test]
fn an_abstract_archetype_leaves_things_to_its_heirs() {
    let base = r#"Archetype(name: "Base", abstract: true, components: { "Aim": (at: Child("eye")), "Stats": (life: 50.0) })"#;
    let whole = r#"Archetype(name: "Whole", extends: ["Base"], components: { "Aim": (speed: 1.0), "Stats": (most: 50.0) }, children: { "eye": () })"#;
    let sound = library(&[base, whole]);
    says(&sound.diagnostics(), &[]);
    assert_eq!(
        (Vec::from_iter(sound.names()), spawned::<Aim>(&sound, "Whole").speed),
        (vec!["Whole"], 1.0)
    );
    let (mut world, factory) = (World::new(), factory());
    assert!(
        sound
            .compile(&factory)
            .unwrap()
            .spawn(&mut world, "Base")
            .unwrap_err()
            .to_string()
            .contains("abstract")
    );
    assert!(muster::Prefab::new(&factory, sound.get("Base").unwrap()).is_err());
    let level = br#"Scene(version: 1, entities: [(archetype: "Base")])"#;
    let refused = SceneLoader::new(&factory)
        .archetypes(&sound)
        .load(&mut world, level, muster::Format::Ron)
        .unwrap_err();
    says(&refused, &["error 1: is abstract"]);

    let lazy = library(&[base, r#"Archetype(name: "Lazy", extends: ["Base"])"#]);
    says(
        &lazy.diagnostics(),
        &["error 2: needs `speed`", "error 2: has no child `eye`", "error 2: life"],
    );
}

#[test]
fn a_client_with_other_records_is_refused() {
    let protocol =
        |lines: &[&str]| muster::net::Protocol::new(&factory(), Some(&library(lines))).unwrap();
    let spell =
        |cost: u8| format!(r#"Record(kind: "Spell", name: "Bolt", fields: (cost: {cost}))"#);
    let server = muster::net::Server::new(&protocol(&[&spell(3)]));
    let greet = |lines: &[&str]| {
        server
            .accept(&muster::net::Client::new(&protocol(lines)).hello())
            .map(drop)
            .map_err(|why| why.to_string())
    };
    assert_eq!(greet(&[&spell(3)]), Ok(()));
    assert!(
        greet(&[&spell(4)])
            .unwrap_err()
            .ends_with("the record `Spell:Bolt` has another value for `Spell.cost`")
    );
    assert!(greet(&[]).unwrap_err().ends_with("only the server has the record `Spell:Bolt`"));
}
