//! Changing some values of an archetype for one spawn.

use muster_core::{
    Adapter, ComponentFactory, Error, OwnedValue, Reflect, Rules, TypeInfo, Value, ValueMut,
};
use muster_model::{Archetype, split_target};

/// Values that replace a prefab's for one spawn.
///
/// A target is `Component.path`, or `child/Component.path` for a descendant. A component that the
/// entity lacks is added. Ranges bind; `read_only` and `archetype_only` do not.
#[derive(Debug, Clone, Default)]
pub struct Overrides(pub(super) Vec<(String, Value)>);

impl Overrides {
    /// No overrides yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Overrides `target` with a typed value.
    #[must_use]
    pub fn set<T: Reflect<M>, M>(self, target: &str, value: T) -> Self {
        self.set_value(target, Value::of(&value))
    }

    /// Overrides `target` with plain data, which may be partial.
    #[must_use]
    pub fn set_value(mut self, target: &str, value: impl Into<Value>) -> Self {
        self.0.push((target.into(), value.into()));
        self
    }
}

/// The overrides of one component of one entity.
pub(super) struct ComponentChange<'o> {
    /// The entity's place in its archetype.
    pub member: usize,
    pub info: &'static TypeInfo,
    /// Each with its path.
    pub values: Vec<(&'o str, &'o Value)>,
}

impl Overrides {
    pub(super) fn by_component<A: Adapter>(
        &self,
        factory: &ComponentFactory<A>,
        archetype: &Archetype,
    ) -> Result<Vec<ComponentChange<'_>>, Error> {
        let mut changes = Vec::<ComponentChange<'_>>::new();
        for (target, value) in &self.0 {
            let (child, component, path) = split_target(target);
            let paths = || archetype.entities().iter().map(|entity| &*entity.path);
            let member = paths()
                .position(|known| known == child)
                .ok_or_else(|| Error::unknown("child", child, paths().skip(1)))?;
            let info = factory.find(component.into())?.0;
            match changes.iter_mut().find(|change| (change.member, change.info) == (member, info)) {
                Some(change) => change.values.push((path, value)),
                None => changes.push(ComponentChange { member, info, values: vec![(path, value)] }),
            }
        }
        Ok(changes)
    }
}

impl ComponentChange<'_> {
    /// The component for an archetype that lacks it. Its required fields come from the overrides.
    pub fn new_component(&self) -> Result<OwnedValue, Error> {
        self.info.create().or_else(|_| {
            let whole = self.values.iter().find(|(path, _)| path.is_empty());
            let mut given = whole.map_or(Value::EMPTY, |(_, value)| Value::clone(value));
            for &(path, value) in
                self.values.iter().filter(|(path, _)| self.info.field(path).is_some())
            {
                given.set_field(path.to_owned(), value.clone());
            }
            self.info.create_from(&given, Rules::Stored)
        })
    }

    /// The rules of the component are not checked, as one value may make room for another.
    pub fn apply(&self, component: ValueMut<'_>) -> Result<(), Error> {
        let mut component = component.with_rules(Rules::Archetype);
        self.values.iter().try_for_each(|(path, value)| component.set_part(path, value))
    }
}
