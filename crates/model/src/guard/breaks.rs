//! Whether data that was stored under one schema is read whole under another. The verdict comes from
//! loading samples of what the old schema can hold; this file puts it into words.

use super::{
    samples::{Place, Sample, samples},
    trial::{Loss, Trial, filled},
    units::missed_scales,
};
use crate::requirements::{Requirement, unmet};
use foldhash::HashSet;
use muster_core::{__private::closest, FieldType, MigrationStep, Schema, TypeSchema, Value};
use muster_syntax::Code;

/// A change that would lose or refuse stored data.
pub struct Break {
    /// The type in the old schema that it is about.
    pub owner: String,
    pub cause: String,
    pub fix: String,
    /// A person should know of it, but it does not stop the change.
    pub is_note: bool,
}

pub fn schema_breaks(old: &Schema, new: &Schema) -> Vec<Break> {
    let mut found = Vec::new();
    for component in old.versioned() {
        Comparison { old, new, component, found: &mut found }.run();
    }
    found.extend(missed_scales(old, new));
    for name in old.removed().iter().filter(|name| !new.removed().contains(name)) {
        let cause = format!(
            "the component `{name}` was declared as removed, and files may still have its old data"
        );
        let fix = format!(
            "keep `removed = [\"{name}\"]` after the list, and give any new component another name"
        );
        found.push(Break { owner: name.clone(), cause, fix, is_note: false });
    }
    let mut causes = HashSet::default();
    found.retain(|one| causes.insert(one.cause.clone()));
    found
}

struct Comparison<'a, 'f> {
    old: &'a Schema,
    new: &'a Schema,
    component: &'a TypeSchema,
    found: &'f mut Vec<Break>,
}

