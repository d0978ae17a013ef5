//! Paths such as `items[2].count`, and [`FieldPath`], which is one parsed ahead.

use super::direct::Direct;
use crate::{Error, ErrorKind, FieldInfo, TypeInfo, Value, info::shape::Shape};
use std::{borrow::Cow, fmt};

/// One step of a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Segment {
    /// A field.
    Name(String),
    /// An index or a map key, in brackets.
    Key(Value),
}

impl Segment {
    /// Splits a path such as `items[2].count` into its steps. The empty path has none, and means the whole value.
    pub fn parse(path: &str) -> Result<Vec<Segment>, Error> {
        let (mut rest, mut segments) = (path, Vec::new());
        let expected = |what: &str, rest: &str| {
            let column = path[..path.len() - rest.len()].chars().count() + 1;
            Error::new(
                ErrorKind::Syntax,
                format!("expected {what} at column {column} of the path `{path}`"),
            )
        };
        while !rest.is_empty() {
            if let Some(inner) = rest.strip_prefix('[') {
                rest = inner;
                let key = key(&mut rest, 8).ok_or_else(|| {
                    expected("an index or a key such as `2` or `\"name\"`", inner)
                })?;
                rest = rest.trim_start().strip_prefix(']').ok_or_else(|| expected("`]`", rest))?;
                segments.push(Segment::Key(key));
                continue;
            }
            if !segments.is_empty() {
                rest = rest.strip_prefix('.').ok_or_else(|| expected("`.` or `[`", rest))?;
            }
            match word(&mut rest) {
                "" => return Err(expected("a field name", rest)),
                name => segments.push(Segment::Name(name.into())),
            }
        }
        Ok(segments)
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Key(key) => write!(f, "[{key}]"),
        }
    }
}

fn word<'a>(rest: &mut &'a str) -> &'a str {
    let text = rest.strip_prefix("r#").unwrap_or(rest);
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    *rest = &text[end..];
    &text[..end]
}

fn key(rest: &mut &str, depth: usize) -> Option<Value> {
    *rest = rest.trim_start();
    match rest.chars().next()? {
        '"' => quoted(rest, '"').map(Value::String),
        '\'' => quoted(rest, '\'')?.parse().ok().map(Value::Char),
        '(' => {
            let mut parts = Vec::new();
            *rest = &rest[1..];
            while !rest.starts_with(')') {
                parts.push(key(rest, depth.checked_sub(1)?)?);
                *rest = rest.trim_start().strip_prefix(',').unwrap_or(rest).trim_start();
            }
            *rest = &rest[1..];
            Some(Value::Tuple(parts))
        }
        '-' => {
            *rest = &rest[1..];
            format!("-{}", word(rest)).parse().ok().map(Value::Int)
        }
        '0'..='9' => word(rest).parse::<u128>().ok().map(Value::from),
        _ => match word(rest) {
            "" => None,
            name => {
                Some(name.parse().map_or_else(|_| Value::variant(name.to_owned()), Value::Bool))
            }
        },
    }
}

fn quoted(rest: &mut &str, quote: char) -> Option<String> {
    let (mut chars, mut text) = (rest[1..].chars(), String::new());
    loop {
        text.push(match chars.next()? {
            c if c == quote => break,
            '\\' => match chars.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'u' => {
                    let (digits, after) = chars.as_str().strip_prefix('{')?.split_once('}')?;
                    chars = after.chars();
                    char::from_u32(u32::from_str_radix(digits, 16).ok()?)?
                }
                c @ ('"' | '\'' | '\\') => c,
                _ => return None,
            },
            c => c,
        });
    }
    *rest = chars.as_str();
    Some(text)
}

/// A path that was parsed and checked against a type once, for use in a hot loop. It goes
/// wherever a path's text does.
///
/// ```
/// # use muster::{FieldPath, TypeInfo, ValueMut};
/// # use muster_components::*;
/// let height = FieldPath::new(TypeInfo::of::<Transform, _>(), "position.y")?;
/// let mut places = vec![Transform::default(); 3];
/// for place in &mut places {
///     ValueMut::new(place).set(&height, 1.5_f32)?;
/// }
/// assert_eq!(places[2].position.y, 1.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct FieldPath {
    pub(crate) root: &'static TypeInfo,
    text: String,
    segments: Vec<Segment>,
    pub(crate) direct: Option<Direct>,
}

impl FieldPath {
    /// Parses `path`, and checks that a value of type `root` can have it.
    pub fn new(root: &'static TypeInfo, path: &str) -> Result<Self, Error> {
        let segments = Segment::parse(path)?;
        check(root, &segments).map_err(|error| error.inside(path).inside(root.name))?;
        Ok(Self { root, text: path.into(), direct: Direct::along(root, &segments), segments })
    }
}

/// Whether some value of the type has the path.
fn check(info: &'static TypeInfo, segments: &[Segment]) -> Result<(), Error> {
    let Some((segment, rest)) = segments.split_first() else { return Ok(()) };
    match (&info.shape, segment) {
        (Shape::Option(inner) | Shape::Boxed(inner), _) => check(inner.element, segments),
        (Shape::Stored(proxy), _) => check(proxy.stored, segments),
        (Shape::List(list), Segment::Key(Value::Int(0..))) => check(list.element, rest),
        (Shape::Keyed(map), Segment::Key(key)) if let Some(value) = map.value => {
            super::walk::typed_key(map, key)?;
            check(value, rest)
        }
        (Shape::Record(_) | Shape::Enum(_), Segment::Name(name)) => {
            let named = info
                .all_fields()
                .filter(|field| field.name == name || field.aliases().contains(&&**name));
            let outcome = named.map(|field| check(field.type_info(), rest)).reduce(Result::or);
            outcome.unwrap_or_else(|| {
                Err(Error::unknown("field", name, info.all_fields().map(FieldInfo::name)))
            })
        }
        _ => Err(no_such_step(info, segment)),
    }
}

#[cold]
pub(super) fn no_such_step(info: &TypeInfo, segment: &Segment) -> Error {
    let message = match segment {
        Segment::Name(name) => format!("{} has no field `{name}`", info.name),
        Segment::Key(key) => format!("{} cannot be indexed with {key}", info.name),
    };
    Error::new(ErrorKind::WrongType, message)
}

impl fmt::Debug for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.root.name, self.text)
    }
}

/// A path: its text, or a [`FieldPath`].
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum FieldKey<'a> {
    /// Text such as `position.x`, `items[2].count` or `stats["str"]`. Empty for the whole value.
    Text(&'a str),
    /// A path parsed ahead.
    Parsed(&'a FieldPath),
}

impl<'a> FieldKey<'a> {
    /// The path's text.
    pub fn text(self) -> &'a str {
        match self {
            Self::Text(text) => text,
            Self::Parsed(path) => &path.text,
        }
    }

    pub(crate) fn segments(self, root: &TypeInfo) -> Result<Cow<'a, [Segment]>, Error> {
        match self {
            Self::Text(text) => Segment::parse(text).map(Cow::Owned),
            Self::Parsed(path) if path.root == root => Ok(Cow::Borrowed(&path.segments)),
            Self::Parsed(path) => Err(Error::new(
                ErrorKind::WrongType,
                format!("this path was parsed for {}", path.root.name),
            )),
        }
    }
}

impl<'a> From<&'a str> for FieldKey<'a> {
    #[inline]
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a String> for FieldKey<'a> {
    #[inline]
    fn from(text: &'a String) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a FieldPath> for FieldKey<'a> {
    #[inline]
    fn from(path: &'a FieldPath) -> Self {
        Self::Parsed(path)
    }
}
