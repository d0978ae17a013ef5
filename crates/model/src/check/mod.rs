//! The checker: from the tree and a [`Schema`] to typed, partial values.
//!
//! A spelling with one meaning is read, with a warning if it is not the file's own syntax or the
//! declared name. Anything else is an error that names its cause.

pub(crate) mod argument;
mod collections;
pub(crate) mod component;
mod field_help;
mod header;
mod leaf;
pub(crate) mod notes;
mod record;
mod relative;
mod unmarked;

use crate::{
    names::is_called,
    patch::{Change, Patch},
};
use muster_core::{
    __private::fold, FieldSchema, FieldType, Fields, Range, ReferenceKind, Schema, Segment,
    Structure, Value,
};
use muster_syntax::{
    Code, Dialect, Group, Help, Item, Kind, Limit, Node, Reporter, Span, delete_item,
};
use notes::Notes;

/// What the text is, which decides what it may hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Entities are `Root` and `Child(…)`.
    Archetype,
    /// Entities are ids. Values out of range and unknown names are kept, with a warning.
    Scene { strict: bool },
    /// Text for a live value, or a default in a schema file. The caller applies the rules.
    Plain,
}

/// What the field that a value is in declares about it.
#[derive(Clone, Copy, Default)]
pub struct Within<'s> {
    pub name: &'s str,
    pub range: Option<&'s Range>,
    /// What each text in it names.
    pub names: Option<ReferenceKind<'s>>,
}

impl<'s> Within<'s> {
    pub fn enter(self, field: Option<&'s FieldSchema>) -> Self {
        field.map_or(self, |field| Self {
            // The `0` of a tuple says less than the name of the field that holds it.
            name: if field.name.starts_with(|c: char| c.is_ascii_digit()) {
                self.name
            } else {
                &field.name
            },
            range: field.range.as_ref(),
            names: field.reference_kind().or(self.names),
        })
    }
}

/// A field that this build does not know, and the path of the struct that it was in.
#[derive(Debug, Clone, PartialEq)]
pub struct UnknownField {
    pub path: Vec<Segment>,
    pub name: String,
    pub value: Value,
}

pub struct Checker<'s, 'k> {
    pub schema: &'s Schema,
    pub reporter: &'k mut Reporter,
    pub dialect: Dialect,
    pub mode: Mode,
    pub notes: Notes,
    /// The file turns on some of RON's extensions.
    pub has_extensions: bool,
    /// The components being read are an archetype's, or a placed entity's overrides.
    pub may_inherit: bool,
    /// The components being read are a saved game's overrides, which keep unsaved fields too.
    pub keeps_unsaved: bool,
    /// A scene's unknown fields, innermost path segment first until the component is done.
    unknown_fields: Vec<UnknownField>,
    /// A scene's value had a variant that this build does not know.
    unknown_variant: bool,
    /// A JSON object's key is text whatever it stands for.
    in_key: bool,
    /// A value has parts that only merging can check: a reference, or a field that may be missing.
    pub needs_merge: bool,
    depth: usize,
}

impl<'s, 'k> Checker<'s, 'k> {
    pub fn new(
        schema: &'s Schema,
        reporter: &'k mut Reporter,
        dialect: Dialect,
        mode: Mode,
    ) -> Self {
        Self {
            schema,
            reporter,
            dialect,
            mode,
            notes: Notes::default(),
            has_extensions: false,
            may_inherit: mode == Mode::Archetype,
            keeps_unsaved: false,
            unknown_fields: Vec::new(),
            unknown_variant: false,
            in_key: false,
            needs_merge: false,
            depth: 0,
        }
    }

    /// `None` after a mistake, which has been reported.
    pub fn value(
        &mut self,
        node: &Node<'_>,
        ty: &'s FieldType,
        within: Within<'s>,
    ) -> Option<Patch> {
        if node.is_error() {
            return None;
        }
        // A type that holds itself can be entered without end, with no bracket to show for it.
        if self.depth > 2 * Limit::Nesting.get() {
            return self.expected(node, within, &ty.to_string());
        }
        self.depth += 1;
        let change = self.change(node, ty, within);
        self.depth -= 1;
        Some(Patch::at(node.span, change?))
    }

