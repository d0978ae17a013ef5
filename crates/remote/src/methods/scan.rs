//! The answers that have a row for each entity. They are written a row at a time, so they can take several frames.

use super::{Methods, Outcome, all_alive, id_of, within_limit};
use crate::{rpc, spelling::Id, types::Kind};
use foldhash::HashSet;
use muster_core::Adapter;
use muster_data::{Instance, name_of};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, vec};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Query {
    data: Data,
    filter: Filter,
    strict: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Data {
    components: Vec<String>,
    option: Option<Optional>,
    has: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`option` is a list of types, or \"all\"")]
enum Optional {
    All(All),
    Listed(Vec<String>),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum All {
    All,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Filter {
    with: Vec<String>,
    without: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entities {
    entities: Option<Vec<Id>>,
    /// `false` gives only the names of the components.
    values: Option<bool>,
}

/// A query whose types have been looked up.
struct Selection {
    with: Vec<Kind>,
    without: Vec<Kind>,
    /// Each by the name that the client has for it.
    shown: BTreeMap<String, Kind>,
    shows_all: bool,
    has: BTreeMap<String, Option<Kind>>,
}

enum Rows {
    Query(Selection),
    Entities { has_values: bool },
}

pub struct Scan<A: Adapter> {
    /// Those that were there at the start. One that has gone by its turn is left out.
    entities: vec::IntoIter<A::Entity>,
    rows: Rows,
    /// What comes before the first row, until that is written; and what comes after the last.
    start: Option<Vec<u8>>,
    end: &'static [u8],
    has_rows: bool,
}

/// What `muster.entities` says of an entity, beside its components.
#[derive(Serialize)]
struct Head<'a> {
    entity: Id,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<Id>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    archetype: Option<&'a str>,
    /// Its path in that archetype, unless it is the root.
    #[serde(skip_serializing_if = "Option::is_none")]
    child: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    disabled: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    disabled_components: Vec<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unregistered: Vec<String>,
}

/// Appends a key, after a comma unless it is the first of its object.
fn write_key(out: &mut Vec<u8>, key: &str) {
    out.extend((out.last() != Some(&b'{')).then_some(b','));
    rpc::write(out, key);
    out.push(b':');
}

impl<A: Adapter> Scan<A> {
    /// Appends what there is to say of the next entity, and returns `false` once the result is complete.
    pub fn write_next(
        &mut self,
        methods: &Methods<A>,
        world: &A::World,
        out: &mut Vec<u8>,
    ) -> bool {
        out.extend(self.start.take().unwrap_or_default());
        // Looking at the clock costs about as much as passing over an entity.
        for entity in self.entities.by_ref().take(8).filter(|&entity| A::contains(world, entity)) {
            if matches!(&self.rows, Rows::Query(selection) if !methods.is_selected(world, entity, selection))
            {
                continue;
            }
            out.extend(std::mem::replace(&mut self.has_rows, true).then_some(b','));
            match &self.rows {
                Rows::Query(selection) => methods.write_row(out, world, entity, selection),
                Rows::Entities { has_values } => {
                    methods.write_entity(out, world, entity, *has_values)
                }
            }
        }
        let is_done = self.entities.len() == 0;
        out.extend(if is_done { self.end } else { b"" });
        !is_done
    }
}

impl<A: Adapter> Methods<A> {
    /// In the order of their slots, and without those that only hold a resource.
    fn all_entities(&self, world: &A::World) -> Vec<A::Entity> {
        let mut holders =
            HashSet::from_iter(self.factory.resources(world).into_iter().map(|(_, holder)| holder));
        holders.retain(|&holder| {
            self.own_components(world, holder).all(|index| self.catalog.info(index).is_resource())
        });
        let mut entities = A::entities(world);
        entities.retain(|entity| !holders.contains(entity));
        entities.sort_by_key(|&entity| A::id(entity));
        entities
    }

    pub(super) fn query(
        &self,
        world: &A::World,
        Query { data, filter, strict }: Query,
    ) -> Outcome<Scan<A>> {
        let look_up = |names: &[String]| -> Outcome<BTreeMap<String, Option<Kind>>> {
            let found = |name: &String| {
                let kind = if strict { Some(self.kind(name)?) } else { self.catalog.find(name) };
                Ok((name.clone(), kind))
            };
            within_limit(names)?.iter().map(found).collect()
        };
        let optional =
            look_up(if let Some(Optional::Listed(names)) = &data.option { names } else { &[] })?;
        let (required, has) = (look_up(&data.components)?, look_up(&data.has)?);
        let (with, without) = (look_up(&filter.with)?, look_up(&filter.without)?);
        // As in Bevy, a query sees disabled entities only if it asks for those that have the marker.
        let names_disabled = [&required, &with]
            .iter()
            .any(|all| all.values().any(|kind| *kind == Some(Kind::Disabled)));
        let with: Option<Vec<_>> = required.values().chain(with.values()).copied().collect();
        let entities = if with.is_some() { self.all_entities(world) } else { Vec::new() };
        let selection = Selection {
            with: with.unwrap_or_default(),
            without: without
                .into_values()
                .flatten()
                .chain((!names_disabled).then_some(Kind::Disabled))
                .collect(),
            shown: required
                .into_iter()
                .chain(optional)
                .filter_map(|(name, kind)| Some((name, kind?)))
                .collect(),
            shows_all: matches!(data.option, Some(Optional::All(_))),
            has,
        };
        Ok(Scan {
            entities: entities.into_iter(),
            rows: Rows::Query(selection),
            start: Some(b"[".into()),
            end: b"]",
            has_rows: false,
        })
    }

    fn is_selected(&self, world: &A::World, entity: A::Entity, selection: &Selection) -> bool {
        selection.with.iter().all(|&kind| self.has(world, entity, kind))
            && !selection.without.iter().any(|&kind| self.has(world, entity, kind))
    }

    fn write_row(
        &self,
        out: &mut Vec<u8>,
        world: &A::World,
        entity: A::Entity,
        selection: &Selection,
    ) {
        out.extend(br#"{"entity":"#);
        rpc::write(out, &id_of::<A>(entity));
        out.extend(br#","components":{"#);
        let named = selection.shown.iter().map(|(name, kind)| (&**name, *kind));
        let named = named
            .filter(|(_, kind)| selection.with.contains(kind) || self.has(world, entity, *kind));
        let others = if selection.shows_all { self.kinds(world, entity) } else { Vec::new() };
        let others =
            others.into_iter().filter(|kind| selection.shown.values().all(|shown| shown != kind));
        for (name, kind) in named.chain(others.map(|kind| (self.catalog.path(kind), kind))) {
            write_key(out, name);
            self.write(out, world, entity, kind);
        }
        if !selection.has.is_empty() {
            out.extend(br#"},"has":{"#);
        }
        for (name, kind) in &selection.has {
            write_key(out, name);
            rpc::write(out, &kind.is_some_and(|kind| self.has(world, entity, kind)));
        }
        out.extend(b"}}");
    }

    pub(super) fn entities(&self, world: &A::World, params: Entities) -> Outcome<Scan<A>> {
        let entities = params
            .entities
            .map_or_else(|| Ok(self.all_entities(world)), |ids| all_alive::<A>(world, &ids))?;
        Ok(self.scan_of(world, entities, params.values.unwrap_or(true)))
    }

    pub(super) fn scan_of(
        &self,
        world: &A::World,
        entities: Vec<A::Entity>,
        has_values: bool,
    ) -> Scan<A> {
        let mut start =
            format!(r#"{{"run":{},"read_only":{},"resources":{{"#, self.run, self.is_read_only)
                .into_bytes();
        let resources = self.factory.resources(world);
        for &(info, holder) in &resources {
            let index = self.catalog.registry.index_by_id(info.id());
            index
                .into_iter()
                .for_each(|index| self.write_own(&mut start, world, (holder, index), has_values));
        }
        start.extend(br#"},"holders":"#);
        rpc::write(
            &mut start,
            &BTreeMap::from_iter(
                resources.iter().map(|&(info, holder)| (info.name(), id_of::<A>(holder))),
            ),
        );
        start.extend(br#","entities":["#);
        Scan {
            entities: entities.into_iter(),
            rows: Rows::Entities { has_values },
            start: Some(start),
            end: b"]}",
            has_rows: false,
        }
    }

    fn write_own(
        &self,
        out: &mut Vec<u8>,
        world: &A::World,
        (entity, index): (A::Entity, usize),
        has_value: bool,
    ) {
        write_key(out, self.catalog.info(index).name());
        if has_value {
            self.write(out, world, entity, Kind::Own(index))
        } else {
            out.extend(b"null")
        }
    }

    fn write_entity(
        &self,
        out: &mut Vec<u8>,
        world: &A::World,
        entity: A::Entity,
        has_values: bool,
    ) {
        // A child that the game has taken out of its instance is an entity like any other.
        let instance = Instance::of::<A>(world, entity)
            .filter(|own| own.top::<A>(world, entity).1.index() == 0);
        let planned = instance.as_ref().map(|own| &own.archetype().entities()[own.index()]);
        let components = Vec::from_iter(
            self.own_components(world, entity)
                .filter(|&index| !self.catalog.info(index).is_resource()),
        );
        let is_disabled = |index: &&usize| {
            self.factory.get_at(world, entity, **index).is_ok_and(|held| !held.is_enabled())
        };
        let unregistered = self.factory.unregistered(world, entity).into_iter();
        let head = Head {
            entity: id_of::<A>(entity),
            label: self.label(world, entity),
            name: name_of::<A>(world, entity),
            parent: A::parent(world, entity).map(id_of::<A>),
            children: self.child_ids(world, entity),
            archetype: instance.as_ref().map(|own| own.archetype().name()),
            child: planned.map(|planned| &*planned.path).filter(|path| !path.is_empty()),
            disabled: self.factory.is_switched_off(world, entity),
            disabled_components: components
                .iter()
                .filter(is_disabled)
                .map(|&index| self.catalog.info(index).name())
                .collect(),
            unregistered: unregistered
                .map(|id| A::type_name(world, id).unwrap_or_default())
                .collect(),
        };
        rpc::write(out, &head);
        // In place of the head's closing brace.
        out.pop();
        out.extend(br#","components":{"#);
        components
            .into_iter()
            .for_each(|index| self.write_own(out, world, (entity, index), has_values));
        out.extend(b"}}");
    }
}
