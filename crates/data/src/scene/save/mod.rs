//! [`SceneSaver`]: from a world to a file.

mod context;
mod ids;
mod instances;
mod level;
pub(crate) mod plain;
mod row_order;
mod selection;
mod tables;
pub(crate) mod update;
mod whole;

use super::write_scene;
use crate::{
    origin::Origin,
    storage::{Storage, write::Replaces},
};
use context::SaveContext;
use foldhash::HashSet;
use instances::Instances;
use muster_codec::{finish_scene, scene_writer, write_stored};
use muster_core::{Adapter, Annex, ComponentFactory, EntityId, Reflect, Value, ValueRef};
use muster_model::{Format, StoredScene, prune_children};
use muster_syntax::{Code, Diagnostic, Diagnostics, Dialect, Document, Location, SourceFile};
use std::{path::Path, sync::Arc};
use update::{Original, updated};

/// Saves a world, or chosen entities, as a scene. The same world always gives the same bytes.
///
/// Entities that wait in a pool are not part of the game, and are left out.
///
/// ```
/// # use muster::{Format, SceneLoader, SceneSaver, Hecs, hecs::World};
/// # use muster_components::*;
/// let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
/// world.spawn((Transform::default(),));
/// let saved = SceneSaver::new(&factory).save(&world, Format::Binary)?;
/// let loaded = SceneLoader::new(&factory).load(&mut world, &saved.bytes, Format::Binary)?;
/// assert!(saved.warnings.is_empty() && loaded.warnings.is_empty() && world.len() == 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct SceneSaver<'a, A: Adapter> {
    factory: &'a ComponentFactory<A>,
    roots: Option<Vec<A::Entity>>,
    compact: bool,
    way: Way,
    header: Option<Value>,
    original: Option<(Arc<SourceFile>, Vec<A::Entity>)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Way {
    Whole,
    Level,
    Game,
}

/// A saved scene.
#[derive(Debug)]
#[non_exhaustive]
pub struct Saved {
    /// The file's content.
    pub bytes: Vec<u8>,
    /// What could not be saved: components that are not registered, and references that leave the
    /// saved entities.
    pub warnings: Diagnostics,
    /// For a level whose entities came from no file: the id of each.
    new_ids: Vec<(EntityId, u64)>,
    /// It is a level that has been saved into no text.
    is_new_level: bool,
}

impl Saved {
    /// Makes the entities of a level that was saved for the first time keep their ids, as if they had been loaded.
    #[doc(hidden)]
    pub fn keep_ids<A: Adapter>(&self, world: &mut A::World) {
        let origin = Arc::new(Origin::default());
        origin.links().given.extend(self.new_ids.iter().copied());
        for entity in self.new_ids.iter().filter_map(|(entity, _)| A::entity(*entity)) {
            if A::contains(world, entity) {
                Annex::change::<A>(world, entity, |annex| annex.share_note(Arc::clone(&origin)));
            }
        }
    }

    /// The part of [`SceneSaver::save_file`] that needs no world.
    #[doc(hidden)]
    pub fn into_file(mut self, path: &Path) -> Result<Self, Diagnostics> {
        if let Some(dialect) = Format::required(path)?.dialect().filter(|_| self.is_new_level)
            && let Ok(old) = Storage::Disk.read_text(path)
        {
            let help =
                "no entity of this file is left; `keeping_comments` saves into its text even so";
            self.warnings =
                self.warnings.into_iter().chain(lost_comments(&old, dialect, help)).collect();
        }
        self.write(path).map(|()| self)
    }

    /// Writes the bytes to a file, as [`SceneSaver::save_file`] does: for a caller that looks at the
    /// warnings first.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Diagnostics> {
        Ok(write_scene(path.as_ref(), &self.bytes, Replaces::Anything)?)
    }
}

impl<'a, A: Adapter> SceneSaver<'a, A> {
    /// A saver of the whole world, with every serialized field of every entity.
    pub fn new(factory: &'a ComponentFactory<A>) -> Self {
        Self { factory, roots: None, compact: false, way: Way::Whole, header: None, original: None }
    }

    /// Saves only these entities, with their descendants.
    #[must_use]
    pub fn only(self, entities: impl IntoIterator<Item = A::Entity>) -> Self {
        Self { roots: Some(entities.into_iter().collect()), ..self }
    }

