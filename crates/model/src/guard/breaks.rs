//! Whether data that was stored under one schema is read whole under another.

use crate::migrate::names::{after, below, lookup};
use foldhash::HashSet;
use muster_core::{
    __private::closest, FieldSchema, FieldType as T, Fields, MigrationStep, Schema, TypeSchema,
};

/// A change that would lose or refuse stored data.
pub struct Break {
    /// The type in the old schema that it is about.
    pub owner: String,
    pub cause: String,
    pub fix: String,
}

pub fn schema_breaks(old: &Schema, new: &Schema) -> Vec<Break> {
    let mut found = Vec::new();
    for ty in old.components() {
        let mut comparison = Comparison {
            old,
            new,
            root: T::Bool,
            component: ty,
            steps: Vec::new(),
            seen: HashSet::default(),
            found: &mut found,
        };
        comparison.component();
    }
    for name in old.removed().iter().filter(|name| !new.removed().contains(name)) {
        let cause = format!(
            "the component `{name}` was declared as removed, and files may still have its old data"
        );
        found.push(Break { owner: name.clone(), cause, fix: format!("keep `removed = [\"{name}\"]` after the list, and give any new component another name") });
    }
    let mut causes = HashSet::default();
    found.retain(|one| causes.insert(one.cause.clone()));
    found
}

struct Comparison<'a> {
    old: &'a Schema,
    new: &'a Schema,
    component: &'a TypeSchema,
    /// The component's type in the new schema.
    root: T,
    /// The steps from the old version to the new.
    steps: Vec<&'a MigrationStep>,
    seen: HashSet<(&'a T, String)>,
    found: &'a mut Vec<Break>,
}

fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.into() } else { format!("{path}.{name}") }
}

impl<'a> Comparison<'a> {
    fn report(&mut self, cause: String, fix: String) {
        self.found.push(Break { owner: self.component.name.clone(), cause, fix });
    }

    /// The fix that always works.
    fn by_migration(&self, step: &str) -> String {
        let (name, version) = (&self.component.name, self.component.version);
        format!(
            "give `{name}` `version = {}` and `reflect_migration!(from = {version}, {step});`",
            version + 1
        )
    }

    fn component(&mut self) {
        let (old, name) = (self.component, &self.component.name);
        let today = self.new.find(name).filter(|ty| ty.component);
        for gone in [name]
            .into_iter()
            .chain(&old.aliases)
            .filter(|known| !self.new.removed().contains(known))
        {
            if today.is_none() || self.new.find(gone) != today {
                let newcomer = self
                    .new
                    .components()
                    .find(|ty| self.old.find(&ty.name).is_none())
                    .or(today)
                    .map_or("its new block".into(), |ty| format!("the block of `{}`", ty.name));
                let fix = format!(
                    "if it was renamed, add `alias = \"{gone}\"` to {newcomer}; if it is gone on purpose, add `removed = [\"{gone}\"];` after the struct in `register_components!`"
                );
                self.report(
                    format!(
                        "the component `{gone}` is gone, so files that have it would not load it"
                    ),
                    fix,
                );
            }
        }
        let Some(new) = today else { return };
        if new.version < old.version {
            return self.report(format!("the version of `{name}` went down from {} to {}, so saved data would be taken for newer", old.version, new.version), format!("keep `version = {}`", old.version));
        }
        for edited in old
            .migrations
            .iter()
            .filter(|was| new.migrations.iter().any(|now| now.from == was.from && now != *was))
        {
            let cause = format!(
                "the migration of `{name}` from version {} was changed, so old data would be read differently",
                edited.from
            );
            self.report(cause, "put its steps back, and make the change in a new version".into());
        }
        for from in
            old.migrations.iter().map(|migration| migration.from).chain(old.version..new.version)
        {
            match new.migrations.iter().find(|migration| migration.from == from) {
                Some(migration) => {
                    self.steps.extend(migration.steps.iter().filter(|_| from >= old.version))
                }
                None => {
                    let fix = format!(
                        "add `reflect_migration!(from = {from}, …);` to its block; with no steps it says that the data stays as it is"
                    );
                    return self.report(
                        format!(
                            "`{name}` is at version {}, but has no migration from version {from}",
                            new.version
                        ),
                        fix,
                    );
                }
            }
        }
        // What a Rust function does cannot be followed, so it is trusted.
        if !self.steps.iter().any(|step| matches!(step, MigrationStep::Run { .. })) {
            self.root = T::Named(new.name.clone());
            self.steps_make_sense();
            self.named(old, new, "");
        }
    }

