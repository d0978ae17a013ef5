//! Running migrations. They work on the tree, since the old types are no longer known, and so that
//! each value keeps its place in the file for messages and for `upgrade`.

pub(crate) mod names;
mod tree;

use muster_core::{
    __private::fold, FieldType, MigrationFn, MigrationStep, Schema, TypeSchema, Value,
};
use muster_syntax::{Group, Item, Kind, Node, Number};
use names::{Names, PathPart, bare};
use std::panic::{AssertUnwindSafe, catch_unwind};
use tree::{
    Reach, each, each_element, fields_of, inside, made_in, new_key, open_range, position, put,
    take, unwrapped,
};

pub(crate) struct Failure {
    pub cause: String,
    pub fix: String,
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
    migrate_watched(node, schema, ty, version, inherits, &mut |_, _| {})
}

/// The same, calling `watch` with each step and with what that has made of the node.
pub(crate) fn migrate_watched<'a, 's>(
    node: &Node<'a>,
    schema: &Schema,
    ty: &'s TypeSchema,
    version: u32,
    inherits: bool,
    watch: &mut dyn FnMut(&'s MigrationStep, &Node<'a>),
) -> Result<Node<'a>, Failure> {
    let (mut node, name, root) = (node.clone(), &ty.name, FieldType::Named(ty.name.clone()));
    for from in version..ty.version {
        let Some(migration) = ty.migrations.iter().find(|migration| migration.from == from) else {
            let help = format!(
                "the engine needs `reflect_migration!(from = {from}, …)` in the block of `{name}`"
            );
            return Err(Failure {
                cause: format!("`{name}` has no migration from version {from}"),
                fix: help,
            });
        };
        for (done, step) in migration.steps.iter().enumerate() {
            if let MigrationStep::Run { name: function, function: None } = step {
                let help = "run this command with the engine's own `muster` binary, which links that function".into();
                return Err(Failure {
                    cause: format!(
                        "the migration of `{name}` from version {from} is the Rust function `{function}`, which this binary lacks"
                    ),
                    fix: help,
                });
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
            run(step, &mut node, &names).map_err(|why| Failure {
                cause: format!("cannot migrate `{name}` from version {from}: {why}"),
                fix: "correct the value, or the version after `@`".into(),
            })?;
            watch(step, &node);
        }
    }
    Ok(node)
}

fn run<'s>(step: &'s MigrationStep, root: &mut Node<'_>, names: &Names<'s>) -> Result<(), String> {
    let split = |path: &'s str| names.split(path);
    match step {
        MigrationStep::Rename { from, to } => {
            let (from, to) = (split(from), PathPart::plain(to));
            let shared = from
                .iter()
                .zip(&to)
                .take(from.len().min(to.len()).saturating_sub(1))
                .take_while(|(a, b)| a.name == b.name)
                .count();
            each(root, &from[..shared], Reach::All, &mut |owner| {
                rename(owner, &from[shared..], &to[shared..])
            })
        }
        MigrationStep::Scale { path, factor } => {
            let path = split(path);
            let ty = path.last().and_then(|part| part.leads_to);
            each(root, &path, Reach::All, &mut |node| scale(node, ty, *factor))
        }
        MigrationStep::MapVariant { path, from, to } => {
            let path = split(path);
            let ty = path.last().map_or(Some(names.root), |part| part.leads_to);
            let is_own = fold(from) == "replace" || has_variant(names.schema, ty, "Replace");
            each(root, &path, Reach::All, &mut |node| {
                map_variant(
                    if is_own { inside(node, &["Some"]) } else { unwrapped(node) },
                    from,
                    to,
                );
                Ok(())
            })
        }
        MigrationStep::Set { path, value } => {
            let path = split(path);
            let within = path.iter().rposition(|part| part.name == "*").map_or(0, |star| star + 1);
            each(root, &path[..within], Reach::Own, &mut |owner| {
                put(owner, &path[within..], Node::from_ron(value, made_in(owner))?, false)
            })
        }
        MigrationStep::Drop { path } => {
            let path = split(path);
            let (owner, field) = path.split_at(path.len().saturating_sub(1));
            each(root, owner, Reach::All, &mut |owner| {
                take(owner, field);
                Ok(())
            })
        }
        MigrationStep::Run { function: Some(function), .. } => run_function(root, *function),
        _ => Err("this binary does not know one of its steps".into()),
    }
}

fn has_variant(schema: &Schema, ty: Option<&FieldType>, variant: &str) -> bool {
    matches!(ty.map(bare), Some(FieldType::Named(name)) if schema.find(name).is_some_and(|ty| ty.variant(variant).is_some()))
}

fn rename(owner: &mut Node<'_>, from: &[PathPart<'_>], to: &[PathPart<'_>]) -> Result<(), String> {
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
    let is_map = matches!(ty, Some(FieldType::Map(..)));
    let node = if is_map { node } else { unwrapped(node) };
    // A factor has no unit. What is added has, and is scaled as an element would be.
    if !is_map && node.wrapped_in("Multiply").is_some() {
        return Ok(());
    }
    open_range(node);
    if node.group().is_some() {
        let element = ty.and_then(|ty| ty.parts().pop()).map(bare);
        return each_element(node, ty, false, Reach::All, &mut |part| scale(part, element, factor));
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
    // Scaling rounds, and what is too small for its type rounds to zero.
    let vanishes = |y: f64| ty == Some(&FieldType::F32) && y as f32 == 0.0;
    let scaled = scaled.map(|scaled| match scaled {
        Value::F64(y) if vanishes(y) => Value::F64(y * 0.0),
        other => other,
    });
    node.kind = Kind::Number(
        scaled.ok_or_else(|| format!("{digits} is too large to scale"))?.to_string().into(),
    );
    Ok(())
}

fn map_variant(node: &mut Node<'_>, from: &str, to: &str) {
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
            root.kind = Node::from_value(&after, span).kind;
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
            item.value.kind = Node::from_value(value, made_in(&item.value)).kind;
        }
        group.items.push(item);
    }
    Ok(())
}
