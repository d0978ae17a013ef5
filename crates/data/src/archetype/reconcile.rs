//! Bringing one component of an instance from what a load gave it to what a load gives now.

use super::instance::{change_placed, placed_of};
use muster_codec::instantiate;
use muster_core::{Adapter, ComponentFactory, EntityId, Error, Rules, TypeInfo, Value};
use muster_model::{Archetype, Placed, remap};
use std::hash::BuildHasher;

/// An entity of an archetype, and the living entities that the archetype's references lead to.
#[derive(Clone, Copy)]
pub(super) struct Base<'a> {
    pub archetype: &'a Archetype,
    /// `None` if the archetype has no such entity.
    pub index: Option<usize>,
    pub members: &'a [Option<EntityId>],
}

/// A reference to a child that is not there is an id of this generation, made from the child's path. So
/// it differs from a reference to another child, and from none.
const ABSENT: u32 = u32::MAX;

impl<'a> Base<'a> {
    pub fn components(&self) -> &'a [(String, Value)] {
        self.index.map_or(&[], |index| &self.archetype.entities()[index].components)
    }

    pub fn plain(&self, name: &str) -> Option<&'a Value> {
        self.archetype.entities()[self.index?].component(name)
    }

    /// What a fresh load would give the entity.
    pub fn loaded(&self, info: &'static TypeInfo, placed: &Placed) -> Option<Value> {
        let name = info.name();
        let mut base =
            self.plain(name).filter(|_| placed.remove.iter().all(|gone| gone != name)).cloned();
        let member = |place: EntityId| {
            let (place, hasher) = (place.index() as usize, foldhash::fast::FixedState::default());
            let absent = || {
                EntityId::new(
                    hasher.hash_one(&self.archetype.entities()[place].path) as u32,
                    ABSENT,
                )
            };
            Some(self.members[place].unwrap_or_else(absent))
        };
        base.iter_mut().for_each(|value| remap(value, member));
        placed.overridden(info.schema(), name, base.as_ref()).or(base)
    }
}

fn is_absent(value: &Value) -> bool {
    matches!(value, Value::Entity(Some(id)) if id.generation() == ABSENT)
}

fn without_absent(mut value: Value) -> Value {
    value.walk_mut(&mut |part| match part {
        Value::Option(inner) if inner.as_deref().is_some_and(is_absent) => *inner = None,
        _ if is_absent(part) => *part = Value::Entity(None),
        _ => {}
    });
    value
}

/// `now`, with whatever differs between `old` and `new` as it is in `new`.
fn carried(old: &Value, new: &Value, now: &Value) -> Value {
    use Value::{Map, Struct, Tuple, Variant};
    match (old, new, now) {
        _ if old == new => now.clone(),
        (Value::Option(Some(old)), _, Value::Option(None)) if is_absent(old) => new.clone(),
        (Struct(_), Struct(_), Struct(fields)) => {
            Value::fields(fields.iter().map(|(name, now)| {
                let both = old.field(name).zip(new.field(name));
                (
                    name.clone(),
                    both.map_or_else(|| now.clone(), |(old, new)| carried(old, new, now)),
                )
            }))
        }
        (Tuple(old), Tuple(new), Tuple(now)) => Tuple(
            old.iter().zip(new).zip(now).map(|((old, new), now)| carried(old, new, now)).collect(),
        ),
        (Variant(before, old), Variant(after, new), Variant(name, fields)) if before == after => {
            match name == after {
                true => Variant(name.clone(), Box::new(carried(old, new, fields))),
                false => now.clone(),
            }
        }
        (Value::Option(Some(old)), Value::Option(Some(new)), Value::Option(now)) => {
            Value::Option(now.as_ref().map(|now| Box::new(carried(old, new, now))))
        }
        (Map(old), Map(new), Map(now)) => {
            let [old, new, now] = [old, new, now].map(|map| {
                map.iter()
                    .map(|(key, value)| (key, value))
                    .collect::<std::collections::BTreeMap<_, _>>()
            });
            let kept = now.iter().filter_map(|(&key, &now)| match (old.get(key), new.get(key)) {
                (Some(old), Some(new)) => Some((key.clone(), carried(old, new, now))),
                (None, None) => Some((key.clone(), now.clone())),
                _ => None,
            });
            let added = new.iter().filter(|entry| !old.contains_key(entry.0));
            Map(kept.chain(added.map(|(&key, &value)| (key.clone(), value.clone()))).collect())
        }
        _ => new.clone(),
    }
}

/// Puts a name into a list, or takes it out.
pub(super) fn set_listed(list: &mut Vec<String>, name: &str, is_listed: bool) {
    list.retain(|listed| listed != name);
    list.extend(is_listed.then(|| name.to_owned()));
}

/// `old` and `new` are from [`Base::loaded`]. What the entity has beyond `old` stays.
pub(super) fn reconcile<A: Adapter>(
    factory: &ComponentFactory<A>,
    world: &mut A::World,
    (entity, info): (A::Entity, &'static TypeInfo),
    [old, new]: [Option<Value>; 2],
) -> Result<(), Error> {
    let name = info.name();
    match (old, new, factory.has(world, entity, info)?) {
        (old, Some(new), true) => {
            let now = factory.get(world, entity, info)?.view().to_value();
            let default =
                || info.create().map_or_else(|_| now.clone(), |one| one.view().to_value());
            let old = old.unwrap_or_else(default);
            if let Some(changes) = now.diff(&without_absent(carried(&old, &new, &now))) {
                factory
                    .get_mut(world, entity, info)?
                    .with_rules(Rules::Stored)
                    .set_value("", &changes)?;
            }
        }
        (None, Some(new), false) => {
            factory.insert_alone(world, entity, instantiate(info, &without_absent(new))?)?
        }
        (Some(_), None, true) => {
            let is_enabled = factory.get(world, entity, info)?.is_enabled();
            factory.remove_alone(world, entity, info)?;
            if !is_enabled {
                change_placed::<A>(world, entity, |placed| {
                    set_listed(&mut placed.disabled, name, true)
                });
            }
            return Ok(());
        }
        (Some(_), None, false) => {
            change_placed::<A>(world, entity, |placed| set_listed(&mut placed.remove, name, true));
            return Ok(());
        }
        (Some(_), Some(_), false) | (None, None, _) => return Ok(()),
    }
    if placed_of::<A>(world, entity)
        .is_some_and(|placed| placed.disabled.iter().any(|one| one == name))
    {
        change_placed::<A>(world, entity, |placed| set_listed(&mut placed.disabled, name, false));
        factory.start_component_disabled(world, entity, info.into());
    }
    Ok(())
}
