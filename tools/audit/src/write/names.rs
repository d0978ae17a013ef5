//! The name that a new block gives its type.

use super::{blocks::Planner, known};
use crate::source::{TypeId, resolve::Ty};

impl Planner {
    /// The type's own name, unless the schema has that already. `id` is as [`NewBlock::ty`](super::blocks::NewBlock::ty).
    pub(super) fn free_name(&mut self, ty: &Ty, id: TypeId, is_component: bool) -> String {
        let capitalised = |text: &str| {
            let words = text.split(|c: char| !c.is_alphanumeric());
            String::from_iter(words.flat_map(|word| {
                word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1))
            }))
        };
        let own = if matches!(ty, Ty::Defined(_, arguments) if arguments.is_empty()) {
            self.source.types[id].name.replace("r#", "")
        } else {
            capitalised(&self.source.short(ty))
        };
        let place = match self.source.crate_of(id) {
            _ if let Ty::Unseen(path, _) = ty => &path[0],
            0 => &self.source.modules[self.source.types[id].module].name,
            krate => &self.source.crates[krate].package.name,
        };
        let kind = if is_component { "Component" } else { "Value" };
        // A component that is still to come keeps its name.
        let is_promised = |name: &String| {
            !is_component && self.components.iter().any(|other| matches!(other, Ty::Defined(other, _) if self.source.types[*other].name == *name))
        };
        let others = [format!("{own}{kind}"), format!("{}{own}", capitalised(place))];
        let others = if known::is_reserved(&own) && is_component {
            others
        } else {
            [others[1].clone(), others[0].clone()]
        };
        let mut names = [own.clone()]
            .into_iter()
            .chain(others)
            .chain((2..).map(|number| format!("{own}{number}")));
        let name = names
            .find(|name| {
                !known::is_reserved(name) && !is_promised(name) && !self.names.contains(name)
            })
            .unwrap_or_default();
        self.names.insert(name.clone());
        name
    }
}
