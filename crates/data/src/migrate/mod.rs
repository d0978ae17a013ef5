//! Running migrations. They work on the tree, since the old types are no longer known, and so that
//! each value keeps its place in the file for messages and for `upgrade`.

mod names;

use crate::{
    source::Span,
    syntax::{Bracket, Escapes, Group, Item, Kind, Node, number::Number},
};
use muster_core::{
    __private::fold, FieldType, MigrationFn, MigrationStep, Schema, TypeSchema, Value,
};
use names::{Names, Part, bare};
pub(crate) use names::{after, below, lookup};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The cause and the fix.
pub(crate) struct Failure(pub String, pub String);

/// The span of what a migration made, which is nowhere in the file.
pub(crate) fn made_in(node: &Node<'_>) -> Span {
    Span { start: node.span.start, end: node.span.start }
}

/// `node`, written for `version`, as today's version spells it. If it `inherits` the component, `set`
/// leaves the fields to what it inherits from, and fills only the list elements that it has itself.
pub(crate) fn migrate<'a>(
    node: &Node<'a>,
    schema: &Schema,
    ty: &TypeSchema,
    version: u32,
    inherits: bool,
) -> Result<Node<'a>, Failure> {
    let (mut node, name, root) = (node.clone(), &ty.name, FieldType::Named(ty.name.clone()));
    for from in version..ty.version {
        let Some(migration) = ty.migrations.iter().find(|migration| migration.from == from) else {
            let help = format!(
                "the engine needs `reflect_migration!(from = {from}, …)` in the block of `{name}`"
            );
            return Err(Failure(format!("`{name}` has no migration from version {from}"), help));
        };
        for (done, step) in migration.steps.iter().enumerate() {
            if let MigrationStep::Run { name: function, function: None } = step {
                let help = "run this command with the engine's own `muster` binary, which links that function".into();
                return Err(Failure(
                    format!(
                        "the migration of `{name}` from version {from} is the Rust function `{function}`, which this binary lacks"
                    ),
                    help,
                ));
            }
            if inherits && matches!(step, MigrationStep::Set { path, .. } if !path.contains('*')) {
                continue;
            }
            let later = ty
                .migrations
                .iter()
                .filter(|later| later.from > from)
                .flat_map(|later| &later.steps);
            let names = Names {
                schema,
                root: &root,
                steps: migration.steps[done..].iter().chain(later).collect(),
            };
            run(step, &mut node, &names).map_err(|why| {
                Failure(
                    format!("cannot migrate `{name}` from version {from}: {why}"),
                    "correct the value, or the version after `@`".into(),
                )
            })?;
        }
    }
    Ok(node)
}

fn run<'s>(step: &'s MigrationStep, root: &mut Node<'_>, names: &Names<'s>) -> Result<(), String> {
    let split = |path: &'s str| names.split(path);
    match step {
        MigrationStep::Rename { from, to } => {
            let (from, to) = (split(from), Part::plain(to));
            let shared = from
                .iter()
                .zip(&to)
                .take(from.len().min(to.len()).saturating_sub(1))
                .take_while(|(a, b)| a.name == b.name)
                .count();
            each(root, &from[..shared], &mut |owner| rename(owner, &from[shared..], &to[shared..]))
        }
        MigrationStep::Scale { path, factor } => {
            let path = split(path);
            let ty = path.last().and_then(|part| part.leads_to);
            each(root, &path, &mut |node| scale(node, ty, *factor))
        }
        MigrationStep::MapVariant { path, from, to } => each(root, &split(path), &mut |node| {
            map_variant(node, from, to);
            Ok(())
        }),
        MigrationStep::Set { path, value } => {
            let path = split(path);
            let within = path.iter().rposition(|part| part.name == "*").map_or(0, |star| star + 1);
            each(root, &path[..within], &mut |owner| {
                put(owner, &path[within..], Node::from_ron(value, made_in(owner))?, false)
            })
        }
        MigrationStep::Drop { path } => {
            let path = split(path);
            let (owner, field) = path.split_at(path.len().saturating_sub(1));
            each(root, owner, &mut |owner| {
                take(owner, field);
                Ok(())
            })
        }
        MigrationStep::Run { function: Some(function), .. } => run_function(root, *function),
        _ => Err("this binary does not know one of its steps".into()),
    }
}

