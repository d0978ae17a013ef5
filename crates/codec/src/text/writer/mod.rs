//! The layout of a text scene: a line for each field, so that diffs stay small.

mod heads;

use super::encoder::TextEncoder;
use crate::{
    live::write::{Entries, Ids, sorted},
    writer::{LiveComponent, SceneWriter, check},
};
use muster_core::{
    __private::{Form, Medium, Peek, Plan, RecordPlan, Spelling, is_identifier},
    TypeInfo, Value, ValueRef,
};
use muster_model::{EntityHeader, IdNames, SceneHead, StoredComponent, component_key};
use muster_syntax::{
    Dialect, Limit, TOML_END, TOML_START, TokenKind, tokens, write_inline, write_key, write_name,
    write_plain_key, write_text,
};
use std::sync::Arc;

pub struct TextWriter {
    out: String,
    dialect: Dialect,
    compact: bool,
    depth: usize,
    /// Whether the innermost open bracket has no item yet.
    empty: bool,
    /// By component: the text that opens it, and that before each field, once they have been written.
    keys: Vec<Vec<Box<str>>>,
    /// The first entity that has more values than a load takes.
    oversized: Option<u64>,
    names: Arc<IdNames>,
}

impl TextWriter {
    pub fn new(dialect: Dialect, head: &SceneHead, compact: bool) -> Self {
        let mut writer = Self::fragment(dialect, compact && dialect != Dialect::Toml);
        writer.names = Arc::new(head.names.clone());
        writer.out.extend((dialect == Dialect::Toml).then_some(TOML_START));
        writer.open(if dialect == Dialect::Ron { "Scene(" } else { "{" });
        writer.scene_head(head);
        if dialect != Dialect::Toml {
            writer.key("entities");
            writer.open("[");
        }
        writer.empty = true;
        writer
    }

    fn fragment(dialect: Dialect, compact: bool) -> Self {
        Self {
            out: String::new(),
            dialect,
            compact,
            depth: 0,
            empty: true,
            keys: Vec::new(),
            oversized: None,
            names: Arc::default(),
        }
    }

    /// Writes one entity as compact RON, for a binary file.
    pub fn of_one_entity(names: &Arc<IdNames>) -> Self {
        Self { names: Arc::clone(names), ..Self::fragment(Dialect::Ron, true) }
    }

    pub fn text(&self) -> &str {
        &self.out
    }

    #[inline(always)]
    fn open(&mut self, bracket: &str) {
        if self.dialect != Dialect::Toml {
            self.out.push_str(bracket);
            (self.depth, self.empty) = (self.depth + 1, true);
        }
    }

    #[inline]
    fn new_line(&mut self) {
        const SPACES: &str = "\n                                ";
        if !self.compact {
            self.out.push_str(
                &SPACES[..1 + self.depth * if self.dialect == Dialect::Ron { 4 } else { 2 }],
            );
        }
    }

    #[inline]
    fn item(&mut self) {
        if !std::mem::take(&mut self.empty) && self.dialect != Dialect::Toml {
            self.out.push(',');
        }
        if !self.out.is_empty() {
            self.new_line();
        }
    }

    #[inline(always)]
    fn close(&mut self, bracket: char) {
        if self.dialect == Dialect::Toml {
            return;
        }
        self.depth -= 1;
        if !std::mem::take(&mut self.empty) {
            if self.dialect == Dialect::Ron && !self.compact {
                self.out.push(',');
            }
            self.new_line();
        }
        self.out.push(bracket);
    }

    fn open_struct(&mut self) {
        self.open(if self.dialect == Dialect::Ron { "(" } else { "{" });
    }

    #[inline]
    fn close_struct(&mut self) {
        self.close(if self.dialect == Dialect::Ron { ')' } else { '}' });
    }

    #[inline]
    fn key(&mut self, name: &str) {
        self.item();
        write_key(&mut self.out, name, self.dialect, self.compact);
    }

    /// A key that needs no escape in any format.
    #[inline(always)]
    fn plain_key(&mut self, name: &str) {
        self.item();
        write_plain_key(&mut self.out, name, self.dialect, self.compact);
    }

    fn plain(&mut self, name: &str, value: &Value) {
        self.key(name);
        self.value(value);
    }

    /// On one line, except that a list of structs has a line for each.
    fn value(&mut self, value: &Value) {
        let (Value::List(items), false) = (value, self.compact) else {
            return write_inline(&mut self.out, value, self.dialect, self.compact);
        };
        if !items.iter().any(|item| matches!(item, Value::Struct(_) | Value::Map(_))) {
            return write_inline(&mut self.out, value, self.dialect, self.compact);
        }
        self.in_lines(items, |writer, item| {
            write_inline(&mut writer.out, item, writer.dialect, false);
            Some(())
        });
    }

