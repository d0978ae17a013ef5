//! Fields that name archetypes and records.

use super::*;
use muster::{Reference, ValueRef};

const POTION: &str = r#"Archetype(name: "Potion")"#;

#[test]
fn a_wrong_name_is_an_error_wherever_the_field_has_it() {
    for field in [
        r#"drops: ["Potion", "Potoin"]"#,
        r#"drops: Append(["Potoin"])"#,
        r#"rare: Some("Potoin")"#,
        r#"odds: { "Potoin": 1 }"#,
        r#"by_slot: { "belt": "Potoin" }"#,
        r#"table: [(what: "Potoin", icon: "a.png")]"#,
    ] {
        let chest = |field: &str| {
            format!(
                r#"Archetype(name: "Chest", components: {{ "Loot": ({field}, note: "Potoin") }})"#
            )
        };
        let found = library(&[POTION, &chest(field)]).diagnostics();
        says(&found, &["error 2: there is no archetype `Potoin`; did you mean `Potion`?"]);
        assert_eq!(found[0].fix().unwrap().1, "Potion");
        says(&library(&[POTION, &chest(&field.replace("Potoin", "Potion"))]).diagnostics(), &[]);
    }
}

#[test]
fn a_name_must_be_of_the_right_kind_and_not_abstract() {
    let library = library(&[
        r#"Archetype(name: "Base", abstract: true)"#,
        r#"Record(kind: "Spell", name: "Zap")"#,
        r#"Archetype(name: "A", components: { "Loot": (drops: ["Base", ""]) })"#,
        r#"Archetype(name: "B", components: { "Loot": (bakes: ["Zap"]) })"#,
        r#"Archetype(name: "C", components: { "Loot": (drops: ["Spell:Zap"]) }, extends: ["Zap"])"#,
        r#"Archetype(name: "Fine", components: { "Loot": (drops: ["A", "Fine"]) })"#,
    ]);
    says(
        &library.diagnostics(),
        &[
            "error 3: `Base` is abstract",
            "error 4: there is no Recipe `Zap`; `Zap` is a record of the kind `Spell`",
            "error 5: no archetype `Spell:Zap`",
            "error 5: no archetype `Zap` to extend",
        ],
    );
    assert!(library.get("Fine").is_ok() && library.get("A").is_err());
}

#[test]
fn levels_are_checked_and_follow_what_is_there() {
    let level = r#"Scene(version: 2, resources: { "Quest": (boss: "Potion") },
        entities: [(components: { "Loot": (drops: ["Potion"]) })])"#;
    let mut project = Project::in_memory([("scenes/a.ron", level)], schema());
    says(
        &project.diagnostics(),
        &["error 1: no archetype `Potion`", "error 2: no archetype `Potion`"],
    );
    project.write("archetypes/Potion.ron", "()").unwrap();
    says(&project.diagnostics(), &[]);
}

#[test]
fn a_live_value_lists_them_with_its_assets() {
    let loot = Loot {
        odds: [("A".into(), 1)].into(),
        by_slot: [("belt".into(), "B".into())].into(),
        table: vec![Prize { what: "C".into(), icon: "c.png".into() }],
        bakes: vec!["D".into(), String::new()],
        note: "E".into(),
        ..Loot::default()
    };
    let found = Vec::from_iter(ValueRef::new(&loot).references().into_iter().map(|(_, to)| to));
    let archetype = |name: &str| Reference::Archetype(name.into());
    assert_eq!(
        found,
        [
            archetype("A"),
            archetype("B"),
            archetype("C"),
            Reference::Asset("c.png".into()),
            Reference::Record("Recipe".into(), "D".into())
        ]
    );
}

#[test]
fn a_mark_that_could_check_nothing_is_refused() {
    #[derive(Clone, Default)]
    struct Odd {
        count: u8,
        prize: String,
    }
    #[derive(Clone, Default)]
    struct Haunted {
        by: Option<Entity>,
    }
    reflect_type!(Odd, {
        reflect_field!(count, archetype);
        reflect_field!(prize, refers_to(Prize));
    });
    reflect_type!(Haunted, record, {
        reflect_field!(by);
    });
    register_components! { struct Wrong { all: [Odd, Haunted] } }
    let problems = Wrong::try_registry().unwrap_err().to_string();
    for words in [
        "`count` is marked as naming something, but holds no text",
        "`Prize`, which is not a `record`",
        "cannot hold an entity",
    ] {
        assert!(problems.contains(words), "{problems}");
    }
}
