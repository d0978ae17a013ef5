//! Finding, taking and putting the values at a path, however a file spells them.

use super::names::PathPart;
use muster_core::{__private::fold, FieldType};
use muster_syntax::{Bracket, Escapes, Group, Item, Kind, Node, Span};

/// The span of what a migration made, which is nowhere in the file.
pub(super) fn made_in(node: &Node<'_>) -> Span {
    Span { start: node.span.start, end: node.span.start }
}

fn group_of<'n, 'a>(node: &'n mut Node<'a>) -> Option<&'n mut Group<'a>> {
    if let Kind::Group(group) = &mut node.kind { Some(group) } else { None }
}

/// What is inside `Some(…)` and `Replace(…)`, at any depth.
pub(super) fn unwrapped<'n, 'a>(node: &'n mut Node<'a>) -> &'n mut Node<'a> {
    inside(node, &["Some", "Replace"])
}

/// What is inside any of these words, at any depth.
pub(super) fn inside<'n, 'a>(node: &'n mut Node<'a>, words: &[&str]) -> &'n mut Node<'a> {
    // In JSON, `{"Replace": 1}` is a map with that key. A `Replace` round a plain value is never saved.
    let is_wrapper = |word: &&str| {
        node.wrapped_in(word).is_some_and(|inner| {
            *word == "Some"
                || inner.group().is_some()
                || node.group().is_some_and(|group| group.name.is_some())
        })
    };
    if !words.iter().any(is_wrapper) {
        return node;
    }
    match node {
        Node { kind: Kind::Group(group), .. } => inside(&mut group.items[0].value, words),
        other => other,
    }
}

/// Whether this is JSON's `{"Variant": …}`. Fields are snake_case, and variants are not.
fn names_a_variant(group: &Group<'_>) -> bool {
    matches!(&group.items[..], [only] if group.bracket == Bracket::Curly && only.name().is_some_and(|name| name.starts_with(char::is_uppercase)))
}

/// Turns `1..5` into `(start: 1, end: 5)`, so that a step finds its ends.
pub(super) fn open_range(node: &mut Node<'_>) {
    if let Some(range) = node.range_as_struct() {
        *node = range;
    }
}

/// The group that holds a node's fields: the node's own, or in JSON the one under a variant's name.
pub(super) fn fields_of<'n, 'a>(node: &'n mut Node<'a>) -> Option<&'n mut Group<'a>> {
    let node = unwrapped(node);
    open_range(node);
    let group = group_of(node)?;
    let variant = names_a_variant(group) && group.items[0].value.group().is_some();
    if variant { group_of(&mut group.items[0].value) } else { Some(group) }
}

pub(super) fn position(group: &Group<'_>, part: &PathPart<'_>) -> Option<usize> {
    let name = part.name;
    if !group.is_keyed() {
        let index = name
            .parse()
            .ok()
            .or_else(|| ["x", "y", "z", "w"].iter().position(|axis| *axis == name));
        return index.filter(|index| *index < group.items.len());
    }
    let by = |same: &dyn Fn(&str) -> bool| {
        group.items.iter().position(|item| item.name().is_some_and(same))
    };
    let names = || [name].into_iter().chain(part.other_names.iter().copied());
    by(&|key| key == name).or_else(|| names().find_map(|name| by(&|key| fold(key) == fold(name))))
}

type Visit<'f, 'a> = &'f mut dyn FnMut(&mut Node<'a>) -> Result<(), String>;

/// Which elements of a collection a step is about.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    All,
    /// Not the changes to inherited elements. Those get a new field from their base.
    Own,
}

/// Visits whatever the data has at `path`.
pub(super) fn each<'a>(
    node: &mut Node<'a>,
    path: &[PathPart<'_>],
    reach: Reach,
    visit: Visit<'_, 'a>,
) -> Result<(), String> {
    match path {
        [] => visit(node),
        [PathPart { name: "*", within, .. }, rest @ ..] => {
            each_element(node, *within, false, reach, &mut |element| {
                each(element, rest, reach, visit)
            })
        }
        [PathPart { name: "key", within: within @ Some(FieldType::Map(..)), .. }, rest @ ..] => {
            each_element(node, *within, true, reach, &mut |key| each(key, rest, reach, visit))
        }
        [part @ PathPart { name: "0", .. }, rest @ ..] if part.is_only_field => {
            each(only_field(node), rest, reach, visit)
        }
        [name, rest @ ..] => match fields_of(node) {
            Some(group) if let Some(index) = position(group, name) => {
                each(&mut group.items[index].value, rest, reach, visit)
            }
            _ => Ok(()),
        },
    }
}

/// The content of `(x)`, `Name(x)`, JSON's `{"Name": x}`, or JSON's bare `x`.
fn only_field<'n, 'a>(node: &'n mut Node<'a>) -> &'n mut Node<'a> {
    let node = inside(node, &["Some"]);
    let wraps = node.group().is_some_and(|group| {
        group.items.len() == 1
            && (group.bracket == Bracket::Round && !group.is_keyed() || names_a_variant(group))
    });
    if !wraps {
        return node;
    }
    match node {
        Node { kind: Kind::Group(group), .. } => &mut group.items[0].value,
        other => other,
    }
}

