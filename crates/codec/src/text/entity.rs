//! Reading an entity of a text scene straight into typed columns.

use super::{decoder::TextDecoder, scanner::Scanner, tables::InlineTable};
use crate::{
    intake::{
        Intake,
        bases::{Bases, Member},
        columns::Columns,
    },
    live::read::{Decoder, read_component},
};
use muster_core::__private::Prior;
use muster_model::{OptionalKeys, QuickEntity, SceneReader};
use muster_syntax::{Dialect, Limit, Span, TokenKind, tokens};
use std::ops::Range;

/// Adds the entity that `text` starts with to the scene, and gives the length of its text. `None`
/// changes nothing. `offset` is where the text is in its file, if it has a place there; a TOML
/// text is the entity's tables and nothing more.
pub fn read_text_entity(
    text: &str,
    offset: Option<usize>,
    dialect: Dialect,
    scene: &mut SceneReader<'_>,
    intake: &mut Intake<'_>,
) -> Option<usize> {
    let table = if dialect == Dialect::Toml { Some(InlineTable::of(text)?) } else { None };
    let attempt = |components_last| {
        let Intake { columns, references, bases, .. } = intake;
        let scanner =
            Scanner { text: table.as_ref().map_or(text, |table| &table.text), at: 0, dialect };
        let mut reader = EntityReader {
            decoder: TextDecoder::new(scanner, references),
            columns,
            bases,
            offset,
            table: table.as_ref(),
            entity: QuickEntity::default(),
            keys: OptionalKeys::default(),
            has_keys: false,
            seen: 0,
            member: None,
            has_overrides: false,
        };
        // A text that is not part of a file must be the entity and nothing more.
        let read = reader
            .group(components_last)
            .filter(|()| offset.is_some() || reader.decoder.scanner.rest().is_empty());
        let Some(()) = read.and_then(|()| reader.finish()) else {
            intake.abandon();
            return None;
        };
        let length = if table.is_some() { text.len() } else { reader.decoder.scanner.at };
        let (has_overrides, entity) = (reader.has_overrides, reader.entity);
        intake.add(entity, has_overrides.then(|| (&text[..length], dialect)), scene);
        Some(length)
    };
    // Components are read over their archetype's. If the keys that say which come later, it takes
    // a second attempt.
    [false, true].into_iter().find_map(attempt)
}

struct EntityReader<'a, 'r, 'c> {
    decoder: TextDecoder<'a, 'r>,
    columns: &'r mut Columns<'c>,
    bases: &'r mut Bases<'c>,
    offset: Option<usize>,
    /// What the decoder reads in place of TOML's tables.
    table: Option<&'r InlineTable>,
    entity: QuickEntity,
    keys: OptionalKeys,
    has_keys: bool,
    /// A bit for each key that has been read.
    seen: u16,
    /// Which entity of which archetype this is.
    member: Option<Member>,
    has_overrides: bool,
}

/// The keys of an entity, as a save orders them.
#[derive(Clone, Copy, PartialEq)]
enum Key {
    Id,
    Parent,
    Archetype,
    Child,
    Disabled,
    Remove,
    RemoveChildren,
    DisabledComponents,
    Ordered,
    State,
    Components,
}

