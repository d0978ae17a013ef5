//! Writing a [`Value`] into a typed value. These functions may stop half-way; callers that
//! promise all or nothing work on a copy.

use crate::{
    Error, ErrorKind, FieldInfo, OwnedValue, Range, TypeInfo, Value, ValueRef, VariantInfo,
    info::{
        AnyBox,
        field::Access,
        shape::{Keyed, Record, Shape},
    },
};
use std::any::Any;

/// Who is writing, and so which declarations bind the write.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Rules {
    /// An edit of a live instance: ranges, rules, `validate`, `read_only` and `archetype_only` all bind.
    #[default]
    Instance,
    /// An archetype or a spawn-time override: ranges, rules and `validate` bind.
    Archetype,
    /// State that the game itself produced, such as a save: nothing binds.
    Stored,
}

/// The rules, and the range of the field that the write is inside.
#[derive(Clone, Copy)]
pub(crate) struct Checks {
    pub rules: Rules,
    pub range: Option<&'static Range>,
}

impl From<Rules> for Checks {
    #[inline]
    fn from(rules: Rules) -> Self {
        Self { rules, range: None }
    }
}

impl Checks {
    #[inline]
    pub fn within(self, field: &'static FieldInfo) -> Self {
        Self { range: field.range().or(self.range), ..self }
    }

