//! Reading a `components` map: names, versions and migrations.

use super::{Checker, UnknownField, Within, notes::Subject};
use crate::{migrate::migrate, names::component_key, patch::Patch};
use muster_core::{FieldType, TypeSchema, Value};
use muster_syntax::{Code, Escapes, Kind, Node, Span, hint, rewrite};

/// One entry of a `components` map.
#[derive(Debug, Clone)]
pub enum CheckedComponent {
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

impl<'s> Checker<'s, '_> {
    pub fn components(&mut self, node: Option<&Node<'_>>) -> Vec<CheckedComponent> {
        self.keyed_by_type(node, Some("components"))
    }

    /// The same for a scene's `resources`.
    pub fn resources(&mut self, node: Option<&Node<'_>>) -> Vec<CheckedComponent> {
        self.keyed_by_type(node, Some("resources"))
    }

    /// The same outside any file, where both may stand.
    pub fn components_or_resources(&mut self, node: &Node<'_>) -> Vec<CheckedComponent> {
        self.keyed_by_type(Some(node), None)
    }

    /// Reports a resource that is written as a component, or the reverse.
    pub fn is_misplaced(&mut self, ty: &TypeSchema, section: &str, span: Span) -> bool {
        let (message, help) = match (ty.resource, section == "resources") {
            _ if ty.record => (
                "is a kind of record, so it is in no world",
                "write it as `Record(kind: …, name: …, fields: (…))`, and have a component's field name that",
            ),
            (true, false) => (
                "is a resource, which a world has once, so no entity can have it",
                "put it under a scene's `resources`",
            ),
            (false, true) => {
                ("is a component, and not a resource", "put it under the `components` of an entity")
            }
            _ => return false,
        };
        self.reporter
            .error(Code::WrongType, span, format!("`{}` {message}", ty.name))
            .set_help(help);
        true
    }

