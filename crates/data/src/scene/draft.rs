//! A scene that has been read and checked, but is not yet in any world.

use super::{
    Format, Header, Rare, VERSION, binary,
    plan::Columns,
    text::quick,
    values::{each_entity, possible_ids},
};
use crate::{
    Diagnostic, Limit,
    assets::{FileKind, kind_of_ron},
    merge::{Layer, Merger},
    read::{Mode, Reader, UnknownField, Within, component::Component, patch::Patch},
    sink::Sink,
    source::{SourceFile, Span, extension, too_large},
    spark,
    syntax::{self, Dialect, Kind, Node, Parser, Stream},
};
use foldhash::{HashMap, HashSet};
use muster_core::{FieldType, Schema, Value};
use std::{path::Path, sync::Arc};

pub(crate) const ENTITY_KEYS: [&str; 9] = [
    "id",
    "parent",
    "components",
    "archetype",
    "child",
    "remove",
    "remove_children",
    "disabled",
    "disabled_components",
];

pub(crate) struct Draft<'a> {
    pub schema: &'a Schema,
    dialect: Dialect,
    pub(super) strict: bool,
    pub(super) columns: Option<Columns<'a>>,
    pub(super) rows: Vec<Row>,
    /// The row of each id. Filled once all rows are read.
    pub(super) by_id: HashMap<u64, usize>,
    without_id: Vec<usize>,
}

pub(super) struct Row {
    pub header: Header,
    pub span: Span,
    pub body: Body,
}

pub(super) enum Body {
    /// The components are in the columns; this is their shape.
    Columns(usize),
    Parts(Box<Parts>),
}

pub(super) struct Parts {
    pub file: Arc<SourceFile>,
    pub known: Vec<Known>,
    /// Components that this build cannot read, by their key as written.
    pub unknown: Vec<(String, Value)>,
}

pub(super) struct Known {
    pub index: usize,
    pub span: Span,
    pub content: Content,
    pub unknown_fields: Vec<UnknownField>,
}

pub(super) enum Content {
    Whole(Value),
    /// An override, which waits for its archetype; and what to use if that lacks the component.
    Override(Patch, Option<Patch>),
}

impl<'a> Draft<'a> {
    pub(super) fn new(schema: &'a Schema, strict: bool, columns: Option<Columns<'a>>) -> Self {
        Self {
            schema,
            dialect: Dialect::Ron,
            strict,
            columns,
            rows: Vec::new(),
            by_id: HashMap::default(),
            without_id: Vec::new(),
        }
    }

    /// Reads a file's bytes in `format`; with none, in the one that its extension names.
    pub(super) fn read(
        &mut self,
        path: &Path,
        bytes: std::borrow::Cow<'_, [u8]>,
        format: Option<Format>,
    ) -> Result<Sink, Diagnostic> {
        if bytes.len() > Limit::FileSize.get() {
            return Err(too_large(path));
        }
        let is_spark = format.is_none() && extension(path) == "sparkscene";
        let format = if is_spark {
            Format::Json
        } else {
            format.map_or_else(|| Format::required(path), Ok)?
        };
        let Some(dialect) = format.dialect() else {
            let mut sink = Sink::new(&SourceFile::synthetic(path, String::new()));
            binary::read(&bytes, self, &mut sink);
            self.link(&mut sink);
            return Ok(sink);
        };
        let mut sink = Sink::new(&SourceFile::decode(path, bytes.into_owned())?);
        if is_spark {
            self.dialect = dialect;
            spark::scene::read(self, &mut sink);
            self.link(&mut sink);
        } else {
            self.read_text(dialect, &mut sink);
        }
        Ok(sink)
    }

