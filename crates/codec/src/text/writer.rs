//! The layout of a text scene: a line for each field, so that diffs stay small.

use crate::{
    plan::Cell,
    writer::{ComponentData, SceneWriter},
};
use muster_core::{
    __private::{is_identifier, write_variant_name},
    Value,
};
use muster_model::{EntityHeader, SCENE_VERSION, check_storable};
use muster_syntax::{Dialect, write_inline, write_key, write_name, write_text};

pub struct TextWriter {
    out: String,
    dialect: Dialect,
    compact: bool,
    depth: usize,
    /// Whether the innermost open bracket has no item yet.
    empty: bool,
    /// By component and field: the text before the value, once that has been written.
    keys: Vec<Vec<Box<str>>>,
}

impl TextWriter {
    pub fn new(dialect: Dialect, compact: bool) -> Self {
        let mut writer = Self::fragment(dialect, compact && dialect != Dialect::Toml);
        writer.open(if dialect == Dialect::Ron { "Scene(" } else { "{" });
        writer.plain("version", &SCENE_VERSION.into());
        if dialect != Dialect::Toml {
            writer.key("entities");
            writer.open("[");
        }
        writer.empty = true;
        writer
    }

    fn fragment(dialect: Dialect, compact: bool) -> Self {
        Self { out: String::new(), dialect, compact, depth: 0, empty: true, keys: Vec::new() }
    }

    /// One entity as compact RON, for a binary file.
    pub fn entity_text(
        header: &EntityHeader,
        components: &[ComponentData<'_>],
    ) -> Result<String, String> {
        let mut writer = Self::fragment(Dialect::Ron, true);
        writer.entity(header, components).map(|()| writer.out)
    }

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

    fn close(&mut self, bracket: char) {
        if self.dialect == Dialect::Toml {
            return;
        }
        self.depth -= 1;
        if !std::mem::take(&mut self.empty) {
            self.out.extend((self.dialect == Dialect::Ron && !self.compact).then_some(','));
            self.new_line();
        }
        self.out.push(bracket);
    }

    fn open_struct(&mut self) {
        self.open(if self.dialect == Dialect::Ron { "(" } else { "{" });
    }

    fn close_struct(&mut self) {
        self.close(if self.dialect == Dialect::Ron { ')' } else { '}' });
    }

    #[inline]
    fn key(&mut self, name: &str) {
        self.item();
        write_key(&mut self.out, name, self.dialect, self.compact);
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
        let toml = self.dialect == Dialect::Toml;
        self.open("[");
        self.out.push_str(if toml { "[" } else { "" });
        for item in items {
            self.item();
            self.out.push_str(if toml { "  " } else { "" });
            write_inline(&mut self.out, item, self.dialect, false);
            self.out.push_str(if toml { "," } else { "" });
        }
        self.out.push_str(if toml { "\n]" } else { "" });
        self.close(']');
    }

    fn header(&mut self, header: &EntityHeader) {
        self.key("id");
        self.out.push_str(itoa::Buffer::new().format(header.id));
        match (header.parent, self.dialect) {
            (None, Dialect::Toml) => {}
            (None, dialect) => {
                self.key("parent");
                self.out.push_str(if dialect == Dialect::Ron { "None" } else { "null" });
            }
            (Some(parent), _) => {
                self.plain("parent", &Value::Option(Some(Box::new(parent.into()))))
            }
        }
        let Some(optional) = &header.optional else { return };
        for (key, name) in [("archetype", &optional.archetype), ("child", &optional.child)] {
            name.iter().for_each(|name| self.plain(key, &name.as_str().into()));
        }
        if optional.disabled {
            self.plain("disabled", &true.into());
        }
        for (key, names) in [
            ("remove", &optional.remove),
            ("remove_children", &optional.remove_children),
            ("disabled_components", &optional.disabled_components),
        ] {
            if !names.is_empty() {
                self.plain(
                    key,
                    &Value::List(names.iter().map(|name| name.as_str().into()).collect()),
                );
            }
        }
    }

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
        self.item();
        if self.dialect == Dialect::Toml {
            self.out.push_str("components.");
            return write_key(&mut self.out, key, Dialect::Toml, false);
        }
        write_text(&mut self.out, key, self.dialect);
        self.out.push_str(if self.compact { ":" } else { ": " });
    }

