//! [`SparkArchetype`]: converting one of SparkEngine's `.archetype` files.

use super::{
    archetype::{check, parameter_value, parameters, read_spark_archetype},
    entry, find_field, group, text, value,
};
use crate::{
    ownership::refuse_other_kind,
    storage::{Storage, write::Replaces},
};
use muster_core::{Schema, Value};
use muster_model::{Archetype, ArchetypeGraph, Definition, component_key};
use muster_syntax::{
    Code, Diagnostic, Diagnostics, FileKind, Reporter, SourceFile, Span, hint, write_ron_component,
};
use std::{fmt::Write, path::Path, sync::Arc};

/// One of SparkEngine's `.archetype` files. A [`Library`](crate::Library) reads such files by
/// itself; this is for converting one, and for that engine's spawn-time overrides.
#[derive(Debug, Clone)]
pub struct SparkArchetype<'s> {
    schema: &'s Schema,
    file: Definition,
}

impl<'s> SparkArchetype<'s> {
    /// Reads the file, with its warnings.
    pub fn read(
        path: impl AsRef<Path>,
        schema: &'s Schema,
    ) -> Result<(Self, Diagnostics), Diagnostics> {
        let file = read_spark_archetype(&Storage::Disk.read_text(path.as_ref())?, schema);
        Diagnostics::from_iter(file.problems.clone()).unless_errors(Self { schema, file })
    }

    /// Applies one of that engine's overrides, such as `HealthComponent.health` = `40` or
    /// `Transform.p0` = `5,0,1`. The value is spelt as in its scenes.
    pub fn set(&mut self, target: &str, spelt: &str) -> Result<(), Diagnostics> {
        self.set_with_warnings(target, spelt).map(drop)
    }

    #[doc(hidden)]
    pub fn set_with_warnings(
        &mut self,
        target: &str,
        spelt: &str,
    ) -> Result<Diagnostics, Diagnostics> {
        let mut reporter = Reporter::new(&SourceFile::new("--set", format!("{target}={spelt}")));
        let (key_span, value_span) =
            (Span::new(0, target.len()), Span::new(target.len() + 1, reporter.file.text.len()));
        let listed: Vec<_> = self
            .file
            .spec
            .components
            .iter()
            .map(|component| &*self.schema.types()[component.0].name)
            .collect();
        let mut changes = Vec::new();
        match target.trim().split_once('.') {
            None => {
                _ = reporter
                    .error(Code::Syntax, key_span, "an override needs a dot")
                    .set_help("write `Type.property`, or `Type.p0` for a parameter")
            }
            Some((name, property))
                if listed.contains(&name)
                    && let Some(ty) = self.schema.find(name) =>
            {
                let position = property
                    .strip_prefix('p')
                    .and_then(|digits| parameters(name).get(digits.parse::<usize>().ok()?));
                let value = if position.is_some() { parameter_value } else { value };
                let field = match find_field(ty, position.unwrap_or(&property)) {
                    Some(field) => entry(
                        key_span,
                        &field.name,
                        value(self.schema, field, spelt, value_span, &mut reporter),
                    ),
                    None => entry(key_span, property, text(value_span, spelt)),
                };
                changes = check(
                    vec![entry(key_span, name, group(value_span, vec![field]))],
                    self.schema,
                    &mut reporter,
                );
            }
            Some((name, _)) => {
                _ = reporter
                    .error(
                        Code::UnknownComponent,
                        key_span,
                        format!("the archetype does not list `{name}`"),
                    )
                    .set_help(hint(name, &listed).unwrap_or_default())
            }
        }
        let ((), warnings) = Diagnostics::from_iter(reporter.finish()).unless_errors(())?;
        for (index, patch) in changes {
            let component =
                self.file.spec.components.iter_mut().find(|component| component.0 == index);
            component.into_iter().for_each(|component| component.1.overlay(patch.clone()));
        }
        Ok(warnings)
    }

    /// The same archetype as RON, with its comments.
    pub fn to_ron(&self) -> String {
        let source = &self.file.source;
        let mut comments = source
            .text
            .split(['\n', '\r'])
            .map(str::trim)
            .filter(|line| line.starts_with("//"))
            .peekable();
        let mut comments_before = |out: &mut String, offset: u32, indent: &str| {
            while let Some(comment) =
                comments.next_if(|comment| source.span_of(comment).start < offset)
            {
                let _ = writeln!(out, "{indent}{comment}");
            }
        };
        let mut out = String::new();
        comments_before(
            &mut out,
            self.file.spec.components.iter().map(|(_, patch)| patch.place().end).min().unwrap_or(0),
            "",
        );
        let _ = writeln!(out, "Archetype(\n    name: {},", Value::from(&*self.file.name));
        self.file
            .category
            .iter()
            .for_each(|category| _ = writeln!(out, "    category: {},", Value::from(&**category)));
        out.push_str("    components: {\n");
        for (index, patch) in &self.file.spec.components {
            let ty = &self.schema.types()[*index];
            comments_before(&mut out, patch.place().end, "        ");
            write_ron_component(
                &mut out,
                &component_key(&ty.name, ty.version),
                &patch.component_value(self.schema, *index),
                "        ",
            );
        }
        comments_before(&mut out, u32::MAX, "        ");
        out + "    },\n)\n"
    }

    /// Writes [`to_ron`](Self::to_ron) to a file, atomically, but never over a scene or a schema.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        refuse_other_kind(path.as_ref(), FileKind::Archetype)?;
        Storage::Disk.write(path.as_ref(), self.to_ron().as_bytes(), Replaces::Anything)
    }

    /// The archetype with its overrides, ready for a [`Prefab`](crate::Prefab).
    pub fn resolve(&self) -> Result<Arc<Archetype>, Diagnostics> {
        ArchetypeGraph::new(Arc::new(self.schema.clone()), vec![Arc::new(self.file.clone())])
            .get(&self.file.name)
    }
}
