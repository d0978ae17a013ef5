//! The methods that change the world. Each turns its parameters into [`Change`]s.

use super::{
    Methods, Outcome, alive, all_alive,
    applying::Step,
    bad_params,
    reading::{OfResource, parsed},
    within_limit,
};
use crate::{
    change::Change,
    json::{Json, brief},
    limits::ANSWER_BYTES,
    rpc::{RpcError, code},
    spelling::{Id, path::Style},
    types::Kind,
};
use muster_core::{Adapter, TypeInfo};
use muster_data::Library;
use serde::Deserialize;
use serde_json::{Map, json};

/// A request of Bevy's.
const PLAIN: Step<'_> = Step { label: None, gesture: None, paths: Style::Bevy, archetypes: None };
/// The entity that a request spawns, until it has a number.
const NEW: Id = Id::NOBODY;

#[derive(Deserialize)]
pub struct OfEntity {
    pub entity: Id,
}

#[derive(Deserialize)]
pub struct Spawn {
    components: Map<String, Json>,
}

#[derive(Deserialize)]
pub struct Insert {
    entity: Id,
    components: Map<String, Json>,
}

#[derive(Deserialize)]
pub struct Remove {
    entity: Id,
    components: Vec<String>,
}

#[derive(Deserialize)]
pub struct Mutate {
    entity: Id,
    component: String,
    path: String,
    value: Json,
}

#[derive(Deserialize)]
pub struct Reparent {
    entities: Vec<Id>,
    parent: Option<Id>,
}

#[derive(Deserialize)]
pub struct InsertResource {
    resource: String,
    value: Json,
}

