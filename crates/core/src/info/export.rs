//! From linked types to their [`Schema`].

use crate::{
    FieldInfo, Range, TypeInfo, ValueRef,
    info::{Common, field::Access, shape::Shape},
};
use crate::{FieldSchema, Labels, Schema, TypeSchema, VariantSchema};

impl Schema {
    pub(crate) fn export(list: &str, types: &[&'static TypeInfo], removed: &[&str]) -> Self {
        let declared = types.iter().filter(|info| info.is_declared());
        let mut names = foldhash::HashSet::default();
        let distinct = declared.filter(|info| names.insert(info.name));
        Self::new(list.into(), distinct.map(|info| export_type(info)).collect(), strings(removed))
            .with_typed_rules()
    }
}

fn strings(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.into()).collect()
}

fn labels(common: &Common) -> Labels {
    Labels {
        display_name: common.labels.display_name.map(String::from),
        tooltip: common.labels.tooltip.map(String::from),
        category: common.labels.category.map(String::from),
    }
}

fn export_type(info: &'static TypeInfo) -> TypeSchema {
    let variants = info.variants().iter().map(|variant| VariantSchema {
        name: variant.name().into(),
        aliases: strings(variant.aliases()),
        labels: labels(&variant.common),
        fields: variant.fields().iter().map(|field| export_field(field, true)).collect(),
        removed: strings(&variant.common.removed),
    });
    TypeSchema {
        name: info.name().into(),
        aliases: strings(info.aliases()),
        component: info.is_component(),
        resource: info.is_resource(),
        record: info.is_record(),
        replicated: info.declared.replicated,
        version: info.version(),
        labels: labels(&info.common),
        default: info.make_default().map(|any| ValueRef { any: &*any, info }.to_value()),
        bases: info.bases().map(|base| base.name().into()).collect(),
        fields: info
            .fields()
            .iter()
            .map(|field| export_field(field, info.default.is_none()))
            .collect(),
        removed: strings(&info.common.removed),
        variants: variants.collect(),
        migrations: info.declared.migrations.clone(),
        requires: info.requires().map(|required| required.name().into()).collect(),
        rules: info.declared.rules.clone(),
    }
}

fn export_field(field: &FieldInfo, needs_default: bool) -> FieldSchema {
    let default = needs_default.then(|| field.fallback()).flatten();
    FieldSchema {
        name: field.name().into(),
        aliases: strings(field.aliases()),
        ty: field.field_type().clone(),
        labels: labels(&field.common),
        flags: field.flags(),
        refers_to: field.refers_to.map(|record| record().name().into()),
        shown_as: field.shown_as,
        computed: matches!(field.access, Access::Property(_, None)),
        range: field.range().or_else(|| range_of_type(field.type_info())).cloned(),
        visible_when: field.visible_when(),
        default: default.map(|any| ValueRef { any: &*any, info: field.type_info() }.to_value()),
    }
}

/// The limits that the numbers of a type have by themselves, as those of a `NonZeroU32` do.
fn range_of_type(info: &'static TypeInfo) -> Option<&'static Range> {
    match &info.shape {
        Shape::Stored(proxy) => proxy.range.as_ref().or_else(|| range_of_type(proxy.stored)),
        Shape::Boxed(inner) => range_of_type(inner.element),
        _ => range_of_type(info.element_type()?),
    }
}
