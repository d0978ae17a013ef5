//! [`MusterCommands`].

use crate::{
    content::{Content, when_ready},
    events::{Action, ArchetypeSpawned, fail},
    handles::loader,
    pools,
    scenes::{self, Replaces},
};
use bevy_asset::AssetPath;
use bevy_ecs::prelude::*;
use muster_bevy::Bevy;
use muster_data::{Overrides, SceneSaver};
use muster_runtime::WhenEmpty;
use muster_syntax::{Code, Diagnostic, Diagnostics};
use std::{panic::Location, path::PathBuf};

mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy_ecs::system::Commands<'_, '_> {}
}

/// What Muster adds to Bevy's `Commands`; `muster::prelude` has it.
///
/// One that is given before the content has been read waits for that, so all of them work in `Startup`. None panics:
/// what cannot be done is a [`Failed`](crate::Failed) event, and is logged.
pub trait MusterCommands: sealed::Sealed {
    /// Spawns an archetype, and returns its root at once. Components that you insert into that replace the archetype's.
    /// It ends in [`ArchetypeSpawned`].
    #[track_caller]
    fn spawn_archetype(&mut self, name: impl Into<String>) -> EntityCommands<'_>;

    /// The same with some values replaced, before any hook or observer runs. A live reload keeps those.
    #[track_caller]
    fn spawn_archetype_with(
        &mut self,
        name: impl Into<String>,
        overrides: Overrides,
    ) -> EntityCommands<'_>;

    /// Adds a level of the assets to the world. It ends in [`SceneLoaded`](crate::SceneLoaded).
    fn load_level(&mut self, path: impl Into<AssetPath<'static>>);

    /// The same, in place of all that a save would have. If the file is bad, that stays.
    fn change_level(&mut self, path: impl Into<AssetPath<'static>>);

    /// The same for a saved game, by its path in the file system. It sees each save that was asked for before it.
    fn load_game(&mut self, path: impl Into<PathBuf>);

    /// Saves the world [as a game](SceneSaver::as_game), in the format of the path's extension. The world is encoded
    /// now, and another thread writes the file. It ends in [`SceneSaved`](crate::SceneSaved).
    fn save_game(&mut self, path: impl Into<PathBuf>);

    /// The same in a way of your own: `|saver| saver.as_level()`, or with a header.
    fn save_with(
        &mut self,
        path: impl Into<PathBuf>,
        way: impl for<'f> FnOnce(SceneSaver<'f, Bevy>) -> SceneSaver<'f, Bevy> + Send + Sync + 'static,
    );

    /// Makes an archetype's pool. Without this, the first [`acquire`](Self::acquire) makes one that grows.
    fn make_pool(&mut self, name: impl Into<String>, capacity: usize, when_empty: WhenEmpty);

    /// Takes an instance from the archetype's pool, and inserts `bundle` into its root. Which entity that is, only
    /// [`Acquired`](crate::Acquired) can say. An instance is reused only if the bundle adds no new type to it.
    fn acquire(&mut self, name: impl Into<String>, bundle: impl Bundle);

    /// Gives an instance back to its pool, by its root. Despawning it frees its place too. An entity that is of no pool, as
    /// after a load, is despawned.
    fn release(&mut self, root: Entity);

    /// Lets Bevy unload the assets that no component has a handle to. Otherwise an asset stays once Muster has loaded it.
    fn unload_unused_assets(&mut self);
}

fn queue(commands: &mut Commands<'_, '_>, job: impl FnOnce(&mut World) + Send + Sync + 'static) {
    commands.queue(|world: &mut World| when_ready(world, job));
}

impl MusterCommands for Commands<'_, '_> {
    fn spawn_archetype(&mut self, name: impl Into<String>) -> EntityCommands<'_> {
        self.spawn_archetype_with(name, Overrides::new())
    }

    fn spawn_archetype_with(
        &mut self,
        name: impl Into<String>,
        overrides: Overrides,
    ) -> EntityCommands<'_> {
        let (name, entity, caller) = (name.into(), self.spawn_empty().id(), Location::caller());
        queue(self, move |world| spawn(world, entity, name, &overrides, caller));
        self.entity(entity)
    }

    fn load_level(&mut self, path: impl Into<AssetPath<'static>>) {
        let path = path.into();
        queue(self, |world| scenes::request_level(world, path, Replaces::Nothing));
    }

    fn change_level(&mut self, path: impl Into<AssetPath<'static>>) {
        let path = path.into();
        queue(self, |world| scenes::request_level(world, path, Replaces::Everything));
    }

    fn load_game(&mut self, path: impl Into<PathBuf>) {
        let path = path.into();
        queue(self, |world| scenes::load_game(world, path));
    }

    fn save_game(&mut self, path: impl Into<PathBuf>) {
        self.save_with(path, |saver| saver.as_game());
    }

    fn save_with(
        &mut self,
        path: impl Into<PathBuf>,
        way: impl for<'f> FnOnce(SceneSaver<'f, Bevy>) -> SceneSaver<'f, Bevy> + Send + Sync + 'static,
    ) {
        let path = path.into();
        queue(self, |world| scenes::save(world, path, way));
    }

    fn make_pool(&mut self, name: impl Into<String>, capacity: usize, when_empty: WhenEmpty) {
        let name = name.into();
        queue(self, move |world| pools::make(world, name, capacity, when_empty));
    }

    fn acquire(&mut self, name: impl Into<String>, bundle: impl Bundle) {
        let name = name.into();
        queue(self, |world| pools::acquire(world, name, bundle));
    }

    fn release(&mut self, root: Entity) {
        queue(self, move |world| pools::release(world, root));
    }

    fn unload_unused_assets(&mut self) {
        queue(self, |world| loader(world).into_iter().for_each(|loader| loader.release()));
    }
}

fn spawn(
    world: &mut World,
    entity: Entity,
    name: String,
    overrides: &Overrides,
    caller: &Location<'_>,
) {
    // The game has despawned it while it waited.
    if world.get_entity(entity).is_err() {
        return;
    }
    let prefab = world.resource::<Content>().prefab(&name);
    let spawned = prefab.and_then(|prefab| Ok(prefab.spawn_on(world, Some(entity), overrides)?));
    match spawned {
        Ok(entity) => world.trigger(ArchetypeSpawned { entity }),
        Err(why) => {
            let context = Diagnostic::new(
                Code::Refused,
                format!("`{name}` could not be spawned at {caller}"),
            );
            fail(
                world,
                Action::Spawn(name, entity),
                Diagnostics::from_iter(why.into_iter().chain([context])),
            );
        }
    }
}
