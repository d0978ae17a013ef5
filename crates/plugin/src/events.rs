//! What the plugin tells the game, and Bevy's log.

use bevy_ecs::prelude::*;
use muster_syntax::{Diagnostic, Diagnostics};
use std::path::PathBuf;

/// The archetypes and records have been read, for the first time or after a change, and instances are up to date.
#[derive(Event, Debug, Clone)]
#[non_exhaustive]
pub struct ContentLoaded {
    /// After a change: the archetypes and records that differ.
    pub changed: Vec<String>,
    /// How many instances were brought up to date.
    pub instances: usize,
    /// What is wrong with the files now. An archetype with an error stays as it last was without one.
    pub diagnostics: Diagnostics,
}

/// An instance is complete, with its children.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct ArchetypeSpawned {
    /// Its root.
    pub entity: Entity,
}

/// A pool has handed out an instance.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct Acquired {
    /// Its root.
    pub entity: Entity,
}

/// A level or a saved game is in the world.
#[derive(Event, Debug, Clone)]
#[non_exhaustive]
pub struct SceneLoaded {
    /// The file, as it was asked for.
    pub path: PathBuf,
    /// The entities in the file's order, then the children that its archetypes added.
    pub entities: Vec<Entity>,
    /// Unknown data, old names and versions, and the like.
    pub warnings: Diagnostics,
}

/// A save is on the disk.
#[derive(Event, Debug, Clone)]
#[non_exhaustive]
pub struct SceneSaved {
    /// The file, as it was asked for.
    pub path: PathBuf,
    /// What could not be saved.
    pub warnings: Diagnostics,
}

/// Something was not done. It is in Bevy's log too.
#[derive(Event, Debug, Clone)]
#[non_exhaustive]
pub struct Failed {
    /// What it was.
    pub action: Action,
    /// Why, with the file and the line if a file is the cause.
    pub diagnostics: Diagnostics,
}

/// What [`Failed`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Spawning the archetype of this name. The entity stays, with what the game has put on it.
    Spawn(String, Entity),
    /// Making the pool of this archetype, or acquiring from it.
    Acquire(String),
    /// Releasing this entity.
    Release(Entity),
    /// Loading this file. The world is as it was.
    Load(PathBuf),
    /// Saving this file, which is as it was.
    Save(PathBuf),
    /// Replicating: with this peer, or with all.
    Replicate(Option<u64>),
    /// Starting the remote server. The game goes on without it.
    Serve,
}

pub(crate) fn log<'d>(diagnostics: impl IntoIterator<Item = &'d Diagnostic>) {
    for one in diagnostics {
        let level = if one.is_error() { log::Level::Error } else { log::Level::Warn };
        log::log!(target: "muster", level, "{}", one.to_string().trim_end());
    }
}

pub(crate) fn fail(world: &mut World, action: Action, why: impl Into<Diagnostics>) {
    let diagnostics = why.into();
    log(diagnostics.iter());
    tell(world, Failed { action, diagnostics });
}

/// Triggers an event, and applies the commands of its observers before the plugin goes on.
pub(crate) fn tell<'a>(world: &mut World, event: impl Event<Trigger<'a>: Default>) {
    world.trigger(event);
    world.flush();
}
