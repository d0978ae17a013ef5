//! The error of every by-name operation.

use std::fmt;

/// What kind of thing went wrong, for code that reacts to an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No type, field, variant, method or archetype has that name.
    UnknownName,
    /// The text of a path or of a value is malformed.
    Syntax,
    /// The value is not of the expected type, or the type cannot hold it.
    WrongType,
    /// The value is outside the field's declared range.
    OutOfRange,

    /// The field is `read_only`, or a property with no setter.
    ReadOnly,
    /// The field is `archetype_only`, and this is an instance.
    ArchetypeOnly,
    /// The path leads to an index, key or `Some` that the value does not have now.
    NoSuchElement,
    /// A new value needs a field that was left out and has no default.
    MissingField,
    /// A set element, map key or field is given twice.
    Duplicate,
    /// The engine's own code said no: a setter, a conversion, a method or an `on_remove` hook; or
    /// another component requires this one.
    Refused,
    /// A method was called with the wrong receiver or arguments.
    BadCall,
    /// The entity is not alive.
    NoSuchEntity,
    /// The entity does not have the component.
    MissingComponent,
    /// The entity has the component already.
    AlreadyPresent,
    /// The change would make an entity its own ancestor.
    Cycle,
    /// A pool that may not grow has nothing left.
    PoolEmpty,
    /// The lease was released already.
    DoubleRelease,
    /// The lease is of another pool, or its entity has been released since.
    StaleLease,
    /// An entity has a component that is not in the list.
    Unregistered,
    /// A client's components, archetypes or settings are not the server's.
    Incompatible,
    /// A packet is damaged, or is of another connection.
    BadPacket,
    /// Something is past a limit of size or depth.
    TooLarge,
    /// The declarations contradict each other, such as two types with one name.
    BadRegistration,
    /// The value breaks a `rule` of its type, or its `validate` function refuses it.
    BrokenRule,
}

/// A refused operation. Whatever returned it has changed nothing.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    path: String,
    message: String,
}

impl Error {
    /// An error that is not yet tied to a path.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, path: String::new(), message: message.into() }))
    }

    /// "There is no `what` called `name`", with the closest of the `known` names.
    #[cold]
    #[doc(hidden)]
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let mut message = format!("there is no {what} `{name}`");
        if let Some(hint) = crate::names::hint(name, &known) {
            message = format!("{message}; {hint}");
        }
        Self::new(ErrorKind::UnknownName, message)
    }

    /// Puts a field name, or an index such as `[2]`, in front of the error's path.
    #[cold]
    #[must_use]
    #[doc(hidden)]
    pub fn inside(mut self, outer: impl fmt::Display) -> Self {
        let (outer, path) = (outer.to_string(), &mut self.0.path);
        let dot = !(outer.is_empty() || path.is_empty() || path.starts_with('['));
        *path = format!("{outer}{}{path}", if dot { "." } else { "" });
        self
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where it went wrong, such as `Inventory.items[2].count`. Empty if nowhere in particular.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// The cause and the likely fix, without the path.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path() {
            "" => f.write_str(self.message()),
            path => write!(f, "{path}: {}", self.message()),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}
