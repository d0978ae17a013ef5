//! `.archetype`: lines of `key = value`, with positional parameters.

use super::{entry, find_component, find_field, group, text, value};
use crate::{
    Diagnostic, Diagnostics, Library,
    archetype::ArchetypeFile,
    read::{
        Mode, Reader,
        component::{Component, key},
        patch::Patch,
    },
    scene::{text::write_ron_component, values::overlay},
    sink::Sink,
    source::{SourceFile, Span, write_atomically},
    syntax::{Dialect, Item, Node},
};
use muster_core::{__private::hint, Schema, Value};
use std::{fmt::Write, path::Path, sync::Arc};

/// The fields that the parameters `p0`, `p1`… of a component stand for.
fn parameters(component: &str) -> &'static [&'static str] {
    match component {
        "Transform" => &["position", "rotation", "scale"],
        "LightComponent" => &["type", "color", "intensity", "range"],
        "NameComponent" => &["name"],
        _ => &[],
    }
}

pub(crate) fn read(source: Arc<SourceFile>, schema: &Schema) -> ArchetypeFile {
    let (mut file, mut sink) = (ArchetypeFile::empty(&source), Sink::new(&source));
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
            sink.error(source.span_of(line), "this line has no `=`")
                .set_help("write `key = value`, or start a comment with `//`");
            continue;
        };
        if let Some(at) = given.find(" //").or(given.find(" #")) {
            // SparkEngine takes it as part of the value, which a name can bear and a parameter cannot.
            let span = source.span_of(&given[at + 1..]);
            sink.report(key == "component", span, "this is not a comment, but part of the value")
                .set_help("a comment is a line of its own that starts with `//`");
            if key == "component" {
                continue;
            }
        } else if given.starts_with('"') {
            sink.warning(source.span_of(given), "the quotes are part of the value")
                .set_help("remove them, unless that is meant");
        }
        let slot = match key {
            "name" => &mut name,
            "category" => &mut category,
            "component" => {
                components.push(component(given, schema, &mut sink));
                continue;
            }
            _ => {
                sink.error(source.span_of(key), format!("there is no key `{key}`"))
                    .set_help(hint(key, &["name", "category", "component"]).unwrap_or_default());
                continue;
            }
        };
        if let Some(earlier) = slot.replace(given) {
            sink.warning(source.span_of(earlier), format!("a later `{key}` replaces this one"))
                .set_help("remove one of the two");
        }
    }
    match name.filter(|name| !name.is_empty()) {
        Some(name) => (file.name, file.name_span) = (name.into(), source.span_of(name)),
        None => {
            _ = sink
                .error(
                    Span::default(),
                    if source.text.trim().is_empty() {
                        "this file is empty"
                    } else {
                        "this archetype has no `name`"
                    },
                )
                .set_help("add a line such as `name = Torch`")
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
            sink.warning(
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
    file.spec.components = check(components, schema, &mut sink);
    file.needs_resolving = true;
    file.problems = sink.finish();
    file
}

/// `Type: p0 / p1`. An empty parameter keeps its place, and its default.
fn component(given: &str, schema: &Schema, sink: &mut Sink) -> Item<'static> {
    let file = sink.file.clone();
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
            sink.error(span, format!("`{name}` takes {takes}, so this would be lost")).set_help(
                "remove it; after converting, any field can be set by name in the RON file",
            );
            break;
        };
        fields.push(entry(span, &field.name, value(schema, field, parameter, span, sink)));
    }
    entry(file.span_of(name), name, group(file.span_of(given), fields))
}

/// Their data is at version 1 of every component.
fn check(components: Vec<Item<'_>>, schema: &Schema, sink: &mut Sink) -> Vec<(usize, Patch)> {
    let (node, mut reader): (Node<'_>, _) = (
        group(Span::default(), components),
        Reader::new(schema, sink, Dialect::Ron, Mode::Archetype),
    );
    (reader.assume_old, reader.may_inherit) = (true, false);
    let known = |component| {
        if let Component::Known { index, patch, .. } = component {
            Some((index, patch))
        } else {
            None
        }
    };
    reader.components(Some(&node)).into_iter().filter_map(known).collect()
}

/// One of SparkEngine's `.archetype` files. A [`Library`] reads such files by itself; this is for
/// converting one, and for that engine's spawn-time overrides.
#[derive(Debug, Clone)]
pub struct SparkArchetype<'s> {
    schema: &'s Schema,
    file: ArchetypeFile,
    /// Each component's place in the schema, the end of its line, and the fields that are given.
    components: Vec<(usize, u32, Value)>,
}

