//! Carrying out [`Change`]s as one step of the history: all of them, or none.

use super::{Methods, Outcome, alive, bad_params, id_of, within_limit};
use crate::{
    change::Change,
    json::Json,
    rpc::{RpcError, code},
    spelling::{
        Id, Spelt, least_change,
        path::{Style, follow},
        read_text, read_value, settable,
    },
};
use foldhash::HashMap;
use muster_core::{
    Adapter, EntityId, Error, ErrorKind, FieldType, Receiver, Reference, Rules, TypeInfo, Value,
    ValueRef,
};
use muster_data::{Instance, Library};
use muster_model::{leaves_its_folder, remap};
use muster_runtime::{Applied, Edit, History};
use std::collections::BTreeMap;

/// How changes are to be made.
pub struct Step<'a> {
    /// What undo calls it. By default that is after its first edit.
    pub label: Option<String>,
    /// It joins the step before, if that had the same.
    pub gesture: Option<u64>,
    pub paths: Style,
    pub archetypes: Option<&'a Library>,
}

/// What changes have given.
#[derive(Default)]
pub struct Done {
    /// The roots of what was spawned.
    pub spawned: Vec<Id>,
    /// The entity behind each number that the request has chosen.
    pub aliases: HashMap<EntityId, EntityId>,
    /// What each method has returned.
    pub returned: Vec<Json>,
    pub touched: Vec<Id>,
    pub has_changed: bool,
}

type Apply<'a, A> = &'a mut dyn FnMut(
    &mut <A as Adapter>::World,
    Edit<<A as Adapter>::Entity>,
) -> Result<Applied<<A as Adapter>::Entity>, Error>;

struct Run<'a, A: Adapter> {
    methods: &'a Methods<A>,
    step: &'a Step<'a>,
    done: Done,
}

impl<A: Adapter> Methods<A> {
    /// If the changes `are_independent`, each is tried on a copy before the first is made. A refusal then costs the game
    /// nothing that undoing could not hide, such as an observer's call or a change tick.
    pub(super) fn apply(
        &mut self,
        world: &mut A::World,
        step: &Step<'_>,
        changes: &[Change],
        are_independent: bool,
    ) -> Outcome<Done> {
        let mut trial = Run { methods: self, step, done: Done::default() };
        for change in within_limit(changes)?.iter().filter(|_| are_independent && changes.len() > 1)
        {
            trial.rehearse(world, change)?;
        }
        let label = step
            .label
            .clone()
            .or_else(|| changes.first().map(|first| trial.label(world, first)))
            .unwrap_or_default();
        let label = label + &self.lost_by_undo(world, changes);
        let mut history = std::mem::replace(&mut self.history, History::new(&self.factory));
        let (before, joins) =
            (history.state(), step.gesture.is_some() && step.gesture == self.gesture);
        let mut run = Run { methods: self, step, done: Done::default() };
        let outcome = history.together(world, &label, joins, |world, apply| {
            // An entity that comes back has another number, so nothing that can fail may follow a despawn.
            let (despawns, others): (Vec<_>, Vec<_>) =
                changes.iter().partition(|change| matches!(change, Change::Despawn { .. }));
            others.into_iter().try_for_each(|change| run.make(world, apply, change))?;
            let doomed =
                despawns.into_iter().filter_map(|change| Some(run.entity(world, subject(change)?)));
            for entity in doomed.collect::<Outcome<Vec<_>>>()? {
                if A::contains(world, entity) {
                    apply(world, Edit::Despawn { entity })?;
                }
            }
            Ok::<_, RpcError>(())
        });
        let done = Done { has_changed: history.state() != before, ..run.done };
        self.gesture = step.gesture.filter(|_| joins || done.has_changed);
        self.history = history;
        outcome.map(|()| done)
    }

