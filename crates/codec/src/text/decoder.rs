//! How RON, JSON and TOML spell each kind of value, for reading it in place.

use super::scanner::Scanner;
use crate::{
    intake::references::References,
    live::{
        read::{Decoder, Holder},
        room,
    },
};

use muster_core::{
    __private::{Form, Medium, Plan, RecordPlan, Spelling, VariantPlan},
    EntityId, Leaf, Value,
};
use muster_syntax::{Dialect, ESCAPE_KEY, parse_duration};
use std::{borrow::Cow, str::FromStr};

pub(super) struct TextDecoder<'a, 'r> {
    pub scanner: Scanner<'a>,
    pub references: &'r mut References,
    /// The items that the tree would have had, for the limit on those.
    pub items: usize,
    /// The values are overrides, in which `{"Append": …}` is an edit.
    pub is_placed: bool,

    /// The next value is a key in TOML, and so text even without quotes.
    is_bare_key: bool,
    /// How many numbers had no point.
    wholes: usize,
}

/// A bracket that is open.
pub(super) struct Items {
    closer: u8,
    count: usize,
    entries: Option<Entries>,
    /// Where it opened, and the decoder's `wholes` then.
    start: (usize, usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Entries {
    /// `{key: value}`.
    Keyed,
    /// `[[key, value]]`.
    Paired,
}

impl<'a, 'r> TextDecoder<'a, 'r> {
    pub fn new(scanner: Scanner<'a>, references: &'r mut References) -> Self {
        Self { scanner, references, items: 0, is_placed: false, is_bare_key: false, wholes: 0 }
    }

    #[inline]
    fn opened(&self, closer: u8, entries: Option<Entries>) -> Items {
        Items { closer, count: 0, entries, start: (self.scanner.at, self.wholes) }
    }

    #[inline]
    fn string(&mut self) -> Option<Cow<'a, str>> {
        if std::mem::take(&mut self.is_bare_key) {
            self.scanner.name()
        } else {
            self.scanner.string()
        }
    }

    /// Passes over `None`, `null` or TOML's spelling of those, if one comes next.
    #[inline]
    pub fn eat_none(&mut self) -> bool {
        match (self.scanner.peek(), self.scanner.is_toml()) {
            (b'N', false) => self.scanner.eat_word("None"),
            (b'n', false) => self.scanner.eat_word("null"),
            (b'{', true) => {
                self.attempt(|this| this.escaped().filter(|ron| ron == "None")).is_some()
            }
            _ => false,
        }
    }

    /// Goes back to where it was if `read` fails.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.scanner.at;
        read(self).or_else(|| {
            self.scanner.at = start;
            None
        })
    }

    /// `{ key =`, or `{"key":`.
    fn open_wrapper(&mut self, key: &str) -> Option<()> {
        self.scanner.eat(b'{')?;
        self.scanner.peek();
        (self.scanner.key()? == key).then_some(())
    }

    /// The end of a bracket that holds one item.
    #[inline]
    fn close(&mut self, closer: u8) -> Option<()> {
        self.items += 1;
        (!self.scanner.another(false, closer)?).then_some(())
    }

