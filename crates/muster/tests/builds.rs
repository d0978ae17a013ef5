//! Real `cargo build`s of small engines outside the workspace. They look for the words that matter,
//! not for the compiler's exact wording.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// A package that depends on Muster by path. All of them share one target folder.
struct Engine(PathBuf);

fn scratch() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("engines")
}

impl Engine {
    fn new(name: &str, audited: bool) -> Self {
        let (root, engine) =
            (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), Self(scratch().join(name)));
        let _ = fs::remove_dir_all(&engine.0);
        let manifest = format!(
            "[package]\nname = {name:?}\nedition = \"2021\"\n[workspace]\n[features]\neditor = [\"muster-reflect/editor\"]\nextra = []\n\
             [dependencies]\nmuster-reflect = {{ path = {:?}, default-features = false }}\n\
             [build-dependencies]\nmuster-audit = {{ path = {:?} }}\n[profile.dev]\ndebug = false\nincremental = false\n",
            root.join("crates/muster"),
            root.join("tools/audit"),
        );
        engine.write("Cargo.toml", &manifest);
        engine.write("Cargo.lock", &fs::read_to_string(root.join("Cargo.lock")).unwrap());
        if audited {
            engine.write(
                "build.rs",
                r#"fn main() { muster_audit::check("src/component_reflection.rs") }"#,
            );
        }
        engine
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.0.join(path).parent().unwrap()).unwrap();
        fs::write(self.0.join(path), text).unwrap();
    }

    fn build(&self, args: &[&str]) -> (bool, String) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .current_dir(&self.0)
            .env("CARGO_TARGET_DIR", scratch().join("target"))
            .args(["build", "--color=never"]);
        let output = cargo.args(args).output().unwrap();
        (output.status.success(), String::from_utf8_lossy(&output.stderr).into())
    }

    fn binary(&self) -> PathBuf {
        scratch()
            .join("target/debug")
            .join(self.0.file_name().unwrap())
            .with_extension(std::env::consts::EXE_EXTENSION)
    }
}

const MAIN: &str = "mod component_reflection;\nfn main() { println!(\"{:?}\", component_reflection::Components::registry().schema()) }";

#[test]
fn the_audit_fails_a_real_build_and_names_every_slip() {
    let engine = Engine::new("audited", true);
    let file = |list: &str| {
        format!(
            "use muster::prelude::*;\n#[derive(Clone, Default)] pub struct A;\n#[derive(Clone, Default)] pub struct B;\n\
             // --- Physics ---\nreflect_type!(A);\nreflect_type!(B);\n\
             #[cfg(feature = \"extra\")] reflect_type!(Extra as std::ops::RangeFull);\n\
             register_components! {{ pub struct Components {{\nphysics: [{list}] }} }}"
        )
    };
    engine.write("src/main.rs", MAIN);
    engine.write("src/component_reflection.rs", &file("A, Ghost"));
    let (built, output) = engine.build(&[]);
    assert!(!built, "{output}");
    for words in [
        "src/component_reflection.rs:6:15: `B`",
        "add `B,` to the group `physics` at line 9",
        ":9:14: `Ghost`",
        "reflect_type!(Ghost, {",
    ] {
        assert!(output.contains(words), "{words} is not in {output}");
    }

    engine.write("src/component_reflection.rs", &file("A, B"));
    let (built, output) = engine.build(&[]);
    assert!(built && output.contains("in another configuration, `Extra`"), "{output}");
    let (built, output) = engine.build(&["--features=extra"]);
    assert!(
        !built && output.contains("add `#[cfg(feature = \"extra\")] std::ops::RangeFull,`"),
        "{output}"
    );
    assert_eq!(
        fs::read_dir(&engine.0).unwrap().count(),
        4,
        "a build writes nothing beside the sources"
    );
}