    pub(super) fn read_text(&mut self, dialect: Dialect, sink: &mut Sink) {
        let file = sink.file.clone();
        self.dialect = dialect;
        if dialect == Dialect::Ron
            && kind_of_ron(file.text.get(..file.text.floor_char_boundary(4096)).unwrap_or_default())
                == Some(FileKind::Archetype)
        {
            sink.error(Span::default(), "this is an archetype, not a scene")
                .set_help("`muster spawn NAME` prints an archetype as a scene");
            return;
        }
        let root = match dialect {
            Dialect::Toml => syntax::toml::stream(&file.text, self, sink),
            Dialect::Json => Parser::new(&file.text, dialect, sink)
                .streaming(self)
                .document("{\"version\": 1, \"entities\": []}"),
            Dialect::Ron => Parser::new(&file.text, dialect, sink)
                .streaming(self)
                .document("Scene(version: 1, entities: [])"),
        };
        // In another version, everything else that was found may be beside the point.
        let version = root
            .group()
            .and_then(|root| root.items.iter().find(|item| item.name() == Some("version")));
        if let Some(Node { span, kind: Kind::Number(digits) }) = version.map(|item| &item.value)
            && digits.parse() != Ok(f64::from(VERSION))
        {
            *sink = Sink::new(&file);
            sink.error(*span, format!("this scene is in format version {digits}, but this build reads version {VERSION}")).set_help("it needs a newer build");
            return;
        }
        let mut reader = self.reader(sink);
        let Some(group) = reader.section(&root, "", "version: 1, entities: […]") else { return };
        let [version, entities] = reader.header(group, "a scene", ["version", "entities"]);
        if let Some(node) = version
            && reader
                .id(node, Within { name: "version", ..Within::default() })
                .is_some_and(|found| found != u64::from(VERSION))
        {
            reader.sink.error(node.span, format!("this build reads only format version {VERSION}"));
        }
        let entities =
            entities.and_then(|node| Some((node, reader.section(node, "entities", "[…]")?)));
        let start = Span::new(root.span.start as usize, root.span.start as usize + 1);
        match entities {
            Some((node, list)) if list.is_keyed() => {
                _ = sink
                    .error(node.span, "`entities` must be a list")
                    .set_help("write `[` and `]`; in TOML, `[[entities]]` before each")
            }
            Some((_, list)) => list.items.iter().for_each(|item| self.entity(&item.value, sink)),
            None if sink.errors > 0 => {}
            None if group.items.is_empty() => {
                _ = sink
                    .error(start, "this scene is empty")
                    .set_help("it needs `version` and `entities`")
            }
            None => {
                _ = sink
                    .error(start, "this scene has no `entities`")
                    .set_help("add the list, even if it is empty")
            }
        }
        if version.is_none() && sink.errors == 0 {
            sink.warning(
                start,
                format!("this scene has no `version`; it is read as version {VERSION}"),
            )
            .set_help("add it before `entities`");
        }
        self.link(sink);
    }

