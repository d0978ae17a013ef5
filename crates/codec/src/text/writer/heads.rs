//! What a text scene has before its entities, and what an entity has before its components.

use super::TextWriter;
use muster_core::Value;
use muster_model::{EntityHeader, SceneHead, StoredComponent, spell_names, spelt_id};
use muster_syntax::{Dialect, write_key};
use std::borrow::Cow;

impl TextWriter {
    /// The header comes first, so that it can be read without the rest.
    pub(super) fn scene_head(&mut self, head: &SceneHead) {
        self.plain("version", &head.version().into());
        head.header.iter().for_each(|header| self.plain("header", header));
        if self.dialect == Dialect::Toml {
            for resource in &head.resources {
                self.item();
                self.out.push_str("resources.");
                write_key(&mut self.out, &resource.key, Dialect::Toml, false);
                self.value(&self.with_names(resource).value);
            }
        } else if !head.resources.is_empty() {
            self.key("resources");
            self.open("{");
            head.resources.iter().for_each(|resource| self.stored_component(resource));
            self.close('}');
        }
    }

    /// The component with a name for each reference that has one.
    pub(super) fn with_names<'c>(
        &self,
        component: &'c StoredComponent,
    ) -> Cow<'c, StoredComponent> {
        let mut component = Cow::Borrowed(component);
        if !self.names.is_empty() {
            spell_names(&mut component.to_mut().value, &self.names);
        }
        component
    }

    #[inline]
    fn id(&mut self, id: u64) {
        match self.names.is_empty() && i64::try_from(id).is_ok() {
            true => self.out.push_str(itoa::Buffer::new().format(id)),
            false => self.value(&spelt_id(id, &self.names)),
        }
    }

    pub(super) fn entity_head(&mut self, header: &EntityHeader) {
        self.plain_key("id");
        self.id(header.id);
        match (header.parent, self.dialect) {
            (None, Dialect::Toml) => {}
            (None, dialect) => {
                self.plain_key("parent");
                self.out.push_str(if dialect == Dialect::Ron { "None" } else { "null" });
            }
            (Some(parent), dialect) => {
                self.plain_key("parent");
                self.out.extend((dialect == Dialect::Ron).then_some("Some("));
                self.id(parent);
                self.out.extend((dialect == Dialect::Ron).then_some(")"));
            }
        }
        let Some(optional) = &header.optional else { return };
        for (key, name) in [("archetype", &optional.archetype), ("child", &optional.child)] {
            name.iter().for_each(|name| self.plain(key, &name.as_str().into()));
        }
        for (key, flag) in [
            ("state", optional.state),
            ("ordered", optional.ordered),
            ("disabled", optional.disabled),
        ] {
            if flag {
                self.plain(key, &true.into());
            }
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
        if !optional.overrides.is_empty() {
            let entries =
                optional.overrides.iter().map(|(key, value)| (key.as_str().into(), value.clone()));
            let mut overrides = Value::Map(entries.collect());
            spell_names(&mut overrides, &self.names);
            self.plain("overrides", &overrides);
        }
    }
}
