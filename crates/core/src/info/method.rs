//! [`MethodInfo`]: calling methods by name.

use super::{AnyBox, Common, common_accessors, shape::TypeFn, type_info::TypeInfo};
use crate::{Error, ErrorKind, FieldType, Rules, Value, ValueMut, ValueRef, info::apply};
use std::{any::Any, fmt};

/// How a method takes its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Receiver {
    /// An associated function.
    None,
    /// `&self`.
    Ref,
    /// `&mut self`.
    Mut,
}

/// The value that a call is made on.
pub enum This<'a> {
    None,
    Ref(&'a dyn Any),
    Mut(&'a mut dyn Any),
}

impl<'a> This<'a> {
    pub fn shared<T: Any>(self) -> Option<&'a T> {
        match self {
            This::None => None,
            This::Ref(any) => any.downcast_ref(),
            This::Mut(any) => any.downcast_ref(),
        }
    }

    pub fn exclusive<T: Any>(self) -> Option<&'a mut T> {
        if let This::Mut(any) = self { any.downcast_mut() } else { None }
    }
}

/// `None` if the receiver does not suit the method.
pub type Call = fn(This<'_>, &mut [Option<AnyBox>]) -> Option<Result<AnyBox, String>>;

/// A parameter of a method.
#[derive(Debug, Clone)]
pub struct ParamInfo {
    pub(crate) name: &'static str,
    pub(crate) ty: TypeFn,
}

impl ParamInfo {
    /// The parameter's name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The owned type that the argument has: `String` for a `&str`.
    pub fn type_info(&self) -> &'static TypeInfo {
        (self.ty)()
    }
}

/// A method declared with `reflect_method!`. It prints as its signature.
#[derive(Clone)]
pub struct MethodInfo {
    pub(crate) name: &'static str,
    pub(crate) common: Common,
    pub(crate) receiver: Receiver,
    pub(crate) params: Vec<ParamInfo>,
    pub(crate) returns: (TypeFn, bool),
    pub(crate) call: Call,
    pub(crate) inherited_from: Option<&'static TypeInfo>,
}

impl MethodInfo {
    common_accessors!();

    /// How the method takes its value.
    pub fn receiver(&self) -> Receiver {
        self.receiver
    }

    /// The parameters, without the receiver.
    pub fn params(&self) -> &[ParamInfo] {
        &self.params
    }

    /// The type of the result; of the `Ok` value, if the method is fallible.
    pub fn returns(&self) -> &'static TypeInfo {
        self.returns.0()
    }

    /// Whether the method returns a `Result`.
    pub fn is_fallible(&self) -> bool {
        self.returns.1
    }

    /// The base type that declares the method; `None` for a type's own.
    pub fn inherited_from(&self) -> Option<&'static TypeInfo> {
        self.inherited_from
    }

    pub(crate) fn types(&self) -> impl Iterator<Item = &'static TypeInfo> {
        self.params.iter().map(ParamInfo::type_info).chain([self.returns()])
    }

    fn invoke(&self, this: This<'_>, args: &[Value]) -> Result<Value, Error> {
        let wrong = |why: String| {
            Error::new(ErrorKind::BadCall, format!("{why}; the signature is `{self}`"))
        };
        if args.len() != self.params.len() {
            return Err(wrong(format!(
                "expected {} argument(s), found {}",
                self.params.len(),
                args.len()
            )));
        }
        let convert = |(param, arg): (&ParamInfo, &Value)| {
            apply::build(param.type_info(), arg, Rules::Archetype.into())
                .map(Some)
                .map_err(|error| wrong(error.inside(param.name).to_string()))
        };
        let mut args = self.params.iter().zip(args).map(convert).collect::<Result<Vec<_>, _>>()?;
        match (self.call)(this, &mut args) {
            Some(Ok(result)) => Ok(ValueRef { any: &*result, info: self.returns() }.to_value()),
            Some(Err(reason)) => Err(Error::new(ErrorKind::Refused, reason)),
            None if self.receiver == Receiver::Mut => {
                Err(wrong("this needs a mutable value".into()))
            }
            None => Err(wrong("this needs a value to be called on".into())),
        }
    }
}

impl TypeInfo {
    /// Calls an associated function by name. An `Err` that it returns is [`ErrorKind::Refused`].
    pub fn call(&self, method: &str, args: &[Value]) -> Result<Value, Error> {
        self.call_with(method, args, |_| Some(This::None))
    }

    fn call_with<'a>(
        &self,
        name: &str,
        args: &[Value],
        this: impl FnOnce(Option<&'static TypeInfo>) -> Option<This<'a>>,
    ) -> Result<Value, Error> {
        let known = self.methods().iter().map(MethodInfo::name);
        let method = self
            .method(name)
            .ok_or_else(|| Error::unknown("method", name, known).inside(self.name))?;
        let this = this(method.inherited_from).unwrap_or(This::None);
        method.invoke(this, args).map_err(|error| error.inside(method.name).inside(self.name))
    }
}

impl ValueRef<'_> {
    /// Calls a `&self` method or an associated function by name.
    pub fn call(self, method: &str, args: &[Value]) -> Result<Value, Error> {
        self.info.call_with(method, args, |base| {
            Some(This::Ref(self.as_base(base.unwrap_or(self.info))?.any))
        })
    }
}

impl ValueMut<'_> {
    /// Calls any method by name. An `Err` that it returns is [`ErrorKind::Refused`].
    pub fn call(&mut self, method: &str, args: &[Value]) -> Result<Value, Error> {
        let info = self.info;
        self.in_place(|this| {
            info.call_with(method, args, |base| {
                Some(This::Mut(this.into_base(base.unwrap_or(info))?.any))
            })
        })
    }
}

impl fmt::Display for MethodInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let receiver = match self.receiver {
            Receiver::None => None,
            Receiver::Ref => Some("&self".to_owned()),
            Receiver::Mut => Some("&mut self".to_owned()),
        };
        let params =
            self.params.iter().map(|param| format!("{}: {}", param.name, param.type_info().name));
        write!(
            f,
            "fn {}({})",
            self.name,
            receiver.into_iter().chain(params).collect::<Vec<_>>().join(", ")
        )?;
        match self.returns().field_type() {
            returns if self.is_fallible() => write!(f, " -> Result<{returns}>"),
            FieldType::Tuple(parts) if parts.is_empty() => Ok(()),
            returns => write!(f, " -> {returns}"),
        }
    }
}

impl fmt::Debug for MethodInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
