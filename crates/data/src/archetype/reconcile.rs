//! Bringing one component of an instance from what a load gave it to what a load gives now.

use super::{
    implied,
    instance::{change_placed, placed_of},
};
use muster_codec::instantiate;
use muster_core::{
    Adapter, ComponentFactory, EntityId, Error, FieldType, Fields, Rules, Schema, Structure,
    TypeInfo, Value,
};
use muster_model::{Archetype, Layer, Merger, Placed, Reviser, entry_types, is_collection, remap};
use muster_syntax::{Code, Diagnostic};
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
        let base = self.inherited(info.name(), placed);
        placed.overridden(info.schema(), info.name(), base.as_ref()).or(base)
    }

    /// What such a load would say of overrides that have lost their element.
    pub fn lost_elements(&self, info: &'static TypeInfo, placed: &Placed) -> Vec<Diagnostic> {
        let (mut merger, Some(given)) = (Merger::new(info.schema()), placed.given(info.name()))
        else {
            return Vec::new();
        };
        merger.merge(
            info.field_type(),
            self.inherited(info.name(), placed).as_ref(),
            &[Layer::new(given, None)],
        );
        merger.problems.retain(|problem| problem.kind() == Code::LostElement);
        merger.problems
    }

    fn inherited(&self, name: &str, placed: &Placed) -> Option<Value> {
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
        base
    }
}

fn is_absent(value: &Value) -> bool {
    matches!(value, Value::Entity(Some(id)) if id.generation() == ABSENT)
}

/// A value after its conversions, which may give `[READ, WRITE]` for `[ALL]`. That is no override.
pub(crate) fn as_loaded(info: &'static TypeInfo, value: Value) -> Value {
    let converted = info.plan().has_conversions.then(|| instantiate(info, &value).ok()).flatten();
    converted.map_or(value, |component| component.view().to_value())
}

pub(super) fn without_absent(mut value: Value) -> Value {
    value.walk_mut(&mut |part| match part {
        Value::Option(inner) if inner.as_deref().is_some_and(is_absent) => *inner = None,
        _ if is_absent(part) => *part = Value::Entity(None),
        _ => {}
    });
    value
}

/// `now`, with whatever differs between `old` and `new` as it is in `new`.
fn carried(schema: &Schema, ty: &FieldType, [old, new]: [&Value; 2], now: &Value) -> Value {
    use Value::{List, Map, Struct, Tuple, Variant};
    let by_fields = |fields: Fields<'_>, [old, new]: [&Value; 2], now: &Value| {
        let mut now = now.clone();
        for index in 0..fields.count() {
            if let (Some(old), Some(new), Some(part)) =
                (fields.part(old, index), fields.part(new, index), fields.part_mut(&mut now, index))
            {
                *part = carried(schema, fields.ty(index), [old, new], part);
            }
        }
        now
    };
    let inner = |versions, now| carried(schema, entry_types(ty).1, versions, now);
    match (old, new, now) {
        _ if old == new => now.clone(),
        (Value::Option(Some(old)), _, Value::Option(None)) if is_absent(old) => new.clone(),
        (Struct(_), Struct(_), Struct(_)) | (Tuple(_), Tuple(_), Tuple(_))
            if let Some(fields) = Fields::of(schema, ty) =>
        {
            by_fields(fields, [old, new], now)
        }
        (Variant(before, old), Variant(after, new), Variant(name, fields)) if before == after => {
            match ty.structure(schema) {
                Some(Structure::Enum(ty))
                    if let Some(variant) = ty.variant(name).filter(|_| name == after) =>
                {
                    Variant(
                        name.clone(),
                        Box::new(by_fields(Fields::of_variant(variant), [old, new], fields)),
                    )
                }
                _ => now.clone(),
            }
        }
        (Value::Option(Some(old)), Value::Option(Some(new)), Value::Option(now)) => {
            Value::Option(now.as_ref().map(|now| Box::new(inner([old, new], now))))
        }
        (List(_), List(_), List(_)) if is_collection(ty) && without_absent(old.clone()) != *now => {
            Reviser::of_all(Merger::new(schema)).rebased(ty, [old, new], now)
        }
        (Map(old), Map(new), Map(now)) => {
            let [old, new, now] = [old, new, now].map(|map| {
                map.iter()
                    .map(|(key, value)| (key, value))
                    .collect::<std::collections::BTreeMap<_, _>>()
            });
            let kept = now.iter().filter_map(|(&key, &now)| match (old.get(key), new.get(key)) {
                (Some(old), Some(new)) => Some((key.clone(), inner([old, new], now))),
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
            let first =
                implied::forget::<A>(world, entity, info).map(|first| first.view().to_value());
            let old = old.or(first).unwrap_or_else(default);
            if let Some(changes) = now.diff(&without_absent(carried(
                info.schema(),
                info.field_type(),
                [&old, &new],
                &now,
            ))) {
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
            implied::restore(factory, world, entity, info);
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
