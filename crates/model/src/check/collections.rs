//! Reading lists, arrays, sets and maps, and edits to inherited ones.

use super::{Checker, Within};
use crate::patch::{Change, Edit, ElementChange, Entry, Patch, entry_types, parts::kind_of_keys};
use muster_core::{FieldType, Segment, Value};
use muster_syntax::{Bracket, Code, Item, Node};

const NTH_OF: &str = "`nth: 2, of: 3` means the second of three elements that match";

impl<'s> Checker<'s, '_> {
    pub(super) fn collection(
        &mut self,
        node: &Node<'_>,
        ty: &'s FieldType,
        within: Within<'s>,
    ) -> Option<Change> {
        let edit = |name: &str| node.wrapped_in(name).filter(|_| self.may_be_edit(node, ty));
        let [change, remove, append] = match (
            edit("Append"),
            edit("Remove"),
            node.group()
                .filter(|group| group.name() == Some("Edit"))
                .or(edit("Edit").and_then(Node::group)),
        ) {
            (None, None, Some(all)) => self.header(all, "`Edit`", ["change", "remove", "append"]),
            (None, None, None) => return self.entries(node, ty, within).map(Change::Items),
            (append, remove, _) => [None, remove, append],
        };
        // These are about inherited elements, which may not be there.
        self.needs_merge |= change.or(remove).is_some() || matches!(ty, FieldType::Array(..));
        if let (FieldType::Array(..), Some(_)) = (ty, append.or(remove)) {
            let help = "its length is fixed; write all of it, or `Edit(change: […])`";
            return self.expected_with(node, within, "a list", Some(help.into()));
        }
        let change = change.map_or(Some(Vec::new()), |node| self.element_changes(node, ty, within));
        let add = append.map_or(Some(Vec::new()), |node| self.entries(node, ty, within));
        let remove = remove.map_or(Some(Vec::new()), |node| {
            let gone: Vec<_> = self
                .elements(node, within)?
                .iter()
                .map(|item| self.value(&item.value, ty.parts()[0], self.of_keys(ty, within)))
                .collect();
            gone.into_iter().collect()
        });
        Some(Change::Edit(Edit { change: change?, remove: remove?, append: add? }))
    }

    /// What holds for a map's keys, or for the elements that an edit looks for.
    fn of_keys(&self, ty: &FieldType, within: Within<'s>) -> Within<'s> {
        Within {
            name: within.name,
            range: None,
            names: kind_of_keys(self.schema, ty, within.names),
        }
    }

    fn element_changes(
        &mut self,
        node: &Node<'_>,
        ty: &'s FieldType,
        within: Within<'s>,
    ) -> Option<Vec<ElementChange>> {
        if matches!(ty, FieldType::Set(_)) {
            self.reporter
                .error(
                    Code::WrongType,
                    node.span,
                    format!("`{}` is a set, whose members have no parts to change", within.name),
                )
                .set_help("put the old member under `remove`, and the new one under `append`");
            return None;
        }
        let Some(group) = node.group().filter(|group| group.name.is_none() && !group.is_keyed())
        else {
            let help = Some("put `[` and `]` round the changes, even if there is only one".into());
            return self.expected_with(node, Within { name: "change", ..within }, "a list", help);
        };
        let items = group.items.iter().enumerate();
        let changes = Vec::from_iter(items.map(|(index, item)| {
            self.inside(
                || Segment::Name("change".into()),
                |checker| {
                    checker.inside(
                        || Segment::Key(index.into()),
                        |checker| checker.element_change(&item.value, ty, within),
                    )
                },
            )
        }));
        changes.into_iter().collect()
    }

    fn element_change(
        &mut self,
        node: &Node<'_>,
        ty: &'s FieldType,
        within: Within<'s>,
    ) -> Option<ElementChange> {
        let (example, (key_type, value_type)) =
            ("(where: (id: \"rope\"), set: (count: 3))", entry_types(ty));
        let group = self.section(node, "change", example)?;
        let [target, value, nth, of] =
            self.header(group, "a change", ["where", "set", "nth", "of"]);
        let Some((target, value)) = target.zip(value) else {
            self.reporter
                .error(Code::Missing, node.span, "a change needs `where` and `set`")
                .set_help(format!("write, for example, `{example}`"));
            return None;
        };
        if let (Some(nth), None) = (nth, of) {
            self.reporter
                .error(Code::Missing, nth.span, "`nth` needs an `of` beside it")
                .set_help(NTH_OF);
            return None;
        }
        let [nth, of] = [(nth, "nth"), (of, "of")].map(|(node, name)| {
            node.map_or(Some(1), |node| {
                self.whole_number(node, Within { name, ..Within::default() })?.try_into().ok()
            })
        });
        let target = self.inside(
            || Segment::Name("where".into()),
            |checker| {
                checker.value(
                    target,
                    key_type,
                    Within { name: "where", ..checker.of_keys(ty, within) },
                )
            },
        );
        let value = self.inside(
            || Segment::Name("set".into()),
            |checker| checker.value(value, value_type, within),
        );
        if !(1..=of?).contains(&nth?) {
            self.reporter
                .error(Code::OutOfRange, node.span, "`nth` must be from 1 to `of`")
                .set_help(NTH_OF);
            return None;
        }
        Some(ElementChange { target: target?, nth: (nth?, of?), value: value? })
    }

    /// `{"Append": …}` is how JSON spells an edit, which only a level's overrides can have. Anywhere
    /// else it is a map with that key.
    fn may_be_edit(&self, node: &Node<'_>, ty: &FieldType) -> bool {
        !matches!(ty, FieldType::Map(..))
            || self.may_inherit && self.is_scene()
            || node.group().is_some_and(|group| group.name.is_some())
    }

    fn elements<'n>(&mut self, node: &'n Node<'n>, within: Within<'_>) -> Option<&'n [Item<'n>]> {
        let Some(group) = node.group().filter(|group| group.name.is_none() && !group.is_keyed())
        else {
            let help = "write `[a, b]` to replace the list, or `Append([a])` or `Remove([a])` to change an inherited one";
            return self.expected_with(node, within, "a list", Some(help.into()));
        };
        Some(&group.items)
    }

    fn entries(
        &mut self,
        node: &Node<'_>,
        ty: &'s FieldType,
        within: Within<'s>,
    ) -> Option<Vec<Entry>> {
        if let FieldType::Map(key, value) = ty {
            return self.map(node, (key, self.of_keys(ty, within)), value, within);
        }
        let items = self.elements(node, within)?;
        // The `ron` crate writes an array in round brackets.
        if self.is_typed_ron()
            && !matches!(ty, FieldType::Array(..))
            && node.group()?.bracket != Bracket::Square
        {
            self.reporter
                .warning(
                    Code::Respelled,
                    node.span,
                    "a list is written in square brackets; this is read as if it were",
                )
                .set_help("write `[` and `]`");
            self.rebracket(node, ['[', ']']);
        }
        if let FieldType::Array(_, length) = ty
            && *length != items.len()
        {
            self.reporter
                .error(
                    Code::WrongType,
                    node.span,
                    format!(
                        "`{}` needs {length} values, but this has {}",
                        within.name,
                        items.len()
                    ),
                )
                .set_help("its length is fixed");
            return None;
        }
        let (element, first_unknown) = (ty.parts()[0], self.unknown_fields.len());
        let mut read = |(index, item): (usize, &Item<'_>)| {
            let value = self.inside(
                || Segment::Key(index.into()),
                |checker| checker.value(&item.value, element, within),
            )?;
            Some(Entry { key: None, value })
        };
        let entries: Vec<_> = items.iter().enumerate().map(&mut read).collect();
        let entries: Vec<_> = entries.into_iter().collect::<Option<_>>()?;
        if matches!(ty, FieldType::Set(_)) {
            self.no_repeats(entries.iter().map(|entry| &entry.value), element);
            self.index_as_sorted(&entries, element, first_unknown);
        }
        Some(entries)
    }

    /// `{key: value}`, or the `[[key, value]]` that JSON needs when keys are not text.
    fn map(
        &mut self,
        node: &Node<'_>,
        (key_type, of_keys): (&'s FieldType, Within<'s>),
        value_type: &'s FieldType,
        within: Within<'s>,
    ) -> Option<Vec<Entry>> {
        let help = || {
            Some("write `{key: value}` to replace the map, or `Append({key: value})` or `Remove([key])` to change an inherited one".into())
        };
        let Some(group) = node.group().filter(|group| group.name.is_none()) else {
            return self.expected_with(node, within, "a map", help());
        };
        let mut entries = Vec::new();
        for item in &group.items {
            let (key, value) = match (&item.key, item.value.group().map(|pair| &pair.items[..])) {
                (Some(key), _) => (key, &item.value),
                (None, Some([Item { key: None, value: key }, Item { key: None, value }])) => {
                    (key, value)
                }
                _ => {
                    entries.push(self.expected_with(&item.value, within, "`key: value`", help()));
                    continue;
                }
            };
            self.in_key = !self.is_typed_ron();
            let key = self.value(key, key_type, of_keys);
            self.in_key = false;
            let schema = self.schema;
            let segment = || {
                Segment::Key(
                    key.as_ref().map_or(Value::EMPTY, |key| key.to_value(schema, key_type)),
                )
            };
            let value = self.inside(segment, |checker| checker.value(value, value_type, within));
            entries.push(key.zip(value).map(|(key, value)| Entry { key: Some(key), value }));
        }
        let entries: Vec<_> = entries.into_iter().collect::<Option<_>>()?;
        self.no_repeats(entries.iter().flat_map(|entry| &entry.key), key_type);
        Some(entries)
    }

    /// A set is kept sorted, so the unknown fields of its elements must go by that order.
    fn index_as_sorted(&mut self, entries: &[Entry], element: &FieldType, first_unknown: usize) {
        if self.unknown_fields.len() == first_unknown {
            return;
        }
        let values: Vec<_> =
            entries.iter().map(|entry| entry.value.to_value(self.schema, element)).collect();
        let mut sorted: Vec<_> = values.iter().collect();
        sorted.sort();
        for unknown in &mut self.unknown_fields[first_unknown..] {
            if let Some(Segment::Key(Value::Int(index))) = unknown.path.last_mut() {
                *index = sorted.partition_point(|other| **other < values[*index as usize]) as i128;
            }
        }
    }

    fn no_repeats<'p>(&mut self, keys: impl Iterator<Item = &'p Patch>, ty: &FieldType) {
        let mut keys: Vec<_> =
            keys.map(|key| (key.to_value(self.schema, ty), key.place())).collect();
        keys.sort();
        for pair in keys.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            self.reporter.twice(pair[1].1, pair[0].1, &pair[0].0);
        }
    }
}