    /// Where the migration puts what was at `path`; `None` if it drops it.
    fn migrated(&self, path: &str) -> Option<String> {
        self.steps.iter().try_fold(path.to_owned(), |path, step| after(step, path))
    }

    /// Whether a step's path means what was at `path`, under its old name or its new.
    fn is_about(&self, step_path: &str, path: &str) -> bool {
        step_path == path || Some(step_path) == self.migrated(path).as_deref()
    }

    /// Whether the migration moves something to `new_path`, or sets it.
    fn supplies(&self, new_path: &str) -> bool {
        self.steps.iter().any(|step| matches!(step, MigrationStep::Rename { to: path, .. } | MigrationStep::Set { path, .. } if below(path, new_path).is_some()))
    }

    fn new_type_at(&self, path: &str) -> Option<T> {
        lookup(self.new, &self.root, path).map(|found| found.0.clone())
    }

    /// Whether old data has something at `path` when the step at `step` comes to run.
    fn is_there(&self, path: &str, step: usize) -> bool {
        let mut path = path.to_owned();
        for earlier in self.steps[..step].iter().rev() {
            match earlier {
                MigrationStep::Rename { from, to } if let Some(rest) = below(&path, to) => {
                    path = format!("{from}{rest}")
                }
                MigrationStep::Rename { to, .. } | MigrationStep::Set { path: to, .. }
                    if below(to, &path).or(below(&path, to)).is_some() =>
                {
                    return true;
                }
                MigrationStep::Rename { from: gone, .. } | MigrationStep::Drop { path: gone }
                    if below(&path, gone).is_some() =>
                {
                    return false;
                }
                _ => {}
            }
        }
        lookup(self.old, &T::Named(self.component.name.clone()), &path).is_some()
    }

    /// A step that finds nothing is a typo, which would leave the values as they were.
    fn steps_make_sense(&mut self) {
        for (index, step) in self.steps.clone().into_iter().enumerate() {
            let today = |path: &str| {
                self.steps[index..]
                    .iter()
                    .try_fold(path.to_owned(), |path, step| after(step, path))
                    .and_then(|path| self.new_type_at(&path))
            };
            let is_integer = |ty: T| {
                std::iter::successors(Some(&ty), |ty| ty.parts().pop())
                    .any(|ty| ty.integer_bounds().is_some())
            };
            let (cause, fix) = match step {
                MigrationStep::Rename { from: path, .. }
                | MigrationStep::Scale { path, .. }
                | MigrationStep::MapVariant { path, .. }
                    if !self.is_there(path, index) =>
                {
                    (
                        format!(
                            "has a step on `{path}`, which stored data does not have at that point"
                        ),
                        "correct the path, or the order of the steps",
                    )
                }
                MigrationStep::Rename { to, .. } if self.is_there(to, index) => (
                    format!("moves a field to `{to}`, which stored data has already"),
                    "`drop` or `rename` that one first",
                ),
                MigrationStep::Scale { path, factor }
                    if factor.fract() != 0.0 && today(path).is_some_and(is_integer) =>
                {
                    (
                        format!("scales `{path}` by {factor}, which may not give a whole number"),
                        "make the field a float, or round in `run(your_function)`",
                    )
                }
                _ => continue,
            };
            self.report(format!("the migration of `{}` {cause}", self.component.name), fix.into());
        }
    }