    /// Writes RON and JSON with no line breaks.
    #[must_use]
    pub fn compact(self) -> Self {
        Self { compact: true, ..self }
    }

    /// Writes an entity that came from an archetype as that archetype plus its overrides, so that a
    /// later change to the archetype reaches the file. For levels; a saved game takes [`as_game`](Self::as_game).
    ///
    /// Entities that were loaded keep their ids. In the format that they were loaded from, the file's text changes
    /// only where they differ from it.
    #[must_use]
    pub fn as_level(self) -> Self {
        Self { way: Way::Level, ..self }
    }

    /// Writes every serialized field, and the archetype that each instance came from. A load with today's archetypes
    /// keeps the state, and takes from those the `archetype_only` and unsaved fields, new components and new
    /// children. What the game has removed stays removed.
    #[must_use]
    pub fn as_game(self) -> Self {
        Self { way: Way::Game, ..self }
    }

    /// Gives the save a header of the game's own, such as a slot's name and the time played, which
    /// [`read_header`](crate::read_header) reads without the rest. It is any reflected value that holds no entity.
    #[must_use]
    pub fn header<T: Reflect<M>, M>(self, header: &T) -> Self {
        Self { header: Some(ValueRef::new(header).to_saved_value()), ..self }
    }

    /// Saves into the text of the file that the world was loaded from, which keeps its comments and layout: `bytes`
    /// is what that held, and `entities` is [`Loaded::entities`](crate::Loaded::entities). Each comment that cannot
    /// be kept, as in another format, is a warning. [`as_level`](Self::as_level) needs this only for that warning,
    /// and for a file none of whose entities is left.
    #[must_use]
    pub fn keeping_comments(self, path: &Path, bytes: &[u8], entities: Vec<A::Entity>) -> Self {
        Self {
            original: SourceFile::decode(path, bytes.into()).ok().map(|file| (file, entities)),
            ..self
        }
    }

    /// Saves to memory. It fails if a chosen entity is dead, or a value cannot be stored.
    pub fn save(&self, world: &A::World, format: Format) -> Result<Saved, Diagnostics> {
        let mut context = SaveContext::new(self.factory, world, self.roots.as_deref())?;
        let main = (self.way == Way::Level).then(|| context.main_origin()).flatten();
        let instances =
            (self.way != Way::Whole).then(|| Instances::of(&context, self.way == Way::Game));
        match instances
            .as_ref()
            .filter(|_| self.way == Way::Level && (main.is_some() || self.original.is_some()))
        {
            Some(instances) => context.keep_ids(main.as_ref(), instances),
            None => context.count_off(),
        }
        context.name_outsiders(main.as_ref());
        let mut scene =
            StoredScene { head: context.head(self.header.clone())?, entities: Vec::new() };
        let (original, mut partly_listed) =
            (self.original(&context, main.as_ref()), HashSet::default());
        match &instances {
            Some(instances) if self.way == Way::Level => {
                scene.entities = level::entities(&mut context, instances)?;
                partly_listed = prune(&mut scene, &context, main.as_ref());
                scene.settle_format(self.factory.registry().schema());
            }
            Some(game) => {
                scene.head.is_beyond_1 |=
                    (0..context.saved.order.len()).any(|place| game.is_placed(place))
            }
            None => {}
        }

        let mut writer =
            scene_writer(format, self.factory.registry().schema(), &scene.head, self.compact)?;
        match self.way {
            Way::Level => write_stored(&mut *writer, &scene.entities)?,
            Way::Whole | Way::Game => whole::write(&mut context, instances.as_ref(), &mut *writer)?,
        }
        let (mut bytes, too_large) = finish_scene(writer);
        let mut lost = Vec::from_iter(too_large.map(Diagnostic::into_warning));
        if let Some(original) = original {
            let scene = (self.way == Way::Level).then_some(scene);
            lost.extend(self.update(&original, scene, &partly_listed, (&mut bytes, format)));
        }
        let places = context
            .saved
            .order
            .iter()
            .enumerate()
            .filter(|_| self.way == Way::Level && main.is_none());
        let new_ids =
            places.map(|(place, (entity, _))| (A::id(*entity), context.id(place))).collect();
        let is_new_level = self.way == Way::Level && main.is_none() && self.original.is_none();
        Ok(Saved {
            bytes,
            warnings: context.finish().into_iter().chain(lost).collect(),
            new_ids,
            is_new_level,
        })
    }

