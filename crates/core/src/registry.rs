//! [`TypeRegistry`]: every type of one component list.

use crate::{
    Error, ErrorKind, FieldInfo, FieldType, OwnedValue, Schema, TypeInfo,
    info::{shape::Record, shape::Shape, type_info::reachable},
    name_table::NameTable,
};
use foldhash::HashMap;
use once_cell::sync::OnceCell;
use std::{any::TypeId, fmt};

/// The components of one `register_components!` list, and every type that they use.
///
/// It is built on first use, never changes after that, and serves any thread.
///
/// ```
/// # use muster::{TypeRegistry};
/// # use muster_components::*;
/// let registry: &TypeRegistry = Components::registry();
/// let fields = registry.by_name("Transform").ok_or("no such type")?.fields();
/// assert!(fields.iter().map(|field| field.name()).eq(["position", "rotation", "scale"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TypeRegistry {
    list: &'static str,
    /// The components come first, so a component's place here is also its place in a factory.
    types: Vec<&'static TypeInfo>,
    groups: Vec<String>,
    removed: Vec<&'static str>,
    with_hooks: Vec<usize>,
    /// How many of the types are components. The resources come after those.
    components: usize,
    /// How many are components or resources. The records come after those.
    listed: usize,
    /// Each component that requires another, with that.
    requirements: Vec<[&'static TypeInfo; 2]>,
    by_name: NameTable<usize>,
    by_id: HashMap<TypeId, usize>,
    schema: OnceCell<Schema>,
}

impl TypeRegistry {
    pub(crate) fn build(
        list: &'static str,
        lines: Vec<(&'static TypeInfo, String)>,
        removed: Vec<&'static str>,
    ) -> Result<Self, Error> {
        let listed = lines.iter().filter(|(info, _)| !info.is_record()).count();
        let (components, groups): (Vec<_>, Vec<_>) = lines.into_iter().unzip();
        let types = reachable(components);
        let by_id = types.iter().enumerate().map(|(index, info)| (info.id(), index)).collect();
        let (mut by_name, mut problems) = (HashMap::default(), Vec::new());
        for (index, info) in types.iter().enumerate().filter(|(_, info)| info.is_declared()) {
            for &name in [info.name].iter().chain(info.aliases()) {
                if let Some(other) = by_name.insert(name, index)
                    && !(info.declared.is_built_in && types[other].declared.is_built_in)
                {
                    let (first, second) = (origin(types[other]), origin(info));
                    problems.push(format!("two types are called `{name}`: {first} and {second}; rename one with `NewName as path::Type`"));
                }
                if removed.contains(&name) {
                    problems.push(format!(
                        "`{name}` is declared as removed, but {} has that name",
                        origin(info)
                    ));
                }
            }
            if (info.is_component() || info.is_record()) && index >= groups.len() {
                problems.push(format!(
                    "{} is a component that a field or method uses, but its list is not included; write `struct YourList: ItsList`",
                    origin(info)
                ));
            }
            let mut report = |problem| problems.push(format!("{}: {problem}", origin(info)));
            check_type(info, &mut report);
            check_conditions(info, &types[..listed], &mut report);
            check_marks(info, &types[listed..groups.len()], &mut report);
        }
        for info in types
            .iter()
            .filter(|info| info.stored_as().is_some() && !info.declared.rules.is_empty())
        {
            problems.push(format!("a type that is stored as `{}` has a `rule`, for which the schema has no place; use `validate`", info.name));
        }
        for (index, info) in types.iter().enumerate() {
            by_name.entry(info.name).or_insert(index);
        }
        let with_hooks = (0..listed).filter(|&index| has_hooks(types[index])).collect();
        let requirements = types
            .iter()
            .flat_map(|&info| info.requires().map(move |required| [info, required]))
            .collect();
        match problems.is_empty() {
            true => Ok(Self {
                list,
                listed,
                components: types[..listed].iter().filter(|info| !info.is_resource()).count(),
                types,
                groups,
                removed,
                with_hooks,
                requirements,
                by_name: NameTable::new(
                    by_name.into_iter().map(|(name, index)| (name.into(), index)).collect(),
                ),
                by_id,
                schema: OnceCell::new(),
            }),
            false => Err(Error::new(ErrorKind::BadRegistration, problems.join("\n"))),
        }
    }

    /// The components in the order of the list, those of included lists first.
    #[inline]
    pub fn components(&self) -> &[&'static TypeInfo] {
        &self.types[..self.components]
    }

    /// The resources, in the same order.
    #[inline]
    pub fn resources(&self) -> &[&'static TypeInfo] {
        &self.types[self.components..self.listed]
    }

    /// The kinds of record, in the same order.
    pub fn records(&self) -> &[&'static TypeInfo] {
        &self.types[self.listed..self.groups.len()]
    }

    /// The components, and then the resources.
    #[doc(hidden)]
    #[inline]
    pub fn listed(&self) -> &[&'static TypeInfo] {
        &self.types[..self.listed]
    }

    /// The components, resources and records, then every type that their fields and methods use.
    #[inline]
    pub fn types(&self) -> &[&'static TypeInfo] {
        &self.types
    }

    /// The type with this name or alias.
    #[inline]
    pub fn by_name(&self, name: &str) -> Option<&'static TypeInfo> {
        self.by_name.get(name).map(|&index| self.types[index])
    }

