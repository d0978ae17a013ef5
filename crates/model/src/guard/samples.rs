//! [`Sample`]s: for each place in a component, the stored values that a change is most likely to break.

use foldhash::HashSet;
use muster_core::{
    EntityId, FieldSchema, FieldType, Fields, Leaf, Range, Schema, Structure, TypeSchema, Value,
};
use std::time::Duration;

/// Stands for the sample's value in its outline.
pub(super) const HOLE: Value = Value::Unreflected;

/// After so many places in one component, each field of a type is visited only once more.
const MOST_PLACES: usize = 5000;
/// How many numbers of a range are tried one by one, as a migration may map each to a variant.
const MOST_NUMBERS: i128 = 300;

/// One value at one place of a component, with no more round it than a file needs.
#[derive(Clone)]
pub(super) struct Sample {
    /// The component, with [`HOLE`] at the place.
    pub outline: Value,
    pub value: Value,
    pub place: Place,
    /// Hardly any file has it, so its loss is told but not refused.
    pub is_far_fetched: bool,
}

#[derive(Clone)]
pub(super) struct Place {
    /// As a migration's step spells it.
    pub path: String,
    /// The nearest declared field: its type or variant, and its name or alias.
    pub owner: String,
    pub field: String,
    /// `None` under a name that is declared as removed.
    pub ty: Option<FieldType>,
    pub range: Option<Range>,
}

/// What holds a value, twice: with nothing else in it, and with what else it requires.
type Wrap<'w> = &'w dyn Fn([Value; 2]) -> [Value; 2];

/// Some of them may not be valid by themselves; the caller finds out by loading them.
pub(super) fn samples(schema: &Schema, component: &TypeSchema) -> Vec<Sample> {
    let mut sampler = Sampler {
        schema,
        found: Vec::new(),
        entered: Vec::new(),
        places: 0,
        visited: HashSet::default(),
    };
    let place = Place {
        path: String::new(),
        owner: component.name.clone(),
        field: String::new(),
        ty: None,
        range: None,
    };
    sampler.visit(&FieldType::Named(component.name.clone()), place, &|both| both);
    sampler.found
}

struct Sampler<'s> {
    schema: &'s Schema,
    found: Vec<Sample>,
    /// The named types on the way to the current place.
    entered: Vec<&'s str>,
    places: usize,
    visited: HashSet<(String, String)>,
}

fn each(both: [Value; 2], wrap: impl Fn(Value) -> Value) -> [Value; 2] {
    both.map(wrap)
}

fn names<'a>(name: &'a String, aliases: &'a [String]) -> impl Iterator<Item = &'a String> {
    [name].into_iter().chain(aliases)
}

impl Place {
    fn inside(&self, step: &str) -> Self {
        let path = if self.path.is_empty() { step.into() } else { format!("{}.{step}", self.path) };
        Self { path, ..self.clone() }
    }
}

impl<'s> Sampler<'s> {
    fn add(&mut self, value: Value, place: &Place, wrap: Wrap<'_>, is_far_fetched: bool) {
        let mut outlines = Vec::from(wrap([HOLE, HOLE]));
        outlines.dedup();
        self.found.extend(outlines.into_iter().map(|outline| Sample {
            outline,
            value: value.clone(),
            place: place.clone(),
            is_far_fetched,
        }));
    }