fn group_of<'n, 'a>(node: &'n mut Node<'a>) -> Option<&'n mut Group<'a>> {
    if let Kind::Group(group) = &mut node.kind { Some(group) } else { None }
}

/// What is inside `Some(…)`, at any depth.
fn unwrapped<'n, 'a>(node: &'n mut Node<'a>) -> &'n mut Node<'a> {
    if node.wrapped_in("Some").is_none() {
        return node;
    }
    match node {
        Node { kind: Kind::Group(group), .. } => unwrapped(&mut group.items[0].value),
        other => other,
    }
}

/// Whether this is JSON's `{"Variant": …}`. Fields are snake_case, and variants are not.
fn names_a_variant(group: &Group<'_>) -> bool {
    matches!(&group.items[..], [only] if group.bracket == Bracket::Curly && only.name().is_some_and(|name| name.starts_with(char::is_uppercase)))
}

/// The group that holds a node's fields: the node's own, or in JSON the one under a variant's name.
fn fields_of<'n, 'a>(node: &'n mut Node<'a>) -> Option<&'n mut Group<'a>> {
    let group = group_of(unwrapped(node))?;
    let variant = names_a_variant(group) && group.items[0].value.group().is_some();
    if variant { group_of(&mut group.items[0].value) } else { Some(group) }
}

fn position(group: &Group<'_>, part: &Part<'_>) -> Option<usize> {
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

/// Visits whatever the data has at `path`.
fn each<'a>(node: &mut Node<'a>, path: &[Part<'_>], visit: Visit<'_, 'a>) -> Result<(), String> {
    match path {
        [] => visit(node),
        [Part { name: "*", within, .. }, rest @ ..] => {
            each_element(node, *within, false, &mut |element| each(element, rest, visit))
        }
        [Part { name: "key", within: within @ Some(FieldType::Map(..)), .. }, rest @ ..] => {
            each_element(node, *within, true, &mut |key| each(key, rest, visit))
        }
        [part @ Part { name: "0", .. }, rest @ ..] if part.is_only_field => {
            each(only_field(node), rest, visit)
        }
        [name, rest @ ..] => match fields_of(node) {
            Some(group) if let Some(index) = position(group, name) => {
                each(&mut group.items[index].value, rest, visit)
            }
            _ => Ok(()),
        },
    }
}

/// The content of `(x)`, `Name(x)`, JSON's `{"Name": x}`, or JSON's bare `x`.
fn only_field<'n, 'a>(node: &'n mut Node<'a>) -> &'n mut Node<'a> {
    let node = unwrapped(node);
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
fn each_element<'a>(
    node: &mut Node<'a>,
    ty: Option<&FieldType>,
    keys: bool,
    visit: Visit<'_, 'a>,
) -> Result<(), String> {
    let (node, is_map) = (unwrapped(node), matches!(ty, Some(FieldType::Map(..))));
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
            // What is removed from a map is a list of its keys.
            true if is_map && keys => each_element(&mut item.value, None, false, visit),
            true if is_map => Ok(()),
            _ => each_element(&mut item.value, ty, keys, visit),
        }
    })
}

