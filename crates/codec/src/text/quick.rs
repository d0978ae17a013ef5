//! Reading an entity of a text scene straight into typed columns. It gives up at anything
//! that a save would not have written, and never reports: the general reader does that.

use crate::{
    columns::Columns,
    plan::{FieldKind, FieldPlan},
};
use muster_core::ValueMut;
use muster_model::QuickEntity;
use muster_syntax::Dialect;

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    /// Whether values are spelt as in JSON, which holds for TOML too.
    json: bool,
}

/// The entity that `text` starts with, and the length of its text.
pub fn read_text_entity(
    text: &str,
    dialect: Dialect,
    columns: &mut Columns<'_>,
) -> Option<(QuickEntity, usize)> {
    let read = entity(text, dialect, columns);
    let finished = columns.finish(read.map(|(id, parent, _)| (id, parent)));
    finished.zip(read.map(|(_, _, length)| length))
}

/// The entity's id, its parent's, and the length of its text.
fn entity(
    text: &str,
    dialect: Dialect,
    columns: &mut Columns<'_>,
) -> Option<(u64, Option<u64>, usize)> {
    if dialect == Dialect::Toml {
        return toml_entity(text, columns);
    }
    let json = dialect == Dialect::Json;
    let mut scanner = Scanner { text, at: 0, json };
    let [open, close] = if json { *b"{}" } else { *b"()" };
    scanner.eat(open)?;
    scanner.key("id")?;
    let id = scanner.token().parse().ok()?;
    scanner.eat(b',')?;
    scanner.key("parent")?;
    let parent = match (scanner.token(), json) {
        ("null", true) | ("None", false) => None,
        ("Some", false) => {
            scanner.eat(b'(')?;
            Some(scanner.token().parse().ok().filter(|_| scanner.eat(b')').is_some())?)
        }
        (digits, _) => Some(digits.parse().ok()?),
    };
    scanner.eat(b',')?;
    scanner.key("components")?;
    scanner.items(*b"{}", |scanner| {
        let index = columns.find(scanner.string()?)?;
        scanner.eat(b':')?;
        let (plan, mut component) = columns.push(index)?;
        // Fields may be missing, but are in order, so none is there twice.
        let mut fields = plan.fields.iter();
        scanner.items([open, close], |scanner| {
            let name = scanner.name()?;
            let field = fields.find(|field| field.info.name() == name)?;
            scanner.read(field, &mut component)
        })
    })?;
    scanner.eat(b',');
    scanner.eat(close).map(|()| (id, parent, scanner.at))
}

/// `text` is the entity's tables and nothing more.
fn toml_entity(text: &str, columns: &mut Columns<'_>) -> Option<(u64, Option<u64>, usize)> {
    let mut lines = text.lines().filter(|line| !line.is_empty()).peekable();
    lines.next_if_eq(&"[[entities]]")?;
    let mut number = |key: &str| {
        let digits = &lines.next_if(|line| line.starts_with(key))?[key.len()..];
        Some(
            digits
                .parse::<i64>()
                .ok()
                .filter(|_| is_toml(digits))
                .and_then(|id| id.try_into().ok()),
        )
    };
    let (id, parent) =
        (number("id = ")??, number("parent = ").map_or(Some(None), |id| id.map(Some))?);
    while let Some(header) = lines.next() {
        let key = header.strip_prefix("[entities.components.")?.strip_suffix(']')?;
        let quoted = key.strip_prefix('"').and_then(|key| key.strip_suffix('"'));
        let index =
            columns.find(quoted.or((key.is_ascii() && !key.contains('@')).then_some(key))?)?;
        let (plan, mut component) = columns.push(index)?;
        let mut fields = plan.fields.iter();
        while let Some(line) = lines.next_if(|line| !line.starts_with('[')) {
            let (name, text) =
                line.split_once(" = ").filter(|(name, value)| name.is_ascii() && is_toml(value))?;
            let mut scanner = Scanner { text, at: 0, json: true };
            scanner.read(fields.find(|field| field.info.name() == name)?, &mut component)?;
            scanner.rest().is_empty().then_some(())?;
        }
    }
    Some((id, parent, text.len()))
}