    fn visit(&mut self, ty: &FieldType, place: Place, wrap: Wrap<'_>) {
        let (schema, place) = (self.schema, Place { ty: Some(ty.clone()), ..place });
        let Some(structure) = ty.structure(schema) else { return };
        self.places += 1;
        match structure {
            Structure::Leaf(leaf) => {
                for value in leaf_values(leaf, place.range.as_ref()) {
                    self.add(value, &place, wrap, false);
                }
                if leaf == Leaf::Path {
                    self.add(Value::List(vec![255.into()]), &place, wrap, true);
                }
            }
            Structure::Option(inner) => {
                self.add(Value::Option(None), &place, wrap, false);
                self.visit(inner, place, &|both| {
                    wrap(each(both, |one| Value::Option(Some(Box::new(one)))))
                });
            }
            Structure::List(element) | Structure::Set(element) => {
                let different = self.different(element);
                let repeated = matches!(structure, Structure::List(_))
                    .then(|| Vec::from_iter(different.iter().take(1).cycle().take(2).cloned()));
                self.visit(element, place.inside("*"), &|both| {
                    wrap(each(both, |one| Value::List(vec![one])))
                });
                for items in [Vec::new(), different].into_iter().chain(repeated) {
                    self.add(Value::List(items), &place, wrap, false);
                }
            }
            Structure::Array(element, length) => {
                let Some(filler) = self.simplest(element) else { return };
                let filled = |one| {
                    Value::List(
                        [one]
                            .into_iter()
                            .chain(std::iter::repeat(filler.clone()))
                            .take(length)
                            .collect(),
                    )
                };
                self.add(filled(filler.clone()), &place, wrap, false);
                if length > 0 {
                    self.visit(element, place.inside("*"), &|both| wrap(each(both, filled)));
                }
            }
            Structure::Map(key_type, value_type) => {
                self.add(Value::Map(Vec::new()), &place, wrap, false);
                let Some((key, value)) = self.simplest(key_type).zip(self.simplest(value_type))
                else {
                    return;
                };
                let entry = |key, value| Value::Map(vec![(key, value)]);
                let keys = Place { range: None, ..place.inside("key") };
                self.visit(key_type, keys, &|both| {
                    wrap(each(both, |key| entry(key, value.clone())))
                });
                self.visit(value_type, place.inside("*"), &|both| {
                    wrap(each(both, |value| entry(key.clone(), value)))
                });
                let entries = self.different(key_type).into_iter().map(|key| (key, value.clone()));
                self.add(Value::Map(entries.collect()), &place, wrap, false);
            }
            Structure::Tuple(fields) => {
                self.add_whole(fields, &place, wrap, &|fields| fields);
                self.fields(fields, &place, wrap);
            }
            Structure::Struct(declared) | Structure::Enum(declared) => {
                let Some(declared) = schema.find(&declared.name) else { return };
                self.named(declared, &Place { range: None, ..place }, wrap);
            }
        }
    }

    /// A type that holds itself is entered twice, which shows a migration that misses the inner one.
    fn named(&mut self, ty: &'s TypeSchema, place: &Place, wrap: Wrap<'_>) {
        if self.entered.iter().filter(|name| **name == ty.name).count() == 2 {
            return;
        }
        self.entered.push(&ty.name);
        if ty.variants.is_empty() {
            self.add(Value::EMPTY, place, wrap, false);
            self.fields(
                Fields::of_struct(ty),
                &Place { owner: ty.name.clone(), ..place.clone() },
                wrap,
            );
            self.add_whole(Fields::of_struct(ty), place, wrap, &|fields| fields);
        }
        for variant in &ty.variants {
            let fields = Fields::of_variant(variant);
            let named =
                |name: &String, fields| Value::Variant(name.clone().into(), Box::new(fields));
            for name in names(&variant.name, &variant.aliases) {
                for given in [Some(Value::EMPTY), self.record(fields, is_required, None, 0)]
                    .into_iter()
                    .flatten()
                {
                    self.add(named(name, given), place, wrap, false);
                }
            }
            let inner = Place { owner: format!("{}::{}", ty.name, variant.name), ..place.clone() };
            self.fields(fields, &inner, &|both| {
                wrap(each(both, |fields| named(&variant.name, fields)))
            });
            self.add_whole(fields, place, wrap, &|fields| named(&variant.name, fields));
        }
        self.entered.pop();
    }

    /// All fields at once, as a save writes them.
    fn add_whole(
        &mut self,
        fields: Fields<'_>,
        place: &Place,
        wrap: Wrap<'_>,
        finish: &dyn Fn(Value) -> Value,
    ) {
        if let Some(whole) = self.record(fields, |_| true, None, 0) {
            self.add(finish(whole), place, wrap, false);
        }
    }

