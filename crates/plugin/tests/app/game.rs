//! An app on a folder of its own, with all that the plugin has told it.

use crate::component_reflection::Components;
use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{Asset, AssetApp, AssetLoader, AssetPlugin, LoadContext, io::Reader};
use bevy_ecs::{event::GlobalTrigger, prelude::*};
use bevy_reflect::TypePath;
use muster::{
    plugin::{Content, ContentLoaded, Failed, SceneLoaded, SceneSaved},
    prelude::*,
};
use std::{
    fs,
    path::{Path, PathBuf},
    sync::Mutex,
    time::{Duration, Instant},
};
use tempfile::TempDir;

pub const ORC: (&str, &str) =
    ("archetypes/Orc.ron", r#"Archetype(components: { "Health": (current: 30, max: 40) })"#);

pub const BAND: (&str, &str) = (
    "archetypes/Band.ron",
    r#"Archetype(extends: ["Orc"], children: { "wolf": (components: { "Follower": (leader: Some(Root)) }) })"#,
);

/// A file's text. Its part `#Loud` is that in capitals.
#[derive(Asset, TypePath, Debug, PartialEq)]
pub struct Picture(pub String);

#[derive(TypePath)]
struct PictureLoader;

impl AssetLoader for PictureLoader {
    type Asset = Picture;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> std::io::Result<Picture> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let text = String::from_utf8(bytes).unwrap();
        context.add_labeled_asset("Loud", Picture(text.to_uppercase()));
        Ok(Picture(text))
    }

    fn extensions(&self) -> &[&str] {
        &["pic"]
    }
}

/// The log of every test, so each looks for words of its own.
struct Log(Mutex<String>);

static LOG: Log = Log(Mutex::new(String::new()));

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        *self.0.lock().unwrap() += &format!("{} {}\n", record.level(), record.args());
    }

    fn flush(&self) {}
}

pub fn logged() -> String {
    LOG.0.lock().unwrap().clone()
}

#[derive(Resource)]
struct Seen<E: Send + Sync + 'static>(Vec<E>);

fn record<E: for<'t> Event<Trigger<'t> = GlobalTrigger> + Clone>(app: &mut App) {
    app.insert_resource(Seen::<E>(Vec::new()))
        .add_observer(|event: On<E>, mut seen: ResMut<Seen<E>>| seen.0.push(event.clone()));
}

pub struct Game {
    pub app: App,
    folder: TempDir,
}

impl Game {
    /// The content has been read.
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::unstarted(files, false, |_, plugin| plugin).started()
    }

    /// The same with Bevy's file watcher.
    pub fn watching(files: &[(&str, &str)]) -> Self {
        Self::unstarted(files, true, |_, plugin| plugin).started()
    }

    pub fn unstarted(
        files: &[(&str, &str)],
        watches: bool,
        adjust: impl FnOnce(&mut App, MusterPlugin) -> MusterPlugin,
    ) -> Self {
        let _ = log::set_logger(&LOG);
        log::set_max_level(log::LevelFilter::Info);
        let mut game = Self { app: App::new(), folder: TempDir::new().unwrap() };
        fs::create_dir(game.path("assets")).unwrap();
        files.iter().for_each(|(path, text)| game.write(path, text));
        let assets = AssetPlugin {
            file_path: game.path("assets").to_str().unwrap().into(),
            watch_for_changes_override: Some(watches),
            ..Default::default()
        };
        let plugin = adjust(&mut game.app, MusterPlugin::new::<Components>());
        game.app
            .add_plugins((TaskPoolPlugin::default(), assets, plugin))
            .init_asset::<Picture>()
            .register_asset_loader(PictureLoader);
        record::<ContentLoaded>(&mut game.app);
        record::<SceneLoaded>(&mut game.app);
        record::<SceneSaved>(&mut game.app);
        record::<Failed>(&mut game.app);
        game
    }

    pub fn started(mut self) -> Self {
        self.until(|world| world.contains_resource::<Content>());
        self
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, asset: &str, content: impl AsRef<[u8]>) {
        let path = self.path("assets").join(asset);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    /// Gives commands, and applies them.
    pub fn command<R>(&mut self, give: impl FnOnce(&mut Commands) -> R) -> R {
        let result = give(&mut self.world().commands());
        self.world().flush();
        result
    }

    pub fn spawn(&mut self, name: &str) -> Entity {
        self.command(|commands| commands.spawn_archetype(name).id())
    }

    /// Runs frames. The limit only keeps a broken test from hanging.
    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&mut World) -> bool) {
        let start = Instant::now();
        while !is_done(self.world()) {
            assert!(start.elapsed() < Duration::from_secs(30), "it never happened:\n{}", logged());
            self.app.update();
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// The events of a type that have not been taken yet.
    pub fn seen<E: Send + Sync + 'static>(&mut self) -> Vec<E> {
        std::mem::take(&mut self.world().resource_mut::<Seen<E>>().0)
    }

    #[track_caller]
    pub fn next<E: Send + Sync + 'static>(&mut self) -> E {
        self.until(|world| !world.resource::<Seen<E>>().0.is_empty());
        self.world().resource_mut::<Seen<E>>().0.remove(0)
    }

    /// Writes a file, and waits for the event that follows. Bevy reports a change only once it has loaded the file,
    /// which nothing here can see, so the file is written again each second.
    #[track_caller]
    pub fn change<E: Send + Sync + 'static>(&mut self, asset: &str, text: &str) -> E {
        self.seen::<E>();
        for _ in 0..30 {
            self.write(asset, text);
            let start = Instant::now();
            self.until(|world| {
                !world.resource::<Seen<E>>().0.is_empty() || start.elapsed().as_secs() > 0
            });
            if let Some(event) = self.seen().pop() {
                return event;
            }
        }
        panic!("the change was never seen:\n{}", logged());
    }

    pub fn get<T: Component + Clone>(&self, entity: Entity) -> T {
        self.app.world().get::<T>(entity).unwrap().clone()
    }

    pub fn all<T: Component + Clone>(&mut self) -> Vec<T> {
        self.world().query::<&T>().iter(self.app.world()).cloned().collect()
    }
}
