//! Merging patches, in order, over a base value.

mod collections;
mod relative;

use crate::{
    patch::{Change, Patch},
    values::{no_rotation, variant_fields},
};
use muster_core::{EntityId, FieldType, Fields, Range, Schema, TypeSchema, Value, VariantSchema};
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

/// Where a merged value came from.
pub struct Trace {
    pub path: String,
    pub value: Value,
    /// No place means that it is the default.
    pub set_at: Vec<Location>,
    /// Empty unless it is relative.
    pub steps: Vec<RelativeStep>,
}

/// One step on the way to a relative value.
#[derive(Debug, Clone)]
#[non_exhaustive]
#[doc(hidden)]
pub struct RelativeStep {
    /// Such as `Multiply(1.5)`. The first step has none: it is the value that the others start from.
    pub operation: Option<String>,
    /// The value after it.
    pub result: Value,
    /// Where it is written; `None` for a default.
    pub at: Option<Location>,
}

/// What patches are laid over.
#[derive(Clone, Copy)]
pub struct Under<'v> {
    /// The inherited value.
    pub base: Option<&'v Value>,
    /// What `Replace` starts from. With none, that is the type's own default.
    pub default: Option<&'v Value>,
    /// The limits of the result of `Add` and `Multiply`.
    pub range: Option<&'v Range>,
}

