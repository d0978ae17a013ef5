//! The text of `schema.ron`.

mod stored;

use crate::check::{Checker, Mode, Within};
use muster_core::{
    Comparison, FieldSchema, FieldType, Fields, Migration, Operand, Range, Rule, Schema, ShownAs,
    TypeSchema, Value, VariantSchema, VisibleWhen,
};
use muster_syntax::{
    Code, Diagnostic, Diagnostics, Dialect, Location, Parser, Reporter, SourceFile, Span,
    with_line_feeds,
};
use ron::{Options, extensions::Extensions, ser::PrettyConfig};
use std::sync::Arc;
use stored::{NEWEST_FORMAT, Raw, StoredOperand};

const REGENERATE: &str = "this file is written by `muster schema`; restore it from version control";

/// One line for each field and variant, so that a change makes a small diff.
pub fn schema_text(schema: &Schema, accepted_breaks: Vec<String>) -> Result<String, Diagnostic> {
    let pretty =
        PrettyConfig::new().depth_limit(4).new_line("\n").extensions(Extensions::IMPLICIT_SOME);
    let text = ron::ser::to_string_pretty(&stored::File::new(schema, accepted_breaks), pretty);
    let text = text
        .map_err(|error| Diagnostic::new(Code::Io, format!("cannot write the schema: {error}")))?;
    Ok(format!(
        "// Written by `muster schema`. Commit it, but do not edit it.\n{}\n",
        text.replacen("\n(", "\nSchema(", 1)
    ))
}

/// The schema, and the breaks that were accepted on the way to it.
pub fn parse_schema(file: &Arc<SourceFile>) -> Result<(Schema, Vec<String>), Diagnostics> {
    // Our parser goes first: it names a merge conflict or an empty file, and finds a newer format.
    let mut reporter = Reporter::new(file);
    let root = Parser::new(&file.text, Dialect::Ron, &mut reporter).document("Schema(…)").root;
    let format = root.group().and_then(|group| group.item("format"));
    if let Some(item) = format
        .filter(|item| (1..=NEWEST_FORMAT).all(|known| item.value.to_untyped() != Ok(known.into())))
    {
        reporter
            .error(
                Code::NewerVersion,
                item.value.span,
                format!("this schema is not in format 1 or {NEWEST_FORMAT}"),
            )
            .set_help("it needs a newer `muster`");
    }
    let found = Diagnostics::from_iter(reporter.finish());
    // Nobody should mend this file by hand, as the parser's help would have them do.
    if let Some(first) = found.iter().find(|one| one.kind() == Code::Syntax) {
        return Err(first.clone().with_help(REGENERATE).into());
    }
    found.into_result()?;

    let options = Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    let stored: stored::File = options.from_str(&with_line_feeds(&file.text)).map_err(|error| {
        let line = file
            .text
            .split_inclusive('\n')
            .take(error.span.start.line.saturating_sub(1))
            .map(str::len)
            .sum::<usize>();
        let at = line
            + file.text[line..]
                .chars()
                .take(error.span.start.col.saturating_sub(1))
                .map(char::len_utf8)
                .sum::<usize>();
        Diagnostic::new(Code::Damaged, format!("this is not a schema: {}", error.code))
            .at(Location::new(file, Span::new(at, at)))
            .with_help(REGENERATE)
    })?;
    let build = |types: Option<&Schema>| {
        // Each list, with whether its types are components, resources and records.
        let lists = [
            (&stored.components, [true, false, false]),
            (&stored.resources, [true, true, false]),
            (&stored.records, [false, false, true]),
            (&stored.values, [false, false, false]),
        ];
        let all =
            lists.into_iter().flat_map(|(list, flags)| list.iter().map(move |ty| (ty, flags)));
        let types = all.map(|(ty, [component, resource, record])| {
            let mut built =
                Builder { types }.ty(ty, component).map_err(|why| damaged(file, &ty.name, &why))?;
            (built.resource, built.record, built.replicated) = (resource, record, ty.replicated);
            Ok::<_, Diagnostic>(built)
        });
        Ok::<_, Diagnostic>(Schema::new(
            stored.list.clone(),
            types.collect::<Result<_, _>>()?,
            stored.removed.clone(),
        ))
    };
    // Values can be read only against types, so the types are built twice.
    let schema = build(Some(&build(None)?))?;
    Ok((schema, stored.accepted_breaks))
}

