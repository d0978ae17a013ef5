//! [`SceneReader`]: from the tree of a scene, entity by entity, to a [`ParsedScene`].

use super::{
    EntityHeader, OptionalKeys, SCENE_VERSION,
    parsed::{ComponentContent, KnownComponent, ParsedScene, RowBody, RowParts, SceneRow},
};
use super::{parsed::Mention, placed::UnreadOverrides};
use crate::{
    check::{
        Checker, Mode, Within,
        component::CheckedComponent,
        notes::{Notes, Subject},
    },
    merge::merged,
};
use muster_core::Schema;
use muster_syntax::{
    Code, Dialect, Document, FileKind, Kind, Node, Parser, Reporter, Span, Stream, TOML_END,
    TOML_START, stream_toml,
};
use std::sync::Arc;

pub const ENTITY_KEYS: [&str; 9] = [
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

pub struct SceneReader<'s> {
    pub schema: &'s Schema,
    pub dialect: Dialect,
    notes: Notes,
    scene: ParsedScene,
    /// The rows that the file gives no id.
    without_id: Vec<usize>,
}

/// What a scene says of an entity whose components went straight into typed columns.
#[derive(Debug, Default)]
pub struct QuickEntity {
    pub id: Option<u64>,
    pub parent: Option<u64>,
    pub optional: Option<Box<OptionalKeys>>,
    /// Its id, or else where it starts.
    pub span: Span,
}

/// Adds the entity that a text starts with, if it needs no message, and gives the length of that.
/// It takes the text and its offset in the file.
pub type QuickReader<'q> = &'q mut dyn FnMut(&str, usize, &mut SceneReader<'_>) -> Option<usize>;

/// Offers each entity to the quick reader, and gives the tree of any other to the checker.
struct EntityStream<'r, 's, 'q> {
    reader: &'r mut SceneReader<'s>,
    quick: QuickReader<'q>,
}

impl Stream for EntityStream<'_, '_, '_> {
    fn quickly(&mut self, text: &str, offset: usize) -> Option<usize> {
        (self.quick)(text, offset, self.reader)
    }

    fn element(&mut self, node: Node<'_>, reporter: &mut Reporter) {
        self.reader.entity(&node, reporter);
    }
}

impl<'s> SceneReader<'s> {
    pub fn new(schema: &'s Schema, strict: bool, notes: Notes) -> Self {
        let scene = ParsedScene { strict, ..ParsedScene::default() };
        Self { schema, dialect: Dialect::Ron, notes, scene, without_id: Vec::new() }
    }

    /// Checks the entities against each other.
    pub fn finish(mut self, reporter: &mut Reporter) -> (ParsedScene, Notes) {
        self.scene.link(self.schema, &self.without_id, reporter);
        (self.scene, self.notes)
    }

    /// Takes the `mentions`, which are the entity's.
    #[inline]
    pub fn add_quick(
        &mut self,
        entity: QuickEntity,
        record: u32,
        overrides: Option<Arc<UnreadOverrides>>,
        mentions: &mut Vec<Mention>,
    ) {
        let (QuickEntity { id, parent, optional, span }, row) = (entity, self.scene.rows.len());
        if !mentions.is_empty() {
            mentions.sort_by_key(|mention| mention.component);
            self.scene.mentions.extend(mentions.drain(..).map(|mention| (row, mention)));
        }
        self.without_id.extend(id.is_none().then_some(row));
        let header = EntityHeader { id: id.unwrap_or(0), parent, optional };
        self.scene.rows.push(SceneRow { header, span, body: RowBody::Columns(record, overrides) });
    }

    /// The rows so far, unchecked.
    pub(super) fn into_rows(self) -> Vec<SceneRow> {
        self.scene.rows
    }

