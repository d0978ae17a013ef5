//! Muster's plugin for a Bevy app. Depend on `muster-reflect` with its `bevy-plugin` feature, which re-exports it as
//! `muster::plugin`.
//!
//! **Invariant:** no command panics, and no frame waits for a file. Each result and each failure is an event.

mod commands;
mod content;
mod disk;
mod engine_entities;
mod events;
mod files;
mod handles;
mod pools;
mod reading;
#[cfg(feature = "remote")]
mod remote;
#[cfg(feature = "net")]
mod replication;
mod scenes;
mod waiting;

pub use commands::MusterCommands;
pub use content::{Content, Factory};
pub use events::{
    Acquired, Action, ArchetypeSpawned, ContentLoaded, Failed, SceneLoaded, SceneSaved,
};
#[cfg(feature = "remote")]
pub use remote::{RemoteAddress, RemotePlugin};
#[cfg(feature = "net")]
pub use replication::{
    Incoming, Outgoing, Packet, ReplicationClient, ReplicationPlugin, ReplicationServer,
    ReplicationSystems,
};

use bevy_app::{App, First, Plugin, PreStartup, PreUpdate};
use bevy_asset::{AssetApp, AssetPath, AssetServer, AssetTrackingSystems};
use bevy_ecs::prelude::*;
use muster_bevy::{Bevy, Binder};
use muster_core::{ComponentFactory, ComponentList, ListFor};
use reading::{Places, Reading};

/// Reads a game's archetypes, records and mods through Bevy's `AssetServer`, follows their changes, and serves
/// [`MusterCommands`]. Add it after `DefaultPlugins`, or after `AssetPlugin`.
///
/// ```
/// # use bevy_app::{App, Startup, TaskPoolPlugin};
/// # use bevy_ecs::prelude::*;
/// # use muster_components::Components;
/// use muster::prelude::*;
///
/// # let default_plugins = (TaskPoolPlugin::default(), bevy_asset::AssetPlugin::default());
/// let mut app = App::new();
/// app.add_plugins((default_plugins, MusterPlugin::new::<Components>()));
/// app.add_systems(Startup, |mut commands: Commands| commands.load_level("scenes/cave.ron"));
/// # app.update();
/// ```
#[derive(Debug, Clone)]
pub struct MusterPlugin {
    factory: ComponentFactory<Bevy>,
    places: Places,
}

/// The plugin's systems, in `PreUpdate`. They take in what has been read, and run the commands that waited for it.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MusterSystems;

/// As the `data` of a component's block: what the plugin does to the app for it.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub struct Setup(pub fn(&mut App));

impl MusterPlugin {
    /// The plugin for the components of this list.
    #[track_caller]
    pub fn new<L: ComponentList + ListFor<Bevy>>() -> Self {
        Self { factory: ComponentFactory::new::<L>(), places: Places::default() }
    }

    /// As [`ComponentFactory::ignoring`]: the unregistered component `T` holds no state, so a save does not warn of it.
    #[must_use]
    pub fn ignoring<T: Component>(self) -> Self {
        Self { factory: self.factory.ignoring::<T>(), ..self }
    }

    /// Reads archetypes and records from this folder of any asset source, such as `embedded://game/content`, in place of
    /// the whole assets folder.
    #[must_use]
    pub fn folder(mut self, folder: impl Into<AssetPath<'static>>) -> Self {
        self.places.game = folder.into();
        self
    }

    /// Reads the file that `muster pack` wrote instead, which has the levels too. That is quicker, and works on a source
    /// that cannot list its folders, as on the web.
    #[must_use]
    pub fn pack(mut self, file: impl Into<AssetPath<'static>>) -> Self {
        self.places.pack = Some(file.into());
        self
    }

    /// Applies these mods, in this order. One that has errors is reported and left out.
    #[must_use]
    pub fn mods<P: Into<AssetPath<'static>>>(
        mut self,
        folders: impl IntoIterator<Item = P>,
    ) -> Self {
        self.places.mods.extend(folders.into_iter().map(Into::into));
        self
    }
}

impl Plugin for MusterPlugin {
    fn build(&self, app: &mut App) {
        let server = app.world().get_resource::<AssetServer>().cloned();
        let server =
            server.expect("`MusterPlugin` is added after `DefaultPlugins`, or after `AssetPlugin`");
        let (factory, registry) =
            (self.factory.clone().ignoring::<pools::Leased>(), self.factory.registry());
        let systems =
            (reading::take_in, scenes::take_from_disk, scenes::load_levels, waiting::run_waiting);
        app.init_asset::<reading::Watched>()
            .register_asset_loader(reading::WatchedLoader)
            .insert_resource(Binder::new(registry, Box::new(handles::Loader::new(server.clone()))))
            .insert_resource(Reading::new(server, self.places.clone(), factory.clone()))
            .insert_resource(Factory(factory))
            .init_resource::<waiting::Waiting>()
            .init_resource::<pools::Pools>()
            .init_resource::<scenes::Levels>()
            .init_resource::<disk::Disk>()
            .add_systems(PreStartup, (engine_entities::mark, engine_entities::mark_those_of_gizmos))
            .add_systems(First, engine_entities::mark)
            .add_systems(
                PreUpdate,
                (reading::note_changes, scenes::note_changes, systems.chain())
                    .chain()
                    .in_set(MusterSystems)
                    .after(AssetTrackingSystems),
            );
        registry
            .components()
            .iter()
            .filter_map(|info| info.data::<Setup>())
            .for_each(|setup| setup.0(app));
    }
}
