//! Reading structs, variants, tuples and glam types.

use super::{
    Checker, Mode, UnknownField, Within,
    field_help::{example, field_help},
    notes::Subject,
};
use crate::{
    names::is_called,
    patch::{Change, Patch},
    values::no_rotation,
};
use muster_core::{FieldType, Fields, Segment, TypeSchema, Value};
use muster_syntax::{Bracket, Code, Dialect, Group, Item, Kind, Node, Span, delete_item, hint};

type Given = Vec<(usize, Patch)>;

impl<'s> Checker<'s, '_> {
    pub(super) fn named(
        &mut self,
        node: &Node<'_>,
        ty: &'s TypeSchema,
        within: Within<'s>,
    ) -> Option<Change> {
        let within = Within { range: None, ..within };
        self.needs_merge |= !ty.requires.is_empty();
        if !ty.variants.is_empty() {
            return self.variant(node, ty, within);
        }
        self.needs_merge |= ty.default.is_none() || !ty.rules.is_empty();
        if !Fields::of_struct(ty).is_positional()
            && let Some(range) = node.range_as_struct()
        {
            // `1..5` and `1..=5` have the same fields, and only the type tells them apart.
            let is_inclusive = matches!(&node.kind, Kind::Number(text) if text.contains("..="));
            let (other, operator) =
                if is_inclusive { ("Range_", "..") } else { ("RangeInclusive_", "..=") };
            if ty.name.starts_with(other) {
                return self.expected(node, within, &format!("a range with `{operator}`"));
            }
            return self.named(&range, ty, within);
        }
        let (fields, is_its_name) =
            (Fields::of_struct(ty), |name: &str| is_called(&ty.name, &ty.aliases, name));
        match node.group() {
            Some(group) if group.name().is_some_and(is_its_name) => {
                self.fields(node, Some(group), fields, &ty.name, within)
            }
            // `Item(…)`, after a trip through JSON in a build that did not know `Item`.
            Some(_)
                if fields.position(&ty.name).is_none()
                    && let Some(inner) = node.wrapped_in(&ty.name) =>
            {
                self.payload(inner, fields, &ty.name, within)
            }
            None if fields.count() == 0
                && (node.is_none() || node.name().is_some_and(is_its_name)) =>
            {
                Some(Vec::new())
            }
            _ => self.payload(node, fields, &ty.name, within),
        }
        .map(Change::Fields)
    }

    pub(super) fn builtin_record(
        &mut self,
        node: &Node<'_>,
        ty: &'s FieldType,
        fields: Fields<'s>,
        within: Within<'s>,
    ) -> Option<Change> {
        self.needs_merge |= matches!(ty, FieldType::Tuple(_));
        // `Vec3(1, 2, 3)`, `vec3(…)` and `Vector3::new(…)` can only mean one thing.
        let kinds: &[&str] = match ty {
            FieldType::Vector(..) => &["vec", "float"],
            FieldType::Quat(_) => &["quat"],
            FieldType::Matrix(..) => &["mat", "affine"],
            _ => &[],
        };
        let constructor = |name: &str| {
            let name = name
                .strip_suffix("::new")
                .unwrap_or(name)
                .rsplit("::")
                .next()
                .unwrap_or(name)
                .to_lowercase();
            let size = |name: &str| name.chars().rfind(char::is_ascii_digit);
            kinds.iter().any(|kind| name.contains(kind))
                && (size(&name).is_none() || size(&name) == size(&ty.to_string()))
        };
        let given = match node.group() {
            Some(group) if group.name().is_some_and(constructor) => {
                self.fields(node, Some(group), fields, ty, within)
            }
            None if fields.count() == 0 && node.is_none() => Some(Vec::new()),
            _ => self.payload(node, fields, ty, within),
        }?;
        if matches!(ty, FieldType::Quat(_)) {
            self.rotation(node, &given);
        }
        Some(Change::Fields(given))
    }

    /// A save writes whatever the game had, by position, so that is not doubted.
    fn rotation(&mut self, node: &Node<'_>, given: &Given) {
        let axes = given.iter().filter_map(|(_, axis)| {
            if let Change::Set(axis) = &axis.change { Some(axis) } else { None }
        });
        let is_typed = self.mode == Mode::Archetype
            || self.is_scene() && node.group().is_some_and(Group::is_keyed);
        self.needs_merge |= given.len() < 4;
        if is_typed
            && given.len() == 4
            && let Some(warning) = no_rotation(&Vec::from_iter(axes.cloned()))
        {
            self.reporter.push(warning.at(self.reporter.locate(node.span)));
        }
    }

    /// The fields of a node that has no name of its own.
    fn payload(
        &mut self,
        node: &Node<'_>,
        fields: Fields<'s>,
        owner: &dyn std::fmt::Display,
        within: Within<'s>,
    ) -> Option<Given> {
        self.fields(node, node.group().filter(|group| group.name.is_none()), fields, owner, within)
    }

    /// Whether there is one field, of a type that has no fields.
    fn is_one_unit(&self, fields: Fields<'s>) -> bool {
        fields.count() == 1
            && Fields::of(self.schema, fields.ty(0)).is_some_and(|inner| inner.count() == 0)
    }

    fn fields(
        &mut self,
        node: &Node<'_>,
        group: Option<&Group<'_>>,
        fields: Fields<'s>,
        owner: &dyn std::fmt::Display,
        within: Within<'s>,
    ) -> Option<Given> {
        let positional = fields.is_positional();
        // A tuple of one may go without its brackets, as JSON writes it.
        let bracketed = group.is_some_and(|group| {
            group.bracket == Bracket::Round
                && !group.is_keyed()
                && (group.items.len() == 1 || group.items.is_empty() && !self.is_one_unit(fields))
        });
        if positional
            && fields.count() == 1
            && !bracketed
            && fields.declared(0).is_none_or(|field| field.flags.serialized)
        {
            let bare = group.filter(|group| group.name.is_some()).map(|group| Node {
                span: node.span,
                kind: Kind::Group(Group { name: None, ..group.clone() }),
            });
            return Some(vec![(0, self.field(bare.as_ref().unwrap_or(node), fields, 0, within)?)]);
        }
        let Some(group) = group.filter(|group| {
            positional || group.is_keyed() || group.items.iter().all(|item| item.value.is_error())
        }) else {
            return self.expected_with(
                node,
                within,
                &format!("a {owner}"),
                Some(example(fields, node)),
            );
        };
        let by_position =
            !group.is_keyed() && (group.bracket == Bracket::Square || !group.items.is_empty());
        if self.is_typed_ron() && group.bracket != Bracket::Round && (by_position || !positional) {
            self.reporter
                .warning(
                    Code::Respelled,
                    node.span,
                    format!("a {owner} is written in round brackets; this is read as if it were"),
                )
                .set_help("write `(` and `)`");
            self.rebracket(node, ['(', ')']);
        }
        if !by_position {
            return Some(self.fields_by_name(group, fields, owner, within));
        }
        if group.items.len() != fields.count()
            && !group.items.iter().any(|item| item.value.is_error())
        {
            let message = format!(
                "a {owner} needs {} values, but this has {}",
                fields.count(),
                group.items.len()
            );
            self.reporter
                .error(Code::WrongType, node.span, message)
                .set_help(example(fields, node));
            return None;
        }
        let parts = group.items.iter().take(fields.count()).enumerate();
        let given: Vec<_> = parts
            .map(|(index, item)| Some((index, self.field(&item.value, fields, index, within)?)))
            .collect();
        given.into_iter().collect()
    }

    fn field(
        &mut self,
        node: &Node<'_>,
        fields: Fields<'s>,
        index: usize,
        within: Within<'s>,
    ) -> Option<Patch> {
        let segment = || Segment::Name(fields.name(index).into());
        self.inside(segment, |checker| {
            checker.value(node, fields.ty(index), within.enter(fields.declared(index)))
        })
    }

    fn fields_by_name(
        &mut self,
        group: &Group<'_>,
        fields: Fields<'s>,
        owner: &dyn std::fmt::Display,
        within: Within<'s>,
    ) -> Given {
        let (mut given, mut seen) =
            (Vec::with_capacity(group.items.len()), Vec::<(&str, (&str, Span))>::new());
        for item in &group.items {
            let Some((key, typed)) = self.key_of(item, "field") else { continue };
            let index = self.find_field(key, typed, fields);
            let name = index.map_or(typed, |index| fields.name(index));
            if let Some(first) = seen.iter().find(|first| first.0 == name) {
                self.given_twice(item, (typed, key.span), first.1, &format!("the field `{name}`"));
                continue;
            }
            // Bounded, as a scene may have any number of unknown fields.
            seen.extend(
                (index.is_some() || seen.len() < 1024).then_some((name, (typed, key.span))),
            );
            match (index, index.and_then(|index| fields.declared(index))) {
                (_, Some(field)) if field.computed && self.mode != Mode::Plain => {
                    self.reporter
                        .error(
                            Code::Refused,
                            key.span,
                            format!("`{name}` is computed by the engine, and cannot be set"),
                        )
                        .set_help("remove it");
                }
                (Some(index), declared) => {
                    self.notes.mention_member(key.span, || {
                        Subject::Field(owner.to_string(), name.into())
                    });
                    let unsaved = declared.is_some_and(|field| !field.flags.serialized);
                    if self.is_scene() && unsaved && !self.keeps_unsaved {
                        self.reporter.once(Code::LostData, false, key.span, format!("scenes do not save `{name}` of {owner}, so it will not be written again"));
                    }
                    given.extend(
                        self.field(&item.value, fields, index, within).map(|patch| (index, patch)),
                    );
                }
                (None, _) if fields.is_removed(typed) => {
                    self.removed(item, &format!("the field `{typed}` of {owner}"))
                }
                (None, _) => {
                    if self.no_such_field(key, typed, fields, owner)
                        && let Some(value) = self.keep(&item.value)
                    {
                        self.unknown_fields.push(UnknownField {
                            path: Vec::new(),
                            name: typed.into(),
                            value,
                        });
                    }
                }
            }
        }
        given
    }

    /// The key of an item that must have a name.
    pub fn key_of<'n>(
        &mut self,
        item: &'n Item<'n>,
        what: &str,
    ) -> Option<(&'n Node<'n>, &'n str)> {
        match &item.key {
            Some(key) if let Some(name) = key.name() => return Some((key, name)),
            Some(key @ Node { kind: Kind::Number(digits), .. }) => return Some((key, digits)),
            Some(key) if !key.is_error() => {
                _ = self.reporter.error(
                    Code::WrongType,
                    key.span,
                    format!("expected the name of a {what}, found {}", key.describe()),
                )
            }
            None if !item.value.is_error() => {
                let help = item
                    .value
                    .name()
                    .map_or(format!("write the {what}'s name and `:` before it"), |name| {
                        format!("write `:` and a value after `{name}`")
                    });
                self.reporter
                    .error(
                        Code::WrongType,
                        item.value.span,
                        format!(
                            "expected a {what} as `name: value`, found {}",
                            item.value.describe()
                        ),
                    )
                    .set_help(help);
            }
            _ => {}
        }
        None
    }

    pub fn find_field(&mut self, key: &Node<'_>, typed: &str, fields: Fields<'s>) -> Option<usize> {
        fields.names().position(|name| name == typed).or_else(|| {
            const COLOUR: [&str; 4] = ["r", "g", "b", "a"];
            if fields.names().next() == Some("x")
                && let Some(axis) =
                    COLOUR.iter().take(fields.count()).position(|name| *name == typed)
            {
                self.respell(
                    key,
                    &self.reporter.file.slice(key.span).replace(typed, fields.name(axis)),
                );
                return Some(axis);
            }
            let known = (0..fields.count()).map(|index| {
                (fields.name(index), fields.declared(index).map_or(&[][..], |field| &field.aliases))
            });
            if fields.is_removed(typed) { None } else { self.by_other_name(key, typed, known) }
        })
    }

    /// Reports an unknown field. Returns whether its data is to be kept.
    pub fn no_such_field(
        &mut self,
        key: &Node<'_>,
        typed: &str,
        fields: Fields<'s>,
        owner: &dyn std::fmt::Display,
    ) -> bool {
        let (schema, message) = (self.schema, format!("{owner} has no field `{typed}`"));
        // A vector or tuple is saved by position, so it has nowhere to keep another field.
        if fields.is_positional() {
            self.reporter.error(Code::UnknownField, key.span, message).set_help(format!(
                "its fields are `{}`",
                fields.names().collect::<Vec<_>>().join("`, `")
            ));
            return false;
        }
        self.unknown(Code::UnknownField, key.span, message, || {
            field_help(schema, typed, fields, &owner.to_string())
        })
    }

    /// Passes over something that the engine declares as removed.
    pub fn removed(&mut self, item: &Item<'_>, what: &str) {
        let span = item.key.as_ref().unwrap_or(&item.value).span;
        self.reporter
            .once(
                Code::Removed,
                false,
                span,
                format!("{what} was removed from the engine, so this is left out"),
            )
            .set_help("`muster upgrade` deletes it");
        self.notes.upgrade(|| delete_item(&self.reporter.file, item, self.dialect));
    }

    fn variant(
        &mut self,
        node: &Node<'_>,
        ty: &'s TypeSchema,
        within: Within<'s>,
    ) -> Option<Change> {
        let names = || ty.variants.iter().map(|variant| &*variant.name).collect::<Vec<_>>();
        let (word, payload) = match &node.kind {
            Kind::Word(_) | Kind::Text(..) => (node, None),
            Kind::Group(Group { name: Some(name), .. }) => (&**name, None),
            Kind::Group(Group { items, bracket: Bracket::Curly, .. })
                if let [Item { key: Some(key), value }] = &items[..] =>
            {
                (key, Some(value))
            }
            _ => {
                return self.expected_with(
                    node,
                    within,
                    &format!("a {}", ty.name),
                    Some(format!("the choices are `{}`", names().join("`, `"))),
                );
            }
        };
        let spelt = if word.is_none() { "None" } else { word.name().unwrap_or_default() };
        let typed =
            spelt.rsplit([':', '.']).next().filter(|name| !name.is_empty()).unwrap_or(spelt);
        let known = ty.variants.iter().map(|variant| (&*variant.name, &*variant.aliases));
        let Some(index) = ty
            .variants
            .iter()
            .position(|variant| variant.name == typed)
            .or_else(|| self.by_other_name(word, typed, known))
        else {
            self.unknown_variant |= self.unknown(
                Code::UnknownVariant,
                word.span,
                format!("{} has no variant `{typed}`", ty.name),
                || hint(typed, &names()),
            );
            return None;
        };
        let (variant, quoted) = (&ty.variants[index], matches!(word.kind, Kind::Text(..)));
        if typed != spelt || quoted && payload.is_none() && self.is_typed_ron() {
            self.respell(
                word,
                &if self.dialect == Dialect::Ron {
                    Value::variant(variant.name.clone()).to_string()
                } else {
                    format!("{:?}", variant.name)
                },
            );
        }
        self.needs_merge |= !variant.fields.is_empty();
        if variant.fields.is_empty()
            && node.group().is_some_and(|group| {
                payload.is_none() && !group.items.is_empty() && !group.is_keyed()
            })
        {
            self.reporter
                .error(Code::WrongType, node.span, format!("`{}` takes no values", variant.name))
                .set_help(format!("write just `{}`", variant.name));
            return None;
        }
        let given = match (payload, node.group()) {
            (Some(payload), _) if payload.is_none() && variant.fields.is_empty() => Vec::new(),
            (Some(payload), _) => {
                self.payload(payload, Fields::of_variant(variant), &variant.name, within)?
            }
            (None, Some(group)) => {
                self.fields(node, Some(group), Fields::of_variant(variant), &variant.name, within)?
            }
            // A build that did not know `Name()` has written it without its brackets.
            (None, None) if self.is_one_unit(Fields::of_variant(variant)) => {
                vec![(0, Patch::EMPTY)]
            }
            (None, None) => Vec::new(),
        };
        Some(Change::Variant(index, given))
    }
}
