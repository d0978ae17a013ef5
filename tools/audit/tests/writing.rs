//! `--add`, `--fix`, and the report of types that nobody reflected, on small crates.

#[path = "../../../docs/testing/pages.rs"]
mod pages;

use muster_audit::{Audit, Rewrite};
use std::{fs, path::PathBuf, process::Command};

struct Crate(tempfile::TempDir);

impl Crate {
    fn new(parts: &str, reflection: &str) -> Self {
        let this = Self(tempfile::tempdir().unwrap());
        fs::create_dir(this.0.path().join("src")).unwrap();
        this.write("Cargo.toml", "[package]\nname = \"game\"\nedition = \"2021\"\n[workspace]\n");
        this.write("src/lib.rs", "mod component_reflection;\nmod parts;\n");
        this.write("src/parts.rs", parts);
        this.write("src/component_reflection.rs", reflection);
        this
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.0.path().join(path), text).unwrap();
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("src/component_reflection.rs")
    }

    fn text(&self) -> String {
        fs::read_to_string(self.file()).unwrap()
    }

    /// The exit status, and all that it printed.
    fn run(&self, args: &[&str]) -> (i32, String) {
        let output =
            Command::new(env!("CARGO_BIN_EXE_muster-audit")).arg(self.file()).args(args).output();
        let output = output.unwrap();
        let printed = [output.stdout, output.stderr].concat();
        (output.status.code().unwrap(), String::from_utf8(printed).unwrap())
    }

    fn findings(&self) -> Vec<String> {
        let line = |one: &muster_audit::Finding| {
            format!(
                "{} {}: {}",
                if one.is_error() { "error" } else { "warning" },
                one.line(),
                one.message()
            )
        };
        Audit::of_file(self.file()).findings().iter().map(line).collect()
    }
}

#[track_caller]
fn has(text: &str, all: &[&str]) {
    for words in all {
        assert!(text.contains(words), "`{words}` is not in:\n{text}");
    }
}

const PARTS: &str = r#"
/// Who it is after.
///
/// Not part of the tooltip.
#[derive(Clone)]
pub struct Chasing {
    /// In metres a second.
    pub speed: f32,
    pub mood: Option<Mood>,
    #[cfg(feature = "debug")]
    pub trail: Vec<(u8, u8)>,
}

#[derive(Clone)]
pub enum Mood { Calm, Angry { at: Layers, rng: Rng } }