    fn in_lines<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T) -> Option<()>,
    ) -> Option<()> {
        let toml = self.dialect == Dialect::Toml;
        self.open("[");
        self.out.push_str(if toml { "[" } else { "" });
        for item in items {
            self.item();
            self.out.push_str(if toml { "  " } else { "" });
            write(self, item)?;
            self.out.push_str(if toml { "," } else { "" });
        }
        self.out.push_str(if toml { "\n]" } else { "" });
        self.close(']');
        Some(())
    }

    #[inline]
    fn encoder<'a>(&'a mut self, ids: &'a dyn Ids) -> TextEncoder<'a> {
        TextEncoder::new(&mut self.out, self.dialect, self.compact, ids)
    }

    /// As [`value`](Self::value), for a live field.
    #[inline(always)]
    fn live_field(&mut self, ty: &'static TypeInfo, value: Peek<'_>, ids: &dyn Ids) -> Option<()> {
        match value {
            Peek::Other(any) if !self.compact => self.live_in_lines(ty.plan(), any, ids),
            _ => self.encoder(ids).put(ty, value),
        }
    }

    fn live_in_lines(
        &mut self,
        plan: &'static Plan,
        any: &dyn std::any::Any,
        ids: &dyn Ids,
    ) -> Option<()> {
        match &plan.form {
            Form::Boxed(boxed) => {
                return self.live_field(boxed.element().info, boxed.peek(any, 0)?, ids);
            }
            Form::Stored(proxy) => {
                return proxy.lend(any, |stored| self.live_field(proxy.stored, stored, ids));
            }
            Form::List(list) if takes_a_line(list.element()) && list.count(any) > 0 => {
                return self.in_lines(0..list.count(any), |writer, index| {
                    writer.encoder(ids).put(list.element().info, list.peek(any, index)?)
                });
            }
            Form::Keyed(set) if set.value().is_none() && takes_a_line(set.key()) => {
                let mut entries = Entries::new();
                sorted(&mut entries, set, any, Medium::File, ids)?;
                if !entries.is_empty() {
                    return self.in_lines(entries, |writer, (key, _)| {
                        writer.encoder(ids).put(set.key().info, key)
                    });
                }
            }
            _ => {}
        }
        self.encoder(ids).put_any(plan, any)
    }

    /// What comes after the comma.
    fn open_component(&mut self, key: &str) {
        if self.dialect == Dialect::Toml {
            self.out.push_str("\n\n[entities.components.");
            write_name(&mut self.out, key, Dialect::Toml);
            return self.out.push(']');
        }
        self.component_key(key);
        self.open_struct();
    }

    fn component_key(&mut self, key: &str) {
        if self.dialect == Dialect::Toml {
            self.out.push_str("components.");
            return write_key(&mut self.out, key, Dialect::Toml, false);
        }
        write_text(&mut self.out, key, self.dialect);
        self.out.push_str(if self.compact { ":" } else { ": " });
    }

    /// The comma before a component. A TOML table has none.
    #[inline]
    fn before_table(&mut self) {
        if self.dialect != Dialect::Toml {
            self.item();
        }
    }

    /// Writes the text at a place of `keys`, which `write` makes the first time. Returns whether it
    /// was known, and so `write` was not called.
    #[inline(always)]
    fn known_key(&mut self, component: usize, place: usize, write: impl FnOnce(&mut Self)) -> bool {
        if let Some(key) = self.keys.get(component).and_then(|keys| keys.get(place)) {
            self.out.push_str(key);
            return true;
        }
        let start = self.out.len();
        write(self);
        self.keys.resize_with(self.keys.len().max(component + 1), Vec::new);
        self.keys[component].push(self.out[start..].into());
        false
    }

    fn live_component(
        &mut self,
        index: usize,
        component: ValueRef<'_>,
        ids: &dyn Ids,
    ) -> Option<()> {
        let (info, any) = (component.type_info(), component.any());
        let key = || component_key(info.name(), info.version());
        let Some(record) = lines_of_plan(info.plan()) else {
            self.item();
            self.known_key(index, 0, |writer| writer.component_key(&key()));
            return self.encoder(ids).put_any(info.plan(), any);
        };
        self.before_table();
        if self.known_key(index, 0, |writer| writer.open_component(&key())) {
            self.open("");
        }
        for (place, field) in (1..).zip(&record.saved) {
            self.known_key(index, place, |writer| writer.key(field.name));
            self.empty = false;
            field.lend(
                any,
                #[inline(always)]
                |value| self.live_field(field.ty, value, ids),
            )?;
        }
        self.close_struct();
        Some(())
    }

    fn stored_component(&mut self, component: &StoredComponent) {
        let component = &*self.with_names(component);
        let Some(fields) = self.lines_of(&component.value) else {
            self.item();
            self.component_key(&component.key);
            return self.value(&component.value);
        };
        self.before_table();
        self.open_component(&component.key);
        fields.into_iter().for_each(|(name, value)| self.plain(name, value));
        self.close_struct();
    }

    /// Writes an entity whose components `write` writes. `is_table` says which have a line for each field.
    #[inline]
    fn entity<C>(
        &mut self,
        header: &EntityHeader,
        components: &[C],
        is_table: impl Fn(&Self, &C) -> bool,
        write: impl Fn(&mut Self, &C) -> Option<()>,
    ) -> Option<()> {
        let start = self.out.len();
        if self.dialect == Dialect::Toml {
            self.out.push_str("\n\n[[entities]]");
            self.entity_head(header);
            // What is not a table must come before the first one.
            for tables in [false, true] {
                for component in components {
                    if is_table(self, component) == tables {
                        write(self, component)?;
                    }
                }
            }
        } else {
            self.item();
            self.open_struct();
            self.entity_head(header);
            self.plain_key("components");
            self.open("{");
            components.iter().try_for_each(|component| write(self, component))?;
            self.close('}');
            self.close_struct();
        }
        if self.out.len() - start > Limit::Values.get() {
            self.count_values(header.id, start);
        }
        Some(())
    }

    #[cold]
    fn count_values(&mut self, id: u64, start: usize) {
        let marks = tokens(&self.out, start)
            .filter(|(kind, _)| matches!(kind, TokenKind::Comma | TokenKind::Open(_)));
        if marks.count() > Limit::Values.get() {
            self.oversized.get_or_insert(id);
        }
    }

    /// The fields of a value that is written with a line for each.
    fn lines_of<'v>(&self, value: &'v Value) -> Option<Vec<(&'v str, &'v Value)>> {
        let fields: Vec<_> = match value {
            Value::Struct(fields) => fields.iter().map(|(name, value)| (&**name, value)).collect(),
            // Data that was kept from a JSON or TOML file.
            Value::Map(entries) if self.dialect != Dialect::Ron => entries
                .iter()
                .map(|(key, value)| Some((key.as_str()?, value)))
                .collect::<Option<_>>()?,
            _ => return None,
        };
        let mut seen = foldhash::HashSet::default();
        fields.iter().all(|field| is_identifier(field.0) && seen.insert(field.0)).then_some(fields)
    }
}

