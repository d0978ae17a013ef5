//! [`MusterCommands`].

use crate::{
    content::prefab,
    events::{Action, ArchetypeSpawned, fail, tell},
    handles::loader,
    pools,
    scenes::{self, Replaces},
    waiting::{Needs, when_ready},
};
use bevy_asset::AssetPath;
use bevy_ecs::prelude::*;
use muster_bevy::Bevy;
use muster_core::{Adapter, Annex};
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
/// They take effect in their order. One that is given before the content has been read waits for that, so all of them work
/// in `Startup`; and a save, or a load that replaces the world, waits for the loads before it. None panics:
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

    /// The same, in place of all that a save would have now. If the file is bad, that stays.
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
    commands.queue(|world: &mut World| when_ready(world, Needs::NothingMore, job));
}

/// `load` gets the entities to replace. What the game spawns after the command is not among them.
fn queue_replacing(
    commands: &mut Commands<'_, '_>,
    load: impl FnOnce(&mut World, Vec<Entity>) + Send + Sync + 'static,
) {
    commands.queue(|world: &mut World| {
        let mut old = scenes::all_in_play(world);
        when_ready(world, Needs::EarlierLoads, |world| {
            // These are of commands that came before this one, and had to wait.
            let is_musters =
                |&entity: &Entity| Annex::read::<Bevy, _>(world, entity, |_| ()).is_some();
            old.extend(Bevy::entities(world).into_iter().filter(is_musters));
            load(world, old);
        });
    });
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
        queue_replacing(self, |world, old| {
            scenes::request_level(world, path, Replaces::These(old))
        });
    }

    fn load_game(&mut self, path: impl Into<PathBuf>) {
        let path = path.into();
        queue_replacing(self, |world, old| scenes::load_game(world, path, old));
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
        self.queue(|world: &mut World| {
            when_ready(world, Needs::EarlierLoads, |world| scenes::save(world, path, way))
        });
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
        // It does not wait, or a system would ask again in each frame.
        self.queue(move |world: &mut World| pools::release(world, root));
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
    let prefab = prefab(world, &name);
    let spawned = prefab.and_then(|prefab| Ok(prefab.spawn_on(world, Some(entity), overrides)?));
    match spawned {
        Ok(entity) => tell(world, ArchetypeSpawned { entity }),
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
