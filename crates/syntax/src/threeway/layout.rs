//! [`Layout`]: the text of a group, cut into its items so that no byte is lost.

use super::words::{LINE_ENDS, Token, is_comment, tokens_of};
use crate::{
    lexer::TokenKind,
    tree::{Bracket, Dialect},
};
use std::borrow::Cow;

/// What a text is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A whole RON or JSON text: one value, with comments round it.
    Document,
    /// One value. Its items, if it has any, are in brackets and have commas between them.
    Value,
    /// TOML's tables, each under its header. What comes before the first header is one too.
    Tables,
    /// The `key = value` lines of one TOML table.
    Lines,
}

#[derive(Debug, Clone, Default)]
pub struct Layout<'t> {
    /// The `Some` of `Some(1)`.
    pub name: &'t str,
    pub bracket: Option<Bracket>,
    /// The name and the opening bracket.
    pub opener: &'t str,
    /// A comment on the opener's line, or the space before a first item on that line.
    pub after_opener: Cow<'t, str>,
    pub pieces: Vec<Piece<'t>>,
    pub before_closer: Cow<'t, str>,
    pub closer: &'t str,
    pub has_last_comma: bool,
}

/// One item, with the comments that are about it.
#[derive(Debug, Clone, Default)]
pub struct Piece<'t> {
    /// From the end of the line before: blank lines, comments and the indentation.
    pub lead: Cow<'t, str>,
    /// With its colon and the space after that; or a TOML header.
    pub key: Cow<'t, str>,
    pub value: Cow<'t, str>,
    /// With whatever is between the value and it.
    pub comma: &'t str,
    /// A comment on the rest of its line.
    pub trail: Cow<'t, str>,
}

impl Piece<'_> {
    /// The key with no quotes, spaces or colon.
    pub fn name(&self) -> &str {
        let key = self.key.trim_end().trim_end_matches([':', '=']).trim_end();
        key.strip_prefix('"').and_then(|key| key.strip_suffix('"')).unwrap_or(key)
    }
}

/// Where an item is, from its first token to its last.
#[derive(Default, Clone, Copy)]
struct Place {
    start: usize,
    value: usize,
    end: usize,
    after_comma: usize,
}

impl<'t> Layout<'t> {
    /// `None` for a value that has no brackets round it. The text has no mistake in its syntax.
    pub fn of(text: &'t str, form: Form, dialect: Dialect) -> Option<Self> {
        let (mut tokens, mut layout) = (tokens_of(text, dialect), Self::default());
        if form == Form::Value {
            let mut first = tokens.find(|token| !token.0.is_gap())?;
            if first.0 == TokenKind::Word {
                layout.name = &text[first.1];
                first = tokens.find(|token| !token.0.is_gap())?;
            }
            let TokenKind::Open(bracket) = first.0 else { return None };
            (layout.bracket, layout.opener) = (Some(bracket), &text[..first.1.end]);
            layout.closer = text.get(text.len() - 1..).filter(|last| ")]}".contains(last))?;
        }
        let inside = layout.opener.len()..text.len() - layout.closer.len();
        let tokens = tokens.take_while(|token| token.1.end <= inside.end);
        let places = match form {
            Form::Document | Form::Value => items(tokens, text, false),
            Form::Lines => items(tokens, text, true),
            Form::Tables => tables(text, &items(tokens, text, true)),
        };
        let mut at = inside.start;
        for place in places {
            let (trail, mut lead) = split_gap(text.get(at..place.start)?, dialect, false);
            match layout.pieces.last_mut() {
                Some(last) => last.trail = trail.into(),
                None if form == Form::Document => lead = &text[..place.start],
                None if lead.trim_matches([' ', '\t']).is_empty() => {
                    (layout.after_opener, lead) = (lead.into(), " ")
                }
                None => layout.after_opener = trail.into(),
            }
            at = place.after_comma.max(place.end);
            layout.pieces.push(Piece {
                lead: lead.into(),
                key: text[place.start..place.value].into(),
                value: text[place.value..place.end].into(),
                comma: &text[place.end..at],
                trail: "".into(),
            });
        }
        let (trail, rest) = split_gap(text.get(at..inside.end)?, dialect, true);
        layout.has_last_comma = layout.pieces.last().is_some_and(|last| !last.comma.is_empty());
        *layout.pieces.last_mut().map_or(&mut layout.after_opener, |last| &mut last.trail) =
            trail.into();
        Some(Self { before_closer: rest.into(), ..layout })
    }

