//! What a merge does with the text between values: comments, line ends and indentation.

use super::{
    ThreeWay,
    layout::{Form, Piece},
    order::{Pairing, pair_by, pair_by_place},
    words::{LINE_ENDS, comments_of, flattened, indent_of, reindented},
};
use crate::tree::Dialect;
use std::borrow::Cow;

impl ThreeWay {
    /// Merges the comments and the space between two tokens.
    pub(super) fn gap<'t>(
        &mut self,
        base: &str,
        ours: &Cow<'t, str>,
        theirs: &Cow<'t, str>,
    ) -> Cow<'t, str> {
        if ours == theirs || self.is_update || base == theirs {
            return ours.clone();
        }
        let [old, mine, other] = [base, ours, theirs].map(|gap| comments_of(gap, self.dialect));
        if base == ours || old == mine && old != other {
            return theirs.clone();
        }
        if old == other || mine == other {
            return ours.clone();
        }
        // The gap is laid out as the one that has comments.
        let model = if mine.is_empty() { theirs } else { ours };
        let (start, end) = (model.len() - model.trim_start().len(), model.trim_end().len());
        let (before, after) = (&model[..start], &model[end.max(start)..]);
        let between = [self.line_end, indent_of(before).unwrap_or_default()].concat();
        let lines =
            [base, ours, theirs].map(|gap| Vec::from_iter(gap.trim().lines().map(str::trim)));
        let merged = merged_lines(&lines, |sides| self.conflicts.add(sides.map(String::from)));
        [before, &merged.join(&between), after].concat().into()
    }

    /// What puts an item on a line of its own, if `lead` does that, with none of its comments.
    pub(super) fn line_start(&self, lead: &str) -> String {
        indent_of(lead).map_or(" ".into(), |indent| [self.line_end, indent].concat())
    }

    /// An item that comes from theirs, laid out like its new neighbour.
    pub fn adopted<'t>(
        &self,
        piece: &Piece<'t>,
        neighbour: Option<&Piece<'_>>,
        form: Form,
    ) -> Piece<'t> {
        let (dialect, Form::Value) = (self.dialect, form) else { return piece.clone() };
        let (from, to) = (indent_of(&piece.lead), neighbour.and_then(|one| indent_of(&one.lead)));
        let is_bare = piece.lead.trim().is_empty() && piece.trail.is_empty();
        let is_among_short =
            neighbour.is_some_and(|one| one.key.is_empty() && !one.value.contains(LINE_ENDS));
        let (lead, value) = match (from, to) {
            (Some(from), Some(to)) if !self.is_update => (
                reindented(&piece.lead, dialect, from, to),
                reindented(&piece.value, dialect, from, to),
            ),
            (Some(from), Some(to)) if !is_among_short => {
                ([self.line_end, to].concat(), reindented(&piece.value, dialect, from, to))
            }
            (_, Some(to)) if is_bare => {
                ([self.line_end, to].concat(), flattened(&piece.value, dialect))
            }
            _ if is_bare
                && (self.is_update || neighbour.is_some())
                && (dialect != Dialect::Toml || from.is_none()) =>
            {
                (" ".into(), flattened(&piece.value, dialect))
            }
            _ => return piece.clone(),
        };
        Piece { lead: lead.into(), value: value.into(), ..piece.clone() }
    }

    /// In an update, a value that has come whole from theirs is laid out like the one that it replaces.
    pub fn fitted(&self, value: String, ours: &Piece<'_>, theirs: &Piece<'_>) -> String {
        if !self.is_update || value != theirs.value || value == ours.value {
            return value;
        }
        let was_short = !ours.value.contains(LINE_ENDS) && ours.value.len() > "()".len();
        match indent_of(&theirs.lead).zip(indent_of(&ours.lead)) {
            Some((from, to)) if !was_short || from == to => {
                reindented(&value, self.dialect, from, to)
            }
            _ => flattened(&value, self.dialect),
        }
    }
}

/// The lines of a comment, merged. `conflict` gives what stands for a line that was changed in two ways.
fn merged_lines(
    [base, ours, theirs]: &[Vec<&str>; 3],
    mut conflict: impl FnMut([&str; 2]) -> String,
) -> Vec<String> {
    let sides = [ours, theirs];
    let origins = sides.map(|side| {
        let mut origins = vec![None; side.len()];
        pair_by(&mut origins, base.iter().map(Some), |index| side.get(index));
        pair_by_place(&mut origins, base.len(), |_, _| true);
        origins
    });
    let pairing = Pairing::new(base.len(), origins, |side, index| sides[side].get(index));
    let [in_ours, in_theirs]: [foldhash::HashMap<usize, &str>; 2] = [0, 1]
        .map(|side| pairing.sides[side].iter().copied().zip(sides[side].iter().copied()).collect());
    let line = |item: usize| {
        let (old, mine, other) = (base.get(item), in_ours.get(&item), in_theirs.get(&item));
        match (mine, other) {
            _ if mine == other || old == other => mine.map(ToString::to_string),
            _ if old == mine => other.map(ToString::to_string),
            _ => Some(conflict([mine, other].map(|side| side.copied().unwrap_or_default()))),
        }
    };
    pairing.order().0.into_iter().filter_map(line).collect()
}
