//! Taking back a change to some fields of a component, and leaving the others as they are now.

use muster_core::{Error, FieldInfo, Rules, Value, ValueMut, ValueRef};

/// Gives `target` the parts of `to` that differ from `from`. They are cloned as their Rust types, so
/// the skipped state inside them comes back too.
pub(super) fn copy_changes(
    mut target: ValueMut<'_>,
    from: ValueRef<'_>,
    to: ValueRef<'_>,
) -> Result<(), Error> {
    if from == to {
        return Ok(());
    }
    let variant = |value: ValueRef<'_>| value.variant().map(|variant| variant.name());
    let fields: &[FieldInfo] = to.variant().map_or(to.type_info().fields(), |one| one.fields());
    if fields.is_empty() || variant(from) != variant(to) || variant(target.view()) != variant(to) {
        return target.copy_from(to);
    }
    let mut properties = Vec::new();
    for field in fields {
        match (from.field(field), to.field(field), target.reborrow().into_field(field)) {
            (Some(from), Some(to), Some(target)) => copy_changes(target, from, to)?,
            _ if field.is_computed() => {}
            _ => {
                let changes = from.get_value(field.name())?.diff(&to.get_value(field.name())?);
                properties.extend(changes.map(|changes| (field.name(), changes)));
            }
        }
    }
    match properties.is_empty() {
        true => Ok(()),
        false => target.with_rules(Rules::Stored).set_value("", &Value::fields(properties)),
    }
}