fn take<'a>(owner: &mut Node<'a>, path: &[Part<'_>]) -> Option<Item<'a>> {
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
fn new_key(group: &Group<'_>, name: &str, span: Span) -> Node<'static> {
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
fn put<'a>(
    owner: &mut Node<'a>,
    path: &[Part<'_>],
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
            let inner = Node {
                span,
                kind: Kind::Group(Group { name: None, bracket: Bracket::Round, items: Vec::new() }),
            };
            put(
                &mut group.items.push_mut(Item { key, value: inner }).value,
                rest,
                value,
                must_be_new,
            )
        }
    }
}

fn rename(owner: &mut Node<'_>, from: &[Part<'_>], to: &[Part<'_>]) -> Result<(), String> {
    // In place if it can be, which keeps the field's line and its comments.
    if let ([from], [to], Some(group)) = (from, to, fields_of(owner))
        && let Some(index) = position(group, from)
        && position(group, to).is_none_or(|other| other == index)
        && let Some(Node { kind: Kind::Word(name) | Kind::Text(name, _), .. }) =
            &mut group.items[index].key
    {
        *name = to.name.to_owned().into();
        return Ok(());
    }
    take(owner, from).map_or(Ok(()), |item| put(owner, to, item.value, true))
}

fn scale(node: &mut Node<'_>, ty: Option<&FieldType>, factor: f64) -> Result<(), String> {
    let node = unwrapped(node);
    if node.group().is_some() {
        let element = ty.and_then(|ty| ty.parts().pop()).map(bare);
        return each_element(node, ty, false, &mut |part| scale(part, element, factor));
    }
    let digits = match &mut node.kind {
        Kind::Number(digits) | Kind::Word(digits) | Kind::Text(digits, _) => digits,
        _ => return Ok(()),
    };
    let Some(number) = Number::parse(digits.trim()) else { return Ok(()) };
    let exact = (number.is_integer() && factor.fract() == 0.0 && factor.abs() < 1e18)
        .then(|| number.whole())
        .flatten();
    let scaled = match (exact, number.float(&FieldType::F64).ok().and_then(|x| x.as_f64())) {
        (Some(Value::Int(n)), _) => n.checked_mul(factor as i128).map(Value::Int),
        (_, Some(x)) if !x.is_finite() => return Ok(()),
        // 0.001 is not exact in binary, but 1000 is: dividing gives 35 × 0.01 as 0.35.
        (_, Some(x)) if (1.0 / factor).fract() == 0.0 => Some(x / (1.0 / factor)).map(|y| {
            if number.is_integer() && y.fract() == 0.0 && y.abs() < 1e15 {
                Value::Int(y as i128)
            } else {
                Value::F64(y)
            }
        }),
        (_, x) => x.map(|x| x * factor).filter(|y| y.is_finite()).map(Value::F64),
    };
    node.kind = Kind::Number(
        scaled.ok_or_else(|| format!("{digits} is too large to scale"))?.to_string().into(),
    );
    Ok(())
}

fn map_variant(node: &mut Node<'_>, from: &str, to: &str) {
    let node = unwrapped(node);
    let name = match &mut node.kind {
        Kind::Group(Group { name: Some(name), .. }) => &mut **name,
        Kind::Group(Group { items, .. }) => match &mut items[..] {
            [Item { key: Some(key), .. }] => key,
            _ => return,
        },
        _ => node,
    };
    // A flag or a number may become a variant too: `map_variant("mode", "true", "On")`.
    let spelt = match &name.kind {
        Kind::Number(digits) => Some(&**digits),
        _ => name.name().and_then(|name| name.rsplit([':', '.']).next()),
    };
    if spelt.is_some_and(|spelt| {
        spelt == from
            || !spelt.starts_with('-') && !from.starts_with('-') && fold(spelt) == fold(from)
    }) {
        name.kind = match name.kind {
            Kind::Text(_, escapes) => Kind::Text(to.to_owned().into(), escapes),
            _ => Kind::Word(Value::variant(to.to_owned()).to_string().into()),
        };
    }
}

fn run_function(root: &mut Node<'_>, function: MigrationFn) -> Result<(), String> {
    let mut before = root.to_untyped().map_err(|_| "it has a malformed value")?;
    // The function sees a struct, whichever format the data came in.
    if let Value::Map(entries) = &before
        && entries.iter().all(|entry| entry.0.as_str().is_some())
    {
        before = Value::fields(
            entries
                .iter()
                .filter_map(|(key, value)| Some((key.as_str()?.to_owned(), value.clone()))),
        );
    }
    let mut after = before.clone();
    catch_unwind(AssertUnwindSafe(|| function(&mut after)))
        .map_err(|_| "the migration function panicked")??;
    let span = made_in(root);
    let (Value::Struct(old), Value::Struct(new), Kind::Group(group)) =
        (&before, &after, &mut root.kind)
    else {
        if after != before {
            root.kind = Node::from_ron(&after.to_string(), span)?.kind;
        }
        return Ok(());
    };
    // Fields that the function left alone keep their place in the file.
    let mut items: Vec<_> = std::mem::take(&mut group.items).into_iter().map(Some).collect();
    for (name, value) in new {
        let index = old.iter().position(|field| field.0 == *name);
        let mut item = index.and_then(|index| items[index].take()).unwrap_or_else(|| Item {
            key: Some(new_key(group, name, span)),
            value: Node { span, kind: Kind::Error },
        });
        if index.is_none_or(|index| old[index].1 != *value) {
            item.value.kind = Node::from_ron(&value.to_string(), made_in(&item.value))?.kind;
        }
        group.items.push(item);
    }
    Ok(())
}