    /// What a label has to add, if undoing a despawn cannot bring all of it back.
    fn lost_by_undo(&self, world: &A::World, changes: &[Change]) -> String {
        let despawns = changes.iter().filter(|change| matches!(change, Change::Despawn { .. }));
        let roots = despawns.filter_map(|change| alive::<A>(world, subject(change)?).ok());
        let mut doomed = roots.flat_map(|root| self.factory.subtree(world, root));
        let Some(first) = doomed.find_map(|entity| self.factory.unregistered(world, entity).pop())
        else {
            return String::new();
        };
        let example = A::type_name(world, first)
            .map(|name| format!(", such as `{name}`"))
            .unwrap_or_default();
        format!(" (undo leaves out the components that are not registered{example})")
    }
}

/// The entity that a change is about.
fn subject(change: &Change) -> Option<Id> {
    match change {
        Change::Spawn { .. } => None,
        Change::Despawn { entity }
        | Change::Duplicate { entity }
        | Change::Reparent { entity, .. }
        | Change::Enable { entity, .. }
        | Change::Name { entity, .. } => Some(*entity),
        Change::Insert { entity, .. }
        | Change::Set { entity, .. }
        | Change::Remove { entity, .. }
        | Change::Call { entity, .. } => *entity,
    }
}

impl<A: Adapter> Run<'_, A> {
    fn label(&self, world: &A::World, change: &Change) -> String {
        let name = |component: &str| {
            self.methods
                .own(component, subject(change).is_none())
                .map_or(component.to_owned(), |info| info.name().into())
        };
        let called = || {
            subject(change)
                .and_then(|id| self.methods.label(world, alive::<A>(world, id).ok()?))
                .unwrap_or("an entity".into())
        };
        match change {
            Change::Spawn { archetype, .. } => {
                format!("spawn {}", archetype.as_deref().unwrap_or("an entity"))
            }
            Change::Despawn { .. } => format!("despawn {}", called()),
            Change::Duplicate { .. } => format!("duplicate {}", called()),
            Change::Reparent { .. } => format!("reparent {}", called()),
            Change::Name { .. } => format!("name {}", called()),
            Change::Insert { component, .. } => format!("insert {}", name(component)),
            Change::Remove { component, .. } => format!("remove {}", name(component)),
            Change::Set { component, path, .. } => {
                format!("set {}.{}", name(component), path.trim_start_matches('.'))
                    .trim_end_matches('.')
                    .into()
            }
            Change::Call { component, method, .. } => format!("call {}.{method}", name(component)),
            Change::Enable { component, enabled, .. } => {
                format!(
                    "{} {}",
                    if *enabled { "enable" } else { "disable" },
                    component.as_deref().map_or_else(called, name)
                )
            }
        }
    }

    fn entity(&self, world: &A::World, id: Id) -> Outcome<A::Entity> {
        alive::<A>(world, Id(self.done.aliases.get(&id.0).copied().unwrap_or(id.0)))
    }

    /// The value that a client has given, as RON or else as JSON.
    fn given(
        &self,
        ty: &FieldType,
        base: Option<&Value>,
        json: &Json,
        text: Option<&str>,
    ) -> Result<Value, Error> {
        let schema = self.methods.schema();
        let mut value = text.map_or_else(
            || read_value(schema, ty, json),
            |text| read_text(schema, ty, base, text),
        )?;
        remap(&mut value, |id| Some(self.done.aliases.get(&id).copied().unwrap_or(id)));
        Ok(value)
    }

    /// A component or a resource, and the entity that has it.
    fn holder(
        &self,
        world: &A::World,
        entity: Option<Id>,
        component: &str,
    ) -> Outcome<(A::Entity, &'static TypeInfo)> {
        let entity = entity.map(|id| self.entity(world, id)).transpose()?;
        let info = self.methods.own(component, entity.is_none())?;
        match entity {
            Some(entity) if self.methods.factory.has(world, entity, info)? => Ok((entity, info)),
            // Bevy has this code for a write, and the one for an absent component only for a read.
            Some(entity) => Err(RpcError::new(
                code::COMPONENT,
                format!("entity {} has no `{}`", id_of::<A>(entity), info.name()),
            )),
            None => Ok((self.methods.holder(world, info)?, info)),
        }
    }

    /// The edit that sets a path, after a trial on a copy. `None` if it would change nothing.
    fn setting(
        &self,
        world: &A::World,
        (entity, info): (A::Entity, &'static TypeInfo),
        path: &str,
        new: impl FnOnce(&FieldType, &Value) -> Result<Value, Error>,
    ) -> Result<Option<Edit<A::Entity>>, Error> {
        let (schema, held) =
            (self.methods.schema(), self.methods.factory.get(world, entity, info)?);
        let whole = held.view().to_value();
        let part = follow(schema, (info.field_type(), &whole), path, self.step.paths)
            .map_err(|why| why.inside(info.name()))?;
        let new =
            new(part.ty, part.value).map_err(|why| why.inside(&part.path).inside(info.name()))?;
        let Some(value) = least_change(schema, part.ty, part.value, &new) else { return Ok(None) };
        let value = (0..part.options).fold(value, |value, _| Value::Option(Some(Box::new(value))));
        let mut draft = held.view().to_owned_value();
        draft.view_mut().set_value(&part.path, &value)?;
        refuse_outside_paths(draft.view(), Some(held.view()))?;
        Ok(Some(Edit::set(entity, info.name(), &part.path, value)))
    }

    /// The value of a new component, after a trial.
    fn new_value(
        &self,
        info: &'static TypeInfo,
        json: &Json,
        text: Option<&str>,
    ) -> Result<Value, Error> {
        let (schema, ty) = (self.methods.schema(), info.field_type());
        let value = match (json, text) {
            (Json::Null, None) if self.given(ty, None, json, None).is_err() => {
                match info.variants() {
                    [] => Value::EMPTY,
                    _ => info.create()?.view().to_value(),
                }
            }
            _ => self
                .given(ty, ty.default_value(schema).as_ref(), json, text)
                .map_err(|why| why.inside(info.name()))?,
        };
        let value = settable(schema, ty, &value);
        refuse_outside_paths(info.create_from(&value, Rules::Archetype)?.view(), None)?;
        Ok(value)
    }

    /// As in Bevy, the fields that a replacement leaves out take their defaults; but not those that it may not set.
    fn replacing(
        &self,
        world: &A::World,
        at: (A::Entity, &'static TypeInfo),
        json: &Json,
        text: Option<&str>,
    ) -> Result<Option<Edit<A::Entity>>, Error> {
        let (schema, info) = (self.methods.schema(), at.1);
        self.setting(world, at, "", |ty, old| {
            let is_default = json.is_null() && text.is_none();
            let mut new = if is_default {
                self.new_value(info, json, text)?
            } else {
                self.given(ty, Some(old), json, text)?
            };
            let declared = schema.find(info.name());
            let has_properties = info
                .fields()
                .iter()
                .any(|field| field.is_property() && new.field(field.name()).is_some());
            for field in info.fields().iter().filter(|field| {
                !(has_properties
                    || field.is_property()
                    || field.flags().read_only
                    || field.flags().archetype_only)
            }) {
                let default = declared.and_then(|ty| ty.default.as_ref()?.field(field.name()));
                if let Some(default) = default.filter(|_| new.field(field.name()).is_none()) {
                    new.set_field(field.name(), default.clone());
                }
            }
            Ok(new)
        })
    }

    /// Refuses what can be seen to fail without changing anything.
    fn rehearse(&mut self, world: &A::World, change: &Change) -> Outcome<()> {
        let factory = &self.methods.factory;
        match change {
            Change::Spawn { parent, .. } => {
                _ = parent.map(|id| self.entity(world, id)).transpose()?
            }
            Change::Insert { entity: Some(id), component, value, text } => {
                let entity = (*id != Id::NOBODY).then(|| self.entity(world, *id)).transpose()?;
                let info = self.methods.own(component, false)?;
                match entity.filter(|&entity| factory.has(world, entity, info) == Ok(true)) {
                    Some(entity) => {
                        _ = self.replacing(world, (entity, info), value, text.as_deref())?
                    }
                    None => _ = self.new_value(info, value, text.as_deref())?,
                }
            }
            Change::Reparent { entity, parent: Some(parent), .. } => {
                let parent = self.entity(world, *parent)?;
                if *entity != Id::NOBODY {
                    self.refuse_cycle(world, self.entity(world, *entity)?, parent)?;
                }
            }
            _ => {
                _ = subject(change)
                    .filter(|id| *id != Id::NOBODY)
                    .map(|id| self.entity(world, id))
                    .transpose()?
            }
        }
        Ok(())
    }

    fn refuse_cycle(&self, world: &A::World, child: A::Entity, parent: A::Entity) -> Outcome<()> {
        match self.methods.factory.subtree(world, child).contains(&parent) {
            true => Err(RpcError::new(
                code::OWN_PARENT,
                format!("entity {} would be its own ancestor", id_of::<A>(child)),
            )),
            false => Ok(()),
        }
    }

    fn make(&mut self, world: &mut A::World, apply: Apply<'_, A>, change: &Change) -> Outcome<()> {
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
        let edit = match change {
            Change::Spawn { archetype, parent, r#as, children } => {
                return self.spawn(world, apply, (archetype.as_deref(), *parent), *r#as, children);
            }
            Change::Despawn { entity } => {
                Some(Edit::Despawn { entity: self.entity(world, *entity)? })
            }
            Change::Duplicate { entity } => {
                let copy =
                    apply(world, Edit::Duplicate { entity: self.entity(world, *entity)? })?.entity;
                self.note_spawned(world, copy);
                None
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
                Some(Edit::Reparent { entity, parent, index })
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
                        let entity = match entity {
                            Some(entity) => entity,
                            None => {
                                apply(world, Edit::Spawn { archetype: None, parent: None })?.entity
                            }
                        };
                        Some(Edit::AddComponentWith {
                            entity,
                            component: info.name().into(),
                            value,
                        })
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
                    || Ok(factory.resource(world, info)?),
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
                    && factory.components(world, holder).is_ok_and(|all| all.is_empty())
                    && factory.unregistered(world, holder).is_empty()
                    && factory.children(world, holder).is_empty();
                is_left_over.then_some(Edit::Despawn { entity: holder })
            }
            &Change::Enable { entity, ref component, enabled } => {
                let info = component
                    .as_ref()
                    .map(|name| self.holder(world, Some(entity), name))
                    .transpose()?;
                Some(Edit::SetEnabled {
                    entity: self.entity(world, entity)?,
                    component: info.map(|(_, info)| info.name().into()),
                    enabled,
                })
            }
            Change::Name { entity, name } => {
                Some(Edit::SetName { entity: self.entity(world, *entity)?, name: name.clone() })
            }
            Change::Call { entity, component, method, args, texts } => {
                let at = self.holder(world, *entity, component)?;
                let returned = self.call(world, apply, at, method, (args, texts.as_deref()))?;
                self.done.returned.push(returned);
                None
            }
        };
        edit.map(|edit| apply(world, edit)).transpose()?;
        Ok(())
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

/// A game loads what an asset path names, so a client could otherwise have it open any file.
fn refuse_outside_paths(new: ValueRef<'_>, old: Option<ValueRef<'_>>) -> Result<(), Error> {
    let is_old = |reference: &Reference| {
        old.is_some_and(|old| old.references().iter().any(|(_, known)| known == reference))
    };
    for (path, reference) in new.references() {
        if matches!(&reference, Reference::Asset(file) if leaves_its_folder(file))
            && !is_old(&reference)
        {
            let refusal = Error::new(
                ErrorKind::Refused,
                "this path could lead out of the assets folder; give it from there, without `..` or `:`",
            );
            return Err(refusal.inside(path).inside(new.type_info().name()));
        }
    }
    Ok(())
}