/// The fields of a component that is written with a line for each.
#[inline]
fn lines_of_plan(plan: &Plan) -> Option<&RecordPlan> {
    let Form::Record(record) = &plan.form else { return None };
    (record.spelling != Spelling::ByPosition && !TextEncoder::has_odd_names(record))
        .then_some(record)
}

/// Whether an element of this type is a struct or a map, and so has a line in a list.
fn takes_a_line(element: &Plan) -> bool {
    match &element.form {
        Form::Record(record) => record.spelling != Spelling::ByPosition,
        Form::Keyed(keyed) => keyed.value().is_some(),
        Form::Boxed(boxed) => takes_a_line(boxed.element()),
        Form::Stored(proxy) => takes_a_line(proxy.stored.plan()),
        Form::Leaf(_) | Form::Enum(_) | Form::Option(_) | Form::List(_) => false,
    }
}

impl SceneWriter for TextWriter {
    fn live(
        &mut self,
        header: &EntityHeader,
        components: &[LiveComponent<'_>],
        ids: &dyn Ids,
    ) -> Option<()> {
        let before = (self.out.len(), self.depth, self.empty);
        let written = self.entity(
            header,
            components,
            |_, (_, component)| lines_of_plan(component.type_info().plan()).is_some(),
            |writer, &(index, component)| writer.live_component(index, component, ids),
        );
        if written.is_none() {
            self.out.truncate(before.0);
            (_, self.depth, self.empty) = before;
        }
        written
    }

    fn stored(
        &mut self,
        header: &EntityHeader,
        components: &[StoredComponent],
    ) -> Result<(), String> {
        components.iter().try_for_each(check)?;
        self.entity(
            header,
            components,
            |writer, component| writer.lines_of(&component.value).is_some(),
            |writer, component| {
                writer.stored_component(component);
                Some(())
            },
        );
        Ok(())
    }

    fn oversized(&self) -> Option<u64> {
        self.oversized
    }

    fn finish(mut self: Box<Self>) -> Vec<u8> {
        if self.dialect == Dialect::Toml && self.empty {
            self.plain("entities", &Value::List(Vec::new()));
        }
        self.close(']');
        self.close_struct();
        if self.dialect == Dialect::Toml {
            self.out.extend(["\n\n", TOML_END]);
        }
        self.out.push('\n');
        self.out.into_bytes()
    }
}
