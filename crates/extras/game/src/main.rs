//! Pick up the gems, and keep away from the slimes.
//!
//! The arrow keys walk, F5 saves, F9 loads, R starts again, and F1 opens the inspector. With `--remote`, the editor and
//! `muster remote` can attach to it.

#[rustfmt::skip]
mod component_reflection;
mod components;
mod display;
mod play;

use bevy::{asset::io::file::FileAssetReader, prelude::*};
use component_reflection::Components;
use muster::{Derived, SchemaGuard, plugin::RemotePlugin, prelude::*};
use muster_bevy_extras::inspector::InspectorPlugin;

const LEVEL: &str = "scenes/cave.ron";

fn main() -> AppExit {
    // The designers' tools read `assets/schema.ron`. A change that would break saved games is not written to it.
    let assets = FileAssetReader::get_base_path().join("assets");
    let guard = SchemaGuard::new(Components::registry().schema(), assets);
    let accepts = std::env::args().any(|argument| argument == "--accept-breaking");
    if cfg!(debug_assertions)
        && let Err(why) = guard.accept_breaking(accepts).update()
    {
        eprintln!("{why}");
    }

    let window = Window { title: "Gem Cave".into(), resolution: (960, 640).into(), ..default() };
    let window = WindowPlugin { primary_window: Some(window), ..default() };
    let mut app = App::new();
    if std::env::args().any(|argument| argument == "--remote") {
        app.add_plugins(RemotePlugin::default());
    }
    app.add_plugins(DefaultPlugins.set(window).set(ImagePlugin::default_nearest()))
        .add_plugins((MusterPlugin::new::<Components>(), InspectorPlugin::default()))
        .add_plugins((play::plugin, display::plugin))
        .init_resource::<components::Score>()
        .add_systems(Startup, start)
        .add_systems(Update, save_and_load)
        .run()
}

fn start(mut commands: Commands) {
    // A derived entity is not saved, and stays through a load.
    commands.spawn((Camera2d, Msaa::Off, Derived));
    commands.load_level(LEVEL);
}

fn save_and_load(keys: Res<ButtonInput<KeyCode>>, mut commands: Commands) {
    let file = || FileAssetReader::get_base_path().join("saves/quick.ron");
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::F5 => commands.save_game(file()),
            KeyCode::F9 => commands.load_game(file()),
            KeyCode::KeyR => commands.change_level(LEVEL),
            _ => {}
        }
    }
}

#[test]
fn the_schema_is_current_and_the_assets_are_right() {
    muster::assert_schema_is_current::<Components>("assets");
}