    /// `place.owner` is what has the fields, if they are declared.
    fn fields(&mut self, fields: Fields<'_>, place: &Place, wrap: Wrap<'_>) {
        let required = self.record(fields, is_required, None, 0);
        let holding = |index: Option<usize>, name: &str, [bare, value]: [Value; 2]| {
            let mut filled = required.clone().unwrap_or(Value::EMPTY);
            match (&mut filled, index) {
                (Value::Tuple(parts), Some(index)) => parts[index] = value,
                (filled, _) => {
                    index.and_then(|index| filled.take_field(fields.name(index)));
                    filled.set_field(name.to_owned(), value);
                }
            }
            // A tuple of one has no other spelling.
            let is_only = fields.is_positional() && fields.count() == 1;
            wrap([
                if is_only {
                    Value::Tuple(vec![bare])
                } else {
                    Value::fields([(name.to_owned(), bare)])
                },
                filled,
            ])
        };
        for index in 0..fields.count() {
            let Some(field) = fields.declared(index) else {
                let name = fields.name(index);
                self.visit(fields.ty(index), place.inside(name), &|both| {
                    holding(Some(index), name, both)
                });
                continue;
            };
            let is_new = self.visited.insert((place.owner.clone(), field.name.clone()));
            if field.computed || !is_new && self.places > MOST_PLACES {
                continue;
            }
            for name in names(&field.name, &field.aliases) {
                let inner =
                    Place { field: name.clone(), range: field.range.clone(), ..place.inside(name) };
                self.visit(&field.ty, inner, &|both| holding(Some(index), name, both));
            }
        }
        let Fields::Declared(_, removed) = fields else { return };
        for name in removed {
            let inner = Place { field: name.clone(), ty: None, ..place.inside(name) };
            self.add(0.into(), &inner, &|both| holding(None, name, both), false);
        }
    }

    /// The `wanted` fields at their simplest; all of them if they go by position. `change` has another
    /// value for one of them.
    fn record(
        &self,
        fields: Fields<'_>,
        wanted: fn(&FieldSchema) -> bool,
        change: Option<(usize, &Value)>,
        depth: usize,
    ) -> Option<Value> {
        let changed =
            |index| change.filter(|change| change.0 == index).map(|change| change.1.clone());
        let is_given = |&index: &usize| {
            fields.is_positional()
                || changed(index).is_some()
                || fields.declared(index).is_some_and(|field| !field.computed && wanted(field))
        };
        let parts = (0..fields.count()).filter(is_given).map(|index| {
            let value =
                changed(index).or_else(|| self.simplest_within(fields.ty(index), depth + 1))?;
            let range = fields.declared(index).and_then(|field| field.range.as_ref());
            let end = range.filter(|range| {
                changed(index).is_none() && value.as_f64().is_some() && !range.contains(&value)
            });
            Some((
                fields.name(index).to_owned(),
                end.and_then(|range| range.min.clone().or(range.max.clone())).unwrap_or(value),
            ))
        });
        let parts: Vec<_> = parts.collect::<Option<_>>()?;
        Some(match fields.is_positional() {
            true => Value::Tuple(parts.into_iter().map(|(_, value)| value).collect()),
            false => Value::fields(parts),
        })
    }

    fn simplest(&self, ty: &FieldType) -> Option<Value> {
        self.simplest_within(ty, 0)
    }

    /// `None` for a type that needs itself.
    fn simplest_within(&self, ty: &FieldType, depth: usize) -> Option<Value> {
        Some(match ty.structure(self.schema).filter(|_| depth < 12)? {
            Structure::Leaf(leaf) => leaf_values(leaf, None).swap_remove(0),
            Structure::Option(_) => Value::Option(None),
            Structure::List(_) | Structure::Set(_) => Value::List(Vec::new()),
            Structure::Map(..) => Value::Map(Vec::new()),
            Structure::Array(element, length) => {
                Value::List(vec![self.simplest_within(element, depth + 1)?; length])
            }
            Structure::Tuple(fields) => ty
                .default_value(self.schema)
                .or_else(|| self.record(fields, is_required, None, depth))?,
            Structure::Struct(ty) => {
                let wanted =
                    if ty.default.is_some() { |_: &FieldSchema| false } else { is_required };
                self.record(Fields::of_struct(ty), wanted, None, depth)?
            }
            Structure::Enum(ty) => {
                // Those that name no other type first, as any other may lead back here.
                let mut variants = Vec::from_iter(&ty.variants);
                variants.sort_by_key(|variant| {
                    variant
                        .fields
                        .iter()
                        .filter(|field| matches!(field.ty, FieldType::Named(_)))
                        .count()
                });
                variants.into_iter().find_map(|variant| {
                    let fields =
                        self.record(Fields::of_variant(variant), is_required, None, depth)?;
                    Some(Value::Variant(variant.name.clone().into(), Box::new(fields)))
                })?
            }
        })
    }

