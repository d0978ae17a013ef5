//! Finding a target in an archetype's tree, and the edits that put a value there.

use muster_core::{FieldType, Schema, Segment, Value};
use muster_model::{
    Archetype, Change, Entry, Patch, Step, Target, component_key, entry_types, is_called,
};
use muster_syntax::{Bracket, Edits, Group, Item, Node, SourceFile, append_item};

/// The innermost node on the way to the target's component; and its entry, or else the keys that are
/// missing from there, outermost first.
pub(crate) fn find_component<'n>(tree: &'n Node<'n>, target: &Target<'_>) -> Found<'n> {
    if target.component.record {
        return find_entry(tree, target, &["fields".into()]);
    }
    let component =
        format!("{:?}", component_key(&target.component.name, target.component.version));
    find_entry(tree, target, &["components".into(), component])
}

pub(crate) type Found<'n> = (&'n Node<'n>, Result<&'n Item<'n>, Vec<String>>);

/// The same, for what is under `last` in the target's entity.
pub(crate) fn find_entry<'n>(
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

/// The group that holds the parts of the value that a step is taken in: inside `Some(…)` and `Replace(…)`, and what an
/// `Append` or `Edit` adds.
pub(crate) fn opened<'n>(
    node: &'n Node<'n>,
    owner: Option<&Value>,
) -> Option<(&'n Node<'n>, &'n Group<'n>)> {
    let group = node.group()?;
    let bare = std::iter::successors(owner, |value| {
        if let Value::Option(inner) = value { inner.as_deref() } else { None }
    })
    .last();
    if matches!(bare, Some(Value::Variant(name, _)) if Some(&**name) == group.name()) {
        return Some((node, group));
    }
    let appended =
        group.item("append").filter(|_| group.name() == Some("Edit")).map(|item| &item.value);
    let replacement = node.wrapped_in("Replace").filter(|_| group.name.is_some());
    match node.wrapped_in("Some").or(node.wrapped_in("Append")).or(appended).or(replacement) {
        Some(inner) => opened(inner, owner),
        None if matches!(group.name(), Some("Append" | "Remove" | "Edit" | "Add" | "Multiply")) => {
            None
        }
        None => Some((node, group)),
    }
}

pub(crate) fn item_of<'n>(group: &'n Group<'n>, step: &Step<'_>) -> Option<&'n Item<'n>> {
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

pub(crate) struct Writing<'a> {
    pub file: &'a SourceFile,
    /// The archetype as it should become.
    pub archetype: &'a Archetype,
    pub leaf: Value,
    /// If the leaf only appends: the text of each entry that it adds.
    pub appended: Vec<String>,
}

/// The text of each entry that a patch adds to a collection, if it does nothing else.
pub(crate) fn appended_entries(patch: &Patch, schema: &Schema, ty: &FieldType) -> Vec<String> {
    let (key_type, value_type) = entry_types(ty);
    let spelt = |Entry { key, value }: &Entry| match key {
        Some(key) => {
            format!("{}: {}", key.to_value(schema, key_type), value.to_value(schema, value_type))
        }
        None => value.to_value(schema, value_type).to_string(),
    };
    match &patch.change {
        Change::Edit(edit) if edit.remove.is_empty() && edit.change.is_empty() => {
            edit.append.iter().map(spelt).collect()
        }
        _ => Vec::new(),
    }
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
        match opened(node, Some(step.owner))
            .map(|(inner, group)| (inner, group, item_of(group, step)))
        {
            Some((_, _, Some(item))) => self.value(&item.value, step.value, rest),
            Some((inner, group, None))
                if group.is_keyed()
                    || group.items.is_empty() && group.bracket != Bracket::Square =>
            {
                match &step.segment {
                    Segment::Name(name) if !name.starts_with(|c: char| c.is_ascii_digit()) => {
                        append_item(self.file, inner, &format!("{name}: {}", self.partial(rest)))
                    }
                    Segment::Key(key) if group.bracket == Bracket::Curly => {
                        append_item(self.file, inner, &format!("{key}: {}", self.partial(rest)))
                    }
                    _ => replace(&self.archetype.spelt(value)),
                }
            }
            _ => replace(&self.archetype.spelt(value)),
        }
    }

    /// Writes `value` over `node`. Comments in it stay with their elements, or else go before it.
    fn replace(&self, node: &Node<'_>, value: &Value) -> Edits {
        let (comments, end) = (node.comments(), self.file.line_end());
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
            .map(|comment| self.file.slice(*comment))
            .map(|comment| {
                format!("{comment}{}", if comment.starts_with("/*") { " " } else { end })
            })
            .collect();
        vec![(node.span, format!("{comments}{value}"))]
    }

    /// If the leaf is an `Append`, puts its elements after those that `node` has.
    fn extend(&self, node: &Node<'_>) -> Option<Edits> {
        let entries = &self.appended;
        let (inner, _) = opened(node, None)
            .filter(|found| found.1.bracket != Bracket::Round && !entries.is_empty())?;
        Some(append_item(self.file, inner, &entries.join(", ")))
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
            (Segment::Name(_), Value::Tuple(parts)) if parts.len() == 1 => {
                Value::Tuple(vec![self.partial(rest)])
            }
            // The file has the list itself; and a tuple in part has no plain spelling.
            _ => self.archetype.spelt(owner),
        })
    }
}

/// Adds `value` to a group, under a line of keys that it lacks.
pub(crate) fn append_under(
    file: &SourceFile,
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
    append_item(file, node, &outer.iter().rev().fold(format!("{last}: {value}"), wrap))
}