impl EntityReader<'_, '_, '_> {
    fn span(&self, start: usize, end: usize) -> Span {
        let source = self.table.map_or(start..end, |table| table.source_of(start..end));
        self.offset.map_or_else(Span::default, |offset| {
            Span::new(offset + source.start, offset + source.end)
        })
    }

    fn group(&mut self, components_last: bool) -> Option<()> {
        let Span { start, .. } = self.span(0, 1);
        self.entity.span = Span { start, end: start + u32::from(self.offset.is_some()) };
        let (closer, mut skipped) = (self.decoder.scanner.open_fields()?, None);
        while self.decoder.scanner.another(self.seen == 0 && skipped.is_none(), closer)? {
            let scanner = &mut self.decoder.scanner;
            let key = match self.seen {
                0 if scanner.eat_key("id") => Key::Id,
                1 if scanner.eat_key("parent") => Key::Parent,
                _ if scanner.eat_key("components") => Key::Components,
                _ => self.key().filter(|_| self.decoder.scanner.colon().is_some())?,
            };
            match key {
                Key::Components if components_last && skipped.is_none() => {
                    skipped = Some(self.skip_components()?)
                }
                _ => self.value(key)?,
            }
        }
        if let Some(components) = skipped {
            let end = std::mem::replace(&mut self.decoder.scanner.at, components.start);
            self.value(Key::Components)?;
            (std::mem::replace(&mut self.decoder.scanner.at, end) == components.end)
                .then_some(())?;
        }
        Some(())
    }

    /// Passes over a pair of brackets, and gives their place.
    fn skip_components(&mut self) -> Option<Range<usize>> {
        let (scanner, mut depth) = (&mut self.decoder.scanner, 0);
        let start = (scanner.peek() == b'{').then_some(scanner.at)?;
        let (_, last) = tokens(scanner.text, start).find(|(kind, _)| {
            depth += i32::from(matches!(kind, TokenKind::Open(_)))
                - i32::from(matches!(kind, TokenKind::Close(_)));
            depth == 0
        })?;
        scanner.at = last.end as usize;
        Some(start..scanner.at)
    }

    #[inline]
    fn key(&mut self) -> Option<Key> {
        Some(match &*self.decoder.scanner.name()? {
            "id" => Key::Id,
            "parent" => Key::Parent,
            "components" => Key::Components,
            "archetype" => Key::Archetype,
            "child" => Key::Child,
            "disabled" => Key::Disabled,
            "ordered" => Key::Ordered,
            "state" => Key::State,
            "remove" => Key::Remove,
            "remove_children" => Key::RemoveChildren,
            "disabled_components" => Key::DisabledComponents,
            _ => return None,
        })
    }

    fn value(&mut self, key: Key) -> Option<()> {
        let bit = 1 << key as u16;
        (self.seen & bit == 0).then(|| self.seen |= bit)?;
        self.has_keys |= !matches!(key, Key::Id | Key::Parent | Key::Components);
        match key {
            Key::Id => {
                self.decoder.scanner.peek();
                let start = self.decoder.scanner.at;
                self.entity.id = Some(self.decoder.whole()?);
                self.entity.span = self.span(start, self.decoder.scanner.at);
            }
            Key::Parent => self.decoder.option(|decoder, is_some| {
                self.entity.parent = if is_some { Some(decoder.whole()?) } else { None };
                Some(())
            })?,
            Key::Archetype | Key::Child | Key::State
                if self.seen & 1 << Key::Components as u16 != 0 =>
            {
                return None;
            }
            Key::Archetype => self.keys.archetype = Some(self.decoder.text()?),
            Key::Child => self.keys.child = Some(self.decoder.text()?),
            Key::Disabled => self.keys.disabled = self.decoder.flag()?,
            Key::Ordered => self.keys.ordered = self.decoder.flag()?,
            Key::State => self.keys.state = self.decoder.flag()?,
            Key::Remove => self.keys.remove = self.names()?,
            Key::RemoveChildren => self.keys.remove_children = self.names()?,
            Key::DisabledComponents => self.keys.disabled_components = self.names()?,
            Key::Components => {
                self.find_member()?;
                let mut is_first = self.decoder.scanner.eat(b'{').map(|()| true)?;
                while self.decoder.scanner.another(std::mem::take(&mut is_first), b'}')? {
                    let scanner = &mut self.decoder.scanner;
                    let name = if scanner.is_toml() { scanner.name() } else { scanner.string() };
                    let index = self.columns.find(&name?)?;
                    scanner.colon()?;
                    self.component(index)?;
                }
            }
        }
        Some(())
    }

    /// A list that is not empty, and has no name twice.
    fn names(&mut self) -> Option<Vec<String>> {
        let mut names = self.decoder.scanner.eat(b'[').map(|()| Vec::new())?;
        while self.decoder.scanner.another(names.is_empty(), b']')? {
            names.push(self.decoder.text()?);
        }
        let different = foldhash::HashSet::from_iter(&names).len();
        self.decoder.items += different;
        (different == names.len() && different > 0).then_some(names)
    }

    /// Looks up the archetype's entity that the keys name, if they do.
    fn find_member(&mut self) -> Option<()> {
        if self.member.is_none() && self.keys.is_placed() {
            self.member = Some(self.bases.member(&self.keys, self.entity.parent)?);
            self.decoder.is_placed = !self.keys.state;
        }
        Some(())
    }

    fn component(&mut self, index: usize) -> Option<()> {
        let (plan, component, mut prior) = self.columns.push(index)?;
        if let Some(base) = self.member.and_then(|member| self.bases.component(member, index)) {
            // Setters are to see the final values once, and not the archetype's before them.
            (!plan.has_setters).then(|| plan.assign(component, base.view().any()))?;
            prior = Prior::Kept;
        }
        self.decoder.scanner.peek();
        let start = self.decoder.scanner.at;
        read_component(&mut self.decoder, plan, component, prior)?;
        (self.has_overrides, self.decoder.items) = (self.decoder.is_placed, self.decoder.items + 1);
        let span = self.span(start, self.decoder.scanner.at);
        self.decoder.references.end_component(index, span);
        Some(())
    }

    /// Adds what the archetype gives, and checks what the keys name.
    fn finish(&mut self) -> Option<()> {
        // The tree also counts the keys of the entity and of the scene.
        (self.decoder.items + 16 < Limit::Values.get()).then_some(())?;
        if !self.has_keys {
            return self.columns.add_required().map(drop);
        }
        self.find_member()?;
        let keys = std::mem::take(&mut self.keys);
        self.bases.complete(self.member, self.entity.id, &keys, self.columns)?;
        self.entity.optional = keys.unless_empty();
        Some(())
    }
}
