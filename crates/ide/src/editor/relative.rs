//! Keeping `Add` and `Multiply` through an edit.

use super::{ArchetypeEditor, Version, value_at};
use crate::text_edit::{find_component, item_of, opened};
use muster_core::{FieldType, Value};
use muster_model::{Archetype, Change, Setting, Target};
use muster_syntax::Node;

const WORDS: [&str; 2] = ["Add", "Multiply"];
const AXES: [&str; 4] = ["x", "y", "z", "w"];

pub(crate) fn is_relative(setting: &Setting) -> bool {
    let typed = setting.value_text();
    WORDS
        .iter()
        .any(|word| typed.trim_start().strip_prefix(word).is_some_and(|rest| rest.starts_with('(')))
}

impl ArchetypeEditor<'_> {
    /// If the target is one axis of a vector that the file has as `Multiply(2)`, the text with that on each axis.
    /// If it is one end of a range that the file has as `1..5`, the text with `(start: 1, end: 5)`.
    pub(super) fn with_axes_apart(&self, target: &Target<'_>) -> Option<Version> {
        // Few files have any of these, and this spares the others a parse.
        WORDS.iter().chain(&[".."]).find(|word| self.source().text.contains(**word))?;
        let (archetype, tree) = (self.now.resolve().ok()?, self.tree());
        let named = FieldType::Named(target.component.name.clone());
        let steps = target.steps(self.schema, &named, target.whole(&archetype)?)?;
        let (axis, above) = steps.split_last()?;
        let mut node = &find_component(&tree, target).1.ok()?.value;
        for step in above {
            node = &item_of(opened(node, Some(step.owner))?.1, step)?.value;
        }
        let node = node.wrapped_in("Some").unwrap_or(node);
        if let Some(range) = node.range_as_struct() {
            let version = self.with(vec![(node.span, range.to_untyped().ok()?.to_string())]);
            return version.gives(&archetype).then_some(version);
        }
        let (word, operand) =
            WORDS.into_iter().find_map(|word| Some((word, node.wrapped_in(word)?)))?;
        let vector = if let Value::Option(Some(inner)) = axis.owner { inner } else { axis.owner };
        let Value::Tuple(all) = vector else { return None };
        let on_axis = |(axis, operand): (&str, &Node<'_>)| {
            format!("{axis}: {word}({})", self.source().slice(operand.span))
        };
        let axes: Vec<_> = match operand.group() {
            Some(group) => group
                .items
                .iter()
                .zip(AXES)
                .map(|(item, axis)| on_axis((item.name().unwrap_or(axis), &item.value)))
                .collect(),
            None => AXES.into_iter().take(all.len()).map(|axis| on_axis((axis, operand))).collect(),
        };
        let version = self.with(vec![(node.span, format!("({})", axes.join(", ")))]);
        (node.comments().is_empty() && version.gives(&archetype)).then_some(version)
    }

    /// The text with `typed` in place of the number that it has come to, which is how an element is first written.
    pub(super) fn with_number_as(
        &self,
        typed: &str,
        target: &Target<'_>,
        expected: &Archetype,
    ) -> Option<Version> {
        let (wanted, mut spans) = (value_at(target, expected)?, Vec::new());
        self.own_patch(target)?.walk(&mut |part| {
            let may_be_it = match &part.change {
                Change::Set(value) => *value == wanted,
                Change::Fields(axes) => {
                    matches!(&wanted, Value::Tuple(all) if all.len() == axes.len())
                }
                _ => false,
            };
            spans.extend(part.span.filter(|_| may_be_it));
        });
        // Another field may have the same number, so a place counts only if the target follows it.
        let is_targets = |span: &_| {
            let probe = self.with(vec![(*span, "Add(0)".into())]).resolve();
            probe.is_ok_and(|probe| value_at(target, &probe).is_some_and(|value| value != wanted))
        };
        let versions =
            spans.into_iter().filter(is_targets).map(|span| self.with(vec![(span, typed.into())]));
        versions.into_iter().find(|version| version.gives(expected))
    }
}