    /// The type with this id.
    #[inline]
    pub fn by_id(&self, id: TypeId) -> Option<&'static TypeInfo> {
        self.by_id.get(&id).map(|&index| self.types[index])
    }

    /// The group that a component is listed in; `gameplay/combat` for a nested one.
    pub fn group_of(&self, component: &TypeInfo) -> Option<&str> {
        self.groups.get(*self.by_id.get(&component.id())?).map(String::as_str)
    }

    /// The types that have `base` as a base, at any depth.
    pub fn derived_from(&self, base: &TypeInfo) -> impl Iterator<Item = &'static TypeInfo> {
        self.types.iter().copied().filter(move |info| *info != base && info.is_a(base))
    }

    /// The default value of the type with this name or alias.
    pub fn create(&self, name: &str) -> Result<OwnedValue, Error> {
        self.by_name(name)
            .ok_or_else(|| Error::unknown("type", name, self.types.iter().map(|info| info.name)))?
            .create()
    }

    /// The registry as plain data.
    pub fn schema(&self) -> &Schema {
        self.schema.get_or_init(|| Schema::export(self.list, &self.types, &self.removed))
    }

    /// The components that require this one.
    pub(crate) fn requiring(&self, required: &TypeInfo) -> impl Iterator<Item = &'static TypeInfo> {
        self.requirements.iter().filter(move |pair| pair[1] == required).map(|pair| pair[0])
    }

    /// Whether any component requires another.
    #[doc(hidden)]
    pub fn has_requirements(&self) -> bool {
        !self.requirements.is_empty()
    }

    /// The places of the components that have any hook.
    pub(crate) fn with_hooks(&self) -> &[usize] {
        &self.with_hooks
    }

    #[inline]
    #[doc(hidden)]
    pub fn index_by_name(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied().filter(|&index| index < self.listed)
    }

    #[inline]
    #[doc(hidden)]
    pub fn index_by_id(&self, id: TypeId) -> Option<usize> {
        self.by_id.get(&id).copied().filter(|&index| index < self.listed)
    }
}

impl fmt::Debug for TypeRegistry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.components()).finish()
    }
}

fn has_hooks(info: &TypeInfo) -> bool {
    !info.declared.hooks.is_empty() || info.bases().any(has_hooks)
}

fn origin(info: &TypeInfo) -> String {
    format!("`{}` (reflected in `{}`)", info.name, info.declared.module)
}

impl TypeInfo {
    /// Whether this has a block of its own. A `Box` has its content's name, but is not declared.
    pub(crate) fn is_declared(&self) -> bool {
        !self.declared.module.is_empty()
    }
}

/// The slips that neither the compiler nor the audit of one file can see.
fn check_type(info: &'static TypeInfo, report: &mut dyn FnMut(String)) {
    if FieldType::builtin(info.name).is_some() {
        report("a built-in type has this name; choose another with `NewName as path::Type`".into());
    }
    if !(info.is_component() || info.is_record())
        && (info.version() > 1 || !info.declared.migrations.is_empty())
    {
        report("files do not record the version of a `value` type; put the version and the migration on the components that hold it".into());
    }
    if info.declared.replicated && (info.variants().is_empty() || !info.is_component()) {
        report("only a component or a resource that is an enum is `replicated` as a whole; mark a field instead".into());
    }
    let migrations = &info.declared.migrations;
    for (index, migration) in migrations.iter().enumerate() {
        if !(1..info.version()).contains(&migration.from)
            || index > 0 && migrations[index - 1].from == migration.from
        {
            report(format!(
                "the migration from version {} is repeated, or does not lead towards `version = {}`",
                migration.from,
                info.version()
            ));
        }
    }
    match &info.shape {
        Shape::Record(record) => {
            if info.default.is_none() && (record.construct.is_none() || !record.bases.is_empty()) {
                report(
                    "a type with `..` or a base needs `Default`, or `default = …` in its block"
                        .into(),
                );
            }
            check_record(record, &info.common.removed, info.default.is_some(), report);
        }
        Shape::Enum(shape) => {
            let names = shape
                .variants
                .iter()
                .flat_map(|v| [v.name].into_iter().chain(v.aliases().iter().copied()));
            check_unique(names, "variants", report);
            for variant in &shape.variants {
                check_record(&variant.record, &variant.common.removed, false, report);
                if !variant.record.bases.is_empty() {
                    report(format!("the variant `{}` cannot have a base", variant.name));
                }
            }
        }
        _ => {}
    }
}

