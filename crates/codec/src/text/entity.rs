//! Reading an entity of a text scene straight into typed columns.

use super::{decoder::TextDecoder, scanner::Scanner};
use crate::{
    intake::{
        Intake,
        bases::{Bases, Member},
        columns::Columns,
    },
    live::{
        read::{Decoder, Within, read_any},
        room,
    },
};
use muster_model::{OptionalKeys, QuickEntity, SceneReader};
use muster_syntax::{Dialect, Limit, Span};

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
    let Intake { columns, references, bases, .. } = intake;
    let decoder = TextDecoder::new(Scanner { text, at: 0, dialect }, references);
    let mut reader = EntityReader {
        decoder,
        columns,
        bases,
        offset,
        entity: QuickEntity::default(),
        keys: OptionalKeys::default(),
        has_keys: false,
        seen: 0,
        member: None,
        has_components: false,
    };
    reader.entity.span = reader.span(0, 1);
    let read = if dialect == Dialect::Toml { reader.tables() } else { reader.group() };
    let has_overrides = reader.has_components && reader.member.is_some();
    // A text that is not part of a file must be the entity and nothing more.
    let read = read.filter(|()| offset.is_some() || reader.decoder.scanner.rest().is_empty());
    let Some(()) = read.and_then(|()| reader.finish()) else {
        intake.abandon();
        return None;
    };
    let (length, entity) = (reader.decoder.scanner.at, reader.entity);
    intake.add(entity, has_overrides.then(|| (&text[..length], dialect)), scene);
    Some(length)
}

struct EntityReader<'a, 'r, 'c> {
    decoder: TextDecoder<'a, 'r>,
    columns: &'r mut Columns<'c>,
    bases: &'r mut Bases<'c>,
    offset: Option<usize>,
    entity: QuickEntity,
    keys: OptionalKeys,
    has_keys: bool,
    /// A bit for each key that has been read.
    seen: u16,
    /// Which entity of which archetype this is.
    member: Option<Member>,
    has_components: bool,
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
    Components,
}

impl EntityReader<'_, '_, '_> {
    fn span(&self, start: usize, end: usize) -> Span {
        self.offset.map_or_else(Span::default, |offset| Span::new(offset + start, offset + end))
    }

    fn group(&mut self) -> Option<()> {
        let closer = self.decoder.scanner.open_fields()?;
        while self.decoder.scanner.another(self.seen == 0, closer)? {
            let scanner = &mut self.decoder.scanner;
            let key = match self.seen {
                0 if scanner.eat_key("id") => Key::Id,
                1 if scanner.eat_key("parent") => Key::Parent,
                _ if scanner.eat_key("components") => Key::Components,
                _ => self.key().filter(|_| self.decoder.scanner.colon().is_some())?,
            };
            self.value(key)?;
        }
        Some(())
    }

    fn tables(&mut self) -> Option<()> {
        self.decoder.scanner.rest().starts_with(b"[[entities]]").then_some(())?;
        self.decoder.scanner.at += "[[entities]]".len();
        // The components cannot be both one value and tables.
        let mut is_inline = false;
        loop {
            self.decoder.scanner.end_line()?;
            if matches!(self.decoder.scanner.peek(), b'[' | 0) {
                break;
            }
            match self.key()? {
                Key::Components
                    if !is_inline && self.decoder.scanner.eat_in_line(b'.').is_some() =>
                {
                    self.decoder.scanner.peek_in_line();
                    let index = self.columns.find(&self.decoder.scanner.key()?)?;
                    self.component(index, None)?;
                }
                key => {
                    is_inline |= key == Key::Components;
                    (key != Key::Components || !self.has_components).then_some(())?;
                    self.decoder.scanner.colon()?;
                    self.value(key)?;
                }
            }
        }
        while !self.decoder.scanner.rest().is_empty() {
            let (start, scanner) = (self.decoder.scanner.at, &mut self.decoder.scanner);
            scanner.eat(b'[').filter(|()| !is_inline)?;
            for name in ["entities", "components"] {
                scanner.peek_in_line();
                scanner.eat_word(name).then(|| scanner.eat_in_line(b'.'))??;
            }
            scanner.peek_in_line();
            let index = self.columns.find(&scanner.name()?)?;
            scanner.eat_in_line(b']')?;
            let header = self.span(start, self.decoder.scanner.at);
            self.component(index, Some(header))?;
        }
        Some(())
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
            Key::Archetype | Key::Child => {
                // The components are read over the archetype's, so that comes first.
                let name = self
                    .decoder
                    .text()
                    .filter(|_| !self.has_components && self.member.is_none())?;
                let (member, key) = match key {
                    Key::Archetype => (self.bases.root(&name), &mut self.keys.archetype),
                    _ => (self.bases.child(self.entity.parent?, &name), &mut self.keys.child),
                };
                (self.member, *key, self.decoder.is_placed) = (Some(member?), Some(name), true);
            }
            Key::Disabled => self.keys.disabled = self.decoder.flag()?,
            Key::Remove => self.keys.remove = self.names()?,
            Key::RemoveChildren => self.keys.remove_children = self.names()?,
            Key::DisabledComponents => self.keys.disabled_components = self.names()?,
            Key::Components => {
                let mut is_first = self.decoder.scanner.eat(b'{').map(|()| true)?;
                while self.decoder.scanner.another(std::mem::take(&mut is_first), b'}')? {
                    let scanner = &mut self.decoder.scanner;
                    let name = if scanner.is_toml() { scanner.name() } else { scanner.string() };
                    let index = self.columns.find(&name?)?;
                    scanner.colon()?;
                    self.component(index, None)?;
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

    /// `table` is the header of a TOML table.
    fn component(&mut self, index: usize, table: Option<Span>) -> Option<()> {
        let (plan, component) = self.columns.push(index)?;
        if let Some(base) = self.member.and_then(|member| self.bases.component(member, index)) {
            // Setters are to see the final values once, and not the archetype's before them.
            (!plan.has_setters).then(|| plan.assign(component, base.view().any()))?;
        }
        match table {
            Some(_) => self.decoder.is_table = plan.info.variants().is_empty().then_some(true)?,
            None => _ = self.decoder.scanner.peek(),
        }
        let start = self.decoder.scanner.at;
        read_any(&mut self.decoder, plan, component, Within::root(room()))?;
        (self.has_components, self.decoder.items) = (true, self.decoder.items + 1);
        let span = table.unwrap_or_else(|| self.span(start, self.decoder.scanner.at));
        self.decoder.references.end_component(index, span);
        Some(())
    }

    /// Adds what the archetype gives, and checks what the keys name.
    fn finish(&mut self) -> Option<()> {
        // The tree also counts the keys of the entity and of the scene.
        (self.decoder.items + 16 < Limit::Values.get()).then_some(())?;
        if !self.has_keys {
            return Some(());
        }
        let keys = std::mem::take(&mut self.keys);
        match self.member {
            Some(member) => self.bases.add_rest(member, &keys.remove, self.columns)?,
            None => (keys.remove.is_empty() && keys.remove_children.is_empty()).then_some(())?,
        }
        keys.disabled_components.iter().all(|name| self.columns.has(name)).then_some(())?;
        if let Some((id, member)) = self.entity.id.zip(self.member) {
            self.bases.remember(id, member, &keys.remove_children);
        }
        self.entity.optional = keys.boxed();
        Some(())
    }
}
