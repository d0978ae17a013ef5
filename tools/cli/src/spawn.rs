//! `muster spawn`.

use crate::{
    Failure, Outcome,
    args::{Spawn, TextFormat},
    assets::Assets,
    output,
};
use muster::{
    ComponentFactory, Format, Hecs, Limit, Prefab, Scene, SceneSaver, Schema, TypeSchema,
    hecs::World,
};
use std::collections::BTreeSet;

pub fn run(args: &Spawn, assets: &Assets, factory: &ComponentFactory<Hecs>) -> Outcome {
    let (project, archetype) = assets.archetype(&args.name)?;
    let (archetype, warnings) =
        project.library().placeable(archetype.name())?.with_settings(&args.settings)?;
    let wrong_names =
        (!args.settings.is_empty()).then(|| project.library().graph().wrong_names(&archetype));
    let ((), warnings) = muster::Diagnostics::from_iter(
        warnings.into_iter().chain(wrong_names.into_iter().flatten()),
    )
    .unless_errors(())?;
    output::diagnostics(&warnings);
    // The scene is built in memory before it is printed.
    let most = Limit::Entities.get().saturating_mul(10);
    if args.count.saturating_mul(archetype.entities().len()) > most {
        let message = format!("--count {} would print more than {most} entities", args.count);
        return Err(Failure::Usage(format!("{message}, ten times the limit `entities`")));
    }
    let format = match args.format {
        TextFormat::Ron => Format::Ron,
        TextFormat::Json => Format::Json,
        TextFormat::Toml => Format::Toml,
    };

    let size =
        |count| Scene::bytes_of_instances(&archetype, count, format).map(|bytes| bytes.len());
    if args.count > 1 && (size(2)? - size(1)?).saturating_mul(args.count) > Limit::FileSize.get() {
        let message =
            format!("--count {} would print more than {} bytes", args.count, Limit::FileSize);
        return Err(Failure::Usage(format!("{message}, the limit `file-size`")));
    }

    let used: BTreeSet<&str> = archetype
        .entities()
        .iter()
        .flat_map(|entity| &entity.components)
        .map(|component| &*component.0)
        .collect();
    let absent: Vec<_> = used
        .into_iter()
        .filter(|name| !is_linked(name, &assets.schema, factory.registry().schema()))
        .collect();
    if !absent.is_empty() {
        output::status(&format!(
            "note: only in the schema, and not linked into this binary: {}. No world was made; these are the resolved values.",
            absent.join(", ")
        ));
        return output::bytes(&Scene::bytes_of_instances(&archetype, args.count, format)?);
    }
    let mut world = World::new();
    Prefab::new(factory, archetype)?.spawn_batch(&mut world, args.count)?;
    let saved = SceneSaver::new(factory).save(&world, format)?;
    output::diagnostics(&saved.warnings);
    output::bytes(&saved.bytes)
}

/// Whether the binary has this component with the same fields, at any depth.
pub fn is_linked(name: &str, schema: &Schema, linked: &Schema) -> bool {
    let outline = |ty: &TypeSchema| {
        let fields: Vec<_> = ty
            .all_fields()
            .map(|field| (field.name.clone(), field.ty.clone(), field.flags.serialized))
            .collect();
        (
            ty.name.clone(),
            ty.component,
            ty.version,
            fields,
            ty.variants
                .iter()
                .map(|variant| (variant.name.clone(), variant.fields.len()))
                .collect::<Vec<_>>(),
        )
    };
    let used = schema.find(name).map(|ty| schema.types_within(ty, |_| true)).unwrap_or_default();
    used.into_iter().all(|ours| linked.find(&ours.name).map(outline) == Some(outline(ours)))
}