fn check_conditions(
    info: &'static TypeInfo,
    components: &[&TypeInfo],
    report: &mut dyn FnMut(String),
) {
    if info.is_resource() && !info.is_component() {
        report("a type is a `value`, a `record` or a `resource`, and only one of those".into());
    }
    for required in info.requires() {
        if info.is_resource() || required.is_resource() {
            report(
                "a resource is on an entity of its own, so it cannot require or be required".into(),
            );
        } else if !info.is_component() {
            report(
                "a record or a `value` type is on no entity by itself, so it cannot require a component".into(),
            );
        } else if !components.contains(&required) {
            report(format!(
                "it requires `{}`, which is not a component of this list",
                required.name
            ));
        }
    }
    for rule in &info.declared.rules {
        let schema = info.schema();
        if let Some(Err(why)) = schema.find(info.name).map(|ty| rule.typed(schema, ty)) {
            report(format!("`rule({rule})` is wrong: {why}"));
        }
    }
}

fn check_marks(info: &'static TypeInfo, records: &[&TypeInfo], report: &mut dyn FnMut(String)) {
    if info.is_record() && info.holds_entities() {
        report("a record is in no world, so it cannot hold an entity; name an archetype instead, or skip that field".into());
    }
    for field in info.all_fields() {
        if let Some(meaning) = field.shown_as
            && let Some(wanted) = meaning.misfit(info.schema(), field.field_type())
        {
            let (name, ty) = (field.name, field.field_type());
            report(format!(
                "`{name}` is `shown_as({meaning:?})`, so it must hold {wanted}, not {ty}"
            ));
        }
    }
    for field in
        info.all_fields().filter(|field| field.flags.archetype || field.refers_to.is_some())
    {
        let (name, part) = (field.name, field.type_info());
        if field.flags.asset_path || field.flags.archetype && field.refers_to.is_some() {
            report(format!(
                "`{name}` can have only one of `asset_path`, `archetype` and `refers_to`"
            ));
        }
        if let Some(kind) =
            field.refers_to.map(|kind| kind()).filter(|kind| !records.contains(kind))
        {
            report(format!(
                "`{name}` refers to `{}`, which is not a `record` of this list",
                kind.name
            ));
        }
        if !part.field_type.holds_plain_text(part.schema()) {
            report(format!("`{name}` is marked as naming something, but holds no text"));
        }
    }
}

fn check_record(
    record: &Record,
    removed: &[&'static str],
    has_default: bool,
    report: &mut dyn FnMut(String),
) {
    let names = record
        .fields
        .iter()
        .flat_map(|field| [field.name].into_iter().chain(field.aliases().iter().copied()));
    check_unique(
        names.chain(removed.iter().copied()),
        "fields (own, inherited or removed)",
        report,
    );
    for base in record
        .bases
        .iter()
        .filter(|base| !base.type_info().is_declared() || base.type_info().record().is_none())
    {
        report(format!(
            "`{}` is marked `base`, but is not a struct with a block of its own",
            base.name
        ));
    }
    let stranded = |field: &&FieldInfo| {
        !(has_default || field.flags.serialized || field.is_property())
            && field.fallback().is_none()
    };
    for field in record.fields.iter().filter(stranded) {
        report(format!("`{}` is not saved, so a load needs `default = …` on its line", field.name));
    }
}

fn check_unique<'a>(
    names: impl Iterator<Item = &'a str>,
    what: &str,
    report: &mut dyn FnMut(String),
) {
    let mut seen = foldhash::HashSet::default();
    for name in names.filter(|name| !seen.insert(*name)) {
        report(format!("two {what} have the name or alias `{name}`"));
    }
}
