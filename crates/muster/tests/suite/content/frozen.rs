//! Lists of definitions, records, relative values, aliases, a mod and `schema.names`, as they were first released. They
//! must open, whole, for ever: never change `tests/frozen`, nor what is expected of it here.

use super::*;
use muster::SchemaGuard;

const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/content");

#[test]
fn archetypes_and_records_resolve_as_they_did() {
    let library = Library::load(FROZEN, schema()).unwrap();
    says(&library.diagnostics(), &[]);
    let monster = Stats { life: 4.0, bonus: Some(3.0), ..Stats::default() };
    assert_eq!(
        spawned::<Stats>(&library, "Orc"),
        Stats {
            most: 60.0,
            gold: 7,
            size: Vec3::new(2.0, 3.0, 2.0),
            wait: Duration::from_millis(750),
            op: Op::Add(2.0),
            ..monster
        }
    );
    let table = [("Coin", "c.png"), ("Gem", "b.png"), ("Gem", "d.png")];
    assert_eq!(
        spawned::<Loot>(&library, "Ogre"),
        Loot {
            drops: vec!["Coin".into()],
            odds: [("Gem".into(), 9)].into(),
            table: table.map(|(what, icon)| Prize { what: what.into(), icon: icon.into() }).into(),
            bakes: vec!["Loaf".into()],
            ..Loot::default()
        }
    );
    assert_eq!(spawned::<Stats>(&library, "Ghost").size, Vec3::new(1.0, 3.0, 1.0));
    assert_eq!(
        spawned::<Loot>(&library, "Ghost"),
        Loot { note: "nothing".into(), ..Loot::default() }
    );
    let prefabs = library.compile(&factory()).unwrap();
    assert_eq!(
        prefabs.record::<Recipe>("Bread").unwrap(),
        &Recipe { makes: "Coin".into(), seconds: 4.0, after: None }
    );
    assert!(prefabs.spawn(&mut World::new(), "Monster").is_err());
}

#[test]
fn a_mod_patches_as_it_did() {
    let mut project = Project::open(FROZEN, schema());
    says(&project.add_mod(format!("{FROZEN}/mods/hard"), Content::registry()).unwrap(), &[]);
    assert_eq!(spawned::<Stats>(project.library(), "Ogre").most, 75.0);
    assert_eq!(spawned::<Loot>(project.library(), "Ogre").drops, ["Coin", "Gem"]);
    let prefabs = project.library().compile(&factory()).unwrap();
    assert_eq!(prefabs.record::<Recipe>("Loaf").unwrap().makes, "Gem");
}

#[test]
fn the_guard_still_keeps_each_kind_of_name() {
    let assets = tempfile::tempdir().unwrap();
    let frozen = |path| fs::read_to_string(format!("{FROZEN}/{path}")).unwrap();
    let (monsters, recipes) = ("archetypes/monsters.ron", "records/recipes.ron");
    write(assets.path(), &[(monsters, &frozen(monsters)), (recipes, &frozen(recipes))]);
    let guard = SchemaGuard::new(schema(), &assets);
    guard.update().unwrap();
    write(assets.path(), &[("schema.names", &frozen("schema.names"))]);
    guard.check().unwrap();

    let without_aliases = |path| {
        ["Orc", "torch", "Bread"]
            .into_iter()
            .fold(frozen(path), |text, alias| text.replace(&format!("aliases: [\"{alias}\"],"), ""))
    };
    for path in [monsters, recipes] {
        write(assets.path(), &[(path, &without_aliases(path))]);
    }
    says(
        &guard.check().unwrap_err(),
        &[
            "error 7: the child `torch` of `Ogre` is gone",
            "error 8: the archetype `Orc` is gone",
            "error 11: the Recipe `Bread` is gone",
        ],
    );
}
