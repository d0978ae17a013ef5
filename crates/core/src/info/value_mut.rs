//! [`ValueMut`]: writing a value by name.

use super::{
    apply::{Checks, applied_to_copy, apply_atomically, unsuited},
    direct::Direct,
    path::FieldKey,
    replaced::ReplacedRef,
    walk,
};
use crate::{
    Error, ErrorKind, FieldInfo, Partial, Reflect, Rules, TypeInfo, Value, ValueRef,
    info::{place::Peek, shape::Shape},
};
use std::{any::Any, fmt};

/// A mutably borrowed value of any reflected type. Each write is all or nothing, and follows
/// [`Rules::Instance`] unless [`with_rules`](Self::with_rules) says otherwise.
///
/// ```
/// # use muster::{ErrorKind, ValueMut};
/// # use muster_components::*;
/// let mut place = Transform::default();
/// let mut erased = ValueMut::new(&mut place);
/// erased.set("scale.x", 3.0)?;
/// assert_eq!(erased.set("scael.x", 3.0).unwrap_err().kind(), ErrorKind::UnknownName);
/// assert_eq!(place.scale.x, 3.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ValueMut<'a> {
    /// The value; or with `replaced`, the world that has it.
    pub(crate) any: &'a mut dyn Any,
    pub(crate) info: &'static TypeInfo,
    pub(crate) rules: Rules,
    pub(crate) replaced: Option<ReplacedRef<'a>>,
}

impl<'a> ValueMut<'a> {
    /// Views a typed value.
    #[inline]
    pub fn new<T: Reflect<M>, M>(value: &'a mut T) -> Self {
        Self::erased(value, T::type_info())
    }

    #[inline]
    pub(crate) fn erased(any: &'a mut dyn Any, info: &'static TypeInfo) -> Self {
        Self { any, info, rules: Rules::Instance, replaced: None }
    }

    /// The same value, written under other rules.
    #[inline]
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// The description of the value's type.
    #[inline]
    pub fn type_info(&self) -> &'static TypeInfo {
        self.info
    }

    /// The value, for reading.
    #[inline]
    pub fn view(&self) -> ValueRef<'_> {
        match &self.replaced {
            None => ValueRef { any: self.any, info: self.info },
            Some(replaced) => replaced.value().view(),
        }
    }

    /// A shorter borrow, to pass on without giving this one up.
    #[inline]
    pub fn reborrow(&mut self) -> ValueMut<'_> {
        let replaced = self.replaced.as_mut().map(|replaced| ReplacedRef::Lent(replaced.get_mut()));
        ValueMut { any: self.any, replaced, ..*self }
    }

    /// Runs `change` on a value whose parts can be borrowed. For an immutable component that is a copy, which
    /// replaces it unless `change` fails.
    #[doc(hidden)]
    #[inline]
    pub fn in_place<R>(
        &mut self,
        mut change: impl FnMut(ValueMut<'_>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let Some(replaced) = &mut self.replaced else { return change(self.reborrow()) };
        let mut result = None;
        replaced.get_mut().change(self.any, self.rules, &mut |copy| {
            change(copy).map(|done| result = Some(done))
        })?;
        Ok(result.expect("the change has succeeded"))
    }

    /// The value as its Rust type. No rule binds a write through it. `None` for another type, and for an immutable
    /// component.
    #[inline]
    pub fn downcast<T: Any>(self) -> Option<&'a mut T> {
        self.any.downcast_mut().filter(|_| self.replaced.is_none())
    }

    /// Sets what is at `path`. The value is of the field's own type, or is a [`Value`], a `&str`
    /// or a number that converts to it: `2.0` suits an `f32`, and `"Spot"` an enum.
    #[inline(always)]
    pub fn set<'p, T: Any>(
        &mut self,
        path: impl Into<FieldKey<'p>>,
        value: T,
    ) -> Result<(), Error> {
        let path = path.into();
        if let Some(&x) = (&value as &dyn Any).downcast_ref::<f32>() {
            if Direct::find(self.info, path).and_then(|way| way.set_near(self.any, x)).is_some() {
                return Ok(());
            }
            std::hint::cold_path();
        }
        self.set_other(path, value)
    }

    #[inline(never)]
    fn set_other<T: Any>(&mut self, path: FieldKey<'_>, value: T) -> Result<(), Error> {
        if self.replaced.is_none()
            && let Some(direct) = Direct::find(self.info, path)
            && let Shape::Leaf(leaf) = &direct.target.shape
            && let Some(target) =
                direct.place(self.any).and_then(|place| place.any().downcast_mut::<T>())
            && direct.range.is_none_or(|range| {
                (leaf.read)(&value).is_some_and(|number| range.contains(&number))
            })
        {
            *target = value;
            return Ok(());
        }
        self.set_erased(path, &value, std::any::type_name::<T>())
    }

    fn set_erased(
        &mut self,
        path: FieldKey<'_>,
        value: &dyn Any,
        type_name: &str,
    ) -> Result<(), Error> {
        if self.replaced.is_none()
            && let Some(direct) = Direct::find(self.info, path)
            && let Some(target) = direct.place(self.any)
        {
            let (root, checks) =
                (self.info.name, Checks { rules: self.rules, range: direct.range });
            return put(target.any(), direct.target, value, type_name, checks)
                .map_err(|e| e.inside(path.text()).inside(root));
        }
        self.modify(path, &mut |target, info, checks| put(target, info, value, type_name, checks))
    }

    /// Sets what is at `path` from plain data. Fields that `value` leaves out stay as they are.
    pub fn set_value<'p>(
        &mut self,
        path: impl Into<FieldKey<'p>>,
        value: &Value,
    ) -> Result<(), Error> {
        self.modify(path.into(), &mut |target, info, checks| {
            apply_atomically(target, info, value, checks)
        })
    }

    /// Writes a partial value of this type, or of a base of it.
    pub fn apply(&mut self, partial: &Partial) -> Result<(), Error> {
        if !self.info.is_a(partial.type_info()) {
            self.info.expect(partial.type_info())?;
        }
        self.set_value("", partial.value())
    }

    /// Overwrites the whole value with a clone of `source`, whatever the rules. For a type with no
    /// heap data this allocates nothing.
    #[inline]
    pub fn copy_from(&mut self, source: ValueRef<'_>) -> Result<(), Error> {
        self.info.expect(source.info)?;
        self.in_place(|value| {
            (value.info.basics.assign)(value.any, source.any);
            Ok(())
        })
    }

    /// [`set_value`](Self::set_value) for one of several writes, after all of which the caller checks the
    /// rules of the type.
    #[doc(hidden)]
    pub fn set_part(&mut self, path: &str, value: &Value) -> Result<(), Error> {
        self.modify_alone(path.into(), &mut |target, info, checks| {
            apply_atomically(target, info, value, checks)
        })
    }

    /// A rule that the value breaks already, as a loaded one may, does not stop a write.
    fn modify(&mut self, path: FieldKey<'_>, change: walk::Mutation<'_>) -> Result<(), Error> {
        if self.rules == Rules::Stored || !self.info.holds().conditions {
            return self.modify_alone(path, change);
        }
        let mut draft = self.view().to_owned_value();
        draft.view_mut().with_rules(self.rules).modify_alone(path, change)?;
        draft.view().check_conditions_since(self.view())?;
        self.copy_from(draft.view())
    }

    fn modify_alone(
        &mut self,
        path: FieldKey<'_>,
        change: walk::Mutation<'_>,
    ) -> Result<(), Error> {
        let root = self.info.name;
        let segments = path.segments(self.info).map_err(|error| error.inside(root))?;
        self.in_place(|value| {
            walk::modify(value.any, value.info, &segments, value.rules.into(), change)
        })
        .map_err(|error| error.inside(path.text()).inside(root))
    }

    /// The value as one of its base types, or as its own type. An immutable component does not lend its bases.
    pub fn into_base(self, base: &TypeInfo) -> Option<ValueMut<'a>> {
        if self.info == base {
            return Some(self);
        }
        let field = self.info.base_fields().iter().find(|field| field.type_info().is_a(base))?;
        self.into_field(field)?.into_base(base)
    }

    /// The value, for its plan.
    #[doc(hidden)]
    #[inline]
    pub fn into_any(self) -> &'a mut dyn Any {
        self.any
    }

    /// A field in place, past its own flags and range.
    #[doc(hidden)]
    #[inline]
    pub fn into_field(self, field: &FieldInfo) -> Option<ValueMut<'a>> {
        Some(ValueMut {
            any: field.borrow_mut(self.any)?,
            info: field.type_info(),
            rules: self.rules,
            replaced: None,
        })
    }
}

