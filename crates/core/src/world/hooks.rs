//! Running the hooks of a component, and of its bases.

use crate::{Error, ErrorKind, Hook, TypeInfo, ValueMut};

pub(super) fn has_hook(info: &TypeInfo, hook: Hook) -> bool {
    info.declared.hooks.iter().any(|known| known.0 == hook)
        || info.bases().any(|base| has_hook(base, hook))
}

pub(super) fn has_veto(info: &TypeInfo) -> bool {
    info.declared.on_remove.is_some() || info.bases().any(has_veto)
}

/// Runs the hooks of the bases, then the type's own.
pub(super) fn run_hook(mut value: ValueMut<'_>, hook: Hook) {
    let info = value.info;
    for field in info.base_fields() {
        value.reborrow().into_field(field).into_iter().for_each(|base| run_hook(base, hook));
    }
    info.declared.hooks.iter().filter(|known| known.0 == hook).for_each(|known| known.1(value.any));
}

pub(super) fn veto(mut value: ValueMut<'_>) -> Result<(), Error> {
    let info = value.info;
    for field in info.base_fields() {
        value.reborrow().into_field(field).map_or(Ok(()), veto)?;
    }
    let outcome = info.declared.on_remove.map_or(Ok(()), |hook| hook(value.any));
    outcome.map_err(|reason| {
        Error::new(ErrorKind::Refused, format!("`{}` cannot be removed: {reason}", info.name))
    })
}
