//! The designer's commands, from a schema alone.

use crate::*;
use std::io::{BufRead, BufReader};

const ORC_FILE: &str = "assets/archetypes/Orc.ron";

/// The text of a file after a command on it.
#[track_caller]
fn after(text: &str, command: &str, arguments: &str) -> String {
    let project = designer();
    project.write(ORC_FILE, text);
    project.run(&format!("{command} {ORC_FILE} {arguments}")).expect(0, &[]);
    project.read(ORC_FILE).unwrap()
}

fn orc_with(components: &str) -> String {
    format!("(extends: [\"Base\"], components: {{ {components} }})")
}

#[test]
fn set_changes_one_value_and_lays_out_new_ones_like_their_neighbours() {
    assert_eq!(after(ORC, "set", "Stats.gold=0x10"), ORC.replace('7', "16"));
    assert_eq!(
        after(ORC, "set", "stats.maxLife=5"),
        ORC.replace("loot\n", "loot\n            max_life: 5.0,\n")
    );
    assert_eq!(
        after(ORC, "set", "Look.at.y=9"),
        ORC.replace("        ),\n", "        ),\n        \"Look\": (at: (y: 9.0)),\n")
    );
    assert_eq!(
        after("Archetype()", "set", "Mana.pool=1"),
        r#"Archetype(components: { "Mana@2": (pool: 1) })"#
    );
    let with_hat = r#"(extends: ["Base"], children: { "hat": () })"#;
    assert_eq!(
        after(with_hat, "set", "hat/Stats.gold=1"),
        with_hat.replace("()", r#"(components: { "Stats": (gold: 1) })"#)
    );
}

#[test]
fn set_reaches_any_path_and_overrides_as_little_as_it_can() {
    let cases = [
        (r#""Look": (at: (4.0, 5.0, 6.0))"#, "Look.at.y=0", r#""Look": (at: (4.0, 0.0, 6.0))"#),
        (r#""Look": (at: (x: 4.0))"#, "Look.at=(y:0)", r#""Look": (at: (4.0, 0.0, 3.0))"#),
        (
            r#""Look": ()"#,
            r#"Look.spells["zap"].reach=9"#,
            r#""Look": (spells: Edit(change: [(where: "zap", set: (reach: 9.0))]))"#,
        ),
        (
            r#""Look": (spells: Append({ "zap": (cost: 1) }))"#,
            r#"Look.spells["zap"].cost=2"#,
            r#""Look": (spells: Append({ "zap": (cost: 2) }))"#,
        ),
        (r#""Look": (tags: Append(["x"]))"#, "Look.tags[2]=c", r#""Look": (tags: Append(["c"]))"#),
        (
            r#""Look": (tags: Append(["x"]))"#,
            "Look.tags[0]=c",
            r#""Look": (tags: Edit(change: [(where: "a", set: "c")], append: ["x"]))"#,
        ),
        (
            r#""Look": (tags: Append(["x"]))"#,
            r#"Look.tags=Append(["y"])"#,
            r#""Look": (tags: Append(["x", "y"]))"#,
        ),
        (
            r#""Look": (tags: Edit(remove: ["a"], append: ["x"]))"#,
            "Look.tags[1]=c",
            r#""Look": (tags: Edit(remove: ["a"], append: ["c"]))"#,
        ),
        (
            "\"Look\": (at: (1, // x\n 2, /* y */ 3))",
            "Look.at=7,8,9",
            "\"Look\": (at: (7.0, // x\n 8.0, /* y */ 9.0))",
        ),
        (
            "\"Stats\": (\n gold: 1 /* c */ ,\n)",
            "Stats.flies=true",
            "\"Stats\": (\n gold: 1 /* c */ ,\n flies: true,\n)",
        ),
        (
            r#""Look": ()"#,
            "Look.tags[1]=c",
            r#""Look": (tags: Edit(change: [(where: "b", set: "c")]))"#,
        ),
        (r#""Look": (tags: ["x", "y"])"#, "Look.tags[0]=c", r#""Look": (tags: ["c", "y"])"#),
        (r#""Look": ()"#, r#"Look.tags=Append(["c"])"#, r#""Look": (tags: Append(["c"]))"#),
        (
            r#""Look": (best: Some((cost: 2)))"#,
            "Look.best.reach=1",
            r#""Look": (best: Some((cost: 2, reach: 1.0)))"#,
        ),
        (
            r#""Stats": (school: Storm(volts: 1.0))"#,
            "Stats.school.volts=2",
            r#""Stats": (school: Storm(volts: 2.0))"#,
        ),
        (
            r#""Mana@1": (pool: 7), "Stats": (Gold: 1)"#,
            "Mana.regen=2",
            r#""Mana@2": (pool: 70, regen: 2), "Stats": (Gold: 1)"#,
        ),
    ];
    for (before, setting, expected) in cases {
        assert_eq!(after(&orc_with(before), "set", setting), orc_with(expected));
    }
}

#[test]
fn an_edit_keeps_the_encoding_and_the_line_ends() {
    let windows = |text: &str| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let project = designer();
    project.write(ORC_FILE, windows(ORC));
    project.run("set Orc Stats.title=Légion").expect(0, &[]);
    assert_eq!(
        fs::read(project.0.path().join(ORC_FILE)).unwrap(),
        windows(&ORC.replace("loot\n", "loot\n            title: \"Légion\",\n"))
    );
}

#[test]
fn a_refused_edit_changes_no_file() {
    let project = designer();
    project.write(
        "assets/archetypes/Heir.ron",
        r#"(extends: ["Mage"], components: { "Stats": (school: Storm()) })"#,
    );
    project.write(
        "assets/archetypes/Mage.ron",
        r#"(components: { "Stats": (school: Storm(volts: 1.0)) })"#,
    );
    let cases = [
        ("set Orc Stats.gold=1 Stats.max_life=0", "out of range"),
        ("set Orc Stats.gld=1", "`gold`"),
        ("set Mage Stats.school=Ice", "Heir.ron:1:"),
        ("set assets/scenes/level.ron Stats.gold=1", "only an archetype"),
        ("unset Orc Stats.gold Stats.max_life", "does not set `Stats.max_life`"),
        ("rename Orc Base", "exists already"),
        ("rename Ork Troll", "`Orc`"),
        ("new Orc", "exists already"),
        ("new ../Troll", "cannot be the name"),
        ("new Troll --component Stts", "`Stats`"),
    ];
    for (line, words) in cases {
        project.run(line).expect(1, &[words]);
    }
    assert_eq!(
        (
            project.read(ORC_FILE).unwrap(),
            fs::read_dir(project.0.path().join("assets/archetypes")).unwrap().count()
        ),
        (ORC.into(), 4)
    );
    assert!(project.read("assets/archetypes/Mage.ron").unwrap().contains("Storm"));
}

#[test]
fn unset_lets_a_value_be_inherited_again() {
    assert_eq!(after(ORC, "unset", "Stats.gold"), ORC.replace("gold:   7, ", ""));
    let cases = [
        (r#""Look": (at: (4.0, 5.0, 6.0))"#, "Look.at.y", r#""Look": (at: (x: 4.0, z: 6.0))"#),
        (r#""Look": (at: (4.0, 5.0, 6.0))"#, "Look.at.z", r#""Look": (at: (x: 4.0, y: 5.0))"#),
        (r#""Look": (at: (y: 5.0), model: "m")"#, "Look.at.y", r#""Look": (model: "m")"#),
        (r#""Look": (), "Stats": ()"#, "Look", r#""Stats": ()"#),
    ];
    for (before, target, expected) in cases {
        assert_eq!(after(&orc_with(before), "unset", target), orc_with(expected));
    }
}

#[test]
fn new_starts_an_archetype_that_checks_clean() {
    let project = designer();
    project.run("new Shaman --extends Orc --component mana --category Enemies").expect(0, &[]);
    let expected = "Archetype(\n    category: \"Enemies\",\n    extends: [\"Orc\"],\n    components: {\n        \"Mana@2\": (\n            // pool: 50,\n            // regen: 1,\n        ),\n    },\n)\n";
    assert_eq!(project.read("assets/archetypes/Shaman.ron").unwrap(), expected);
    project.run("set Shaman Mana.pool=9").expect(0, &[]);
    assert_eq!(
        project.read("assets/archetypes/Shaman.ron").unwrap(),
        expected.replace("1,\n", "1,\n            pool: 9,\n")
    );
    project.run("check").expect(0, &["all fine"]);
}

#[test]
fn rename_reaches_every_file_or_none() {
    let project = designer();
    for format in ["json", "toml", "bin"] {
        project
            .run(&format!("convert assets/scenes/level.ron assets/scenes/level.{format}"))
            .expect(0, &[]);
    }
    project.write("assets/archetypes/Broken.ron", "(");
    project.run("rename Base Creature").expect(1, &["Broken.ron"]);
    project.write("assets/archetypes/Broken.ron", "()");
    assert_eq!(project.run("rename Base Creature --dry-run").out.lines().count(), 7);
    assert_eq!(project.read(ORC_FILE).unwrap(), ORC);

    project.run("rename Base Creature --no-alias").expect(0, &[]);
    assert_eq!(
        [ORC_FILE, "assets/scenes/level.ron"].map(|path| project.read(path).unwrap()),
        [ORC, LEVEL].map(|text| text.replace("Base", "Creature"))
    );
    assert_eq!(
        ["Base", "Creature"].map(|name| project.read(&format!("assets/archetypes/{name}.ron"))),
        [None, Some(BASE.into())]
    );
    project.run("check").expect(0, &["3 archetypes and 4 scenes: all fine"]);
}

#[test]
fn usages_finds_archetypes_components_fields_and_assets() {
    let project = designer();
    let places = |name: &str| {
        let found = project.run(&format!("usages {name}")).expect(0, &[]).out;
        found
            .lines()
            .map(|line| {
                line.split(": ").next().unwrap().rsplit(['/', '\\']).next().unwrap().to_owned()
            })
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(places("Base"), "Orc.ron:3:15 level.ron:2:17");
    assert_eq!(places("Look"), "Base.ron:4:9");
    assert_eq!(places("Stats.gold"), "Base.ron:3:35 Orc.ron:6:13 level.ron:2:49");
    assert_eq!(
        [places("Spell.cost"), places("art/base.glb"), places("Orc")],
        ["Base.ron:4:98", "Base.ron:4:46", ""]
    );
    project.run("usages Stats.glod").expect(1, &["`gold`"]);
}

#[test]
fn set_and_unset_reach_one_inherited_element() {
    let base = r#"Archetype(components: { "Inventory@2": (items: [(id: "key"), (id: "rope", count: 2)]), "TagComponent": (tags: ["there"]) })"#;
    let project = Project::new(&[
        ("assets/Base.ron", base),
        ("assets/Orc.ron", r#"Archetype(extends: ["Base"])"#),
    ]);
    let orc = |line: &str| {
        project.run(line).expect(0, &[]);
        project.read("assets/Orc.ron").unwrap()
    };
    assert!(
        orc(r#"set Orc TagComponent.tags=Append(["there","new"])"#)
            .contains(r#"(tags: Append(["new"]))"#)
    );
    assert!(
        orc("set Orc Inventory.items[1].count=5")
            .contains(r#"(items: Edit(change: [(where: (id: "rope"), set: (count: 5))]))"#)
    );
    let both = r#"Edit(change: [(where: (id: "rope"), set: (count: 5))], append: [(id: "gem", count: 3)])"#;
    assert!(
        orc(r#"set Orc Inventory.items=Append([(id:"gem")]) Inventory.items[2].count=3"#)
            .contains(both)
    );
    assert!(!orc("unset Orc Inventory.items[1].count").contains("rope"));

    project.write(
        "sheet.csv",
        project.run("export Orc --field TagComponent.tags").out.replace("new", "newer"),
    );
    assert!(orc("import sheet.csv").contains(r#"(tags: Append(["newer"]))"#));
    orc("set Orc Inventory.items[0].count=9");
    project.run("set Base Inventory.items[0].id=lockpick").expect(0, &["Orc.ron", "lost-element"]);
    project
        .run("check")
        .expect(0, &["Orc.ron", "nothing inherited matches `(id: \"key\")`", "lost-element"]);
}

#[test]
fn diff_shows_what_a_change_to_a_base_did() {
    let project = designer();
    let base = BASE.replace("40.0, gold: 3", "50.0, gold: 4").replace("cost: 5", "cost: 6");
    for (path, text) in [
        ("schema.ron", FOREIGN_SCHEMA),
        ("Base.ron", &base),
        ("Orc.ron", &format!("// moved\n{ORC}")),
        ("Imp.ron", "()"),
    ] {
        project.write(&format!("next/{path}"), text);
    }
    let expected = "Base\n  Look.spells[\"zap\"].cost: 5 -> 6\n  Stats.gold: 3 -> 4\n  Stats.max_life: 40.0 -> 50.0\nImp\n  added\n\
                    Orc\n  Look.spells[\"zap\"].cost: 5 -> 6\n  Stats.max_life: 40.0 -> 50.0\n";
    assert_eq!(project.run("diff assets next").expect(0, &["3 of 3"]).out, expected);
    assert_eq!(project.run("diff next next").expect(0, &["0 of 3"]).out, "");
}

#[test]
fn unset_takes_exactly_what_it_is_asked_for() {
    let cases = [
        (
            r#""Look": (tags: ["x", "y", "z"])"#,
            "Look.tags[0] Look.tags[1] Look.tags[0]",
            r#""Look": (tags: ["z"])"#,
        ),
        (
            r#""Look": (spells: {"a": (), "A": (), "b": ()})"#,
            r#"Look.spells["a"] Look.spells["A"]"#,
            r#""Look": (spells: {"b": ()})"#,
        ),
        (
            r#""Look": (tags: Append(["x", "y"]))"#,
            "Look.tags[2]",
            r#""Look": (tags: Append(["y"]))"#,
        ),
        (
            r#""Look": (spells: {"a": (cost: 1)})"#,
            r#"Look.spells["a"].cost"#,
            r#""Look": (spells: {"a": ()})"#,
        ),
        (
            r#""Stats": (gold: 1 /* a /* , */ */, flies: true)"#,
            "Stats.gold",
            r#""Stats": (/* a /* , */ */ flies: true)"#,
        ),
        (
            "\"Stats\": (gold: 1 // a\n, flies: true)",
            "Stats.gold",
            "\"Stats\": (// a\n flies: true)",
        ),
    ];
    for (before, targets, expected) in cases {
        assert_eq!(after(&orc_with(before), "unset", targets), orc_with(expected));
    }
}

#[test]
fn edits_keep_carriage_returns_as_line_ends() {
    for (command, arguments) in [("set", "Look.at.y=9"), ("unset", "Stats")] {
        let expected = after(ORC, command, arguments).replace('\n', "\r");
        assert_eq!(after(&ORC.replace('\n', "\r"), command, arguments), expected);
    }
}

#[test]
fn a_path_of_the_wrong_form_gets_the_right_one() {
    let project = designer();
    project.run("set Orc Look.spells.zap.cost=1").expect(1, &[r#"write `spells["zap"]`"#]);
    project.run("usages Look.at.y").expect(1, &["ask for `Look.at`"]);
}

#[test]
fn fix_changes_the_quotes_around_text_and_never_the_text() {
    let titled = |title: &str| orc_with(&format!("\"Stats\": (title: {title}), // “q”\n"));
    let cases = [
        ("“Bob’s, hat”", Some("\"Bob’s, hat\"")),
        ("“a \"b\" c”", None),
        ("“say “hi”, and go”", None),
        ("“new\\table”", None),
    ];
    for (typed, fixed) in cases {
        let project = designer();
        project.write(ORC_FILE, titled(typed));
        project.run("check --fix").expect(fixed.is_none().into(), &[]);
        assert_eq!(project.read(ORC_FILE).unwrap(), titled(fixed.unwrap_or(typed)));
    }
}

#[test]
fn fix_applies_only_what_is_certain() {
    let project = designer();
    project.write(ORC_FILE, "Archetype( # an orc\n  components: {\n    stats: (maxLife: 5.0f, flies: True; school: \"Ice\", title: “Grr”)\n    \"Look\": (at = [1,\u{a0}2, 3], best: (cost: 2.0), modle: 'm'),\n  },\n)");
    project.write("assets/scenes/a.json", r#"{"version": 1, "entities": [{"components": {"stats": {"Gold": "3", "school": "School.Ice"}}}, {"components": {"stats": {}}}]}"#);
    project.run("check --fix").expect(1, &["fixed assets", "did you mean `model`?", ": 1 error\n"]);
    let fixed = "Archetype( // an orc\n  components: {\n    \"Stats\": (max_life: 5.0, flies: true, school: Ice, title: \"Grr\"),\n    \"Look\": (at : (1, 2, 3), best: Some((cost: 2)), modle: 'm'),\n  },\n)";
    assert_eq!(project.read(ORC_FILE).unwrap(), fixed);
    assert_eq!(
        project.read("assets/scenes/a.json").unwrap(),
        r#"{"version": 1, "entities": [{"components": {"Stats": {"gold": 3, "school": "Ice"}}}, {"components": {"Stats": {}}}]}"#
    );
}

#[test]
fn asset_paths_must_exist_in_the_right_letter_case() {
    let project = designer();
    project.run("check").expect(0, &[]);
    project
        .run("check --asset-paths")
        .expect(1, &["there is no file `art/base.glb`", "Base.ron:4:46"]);
    project.write("assets/art/Base.glb", "");
    project.run("check --asset-paths").expect(1, &["letter case", "did you mean `art/Base.glb`?"]);
    project.run("check --asset-paths assets/scenes").expect(0, &[]);
    project.run("set Base Look.model=art/Base.glb").expect(0, &[]);
    project.run("check --asset-paths").expect(0, &["all fine"]);
}

#[test]
fn watch_checks_again_on_each_save() {
    sees_a_save(&designer(), ORC_FILE);
}

#[cfg(unix)]
#[test]
fn watch_sees_into_a_linked_folder() {
    let project = designer();
    project.write("shared/Imp.ron", ORC);
    let folder = project.0.path();
    std::os::unix::fs::symlink(folder.join("shared"), folder.join("assets/archetypes/linked"))
        .unwrap();
    sees_a_save(&project, "shared/Imp.ron");
}

fn sees_a_save(project: &Project, file: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_muster"));
    let mut child = command
        .current_dir(&project.0)
        .args(["check", "--watch"])
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let mut verdicts = BufReader::new(child.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap)
        .filter(|line| line.starts_with("checked"));
    let first = verdicts.next();
    project.write("saved", ORC.replace("gold", "glod"));
    fs::rename(project.0.path().join("saved"), project.0.path().join(file)).unwrap();
    let second = verdicts.next();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(first.unwrap().ends_with("all fine") && second.unwrap().ends_with("1 error"));
}

#[test]
fn shell_completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            designer()
                .run(&format!("completions {shell}"))
                .expect(0, &[])
                .out
                .contains("asset-paths")
        );
    }
}
