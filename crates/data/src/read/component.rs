//! Reading a `components` map: names, versions and migrations.

use super::{Mode, Reader, UnknownField, Within, patch::Patch};
use crate::{
    migrate::migrate,
    sink::{Sink, Subject},
    source::Span,
    syntax::{Escapes, Item, Kind, Node},
    upgrade::splice,
};
use muster_core::{__private::hint, FieldType, TypeSchema, Value};

/// One entry of a `components` map.
#[derive(Debug, Clone)]
pub(crate) enum Component {
    Known {
        /// Its place in the schema's types.
        index: usize,
        patch: Patch,
        /// What to use instead if nothing is inherited: the same with a migration's `set` steps.
        if_first: Option<Patch>,
        unknown_fields: Vec<UnknownField>,
    },
    /// A scene's component that this build cannot read: its key as written, and its data.
    Unknown(String, Value),
}

/// The key that tools write: the name, with `@N` above version 1.
pub fn key(name: &str, version: u32) -> String {
    if version > 1 { format!("{name}@{version}") } else { name.into() }
}

impl<'s> Reader<'s, '_> {
    pub fn components(&mut self, node: Option<&Node<'_>>) -> Vec<Component> {
        let Some(group) =
            node.and_then(|node| self.section(node, "components", "{ \"Name\": (field: value) }"))
        else {
            return Vec::new();
        };
        let (mut components, mut seen) =
            (Vec::with_capacity(group.items.len()), foldhash::HashMap::<&str, Span>::default());
        for item in &group.items {
            let Some((key, spelt)) = self.key_of(item, "component") else { continue };
            if matches!(key.kind, Kind::Word(_)) {
                self.respell(key.span, &format!("{spelt:?}"));
            }
            let Some((typed, version)) = self.split_version(key, spelt) else { continue };
            let index = self.find_component(key, typed);
            let name = index.map_or(typed, |index| &self.schema.types()[index].name);
            self.sink.mention(key.span, || Subject::Component(name.into()));
            if let Some(first) = seen.insert(name, key.span) {
                self.sink.twice(key.span, first, format_args!("the component `{name}`"));
                continue;
            }
            components.extend(match index {
                Some(index) => self.component(item, key, index, version),
                None if self.is_removed(typed) => {
                    self.removed(item, &format!("the component `{typed}`"));
                    None
                }
                None => self
                    .no_such_component(key.span, typed)
                    .then(|| self.keep(&item.value))
                    .flatten()
                    .map(|value| Component::Unknown(spelt.into(), value)),
            });
        }
        components
    }

    pub fn is_removed(&self, name: &str) -> bool {
        self.schema.removed().iter().any(|removed| removed == name)
    }

    pub fn split_version<'t>(
        &mut self,
        key: &Node<'_>,
        spelt: &'t str,
    ) -> Option<(&'t str, Option<u32>)> {
        let Some((name, digits)) = spelt.split_once('@') else { return Some((spelt, None)) };
        let version = digits.trim().parse().ok().filter(|version| *version > 0);
        if version.is_none() {
            self.sink
                .error(key.span, format!("`{digits}` is not a version"))
                .set_help(format!("write a whole number from 1, as in \"{name}@2\""));
        }
        Some((name, Some(version?)))
    }

    /// The component's place in the schema's types.
    pub fn find_component(&mut self, key: &Node<'_>, typed: &str) -> Option<usize> {
        let types = self.schema.types();
        match self.schema.find(typed).filter(|ty| ty.component && ty.name == typed) {
            Some(ty) => types.element_offset(ty),
            None if self.is_removed(typed) || self.sink.strangers.contains(typed) => None,
            None => {
                let found = self.by_other_name(
                    key,
                    typed,
                    self.schema.components().map(|ty| (&*ty.name, &*ty.aliases)),
                );
                self.sink.strangers.extend(found.is_none().then(|| typed.to_owned()));
                types.element_offset(self.schema.components().nth(found?)?)
            }
        }
    }

    /// The same, for a name in a list. An unknown one is reported.
    pub fn listed_component(&mut self, typed: &str, span: Span) -> Option<usize> {
        let typed = typed.split('@').next().unwrap_or(typed);
        let index = self
            .find_component(&Node { span, kind: Kind::Text(typed.into(), Escapes::None) }, typed);
        let schema = self.schema;
        self.sink.mention(span, || {
            Subject::Component(index.map_or(typed, |index| &schema.types()[index].name).into())
        });
        if index.is_none() && !self.is_removed(typed) {
            self.no_such_component(span, typed);
        }
        index
    }

    /// Reports an unknown component. Returns whether its data is to be kept.
    fn no_such_component(&mut self, span: Span, typed: &str) -> bool {
        let schema = self.schema;
        self.unknown(span, format!("there is no component `{typed}`"), || {
            Some(match hint(typed, &schema.components().map(|ty| &*ty.name).collect::<Vec<_>>()) {
                _ if schema.find(typed).is_some() => {
                    format!("`{typed}` is a value inside components, not a component")
                }
                Some(hint) => hint,
                None => "`muster describe` lists the components".into(),
            })
        })
    }

    fn component(
        &mut self,
        item: &Item<'_>,
        key: &Node<'_>,
        index: usize,
        version: Option<u32>,
    ) -> Option<Component> {
        let (ty, node) = (&self.schema.types()[index], &item.value);
        let whole =
            |reader: &mut Self| Some(Component::Unknown(key.name()?.into(), reader.keep(node)?));
        let version = match version {
            Some(version) => version,
            None if self.is_scene() || self.assume_old => 1,
            None => self.unmarked_version(key, node, ty)?,
        };
        if version > ty.version {
            let message = format!(
                "this `{}` was written for version {version}, but the newest known here is version {}",
                ty.name, ty.version
            );
            let help = Some("it comes from a newer build; get that build's schema, or correct the number after `@`".into());
            return self.unknown(key.span, message, || help).then(|| whole(self))?;
        }
        let (migrated, earlier_upgrades) =
            (version < ty.version, self.sink.upgrades.as_ref().map(Vec::len));
        // Whether the component is inherited shows only once all files are read. An upgrade is told.
        let decided = self.sink.inherits.get(&node.span.start).copied();
        let undecided = migrated && self.may_inherit && decided.is_none();
        let today = match migrated {
            true => &migrate(node, self.schema, ty, version, decided.unwrap_or(undecided))
                .inspect_err(|why| _ = self.sink.error(key.span, &why.0).set_help(&why.1))
                .ok()?,
            false => node,
        };
        let context = self.sink.context.len();
        self.sink
            .context
            .extend(migrated.then(|| format!("after the migration from version {version}, ")));
        let patch = self.component_value(today, ty);
        self.sink.context.truncate(context);
        if migrated {
            let message = format!(
                "`{}` was written for version {version}, and is migrated to version {}",
                ty.name, ty.version
            );
            self.sink.once(false, key.span, message).set_help("`muster upgrade` rewrites it");
            // Names are brought up to date by a second pass, over the migrated text.
            self.sink
                .upgrades
                .iter_mut()
                .zip(earlier_upgrades)
                .for_each(|(upgrades, length)| upgrades.truncate(length));
            splice::rewrite(self.sink, node, today, self.dialect);
        }
        if ty.version > 1
            && key.name().is_some_and(|spelt| !spelt.ends_with(&format!("@{}", ty.version)))
        {
            self.sink
                .upgrades
                .iter_mut()
                .for_each(|upgrades| upgrades.retain(|upgrade| upgrade.0 != key.span));
            self.sink.upgrade(key.span, format!("{:?}", self::key(&ty.name, ty.version)));
        }
        let mut unknown_fields = std::mem::take(&mut self.unknown_fields);
        if std::mem::take(&mut self.unknown_variant) {
            return whole(self);
        }
        unknown_fields.iter_mut().for_each(|unknown| unknown.path.reverse());
        let with_sets =
            undecided.then(|| migrate(node, self.schema, ty, version, false).ok()).flatten();
        let if_first = with_sets
            .filter(|with_sets| patch.is_some() && with_sets.to_untyped() != today.to_untyped())
            .and_then(|with_sets| self.component_value(&with_sets, ty));
        self.unknown_fields.clear();
        if if_first.is_some() && self.sink.upgrades.is_some() {
            self.sink.error(key.span, "the migration depends on whether this is inherited, and what it extends has errors").set_help("mend what `muster check` reports first");
        }
        Some(Component::Known { index, patch: patch?, if_first, unknown_fields })
    }

    fn component_value(&mut self, node: &Node<'_>, ty: &'s TypeSchema) -> Option<Patch> {
        let part = self.named(node, ty, Within { name: &ty.name, ..Within::default() });
        Some(Patch { span: node.span, part: part? })
    }

    /// An archetype's text with no `@` may be old, or typed today. It is today's if every reading agrees.
    fn unmarked_version(
        &mut self,
        key: &Node<'_>,
        node: &Node<'_>,
        ty: &'s TypeSchema,
    ) -> Option<u32> {
        let named = FieldType::Named(ty.name.clone());
        let reading = |node: &Node<'_>| {
            let mut sink = Sink::new(&self.sink.file);
            let patch = Reader::new(self.schema, &mut sink, self.dialect, Mode::Archetype)
                .component_value(node, ty);
            patch.filter(|_| sink.errors == 0).map(|patch| patch.to_partial(self.schema, &named))
        };
        let differs = |old: &u32| match migrate(node, self.schema, ty, *old, false) {
            Ok(migrated) => {
                migrated.to_untyped() != node.to_untyped() && reading(&migrated) != reading(node)
            }
            Err(_) => true,
        };
        let Some(old) = (1..ty.version).find(differs) else { return Some(ty.version) };
        let (name, new) = (&ty.name, ty.version);
        let help = format!(
            "write \"{name}@{old}\" if this is old text, to have it migrated, or \"{name}@{new}\" if it was written for today's fields; if all such text is old, run `muster upgrade --assume-old`"
        );
        self.sink.error(key.span, format!("`{name}` means something else in version {old} than in version {new}, and this does not say which it is")).set_help(help);
        None
    }
}
