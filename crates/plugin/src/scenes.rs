//! Loading levels and saved games, and saving.

use crate::{
    content::{Content, Factory},
    disk::{Disk, Outcome},
    engine_entities,
    events::{Action, Failed, SceneLoaded, SceneSaved, fail, log, tell},
    files::{name_of, read},
    handles::loader,
    reading::{Watched, changed_files},
    waiting::{Waiting, run_waiting},
};
use bevy_asset::{AssetEvent, AssetPath, AssetServer, Handle};
use bevy_ecs::prelude::*;
use bevy_tasks::{IoTaskPool, Task, futures::check_ready};
use muster_bevy::Bevy;
use muster_core::{Adapter, Annex};
use muster_data::{__private::Storage, Format, SceneLoader, SceneSaver};
use muster_syntax::{Diagnostic, Diagnostics};
use std::{
    collections::{HashMap, VecDeque},
    path::{Path, PathBuf},
    sync::Arc,
};

/// What a load takes the place of.
#[derive(Clone)]
pub(crate) enum Replaces {
    Nothing,
    These(Vec<Entity>),
    /// What each earlier load of the same file has left.
    Itself,
}

struct Request {
    /// As it was asked for, and as it is read: that may be a mod's.
    path: AssetPath<'static>,
    file: AssetPath<'static>,
    replaces: Replaces,
    task: Task<Result<Vec<u8>, Diagnostic>>,
}

/// A level in the world, whose file is watched.
struct Level {
    path: AssetPath<'static>,
    watched: Handle<Watched>,
    entities: Vec<Entity>,
}

/// A level that had errors. It is tried again when its file or the content changes.
struct Refused {
    path: AssetPath<'static>,
    watched: Handle<Watched>,
    replaces: Replaces,
}

#[derive(Resource, Default)]
pub(crate) struct Levels {
    /// They enter the world in this order, whichever is read first.
    requests: VecDeque<Request>,
    loaded: Vec<Level>,
    refused: Vec<Refused>,
    /// The levels that were asked for after a saved game come after it.
    is_reading_a_game: bool,
}

pub(crate) fn request_level(world: &mut World, path: AssetPath<'static>, replaces: Replaces) {
    let in_mod = loader(world).and_then(|loader| loader.in_mod(&path));
    let packed = world
        .resource::<Content>()
        .project
        .packed_scene(&name_of(&path))
        .filter(|_| in_mod.is_none());
    let (server, file) =
        (world.resource::<AssetServer>().clone(), in_mod.unwrap_or_else(|| path.clone()));
    let to_read = file.clone();
    let task = IoTaskPool::get().spawn(async move {
        match packed {
            Some(bytes) => Ok(bytes),
            None => read(&server, &to_read).await,
        }
    });
    world.resource_mut::<Levels>().requests.push_back(Request { path, file, replaces, task });
    world.resource_mut::<Waiting>().loads += 1;
}

pub(crate) fn load_levels(world: &mut World) {
    loop {
        let Levels { requests, loaded, is_reading_a_game, .. } =
            world.resource_mut::<Levels>().into_inner();
        let next = requests.front_mut().filter(|_| !*is_reading_a_game);
        let Some(bytes) = next.and_then(|request| check_ready(&mut request.task)) else { return };
        let Some(Request { path, file, replaces, .. }) = requests.pop_front() else { return };
        // What each load of the file is in place of.
        let copies = match replaces.clone() {
            Replaces::Nothing => vec![Vec::new()],
            Replaces::These(old) => vec![replaceable(world, old)],
            Replaces::Itself => {
                let copies = loaded.iter().filter(|level| level.path == path);
                let mut copies = Vec::from_iter(copies.map(|level| level.entities.clone()));
                copies.retain(|entities| {
                    entities.iter().any(|&entity| Bevy::contains(world, entity))
                });
                copies
            }
        };
        for old in copies {
            let Some(loaded) = load(world, name_of(&path), (&name_of(&file), bytes.clone()), old)
            else {
                if bytes.is_ok()
                    && let Some(watched) = watched(world, &file)
                {
                    let refused = &mut world.resource_mut::<Levels>().into_inner().refused;
                    refused.retain(|earlier| earlier.path != path);
                    refused.push(Refused { path, watched, replaces });
                }
                break;
            };
            // The game has gone on to something else.
            world
                .resource_mut::<Levels>()
                .refused
                .retain(|one| one.path != path && !matches!(replaces, Replaces::These(_)));
            watch(world, path.clone(), &file, &loaded.entities);
            tell(world, loaded);
        }
        after_load(world);
    }
}

fn after_load(world: &mut World) {
    world.resource_mut::<Waiting>().loads -= 1;
    run_waiting(world);
}

/// `None` if no change of this file would be seen.
fn watched(world: &World, file: &AssetPath<'static>) -> Option<Handle<Watched>> {
    let server = world.resource::<AssetServer>();
    let is_packed = || world.resource::<Content>().project.packed_scene(&name_of(file)).is_some();
    (server.watching_for_changes() && !is_packed()).then(|| server.load(file.clone()))
}

fn watch(
    world: &mut World,
    path: AssetPath<'static>,
    file: &AssetPath<'static>,
    entities: &[Entity],
) {
    // Before the old handle goes, so that the file stays loaded.
    if let Some(watched) = watched(world, file) {
        let level = Level { watched, path, entities: entities.to_vec() };
        let mut levels = std::mem::take(&mut world.resource_mut::<Levels>().loaded);
        levels.retain(|old| old.entities.iter().any(|&entity| Bevy::contains(world, entity)));
        levels.push(level);
        world.resource_mut::<Levels>().loaded = levels;
    }
}

