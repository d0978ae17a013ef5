//! Where a cursor is, in a file that may be half typed. It reads only the text before the cursor,
//! so nothing after it, and no missing bracket, can mislead it.

use super::target::{component, field_position};
use crate::{archetype::file::ARCHETYPE_KEYS, scene::draft::ENTITY_KEYS};
use muster_core::{FieldSchema, FieldType, Fields, Schema, TypeSchema};
use std::ops::Range;

/// An open bracket.
#[derive(Default)]
struct Frame<'t> {
    /// The word before it.
    name: Option<&'t str>,
    /// The key of the current item, once its `:` has come.
    key: Option<&'t str>,
    index: usize,
    earlier_keys: Vec<&'t str>,
}

/// What belongs at some place.
#[derive(Clone, Copy)]
pub(super) enum Slot<'s> {
    /// The body of an archetype, a child, a scene or a scene's entity, with its keys.
    Body(&'static [&'static str]),
    Entities,
    Children,
    Components,
    ComponentName,
    ArchetypeName,
    Declared(&'s TypeSchema),
    Value(&'s FieldType),
    Nothing,
}

/// What is being typed.
pub(super) enum Wanted<'s> {
    KeyOf(Slot<'s>),
    FieldOf(Fields<'s>),
    Value(Slot<'s>),
}

pub(super) struct Cursor<'t, 's> {
    /// The word or string at the cursor, which is empty between words.
    pub token: Range<usize>,
    pub wanted: Wanted<'s>,
    pub earlier_keys: Vec<&'t str>,
    /// The way to the cursor: the children's names, the component, and the fields.
    pub children: Vec<&'t str>,
    pub component: Option<&'s TypeSchema>,
    pub path: Vec<(&'s str, &'s FieldType, Option<&'s FieldSchema>)>,
}

const SCENE: &[&str] = &["version", "entities"];

/// The length of the string that `text` starts with, if it is closed on its line.
fn string_length(text: &str) -> Option<usize> {
    let mut chars = text.lines().next()?.char_indices().skip(1);
    loop {
        match chars.next()? {
            (at, '"') => return Some(at + 1),
            (_, '\\') => _ = chars.next(),
            _ => {}
        }
    }
}

/// The open brackets at `offset`, and the token there. `None` in a comment.
fn frames(text: &str, offset: usize) -> Option<(Vec<Frame<'_>>, Range<usize>)> {
    let (mut stack, mut at, mut word) = (Vec::<Frame<'_>>::new(), 0, None);
    while let Some(first) = text[at..].chars().next() {
        let (rest, is_word) = (&text[at..], |c: char| c.is_alphanumeric() || "_.@#-".contains(c));
        let length = match first {
            '/' if rest.starts_with("//") => rest.find(['\r', '\n']).unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |end| end + 2),
            // Text that is not closed yet ends at the cursor, or with its line.
            '"' => string_length(rest).unwrap_or_else(|| {
                rest.lines().next().map_or(1, str::len).min(offset.saturating_sub(at).max(1))
            }),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let is_token = first == '"' || is_word(first);
        if at > offset || at == offset && !is_token {
            break;
        } else if offset <= at + length && (is_token || first == '/') {
            return is_token.then_some((stack, at..at + length));
        }
        match (first, stack.last_mut()) {
            ('(' | '[' | '{', _) => stack.push(Frame { name: word.take(), ..Frame::default() }),
            (')' | ']' | '}', _) => _ = (stack.pop(), word.take()),
            (':', Some(top)) => top.key = word.take(),
            // A line's last value ends its item, even before its comma is typed.
            (',' | '\n', Some(top))
                if first == ','
                    || top.key.is_some()
                        && (word.is_some() || text[..at].trim_end().ends_with([')', ']', '}']))
                        && !rest.trim_start().starts_with('(') =>
            {
                top.earlier_keys.extend(top.key.take());
                (top.index, word) = (top.index + 1, None);
            }
            _ if is_token => word = Some(rest[..length].trim_matches('"')),
            _ => {}
        }
        at += length;
    }
    Some((stack, offset..offset))
}

impl<'t, 's> Cursor<'t, 's> {
    pub fn at(schema: &'s Schema, text: &'t str, offset: usize, is_scene: bool) -> Option<Self> {
        let (frames, token) = frames(text, text.floor_char_boundary(offset))?;
        let mut cursor = Self {
            token,
            wanted: Wanted::Value(Slot::Nothing),
            earlier_keys: Vec::new(),
            children: Vec::new(),
            component: None,
            path: Vec::new(),
        };
        let mut slot = Slot::Body(if is_scene { SCENE } else { &ARCHETYPE_KEYS });
        for frame in frames {
            cursor.wanted = cursor.inside(schema, slot, &frame);
            slot = if let Wanted::Value(slot) = cursor.wanted { slot } else { Slot::Nothing };
            cursor.earlier_keys = frame.earlier_keys;
        }
        Some(cursor)
    }

    /// What the current item of a frame is, when the frame stands in `slot`.
    fn inside(&mut self, schema: &'s Schema, slot: Slot<'s>, frame: &Frame<'t>) -> Wanted<'s> {
        let fields = match (slot, frame.name) {
            (Slot::Value(FieldType::Option(inner)), Some("Some")) => {
                return Wanted::Value(Slot::Value(inner));
            }
            (Slot::Value(FieldType::Option(inner)), _) => {
                return self.inside(schema, Slot::Value(inner), frame);
            }
            (Slot::Value(FieldType::Named(name)), _) => {
                return self.inside(
                    schema,
                    schema.find(name).map_or(Slot::Nothing, Slot::Declared),
                    frame,
                );
            }
            (Slot::Value(_), Some("Append" | "Remove")) => return Wanted::Value(slot),
            (Slot::Value(_), Some("Edit")) => {
                return if frame.key.is_some() {
                    Wanted::Value(slot)
                } else {
                    Wanted::KeyOf(Slot::Body(&["append", "remove"]))
                };
            }
            (Slot::Declared(ty), Some(name)) if let Some(variant) = ty.variant(name) => {
                Some(Fields::of_variant(variant))
            }
            (Slot::Declared(ty), _) => Some(Fields::of_struct(ty)),
            (Slot::Value(ty), _) => Fields::of(schema, ty),
            _ => None,
        };
        if let Some(fields) = fields {
            let by_position = (fields.is_positional() && !matches!(fields, Fields::Uniform(..)))
                .then_some(frame.index)
                .filter(|at| *at < fields.count());
            return match frame.key.map_or(by_position, |key| field_position(fields, key)) {
                Some(at) => {
                    self.path.push((fields.name(at), fields.ty(at), fields.declared(at)));
                    Wanted::Value(Slot::Value(fields.ty(at)))
                }
                None if frame.key.is_none() => Wanted::FieldOf(fields),
                None => Wanted::Value(Slot::Nothing),
            };
        }
        Wanted::Value(match (slot, frame.key) {
            (Slot::Body(_) | Slot::Components | Slot::Children, None) => {
                return Wanted::KeyOf(slot);
            }
            (Slot::Body(_), Some("extends" | "archetype")) | (Slot::ArchetypeName, _) => {
                Slot::ArchetypeName
            }
            (Slot::Body(_), Some("remove" | "disabled_components")) | (Slot::ComponentName, _) => {
                Slot::ComponentName
            }
            (Slot::Body(_), Some("components")) => Slot::Components,
            (Slot::Body(_), Some("children")) => Slot::Children,
            (Slot::Body(_), Some("entities")) => Slot::Entities,
            (Slot::Entities, _) => Slot::Body(&ENTITY_KEYS),
            (Slot::Children, Some(name)) => {
                self.children.push(name);
                Slot::Body(&ARCHETYPE_KEYS[2..])
            }
            (Slot::Components, Some(name)) => {
                self.component = component(schema, name);
                self.component.map_or(Slot::Nothing, Slot::Declared)
            }
            (Slot::Value(FieldType::Map(key, _)), None) => Slot::Value(key),
            (Slot::Value(ty), _) => ty.parts().pop().map_or(Slot::Nothing, Slot::Value),
            _ => Slot::Nothing,
        })
    }
}
