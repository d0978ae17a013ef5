//! Merging patches, in order, over a base value.

mod collections;

use crate::{
    patch::{Change, Patch},
    values::no_rotation,
};
use muster_core::{EntityId, FieldType, Fields, Schema, TypeSchema, Value, VariantSchema};
use muster_syntax::{Code, Diagnostic, Location, Reporter, SourceFile, hint};
use std::sync::Arc;

/// A patch, and where it comes from.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub patch: &'a Patch,
    /// `None` for a patch that no file holds.
    pub file: Option<&'a Arc<SourceFile>>,
    /// The path of the entity that `Root` means in that file.
    pub root: &'a str,
}

impl<'a> Layer<'a> {
    /// A patch that is not part of an archetype's file.
    pub fn new(patch: &'a Patch, file: Option<&'a Arc<SourceFile>>) -> Self {
        Self { patch, file, root: "" }
    }

    fn with(self, patch: &'a Patch) -> Self {
        Self { patch, ..self }
    }

    pub(crate) fn location(self) -> Option<Location> {
        Some(Location::new(self.file?, self.patch.span?))
    }

    /// The diagnostic, at this patch.
    pub(crate) fn blame(self, problem: Diagnostic) -> Diagnostic {
        self.location().into_iter().fold(problem, Diagnostic::at)
    }
}

/// Where a merged value came from: its path, the value, and the places that set it. No place
/// means that it is the default.
pub type Trace = (String, Value, Vec<Location>);

pub struct Merger<'a> {
    schema: &'a Schema,
    /// The entities that a link can name, by their path from the root.
    pub entities: &'a [String],
    /// The place of each of those, for a caller that has many.
    pub places: Option<&'a foldhash::HashMap<String, usize>>,
    /// The name of the archetype that has them.
    pub archetype: &'a str,
    pub problems: Vec<Diagnostic>,
    /// A broken rule is an error, and not a warning.
    pub rules_bind: bool,
    /// The path being merged, and what has been traced so far, if that is wanted.
    pub trace: Option<(String, Vec<Trace>)>,
}

