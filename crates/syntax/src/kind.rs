//! Telling a RON file's kind from its text.

use crate::lexer::{TokenKind, tokens};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Archetype,
    Scene,
    Schema,
}

impl FileKind {
    /// The kind that the text's first word names.
    pub fn named_by(text: &str) -> Option<Self> {
        let (_, first) = tokens(text, 0).find(|(kind, _)| !kind.is_gap())?;
        let names =
            [("Archetype", Self::Archetype), ("Scene", Self::Scene), ("Schema", Self::Schema)];
        names
            .into_iter()
            .find(|(name, _)| text[first.range()].starts_with(name))
            .map(|(_, kind)| kind)
    }

    /// The same; or with no such word, a scene if the text has a scene's `entities`.
    pub fn of_text(text: &str) -> Option<Self> {
        Self::named_by(text).or_else(|| has_entities(text).then_some(Self::Scene))
    }
}

/// Whether `entities` is a key of the outermost group.
fn has_entities(text: &str) -> bool {
    let (mut depth, mut previous) = (0_usize, "");
    for (kind, span) in tokens(text, 0).filter(|(kind, _)| !kind.is_gap()) {
        match kind {
            TokenKind::Open(_) => depth += 1,
            TokenKind::Close(_) => depth = depth.saturating_sub(1),
            TokenKind::Colon if depth <= 1 && previous.trim_matches('"') == "entities" => {
                return true;
            }
            _ => {}
        }
        previous = &text[span.range()];
    }
    false
}