    /// The RON text of a value that TOML cannot hold.
    fn escaped(&mut self) -> Option<Cow<'a, str>> {
        self.open_wrapper(ESCAPE_KEY)?;
        self.scanner.string().filter(|_| self.close(b'}').is_some())
    }

    #[inline]
    pub fn whole<N: FromStr>(&mut self) -> Option<N> {
        self.wholes += 1;
        if self.scanner.peek() == b'{' && self.scanner.is_toml() {
            return self.escaped()?.parse().ok();
        }
        self.scanner.whole()?.parse().ok()
    }

    /// A float, unless its type would round it to zero or to infinity.
    #[inline(never)]
    fn real<F: FromStr + Into<f64> + Copy>(&mut self) -> Option<F> {
        if !matches!(
            (self.scanner.peek(), self.scanner.rest()),
            (b'0'..=b'9', _) | (b'-', [_, b'0'..=b'9', ..])
        ) {
            return self.not_finite()?.parse().ok();
        }
        let (digits, has_point) = self.scanner.decimal()?;
        self.wholes += usize::from(!has_point);
        let number: F = digits.parse().ok()?;
        let is_zero = || !digits.bytes().any(|byte| matches!(byte, b'1'..=b'9'));
        (number.into().is_finite() && (number.into() != 0.0 || is_zero())).then_some(number)
    }

    #[cold]
    fn not_finite(&mut self) -> Option<&'static str> {
        let mut names = ["inf", "-inf", "NaN"].into_iter();
        self.wholes += 1;
        if self.scanner.peek() == b'"' {
            let text = self.scanner.string()?;
            return names.find(|name| text == *name);
        }
        names
            .find(|name| !(*name == "NaN" && self.scanner.is_toml()) && self.scanner.eat_word(name))
    }

    #[inline]
    fn by_position(
        &mut self,
        count: usize,
        mut field: impl FnMut(&mut Self, usize) -> Option<()>,
    ) -> Option<()> {
        // JSON writes a tuple of one without its brackets.
        if count == 1 && self.scanner.dialect != Dialect::Ron {
            return (self.scanner.peek() != b'(').then(|| field(self, 0))?;
        }
        let closer = self.scanner.open_items().filter(|&closer| closer == b')' || count > 1)?;
        let mut items = self.opened(closer, None);
        for index in 0..count {
            self.more(&mut items)?.then(|| field(self, index))??;
        }
        (!self.more(&mut items)?).then_some(())
    }

    /// The place of the field whose key comes next. It is mostly the one that is `expected`.
    #[inline(always)]
    fn field(&mut self, record: &RecordPlan, expected: usize) -> Option<usize> {
        self.items += 1;
        let expected = record.saved.get(expected).map(|field| (expected, field.name));
        match expected {
            Some((index, name)) if self.scanner.eat_key(name) => Some(index),
            _ => {
                let key = self.scanner.key()?;
                let expected = expected.filter(|(_, name)| key == *name).map(|(index, _)| index);
                expected.or_else(|| record.saved.iter().position(|field| field.name == key))
            }
        }
    }

    #[inline]
    fn by_name(
        &mut self,
        record: &RecordPlan,
        mut field: impl FnMut(&mut Self, usize) -> Option<()>,
    ) -> Option<()> {
        let (closer, mut next) = (self.scanner.open_fields()?, 0);
        while self.scanner.another(next == 0, closer)? {
            let index = self.field(record, next)?;
            field(self, index)?;
            next = index + 1;
        }
        Some(())
    }

    /// Whether a vector is given by the names of its axes.
    #[inline(always)]
    fn has_named_axes(&mut self) -> bool {
        let (opener, start) = (self.scanner.peek(), self.scanner.at);
        self.scanner.at += 1;
        let is_named =
            opener == b'{' || opener == b'(' && matches!(self.scanner.peek(), b'w'..=b'z');
        self.scanner.at = start;
        is_named
    }

    /// `(1,5, 2)` gets a warning, as it was more likely typed for two numbers.
    #[inline]
    fn has_doubtful_commas(
        &self,
        closer: u8,
        count: usize,
        (start, wholes): (usize, usize),
    ) -> bool {
        if closer != b')' || count < 3 || self.wholes - wholes < count {
            return false;
        }
        let inside = &self.scanner.text.as_bytes()[start..self.scanner.at];
        let is_gap = |byte: &u8| byte.is_ascii_whitespace() || *byte == b'/';
        inside.iter().any(is_gap)
            && inside.windows(2).any(|pair| pair[0] == b',' && !is_gap(&pair[1]))
    }
}

impl Decoder for TextDecoder<'_, '_> {
    const IS_COMPLETE: bool = false;
    type Items = Items;

    #[inline]
    fn medium(&self) -> Medium {
        Medium::File
    }

    #[inline]
    fn flag(&mut self) -> Option<bool> {
        match self.scanner.peek() {
            b't' => self.scanner.eat_word("true").then_some(true),
            _ => self.scanner.eat_word("false").then_some(false),
        }
    }

    #[inline(always)]
    fn float(&mut self) -> Option<f32> {
        self.scanner.peek();
        self.scanner.short_decimal().or_else(|| self.real())
    }