bitflags::bitflags! {
    #[derive(Clone)]
    pub struct Layers: u8 { const A = 1; }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Rng { state: u64 }

#[derive(Default)]
pub struct Tag(pub u8);
"#;

#[test]
fn add_writes_a_type_with_all_that_it_holds() {
    let game = Crate::new(PARTS, "");
    assert_eq!(game.run(&["--add", "Chasing", "Tag"]).0, 0);
    let expected = r#"//! Every component's block, and the list of them.

use muster::prelude::*;

// --- Parts ---
reflect_type!(crate::parts::Layers, value, flags);

reflect_type!(crate::parts::Rng, value, serde);

reflect_type!(crate::parts::Mood, value, {
    reflect_variant!(Calm);
    reflect_variant!(Angry, {
        reflect_field!(at);
        reflect_field!(rng);
    });
});

reflect_type!(crate::parts::Chasing, no_default, tooltip = "Who it is after.", {
    /// In metres a second.
    reflect_field!(speed);
    reflect_field!(mood);
    #[cfg(feature = "debug")]
    reflect_field!(trail);
});

reflect_type!(crate::parts::Tag, derive(Clone), {
    reflect_field!(0);
});

register_components! {
    pub struct Components {
        parts: [
            crate::parts::Chasing,
            crate::parts::Tag,
        ],
    }
}
"#;
    assert_eq!((game.text(), game.findings()), (expected.into(), Vec::new()));
    for again in [&["--add", "Chasing"][..], &["--fix"]] {
        has(&game.run(again).1, &["nothing to change"]);
    }
    let by_module = Rewrite::add(Crate::new(PARTS, "").file(), &["parts"]).unwrap();
    let expected = expected.replace("    }\n}\n", "    }\n    modules = [parts];\n}\n");
    assert_eq!(by_module.text(), expected);
    game.run(&["--add", "parts"]);
    assert_eq!(game.text(), expected);
    has(&game.run(&["--add", "parts"]).1, &["nothing to change"]);
}

#[test]
fn what_cannot_be_decided_is_marked_and_listed() {
    let parts = "#[derive(Clone, Default)] pub struct Brain { pub iq: u8, pub plan: Option<fn()> }
        #[derive(Clone)] pub struct Secret { hidden: u8 }
        #[derive(Clone)] pub struct Timer<T> { pub left: T }";
    let game = Crate::new(parts, "");
    let (status, printed) = game.run(&["--add", "Brain", "Secret", "Timer<f32>"]);
    assert_eq!(status, 1);
    has(
        &printed,
        &[
            "warning: `Brain`: `plan` is not saved",
            "error: `Secret` cannot be reflected",
            "`pub(crate)`",
        ],
    );
    has(
        &game.text(),
        &[
            "    // TODO(muster): `plan` is not saved",
            "reflect_field!(plan, skip);",
            "// TODO(muster): `Secret` cannot be reflected",
            "reflect_type!(TimerF32 as crate::parts::Timer<f32>, no_default, {",
        ],
    );
    let before = game.text();
    has(&game.run(&["--add", "Brai"]).1, &["no type or module `Brai`; did you mean `Brain`?"]);
    assert_eq!(game.text(), before);
}

#[test]
fn a_type_that_another_crates_macro_makes_is_stored_by_serde_if_its_holder_is() {
    let parts = "use maths::Vec3;
        #[derive(Clone, Serialize, Deserialize)] pub struct Aim { pub at: Option<Vec3>, pub size: maths::Size }
        #[derive(Clone)] pub struct Plain { pub at: maths::Vec2 }
        #[derive(Clone, Serialize, Deserialize)] pub struct Odd { #[serde(with = \"own\")] pub at: maths::Vec4 }";
    let game = Crate::new(parts, "");
    let manifest = fs::read_to_string(game.0.path().join("Cargo.toml")).unwrap();
    game.write("Cargo.toml", &format!("{manifest}[dependencies]\nmaths.path = \"maths\"\n"));
    fs::create_dir_all(game.0.path().join("maths/src")).unwrap();
    game.write("maths/Cargo.toml", "[package]\nname = \"maths\"\nedition = \"2021\"\n");
    game.write(
        "maths/src/lib.rs",
        "vectors!(Vec2, Vec3, Vec4, Extent); pub type Size = Extent<u8>;",
    );
    let (_, printed) = game.run(&["--add", "parts"]);
    has(&printed, &["error: `Plain` cannot be reflected", "error: `Odd` cannot be reflected"]);
    has(
        &game.text(),
        &[
            "reflect_type!(MathsVec3 as maths::Vec3, value, serde);",
            "reflect_type!(ExtentU8 as maths::Size, value, serde);",
            "    reflect_field!(at);\n    reflect_field!(size);\n",
        ],
    );
    // A block that is there counts, whoever wrote it.
    let block = "reflect_type!(Flat as maths::Vec2, value, mint);\n";
    game.write("src/component_reflection.rs", &(game.text() + block));
    assert_eq!(game.run(&["--add", "Plain"]).0, 0);
}

#[test]
fn an_entity_inside_a_conversion_is_marked() {
    let parts = "#[derive(Clone)] pub struct Squad { pub members: Members }
        #[derive(Clone, Serialize, Deserialize)] pub struct Members { all: Vec<Member> }
        #[derive(Clone, Serialize, Deserialize)] struct Member(Entity, Option<Box<Member>>);";
    let game = Crate::new(parts, "");
    has(&game.run(&["--add", "Squad"]).1, &["warning: `Members`: a load cannot remap"]);
    has(&game.text(), &["// TODO(muster): a load cannot remap the entities in it"]);
}

#[test]
fn types_that_a_module_gathers_share_its_group() {
    let parts = "mod bat { #[derive(Clone)] pub struct Bat; } pub use bat::Bat;
        pub mod bee { #[derive(Clone)] pub struct Bee; } pub use bee::*;";
    let game = Crate::new(parts, "");
    fs::remove_file(game.file()).unwrap();
    let (status, printed) = game.run(&["--add", "parts"]);
    assert!(status == 0 && !printed.contains("warning"), "{printed}");
    assert_eq!(game.text().matches("// ---").count(), 1);
    has(
        &game.text(),
        &["parts: [\n            crate::parts::Bat,\n            crate::parts::bee::Bee,"],
    );
}

const STALE: &str = "\
use crate::parts::*;

// --- Combat ---
// Tuned by the designers.
reflect_type!(Gun, category = \"Arms\", {
    reflect_field!(range, range = 0..=9); // In tiles.
    /// Its tooltip goes with it.
    reflect_field!(jam);
    reflect_field!(mode);
});
reflect_type!(Mode, value, { reflect_variant!(Single); reflect_variant!(Old); });
reflect_type!(Ammo);

register_components! { pub struct Components {
    combat: [Gun, Scope], // Keep these first.
} }
";

const GROWN: &str = "
#[derive(Clone, Default)] pub struct Gun { pub range: u8, pub heat: f32, pub mode: Mode }
#[derive(Clone)] pub enum Mode { Single, Burst(u8) }
#[derive(Clone)] pub struct Ammo { pub left: u8 }
#[derive(Clone, Default)] pub struct Scope;
";

#[test]
fn fix_follows_the_types_and_keeps_comments_order_and_line_ends() {
    let expected = "\
use crate::parts::*;

// --- Combat ---
// Tuned by the designers.
reflect_type!(Gun, category = \"Arms\", {
    reflect_field!(range, range = 0..=9); // In tiles.
    reflect_field!(heat);
    reflect_field!(mode);
});

reflect_type!(Scope, category = \"Arms\");
reflect_type!(Mode, value, { reflect_variant!(Single); reflect_variant!(Burst, { reflect_field!(0); }); });
reflect_type!(Ammo, no_default, {
    reflect_field!(left);
});

register_components! { pub struct Components {
    combat: [Gun, Scope, Ammo], // Keep these first.
} }
";
    for saved in [str::to_owned, |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let game = Crate::new(GROWN, &saved(STALE));
        let (status, printed) = game.run(&["--fix", "--dry-run"]);
        has(
            &printed,
            &["+     reflect_field!(heat);", "-     reflect_field!(jam);", "alias = \"jam\""],
        );
        assert_eq!((status, game.text()), (0, saved(STALE)));
        game.run(&["--fix"]);
        assert_eq!((game.text(), game.findings()), (saved(expected), Vec::new()));
    }
}

#[test]
fn a_file_that_is_broken_read_only_or_has_changed_is_left_alone() {
    let game = Crate::new(GROWN, "reflect_type!(Gun, {");
    assert_eq!((game.run(&["--fix"]).0, game.text()), (1, "reflect_type!(Gun, {".into()));

    let game = Crate::new(GROWN, STALE);
    let rewrite = Rewrite::fix(game.file()).unwrap();
    game.write("src/component_reflection.rs", "// Newer.");
    has(&rewrite.save().unwrap_err().to_string(), &["has changed since it was read"]);
    let mut permissions = fs::metadata(game.file()).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(game.file(), permissions).unwrap();
    has(&game.run(&["--add", "Gun"]).1, &["it is read-only"]);
    assert_eq!(
        (game.text(), fs::read_dir(game.file().parent().unwrap()).unwrap().count()),
        ("// Newer.".into(), 3)
    );
}

#[test]
fn a_component_that_nobody_reflected_is_reported() {
    let parts = "#[derive(Clone, bevy_ecs::component::Component)] pub struct Derived;
        pub mod ai { pub struct Plain; }
        pub struct Helper;
        #[cfg(test)] mod tests { #[derive(Component)] struct Dummy; }";
    let findings = |after: &str| {
        let list = format!("register_components! {{ pub struct Components {{}} {after} }}");
        Crate::new(parts, &list).findings().join("\n")
    };
    let derived = "1: `Derived` derives `Component`, but is not reflected";
    has(&findings(""), &[&format!("warning {derived}"), "--add parts::Derived"]);
    assert_eq!(findings("").lines().count(), 1);
    has(
        &findings("modules = [parts::ai]; unreflected = deny;"),
        &[&format!("error {derived}"), "error 2: `Plain` is in a module of components"],
    );
    assert_eq!(
        findings("modules = [parts::ai]; left_out = [Derived, ai::Plain]; unreflected = deny;"),
        ""
    );
    has(&findings("modules = [prats];"), &["error 1: this crate has no module `prats`"]);

    let game = Crate::new(parts, "");
    game.run(&["--add"]);
    has(&game.text(), &["reflect_type!(crate::parts::Derived, no_default);"]);
    assert_eq!(game.findings(), [""; 0]);
}

#[test]
fn a_type_that_derives_resource_is_written_as_one() {
    let game = Crate::new("#[derive(Resource, Clone, Default)]\npub struct Score(pub u32);", "");
    assert_eq!(game.run(&["--add", "Score"]).0, 0);
    has(&game.text(), &["reflect_type!(crate::parts::Score, resource, {"]);
    assert!(game.findings().is_empty());
}

const RESOURCES: &str = "#[derive(Resource, Clone, Default)] pub struct Clock { pub hour: u8 }
    pub struct Helper;";

#[test]
fn a_resource_that_nobody_reflected_is_reported() {
    let findings = |after: &str| {
        let list = format!("register_components! {{ pub struct Components {{}} {after} }}");
        Crate::new(RESOURCES, &list).findings().join("\n")
    };
    let lost = "1: `Clock` derives `Resource`, but is not reflected, so it would not be saved";
    has(&findings(""), &[&format!("warning {lost}"), "--add parts::Clock"]);
    has(&findings("unreflected = deny;"), &[&format!("error {lost}")]);
    assert_eq!(findings("left_out = [Clock]; unreflected = deny;"), "");
}

#[test]
fn add_finds_resources_as_it_does_components() {
    let holder = "#[derive(Component, Clone)] pub struct Alarm(pub Clock);";
    for (more, arguments) in [
        ("", &["--add"][..]),
        ("", &["--add", "parts"]),
        (holder, &["--add", "parts"]),
        (holder, &["--add", "Alarm"]),
    ] {
        let game = Crate::new(&format!("{RESOURCES}{more}"), "");
        has(&game.run(arguments).1, &["added the resource `crate::parts::Clock`"]);
        let text = game.text();
        has(&text, &["reflect_type!(crate::parts::Clock, resource, {"]);
        assert!(!text.contains("Helper") && !text.contains("modules"), "{text}");
        assert_eq!(game.findings(), [""; 0]);
    }
}

#[test]
fn a_module_with_no_derives_is_audited_once_it_is_added() {
    let game = Crate::new("pub struct Bat;", "");
    game.run(&["--add", "parts"]);
    let denying = game.text().replace("[parts];", "[parts]; unreflected = deny;");
    game.write("src/component_reflection.rs", &denying);
    game.write("src/parts.rs", "pub struct Bat; pub struct Bee;");
    has(&game.findings().concat(), &["error 1: `Bee` is in a module of components"]);

    for (before, after) in [
        ("", " modules = [parts::a, parts::b];"),
        (" unreflected = deny;", " modules = [parts::a, parts::b]; unreflected = deny;"),
        (" modules = [];", " modules = [parts::a, parts::b];"),
        (" modules = [crate::parts::b];", " modules = [crate::parts::b, parts::a];"),
        (" modules = [\n    parts::a // Bats.\n];", "    parts::a, // Bats.\n    parts::b,\n];"),
        (" modules = [parts];", " modules = [parts];"),
    ] {
        let list = format!("register_components! {{ pub struct Components {{}}{before} }}");
        let game = Crate::new("pub mod a { pub struct Bat; } pub mod b { pub struct Bee; }", &list);
        game.run(&["--add", "parts::a", "parts::b", "parts::a"]);
        has(&game.text(), &[&format!("{after} }}")]);
    }
}

#[test]
fn fix_quotes_the_attributes_of_the_lines_that_it_removes() {
    let parts = "#[derive(Clone, Default)] pub struct Loot { pub kind: String }
        #[derive(Clone)] pub enum Shape { Ball { radius: f32 } }";
    let blocks = r#"use crate::parts::*;
        reflect_type!(Loot, {
            reflect_field!(item, archetype);
            /// How many.
            reflect_field!(count, "Amount", range = 1..=9, visible_when(item in ["a", "b"]),);
            reflect_field!(cache, skip);
            reflect_field!(plain);
        });
        reflect_type!(Shape, value, {
            reflect_variant!(Sphere, alias = "Orb", { reflect_field!(radius, min = 0.0); });
        });"#;
    let (_, printed) = Crate::new(parts, blocks).run(&["--fix"]);
    has(
        &printed,
        &[
            "warning: `Loot`: the removed line of `item` had `archetype`; if the field was renamed, carry",
            r#"had `"Amount", range = 1..=9, visible_when(item in ["a", "b"])` and `/// How many.`;"#,
            "`cache` had `skip`;",
            "`Sphere` had `alias = \"Orb\"` and `min = 0.0` on `radius`; if the variant",
        ],
    );
    assert!(!printed.contains("`plain` had"), "{printed}");
}

#[test]
fn a_type_is_named_by_the_visible_path_nearest_to_its_definition() {
    let game =
        Crate::new("pub struct Place; mod inner { pub struct Bat; } pub use inner::Bat;", "");
    game.write("src/lib.rs", "mod component_reflection;\nmod parts;\nuse parts::*;\n");
    game.run(&["--add", "Place", "Bat"]);
    has(&game.text(), &["reflect_type!(crate::parts::Place,", "reflect_type!(crate::parts::Bat,"]);
}

#[test]
fn each_command_of_the_manual_works() {
    for line in pages::commands_of("muster-audit") {
        let game = Crate::new("", "");
        game.write("src/lib.rs", "mod component_reflection;\nmod components;\n");
        game.write(
            "src/components.rs",
            "#[derive(Component, Clone, Default)] pub struct Health { pub points: u32 }
             #[derive(Clone, Default)] pub struct Timer<T> { pub left: T }",
        );
        fs::create_dir_all(game.0.path().join("other_crate/src")).unwrap();
        game.write("other_crate/Cargo.toml", "[package]\nname = \"other_crate\"\n");
        game.write("other_crate/src/lib.rs", "#[derive(Clone, Default)] pub struct Pose(pub f32);");
        game.write(
            "Cargo.toml",
            "[package]\nname = \"game\"\n[dependencies]\nother_crate.path = \"other_crate\"\n[workspace]\n",
        );
        if line.ends_with("--fix") {
            game.write(
                "src/component_reflection.rs",
                "use crate::components::Health;
                reflect_type!(Health, {});
                register_components! { pub struct Components { all: [Health] } }",
            );
        }
        let arguments = line.strip_prefix("muster-audit src/component_reflection.rs ").unwrap();
        let arguments = Vec::from_iter(arguments.split(' ').map(|word| word.trim_matches('\'')));
        let (status, printed) = game.run(&arguments);
        assert_eq!(status, 0, "{line}\n{printed}");
        has(&game.text(), &["reflect_field!(points"]);
    }
}
