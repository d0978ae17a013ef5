//! Finding components and fields by the names that files give them.

use muster_core::{__private::fold, Fields, Schema, TypeSchema};

/// Whether `typed` is the name or one of its aliases, in any letter case.
pub fn is_called(name: &str, aliases: &[String], typed: &str) -> bool {
    let typed = fold(typed);
    [name].into_iter().chain(aliases.iter().map(String::as_str)).any(|known| fold(known) == typed)
}

/// The component, resource or record that the checker would take a key for.
pub fn component_called<'s>(schema: &'s Schema, typed: &str) -> Option<&'s TypeSchema> {
    let typed = typed.split('@').next()?;
    schema
        .find(typed)
        .filter(|ty| ty.is_versioned())
        .or_else(|| schema.versioned().find(|ty| is_called(&ty.name, &ty.aliases, typed)))
}

/// The field that the checker would take a name for.
pub fn field_position(fields: Fields<'_>, typed: &str) -> Option<usize> {
    let colour = ["r", "g", "b", "a"]
        .iter()
        .position(|name| *name == typed)
        .filter(|at| matches!(fields, Fields::Uniform(..)) && *at < fields.count());
    let alike = || {
        (0..fields.count()).find(|&at| {
            is_called(
                fields.name(at),
                fields.declared(at).map_or(&[], |field| &field.aliases),
                typed,
            )
        })
    };
    fields.position(typed).or(colour).or_else(alike)
}

/// The key that tools write: the name, with `@N` above version 1.
pub fn component_key(name: &str, version: u32) -> String {
    if version > 1 { format!("{name}@{version}") } else { name.into() }
}

/// What a library calls an archetype, or a record of a kind: `Goblin`, `Recipe:Bread`.
pub fn key_of(kind: Option<&str>, name: &str) -> String {
    kind.map_or_else(|| name.into(), |kind| format!("{kind}:{name}"))
}
