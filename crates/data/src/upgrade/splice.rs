//! The smallest edits that turn the text of one tree into another. Comments stay.

use crate::{
    scene::text::{write_inline, write_key},
    sink::Sink,
    source::{SourceFile, Span},
    syntax::{Dialect, Group, Item, Kind, Node, after_gap},
};

/// A TOML table under a `[header]`, which is all that its span covers.
fn is_table(sink: &Sink, node: &Node<'_>, dialect: Dialect) -> bool {
    dialect == Dialect::Toml
        && node.group().is_some_and(|group| group.bracket == crate::syntax::Bracket::Curly)
        && sink.file.slice(node.span).starts_with('[')
}

/// Deletes an item with its comma, and with its line if nothing else is on that.
pub(crate) fn delete(sink: &mut Sink, item: &Item<'_>, dialect: Dialect) {
    if sink.upgrades.is_none() {
        return;
    }
    let (file, mut span) = (sink.file.clone(), item.span());
    if is_table(sink, &item.value, dialect) {
        span = item.value.span;
        item.value
            .group()
            .into_iter()
            .flat_map(|group| &group.items)
            .for_each(|inner| delete(sink, inner, dialect));
    }
    let (before, after) = (&file.text[..span.start as usize], &file.text[span.end as usize..]);
    let (mut start, mut rest) = (before.len(), after);
    match (after.trim_start().strip_prefix(','), before.trim_end().strip_suffix(',')) {
        (Some(after), _) => rest = after,
        (None, _)
            if dialect != Dialect::Toml
                && let Some(beyond) = after_gap(&file, span.end).strip_prefix(',') =>
        {
            let comma = file.text.len() - beyond.len() - 1;
            sink.upgrade(Span::new(comma, comma + 1), String::new());
        }
        // Only RON allows a comma after the last item.
        (None, Some(before)) if dialect != Dialect::Ron => start = before.len(),
        _ => {}
    }
    if start == before.len() {
        rest = rest.trim_start_matches([' ', '\t']);
    }
    let comments = comments_in(&file.text, &item.value);
    let indent = &before[before.trim_end_matches([' ', '\t']).len()..];
    let starts_line =
        before[..before.len() - indent.len()].ends_with(['\r', '\n']) && start == before.len();
    if comments.is_empty()
        && starts_line
        && let Some(next) = rest.strip_prefix("\r\n").or(rest.strip_prefix(['\r', '\n']))
    {
        (start, rest) = (start - indent.len(), next);
    }
    let kept: String = comments
        .iter()
        .map(|comment| format!("{comment}{}{indent}", line_end(&file.text)))
        .collect();
    sink.upgrade(Span::new(start, file.text.len() - rest.len()), kept);
}

pub(crate) fn line_end(text: &str) -> &'static str {
    match text.find('\n') {
        Some(at) if text[..at].ends_with('\r') => "\r\n",
        None if text.contains('\r') => "\r",
        _ => "\n",
    }
}

/// The comments between the parts of a value.
pub(crate) fn comments_in<'t>(text: &'t str, node: &Node<'_>) -> Vec<&'t str> {
    fn leaves(node: &Node<'_>, spans: &mut Vec<Span>) {
        match node.group() {
            Some(group) => group
                .items
                .iter()
                .flat_map(|item| item.key.iter().chain([&item.value]))
                .for_each(|part| leaves(part, spans)),
            None => spans.push(node.span),
        }
    }
    let (mut spans, mut at, mut comments) = (Vec::new(), node.span.start, Vec::new());
    leaves(node, &mut spans);
    spans.retain(|span| span.end <= node.span.end);
    for next in spans.into_iter().chain([Span { start: node.span.end, ..node.span }]) {
        comments.extend(comments_of_gap(
            text.get(at as usize..next.start as usize).unwrap_or_default(),
        ));
        at = next.end;
    }
    comments
}

/// The comments in a text that has no value in it.
pub(crate) fn comments_of_gap(mut gap: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = &gap[gap.find(['/', '#'])?..];
        let length = match rest.starts_with("/*") {
            true => rest.rfind("*/").map(|end| end + 2),
            false => rest.find(['\r', '\n']),
        };
        let comment;
        (comment, gap) = rest.split_at(length.unwrap_or(rest.len()));
        Some(comment)
    })
}

fn spelt(node: &Node<'_>, dialect: Dialect) -> String {
    let mut text = String::new();
    node.to_untyped().iter().for_each(|value| write_inline(&mut text, value, dialect, false));
    text
}

/// Edits the text of `old` into `new`, which a migration made from it.
pub(crate) fn rewrite(sink: &mut Sink, old: &Node<'_>, new: &Node<'_>, dialect: Dialect) {
    if sink.upgrades.is_none() || old.to_untyped() == new.to_untyped() {
        return;
    }
    if let (Kind::Group(before), Kind::Group(after)) = (&old.kind, &new.kind)
        && rewrite_group(sink, old, before, after, dialect)
    {
        return;
    }
    let file = sink.file.clone();
    let comments: String = comments_in(&file.text, old)
        .iter()
        .map(|comment| format!("{comment}{}", line_end(&file.text)))
        .collect();
    sink.upgrade(old.span, comments + &spelt(new, dialect));
}

/// `false` if the group must be written afresh.
fn rewrite_group(
    sink: &mut Sink,
    node: &Node<'_>,
    old: &Group<'_>,
    new: &Group<'_>,
    dialect: Dialect,
) -> bool {
    let same = |a: &Item<'_>, b: &Item<'_>| {
        a.value.span == b.value.span
            && a.key.as_ref().map(|key| key.span) == b.key.as_ref().map(|key| key.span)
    };
    let added: Vec<_> =
        new.items.iter().filter(|item| !old.items.iter().any(|known| same(known, item))).collect();
    let (table, reshaped) =
        (is_table(sink, node, dialect), !added.is_empty() || old.items.len() != new.items.len());
    // JSON and inline TOML have no comments to keep, and are strict about commas.
    if old.name.is_some() != new.name.is_some()
        || reshaped
            && !table
            && (dialect != Dialect::Ron || added.iter().any(|item| item.key.is_none()))
    {
        return false;
    }
    if let (Some(before), Some(after)) = (&old.name, &new.name) {
        rewrite(sink, before, after, dialect);
    }
    if !added.is_empty() {
        insert(sink, node, old, &added, dialect);
    }
    for item in &old.items {
        let Some(now) = new.items.iter().find(|now| same(item, now)) else {
            delete(sink, item, dialect);
            continue;
        };
        if let (Some(key), Some(before), Some(after)) = (&item.key, item.name(), now.name())
            && before != after
        {
            let renamed = sink.file.slice(key.span).replacen(before, after, 1);
            sink.upgrade(key.span, renamed);
        }
        rewrite(sink, &item.value, &now.value, dialect);
    }
    true
}

/// Adds items at the start of a group, laid out like those that it has.
fn insert(
    sink: &mut Sink,
    node: &Node<'_>,
    group: &Group<'_>,
    added: &[&Item<'_>],
    dialect: Dialect,
) {
    let (file, toml) = (sink.file.clone(), dialect == Dialect::Toml);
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
            indent.or(toml.then_some("")).map(|indent| format!("{}{indent}", line_end(&file.text))),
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
    sink.upgrade(
        Span { start: at, end: at },
        if group.items.is_empty() { text.trim_end_matches([',', ' ']).to_owned() } else { text },
    );
}

/// TOML spells a key again in each header and dotted key that goes through it, while the tree has
/// only the first. These are the same edit for the others, up to the next entity.
pub(super) fn repeats_of_toml_key(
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
