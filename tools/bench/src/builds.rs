//! What the compiler spends: on generated crates, with real `cargo build`s.

use crate::{
    root,
    rounds::{Timer, timed, timer},
    scratch,
};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

const FIELDS: [(&str, &str); 6] =
    [("a", "f32"), ("b", "f32"), ("c", "u32"), ("d", "bool"), ("e", "String"), ("f", "Vec3")];

/// A debug build with nothing kept from the one before, but the dependencies.
pub fn build(folder: &Path, target: &Path, args: &[&str]) -> f64 {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet"]).args(args).current_dir(folder);
    cargo.env("CARGO_TARGET_DIR", target).env("CARGO_INCREMENTAL", "0");
    let (seconds, status) = timed(|| cargo.status().unwrap());
    assert!(status.success(), "{} does not build", folder.display());
    seconds
}

pub fn touch(file: &Path) {
    let file = fs::File::options().append(true).open(file).unwrap();
    file.set_modified(std::time::SystemTime::now()).unwrap();
}

/// Writes a program that has `count` components, and can add, save and load each of them.
fn generate(who: &str, count: usize) -> PathBuf {
    let each = |line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let fields = |line: fn(&str, &str) -> String| FIELDS.map(|(name, ty)| line(name, ty)).concat();
    let structs = |attributes: &str| {
        let fields = fields(|name, ty| format!("pub {name}: {ty}, "));
        each(&|n| format!("#[derive(Clone, Default)] {attributes} pub struct C{n} {{ {fields}}}\n"))
    };
    let (folder, path) = (scratch().join(format!("{who}-{count}")), |to| root().join(to));
    fs::create_dir_all(folder.join("src")).unwrap();
    let (dependencies, main) = match who {
        "muster" => {
            let lines = fields(|name, _| format!("reflect_field!({name}); "));
            let blocks = each(&|n| format!("reflect_type!(C{n}, {{ {lines}}});\n"));
            let list = each(&|n| format!("C{n}, "));
            let file = format!("use crate::*;\nuse muster::prelude::*;\n{blocks}register_components! {{ pub struct All {{ all: [{list}] }} }}");
            fs::write(folder.join("src/component_reflection.rs"), file).unwrap();
            fs::write(folder.join("build.rs"), r#"fn main() { muster_audit::check("src/component_reflection.rs") }"#).unwrap();
            (
                format!("muster-reflect.path = {:?}\n[build-dependencies]\nmuster-audit.path = {:?}", path("crates/muster"), path("tools/audit")),
                format!("mod component_reflection;\nuse muster::glam::Vec3;\n{}fn main() {{ println!(\"{{:?}}\", component_reflection::All::factory::<muster::Hecs>()); }}", structs("")),
            )
        }
        "bevy" => (
            r#"bevy_ecs = { version = "0.20.1", default-features = false, features = ["std", "bevy_reflect"] }
               bevy_reflect = { version = "0.20.1", default-features = false, features = ["std", "glam"] }
               glam = "0.33""#.into(),
            format!(
                "use bevy_ecs::prelude::*;\nuse bevy_reflect::prelude::*;\nuse glam::Vec3;\n{}fn main() {{ let mut all = bevy_reflect::TypeRegistry::new(); {} println!(\"{{}}\", all.iter().count()); }}",
                structs("#[derive(Component, Reflect)] #[reflect(Component, Default)]"),
                each(&|n| format!("all.register::<C{n}>(); ")),
            ),
        ),
        _ => (
            r#"glam = { version = "0.34", features = ["serde"] }
               hecs = "0.11"
               ron = "0.12"
               serde = { version = "1", features = ["derive"] }"#.into(),
            format!(
                "use glam::Vec3;\n{}fn main() {{ let mut world = hecs::World::new(); {} }}",
                structs("#[derive(serde::Serialize, serde::Deserialize)]"),
                each(&|n| format!("world.spawn((ron::from_str::<C{n}>(&ron::to_string(&C{n}::default()).unwrap()).unwrap(),)); ")),
            ),
        ),
    };
    let manifest = format!(
        "[workspace]\n[package]\nname = \"{who}-{count}\"\nedition = \"2024\"\n[dependencies]\n{dependencies}\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.join("src/main.rs"), main).unwrap();
    let fetched =
        Command::new(env!("CARGO")).args(["fetch", "--quiet"]).current_dir(&folder).status();
    assert!(fetched.unwrap().success());
    folder
}

pub fn rebuilder(who: &str, count: usize) -> Option<Timer<'static>> {
    let (folder, target) = (generate(who, count), scratch().join(format!("{who}-target")));
    build(&folder, &target, &[]);
    timer(move || {
        touch(&folder.join("src/main.rs"));
        build(&folder, &target, &[])
    })
}

fn clean_builder(who: &str) -> Option<Timer<'static>> {
    let folder = generate(who, 1);
    timer(move || {
        let _ = fs::remove_dir_all(folder.join("target"));
        build(&folder, &folder.join("target"), &[])
    })
}

pub fn timers(row: &str) -> [Option<Timer<'static>>; 4] {
    [Some("muster"), Some("bevy"), None, Some("limit")]
        .map(|who| if row == "build" { rebuilder(who?, 100) } else { clean_builder(who?) })
}
