//! The methods, by name. They run on the game's thread.

mod applying;
mod provenance;
mod reading;
pub(crate) mod scan;
pub(crate) mod watch;
mod writing;

use crate::{
    json::Json,
    limits::LISTED,
    options::Options,
    rpc::{self, Call, RpcError, code, params},
    spelling::Id,
    types::{Catalog, bevy_schema, full_schema},
};
use muster_core::{Adapter, ComponentFactory, Error, Schema};
use muster_data::{Format, Library, SceneSaver};
use muster_runtime::History;
use scan::Scan;
use serde::Deserialize;
use serde_json::{Map, json};
use std::{
    hash::{BuildHasher, RandomState},
    net::SocketAddr,
    sync::OnceLock,
};
use watch::Watch;

/// The version of Bevy whose protocol this is. Clients choose their method names by it.
const BEVY_VERSION: &str = "0.20.1";

const READING: [&str; 14] = [
    "world.get_components",
    "world.query",
    "world.list_components",
    "world.get_components+watch",
    "world.list_components+watch",
    "world.list_resources",
    "world.get_resources",
    "registry.schema",
    "rpc.discover",
    "muster.schema",
    "muster.entities",
    "muster.list_archetypes",
    "muster.provenance",
    "muster.save",
];

const WRITING: [&str; 14] = [
    "world.spawn_entity",
    "world.despawn_entity",
    "world.insert_components",
    "world.remove_components",
    "world.mutate_components",
    "world.reparent_entities",
    "world.insert_resources",
    "world.remove_resources",
    "world.mutate_resources",
    "muster.spawn_archetype",
    "muster.call",
    "muster.edit",
    "muster.undo",
    "muster.redo",
];

pub enum Answer<A: Adapter> {
    Value(Json),
    Scan(Scan<A>),
    Watch(Watch<A>),
}

pub type Outcome<T = Json> = Result<T, RpcError>;

pub struct Methods<A: Adapter> {
    factory: ComponentFactory<A>,
    catalog: Catalog,
    /// All clients share it.
    history: History<A>,
    /// That of the last step, if a client may add to it.
    gesture: Option<u64>,
    address: SocketAddr,
    is_read_only: bool,
    /// Tells this run of the game from the next, in which the same numbers are other entities.
    run: u32,
    bevy_schema: OnceLock<Map<String, Json>>,
}

impl<A: Adapter> Methods<A> {
    pub fn new(factory: &ComponentFactory<A>, options: &Options) -> Self {
        Self {
            factory: factory.clone(),
            catalog: Catalog::new(factory.registry()),
            // A client must be able to despawn any entity. The step's label says what undo will lack.
            history: History::new(factory).dropping_unregistered(),
            gesture: None,
            address: options.address,
            is_read_only: options.is_read_only,
            run: RandomState::new().hash_one(0) as u32,
            bevy_schema: OnceLock::new(),
        }
    }