impl<'a> Merger<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        Self {
            schema,
            entities: &[],
            places: None,
            archetype: "",
            problems: Vec::new(),
            rules_bind: false,
            trace: None,
        }
    }

    pub fn schema(&self) -> &'a Schema {
        self.schema
    }

    /// The whole value. `None` if a field is missing, or if there is neither a base nor a layer.
    pub fn merge(
        &mut self,
        ty: &FieldType,
        base: Option<&Value>,
        layers: &[Layer<'_>],
    ) -> Option<Value> {
        let Some(&last) = layers.last() else {
            return base.map(|base| self.note(base.clone(), &[]));
        };
        // Only the layers since the last change of variant, or the last `None`, count.
        let run = |continues: &dyn Fn(&Change) -> bool| {
            let start = layers.iter().rposition(|layer| !continues(&layer.patch.change));
            (&layers[start.map_or(0, |start| start + 1)..], base.filter(|_| start.is_none()))
        };
        match (&last.patch.change, ty) {
            (Change::Set(value), _) => Some(self.note(value.clone(), &[last])),
            (Change::Link(path), _) => {
                self.link(path, last).map(|entity| self.note(entity, &[last]))
            }
            (Change::Fields(_), _) => {
                let default = base.is_none().then(|| ty.default_value(self.schema)).flatten();
                let fields = Fields::of(self.schema, ty)?;
                // A vector that one place sets whole is one value, not three.
                let whole = matches!((fields, &last.patch.change), (Fields::Uniform(..), Change::Fields(given)) if given.len() == fields.count());
                let merge = |merger: &mut Self| {
                    merger.fields(fields, base.or(default.as_ref()), layers, ty)
                };
                if whole {
                    self.untraced(merge).map(|value| self.note(value, &[last]))
                } else {
                    let merged = merge(self)?;
                    if let (FieldType::Quat(_), Value::Tuple(axes), Some(_)) =
                        (ty, &merged, last.file)
                    {
                        self.problems.extend(no_rotation(axes).map(|warning| last.blame(warning)));
                    }
                    if let FieldType::Named(name) = ty {
                        self.check_rules(self.schema.find(name)?, &merged, layers);
                    }
                    Some(merged)
                }
            }
            (Change::Variant(index, _), FieldType::Named(name)) => {
                let (layers, base) =
                    run(&|part| matches!(part, Change::Variant(other, _) if other == index));
                let ty = self.schema.find(name)?;
                self.variant(ty.variants.get(*index)?, [base, ty.default.as_ref()], layers)
            }
            (Change::Some(_), FieldType::Option(inner)) => {
                let (layers, base) = run(&|part| matches!(part, Change::Some(_)));
                let base = base.and_then(|base| {
                    if let Value::Option(inner) = base { inner.as_deref() } else { None }
                });
                let inside = layers.iter().filter_map(|layer| {
                    if let Change::Some(patch) = &layer.patch.change {
                        Some(layer.with(patch))
                    } else {
                        None
                    }
                });
                let (first, some) =
                    (self.trace.as_ref().map_or(0, |trace| trace.1.len()), |value| {
                        Value::Option(Some(Box::new(value)))
                    });
                let merged = self.merge(inner, base, &inside.collect::<Vec<_>>())?;
                if let Some((path, traces)) = &mut self.trace
                    && let Some(own) = traces.get_mut(first).filter(|own| own.0 == *path)
                {
                    own.1 = some(own.1.clone());
                }
                Some(some(merged))
            }
            _ => {
                let start =
                    layers.iter().rposition(|layer| matches!(layer.patch.change, Change::Items(_)));
                let (layers, base) =
                    (&layers[start.unwrap_or(0)..], base.filter(|_| start.is_none()));
                self.untraced(|merger| merger.items(ty, base, layers))
                    .map(|value| self.note(value, layers))
            }
        }
    }

    /// A broken rule is blamed on the last layer that sets one of its fields.
    fn check_rules(&mut self, ty: &TypeSchema, value: &Value, layers: &[Layer<'_>]) {
        for rule in &ty.rules {
            let Some(breach) = rule.breach(value) else { continue };
            let is_compared = |index: usize| {
                rule.fields().any(|path| path.split('.').next() == Some(&ty.fields[index].name))
            };
            let setting = layers.iter().rev().find_map(|layer| {
                let Change::Fields(given) = &layer.patch.change else { return None };
                given.iter().find(|field| is_compared(field.0)).map(|field| layer.with(&field.1))
            });
            let problem = Diagnostic::new(Code::BrokenRule, format!("in {}, {breach}", ty.name));
            let problem = match self.rules_bind {
                true => problem.with_help(
                    "change a value so that it does; inherited values and defaults count",
                ),
                false => problem
                    .into_warning()
                    .with_help("the scene keeps the values as they were saved"),
            };
            self.problems
                .extend(setting.or(layers.last().copied()).map(|layer| layer.blame(problem)));
        }
    }

    fn note(&mut self, value: Value, layers: &[Layer<'_>]) -> Value {
        if let Some((path, traces)) = &mut self.trace {
            traces.push((
                path.clone(),
                value.clone(),
                layers.iter().filter_map(|layer| layer.location()).collect(),
            ));
        }
        value
    }

    fn untraced<T>(&mut self, merge: impl FnOnce(&mut Self) -> T) -> T {
        let trace = self.trace.take();
        let result = merge(self);
        self.trace = trace;
        result
    }

    fn link(&mut self, path: &str, layer: Layer<'_>) -> Option<Value> {
        let full = [layer.root, path]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("/");
        let index = match self.places {
            Some(places) => places.get(&full).copied(),
            None => self.entities.iter().position(|entity| *entity == full),
        };
        if index.is_none() {
            let known: Vec<_> = self
                .entities
                .iter()
                .filter_map(|entity| Some(entity.strip_prefix(layer.root)?.trim_start_matches('/')))
                .filter(|path| !path.is_empty())
                .collect();
            let help = hint(path, &known).unwrap_or(
                "add it under `children`; an archetype that removes it must set this field too"
                    .into(),
            );

            self.problems.push(
                layer.blame(
                    Diagnostic::new(
                        Code::UnknownChild,
                        format!("`{}` has no child `{path}`", self.archetype),
                    )
                    .with_hint(help),
                ),
            );
        }
        Some(EntityId::new(index? as u32, 0).into())
    }

    /// `bases` are the inherited value and the enum's default; the first of this variant counts.
    fn variant(
        &mut self,
        variant: &VariantSchema,
        bases: [Option<&Value>; 2],
        layers: &[Layer<'_>],
    ) -> Option<Value> {
        let base = bases.into_iter().flatten().find_map(|base| match base {
            Value::Variant(name, fields) if *name == variant.name => Some(&**fields),
            _ => None,
        });
        self.note(Value::variant(variant.name.clone()), &layers[layers.len().saturating_sub(1)..]);
        let fields = self.fields(Fields::of_variant(variant), base, layers, &variant.name)?;
        Some(Value::Variant(variant.name.clone().into(), Box::new(fields)))
    }

    fn fields(
        &mut self,
        fields: Fields<'_>,
        base: Option<&Value>,
        layers: &[Layer<'_>],
        owner: &dyn std::fmt::Display,
    ) -> Option<Value> {
        let (mut merged, mut missing, mut complete, mut own) =
            (Vec::with_capacity(fields.count()), Vec::new(), true, Vec::new());
        for index in (0..fields.count())
            .filter(|&index| fields.declared(index).is_none_or(|field| !field.computed))
        {
            own.clear();
            for layer in layers {
                if let Change::Fields(given) | Change::Variant(_, given) = &layer.patch.change {
                    own.extend(
                        given
                            .iter()
                            .filter(|field| field.0 == index)
                            .map(|field| layer.with(&field.1)),
                    );
                }
            }
            let inherited = base
                .and_then(|base| fields.part(base, index))
                .or_else(|| fields.declared(index)?.default.as_ref());
            let length = self.trace.as_mut().map(|(path, _)| {
                let length = path.len();
                path.extend([".", fields.name(index)]);
                length
            });
            match self.merge(fields.ty(index), inherited, &own) {
                Some(value) => merged.push((index, value)),
                None if own.is_empty() => missing.push(fields.name(index)),
                None => complete = false,
            }
            self.trace.iter_mut().zip(length).for_each(|((path, _), length)| path.truncate(length));
        }
        if let (Some(first), Some(last)) = (missing.first(), layers.last()) {
            let message = format!(
                "{owner} needs `{}`, for which there is no default",
                missing.join("` and `")
            );
            self.problems.push(last.blame(
                Diagnostic::new(Code::Missing, message).with_help(format!("add `{first}: …`")),
            ));
        }
        (complete && missing.is_empty()).then(|| match fields.is_positional() {
            true => Value::Tuple(merged.into_iter().map(|field| field.1).collect()),
            false => Value::fields(
                merged.into_iter().map(|(index, value)| (fields.name(index).to_owned(), value)),
            ),
        })
    }
}

/// The whole value of a component: `patch` over `base`, or else over the default. `from` is the
/// patch's file, with where its problems go.
pub fn merged(
    schema: &Schema,
    ty: &TypeSchema,
    base: Option<&Value>,
    patch: &Patch,
    from: Option<(&Arc<SourceFile>, &mut Reporter)>,
) -> Option<Value> {
    let (mut merger, (file, reporter)) = (Merger::new(schema), from.unzip());
    let value = merger.merge(
        &FieldType::Named(ty.name.clone()),
        base.or(ty.default.as_ref()),
        &[Layer::new(patch, file)],
    );
    if let Some(reporter) = reporter {
        merger.problems.into_iter().for_each(|problem| _ = reporter.push(problem));
    }
    value
}
