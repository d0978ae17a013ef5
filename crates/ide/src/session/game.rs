//! A session whose level is a running game. The level only ever shows what the game has said: an edit is tried on it, taken
//! back, and sent to the game.

use super::{Folders, LevelFile, Session};
use crate::level::{Held, Level, Mirror, RESOURCES};
use foldhash::HashMap;
use muster_core::{EntityId, Schema, Value};
use muster_data::{__private::Storage, read_schema};
use muster_model::with_labels_of;
use muster_remote::__private::{
    Change, Client, ClientError, Edited, Follower, GameSchema, Id, LiveEntity, LiveMethod,
    LiveWorld, Look, read_value,
};
use muster_syntax::{Code, Diagnostic, Diagnostics};
use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
    time::{Duration, Instant},
};

/// The window waits for the game to make an edit, so it does not wait long.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub struct Game {
    follower: Follower,
    client: Client,
    types: Arc<GameSchema>,
    world: LiveWorld,
    mirror: Mirror,
    /// The [`Session::content_version`] that the level's rows were made with.
    content_version: Option<u64>,
    /// Why it does not answer just now.
    absence: Option<ClientError>,
    /// For each entity that has been edited, the count of that edit. A look from before that says nothing new of it.
    edited: HashMap<EntityId, u64>,
    /// The game's ids for the entities that the last edit has made.
    aliases: HashMap<EntityId, EntityId>,
    /// Added to each gesture, so that it is not another editor's.
    gestures: u64,
}

impl Game {
    pub fn address(&self) -> &str {
        self.client.address()
    }

    pub fn is_running(&self) -> bool {
        self.absence.is_none()
    }

    pub fn is_read_only(&self) -> bool {
        self.world.is_read_only
    }

    pub fn methods(&self, component: &str) -> &[LiveMethod] {
        self.types.methods.get(component).map_or(&[], Vec::as_slice)
    }

    pub fn entity(&self, id: EntityId) -> Option<&LiveEntity> {
        if id == RESOURCES {
            Some(&self.world.resources)
        } else {
            self.world.entities.get(&id).map(|one| &**one)
        }
    }

    /// What is to be said of it under the problems.
    pub(super) fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        let absence = self.absence.clone().map(|why| {
            Diagnostic::from(why).into_warning().with_help(
                "this is its world as it last was; the editor attaches again when it is back",
            )
        });
        let unknown = self.mirror.unknown.first().map(|name| {
            let more = Some(self.mirror.unknown.len() - 1).filter(|more| *more > 0).map(|more| format!(" and {more} more"));
            let message = format!("the project lacks the game's archetype `{name}`{}, so nothing can be written there", more.unwrap_or_default());
            Diagnostic::new(Code::UnknownArchetype, message).into_warning().with_help("name the game's assets folder with `--assets DIR`")
        });
        absence.into_iter().chain(unknown)
    }

    fn take_in(&mut self, Look { types, mut world, edits }: Look) {
        self.edited.retain(|_, count| *count > edits);
        for id in self.edited.keys() {
            match self.world.entities.get(id) {
                _ if *id == RESOURCES => world.resources = Arc::clone(&self.world.resources),
                Some(newer) => _ = world.entities.insert(*id, Arc::clone(newer)),
                None => _ = world.entities.remove(id),
            }
        }
        (self.types, self.world, self.content_version) = (types, world, None);
    }

    fn note_edit(&mut self, changes: &[Change], touched: Option<LiveWorld>) {
        let count = self.follower.count_edit();
        let Some(touched) = touched else { return };
        let mut gone = Vec::from_iter(changes.iter().filter_map(|change| {
            if let Change::Despawn { entity } = change { Some(entity.0) } else { None }
        }));
        while let Some(id) = gone.pop() {
            gone.extend(
                self.world
                    .entities
                    .remove(&id)
                    .iter()
                    .flat_map(|one| &one.children)
                    .map(|child| child.0),
            );
            self.edited.insert(id, count);
        }
        self.edited.extend(touched.entities.keys().chain([&RESOURCES]).map(|id| (*id, count)));
        self.world.entities.extend(touched.entities);
        (self.world.resources, self.content_version) = (touched.resources, None);
    }
}

