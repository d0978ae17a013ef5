//! [`SceneReader`]: from the tree of a scene, entity by entity, to a [`ParsedScene`].

use super::{
    EntityHeader, OptionalKeys, SCENE_VERSION,
    parsed::{Mention, ParsedScene, RowBody, SceneRow},
    placed::UnreadOverrides,
};
use crate::check::{Checker, Mode, Within, notes::Notes};
use muster_core::Schema;
use muster_syntax::{
    Code, Dialect, Document, FileKind, Kind, Node, Parser, Reporter, Span, Stream, TOML_END,
    TOML_START, stream_toml,
};
use std::sync::Arc;

pub const ENTITY_KEYS: [&str; 12] = [
    "id",
    "parent",
    "components",
    "archetype",
    "child",
    "remove",
    "remove_children",
    "disabled",
    "disabled_components",
    "ordered",
    "state",
    "overrides",
];

pub const SCENE_KEYS: [&str; 4] = ["version", "header", "resources", "entities"];

pub struct SceneReader<'s> {
    pub schema: &'s Schema,
    pub dialect: Dialect,
    pub(super) notes: Notes,
    pub(super) scene: ParsedScene,
}

/// What a scene says of an entity whose components went straight into typed columns.
#[derive(Debug, Default)]
pub struct QuickEntity {
    pub id: Option<u64>,
    pub parent: Option<u64>,
    pub optional: Option<Arc<OptionalKeys>>,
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
        Self { schema, dialect: Dialect::Ron, notes, scene }
    }

    /// Checks the entities against each other.
    pub fn finish(self, reporter: &mut Reporter) -> (ParsedScene, Notes) {
        let (schema, (mut scene, notes)) = (self.schema, self.unlinked());
        scene.link(schema, reporter);
        (scene, notes)
    }

    /// What has been read, without that check. An entity with no id has the id 0.
    pub fn unlinked(mut self) -> (ParsedScene, Notes) {
        self.scene.names = std::mem::take(&mut self.notes.names);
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
        self.scene.without_id.extend(id.is_none().then_some(row));
        let header = EntityHeader { id: id.unwrap_or(0), parent, optional };
        self.scene.rows.push(SceneRow { header, span, body: RowBody::Columns(record, overrides) });
    }

    pub(super) fn checker<'k>(&self, reporter: &'k mut Reporter) -> Checker<'s, 'k> {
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
            && !(1..=SCENE_VERSION).any(|known| digits.parse() == Ok(f64::from(known)))
        {
            *reporter = Reporter::new(&file);
            self.scene.rows.clear();
            self.scene.mentions.clear();
            self.scene.without_id.clear();
            reporter.error(Code::NewerVersion, *span, format!("this scene is in format version {digits}, but this build reads up to version {SCENE_VERSION}")).set_help("it needs a newer build");
            return;
        }
        let mut checker = self.checker(reporter);
        let Some(group) = checker.section(&root, "", "version: 1, entities: […]") else { return };
        let [version, header, resources, entities] = checker.header(group, "a scene", SCENE_KEYS);
        if let Some(node) = version
            && checker
                .whole_number(node, Within { name: "version", ..Within::default() })
                .is_some_and(|found| !(1..=SCENE_VERSION.into()).contains(&found))
        {
            checker.reporter.error(
                Code::NewerVersion,
                node.span,
                format!("this build reads only up to format version {SCENE_VERSION}"),
            );
        }
        let entities =
            entities.and_then(|node| Some((node, checker.section(node, "entities", "[…]")?)));
        self.head(header, resources, reporter);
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
                    "this scene has no `version`; it is read as version 1",
                )
                .set_help("add it before `entities`");
        }
    }
}

/// Whether a TOML scene has a save's first line, and not its last. A person may have added lines round them.
fn is_cut_short(text: &str) -> bool {
    let mut head =
        text.lines().map(str::trim).take_while(|line| line.is_empty() || line.starts_with('#'));
    head.any(|line| line == TOML_START) && !text.lines().rev().any(|line| line.trim() == TOML_END)
}