    fn checker<'k>(&self, reporter: &'k mut Reporter) -> Checker<'s, 'k> {
        Checker::new(self.schema, reporter, self.dialect, Mode::Scene { strict: self.scene.strict })
    }

    /// Reads the text of the reporter's file.
    pub fn read_text(&mut self, dialect: Dialect, quick: QuickReader<'_>, reporter: &mut Reporter) {
        let file = reporter.file.clone();
        (self.dialect, self.scene.dialect) = (dialect, Some(dialect));
        if dialect == Dialect::Ron && FileKind::named_by(&file.text) == Some(FileKind::Archetype) {
            reporter
                .error(Code::FileKind, Span::default(), "this is an archetype, not a scene")
                .set_help("`muster spawn NAME` prints an archetype as a scene");
            return;
        }
        if dialect == Dialect::Toml && is_cut_short(&file.text) {
            let message = format!(
                "this scene seems to be cut short: its last line, `{TOML_END}`, is missing"
            );
            reporter.report(Code::Damaged, self.scene.strict, Span::at(file.text.trim_end().len() as u32), message)
        .set_help("restore it from a backup or from version control; if it is whole, add that line");
        }
        let mut stream = EntityStream { reader: self, quick };
        let Document { root, first_comment, .. } = match dialect {
            Dialect::Toml => stream_toml(&file.text, &mut stream, reporter),
            Dialect::Json => Parser::new(&file.text, dialect, reporter)
                .streaming(&mut stream)
                .document("{\"version\": 1, \"entities\": []}"),
            Dialect::Ron => Parser::new(&file.text, dialect, reporter)
                .streaming(&mut stream)
                .document("Scene(version: 1, entities: [])"),
        };
        self.scene.first_comment = first_comment;
        // In another version, everything else that was found may be beside the point.
        let version = root.group().and_then(|root| root.item("version"));
        if let Some(Node { span, kind: Kind::Number(digits) }) = version.map(|item| &item.value)
            && digits.parse() != Ok(f64::from(SCENE_VERSION))
        {
            *reporter = Reporter::new(&file);
            self.scene.rows.clear();
            self.scene.mentions.clear();
            self.without_id.clear();
            reporter.error(Code::NewerVersion, *span, format!("this scene is in format version {digits}, but this build reads version {SCENE_VERSION}")).set_help("it needs a newer build");
            return;
        }
        let mut checker = self.checker(reporter);
        let Some(group) = checker.section(&root, "", "version: 1, entities: […]") else { return };
        let [version, entities] = checker.header(group, "a scene", ["version", "entities"]);
        if let Some(node) = version
            && checker
                .id(node, Within { name: "version", ..Within::default() })
                .is_some_and(|found| found != u64::from(SCENE_VERSION))
        {
            checker.reporter.error(
                Code::NewerVersion,
                node.span,
                format!("this build reads only format version {SCENE_VERSION}"),
            );
        }
        let entities =
            entities.and_then(|node| Some((node, checker.section(node, "entities", "[…]")?)));
        let start = Span::new(root.span.start as usize, root.span.start as usize + 1);
        match entities {
            Some((node, list)) if list.is_keyed() => {
                _ = reporter
                    .error(Code::WrongType, node.span, "`entities` must be a list")
                    .set_help("write `[` and `]`; in TOML, `[[entities]]` before each")
            }
            Some((_, list)) => {
                list.items.iter().for_each(|item| self.entity(&item.value, reporter))
            }
            None if reporter.errors > 0 => {}
            None if group.items.is_empty() => {
                _ = reporter
                    .error(Code::EmptyFile, start, "this scene is empty")
                    .set_help("it needs `version` and `entities`")
            }
            None => {
                _ = reporter
                    .error(Code::Missing, start, "this scene has no `entities`")
                    .set_help("add the list, even if it is empty")
            }
        }
        if version.is_none() && reporter.errors == 0 {
            reporter
                .warning(
                    Code::Respelled,
                    start,
                    format!("this scene has no `version`; it is read as version {SCENE_VERSION}"),
                )
                .set_help("add it before `entities`");
        }
    }

    pub fn entity(&mut self, node: &Node<'_>, reporter: &mut Reporter) {
        let errors_before = reporter.errors;
        let mut checker = self.checker(reporter);
        let Some(group) = checker.section(node, "entities", "id, parent, components") else {
            return;
        };
        checker.notes = std::mem::take(&mut self.notes);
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
        ] = checker.header(group, "an entity", ENTITY_KEYS);
        let within = |name| Within { name, ..Within::default() };
        let span = id.map_or(Span { end: node.span.start + 1, ..node.span }, |id| id.span);
        let id = id.and_then(|node| checker.id(node, within("id")));
        let parent = parent
            .map(|node| node.wrapped_in("Some").unwrap_or(node))
            .filter(|node| !node.is_none())
            .and_then(|node| {
                if matches!(&node.kind, Kind::Number(digits) if digits == "-1") {
                    checker.respell(node, checker.none_word());
                    return None;
                }
                checker.id(node, within("parent"))
            });
        let mut component_names = |node, key| {
            let names = checker.names(node, key).into_iter();
            names
                .map(|(name, span)| {
                    checker
                        .listed_component(&name, span)
                        .map_or(name, |index| self.schema.types()[index].name.clone())
                })
                .collect()
        };
        let optional = OptionalKeys {
            remove: component_names(remove, "remove"),
            disabled_components: component_names(disabled_components, "disabled_components"),
            archetype: archetype.and_then(|node| checker.name(node, "archetype")),
            child: child.and_then(|node| checker.name(node, "child")),
            remove_children: checker
                .names(remove_children, "remove_children")
                .into_iter()
                .map(|name| name.0)
                .collect(),
            disabled: disabled
                .and_then(|node| checker.flag(node, within("disabled")))
                .unwrap_or(false),
        };
        if let Some((node, name)) = archetype.zip(optional.archetype.as_ref()) {
            checker.notes.mention(node.span, || Subject::Archetype(name.clone()));
        }
        if let (Some(_), Some(child)) = (archetype, child) {
            checker
                .reporter
                .error(
                    Code::WrongType,
                    child.span,
                    "an entity has `archetype` or `child`, not both",
                )
                .set_help("`child` names a child of the archetype that its parent places");
        }
        if let Some(node) = remove.or(remove_children).filter(|_| archetype.or(child).is_none()) {
            checker
                .reporter
                .error(Code::NoEffect, node.span, "there is no archetype to remove this from")
                .set_help("add `archetype`, or delete this");
        }

        checker.may_inherit = optional.is_placed();
        let components = checker.components(components);
        self.notes = checker.notes;
        let mut parts =
            RowParts { file: reporter.file.clone(), known: Vec::new(), unknown: Vec::new() };
        for component in components {
            match component {
                CheckedComponent::Unknown(key, value) => parts.unknown.push((key, value)),
                CheckedComponent::Known { index, patch, if_first, unknown_fields } => {
                    let span = patch.place();
                    let content = if optional.is_placed() {
                        Some(ComponentContent::Override(patch, if_first))
                    } else {
                        merged(
                            self.schema,
                            &self.schema.types()[index],
                            None,
                            &patch,
                            Some((&parts.file, reporter)),
                        )
                        .map(ComponentContent::Whole)
                    };
                    parts.known.extend(content.map(|content| KnownComponent {
                        index,
                        span,
                        content,
                        unknown_fields,
                    }));
                }
            }
        }
        if !optional.is_placed() && reporter.errors == errors_before {
            parts.add_required(self.schema, &[], (span, self.scene.strict), reporter);
        }
        let has = |name: &&String| {
            parts.known.iter().any(|known| self.schema.types()[known.index].name == **name)
                || parts.unknown.iter().any(|unknown| unknown.0.split('@').next() == Some(name))
        };
        if let Some(node) =
            disabled_components.filter(|_| !optional.is_placed() && reporter.errors == 0)
            && let Some(name) = optional.disabled_components.iter().find(|name| !has(name))
        {
            reporter
                .warning(
                    Code::NoEffect,
                    node.span,
                    format!("the entity has no `{name}` to disable"),
                )
                .set_help("add it under `components`, or remove it here");
        }
        parts.known.sort_by_key(|known| known.index);
        parts.unknown.sort();
        self.without_id.extend(id.is_none().then_some(self.scene.rows.len()));
        self.scene.rows.push(SceneRow {
            header: EntityHeader { id: id.unwrap_or(0), parent, optional: optional.boxed() },
            span,
            body: RowBody::Parts(Box::new(parts)),
        });
    }
}

/// Whether a TOML scene has a save's first line, and not its last. A person may have added lines round them.
fn is_cut_short(text: &str) -> bool {
    let mut head =
        text.lines().map(str::trim).take_while(|line| line.is_empty() || line.starts_with('#'));
    head.any(|line| line == TOML_START) && !text.lines().rev().any(|line| line.trim() == TOML_END)
}
