//! A running game's schema and world, as plain data.
#![allow(missing_docs, reason = "public only for Muster's own tools")]

use super::{Client, ClientError};
use crate::{
    change::Change,
    json::Json,
    spelling::{Id, Spelt, read_value},
};
use foldhash::HashMap;
use muster_core::{EntityId, FieldType, Schema, Value};
use muster_model::parse_schema;
use muster_syntax::SourceFile;
use serde::Deserialize;
use serde_json::{json, value::RawValue};
use std::{collections::BTreeMap, hash::BuildHasher, sync::Arc};

#[derive(Debug, Clone, PartialEq)]
pub struct GameSchema {
    /// The run of the game that it is from.
    pub run: u32,
    pub schema: Arc<Schema>,
    /// By the name of their type.
    pub methods: BTreeMap<String, Vec<LiveMethod>>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct LiveMethod {
    pub name: String,
    pub signature: String,
    pub display_name: String,
    pub tooltip: Option<String>,
    pub category: Option<String>,
    #[serde(default)]
    pub params: Vec<LiveParam>,
    #[serde(deserialize_with = "field_type")]
    pub returns: FieldType,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct LiveParam {
    pub name: String,
    #[serde(rename = "type", deserialize_with = "field_type")]
    pub ty: FieldType,
}

fn field_type<'de, D: serde::Deserializer<'de>>(reader: D) -> Result<FieldType, D::Error> {
    String::deserialize(reader)?.parse().map_err(serde::de::Error::custom)
}

/// A row of `muster.entities`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct LiveEntity {
    pub entity: Option<Id>,
    pub label: Option<String>,
    pub name: Option<String>,
    pub parent: Option<Id>,
    pub children: Vec<Id>,
    pub archetype: Option<String>,
    pub child: Option<String>,
    pub disabled: bool,
    pub disabled_components: Vec<String>,
    pub unregistered: Vec<String>,
    /// As they were sent. Reading them into `values` leaves this empty.
    pub components: BTreeMap<String, Json>,
    /// Each component's place in the schema, and its whole value.
    #[serde(skip)]
    pub values: Vec<(usize, Arc<Value>)>,
}

#[derive(Debug, Clone, Default)]
pub struct LiveWorld {
    /// It differs for each run of the game.
    pub run: u32,
    pub is_read_only: bool,
    /// As the components of one entity.
    pub resources: Arc<LiveEntity>,
    pub entities: HashMap<EntityId, Arc<LiveEntity>>,
    /// The entities by the hash of their JSON, so that the next look need not read those again that are as they were.
    by_text: HashMap<u64, (EntityId, Arc<LiveEntity>)>,
}

/// What `muster.edit` has done.
#[derive(Debug, Default)]
pub struct Edited {
    /// The number of its step of undo; `None` if nothing has changed.
    pub step: Option<u64>,
    pub spawned: Vec<Id>,
    pub aliases: HashMap<EntityId, EntityId>,
    pub returned: Vec<Json>,
    /// Only the entities that the edits were about; `None` if those are very many.
    pub touched: Option<LiveWorld>,
}

#[derive(Deserialize)]
struct SentWorld {
    run: u32,
    read_only: bool,
    resources: BTreeMap<String, Json>,
    entities: Vec<Box<RawValue>>,
}

impl LiveMethod {
    pub fn spell(&self, schema: &Schema, args: &[Value]) -> Vec<Json> {
        self.params
            .iter()
            .zip(args)
            .map(|(param, value)| Spelt { schema, ty: &param.ty, value }.to_json())
            .collect()
    }
}

impl LiveWorld {
    /// Whether nothing has changed since the look that this one shares entities with.
    pub(super) fn is_same(&self, last: &Self) -> bool {
        (self.run, &self.resources, self.by_text.len())
            == (last.run, &last.resources, last.by_text.len())
            && self.by_text.keys().all(|hash| last.by_text.contains_key(hash))
    }
}

impl LiveEntity {
    fn read_values(mut self, schema: &Schema) -> Result<Arc<Self>, String> {
        for (name, json) in std::mem::take(&mut self.components) {
            let index = schema.find(&name).and_then(|ty| schema.types().element_offset(ty));
            let index = index.ok_or_else(|| format!("its schema has no `{name}`"))?;
            let value = read_value(schema, &FieldType::Named(name), &json)
                .map_err(|why| why.to_string())?;
            self.values.push((index, Arc::new(value)));
        }
        self.values.sort_by_key(|component| component.0);
        Ok(Arc::new(self))
    }
}

impl SentWorld {
    fn read(self, schema: &Schema, last: &LiveWorld) -> Result<LiveWorld, String> {
        let resources = LiveEntity { components: self.resources, ..LiveEntity::default() }
            .read_values(schema)?;
        let mut world = LiveWorld {
            run: self.run,
            is_read_only: self.read_only,
            resources,
            ..LiveWorld::default()
        };
        for text in &self.entities {
            let hash = foldhash::quality::FixedState::default().hash_one((self.run, text.get()));
            let (id, entity) = match last.by_text.get(&hash) {
                Some(known) => known.clone(),
                None => {
                    let entity = serde_json::from_str::<LiveEntity>(text.get())
                        .map_err(|why| why.to_string())?;
                    (entity.entity.ok_or("an entity has no number")?.0, entity.read_values(schema)?)
                }
            };
            world.entities.insert(id, Arc::clone(&entity));
            world.by_text.insert(hash, (id, entity));
        }
        Ok(world)
    }
}

impl Client {
    fn misread(&self, why: impl std::fmt::Display) -> ClientError {
        self.no_answer(format_args!("its answer is not understood: {why}"))
    }

