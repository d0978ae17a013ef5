//! `muster describe`.

use crate::{
    Outcome,
    assets::Assets,
    output::{self, count, table},
};
use muster::{Error, FieldSchema, Schema, TypeSchema, Value};

pub fn run(name: Option<&str>, assets: &Assets) -> Outcome {
    let schema = &*assets.schema;
    let Some(name) = name else { return output::text(&list(schema)) };
    let found = schema
        .find(name)
        .or_else(|| schema.types().iter().find(|ty| ty.name.eq_ignore_ascii_case(name)));
    let ty = found
        .ok_or_else(|| Error::unknown("type", name, schema.types().iter().map(|ty| &*ty.name)))?;
    // Then the types that it uses, since their spelling is needed to write it.
    let types = schema.types_within(ty, |_| true);
    output::text(&types.into_iter().map(describe).collect::<Vec<_>>().join("\n"))
}

fn key(ty: &TypeSchema) -> String {
    muster::__private::component_key(&ty.name, ty.version)
}

fn list(schema: &Schema) -> String {
    let row = |ty: &TypeSchema| {
        let labels = ty.labels.clone();
        vec![
            key(ty),
            labels.category.unwrap_or_default(),
            count(ty.fields.len(), "field")
                + &if ty.resource || ty.record {
                    format!(", {}", ty.role())
                } else {
                    String::new()
                },
            labels.tooltip.unwrap_or_default(),
        ]
    };
    table(&schema.versioned().map(row).collect::<Vec<_>>(), "")
}

fn describe(ty: &TypeSchema) -> String {
    let mut facts = vec![if ty.is_versioned() {
        format!("{}, version {}", ty.role(), ty.version)
    } else {
        "value".into()
    }];
    facts.extend(ty.labels.category.clone());
    facts.extend(ty.replicated.then(|| "replicated".into()));
    facts.extend(ty.bases.iter().map(|base| format!("is a {base}")));
    facts.extend(ty.requires.iter().map(|required| format!("requires {required}")));
    facts.extend(ty.aliases.iter().map(|alias| format!("was {alias}")));
    let mut out = format!("{} ({})\n", key(ty), facts.join(", "));
    out.extend(ty.labels.tooltip.iter().map(|tooltip| format!("{tooltip}\n")));
    out += &fields(&ty.fields, ty.default.as_ref(), "  ");
    out.extend(ty.rules.iter().map(|rule| format!("  rule: {rule}\n")));
    for variant in &ty.variants {
        let notes = [
            variant.labels.tooltip.clone().into_iter().collect(),
            variant.aliases.iter().map(|alias| format!("was {alias}")).collect::<Vec<_>>(),
        ]
        .concat();
        out += &table(&[vec![variant.name.clone(), notes.join("; ")]], "  ");
        out += &fields(&variant.fields, None, "    ");
    }
    out
}

fn fields(fields: &[FieldSchema], whole_default: Option<&Value>, indent: &str) -> String {
    let row = |(index, field): (usize, &FieldSchema)| {
        let default = match whole_default {
            Some(Value::Tuple(parts)) => parts.get(index),
            Some(whole) => whole.field(&field.name),
            None => field.default.as_ref(),
        };
        let flags = field.flags;
        let flags = [
            (flags.read_only, "read-only"),
            (flags.archetype_only, "archetype only"),
            (flags.asset_path, "asset path"),
            (flags.archetype, "names an archetype"),
            (flags.replicated, "replicated"),
            (!flags.serialized, "not saved"),
        ];
        let mut notes: Vec<_> = field
            .range
            .iter()
            .map(ToString::to_string)
            .chain(flags.iter().filter(|flag| flag.0).map(|flag| flag.1.into()))
            .collect();
        notes.extend(field.refers_to.iter().map(|kind| format!("refers to {kind}")));
        notes.extend(field.shown_as.iter().map(|meaning| format!("shown as {meaning:?}")));
        notes.extend(field.aliases.iter().map(|alias| format!("was {alias}")));
        notes.extend(field.visible_when.iter().map(|when| {
            format!(
                "for {} {}",
                when.field,
                when.values.iter().map(Value::to_string).collect::<Vec<_>>().join(" or ")
            )
        }));
        let notes =
            if notes.is_empty() { String::new() } else { format!(" [{}]", notes.join(", ")) };
        let about = format!("{}{notes}", field.labels.tooltip.as_deref().unwrap_or_default());
        vec![
            field.name.clone(),
            field.ty.to_string(),
            default.map_or("required".into(), |default| format!("= {default}")),
            about.trim_start().into(),
        ]
    };
    table(&fields.iter().enumerate().map(row).collect::<Vec<_>>(), indent)
}
