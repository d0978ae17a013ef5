//! A migration that scales a field of a value type at one of its uses, but not at another.

use super::breaks::Break;
use crate::migrate::names::{after, below, lookup};
use muster_core::{FieldSchema, FieldType, MigrationStep, Schema, TypeSchema};
use std::ptr;

pub(super) fn missed_scales(old: &Schema, new: &Schema) -> Vec<Break> {
    let scaled_in = |was: &TypeSchema| {
        let now = new.find(&was.name)?;
        Some((now, FieldType::Named(now.name.clone()), scaled_paths(now, was.version)?))
    };
    let components = Vec::from_iter(old.versioned().filter_map(scaled_in));
    let mut found = Vec::new();
    for (component, root, paths) in &components {
        for path in paths {
            let Some((_, Some(field))) = lookup(new, root, path) else { continue };
            let owns = |ty: &&TypeSchema| ty.all_fields().any(|own| ptr::eq(own, field));
            let Some(owner) = new.types().iter().filter(|ty| !ty.is_versioned()).find(owns) else {
                continue;
            };
            // A new name with a new scale is a new unit. Otherwise the type may serve for several quantities.
            let is_renamed = old
                .find(&owner.name)
                .is_some_and(|was| was.all_fields().all(|was| was.name != field.name));
            for (other, root, scaled) in &components {
                let mut search = Search { schema: new, field, scaled, open: Vec::new() };
                let Some(missed) = search.unscaled_use(root, String::new()) else { continue };
                if !old.find(&other.name).is_some_and(|was| had_path(old, was, &missed)) {
                    continue;
                }
                let cause = format!(
                    "`{}.{}` is scaled in `{}.{path}`, but old data keeps its number in `{}.{missed}`",
                    owner.name, field.name, component.name, other.name
                );
                let fix = format!(
                    "if its unit has changed, add `scale({missed:?}, …)` to the migration of `{}`; a factor of 1 says that it stays",
                    other.name
                );
                found.push(Break { owner: other.name.clone(), cause, fix, is_note: !is_renamed });
            }
        }
    }
    found
}

/// Today's paths of what is scaled since a version. `None` if a function runs, as that may scale anything.
fn scaled_paths(component: &TypeSchema, since: u32) -> Option<Vec<String>> {
    let migrations = (since..component.version)
        .filter_map(|from| component.migrations.iter().find(|migration| migration.from == from));
    let mut paths = Vec::new();
    for step in migrations.flat_map(|migration| &migration.steps) {
        paths = paths.into_iter().filter_map(|path| after(step, path)).collect();
        match step {
            MigrationStep::Scale { path, .. } => paths.push(path.clone()),
            MigrationStep::Run { .. } => return None,
            _ => {}
        }
    }
    Some(paths)
}

/// Whether the old component had what holds the last field of this path. A use that is new has no old data.
fn had_path(old: &Schema, was: &TypeSchema, path: &str) -> bool {
    let holder = path.rsplit_once('.').map_or("", |(holder, _)| holder);
    lookup(old, &FieldType::Named(was.name.clone()), holder).is_some()
}

struct Search<'s> {
    schema: &'s Schema,
    field: &'s FieldSchema,
    scaled: &'s [String],
    /// The types on the way here, since a type may contain itself.
    open: Vec<&'s str>,
}

impl<'s> Search<'s> {
    /// The first path to the field, inside a value of this type, that no step scales.
    fn unscaled_use(&mut self, ty: &'s FieldType, path: String) -> Option<String> {
        let join =
            |name: &str| if path.is_empty() { name.into() } else { format!("{path}.{name}") };
        let name = match ty {
            FieldType::Option(inner) => return self.unscaled_use(inner, path),
            FieldType::Tuple(parts) => {
                let mut parts = parts.iter().enumerate();
                return parts.find_map(|(at, part)| self.unscaled_use(part, join(&at.to_string())));
            }
            FieldType::Named(name) => name,
            _ => return self.unscaled_use(ty.parts().pop()?, join("*")),
        };
        let ty = self.schema.find(name).filter(|_| !self.open.contains(&&**name))?;
        let within = self.schema.types_within(ty, |field| field.flags.serialized);
        within.iter().flat_map(|ty| ty.all_fields()).find(|own| ptr::eq(*own, self.field))?;

        self.open.push(name);
        let found = ty.all_fields().filter(|field| field.flags.serialized).find_map(|field| {
            let path = join(&field.name);
            if self.scaled.iter().any(|scaled| below(&path, scaled).is_some()) {
                return None;
            }
            match ptr::eq(field, self.field) {
                true => Some(path),
                false => self.unscaled_use(&field.ty, path),
            }
        });
        self.open.pop();
        found
    }
}