    fn integer(&mut self, is_signed: bool) -> Option<i128> {
        if is_signed {
            self.whole::<i64>().map(i128::from)
        } else {
            self.whole::<u64>().map(i128::from)
        }
    }

    fn text(&mut self) -> Option<String> {
        self.string().map(Cow::into_owned)
    }

    fn entity(&mut self) -> Option<Option<EntityId>> {
        if self.eat_none() {
            return Some(None);
        }
        let id = self.whole()?;
        Some(Some(self.references.found(id)))
    }

    fn leaf(&mut self, leaf: Leaf) -> Option<Value> {
        Some(match leaf {
            Leaf::Bool => self.flag()?.into(),
            Leaf::Integer { min: ..0, .. } => self.whole::<i128>()?.into(),
            Leaf::Integer { .. } => self.whole::<u128>()?.into(),
            Leaf::F32 => self.real::<f32>()?.into(),
            Leaf::F64 => self.real::<f64>()?.into(),
            Leaf::Char if !self.scanner.is_toml() && self.scanner.eat(b'\'').is_some() => {
                self.scanner.escaped(b'\'')?.parse::<char>().ok()?.into()
            }
            Leaf::Char => self.string()?.parse::<char>().ok()?.into(),
            Leaf::String | Leaf::Path => self.text()?.into(),
            Leaf::Duration => parse_duration(self.string()?.trim())?.into(),
            Leaf::Entity => Value::Entity(self.entity()?),
        })
    }

    fn axes(&mut self, axes: &mut [f32]) -> Option<bool> {
        if self.has_named_axes() {
            return Some(false);
        }
        let (closer, wholes) = (self.scanner.open_items()?, self.wholes);
        let start = self.scanner.at;
        for (index, axis) in axes.iter_mut().enumerate() {
            if index > 0 {
                self.scanner.eat(b',')?;
            }
            *axis = self.float()?;
        }
        self.items += axes.len();
        (!self.scanner.another(false, closer)?).then_some(())?;
        (!self.has_doubtful_commas(closer, axes.len(), (start, wholes))).then_some(true)
    }

    #[inline]
    fn fields(
        &mut self,
        record: &RecordPlan,
        holder: Holder,
        field: impl FnMut(&mut Self, usize) -> Option<()>,
    ) -> Option<()> {
        let is_positional = record.spelling == Spelling::ByPosition;
        match holder {
            Holder::Nothing => return Some(()),

            // `Item(…)`, as the `ron` crate writes a struct when it is asked to.
            Holder::Struct(name)
                if self.scanner.dialect == Dialect::Ron
                    && self.scanner.peek().is_ascii_uppercase() =>
            {
                (self.scanner.eat_word(name) && self.scanner.peek() == b'(').then_some(())?;
            }
            Holder::Struct(_) | Holder::Variant => {}
        }
        // The checker makes sure that one which is typed by its axes is a rotation.
        if matches!(holder, Holder::Struct("Quat" | "DQuat")) && self.has_named_axes() {
            return None;
        }
        let is_glam = || record.saved[0].name.starts_with('x');
        if is_positional && !(is_glam() && self.has_named_axes()) {
            self.by_position(record.saved.len(), field)
        } else {
            self.by_name(record, field)
        }
    }

    fn variant(
        &mut self,
        variants: &[VariantPlan],
        fields: impl FnOnce(&mut Self, usize, Holder) -> Option<()>,
    ) -> Option<()> {
        let find = |name: &str| variants.iter().position(|variant| variant.name == name);
        match self.scanner.peek() {
            first if first == b'"' || self.is_bare_key => {
                let index = find(&self.string()?)?;
                fields(self, index, Holder::Nothing)
            }
            b'{' => {
                self.scanner.at += 1;
                self.scanner.peek();
                let index = find(&self.scanner.key()?)?;
                fields(self, index, Holder::Variant)?;
                self.close(b'}')
            }
            // The checker reads a bare `null` as the variant `None`.
            _ if self.scanner.dialect != Dialect::Ron || self.scanner.eat_word("null") => None,
            _ => {
                let index = find(&self.scanner.name()?)?;
                let end = self.scanner.at;
                if self.scanner.peek() == b'(' {
                    return fields(self, index, Holder::Variant);
                }
                self.scanner.at = end;
                fields(self, index, Holder::Nothing)
            }
        }
    }