    fn keyed_by_type(
        &mut self,
        node: Option<&Node<'_>>,
        section: Option<&str>,
    ) -> Vec<CheckedComponent> {
        let Some(group) = node.and_then(|node| {
            self.section(node, section.unwrap_or("components"), "{ \"Name\": (field: value) }")
        }) else {
            return Vec::new();
        };
        let (mut components, mut seen) = (
            Vec::with_capacity(group.items.len()),
            foldhash::HashMap::<&str, (&str, Span)>::default(),
        );
        for item in &group.items {
            let Some((key, spelt)) = self.key_of(item, "component") else { continue };
            if matches!(key.kind, Kind::Word(_)) {
                self.respell(key, &format!("{spelt:?}"));
            }
            let Some((typed, version)) = self.split_version(key, spelt) else { continue };
            let index = self.find_component(key, typed);
            let name = index.map_or(typed, |index| &self.schema.types()[index].name);
            self.notes.mention_member(key.span, || Subject::Component(name.into()));
            if let Some(first) = seen.insert(name, (typed, key.span)) {
                self.given_twice(
                    item,
                    (typed, key.span),
                    first,
                    &format!("the component `{name}`"),
                );
                continue;
            }
            components.extend(match index {
                Some(index)
                    if section.is_some_and(|section| {
                        self.is_misplaced(&self.schema.types()[index], section, key.span)
                    }) =>
                {
                    None
                }
                Some(index) => self.component(key, &item.value, index, version),
                None if self.is_removed(typed) => {
                    self.removed(item, &format!("the component `{typed}`"));
                    None
                }
                None => self
                    .no_such_component(key.span, typed)
                    .then(|| self.keep(&item.value))
                    .flatten()
                    .map(|value| CheckedComponent::Unknown(spelt.into(), value)),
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
            self.reporter
                .error(Code::Migration, key.span, format!("`{digits}` is not a version"))
                .set_help(format!("write a whole number from 1, as in \"{name}@2\""));
        }
        Some((name, Some(version?)))
    }

    /// The component's place in the schema's types.
    pub fn find_component(&mut self, key: &Node<'_>, typed: &str) -> Option<usize> {
        let types = self.schema.types();
        match self.schema.find(typed).filter(|ty| ty.is_versioned() && ty.name == typed) {
            Some(ty) => types.element_offset(ty),
            None if self.is_removed(typed) || self.notes.unknown_components.contains(typed) => None,
            None => {
                let found = self.by_other_name(
                    key,
                    typed,
                    self.schema.versioned().map(|ty| (&*ty.name, &*ty.aliases)),
                );
                self.notes.unknown_components.extend(found.is_none().then(|| typed.to_owned()));
                types.element_offset(self.schema.versioned().nth(found?)?)
            }
        }
    }

    /// The same, for a name in a list. An unknown one is reported.
    pub fn listed_component(&mut self, typed: &str, span: Span) -> Option<usize> {
        let typed = typed.split('@').next().unwrap_or(typed);
        let index = self
            .find_component(&Node { span, kind: Kind::Text(typed.into(), Escapes::None) }, typed);
        let schema = self.schema;
        self.notes.mention_member(span, || {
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
        self.unknown(
            Code::UnknownComponent,
            span,
            format!("there is no component `{typed}`"),
            || {
                Some(match hint(typed, &schema.listed().map(|ty| &*ty.name).collect::<Vec<_>>()) {
                    _ if schema.find(typed).is_some() => {
                        format!("`{typed}` is a value inside components, not a component").into()
                    }
                    Some(hint) => hint,
                    None => "`muster describe` lists the components".into(),
                })
            },
        )
    }

    /// The value of a component, resource or record. `key` is where its type and version are named.
    pub(crate) fn component(
        &mut self,
        key: &Node<'_>,
        node: &Node<'_>,
        index: usize,
        version: Option<u32>,
    ) -> Option<CheckedComponent> {
        let ty = &self.schema.types()[index];
        let whole = |checker: &mut Self| {
            Some(CheckedComponent::Unknown(key.name()?.into(), checker.keep(node)?))
        };
        let is_unmarked_in_level = version.is_none() && self.is_scene() && self.may_inherit;
        let version = match version {
            Some(version) => version,
            None if self.is_scene() || self.notes.assume_old => 1,
            None => self.unmarked_version(key, node, ty)?,
        };
        if version > ty.version {
            let message = format!(
                "this `{}` was written for version {version}, but the newest known here is version {}",
                ty.name, ty.version
            );
            let help = Some("it comes from a newer build; get that build's schema, or correct the number after `@`".into());
            return self
                .unknown(Code::NewerVersion, key.span, message, || help)
                .then(|| whole(self))?;
        }
        let (migrated, earlier_upgrades) =
            (version < ty.version, self.notes.upgrades.as_ref().map(Vec::len));
        // Whether the component is inherited shows only once all files are read. An upgrade is told.
        let decided = self.notes.inherits.get(&node.span.start).copied();
        let undecided = migrated && self.may_inherit && decided.is_none();
        let today = match migrated {
            true => &migrate(node, self.schema, ty, version, decided.unwrap_or(undecided))
                .inspect_err(|why| {
                    _ = self
                        .reporter
                        .error(Code::Migration, key.span, &why.cause)
                        .set_help(&why.fix)
                })
                .ok()?,
            false => node,
        };
        let context = self.reporter.context.len();
        self.reporter
            .context
            .extend(migrated.then(|| format!("after the migration from version {version}, ")));
        let patch = self.component_value(today, ty);
        self.reporter.context.truncate(context);
        if migrated {
            let message = format!(
                "`{}` was written for version {version}, and is migrated to version {}",
                ty.name, ty.version
            );
            let help = match is_unmarked_in_level {
                true => format!(
                    "`muster upgrade` rewrites it; but if you typed it for today's fields, write {:?}",
                    component_key(&ty.name, ty.version)
                ),
                false => "`muster upgrade` rewrites it".into(),
            };
            self.reporter.once(Code::OldVersion, false, key.span, message).set_help(help);
            // Names are brought up to date by a second pass, over the migrated text.
            if let Some((upgrades, length)) = self.notes.upgrades.as_mut().zip(earlier_upgrades) {
                upgrades.truncate(length);
                upgrades.extend(rewrite(&self.reporter.file, node, today, self.dialect));
            }
        }
        if ty.version > 1
            && key.name().is_some_and(|spelt| !spelt.ends_with(&format!("@{}", ty.version)))
            && let Some(upgrades) = &mut self.notes.upgrades
        {
            // A new name for this key is the last edit before those of its value.
            let name = earlier_upgrades.and_then(|length| length.checked_sub(1));
            if let Some(at) = name.filter(|&at| upgrades[at].0 == key.span) {
                upgrades.remove(at);
            }
            upgrades.push((key.span, format!("{:?}", component_key(&ty.name, ty.version))));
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
        if if_first.is_some() && self.notes.upgrades.is_some() {
            self.reporter.error(Code::Migration, key.span, "the migration depends on whether this is inherited, and what it extends has errors").set_help("mend what `muster check` reports first");
        }
        Some(CheckedComponent::Known { index, patch: patch?, if_first, unknown_fields })
    }

    pub(super) fn component_value(&mut self, node: &Node<'_>, ty: &'s TypeSchema) -> Option<Patch> {
        let within = Within { name: &ty.name, ..Within::default() };
        let change = match self.as_relative(node, &FieldType::Named(ty.name.clone())) {
            Some(("Replace", inner)) => {
                let patch = Patch::at(inner.span, self.named(inner, ty, within)?);
                self.replacement(node, patch, false)
            }
            _ => self.named(node, ty, within),
        };
        Some(Patch::at(node.span, change?))
    }
}
