//! [`ParsedScene`]: a scene that has been read and checked, but is not in any world.

use super::placed::{Placed, UnreadOverrides};
use super::{EntityHeader, OptionalKeys};
use crate::{
    check::UnknownField,
    ids::{IdNames, spelt_id},
    patch::Patch,
    requirements::unmet,
    values::{each_entity, possible_ids, saved_only},
};
use foldhash::{HashMap, HashSet};
use muster_core::{FieldType, Schema, Value};
use muster_syntax::{Dialect, Reporter, SourceFile, Span};
use std::{borrow::Cow, sync::Arc};

/// What a resource has for an id in messages. It is no name's, and too large to be met by chance.
pub const RESOURCES: u64 = (1 << 63) - 0x5265_736f;

/// What messages call the entity that has this id.
pub fn entity_label(id: u64, names: &IdNames) -> String {
    if id == RESOURCES { "the world".into() } else { format!("entity {}", spelt_id(id, names)) }
}

#[derive(Debug, Clone, Default)]
pub struct ParsedScene {
    /// What the schema lacks, and references to nobody, are errors.
    pub strict: bool,
    pub rows: Vec<SceneRow>,
    /// The row of each id, unless the ids are the rows' own numbers.
    pub(super) by_id: HashMap<u64, usize>,
    pub first_comment: Option<Span>,
    /// That of its text, unless it is binary.
    pub dialect: Option<Dialect>,
    /// The references of the rows that are in columns, with their rows, in order.
    pub mentions: Vec<(usize, Mention)>,
    /// The names among its ids and references.
    pub names: IdNames,
    /// Each reference to a name that no entity of this scene has.
    pub outside: Vec<Mention>,
    /// The numbers that something refers to, and that no entity has.
    pub dangling: Vec<u64>,
    /// The rows that the file gives no id, in order.
    pub without_id: Vec<usize>,
    /// The game's own header.
    pub header: Option<Value>,
    /// A row for each resource, with the id [`RESOURCES`].
    pub resources: Vec<SceneRow>,
    /// The rows whose archetype, or child, is not there.
    pub unplaced: Vec<(usize, Placed)>,
}

/// A reference in a component that went straight into its column.
#[derive(Debug, Clone, Copy)]
pub struct Mention {
    /// The component's place in the schema, and in the file.
    pub component: usize,
    pub span: Span,
    pub id: u64,
}

#[derive(Debug, Clone)]
pub struct SceneRow {
    pub header: EntityHeader,
    pub span: Span,
    pub body: RowBody,
}

#[derive(Debug, Clone)]
pub enum RowBody {
    /// The components went straight into typed columns, as this record. A placed entity also has
    /// its overrides, if there are any.
    Columns(u32, Option<Arc<UnreadOverrides>>),
    Parts(Box<RowParts>),
}

#[derive(Debug, Clone)]
pub struct RowParts {
    pub file: Arc<SourceFile>,
    pub known: Vec<KnownComponent>,
    /// Components that this build cannot read, by their key as written.
    pub unknown: Vec<(String, Value)>,
    /// What an entity of a saved game overrides of the fields that follow its archetype.
    pub overrides: Vec<(usize, Patch)>,
}

#[derive(Debug, Clone)]
pub struct KnownComponent {
    pub index: usize,
    pub span: Span,
    pub content: ComponentContent,
    pub unknown_fields: Vec<UnknownField>,
}

#[derive(Debug, Clone)]
pub enum ComponentContent {
    Whole(Value),
    /// An override, which waits for its archetype; and what to use if that lacks the component.
    Override(Patch, Option<Patch>),
}

impl SceneRow {
    pub fn keys(&self) -> Option<&OptionalKeys> {
        self.header.optional.as_deref()
    }

    pub fn has_state(&self) -> bool {
        self.keys().is_some_and(|keys| keys.state)
    }

    /// Adds every number in its unknown data that could be an entity's id.
    #[inline]
    pub fn add_unknown_numbers(&self, numbers: &mut HashSet<u64>) {
        if let RowBody::Parts(parts) = &self.body {
            parts.unknown_values().for_each(|value| possible_ids(value, numbers));
        }
    }

    pub(super) fn is_placed(&self) -> bool {
        self.keys().is_some_and(OptionalKeys::is_placed)
    }
}

impl RowParts {
    pub(super) fn new(file: &Arc<SourceFile>) -> Self {
        Self {
            file: Arc::clone(file),
            known: Vec::new(),
            unknown: Vec::new(),
            overrides: Vec::new(),
        }
    }