/// The game's schema. A game that is built without its labels gets those of the project's.
fn schema_of(types: &GameSchema, folders: &Folders) -> Schema {
    read_schema(folders.schema_file())
        .map_or_else(|_| Schema::clone(&types.schema), |own| with_labels_of(&own, &types.schema))
}

impl Session {
    /// Reads a project by the schema of a running game, of which `look` is the first. The folders need not be there.
    pub fn attach(folders: &Folders, follower: Follower, look: Look) -> Self {
        let recovery = Storage::Disk.recover(&folders.assets);
        let mut session =
            Self::with_schema(folders, None, &schema_of(&look.types, folders), recovery);
        session.game = Some(Game {
            client: follower.client.clone().patience(PATIENCE),
            gestures: RandomState::new().hash_one(0) >> 16,
            types: look.types,
            world: look.world,
            mirror: Mirror::default(),
            content_version: None,
            absence: None,
            edited: HashMap::default(),
            aliases: HashMap::default(),
            follower,
        });
        session.show_game();
        session
    }

    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }

    /// For each frame. Returns a line that says what happened, if the game has gone or come back.
    pub fn follow_game(&mut self) -> Option<String> {
        let (game, start) = (self.game.as_mut()?, Instant::now());
        let (look, mut news) = (game.follower.take(), None);
        let has_looked = look.is_some();
        match look {
            Some(Ok(look)) => {
                let is_new_run = look.world.run != game.world.run;
                if game.absence.take().is_some() || is_new_run {
                    news = Some(if is_new_run {
                        "The game has been restarted"
                    } else {
                        "The game answers again"
                    });
                }
                if is_new_run {
                    (game.mirror, game.edited, game.aliases) = Default::default();
                }
                game.take_in(look);
                if is_new_run {
                    self.start_afresh();
                }
            }
            Some(Err(why)) => {
                news = game.absence.replace(why).is_none().then_some("The game does not answer")
            }
            None => {}
        }
        self.problems_version += u64::from(news.is_some());
        self.show_game();
        self.game
            .iter()
            .filter(|_| has_looked)
            .for_each(|game| game.follower.report_cost(start.elapsed()));
        news.map(String::from)
    }

    /// For a new run, which may have other components. The drafts stay.
    fn start_afresh(&mut self) {
        let Some(schema) = self.game.as_ref().map(|game| schema_of(&game.types, &self.folders))
        else {
            return;
        };
        let mut engine = Arc::clone(self.level.engine());
        if schema != *self.project.schema() {
            let (project, library);
            (project, library, engine) = self.read_by(&schema);
            self.take_project(project, library);
        }
        self.history.forget_game();
        self.show(Level::empty(&self.library, &engine), LevelFile::default(), true);
    }

    /// Brings the level up to date with the game's world, and with the archetypes.
    pub(super) fn show_game(&mut self) {
        let Some(game) = &mut self.game else { return };
        if game.content_version.replace(self.content_version) != game.content_version {
            let unknown = game.mirror.unknown.clone();
            self.level.mirror(&mut game.mirror, &game.world);
            self.problems_version += u64::from(unknown != game.mirror.unknown);
        }
    }

    /// Has the game make changes, as one step of undo or as a part of a gesture's.
    pub(super) fn ask_game(
        &mut self,
        label: &str,
        gesture: Option<u64>,
        changes: &[Change],
    ) -> Result<Edited, Diagnostics> {
        let Some(game) = self.game.as_mut().filter(|_| !changes.is_empty()) else {
            return Ok(Edited::default());
        };
        game.absence.clone().map_or(Ok(()), |why| Err(Diagnostic::from(why)))?;
        let numbered = gesture.map(|gesture| game.gestures + gesture);
        let outcome = game.client.edit(&game.types, changes, Some(label), numbered);
        if let Err(why @ ClientError::NoAnswer(_)) = &outcome {
            // Further edits are refused at once, until a look shows that the game is there, and what it has made of this one.
            game.absence = Some(why.clone());
            game.follower.count_edit();
            self.problems_version += 1;
        }
        let mut edited = outcome.map_err(Diagnostic::from)?;
        game.note_edit(changes, edited.touched.take());
        game.aliases = std::mem::take(&mut edited.aliases);
        edited.step.into_iter().for_each(|step| self.push_step_of_game(label, gesture, step));
        self.show_game();
        Ok(edited)
    }

    /// Has the game take back a step, or make it again.
    pub(super) fn step_in_game(&mut self, redo: bool, step: u64) -> Result<(), Diagnostic> {
        let Some(game) = &self.game else { return Ok(()) };
        game.absence.clone().map_or(Ok(()), Err)?;
        game.client.step(redo, game.types.run, Some(step))?;
        game.follower.count_edit();
        Ok(())
    }

    /// The id that the game has given to an entity that the last edit made; any other id is itself.
    pub fn id_in_game(&self, id: EntityId) -> EntityId {
        self.game.as_ref().and_then(|game| game.aliases.get(&id)).copied().unwrap_or(id)
    }

    /// Has the game clone entities, which also copies what no edit could set. Returns the clones.
    pub fn duplicate_in_game(&mut self, ids: &[EntityId]) -> Result<Vec<EntityId>, Diagnostics> {
        let tops = self.level.tops(ids);
        let all = self.level.descend(tops.clone(), |_| true);
        let is_partial = all
            .iter()
            .filter_map(|(id, _)| self.game()?.entity(*id))
            .any(|one| !one.unregistered.is_empty());
        let edited = self.ask_game(
            "duplicate",
            None,
            &Vec::from_iter(tops.into_iter().map(|id| Change::Duplicate { entity: Id(id) })),
        )?;
        let lost = || {
            Diagnostic::new(Code::LostData, "the copy lacks the components that are not registered")
                .into_warning()
        };
        self.notices = Vec::from_iter(is_partial.then(lost));
        Ok(edited.spawned.into_iter().map(|id| id.0).collect())
    }

    /// Calls a method on each of some entities. Returns the first result.
    pub fn call_in_game(
        &mut self,
        ids: &[EntityId],
        component: &str,
        method: &str,
        args: &[Value],
    ) -> Result<Option<Value>, Diagnostics> {
        let Some(types) = self.game.as_ref().map(|game| Arc::clone(&game.types)) else {
            return Ok(None);
        };
        let Some(known) =
            types.methods.get(component).into_iter().flatten().find(|known| known.name == method)
        else {
            return Ok(None);
        };
        let call = |&id: &EntityId| Change::Call {
            entity: (id != RESOURCES).then_some(Id(id)),
            component: component.into(),
            method: method.into(),
            args: known.spell(&types.schema, args),
            texts: None,
        };
        let edited = self.ask_game(
            &format!("call {component}.{method}"),
            None,
            &Vec::from_iter(ids.iter().map(call)),
        )?;
        Ok(edited
            .returned
            .first()
            .map(|json| read_value(&types.schema, &known.returns, json))
            .transpose()?)
    }

    /// A component as an inspector shows it. A game has said what its computed fields are.
    pub fn shown_value(&self, id: EntityId, held: &Held) -> Arc<Value> {
        let live = self.game().and_then(|game| {
            game.entity(id)?.values.iter().find(|(index, _)| *index == held.index)
        });
        live.map_or_else(|| self.level.shown_value(held), |(_, value)| Arc::clone(value))
    }
}
