//! Telling a file's kind from its text, which may have mistakes or be cut short.

use crate::{
    lexer::{TokenKind, tokens},
    tree::{Bracket, Dialect},
};
use muster_core::__private::closest;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// Archetypes, records and patches.
    Archetype,
    Scene,
    Schema,
}

impl FileKind {
    /// The kind that the text's first word names.
    pub fn named_by(text: &str) -> Option<Self> {
        match first_word(text)? {
            ("Scene", false) => Some(Self::Scene),
            ("Schema", false) => Some(Self::Schema),
            ("Scene" | "Schema", true) => None,
            _ => Some(Self::Archetype),
        }
    }

    /// Whether the text is a record, a patch, or a list of those or of archetypes. Other tools may use the same
    /// words, so it must have one of our keys too.
    pub fn is_record_or_list(text: &str) -> bool {
        let has = |key: &str| tokens(text, 0).any(|(_, span)| text[span.range()] == *key);
        match first_word(text) {
            Some(("Record", _)) => has("kind") || has("fields"),
            Some(("Patch", _)) => has("target") || has("components"),
            Some(("Archetype", is_list)) => is_list,
            Some(_) => false,
            // The first word may be misspelt, or left out.
            None => {
                let words = || {
                    tokens(text, 0)
                        .filter(|(kind, _)| !kind.is_gap())
                        .map(|(_, span)| &text[span.range()])
                };
                let is_list = words().next() == Some("[");
                let starts = words().zip(words().skip(1)).zip(words().skip(2)).take(if is_list {
                    usize::MAX
                } else {
                    1
                });
                starts.into_iter().any(|((word, bracket), key)| {
                    let near = || closest(word, ["Archetype", "Record", "Patch"]);
                    bracket == "("
                        && match key {
                            "kind" => near() == Some("Record") && has("fields"),
                            "target" => {
                                near() == Some("Patch") && (has("components") || has("fields"))
                            }
                            "name" => {
                                is_list
                                    && near() == Some("Archetype")
                                    && (has("components") || has("extends"))
                            }
                            _ => false,
                        }
                })
            }
        }
    }

    /// The same; or with no such word, a scene if the text has a scene's `entities`.
    pub fn of_text(text: &str) -> Option<Self> {
        let has_entities = || Outline::of(text, Dialect::Ron).keys.contains(&"entities");
        Self::named_by(text).or_else(|| has_entities().then_some(Self::Scene))
    }
}

/// Which of Muster's words a text starts with, in any letter case, and whether a `[` is before it.
fn first_word(text: &str) -> Option<(&'static str, bool)> {
    let mut words =
        tokens(text, 0).filter(|(kind, _)| !kind.is_gap()).map(|(_, span)| &text[span.range()]);
    let first = words.next()?;
    let word = if first == "[" { words.next()? } else { first };
    let known = ["Archetype", "Record", "Patch", "Scene", "Schema"]
        .into_iter()
        .find(|known| word.eq_ignore_ascii_case(known))?;
    // TOML's `[patch]` is a table.
    (first != "[" || words.next() == Some("(")).then_some((known, first == "["))
}

/// The keys that tell a scene from another tool's file.
#[derive(Debug, Default)]
pub struct Outline<'t> {
    /// The whole text is a list.
    pub is_list: bool,
    /// Those of the outermost group.
    pub keys: Vec<&'t str>,
    /// If `entities` is a list: those of its first element.
    pub entity_keys: Option<Vec<&'t str>>,
}

impl<'t> Outline<'t> {
    pub fn of(text: &'t str, dialect: Dialect) -> Self {
        match dialect {
            Dialect::Ron | Dialect::Json => Self::of_brackets(text),
            Dialect::Toml => Self::of_toml(text),
        }
    }

    fn of_brackets(text: &'t str) -> Self {
        let (mut outline, mut depth, mut previous) = (Self::default(), 0_usize, "");
        let mut is_in_first_entity = false;
        for (kind, span) in tokens(text, 0).filter(|(kind, _)| !kind.is_gap()) {
            match (kind, depth) {
                (TokenKind::Open(Bracket::Square), 0) => outline.is_list = true,
                (TokenKind::Open(Bracket::Square), 1)
                    if outline.keys.last() == Some(&"entities") =>
                {
                    (outline.entity_keys, is_in_first_entity) = (Some(Vec::new()), true);
                }
                (TokenKind::Close(_), 2 | 3) => is_in_first_entity = false,
                (TokenKind::Colon, 0 | 1) => outline.keys.push(unquoted(previous)),
                (TokenKind::Colon, 3) if is_in_first_entity => {
                    outline.entity_keys.get_or_insert_default().push(unquoted(previous));
                }
                _ => {}
            }
            match kind {
                TokenKind::Open(_) => depth += 1,
                TokenKind::Close(_) => depth = depth.saturating_sub(1),
                _ => {}
            }
            previous = &text[span.range()];
        }
        outline
    }

    fn of_toml(text: &'t str) -> Self {
        let (mut outline, mut table) = (Self::default(), None);
        for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.starts_with('#')) {
            let header = line.strip_prefix('[').and_then(|rest| Some(rest.split_once(']')?.0));
            let path = header.or_else(|| Some(line.split_once('=')?.0));
            let mut names = path.iter().flat_map(|path| path.trim_start_matches('[').split('.'));
            let Some(first) = names.next().map(unquoted).filter(|name| !name.contains([',', '{']))
            else {
                continue;
            };
            let second = names.next().map(unquoted);
            let is_entities = first == "entities" && second.is_none() && line.contains('[');
            match (header.is_some(), table, &mut outline.entity_keys) {
                (true, _, Some(_)) if is_entities => break,
                (true, _, Some(keys)) if first == "entities" => keys.extend(second),
                (false, Some(true), Some(keys)) => keys.push(first),
                (true, ..) | (false, None, _) => {
                    outline.keys.push(first);
                    if is_entities && (header.is_none() || line.starts_with("[[")) {
                        outline.entity_keys = Some(Vec::new());
                    }
                }
                (false, Some(_), _) => {}
            }
            // Whether the lines that follow are an entity's own.
            table = header.map(|_| is_entities).or(table);
        }
        outline
    }
}

fn unquoted(key: &str) -> &str {
    key.trim().trim_matches(['"', '\'', '“', '”'])
}