impl<'a> Comparison<'a, '_> {
    fn report(&mut self, cause: String, fix: String) {
        self.found.push(Break { owner: self.component.name.clone(), cause, fix, is_note: false });
    }

    /// The fix that always works.
    fn by_migration(&self, step: &str) -> String {
        let (name, version) = (&self.component.name, self.component.version);
        format!(
            "give `{name}` `version = {}` and `reflect_migration!(from = {version}, {step});`",
            version + 1
        )
    }

    fn run(&mut self) {
        let Some((now, steps)) = self.identity() else { return };
        self.requirements(now);
        let within = self.old.types_within(self.component, |_| true);
        let is_unchanged = |ty: &&TypeSchema| self.new.find(&ty.name) == Some(ty);
        if within.iter().all(is_unchanged) {
            return;
        }
        self.embedded(now, within);
        // A schema that was read from a file has no functions to run.
        if steps.iter().any(|step| matches!(step, MigrationStep::Run { function: None, .. })) {
            return;
        }
        let first = self.found.len();
        self.load_samples(now, &steps);
        // A function may refuse or change a value on purpose.
        if steps.iter().any(|step| matches!(step, MigrationStep::Run { .. })) {
            self.found[first..].iter_mut().for_each(|one| one.is_note = true);
        }
    }

    /// Whether files still find the component, and its migrations still lead to it. Returns it, and the
    /// steps from the old version on.
    fn identity(&mut self) -> Option<(&'a TypeSchema, Vec<&'a MigrationStep>)> {
        let (old, name) = (self.component, &self.component.name);
        let today = self.new.find(name).filter(|ty| ty.is_versioned());
        for gone in [name]
            .into_iter()
            .chain(&old.aliases)
            .filter(|known| !self.new.removed().contains(known))
        {
            if today.is_none() || self.new.find(gone) != today {
                let newcomer = self
                    .new
                    .versioned()
                    .find(|ty| self.old.find(&ty.name).is_none())
                    .or(today)
                    .map_or("its new block".into(), |ty| format!("the block of `{}`", ty.name));
                let fix = format!(
                    "if it was renamed, add `alias = \"{gone}\"` to {newcomer}; if it is gone on purpose, add `removed = [\"{gone}\"];` after the struct in `register_components!`"
                );
                self.report(
                    format!(
                        "the {} `{gone}` is gone, so files that have it would not load it",
                        old.role()
                    ),
                    fix,
                );
            }
        }
        let (new, mut steps) = (today?, Vec::new());
        if new.role() != old.role() {
            let [was, is] = [old, new].map(|ty| format!("a {}", ty.role()));
            let cause =
                format!("`{name}` was {was} and is now {is}, so files that have it would not load");
            self.report(cause, format!("keep it as {was}, and give the new one another name"));
        }
        if new.version < old.version {
            self.report(format!("the version of `{name}` went down from {} to {}, so saved data would be taken for newer", old.version, new.version), format!("keep `version = {}`", old.version));
            return None;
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
                    steps.extend(migration.steps.iter().filter(|_| from >= old.version))
                }
                None => {
                    let fix = format!(
                        "add `reflect_migration!(from = {from}, …);` to its block; with no steps it says that the data stays as it is"
                    );
                    self.report(
                        format!(
                            "`{name}` is at version {}, but has no migration from version {from}",
                            new.version
                        ),
                        fix,
                    );
                    return None;
                }
            }
        }

        Some((new, steps))
    }

    /// An entity that was stored without a component can get it only if that has a default.
    fn requirements(&mut self, now: &'a TypeSchema) {
        let required_by = |schema: &'a Schema, ty: &TypeSchema| {
            unmet(schema, schema.types().element_offset(ty).into_iter())
        };
        let before = required_by(self.old, self.component);
        for Requirement { required, .. } in required_by(self.new, now) {
            let is_it = |old: &&Requirement<'_>| {
                old.required.name == required.name || required.aliases.contains(&old.required.name)
            };
            if !required.needs_nothing()
                && before.iter().find(is_it).is_none_or(|old| old.required.needs_nothing())
            {
                let cause = format!(
                    "`{}` requires `{}`, which has no default, but stored entities may lack it",
                    now.name, required.name
                );
                self.report(cause, format!("give each field of `{}` a `default`", required.name));
            }
        }
    }

    /// A migration runs only on a component's own key, not where its type is a field or a base.
    fn embedded(&mut self, now: &TypeSchema, mut held: Vec<&'a TypeSchema>) {
        let mut next = 0;
        while let Some(&ty) = held.get(next) {
            let bases = ty.bases.iter().filter_map(|base| self.old.find(base));
            held.extend(Vec::from_iter(bases.filter(|base| !held.contains(base))));
            next += 1;
            if now.version == self.component.version
                && self.new.find(&ty.name).is_some_and(|new| new.version > ty.version)
            {
                let cause = format!(
                    "`{}` has a new version, but its migration does not run on the copy inside `{}`",
                    ty.name, self.component.name
                );
                self.report(cause, self.by_migration("the same steps"));
            }
        }
    }

    fn load_samples(&mut self, now: &'a TypeSchema, steps: &[&'a MigrationStep]) {
        let (old, new, was) = (self.old, self.new, self.component);
        let mut trial =
            Trial { old, new, was, now, used_steps: Vec::new(), last_steps: Vec::new() };
        let mut losses = Vec::new();
        let has_function = steps.iter().any(|step| matches!(step, MigrationStep::Run { .. }));
        let mut is_complete = true;
        for sample in samples(old, was) {
            let Some(loss) = trial.run(&sample) else { continue };
            // A function that panics prints each time.
            is_complete = !has_function
                || !matches!(&loss, Loss::Refused(why, _) if why.kind() == Code::Migration);
            let is_note = matches!(loss, Loss::OutOfRange(_))
                || is_far_fetched(&sample, &trial.last_steps, &loss);
            losses.push((sample, loss, is_note));
            if !is_complete {
                break;
            }
        }
        // One cause spoils many samples. That whose own value is at fault explains it best.
        losses.sort_by_key(|(sample, loss, is_note)| {
            let has_parts = matches!(
                sample.value,
                Value::Struct(_) | Value::Tuple(_) | Value::List(_) | Value::Map(_)
            );
            (*is_note, matches!(loss, Loss::Refused(_, false)), has_parts)
        });
        let (mut places, mut messages) = (HashSet::default(), HashSet::default());
        let mut is_explained = false;
        for (sample, loss, is_note) in &losses {
            let Place { owner, field, .. } = &sample.place;
            let is_new = match loss {
                Loss::Refused(why, false) => {
                    (!is_explained
                        || matches!(why.kind(), Code::Missing | Code::Duplicate | Code::Migration))
                        && messages.insert(why.message())
                }
                Loss::Refused(why, true)
                    if matches!(why.kind(), Code::UnknownVariant | Code::Missing) =>
                {
                    messages.insert(why.message())
                }
                _ => places.insert((owner, field)),
            };
            if is_new {
                let (cause, fix) = self.explain(sample, loss);
                self.found.push(Break { owner: was.name.clone(), cause, fix, is_note: *is_note });
                is_explained |= !is_note;
            }
        }
        let is_used =
            |step: &MigrationStep| trial.used_steps.iter().any(|used| std::ptr::eq(*used, step));
        for step in steps.iter().filter(|step| is_complete && !is_used(step)) {
            let what = match step {
                MigrationStep::MapVariant { path, from, .. } => format!("`{from}` at `{path}`"),
                MigrationStep::Scale { factor: 1.0, .. } => continue,
                MigrationStep::Rename { from: path, .. }
                | MigrationStep::Scale { path, .. }
                | MigrationStep::Set { path, .. }
                | MigrationStep::Drop { path } => format!("`{path}`"),
                _ => continue,
            };
            let cause = match step {
                MigrationStep::Set { .. } => format!(
                    "the migration of `{}` sets {what}, which changes no stored data",
                    was.name
                ),
                _ => format!(
                    "the migration of `{}` has a step on {what}, which stored data does not have at that point",
                    was.name
                ),
            };
            self.report(cause, "correct the name, or the order of the steps".into());
        }
    }

    /// The cause and the fix.
    fn explain(&self, sample: &Sample, loss: &Loss) -> (String, String) {
        let (Place { path, owner, field, ty, .. }, value) = (&sample.place, &sample.value);
        let place = if field.is_empty() { owner.clone() } else { format!("{owner}.{field}") };
        let (name, data) = (&self.component.name, filled(sample));
        let by_function = match ty {
            Some(ty)
                if self.new.find(name).is_some_and(|now| now.version > self.component.version) =>
            {
                format!("correct the migration, which may need `run(your_function)`, or keep {ty}")
            }
            Some(ty) => format!("keep {ty}, or {}", self.by_migration("run(your_function)")),
            None => String::new(),
        };
        let (why, is_about_value) = match loss {
            _ if ty.is_none() && !matches!(loss, Loss::Refused(_, false)) => {
                let fix =
                    format!("keep `removed = \"{field}\"`, and give any new field another name");
                return (
                    format!(
                        "`{place}` was declared as removed, and files may still have its old data"
                    ),
                    fix,
                );
            }
            Loss::Changed(now) => {
                return (
                    format!("`{place}` would change: in `{name}`, {data} would load as {now}"),
                    by_function,
                );
            }
            Loss::OutOfRange(why) => {
                return (
                    format!(
                        "an archetype whose `{place}` is {value} is now refused: {}",
                        why.message()
                    ),
                    by_function,
                );
            }
            Loss::Revived => return (format!("`{place}` would be read again"), by_function),
            Loss::Refused(why, is_about_value) => (why, *is_about_value),
        };
        match (why.kind(), value) {
            (Code::UnknownField, _) if is_about_value && self.has_lost(owner, field) => {
                let fix = format!(
                    "if it was renamed, add `alias = \"{field}\"` to {}; if it is gone on purpose, add `removed = \"{field}\"` to the block of `{owner}`",
                    self.likely_line(owner, field)
                );
                (
                    format!(
                        "the field `{place}` is gone, so stored values of it would not be read"
                    ),
                    fix,
                )
            }
            (Code::UnknownVariant, Value::Variant(variant, _))
                if is_about_value && let Some(FieldType::Named(ty)) = ty =>
            {
                let fix = format!(
                    "if it was renamed, add `alias = \"{variant}\"` to its new line; otherwise {}",
                    self.by_migration(&format!("map_variant(\"{path}\", \"{variant}\", \"…\")"))
                );
                (
                    format!(
                        "the variant `{ty}::{variant}` is gone, so data that has it would not load"
                    ),
                    fix,
                )
            }
            (Code::LostData | Code::Refused, _) if is_about_value => {
                let fix = format!(
                    "keep it saved, or {}",
                    self.by_migration(&format!("drop(\"{path}\")"))
                );
                (
                    format!(
                        "`{place}` is not saved any more, so the next save of a scene would lose it"
                    ),
                    fix,
                )
            }
            (Code::Missing, _) => (
                format!("{}, but stored data may lack it", why.message()),
                "add `default = …` to its line, or keep the type's `Default`".into(),
            ),
            (Code::Duplicate, _) => {
                let fix = "keep the two apart, or merge them in `run(your_function)`".into();
                (
                    format!("`{name}` may hold {data}, which would be refused: {}", why.message()),
                    fix,
                )
            }
            _ if is_about_value => (
                format!("`{place}` may hold {value}, which would be refused: {}", why.summary()),
                by_function,
            ),
            _ => (
                format!("`{name}` may hold {data}, which would be refused: {}", why.summary()),
                by_function,
            ),
        }
    }

    /// The names of the fields of `Type` or `Type::Variant`.
    fn fields_of(schema: &'a Schema, owner: &str) -> Vec<&'a str> {
        let (ty, variant) = owner.split_once("::").unwrap_or((owner, ""));
        let fields = schema
            .find(ty)
            .map(|ty| ty.variant(variant).map_or(&ty.fields, |variant| &variant.fields));
        fields.into_iter().flatten().map(|field| &*field.name).collect()
    }

    /// Whether the field is gone, as opposed to moved by a step to where there is none.
    fn has_lost(&self, owner: &str, field: &str) -> bool {
        !Self::fields_of(self.new, owner).contains(&field)
    }

    fn likely_line(&self, owner: &str, field: &str) -> String {
        let (before, mut fresh) =
            (Self::fields_of(self.old, owner), Self::fields_of(self.new, owner));
        fresh.retain(|name| !before.contains(name));
        let likely = closest(field, fresh.iter().copied()).or(fresh.first().copied());
        likely.map_or("its new line".into(), |likely| format!("the line of `{likely}`"))
    }
}

/// Refusing these would refuse every such migration: a float at the end of its type that is scaled
/// up, and a number outside its range where those inside are mapped to variants.
fn is_far_fetched(sample: &Sample, steps: &[&MigrationStep], loss: &Loss) -> bool {
    let is_huge = matches!(sample.value, Value::F32(x) if x.abs() == f32::MAX)
        || matches!(sample.value, Value::F64(x) if x.abs() == f64::MAX);
    let is_scaled = steps.iter().any(|step| matches!(step, MigrationStep::Scale { .. }));
    let kind = if let Loss::Refused(why, _) = loss { Some(why.kind()) } else { None };
    let is_outside = matches!(sample.value, Value::Int(_) | Value::BigUInt(_))
        && sample.place.range.as_ref().is_some_and(|range| !range.contains(&sample.value));
    sample.is_far_fetched
        || is_huge && (is_scaled || kind == Some(Code::Migration))
        || is_outside && kind == Some(Code::WrongType)
}
