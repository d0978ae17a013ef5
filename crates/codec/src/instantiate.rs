//! From a plain value to a typed component.

use muster_core::{Error, OwnedValue, Rules, TypeInfo, Value};

/// A component from a whole value. Only what differs from its `Default` is written, so the skipped
/// state inside that default survives.
pub fn instantiate(info: &'static TypeInfo, whole: &Value) -> Result<OwnedValue, Error> {
    if !info.plan().has_default {
        return info.create_from(whole, Rules::Stored);
    }
    let mut component = info.create()?;
    if let Some(changes) = component.view().to_value().diff(whole) {
        component.view_mut().with_rules(Rules::Stored).set_value("", &changes)?;
    }
    Ok(component)
}
