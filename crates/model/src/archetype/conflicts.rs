//! Finding where the patches of two mods set the same thing.

use super::definition::{Definition, Spec};
use crate::patch::{Change, Edit, Patch, entry_types, variant_of};
use muster_core::{FieldType, Fields, Schema, Value};
use muster_syntax::{Code, Diagnostic, Span};

/// So many of an earlier mod's elements are compared field by field with one of a later mod's.
const MOST_COMPARED: usize = 256;

/// The warnings about the patches of one target, in the order in which they apply. Each comes once with itself, and once
/// with each mixin that it brings.
pub(super) fn conflicts(voices: &[[&Definition; 2]], schema: &Schema) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (place, &[later, later_from]) in voices.iter().enumerate() {
        for &[earlier, earlier_from] in voices[..place]
            .iter()
            .filter(|[earlier, _]| (1..later.order()).contains(&earlier.order()))
        {
            let from = [earlier_from, later_from];
            let mut comparison =
                Comparison { schema, patches: [earlier, later], from, found: &mut found };
            comparison.specs("", from.map(|from| &from.spec));
            if let [Some(first), Some(second)] =
                from.map(|from| from.category.as_ref().filter(|_| from.is_patch))
                && first != second
            {
                comparison.report("category", from.map(|from| from.name_span), false);
            }
        }
    }
    found
}

/// Whether two ways of picking an element may pick the same one: they have a field in common, and differ in none.
fn may_be_same(first: &Value, second: &Value) -> bool {
    let Value::Struct(fields) = first else { return false };
    let mut shared =
        fields.iter().filter_map(|(name, value)| Some(second.field(name)? == value)).peekable();
    shared.peek().is_some() && shared.all(|is_equal| is_equal)
}

/// What an edit does with one key or element.
#[derive(Clone, Copy)]
enum Deed<'p> {
    /// It is added to a list or a set.
    Adds,
    Sets(&'p Patch),
    Removes,
}

