//! The resources that a game's systems read.

use bevy_ecs::prelude::*;
use muster_bevy::Bevy;
use muster_core::ComponentFactory;
use muster_data::{Diagnostics, Library, Prefab, Prefabs, Project};
use muster_runtime::LiveArchetypes;
use std::{ops::Deref, sync::Arc};

/// The plugin's [`ComponentFactory`], for reaching components by name. Clone it to use it with a `&mut World`.
#[derive(Resource, Debug, Clone)]
pub struct Factory(pub(crate) ComponentFactory<Bevy>);

impl Factory {
    /// Has saves leave out `T` and all that it requires, for a plugin that puts those on the game's entities.
    #[doc(hidden)]
    pub fn ignore_with_required<T: Component>(world: &mut World) {
        let id = world.register_component::<T>();
        let components = world.components();
        let required = components
            .get_info(id)
            .into_iter()
            .flat_map(|info| info.required_components().iter_ids());
        let types = Vec::from_iter(
            required.chain([id]).filter_map(|id| components.get_info(id)?.type_id()),
        );
        if let Some(mut factory) = world.get_resource_mut::<Self>() {
            factory.0 = factory.0.clone().ignoring_all(types);
        }
    }
}

impl Deref for Factory {
    type Target = ComponentFactory<Bevy>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// The game's archetypes and records, as [`Prefabs`]: `content.record::<Recipe>("Bread")`.
///
/// The world has it once they have been read, a few frames after the start. A system takes an `If<Res<Content>>`, or waits
/// for [`ContentLoaded`](crate::ContentLoaded). It counts as changed after each reload.
#[derive(Resource, Debug)]
pub struct Content {
    /// Shared while the plugin works on the world, so that observers find this resource meanwhile.
    pub(crate) live: Arc<LiveArchetypes<Bevy>>,
    pub(crate) project: Project,
    pub(crate) asset_paths: Arc<[String]>,
}

impl Content {
    /// The archetypes and records as data, for a `SceneLoader` or a `Protocol` of your own.
    pub fn library(&self) -> &Library {
        self.live.library()
    }

    /// For an archetype that has errors, those are the answer.
    fn prefab(&self, name: &str, factory: &Factory) -> Result<Prefab<Bevy>, Diagnostics> {
        match self.get(name) {
            Ok(prefab) => Ok(prefab.clone()),
            Err(_) if self.library().path_of(name).is_some() => {
                Ok(Prefab::new(factory, self.library().get(name)?)?)
            }
            Err(unknown) => Err(unknown.into()),
        }
    }

    /// The files that they were read from, for an inspector's pickers.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The paths of the game's and its mods' files, sorted. A game that reads a pack has only those of its mods.
    #[doc(hidden)]
    pub fn asset_paths(&self) -> &Arc<[String]> {
        &self.asset_paths
    }
}

impl Deref for Content {
    type Target = Prefabs<Bevy>;

    fn deref(&self) -> &Self::Target {
        self.live.prefabs()
    }
}

pub(crate) fn prefab(world: &World, name: &str) -> Result<Prefab<Bevy>, Diagnostics> {
    world.resource::<Content>().prefab(name, world.resource())
}
