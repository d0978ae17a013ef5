//! `set`, sheets, merging, renaming, and what the language server is told. All of them work from `schema.ron` alone.

use super::*;
use muster::{Changes, Workspace};

fn stock_project(folder: &Folder) -> Project {
    let schema = muster::read_schema(folder.path("assets/schema.ron")).unwrap();
    Project::open(folder.path("assets"), &schema)
}

/// The project as the changes would leave it.
fn with(project: &Project, changes: &Changes) -> Project {
    let mut project = project.clone();
    changes.texts().for_each(|[_, (path, text)]| project.overlay(path, text));
    project
}

/// An archetype and a record, each with what holds its fields.
fn heirs(case: &Case) -> [(&'static str, String); 2] {
    [("Gear", case.heir()), ("Design", format!("{}Design", case.heir()))]
}

#[test]
fn a_value_is_set_and_unset() {
    let folder = Folder::new();
    let project = stock_project(&folder);
    each_case(|case| {
        for (holder, name) in heirs(case) {
            let changes = Workspace::of(&project).set(Path::new(&name), &[case.setting(holder)]);
            let project = with(&project, &changes.unwrap());
            assert_same(&resolved(project.library(), holder, &name), &case.after);
            // A tuple, and a list in a map, are overridden whole.
            let path = case.path.replace("score.1", "score").replace("\"][1]", "\"]");
            let target = format!("{holder}.{path}");
            let changes = Workspace::of(&project).unset(Path::new(&name), &[target]).unwrap();
            assert_same(&resolved(with(&project, &changes).library(), holder, &name), &case.before);
        }
    });
}

#[test]
fn one_end_of_a_range_is_set_or_unset_but_no_part_of_a_tuple() {
    let folder = Folder::new();
    let text = r#"(extends: ["Full"], components: { "Gear": (standard: (reach: 1.0..2.0, roll: ..=7, score: (1, 2))) })"#;
    folder.write("assets/archetypes/New.ron", text);
    let (project, new) = (stock_project(&folder), Path::new("New"));
    let tools = Workspace::of(&project);
    let written = |changes: Changes| changes.texts().next().unwrap()[1].1.to_owned();
    let unset = tools.unset(new, &["Gear.standard.reach.end"]).unwrap();
    assert_eq!(written(unset), text.replace("1.0..2.0", "(start: 1.0)"));
    // Its start is still inherited.
    let set = tools.set(new, &["Gear.standard.roll.end=8"]).unwrap();
    assert_eq!(written(set), text.replace("..=7", "(end: 8)"));
    let refusal = tools.unset(new, &["Gear.standard.score.1"]).unwrap_err();
    says(&refusal, &["error 0: unset that whole value"]);
}

#[test]
fn a_value_is_set_over_the_files_own() {
    let folder = Folder::new();
    let project = stock_project(&folder);
    each_case(|case| {
        let setting = format!("Gear.{}={}", case.path, case.new_part());
        let changes = Workspace::of(&project).set(Path::new(case.base), &[setting]).unwrap();
        assert_same(&resolved(with(&project, &changes).library(), "Gear", case.base), &case.after);
    });
}

#[test]
fn the_row_of_one_can_be_pasted_over_the_row_of_another() {
    let folder = Folder::new();
    let project = stock_project(&folder);
    let (tools, library) = (Workspace::of(&project), project.library());
    for (holder, suffix) in [("Gear", ""), ("Design", "Design")] {
        let all = tools.export(&[], None, &[holder.into()]).unwrap();
        let changes = tools.import(&folder.write("all.csv", &all)).unwrap();
        assert_eq!((changes.texts().count(), changes.warnings().len()), (0, 0));
        for (from, to) in [("Full", "PlainHeir"), ("Plain", "FullHeir"), ("Plain", "Full")] {
            let (from, to) = (format!("{from}{suffix}"), format!("{to}{suffix}"));
            let sheet = tools.export(std::slice::from_ref(&from), None, &[holder.into()]).unwrap();
            let sheet = sheet.replacen(&format!("{from},"), &format!("{to},"), 1);
            let changes = tools.import(&folder.write("one.csv", &sheet));
            let changed = with(&project, &changes.unwrap_or_else(|why| panic!("{why}")));
            assert_same(
                &resolved(changed.library(), holder, &to),
                &resolved(library, holder, &from),
            );
        }
    }
}

#[test]
fn a_cell_is_typed_and_exported() {
    let folder = Folder::new();
    let project = stock_project(&folder);
    each_case(|case| {
        let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
        let cell = case.new_part().as_str().map_or(case.typed.clone(), |text| format!("'{text}"));
        let (column, name) = (format!("Gear.{}", case.path), case.heir());
        let sheet = format!("archetype,{}\n{name},{}\n", quoted(&column), quoted(&cell));
        let changes = Workspace::of(&project).import(&folder.write("typed.csv", &sheet));
        let changed = with(&project, &changes.unwrap());
        assert_same(&resolved(changed.library(), "Gear", &name), &case.after);

        let sheet = Workspace::of(&changed).export(std::slice::from_ref(&name), None, &[column]);
        let changes = Workspace::of(&project).import(&folder.write("out.csv", &sheet.unwrap()));
        assert_same(
            &resolved(with(&project, &changes.unwrap()).library(), "Gear", &name),
            &case.after,
        );
    });
}

#[test]
fn a_rename_reaches_the_names_inside_converted_types() {
    let folder = Folder::new();
    for (old, new) in [("Coin", "Gem"), ("Fire", "Ice")] {
        let project = stock_project(&folder);
        Workspace::of(&project).rename(old, new, false).unwrap().apply().unwrap();
    }
    for (holder, name) in [("Gear", "Full"), ("Design", "FullDesign")] {
        let value = resolved(folder.project().library(), holder, name);
        let names = ["drops", "odds", "learns"].map(|name| part(&value, &format!("mixed.{name}")));
        assert_eq!(
            names.map(|name| name.to_string()),
            [r#"["Gem"]"#, r#"[("Gem", 2)]"#, r#"Some("Ice")"#]
        );
    }
}

#[test]
fn completion_knows_what_each_is_stored_as() {
    let folder = Folder::new();
    let project = stock_project(&folder);
    let (path, mut wrong) = (folder.path("assets/archetypes/New.ron"), Vec::new());
    for (typed, expected) in [
        ("converted: (layers: [", "GROUND WATER SURFACE AIR Bits"),
        ("converted: (layers: Append([", "GROUND WATER SURFACE AIR Bits"),
        ("converted: (by_layers: { [", "GROUND WATER SURFACE AIR Bits"),
        ("converted: (dice: (", "sideCount bonus again"),
        ("converted: (dice: (bonus: Some(", "Double Flat Scaled"),
        ("converted: (dice: (bonus: Some(Scaled(", "by"),
        ("converted: (spot: (", "x y"),
        ("standard: (count: ", "Add Multiply"),
        ("standard: (reach: (", "start end"),
        ("standard: (outcomes: [", "Ok Err"),
        ("mixed: (by_name: [(\"a\", (", "id left most"),
        ("mixed: (charges: Edit(change: [(where: (", "id left most"),
        ("mixed: (drops: [", "Coin Full FullHeir Plain PlainHeir"),
        ("mixed: (odds: [(", "Coin Full FullHeir Plain PlainHeir"),
        ("mixed: (learns: Some(", "Fire"),
    ] {
        for start in [
            r#"Archetype(abstract: true, components: { "Gear": ("#,
            r#"Record(kind: "Design", fields: ("#,
            r#"Patch(kind: "Design", target: "FullDesign", fields: ("#,
            r#"Scene(version: 2, resources: { "Stock": ("#,
        ] {
            let (text, mut tools) = (format!("{start}{typed}"), Workspace::of(&project));
            tools.overlay(&path, &text);
            let items = tools.complete(&path, text.len()).items.into_iter().map(|item| item.label);
            let mut labels = Vec::from_iter(items.filter(|label| label != "New"));
            let mut expected = Vec::from_iter(expected.split(' '));
            labels.sort();
            expected.sort_unstable();
            wrong.extend((labels != expected).then(|| format!("{text}: {labels:?}")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_field_has_a_hover_with_its_inherited_value() {
    let folder = Folder::new();
    let project = stock_project(&folder);
    let path = folder.path("assets/archetypes/New.ron");
    each_case(|case| {
        let Some(edit) = case.in_a_file().filter(|_| case.base == "Full") else { return };
        let text = format!(r#"Archetype(extends: ["Full"], components: {{ "Gear": {edit} }})"#);
        let (mut tools, name) = (Workspace::of(&project), case.path.rsplit('.').next().unwrap());
        tools.overlay(&path, &text);
        let hover = tools.hover(&path, text.find(&format!("({name}:")).unwrap() + 2).unwrap();
        let has = |words: &str| hover.text.contains(words);
        assert!(has(&format!("`Gear.{}`", case.path)) && has("Default: "), "{}", hover.text);
        assert!(has("Inherited") && has("bases.ron:5"), "{}", hover.text);
    });
}

#[test]
fn a_component_with_no_default_has_hovers_and_columns() {
    let folder = Folder::new();
    let text = r##"Archetype(components: { "Trap": (tint: "#000001", at: (0, 5)) })"##;
    let path = folder.write("assets/archetypes/Pit.ron", text);
    let project = stock_project(&folder);
    let tools = Workspace::of(&project);
    let hover = tools.hover(&path, text.find("tint").unwrap()).expect("a hover").text;
    assert!(hover.starts_with("`Trap.tint`: `String`"), "{hover}");

    let export = |name: &str| tools.export(&[name.into()], None, &["Trap".into()]).unwrap();
    assert_eq!(
        export("Pit"),
        "\u{feff}archetype,Trap.tint,Trap.uses,Trap.at.x,Trap.at.y\nPit,#000001,1,0.0,5.0\n"
    );
    assert_eq!(
        export("Coin"),
        "\u{feff}archetype,Trap.tint,Trap.uses,Trap.at.x,Trap.at.y\nCoin,,,,\n"
    );
    for sheet in [
        "archetype,Trap.tint,Trap.uses,Trap.at.x,Trap.at.y\nCoin,#2,3,1,2",
        "archetype,Trap.at.y,Trap.uses,Trap.tint,Trap.at.x\nCoin,2,3,#2,1",
    ] {
        let changes = tools.import(&folder.write("traps.csv", sheet));
        let changed = with(&project, &changes.unwrap_or_else(|why| panic!("{why}")));
        let coin = changed.library().get("Coin").unwrap();
        let trap = coin.entities()[0].component("Trap").unwrap();
        assert_eq!(trap.to_string(), r##"(tint: "#2", uses: 3, at: (1.0, 2.0))"##);
    }
}

/// The merged text, if the merge is clean.
fn merged(project: &Project, path: &Path, texts: [&str; 3]) -> Option<String> {
    let files = texts.map(|text| muster_syntax::SourceFile::new(path, text));
    let merged = muster_ide::merge(files.each_ref(), path, project.library(), 7).unwrap();
    (!merged.problems.iter().any(|problem| problem.is_error())).then(|| text(merged.bytes))
}

#[test]
fn an_edit_merges_with_an_edit_of_the_next_field() {
    let folder = Folder::new();
    let (project, fields) = (stock_project(&folder), fields());
    let path = folder.path(HEIRS);
    each_case(|case| {
        let own =
            |path: &String| path.split('.').zip(case.path.split(['.', '['])).all(|(a, b)| a == b);
        let next = &fields[(fields.iter().rposition(own).unwrap() + 1) % fields.len()];
        let other = if case.base == "Full" { Gear::default() } else { Gear::other() };
        let other = part(&plain(&other), next);
        let (holder, name) = &heirs(case)[case.path.len() % 2];
        let [ours, theirs] =
            [case.setting(holder), format!("{holder}.{next}={other}")].map(|setting| {
                let changes = Workspace::of(&project).set(Path::new(name), &[setting]).unwrap();
                changes.texts().next().unwrap()[1].1.to_owned()
            });
        let base = fs::read_to_string(&path).unwrap();
        let (text, mut project) =
            (merged(&project, &path, [&base, &ours, &theirs]), project.clone());
        project.overlay(&path, &text.expect("a clean merge"));
        let mut expected = case.after.clone();
        let (group, field) = next.split_once('.').unwrap();
        let mut inner = expected.field(group).unwrap().clone();
        inner.set_field(field.to_owned(), other);
        expected.set_field(group.to_owned(), inner);
        assert_same(&resolved(project.library(), holder, name), &expected);
    });
}

#[test]
fn two_edits_of_one_field_merge_or_conflict_by_what_it_means() {
    let folder = Folder::new();
    let (project, path) = (stock_project(&folder), folder.path("assets/archetypes/New.ron"));
    let mut wrong = Vec::new();
    for (group, [base, ours, theirs], expected) in [
        (
            "converted",
            ["layers: [GROUND]", "layers: [GROUND, AIR]", "layers: []"],
            Some("layers: [AIR]"),
        ),
        (
            "converted",
            ["layers: []", "layers: [AIR]", "layers: [WATER]"],
            Some("layers: [AIR, WATER]"),
        ),
        ("standard", ["reach: 1.0..2.0", "reach: 1.0..3.0", "reach: 1.0..4.0"], None),
        (
            "standard",
            ["reach: 1.0..2.0", "reach: 1.0..3.0", "reach: 1.0..2.0, count: 2"],
            Some("reach: 1.0..3.0, count: 2"),
        ),
        ("standard", ["count: Add(-1)", "count: Add(-2)", "count: Multiply(1)"], None),
        ("standard", ["count: Add(-1)", "count: Add(-2)", "count: 5"], None),
        ("converted", ["spot: Add((1, 1))", "spot: Multiply((1, 1))", "spot: Add((1, 5))"], None),
        ("converted", ["spot: (1, 1)", "spot: Add((1, 1))", "spot: (1, 5)"], None),
        ("mixed", ["outcome: Ok(Some(1))", "outcome: Ok(Some(2))", "outcome: Err(\"#1\")"], None),
        (
            "mixed",
            [
                "charge: (left: 1, most: 9)",
                "charge: (left: 5, most: 9)",
                "charge: (left: 1, most: 3)",
            ],
            None,
        ),
        (
            "of_crates",
            [
                r#"ordered: [("a", 1), ("b", 1)]"#,
                r#"ordered: [("a", 2), ("b", 1)]"#,
                r#"ordered: [("a", 1), ("b", 3)]"#,
            ],
            Some(r#"ordered: [("a", 2), ("b", 3)]"#),
        ),
        (
            "of_crates",
            [r#"ordered: [("a", 1)]"#, r#"ordered: [("b", 1)]"#, r#"ordered: [("a", 2)]"#],
            None,
        ),
        ("of_crates", ["ordered: []", r#"ordered: [("a", 1)]"#, r#"ordered: [("a", 2)]"#], None),
    ] {
        for (start, end) in [
            (r#"Archetype(extends: ["Full"], components: { "Gear": "#, " })"),
            (r#"Patch(kind: "Design", target: "FullDesign", fields: "#, ")"),
            (
                r#"Scene(version: 2, entities: [(id: 1, archetype: "Full", components: { "Gear": "#,
                " })])",
            ),
        ] {
            let file = |fields: &str| format!("{start}({group}: ({fields})){end}");
            let found = merged(&project, &path, [&file(base), &file(ours), &file(theirs)]);
            wrong.extend(
                (found != expected.map(file))
                    .then(|| format!("{start} {ours} + {theirs}: {found:?}")),
            );
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
