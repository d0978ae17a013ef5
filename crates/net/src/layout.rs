//! Which parts of each component travel, and as what bytes. Everything is in the order of its names,
//! so the order of declarations does not matter.

use muster_codec::{ByteEncoder, Ids, put_value, read_sent};
use muster_core::{
    __private::{Medium, Peek, Place},
    ValueMut,
};
use muster_core::{
    Error, ErrorKind, FieldInfo, FieldPath, FieldSchema, Schema, TypeInfo, TypeRegistry, Value,
    ValueRef,
};
use muster_model::{check_storable, remap};

/// The schema as the codec is to see it: sorted, and with every field that can be set.
pub fn wire_schema(schema: &Schema) -> Schema {
    let sort = |fields: &mut Vec<FieldSchema>| {
        fields.iter_mut().for_each(|field| field.flags.serialized = !field.computed);
        if !fields.iter().all(|field| field.name.parse::<usize>().is_ok()) {
            fields.sort_by(|a, b| a.name.cmp(&b.name));
        }
    };
    let mut types = schema.types().to_vec();
    for ty in &mut types {
        sort(&mut ty.fields);
        ty.variants.iter_mut().for_each(|variant| sort(&mut variant.fields));
        ty.variants.sort_by(|a, b| a.name.cmp(&b.name));
    }
    types.sort_by(|a, b| a.name.cmp(&b.name));
    Schema::new(String::new(), types, Vec::new())
}

pub struct Component {
    pub info: &'static TypeInfo,
    /// Its place in the registry.
    pub index: usize,
    /// The replicated fields, and then the other fields that hold entities.
    pub parts: Vec<Part>,
    pub replicated: usize,
}

/// What is sent whole: a field of the component or of a struct in it, or a component that is an enum.
pub struct Part {
    pub names: Vec<&'static str>,
    pub path: FieldPath,
    pub ty: &'static TypeInfo,
    /// `None` for all of the component.
    pub field: Option<&'static FieldInfo>,
    pub holds_entities: bool,
    /// The stored fields that lead to the struct that has it.
    above: Vec<&'static FieldInfo>,
    /// Whether a client may read it straight into its component.
    pub in_place: bool,
    /// Whether a clone of the field shows what it was: a getter may read anything.
    pub scannable: bool,
}

pub fn components(registry: &'static TypeRegistry) -> Result<Vec<Component>, Error> {
    let component = |(index, &info): (usize, &&'static TypeInfo)| {
        let mut parts = Vec::new();
        match registry.schema().types()[index].replicated {
            true => parts.push(Part::new(info, &[])?),
            false => flatten(info, info, &[], &mut parts)?,
        }
        parts.sort_by_key(|part| (!part.is_replicated(), part.names.clone()));
        let replicated = parts.iter().filter(|part| part.is_replicated()).count();
        let is_kept_back = |field: &&FieldSchema| !field.flags.replicated;
        let required = registry.schema().types()[index].required_fields();
        if let Some(field) = required.filter(|_| replicated > 0).find(is_kept_back) {
            let message = format!(
                "`{}.{}` is required, so a client cannot make the component without it; mark it `replicated`, or give it a `default`",
                info.name(),
                field.name
            );
            return Err(Error::new(ErrorKind::BadRegistration, message));
        }
        Ok(Component { info, index, parts, replicated })
    };
    let mut all: Vec<_> =
        registry.listed().iter().enumerate().map(component).collect::<Result<_, Error>>()?;
    all.sort_by_key(|component| component.info.name());
    Ok(all)
}

fn any_field(info: &'static TypeInfo, test: fn(&FieldInfo) -> bool) -> bool {
    info.stored_types().into_iter().flat_map(TypeInfo::all_fields).any(test)
}

