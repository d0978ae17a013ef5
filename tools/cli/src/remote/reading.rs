//! The commands that only look.

use super::game::{Game, RESOURCES, Target, as_ron};
use crate::{Failure, Outcome, output};
use muster::{
    __private::Code,
    Diagnostic, ErrorKind, FieldType, Value,
    remote::__private::{Id, LiveEntity, LiveWorld, Style, follow, read_value},
};
use serde_json::{Map, Value as Json, json};
use std::collections::{BTreeMap, BTreeSet, HashMap};

const NAME: &str = "bevy_ecs::name::Name";

impl Game {
    pub fn list_archetypes(&self) -> Outcome {
        let names: Vec<String> = self.call("muster.list_archetypes", Json::Null)?;
        self.print(&json!(names), || names.iter().map(|name| format!("{name}\n")).collect())
    }

    pub fn list(&self) -> Outcome {
        if self.is_json {
            return output::json(
                &self.call::<Json>("muster.entities", json!({ "values": false }))?["entities"],
            );
        }
        let outline = self.outline()?;
        let mut unlisted =
            HashMap::<_, _>::from_iter(outline.entities.iter().map(|one| (one.entity, one)));
        let roots = outline
            .entities
            .iter()
            .filter(|one| one.parent.is_none() || !unlisted.contains_key(&one.parent));
        let (mut pending, mut rows) =
            (Vec::from_iter(roots.rev().map(|one| (one.entity, 0))), Vec::new());
        while let Some((id, depth)) = pending.pop() {
            let Some(one) = unlisted.remove(&id) else { continue };
            pending.extend(one.children.iter().rev().map(|&child| (Some(child), depth + 1)));
            let label =
                format!("{}{}", "  ".repeat(depth.min(16)), one.label.as_deref().unwrap_or("-"));
            rows.push(vec![
                id.map(|id| id.to_string()).unwrap_or_default(),
                label + &notes(one),
                components(one),
            ]);
        }
        if !outline.holders.is_empty() {
            rows.push(vec![
                RESOURCES.into(),
                String::new(),
                Vec::from_iter(outline.holders.into_keys()).join(", "),
            ]);
        }
        output::text(&output::table(&rows, ""))
    }

    fn targets<'a>(&'a self, texts: &'a [String]) -> Result<Vec<Target<'a>>, Failure> {
        texts.iter().map(|text| self.target(text)).collect()
    }

    fn whole(&self, target: &Target<'_>, json: &Json) -> Result<Value, muster::Error> {
        read_value(self.schema(), &FieldType::Named(target.ty.name.clone()), json)
    }

    /// The part that a target means; `None` if this value does not have that just now.
    fn part_if_there(
        &self,
        target: &Target<'_>,
        whole: &Json,
    ) -> Result<Option<(Json, String)>, muster::Error> {
        match self.part(target, &self.whole(target, whole)?) {
            Err(why) if why.kind() == ErrorKind::NoSuchElement => Ok(None),
            part => part.map(Some),
        }
    }

    pub fn query(&self, targets: &[String], with: &[String], without: &[String]) -> Outcome {
        let targets = self.targets(targets)?;
        let names = |texts: &[String]| {
            texts
                .iter()
                .map(|text| Ok(self.component(text)?.name.clone()))
                .collect::<Result<Vec<_>, Failure>>()
        };
        let data = json!({ "components": Vec::from_iter(targets.iter().map(|target| &target.ty.name)), "option": [NAME] });
        let filter = json!({ "with": names(with)?, "without": names(without)? });
        let found: Vec<Json> =
            self.call("world.query", json!({ "data": data, "filter": filter, "strict": true }))?;
        let heading = ["entity".into(), "name".into()]
            .into_iter()
            .chain(targets.iter().map(Target::to_string));
        let (mut rows, mut objects) = (vec![Vec::from_iter(heading)], Vec::new());
        for one in &found {
            let name = &one["components"][NAME];
            let (mut row, mut values) =
                (vec![one["entity"].to_string(), name.as_str().unwrap_or("-").into()], Map::new());
            for target in &targets {
                let (json, text) =
                    self.part_if_there(target, &one["components"][&target.ty.name])?.unzip();
                values.extend(json.map(|json| (target.to_string(), json)));
                row.push(text.unwrap_or("-".into()));
            }
            rows.push(row);
            objects.push(json!({ "entity": one["entity"], "name": name, "values": values }));
        }
        self.print(&objects.into(), || output::table(&rows, ""))
    }

    /// The components of an entity, or the resources, by their names.
    pub fn values(&self, entity: Option<Id>) -> Result<BTreeMap<&str, Value>, Diagnostic> {
        let world =
            self.client.world(self.schema(), Some(entity.as_slice()), &LiveWorld::default())?;
        let one = entity.map_or(Some(&world.resources), |id| world.entities.get(&id.0));
        let values = one.into_iter().flat_map(|one| &one.values);
        Ok(values
            .map(|(index, value)| (&*self.schema().types()[*index].name, Value::clone(value)))
            .collect())
    }

