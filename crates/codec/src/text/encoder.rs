//! Live values as text: just what `write_inline` has for plain ones.

use crate::live::{
    room,
    write::{Entries, Ids, id_of, sorted},
};
use muster_core::{
    __private::{
        Form, Keyed, Medium, Peek, Plan, RecordPlan, Spelling, VariantPlan, is_identifier,
        write_variant_name,
    },
    Leaf, TypeInfo, Value,
};
use muster_syntax::{
    Dialect, ESCAPE_KEY, TOML_DEPTH, is_bare_key, write_colon, write_inline, write_key,
    write_plain_key, write_text,
};
use std::any::Any;

/// After `None`, a part of the value may have been written.
pub(super) struct TextEncoder<'a> {
    out: &'a mut String,
    dialect: Dialect,
    /// Only JSON leaves out the spaces inside a value.
    is_tight: bool,
    ids: &'a dyn Ids,
    room: usize,
}

impl<'a> TextEncoder<'a> {
    /// For a field of a component, or an element of such a field.
    #[inline]
    pub fn new(out: &'a mut String, dialect: Dialect, compact: bool, ids: &'a dyn Ids) -> Self {
        // A type opens at most two brackets.
        let room = if dialect == Dialect::Toml {
            (room() - 2).min(TOML_DEPTH / 2 - 2)
        } else {
            room() - 2
        };
        Self { out, dialect, is_tight: compact && dialect == Dialect::Json, ids, room }
    }

    #[inline]
    fn is_ron(&self) -> bool {
        self.dialect == Dialect::Ron
    }

    #[inline(always)]
    fn comma(&mut self, index: usize) {
        if index > 0 {
            if self.is_tight { self.out.push(',') } else { self.out.push_str(", ") }
        }
    }

    #[inline(always)]
    fn colon(&mut self) {
        write_colon(self.out, self.dialect, self.is_tight);
    }

    fn plain(&mut self, value: &Value) {
        write_inline(self.out, value, self.dialect, self.is_tight);
    }

    #[inline(always)]
    fn float(&mut self, x: f32) {
        // Most scales, colours and rotations have a 0 or a 1.
        if x.to_bits() == 0 {
            self.out.push_str("0.0")
        } else if x == 1.0 {
            self.out.push_str("1.0")
        } else if x.is_finite() {
            self.out.push_str(zmij::Buffer::new().format_finite(x))
        } else {
            self.plain(&x.into())
        }
    }

    /// Any format can spell an `i64` as it is.
    #[inline]
    fn integer(&mut self, n: i128) {
        match i64::try_from(n) {
            Ok(digit @ 0..10) => self.out.push(char::from(b'0' + digit as u8)),
            Ok(n) => self.out.push_str(itoa::Buffer::new().format(n)),
            Err(_) => self.plain(&n.into()),
        }
    }

