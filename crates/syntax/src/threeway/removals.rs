//! One side newly removes an inherited component or child that the other newly overrides. Together they would mean
//! something that neither side wrote: one that starts afresh.

use super::{
    ThreeWay,
    items::split_version,
    layout::{Form, Layout, Piece},
};
use crate::tree::Dialect;

const OPPOSITES: [(&str, &str); 2] = [("remove", "components"), ("remove_children", "children")];

impl ThreeWay {
    /// The merged entity, with a conflict round each such removal and override. `None` if they cannot be marked alone.
    pub(super) fn with_removals_marked(
        &mut self,
        mut merged: String,
        layouts: &[Layout<'_>; 3],
        form: Form,
    ) -> Option<String> {
        if self.is_update {
            return Some(merged);
        }
        let dialect = self.dialect;
        for (removal, overrides) in OPPOSITES {
            let removed = layouts.each_ref().map(|layout| names(layout, removal, form, dialect));
            if removed.iter().all(Vec::is_empty) {
                continue;
            }
            let given = layouts.each_ref().map(|layout| names(layout, overrides, form, dialect));
            let is_only_in = |all: &[Vec<String>; 3], side: usize, name: &String| {
                (0..3).all(|one| all[one].contains(name) == (one == side))
            };
            for (remover, other) in [(1, 2), (2, 1)] {
                for name in removed[remover].iter().filter(|name| {
                    is_only_in(&removed, remover, name) && is_only_in(&given, other, name)
                }) {
                    (dialect != Dialect::Toml).then_some(())?;
                    merged = self.disputed(&merged, removal, name, remover == 1)?;
                    merged = self.disputed(&merged, overrides, name, other == 1)?;
                }
            }
        }
        Some(merged)
    }

    /// The entity with a conflict round one item under `key`, which only one side has.
    fn disputed(&mut self, entity: &str, key: &str, name: &str, is_ours: bool) -> Option<String> {
        let outer = Layout::of(entity, Form::Value, self.dialect)?;
        let at = outer.pieces.iter().position(|piece| piece.name() == key)?;
        let mut group = Layout::of(&outer.pieces[at].value, Form::Value, self.dialect)?;
        let index =
            group.pieces.iter().position(|piece| name_of(piece, key, self.dialect) == name)?;
        let blank =
            Piece { lead: self.line_start(&group.pieces[index].lead).into(), ..Piece::default() };
        let item = std::mem::replace(&mut group.pieces[index], blank);
        let sides = [is_ours, !is_ours].map(|has| has.then_some(&item));
        let mut marked = outer.clone();
        marked.pieces[at].value = self.with_disputes(group, &[(index, sides)]).into();
        Some(marked.written(self.dialect, self.line_end, |_, piece| piece.comma))
    }
}

/// The components or children that an entity lists under a key.
fn names(entity: &Layout<'_>, key: &str, form: Form, dialect: Dialect) -> Vec<String> {
    if form == Form::Tables {
        let (header, own) = (
            format!("[entities.{key}."),
            entity.pieces.first().and_then(|first| Layout::of(&first.value, Form::Lines, dialect)),
        );
        let of_table = |table: &Piece<'_>| {
            Some(
                name_of(table, key, dialect)
                    .strip_prefix(&header)?
                    .split(['.', ']'])
                    .next()?
                    .to_owned(),
            )
        };
        let inline = own.iter().flat_map(|own| names(own, key, Form::Lines, dialect));
        return entity.pieces.iter().filter_map(of_table).chain(inline).collect();
    }
    let group = entity.piece(key).and_then(|piece| Layout::of(&piece.value, Form::Value, dialect));
    group.iter().flat_map(|group| &group.pieces).map(|piece| name_of(piece, key, dialect)).collect()
}

fn name_of(piece: &Piece<'_>, owner: &str, dialect: Dialect) -> String {
    if piece.key.is_empty() {
        piece.value.trim_matches('"').into()
    } else {
        split_version(piece, owner, dialect).0
    }
}
