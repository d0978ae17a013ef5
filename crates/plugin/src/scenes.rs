//! Loading levels and saved games, and saving.

use crate::{
    content::{Content, Factory},
    disk::{Disk, Outcome},
    events::{Action, Failed, SceneLoaded, SceneSaved, fail, log},
    files::{name_of, read},
    handles::loader,
    reading::{Watched, changed_files},
};
use bevy_asset::{AssetEvent, AssetPath, AssetServer, Handle};
use bevy_ecs::prelude::*;
use bevy_tasks::{IoTaskPool, Task, futures::check_ready};
use muster_bevy::Bevy;
use muster_core::{Adapter, Annex};
use muster_data::{__private::Storage, Format, SceneLoader, SceneSaver};
use muster_syntax::{Diagnostic, Diagnostics};
use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::Arc,
};

/// What a load takes the place of.
#[derive(Clone, Copy)]
pub(crate) enum Replaces {
    Nothing,
    /// All that a save would have.
    Everything,
    /// What an earlier load of the same file has left.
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

#[derive(Resource, Default)]
pub(crate) struct Levels {
    /// They enter the world in this order, whichever is read first.
    requests: VecDeque<Request>,
    loaded: Vec<Level>,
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
}

pub(crate) fn load_levels(world: &mut World) {
    loop {
        let requests = &mut world.resource_mut::<Levels>().into_inner().requests;
        let Some(bytes) = requests.front_mut().and_then(|request| check_ready(&mut request.task))
        else {
            return;
        };
        let Some(Request { path, file, replaces, .. }) = requests.pop_front() else { return };
        let old = match replaces {
            Replaces::Nothing => Vec::new(),
            Replaces::Everything => all_in_play(world),
            Replaces::Itself => {
                let level =
                    world.resource::<Levels>().loaded.iter().find(|level| level.path == path);
                let entities = level.into_iter().flat_map(|level| level.entities.iter().copied());
                let left = Vec::from_iter(entities.filter(|&entity| Bevy::contains(world, entity)));
                if left.is_empty() {
                    continue;
                }
                left
            }
        };
        let Some(loaded) = load(world, name_of(&path), (&name_of(&file), bytes), old) else {
            continue;
        };
        watch(world, path, file, &loaded.entities);
        world.trigger(loaded);
    }
}

fn watch(
    world: &mut World,
    path: AssetPath<'static>,
    file: AssetPath<'static>,
    entities: &[Entity],
) {
    let server = world.resource::<AssetServer>().clone();
    if server.watching_for_changes()
        && world.resource::<Content>().project.packed_scene(&name_of(&file)).is_none()
    {
        // Before the old handle goes, so that the file stays loaded.
        let level = Level { watched: server.load(file), path, entities: entities.to_vec() };
        let mut levels = std::mem::take(&mut world.resource_mut::<Levels>().loaded);
        levels.retain(|old| {
            old.path != level.path
                && old.entities.iter().any(|&entity| Bevy::contains(world, entity))
        });
        levels.push(level);
        world.resource_mut::<Levels>().loaded = levels;
    }
}

/// A level whose file has changed is loaded again, in place of what is left of it.
pub(crate) fn note_changes(
    mut events: MessageReader<'_, '_, AssetEvent<Watched>>,
    levels: Res<'_, Levels>,
    server: Res<'_, AssetServer>,
    mut commands: Commands<'_, '_>,
) {
    let changed = changed_files(&mut events, &server);
    for level in levels
        .loaded
        .iter()
        .filter(|level| level.watched.path().is_some_and(|file| changed.contains(file)))
    {
        let path = level.path.clone();
        commands.queue(|world: &mut World| request_level(world, path, Replaces::Itself));
    }
}

/// The entities that a save has.
fn all_in_play(world: &World) -> Vec<Entity> {
    let mut all = Bevy::entities(world);
    all.retain(|&entity| !Annex::is_pooled::<Bevy>(world, entity));
    all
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

pub(crate) fn load_game(world: &mut World, path: PathBuf) {
    let action = Action::Load(path.clone());
    on_disk(world, action, move || {
        let bytes = Storage::Disk.read(&path).map(|bytes| bytes.into_owned());
        Box::new(move |world| {
            if let Some(loaded) = load(world, path.clone(), (&path, bytes), all_in_play(world)) {
                world.trigger(loaded);
            }
        })
    });
}

/// The world is encoded now, and the file is written later.
pub(crate) fn save(
    world: &mut World,
    path: PathBuf,
    way: impl for<'f> FnOnce(SceneSaver<'f, Bevy>) -> SceneSaver<'f, Bevy>,
) {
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
            Box::new(move |world| world.trigger(SceneSaved { path, warnings: saved.warnings }))
        }
        Err(diagnostics) => {
            log(diagnostics.iter());
            Box::new(move |world| world.trigger(Failed { action, diagnostics }))
        }
    });
}

fn on_disk(world: &mut World, action: Action, job: impl FnOnce() -> Outcome + Send + 'static) {
    if let Err(why) = world.resource_mut::<Disk>().start(job) {
        fail(world, action, Diagnostic::error(format!("cannot reach the disk: {why}")));
    }
}

pub(crate) fn take_from_disk(world: &mut World) {
    world.resource::<Disk>().take_done().into_iter().for_each(|outcome| outcome(world));
}
