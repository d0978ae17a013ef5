//! Text edits. They splice the text, so whatever lies between the nodes survives.

pub(crate) mod items;
pub(crate) mod rewrite;

use crate::source::Span;

/// Spans of a text, each with what replaces it.
pub type Edits = Vec<(Span, String)>;

/// The text after the edits. Of two that overlap, only the first is made.
pub fn edited(text: &str, mut edits: Edits) -> String {
    edits.sort_by_key(|(span, _)| *span);
    let (mut out, mut at) = (String::new(), 0);
    for (span, replacement) in edits {
        if let Some(kept) = text.get(at..span.start as usize) {
            out.extend([kept, &replacement]);
            at = span.end as usize;
        }
    }
    out + &text[at..]
}