    fn reader<'k>(&self, sink: &'k mut Sink) -> Reader<'a, 'k> {
        Reader::new(self.schema, sink, self.dialect, Mode::Scene { strict: self.strict })
    }

    /// Lets `read` put an entity into the columns, and return its id and its parent's.
    pub(super) fn quickly_with(
        &mut self,
        span: Span,
        read: impl FnOnce(&mut Columns<'a>) -> Option<(u64, Option<u64>)>,
    ) -> bool {
        let Some(columns) = &mut self.columns else { return false };
        let outcome = read(columns);
        let Some(((id, parent), shape)) = columns.finish(outcome) else { return false };
        self.rows.push(Row {
            header: Header { id, parent, rare: None },
            span,
            body: Body::Columns(shape),
        });
        true
    }

    pub fn entity(&mut self, node: &Node<'_>, sink: &mut Sink) {
        let mut reader = self.reader(sink);
        let Some(group) = reader.section(node, "entities", "id, parent, components") else {
            return;
        };
        let [
            id,
            parent,
            components,
            archetype,
            child,
            remove,
            remove_children,
            disabled,
            disabled_components,
        ] = reader.header(group, "an entity", ENTITY_KEYS);
        let within = |name| Within { name, ..Within::default() };
        let span = id.map_or(Span { end: node.span.start + 1, ..node.span }, |id| id.span);
        let id = id.and_then(|node| reader.id(node, within("id")));
        let parent = parent
            .map(|node| node.wrapped_in("Some").unwrap_or(node))
            .filter(|node| !node.is_none())
            .and_then(|node| {
                if matches!(&node.kind, Kind::Number(digits) if digits == "-1") {
                    reader.respell(node.span, reader.none_word());
                    return None;
                }
                reader.id(node, within("parent"))
            });
        let mut component_names = |node, key| {
            let names = reader.names(node, key).into_iter();
            names
                .map(|(name, span)| {
                    reader
                        .listed_component(&name, span)
                        .map_or(name, |index| self.schema.types()[index].name.clone())
                })
                .collect()
        };
        let rare = Rare {
            remove: component_names(remove, "remove"),
            disabled_components: component_names(disabled_components, "disabled_components"),
            archetype: archetype.and_then(|node| reader.name(node, "archetype")),
            child: child.and_then(|node| reader.name(node, "child")),
            remove_children: reader
                .names(remove_children, "remove_children")
                .into_iter()
                .map(|name| name.0)
                .collect(),
            disabled: disabled
                .and_then(|node| reader.flag(node, within("disabled")))
                .unwrap_or(false),
        };
        if let Some((node, name)) = archetype.zip(rare.archetype.as_ref()) {
            reader.sink.mention(node.span, || crate::sink::Subject::Archetype(name.clone()));
        }
        if let (Some(_), Some(child)) = (archetype, child) {
            reader
                .sink
                .error(child.span, "an entity has `archetype` or `child`, not both")
                .set_help("`child` names a child of the archetype that its parent places");
        }
        if let Some(node) = remove.or(remove_children).filter(|_| archetype.or(child).is_none()) {
            reader
                .sink
                .error(node.span, "there is no archetype to remove this from")
                .set_help("add `archetype`, or delete this");
        }

        reader.may_inherit = rare.is_placed();
        let components = reader.components(components);
        let mut parts = Parts { file: sink.file.clone(), known: Vec::new(), unknown: Vec::new() };
        for component in components {
            match component {
                Component::Unknown(key, value) => parts.unknown.push((key, value)),
                Component::Known { index, patch, if_first, unknown_fields } => {
                    let span = patch.span;
                    let content = if rare.is_placed() {
                        Some(Content::Override(patch, if_first))
                    } else {
                        merged(self.schema, index, None, &patch, &parts.file, sink)
                            .map(Content::Whole)
                    };
                    parts.known.extend(content.map(|content| Known {
                        index,
                        span,
                        content,
                        unknown_fields,
                    }));
                }
            }
        }
        let has = |name: &&String| {
            parts.known.iter().any(|known| self.schema.types()[known.index].name == **name)
                || parts.unknown.iter().any(|unknown| unknown.0.split('@').next() == Some(name))
        };
        if let Some(node) = disabled_components.filter(|_| !rare.is_placed() && sink.errors == 0)
            && let Some(name) = rare.disabled_components.iter().find(|name| !has(name))
        {
            sink.warning(node.span, format!("the entity has no `{name}` to disable"))
                .set_help("add it under `components`, or remove it here");
        }
        parts.known.sort_by_key(|known| known.index);
        parts.unknown.sort();
        self.without_id.extend(id.is_none().then_some(self.rows.len()));
        self.rows.push(Row {
            header: Header { id: id.unwrap_or(0), parent, rare: rare.boxed() },
            span,
            body: Body::Parts(Box::new(parts)),
        });
    }

    /// Checks the ids and the hierarchy, and numbers the entities that have no id.
    fn link(&mut self, sink: &mut Sink) {
        self.by_id.reserve(self.rows.len());
        for (index, row) in self
            .rows
            .iter()
            .enumerate()
            .filter(|(index, _)| self.without_id.binary_search(index).is_err())
        {
            if let Some(first) = self.by_id.insert(row.header.id, index) {
                sink.twice(
                    row.span,
                    self.rows[first].span,
                    format_args!("the id {}", row.header.id),
                );
            }
        }
        // Ids that something refers to, even in vain, must not be handed out.
        let used =
            if self.without_id.is_empty() { HashSet::default() } else { self.mentioned_ids() };
        let mut fresh = (0..).filter(|id| !used.contains(id));
        for &index in &self.without_id {
            self.rows[index].header.id =
                fresh.find(|id| !self.by_id.contains_key(id)).unwrap_or_default();
            self.by_id.insert(self.rows[index].header.id, index);
        }
        if sink.errors == 0 {
            self.check_parents(sink);
            self.each_reference(&mut |row, known, id| {
                if !self.by_id.contains_key(&id) {
                    let message = format!("`{}` of entity {} refers to entity {id}, which is not in this scene, so it will point at nobody (in a map, one entry with such a key stays)", self.schema.types()[known.index].name, row.header.id);
                    sink.report(self.strict, known.span, message).set_help("correct the id, or write no reference");
                }
            });
        }
    }

    /// Every id that something refers to, or that unknown data may.
    pub(super) fn mentioned_ids(&self) -> HashSet<u64> {
        let mut ids: HashSet<u64> = self.rows.iter().flat_map(|row| row.header.parent).collect();
        self.each_reference(&mut |_, _, id| _ = ids.insert(id));
        for row in &self.rows {
            if let Body::Parts(parts) = &row.body {
                parts.unknown_values().for_each(|value| possible_ids(value, &mut ids));
            }
        }
        ids
    }

    fn each_reference(&self, visit: &mut dyn FnMut(&Row, &Known, u64)) {
        for row in &self.rows {
            let Body::Parts(parts) = &row.body else { continue };
            for known in &parts.known {
                each_entity(&known.value(self.schema), &mut |id| visit(row, known, id.to_bits()));
            }
        }
    }

    fn check_parents(&self, sink: &mut Sink) {
        // For each row, the row from which a walk up first came by.
        let mut walked = vec![usize::MAX; self.rows.len()];
        for (start, row) in self.rows.iter().enumerate() {
            let Some(parent) = row.header.parent else { continue };
            if !self.by_id.contains_key(&parent) {
                sink.error(
                    row.span,
                    format!(
                        "the parent of entity {} is {parent}, which is not in this scene",
                        row.header.id
                    ),
                )
                .set_help("correct `parent`, or remove it");
            }
            let mut at = Some(start);
            while let Some(index) = at.filter(|&index| walked[index] == usize::MAX) {
                (walked[index], at) = (start, self.parent_of(index));
            }
            if let Some(first) = at.filter(|&index| walked[index] == start) {
                let chain = std::iter::successors(self.parent_of(first), |&index| {
                    self.parent_of(index).filter(|_| index != first)
                });
                let chain: Vec<_> = [first]
                    .into_iter()
                    .chain(chain)
                    .take(20)
                    .map(|index| self.rows[index].header.id.to_string())
                    .collect();
                sink.error(
                    self.rows[first].span,
                    format!(
                        "entity {} is its own ancestor, in the cycle {}",
                        chain[0],
                        chain.join(" -> ")
                    ),
                )
                .set_help("make one of them a root");
            }
        }
    }

    pub(super) fn parent_of(&self, row: usize) -> Option<usize> {
        self.by_id.get(&self.rows[row].header.parent?).copied()
    }
}

