//! A diagnostic has a code, and carries its fix as data.

use crate::{fixture::Components, support::says};
use muster::{__private::Code, Diagnostic, Project};

fn project(text: &str) -> Project {
    Project::in_memory(
        [("A.ron", text), ("Base.ron", "Archetype()")],
        Components::registry().schema(),
    )
}

#[test]
fn each_kind_of_slip_has_its_code_and_its_fix() {
    let flat = |fields: &str| format!("(components: {{ \"Flat\": ({fields}) }})");
    for (text, code, fix) in [
        (flat("falg: true"), "unknown-field", Some(("falg", "flag"))),
        (flat("flag: True"), "respelled", Some(("True", "true"))),
        (flat("Flag: true"), "name-case", Some(("Flag", "flag"))),
        (flat("kind: Dynamik"), "unknown-variant", Some(("Dynamik", "Dynamic"))),
        (flat("x: 1,5"), "syntax", Some(("1,5", "1.5"))),
        (flat("x: []"), "wrong-type", None),
        (flat("unsigned: -1"), "out-of-range", None),
        (flat("x: 1.0, x: 2.0"), "duplicate", None),
        (r#"(components: { "Falt@1": () })"#.into(), "unknown-component", Some(("Falt", "Flat"))),
        (r#"(components: { "Body": (weight: 1.0) })"#.into(), "old-name", Some(("weight", "mass"))),
        (r#"(components: { "Body": (drag: 1.0) })"#.into(), "removed", None),
        (r#"(components: { "Flat@2": () })"#.into(), "newer-version", None),
        (r#"(components: { "Bag": (items: [()]) })"#.into(), "missing", None),
        (r#"(extends: ["Bsae"])"#.into(), "unknown-archetype", Some(("Bsae", "Base"))),
        (r#"(extends: ["A"])"#.into(), "cycle", None),
        (r#"(extends: ["Base"], remove: ["Flat"])"#.into(), "no-effect", None),
        (r#"(parent: ["Base"])"#.into(), "unknown-key", Some(("parent", "extends"))),
        ("<<<<<<< HEAD\n()".into(), "merge-conflict", None),
        (r#"(name: "")"#.into(), "bad-name", None),
        (String::new(), "empty-file", None),
    ] {
        let found = project(&text).diagnostics();
        assert_eq!(Vec::from_iter(found.iter().map(Diagnostic::code)), [code], "{found:?}");
        assert!(found[0].to_string().ends_with(&format!("= code: {code}")), "{found:?}");
        let given = found[0].fix().map(|(at, new)| (text[at.in_text().1].to_owned(), new));
        assert_eq!(given, fix.map(|(old, new)| (old.into(), new.into())), "{text}");
    }
}

#[test]
fn a_diagnostic_of_your_own_shows_no_code() {
    let own = Diagnostic::error("no").with_help("did you mean `yes`?");
    assert_eq!(
        (own.code(), own.to_string().contains("code"), own.fix().is_some()),
        ("other", false, false)
    );
}

#[test]
fn the_manual_lists_every_code() {
    let manual = include_str!("../../../../docs/diagnostics.md");
    let listed = manual.lines().filter_map(|line| line.strip_prefix("## "));
    assert_eq!(Vec::from_iter(listed), Vec::from_iter(Code::ALL.iter().map(|code| code.name())));
}

#[test]
fn words_in_comments_and_texts_do_not_decide_what_a_file_is() {
    for text in [
        "/*\nScene of the crime /* nested */\nentities: none\n*/\nArchetype()",
        r#"(components: { "Flat": (text: "entities: 3") })"#,
        "/* a note */ Archetype(components: { \"Flat\": (text: \"\n entities: \") })",
    ] {
        let project = project(text);
        says(&project.diagnostics(), &[]);
        assert_eq!((project.library().names().count(), project.scenes().count()), (2, 0), "{text}");
    }
    assert_eq!(project("/* Archetype */ (version: 1, entities: [])").scenes().count(), 1);
}