/// A level whose file has changed is loaded again, in place of what is left of it.
pub(crate) fn note_changes(
    mut events: MessageReader<'_, '_, AssetEvent<Watched>>,
    levels: Res<'_, Levels>,
    content: Option<Res<'_, Content>>,
    server: Res<'_, AssetServer>,
    mut commands: Commands<'_, '_>,
) {
    let changed = changed_files(&mut events, &server);
    let has_changed =
        |watched: &Handle<Watched>| watched.path().is_some_and(|file| changed.contains(file));
    let is_content_new = content.is_some_and(|content| content.is_changed());
    let loaded = levels.loaded.iter().filter(|level| has_changed(&level.watched));
    let refused =
        levels.refused.iter().filter(|level| is_content_new || has_changed(&level.watched));
    let loaded = loaded.map(|level| (level.path.clone(), Replaces::Itself));
    let refused = refused.map(|level| (level.path.clone(), level.replaces.clone()));
    // One that is being read already would be added twice.
    let is_being_read =
        |path: &AssetPath<'_>| levels.requests.iter().any(|request| request.path == *path);
    for (path, replaces) in
        HashMap::<_, _>::from_iter(loaded.chain(refused.filter(|one| !is_being_read(&one.0))))
    {
        commands.queue(|world: &mut World| request_level(world, path, replaces));
    }
}

/// The game's entities, without Bevy's own.
pub(crate) fn all_in_play(world: &mut World) -> Vec<Entity> {
    engine_entities::mark(world);
    Bevy::entities(world)
}

/// A load leaves what waits in a pool, and what a server has sent, which that would not send again.
fn replaceable(world: &World, mut entities: Vec<Entity>) -> Vec<Entity> {
    entities.retain(|&entity| {
        Bevy::contains(world, entity) && !Annex::is_pooled::<Bevy>(world, entity)
    });
    #[cfg(feature = "net")]
    if let Some(client) =
        world.get_resource::<crate::replication::ReplicationClient>().and_then(|held| held.client())
    {
        entities.retain(|&entity| client.net_id(entity).is_none());
    }
    entities
}

fn load(
    world: &mut World,
    path: PathBuf,
    (file, bytes): (&Path, Result<Vec<u8>, Diagnostic>),
    old: Vec<Entity>,
) -> Option<SceneLoaded> {
    let (factory, live) =
        (world.resource::<Factory>().clone(), Arc::clone(&world.resource::<Content>().live));
    let loader = SceneLoader::new(&factory).archetypes(live.library()).replacing(old);
    match bytes
        .map_err(Diagnostics::from)
        .and_then(|bytes| loader.load_read(world, file, bytes.into()))
    {
        Ok(loaded) => {
            log(loaded.warnings.iter());
            Some(SceneLoaded { path, entities: loaded.entities, warnings: loaded.warnings })
        }
        Err(why) => {
            fail(world, Action::Load(path), why);
            None
        }
    }
}

pub(crate) fn load_game(world: &mut World, path: PathBuf, old: Vec<Entity>) {
    let action = Action::Load(path.clone());
    let has_started = on_disk(world, action, move || {
        let bytes = Storage::Disk.read(&path).map(|bytes| bytes.into_owned());
        Box::new(move |world| {
            let old = replaceable(world, old);
            if let Some(loaded) = load(world, path.clone(), (&path, bytes), old) {
                world.resource_mut::<Levels>().refused.clear();
                tell(world, loaded);
            }
            world.resource_mut::<Levels>().is_reading_a_game = false;
            after_load(world);
        })
    });
    if has_started {
        world.resource_mut::<Levels>().is_reading_a_game = true;
        world.resource_mut::<Waiting>().loads += 1;
    }
}

/// The world is encoded now, and the file is written later.
pub(crate) fn save(
    world: &mut World,
    path: PathBuf,
    way: impl for<'f> FnOnce(SceneSaver<'f, Bevy>) -> SceneSaver<'f, Bevy>,
) {
    engine_entities::mark(world);
    let (factory, action) = (world.resource::<Factory>().clone(), Action::Save(path.clone()));
    let format = Format::required(&path).map_err(Diagnostics::from);
    let saved = match format.and_then(|format| way(SceneSaver::new(&factory)).save(world, format)) {
        Ok(saved) => saved,
        Err(why) => return fail(world, action, why),
    };
    // This thread logs, as there may be no next frame.
    on_disk(world, action.clone(), move || match saved.into_file(&path) {
        Ok(saved) => {
            log(saved.warnings.iter());
            Box::new(move |world| tell(world, SceneSaved { path, warnings: saved.warnings }))
        }
        Err(diagnostics) => {
            log(diagnostics.iter());
            Box::new(move |world| tell(world, Failed { action, diagnostics }))
        }
    });
}

/// Returns whether the job has started.
fn on_disk(
    world: &mut World,
    action: Action,
    job: impl FnOnce() -> Outcome + Send + 'static,
) -> bool {
    let started = world.resource_mut::<Disk>().start(job);
    started
        .map_err(|why| {
            fail(world, action, Diagnostic::error(format!("cannot reach the disk: {why}")))
        })
        .is_ok()
}

pub(crate) fn take_from_disk(world: &mut World) {
    world.resource::<Disk>().take_done().into_iter().for_each(|outcome| outcome(world));
}
