//! Merging lists, sets and maps, and finding the inherited elements that an edit is about.

use super::{Layer, Merger, Under};
use crate::patch::{Change, ElementChange, Patch};
use muster_core::{FieldType, Value};
use muster_syntax::{Code, Diagnostic};
use std::collections::{BTreeMap, BTreeSet};

impl Merger<'_> {
    /// Whether the patch would change nothing in an element: `(id: "rope")` matches any count.
    pub(crate) fn matches(&mut self, ty: &FieldType, element: &Value, pattern: Layer<'_>) -> bool {
        if let Change::Set(value) = &pattern.patch.change {
            return value == element;
        }
        let problems = self.problems.len();
        let merged = self.merge(ty, Some(element), &[pattern]);
        self.problems.truncate(problems);
        merged.as_ref() == Some(element)
    }

    /// For each element, whether no removal takes it.
    fn survivors(
        &mut self,
        ty: &FieldType,
        elements: &[&Value],
        remove: &[Patch],
        layer: Layer<'_>,
    ) -> Vec<bool> {
        let mut stays = vec![true; elements.len()];
        for gone in remove.iter().map(|patch| layer.with(patch)) {
            let mut has_effect = false;
            for (element, stays) in elements.iter().zip(&mut stays) {
                if *stays && self.matches(ty, element, gone) {
                    (*stays, has_effect) = (false, true);
                }
            }
            if !has_effect {
                let problem = Diagnostic::new(
                    Code::NoEffect,
                    "nothing inherited matches this, so nothing is removed",
                );
                self.problems.push(
                    gone.blame(
                        problem.into_warning().with_help("check its spelling, or delete it"),
                    ),
                );
            }
        }
        stays
    }

    /// The place of the element that a change is for, or the warning that it has lost that.
    pub(crate) fn find_element<'v>(
        &mut self,
        ty: &FieldType,
        elements: impl Iterator<Item = &'v Value>,
        change: &ElementChange,
        target: Layer<'_>,
    ) -> Result<usize, Diagnostic> {
        let found = elements.enumerate().filter(|(_, element)| self.matches(ty, element, target));
        let (found, (nth, of)) = (Vec::from_iter(found.map(|(index, _)| index)), change.nth);
        if found.len() == of {
            return Ok(found[nth - 1]);
        }
        let (wanted, count) = (change.target.to_value(self.schema, ty), found.len());
        let (cause, help) = match count {
            0 => (
                format!("nothing inherited matches `{wanted}`"),
                "correct `where`, or delete this change",
            ),
            _ => (
                format!("`{wanted}` matches {count} of the inherited elements, and not {of}"),
                "give more fields in `where`; or say which is meant, as in `nth: 2, of: 3`",
            ),
        };
        let problem =
            Diagnostic::new(Code::LostElement, format!("{cause}, so the change to it is not made"));
        Err(target.blame(problem.into_warning().with_help(help)))
    }

    /// The place of each element that is changed, with its change. `stays` says which of them no removal takes.
    fn changed_elements<'p>(
        &mut self,
        ty: &FieldType,
        elements: &[&Value],
        stays: &[bool],
        changes: &'p [ElementChange],
        layer: Layer<'_>,
    ) -> Vec<(usize, &'p Patch)> {
        let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
        for one in changes {
            let target = layer.with(&one.target);
            let warning = |code, message, help| {
                target.blame(Diagnostic::new(code, message).into_warning().with_help(help))
            };
            match self.find_element(ty, elements.iter().copied(), one, target) {
                Err(lost) => self.problems.push(lost),
                Ok(index) if !stays[index] => {
                    let message = "this element is removed here too, so the change to it is lost";
                    self.problems.push(warning(
                        Code::LostElement,
                        message,
                        "delete the removal or the change",
                    ));
                }
                Ok(index) => {
                    if !seen.insert(index) {
                        let message = "this element is changed twice, and the later change wins";
                        self.problems.push(warning(
                            Code::Duplicate,
                            message,
                            "put both under one `set`",
                        ));
                    }
                    found.push((index, &one.value));
                }
            }
        }
        found
    }

    pub(super) fn items(
        &mut self,
        ty: &FieldType,
        under: Under<'_>,
        layers: &[Layer<'_>],
    ) -> Option<Value> {
        let parts = ty.parts();
        let (key_type, value_type) = (*parts.first()?, *parts.last()?);
        let (mut list, mut map) = match under.base {
            Some(Value::List(items)) => (items.clone(), BTreeMap::new()),
            Some(Value::Map(entries)) => (Vec::new(), entries.iter().cloned().collect()),
            _ => (Vec::new(), BTreeMap::new()),
        };
        let (mut complete, element) = (true, Under { base: None, default: None, ..under });
        for layer in layers {
            let add = match &layer.patch.change {
                Change::Items(entries) => entries,
                Change::Edit(edit) => {
                    // Both look at the elements as they are inherited.
                    let inherited = Vec::from_iter(list.iter().chain(map.keys()));
                    let stays = self.survivors(key_type, &inherited, &edit.remove, *layer);
                    let changes =
                        self.changed_elements(key_type, &inherited, &stays, &edit.change, *layer);
                    let mut values = Vec::from_iter(list.iter_mut().chain(map.values_mut()));
                    for (index, patch) in changes {
                        match self.merge_over(
                            value_type,
                            Under { base: Some(values[index]), ..element },
                            &[layer.with(patch)],
                        ) {
                            Some(value) => *values[index] = value,
                            None => complete = false,
                        }
                    }
                    let mut stays = stays.into_iter();
                    list.retain(|_| stays.next() == Some(true));
                    map.retain(|_, _| stays.next() == Some(true));
                    &edit.append
                }
                _ => continue,
            };
            for entry in add {
                let key =
                    entry.key.as_ref().map(|key| self.merge(key_type, None, &[layer.with(key)]));
                let inherited = key.as_ref().and_then(|key| map.get(key.as_ref()?));
                match (
                    key,
                    self.merge_over(
                        value_type,
                        Under { base: inherited, ..element },
                        &[layer.with(&entry.value)],
                    ),
                ) {
                    (None, Some(value)) => list.push(value),
                    (Some(Some(key)), Some(value)) => _ = map.insert(key, value),
                    _ => complete = false,
                }
            }
        }
        if matches!(ty, FieldType::Set(_)) {
            list.sort();
            list.dedup();
        }
        complete.then(|| {
            if matches!(ty, FieldType::Map(..)) {
                Value::Map(map.into_iter().collect())
            } else {
                Value::List(list)
            }
        })
    }
}