    fn option(&mut self, content: impl FnOnce(&mut Self, bool) -> Option<()>) -> Option<()> {
        if self.eat_none() {
            return content(self, false);
        }
        let closer = match self.scanner.peek() {
            b'S' if !self.scanner.is_toml() && self.scanner.eat_word("Some") => {
                self.scanner.eat(b'(').map(|()| Some(b')'))?
            }
            b'{' => self.attempt(|this| this.open_wrapper("Some")).map(|()| b'}'),
            // The checker takes these for `None`, with a warning.
            b'n' | b'N'
                if ["none", "NONE", "nil", "NULL", "Null"]
                    .iter()
                    .any(|word| self.scanner.eat_word(word)) =>
            {
                return None;
            }
            _ => None,
        };
        content(self, true)?;
        closer.map_or(Some(()), |closer| self.close(closer))
    }

    #[inline]
    fn open(&mut self, keys: Option<&'static Plan>) -> Option<(Items, usize)> {
        let Some(keys) = keys else {
            let closer = self.scanner.open_items()?;
            return Some((self.opened(closer, None), 0));
        };
        if self.scanner.eat(b'[').is_some() {
            return Some((self.opened(b']', Some(Entries::Paired)), 0));
        }
        let is_wrapper = |this: &mut Self, key| {
            let start = this.scanner.at;
            let is_wrapper = this.open_wrapper(key).is_some();
            this.scanner.at = start;
            is_wrapper
        };
        if self.is_placed
            && ["Append", "Remove", "Edit"].into_iter().any(|key| is_wrapper(self, key))
            || self.scanner.is_toml() && is_wrapper(self, ESCAPE_KEY)
        {
            return None;
        }
        self.scanner.eat(b'{')?;
        (is_spelt_as_text(keys) || !self.scanner.is_toml() || self.scanner.peek() == b'}')
            .then(|| (self.opened(b'}', Some(Entries::Keyed)), 0))
    }

    #[inline(always)]
    fn more(&mut self, items: &mut Items) -> Option<bool> {
        let is_first = items.count == 0;
        match items.entries {
            Some(Entries::Paired) if !is_first => self.close(b']')?,
            // `a: 1,5` has a decimal comma.
            Some(Entries::Keyed)
                if matches!(self.scanner.rest(), [b',', b'0'..=b'9' | b'.', ..]) =>
            {
                return None;
            }
            _ => {}
        }
        if !self.scanner.another(is_first, items.closer)? {
            return (!self.has_doubtful_commas(items.closer, items.count, items.start))
                .then_some(false);
        }
        (items.count, self.items) = (items.count + 1, self.items + 1);
        match items.entries {
            Some(Entries::Paired) => self.scanner.eat(b'[')?,
            Some(Entries::Keyed) => self.is_bare_key = self.scanner.is_toml(),
            None => {}
        }
        Some(true)
    }

    #[inline]
    fn after_key(&mut self, items: &mut Items) -> Option<()> {
        self.items += 1;
        if items.entries == Some(Entries::Paired) {
            self.scanner.eat(b',')
        } else {
            self.scanner.colon()
        }
    }
}

/// Whether TOML has a value of this type as text, and so can have it as a key.
fn is_spelt_as_text(plan: &Plan) -> bool {
    let inner = |plan: &&Plan| match &plan.form {
        Form::Option(inner) | Form::Boxed(inner) => Some(inner.element()),
        Form::Stored(proxy) => Some(proxy.stored.plan()),
        Form::Record(RecordPlan { saved, spelling: Spelling::ByPosition, .. })
            if saved.len() == 1 =>
        {
            Some(saved[0].ty.plan())
        }
        _ => None,
    };
    let innermost = std::iter::successors(Some(plan), inner).take(room()).last();
    innermost.is_some_and(|plan| {
        matches!(
            plan.form,
            Form::Leaf(Leaf::String | Leaf::Path | Leaf::Char | Leaf::Duration) | Form::Enum(_)
        )
    })
}