/// Visits the elements of a list, or the values or `keys` of a map, however it is spelt.
pub(super) fn each_element<'a>(
    node: &mut Node<'a>,
    ty: Option<&FieldType>,
    keys: bool,
    reach: Reach,
    visit: Visit<'_, 'a>,
) -> Result<(), String> {
    let is_map = matches!(ty, Some(FieldType::Map(..)));
    let is_braced = inside(node, &["Some"]).group().is_some_and(|group| group.name.is_none());
    let node = if is_map && is_braced { inside(node, &["Some"]) } else { unwrapped(node) };
    open_range(node);
    let edit = ["Append", "Remove", "Edit"].into_iter().find(|name| {
        node.wrapped_in(name).is_some_and(|inner| inner.group().is_some())
            || node.group().and_then(Group::name) == Some(name)
    });
    let Some(group) = group_of(node) else { return Ok(()) };
    let Some(edit) = edit else {
        return group.items.iter_mut().try_for_each(|item| {
            match (&mut item.key, &mut item.value) {
                (Some(key), _) if keys => visit(key),
                (None, Node { kind: Kind::Group(pair), .. }) if is_map && pair.items.len() == 2 => {
                    visit(&mut pair.items[usize::from(!keys)].value)
                }
                (_, value) => visit(value),
            }
        });
    };
    let parts = if edit == "Edit" && group.name.is_none() {
        group_of(&mut group.items[0].value)
    } else {
        Some(group)
    };
    parts.into_iter().flat_map(|parts| &mut parts.items).try_for_each(|item| {
        match edit == "Remove" || item.name() == Some("remove") {
            _ if item.name() == Some("change") && reach == Reach::Own => Ok(()),
            _ if item.name() == Some("change") => {
                let changes =
                    group_of(&mut item.value).into_iter().flat_map(|list| &mut list.items);
                let parts = changes
                    .filter_map(|one| group_of(&mut one.value))
                    .flat_map(|one| &mut one.items);
                let mut wanted = parts.filter(|part| match part.name() {
                    Some("where") => !is_map || keys,
                    name => name == Some("set") && !keys,
                });
                wanted.try_for_each(|part| visit(&mut part.value))
            }
            // What is removed from a map is a list of its keys.
            true if is_map && keys => each_element(&mut item.value, None, false, reach, visit),
            true if is_map => Ok(()),
            _ => each_element(&mut item.value, ty, keys, reach, visit),
        }
    })
}

pub(super) fn take<'a>(owner: &mut Node<'a>, path: &[PathPart<'_>]) -> Option<Item<'a>> {
    let (name, rest) = path.split_first()?;
    let group = fields_of(owner)?;
    let index = position(group, name)?;
    match rest {
        [] if group.is_keyed() => Some(group.items.remove(index)),
        // Taking one axis out of a vector would shift the others.
        [] => Some(group.items[index].clone()),
        _ => take(&mut group.items[index].value, rest),
    }
}

/// A key spelt like the others of its group: JSON's are text.
pub(super) fn new_key(group: &Group<'_>, name: &str, span: Span) -> Node<'static> {
    let name = name.to_owned().into();
    Node {
        span,
        kind: if group.bracket == Bracket::Curly {
            Kind::Text(name, Escapes::None)
        } else {
            Kind::Word(name)
        },
    }
}

/// Adds a field, and the structs on the way to it. If it is there, `must_be_new` makes that an error.
pub(super) fn put<'a>(
    owner: &mut Node<'a>,
    path: &[PathPart<'_>],
    value: Node<'a>,
    must_be_new: bool,
) -> Result<(), String> {
    let span = made_in(owner);
    let (Some((name, rest)), Some(group)) = (path.split_first(), fields_of(owner)) else {
        return if must_be_new {
            Err(format!(
                "there is no struct to put `{}` in",
                path.first().map_or("", |part| part.name)
            ))
        } else {
            Ok(())
        };
    };
    let (found, name) = (position(group, name), name.name);
    let key = Some(new_key(group, name, span));
    match (found, rest) {
        (Some(_), []) if must_be_new => {
            Err(format!("it has `{name}` already, under both its old and its new name"))
        }
        (Some(_), []) => Ok(()),
        (Some(index), _) => put(&mut group.items[index].value, rest, value, must_be_new),
        (None, []) => {
            group.items.push(Item { key, value });
            Ok(())
        }
        (None, _) => {
            let inner = Node { span, kind: Kind::Group(Group::new(Bracket::Round, Vec::new())) };
            put(
                &mut group.items.push_mut(Item { key, value: inner }).value,
                rest,
                value,
                must_be_new,
            )
        }
    }
}
