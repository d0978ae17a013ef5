//! [`Game`]: a running game, and what a person's words mean in it.

use crate::{Failure, Outcome, output};
use muster::{
    __private::{Code, component_called, hint, remap, split_target},
    Diagnostic, EntityId, Error, FieldType, Schema, TypeSchema, Value,
    remote::__private::{Client, GameSchema, Id, LiveEntity, Spelt, Style, follow},
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, HashMap};

/// What stands for the resources in place of an entity.
pub const RESOURCES: &str = "resources";

pub struct Game {
    pub client: Client,
    pub types: GameSchema,
    pub is_json: bool,
}

/// The entities without their values.
#[derive(Deserialize)]
pub struct Outline {
    pub entities: Vec<LiveEntity>,
    pub holders: BTreeMap<String, Id>,
}

/// A component and a path in it.
pub struct Target<'a> {
    pub ty: &'a TypeSchema,
    pub path: &'a str,
}

impl std::fmt::Display for Target<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let dot = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        write!(f, "{}{dot}{}", self.ty.name, self.path)
    }
}

impl Game {
    pub fn connect(client: Client, is_json: bool) -> Result<Self, Diagnostic> {
        Ok(Self { types: client.schema()?, client, is_json })
    }

    pub fn schema(&self) -> &Schema {
        &self.types.schema
    }

    pub fn call<T: DeserializeOwned>(&self, method: &str, params: Json) -> Result<T, Diagnostic> {
        Ok(self.client.call(method, &params)?)
    }

    pub fn outline(&self) -> Result<Outline, Diagnostic> {
        self.call("muster.entities", json!({ "values": false }))
    }

    /// Prints a result as it is, or else its `text`.
    pub fn print(&self, result: &Json, text: impl FnOnce() -> String) -> Outcome {
        if self.is_json { output::json(result) } else { output::text(&text()) }
    }

    pub fn component(&self, name: &str) -> Result<&TypeSchema, Error> {
        let found = component_called(self.schema(), name.trim()).filter(|ty| ty.component);
        found.ok_or_else(|| {
            Error::unknown("component", name, self.schema().listed().map(|ty| &*ty.name))
        })
    }

    pub fn target<'a>(&'a self, text: &'a str) -> Result<Target<'a>, Failure> {
        match split_target(text.trim()) {
            ("", component, path) => Ok(Target { ty: self.component(component)?, path }),
            (child, ..) => {
                Err(Failure::Usage(format!("put `{child}` after the entity, as in Guard/{child}")))
            }
        }
    }

    /// The part of a component's whole value that a target means.
    pub fn part(&self, target: &Target<'_>, whole: &Value) -> Result<(Json, String), Error> {
        let ty = FieldType::Named(target.ty.name.clone());
        let part = follow(self.schema(), (&ty, whole), target.path, Style::Muster)
            .map_err(|why| why.inside(&target.ty.name))?;
        Ok((
            Spelt { schema: self.schema(), ty: part.ty, value: part.value }.to_json(),
            as_ron(part.value),
        ))
    }

    /// `None` for the resources.
    pub fn entity_or_resources(&self, text: &str) -> Result<Option<Id>, Failure> {
        (text != RESOURCES).then(|| self.entity(text)).transpose()
    }

    /// By its number, its name in scenes, or what a list calls it or its archetype; and then perhaps by its children's.
    pub fn entity(&self, text: &str) -> Result<Id, Failure> {
        if let Ok(number) = text.trim().parse::<u64>() {
            return Id::try_from(number).map_err(Failure::Usage);
        }
        let all = self.outline()?.entities;
        let by_id = HashMap::<_, _>::from_iter(all.iter().map(|one| (one.entity, one)));
        let is_called = |one: &LiveEntity, name: &str| {
            let child = one.child.as_deref().and_then(|path| path.rsplit('/').next());
            [one.name.as_deref(), one.label.as_deref(), child.or(one.archetype.as_deref())]
                .contains(&Some(name))
                || one.entity.is_some_and(|id| id.to_string() == name)
        };
        let is_at_end_of_path = |one: &&LiveEntity| {
            let mut ancestry =
                std::iter::successors(Some(*one), |one| by_id.get(&one.parent).copied());
            is_called(one, text)
                || text
                    .rsplit('/')
                    .all(|name| ancestry.next().is_some_and(|one| is_called(one, name)))
        };
        let named = all.iter().find(|one| one.name.as_deref() == Some(text));
        let found = named
            .map_or_else(|| Vec::from_iter(all.iter().filter(is_at_end_of_path)), |one| vec![one]);
        let problem = match Vec::from_iter(found.iter().filter_map(|one| one.entity))[..] {
            [only] => return Ok(only),
            [] => {
                let names = Vec::from_iter(
                    all.iter().flat_map(|one| [&one.name, &one.label]).filter_map(Option::as_deref),
                );
                let help = hint(text, &names).unwrap_or("`muster remote list` lists them".into());
                Diagnostic::new(Code::Refused, format!("no entity is called `{text}`"))
                    .with_help(help)
            }
            ref several => {
                let numbers = Vec::from_iter(several.iter().take(5).map(Id::to_string)).join(", ");
                let problem = Diagnostic::new(
                    Code::Refused,
                    format!("{} entities are called `{text}`", several.len()),
                );
                problem.with_help(format!("give a number, such as {numbers}"))
            }
        };
        Err(problem.into())
    }
}

/// With each entity as the protocol's number for it.
pub fn as_ron(value: &Value) -> String {
    let mut value = value.clone();
    remap(&mut value, |id| Some(EntityId::from_bits(Id(id).into())));
    value.to_string()
}
