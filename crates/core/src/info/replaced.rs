//! Writing to a component that its ECS does not lend mutably: each write edits a copy, which then replaces it.

use crate::{Error, OwnedValue, Rules, ValueMut};
use std::any::Any;

/// Inserts a value into the world that it is given.
type Insert = Box<dyn Fn(&mut dyn Any, OwnedValue)>;

pub(crate) struct Replaced {
    /// As it was read, or last written.
    value: OwnedValue,
    insert: Insert,
}

/// A reborrowed [`ValueMut`] shares the copy of the one that it came from.
pub(crate) enum ReplacedRef<'a> {
    Own(Box<Replaced>),
    Lent(&'a mut Replaced),
}

impl ReplacedRef<'_> {
    pub fn new(value: OwnedValue, insert: Insert) -> Self {
        Self::Own(Box::new(Replaced { value, insert }))
    }

    pub fn value(&self) -> &OwnedValue {
        match self {
            Self::Own(replaced) => &replaced.value,
            Self::Lent(replaced) => &replaced.value,
        }
    }

    pub fn get_mut(&mut self) -> &mut Replaced {
        match self {
            Self::Own(replaced) => replaced,
            Self::Lent(replaced) => replaced,
        }
    }
}

impl Replaced {
    /// If `change` fails, the world is not touched.
    #[cold]
    pub fn change(
        &mut self,
        world: &mut dyn Any,
        rules: Rules,
        change: &mut dyn FnMut(ValueMut<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut copy = self.value.clone();
        change(copy.view_mut().with_rules(rules))?;
        self.value = copy.clone();
        (self.insert)(world, copy);
        Ok(())
    }
}