/// Each pair is the earlier mod's, and then the later one's.
struct Comparison<'a> {
    schema: &'a Schema,
    patches: [&'a Definition; 2],
    /// The patch itself, or a mixin of it.
    from: [&'a Definition; 2],
    found: &'a mut Vec<Diagnostic>,
}

impl Comparison<'_> {
    fn report(&mut self, path: &str, spans: [Span; 2], both_count: bool) {
        let [earlier, later] =
            self.patches.map(|patch| patch.from_mod.as_ref().map_or("", |from| &from.name));
        let outcome = if both_count {
            format!("`{later}` works on what `{earlier}` gives")
        } else {
            format!("`{later}` wins")
        };
        let message = format!(
            "the mods `{earlier}` and `{later}` both set `{path}` of `{}`; {outcome}",
            self.patches[1].name
        );
        let mut warning = Diagnostic::new(Code::ModConflict, message)
            .into_warning()
            .at(self.from[1].locate(spans[1]));
        warning
            .relate(self.from[0].locate(spans[0]), "also set here")
            .set_help("mods apply in the order that they are given");
        self.found.push(warning);
    }

    /// `entity` is a child's path with its last `/`.
    fn specs(&mut self, entity: &str, specs: [&Spec; 2]) {
        for (index, earlier) in &specs[0].components {
            let name = &self.schema.types()[*index].name;
            let path = format!("{entity}{name}");
            if let Some((_, removal)) = specs[1].remove.iter().find(|gone| gone.0 == *index) {
                self.report(&path, [earlier.place(), *removal], false);
            } else if let Some((_, later)) =
                specs[1].components.iter().find(|later| later.0 == *index)
            {
                self.values(&path, &FieldType::Named(name.clone()), [earlier, later]);
            }
        }
        for (index, removal) in &specs[0].remove {
            if let Some((_, later)) = specs[1].components.iter().find(|later| later.0 == *index) {
                self.report(
                    &format!("{entity}{}", self.schema.types()[*index].name),
                    [*removal, later.place()],
                    false,
                );
            }
        }
        for (name, earlier) in &specs[0].children {
            if let Some((_, removal)) = specs[1].remove_children.iter().find(|gone| gone.0 == *name)
            {
                self.report(&format!("{entity}{name}"), [earlier.name_span, *removal], false);
            } else if let Some((_, later)) = specs[1].children.iter().find(|later| later.0 == *name)
            {
                self.specs(&format!("{entity}{name}/"), [earlier, later]);
            }
        }
        for (name, removal) in &specs[0].remove_children {
            if let Some((_, later)) = specs[1].children.iter().find(|later| later.0 == *name) {
                self.report(&format!("{entity}{name}"), [*removal, later.name_span], false);
            }
        }
    }

    fn edits(&mut self, path: &str, ty: &FieldType, edits: [&Edit; 2]) {
        let (key_type, value_type) = entry_types(ty);
        let [mut earlier, later] = edits.map(|edit| {
            let added = edit.append.iter().map(|entry| {
                entry
                    .key
                    .as_ref()
                    .map_or((&entry.value, Deed::Adds), |key| (key, Deed::Sets(&entry.value)))
            });
            let changed = edit.change.iter().map(|one| (&one.target, Deed::Sets(&one.value)));
            let all =
                added.chain(changed).chain(edit.remove.iter().map(|gone| (gone, Deed::Removes)));
            Vec::from_iter(
                all.map(|(key, deed)| (key.to_value(self.schema, key_type), key.place(), deed)),
            )
        });
        earlier.sort_by(|a, b| a.0.cmp(&b.0));
        for (key, span, deed) in later {
            let alike = || {
                earlier.iter().take(MOST_COMPARED).position(|other| {
                    !matches!(ty, FieldType::Map(..)) && may_be_same(&other.0, &key)
                })
            };
            let Some(at) = earlier.binary_search_by(|other| other.0.cmp(&key)).ok().or_else(alike)
            else {
                continue;
            };
            match (earlier[at].2, deed) {
                (Deed::Sets(earlier), Deed::Sets(later)) => {
                    self.values(&format!("{path}[{key}]"), value_type, [earlier, later])
                }
                (Deed::Removes, Deed::Removes) | (Deed::Adds | Deed::Sets(_), Deed::Adds) => {}
                (Deed::Adds, Deed::Sets(_)) => {
                    self.report(&format!("{path}[{key}]"), [earlier[at].1, span], true)
                }
                _ => self.report(&format!("{path}[{key}]"), [earlier[at].1, span], false),
            }
        }
    }

    fn values(&mut self, path: &str, ty: &FieldType, [earlier, later]: [&Patch; 2]) {
        let (schema, spans, (key_type, _)) =
            (self.schema, [earlier.place(), later.place()], entry_types(ty));
        let (fields, given) = match (&earlier.change, &later.change) {
            (Change::Fields(given), Change::Fields(_)) => (Fields::of(schema, ty), given),
            (Change::Variant(index, given), Change::Variant(other, _)) if index == other => {
                (variant_of(schema, ty, *index).map(Fields::of_variant), given)
            }
            (Change::Some(earlier), Change::Some(later)) => {
                return self.values(path, key_type, [earlier, later]);
            }
            (Change::Replace(earlier), Change::Fields(_)) => {
                return self.values(path, ty, [earlier, later]);
            }
            // Two edits of a collection go together, unless they are about one key or element.
            (Change::Edit(earlier), Change::Edit(later)) => {
                return self.edits(path, ty, [earlier, later]);
            }
            // Two sums, or two products, give the same in either order.
            (Change::Relative(first, _), Change::Relative(second, _)) if first == second => return,
            (_, later) => {
                return self.report(
                    path,
                    spans,
                    matches!(later, Change::Relative(..) | Change::Edit(_)),
                );
            }
        };
        for (index, part) in given {
            if let Some((fields, other)) = fields.zip(later.field(*index)) {
                self.values(
                    &format!("{path}.{}", fields.name(*index)),
                    fields.ty(*index),
                    [part, other],
                );
            }
        }
    }
}
