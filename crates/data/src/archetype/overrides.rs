//! Changing some values of an archetype for one spawn.

use super::Archetype;
use crate::{
    Diagnostics,
    merge::{Layer, Merger},
    read::{Mode, Reader, Within},
    sink::Sink,
    source::{SourceFile, Span},
    syntax::{Dialect, Kind, Node},
    text::read_argument,
};
use muster_core::{__private::hint, FieldType, Fields, Reflect, Segment, Value};

/// Values that replace a prefab's for one spawn.
///
/// A target is `Component.path`, or `child/Component.path` for a descendant. A component that the
/// entity lacks is added. Ranges bind; `read_only` and `archetype_only` do not.
#[derive(Debug, Clone, Default)]
pub struct Overrides(pub(super) Vec<(String, Value)>);

impl Overrides {
    /// No overrides yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Overrides `target` with a typed value.
    #[must_use]
    pub fn set<T: Reflect<M>, M>(self, target: &str, value: T) -> Self {
        self.set_value(target, Value::of(&value))
    }

    /// Overrides `target` with plain data, which may be partial.
    #[must_use]
    pub fn set_value(mut self, target: &str, value: impl Into<Value>) -> Self {
        self.0.push((target.into(), value.into()));
        self
    }
}

/// `child/Component.path` as its three parts.
pub(crate) fn split_target(target: &str) -> (&str, &str, &str) {
    let (head, path) = target.split_at(target.find(['.', '[']).unwrap_or(target.len()));
    let (entity, component) = head.rsplit_once('/').unwrap_or(("", head));
    (entity, component, path.strip_prefix('.').unwrap_or(path))
}

/// Where the `=` of a setting is. A map key in the path may hold one too, so the first that ends a
/// whole path counts.
pub(crate) fn end_of_target(setting: &str) -> Option<usize> {
    let ends = || setting.match_indices('=').map(|(at, _)| at);
    ends()
        .find(|&at| Segment::parse(split_target(setting[..at].trim()).2).is_ok())
        .or(ends().next())
}

impl Archetype {
    /// A copy with settings such as `Transform.position.y=2` or `torch/LightComponent.type=Spot`,
    /// and the warnings about them. Values are spelt as in a file, at today's version.
    pub fn with_settings<S: AsRef<str>>(
        &self,
        settings: impl IntoIterator<Item = S>,
    ) -> Result<(Archetype, Diagnostics), Diagnostics> {
        let (mut changed, mut found) = (self.clone(), Vec::new());
        for setting in settings {
            let mut sink = Sink::new(&SourceFile::new("--set", setting.as_ref()));
            changed.apply_setting(&mut sink);
            found.extend(sink.finish());
        }
        Diagnostics::from_iter(found).or(changed)
    }

    /// Applies the setting that is the text of the sink's file, and returns its value as it was typed.
    pub(crate) fn apply_setting(&mut self, sink: &mut Sink) -> Option<Value> {
        let (file, schema) = (sink.file.clone(), self.schema.clone());
        let paths: Vec<_> = self.entities.iter().map(|entity| entity.path.clone()).collect();
        let Some(equals) = end_of_target(&file.text) else {
            sink.error(Span::new(0, file.text.len()), "a setting needs `=` and a value")
                .set_help("write `Type.path=VALUE`, as in `Transform.position.y=2`");
            return None;
        };
        let (span, (entity, component, path)) =
            (Span::new(0, equals), split_target(file.text[..equals].trim()));
        let segments =
            Segment::parse(path).inspect_err(|error| _ = sink.error(span, error.message())).ok()?;
        let Some(entity) = self.entities.iter_mut().find(|known| known.path == entity) else {
            let help = hint(entity, &paths[1..].iter().map(String::as_str).collect::<Vec<_>>());
            sink.error(span, format!("there is no child `{entity}`"))
                .set_help(help.unwrap_or("`muster show` lists the children".into()));
            return None;
        };

        let mut reader = Reader::new(&schema, sink, Dialect::Ron, Mode::Archetype);
        let index = reader.listed_component(component, span);
        let Some(ty) = index.map(|index| &schema.types()[index]).filter(|ty| {
            component.split_once('@').is_none_or(|key| key.1 == ty.version.to_string())
        }) else {
            if reader.sink.errors == 0 {
                reader
                    .sink
                    .error(span, format!("`{component}` is not a component of today's version"))
                    .set_help("`muster describe` lists them");
            }
            return None;
        };
        let named = FieldType::Named(ty.name.clone());
        let mut whole = entity.component(&ty.name).or(ty.default.as_ref())?.clone();
        let (slot, slot_type, within) =
            descend(&mut reader, span, &mut whole, &named, &segments, Within::default())?;
        let patch = read_argument(&mut reader, &file, equals + 1, slot_type, within)?;
        let mut merger = Merger::new(&schema);
        (merger.entities, merger.archetype) = (&paths, &self.name);
        let merged = merger.merge(
            slot_type,
            Some(&*slot).filter(|slot| **slot != Value::Unreflected),
            &[Layer { patch: &patch, file: &file, root: "" }],
        );
        merger.problems.into_iter().for_each(|problem| _ = sink.push(problem));
        *slot = merged?;

        entity.components.retain(|component| component.0 != ty.name);
        entity.components.push((ty.name.clone(), whole));
        entity
            .components
            .sort_by_key(|component| schema.types().iter().position(|ty| ty.name == component.0));
        Some(patch.to_partial(&schema, slot_type))
    }
}

