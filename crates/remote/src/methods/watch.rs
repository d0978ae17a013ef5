//! Watches. They compare with what the client last got, so they need no change ticks from the ECS.

use super::{
    Methods, Outcome, alive,
    reading::{GetComponents, parsed},
    within_limit,
    writing::OfEntity,
};
use crate::{json::Json, spelling::Id, types::Kind};
use muster_core::Adapter;
use serde_json::{Map, json};
use std::{collections::BTreeMap, marker::PhantomData};

enum Seen {
    Values {
        /// Each by the client's name for it, with its JSON unless the entity lacks it.
        watched: BTreeMap<String, (Kind, Option<Vec<u8>>)>,
        /// Those of the types that are unknown. `None` if the watch is strict.
        errors: Option<Map<String, Json>>,
    },
    List(Vec<String>),
}

pub struct Watch<A: Adapter> {
    entity: Id,
    seen: Seen,
    /// It has given an error, after which there is nothing more to tell.
    pub has_ended: bool,
    adapter: PhantomData<fn(A)>,
}

impl<A: Adapter> Methods<A> {
    pub(super) fn watch_values(
        &self,
        world: &A::World,
        params: GetComponents,
    ) -> Outcome<Watch<A>> {
        let (entity, mut watched, mut errors) =
            (alive::<A>(world, params.entity)?, BTreeMap::new(), Map::new());
        for name in within_limit(&params.components)? {
            match if errors.is_empty() { self.kind(name) } else { self.kind_without_hint(name) } {
                Ok(kind) => {
                    _ = watched
                        .entry(name.clone())
                        .or_insert_with(|| (kind, self.text(world, entity, kind)))
                }
                Err(error) if params.strict => return Err(error),
                Err(error) => _ = errors.insert(name.clone(), json!(error)),
            }
        }
        Ok(Watch::new(
            params.entity,
            Seen::Values { watched, errors: (!params.strict).then_some(errors) },
        ))
    }

    pub(super) fn watch_list(
        &self,
        world: &A::World,
        OfEntity { entity }: OfEntity,
    ) -> Outcome<Watch<A>> {
        Ok(Watch::new(entity, Seen::List(self.component_paths(world, alive::<A>(world, entity)?))))
    }
}

impl<A: Adapter> Watch<A> {
    fn new(entity: Id, seen: Seen) -> Self {
        Self { entity, seen, has_ended: false, adapter: PhantomData }
    }

    /// What has changed since the last call.
    pub fn news(&mut self, methods: &Methods<A>, world: &A::World) -> Outcome<Option<Json>> {
        let news = alive::<A>(world, self.entity)
            .and_then(|entity| self.seen.compare(methods, world, entity));
        self.has_ended = news.is_err();
        news
    }
}

impl Seen {
    fn compare<A: Adapter>(
        &mut self,
        methods: &Methods<A>,
        world: &A::World,
        entity: A::Entity,
    ) -> Outcome<Option<Json>> {
        match self {
            Self::Values { watched, errors } => {
                let (mut changed, mut removed) = (Map::new(), Vec::new());
                for (name, (kind, seen)) in watched {
                    let now = methods.text(world, entity, *kind);
                    match &now {
                        _ if now == *seen => {}
                        Some(text) => _ = changed.insert(name.clone(), parsed(text)?),
                        None => removed.push(name),
                    }
                    *seen = now;
                }
                if changed.is_empty() && removed.is_empty() {
                    return Ok(None);
                }
                let mut news = json!({ "components": changed, "removed": removed });
                errors.iter().for_each(|errors| news["errors"] = errors.clone().into());
                Ok(Some(news))
            }
            Self::List(seen) => {
                let now = methods.component_paths(world, entity);
                let only_in = |some: &[String], others: &[String]| {
                    Vec::from_iter(some.iter().filter(|one| !others.contains(one)).cloned())
                };
                let news = (now != *seen).then(
                    || json!({ "added": only_in(&now, seen), "removed": only_in(seen, &now) }),
                );
                *seen = now;
                Ok(news)
            }
        }
    }
}
