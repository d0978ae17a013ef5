//! `.archetype`: lines of `key = value`, with positional parameters.

use super::{entry, find_component, find_field, group, text, value};
use muster_core::{FieldSchema, Schema};
use muster_model::{CheckedComponent, Checker, Definition, Mode, Patch};
use muster_syntax::{Code, Dialect, Item, Node, Reporter, SourceFile, Span, hint};
use std::sync::Arc;

/// The fields that the parameters `p0`, `p1`… of a component stand for.
pub(super) fn parameters(component: &str) -> &'static [&'static str] {
    match component {
        "Transform" => &["position", "rotation", "scale"],
        "LightComponent" => &["type", "color", "intensity", "range"],
        "NameComponent" => &["name"],
        _ => &[],
    }
}

pub(crate) fn read_spark_archetype(source: &Arc<SourceFile>, schema: &Schema) -> Definition {
    let (mut file, mut reporter) = (Definition::empty(source), Reporter::new(source));
    let (mut name, mut category, mut components) = (None, None, Vec::new());
    for line in source
        .text
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("//"))
    {
        let Some((key, given)) =
            line.split_once('=').map(|(key, given)| (key.trim(), given.trim()))
        else {
            reporter
                .error(Code::Syntax, source.span_of(line), "this line has no `=`")
                .set_help("write `key = value`, or start a comment with `//`");
            continue;
        };
        if let Some(at) = given.find(" //").or(given.find(" #")) {
            // SparkEngine takes it as part of the value, which a name can bear and a parameter cannot.
            let span = source.span_of(&given[at + 1..]);
            reporter
                .report(
                    Code::Syntax,
                    key == "component",
                    span,
                    "this is not a comment, but part of the value",
                )
                .set_help("a comment is a line of its own that starts with `//`");
            if key == "component" {
                continue;
            }
        } else if given.starts_with('"') {
            reporter
                .warning(Code::Syntax, source.span_of(given), "the quotes are part of the value")
                .set_help("remove them, unless that is meant");
        }
        let slot = match key {
            "name" => &mut name,
            "category" => &mut category,
            "component" => {
                components.push(component(given, schema, &mut reporter));
                continue;
            }
            _ => {
                reporter
                    .error(
                        Code::UnknownKey,
                        source.span_of(key),
                        format!("there is no key `{key}`"),
                    )
                    .set_help(hint(key, &["name", "category", "component"]).unwrap_or_default());
                continue;
            }
        };
        if let Some(earlier) = slot.replace(given) {
            reporter
                .warning(
                    Code::Duplicate,
                    source.span_of(earlier),
                    format!("a later `{key}` replaces this one"),
                )
                .set_help("remove one of the two");
        }
    }
    match name.filter(|name| !name.is_empty()) {
        Some(name) => {
            (file.name, file.key, file.name_span) = (name.into(), name.into(), source.span_of(name))
        }
        None => {
            let (code, message) = match source.text.trim().is_empty() {
                true => (Code::EmptyFile, "this file is empty"),
                false => (Code::Missing, "this archetype has no `name`"),
            };
            reporter
                .error(code, Span::default(), message)
                .set_help("add a line such as `name = Torch`");
        }
    }
    // The archetype's name is the spawned entity's, whatever a `NameComponent` line says.
    for listed in
        components.extract_if(.., |item: &mut Item<'_>| item.name() == Some("NameComponent"))
    {
        if listed
            .value
            .group()
            .and_then(|fields| fields.items.first())
            .is_some_and(|field| field.value.name() != Some(&file.name))
        {
            reporter
                .warning(
                    Code::NoEffect,
                    listed.value.span,
                    "this name has no effect: the entity gets the archetype's `name`",
                )
                .set_help("change `name` instead");
        }
    }
    let span = file.name_span;
    components.insert(
        0,
        entry(
            span,
            "NameComponent",
            group(span, vec![entry(span, "name", text(span, &file.name))]),
        ),
    );
    file.category = category.filter(|category| !category.is_empty()).map(String::from);
    file.spec.components = check(components, schema, &mut reporter);
    file.needs_resolving = true;
    file.problems = reporter.finish();
    file
}

/// `Type: p0 / p1`. An empty parameter keeps its place, and its default.
fn component(given: &str, schema: &Schema, reporter: &mut Reporter) -> Item<'static> {
    let file = reporter.file.clone();
    let (name, list) = given
        .split_once(':')
        .map_or((given, &given[given.len()..]), |(name, list)| (name.trim(), list));
    let ty = find_component(schema, name);
    let (mut fields, known) = (Vec::new(), parameters(ty.map_or(name, |ty| &ty.name)));
    for (index, parameter) in
        list.split('/').map(str::trim).enumerate().filter(|(_, parameter)| !parameter.is_empty())
    {
        let (span, Some(ty)) = (file.span_of(parameter), ty) else { break };
        let Some(field) = known.get(index).and_then(|field| find_field(ty, field)) else {
            let takes = if known.is_empty() {
                "no parameters".into()
            } else {
                format!("only {}", known.join(" / "))
            };
            reporter
                .error(
                    Code::LostData,
                    span,
                    format!("`{name}` takes {takes}, so this would be lost"),
                )
                .set_help(
                    "remove it; after converting, any field can be set by name in the RON file",
                );
            break;
        };
        fields.push(entry(
            span,
            &field.name,
            parameter_value(schema, field, parameter, span, reporter),
        ));
    }
    entry(file.span_of(name), name, group(file.span_of(given), fields))
}

/// SparkEngine knows a light's kind only by name here, and takes anything else for a point light.
pub(super) fn parameter_value(
    schema: &Schema,
    field: &FieldSchema,
    spelt: &str,
    span: Span,
    reporter: &mut Reporter,
) -> Node<'static> {
    if field.name != "type" || spelt.trim().parse::<i64>().is_err() {
        return value(schema, field, spelt, span, reporter);
    }
    reporter
        .warning(
            Code::Respelled,
            span,
            format!("`{spelt}` is read as `Point`, as SparkEngine reads any number here"),
        )
        .set_help("write `Directional`, `Point` or `Spot`");
    value(schema, field, "Point", span, reporter)
}

/// Their data is at version 1 of every component.
pub(super) fn check(
    components: Vec<Item<'_>>,
    schema: &Schema,
    reporter: &mut Reporter,
) -> Vec<(usize, Patch)> {
    let (node, mut checker): (Node<'_>, _) = (
        group(Span::default(), components),
        Checker::new(schema, reporter, Dialect::Ron, Mode::Archetype),
    );
    (checker.notes.assume_old, checker.may_inherit) = (true, false);
    let known = |component| {
        if let CheckedComponent::Known { index, patch, .. } = component {
            Some((index, patch))
        } else {
            None
        }
    };
    checker.components(Some(&node)).into_iter().filter_map(known).collect()
}
