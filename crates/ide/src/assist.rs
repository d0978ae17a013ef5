//! What an editor shows at a cursor: completions, hovers, and where to go.

use crate::{
    cursor::{Cursor, Expected, Wanted},
    workspace::Workspace,
};
use muster_core::{FieldSchema, FieldType, Fields, Value};
use muster_data::__private::kind_of;
use muster_model::{
    ArchetypeGraph, ContentFile, DEFINITION_WORDS, Definition, Notes, Provenance, below,
    component_called, component_key, field_position, key_of,
};
use muster_syntax::{FileKind, Location, SourceFile, extension};
use std::{fmt::Write, ops::Range, path::Path, sync::Arc};

/// Something that could be typed at a cursor.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The name, for a list.
    pub label: String,
    /// The text to put in, with its quotes.
    pub text: String,
    /// The bytes that it replaces.
    pub range: Range<usize>,
    /// Its type or category, and its tooltip.
    pub detail: String,
}

/// What could be typed at a cursor.
#[derive(Debug, Clone, Default)]
pub struct Completions {
    pub items: Vec<Completion>,
    /// There are too many, so these are only the first that match what has been typed.
    pub is_narrowed: bool,
}

const MOST_COMPLETIONS: usize = 200;

/// The first of these whose name has `typed` in it; those that start with it go first.
fn narrowed<'d>(all: Vec<&'d Arc<Definition>>, typed: &str) -> Vec<&'d Arc<Definition>> {
    let typed = typed.trim_matches('"').to_lowercase();
    let mut found: Vec<_> = all
        .into_iter()
        .filter_map(|one| Some((one.name.to_lowercase().find(&typed)? > 0, one)))
        .collect();
    found.sort_by_key(|(is_inside, _)| *is_inside);
    found.into_iter().take(MOST_COMPLETIONS).map(|(_, one)| one).collect()
}

/// The hover of an archetype's or a record's name: its components, or its fields.
fn about_definition(graph: &ArchetypeGraph, one: &Definition) -> Hover {
    let content =
        graph.get(&one.key).map(|found| {
            let components = found.entities()[0].components.iter();
            let parts = components.map(|(name, value)| {
                if one.kind.is_some() { code(&value.to_string()) } else { code(name) }
            });
            Vec::from_iter(parts).join(", ")
        });
    let (what, modifier) = (
        one.kind.as_deref().unwrap_or("archetype"),
        if one.is_abstract { "abstract " } else { "" },
    );
    let text = format!(
        "{modifier}{what} {}\n\n{}",
        code(&one.name),
        content.unwrap_or("It has errors.".into())
    );
    Hover { text, definition: Some(one.locate(one.name_span)) }
}

/// What is known about the name at a cursor.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Hover {
    /// Markdown.
    pub text: String,
    /// The archetype or record that it names, or the place that sets the value which it overrides.
    pub definition: Option<Location>,
}