/// The part of `value` at a path. A map gets a new key, whose value is `Unreflected` until it is set.
fn descend<'v, 's>(
    reader: &mut Reader<'s, '_>,
    span: Span,
    value: &'v mut Value,
    ty: &'s FieldType,
    path: &[Segment],
    within: Within<'s>,
) -> Option<(&'v mut Value, &'s FieldType, Within<'s>)> {
    let Some((segment, rest)) = path.split_first() else { return Some((value, ty, within)) };
    let schema = reader.schema;
    let (fields, value, owner) = match (ty, value, segment) {
        (FieldType::Option(inner), Value::Option(Some(value)), _) => {
            return descend(reader, span, value, inner, path, within);
        }
        (
            FieldType::List(element) | FieldType::Array(element, _),
            Value::List(items),
            Segment::Key(Value::Int(index)),
        ) => {
            let length = items.len();
            let Some(item) = usize::try_from(*index).ok().and_then(|index| items.get_mut(index))
            else {
                reader
                    .sink
                    .error(
                        span,
                        format!("`{}` has no index {index}; its length is {length}", within.name),
                    )
                    .set_help(
                        "indices start at 0; to add an element, set the list to `Append([…])`",
                    );
                return None;
            };
            return descend(reader, span, item, element, rest, within);
        }
        (FieldType::Map(key_type, value_type), Value::Map(entries), Segment::Key(key)) => {
            let key = reader
                .value(&Node::from_ron(&key.to_string(), span).ok()?, key_type, Within::default())?
                .to_partial(schema, key_type);
            let index =
                entries.binary_search_by(|entry| entry.0.cmp(&key)).unwrap_or_else(|index| {
                    entries.insert(index, (key, Value::Unreflected));
                    index
                });
            return descend(reader, span, &mut entries[index].1, value_type, rest, within);
        }
        (FieldType::Map(key, _), Value::Map(_), Segment::Name(typed)) => {
            let key = if matches!(**key, FieldType::String | FieldType::Path) {
                format!("{typed:?}")
            } else {
                typed.to_string()
            };
            reader
                .sink
                .error(span, format!("`{}` is a map, whose keys go in brackets", within.name))
                .set_help(format!("write `{}[{key}]`", within.name));
            return None;
        }
        (FieldType::Named(name), Value::Variant(variant, value), _) => (
            schema.find(name)?.variant(variant).map(Fields::of_variant),
            &mut **value,
            variant.to_string(),
        ),
        (_, Value::Option(None) | Value::Unreflected, _) => {
            reader
                .sink
                .error(
                    span,
                    format!("`{}` has no value there yet, so it has no `{segment}`", within.name),
                )
                .set_help("set the whole value instead");
            return None;
        }
        (_, value, _) => (Fields::of(schema, ty), value, ty.to_string()),
    };
    let (Some(fields), Segment::Name(typed)) = (fields, segment) else {
        reader
            .sink
            .error(span, format!("`{}` is a {owner}, which has no `{segment}`", within.name))
            .set_help("`muster describe` shows the fields and their types");
        return None;
    };
    let key = Node { span, kind: Kind::Word(typed.into()) };
    let Some(index) = reader.find_field(&key, typed, fields) else {
        reader.no_such_field(&key, typed, fields, &owner);
        return None;
    };
    let part = match value {
        Value::Tuple(parts) => parts.get_mut(index),
        Value::Struct(parts) if fields.declared(index).is_none_or(|field| !field.computed) => {
            parts.iter_mut().find(|part| part.0 == fields.name(index)).map(|part| &mut part.1)
        }
        _ => None,
    };
    if part.is_none() {
        reader.sink.error(span, format!("`{typed}` is computed by the engine, and cannot be set"));
    }
    descend(reader, span, part?, fields.ty(index), rest, within.enter(fields.declared(index)))
}
