//! The audit, as a library and as a command.

use muster_audit::Audit;
use std::{fs, process::Command};

fn audit(text: &str) -> Audit {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    Audit::of_file(&file)
}

/// Asserts the findings exactly: each is its level, its line, and words of its message.
#[track_caller]
fn finds(text: &str, expected: &[(&str, usize, &str)]) {
    let audit = audit(text);
    let all: Vec<_> = audit.findings().iter().map(ToString::to_string).collect();
    assert_eq!(all.len(), expected.len(), "{all:#?}");
    for (finding, (level, line, words)) in audit.findings().iter().zip(expected) {
        assert!(
            finding.is_error() == (*level == "error")
                && finding.line() == *line
                && finding.message().contains(words),
            "{all:#?}"
        );
    }
}

const GOOD: &str = r#"
// --- Physics ---
reflect_type!(Body, version = 2, category = "Phys|ics", {
    reflect_field!(mass, "Mass", range = 0.0..=1e4, replicated, alias = "weight");
    reflect_field!(speed, "Speed", read_only, serialized = false, replicated = false);
    reflect_field!(r#type);
    reflect_field!(handle, skip);
    reflect_method!(fn push(&mut self, by: Map<u8, f32>) -> Result<(), String>, "Push");
    reflect_migration!(from = 1, rename("m", "mass"));
});
reflect_type!(Shape, value, {
    reflect_variant!(Sphere, { reflect_field!(radius, replicated); reflect_field!(cache, skip); });
    ..
});
register_components! { pub struct Components: core::Core { physics: [Body] } removed = ["Old"]; }
"#;

#[test]
fn a_matching_file_passes() {
    finds(GOOD, &[]);
    finds(&format!("\u{feff}{}", GOOD.replace('\n', "\r\n")), &[]);
    assert_eq!((audit(GOOD).reflected_components(), audit(GOOD).registered_components()), (1, 1));
}

#[test]
fn equal_counts_hide_nothing_and_one_run_reports_all() {
    let text = "// --- Physics ---\nreflect_type!(A);\nreflect_type!(B);\nregister_components! { struct C {\nphysics: [A,\nTimer<f32>] } }";
    finds(
        text,
        &[
            ("error", 3, "add `B,` to the group `physics` at line 5"),
            ("error", 6, "add `reflect_type!(Timerf32 as Timer<f32>, {"),
        ],
    );
    assert_eq!(audit(text).reflected_components(), audit(text).registered_components());
    finds(
        "reflect_type!(A);",
        &[("error", 1, "add `register_components! { pub struct Components { all: [A,] } }`")],
    );
    finds(
        "reflect_type!(A, value);\nregister_components! { struct C { g: [A] } }",
        &[("error", 2, "is a `value` type")],
    );
}

#[test]
fn duplicates_and_names_used_twice_are_errors() {
    let text = "reflect_type!(A);\nreflect_type!(A);\nreflect_type!(B, alias = \"A\", {\nreflect_field!(x);\nreflect_property!(y, get = f, alias = \"x\");\n});\n\
                reflect_type!(B as other::D, value);\nregister_components! { struct C { g: [A, B],\nh: { i: [crate::A] } } }";
    finds(
        text,
        &[
            ("error", 2, "already reflected at line 1"),
            ("error", 3, "`A` is used twice"),
            ("error", 5, "the field `B.y` here, and by `B.x` at line 4"),
            ("error", 7, "`B` is used twice"),
            ("error", 9, "already listed at line 8"),
        ],
    );
}

#[test]
fn comments_strings_and_macro_definitions_do_not_count() {
    let noise = "// reflect_type!(X);\n/* reflect_type!(Y); */\nconst S: &str = \"\n// --- Nope ---\nreflect_type!(Z);\";\nmacro_rules! m { () => { reflect_type!(W); } }\n";
    finds(
        &format!(
            "{noise}reflect_type!(A);\nregister_components! {{ struct C {{ g: [A, /* B, */] }} }}"
        ),
        &[],
    );
}

#[test]
fn paths_generic_instances_and_renames_are_understood() {
    finds(
        "use x::{Old as New}; type Short = Timer<u8>;\n\
         muster::reflect_type!(a::Health); reflect_type!(Other as b::Health); reflect_type!(Old);\n\
         reflect_type!(Fuse as Timer<f32>); reflect_type!(Tick as t::Timer<u8>); mod inner { reflect_type!{ Deep } }\n\
         muster::register_components!(struct C { g: [crate::a::Health, b::Health, New, t::Timer::<f32>, Short, inner::Deep] });",
        &[],
    );
    finds(
        "reflect_type!(Fuse as Timer<f32>);\nregister_components! { struct C { g: [Timer<f64>] } }",
        &[("error", 1, "`Timer<f32>,`"), ("error", 2, "Timer<f64>")],
    );
    finds(
        "reflect_type!(a::H); reflect_type!(\nX as b::H);\nregister_components! { struct C { g: [a::H] } }",
        &[("error", 2, "`b::H,`")],
    );
}

#[test]
fn cfg_must_agree_in_every_configuration() {
    let file = |blocks: &str, list: &str| {
        format!("{blocks}\nregister_components! {{ struct C {{ {list} }} }}")
    };
    let gated = "#[cfg(feature = \"x\")] reflect_type!(A);";
    finds(&file(gated, "g: [#[cfg(all(feature = \"x\"))] A]"), &[]);
    finds(&file(gated, "#[cfg(feature = \"x\")] g: [A]"), &[]);
    finds(
        &file(
            "#[cfg(unix)] mod m { reflect_type!(A); } #[cfg(not(unix))] reflect_type!(A);",
            "g: [A]",
        ),
        &[],
    );
    finds(&file("#[cfg(any())] reflect_type!(A);", "g: [#[cfg(false)] B]"), &[]);
    finds(&file(gated, "g: [A]"), &[("error", 2, "make this line `#[cfg(feature = \"x\")] A,`")]);
    finds(
        &file("reflect_type!(A);", "g: [#[cfg(test)] A]"),
        &[("error", 1, "make that line `A,`")],
    );
}

#[test]
fn misfiled_blocks_and_stale_markers_are_warnings() {
    let text = "// --- 2D / Sprite ---\nreflect_type!(A);\n// B (missing reflection)\n\nreflect_type!(B);\n// `cache` is not reflected, on purpose\n\
                reflect_type!(D);\n// Later (missing reflection)\nstruct Later;\n\
                register_components! { struct C { sprite_2d: [A,\nD, // TODO: reflect\n], audio: [B] } }";
    finds(
        text,
        &[
            ("warning", 3, "is stale: `B`"),
            ("warning", 5, "section \"2D / Sprite\", but its line 12 is in the group `audio`"),
            ("warning", 11, "is stale: `D`"),
        ],
    );
    assert!(audit(text).passed());
}

#[test]
fn broken_code_still_gets_findings() {
    finds(
        "fn oops( ) -> { let = ; }\nreflect_type!(A);\nregister_components! { struct C { g: [] } }",
        &[("error", 2, "no line")],
    );
    finds(
        "reflect_type!(A, {\nreflect_field!(x)\nreflect_field!(y); });\nregister_components! { struct C { g: [A] } }",
        &[("error", 3, "expected `;`")],
    );
    finds("\nreflect_type!(Timer<f32>);", &[("error", 2, "`reflect_type!(Fuse as Timer<f32>")]);
    finds("\nreflect_type!(A, {", &[("error", 2, "not closed")]);
    assert!(
        Audit::of_file("no/such/file.rs").findings()[0]
            .to_string()
            .starts_with("no/such/file.rs:1:1: cannot read")
    );
}

#[test]
fn the_report_lists_what_a_reviewer_looks_for() {
    let report = audit(GOOD).report().unwrap();
    let section =
        |title: &str| report.split("## ").find(|section| section.starts_with(title)).unwrap();
    assert!(section("Parity").contains("| `physics` | `Phys\\|ics` | 1 | 1 | ok |"), "{report}");
    assert!(
        section("Components").contains("| `Body` | `physics` | `2` | `mass`, `speed`, `type` |")
    );
    assert!(section("Replicated").contains("| `Body` | `mass` |\n| `Shape` | `Sphere.radius` |"));
    assert!(section("Fields that are not saved").contains("| `Body` | `speed` |"));
    assert!(section("Skipped").contains("| `Body` | `handle` |\n| `Shape` | `Sphere.cache` |"));
    assert!(
        section("Blocks that end").contains("`Shape`") && section("Methods").contains("`push`")
    );
    assert_eq!(audit(&format!("\n\n{GOOD}")).report().unwrap(), report);
    assert!(audit("reflect_type!(A);").report().unwrap().contains("| 1 | 0 | **broken** |"));
}

#[test]
fn the_command_writes_the_report_and_check_only_compares() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &[&str]| {
        let output = Command::new(env!("CARGO_BIN_EXE_muster-audit"))
            .current_dir(&folder)
            .args(args)
            .output()
            .unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    };
    let (write, check) = (["r.rs", "--report", "r.md"], ["r.rs", "--report", "r.md", "--check"]);
    fs::write(folder.path().join("r.rs"), GOOD).unwrap();
    assert_eq!((run(&check).0, folder.path().join("r.md").exists()), (1, false));
    assert!(
        matches!(run(&write), (0, text) if text.contains("components: 1") && text.contains("wrote r.md"))
    );
    assert_eq!(run(&check).0, 0);
    fs::write(folder.path().join("r.rs"), GOOD.replace("r#type", "kind")).unwrap();
    assert!(matches!(run(&check), (1, text) if text.contains("r.md is stale")));
    fs::write(folder.path().join("r.rs"), GOOD.replace("[Body]", "[]")).unwrap();
    assert!(matches!(run(&write), (1, text) if text.contains("error: r.rs:3:15: `Body`")));
    assert_eq!((run(&[]).0, run(&["r.rs", "--report"]).0), (2, 2));
}

#[test]
fn a_value_that_stores_nothing_is_told() {
    let text =
        "reflect_type!(Id as uuid::Uuid, value, { .. });\nregister_components! { struct C {} }";
    finds(text, &[("warning", 1, "nothing of `Id` is stored")]);
}