fn damaged(file: &Arc<SourceFile>, name: &str, why: &str) -> Diagnostic {
    let quoted = format!("{name:?}");
    let at = file
        .text
        .match_indices(&quoted)
        .map(|found| found.0)
        .find(|&at| file.text[..at].trim_end().ends_with("name:"))
        .unwrap_or(0);
    Diagnostic::new(Code::Damaged, format!("the schema of `{name}` is damaged: {why}"))
        .at(Location::new(file, Span::new(at, at)))
        .with_help(REGENERATE)
}

struct Builder<'a> {
    /// The types without their values; `None` while those are being built.
    types: Option<&'a Schema>,
}

impl Builder<'_> {
    fn value(&self, raw: Option<&Raw>, ty: &FieldType) -> Result<Option<Value>, String> {
        let (Some(schema), Some(raw)) = (self.types, raw) else { return Ok(None) };
        let file = SourceFile::new("", raw.get_ron());
        let mut reporter = Reporter::new(&file);
        let node = Parser::new(&file.text, Dialect::Ron, &mut reporter).document("1.0").root;
        let patch = Checker::new(schema, &mut reporter, Dialect::Ron, Mode::Plain).value(
            &node,
            ty,
            Within::default(),
        );
        match reporter.finish().iter().find(|found| found.is_error()) {
            Some(error) => Err(error.message().into()),
            None => Ok(patch.map(|patch| patch.to_value(schema, ty))),
        }
    }

    fn ty(&self, stored: &stored::Type, component: bool) -> Result<TypeSchema, String> {
        let mut ty = TypeSchema::default();
        (ty.name, ty.aliases, ty.component, ty.version) =
            (stored.name.clone(), stored.aliases.clone(), component, stored.version.unwrap_or(1));
        (ty.labels, ty.bases, ty.removed) = (
            stored::labels(&stored.label, &stored.category, &stored.tooltip),
            stored.bases.clone(),
            stored.removed.clone(),
        );
        ty.fields = self.fields(&stored.fields)?;
        ty.default = self.value(stored.default.as_ref(), &FieldType::Named(ty.name.clone()))?;
        for stored in &stored.variants {
            let variant = ty.variants.push_mut(VariantSchema::default());
            (variant.name, variant.aliases, variant.removed) =
                (stored.name.clone(), stored.aliases.clone(), stored.removed.clone());
            (variant.labels, variant.fields) = (
                stored::labels(&stored.label, &stored.category, &stored.tooltip),
                self.fields(&stored.fields)?,
            );
        }
        ty.migrations = stored
            .migrations
            .iter()
            .map(|m| Migration::new(m.from, m.steps.iter().cloned().map(Into::into).collect()))
            .collect();
        ty.requires.clone_from(&stored.requires);
        if let Some(types) = self.types {
            if let Some(name) =
                ty.requires.iter().find(|name| !types.find(name).is_some_and(|ty| ty.component))
            {
                return Err(format!("it requires `{name}`, which is not a component"));
            }
            ty.rules = stored
                .rules
                .iter()
                .map(|rule| self.rule(rule, types, &ty))
                .collect::<Result<_, _>>()?;
        }
        if ty.variants.is_empty()
            && !stored.no_default
            && ty.fields.iter().all(|field| field.default.is_some())
        {
            let positional = Fields::of_struct(&ty).is_positional();
            let parts = ty
                .fields
                .iter_mut()
                .filter_map(|field| Some((field.name.clone(), field.default.take()?)));
            ty.default = Some(if positional {
                Value::Tuple(parts.map(|part| part.1).collect())
            } else {
                Value::fields(parts)
            });
        }
        let claims = |name: &String| {
            self.types
                .iter()
                .flat_map(|types| types.types())
                .filter(|other| other.name == *name || other.aliases.contains(name))
                .count()
        };
        let shared =
            [&ty.name].into_iter().chain(&ty.aliases).find(|name| claims(name) > 1).cloned();
        match shared {
            Some(name) => Err(format!("two types have the name or alias `{name}`")),
            None if ty.version == 0 => Err("versions start at 1".into()),
            None => Ok(ty),
        }
    }

    fn rule(
        &self,
        (left, symbol, right): &(StoredOperand, String, StoredOperand),
        types: &Schema,
        owner: &TypeSchema,
    ) -> Result<Rule, String> {
        let comparison =
            Comparison::of_symbol(symbol).ok_or_else(|| format!("`{symbol}` is no comparison"))?;
        // A constant is read as the type of the field, so that is found first.
        let with = |constant: &dyn Fn(&Raw) -> Result<Value, String>| {
            let operand = |stored: &StoredOperand| match stored {
                StoredOperand::Field(path) => Ok(Operand::Field(path.clone())),
                StoredOperand::Constant(raw) => constant(raw).map(Operand::Constant),
            };
            Ok::<_, String>(Rule::new(operand(left)?, comparison, operand(right)?))
        };
        let ty = with(&|_| Ok(Value::EMPTY))?.field_types(types, owner)?[0];
        with(&|raw| {
            let axis = || if let FieldType::Vector(axis, _) = ty { &**axis } else { ty };
            let value = self.value(Some(raw), ty).or_else(|_| self.value(Some(raw), axis()))?;
            value.ok_or_else(|| format!("`{}` is not a value", raw.get_ron()))
        })
    }

    fn fields(&self, stored: &[stored::Field]) -> Result<Vec<FieldSchema>, String> {
        let mut names = foldhash::HashSet::default();
        if let Some(name) = stored
            .iter()
            .flat_map(|field| [&field.name].into_iter().chain(&field.aliases))
            .find(|name| !names.insert(*name))
        {
            return Err(format!("two fields have the name or alias `{name}`"));
        }
        stored
            .iter()
            .map(|field| {
                self.field(field, stored).map_err(|why| format!("in `{}`, {why}", field.name))
            })
            .collect()
    }

    fn field(
        &self,
        stored: &stored::Field,
        siblings: &[stored::Field],
    ) -> Result<FieldSchema, String> {
        let type_of = |stored: &stored::Field| {
            stored.ty.parse::<FieldType>().map_err(|error| error.to_string())
        };
        let mut field = FieldSchema::new(&stored.name, type_of(stored)?);
        let mut parts = vec![&field.ty];
        while let Some(part) = parts.pop() {
            match (part, self.types) {
                (FieldType::Named(name), Some(types)) if types.find(name).is_none() => {
                    return Err(format!("there is no type `{name}`"));
                }
                _ => parts.extend(part.parts()),
            }
        }
        let number = std::iter::successors(Some(&field.ty), |ty| ty.parts().pop())
            .last()
            .unwrap_or(&field.ty);
        let range = Range {
            min: self.value(stored.min.as_ref(), number)?,
            max: self.value(stored.max.as_ref(), number)?,
        };
        if range.min.as_ref().is_some_and(|min| !range.contains(min)) {
            return Err("`min` is above `max`".into());
        }
        field.range = Some(range).filter(|range| *range != Range::default());
        field.default = self.value(stored.default.as_ref(), &field.ty)?;
        (field.aliases, field.computed, field.labels) = (
            stored.aliases.clone(),
            stored.computed,
            stored::labels(&stored.label, &stored.category, &stored.tooltip),
        );
        if let Some((kind, types)) = stored.refers_to.as_ref().zip(self.types)
            && !types.records().any(|ty| ty.name == *kind)
        {
            return Err(format!("it refers to `{kind}`, which is not a record"));
        }
        (field.flags.archetype, field.refers_to) = (stored.archetype, stored.refers_to.clone());
        if let Some((name, types)) = stored.shown_as.as_ref().zip(self.types) {
            let meaning =
                ShownAs::called(name).ok_or_else(|| format!("nothing is shown as `{name}`"))?;
            if let Some(wanted) = meaning.misfit(types, &field.ty) {
                return Err(format!("what is shown as `{name}` must hold {wanted}"));
            }
            field.shown_as = Some(meaning);
        }
        let flags = &mut field.flags;
        (flags.read_only, flags.archetype_only, flags.asset_path) =
            (stored.read_only, stored.archetype_only, stored.asset_path);
        (flags.replicated, flags.serialized) =
            (stored.replicated, stored.serialized.unwrap_or(true));
        if let Some((name, values)) = &stored.visible_when
            && let Some(sibling) = siblings.iter().find(|sibling| sibling.name == *name)
        {
            let values = values.iter().filter_map(|raw| {
                type_of(sibling).and_then(|ty| self.value(Some(raw), &ty)).transpose()
            });
            field.visible_when =
                Some(VisibleWhen::new(name.clone(), values.collect::<Result<_, _>>()?));
        }
        Ok(field)
    }
}