impl<'s> SparkArchetype<'s> {
    /// Reads the file, with its warnings.
    pub fn read(
        path: impl AsRef<Path>,
        schema: &'s Schema,
    ) -> Result<(Self, Diagnostics), Diagnostics> {
        let file = read(SourceFile::read(path.as_ref())?, schema);
        let components = file
            .spec
            .components
            .iter()
            .map(|(index, patch)| (*index, patch.span.end, patch.component_value(schema, *index)))
            .collect();
        Diagnostics::from_iter(file.problems.clone()).or(Self { schema, file, components })
    }

    /// Applies one of that engine's overrides, such as `HealthComponent.health` = `40` or
    /// `Transform.p0` = `5,0,1`. The value is spelt as in its scenes.
    pub fn set(&mut self, target: &str, spelt: &str) -> Result<(), Diagnostics> {
        let mut sink = Sink::new(&SourceFile::new("--set", format!("{target}={spelt}")));
        let (key_span, value_span) =
            (Span::new(0, target.len()), Span::new(target.len() + 1, sink.file.text.len()));
        let listed: Vec<_> = self
            .components
            .iter()
            .map(|component| &*self.schema.types()[component.0].name)
            .collect();
        let mut changes = Vec::new();
        match target.trim().split_once('.') {
            None => {
                _ = sink
                    .error(key_span, "an override needs a dot")
                    .set_help("write `Type.property`, or `Type.p0` for a parameter")
            }
            Some((name, property))
                if listed.contains(&name)
                    && let Some(ty) = self.schema.find(name) =>
            {
                let position = property
                    .strip_prefix('p')
                    .and_then(|digits| parameters(name).get(digits.parse::<usize>().ok()?));
                let field = match find_field(ty, position.unwrap_or(&property)) {
                    Some(field) => entry(
                        key_span,
                        &field.name,
                        value(self.schema, field, spelt, value_span, &mut sink),
                    ),
                    None => entry(key_span, property, text(value_span, spelt)),
                };
                changes = check(
                    vec![entry(key_span, name, group(value_span, vec![field]))],
                    self.schema,
                    &mut sink,
                );
            }
            Some((name, _)) => {
                _ = sink
                    .error(key_span, format!("the archetype does not list `{name}`"))
                    .set_help(hint(name, &listed).unwrap_or_default())
            }
        }
        Diagnostics::from_iter(sink.finish()).or(())?;
        for (index, patch) in changes {
            let component = self.components.iter_mut().find(|component| component.0 == index);
            component.into_iter().for_each(|component| {
                overlay(&mut component.2, patch.component_value(self.schema, index))
            });
        }
        Ok(())
    }

    /// The same archetype as RON, with its comments.
    pub fn to_ron(&self) -> String {
        let source = &self.file.source;
        let mut comments = source
            .text
            .split(['\n', '\r'])
            .map(str::trim)
            .filter(|line| line.starts_with("//"))
            .peekable();
        let mut comments_before = |out: &mut String, offset: u32, indent: &str| {
            while let Some(comment) =
                comments.next_if(|comment| source.span_of(comment).start < offset)
            {
                let _ = writeln!(out, "{indent}{comment}");
            }
        };
        let mut out = String::new();
        comments_before(
            &mut out,
            self.components.iter().map(|component| component.1).min().unwrap_or(0),
            "",
        );
        let _ = writeln!(out, "Archetype(\n    name: {},", Value::from(&*self.file.name));
        self.file
            .category
            .iter()
            .for_each(|category| _ = writeln!(out, "    category: {},", Value::from(&**category)));
        out.push_str("    components: {\n");
        for (index, end, fields) in &self.components {
            let ty = &self.schema.types()[*index];
            comments_before(&mut out, *end, "        ");
            write_ron_component(&mut out, &key(&ty.name, ty.version), fields, "        ");
        }
        comments_before(&mut out, u32::MAX, "        ");
        out + "    },\n)\n"
    }

    /// Writes [`to_ron`](Self::to_ron) to a file, atomically.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        write_atomically(path.as_ref(), self.to_ron().as_bytes())
    }

    /// The archetype with its overrides, ready for a [`Prefab`](crate::Prefab).
    pub fn resolve(&self) -> Result<Arc<crate::Archetype>, Diagnostics> {
        Library::from_texts([(&self.file.source.path, self.to_ron())], self.schema)
            .get(&self.file.name)
    }
}