    fn change(&mut self, node: &Node<'_>, ty: &'s FieldType, within: Within<'s>) -> Option<Change> {
        let structure = ty.structure(self.schema)?;
        // It has been through a build that did not know it. Only a map could have such a key.
        if !matches!(structure, Structure::Map(..) | Structure::Option(_))
            && let Some(literal) = node.unescaped_literal()
            && !matches!(structure, Structure::Struct(ty) if Fields::of_struct(ty).is_positional())
        {
            return self.change(&literal, ty, within);
        }
        if let Some(relative) = self.as_relative(node, ty) {
            return self.relative(node, relative, ty, within);
        }
        match structure {
            Structure::Leaf(leaf) if self.refuse_near_relative(node, leaf) => None,
            Structure::Leaf(leaf) => self.leaf(node, leaf, ty, within),
            Structure::Option(inner) => self.option(node, inner, within),
            Structure::List(_) | Structure::Array(..) | Structure::Set(_) | Structure::Map(..) => {
                self.collection(node, ty, within)
            }
            Structure::Tuple(fields) => self.builtin_record(node, ty, fields, within),
            Structure::Struct(declared) | Structure::Enum(declared) => {
                self.named(node, declared, within)
            }
        }
    }

    fn option(
        &mut self,
        node: &Node<'_>,
        inner: &'s FieldType,
        within: Within<'s>,
    ) -> Option<Change> {
        if node.is_none()
            || matches!(&node.kind, Kind::Word(word) if ["none", "NONE", "nil", "NULL", "Null"].contains(&&**word))
        {
            if !node.is_word(self.none_word()) {
                self.respell(node, self.none_word());
            }
            return Some(Change::Set(Value::Option(None)));
        }
        // With `unwrap_variant_newtypes`, the brackets of `Some` are also those of its content.
        let shared = node.group().filter(|group| {
            group.name.as_ref().is_some_and(|name| name.is_word("Some"))
                && node.wrapped_in("Some").is_none()
        });
        let shared = shared.map(|group| Node {
            span: node.span,
            kind: Kind::Group(Group { name: None, ..group.clone() }),
        });
        let wrapped = node.wrapped_in("Some").or(shared.as_ref());
        let patch = self.value(wrapped.unwrap_or(node), inner, within)?;
        if wrapped.is_none() && self.is_typed_ron() && !self.has_extensions {
            self.reporter
                .warning(
                    Code::Respelled,
                    node.span,
                    "an optional value is written inside `Some(…)`; this is read as if it were",
                )
                .set_help("put `Some(` before it, and `)` after");
            self.reporter.fix(
                node.span,
                format!("Some({})", self.reporter.file.slice(node.span)),
                true,
            );
        }
        Some(Change::Some(Box::new(patch)))
    }

    /// Whether JSON's spellings deserve a warning. A RON scene may have them from data that it kept.
    fn is_typed_ron(&self) -> bool {
        self.dialect == Dialect::Ron && self.mode == Mode::Archetype
    }

    fn is_scene(&self) -> bool {
        matches!(self.mode, Mode::Scene { .. })
    }

    /// Offers other brackets for a group that was just warned of.
    fn rebracket(&mut self, node: &Node<'_>, [open, close]: [char; 2]) {
        let text = self.reporter.file.slice(node.span);
        if let (Some(at), Some(body)) =
            (text.find(['(', '[', '{']), text.strip_suffix([')', ']', '}']))
        {
            self.reporter.fix(
                node.span,
                format!("{}{open}{}{close}", &body[..at], &body[at + 1..]),
                true,
            );
        }
    }

    /// Warns that a node is read as `meant`.
    #[cold]
    pub fn respell(&mut self, node: &Node<'_>, meant: &str) {
        let span = node.span;
        let typed: String = match self.reporter.file.slice(span) {
            // It comes from a binary file or a migration.
            "" => node.to_untyped().map(|value| value.to_string()).unwrap_or_default(),
            text => text.chars().take(40).collect(),
        };
        self.reporter
            .once(Code::Respelled, false, span, format!("`{typed}` is read as `{meant}`"))
            .set_help(format!("write `{meant}`"));
        self.reporter.fix(span, meant, true);
    }

    #[cold]
    fn expected<T>(&mut self, node: &Node<'_>, within: Within<'_>, what: &str) -> Option<T> {
        self.expected_with(node, within, what, None)
    }

    #[cold]
    fn expected_with<T>(
        &mut self,
        node: &Node<'_>,
        within: Within<'_>,
        what: &str,
        help: Option<String>,
    ) -> Option<T> {
        if !node.is_error() {
            let subject = if within.name.is_empty() {
                "expected".into()
            } else {
                format!("`{}` needs", within.name)
            };
            let error = self.reporter.error(
                Code::WrongType,
                node.span,
                format!("{subject} {what}, found {}", node.describe()),
            );
            if let Some(help) = help {
                error.set_help(help);
            }
        }
        None
    }

