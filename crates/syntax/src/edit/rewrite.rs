//! The smallest edits that turn the text of one tree into another. Comments stay.

use super::{
    Edits,
    items::{delete_item, is_table},
};
use crate::{
    source::{SourceFile, Span},
    spell::{write_inline, write_key},
    tree::{Dialect, Group, Item, Kind, Node},
};

fn spelt(node: &Node<'_>, dialect: Dialect) -> String {
    let mut text = String::new();
    node.to_untyped().iter().for_each(|value| write_inline(&mut text, value, dialect, false));
    text
}

/// Edits the text of `old` into `new`, which a migration made from it.
pub fn rewrite(file: &SourceFile, old: &Node<'_>, new: &Node<'_>, dialect: Dialect) -> Edits {
    if old.to_untyped() == new.to_untyped() {
        return Edits::new();
    }
    if let (Kind::Group(before), Kind::Group(after)) = (&old.kind, &new.kind)
        && let Some(edits) = rewrite_group(file, old, before, after, dialect)
    {
        return edits;
    }
    let comments: String = old
        .comments()
        .into_iter()
        .map(|comment| format!("{}{}", file.slice(comment), file.line_end()))
        .collect();
    vec![(old.span, comments + &spelt(new, dialect))]
}

/// `None` if the group must be written afresh.
fn rewrite_group(
    file: &SourceFile,
    node: &Node<'_>,
    old: &Group<'_>,
    new: &Group<'_>,
    dialect: Dialect,
) -> Option<Edits> {
    let same = |a: &Item<'_>, b: &Item<'_>| {
        a.value.span == b.value.span
            && a.key.as_ref().map(|key| key.span) == b.key.as_ref().map(|key| key.span)
    };
    let added: Vec<_> =
        new.items.iter().filter(|item| !old.items.iter().any(|known| same(known, item))).collect();
    let (table, reshaped) =
        (is_table(file, node, dialect), !added.is_empty() || old.items.len() != new.items.len());
    // JSON and inline TOML have no comments to keep, and are strict about commas.
    if old.name.is_some() != new.name.is_some()
        || reshaped
            && !table
            && (dialect != Dialect::Ron || added.iter().any(|item| item.key.is_none()))
    {
        return None;
    }
    let mut edits = Edits::new();
    if let (Some(before), Some(after)) = (&old.name, &new.name) {
        edits.extend(rewrite(file, before, after, dialect));
    }
    if !added.is_empty() {
        edits.push(insert(file, node, old, &added, dialect));
    }
    for item in &old.items {
        let Some(now) = new.items.iter().find(|now| same(item, now)) else {
            edits.extend(delete_item(file, item, dialect));
            continue;
        };
        if let (Some(key), Some(before), Some(after)) = (&item.key, item.name(), now.name())
            && before != after
        {
            let renamed = file.slice(key.span).replacen(before, after, 1);
            edits.push((key.span, renamed));
        }
        edits.extend(rewrite(file, &item.value, &now.value, dialect));
    }
    Some(edits)
}

/// Adds items at the start of a group, laid out like those that it has.
fn insert(
    file: &SourceFile,
    node: &Node<'_>,
    group: &Group<'_>,
    added: &[&Item<'_>],
    dialect: Dialect,
) -> (Span, String) {
    let toml = dialect == Dialect::Toml;
    let opener = node.span.start + file.slice(node.span).find(['(', '{']).unwrap_or(0) as u32;
    let first_line = group
        .items
        .first()
        .map(|item| file.line_at(item.span().start).1)
        .filter(|line| line.start > opener);
    let indent = first_line
        .map(|line| file.slice(line))
        .map(|line| &line[..line.len() - line.trim_start().len()]);
    let mut text = String::new();
    for item in added {
        text.extend(
            indent.or(toml.then_some("")).map(|indent| format!("{}{indent}", file.line_end())),
        );
        write_key(&mut text, item.name().unwrap_or_default(), dialect, false);
        text += &spelt(&item.value, dialect);
        text += if toml {
            ""
        } else if indent.is_some() {
            ","
        } else {
            ", "
        };
    }
    // After the opener's line, so that a comment on it stays there; unless a block comment goes on.
    let line = file.line_at(opener).1;
    let at = if toml || indent.is_some() && !file.slice(line).contains("/*") {
        line.end
    } else {
        opener + 1
    };
    (
        Span::at(at),
        if group.items.is_empty() { text.trim_end_matches([',', ' ']).to_owned() } else { text },
    )
}

/// TOML spells a key again in each header and dotted key that goes through it, while the tree has
/// only the first. These are the same edit for the others, up to the next entity.
pub fn repeats_of_toml_key(
    file: &SourceFile,
    (span, text): &(Span, String),
) -> Vec<(Span, String)> {
    let (line, rest) = (file.line_at(span.start).1, &file.text[span.end as usize..]);
    let prefix =
        file.slice(Span { start: line.start, end: span.end }).trim_start_matches(['[', ' ', '\t']);
    if !rest.starts_with(['.', ']']) || prefix.contains('=') || span.start == span.end {
        return Vec::new();
    }
    let lines = rest
        .lines()
        .skip(1)
        .map(str::trim_start)
        .take_while(|line| !line.starts_with("[[entities]]"));
    let after_key = lines
        .filter_map(|line| line.trim_start_matches(['[', ' ']).strip_prefix(prefix))
        .filter(|after| after.starts_with(['.', ']']));
    after_key
        .map(|after| file.span_of(after).start)
        .map(|end| (Span { start: end - (span.end - span.start), end }, text.clone()))
        .collect()
}
