//! Making one change.

use super::{Apply, Run, subject};
use crate::{
    change::Change,
    json::Json,
    methods::{Outcome, alive, bad_params, id_of},
    rpc::{RpcError, code},
    spelling::{Id, Spelt, settable},
};
use muster_core::{Adapter, Error, ErrorKind, FieldType, Receiver, TypeInfo, Value};
use muster_data::{Instance, Limit};
use muster_runtime::Edit;
use std::collections::BTreeMap;

impl<A: Adapter> Run<'_, A> {
    pub(super) fn make(
        &mut self,
        world: &mut A::World,
        apply: Apply<'_, A>,
        change: &Change,
    ) -> Outcome<()> {
        let is_of_resource = subject(change).is_none() && !matches!(change, Change::Spawn { .. });
        let outcome = self.make_any(world, apply, change);
        self.done
            .touched
            .extend(subject(change).and_then(|id| self.entity(world, id).ok()).map(id_of::<A>));
        outcome.map_err(|error| if is_of_resource { error.of_resource() } else { error })
    }

    fn make_any(
        &mut self,
        world: &mut A::World,
        apply: Apply<'_, A>,
        change: &Change,
    ) -> Outcome<()> {
        let (methods, factory) = (self.methods, &self.methods.factory);
        let edits = match change {
            Change::Spawn { archetype, parent, r#as, children } => {
                return self.spawn(world, apply, (archetype.as_deref(), *parent), *r#as, children);
            }
            Change::Despawn { entity } => {
                vec![Edit::Despawn { entity: self.entity(world, *entity)? }]
            }
            Change::Duplicate { entity } => {
                let entity = self.entity(world, *entity)?;
                self.count_created(factory.subtree(world, entity).len())?;
                let copy = apply(world, Edit::Duplicate { entity })?.entity;
                self.note_spawned(world, copy);
                Vec::new()
            }
            &Change::Reparent { entity, parent, index } => {
                let (entity, parent) = (
                    self.entity(world, entity)?,
                    parent.map(|id| self.entity(world, id)).transpose()?,
                );
                parent.map_or(Ok(()), |parent| self.refuse_cycle(world, entity, parent))?;
                self.done.touched.extend(
                    [A::parent(world, entity), parent].into_iter().flatten().map(id_of::<A>),
                );
                vec![Edit::Reparent { entity, parent, index }]
            }
            Change::Insert { entity, component, value, text } => {
                let (info, text) = (methods.own(component, entity.is_none())?, text.as_deref());
                let entity = entity
                    .map(|id| self.entity(world, id))
                    .transpose()?
                    .or_else(|| A::resource_holder(world, info.id()).filter(|_| entity.is_none()));
                match entity {
                    Some(entity) if factory.has(world, entity, info)? => {
                        self.replacing(world, (entity, info), value, text)?
                    }
                    _ => {
                        let value = self.new_value(info, value, text)?;
                        if !entity
                            .is_some_and(|entity| self.done.spawned.contains(&id_of::<A>(entity)))
                        {
                            self.refuse_protected(world, entity, info, &value)?;
                        }
                        let entity = match entity {
                            Some(entity) => entity,
                            None => {
                                apply(world, Edit::Spawn { archetype: None, parent: None })?.entity
                            }
                        };
                        vec![Edit::AddComponentWith {
                            entity,
                            component: info.name().into(),
                            value,
                        }]
                    }
                }
            }
            Change::Set { value: None, text: None, .. } => {
                return Err(bad_params("`set` needs a `value` or a `text`"));
            }
            Change::Set { entity, component, path, value, text } => {
                let (at, json) =
                    (self.holder(world, *entity, component)?, value.as_ref().unwrap_or_default());
                self.setting(world, at, path, |ty, old| {
                    self.given(ty, Some(old), json, text.as_deref())
                })?
            }
            Change::Remove { entity, component } => {
                let info = methods.own(component, entity.is_none())?;
                let holder = entity.map_or_else(
                    || Ok(factory.resource_holder(world, info)?),
                    |id| self.entity(world, id).map(Some),
                )?;
                let Some(holder) =
                    holder.filter(|&holder| factory.has(world, holder, info) == Ok(true))
                else {
                    return Ok(());
                };
                apply(
                    world,
                    Edit::RemoveComponent { entity: holder, component: info.name().into() },
                )?;
                // An ECS that has no entities of its own for resources would be left with an empty one.
                let is_left_over = entity.is_none()
                    && A::resource_holder(world, info.id()).is_none()
                    && factory.unregistered(world, holder).is_empty()
                    && factory.children(world, holder).is_empty();
                self.emptied.extend(is_left_over.then_some(holder));
                Vec::new()
            }
            &Change::Enable { entity, ref component, enabled } => {
                let info = component
                    .as_ref()
                    .map(|name| self.holder(world, Some(entity), name))
                    .transpose()?;
                vec![Edit::SetEnabled {
                    entity: self.entity(world, entity)?,
                    component: info.map(|(_, info)| info.name().into()),
                    enabled,
                }]
            }
            Change::Name { entity, name } => {
                vec![Edit::SetName { entity: self.entity(world, *entity)?, name: name.clone() }]
            }
            Change::Call { entity, component, method, args, texts } => {
                let at = self.holder(world, *entity, component)?;
                let returned = self.call(world, apply, at, method, (args, texts.as_deref()))?;
                self.done.returned.push(returned);
                Vec::new()
            }
        };
        edits.into_iter().try_for_each(|edit| Ok(apply(world, edit).map(drop)?))
    }

    fn spawn(
        &mut self,
        world: &mut A::World,
        apply: Apply<'_, A>,
        (archetype, parent): (Option<&str>, Option<Id>),
        alias: Option<Id>,
        children: &BTreeMap<String, Option<Id>>,
    ) -> Outcome<()> {
        let find = |name| {
            let library = self.step.archetypes.ok_or_else(|| {
                RpcError::new(code::REFUSED, "the game serves no archetypes just now")
            })?;
            library.placeable(name).map_err(|why| RpcError::of_diagnostics(&why))
        };
        let (archetype, parent) = (
            archetype.map(find).transpose()?,
            parent.map(|id| self.entity(world, id)).transpose()?,
        );
        let place = |(path, alias): (&String, &Option<Id>)| {
            let place = archetype
                .as_ref()
                .and_then(|archetype| archetype.place_of(path))
                .filter(|place| *place > 0);
            let unknown = || {
                RpcError::new(code::REFUSED, format!("the game's archetype has no child `{path}`"))
            };
            Ok((place.ok_or_else(unknown)?, *alias))
        };
        let places = children.iter().map(place).collect::<Outcome<Vec<_>>>()?;
        self.count_created(archetype.as_ref().map_or(1, |archetype| archetype.entities().len()))?;
        let root = apply(world, Edit::Spawn { archetype, parent })?.entity;
        let family = Instance::of::<A>(world, root)
            .map(|instance| instance.family::<A>(world, root))
            .unwrap_or_default();
        self.done.aliases.extend(alias.map(|alias| (alias.0, A::id(root))));
        for (member, alias) in
            places.into_iter().filter_map(|(place, alias)| Some(((*family.get(place)?)?, alias)))
        {
            match (alias, alive::<A>(world, Id(member))) {
                (Some(alias), _) => _ = self.done.aliases.insert(alias.0, member),
                (None, Ok(entity)) => _ = apply(world, Edit::Despawn { entity })?,
                (None, Err(_)) => {}
            }
        }
        self.note_spawned(world, root);
        Ok(())
    }

    fn count_created(&mut self, more: usize) -> Outcome<()> {
        self.created += more;
        let message = || format!("a request makes at most {} entities", Limit::Entities.get());
        (self.created <= Limit::Entities.get())
            .then_some(())
            .ok_or_else(|| RpcError::new(code::LIMIT, message()))
    }

    fn note_spawned(&mut self, world: &A::World, root: A::Entity) {
        let all =
            self.methods.factory.subtree(world, root).into_iter().chain(A::parent(world, root));
        self.done.touched.extend(all.map(id_of::<A>));
        self.done.spawned.push(id_of::<A>(root));
    }

    fn call(
        &self,
        world: &mut A::World,
        apply: Apply<'_, A>,
        (entity, info): (A::Entity, &'static TypeInfo),
        name: &str,
        (args, texts): (&[Json], Option<&[String]>),
    ) -> Outcome {
        let names = info.methods().iter().map(|method| method.name());
        let method = info
            .method(name)
            .ok_or_else(|| Error::unknown("method", name, names).inside(info.name()))?;
        let (schema, count) = (self.methods.schema(), texts.map_or(args.len(), <[_]>::len));
        if count != method.params().len() {
            let message = format!(
                "expected {} argument(s), found {count}; the signature is `{method}`",
                method.params().len()
            );
            return Err(Error::new(ErrorKind::BadCall, message)
                .inside(name)
                .inside(info.name())
                .into());
        }
        let argument = |(index, param): (usize, &muster_core::ParamInfo)| {
            let (ty, text) = (param.type_info().field_type(), texts.map(|texts| &*texts[index]));
            let given = self.given(
                ty,
                ty.default_value(schema).as_ref(),
                args.get(index).unwrap_or_default(),
                text,
            );
            given
                .map(|value| settable(schema, ty, &value))
                .map_err(|why| why.inside(param.name()).inside(name).inside(info.name()))
        };
        let args =
            method.params().iter().enumerate().map(argument).collect::<Result<Vec<_>, _>>()?;
        let returned = match method.receiver() {
            Receiver::Mut => {
                apply(
                    world,
                    Edit::Call { entity, component: info.name().into(), method: name.into(), args },
                )?
                .returned
            }
            _ => Some(self.methods.factory.get(world, entity, info)?.view().call(name, &args)?),
        };
        let (ty, value) = (method.returns().field_type(), &returned.unwrap_or(Value::EMPTY));
        Ok(if *ty == FieldType::Tuple(Vec::new()) {
            Json::Null
        } else {
            Spelt { schema, ty, value }.to_json()
        })
    }
}
