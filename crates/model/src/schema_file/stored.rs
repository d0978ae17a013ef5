//! The layout of `schema.ron`. Whatever has its usual value is left out.

use muster_core::{FieldSchema, Labels, MigrationStep, Operand, Rule, Schema, TypeSchema, Value};
use ron::value::RawValue;
use serde::{Deserialize, Serialize};

/// Format 2 adds `requires`, `rules`, resources, records, references to content, `shown_as` and components with no default. A schema with none of those is format 1.
pub(super) const NEWEST_FORMAT: u32 = 2;

/// A value in RON, which can only be read once its type is known.
pub(super) type Raw = Box<RawValue>;

fn usual<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A struct whose fields after the `;` may be left out.
macro_rules! stored {
    ($(#[$meta:meta])* $name:ident { $($required:ident: $required_ty:ty),*; $($(#[$field_meta:meta])* $optional:ident: $ty:ty),* }) => {
        #[derive(Serialize, Deserialize, Clone, PartialEq)]
        #[serde(deny_unknown_fields)]
        $(#[$meta])*
        pub(super) struct $name {
            $(pub $required: $required_ty,)*
            $($(#[$field_meta])* #[serde(default, skip_serializing_if = "usual")] pub $optional: $ty,)*
        }
    };
}

stored!(#[serde(rename = "Schema")] File { format: u32, list: String, components: Vec<Type>; resources: Vec<Type>, records: Vec<Type>, values: Vec<Type>, removed: Vec<String>, accepted_breaks: Vec<String> });
stored!(Type {
    name: String;
    aliases: Vec<String>, version: Option<u32>, label: Option<String>, category: Option<String>, tooltip: Option<String>,
    /// A struct's default is spread over its fields. With this set, those are only for fields left out.
    no_default: bool,
    default: Option<Raw>, bases: Vec<String>, fields: Vec<Field>, variants: Vec<Variant>, removed: Vec<String>, migrations: Vec<Migration>,
    replicated: bool, requires: Vec<String>, rules: Vec<(StoredOperand, String, StoredOperand)>
});
stored!(Variant { name: String; aliases: Vec<String>, label: Option<String>, category: Option<String>, tooltip: Option<String>, fields: Vec<Field>, removed: Vec<String> });
stored!(Field {
    name: String, ty: String;
    default: Option<Raw>, min: Option<Raw>, max: Option<Raw>, aliases: Vec<String>,
    read_only: bool, archetype_only: bool, asset_path: bool, archetype: bool, refers_to: Option<String>, shown_as: Option<String>, replicated: bool, serialized: Option<bool>, computed: bool,
    visible_when: Option<(String, Vec<Raw>)>, label: Option<String>, category: Option<String>, tooltip: Option<String>
});
stored!(Migration { from: u32; steps: Vec<StoredStep> });

#[derive(Serialize, Deserialize, Clone, PartialEq)]
pub(super) enum StoredOperand {
    Field(String),
    Constant(Raw),
}

impl StoredOperand {
    fn new(operand: &Operand) -> Option<Self> {
        match operand {
            Operand::Field(path) => Some(Self::Field(path.clone())),
            Operand::Constant(value) => raw(value).map(Self::Constant),
        }
    }
}

#[derive(Serialize, Deserialize, Clone, PartialEq)]
pub(super) enum StoredStep {
    Rename(String, String),
    Scale(String, f64),
    MapVariant(String, String, String),
    Set(String, String),
    Drop(String),
    Run(String),
}

impl From<StoredStep> for MigrationStep {
    fn from(step: StoredStep) -> Self {
        match step {
            StoredStep::Rename(from, to) => Self::Rename { from, to },
            StoredStep::Scale(path, factor) => Self::Scale { path, factor },
            StoredStep::MapVariant(path, from, to) => Self::MapVariant { path, from, to },
            StoredStep::Set(path, value) => Self::Set { path, value },
            StoredStep::Drop(path) => Self::Drop { path },
            StoredStep::Run(name) => Self::Run { name, function: None },
        }
    }
}

impl From<MigrationStep> for StoredStep {
    fn from(step: MigrationStep) -> Self {
        match step {
            MigrationStep::Rename { from, to } => Self::Rename(from, to),
            MigrationStep::Scale { path, factor } => Self::Scale(path, factor),
            MigrationStep::MapVariant { path, from, to } => Self::MapVariant(path, from, to),
            MigrationStep::Set { path, value } => Self::Set(path, value),
            MigrationStep::Drop { path } => Self::Drop(path),
            MigrationStep::Run { name, .. } => Self::Run(name),
            other => Self::Run(format!("{other:?}")),
        }
    }
}

fn raw(value: &Value) -> Option<Raw> {
    RawValue::from_boxed_ron(value.to_string().into()).ok()
}

pub(super) fn labels(
    label: &Option<String>,
    category: &Option<String>,
    tooltip: &Option<String>,
) -> Labels {
    let mut labels = Labels::default();
    (labels.display_name, labels.category, labels.tooltip) =
        (label.clone(), category.clone(), tooltip.clone());
    labels
}

impl File {
    pub fn new(schema: &Schema, accepted_breaks: Vec<String>) -> Self {
        let types = |component: bool| {
            schema
                .types()
                .iter()
                .filter(|ty| ty.component == component && !ty.resource && !ty.record)
                .map(Type::new)
                .collect()
        };
        let is_beyond_1 = |ty: &TypeSchema| {
            ty.resource
                || ty.record
                || ty.replicated
                || ty.all_fields().any(|field| field.flags.archetype || field.shown_as.is_some())
                || !ty.requires.is_empty()
                || !ty.rules.is_empty()
                || ty.component && ty.default.is_none()
        };
        Self {
            format: if schema.types().iter().any(is_beyond_1) { NEWEST_FORMAT } else { 1 },
            list: schema.list().into(),
            components: types(true),
            resources: schema.resources().map(Type::new).collect(),
            records: schema.records().map(Type::new).collect(),
            values: types(false),
            removed: schema.removed().into(),
            accepted_breaks,
        }
    }
}

impl Type {
    fn new(ty: &TypeSchema) -> Self {
        let (is_struct, whole) = (ty.variants.is_empty(), muster_core::Fields::of_struct(ty));
        let field = |(index, field)| {
            Field::new(field, ty.default.as_ref().and_then(|default| whole.part(default, index)))
        };
        let variants = ty.variants.iter().map(|variant| Variant {
            name: variant.name.clone(),
            aliases: variant.aliases.clone(),
            label: variant.labels.display_name.clone(),
            category: variant.labels.category.clone(),
            tooltip: variant.labels.tooltip.clone(),
            fields: variant.fields.iter().map(|field| Field::new(field, None)).collect(),
            removed: variant.removed.clone(),
        });
        let rule = |rule: &Rule| {
            Some((
                StoredOperand::new(&rule.left)?,
                rule.comparison.symbol().into(),
                StoredOperand::new(&rule.right)?,
            ))
        };
        let migrations = ty.migrations.iter().map(|m| Migration {
            from: m.from,
            steps: m.steps.iter().cloned().map(StoredStep::from).collect(),
        });
        Self {
            name: ty.name.clone(),
            aliases: ty.aliases.clone(),
            version: ty.is_versioned().then_some(ty.version),
            label: ty.labels.display_name.clone(),
            category: ty.labels.category.clone(),
            tooltip: ty.labels.tooltip.clone(),
            no_default: is_struct && ty.default.is_none(),
            default: ty.default.as_ref().filter(|_| !is_struct).and_then(raw),
            bases: ty.bases.clone(),
            fields: ty.fields.iter().enumerate().map(field).collect(),
            variants: variants.collect(),
            removed: ty.removed.clone(),
            migrations: migrations.collect(),
            replicated: ty.replicated,
            requires: ty.requires.clone(),
            rules: ty.rules.iter().filter_map(rule).collect(),
        }
    }
}

impl Field {
    fn new(field: &FieldSchema, owner_default: Option<&Value>) -> Self {
        let (flags, range) = (field.flags, field.range.clone().unwrap_or_default());
        Self {
            name: field.name.clone(),
            ty: field.ty.to_string(),
            default: owner_default.or(field.default.as_ref()).and_then(raw),
            min: range.min.as_ref().and_then(raw),
            max: range.max.as_ref().and_then(raw),
            aliases: field.aliases.clone(),
            read_only: flags.read_only,
            archetype_only: flags.archetype_only,
            asset_path: flags.asset_path,
            archetype: flags.archetype,
            refers_to: field.refers_to.clone(),
            shown_as: field.shown_as.map(|meaning| format!("{meaning:?}")),
            replicated: flags.replicated,
            serialized: (!flags.serialized).then_some(false),
            computed: field.computed,
            visible_when: field
                .visible_when
                .as_ref()
                .map(|when| (when.field.clone(), when.values.iter().filter_map(raw).collect())),
            label: field.labels.display_name.clone(),
            category: field.labels.category.clone(),
            tooltip: field.labels.tooltip.clone(),
        }
    }
}
