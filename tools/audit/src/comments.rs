//! Comments. Tokens have none, so they are read from the gaps between tokens, where no string can be.

use crate::model::{Comment, Position};
use proc_macro2::{Span, TokenStream, TokenTree};

pub fn find(text: &str, tokens: TokenStream) -> Vec<Comment> {
    let mut spans = Vec::new();
    flatten(tokens, &mut spans);
    let (mut comments, mut end, mut line) = (Vec::new(), 0, 1);
    let mut read_gap = |gap: &str, first_line: usize, after_code: bool, next: Position| {
        for (offset, part) in
            gap.split('\n').enumerate().filter(|(_, part)| !part.trim().is_empty())
        {
            let at = Position {
                line: first_line + offset,
                column: part.len() - part.trim_start().len() + 1,
            };
            let text =
                part.trim_matches(|c: char| c.is_whitespace() || c == '/' || c == '*').to_owned();
            comments.push(Comment { text, at, next, trailing: after_code && offset == 0 });
        }
    };
    for span in spans {
        let range = span.byte_range();
        if let Some(gap) = text.get(end..range.start).filter(|gap| gap.contains('/')) {
            read_gap(gap, line, end > 0, Position::of(span));
        }
        if range.end > end {
            (end, line) = (range.end, span.end().line);
        }
    }
    comments
}

fn flatten(tokens: TokenStream, spans: &mut Vec<Span>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                spans.push(group.span_open());
                flatten(group.stream(), spans);
                spans.push(group.span_close());
            }
            other => spans.push(other.span()),
        }
    }
}

/// The title of a `// --- Title ---` or `// === Title ===` comment.
pub fn section_title(comment: &Comment) -> Option<&str> {
    let ruled = ["--", "=="].iter().any(|rule| comment.text.starts_with(rule));
    Some(comment.text.trim_matches(['-', '=', ' ']))
        .filter(|title| ruled && !comment.trailing && !title.is_empty())
}

/// Whether the comment claims that a type is not reflected or not registered.
pub fn is_marker(comment: &Comment) -> bool {
    const MARKERS: [&str; 12] = [
        "missing reflection",
        "reflection missing",
        "needs reflection",
        "(no reflection",
        "(not reflected",
        "(unreflected",
        "not yet reflected",
        "(factory only",
        "todo reflect",
        "missing factory",
        "missing registration",
        "(not registered",
    ];
    let text = comment.text.to_lowercase().replace('-', " ").replace(':', "");
    MARKERS.iter().any(|marker| text.contains(marker))
}