impl Parts {
    pub fn unknown_values(&self) -> impl Iterator<Item = &Value> {
        let fields =
            self.known.iter().flat_map(|known| &known.unknown_fields).map(|field| &field.value);
        self.unknown.iter().map(|component| &component.1).chain(fields)
    }
}

impl Known {
    /// The whole value, or the overrides.
    pub fn value(&self, schema: &Schema) -> std::borrow::Cow<'_, Value> {
        match &self.content {
            Content::Whole(value) => std::borrow::Cow::Borrowed(value),
            Content::Override(patch, _) => {
                std::borrow::Cow::Owned(patch.component_value(schema, self.index))
            }
        }
    }
}

/// The whole value of a component: `patch` over `base`, or else over the default.
pub(crate) fn merged(
    schema: &Schema,
    index: usize,
    base: Option<&Value>,
    patch: &Patch,
    file: &Arc<SourceFile>,
    sink: &mut Sink,
) -> Option<Value> {
    let (ty, mut merger) = (&schema.types()[index], Merger::new(schema));
    let value = merger.merge(
        &FieldType::Named(ty.name.clone()),
        base.or(ty.default.as_ref()),
        &[Layer { patch, file, root: "" }],
    );
    merger.problems.into_iter().for_each(|problem| _ = sink.push(problem));
    value
}

impl Stream for Draft<'_> {
    fn quickly(&mut self, text: &str, offset: usize) -> Option<usize> {
        let (dialect, mut length) = (self.dialect, 0);
        let read = |columns: &mut Columns<'_>| {
            quick::entity(text, dialect, columns)
                .map(|(id, parent, end)| (length = end, (id, parent)).1)
        };
        self.quickly_with(Span::new(offset, offset + 1), read).then_some(length)
    }

    fn element(&mut self, node: Node<'_>, sink: &mut Sink) {
        self.entity(&node, sink);
    }
}
