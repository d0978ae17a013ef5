//! Reading `Add`, `Multiply` and `Replace`.

use super::{Checker, Within};
use crate::patch::{Change, Patch, is_collection, relative::Operation};
use muster_core::{__private::closest, FieldType, Fields, Leaf, Structure, Value};
use muster_syntax::{Code, Group, Kind, Node, Number, parse_duration};

impl<'s> Checker<'s, '_> {
    /// The word and the content of a relative value; `None` if the node is none.
    pub(super) fn as_relative<'n>(
        &self,
        node: &'n Node<'n>,
        ty: &FieldType,
    ) -> Option<(&'static str, &'n Node<'n>)> {
        let group = node.group().filter(|group| group.items.len() == 1 && self.may_inherit)?;
        let (word, inner) = ["Add", "Multiply", "Replace"]
            .into_iter()
            .find_map(|word| Some((word, node.wrapped_in(word)?)))?;
        // JSON's `{"Add": 1}` may be a map, and an archetype is never JSON.
        let is_braced = group.name.is_none();
        (!(is_braced && !self.is_scene() || self.has_own(word, ty, is_braced)))
            .then_some((word, inner))
    }

    /// Reports `multiply(2)` or `Multiply(1,5)` where a number is wanted. `false` if the node is nothing like that.
    pub(super) fn refuse_near_relative(&mut self, node: &Node<'_>, leaf: Leaf) -> bool {
        let Some(typed) = node.group().and_then(Group::name) else { return false };
        let is_number =
            matches!(leaf, Leaf::Integer { .. } | Leaf::F32 | Leaf::F64 | Leaf::Duration);
        let Some(word) = closest(typed, ["Add", "Multiply", "Replace"])
            .filter(|_| is_number && self.may_inherit)
        else {
            return false;
        };
        let (message, help) = match word == typed {
            true => (
                format!("`{word}` takes one number"),
                "a fraction has a point, not a comma: `1.5`".into(),
            ),
            false => (
                format!("expected a number or `{word}(…)`, found `{typed}(…)`"),
                format!("did you mean `{word}`?"),
            ),
        };
        self.reporter.error(Code::WrongType, node.span, message).set_help(help);
        true
    }

    /// Whether the type has a meaning of its own for the word: as a variant, a field, its name or a map's key.
    fn has_own(&self, word: &str, ty: &FieldType, is_braced: bool) -> bool {
        // An option, and a tuple of one, may be written as what they hold. A type that holds itself has no end.
        let inside = |ty: &&'_ FieldType| match ty {
            FieldType::Option(inner) => Some((**inner).clone()),
            _ => Fields::of(self.schema, ty)
                .filter(|fields| fields.is_positional() && fields.count() == 1)
                .map(|fields| fields.ty(0).clone()),
        };
        std::iter::successors(Some(ty.clone()), |ty| inside(&ty)).take(16).any(|ty| {
            match ty.structure(self.schema) {
                Some(Structure::Map(..)) => is_braced,
                Some(Structure::Enum(ty) | Structure::Struct(ty)) => {
                    let names = ty.variants.iter().map(|one| (&one.name, &one.aliases));
                    names
                        .chain([(&ty.name, &ty.aliases)])
                        .any(|(name, aliases)| crate::names::is_called(name, aliases, word))
                        || is_braced && Fields::of_struct(ty).position(word).is_some()
                }
                _ => false,
            }
        })
    }

    pub(super) fn relative(
        &mut self,
        node: &Node<'_>,
        (word, inner): (&str, &Node<'_>),
        ty: &'s FieldType,
        within: Within<'s>,
    ) -> Option<Change> {
        self.needs_merge = true;
        let Some(operation) = Operation::ALL.into_iter().find(|operation| operation.name() == word)
        else {
            let patch = self.value(inner, ty, within)?;
            return self.replacement(node, patch, is_collection(ty));
        };
        match ty.structure(self.schema)? {
            Structure::Leaf(
                leaf @ (Leaf::Integer { .. } | Leaf::F32 | Leaf::F64 | Leaf::Duration),
            ) => Some(Change::Relative(
                operation,
                self.operand(inner, word, leaf == Leaf::Duration && operation == Operation::Add)?,
            )),
            Structure::Option(content) => {
                Some(Change::Some(Box::new(self.value(node, content, within)?)))
            }
            Structure::Tuple(fields) if matches!(ty, FieldType::Vector(..)) => {
                self.on_axes(inner, operation, fields)
            }
            Structure::Struct(own)
                if let (true, [only]) =
                    (Fields::of_struct(own).is_positional(), &own.fields[..]) =>
            {
                Some(Change::Fields(vec![(
                    0,
                    self.value(node, &only.ty, within.enter(Some(only)))?,
                )]))
            }
            _ => {
                let help = if is_collection(ty) {
                    "to add elements, write `Append([…])`"
                } else {
                    "write the value itself"
                };
                let message = format!(
                    "`{word}` is for numbers, vectors and durations, but `{}` is a {ty}",
                    within.name
                );
                self.reporter.error(Code::WrongType, node.span, message).set_help(help);
                None
            }
        }
    }

    /// `Replace` round a patch. What replaces anyway is kept without it.
    pub(super) fn replacement(
        &mut self,
        node: &Node<'_>,
        patch: Patch,
        is_collection: bool,
    ) -> Option<Change> {
        self.needs_merge = true;
        match patch.change {
            Change::Edit(_) if is_collection => {
                self.reporter
                    .error(
                        Code::WrongType,
                        node.span,
                        "`Replace` leaves nothing inherited for this to change",
                    )
                    .set_help("write the whole list or map, which replaces the inherited one");
                None
            }
            change @ (Change::Set(_) | Change::Link(_) | Change::Items(_) | Change::Replace(_)) => {
                Some(change)
            }
            _ => Some(Change::Replace(Box::new(patch))),
        }
    }

    /// One number for every axis, a number for each, or numbers for some by name.
    fn on_axes(
        &mut self,
        node: &Node<'_>,
        operation: Operation,
        axes: Fields<'s>,
    ) -> Option<Change> {
        let word = operation.name();
        let operands: Vec<_> = match node.group().filter(|group| group.name.is_none()) {
            None => (0..axes.count()).map(|axis| Some((axis, node))).collect(),
            Some(group) if group.is_keyed() => {
                let named = group.items.iter().map(|item| {
                    let (key, typed) = self.key_of(item, "axis")?;
                    let axis = self.find_field(key, typed, axes);
                    if axis.is_none() {
                        self.no_such_field(key, typed, axes, &"a vector");
                    }
                    Some((axis?, &item.value))
                });
                named.collect()
            }
            Some(group) if group.items.len() == axes.count() => group
                .items
                .iter()
                .enumerate()
                .map(|(axis, item)| Some((axis, &item.value)))
                .collect(),
            Some(_) => {
                return self.expected(
                    node,
                    Within { name: word, ..Within::default() },
                    &format!("one number, or {} in brackets", axes.count()),
                );
            }
        };
        let mut given: Vec<(usize, Patch)> = Vec::new();
        for operand in operands {
            let (axis, node) = operand?;
            if let Some((_, first)) = given.iter().find(|(known, _)| *known == axis) {
                self.reporter.twice(
                    node.span,
                    first.place(),
                    format_args!("the axis `{}`", axes.name(axis)),
                );
            }
            given.push((
                axis,
                Patch::at(node.span, Change::Relative(operation, self.operand(node, word, false)?)),
            ));
        }
        Some(Change::Fields(given))
    }

    /// A whole number stays one, so that sums of integers are exact. A duration becomes its seconds.
    fn operand(&mut self, node: &Node<'_>, word: &str, is_duration: bool) -> Option<Value> {
        let seconds = |text: &str| {
            let (sign, length) =
                text.strip_prefix('-').map_or((1.0, text), |length| (-1.0, length));
            Some(Value::F64(sign * parse_duration(length)?.as_secs_f64()))
        };
        let number = |text: &str| {
            let number = Number::parse(text)?;
            let whole = number.whole().filter(|_| number.is_integer());
            whole
                .or(number.float(&FieldType::F64).ok())
                .filter(|value| value.as_f64().is_some_and(f64::is_finite))
        };
        let found = match &node.kind {
            Kind::Number(text) | Kind::Text(text, _) if is_duration => seconds(text.trim()),
            Kind::Number(text) => number(text),
            _ => None,
        };
        let what =
            if is_duration { "a duration such as \"1.5s\" or \"-250ms\"" } else { "a number" };
        found.or_else(|| self.expected(node, Within { name: word, ..Within::default() }, what))
    }
}
