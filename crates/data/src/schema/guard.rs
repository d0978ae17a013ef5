//! [`SchemaGuard`]: comparing the linked components with the committed `schema.ron`.

use super::{compare, file};
use crate::{
    Diagnostic, Diagnostics, Library, Location, check_files,
    source::{SourceFile, Span, write_atomically},
};
use muster_core::{ComponentList, FieldSchema, Fields, Labels, Schema, TypeSchema, Value};
use std::path::{Path, PathBuf};

/// Keeps a `schema.ron` equal to the linked components, and refuses a change that would break
/// stored data.
#[derive(Debug, Clone)]
pub struct SchemaGuard<'a> {
    schema: &'a Schema,
    assets: PathBuf,
    file: PathBuf,
    accept_breaking: bool,
}

/// How the linked components differ from the file, when that breaks nothing.
#[derive(Debug)]
#[non_exhaustive]
pub struct SchemaUpdate {
    /// Whether the file was missing or out of date.
    pub changed: bool,
    /// A line for each change that a person should know of, such as a default, with the archetypes
    /// that it changes.
    pub notes: Vec<String>,
}

/// The guard as a one-line test: `assert_schema_is_current::<Components>("assets")`.
///
/// # Panics
/// If `schema.ron` in the assets folder is out of date, or an asset has an error.
#[track_caller]
pub fn assert_schema_is_current<L: ComponentList>(assets: impl AsRef<Path>) {
    let (schema, assets) = (L::registry().schema(), assets.as_ref());
    let checked = SchemaGuard::new(schema, assets)
        .check()
        .and_then(|()| check_files(assets, &[], schema, false).diagnostics.or(()));
    if let Err(problems) = checked {
        panic!("\n{problems}\n");
    }
}

impl<'a> SchemaGuard<'a> {
    /// Guards `schema.ron` in the assets folder.
    pub fn new(schema: &'a Schema, assets: impl AsRef<Path>) -> Self {
        let assets = assets.as_ref().to_owned();
        Self { schema, file: assets.join("schema.ron"), assets, accept_breaking: false }
    }