    /// The one of `known` that a name means: by an alias, or in another letter case. The exact name
    /// has been tried. Each entry is a declared name with its aliases.
    #[cold]
    pub fn by_other_name<'n>(
        &mut self,
        node: &Node<'_>,
        typed: &str,
        known: impl Iterator<Item = (&'n str, &'n [String])>,
    ) -> Option<usize> {
        let known: Vec<_> = known.collect();
        let alias =
            known.iter().position(|(_, aliases)| aliases.iter().any(|alias| alias == typed));
        let mut alike = (0..known.len()).filter(|&i| is_called(known[i].0, known[i].1, typed));
        let index = alias.or_else(|| alike.next().filter(|_| alike.next().is_none()))?;
        let name = known[index].0;
        let (code, message, help) = match fold(name) == fold(typed) {
            true => (
                Code::NameCase,
                format!("`{typed}` is read as `{name}`"),
                format!("write `{name}`, or run `muster upgrade` to correct Muster's own files"),
            ),
            false => (
                Code::OldName,
                format!("`{typed}` is an old name of `{name}`"),
                "`muster upgrade` rewrites it".into(),
            ),
        };
        self.reporter.once(code, false, node.span, message).set_help(help);
        let respelt = self.reporter.file.slice(node.span).replacen(typed, name, 1);
        self.reporter.fix(node.span, &*respelt, true);
        self.notes.upgrade(|| vec![(node.span, respelt)]);
        Some(index)
    }

    /// Reports an item that names the same field or component as an earlier one. Each is given as its name was typed,
    /// and where.
    ///
    /// A build from before a rename saves its own value under the old name, and after it what it kept of the new name.
    /// Such a save must load, so the first value is used.
    #[cold]
    fn given_twice(
        &mut self,
        item: &Item<'_>,
        again: (&str, Span),
        first: (&str, Span),
        what: &str,
    ) {
        if self.mode != (Mode::Scene { strict: false }) || fold(again.0) == fold(first.0) {
            return self.reporter.twice(again.1, first.1, what);
        }
        let (used, dropped) = (first.0, again.0);
        let message = format!(
            "{what} is given as both `{used}` and `{dropped}`; the value of `{used}` is used, and the other is left out"
        );
        self.reporter.once(Code::LostData, false, again.1, message).set_help(
            "keep one of the two; a save has both if a build from before the rename wrote it last",
        );
        let deletion = delete_item(&self.reporter.file, item, self.dialect);
        if let Some(upgrades) = &mut self.notes.upgrades {
            upgrades.retain(|(span, _)| *span != again.1);
            upgrades.extend(deletion);
        }
    }

    /// Reports a name that nothing has. Returns whether its data is to be kept.
    #[cold]
    fn unknown(
        &mut self,
        code: Code,
        span: Span,
        mut message: String,
        help: impl FnOnce() -> Option<Help>,
    ) -> bool {
        let keep = self.mode == Mode::Scene { strict: false };
        message += if keep { "; its data is kept, and saved again" } else { "" };
        let is_listed = self.reporter.has_room(!keep) && !self.reporter.has_said(&message);
        let help = is_listed.then(help).flatten().unwrap_or_default();
        match self.is_scene() {
            true => self.reporter.once(code, !keep, span, message),
            false => self.reporter.error(code, span, message),
        }
        .set_help(help);
        keep
    }

    /// The node as plain data, for keeping.
    pub fn keep(&mut self, node: &Node<'_>) -> Option<Value> {
        let (errors, file) = (self.reporter.errors, self.reporter.file.clone());
        let report = |span: &Span| {
            if errors == 0 {
                self.reporter
                    .error(
                        Code::LostData,
                        *span,
                        "this is not a value that any type can hold, so it cannot be kept",
                    )
                    .set_help("correct it, or remove it");
            }
        };
        node.to_kept(&file.text).inspect_err(report).ok()
    }

    /// Runs `read`, and notes that any unknown fields in it are inside `segment`.
    fn inside<T>(&mut self, segment: impl Fn() -> Segment, read: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.unknown_fields.len();
        let result = read(self);
        self.unknown_fields[first..].iter_mut().for_each(|unknown| unknown.path.push(segment()));
        result
    }
}
