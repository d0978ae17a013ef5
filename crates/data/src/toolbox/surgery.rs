//! Finding a target in an archetype's tree, and the edits that put a value there.

use super::target::{Step, Target};
use crate::{
    Archetype,
    read::{component::key, is_called},
    source::{SourceFile, Span},
    syntax::{Bracket, Group, Item, Node, after_gap},
    upgrade::splice,
};
use muster_core::{Segment, Value};
use std::sync::Arc;

pub(super) type Edits = Vec<(Span, String)>;

/// The innermost node on the way to the target's component; and its entry, or else the keys that are
/// missing from there, outermost first.
pub(super) fn find_component<'n>(tree: &'n Node<'n>, target: &Target<'_>) -> Found<'n> {
    let component = format!("{:?}", key(&target.component.name, target.component.version));
    find_entry(tree, target, &["components".into(), component])
}

pub(super) type Found<'n> = (&'n Node<'n>, Result<&'n Item<'n>, Vec<String>>);

/// The same, for what is under `last` in the target's entity.
pub(super) fn find_entry<'n>(
    tree: &'n Node<'n>,
    target: &Target<'_>,
    last: &[String],
) -> Found<'n> {
    let children = target
        .entity
        .split('/')
        .filter(|name| !name.is_empty())
        .flat_map(|name| ["children".into(), format!("{name:?}")]);
    let keys: Vec<String> = children.chain(last.iter().cloned()).collect();
    let mut node = tree;
    for (depth, wanted) in keys.iter().enumerate() {
        let is_it = |typed: &str| match depth {
            _ if depth + 1 == keys.len() && depth % 2 == 1 => target.is_component(typed),
            _ if depth % 2 == 1 => format!("{typed:?}") == *wanted,
            _ => is_called(wanted, &[], typed),
        };
        match node
            .group()
            .and_then(|group| group.items.iter().find(|item| item.name().is_some_and(is_it)))
        {
            Some(item) if depth + 1 == keys.len() => return (node, Ok(item)),
            Some(item) => node = &item.value,
            None => return (node, Err(keys[depth..].to_vec())),
        }
    }
    (node, Err(Vec::new()))
}

/// The group that holds a value's parts: inside `Some(…)`, and what an `Append` or `Edit` adds.
pub(super) fn opened<'n>(node: &'n Node<'n>) -> Option<(&'n Node<'n>, &'n Group<'n>)> {
    let edit = node.group().filter(|group| group.name() == Some("Edit"));
    let appended =
        edit.and_then(|edit| edit.items.iter().find(|item| item.name() == Some("append")));
    let appended = node.wrapped_in("Append").or(appended.map(|item| &item.value));
    match (node.wrapped_in("Some").or(appended), node.group()?) {
        (Some(inner), _) => opened(inner),
        (None, group) if matches!(group.name(), Some("Append" | "Remove" | "Edit")) => None,
        (None, group) => Some((node, group)),
    }
}

pub(super) fn item_of<'n>(group: &'n Group<'n>, step: &Step<'_>) -> Option<&'n Item<'n>> {
    match &step.segment {
        _ if group.is_keyed() => {
            group.items.iter().find(|item| item.key.as_ref().is_some_and(|key| step.is_key(key)))
        }
        Segment::Key(Value::Int(index)) if group.bracket != Bracket::Curly => {
            // The file's own elements are the last; any before them are inherited.
            let mut owner = step.owner;
            while let Value::Option(Some(inner)) = owner {
                owner = inner;
            }
            let Value::List(all) = owner else { return None };
            let index = usize::try_from(*index).ok()?;
            group.items.get((index + group.items.len()).checked_sub(all.len())?)
        }
        _ => group.items.get(step.position?),
    }
}

pub(super) struct Writing<'a> {
    pub file: &'a Arc<SourceFile>,
    /// The archetype as it should become.
    pub archetype: &'a Archetype,
    pub leaf: Value,
}