    pub fn piece(&self, name: &str) -> Option<&Piece<'t>> {
        self.pieces.iter().find(|piece| piece.name() == name)
    }

    pub fn is_keyed(&self) -> bool {
        self.pieces.iter().any(|piece| !piece.key.is_empty())
    }

    /// The comma after the item at `index`.
    pub(super) fn comma(&self, index: usize, own: &'t str) -> &'t str {
        match self.bracket.is_some() && (index + 1 < self.pieces.len() || self.has_last_comma) {
            true if own.is_empty() => ",",
            true => own,
            false if self.bracket.is_none() => own,
            false => own.trim_end_matches([',', ';']),
        }
    }

    /// The text again, with commas where the items now need them.
    pub fn to_text(&self, dialect: Dialect, line_end: &str) -> String {
        self.written(dialect, line_end, |index, piece| self.comma(index, piece.comma))
    }

    pub(super) fn written(
        &self,
        dialect: Dialect,
        line_end: &str,
        comma: impl Fn(usize, &Piece<'t>) -> &'t str,
    ) -> String {
        let ends_line = |trail: &str| {
            tokens_of(trail, dialect)
                .last()
                .is_some_and(|(kind, last)| is_comment(kind) && !trail[last].starts_with("/*"))
        };
        let (mut out, mut trail) =
            (format!("{}{}", self.opener, self.after_opener), &*self.after_opener);
        let add_gap = |out: &mut String, trail: &str, gap: &str, needs_line: bool| {
            if (needs_line || ends_line(trail))
                && !gap.trim_start_matches([' ', '\t']).starts_with(LINE_ENDS)
            {
                out.push_str(line_end);
                out.push_str(gap.trim_start_matches(' '));
            } else {
                out.push_str(gap);
            }
        };
        for (index, piece) in self.pieces.iter().enumerate() {
            let is_first_on_line = index == 0 && piece.lead.trim_matches([' ', '\t']).is_empty();
            let needs_line =
                index > 0 && self.bracket.is_none() && dialect == Dialect::Toml && !out.is_empty();
            add_gap(&mut out, trail, if is_first_on_line { "" } else { &piece.lead }, needs_line);
            out.extend([&*piece.key, &piece.value, comma(index, piece), &piece.trail]);
            trail = &piece.trail;
        }
        match self.before_closer.is_empty() && self.closer.is_empty() {
            true => {}
            false => add_gap(&mut out, trail, &self.before_closer, false),
        }
        out + self.closer
    }
}

/// The items at the outermost level. They end at a comma; or `by_lines`, at the end of a line.
fn items(tokens: impl Iterator<Item = Token>, text: &str, by_lines: bool) -> Vec<Place> {
    let (mut places, mut depth) = (Vec::<Place>::new(), 0_usize);
    let (mut is_open, mut awaits_value) = (false, false);
    for (kind, range) in tokens {
        match (kind, places.last_mut().filter(|_| is_open)) {
            (TokenKind::Space, _)
                if by_lines && depth == 0 && text[range.clone()].contains('\n') =>
            {
                is_open = false
            }
            _ if kind.is_gap() => {}
            (TokenKind::Comma, Some(place)) if depth == 0 => {
                (place.after_comma, is_open) = (range.end, false)
            }
            (_, Some(place)) => {
                if std::mem::take(&mut awaits_value) {
                    place.value = range.start;
                }
                awaits_value = kind == TokenKind::Colon && depth == 0 && place.value == place.start;
                place.end = range.end;
            }
            (_, None) => {
                places.push(Place {
                    start: range.start,
                    value: range.start,
                    end: range.end,
                    after_comma: 0,
                });
                is_open = true;
            }
        }
        match kind {
            TokenKind::Open(_) => depth += 1,
            TokenKind::Close(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    places
}

/// TOML's lines, gathered under their headers.
fn tables(text: &str, lines: &[Place]) -> Vec<Place> {
    let mut tables = Vec::<Place>::new();
    for line in lines {
        // With the comment on the rest of the line.
        let end = line.end + text[line.end..].lines().next().unwrap_or_default().trim_end().len();
        match tables.last_mut() {
            _ if text[line.start..].starts_with('[') => {
                tables.push(Place { value: line.end, end, ..*line })
            }
            Some(table) => table.end = end,
            None => tables.push(Place { value: line.start, end, ..*line }),
        }
    }
    tables
}

/// The text between two items, as the comment that ends the line of the first, and the rest.
fn split_gap(gap: &str, dialect: Dialect, is_last: bool) -> (&str, &str) {
    let mut end = 0;
    for (kind, range) in tokens_of(gap, dialect) {
        if is_comment(kind) {
            end = range.end;
        } else if gap[range].contains(LINE_ENDS) {
            return gap.split_at(gap[..end].trim_end_matches('\r').len());
        }
    }
    gap.split_at(if is_last { end } else { 0 })
}