#[test]
fn the_compiler_stops_each_slip_with_no_build_script() {
    let engine = Engine::new("unaudited", false);
    let program = |block: &str, list: &str| {
        format!(
            "#![allow(unused)] use muster::prelude::*;\n\
             #[derive(Clone, Default)] struct A {{ x: f32, on: bool }} impl A {{ fn f(&self, n: u8) {{}} }}\n\
             #[derive(Clone)] enum E {{ P, Q }} #[derive(Clone)] struct Odd {{ cell: fn() }}\n\
             {block}\nregister_components! {{ struct C {{ g: [{list}] }} }}\nfn main() {{ C::registry(); }}"
        )
    };
    let with = |line: &str| format!("reflect_type!(A, {{ reflect_field!(on); {line} }});");
    let good = with("reflect_field!(x);");
    let cases = [
        (good.clone(), "", "`A` is reflected, but is missing from `register_components!`"),
        (String::new(), "A", "`A` is in `register_components!`, but is not reflected"),
        (good.replace("A, ", "A, value, "), "A", "but is not reflected as a component"),
        (good.clone(), "A, A", "conflicting implementations"),
        (good.repeat(2), "A", "conflicting implementations"),
        (
            format!("{good} register_components! {{ struct D {{ g: [A] }} }}"),
            "A",
            "or is in two such lists",
        ),
        ("reflect_type!(Option<T>, value);".into(), "", "under a name of its own"),
        (with(""), "A", "missing field `x`"),
        (with("reflect_field!(x); reflect_field!(x);"), "A", "more than once"),
        (with("reflect_field!(x); reflect_field!(y);"), "A", "named `y`"),
        ("reflect_type!(E, value, { reflect_variant!(P); });".into(), "", "E::Q"),
        (
            "reflect_type!(E, { reflect_variant!(P); reflect_variant!(Q); });".into(),
            "E",
            "no_default",
        ),
        (
            "reflect_type!(Odd, no_default, { reflect_field!(cell); });".into(),
            "Odd",
            "`fn()` cannot be reflected",
        ),
        (good.replace("A, ", "A, rule(y < 1), "), "A", "cannot find value `y`"),
        (good.replace("A, ", "A, rule(on), "), "A", "a rule is one comparison"),
        ("reflect_type!(E, serde);".into(), "E", "add `value` after its name"),
        (with("reflect_field!(x, replicted);"), "A", "replicated"),
        (with("reflect_field!(x, range = 0..=1);"), "A", "expected `f32`"),
        (with("reflect_field!(x, range = 2.0..=1.0);"), "A", "this range is empty"),
        (with("reflect_field!(x, visible_when(off == true));"), "A", "named `off`"),
        (with("reflect_field!(x, visible_when(on == 3));"), "A", "expected `bool`"),
        (with("reflect_field!(x); reflect_method!(fn f(&self, n: f32));"), "A", "expected `u8`"),
        (format!("{good} reflect_field!(x);"), "A", "belongs inside a `reflect_type!` block"),
    ];
    engine.write("src/main.rs", &program(&good, "A"));
    assert!(
        matches!(engine.build(&[]), (true, _)),
        "the cases differ from a good program only by their slip"
    );
    let block = "reflect_type!(Odd, no_default, {\nreflect_field!(cell);\n});";
    engine.write("src/main.rs", &program(block, "Odd"));
    let output = engine.build(&[]).1;
    assert!(
        output.contains("cannot be reflected\n")
            && output.contains("--> src/main.rs:5:16")
            && output.contains("stored_as")
            && output.matches("error[").count() == 1
            && output.lines().count() < 30,
        "{output}"
    );
    for (block, list, words) in cases {
        engine.write("src/main.rs", &program(&block, list));
        let (built, output) = engine.build(&[]);
        // Quoted source lines do not count.
        let said = output.lines().any(|line| {
            line.contains(words)
                && !line.contains("struct A {")
                && !line.contains("reflect_field!(on)")
        });
        assert!(
            !built && (said || words == "replicated" && output.contains(words)),
            "{block} [{list}]: {words} is not in {output}"
        );
    }
}

#[test]
fn editor_text_leaves_the_binary_with_the_feature() {
    const TEXTS: [&str; 5] =
        ["Zq type category", "Zq label", "Zq tooltip", "Zq variant", "Zq method"];
    let engine = Engine::new("labelled", true);
    engine.write("src/main.rs", MAIN);
    engine.write(
        "src/component_reflection.rs",
        r#"use muster::prelude::*;
        #[derive(Clone, Default)] pub struct A { zq_field: E } impl A { fn f(&self) {} }
        #[derive(Clone, Default)] pub enum E { #[default] P }
        reflect_type!(A, category = "Zq type category", {
            reflect_field!(zq_field, "Zq label", tooltip = "Zq tooltip", replicated);
            reflect_method!(fn f(&self), category = "Zq method");
        });
        reflect_type!(E, value, { reflect_variant!(P, "Zq variant"); });
        register_components! { pub struct Components { all: [A] } }"#,
    );
    for (args, expected) in [(&["--features=editor"][..], &TEXTS[..]), (&[], &[])] {
        let (built, output) = engine.build(args);
        assert!(built, "{output}");
        let bytes = String::from_utf8_lossy(&fs::read(engine.binary()).unwrap()).into_owned();
        assert_eq!(
            TEXTS.into_iter().filter(|text| bytes.contains(text)).collect::<Vec<_>>(),
            expected
        );
        let schema =
            String::from_utf8(Command::new(engine.binary()).output().unwrap().stdout).unwrap();
        assert!(
            schema.contains("zq_field") && schema.contains("replicated: true"),
            "names and flags stay"
        );
    }
}