impl Writing<'_> {
    pub fn component(
        &self,
        tree: &Node<'_>,
        target: &Target<'_>,
        whole: &Value,
        steps: &[Step<'_>],
    ) -> Edits {
        match find_component(tree, target) {
            (_, Ok(item)) => self.value(&item.value, whole, steps),
            (node, Err(keys)) => {
                append_under(self.file, node, &keys, &self.partial(steps).to_string())
            }
        }
    }

    /// Edits `node`, which is to become `value` at `steps`.
    fn value(&self, node: &Node<'_>, value: &Value, steps: &[Step<'_>]) -> Edits {
        let replace = |value: &Value| self.replace(node, value);
        let Some((step, rest)) = steps.split_first() else {
            return self.extend(node).unwrap_or_else(|| replace(&self.leaf));
        };
        match opened(node).map(|(inner, group)| (inner, group, item_of(group, step))) {
            Some((_, _, Some(item))) => self.value(&item.value, step.value, rest),
            Some((inner, group, None))
                if group.is_keyed()
                    || group.items.is_empty() && group.bracket != Bracket::Square =>
            {
                match &step.segment {
                    Segment::Name(name) if !name.starts_with(|c: char| c.is_ascii_digit()) => {
                        append(self.file, inner, &format!("{name}: {}", self.partial(rest)))
                    }
                    Segment::Key(key) if group.bracket == Bracket::Curly => {
                        append(self.file, inner, &format!("{key}: {}", self.partial(rest)))
                    }
                    _ => replace(&self.archetype.spelt(value)),
                }
            }
            _ => replace(&self.archetype.spelt(value)),
        }
    }

    /// Writes `value` over `node`. Comments in it stay with their elements, or else go before it.
    fn replace(&self, node: &Node<'_>, value: &Value) -> Edits {
        let (comments, end) =
            (splice::comments_in(&self.file.text, node), splice::line_end(&self.file.text));
        if let (Some(group), Value::Tuple(parts) | Value::List(parts)) = (node.group(), value)
            && !comments.is_empty()
            && group.name.is_none()
            && !group.is_keyed()
            && group.items.len() == parts.len()
        {
            return group
                .items
                .iter()
                .zip(parts)
                .flat_map(|(item, part)| self.replace(&item.value, part))
                .collect();
        }
        let comments: String = comments
            .iter()
            .map(|comment| {
                format!("{comment}{}", if comment.starts_with("/*") { " " } else { end })
            })
            .collect();
        vec![(node.span, format!("{comments}{value}"))]
    }

    /// If the leaf is an `Append`, puts its elements after those that `node` has.
    fn extend(&self, node: &Node<'_>) -> Option<Edits> {
        let Value::Variant(name, fields) = &self.leaf else { return None };
        let entries: Vec<String> = match (&**name, &**fields) {
            ("Append", Value::Tuple(added)) => match added.first()? {
                Value::List(items) => items.iter().map(Value::to_string).collect(),
                Value::Map(entries) => {
                    entries.iter().map(|(key, value)| format!("{key}: {value}")).collect()
                }
                _ => return None,
            },
            _ => return None,
        };
        let (inner, _) = opened(node)
            .filter(|found| found.1.bracket != Bracket::Round && !entries.is_empty())?;
        Some(append(self.file, inner, &entries.join(", ")))
    }

    /// The least that sets the leaf at `steps`, and inherits the rest.
    fn partial(&self, steps: &[Step<'_>]) -> Value {
        let Some((step, rest)) = steps.split_first() else { return self.leaf.clone() };
        fn around(owner: &Value, fill: &dyn Fn(&Value) -> Value) -> Value {
            match owner {
                Value::Option(Some(inner)) => Value::Option(Some(Box::new(around(inner, fill)))),
                Value::Variant(name, fields) => {
                    Value::Variant(name.clone(), Box::new(fill(fields)))
                }
                _ => fill(owner),
            }
        }
        around(step.owner, &|owner| match (&step.segment, owner) {
            (Segment::Name(name), _) if !name.starts_with(|c: char| c.is_ascii_digit()) => {
                Value::fields([(name.clone(), self.partial(rest))])
            }
            (Segment::Key(key), Value::Map(_)) => Value::Variant(
                "Append".into(),
                Box::new(Value::Tuple(vec![Value::Map(vec![(key.clone(), self.partial(rest))])])),
            ),
            // A list or tuple cannot be overridden in part.
            _ => self.archetype.spelt(owner),
        })
    }
}

/// Adds `value` to a group, under a line of keys that it lacks.
pub(super) fn append_under(
    file: &Arc<SourceFile>,
    node: &Node<'_>,
    keys: &[String],
    value: &str,
) -> Edits {
    // `components` and `children` hold `{…}`, and a child holds `(…)`.
    let wrap = |inner: String, key: &String| match key.starts_with('"') {
        true => format!("{key}: ({inner})"),
        false => format!("{key}: {{ {inner} }}"),
    };
    let Some((last, outer)) = keys.split_last() else { return Vec::new() };
    append(file, node, &outer.iter().rev().fold(format!("{last}: {value}"), wrap))
}

/// Adds an entry at the end of a group, laid out like its last.
pub(super) fn append(file: &Arc<SourceFile>, node: &Node<'_>, entry: &str) -> Edits {
    let at = |offset: u32| Span { start: offset, end: offset };
    let (closer, last) = (node.span.end - 1, node.group().and_then(|group| group.items.last()));
    let (closer_line, end) = (file.line_at(closer).1, splice::line_end(&file.text));
    let indent_of =
        |line: Span| file.slice(line).chars().take_while(|c| c.is_whitespace()).collect::<String>();
    let alone_on_its_line = file.slice(Span { end: closer, ..closer_line }).trim().is_empty();
    let Some(last) = last else {
        return match alone_on_its_line {
            true => vec![(
                at(closer_line.start),
                format!("{}    {entry},{end}", indent_of(closer_line)),
            )],
            false if file.slice(node.span).ends_with('}') => {
                vec![(at(closer), format!(" {entry} "))]
            }
            false => vec![(at(closer), entry.into())],
        };
    };
    if !alone_on_its_line {
        return vec![(at(last.span().end), format!(", {entry}"))];
    }
    let has_comma = after_gap(file, last.span().end).starts_with([',', ';']);
    let line = format!(
        "{}{entry}{}{end}",
        indent_of(file.line_at(last.span().start).1),
        if has_comma { "," } else { "" }
    );
    [(at(closer_line.start), line)]
        .into_iter()
        .chain((!has_comma).then(|| (at(last.span().end), ",".into())))
        .collect()
}
