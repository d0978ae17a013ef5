//! What undo calls a step.

use super::{Run, subject};
use crate::{change::Change, methods::alive};
use foldhash::HashSet;
use muster_core::Adapter;

impl<A: Adapter> Run<'_, A> {
    pub(super) fn label(&self, world: &A::World, change: &Change) -> String {
        let name = |component: &str| {
            self.methods
                .own(component, subject(change).is_none())
                .map_or(component.to_owned(), |info| info.name().into())
        };
        let called = || {
            subject(change)
                .and_then(|id| self.methods.label(world, alive::<A>(world, id).ok()?))
                .unwrap_or("an entity".into())
        };
        match change {
            Change::Spawn { archetype, .. } => {
                format!("spawn {}", archetype.as_deref().unwrap_or("an entity"))
            }
            Change::Despawn { .. } => format!("despawn {}", called()),
            Change::Duplicate { .. } => format!("duplicate {}", called()),
            Change::Reparent { .. } => format!("reparent {}", called()),
            Change::Name { .. } => format!("name {}", called()),
            Change::Insert { component, .. } => format!("insert {}", name(component)),
            Change::Remove { component, .. } => format!("remove {}", name(component)),
            Change::Set { component, path, .. } => {
                format!("set {}.{}", name(component), path.trim_start_matches('.'))
                    .trim_end_matches('.')
                    .into()
            }
            Change::Call { component, method, .. } => format!("call {}.{method}", name(component)),
            Change::Enable { component, enabled, .. } => {
                format!(
                    "{} {}",
                    if *enabled { "enable" } else { "disable" },
                    component.as_deref().map_or_else(called, name)
                )
            }
        }
    }

    /// What a label has to add, if undoing a despawn cannot bring all of it back.
    pub(super) fn lost_by_undo(&self, world: &A::World, changes: &[Change]) -> String {
        let despawns = changes.iter().filter(|change| matches!(change, Change::Despawn { .. }));
        let roots = HashSet::from_iter(
            despawns.filter_map(|change| alive::<A>(world, subject(change)?).ok()),
        );
        let mut doomed =
            roots.into_iter().flat_map(|root| self.methods.factory.subtree(world, root));
        let Some(first) =
            doomed.find_map(|entity| self.methods.factory.unregistered(world, entity).pop())
        else {
            return String::new();
        };
        let example = A::type_name(world, first)
            .map(|name| format!(", such as `{name}`"))
            .unwrap_or_default();
        format!(" (undo leaves out the components that are not registered{example})")
    }
}
