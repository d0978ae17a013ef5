//! Carrying the comments of a RON scene into the text that replaces it.

use foldhash::HashMap;
use muster_syntax::{Dialect, Document, Item, Kind, Node, SourceFile, Span, edited};

struct Carrier<'a> {
    old: &'a SourceFile,
    new: &'a SourceFile,
    /// For each entity of the old text: its id in the new one, unless it is gone.
    ids: &'a [Option<u64>],
    edits: Vec<(Span, String)>,
    lost: Vec<String>,
}

/// `new` with each comment of `old` beside what it was beside, or else beside what held that; and
/// the comments of the entities that are gone.
pub(super) fn carry(
    old: &SourceFile,
    before: &Document<'_>,
    ids: &[Option<u64>],
    new: String,
) -> (String, Vec<String>) {
    let new = SourceFile::new("", new);
    let (outer, before, after) =
        (&before.comments, &before.root, Document::of(&new, Dialect::Ron).root);
    let mut carrier = Carrier { old, new: &new, ids, edits: Vec::new(), lost: Vec::new() };
    carrier.gap(outer, 0, before.span.start, None, Some(after.span));
    carrier.inside(before, Some(&after), Some(after.span), 0);
    let end = Span::new(new.text.len(), new.text.len());
    carrier.gap(outer, before.span.end, old.text.len() as u32, None, Some(end));
    (edited(&new.text, carrier.edits), carrier.lost)
}

fn key<'n>(item: &'n Item<'_>) -> Option<&'n str> {
    item.name()?.split('@').next()
}

fn id_of(entity: &Item<'_>) -> Option<u64> {
    let id = entity.value.group()?.items.iter().find(|item| item.name() == Some("id"))?;
    if let Kind::Number(digits) = &id.value.kind { digits.parse().ok() } else { None }
}

impl Carrier<'_> {
    /// `holder` is where a comment goes whose item has no twin in the new text.
    fn inside(&mut self, old: &Node<'_>, new: Option<&Node<'_>>, holder: Option<Span>, depth: u8) {
        let Some(group) = old.group() else { return };
        let twins = new.and_then(Node::group).map_or(&[][..], |group| &group.items);
        let entities = depth == 1;
        let by_id: HashMap<_, _> =
            twins.iter().filter(|_| entities).filter_map(|one| Some((id_of(one)?, one))).collect();
        let (mut at, mut previous) = (old.span.start, None);
        for (index, item) in group.items.iter().enumerate() {
            let id = self.ids.get(index).copied().flatten();
            let twin = match key(item) {
                _ if entities => id.and_then(|id| by_id.get(&id).copied()),
                Some(name) => twins.iter().find(|twin| key(twin) == Some(name)),
                None => twins.get(index),
            };
            let anchor = twin.map(Item::span).or(holder).filter(|_| !entities || id.is_some());
            self.gap(&group.comments, at, item.span().start, previous, anchor);
            if let Some(key) = &item.key {
                self.gap(&group.comments, key.span.end, item.value.span.start, None, anchor);
            }
            self.inside(&item.value, twin.map(|twin| &twin.value), anchor, depth.saturating_add(1));
            (at, previous) = (item.span().end, Some((anchor, twin.is_some())));
        }
        let closer = new.map(|new| Span { start: new.span.end - 1, ..new.span });
        self.gap(&group.comments, at, old.span.end, previous, closer.or(holder));
    }

    /// A comment on the line of the item before it belongs to that; any other to what follows.
    fn gap(
        &mut self,
        comments: &[Span],
        start: u32,
        end: u32,
        previous: Option<(Option<Span>, bool)>,
        next: Option<Span>,
    ) {
        let from = comments.partition_point(|comment| comment.start < start);
        for span in comments[from..].iter().take_while(|comment| comment.end <= end) {
            let (comment, before) =
                (self.old.slice(*span), self.old.slice(Span { start, end: span.start }));
            let trailing = previous.filter(|_| !before.contains(['\n', '\r']));
            let (offset, text) = match trailing.unwrap_or((next, false)) {
                (None, _) => {
                    self.lost.push(comment.into());
                    continue;
                }
                (Some(item), true) => (self.new.line_at(item.end).1.end, format!("    {comment}")),
                (Some(item), false) => {
                    let line = self.new.line_at(item.start).1;
                    let text = self.new.slice(line);
                    let indent = &text[..text.len() - text.trim_start().len()];
                    (line.start, format!("{indent}{comment}\n"))
                }
            };
            let at = Span { start: offset, end: offset };
            match self.edits.iter_mut().rev().take(64).find(|edit| edit.0 == at) {
                Some(edit) => edit.1 += &text,
                None => self.edits.push((at, text)),
            }
        }
    }
}
