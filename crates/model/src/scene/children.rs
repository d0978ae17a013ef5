//! Which entity of which archetype each row of a level is, and renaming what a scene refers to.

use super::parsed::{ComponentContent, ParsedScene, RowBody};
use crate::{
    check::notes::Subject,
    patch::{Patch, parts::EachName},
};
use muster_core::{FieldType, Schema};
use std::sync::Arc;

/// For each row that places an archetype, or is a `child` under one: that archetype, and the path in it.
pub fn placed_paths(scene: &ParsedScene) -> Vec<Option<(&str, String)>> {
    let path_of = |row: usize| {
        let mut names = Vec::new();
        // A scene with an error may have a cycle of parents.
        for row in std::iter::successors(Some(row), |&row| scene.parent_of(row))
            .take(muster_syntax::Limit::Inheritance.get())
        {
            let keys = scene.rows[row].keys()?;
            if let Some(archetype) = &keys.archetype {
                names.reverse();
                return Some((&**archetype, names.join("/")));
            }
            names.push(keys.child.as_deref()?);
        }
        None
    };
    (0..scene.rows.len()).map(path_of).collect()
}

/// The child that a row is; or with a `removed` name, that child of it.
pub fn child_subject((archetype, path): &(&str, String), removed: Option<&str>) -> Subject {
    let names = [&**path].into_iter().chain(removed).filter(|name| !name.is_empty());
    Subject::Child((*archetype).into(), Vec::from_iter(names).join("/"))
}

impl ParsedScene {
    /// Gives each `archetype`, `child` and removed child the name that `rename` has for it, if it has one.
    pub fn rename_placed(&mut self, rename: &dyn Fn(&Subject) -> Option<String>) {
        let renamed = |(row, place): (&super::parsed::SceneRow, Option<(&str, String)>)| {
            let (mut keys, place) = (row.keys()?.clone(), place?);
            let archetype =
                keys.archetype.iter_mut().map(|name| (Subject::Archetype(name.clone()), name));
            let child = keys.child.iter_mut().map(|name| (child_subject(&place, None), name));
            let removed = keys
                .remove_children
                .iter_mut()
                .map(|name| (child_subject(&place, Some(name)), name));
            for (subject, name) in archetype.chain(child).chain(removed) {
                rename(&subject).into_iter().for_each(|new| *name = new);
            }
            Some(Arc::new(keys))
        };
        let all = Vec::from_iter(self.rows.iter().zip(placed_paths(self)).map(renamed));
        for (row, keys) in self.rows.iter_mut().zip(all).filter(|(_, keys)| keys.is_some()) {
            row.header.optional = keys;
        }
    }

    /// Calls `visit` on each text in a component or a resource that names an asset, an archetype or a record.
    pub fn each_name<'s>(&mut self, schema: &'s Schema, visit: EachName<'_, 's>) {
        let named = |index: usize| FieldType::Named(schema.types()[index].name.clone());
        for row in self.rows.iter_mut().chain(&mut self.resources) {
            let RowBody::Parts(parts) = &mut row.body else { continue };
            for known in &mut parts.known {
                let ty = named(known.index);
                match &mut known.content {
                    ComponentContent::Whole(value) => {
                        let mut patch = Patch::from_value(schema, &ty, value);
                        patch.each_name(schema, &ty, visit);
                        *value = patch.to_value(schema, &ty);
                    }
                    ComponentContent::Override(patch, if_first) => [patch]
                        .into_iter()
                        .chain(if_first)
                        .for_each(|patch| patch.each_name(schema, &ty, visit)),
                }
            }
            parts
                .overrides
                .iter_mut()
                .for_each(|(index, patch)| patch.each_name(schema, &named(*index), visit));
        }
    }
}
