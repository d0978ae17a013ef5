//! Finding where the patches of two mods set the same thing.

use super::definition::{Definition, Spec};
use crate::patch::{Change, Patch, entry_types, variant_of};
use muster_core::{FieldType, Fields, Schema};
use muster_syntax::{Code, Diagnostic, Span};

/// The warnings about the patches of one target, which are in the order in which they apply.
pub(super) fn conflicts(patches: &[&Definition], schema: &Schema) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (place, later) in patches.iter().enumerate() {
        for earlier in
            patches[..place].iter().filter(|earlier| (1..later.order()).contains(&earlier.order()))
        {
            Comparison { schema, patches: [earlier, later], found: &mut found }
                .specs("", [&earlier.spec, &later.spec]);
        }
    }
    found
}

/// Each pair is the earlier mod's, and then the later one's.
struct Comparison<'a> {
    schema: &'a Schema,
    patches: [&'a Definition; 2],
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
            .at(self.patches[1].locate(spans[1]));
        warning
            .relate(self.patches[0].locate(spans[0]), "also set here")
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

    fn values(&mut self, path: &str, ty: &FieldType, [earlier, later]: [&Patch; 2]) {
        let (schema, spans, (key_type, value_type)) =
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
                let [mut earlier, later] =
                    [earlier, later].map(|edit| {
                        let added = edit
                            .append
                            .iter()
                            .filter_map(|entry| Some((entry.key.as_ref()?, Some(&entry.value))));
                        let changed = edit.change.iter().map(|one| (&one.target, Some(&one.value)));
                        let all =
                            added.chain(changed).chain(edit.remove.iter().map(|gone| (gone, None)));
                        Vec::from_iter(all.map(|(key, value)| {
                            (key.to_value(schema, key_type), key.place(), value)
                        }))
                    });
                earlier.sort_by(|a, b| a.0.cmp(&b.0));
                for (key, span, value) in later {
                    let Ok(at) = earlier.binary_search_by(|other| other.0.cmp(&key)) else {
                        continue;
                    };
                    match (earlier[at].2, value) {
                        (Some(earlier), Some(later)) => {
                            self.values(&format!("{path}[{key}]"), value_type, [earlier, later])
                        }
                        (None, None) => {}
                        _ => self.report(&format!("{path}[{key}]"), [earlier[at].1, span], false),
                    }
                }
                return;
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