    fn all_of<'a>(&'a self, values: &BTreeMap<&str, Value>) -> Vec<Target<'a>> {
        self.schema()
            .listed()
            .filter(|ty| values.contains_key(&*ty.name))
            .map(|ty| Target { ty, path: "" })
            .collect()
    }

    pub fn get(&self, entity: &str, texts: &[String]) -> Outcome {
        let (targets, values) =
            (self.targets(texts)?, self.values(self.entity_or_resources(entity)?)?);
        let (mut rows, mut object) = (Vec::new(), Map::new());
        for target in if texts.is_empty() { self.all_of(&values) } else { targets } {
            let absent = || {
                Diagnostic::new(Code::Missing, format!("`{entity}` has no `{}`", target.ty.name))
            };
            let whole = values.get(&*target.ty.name).ok_or_else(absent)?;
            let (json, text) = self.part(&target, whole)?;
            match whole {
                // One value alone is for a script to take as it is.
                _ if texts.len() == 1 && !target.path.is_empty() => {
                    return self.print(&json, || format!("{text}\n"));
                }
                Value::Struct(fields) if target.path.is_empty() && !fields.is_empty() => {
                    rows.extend(
                        fields
                            .iter()
                            .map(|(name, value)| vec![format!("{target}.{name}"), as_ron(value)]),
                    );
                }
                _ => rows.push(vec![target.to_string(), text]),
            }
            object.insert(target.to_string(), json);
        }
        self.print(&object.into(), || output::table(&rows, ""))
    }

    pub fn watch(&self, entity: &str, texts: &[String]) -> Outcome {
        let (mut targets, id) = (self.targets(texts)?, self.entity_or_resources(entity)?);
        if texts.is_empty() {
            targets = self.all_of(&self.values(id)?);
        }
        let names = BTreeSet::from_iter(targets.iter().map(|target| &target.ty.name));
        let watched = match (id, Vec::from_iter(&names).as_slice()) {
            (Some(id), _) => id,
            (None, [only]) => {
                let absent =
                    || Diagnostic::new(Code::Missing, format!("the world has no `{only}`"));
                self.outline()?.holders.remove(**only).ok_or_else(absent)?
            }
            (None, _) => return Err(Failure::Usage("name one resource to watch".into())),
        };
        let params = json!({ "entity": watched, "components": names });
        // The watch is in place before the first values are read, so that no change falls between the two.
        let events =
            self.client.watch("world.get_components+watch", &params).map_err(Diagnostic::from)?;
        let (first, mut printed) =
            (self.client.call("world.get_components", &params), HashMap::new());
        for event in [first].into_iter().chain(events) {
            let (event, mut lines, mut object) =
                (event.map_err(Diagnostic::from)?, Vec::new(), Map::new());
            for target in &targets {
                let is_removed = event["removed"]
                    .as_array()
                    .is_some_and(|all| all.iter().any(|name| *name == target.ty.name));
                let part = match event["components"].get(&target.ty.name) {
                    Some(whole) => self.part_if_there(target, whole)?,
                    None if is_removed || !printed.contains_key(&target.to_string()) => None,
                    None => continue,
                };
                let (json, text) = part.unwrap_or((Json::Null, "(not there)".into()));
                if printed.insert(target.to_string(), text.clone()).as_ref() != Some(&text) {
                    lines.push(format!("{target} = {text}"));
                    object.insert(target.to_string(), json);
                }
            }
            if !lines.is_empty()
                && !output::line(&if self.is_json {
                    Json::from(object).to_string()
                } else {
                    lines.join("\n")
                })
            {
                break;
            }
        }
        Ok(())
    }

    pub fn why(&self, entity: &str, target: &str) -> Outcome {
        let (target, id) = (self.target(target)?, self.entity(entity)?);
        let result: Json = self.call(
            "muster.provenance",
            json!({ "entity": id, "component": target.ty.name, "path": target.path }),
        )?;
        let values = self.values(Some(id))?;
        let row = |one: &Json| {
            let target = Target { path: one["path"].as_str()?, ..target };
            let place = |at: &Json| Some(format!("{}:{}", at["file"].as_str()?, at["line"]));
            let places =
                Vec::from_iter(one["set_at"].as_array()?.iter().filter_map(place)).join(", ");
            let origin = if places.is_empty() { "its archetype" } else { &places };
            let named = FieldType::Named(target.ty.name.clone());
            let part = follow(
                self.schema(),
                (&named, values.get(&*target.ty.name)?),
                target.path,
                Style::Muster,
            )
            .ok()?;
            let inherited =
                one.get("inherited").and_then(|json| read_value(self.schema(), part.ty, json).ok());
            let inherited = inherited
                .map(|value| format!("; {origin} has {}", as_ron(&value)))
                .unwrap_or_default();
            let source = match one["source"].as_str()? {
                "game" if result["archetype"].is_null() => {
                    "the game; it is no instance of an archetype".into()
                }
                "game" => format!("the game{inherited}"),
                "override" => format!("an override{inherited}"),
                "default" => "default".into(),
                _ => origin.into(),
            };
            Some(vec![target.to_string(), as_ron(part.value), source])
        };
        let rows =
            Vec::from_iter(result["values"].as_array().into_iter().flatten().filter_map(row));
        self.print(&result, || output::table(&rows, ""))
    }
}

/// What there is to say beside an entity's label.
fn notes(one: &LiveEntity) -> String {
    let other_names = [&one.name, if one.child.is_some() { &one.child } else { &one.archetype }];
    let other_names = other_names
        .into_iter()
        .filter(|name| **name != one.label)
        .filter_map(|name| name.as_deref());
    let notes = Vec::from_iter(other_names.chain(one.disabled.then_some("disabled")));
    if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) }
}

fn components(one: &LiveEntity) -> String {
    let others = (!one.unregistered.is_empty())
        .then(|| format!("{} not registered", one.unregistered.len()));
    Vec::from_iter(one.components.keys().cloned().chain(others)).join(", ")
}
