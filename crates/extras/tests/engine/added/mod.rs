//! `muster-audit --add` on a Bevy game. What it writes is compiled here too.

#[rustfmt::skip]
mod component_reflection;

use muster::prelude::*;
use std::fs;

#[test]
fn it_knows_what_is_reflected_already_and_reaches_a_relationships_target() {
    let (game, extras) = (tempfile::tempdir().unwrap(), env!("CARGO_MANIFEST_DIR"));
    let manifest = format!(
        r#"
        package = {{ name = "game", edition = "2024" }}
        [workspace]
        [dependencies]
        bevy = {{ version = "0.20.1", default-features = false, features = ["bevy_sprite"] }}
        muster-bevy-extras = {{ path = '{extras}', features = ["sprites", "timers"] }}
        muster-reflect = {{ path = '{extras}/../muster', default-features = false }}"#
    );
    fs::create_dir(game.path().join("src")).unwrap();
    for (path, text) in [
        ("Cargo.toml", &*manifest),
        ("Cargo.lock", include_str!("../../../Cargo.lock")),
        ("src/lib.rs", "mod component_reflection; mod parts;"),
        ("src/parts.rs", include_str!("../parts.rs")),
    ] {
        fs::write(game.path().join(path), text).unwrap();
    }
    let written =
        muster_audit::Rewrite::add(game.path().join("src/component_reflection.rs"), &[]).unwrap();
    assert_eq!(written.text(), include_str!("component_reflection.rs"));
    register_components! { struct All: component_reflection::Components, muster_bevy_extras::Transforms {} }
    assert_eq!(All::registry().components().len(), 4);
}
