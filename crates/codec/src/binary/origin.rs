//! What a shape says, from format 2 on, of the archetype that its entities came from.

use crate::bytes::{Input, put_bytes, put_number};
use muster_core::Value;
use muster_model::OptionalKeys;

const NONE: u128 = 0;
const ARCHETYPE: u128 = 1;
const CHILD: u128 = 2;

/// Whether a shape can hold these keys: those of an instance in a saved game, as most are.
pub(super) fn fits_shape(keys: &OptionalKeys) -> bool {
    keys.state
        && keys.archetype.is_some() != keys.child.is_some()
        && !(keys.disabled || keys.ordered)
        && keys.disabled_components.is_empty()
        && keys.overrides.is_empty()
}

pub(super) fn put_origin(out: &mut Vec<u8>, keys: Option<&OptionalKeys>) {
    let Some(keys) = keys else { return put_number(out, NONE) };
    put_number(out, if keys.archetype.is_some() { ARCHETYPE } else { CHILD });
    keys.archetype.iter().chain(&keys.child).for_each(|name| put_bytes(out, name.as_bytes()));
    for names in [&keys.remove, &keys.remove_children] {
        put_number(out, names.len() as u128);
        names.iter().for_each(|name| put_bytes(out, name.as_bytes()));
    }
}

/// `None` if it is damaged.
pub(super) fn read_origin(input: &mut Input<'_>) -> Option<OptionalKeys> {
    let mut keys = OptionalKeys::default();
    match input.number()? {
        NONE => return Some(keys),
        ARCHETYPE => keys.archetype = Some(input.text()?.into()),
        CHILD => keys.child = Some(input.text()?.into()),
        _ => return None,
    }
    let mut names = || input.many(|input| input.text().map(String::from));
    Some(OptionalKeys { remove: names()?, remove_children: names()?, state: true, ..keys })
}

/// The keys as the fields of an entity, for the checker.
pub(super) fn origin_fields(keys: &OptionalKeys) -> Vec<(&'static str, Value)> {
    let name = |key, name: &Option<String>| Some((key, name.as_deref()?.into()));
    let list = |key, names: &[String]| {
        Some((key, Value::List(names.iter().map(|name| name.as_str().into()).collect())))
    };
    let fields = [
        name("archetype", &keys.archetype),
        name("child", &keys.child),
        list("remove", &keys.remove),
        list("remove_children", &keys.remove_children),
        Some(("state", true.into())),
    ];
    fields.into_iter().flatten().collect()
}