    fn schema(&self) -> &'static Schema {
        self.catalog.registry.schema()
    }

    pub fn call(
        &mut self,
        world: &mut A::World,
        archetypes: Option<&Library>,
        call: Call,
    ) -> Outcome<Answer<A>> {
        let (method, given) = (&*call.method, call.params);
        if self.is_read_only && WRITING.contains(&method) {
            return Err(RpcError::new(
                code::READ_ONLY,
                format!("the game is served read-only, so `{method}` is refused"),
            ));
        }
        let result = match method {
            "world.query" => return self.query(world, params(given)?).map(Answer::Scan),
            "muster.entities" => return self.entities(world, params(given)?).map(Answer::Scan),
            "world.get_components+watch" => {
                return self.watch_values(world, params(given)?).map(Answer::Watch);
            }
            "world.list_components+watch" => {
                return self.watch_list(world, params(given)?).map(Answer::Watch);
            }
            "world.get_components" => self.get_components(world, params(given)?),
            "world.list_components" => self.list_components(world, params(given)?),
            "world.list_resources" => Ok(self.sorted_paths(self.catalog.all(true)).into()),
            "world.get_resources" => self.get_resource(world, params(given)?),
            "world.spawn_entity" => self.spawn_entity(world, params(given)?),
            "world.despawn_entity" => self.despawn_entity(world, params(given)?),
            "world.insert_components" => self.insert_components(world, params(given)?),
            "world.remove_components" => self.remove_components(world, params(given)?),
            "world.mutate_components" => self.mutate_component(world, params(given)?),
            "world.reparent_entities" => self.reparent_entities(world, params(given)?),
            "world.insert_resources" => self.insert_resource(world, params(given)?),
            "world.remove_resources" => self.remove_resource(world, params(given)?),
            "world.mutate_resources" => self.mutate_resource(world, params(given)?),
            "registry.schema" => Ok(self.registry_schema(&params(given)?)),
            "rpc.discover" => Ok(self.discover()),
            "muster.schema" => params(given)
                .and_then(|Nothing {}| full_schema::describe_all(&self.catalog, self.run)),
            "muster.list_archetypes" => params(given).map(|Nothing {}| list_archetypes(archetypes)),
            "muster.provenance" => self.provenance(world, archetypes, params(given)?),
            "muster.save" => self.save(world, params(given)?),
            "muster.spawn_archetype" => self.spawn_archetype(world, archetypes, params(given)?),
            "muster.call" => self.call_method(world, params(given)?),
            "muster.edit" => self.edit(world, archetypes, params(given)?),
            "muster.undo" | "muster.redo" => {
                self.step(world, method == "muster.redo", params(given)?)
            }
            "world.trigger_event" | "world.write_message" | "world.observe+watch" => {
                let message = format!(
                    "Muster reflects no events or messages, so it has no `{method}`; `muster.call` calls a component's method"
                );
                Err(RpcError::new(code::RESOURCE, message))
            }
            "schedule.list" | "schedule.graph" => Err(RpcError::new(
                code::RESOURCE,
                format!("Muster knows no systems or schedules, so it has no `{method}`"),
            )),
            _ => {
                let unknown = Error::unknown("method", method, READING.into_iter().chain(WRITING));
                Err(RpcError::new(code::UNKNOWN_METHOD, unknown.to_string()))
            }
        };
        result.map(Answer::Value)
    }

    fn discover(&self) -> Json {
        let methods = READING.iter().chain(WRITING.iter().filter(|_| !self.is_read_only));
        json!({
            "openrpc": "1.3.2",
            "info": { "title": "Bevy Remote Protocol", "version": BEVY_VERSION, "x-muster": env!("CARGO_PKG_VERSION") },
            "methods": Vec::from_iter(methods.map(|name| json!({ "name": name, "params": [] }))),
            "servers": [{ "name": "Muster", "url": self.address.to_string() }],
        })
    }

    fn registry_schema(&self, filter: &bevy_schema::Filter) -> Json {
        let all = self
            .bevy_schema
            .get_or_init(|| bevy_schema::describe_all(&self.catalog, &self.factory));
        all.iter()
            .filter(|(_, entry)| filter.passes(entry))
            .map(|(path, entry)| (path, entry.clone()))
            .collect()
    }

    fn refuse_other_run(&self, run: Option<u32>) -> Outcome<()> {
        let message = "this was meant for an earlier run of the game, in which the same numbers were other entities";
        run.is_none_or(|run| run == self.run)
            .then_some(())
            .ok_or_else(|| RpcError::new(code::REFUSED, message))
    }

    fn step(&mut self, world: &mut A::World, is_redo: bool, Which { run, step }: Which) -> Outcome {
        self.refuse_other_run(run)?;
        let label = if is_redo { self.history.next_redo() } else { self.history.next_undo() }
            .map(String::from);
        if step.is_some() && step != self.history.next_step_id(is_redo) {
            let next = label.map_or("there is none".into(), |label| format!("that is `{label}`"));
            return Err(RpcError::new(
                code::REFUSED,
                format!(
                    "this is no longer the game's next step, as another client has been at work: {next}"
                ),
            ));
        }
        let outcome = if is_redo { self.history.redo(world) } else { self.history.undo(world) };
        outcome.map_err(|why| {
            let label = label.as_deref().unwrap_or_default();
            RpcError::new(
                code::REFUSED,
                format!("the game has gone on since `{label}`, so that step is dropped: {why}"),
            )
        })?;
        Ok(json!({ "label": label }))
    }

    /// The scene goes to the client, which may write it to a file of its own.
    fn save(&self, world: &A::World, Save { format, way, entities }: Save) -> Outcome {
        let unknown = || {
            bad_params(format!("there is no format `{format}`; there are ron, json, toml and bin"))
        };
        let format = Format::of_path(format!("scene.{format}")).ok_or_else(unknown)?;
        let mut saver = SceneSaver::new(&self.factory);
        saver = match way {
            Way::Whole => saver,
            Way::Level => saver.as_level(),
            Way::Game => saver.as_game(),
        };
        if let Some(entities) = entities {
            saver = saver.only(all_alive::<A>(world, &entities)?);
        }
        let saved = saver.save(world, format).map_err(|why| RpcError::of_diagnostics(&why))?;
        let warnings = Vec::from_iter(saved.warnings.iter().map(rpc::one_line));
        Ok(match String::from_utf8(saved.bytes) {
            Ok(text) => json!({ "text": text, "warnings": warnings }),
            Err(other) => json!({ "bytes": other.into_bytes(), "warnings": warnings }),
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Nothing {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Which {
    step: Option<u64>,
    run: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Save {
    #[serde(default = "usual_format")]
    format: String,
    #[serde(default, rename = "as")]
    way: Way,
    entities: Option<Vec<Id>>,
}

fn usual_format() -> String {
    Format::Ron.extension().into()
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Way {
    #[default]
    Whole,
    Level,
    Game,
}

fn list_archetypes(archetypes: Option<&Library>) -> Json {
    let listed = archetypes.into_iter().flat_map(|library| library.graph().named());
    let spawnable = listed.filter(|own| own.kind.is_none() && !own.is_abstract);
    std::collections::BTreeSet::from_iter(spawnable.map(|own| &*own.name)).into_iter().collect()
}

fn bad_params(message: impl Into<String>) -> RpcError {
    RpcError::new(code::BAD_PARAMS, message)
}

/// A list that a request has, if that is not too long.
fn within_limit<T>(list: &[T]) -> Outcome<&[T]> {
    let message =
        || format!("a request lists at most {LISTED} types, entities or edits, not {}", list.len());
    (list.len() <= LISTED).then_some(list).ok_or_else(|| RpcError::new(code::LIMIT, message()))
}

fn alive<A: Adapter>(world: &A::World, id: Id) -> Outcome<A::Entity> {
    let entity = A::entity(id.0).filter(|&entity| A::contains(world, entity));
    entity.ok_or_else(|| RpcError::new(code::NO_ENTITY, format!("there is no entity {id}")))
}

fn all_alive<A: Adapter>(world: &A::World, ids: &[Id]) -> Outcome<Vec<A::Entity>> {
    within_limit(ids)?.iter().map(|&id| alive::<A>(world, id)).collect()
}

fn id_of<A: Adapter>(entity: A::Entity) -> Id {
    Id(A::id(entity))
}
