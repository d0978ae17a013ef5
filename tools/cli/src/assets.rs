//! The assets folder, and the schema that its files are read by.

use crate::{args::Common, output};
use muster::__private::{Code, Storage};
use muster::{
    Archetype, Diagnostic, Diagnostics, Library, Project, Schema, TypeSchema, Value, Workspace,
    read_schema,
};
use std::{borrow::Cow, path::PathBuf, sync::Arc};

pub struct Assets {
    pub folder: PathBuf,
    pub schema: Cow<'static, Schema>,
}

impl Assets {
    pub fn open(common: &Common, linked: &'static Schema) -> Result<Self, Diagnostics> {
        output::diagnostics(Storage::Disk.recover(&common.assets).as_slice());
        let (folder, usual) = (common.assets.clone(), common.assets.join("schema.ron"));
        let Some(path) = common.schema.as_ref().or(usual.exists().then_some(&usual)) else {
            return Ok(Self { folder, schema: Cow::Borrowed(linked) });
        };
        let file = read_schema(path)?;
        // The linked one says the same, and has the migration functions too.
        let mut use_linked = file == *linked;
        if !use_linked && common.schema.is_none() && file.list() == linked.list() {
            // So that a component can be spawned as soon as it is in the one file.
            use_linked = only_adds(&file, linked);
            let outcome = if use_linked {
                "which only add to it, so they are used"
            } else {
                "and the file is used"
            };
            let warning = Diagnostic::new(
                Code::StaleSchema,
                format!(
                    "{} differs from the components linked into this binary, {outcome}",
                    path.display()
                ),
            )
            .into_warning();
            output::diagnostics(&[
                warning.with_help("after a change to the components, run `muster schema`")
            ]);
        }
        Ok(Self {
            folder,
            schema: if use_linked { Cow::Borrowed(linked) } else { Cow::Owned(file) },
        })
    }

    /// Whether the schema is that of the linked components.
    pub fn is_linked(&self) -> bool {
        matches!(self.schema, Cow::Borrowed(_))
    }

    /// Reads the folder.
    pub fn project(&self) -> Project {
        Project::open(&self.folder, &self.schema)
    }

    /// For one question, which reads what it needs.
    pub fn workspace(&self) -> Workspace<'_> {
        Workspace::new(&self.folder, &self.schema)
    }

    /// One archetype, after printing the warnings that concern it. Errors elsewhere do not stop it.
    pub fn archetype(&self, name: &str) -> Result<(Library, Arc<Archetype>), Diagnostics> {
        let library = Library::open(&self.folder, &self.schema);
        let archetype = library.get(name)?;
        output::diagnostics(&library.diagnostics_of(name));
        if library.diagnostics().has_errors() {
            output::diagnostics(&[Diagnostic::new(
                Code::Other,
                "other archetype files have errors",
            )
            .into_warning()
            .with_help("`muster check` lists them")]);
        }
        Ok((library, archetype))
    }
}

/// Whether `linked` has all that `file` has, unchanged.
fn only_adds(file: &Schema, linked: &Schema) -> bool {
    let keeps = |old: &TypeSchema, new: &TypeSchema| {
        let same_defaults = new
            .default
            .as_ref()
            .zip(old.default.as_ref())
            .and_then(|(new, old)| Value::diff(new, old))
            .is_none();
        old.version == new.version
            && same_defaults
            && old.fields.iter().all(|field| new.fields.contains(field))
            && old.variants.iter().all(|variant| new.variants.contains(variant))
    };
    file.types().iter().all(|old| {
        linked.find(&old.name).is_some_and(|new| new.name == old.name && keeps(old, new))
    })
}