    /// Guards another file.
    #[must_use]
    pub fn file(self, file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), ..self }
    }

    /// Lets [`update`](Self::update) make a breaking change, which it records in the file.
    #[must_use]
    pub fn accept_breaking(self, accept_breaking: bool) -> Self {
        Self { accept_breaking, ..self }
    }

    /// Only compares. Any difference is an error.
    pub fn check(&self) -> Result<(), Diagnostics> {
        let (update, _) = self.compare()?;
        let stale = match self.file.exists() {
            true => Diagnostic::in_file(&self.file, "the schema file is out of date").with_help("run `muster schema`, and commit the result"),
            false => Diagnostic::in_file(&std::path::absolute(&self.file).unwrap_or_default(), "the schema file is missing")
                .with_help("if that is the right place, run `muster schema` and commit the result; a test runs in its crate's folder"),
        };
        let notes = update.notes.into_iter().map(Diagnostic::warning);
        if update.changed { Err(notes.chain([stale]).collect()) } else { Ok(()) }
    }

    /// Writes the linked components to the file, unless that would break stored data.
    pub fn update(&self) -> Result<SchemaUpdate, Diagnostics> {
        let (update, text) = self.compare()?;
        if update.changed {
            write_atomically(&self.file, text.as_bytes())?;
        }
        Ok(update)
    }

    /// The difference, and the text that the file should have.
    fn compare(&self) -> Result<(SchemaUpdate, String), Diagnostics> {
        if !self.file.exists() {
            return Ok((
                SchemaUpdate { changed: true, notes: Vec::new() },
                file::to_text(self.schema, Vec::new())?,
            ));
        }
        let source = SourceFile::read(&self.file)?;
        let (old, mut accepted) = file::parse(&source)?;
        let place = |text: &str| {
            let at = source.text.find(text).unwrap_or(0);
            Location::new(&source, Span::new(at, at + text.len()))
        };
        if old.list() != self.schema.list() {
            let message = format!(
                "this schema is of the component list `{}`, but this binary links `{}`",
                old.list(),
                self.schema.list()
            );
            let help = "run that engine's own binary; if the package or the list was only renamed, change this line to match";
            return Err(Diagnostic::error(message)
                .at(place(&format!("list: {:?}", old.list())))
                .with_help(help)
                .into());
        }
        let new = with_labels_of(&old, self.schema);
        let (breaks, mut notes) = (compare::breaks(&old, &new), self.notes(&old, &new));
        if !self.accept_breaking {
            let error = |one: &compare::Break| {
                Diagnostic::error(&one.cause)
                    .at(place(&format!("name: {:?}", one.owner)))
                    .with_help(format!(
                        "{}. To break stored data on purpose, pass `--accept-breaking`",
                        one.fix
                    ))
            };
            breaks.iter().map(error).collect::<Diagnostics>().or(())?;
        }
        notes.extend(breaks.iter().map(|one| format!("accepted: {}", one.cause)));
        accepted.extend(breaks.into_iter().map(|one| one.cause));
        let text = file::to_text(&new, accepted)?;
        Ok((SchemaUpdate { changed: text != source.text.replace("\r\n", "\n"), notes }, text))
    }

    fn notes(&self, old: &Schema, new: &Schema) -> Vec<String> {
        let (mut notes, library) =
            (Vec::new(), std::cell::LazyCell::new(|| Library::open(&self.assets, new)));
        for (index, ty) in new.types().iter().enumerate() {
            let Some(was) =
                [&ty.name].into_iter().chain(&ty.aliases).find_map(|name| old.find(name))
            else {
                notes.extend(ty.component.then(|| format!("new component `{}`", ty.name)));
                continue;
            };
            for (place, field) in ty.fields.iter().enumerate() {
                let Some(old_place) = [&field.name]
                    .into_iter()
                    .chain(&field.aliases)
                    .find_map(|name| Fields::of_struct(was).position(name))
                else {
                    continue;
                };
                let name = format!("{}.{}", ty.name, field.name);
                if field.range != was.fields[old_place].range
                    && let Some(range) = &field.range
                {
                    notes.push(format!(
                        "`{name}` must now be {range}; an archetype outside that is refused"
                    ));
                }
                let (Some(before), Some(after)) =
                    (default_of(was, old_place), default_of(ty, place))
                else {
                    continue;
                };
                if before.to_string() != after.to_string() && field.ty == was.fields[old_place].ty {
                    let mut types = new.types().to_vec();
                    set_default(&mut types[index], place, before.clone());
                    let earlier = library.with_defaults_of(Schema::new(
                        new.list().into(),
                        types,
                        new.removed().into(),
                    ));
                    let entities = |library: &Library, name: &str| {
                        library.get(name).ok().map(|archetype| archetype.entities.clone())
                    };
                    let changed: Vec<_> = library
                        .names()
                        .filter(|name| entities(&library, name) != entities(&earlier, name))
                        .collect();
                    let changed =
                        if changed.is_empty() { "no archetype".into() } else { changed.join(", ") };
                    notes.push(format!("the default of `{name}` changed from {before} to {after}, which changes {changed}"));
                }
            }
        }
        notes
    }
}

fn default_of(ty: &TypeSchema, field: usize) -> Option<&Value> {
    ty.default
        .as_ref()
        .and_then(|whole| Fields::of_struct(ty).part(whole, field))
        .or(ty.fields[field].default.as_ref())
}

fn set_default(ty: &mut TypeSchema, field: usize, value: Value) {
    match &mut ty.default {
        Some(Value::Tuple(parts)) => parts[field] = value,
        Some(whole) => _ = whole.set_field(ty.fields[field].name.clone(), value),
        None => ty.fields[field].default = Some(value),
    }
}

/// A build without the `editor` feature has no labels, and must not strip them from the file.
fn with_labels_of(old: &Schema, new: &Schema) -> Schema {
    fn copy(fields: &mut [FieldSchema], old: &[FieldSchema]) {
        for field in fields {
            field.labels = old
                .iter()
                .find(|old| old.name == field.name)
                .map(|old| old.labels.clone())
                .unwrap_or_default();
        }
    }
    let mut types = new.types().to_vec();
    if types.iter().flat_map(TypeSchema::all_fields).all(|field| field.labels == Labels::default())
    {
        for (old, ty) in types.iter_mut().filter_map(|ty| Some((old.find(&ty.name)?, ty))) {
            ty.labels = old.labels.clone();
            copy(&mut ty.fields, &old.fields);
            for (old, variant) in ty
                .variants
                .iter_mut()
                .filter_map(|variant| Some((old.variant(&variant.name)?, variant)))
            {
                variant.labels = old.labels.clone();
                copy(&mut variant.fields, &old.fields);
            }
        }
    }
    Schema::new(new.list().into(), types, new.removed().into())
}
