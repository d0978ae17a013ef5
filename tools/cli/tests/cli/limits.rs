//! Inputs that are too large, too deep or too many, and surroundings that are broken.

use super::*;

/// Each archetype has ten of the one before as children.
fn multiplying(levels: usize, name: &str) -> Project {
    let project =
        Project::new(&[("assets/archetypes/A0.ron", r#"(components: { "Transform": () })"#)]);
    for level in 1..=levels {
        let child = |n| format!(r#""{name}{n}": (extends: ["A{}"]),"#, level - 1);
        project.write(
            &format!("assets/archetypes/A{level}.ron"),
            format!("(children: {{ {} }})", (0..10).map(child).collect::<String>()),
        );
    }
    project
}

#[test]
fn each_limit_refuses_by_name_and_can_be_changed() {
    let project = multiplying(2, "c");
    let nested = format!(
        r#"(version: 1, entities: [(components: {{ "Future": {}{} }})])"#,
        "[".repeat(300),
        "]".repeat(300)
    );
    project.write("deep.ron", nested);
    project.run("check deep.ron").expect(1, &["nested more than 128 deep", "--limit nesting=N"]);
    project.run("check deep.ron --limit nesting=400").expect(0, &[]);
    for (limit, words) in [
        ("file-size=100", "larger than 100 bytes"),
        ("values=12", "more than 12 values"),
        ("inheritance=1", "more than 1 deep"),
        ("entities=110", "more than 110 entities"),
    ] {
        let help = format!("--limit {}=N", limit.split('=').next().unwrap());
        project.run(&format!("spawn A2 --limit {limit}")).expect(1, &[words, &help]);
    }
    assert_eq!(project.run("spawn A2 --format json --limit entities=111").entities().len(), 111);
    project.run("check --limit entites=5").expect(2, &["did you mean `entities`"]);
}

#[test]
fn children_that_multiply_are_refused() {
    multiplying(12, "c")
        .run("check --limit entities=2000")
        .expect(1, &["`A4` has more than 2000 entities"]);
    multiplying(4, &"c".repeat(20_000))
        .run("check")
        .expect(1, &["too many entities for the length of their names"]);
}

#[test]
fn a_level_cannot_multiply_past_the_limit_either() {
    let project = multiplying(2, "c");
    project.write(
        "assets/scenes/a.ron",
        format!("(version: 1, entities: [{}])", r#"(archetype: "A2"),"#.repeat(12)),
    );
    project.run("check --limit entities=111").expect(1, &["a.ron", "--limit entities=N"]);
    project.run("check --limit entities=200").expect(0, &[]);
}

#[test]
fn a_flood_of_errors_is_cut_short_with_a_count() {
    let project = Project::new(&[]);
    let fields: String = (0..30).map(|n| format!("f{n}: 1,")).collect();
    (0..5).for_each(|n| {
        project.write(
            &format!("assets/archetypes/A{n}.ron"),
            format!(r#"(components: {{ "Transform": ({fields}) }})"#),
        )
    });
    let run = project
        .run("check --limit diagnostics=4")
        .expect(1, &["26 more errors are not shown", "15 more are not shown"]);
    assert_eq!(run.err.matches("has no field").count(), 8);
}

#[test]
fn text_from_files_cannot_steer_the_terminal() {
    let text = "(category: \"\\u{1b}[2J\", components: { \"NameComponent\": (name: \"\u{1b}[31m\u{9b}\"), \"\u{1b}]0;x\": () })";
    let project = Project::new(&[
        ("assets/archetypes/A.ron", text),
        ("assets/archetypes/B.ron", &text.replace(", \"\u{1b}]0;x\": ()", "")),
    ]);
    for line in ["check", "show B", "spawn B", "usages NameComponent"] {
        let run = project.run(line);
        assert!(
            run.status < 2 && !format!("{}{}", run.out, run.err).contains(['\u{1b}', '\u{9b}']),
            "{line}: {}{}",
            run.out,
            run.err
        );
    }
}

#[cfg(unix)]
#[test]
fn loops_of_links_dead_links_and_devices_are_handled() {
    use std::os::unix::fs::symlink;
    let project = multiplying(1, "c");
    let folder = project.0.path().join("assets/archetypes");
    symlink(&folder, folder.join("again")).unwrap();
    assert!(project.run("check").expect(0, &[]).err.contains("2 archetypes"));
    for (target, name) in
        [("Self.ron", "Self.ron"), ("nowhere", "Dead.ron"), ("/dev/zero", "Endless.ron")]
    {
        symlink(target, folder.join(name)).unwrap();
    }
    project.run("check").expect(1, &["Self.ron", "Dead.ron", "Endless.ron", "not a plain file"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    for line in ["spawn A2 --count 20", "describe", "completions bash", "show A2"] {
        let (project, (reader, writer)) = (multiplying(2, "c"), std::io::pipe().unwrap());
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_muster"));
        let output = command
            .current_dir(project.0.path())
            .args(line.split(' '))
            .stdout(writer)
            .output()
            .unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
}

#[test]
fn children_past_the_limit_are_not_reported_as_missing() {
    let orc = r#"Archetype(components: { "Target": (entity: Some(Child("c"))) }, children: { "a": (), "b": (), "c": () })"#;
    let project = Project::new(&[("assets/archetypes/Orc.ron", orc)]);
    project.run("check").expect(0, &[]);
    project.run("check --limit entities=3").expect(1, &["more than 3 entities", ": 1 error\n"]);
}