    pub fn schema(&self) -> Result<GameSchema, ClientError> {
        #[derive(Deserialize)]
        struct Sent {
            ron: String,
            run: u32,
            types: BTreeMap<String, Type>,
        }
        #[derive(Deserialize)]
        struct Type {
            #[serde(default)]
            methods: Vec<LiveMethod>,
        }
        let sent: Sent = self.call("muster.schema", &Json::Null).map_err(|error| match error {
            ClientError::Refused(crate::rpc::code::UNKNOWN_METHOD, _) => {
                self.no_answer("it speaks Bevy's protocol, but without Muster's methods")
            }
            other => other,
        })?;
        let (schema, _) = parse_schema(&SourceFile::new("the game's schema", sent.ron))
            .map_err(|why| self.misread(why))?;
        Ok(GameSchema {
            run: sent.run,
            schema: Arc::new(schema),
            methods: sent.types.into_iter().map(|(name, ty)| (name, ty.methods)).collect(),
        })
    }

    /// The whole world, or some of its entities. Those that are as they were in `last` are shared with that.
    pub fn world(
        &self,
        schema: &Schema,
        only: Option<&[Id]>,
        last: &LiveWorld,
    ) -> Result<LiveWorld, ClientError> {
        let sent: SentWorld = self.call("muster.entities", &json!({ "entities": only }))?;
        sent.read(schema, last).map_err(|why| self.misread(why))
    }

    /// Takes back the last step, or makes it again; with a `step`, only if it is that one. Returns what that is called, if there was one.
    pub fn step(
        &self,
        is_redo: bool,
        run: u32,
        step: Option<u64>,
    ) -> Result<Option<String>, ClientError> {
        let result: Json = self.call(
            if is_redo { "muster.redo" } else { "muster.undo" },
            &json!({ "run": run, "step": step }),
        )?;
        Ok(result["label"].as_str().map(String::from))
    }

    /// Makes changes as one step, or adds them to the last if that was of the same `gesture`.
    pub fn edit(
        &self,
        types: &GameSchema,
        edits: &[Change],
        label: Option<&str>,
        gesture: Option<u64>,
    ) -> Result<Edited, ClientError> {
        #[derive(Deserialize)]
        struct Sent {
            step: Option<u64>,
            spawned: Vec<Id>,
            aliases: HashMap<Id, Id>,
            returned: Vec<Json>,
            touched: Option<SentWorld>,
        }
        let sent: Sent = self.call(
            "muster.edit",
            &json!({ "edits": edits, "label": label, "gesture": gesture, "run": types.run }),
        )?;
        let touched =
            sent.touched.map(|touched| touched.read(&types.schema, &LiveWorld::default()));
        Ok(Edited {
            step: sent.step,
            spawned: sent.spawned,
            aliases: sent.aliases.into_iter().map(|(alias, entity)| (alias.0, entity.0)).collect(),
            returned: sent.returned,
            touched: touched.transpose().map_err(|why| self.misread(why))?,
        })
    }
}
