//! [`SceneText`]: the text of a scene, cut into its entities.

use super::{
    layout::{Form, Layout, Piece},
    words::{essence, tokens_of},
};
use crate::{
    lexer::TokenKind,
    tree::{Bracket, Dialect},
};

/// Stands for the entities in a scene's frame.
const ROWS: &str = "\u{1}";

#[derive(Debug, Clone)]
pub struct SceneText<'t> {
    before: &'t str,
    /// A piece for each entity.
    pub rows: Layout<'t>,
    after: &'t str,
    dialect: Dialect,
}

impl<'t> SceneText<'t> {
    /// `None` if the text has no list of entities.
    pub fn of(text: &'t str, dialect: Dialect) -> Option<Self> {
        let range_of = |part: &str| {
            let start = (part.as_ptr() as usize).checked_sub(text.as_ptr() as usize)?;
            Some(start..start + part.len())
        };
        if dialect != Dialect::Toml {
            let root = range_of(&Layout::of(text, Form::Document, dialect)?.pieces.first()?.value)?;
            let list =
                range_of(&Layout::of(&text[root], Form::Value, dialect)?.piece("entities")?.value)?;
            let (before, after) = (&text[..list.start], &text[list.end..]);
            return Some(Self {
                before,
                rows: Layout::of(&text[list], Form::Value, dialect)?,
                after,
                dialect,
            });
        }
        let tables = Layout::of(text, Form::Tables, dialect)?;
        let (mut rows, mut start) = (Vec::<Piece<'t>>::new(), 0);
        let mut head = text.len() - tables.before_closer.len();
        for table in tables.pieces {
            if essence(&table.key, dialect) == "[[entities]]" {
                start = range_of(&table.key)?.start;
                head = head.min(start.saturating_sub(table.lead.len()));
                rows.push(Piece { lead: table.lead, ..Piece::default() });
            }
            if let Some(row) = rows.last_mut() {
                (row.value, row.trail) =
                    (text[start..range_of(&table.value)?.end].into(), table.trail);
            }
        }
        let rows =
            Layout { pieces: rows, before_closer: tables.before_closer, ..Layout::default() };
        Some(Self { before: &text[..head], rows, after: "", dialect })
    }

    /// What each entity's text is made of.
    pub fn row_form(&self) -> Form {
        if self.dialect == Dialect::Toml { Form::Tables } else { Form::Value }
    }

    /// The text without its entities.
    pub fn frame(&self) -> String {
        [self.before, if self.dialect == Dialect::Toml { "" } else { ROWS }, self.after].concat()
    }

    /// A frame as a scene that has no entities.
    pub fn without_rows(&self, frame: &str) -> String {
        match self.dialect {
            Dialect::Toml if self.rows.pieces.is_empty() => [frame, "\n# end"].concat(),
            Dialect::Toml => ["entities = []\n", frame, "\n# end"].concat(),
            _ => self.in_frame(frame, "[]"),
        }
    }

    /// A frame with these entities in it.
    pub fn in_frame(&self, frame: &str, rows: &str) -> String {
        match self.dialect {
            Dialect::Toml => [frame, rows].concat(),
            _ => frame.replacen(ROWS, rows, 1),
        }
    }
}

/// The start of a scene as a text of its own: all that comes before its resources and entities. It is the whole
/// text if that does not have the version, as when a tool has sorted the keys.
pub fn scene_start(text: &str, dialect: Dialect) -> String {
    let (mut depth, mut closer, mut has_version) = (0_usize, "", false);
    let own_depth = usize::from(dialect != Dialect::Toml);
    for (kind, range) in tokens_of(text, dialect) {
        let (word, rest) = (text[range.clone()].trim_matches('"'), &text[range.start..]);
        let is_key =
            depth == own_depth && text[range.end..].trim_start().starts_with([':', '=', '.']);
        has_version |= is_key && word == "version";
        let is_table = depth == 0
            && dialect == Dialect::Toml
            && ["[[entities", "[resources"].iter().any(|table| rest.starts_with(table));
        if has_version && (is_table || is_key && matches!(word, "entities" | "resources")) {
            return [&text[..range.start], closer].concat();
        }
        match kind {
            TokenKind::Open(bracket) if depth < own_depth => {
                (depth, closer) = (1, if bracket == Bracket::Round { ")" } else { "}" })
            }
            TokenKind::Open(_) => depth += 1,
            TokenKind::Close(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    text.into()
}