    #[inline]
    pub fn may_change(self, field: &FieldInfo) -> Result<(), Error> {
        let refuse = |kind, why: &str| Err(Error::new(kind, format!("`{}` {why}", field.name)));
        match self.rules {
            _ if matches!(field.access, Access::Property(_, None)) => {
                refuse(ErrorKind::ReadOnly, "is computed and has no setter")
            }
            Rules::Instance if field.flags.read_only => refuse(ErrorKind::ReadOnly, "is read-only"),
            Rules::Instance if field.flags.archetype_only => refuse(
                ErrorKind::ArchetypeOnly,
                "can be set in an archetype, but not on an instance",
            ),
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn in_range(self, number: &Value) -> Result<(), Error> {
        match self.range {
            Some(range) if self.rules != Rules::Stored && !range.contains(number) => {
                Err(Error::new(
                    ErrorKind::OutOfRange,
                    format!("{number} is out of range; it must be {range}"),
                ))
            }
            _ => Ok(()),
        }
    }

    /// A value that is only now being made has no state for `read_only` to protect.
    fn for_new_value(self) -> Self {
        Self {
            rules: if self.rules == Rules::Instance { Rules::Archetype } else { self.rules },
            ..self
        }
    }
}

/// A value and its description disagree, which the typed API rules out.
#[cold]
pub(crate) fn unsuited(info: &TypeInfo) -> Error {
    Error::new(ErrorKind::WrongType, format!("the value is not a valid {}", info.name))
}

/// All of `value` is written, or nothing is.
pub(crate) fn apply_atomically(
    target: &mut dyn Any,
    info: &'static TypeInfo,
    value: &Value,
    checks: Checks,
) -> Result<(), Error> {
    if matches!(info.shape, Shape::Leaf(_)) {
        return apply(target, info, value, checks);
    }
    let draft = applied_to_copy(target, info, value, checks)?;
    (info.basics.assign)(target, &*draft);
    Ok(())
}

pub(crate) fn applied_to_copy(
    original: &dyn Any,
    info: &'static TypeInfo,
    value: &Value,
    checks: Checks,
) -> Result<AnyBox, Error> {
    let mut draft = (info.basics.clone)(original).ok_or_else(|| unsuited(info))?;
    apply(&mut *draft, info, value, checks)?;
    Ok(draft)
}

pub(crate) fn apply(
    target: &mut dyn Any,
    info: &'static TypeInfo,
    value: &Value,
    checks: Checks,
) -> Result<(), Error> {
    match (&info.shape, value) {
        (Shape::Leaf(leaf), _) => {
            let value = info.field_type.coerce(value)?;
            checks.in_range(&value)?;
            return (leaf.write)(target, value).ok_or_else(|| unsuited(info));
        }
        (Shape::Record(record), _) => {
            return apply_fields(target, record, assignments(info, record, value)?, checks);
        }
        (Shape::Boxed(inner), _) => {
            let target = inner.get_mut(target, 0).ok_or_else(|| unsuited(info))?;
            return apply(target, inner.element, value, checks);
        }
        // One that cannot be stored is replaced whole.
        (Shape::Stored(proxy), _) if proxy.to_stored(target).is_ok() => {
            return proxy.change(target, info, |stored| apply(stored, proxy.stored, value, checks));
        }
        (Shape::Enum(shape), _) => {
            let (variant, fields) = variant_of(info, value)?;
            if shape.current(target).is_some_and(|current| std::ptr::eq(current, variant)) {
                return apply_fields(
                    target,
                    &variant.record,
                    assignments(info, &variant.record, fields)?,
                    checks,
                );
            }
        }
        (Shape::Option(inner), Value::Option(Some(value))) => {
            if let Some(target) = inner.get_mut(target, 0) {
                return apply(target, inner.element, value, checks);
            }
        }
        _ => {}
    }
    (info.basics.assign)(target, &*build(info, value, checks)?);
    Ok(())
}

/// Lends a field to `change`. A property is read, changed and handed to its setter.
pub(crate) fn change_field(
    owner: &mut dyn Any,
    field: &FieldInfo,
    change: impl FnOnce(&mut dyn Any) -> Result<(), Error>,
) -> Result<(), Error> {
    let lost = || unsuited(field.type_info());
    let Access::Property(get, set) = field.access else {
        return change(field.borrow_mut(owner).ok_or_else(lost)?);
    };
    let holder = field.holder_mut(owner).ok_or_else(lost)?;
    let mut value = get(holder).ok_or_else(lost)?;
    change(&mut *value)?;
    let outcome = set.and_then(|set| set(holder, value)).ok_or_else(lost)?;
    outcome.map(drop).map_err(|reason| Error::new(ErrorKind::Refused, reason))
}

type Assignments<'v> = Vec<(&'static FieldInfo, &'v Value)>;

fn apply_fields(
    target: &mut dyn Any,
    record: &Record,
    mut pending: Assignments<'_>,
    checks: Checks,
) -> Result<(), Error> {
    // One setter may wait for another (a minimum above the old maximum), so a refused one is
    // tried again for as long as the others make progress.
    loop {
        let (before, mut refusal, mut failure) = (pending.len(), None, None);
        pending.retain(|&(field, value)| match apply_field(target, field, value, checks) {
            Ok(()) => false,
            Err(error) => {
                let retry = error.kind() == ErrorKind::Refused && record.fields.len() > 1;
                if retry { &mut refusal } else { &mut failure }
                    .get_or_insert(error.inside(field.name));
                true
            }
        });
        match (failure, refusal) {
            (Some(error), _) => return Err(error),
            (None, Some(error)) if pending.len() == before => return Err(error),
            (None, Some(_)) => {}
            (None, None) => return Ok(()),
        }
    }
}

fn apply_field(
    owner: &mut dyn Any,
    field: &'static FieldInfo,
    value: &Value,
    checks: Checks,
) -> Result<(), Error> {
    let info = field.type_info();
    let Err(refusal) = checks.may_change(field) else {
        return change_field(owner, field, |target| {
            apply(target, info, value, checks.within(field))
        });
    };
    // A whole value that was read can be written back, as long as its protected fields are unchanged.
    let unchanged = field.with(owner, |old| {
        let new = applied_to_copy(old.any, info, value, Rules::Stored.into());
        new.is_ok_and(|new| ValueRef { any: &*new, info } == old)
    });
    if unchanged == Some(true) { Ok(()) } else { Err(refusal) }
}

/// Pairs each part of `value` with the field that it is for.
fn assignments<'v>(
    info: &TypeInfo,
    record: &'static Record,
    value: &'v Value,
) -> Result<Assignments<'v>, Error> {
    match value {
        Value::Struct(parts) => {
            let mut found = Assignments::with_capacity(parts.len());
            for (name, part) in parts {
                let field = record.field(name).ok_or_else(|| record.no_field(name))?;
                if found.iter().any(|earlier| std::ptr::eq(earlier.0, field)) {
                    return Err(Error::new(
                        ErrorKind::Duplicate,
                        format!("`{}` is given twice", field.name),
                    ));
                }
                found.push((field, part));
            }
            Ok(found)
        }
        Value::Tuple(parts) | Value::List(parts) if record.positional || parts.is_empty() => {
            if parts.len() != record.fields.len() {
                return Err(wrong_length(info, record.fields.len(), parts.len()));
            }
            Ok(record.fields.iter().zip(parts).collect())
        }
        _ => Err(info.field_type.mismatch(value)),
    }
}

fn wrong_length(info: &TypeInfo, expected: usize, found: usize) -> Error {
    Error::new(
        ErrorKind::WrongType,
        format!("{} needs {expected} values, found {found}", info.name),
    )
}

fn variant_of<'v>(
    info: &'static TypeInfo,
    value: &'v Value,
) -> Result<(&'static VariantInfo, &'v Value), Error> {
    static NO_FIELDS: Value = Value::EMPTY;
    let (name, fields): (&str, _) = match value {
        Value::Variant(name, fields) => (name, &**fields),
        Value::String(name) => (name, &NO_FIELDS),
        _ => return Err(info.field_type.mismatch(value)),
    };
    let unknown = || Error::unknown("variant", name, info.variants().iter().map(VariantInfo::name));
    Ok((info.variant(name).ok_or_else(unknown)?, fields))
}