    #[inline]
    fn floats(&mut self, floats: &[f32]) {
        let [open, close] = if self.dialect == Dialect::Ron { ['(', ')'] } else { ['[', ']'] };
        for (index, &x) in floats.iter().enumerate() {
            match (index, floats.len()) {
                (_, 1) => {}
                (0, _) => self.out.push(open),
                _ if self.compact => self.out.push(','),
                _ => self.out.push_str(", "),
            }
            match x.is_finite() {
                true => self.out.push_str(zmij::Buffer::new().format_finite(x)),
                false => self.value(&x.into()),
            }
        }
        if floats.len() > 1 {
            self.out.push(close);
        }
    }

    fn component(&mut self, component: &ComponentData<'_>) -> Result<(), String> {
        match component {
            ComponentData::Live(plan, value) => {
                self.open_component(&plan.key);
                self.keys.resize_with(self.keys.len().max(plan.index + 1), Vec::new);
                for (index, field) in plan.fields.iter().enumerate() {
                    if let Some(key) = self.keys[plan.index].get(index) {
                        self.out.push_str(key);
                        self.empty = false;
                    } else {
                        let start = self.out.len();
                        self.key(field.info.name());
                        self.keys[plan.index].push(self.out[start..].into());
                    }
                    match field.get(*value) {
                        Some(Cell::Floats(floats)) => self.floats(floats),
                        Some(Cell::Bool(flag)) => {
                            self.out.push_str(if flag { "true" } else { "false" })
                        }
                        Some(Cell::Text(text)) => write_text(&mut self.out, text, self.dialect),
                        Some(Cell::Choice(index)) => {
                            match (field.info.type_info().variants()[index].name(), self.dialect) {
                                (name, Dialect::Ron) => write_variant_name(&mut self.out, name),
                                (name, dialect) => write_text(&mut self.out, name, dialect),
                            }
                        }
                        // Any format can spell these as they are.
                        Some(Cell::Integer(n)) if let Ok(n) = i32::try_from(n) => {
                            self.out.push_str(itoa::Buffer::new().format(n))
                        }
                        _ => self.value(&field.value(*value)?),
                    }
                }
            }
            ComponentData::Stored(stored) => {
                check_storable(&stored.value).map_err(|why| format!("`{}`: {why}", stored.key))?;
                let Some(fields) = self.lines_of(&stored.value) else {
                    self.component_key(&stored.key);
                    self.value(&stored.value);
                    return Ok(());
                };
                self.open_component(&stored.key);
                fields.into_iter().for_each(|(name, value)| self.plain(name, value));
            }
        }
        self.close_struct();
        Ok(())
    }

    /// The fields of a value that is written with a line for each.
    fn lines_of<'v>(&self, value: &'v Value) -> Option<Vec<(&'v str, &'v Value)>> {
        let fields: Vec<_> = match value {
            Value::Struct(fields) => fields.iter().map(|(name, value)| (&**name, value)).collect(),
            // ComponentData that was kept from a JSON or TOML file.
            Value::Map(entries) if self.dialect != Dialect::Ron => entries
                .iter()
                .map(|(key, value)| Some((key.as_str()?, value)))
                .collect::<Option<_>>()?,
            _ => return None,
        };
        fields.iter().all(|field| is_identifier(field.0)).then_some(fields)
    }
}

impl SceneWriter for TextWriter {
    fn entity(
        &mut self,
        header: &EntityHeader,
        components: &[ComponentData<'_>],
    ) -> Result<(), String> {
        if self.dialect == Dialect::Toml {
            self.out.push_str("\n\n[[entities]]");
            self.header(header);
            // What is not a table must come before the first one.
            let (tables, lines): (Vec<_>, Vec<_>) = components.iter().partition(|data| !matches!(data, ComponentData::Stored(stored) if self.lines_of(&stored.value).is_none()));
            return lines
                .into_iter()
                .chain(tables)
                .try_for_each(|component| self.component(component));
        }
        self.item();
        self.open_struct();
        self.header(header);
        self.key("components");
        self.open("{");
        components.iter().try_for_each(|component| self.component(component))?;
        self.close('}');
        self.close_struct();
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Vec<u8> {
        if self.dialect == Dialect::Toml && self.empty {
            self.plain("entities", &Value::List(Vec::new()));
        }
        self.close(']');
        self.close_struct();
        self.out.push('\n');
        self.out.into_bytes()
    }
}
