//! Where a cursor is, in a file that may be half typed. It reads only the text before the cursor,
//! so nothing after it, and no missing bracket, can mislead it.

use muster_core::{FieldSchema, FieldType, Fields, ReferenceKind, Schema, TypeSchema};
use muster_model::{
    ARCHETYPE_KEYS, CHILD_KEYS, ENTITY_KEYS, PATCH_KEYS, RECORD_KEYS, SCENE_KEYS, component_called,
    field_position, kind_of_keys,
};
use muster_syntax::{Bracket, TokenKind, tokens};
use std::ops::Range;

/// An open bracket.
#[derive(Default)]
struct Frame<'t> {
    /// The word before it.
    name: Option<&'t str>,
    /// The key of the current item, once its `:` has come.
    key: Option<&'t str>,
    is_square: bool,
    /// The value of its key `kind`, once that has come.
    kind: Option<&'t str>,
    index: usize,
    earlier_keys: Vec<&'t str>,
}

/// What belongs at some place.
#[derive(Clone, Copy)]
pub(crate) enum Expected<'s> {
    /// The body of an archetype, a child, a scene or a scene's entity, with its keys.
    Body(&'static [&'static str]),
    /// A whole file of definitions, or one in its list.
    File,
    Definition,
    Entities,
    Children,
    Components,
    Resources,
    /// The list under an edit's `change`, for a collection of this type; and one element of that list.
    Changes(&'s FieldType),
    Change(&'s FieldType),
    ComponentName,
    KindName,
    /// The name of an archetype, or of a record of a kind; and whether an abstract one will do.
    Name(Option<&'s str>, bool),
    Declared(&'s TypeSchema),
    Value(&'s FieldType),
    Nothing,
}

/// What is being typed.
pub(crate) enum Wanted<'s> {
    KeyOf(Expected<'s>),
    FieldOf(Fields<'s>),
    Value(Expected<'s>),
}

pub(crate) struct Cursor<'t, 's> {
    /// The word or string at the cursor, which is empty between words.
    pub token: Range<usize>,
    pub wanted: Wanted<'s>,
    pub earlier_keys: Vec<&'t str>,
    /// The way to the cursor: the children's names, the component, and the fields.
    pub children: Vec<&'t str>,
    pub component: Option<&'s TypeSchema>,
    pub path: Vec<(&'s str, &'s FieldType, Option<&'s FieldSchema>)>,
    /// What a text there names.
    names: Option<ReferenceKind<'s>>,
}

/// The open brackets at `offset`, and the token there. `None` in a comment.
fn frames(text: &str, offset: usize) -> Option<(Vec<Frame<'_>>, Range<usize>)> {
    let (mut stack, mut word) = (Vec::<Frame<'_>>::new(), None);
    let mut previous = TokenKind::End;
    for (kind, span) in tokens(text, 0) {
        let Range { start, end } = span.range();
        let is_word = matches!(
            kind,
            TokenKind::Word
                | TokenKind::Number
                | TokenKind::Bytes
                | TokenKind::Quoted { .. }
                | TokenKind::Raw { .. }
        );
        let is_comment = matches!(kind, TokenKind::Comment { .. } | TokenKind::HashComment);
        if start > offset || start == offset && !is_word {
            break;
        }
        if offset <= end && (is_word || is_comment) {
            // Text that is not closed yet ends at the cursor. What follows may only look like its end.
            let is_open =
                kind == TokenKind::Quoted { closed: false } || text[start..end].contains('\n');
            return is_word
                .then(|| (stack, start..if is_open { offset.max(start + 1) } else { end }));
        }
        // A line's last value ends its item, even before its comma is typed.
        let ends_a_value = || {
            &text[start..end] == "\n"
                && (word.is_some() || matches!(previous, TokenKind::Close(_)))
                && !text[end..].trim_start().starts_with('(')
        };
        match (kind, stack.last_mut()) {
            (TokenKind::Open(bracket), _) => stack.push(Frame {
                name: word.take(),
                is_square: bracket == Bracket::Square,
                ..Frame::default()
            }),
            (TokenKind::Close(_), _) => {
                stack.pop();
                word = None;
            }
            (TokenKind::Colon, Some(top)) => top.key = word.take(),
            (_, Some(top)) if kind == TokenKind::Comma || top.key.is_some() && ends_a_value() => {
                top.kind = top.kind.or(word.filter(|_| top.key == Some("kind")));
                top.earlier_keys.extend(top.key.take());
                (top.index, word) = (top.index + 1, None);
            }
            _ if is_word => word = Some(text[start..end].trim_matches('"')),
            _ => {}
        }
        if !kind.is_gap() {
            previous = kind;
        }
    }
    Some((stack, offset..offset))
}

impl<'t, 's> Cursor<'t, 's> {
    pub fn at(schema: &'s Schema, text: &'t str, offset: usize, is_scene: bool) -> Option<Self> {
        let (frames, token) = frames(text, text.floor_char_boundary(offset))?;
        let mut cursor = Self {
            token,
            wanted: Wanted::Value(Expected::Nothing),
            earlier_keys: Vec::new(),
            children: Vec::new(),
            component: None,
            path: Vec::new(),
            names: None,
        };
        let mut expected = if is_scene { Expected::Body(&SCENE_KEYS) } else { Expected::File };
        for frame in frames {
            cursor.wanted = cursor.inside(schema, expected, &frame);
            expected = if let Wanted::Value(expected) = cursor.wanted {
                expected
            } else {
                Expected::Nothing
            };
            cursor.earlier_keys = frame.earlier_keys;
        }
        if let Wanted::Value(Expected::Value(FieldType::String)) = cursor.wanted {
            match cursor.names {
                Some(ReferenceKind::Archetype) => {
                    cursor.wanted = Wanted::Value(Expected::Name(None, false))
                }
                Some(ReferenceKind::Record(kind)) => {
                    cursor.wanted = Wanted::Value(Expected::Name(Some(kind), false))
                }
                _ => {}
            }
        }
        Some(cursor)
    }

    /// What the current item of a frame is, when the frame stands in `expected`.
    fn inside(
        &mut self,
        schema: &'s Schema,
        expected: Expected<'s>,
        frame: &Frame<'t>,
    ) -> Wanted<'s> {
        let record =
            frame.kind.and_then(|kind| component_called(schema, kind)).filter(|ty| ty.record);
        let is_own_variant =
            |ty: &TypeSchema| frame.name.is_some_and(|name| ty.variant(name).is_some());
        let fields = match (expected, frame.name) {
            (Expected::File, None) if frame.is_square => {
                return Wanted::Value(Expected::Definition);
            }
            (Expected::File | Expected::Definition, word) => {
                let keys: &[_] = match word {
                    Some("Record") => &RECORD_KEYS,
                    Some("Patch") => &PATCH_KEYS,
                    _ => &ARCHETYPE_KEYS,
                };
                return self.inside(schema, Expected::Body(keys), frame);
            }
            (Expected::Declared(ty), Some("Replace")) if !is_own_variant(ty) => {
                return Wanted::Value(expected);
            }
            (Expected::Value(FieldType::Option(inner)), Some("Some")) => {
                return Wanted::Value(Expected::Value(inner));
            }
            (Expected::Value(FieldType::Option(inner)), _) => {
                return self.inside(schema, Expected::Value(inner), frame);
            }
            (Expected::Value(FieldType::Named(name)), _) => {
                return self.inside(
                    schema,
                    schema.find(name).map_or(Expected::Nothing, Expected::Declared),
                    frame,
                );
            }
            (Expected::Value(_), Some("Append" | "Remove" | "Replace" | "Add" | "Multiply")) => {
                return Wanted::Value(expected);
            }
            (Expected::Value(ty), Some("Edit")) => {
                return match frame.key {
                    Some("change") => Wanted::Value(Expected::Changes(ty)),
                    Some(_) => Wanted::Value(expected),
                    None => Wanted::KeyOf(Expected::Body(&["append", "remove", "change"])),
                };
            }
            (Expected::Changes(ty), _) => return Wanted::Value(Expected::Change(ty)),
            (Expected::Change(ty), _) => {
                let (key, value) = muster_model::entry_types(ty);
                return match frame.key {
                    Some("where") => {
                        self.names = kind_of_keys(schema, ty, self.names);
                        Wanted::Value(Expected::Value(key))
                    }
                    Some("set") => Wanted::Value(Expected::Value(value)),
                    Some(_) => Wanted::Value(Expected::Nothing),
                    None => Wanted::KeyOf(Expected::Body(&["where", "set", "nth", "of"])),
                };
            }
            (Expected::Declared(ty), Some(name)) if let Some(variant) = ty.variant(name) => {
                Some(Fields::of_variant(variant))
            }
            (Expected::Declared(ty), _) => Some(Fields::of_struct(ty)),
            (Expected::Value(ty), _) => Fields::of(schema, ty),
            _ => None,
        };
        if let Some(fields) = fields {
            let by_position = (fields.is_positional() && !matches!(fields, Fields::Uniform(..)))
                .then_some(frame.index)
                .filter(|at| *at < fields.count());
            return match frame.key.map_or(by_position, |key| field_position(fields, key)) {
                Some(at) => {
                    self.path.push((fields.name(at), fields.ty(at), fields.declared(at)));
                    self.names =
                        fields.declared(at).and_then(FieldSchema::reference_kind).or(self.names);
                    Wanted::Value(Expected::Value(fields.ty(at)))
                }
                None if frame.key.is_none() => Wanted::FieldOf(fields),
                None => Wanted::Value(Expected::Nothing),
            };
        }
        Wanted::Value(match (expected, frame.key) {
            (
                Expected::Body(_) | Expected::Components | Expected::Resources | Expected::Children,
                None,
            ) => {
                return Wanted::KeyOf(expected);
            }
            (Expected::Body(_), Some("extends" | "target")) => {
                Expected::Name(record.map(|ty| &*ty.name), true)
            }
            (Expected::Body(_), Some("archetype")) => Expected::Name(None, false),
            (Expected::Name(..), _) => expected,
            (Expected::Body(_), Some("kind")) => Expected::KindName,
            (Expected::Body(_), Some("abstract")) => Expected::Value(&FieldType::Bool),
            (Expected::Body(_), Some("fields")) => {
                self.component = record;
                record.map_or(Expected::Nothing, Expected::Declared)
            }
            (Expected::Body(_), Some("remove" | "disabled_components"))
            | (Expected::ComponentName, _) => Expected::ComponentName,
            (Expected::Body(_), Some("components" | "overrides")) => Expected::Components,
            (Expected::Body(_), Some("resources")) => Expected::Resources,
            (Expected::Body(_), Some("children")) => Expected::Children,
            (Expected::Body(_), Some("entities")) => Expected::Entities,
            (Expected::Entities, _) => Expected::Body(&ENTITY_KEYS),
            (Expected::Children, Some(name)) => {
                self.children.push(name);
                Expected::Body(&CHILD_KEYS)
            }
            (Expected::Components | Expected::Resources, Some(name)) => {
                self.component = component_called(schema, name);
                self.component.map_or(Expected::Nothing, Expected::Declared)
            }
            (Expected::Value(ty @ FieldType::Map(key, _)), None) => {
                self.names = kind_of_keys(schema, ty, self.names);
                Expected::Value(key)
            }
            (Expected::Value(ty), _) => ty.parts().pop().map_or(Expected::Nothing, Expected::Value),
            _ => Expected::Nothing,
        })
    }
}
