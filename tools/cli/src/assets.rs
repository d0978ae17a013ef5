//! The assets folder, and the schema that its files are read by.

use crate::{args::Common, output};
use muster::__private::{Check, Code, Reading, Storage};
use muster::{
    Archetype, Diagnostic, Diagnostics, Project, Schema, TypeRegistry, TypeSchema, Value,
    read_schema,
};
use std::{borrow::Cow, path::PathBuf, sync::Arc};

pub struct Assets {
    pub folder: PathBuf,
    pub mods: Vec<PathBuf>,
    pub schema: Cow<'static, Schema>,
    registry: &'static TypeRegistry,
}

impl Assets {
    pub fn open(common: &Common, registry: &'static TypeRegistry) -> Result<Self, Diagnostics> {
        let (linked, mods) = (registry.schema(), common.mods.clone());
        output::diagnostics(Storage::Disk.recover(&common.assets).as_slice());
        let (folder, usual) = (common.assets.clone(), common.assets.join("schema.ron"));
        let Some(path) = common.schema.as_ref().or(usual.exists().then_some(&usual)) else {
            return Ok(Self { folder, mods, schema: Cow::Borrowed(linked), registry });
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
            mods,
            registry,
            schema: if use_linked { Cow::Borrowed(linked) } else { Cow::Owned(file) },
        })
    }

    /// How the files are checked: by the linked components too, if the schema is theirs.
    pub fn check(&self, strict: bool) -> Check<'_> {
        let registry = matches!(self.schema, Cow::Borrowed(_)).then_some(self.registry);
        Check { assets: &self.folder, mods: &self.mods, schema: &self.schema, registry, strict }
    }

    /// Reads the folder and the mods.
    pub fn project(&self) -> Project {
        Project::read_with_mods(&self.folder, &self.mods, &self.schema, Reading::FOR_EDITS)
    }

    /// The same with where each component and field is used.
    pub fn searchable(&self) -> Project {
        Project::read_with_mods(&self.folder, &self.mods, &self.schema, Reading::ALL)
    }

    /// The same without the scenes, and without what each file refers to.
    pub fn content(&self) -> Project {
        Project::read_with_mods(&self.folder, &self.mods, &self.schema, Reading::ARCHETYPES)
    }

    /// One archetype or record, after printing the warnings that concern it. Errors elsewhere do not stop it.
    pub fn archetype(&self, name: &str) -> Result<(Project, Arc<Archetype>), Diagnostics> {
        let project = self.content();
        let (library, with_mods) = (project.library(), |why: Diagnostics| {
            why.into_iter().chain(self.check(false).broken_mods()).collect::<Diagnostics>()
        });
        let archetype =
            library.key_called(name).and_then(|key| library.get(key)).map_err(with_mods)?;
        output::diagnostics(&library.diagnostics_of(archetype.name()));
        if library.diagnostics().has_errors() {
            output::diagnostics(&Vec::from_iter(
                self.check(false).broken_mods().into_iter().map(Diagnostic::into_warning),
            ));
            output::diagnostics(&[Diagnostic::new(
                Code::Other,
                "other archetype files have errors",
            )
            .into_warning()
            .with_help("`muster check` lists them")]);
        }
        Ok((project, archetype))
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
