//! From the place of a problem in a file to the entity and the field that it is about.

use super::Session;
use muster_core::EntityId;
use muster_data::__private::Storage;
use muster_model::{Format, component_called};
use muster_syntax::{Dialect, Document, Location, Node, Span};
use std::path::PathBuf;

/// What a place is in. A field is a component's name and a path in that.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Spot {
    Entity {
        id: EntityId,
        field: Option<(String, String)>,
    },
    Archetype {
        name: String,
        child: String,
        field: Option<(String, String)>,
    },
    /// A scene that is not open.
    Scene(PathBuf),
}

/// The keys on the way to a place, with an element as its index.
fn keys_to(mut node: &Node<'_>, at: Span) -> Vec<String> {
    let mut keys = Vec::new();
    while let Some(group) = node.group() {
        // A table of TOML is only its header, so there it is the last that starts before the place.
        let holds = |item: &muster_syntax::Item<'_>| item.span().contains(at);
        let found = group.items.iter().position(holds).or_else(|| {
            group
                .items
                .iter()
                .rposition(|item| item.span().start <= at.start)
                .filter(|_| !node.span.contains(at) || keys.is_empty())
        });
        let Some(index) = found else { break };
        keys.extend(match group.items[index].name() {
            Some(name) => Some(name.into()),
            None => (group.bracket != muster_syntax::Bracket::Round).then(|| format!("[{index}]")),
        });
        node = &group.items[index].value;
    }
    keys
}

impl Session {
    fn field_at(&self, keys: &[String]) -> Option<(String, String)> {
        let (component, path) = keys.split_first()?;
        Some((
            component_called(self.project.schema(), component)?.name.clone(),
            path.join(".").replace(".[", "["),
        ))
    }

    pub fn locate(&self, at: &Location) -> Option<Spot> {
        let dialect = Format::of_path(at.path()).and_then(Format::dialect).unwrap_or(Dialect::Ron);
        let keys = keys_to(&Document::of(&at.file, dialect).root, at.span);
        let mut keys = &keys[..];
        if let Some(file) = self.project.content_file(at.path()) {
            let is_in = |own: &&std::sync::Arc<muster_model::Definition>| {
                own.in_list.is_none_or(|span| span.contains(at.span))
            };
            let own = file.definitions.iter().find(is_in).or(file.definitions.first())?;
            keys = keys.get(usize::from(own.in_list.is_some())..).unwrap_or_default();
            let mut child = Vec::new();
            while let [key, name, rest @ ..] = keys
                && key == "children"
            {
                child.push(&**name);
                keys = rest;
            }
            let field = match (keys, &own.kind) {
                ([key, path @ ..], Some(kind)) if key == "fields" => {
                    self.field_at(&[std::slice::from_ref(kind), path].concat())
                }
                ([key, rest @ ..], None) if key == "components" => self.field_at(rest),
                _ => None,
            };
            return Some(Spot::Archetype { name: own.key.clone(), child: child.join("/"), field });
        }
        let identity = Storage::Disk.identity(at.path());
        if Storage::Disk.identity(&self.file.text_path()) != identity {
            return self
                .project
                .scenes()
                .any(|scene| scene == at.path())
                .then(|| Spot::Scene(at.path().into()));
        }
        match keys {
            [key, rest @ ..] if key == "resources" => {
                Some(Spot::Entity { id: crate::level::RESOURCES, field: self.field_at(rest) })
            }
            [_, row, rest @ ..] => {
                let id = *self
                    .file
                    .known
                    .entities
                    .get(row.trim_matches(['[', ']']).parse::<usize>().ok()?)?;
                Some(Spot::Entity { id, field: rest.get(1..).and_then(|rest| self.field_at(rest)) })
            }
            _ => None,
        }
    }
}