impl Workspace<'_> {
    fn cursor<'t>(&self, file: &'t Arc<SourceFile>, offset: usize) -> Option<Cursor<'t, '_>> {
        let is_scene = kind_of(&file.path, || Some(Arc::clone(file))) == Some(FileKind::Scene);
        Cursor::at(self.schema, &file.text, offset, is_scene)
            .filter(|_| matches!(&*extension(&file.path), "ron" | "json"))
    }

    /// What could be typed at a byte of a RON or JSON file, which may be half typed.
    #[doc(hidden)]
    pub fn complete(&self, path: &Path, offset: usize) -> Completions {
        let Ok(file) = self.source(path) else { return Completions::default() };
        let Some(cursor) = self.cursor(&file, offset) else { return Completions::default() };
        let (json, mut found) = (extension(path) == "json", Vec::new());
        let mut is_narrowed = false;
        let mut offer = |label: &str, quoted: bool, detail: [Option<String>; 2]| {
            let (text, detail) = (
                if quoted { Value::from(label).to_string() } else { label.into() },
                detail.into_iter().flatten().collect::<Vec<_>>().join(": "),
            );
            if !cursor
                .earlier_keys
                .iter()
                .any(|earlier| earlier.split('@').next() == label.split('@').next())
                || matches!(cursor.wanted, Wanted::Value(_))
            {
                found.push(Completion {
                    label: label.into(),
                    text,
                    range: cursor.token.clone(),
                    detail,
                });
            }
        };
        let declared = match cursor.wanted {
            Wanted::Value(Expected::Declared(ty)) => Some(ty),
            Wanted::Value(Expected::Value(FieldType::Named(name))) => self.schema.find(name),
            _ => None,
        };
        for variant in declared.iter().flat_map(|ty| &ty.variants) {
            offer(
                &variant.name,
                json,
                [declared.map(|ty| ty.name.clone()), variant.labels.tooltip.clone()],
            );
        }
        match cursor.wanted {
            Wanted::KeyOf(Expected::Body(keys)) => {
                keys.iter().for_each(|key| offer(key, json, [None, None]))
            }
            Wanted::KeyOf(Expected::Components | Expected::Resources)
            | Wanted::Value(Expected::ComponentName) => {
                let is_resource = matches!(cursor.wanted, Wanted::KeyOf(Expected::Resources));
                self.schema.listed().filter(|ty| ty.resource == is_resource).for_each(|ty| {
                    let version =
                        if matches!(cursor.wanted, Wanted::KeyOf(_)) { ty.version } else { 1 };
                    offer(
                        &component_key(&ty.name, version),
                        true,
                        [ty.labels.category.clone(), ty.labels.tooltip.clone()],
                    );
                })
            }
            Wanted::FieldOf(fields) => (0..fields.count())
                .filter(|&at| fields.declared(at).is_none_or(|field| !field.computed))
                .for_each(|at| {
                    offer(
                        fields.name(at),
                        json,
                        [
                            Some(fields.ty(at).to_string()),
                            fields.declared(at).and_then(|field| field.labels.tooltip.clone()),
                        ],
                    );
                }),
            Wanted::Value(Expected::Definition) => {
                DEFINITION_WORDS.iter().for_each(|word| offer(word, false, [None, None]))
            }
            Wanted::Value(Expected::KindName) => self.schema.records().for_each(|ty| {
                offer(
                    &component_key(&ty.name, ty.version),
                    true,
                    [ty.labels.category.clone(), ty.labels.tooltip.clone()],
                )
            }),
            Wanted::Value(Expected::Name(kind, with_abstract)) => {
                let project = self.project();
                let is_here = |one: &Definition| {
                    one.source.path.as_os_str() == path.as_os_str()
                        && one.in_list.is_none_or(|span| {
                            (span.start as usize..=span.end as usize).contains(&offset)
                        })
                };
                let fits = |one: &&Arc<Definition>| {
                    one.kind.as_deref() == kind
                        && if with_abstract { !is_here(one) } else { !one.is_abstract }
                };
                let all = Vec::from_iter(project.library().graph().named().filter(fits));
                is_narrowed = all.len() > MOST_COMPLETIONS;
                let typed = file.text.get(cursor.token.start..offset).unwrap_or_default();
                let others = if is_narrowed { narrowed(all, typed) } else { all };
                others
                    .into_iter()
                    .for_each(|other| offer(&other.name, true, [other.category.clone(), None]));
            }
            Wanted::Value(Expected::Value(ty)) => {
                let words: &[&str] = match ty {
                    FieldType::Bool => &["true", "false"],
                    _ if json => &[],
                    FieldType::Option(_) => &["None", "Some"],
                    FieldType::Entity => &["Root", "Child"],
                    FieldType::List(_) | FieldType::Set(_) | FieldType::Map(..) => {
                        &["Append", "Remove", "Edit"]
                    }
                    FieldType::Vector(..) => &["Add", "Multiply", "Replace"],
                    _ if ty.integer_bounds().is_some()
                        || matches!(ty, FieldType::F32 | FieldType::F64 | FieldType::Duration) =>
                    {
                        &["Add", "Multiply"]
                    }
                    _ => &[],
                };
                words.iter().for_each(|word| offer(word, false, [Some(ty.to_string()), None]));
            }
            _ => {}
        }
        Completions { items: found, is_narrowed }
    }

    /// What the archetype, component or field at a byte of a RON or JSON file is.
    #[doc(hidden)]
    pub fn hover(&self, path: &Path, offset: usize) -> Option<Hover> {
        let file = self.source(path).ok()?;
        let (mut cursor, project) = (self.cursor(&file, offset)?, self.project());
        let graph = project.library().graph();
        let word = file.text[cursor.token.clone()].trim_matches('"');
        match cursor.wanted {
            Wanted::Value(Expected::Name(kind, _)) => {
                return Some(about_definition(graph, graph.definition(&key_of(kind, word))?));
            }
            Wanted::KeyOf(Expected::Components | Expected::Resources)
            | Wanted::Value(Expected::ComponentName | Expected::KindName) => {
                cursor.component = component_called(self.schema, word)
            }
            Wanted::FieldOf(fields) => cursor.path.extend(
                field_position(fields, word)
                    .map(|at| (fields.name(at), fields.ty(at), fields.declared(at))),
            ),
            _ => {}
        }
        let (ty, names) = (
            cursor.component?,
            cursor.path.iter().map(|step| step.0).collect::<Vec<_>>().join("."),
        );
        let mut text = match cursor.path.last() {
            Some((_, field_type, _)) => format!(
                "{}: {}",
                code(&format!("{}.{names}", ty.name)),
                code(&field_type.to_string())
            ),
            None => format!("{} {}", ty.role(), code(&component_key(&ty.name, ty.version))),
        };
        let field: Option<&FieldSchema> = cursor.path.iter().rev().find_map(|step| step.2);
        field
            .map_or(&ty.labels, |field| &field.labels)
            .tooltip
            .iter()
            .for_each(|tooltip| _ = write!(text, "\n\n{tooltip}"));
        field
            .iter()
            .flat_map(|field| &field.range)
            .for_each(|range| _ = write!(text, "\n\nRange: {range}"));
        let named = FieldType::Named(ty.name.clone());
        let default = ty.default.as_ref().and_then(|whole| {
            cursor.path.iter().try_fold((&named, whole), |(owner, value), step| {
                let fields = Fields::of(self.schema, owner)?;
                Some((step.1, fields.part(value, fields.position(step.0)?)?))
            })
        });
        if let Some(default) = default
            .map(|found| found.1)
            .or(field.and_then(|field| field.default.as_ref()))
            .filter(|_| field.is_some())
        {
            let _ = write!(text, "\n\nDefault: {}", code(&default.to_string()));
        }
        // The value at the path, its parts, or the vector that it is an axis of.
        let related =
            |path: &str| names.is_empty() || below(path, &names).or(below(&names, path)).is_some();
        let inherited = self.inherited(&project, (&file, offset), &cursor.children, &ty.name);
        let inherited: Vec<_> = inherited
            .iter()
            .filter(|value| related(&value.path))
            .filter_map(|value| Some((value, value.set_at.last()?)))
            .collect();
        for (value, at) in inherited.iter().take(12) {
            let part =
                if value.path == names { String::new() } else { format!(" {}", code(&value.path)) };
            let place = format!(
                "{}:{}",
                at.path().file_name().unwrap_or_default().display(),
                at.position().map_or(1, |position| position.0)
            );
            let _ = write!(
                text,
                "\n\nInherited{part}: {} from {}",
                code(&value.value.to_string()),
                code(&place)
            );
        }
        Some(Hover { text, definition: inherited.first().map(|found| found.1.clone()) })
    }

    /// The values that a component would have if the definition at a byte of a file said nothing about it.
    fn inherited(
        &self,
        project: &muster_data::Project,
        (source, offset): (&Arc<SourceFile>, usize),
        children: &[&str],
        component: &str,
    ) -> Vec<Provenance> {
        let mut notes = Notes::default().in_mod(project.mod_at(&source.path));
        let read = || Arc::new(ContentFile::read(source, self.schema, &mut notes));
        let all = project
            .content_file(&source.path)
            .filter(|known| Arc::ptr_eq(&known.source, source))
            .cloned()
            .unwrap_or_else(read);
        let here = all
            .definitions
            .iter()
            .rfind(|one| one.in_list.is_none_or(|span| span.start as usize <= offset));
        let Some(mut file) = here.map(|one| Definition::clone(one)) else { return Vec::new() };
        // Without its own values it may lack a required one.
        (file.is_abstract, file.in_list) = (!file.is_patch, None);
        let spec = children.iter().try_fold(&mut file.spec, |spec, name| {
            spec.children.iter_mut().find(|child| child.0 == *name).map(|child| &mut child.1)
        });
        spec.into_iter().for_each(|spec| spec.components.clear());
        file.problems.clear();
        let name = file.key.clone();
        let graph = project.library().graph().with_only(Arc::new(file));
        let entity = graph.get(&name).ok().and_then(|archetype| {
            archetype.entities().iter().position(|entity| entity.path == children.join("/"))
        });
        graph
            .provenance(&name)
            .unwrap_or_default()
            .into_iter()
            .filter(|value| Some(value.entity) == entity && value.component == component)
            .collect()
    }
}

fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'"))
}
