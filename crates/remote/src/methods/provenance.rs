//! `muster.provenance`: where each value of a component came from.

use super::{Methods, Outcome, alive, id_of};
use crate::{
    json::Json,
    rpc::{RpcError, code},
    spelling::{
        Id, Spelt,
        path::{Style, follow},
    },
};
use muster_core::{Adapter, FieldType, Fields, Schema, Value};
use muster_data::{__private::inherited_and_loaded, Instance, Library, Location, Provenance};
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ask {
    entity: Id,
    component: String,
    #[serde(default)]
    path: String,
}

/// Whether a path is another, or is below it.
fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer)
        .is_some_and(|rest| outer.is_empty() || rest.is_empty() || rest.starts_with(['.', '[']))
}

fn place(at: &Location) -> Json {
    let (line, column) = at.position().unzip();
    json!({ "file": at.path().display().to_string(), "line": line, "column": column })
}

/// Adds the paths of the parts that have an origin of their own: the fields of structs, and the axes of a vector if the
/// files give those one by one.
fn leaves(
    schema: &Schema,
    ty: &FieldType,
    path: String,
    origins: &[Provenance],
    found: &mut Vec<String>,
) {
    let is_split = origins.iter().any(|one| one.path != path && is_within(&one.path, &path));
    match Fields::of(schema, ty)
        .filter(|fields| fields.count() > 0 && (is_split || matches!(ty, FieldType::Named(_))))
    {
        Some(fields) => {
            for index in (0..fields.count())
                .filter(|&index| fields.declared(index).is_none_or(|field| !field.computed))
            {
                let path = format!(
                    "{path}{}{}",
                    if path.is_empty() { "" } else { "." },
                    fields.name(index)
                );
                leaves(schema, fields.ty(index), path, origins, found);
            }
        }
        None => found.push(path),
    }
}

impl<A: Adapter> Methods<A> {
    pub(super) fn provenance(
        &self,
        world: &A::World,
        archetypes: Option<&Library>,
        ask: Ask,
    ) -> Outcome {
        let (entity, info, schema) =
            (alive::<A>(world, ask.entity)?, self.own(&ask.component, false)?, self.schema());
        let absent = |_| {
            RpcError::new(
                code::NO_COMPONENT,
                format!("entity {} has no `{}`", id_of::<A>(entity), info.name()),
            )
        };
        let now = self.factory.get(world, entity, info).map_err(absent)?.view().to_value();
        let asked = follow(schema, (info.field_type(), &now), &ask.path, Style::Bevy)
            .map_err(|why| why.inside(info.name()))?;
        let instance = Instance::of::<A>(world, entity);
        let origins = instance.as_ref().zip(archetypes).and_then(|(instance, library)| {
            let (name, path) = (
                instance.archetype().name(),
                &instance.archetype().entities()[instance.index()].path,
            );
            let (place, mut all) =
                (library.find(name)?.place_of(path)?, library.provenance(name).ok()?);
            all.retain(|one| one.entity == place && one.component == info.name());
            Some(all)
        });
        let [inherited, loaded] = inherited_and_loaded::<A>(world, entity, info);
        let mut paths = Vec::new();
        leaves(schema, asked.ty, asked.path, origins.as_deref().unwrap_or_default(), &mut paths);
        let describe = |path: String| {
            let part =
                |whole| follow(schema, (info.field_type(), whole), &path, Style::Muster).ok();
            let now = part(&now)?;
            let [inherited, loaded] =
                [&inherited, &loaded].map(|whole| Some(part(whole.as_ref()?)?.value));
            let is_about = |one: &&Provenance| {
                is_within(&one.path, &path) || !one.path.is_empty() && is_within(&path, &one.path)
            };
            let own = Vec::from_iter(origins.iter().flatten().filter(is_about));
            let mut places = Vec::from_iter(
                own.iter().flat_map(|one| one.set_at.iter().zip(&one.set_by)).map(|(at, by)| {
                    let mut place = place(at);
                    place["in"] = by.clone().into();
                    place
                }),
            );
            places.dedup();
            let source = match () {
                _ if loaded != Some(now.value) => "game",
                _ if loaded != inherited => "override",
                _ if origins.is_some() && places.is_empty() => "default",
                _ => "archetype",
            };
            let spelt = |value: &Value| Spelt { schema, ty: now.ty, value }.to_json();
            let mut entry = json!({ "path": path, "value": spelt(now.value), "source": source, "set_at": places });
            inherited.into_iter().for_each(|value| entry["inherited"] = spelt(value));
            let steps = Vec::from_iter(
                own.iter().flat_map(|one| &one.steps).filter_map(|step| step.operation.as_deref()),
            );
            if !steps.is_empty() {
                entry["steps"] = steps.into();
            }
            Some(entry)
        };
        Ok(json!({
            "archetype": instance.as_ref().map(|instance| instance.archetype().name()),
            "child": instance.as_ref().map(|instance| &instance.archetype().entities()[instance.index()].path),
            "values": Vec::from_iter(paths.into_iter().filter_map(describe)),
        }))
    }
}