    /// `place` names the field for a message.
    fn types(&mut self, old: &'a T, new: &T, path: &str, place: &str) {
        let touched = self.steps.iter().any(|step| match step {
            MigrationStep::Rename { from: at, .. }
            | MigrationStep::Drop { path: at }
            | MigrationStep::MapVariant { path: at, .. } => below(at, path).is_some(),
            _ => false,
        });
        if matches!(old, T::Named(_)) && !touched && !self.seen.insert((old, new.to_string())) {
            return;
        }
        let mapped = self.steps.iter().any(|step| matches!(step, MigrationStep::MapVariant { path: at, .. } if self.is_about(at, path)));
        let scaled = self.steps.iter().any(|step| matches!(step, MigrationStep::Scale { path: at, .. } if self.is_about(at, path.trim_end_matches(".*")) || self.is_about(at, path)));
        let star = join(path, "*");
        match (old, new) {
            (T::Named(a), T::Named(b))
                if let (Some(a), Some(b)) = (self.old.find(a), self.new.find(b)) =>
            {
                self.nested(a, b, path)
            }
            (T::Option(a), T::Option(b)) => self.types(a, b, path, place),
            (a, T::Option(b)) => self.types(a, b, path, place),
            (T::List(a) | T::Set(a) | T::Array(a, _), T::List(b)) | (T::Set(a), T::Set(b)) => {
                self.types(a, b, &star, place)
            }
            (T::Array(a, n), T::Array(b, m))
            | (T::Vector(a, n), T::Vector(b, m))
            | (T::Matrix(a, n), T::Matrix(b, m))
                if n == m =>
            {
                self.types(a, b, &star, place)
            }
            (T::Quat(a), T::Quat(b)) => self.types(a, b, &star, place),
            (T::Map(a, x), T::Map(b, y)) => {
                self.types(a, b, &join(path, "key"), place);
                self.types(x, y, &star, place);
            }
            (T::Tuple(a), T::Tuple(b)) if a.len() == b.len() => a
                .iter()
                .zip(b)
                .enumerate()
                .for_each(|(i, (a, b))| self.types(a, b, &join(path, &i.to_string()), place)),
            (_, T::Named(_)) if mapped => {}
            // A change of units, such as whole centimetres to metres, is meant to round.
            (_, T::F32 | T::F64) if scaled && old.integer_bounds().is_some() => {}
            _ if widens(old, new) => {}
            _ => {
                let fix = format!("keep {old}, or {}", self.by_migration("run(your_function)"));
                self.report(format!("the type of `{place}` is narrowed or changed from {old} to {new}, which cannot hold every stored value"), fix);
            }
        }
    }

    /// A struct or enum inside the component.
    fn nested(&mut self, old: &'a TypeSchema, new: &'a TypeSchema, path: &str) {
        self.embedded(old, new);
        self.named(old, new, path);
    }

    /// A migration runs only on a component's own key, not where its type is a field or a base.
    fn embedded(&mut self, old: &TypeSchema, new: &TypeSchema) {
        let owner = self.new.find(&self.component.name).map_or(0, |ty| ty.version);
        if new.version > old.version && owner == self.component.version {
            let cause = format!(
                "`{}` has a new version, but its migration does not run on the copy inside `{}`",
                old.name, self.component.name
            );
            self.report(cause, self.by_migration("the same steps"));
        }
    }

    fn named(&mut self, old: &'a TypeSchema, new: &'a TypeSchema, path: &str) {
        let mut bases: Vec<_> = old.bases.iter().collect();
        for _ in 0..self.old.types().len() {
            let Some((old, new)) =
                bases.pop().and_then(|base| self.old.find(base).zip(self.new.find(base)))
            else {
                continue;
            };
            self.embedded(old, new);
            bases.extend(&old.bases);
        }
        if old.variants.is_empty() != new.variants.is_empty() {
            return self.report(
                format!("`{}` changed between a struct and an enum", old.name),
                self.by_migration("run(your_function)"),
            );
        }
        if old.default.is_some() && new.default.is_none() && old.variants.is_empty() {
            self.report(
                format!(
                    "`{}` lost its default, which files that leave a field out rely on",
                    old.name
                ),
                "keep its `Default`".into(),
            );
        }
        self.fields(
            Fields::of_struct(old),
            Fields::of_struct(new),
            new.default.is_some(),
            path,
            &old.name,
        );
        for variant in &old.variants {
            for name in [&variant.name].into_iter().chain(&variant.aliases) {
                let today = self.steps.iter().fold(name, |name, step| match step {
                    MigrationStep::MapVariant { path: at, from, to }
                        if from == name && self.is_about(at, path) =>
                    {
                        to
                    }
                    _ => name,
                });
                match new.variant(today) {
                    Some(new) => self.fields(
                        Fields::of_variant(variant),
                        Fields::of_variant(new),
                        false,
                        path,
                        &format!("{}::{}", old.name, variant.name),
                    ),
                    None => {
                        let fix = format!(
                            "if it was renamed, add `alias = \"{name}\"` to its new line; otherwise {}",
                            self.by_migration(&format!(
                                "map_variant(\"{path}\", \"{name}\", \"…\")"
                            ))
                        );
                        self.report(format!("the variant `{}::{name}` is gone, so data that has it would not load", old.name), fix);
                    }
                }
            }
        }
    }

