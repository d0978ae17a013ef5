//! From what a client has sent to the value of an edit, which is first tried on a copy.

use super::Run;
use crate::{
    json::Json,
    spelling::{least_writes, path::follow, read_text, read_value, settable},
};
use muster_core::{
    Adapter, Error, ErrorKind, FieldType, Reference, Rules, TypeInfo, Value, ValueRef,
};
use muster_data::__private::inherited_and_loaded;
use muster_model::{leaves_its_folder, remap};
use muster_runtime::Edit;

impl<A: Adapter> Run<'_, A> {
    /// The value that a client has given, as RON or else as JSON.
    pub(super) fn given(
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

    /// The edits that set a path. There are none if that would change nothing.
    pub(super) fn setting(
        &self,
        world: &A::World,
        (entity, info): (A::Entity, &'static TypeInfo),
        path: &str,
        new: impl FnOnce(&FieldType, &Value) -> Result<Value, Error>,
    ) -> Result<Vec<Edit<A::Entity>>, Error> {
        let (schema, held) =
            (self.methods.schema(), self.methods.factory.get(world, entity, info)?);
        let whole = held.view().to_value();
        let part = follow(schema, (info.field_type(), &whole), path, self.step.paths)
            .map_err(|why| why.inside(info.name()))?;
        let new =
            new(part.ty, part.value).map_err(|why| why.inside(&part.path).inside(info.name()))?;
        let (mut draft, mut edits) = (held.view().to_owned_value(), Vec::new());
        for (path, value) in least_writes(schema, part.ty, &part.path, [part.value, &new]) {
            let options = if path == part.path { part.options } else { 0 };
            let value = (0..options).fold(value, |value, _| Value::Option(Some(Box::new(value))));
            draft.view_mut().set_value(&path, &value)?;
            edits.push(Edit::set(entity, info.name(), &path, value));
        }
        refuse_outside_paths(draft.view(), Some(held.view())).map(|()| edits)
    }

    /// Removing a component and adding it again is no way round `read_only` and `archetype_only`: on an entity that is
    /// there already, such a field starts as its archetype or its default has it.
    pub(super) fn refuse_protected(
        &self,
        world: &A::World,
        entity: Option<A::Entity>,
        info: &'static TypeInfo,
        value: &Value,
    ) -> Result<(), Error> {
        let [inherited, _] =
            entity.map(|entity| inherited_and_loaded::<A>(world, entity, info)).unwrap_or_default();
        let inherited = inherited.map(|value| {
            info.create_from(
                &settable(self.methods.schema(), info.field_type(), &value),
                Rules::Stored,
            )
        });
        let refusals = inherited.into_iter().chain([info.create()]).flatten().map(|mut start| {
            let is_protected =
                |why: &Error| matches!(why.kind(), ErrorKind::ReadOnly | ErrorKind::ArchetypeOnly);
            start.view_mut().set_value("", value).err().filter(is_protected)
        });
        refusals.collect::<Option<Vec<_>>>().and_then(|mut all| all.pop()).map_or(Ok(()), Err)
    }

    /// The value of a new component, after a trial.
    pub(super) fn new_value(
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
    pub(super) fn replacing(
        &self,
        world: &A::World,
        at: (A::Entity, &'static TypeInfo),
        json: &Json,
        text: Option<&str>,
    ) -> Result<Vec<Edit<A::Entity>>, Error> {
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
                let default = declared.and_then(|ty| match &ty.default {
                    Some(whole) => whole.field(field.name()),
                    None => ty.fields.iter().find(|one| one.name == field.name())?.default.as_ref(),
                });
                if let Some(default) = default.filter(|_| new.field(field.name()).is_none()) {
                    new.set_field(field.name(), default.clone());
                }
            }
            Ok(new)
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