    /// Values that all differ, to see whether any two become one key.
    fn different(&self, ty: &FieldType) -> Vec<Value> {
        let mut values = self.different_within(ty, 0);
        values.sort();
        values.dedup();
        values
    }

    fn different_within(&self, ty: &FieldType, depth: usize) -> Vec<Value> {
        let inner = |ty| self.different_within(ty, depth + 1);
        let records = |fields: Fields<'_>| {
            let settable = (0..fields.count())
                .filter(|&at| fields.declared(at).is_none_or(|field| !field.computed));
            let changes = settable.flat_map(|at| {
                self.different_within(fields.ty(at), depth + 1)
                    .into_iter()
                    .map(move |value| (at, value))
            });
            let changed =
                changes.map(|(at, value)| self.record(fields, |_| true, Some((at, &value)), 0));
            Vec::from_iter(changed.chain([self.record(fields, |_| true, None, 0)]).flatten())
        };
        match ty.structure(self.schema).filter(|_| depth < 3) {
            Some(Structure::Leaf(leaf)) => leaf_values(leaf, None).into_iter().take(2).collect(),
            Some(Structure::Option(content)) => {
                let all =
                    inner(content).into_iter().map(|value| Some(Box::new(value))).chain([None]);
                all.map(Value::Option).collect()
            }
            Some(Structure::Tuple(fields)) => records(fields),
            Some(Structure::Struct(ty)) => records(Fields::of_struct(ty)),
            Some(Structure::Enum(ty)) => Vec::from_iter(ty.variants.iter().flat_map(|variant| {
                let all = records(Fields::of_variant(variant)).into_iter();
                all.map(|fields| Value::Variant(variant.name.clone().into(), Box::new(fields)))
            })),
            Some(
                Structure::List(_) | Structure::Array(..) | Structure::Set(_) | Structure::Map(..),
            )
            | None => Vec::from_iter(self.simplest(ty)),
        }
    }
}

fn is_required(field: &FieldSchema) -> bool {
    field.default.is_none()
}

/// The first two are ordinary. The others are the ends of the type and of the range, and values with
/// all their digits.
fn leaf_values(leaf: Leaf, range: Option<&Range>) -> Vec<Value> {
    let mut values: Vec<Value> = match leaf {
        Leaf::Bool => vec![false.into(), true.into()],
        Leaf::Integer { min, max } => vec![0.into(), 1.into(), max.into(), min.into()],
        Leaf::F32 => [0.0, 1.0, -0.123_456_79, f32::MAX, f32::MIN, 1e-45, f32::INFINITY]
            .map(Value::F32)
            .into(),
        Leaf::F64 => [0.0, 1.0, -0.123_456_789_012_345_68, f64::MAX, f64::MIN, f64::INFINITY]
            .map(Value::F64)
            .into(),
        Leaf::Char => vec!['a'.into(), 'é'.into()],
        Leaf::String | Leaf::Path => vec!["some text".into(), "".into()],
        Leaf::Duration => [Duration::ZERO, Duration::new(1, 1)].map(Value::Duration).into(),
        Leaf::Entity => vec![Value::Entity(None), EntityId::from_bits(1).into()],
    };
    values.extend(range.into_iter().flat_map(|range| range.min.iter().chain(&range.max)).cloned());
    if let Some(Range { min: Some(Value::Int(min)), max: Some(Value::Int(max)) }) = range {
        values.extend((*min..(*max).min(min.saturating_add(MOST_NUMBERS))).map(Value::Int));
    }
    values
}
