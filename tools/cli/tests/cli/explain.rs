//! `muster explain`, and the examples in its text.

use crate::{Project, Run, pages::copy_folder, repository};
use muster::__private::Code;
use std::fs;

const CODES: &str = include_str!("../../src/explain/codes.md");

/// Files and a command cannot cause these, so their examples are in prose.
const NOT_RUN: [&str; 2] = ["changed-on-disk", "interrupted"];

/// Each code, with the text under its heading.
fn sections() -> impl Iterator<Item = (&'static str, &'static str)> {
    let sections = CODES.strip_prefix("## ").unwrap().split("\n## ");
    sections.map(|section| section.split_once("\n\n").unwrap())
}

/// The language and the content of each fenced block.
fn blocks(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// Writes a block whose first line is `// PATH`, or `// PATH, how it is stored`.
fn write_file(project: &Project, block: &str) {
    let comment = block.lines().next().and_then(|line| line.strip_prefix("// "));
    let comment = comment.unwrap_or_else(|| panic!("this must start with `// PATH`:\n{block}"));
    match comment.split_once(", ") {
        None => project.write(comment, block),
        Some((path, "saved as Latin-1")) => {
            project.write(path, Vec::from_iter(block.chars().map(|c| u8::try_from(c).unwrap())));
        }
        Some((path, "marked read-only")) => {
            project.write(path, block);
            let path = project.0.path().join(path);
            let mut permissions = fs::metadata(&path).unwrap().permissions();
            permissions.set_readonly(true);
            fs::set_permissions(path, permissions).unwrap();
        }
        Some((_, how)) => panic!("this test does not know what `{how}` means"),
    }
}

/// Runs a section's example beside a copy of the reference assets. Also returns the message that the
/// example shows under its command.
fn run_example(text: &str) -> Option<(Run, &str)> {
    let (_, console) = blocks(text).find(|(language, _)| *language == "console")?;
    let (command, shown) = console.split_once('\n').unwrap();
    let project = Project::new(&[]);
    copy_folder(&repository("assets"), &project.0.path().join("assets"));
    for (_, file) in blocks(text).filter(|(language, _)| *language != "console") {
        write_file(&project, file);
    }
    Some((project.run(command.strip_prefix("$ muster ").unwrap()), shown.trim_end()))
}

/// The first line and the code of each diagnostic. The text shows no code for `other`.
fn diagnostics(err: &str) -> impl Iterator<Item = (&str, &str)> {
    err.split("\n\n").filter_map(|text| {
        let code = text.rsplit_once("= code: ").map_or("other", |(_, code)| code);
        Some((text.lines().next()?, code))
    })
}

#[test]
fn every_code_has_a_section() {
    assert_eq!(
        Vec::from_iter(sections().map(|(code, _)| code)),
        Vec::from_iter(Code::ALL.iter().map(|code| code.name())),
        "tools/cli/src/explain/codes.md needs a section for each code, in this order"
    );
}

#[test]
fn each_example_gives_its_code_and_the_message_that_it_shows() {
    let mut not_run = Vec::new();
    for (code, text) in sections() {
        let Some((run, shown)) = run_example(text) else {
            not_run.push(code);
            continue;
        };
        // A closing `…` stands for words that depend on the operating system.
        let is_shown = |line: &str| match shown.strip_suffix('…') {
            Some(start) => line.starts_with(start),
            None => line == shown,
        };
        assert!(
            diagnostics(&run.err).any(|(line, found)| found == code && is_shown(line)),
            "the example of `{code}` shows\n{shown}\nbut its command prints\n{}",
            run.err
        );
    }
    assert_eq!(not_run, NOT_RUN, "each other code needs an example with a `console` block");
}

#[test]
fn the_manual_has_the_same_sections() {
    let page = fs::read_to_string(repository("docs/diagnostics.md")).unwrap();
    assert!(
        page.find("\n## ").is_some_and(|end| &page[end + 1..] == CODES),
        "docs/diagnostics.md is out of date. Edit the sections in tools/cli/src/explain/codes.md, \
         then copy all of that file over the page from its first `## ` heading to its end"
    );
}

#[test]
fn each_section_is_printed_whole_with_no_assets_folder() {
    let project = Project::new(&[]);
    for (code, text) in sections() {
        let out = project.run(&format!("explain {code}")).expect(0, &[]).out;
        let mut lines = text.lines().filter(|line| !line.starts_with("```"));
        assert!(out.starts_with(&format!("{code}: ")) && !out.contains("```"), "{out}");
        assert!(lines.all(|line| out.contains(line)), "{out}");
    }
    let out = project.run("explain cycle").out;
    assert!(out.contains("\n\nExample:\n\n    // assets/"), "{out}");
    assert!(out.contains("\n\n    $ muster check\n"), "{out}");
}

#[test]
fn with_no_code_it_lists_them_all() {
    let out = Project::new(&[]).run("explain").expect(0, &[]).out;
    assert_eq!(out.lines().count(), Code::ALL.len());
    for (line, code) in out.lines().zip(Code::ALL) {
        assert!(line.starts_with(&format!("{} ", code.name())), "{line}");
        assert!(line.ends_with('.'), "a summary is a sentence of one line: {line}");
    }
}

#[test]
fn letter_case_underscores_and_a_damaged_schema_make_no_difference() {
    let project = Project::new(&[("assets/schema.ron", "Schema(")]);
    for code in ["unknown-field", "UNKNOWN_FIELD", "Unknown-Field"] {
        let run = project.run(&format!("explain {code}")).expect(0, &[]);
        assert!(run.out.starts_with("unknown-field: ") && run.err.is_empty(), "{code}");
    }
}

#[test]
fn an_unknown_code_is_bad_usage() {
    let project = Project::new(&[]);
    let run = project.run("explain unknown-feild").expect(2, &["did you mean `unknown-field`?"]);
    assert_eq!(run.out, "");
    project.run("explain E0308").expect(2, &["no code `E0308`", "`muster explain` lists them"]);
}

#[test]
fn check_points_to_explain_if_it_printed_problems() {
    let project = Project::new(&[("assets/archetypes/A.ron", "Archetype()")]);
    assert!(!project.run("check").expect(0, &[]).err.contains("explain"));

    project.write("assets/archetypes/A.ron", r#"Archetype(components: { "transform": () })"#);
    project.run("check").expect(0, &["1 warning\n", "`muster explain name-case`\n"]);

    project.write("assets/archetypes/B.ron", r#"Archetype(extends: ["Nobody"])"#);
    let err = project.run("check").expect(1, &["1 error, 1 warning\n"]).err;
    assert_eq!(err.lines().filter(|line| line.contains("muster explain")).count(), 1, "{err}");
    assert!(err.contains("`muster explain unknown-archetype`\nchecked "), "{err}");

    let json = project.run("check --format json").expect(1, &[]);
    assert!(!json.out.contains("explain") && json.err.is_empty(), "{}{}", json.out, json.err);
}