#[derive(Deserialize)]
pub struct MutateResource {
    resource: String,
    path: String,
    value: Json,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpawnArchetype {
    archetype: String,
    parent: Option<Id>,
    #[serde(default)]
    components: Map<String, Json>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallMethod {
    entity: Option<Id>,
    #[serde(alias = "resource")]
    component: String,
    method: String,
    #[serde(default)]
    args: Vec<Json>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edits {
    edits: Vec<Change>,
    label: Option<String>,
    gesture: Option<u64>,
    run: Option<u32>,
}

/// How many components one requires, at any remove. Each of those has fewer, unless they require it in turn.
fn required_count(info: &'static TypeInfo) -> usize {
    let (mut all, mut next) = (vec![info], 0);
    while let Some(one) = all.get(next) {
        let more = Vec::from_iter(one.requires().filter(|required| !all.contains(required)));
        all.extend(more);
        next += 1;
    }
    all.len()
}

fn new_entity(archetype: Option<String>, parent: Option<Id>) -> Change {
    Change::Spawn { archetype, parent, r#as: Some(NEW), children: Default::default() }
}

impl<A: Adapter> Methods<A> {
    fn make(&mut self, world: &mut A::World, changes: &[Change]) -> Outcome {
        self.apply(world, &PLAIN, changes, true).map(|_| Json::Null)
    }

    /// The named components, each after those that it requires; and then Bevy's own.
    fn in_order<T>(&self, named: impl IntoIterator<Item = (String, T)>) -> Outcome<Vec<(Kind, T)>> {
        let named = Vec::from_iter(named);
        within_limit(&named)?;
        let mut all = named
            .into_iter()
            .map(|(name, with)| Ok((self.kind(&name)?, with)))
            .collect::<Outcome<Vec<_>>>()?;
        all.sort_by_cached_key(|(kind, _)| match kind {
            Kind::Own(index) => (required_count(self.catalog.info(*index)), *kind),
            _ => (usize::MAX, *kind),
        });
        Ok(all)
    }

    /// The field that has an entity's name: one that it has, or else one that it can be given.
    fn name_field(
        &self,
        world: &A::World,
        entity: Id,
    ) -> Option<(&'static TypeInfo, &'static str, bool)> {
        let has = |info: &TypeInfo| {
            alive::<A>(world, entity)
                .is_ok_and(|entity| self.factory.has(world, entity, info) == Ok(true))
        };
        let fields = self.catalog.name_fields.iter().map(|&(info, field)| (info, field, has(info)));
        fields
            .filter(|&(info, _, has)| has || info.fields().len() == 1)
            .min_by_key(|&(.., has)| !has)
    }

    /// What inserting a component comes to, or with no value removing it.
    fn change_of(
        &self,
        world: &A::World,
        entity: Id,
        kind: Kind,
        value: Option<Json>,
    ) -> Outcome<Change> {
        let refusal = |why: String| {
            RpcError::new(code::COMPONENT, format!("{}: {why}", self.catalog.path(kind)))
        };
        let (name, text) = (|info: &TypeInfo| info.name().to_owned(), None);
        Ok(match (kind, value) {
            (Kind::Own(index), Some(value)) => Change::Insert {
                entity: Some(entity),
                component: name(self.catalog.info(index)),
                value,
                text,
            },
            (Kind::Own(index), None) => {
                Change::Remove { entity: Some(entity), component: name(self.catalog.info(index)) }
            }
            (Kind::Name, Some(Json::String(new))) => match self.name_field(world, entity) {
                Some((info, field, true)) => Change::Set {
                    entity: Some(entity),
                    component: name(info),
                    path: field.into(),
                    value: Some(new.into()),
                    text,
                },
                Some((info, field, false)) => Change::Insert {
                    entity: Some(entity),
                    component: name(info),
                    value: json!({ field: new }),
                    text,
                },
                None => Change::Name { entity, name: Some(new) },
            },
            (Kind::Name, None) => match self.name_field(world, entity) {
                Some((info, _, true)) if info.fields().len() == 1 => {
                    Change::Remove { entity: Some(entity), component: name(info) }
                }
                Some((info, field, true)) => Change::Set {
                    entity: Some(entity),
                    component: name(info),
                    path: field.into(),
                    value: Some("".into()),
                    text,
                },
                _ => Change::Name { entity, name: None },
            },
            (Kind::Name, Some(other)) => {
                return Err(refusal(format!("expected text, found {}", brief(&other))));
            }
            (Kind::ChildOf, parent) => {
                let parent = parent
                    .map(serde_json::from_value)
                    .transpose()
                    .map_err(|why| refusal(why.to_string()))?;
                Change::Reparent { entity, parent, index: None }
            }
            (Kind::Children, _) => {
                return Err(refusal(
                    "it follows from the parents; use `world.reparent_entities`".into(),
                ));
            }
            (Kind::Disabled, marker) => {
                Change::Enable { entity, component: None, enabled: marker.is_none() }
            }
        })
    }

    fn insertions(
        &self,
        world: &A::World,
        entity: Id,
        components: Map<String, Json>,
    ) -> Outcome<Vec<Change>> {
        let all = self.in_order(components)?;
        if let Some(pair) = all.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(bad_params(format!("`{}` is given twice", self.catalog.path(pair[0].0))));
        }
        all.into_iter()
            .map(|(kind, value)| self.change_of(world, entity, kind, Some(value)))
            .collect()
    }

    pub(super) fn spawn_entity(&mut self, world: &mut A::World, params: Spawn) -> Outcome {
        let changes =
            [vec![new_entity(None, None)], self.insertions(world, NEW, params.components)?]
                .concat();
        Ok(json!({ "entity": self.apply(world, &PLAIN, &changes, true)?.spawned.first() }))
    }

    pub(super) fn despawn_entity(
        &mut self,
        world: &mut A::World,
        OfEntity { entity }: OfEntity,
    ) -> Outcome {
        self.make(world, &[Change::Despawn { entity }])
    }

    pub(super) fn insert_components(
        &mut self,
        world: &mut A::World,
        Insert { entity, components }: Insert,
    ) -> Outcome {
        alive::<A>(world, entity)?;
        let changes = self.insertions(world, entity, components)?;
        self.make(world, &changes)
    }

    pub(super) fn remove_components(
        &mut self,
        world: &mut A::World,
        Remove { entity, components }: Remove,
    ) -> Outcome {
        alive::<A>(world, entity)?;
        let all = self.in_order(components.into_iter().map(|name| (name, ())))?.into_iter().rev();
        let changes = all
            .map(|(kind, ())| self.change_of(world, entity, kind, None))
            .collect::<Outcome<Vec<_>>>()?;
        self.make(world, &changes)
    }

    pub(super) fn mutate_component(
        &mut self,
        world: &mut A::World,
        Mutate { entity, component, path, value }: Mutate,
    ) -> Outcome {
        alive::<A>(world, entity)?;
        let change = match self.kind(&component)? {
            Kind::Own(_) => Change::Set {
                entity: Some(entity),
                component,
                path,
                value: Some(value),
                text: None,
            },
            kind if matches!(&*path, "" | "0" | ".0" | "[0]") => {
                self.change_of(world, entity, kind, Some(value))?
            }
            _ => {
                return Err(RpcError::new(
                    code::COMPONENT,
                    format!("`{component}` has no `{path}`; set it whole"),
                ));
            }
        };
        self.make(world, &[change])
    }

    pub(super) fn reparent_entities(
        &mut self,
        world: &mut A::World,
        Reparent { entities, parent }: Reparent,
    ) -> Outcome {
        all_alive::<A>(world, &entities)?;
        parent.map(|id| alive::<A>(world, id)).transpose()?;
        let mut seen = foldhash::HashSet::default();
        let distinct = entities.into_iter().filter(|entity| seen.insert(*entity));
        self.make(
            world,
            &Vec::from_iter(distinct.map(|entity| Change::Reparent {
                entity,
                parent,
                index: None,
            })),
        )
    }

    pub(super) fn insert_resource(
        &mut self,
        world: &mut A::World,
        InsertResource { resource, value }: InsertResource,
    ) -> Outcome {
        self.make(world, &[Change::Insert { entity: None, component: resource, value, text: None }])
    }

    pub(super) fn remove_resource(
        &mut self,
        world: &mut A::World,
        OfResource { resource }: OfResource,
    ) -> Outcome {
        self.make(world, &[Change::Remove { entity: None, component: resource }])
    }

    pub(super) fn mutate_resource(
        &mut self,
        world: &mut A::World,
        MutateResource { resource, path, value }: MutateResource,
    ) -> Outcome {
        self.make(
            world,
            &[Change::Set {
                entity: None,
                component: resource,
                path,
                value: Some(value),
                text: None,
            }],
        )
    }

    /// Of a component that the archetype has, only the fields that are given change.
    pub(super) fn spawn_archetype(
        &mut self,
        world: &mut A::World,
        archetypes: Option<&Library>,
        params: SpawnArchetype,
    ) -> Outcome {
        let archetype = archetypes.and_then(|library| library.find(&params.archetype));
        let is_inherited = |name: &str| {
            archetype
                .as_ref()
                .is_some_and(|archetype| archetype.entities()[0].component(name).is_some())
        };
        let given =
            self.insertions(world, NEW, params.components)?.into_iter().map(
                |change| match change {
                    Change::Insert { entity, component, value, text }
                        if is_inherited(&component) =>
                    {
                        Change::Set {
                            entity,
                            component,
                            path: String::new(),
                            value: Some(value),
                            text,
                        }
                    }
                    other => other,
                },
            );
        let changes = Vec::from_iter(
            [new_entity(Some(params.archetype), params.parent)].into_iter().chain(given),
        );
        let done = self.apply(world, &Step { archetypes, ..PLAIN }, &changes, true)?;
        Ok(json!({ "entity": done.spawned.first() }))
    }

    pub(super) fn call_method(
        &mut self,
        world: &mut A::World,
        CallMethod { entity, component, method, args }: CallMethod,
    ) -> Outcome {
        let change = Change::Call { entity, component, method, args, texts: None };
        Ok(json!({ "value": self.apply(world, &PLAIN, &[change], true)?.returned.pop() }))
    }

    pub(super) fn edit(
        &mut self,
        world: &mut A::World,
        archetypes: Option<&Library>,
        Edits { edits, label, gesture, run }: Edits,
    ) -> Outcome {
        self.refuse_other_run(run)?;
        let mut done = self.apply(
            world,
            &Step { label, gesture, paths: Style::Muster, archetypes },
            &edits,
            false,
        )?;
        done.touched.sort_unstable_by_key(|id| id.0);
        done.touched.dedup();
        let touched = within_limit(&done.touched).ok().and_then(|ids| {
            let touched = ids.iter().filter_map(|&id| alive::<A>(world, id).ok()).collect();
            let (mut scan, mut text) = (self.scan_of(world, touched, true), Vec::new());
            while text.len() < ANSWER_BYTES / 2 && scan.write_next(self, world, &mut text) {}
            parsed(&text).ok()
        });
        let aliases =
            done.aliases.iter().map(|(alias, entity)| (Id(*alias).to_string(), json!(Id(*entity))));
        Ok(json!({
            "step": self.history.next_step_id(false).filter(|_| done.has_changed),
            "spawned": done.spawned,
            "aliases": Map::from_iter(aliases),
            "returned": done.returned,
            "touched": touched,
        }))
    }
}
