//! The commands that change the game. Each is one step for undo.

use super::game::{Game, as_ron};
use crate::{Failure, Outcome};
use muster::{
    __private::{Code, Setting, split_target},
    Diagnostic, EntityId,
    remote::__private::{Change, Edited, Id, read_value},
};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

/// What a request calls the nth entity that it spawns.
fn alias(place: usize) -> Id {
    Id(EntityId::new(place as u32, u32::MAX))
}

/// `Type.path=VALUE` as its two sides, or a target alone.
fn sides(text: &str) -> (&str, Option<String>) {
    let length = Setting::typed(text).target().map(str::len);
    length.map_or((text, None), |length| (&text[..length], Some(text[length + 1..].into())))
}

impl Game {
    fn edit(&self, changes: &[Change]) -> Result<Edited, Diagnostic> {
        Ok(self.client.edit(&self.types, changes, None, None)?)
    }

    fn edit_and_tell(&self, changes: &[Change]) -> Outcome {
        let has_changed = self.edit(changes)?.step.is_some();
        self.print(&json!({ "changed": has_changed }), || {
            if has_changed { "" } else { "nothing has changed\n" }.into()
        })
    }

    fn setting(
        &self,
        entity: Option<Id>,
        target: &str,
        text: Option<String>,
    ) -> Result<Change, Failure> {
        let target = self.target(target)?;
        Ok(Change::Set {
            entity,
            component: target.ty.name.clone(),
            path: target.path.into(),
            value: None,
            text,
        })
    }

    fn insertion(&self, entity: Option<Id>, text: &str) -> Result<Change, Failure> {
        let (name, text) = sides(text);
        Ok(Change::Insert {
            entity,
            component: self.component(name)?.name.clone(),
            value: Json::Null,
            text,
        })
    }

    pub fn set(&self, entity: &str, settings: &[String]) -> Outcome {
        let entity = self.entity_or_resources(entity)?;
        let changes = settings
            .iter()
            .map(|setting| sides(setting))
            .map(|(target, text)| self.setting(entity, target, text));
        self.edit_and_tell(&changes.collect::<Result<Vec<_>, _>>()?)
    }

    pub fn add(&self, text: &str, components: &[String]) -> Outcome {
        let entity = self.entity_or_resources(text)?;
        let present = self.values(entity)?;
        for component in components {
            let name = &self.component(sides(component).0)?.name;
            if present.contains_key(&**name) {
                let refusal =
                    Diagnostic::new(Code::Duplicate, format!("`{text}` has a `{name}` already"));
                return Err(refusal.with_help("`muster remote set` changes it").into());
            }
        }
        self.edit_and_tell(
            &components
                .iter()
                .map(|text| self.insertion(entity, text))
                .collect::<Result<Vec<_>, _>>()?,
        )
    }

    pub fn remove(&self, entity: &str, components: &[String]) -> Outcome {
        let entity = self.entity_or_resources(entity)?;
        let removal = |name: &String| {
            Ok(Change::Remove { entity, component: self.component(name)?.name.clone() })
        };
        self.edit_and_tell(&components.iter().map(removal).collect::<Result<Vec<_>, Failure>>()?)
    }

    pub fn despawn(&self, entity: &str) -> Outcome {
        self.edit_and_tell(&[Change::Despawn { entity: self.entity(entity)? }])
    }

    pub fn spawn(
        &self,
        archetype: Option<&str>,
        components: &[String],
        settings: &[String],
        parent: Option<&str>,
    ) -> Outcome {
        let (root, mut children) = (Some(alias(0)), BTreeMap::new());
        let mut changes = components
            .iter()
            .map(|text| self.insertion(root, text))
            .collect::<Result<Vec<_>, _>>()?;
        for (target, text) in settings.iter().map(|setting| sides(setting)) {
            let (child, next) = (split_target(target).0, Some(alias(children.len() + 1)));
            let entity = if child.is_empty() {
                root
            } else {
                *children.entry(child.to_owned()).or_insert(next)
            };
            changes.push(self.setting(
                entity,
                target[child.len()..].trim_start_matches('/'),
                text,
            )?);
        }
        let parent = parent.map(|text| self.entity(text)).transpose()?;
        changes.insert(
            0,
            Change::Spawn { archetype: archetype.map(String::from), parent, r#as: root, children },
        );
        let spawned = self.edit(&changes)?.spawned;
        self.print(&json!({ "entity": spawned.first() }), || {
            spawned.iter().map(|id| format!("{id}\n")).collect()
        })
    }

    pub fn call_method(&self, entity: &str, method: &str, args: &[String]) -> Outcome {
        let (target, entity) = (self.target(method)?, self.entity_or_resources(entity)?);
        let (component, method) = (target.ty.name.clone(), target.path.to_owned());
        let known = self
            .types
            .methods
            .get(&component)
            .into_iter()
            .flatten()
            .find(|known| known.name == method);
        let call =
            Change::Call { entity, component, method, args: Vec::new(), texts: Some(args.into()) };
        let returned = self.edit(&[call])?.returned.pop().unwrap_or_default();
        let value =
            known.map(|known| read_value(self.schema(), &known.returns, &returned)).transpose()?;
        let text = value.map_or_else(|| returned.to_string(), |value| as_ron(&value));
        self.print(&returned, || if text == "()" { String::new() } else { format!("{text}\n") })
    }

    pub fn step(&self, is_redo: bool) -> Outcome {
        let step = self.client.step(is_redo, self.types.run, None).map_err(Diagnostic::from)?;
        let (verb, done) = if is_redo { ("redo", "redone") } else { ("undo", "undone") };
        self.print(&json!({ "label": step }), || {
            step.map_or(format!("there is nothing to {verb}\n"), |step| format!("{done}: {step}\n"))
        })
    }
}