#[test]
fn five_hundred_components_and_two_hundred_fields_stay_within_the_recursion_limit() {
    let engine = Engine::new("large", true);
    let each =
        |count: usize, text: &dyn Fn(usize) -> String| (0..count).map(text).collect::<String>();
    let file = format!(
        "use muster::prelude::*;\n{}\n#[derive(Clone, Default)] pub struct Wide {{ {} }}\nreflect_type!(Wide, {{ {} }});\n\
         register_components! {{ pub struct Components {{ {} rest: [{} Wide] }} }}",
        each(500, &|n| format!(
            "#[derive(Clone, Default)] pub struct C{n} {{ x: f32 }} reflect_type!(C{n}, {{ reflect_field!(x); }});\n"
        )),
        each(200, &|n| format!("f{n}: u8, ")),
        each(200, &|n| format!("reflect_field!(f{n}); ")),
        each(200, &|n| format!("g{n}: [C{n}], ")),
        each(300, &|n| format!("C{}, ", n + 200)),
    );
    engine.write("src/main.rs", MAIN);
    engine.write("src/component_reflection.rs", &file);
    let (built, output) = engine.build(&[]);
    assert!(built, "{output}");
    let schema = String::from_utf8(Command::new(engine.binary()).output().unwrap().stdout).unwrap();
    assert_eq!(schema.matches("component: true").count(), 501);
}

#[test]
fn embedded_assets_follow_their_folder_and_run_without_it() {
    let engine = Engine::new("embedded", false);
    engine.write("build.rs", r#"fn main() { muster_audit::embed_assets("assets") }"#);
    engine.write("src/main.rs", r#"use muster::prelude::*;
        #[derive(Clone, Default)] struct A;
        reflect_type!(A);
        register_components! { struct Components { all: [A] } }
        fn main() {
            let files = include!(concat!(env!("OUT_DIR"), "/assets.rs"));
            let project = muster::Project::embedded(files, Components::registry().schema());
            print!("{} {:?} {}", files.len(), Vec::from_iter(project.library().names()), project.diagnostics());
        }"#);
    let (built, output) = engine.build(&[]);
    assert!(!built && output.contains("cannot embed the files of assets"), "{output}");

    engine
        .write("assets/scenes/level.json", r#"{"version": 1, "entities": [{"archetype": "Orc"}]}"#);
    engine.write("assets/textures/atlas.json", "{}");
    for name in ["Orc", "big ones/Öger"] {
        engine.write(
            &format!("assets/archetypes/{name}.ron"),
            r#"Archetype(components: { "A": () })"#,
        );
        let (built, output) = engine.build(&[]);
        assert!(built, "{output}");
    }
    fs::remove_dir_all(engine.0.join("assets")).unwrap();
    let printed = Command::new(engine.binary()).output().unwrap().stdout;
    assert_eq!(String::from_utf8_lossy(&printed), r#"3 ["Orc", "Öger"] "#);
}

#[test]
fn what_the_audit_adds_compiles_and_passes_it() {
    let engine = Engine::new("brought", true);
    engine.write("src/main.rs", &format!("#![allow(dead_code)]\nmod parts;\n{MAIN}"));
    engine.write(
        "src/parts.rs",
        "use std::{collections::HashMap as Table, sync::Arc};
        pub type Name = Arc<str>;
        pub struct Duration { pub turns: std::num::NonZeroU8 }
        pub enum Order { Wait, Go { to: muster::glam::Vec2, via: Vec<Step<u8>> } }
        pub struct Step<T>(pub T, pub Option<Box<Step<T>>>);
        #[derive(Clone, Default)] pub struct Brain { pub r#type: Table<Name, f32>, pub think: Option<fn()> }
        mod hidden { #[derive(Clone)] pub struct Shown { pub(crate) reach: std::ops::Range<u8> } }
        pub use hidden::Shown;",
    );
    let file = engine.0.join("src/component_reflection.rs");
    let rewrite = muster_audit::Rewrite::add(&file, &["parts"]).unwrap();
    assert_eq!(
        (rewrite.save().unwrap(), rewrite.problems(), rewrite.doubts().len()),
        (true, &[][..], 1)
    );
    let (built, output) = engine.build(&[]);
    assert!(built && !output.contains("warning"), "{}\n{output}", rewrite.text());
    let schema = String::from_utf8(Command::new(engine.binary()).output().unwrap().stdout).unwrap();
    assert_eq!(schema.matches("component: true").count(), 4, "{}", rewrite.text());
}
