//! Components that require others.

use crate::{Adapter, ComponentFactory, Error, ErrorKind, OwnedValue, TypeInfo};

impl<A: Adapter> ComponentFactory<A> {
    /// Gives an entity a default of each component that it lacks and that `info` requires, at any remove.
    /// If one of those has required fields, it gets none.
    #[doc(hidden)]
    pub fn add_required(
        &self,
        world: &mut A::World,
        entity: A::Entity,
        info: &'static TypeInfo,
    ) -> Result<(), Error> {
        if info.declared.requires.is_empty() {
            return Ok(());
        }
        let (mut needed, mut defaults, mut next) = (vec![info], Vec::<OwnedValue>::new(), 0);
        while let Some(&requiring) = needed.get(next) {
            for required in requiring.requires() {
                if needed.contains(&required) {
                    continue;
                }
                needed.push(required);
                if !self.has(world, entity, required)? {
                    defaults.push(required.create().map_err(|why| {
                        let message = format!(
                            "`{}` requires `{}`, so add that first: {}",
                            requiring.name,
                            required.name,
                            why.message()
                        );
                        Error::new(why.kind(), message)
                    })?);
                }
            }
            next += 1;
        }
        defaults.into_iter().rev().try_for_each(|default| self.insert_alone(world, entity, default))
    }

    pub(super) fn refuse_if_required(
        &self,
        world: &A::World,
        entity: A::Entity,
        info: &TypeInfo,
    ) -> Result<(), Error> {
        let has = |info: &TypeInfo| self.has(world, entity, info) == Ok(true);
        match self
            .registry()
            .requiring(info)
            .find(|&other| other != info && has(other) && has(info))
        {
            Some(other) => Err(Error::new(
                ErrorKind::Refused,
                format!(
                    "`{}` cannot be removed: `{}` requires it; remove that first",
                    info.name, other.name
                ),
            )),
            None => Ok(()),
        }
    }
}