    /// Adds a default of each component that the others require. A game can take one away through its ECS
    /// and then save, so what an archetype may not do is only a warning here, unless the load is `strict`.
    pub(super) fn add_required(
        &mut self,
        schema: &Schema,
        removed: &[String],
        (span, strict): (Span, bool),
        reporter: &mut Reporter,
    ) {
        for requirement in unmet(schema, self.known.iter().map(|known| known.index)) {
            let name = &requirement.required.name;
            if self.unknown.iter().any(|unknown| unknown.0.split('@').next() == Some(name)) {
                continue;
            }
            let value = requirement.default_value(schema);
            let problem = match &value {
                Ok(_) => removed.contains(name).then(|| requirement.removed()),
                Err(problem) => Some(problem.clone()),
            };
            if let Some(problem) = problem {
                reporter
                    .report(problem.kind(), strict, span, problem.message())
                    .set_help(problem.help().unwrap_or_default());
            }
            self.known.extend(value.map(|value| KnownComponent {
                index: requirement.index,
                span,
                content: ComponentContent::Whole(value),
                unknown_fields: Vec::new(),
            }));
        }
    }

    pub fn unknown_values(&self) -> impl Iterator<Item = &Value> {
        let fields =
            self.known.iter().flat_map(|known| &known.unknown_fields).map(|field| &field.value);
        self.unknown.iter().map(|component| &component.1).chain(fields)
    }
}

impl KnownComponent {
    /// The whole value or the overrides, as a save writes them.
    pub fn saved_value(&self, schema: &Schema) -> Value {
        let ty = FieldType::Named(schema.types()[self.index].name.clone());
        match &self.content {
            ComponentContent::Whole(value) => {
                let mut value = value.clone();
                saved_only(schema, &ty, &mut value);
                value
            }
            ComponentContent::Override(patch, _) => patch.clone().into_saved_override(schema, &ty),
        }
    }

    /// The whole value, or the overrides.
    pub fn value(&self, schema: &Schema) -> Cow<'_, Value> {
        match &self.content {
            ComponentContent::Whole(value) => Cow::Borrowed(value),
            ComponentContent::Override(patch, _) => {
                Cow::Owned(patch.component_value(schema, self.index))
            }
        }
    }
}

impl ParsedScene {
    /// A save numbers its entities from 0, so the row is mostly the id itself.
    #[inline]
    pub fn row_of(&self, id: u64) -> Option<usize> {
        let same = usize::try_from(id)
            .ok()
            .filter(|&row| self.rows.get(row).is_some_and(|row| row.header.id == id));
        same.or_else(|| self.by_id.get(&id).copied())
    }

    #[inline]
    pub fn parent_of(&self, row: usize) -> Option<usize> {
        self.row_of(self.rows[row].header.parent?)
    }

    /// Every id that something refers to, or that unknown data may.
    pub fn mentioned_ids(&self, schema: &Schema) -> HashSet<u64> {
        let mut ids: HashSet<u64> = self.rows.iter().flat_map(|row| row.header.parent).collect();
        self.each_reference(schema, &mut |_, mention| _ = ids.insert(mention.id));
        self.rows.iter().chain(&self.resources).for_each(|row| row.add_unknown_numbers(&mut ids));
        ids
    }

    pub fn each_reference(&self, schema: &Schema, visit: &mut dyn FnMut(&SceneRow, Mention)) {
        let mut mentions = self.mentions.iter().peekable();
        for (index, row) in self.rows.iter().chain(&self.resources).enumerate() {
            while let Some((_, mention)) = mentions.next_if(|mention| mention.0 == index) {
                visit(row, *mention);
            }
            let RowBody::Parts(parts) = &row.body else { continue };
            for known in &parts.known {
                each_entity(&known.value(schema), &mut |id| {
                    visit(
                        row,
                        Mention { component: known.index, span: known.span, id: id.to_bits() },
                    )
                });
            }
        }
    }

    pub fn label(&self, id: u64) -> String {
        entity_label(id, &self.names)
    }

    /// The names of its own entities.
    pub fn own_names(&self) -> impl Iterator<Item = (usize, &str)> {
        self.names.iter().filter_map(|(&id, name)| Some((self.row_of(id)?, &**name)))
    }

    /// Whether any entity is part of a placed archetype.
    pub fn is_level(&self) -> bool {
        self.rows.iter().any(SceneRow::is_placed)
    }

    /// The names of the archetypes that the scene places, with repeats.
    pub fn placed_archetypes(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().filter_map(|row| row.keys()?.archetype.as_deref())
    }
}