/// Writes a typed value whole, skipped fields included, once its reflected part has passed the checks.
fn put(
    target: &mut dyn Any,
    info: &'static TypeInfo,
    value: &dyn Any,
    type_name: &str,
    checks: Checks,
) -> Result<(), Error> {
    if value.type_id() == info.id() {
        if checks.range.is_some() || info.holds().rules {
            applied_to_copy(target, info, &ValueRef { any: value, info }.to_value(), checks)?;
        }
        (info.basics.assign)(target, value);
        return Ok(());
    }
    match (&info.shape, value.downcast_ref::<Value>()) {
        (_, Some(plain)) => apply_atomically(target, info, plain, checks),
        (Shape::Boxed(inner), _) => put(
            inner.get_mut(target, 0).ok_or_else(|| unsuited(info))?,
            inner.element,
            value,
            type_name,
            checks,
        ),
        (Shape::Stored(proxy), _) => {
            proxy.change(target, info, |stored| put(stored, proxy.stored, value, type_name, checks))
        }
        _ => match literal(value) {
            Some(plain) => apply_atomically(target, info, &plain, checks),
            None => Err(Error::new(
                ErrorKind::WrongType,
                format!("expected {}, found {type_name}", info.name),
            )),
        },
    }
}

fn literal(value: &dyn Any) -> Option<Value> {
    macro_rules! first_of {
        ($($ty:ty),*) => { None $(.or_else(|| value.downcast_ref::<$ty>().cloned().map(Value::from)))* };
    }
    first_of!(
        f64, i32, &str, String, bool, char, f32, i8, i16, i64, i128, isize, u8, u16, u32, u64,
        u128, usize
    )
    // A vector of the other version of glam, as a Bevy game has two.
    .or_else(|| {
        Some(Value::Tuple(
            Peek::classify(value)?.floats()?.iter().copied().map(Value::F32).collect(),
        ))
    })
}

impl fmt::Debug for ValueMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(f)
    }
}