    fn fields(
        &mut self,
        old: Fields<'a>,
        new: Fields<'a>,
        has_default: bool,
        path: &str,
        owner: &str,
    ) {
        let (Fields::Declared(old_fields, removed), Fields::Declared(new_fields, _)) = (old, new)
        else {
            return;
        };
        if old.is_positional() && (!new.is_positional() || old.count() != new.count()) {
            return self.report(
                format!("`{owner}` is stored by position, and its fields changed"),
                self.by_migration("run(your_function)"),
            );
        }
        for field in old_fields.iter().filter(|field| !field.computed) {
            [&field.name]
                .into_iter()
                .chain(&field.aliases)
                .for_each(|name| self.field(field, name, old, new, path, owner));
        }
        let revived: Vec<_> = removed
            .iter()
            .filter(|name| !new.is_removed(name) && self.migrated(&join(path, name)).is_some())
            .collect();
        for name in revived {
            self.report(format!("`{owner}.{name}` was declared as removed, and files may still have its old data"), format!("keep `removed = \"{name}\"`, and give any new field another name"));
        }
        let here = self.migrated(path).unwrap_or_default();
        let inherits = |field: &FieldSchema| {
            [&field.name].into_iter().chain(&field.aliases).any(|name| {
                old.position(name).is_some_and(|index| old_fields[index].default.is_none())
            })
        };
        for field in new_fields.iter().filter(|field| {
            !(has_default || field.computed || field.default.is_some() || inherits(field))
        }) {
            if !self.supplies(&join(&here, &field.name)) {
                self.report(
                    format!("`{owner}.{}` has no default, but stored data may lack it", field.name),
                    "add `default = …` to its line".into(),
                );
            }
        }
    }

    /// One name of an old field.
    fn field(
        &mut self,
        field: &'a FieldSchema,
        name: &str,
        old: Fields<'a>,
        new: Fields<'a>,
        path: &str,
        owner: &str,
    ) {
        let (at, place) = (join(path, name), format!("{owner}.{name}"));
        let Some(today) = self.migrated(&at) else { return };
        let moved = Some(&today) != self.migrated(path).map(|owner| join(&owner, name)).as_ref();
        let kept = new.position(name).filter(|_| !moved).and_then(|index| new.declared(index));
        match (kept, moved.then(|| self.new_type_at(&today)).flatten()) {
            (Some(kept), _)
                if kept.computed || field.flags.serialized && !kept.flags.serialized =>
            {
                self.report(
                    format!(
                        "`{place}` is not saved any more, so the next save of a scene would lose it"
                    ),
                    format!("keep it saved, or {}", self.by_migration(&format!("drop(\"{at}\")"))),
                );
            }
            (Some(kept), _) => self.types(&field.ty, &kept.ty, &at, &place),
            (None, Some(ty)) => self.types(&field.ty, &ty, &at, &place),
            _ if moved => self.report(
                format!(
                    "the migration of `{}` moves `{at}` to `{today}`, which is not a field",
                    self.component.name
                ),
                "correct the path in `rename`".into(),
            ),
            _ if new.is_removed(name) => {}
            _ => {
                let fresh: Vec<_> =
                    new.names().filter(|name| old.position(name).is_none()).collect();
                let likely = closest(name, fresh.iter().copied())
                    .or(fresh.first().copied())
                    .or((name != field.name).then_some(&field.name));
                let line = likely
                    .map_or("its new line".into(), |likely| format!("the line of `{likely}`"));
                let fix = format!(
                    "if it was renamed, add `alias = \"{name}\"` to {line}; if it is gone on purpose, add `removed = \"{name}\"` to the block of `{owner}`"
                );
                self.report(
                    format!(
                        "the field `{place}` is gone, so stored values of it would not be read"
                    ),
                    fix,
                );
            }
        }
    }
}

/// Whether every value of one leaf type is read exactly as the other.
fn widens(old: &T, new: &T) -> bool {
    let exact = |bits: u32| Some((-(1_i128 << bits), 1_u128 << bits));
    let room = match new {
        T::F32 => exact(f32::MANTISSA_DIGITS),
        T::F64 => exact(f64::MANTISSA_DIGITS),
        _ => new.integer_bounds(),
    };
    old == new
        || matches!(
            (old, new),
            (T::F32, T::F64) | (T::Char | T::String | T::Path, T::String | T::Path)
        )
        || old.integer_bounds().zip(room).is_some_and(|(old, new)| new.0 <= old.0 && old.1 <= new.1)
}
