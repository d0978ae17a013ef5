//! From a block's constant data to its [`TypeInfo`].

use super::{
    Common,
    decl::{Attr, Body, MethodDecl, Number, PropertyDecl, RecordDecl, TypeDecl},
    field::{Access, FieldAt, FieldInfo, VariantInfo},
    method::{MethodInfo, ParamInfo},
    shape::{Enum, Record, Shape},
    type_info::TypeInfo,
};
use crate::{FieldType, Migration, Value, names::title_case};
use once_cell::sync::OnceCell;

/// The description of a declared type, built on the first call.
#[inline]
pub fn described(cell: &'static OnceCell<TypeInfo>, decl: &'static TypeDecl) -> &'static TypeInfo {
    cell.get().unwrap_or_else(|| describe(cell, decl))
}

#[cold]
fn describe(cell: &'static OnceCell<TypeInfo>, decl: &'static TypeDecl) -> &'static TypeInfo {
    cell.get_or_init(|| {
        let name = decl.path.last().map_or("", |name| plain(name));
        let shape = match &decl.body {
            Body::Stored(proxy) => {
                let mut info = proxy(name).describe(name, decl.basics, decl.default);
                declare(&mut info, decl.attrs);
                return info;
            }
            Body::Struct(fields) => {
                let mut record = record(fields);
                record.fields.extend(decl.properties.iter().map(property));
                record.positional &= decl.properties.is_empty();
                Shape::Record(record)
            }
            Body::Enum(variants, index_of) => {
                let variants = variants.iter().map(|variant| VariantInfo {
                    name: plain(variant.name),
                    common: common(variant.attrs),
                    record: record(&variant.record),
                });
                Shape::Enum(Enum { variants: variants.collect(), index_of: *index_of })
            }
        };
        let mut info =
            TypeInfo::new(decl.basics, FieldType::Named(name.into()), decl.default, shape);
        info.common = common(decl.attrs);
        info.declared.component = decl.component;
        info.declared.module = decl.module;
        info.declared.is_opaque = decl.basics.size > 0
            && decl.properties.is_empty()
            && matches!(&decl.body, Body::Struct(record) if record.fields.is_empty());
        info.declared.methods = methods(decl.methods, info.base_fields());
        let migrations =
            decl.migrations.iter().map(|m| Migration { from: m.from, steps: (m.steps)() });
        info.declared.migrations = migrations.collect();
        info.declared.migrations.sort_by_key(|migration| migration.from);
        info.declared.write_default = decl.write_default;
        for base in Vec::from_iter(info.bases()) {
            info.declared.requires.extend(&base.declared.requires);
            info.declared.rules.extend_from_slice(&base.declared.rules);
        }
        declare(&mut info, decl.attrs);
        let inherited: Vec<_> = info.bases().flat_map(|base| base.common.removed.clone()).collect();
        info.common.removed.extend(inherited);
        info
    })
}

/// Applies the attributes of a type.
fn declare(info: &mut TypeInfo, attrs: &[Attr]) {
    for attr in attrs {
        match *attr {
            Attr::Version(version) => info.declared.version = Some(version),
            Attr::Default(make) => (info.default, info.declared.write_default) = (Some(make), None),
            Attr::Resource(on) => info.declared.resource = on,
            Attr::Record(on) => info.declared.record = on,
            Attr::Replicated(on) => info.declared.replicated = on,
            Attr::Hook(hook, run) => info.declared.hooks.push((hook, run)),
            Attr::OnRemove(run) => info.declared.on_remove = Some(run),
            Attr::Requires(components) => info.declared.requires.extend(components),
            Attr::Ignoring(components) => info.declared.ignoring.extend(components),
            Attr::Rule(make) => info.declared.rules.push(make()),
            Attr::Validate(run) => info.declared.validate.push(run),
            Attr::Traits(make) => make().into_iter().for_each(|(name, data)| {
                info.declared.traits.push(name);
                info.common.data.push(Box::leak(data));
            }),
            _ => {}
        }
    }
}

/// A doc comment as text: the lines of a paragraph are joined.
fn doc_text(attrs: &[Attr]) -> Option<&'static str> {
    let lines =
        attrs.iter().filter_map(|attr| if let Attr::Doc(line) = attr { Some(*line) } else { None });
    let lines = Vec::from_iter(lines.flat_map(|text| text.split('\n')).map(str::trim));
    let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
    let text = Vec::from_iter(paragraphs.map(|lines| lines.join(" "))).join("\n");
    (!text.is_empty()).then(|| &*text.leak())
}