/// A new value. What `value` leaves out comes from the type's default.
pub(crate) fn build(
    info: &'static TypeInfo,
    value: &Value,
    checks: Checks,
) -> Result<AnyBox, Error> {
    let checks = checks.for_new_value();
    let onto = |mut base: AnyBox| apply(&mut *base, info, value, checks).map(|()| base);
    let made = match (&info.shape, value, info.default) {
        (Shape::Stored(proxy), ..) => {
            return proxy.restore(OwnedValue {
                any: build(proxy.stored, value, checks)?,
                info: proxy.stored,
            });
        }
        (Shape::Leaf(_) | Shape::Record(_), _, Some(default)) => return onto(default()),
        (Shape::Record(record), _, None) => return construct(info, record, value, checks),
        (Shape::Enum(shape), _, default) => {
            let (variant, fields) = variant_of(info, value)?;
            let same =
                |base: &AnyBox| shape.current(&**base).is_some_and(|at| std::ptr::eq(at, variant));
            return match default.map(|default| default()).filter(same) {
                Some(base) => onto(base),
                None => construct(info, &variant.record, fields, checks),
            };
        }
        (Shape::Option(inner), Value::Option(None), _) => (inner.collect)(Vec::new()),
        (Shape::Option(inner), Value::Option(Some(value)), _) => {
            (inner.collect)(vec![build(inner.element, value, checks)?])
        }
        (Shape::Option(inner) | Shape::Boxed(inner), ..) => {
            (inner.collect)(vec![build(inner.element, value, checks)?])
        }
        (Shape::List(list), Value::List(items) | Value::Tuple(items), _) => {
            if let crate::FieldType::Array(_, length) = info.field_type
                && length != items.len()
            {
                return Err(wrong_length(info, length, items.len()));
            }
            let element = |(index, item)| {
                build(list.element, item, checks).map_err(|e| e.inside(format_args!("[{index}]")))
            };
            (list.collect)(items.iter().enumerate().map(element).collect::<Result<_, _>>()?)
        }
        (Shape::Keyed(set @ Keyed { value: None, .. }), Value::List(items), Some(empty)) => {
            Some(fill(empty(), set, items.iter().map(|item| (item, item)), checks)?)
        }
        (Shape::Keyed(map @ Keyed { value: Some(_), .. }), Value::Map(entries), Some(empty)) => {
            Some(fill(empty(), map, entries.iter().map(|(key, value)| (key, value)), checks)?)
        }
        _ => return Err(info.field_type.mismatch(value)),
    };
    made.ok_or_else(|| unsuited(info))
}

fn fill<'v>(
    mut whole: AnyBox,
    keyed: &Keyed,
    entries: impl Iterator<Item = (&'v Value, &'v Value)>,
    checks: Checks,
) -> Result<AnyBox, Error> {
    for (key, value) in entries {
        let entry = || -> Result<_, Error> {
            Ok(match keyed.value {
                Some(info) => {
                    (build(keyed.key, key, checks.rules.into())?, build(info, value, checks)?)
                }
                None => (build(keyed.key, key, checks)?, Box::new(()) as AnyBox),
            })
        };
        let (typed_key, typed_value) =
            entry().map_err(|error| error.inside(format_args!("[{key}]")))?;
        if (keyed.insert)(&mut *whole, typed_key, typed_value) != Some(true) {
            return Err(Error::new(
                ErrorKind::Duplicate,
                format!("{} is given twice", key.brief()),
            ));
        }
    }
    Ok(whole)
}

/// Makes a variant, a tuple or a struct with no `Default` from its fields.
fn construct(
    info: &TypeInfo,
    record: &'static Record,
    value: &Value,
    checks: Checks,
) -> Result<AnyBox, Error> {
    let given = assignments(info, record, value)?;
    let mut parts = Vec::new();
    for field in record.fields.iter().filter(|field| !field.is_property()) {
        parts.push(match given.iter().find(|given| std::ptr::eq(given.0, field)) {
            Some((_, part)) => build(field.type_info(), part, checks.within(field))
                .map_err(|e| e.inside(field.name))?,
            None => field.fallback().ok_or_else(|| missing(record, &given))?,
        });
    }
    let mut made = record.make(parts).ok_or_else(|| unsuited(info))?;
    apply_fields(
        &mut *made,
        record,
        given.into_iter().filter(|given| given.0.is_property()).collect(),
        checks,
    )?;
    Ok(made)
}

/// The error for the required fields that are not `given`.
#[cold]
fn missing(record: &Record, given: &Assignments<'_>) -> Error {
    let is_missing = |field: &&FieldInfo| {
        !field.is_property()
            && field.fallback().is_none()
            && given.iter().all(|given| !std::ptr::eq(given.0, *field))
    };
    let names = Vec::from_iter(record.fields.iter().filter(is_missing).map(FieldInfo::name));
    let verbs = if names.len() == 1 { "is missing, and has" } else { "are missing, and have" };
    Error::new(ErrorKind::MissingField, format!("`{}` {verbs} no default", names.join("` and `")))
}
