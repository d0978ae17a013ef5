//! Which version an archetype's component is for, if it has no `@`. It may be old text, or typed today.

use super::{Checker, Mode};
use crate::migrate::migrate;
use muster_core::{FieldType, TypeSchema, Value};
use muster_syntax::{Code, Diagnostic, Kind, Node, Reporter, Span};

impl<'s> Checker<'s, '_> {
    /// It is today's if every reading agrees, and old if the readings differ only in fields that have old names.
    pub(super) fn unmarked_version(
        &mut self,
        key: &Node<'_>,
        node: &Node<'_>,
        ty: &'s TypeSchema,
    ) -> Option<u32> {
        let differs = |old: &u32| self.differs_in(*old, node, ty, false);
        let Some(old) = (1..ty.version).find(differs) else { return Some(ty.version) };
        if let Some(version) = self.version_of_old_names(node, ty) {
            return Some(version);
        }
        let (name, new) = (&ty.name, ty.version);
        let message = format!(
            "`{name}` means something else in version {old} than in version {new}, and this does not say which it is"
        );
        let help = format!(
            "write \"{name}@{old}\" if this is old text, to have it migrated, or \"{name}@{new}\" if it was written for today's fields; if all such text is old, run `muster upgrade --assume-old`"
        );
        self.reporter.error(Code::Migration, key.span, message).set_help(help);
        None
    }

    /// The value of the text as today's fields, and what is said about it.
    fn reading(&self, node: &Node<'_>, ty: &'s TypeSchema) -> (Option<Value>, Vec<Diagnostic>) {
        let mut reporter = Reporter::new(&self.reporter.file);
        let patch = Checker::new(self.schema, &mut reporter, self.dialect, Mode::Archetype)
            .component_value(node, ty);
        let value = patch
            .filter(|_| reporter.errors == 0)
            .map(|patch| patch.to_value(self.schema, &FieldType::Named(ty.name.clone())));
        (value, reporter.finish())
    }

    fn differs_in(&self, old: u32, node: &Node<'_>, ty: &'s TypeSchema, inherits: bool) -> bool {
        let Ok(migrated) = migrate(node, self.schema, ty, old, inherits) else { return true };
        migrated.to_untyped() != node.to_untyped()
            && self.reading(&migrated, ty).0 != self.reading(node, ty).0
    }

    /// The version that the old names of fields show the text to be for. Nobody can run `upgrade` on players' mods.
    fn version_of_old_names(&self, node: &Node<'_>, ty: &'s TypeSchema) -> Option<u32> {
        let (_, said) = self.reading(node, ty);
        let about_names =
            said.iter().filter(|one| matches!(one.kind(), Code::OldName | Code::UnknownField));
        let old_names = Vec::from_iter(about_names.filter_map(|one| Some(one.location()?.span)));

        // The other fields may have been added by hand since, in today's units.
        let mut others = node.clone();
        if !remove_fields(&mut others, &old_names) {
            return None;
        }
        let mut readings = (1..ty.version).filter_map(|old| {
            let migrated = migrate(node, self.schema, ty, old, false).ok()?;
            Some((old, self.reading(&migrated, ty).0?))
        });
        let (version, value) = readings.next()?;
        let is_certain = readings.all(|(_, other)| other == value)
            && !self.differs_in(version, &others, ty, true);
        is_certain.then_some(version)
    }
}

/// Removes the fields whose names are at these places, at any depth. Returns whether there were any.
fn remove_fields(node: &mut Node<'_>, names: &[Span]) -> bool {
    let Kind::Group(group) = &mut node.kind else { return false };
    let before = group.items.len();
    group.items.retain(|item| item.key.as_ref().is_none_or(|key| !names.contains(&key.span)));
    let mut is_removed = group.items.len() < before;
    for item in &mut group.items {
        is_removed |= remove_fields(&mut item.value, names);
    }
    is_removed
}