impl<'v> Under<'v> {
    fn inside(self, part: impl Fn(&'v Value) -> Option<&'v Value>) -> Self {
        Self { base: self.base.and_then(&part), default: self.default.and_then(&part), ..self }
    }

    /// The same, if what is inherited still counts.
    fn if_inherited(self, counts: bool) -> Self {
        Self { base: self.base.filter(|_| counts), ..self }
    }
}

pub struct Merger<'a> {
    schema: &'a Schema,
    /// The entities that a link can name, by their path from the root.
    pub entities: &'a [String],
    /// The place of each of those, for a caller that has many.
    pub places: Option<&'a foldhash::HashMap<String, usize>>,
    /// The name of the archetype that has them.
    pub archetype: &'a str,
    pub problems: Vec<Diagnostic>,
    /// A broken rule, or a result that is out of range, is an error and not a warning.
    pub rules_bind: bool,
    /// The value is an abstract archetype's. What cannot be worked out yet is left open, as `Value::Unreflected`,
    /// and rules and ranges wait for its heirs.
    pub is_abstract: bool,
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
            is_abstract: false,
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
        self.merge_over(ty, Under { base, default: None, range: None }, layers)
    }

    /// The same, for a part of a value.
    pub fn merge_over(
        &mut self,
        ty: &FieldType,
        under: Under<'_>,
        layers: &[Layer<'_>],
    ) -> Option<Value> {
        let Some(&last) = layers.last() else {
            return under.base.map(|base| self.note(base.clone(), &[]));
        };
        if let Some(start) =
            layers.iter().rposition(|layer| matches!(layer.patch.change, Change::Replace(_)))
        {
            return self.replaced(ty, under, &layers[start..]);
        }
        // Only the layers since the last change of variant, or the last `None`, count.
        let run = |continues: &dyn Fn(&Change) -> bool| {
            let start = layers.iter().rposition(|layer| !continues(&layer.patch.change));
            (&layers[start.map_or(0, |start| start + 1)..], under.if_inherited(start.is_none()))
        };
        match (&last.patch.change, ty) {
            (Change::Set(value), _) => Some(self.note(value.clone(), &[last])),
            (Change::Link(path), _) => {
                self.link(path, last).map(|entity| self.note(entity, &[last]))
            }
            (Change::Relative(..), _) => self.relative(ty, under, layers),
            (Change::Fields(_), _) => {
                let made = under.base.is_none().then(|| ty.default_value(self.schema)).flatten();
                let declared =
                    if let FieldType::Named(name) = ty { self.schema.find(name) } else { None };
                let default = under.default.or(declared.and_then(|ty| ty.default.as_ref()));
                let under = Under { base: under.base.or(made.as_ref()), default, ..under };
                let fields = Fields::of(self.schema, ty)?;
                // A vector that one place sets whole is one value, not three.
                let whole = matches!((fields, &last.patch.change), (Fields::Uniform(..), Change::Fields(given)) if given.len() == fields.count() && !last.patch.is_relative());
                let merge = |merger: &mut Self| merger.fields(fields, under, layers, ty);
                if whole {
                    self.untraced(merge).map(|value| self.note(value, &[last]))
                } else {
                    let merged = merge(self)?;
                    if let (FieldType::Quat(_), Value::Tuple(axes), Some(_)) =
                        (ty, &merged, last.file)
                    {
                        self.problems.extend(no_rotation(axes).map(|warning| last.blame(warning)));
                    }
                    if let Some(ty) = declared.filter(|_| !self.is_abstract) {
                        self.check_rules(ty, &merged, layers);
                    }
                    Some(merged)
                }
            }
            (Change::Variant(index, _), FieldType::Named(name)) => {
                let (layers, under) =
                    run(&|part| matches!(part, Change::Variant(other, _) if other == index));
                let ty = self.schema.find(name)?;
                self.variant(ty.variants.get(*index)?, under, ty.default.as_ref(), layers)
            }
            (Change::Some(_), FieldType::Option(inner)) => {
                let (layers, under) = run(&|part| matches!(part, Change::Some(_)));
                let under = under.inside(|base| {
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
                let merged = self.merge_over(inner, under, &inside.collect::<Vec<_>>())?;
                if let Some((path, traces)) = &mut self.trace
                    && let Some(own) = traces.get_mut(first).filter(|own| own.path == *path)
                {
                    own.value = some(own.value.clone());
                }
                Some(some(merged))
            }
            _ => {
                let start =
                    layers.iter().rposition(|layer| matches!(layer.patch.change, Change::Items(_)));
                let (layers, under) =
                    (&layers[start.unwrap_or(0)..], under.if_inherited(start.is_none()));
                self.untraced(|merger| merger.items(ty, under, layers))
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
            let set_at = layers.iter().filter_map(|layer| layer.location()).collect();
            traces.push(Trace {
                path: path.clone(),
                value: value.clone(),
                set_at,
                steps: Vec::new(),
            });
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
        if index.is_none() && self.is_abstract {
            return Some(Value::Unreflected);
        }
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

    /// The enum's own `default` counts if what is inherited is another variant.
    fn variant(
        &mut self,
        variant: &VariantSchema,
        under: Under<'_>,
        default: Option<&Value>,
        layers: &[Layer<'_>],
    ) -> Option<Value> {
        let of_variant = |base| variant_fields(Some(base), &variant.name);
        let (mut under, default) = (under.inside(of_variant), default.and_then(of_variant));
        (under.base, under.default) = (under.base.or(default), under.default.or(default));
        self.note(Value::variant(variant.name.clone()), &layers[layers.len().saturating_sub(1)..]);
        let fields = self.fields(Fields::of_variant(variant), under, layers, &variant.name)?;
        Some(Value::Variant(variant.name.clone().into(), Box::new(fields)))
    }

    fn fields(
        &mut self,
        fields: Fields<'_>,
        under: Under<'_>,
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
            let (declared, part) =
                (fields.declared(index), under.inside(|whole| fields.part(whole, index)));
            let fallback = declared.and_then(|field| field.default.as_ref());
            let inherited = Under {
                base: part.base.or(fallback),
                default: part.default.or(fallback),
                range: declared.map_or(under.range, |field| field.range.as_ref()),
            };
            let length = self.trace.as_mut().map(|(path, _)| {
                let length = path.len();
                path.extend([".", fields.name(index)]);
                length
            });
            match self.merge_over(fields.ty(index), inherited, &own) {
                Some(value) => merged.push((index, value)),
                None if own.is_empty() && self.is_abstract => {
                    merged.push((index, self.note(Value::Unreflected, &[])))
                }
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
