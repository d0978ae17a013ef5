//! An entity's TOML tables as one inline table, so that TOML is read as the other formats are.
//!
//! Values are copied unread. A table that is opened again later comes out as a key given twice,
//! which no plan takes.

use super::scanner::Scanner;
use muster_syntax::Dialect;
use smallvec::SmallVec;
use std::ops::Range;

pub(super) struct InlineTable {
    pub text: String,
    /// In order.
    origins: Vec<Origin>,
}

/// Where a piece of the inline text came from.
struct Origin {
    start: usize,
    source: Range<usize>,
    /// Otherwise it is the bracket of a table, and stands for all of `source`.
    is_copy: bool,
}

impl InlineTable {
    /// `text` starts with `[[entities]]`. `None` if it has anything but that entity's tables.
    pub fn of(text: &str) -> Option<Self> {
        let mut writer = Writer {
            scanner: Scanner { text, at: 0, dialect: Dialect::Toml },
            table: Self {
                text: String::with_capacity(text.len() + 64),
                origins: Vec::with_capacity(32),
            },
            open: SmallVec::new(),
            headed: 0,
            is_empty: true,
        };
        writer.lines().map(|()| writer.table)
    }

    /// The place in the source of a value of the inline text.
    pub fn source_of(&self, value: Range<usize>) -> Range<usize> {
        let after = self.origins.partition_point(|origin| origin.start <= value.start);
        match &self.origins[after.saturating_sub(1)] {
            Origin { start, source, is_copy: true } => {
                source.start + value.start - start..source.start + value.end - start
            }
            table => table.source.clone(),
        }
    }
}

/// The parts of a dotted key, as they are written.
type Key<'a> = SmallVec<[&'a str; 6]>;

struct Writer<'a> {
    scanner: Scanner<'a>,
    table: InlineTable,
    /// The open tables inside the entity, and whether each is an element of a list.
    open: SmallVec<[(&'a str, bool); 6]>,
    /// How many of those the last header named.
    headed: usize,
    /// Whether the innermost has no item yet.
    is_empty: bool,
}

impl<'a> Writer<'a> {
    fn lines(&mut self) -> Option<()> {
        self.scanner.rest().starts_with(b"[[entities]]").then_some(())?;
        self.scanner.at = "[[entities]]".len();
        self.bracket(0..self.scanner.at);
        loop {
            self.scanner.end_line()?;
            match self.scanner.peek() {
                b'[' => self.header()?,
                _ if self.scanner.rest().is_empty() => break,
                _ => self.key_and_value()?,
            }
        }
        self.close_to(0);
        self.table.text.push('}');
        Some(())
    }

    fn key(&mut self) -> Option<Key<'a>> {
        let mut parts = Key::new();
        while parts.is_empty() || self.scanner.eat_in_line(b'.').is_some() {
            self.scanner.peek_in_line();
            let start = self.scanner.at;
            self.scanner.name()?;
            parts.push(self.scanner.text.get(start..self.scanner.at)?);
        }
        Some(parts)
    }

    fn header(&mut self) -> Option<()> {
        let (start, is_element) = (self.scanner.at, self.scanner.rest().starts_with(b"[["));
        self.scanner.at += 1 + usize::from(is_element);
        let key = self.key()?;
        let ["entities", parents @ .., name] = &key[..] else { return None };
        self.scanner.eat_in_line(b']')?;
        if is_element {
            (self.scanner.byte() == b']').then(|| self.scanner.at += 1)?;
        }
        self.headed = parents.len() + 1;
        if is_element
            && self.shared(0, parents) == parents.len()
            && self.open.get(parents.len()) == Some(&(name, true))
        {
            self.close_to(self.headed);
            self.table.text.push_str("},");
        } else {
            self.enter(0, parents)?;
            self.item(name);
            self.table.text.extend(is_element.then_some('['));
            self.open.push((name, is_element));
        }
        self.bracket(start..self.scanner.at);
        Some(())
    }

    fn key_and_value(&mut self) -> Option<()> {
        let key = self.key()?;
        let (name, parents) = key.split_last()?;
        self.enter(self.headed, parents)?;
        self.item(name);
        self.scanner.colon()?;
        let start = self.scanner.at;
        self.skip_value()?;
        let source = start..self.scanner.at;
        self.table.origins.push(Origin {
            start: self.table.text.len(),
            source: source.clone(),
            is_copy: true,
        });
        self.table.text.push_str(self.scanner.text.get(source)?);
        Some(())
    }

    /// Passes to the end of the line on which all brackets are closed.
    fn skip_value(&mut self) -> Option<()> {
        let (scanner, mut depth) = (&mut self.scanner, 0_usize);
        while let Some(&byte) = scanner.rest().first() {
            match byte {
                b'\n' | b'\r' | b'#' | b',' if depth == 0 => break,
                b'#' => _ = scanner.peek(),
                b'"' | b'\'' => _ = scanner.string()?,
                b'[' | b'{' => (depth, scanner.at) = (depth + 1, scanner.at + 1),
                b']' | b'}' => (depth, scanner.at) = (depth.checked_sub(1)?, scanner.at + 1),
                _ => scanner.at += 1,
            }
        }
        (depth == 0).then_some(())
    }

    /// How many of `names` are open, after the first `from` tables.
    fn shared(&self, from: usize, names: &[&str]) -> usize {
        self.open[from..].iter().zip(names).take_while(|(open, name)| open.0 == **name).count()
    }

    /// Leaves open the first `from` tables, and inside them just `names`.
    fn enter(&mut self, from: usize, names: &[&'a str]) -> Option<()> {
        let shared = self.shared(from, names);
        self.close_to(from + shared);
        for &name in &names[shared..] {
            self.item(name);
            self.open.push((name, false));
            let start = self.scanner.text.as_bytes().element_offset(name.as_bytes().first()?)?;
            self.bracket(start..start + name.len());
        }
        Some(())
    }

    fn close_to(&mut self, depth: usize) {
        for (_, is_element) in self.open.drain(depth..).rev() {
            self.table.text.push_str(if is_element { "}]" } else { "}" });
            self.is_empty = false;
        }
    }

    fn item(&mut self, name: &str) {
        if !std::mem::take(&mut self.is_empty) {
            self.table.text.push_str(", ");
        }
        self.table.text.push_str(name);
        self.table.text.push('=');
    }

    fn bracket(&mut self, source: Range<usize>) {
        self.table.origins.push(Origin { start: self.table.text.len(), source, is_copy: false });
        self.table.text.push('{');
        self.is_empty = true;
    }
}
