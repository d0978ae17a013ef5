//! The help for a field or a struct that is written wrongly.

use muster_core::{
    __private::{closest, fold},
    Fields, MigrationStep, Schema,
};
use muster_syntax::{Help, Kind, Node, hint};

/// Help that shows how the fields are written.
pub(super) fn example(fields: Fields<'_>, found: &Node<'_>) -> String {
    let names: Vec<_> = fields.names().take(4).collect();
    match &found.kind {
        _ if names.is_empty() => "it has no fields; write `()`".into(),
        Kind::Number(digits) if matches!(fields, Fields::Uniform(..)) => {
            format!("write every axis: `({})`", vec![&**digits; names.len()].join(", "))
        }
        _ if matches!(fields, Fields::Uniform(..)) => format!(
            "write `({})`, or name those that change, as in `({}: …)`",
            names.join(", "),
            names[names.len() / 2]
        ),
        _ if fields.is_positional() => format!(
            "write `({})`",
            (0..fields.count())
                .map(|index| fields.ty(index).to_string())
                .collect::<Vec<_>>()
                .join(", ")
        ),
        _ => format!("name each field, as in `({}: …)`", names.join(": …, ")),
    }
}

/// What a field that its owner lacks was likely meant to be.
pub(super) fn field_help(
    schema: &Schema,
    typed: &str,
    fields: Fields<'_>,
    owner: &str,
) -> Option<Help> {
    let (known, folded): (Vec<_>, _) = (fields.names().collect(), fold(typed));
    let ends_it = |step: &MigrationStep| matches!(step, MigrationStep::Rename { from: old, .. } | MigrationStep::Drop { path: old } if fold(old) == folded);
    if let Some(earlier) = schema
        .find(owner)
        .and_then(|ty| ty.migrations.iter().find(|migration| migration.steps.iter().any(ends_it)))
    {
        return Some(
            format!(
                "it was a field in version {0}; write \"{owner}@{0}\" to have it migrated",
                earlier.from
            )
            .into(),
        );
    }
    let elsewhere =
        schema.components().filter(|ty| ty.fields.iter().any(|field| fold(&field.name) == folded));
    let elsewhere = elsewhere.map(|ty| &*ty.name).take(4).collect::<Vec<_>>().join(", ");
    match closest(typed, known.iter().copied()) {
        _ if schema.find(typed).is_some_and(|ty| ty.component) => {
            Some(format!("`{typed}` is a component; is a `)` missing above?").into())
        }
        _ if elsewhere.is_empty() => hint(typed, &known),
        Some(near) => Some(
            Help::did_you_mean(typed, near).and(&format!("`{typed}` is a field of {elsewhere}")),
        ),
        None => Some(format!("`{typed}` is a field of {elsewhere}").into()),
    }
}