fn plain(name: &'static str) -> &'static str {
    name.strip_prefix("r#").unwrap_or(name)
}

fn common(attrs: &[Attr]) -> Common {
    let mut common = Common::default();
    common.labels.tooltip = doc_text(attrs);
    for attr in attrs {
        match *attr {
            Attr::DisplayName(text) => common.labels.display_name = Some(text),
            Attr::Tooltip(text) => common.labels.tooltip = Some(text),
            Attr::Category(text) => common.labels.category = Some(text),
            Attr::Alias(name) => common.aliases.push(name),
            Attr::Removed(name) => common.removed.push(name),
            Attr::Data(make) => common.data.push(Box::leak(make())),
            _ => {}
        }
    }
    common
}

/// Like [`common`], with a display name made from a snake_case `name` if none is declared.
pub(crate) fn labelled(name: &str, attrs: &[Attr]) -> Common {
    let mut common = common(attrs);
    if cfg!(feature = "editor") {
        common.labels.display_name.get_or_insert_with(|| title_case(name).leak());
    }
    common
}

fn record(decl: &RecordDecl) -> Record {
    // A block that ends in `..` has no constructor. Nor has a component with a default, so it counts as well.
    let hides_state = decl.construct.is_none() || decl.fields.iter().any(|line| line.ty.is_none());
    let mut record = Record { construct: decl.construct, hides_state, ..Record::default() };
    for (index, line) in decl.fields.iter().enumerate() {
        let Some(ty) = line.ty else { continue };
        let step = FieldAt { get: decl.get, get_mut: decl.get_mut, index };
        let mut field =
            with_attrs(FieldInfo::new(plain(line.name), ty, Access::Stored(step)), line.attrs);
        field.offset = line.offset;
        field.flags.asset_path |= line.holds_handle;
        if !line.attrs.iter().any(|attr| matches!(attr, Attr::Base(true))) {
            record.fields.push(field);
            continue;
        }
        let base = field.type_info();
        record.hides_state |= base.record().is_some_and(|base| base.hides_state);
        record.fields.extend(base.fields().iter().cloned().map(|mut inherited| {
            inherited.route.insert(0, step);
            inherited.offset =
                field.offset.zip(inherited.offset).map(|(outer, inner)| outer + inner);
            inherited.inherited_from.get_or_insert(base);
            // A flag on the `base` line holds for everything that comes through it.
            inherited.flags.read_only |= field.flags.read_only;
            inherited.flags.archetype_only |= field.flags.archetype_only;
            inherited.flags.replicated |= field.flags.replicated;
            inherited.flags.serialized &= field.flags.serialized;
            inherited
        }));
        record.bases.push(field);
    }
    record.positional = crate::schema::spelt_by_position(record.fields.iter().map(FieldInfo::name));
    record
}

fn property(decl: &PropertyDecl) -> FieldInfo {
    let setter = decl
        .attrs
        .iter()
        .find_map(|attr| if let Attr::Setter(set) = attr { Some(*set) } else { None });
    let access = Access::Property(decl.get, setter);
    let mut field = with_attrs(FieldInfo::new(plain(decl.name), decl.ty, access), decl.attrs);
    field.flags.asset_path |= decl.holds_handle;
    if setter.is_none() {
        field.flags.read_only = true;
        field.flags.serialized = false;
    }
    field
}

fn with_attrs(mut field: FieldInfo, attrs: &[Attr]) -> FieldInfo {
    let value = |number: Number| match number {
        Number::Signed(n) => Value::from(n),
        Number::Unsigned(n) => Value::from(n),
        Number::F32(x) => Value::F32(x),
        Number::F64(x) => Value::F64(x),
    };
    field.common = labelled(field.name, attrs);
    for attr in attrs {
        match *attr {
            Attr::Range(min, max) => {
                let range = field.range.get_or_insert_default();
                range.min = min.map(value).or(range.min.take());
                range.max = max.map(value).or(range.max.take());
            }
            Attr::ReadOnly(on) => field.flags.read_only = on,
            Attr::ArchetypeOnly(on) => field.flags.archetype_only = on,
            Attr::AssetPath(on) => field.flags.asset_path = on,
            Attr::Archetype(on) => field.flags.archetype = on,
            Attr::RefersTo(record) => field.refers_to = Some(record),
            Attr::ShownAs(meaning) => field.shown_as = Some(meaning),
            Attr::Replicated(on) => field.flags.replicated = on,
            Attr::Scanned(make) => (field.flags.replicated, field.scanner) = (true, Some(make)),
            Attr::Serialized(on) => field.flags.serialized = on,
            Attr::VisibleWhen(sibling, values) => {
                field.visible_when = Some((plain(sibling), values))
            }
            Attr::Default(make) => field.default = Some(make),
            _ => {}
        }
    }
    field
}

fn methods(own: &[MethodDecl], bases: &[FieldInfo]) -> Vec<MethodInfo> {
    let describe = |decl: &MethodDecl| MethodInfo {
        name: plain(decl.name),
        common: labelled(plain(decl.name), decl.attrs),
        receiver: decl.receiver,
        params: decl.params.iter().map(|&(name, ty)| ParamInfo { name: plain(name), ty }).collect(),
        returns: decl.returns,
        call: decl.call,
        inherited_from: None,
    };
    let mut methods: Vec<MethodInfo> = own.iter().map(describe).collect();
    for base in bases.iter().map(FieldInfo::type_info) {
        for method in base.methods() {
            if methods.iter().all(|known| known.name != method.name) {
                methods.push(MethodInfo {
                    inherited_from: method.inherited_from.or(Some(base)),
                    ..method.clone()
                });
            }
        }
    }
    methods
}