fn flatten(
    root: &'static TypeInfo,
    owner: &'static TypeInfo,
    above: &[&'static FieldInfo],
    parts: &mut Vec<Part>,
) -> Result<(), Error> {
    let is_replicated: fn(&FieldInfo) -> bool = |field| field.flags().replicated;
    let refuse = |fields: &[&FieldInfo], why: &str| {
        let names = [root.name()].into_iter().chain(fields.iter().map(|field| field.name()));
        let path = Vec::from_iter(names).join(".");
        Err(Error::new(ErrorKind::BadRegistration, format!("`{path}` {why}")))
    };
    if owner.fields().is_empty() && any_field(owner, is_replicated) {
        let why = "has a `replicated` field inside an enum, option, box or collection, where it \
                   cannot travel alone; mark the field that holds all of it `replicated`, or the block of a component";
        return refuse(above, why);
    }
    for field in owner.fields() {
        let (fields, ty) = ([above, &[field]].concat(), field.type_info());
        match is_replicated(field) {
            true if field.is_computed() => {
                return refuse(&fields, "is `replicated`, but has no setter for a client to call");
            }
            false if field.is_computed() => continue,
            false if any_field(ty, is_replicated) && !field.is_property() => {
                flatten(root, ty, &fields, parts)?;
                continue;
            }
            false if any_field(ty, is_replicated) => {
                return refuse(
                    &fields,
                    "is a property with a `replicated` field inside; mark the property `replicated`",
                );
            }
            false if !ty.holds_entities() => continue,
            _ => {}
        }
        parts.push(Part::new(root, &fields)?);
    }
    Ok(())
}

pub type ToNet<'a> = &'a dyn Fn(muster_core::EntityId) -> Option<muster_core::EntityId>;

struct NetIds<'a>(ToNet<'a>);

impl Ids for NetIds<'_> {
    fn id(&self, entity: muster_core::EntityId) -> Option<Option<muster_core::EntityId>> {
        Some(self.0(entity))
    }
}

impl Part {
    /// What these fields lead to, from the component `root`.
    fn new(root: &'static TypeInfo, fields: &[&'static FieldInfo]) -> Result<Self, Error> {
        let (field, above) =
            fields.split_last().map_or((None, fields), |(&last, above)| (Some(last), above));
        let ty = field.map_or(root, FieldInfo::type_info);
        let names = Vec::from_iter(fields.iter().map(|field| field.name()));
        Ok(Self {
            path: FieldPath::new(root, &names.join("."))?,
            ty,
            field,
            holds_entities: ty.holds_entities(),
            above: above.into(),
            in_place: !ty.holds_entities() && !root.plan().has_setters,
            scannable: above.is_empty() && !any_field(ty, FieldInfo::is_property),
            names,
        })
    }

    fn is_replicated(&self) -> bool {
        self.field.is_none_or(|field| field.flags().replicated)
    }

    #[inline]
    pub fn put(
        &self,
        out: &mut Vec<u8>,
        component: ValueRef<'_>,
        schema: &Schema,
        to_net: ToNet<'_>,
    ) -> Result<(), Error> {
        let (start, ids) = (out.len(), NetIds(to_net));
        let owner = self.above.iter().try_fold(component, |owner, field| owner.field(field));
        let mut put =
            |value: Peek<'_>| ByteEncoder::new(out, Medium::Wire, &ids).put(self.ty, value);
        let written = owner.and_then(|owner| match self.field {
            Some(field) => field.lend(owner.any(), put),
            None => put(Peek::Other(owner.any())),
        });
        if written.is_some() {
            return Ok(());
        }
        out.truncate(start);
        self.put_value(out, component, schema, to_net)
    }

    /// Reads the field into the component. After `None` it may be written in part.
    pub fn read(&self, bytes: &[u8], component: ValueMut<'_>) -> Option<()> {
        let mut fields = self.above.iter().chain(&self.field);
        let field = fields.try_fold(component, |owner, field| owner.into_field(field))?;
        read_sent(bytes, self.ty, Place::classify(field.into_any())?)
    }

    /// The way for a value that needs a message, or is nested very deeply.
    #[cold]
    fn put_value(
        &self,
        out: &mut Vec<u8>,
        component: ValueRef<'_>,
        schema: &Schema,
        to_net: ToNet<'_>,
    ) -> Result<(), Error> {
        let mut value = component.get_value(&self.path)?;
        if self.holds_entities {
            remap(&mut value, to_net);
        }
        let encoded = check_storable(&value).and_then(|()| {
            put_value(out, schema, self.ty.field_type(), &value)
                .ok_or("it does not fit its type".into())
        });
        encoded.map_err(|why| {
            Error::new(ErrorKind::WrongType, format!("`{:?}` cannot be sent: {why}", self.path))
        })
    }

    /// Adds this field's value to a partial value of the component.
    pub fn add_to(&self, partial: &mut Value, value: Value) {
        let mut at = partial;
        for &name in &self.names {
            let Value::Struct(fields) = at else { return };
            let known = fields.iter().position(|field| field.0 == name);
            let index = known.unwrap_or(fields.len());
            fields.extend(known.is_none().then(|| (name.into(), Value::EMPTY)));
            at = &mut fields[index].1;
        }
        *at = value;
    }
}
