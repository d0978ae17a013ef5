//! Reading the content at the start, and again when Bevy's file watcher sees a change.

mod shelf;

pub(crate) use shelf::Places;

use crate::{
    content::Content,
    events::{ContentLoaded, log, tell},
    handles::loader,
    waiting::run_waiting,
};
use bevy_asset::{
    Asset, AssetEvent, AssetLoader, AssetPath, AssetServer, Handle, LoadContext, io::Reader,
};
// The standard one panics on the web.
use bevy_ecs::prelude::*;
use bevy_platform::time::Instant;
use bevy_reflect::TypePath;
use bevy_tasks::{IoTaskPool, Task, futures::check_ready};
use muster_bevy::Bevy;
use muster_core::ComponentFactory;
use muster_runtime::LiveArchetypes;
use muster_syntax::{Diagnostic, Diagnostics};
use shelf::{Changes, Shelf};
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

/// Bevy reports a change only of a file that is loaded. This is such a file, with nothing in it.
#[derive(Asset, TypePath)]
pub(crate) struct Watched;

/// It claims no extension, so other loaders of `.ron` files are not disturbed.
#[derive(TypePath)]
pub(crate) struct WatchedLoader;

impl AssetLoader for WatchedLoader {
    type Asset = Watched;
    type Settings = ();
    type Error = std::convert::Infallible;

    async fn load(
        &self,
        _: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> Result<Watched, Self::Error> {
        Ok(Watched)
    }
}

/// The files that have changed since this system last looked.
pub(crate) fn changed_files(
    events: &mut MessageReader<'_, '_, AssetEvent<Watched>>,
    server: &AssetServer,
) -> Vec<AssetPath<'static>> {
    let changed = |event: &AssetEvent<Watched>| match event {
        AssetEvent::Modified { id } => Some(server.get_path(*id)?.into_owned()),
        _ => None,
    };
    events.read().filter_map(changed).collect()
}

/// What a task has read.
struct Read {
    shelf: Shelf,
    /// The first also compiles it.
    first: Option<LiveArchetypes<Bevy>>,
    has_news: bool,
    took: Duration,
}

#[derive(Resource)]
pub(crate) struct Reading {
    server: AssetServer,
    places: Places,
    factory: ComponentFactory<Bevy>,
    /// One of these two is there, after the first frame.
    task: Option<Task<Read>>,
    shelf: Option<Shelf>,
    changes: Changes,
    watched: HashMap<AssetPath<'static>, Handle<Watched>>,
    /// When to list the folders again, if files are watched. Bevy tells of new files only in a folder whose every file it
    /// has loaded, so Muster looks for them itself.
    next_listing: Option<Instant>,
    /// What is wrong, and is in the log already.
    logged: HashSet<String>,
}

impl Reading {
    pub fn new(server: AssetServer, places: Places, factory: ComponentFactory<Bevy>) -> Self {
        let (task, shelf, changes, watched, next_listing, logged) = Default::default();
        Self { server, places, factory, task, shelf, changes, watched, next_listing, logged }
    }

    /// Starts a task if there is something to read, and returns what one has read, if that is new.
    fn poll(&mut self) -> Option<Read> {
        self.changes.of_folders |=
            self.next_listing.take_if(|due| *due <= Instant::now()).is_some();
        let has_changes = self.changes.of_folders || !self.changes.files.is_empty();
        if self.task.is_none() && (self.shelf.is_none() || has_changes) {
            let (server, places, factory) =
                (self.server.clone(), self.places.clone(), self.factory.clone());
            let (shelf, changes) = (self.shelf.take(), std::mem::take(&mut self.changes));
            self.task = Some(IoTaskPool::get().spawn(async move {
                if let Some(mut shelf) = shelf {
                    let start = Instant::now();
                    let has_news =
                        shelf.update(&server, &places, factory.registry(), changes).await;
                    return Read { shelf, first: None, has_news, took: start.elapsed() };
                }
                let shelf = Shelf::read(&server, &places, factory.registry()).await;
                let first = Some(LiveArchetypes::new(shelf.project.clone(), &factory));
                Read { shelf, first, has_news: true, took: Duration::ZERO }
            }));
        }
        let read = check_ready(self.task.as_mut()?)?;
        self.task = None;
        if self.server.watching_for_changes() {
            // However many files there are, listing them takes at most a twentieth of one thread.
            self.next_listing = Some(Instant::now() + (read.took * 20).max(Duration::from_secs(1)));
        }
        if !read.has_news {
            self.shelf = Some(read.shelf);
            return None;
        }
        Some(read)
    }

    fn watch(&mut self, shelf: &Shelf) {
        if !self.server.watching_for_changes() {
            return;
        }
        let (mut old, server) = (std::mem::take(&mut self.watched), &self.server);
        for file in shelf.content() {
            let handle = old.remove(&file).unwrap_or_else(|| server.load(file.clone()));
            self.watched.insert(file, handle);
        }
    }

    /// Returns whether the problems are other than the last time.
    fn log_new(&mut self, diagnostics: &Diagnostics) -> bool {
        let earlier = std::mem::replace(
            &mut self.logged,
            diagnostics.iter().map(Diagnostic::to_string).collect(),
        );
        log(diagnostics.iter().filter(|one| !earlier.contains(&one.to_string())));
        earlier != self.logged
    }
}

pub(crate) fn note_changes(
    mut reading: ResMut<'_, Reading>,
    mut files: MessageReader<'_, '_, AssetEvent<Watched>>,
) {
    let Reading { server, watched, changes, .. } = &mut *reading;
    changes.files.extend(
        changed_files(&mut files, server).into_iter().filter(|file| watched.contains_key(file)),
    );
}

/// Puts what has been read into the world, and brings instances up to date.
pub(crate) fn take_in(world: &mut World) {
    let mut reading = world.resource_mut::<Reading>();
    let Some(Read { shelf, first, .. }) = reading.poll() else { return };
    reading.watch(&shelf);
    let (files_of_mods, asset_paths) =
        (shelf.files_of_mods(&reading.places), shelf.asset_paths(&reading.places).into());
    let (project, problems) = (shelf.project.clone(), Vec::from_iter(shelf.problems().cloned()));
    reading.shelf = Some(shelf);

    let is_first = first.is_some();
    let earlier = || Arc::into_inner(world.remove_resource::<Content>()?.live);
    let Some(mut live) = first.or_else(earlier) else { return };
    let (changed, gone) =
        if is_first { Default::default() } else { live.take_in(project.library().clone()) };
    if let Some(loader) = loader(world) {
        loader.set_mods(files_of_mods);
        live.bind_handles(loader);
    }
    let live = Arc::new(live);
    world.insert_resource(Content { live: Arc::clone(&live), project, asset_paths });
    let reloaded = live.refresh(world);
    let diagnostics =
        Diagnostics::from_iter(reloaded.diagnostics.into_iter().chain(gone).chain(problems));
    let has_other_problems = world.resource_mut::<Reading>().log_new(&diagnostics);
    if !changed.is_empty() {
        log::info!(target: "muster", "reloaded {}, with {} instances", changed.join(", "), reloaded.instances);
    }
    run_waiting(world);
    // A watcher may report one change twice.
    if is_first || has_other_problems || !changed.is_empty() {
        tell(world, ContentLoaded { changed, instances: reloaded.instances, diagnostics });
    }
}