    /// The text that was given; or else that of the `main` origin, unless only a part of that is being saved.
    fn original(
        &self,
        context: &SaveContext<'_, A>,
        main: Option<&Arc<Origin>>,
    ) -> Option<Original> {
        let id_of = |entity: EntityId| Some(context.id(context.place_of(entity)?));
        if let Some((file, entities)) = &self.original {
            let dialect =
                Format::of_path(&file.path).map_or(Some(Dialect::Ron), Format::dialect)?;
            let ids = entities.iter().map(|&entity| id_of(A::id(entity))).collect();
            return Some(Original { file: Arc::clone(file), dialect, ids });
        }
        let (origin, (file, dialect)) = (main?, main?.text.clone()?);
        let mut ids = vec![None; origin.ids.len()];
        for (&entity, &row) in origin.links().rows().iter() {
            ids[row] = id_of(entity);
            let is_alive =
                || A::entity(entity).is_some_and(|entity| A::contains(context.world, entity));
            (ids[row].is_some() || self.roots.is_none() || !is_alive()).then_some(())?;
        }
        Some(Original { file, dialect, ids })
    }

    /// Replaces what a save has written by the original text, brought up to date. Returns what is lost of that.
    fn update(
        &self,
        original: &Original,
        level: Option<StoredScene>,
        partly_listed: &HashSet<u64>,
        (bytes, format): (&mut Vec<u8>, Format),
    ) -> Vec<Diagnostic> {
        let (registry, file) = (self.factory.registry(), &original.file);
        let is_same_form = format.dialect() == Some(original.dialect) && !self.compact;
        let scene = is_same_form
            .then(|| level.or_else(|| update::read_back(bytes, original.dialect, registry)))
            .flatten();
        let types = (registry.schema(), Some(registry));
        if let Some(new) =
            scene.and_then(|scene| updated(original, format, scene, partly_listed, types))
        {
            *bytes = file.encode(&new.text);
            return new.warnings();
        }
        // A save in another form leaves the original file as it is.
        let may_lose = is_same_form || self.original.is_some();
        let help = "comments are kept within one format, unless the save is compact, the file has a NUL or U+0001, or its TOML has no `[[entities]]`";
        Vec::from_iter(may_lose.then(|| lost_comments(file, original.dialect, help)).flatten())
    }

    /// Saves to a file in the format of its extension. A crash or a full disk leaves the old file.
    pub fn save_file(
        &self,
        world: &A::World,
        path: impl AsRef<Path>,
    ) -> Result<Saved, Diagnostics> {
        self.save(world, Format::required(path.as_ref())?)?.into_file(path.as_ref())
    }
}

/// The warning for a text whose comments a save does not have, if it has any.
fn lost_comments(file: &Arc<SourceFile>, dialect: Dialect, help: &str) -> Option<Diagnostic> {
    let first =
        file.text.contains(['/', '#']).then(|| Document::of(file, dialect).first_comment)??;
    let warning =
        Diagnostic::new(Code::LostData, "the comments of this scene are not saved").into_warning();
    Some(warning.at(Location::new(file, first)).with_help(help))
}

/// Leaves out the children that a level need not list, and returns the ids of their parents. Those that its file has
/// listed stay, with their ids.
fn prune<A: Adapter>(
    scene: &mut StoredScene,
    context: &SaveContext<'_, A>,
    main: Option<&Arc<Origin>>,
) -> HashSet<u64> {
    let mut needed = HashSet::from_iter(scene.head.names.keys().copied());
    for origin in main.into_iter().chain(&context.saved.with_unknown_data) {
        needed.extend(
            origin
                .links()
                .rows()
                .keys()
                .filter_map(|&entity| Some(context.id(context.place_of(entity)?))),
        );
    }
    prune_except(scene, needed)
}

fn prune_except(scene: &mut StoredScene, needed: HashSet<u64>) -> HashSet<u64> {
    let all = Vec::from_iter(scene.entities.iter().map(|(header, _)| (header.id, header.parent)));
    prune_children(scene, needed);
    let listed = HashSet::from_iter(scene.entities.iter().map(|(header, _)| header.id));
    all.into_iter()
        .filter(|(id, _)| !listed.contains(id))
        .filter_map(|(_, parent)| parent)
        .collect()
}