/// Rust reads `1.`, `.5` and `01`, which TOML does not.
fn is_toml(value: &str) -> bool {
    let is_number = |word: &str| {
        let digits = word.strip_prefix('-').unwrap_or(word).as_bytes();
        let after_point = digits.iter().skip_while(|&&byte| byte != b'.').take(2).last();
        matches!(digits, [b'0'] | [b'0', b'.', ..] | [b'1'..=b'9', ..])
            && after_point.is_none_or(u8::is_ascii_digit)
    };
    match value.starts_with(['"', 't', 'f']) {
        true => !value.contains(['\x7f', '\r']),
        false => value
            .trim_matches(['[', ']'])
            .split(',')
            .map(|word| word.trim_matches(' '))
            .all(is_number),
    }
}

impl<'a> Scanner<'a> {
    #[inline]
    fn rest(&mut self) -> &'a [u8] {
        let bytes = self.text.as_bytes();
        while matches!(bytes.get(self.at), Some(b' ' | b'\n' | b'\r' | b'\t')) {
            self.at += 1;
        }
        &bytes[self.at..]
    }

    #[inline]
    fn eat(&mut self, mark: u8) -> Option<()> {
        (self.rest().first() == Some(&mark)).then(|| self.at += 1)
    }

    /// A number or a bare name.
    #[inline]
    fn token(&mut self) -> &'a str {
        let length = self.rest().iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'.' | b'-' | b'+' | b'_')).count();
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    /// Text with no escape in it.
    #[inline]
    fn string(&mut self) -> Option<&'a str> {
        self.eat(b'"')?;
        let (start, rest) = (self.at, &self.text.as_bytes()[self.at..]);
        let length = rest
            .iter()
            .position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))
            .filter(|&end| rest[end] == b'"')?;
        self.at += length + 1;
        Some(&self.text[start..start + length])
    }

    #[inline]
    fn word(&mut self) -> Option<&'a str> {
        if self.json { self.string() } else { Some(self.token()) }
    }

    #[inline]
    fn name(&mut self) -> Option<&'a str> {
        self.word().filter(|_| self.eat(b':').is_some())
    }

    fn key(&mut self, wanted: &str) -> Option<()> {
        (self.name()? == wanted).then_some(())
    }

    #[inline]
    fn items(
        &mut self,
        [open, close]: [u8; 2],
        mut item: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.eat(open)?;
        while self.eat(close).is_none() {
            item(self)?;
            if self.eat(b',').is_none() {
                return self.eat(close);
            }
        }
        Some(())
    }

    /// One with a point or an exponent: `1,5` must get its message.
    #[inline]
    fn float(&mut self) -> Option<f32> {
        let digits = self.token();
        let x: f32 = digits.parse().ok()?;
        (x.is_finite()
            && (x != 0.0 || matches!(digits, "0.0" | "-0.0"))
            && digits.bytes().any(|byte| matches!(byte, b'.' | b'e')))
        .then_some(x)
    }

    #[inline]
    fn read(&mut self, field: &FieldPlan, component: &mut ValueMut<'_>) -> Option<()> {
        match &field.kind {
            &FieldKind::Floats(wanted) => {
                let (mut all, mut count) = ([0.0; 4], 0);
                let mut float = |scanner: &mut Self| {
                    (*all.get_mut(count)?, count) = (scanner.float()?, count + 1);
                    Some(())
                };
                if wanted == 1 {
                    float(self)
                } else {
                    self.items(if self.json { *b"[]" } else { *b"()" }, float)
                }?;
                (count == wanted).then(|| field.set_floats(component, &all, count))?
            }
            FieldKind::Bool => field.set_bool(component, self.token().parse().ok()?),
            FieldKind::Text => field.set_text(component, self.string()?),
            FieldKind::Integer(_) => field.set_integer(component, self.token().parse().ok()?),
            FieldKind::Choice(all) => {
                let (name, mut variants) = (self.word()?, field.info.type_info().variants().iter());
                field.set_choice(
                    component,
                    &all[variants.position(|variant| variant.name() == name)?],
                )
            }
            FieldKind::Other => None,
        }
    }
}