    fn none(&self) -> &'static str {
        match self.dialect {
            Dialect::Ron => "None",
            Dialect::Json => "null",
            Dialect::Toml => r#"{"$ron" = "None"}"#,
        }
    }

    #[inline(always)]
    pub fn put(&mut self, ty: &'static TypeInfo, value: Peek<'_>) -> Option<()> {
        match value {
            Peek::F32(&x) => self.float(x),
            Peek::Bool(true) => self.out.push_str("true"),
            Peek::Bool(false) => self.out.push_str("false"),
            Peek::Text(text) => write_text(self.out, text, self.dialect),
            Peek::Other(any) => return self.put_any(ty.plan(), any),
            _ => match value.floats() {
                Some(axes) => self.axes(axes),
                None => self.integer(value.integer()?),
            },
        }
        Some(())
    }

    fn axes(&mut self, axes: &[f32]) {
        self.out.push(if self.is_ron() { '(' } else { '[' });
        for (index, &x) in axes.iter().enumerate() {
            self.comma(index);
            self.float(x);
        }
        self.out.push(if self.is_ron() { ')' } else { ']' });
    }

    pub fn put_any(&mut self, plan: &'static Plan, any: &dyn Any) -> Option<()> {
        self.room = self.room.checked_sub(1)?;
        match &plan.form {
            Form::Leaf(Leaf::Entity) => match id_of(plan, any, self.ids)? {
                Some(id) => self.integer(id.to_bits().into()),
                None => self.out.push_str(self.none()),
            },
            Form::Leaf(_) => self.plain(&plan.leaf(any)?),
            Form::Record(record) => self.record(record, any)?,
            Form::Enum(variants) => self.variant(&variants[plan.variant_of(any)?], any)?,
            Form::Option(option) => match option.peek(any, 0) {
                Some(content) => self.some(option.element().info, content)?,
                None => self.out.push_str(self.none()),
            },
            Form::Boxed(boxed) => self.put(boxed.element().info, boxed.peek(any, 0)?)?,
            Form::Stored(proxy) => proxy.lend(any, |stored| self.put(proxy.stored, stored))?,
            Form::List(list) => {
                self.out.push('[');
                for index in 0..list.count(any) {
                    self.comma(index);
                    self.put(list.element().info, list.peek(any, index)?)?;
                }
                self.out.push(']');
            }
            Form::Keyed(keyed) => self.keyed(keyed, any)?,
        }
        self.room += 1;
        Some(())
    }

    fn some(&mut self, ty: &'static TypeInfo, content: Peek<'_>) -> Option<()> {
        if self.is_ron() {
            self.out.push_str("Some(");
            return self.put(ty, content).map(|()| self.out.push(')'));
        }
        let start = self.out.len();
        self.put(ty, content)?;
        let written = &self.out[start..];
        // Bare, these would read as the option itself.
        if written == self.none() {
            self.out.truncate(start);
            self.plain(&Value::Option(Some(Box::new(Value::Option(None)))));
        } else if written.starts_with("{\"Some\"") || written.starts_with("{Some ") {
            return None;
        }
        Some(())
    }

    /// Whether RON needs `{"name": value}` for these fields.
    #[inline]
    pub fn has_odd_names(record: &RecordPlan) -> bool {
        record.spelling == Spelling::ByOddName
            && !record.saved.iter().all(|field| is_identifier(field.name))
    }

    fn record(&mut self, record: &RecordPlan, any: &dyn Any) -> Option<()> {
        let (is_ron, is_odd) = (self.is_ron(), Self::has_odd_names(record));
        let brackets = match record.spelling {
            _ if is_ron && !is_odd => Some(['(', ')']),
            Spelling::ByPosition => (record.saved.len() > 1).then_some(['[', ']']),
            Spelling::ByName | Spelling::ByOddName => Some(['{', '}']),
        };
        if let Some([open, _]) = brackets {
            self.out.push(open);
        }
        for (index, field) in record.saved.iter().enumerate() {
            self.comma(index);
            match record.spelling {
                Spelling::ByPosition => {}
                Spelling::ByName => self.plain_key(field.name),
                Spelling::ByOddName if is_ron && is_odd => self.quoted_key(field.name),
                Spelling::ByOddName => write_key(self.out, field.name, self.dialect, self.is_tight),
            }
            field.lend(
                any,
                #[inline(always)]
                |value| self.put(field.ty, value),
            )?;
        }
        if let Some([_, close]) = brackets {
            self.out.push(close);
        }
        Some(())
    }

    /// A name that needs no escape in any format.
    #[inline(always)]
    fn plain_key(&mut self, name: &str) {
        write_plain_key(self.out, name, self.dialect, self.is_tight);
    }

    fn quoted_key(&mut self, name: &str) {
        write_text(self.out, name, self.dialect);
        self.colon();
    }

    fn variant(&mut self, variant: &VariantPlan, any: &dyn Any) -> Option<()> {
        let VariantPlan { name, record, .. } = variant;
        if self.is_ron() && !Self::has_odd_names(record) {
            write_variant_name(self.out, name);
            return if record.saved.is_empty() { Some(()) } else { self.record(record, any) };
        }
        if record.saved.is_empty() {
            write_text(self.out, name, self.dialect);
            return Some(());
        }
        self.out.push('{');
        if self.is_ron() {
            self.quoted_key(name)
        } else {
            write_key(self.out, name, self.dialect, self.is_tight)
        }
        self.record(record, any).map(|()| self.out.push('}'))
    }

    fn keyed(&mut self, keyed: &Keyed, any: &dyn Any) -> Option<()> {
        let (mut entries, key_type) = (Entries::new(), keyed.key().info);
        sorted(&mut entries, keyed, any, Medium::File, self.ids)?;
        let value_type = keyed.value().map(|plan| plan.info);
        let is_object =
            value_type.is_some() && (self.is_ron() || self.are_text(key_type, &entries)?);
        self.out.push(if is_object { '{' } else { '[' });
        for (index, &(key, value)) in entries.iter().enumerate() {
            self.comma(index);
            match value_type {
                None => self.put(key_type, key)?,
                Some(value_type) if is_object => {
                    self.key(key_type, key)?;
                    self.put(value_type, value)?;
                }
                Some(value_type) => {
                    self.out.push('[');
                    self.put(key_type, key)?;
                    self.comma(1);
                    self.put(value_type, value)?;
                    self.out.push(']');
                }
            }
        }
        self.out.push(if is_object { '}' } else { ']' });
        Some(())
    }

    /// Whether the keys can be those of a JSON object.
    fn are_text(&mut self, ty: &'static TypeInfo, entries: &Entries<'_>) -> Option<bool> {
        for &(key, _) in entries {
            let is_alone = entries.len() == 1;
            let is_text = if let Peek::Text(text) = key {
                !(is_alone && text == ESCAPE_KEY)
            } else {
                let start = self.out.len();
                self.put(ty, key)?;
                let text =
                    self.out[start..].strip_prefix('"').and_then(|text| text.strip_suffix('"'));
                let is_text = text.is_some_and(|text| !(is_alone && text == ESCAPE_KEY));
                self.out.truncate(start);
                is_text
            };
            if !is_text {
                return Some(false);
            }
        }
        Some(true)
    }

    /// TOML's keys go without quotes where they can.
    fn key(&mut self, ty: &'static TypeInfo, key: Peek<'_>) -> Option<()> {
        let start = self.out.len();
        self.put(ty, key)?;
        if self.dialect == Dialect::Toml && is_bare_key(&self.out[start + 1..self.out.len() - 1]) {
            self.out.pop();
            self.out.remove(start);
        }
        self.colon();
        Some(())
    }
}
