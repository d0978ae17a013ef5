//! The lists and the inspector, among all of Bevy's default plugins. Nothing is drawn, unless `WGPU_BACKEND` is set.

mod added;
mod inspector;
mod lists;
mod parts;

use bevy::{
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        settings::{Backends, WgpuSettings},
    },
    winit::WinitPlugin,
};
use muster::{
    Bevy, ComponentFactory, Format, SceneSaver,
    plugin::{Content, Factory},
    prelude::*,
};
use muster_bevy_extras::{inspector::InspectorPlugin, *};
use std::time::{Duration, Instant};
use tempfile::TempDir;

#[derive(Component, Clone, Default, Debug, PartialEq)]
struct Fuse {
    timer: Timer,
    watch: bevy::time::Stopwatch,
}

reflect_type!(Fuse, {
    reflect_field!(timer, replicated);
    reflect_field!(watch);
});
register_components! { struct All: Names, Timers, Sprites, Meshes, GltfScenes, Lights, Cameras { own: [Fuse] } }

struct Game {
    app: App,
    assets: TempDir,
}

impl Game {
    fn new(files: &[(&str, &str)]) -> Self {
        let (mut app, assets) = (App::new(), TempDir::new().unwrap());
        files
            .iter()
            .for_each(|(name, text)| std::fs::write(assets.path().join(name), text).unwrap());
        let settings = WgpuSettings { backends: Backends::from_env(), ..default() };
        let plugins = DefaultPlugins
            .set(AssetPlugin { file_path: assets.path().to_str().unwrap().into(), ..default() })
            .set(RenderPlugin { render_creation: settings.into(), ..default() })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>();
        app.add_plugins((plugins, MusterPlugin::new::<All>(), InspectorPlugin::default()));
        app.finish();
        app.cleanup();
        let mut game = Self { app, assets };
        game.until(|world| world.contains_resource::<Content>());
        let problems = game.app.world().resource::<Content>().project().diagnostics();
        assert!(problems.is_empty(), "{problems}");
        game
    }

    fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    fn factory(&self) -> ComponentFactory<Bevy> {
        (**self.app.world().resource::<Factory>()).clone()
    }

    /// Runs frames, and then a few more for Bevy to add what it derives.
    #[track_caller]
    fn until(&mut self, mut is_done: impl FnMut(&mut World) -> bool) {
        let start = Instant::now();
        while !is_done(self.world()) {
            assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
            self.app.update();
        }
        (0..3).for_each(|_| self.app.update());
    }

    fn spawn(&mut self, name: &str) -> Entity {
        let entity = self.world().commands().spawn_archetype(name).id();
        self.world().flush();
        self.until(|_| true);
        entity
    }

    /// The world as a whole save, which must have no warning.
    #[track_caller]
    fn saved(&mut self) -> String {
        let saved = SceneSaver::new(&self.factory()).save(self.world(), Format::Ron).unwrap();
        assert!(saved.warnings.is_empty(), "{}", saved.warnings);
        String::from_utf8(saved.bytes).unwrap()
    }

    /// Saves the game, and loads that in its place.
    fn reload(&mut self, file: &str) {
        let (path, old) =
            (self.assets.path().join(file), <Bevy as muster::Adapter>::entities(self.world())[0]);
        self.world().commands().save_game(&path);
        self.world().commands().load_game(path);
        self.until(|world| world.get_entity(old).is_err());
    }
}
