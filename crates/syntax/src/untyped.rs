//! Between the tree and a [`Value`], with no type to go by: for data that this build does not know,
//! and for migrations.

use crate::{
    diagnostic::reporter::Reporter,
    number::Number,
    parser::Parser,
    source::{SourceFile, Span},
    tree::{Bracket, Dialect, Escapes, Group, Item, Kind, Node},
};
use muster_core::{
    __private::{duration_text, is_identifier, non_finite_name, write_variant_name},
    FieldType, Value,
};

impl Node<'_> {
    /// The tree of some RON text, placed at `span`. `Err` has the first mistake.
    pub fn from_ron(text: &str, span: Span) -> Result<Node<'static>, String> {
        let file = SourceFile::new("", text);
        let mut reporter = Reporter::new(&file);
        let node = Parser::new(&file.text, Dialect::Ron, &mut reporter)
            .document("1.0")
            .root
            .moved_to(span);
        reporter
            .finish()
            .iter()
            .find(|found| found.is_error())
            .map_or(Ok(node), |error| Err(error.message().into()))
    }

    /// The tree that the value's RON text has, placed at `span`: for data that was not read from text,
    /// and must go through a migration or the checker.
    pub fn from_value(value: &Value, span: Span) -> Node<'static> {
        let node = |kind| Node { span, kind };
        let word = |word: String| node(Kind::Word(word.into()));
        let text = |text: String| node(Kind::Text(text.into(), Escapes::None));
        let part = |value| Node::from_value(value, span);
        let bare = |value| Item { key: None, value: part(value) };
        let keyed = |key, value| Item { key: Some(key), value: part(value) };
        let group = |bracket, items| node(Kind::Group(Group::new(bracket, items)));
        let named = |name, items| {
            node(Kind::Group(Group {
                name: Some(Box::new(name)),
                ..Group::new(Bracket::Round, items)
            }))
        };
        match value {
            Value::F32(_) | Value::F64(_) if value.as_f64().is_some_and(|x| !x.is_finite()) => {
                match non_finite_name(value) {
                    with_payload if with_payload.ends_with(')') => text(with_payload),
                    negative if negative.starts_with('-') => node(Kind::Number(negative.into())),
                    name => word(name),
                }
            }
            Value::Int(_)
            | Value::BigUInt(_)
            | Value::F32(_)
            | Value::F64(_)
            | Value::Entity(Some(_)) => node(Kind::Number(value.to_string().into())),

            Value::Char(c) => node(Kind::Char(*c)),
            Value::String(string) => text(string.clone()),
            Value::Duration(duration) => text(duration_text(*duration)),
            Value::Option(Some(inner)) => named(word("Some".into()), vec![bare(inner)]),
            Value::Tuple(parts) => group(Bracket::Round, parts.iter().map(bare).collect()),
            Value::List(items) => group(Bracket::Square, items.iter().map(bare).collect()),
            Value::Map(entries) => group(
                Bracket::Curly,
                entries.iter().map(|(key, value)| keyed(part(key), value)).collect(),
            ),
            Value::Struct(fields) if fields.iter().all(|(name, _)| is_identifier(name)) => group(
                Bracket::Round,
                fields.iter().map(|(name, value)| keyed(word(name.to_string()), value)).collect(),
            ),
            Value::Struct(fields) => group(
                Bracket::Curly,
                fields.iter().map(|(name, value)| keyed(text(name.to_string()), value)).collect(),
            ),
            Value::Variant(name, fields) => {
                let mut spelt = String::new();
                write_variant_name(&mut spelt, name);
                match part(fields).kind {
                    _ if **fields == Value::EMPTY => word(spelt),
                    Kind::Group(Group { name: None, bracket: Bracket::Round, items, .. }) => {
                        named(word(spelt), items)
                    }
                    kind => group(
                        Bracket::Curly,
                        vec![Item { key: Some(text(name.to_string())), value: node(kind) }],
                    ),
                }
            }
            // A flag, or nothing.
            _ => word(value.to_string()),
        }
    }

    /// The same for the JSON text of a value that [`portable`] made.
    pub fn from_portable(value: &Value, span: Span) -> Node<'static> {
        let part = |value| Node::from_portable(value, span);
        let key =
            |name: &str| Node { span, kind: Kind::Text(name.to_owned().into(), Escapes::None) };
        let kind = match value {
            Value::Option(None) => Kind::Word("null".into()),
            Value::List(items) => {
                let items = items.iter().map(|item| Item { key: None, value: part(item) });
                Kind::Group(Group::new(Bracket::Square, items.collect()))
            }
            Value::Struct(fields) => {
                let items = fields
                    .iter()
                    .map(|(name, value)| Item { key: Some(key(name)), value: part(value) });
                Kind::Group(Group::new(Bracket::Curly, items.collect()))
            }
            _ => Node::from_value(value, span).kind,
        };
        Node { span, kind }
    }

    /// The node as plain data. `Err` has the place of something that is no value in any type.
    pub fn to_untyped(&self) -> Result<Value, Span> {
        self.to_value(None)
    }

    /// The same, for writing it again: literals that a value cannot be stay as they are in `source`, the
    /// text of the node's file.
    pub fn to_kept(&self, source: &str) -> Result<Value, Span> {
        self.to_value(Some(source))
    }

    fn to_value(&self, source: Option<&str>) -> Result<Value, Span> {
        if let Some(literal) = source.and_then(|source| self.to_literal(source)) {
            return Ok(literal);
        }
        Ok(match &self.kind {
            Kind::Error => return Err(self.span),
            Kind::Number(digits) => match Number::parse(digits) {
                Some(number) if number.is_integer() && digits != "-0" => number
                    .whole()
                    .or_else(|| number.float(&FieldType::F64).ok())
                    .ok_or(self.span)?,
                Some(number) => number.float(&FieldType::F64).map_err(|_| self.span)?,
                None => self.range_as_struct().ok_or(self.span)?.to_value(None)?,
            },
            Kind::Text(text, _) => Value::String(text.to_string()),
            Kind::Char(c) => Value::Char(*c),
            Kind::Word(word) => match &**word {
                "true" | "false" => Value::Bool(word == "true"),
                "None" | "null" => Value::Option(None),
                "inf" => Value::F64(f64::INFINITY),
                "NaN" => Value::F64(f64::NAN),
                _ => Value::variant(self.name().unwrap_or_default().to_owned()),
            },
            Kind::Group(group @ Group { name: Some(name), .. }) => match self.wrapped_in("Some") {
                Some(inner) => Value::Option(Some(Box::new(inner.to_value(source)?))),
                // As `unwrap_variant_newtypes` spells an optional struct or tuple.
                None if name.is_word("Some") => {
                    Value::Option(Some(Box::new(group.to_value(source)?)))
                }
                None => Value::Variant(
                    name.name().unwrap_or_default().to_owned().into(),
                    Box::new(group.to_value(source)?),
                ),
            },
            Kind::Group(group) => group.to_value(source)?,
        })
    }
}

impl Group<'_> {
    /// The items alone, without the name.
    fn to_value(&self, source: Option<&str>) -> Result<Value, Span> {
        let keyed = self.bracket == Bracket::Curly || self.is_keyed();
        if let Some(odd) = self.items.iter().find(|item| item.key.is_some() != keyed) {
            return Err(odd.span());
        }
        let values = self
            .items
            .iter()
            .map(|item| item.value.to_value(source))
            .collect::<Result<Vec<_>, _>>()?;
        let keys = self.items.iter().filter_map(|item| item.key.as_ref());
        Ok(match self.bracket {
            Bracket::Square if !keyed => Value::List(values),
            Bracket::Round if values.is_empty() => Value::EMPTY,
            Bracket::Round if !keyed => Value::Tuple(values),
            Bracket::Round
                if keys
                    .clone()
                    .all(|key| key.name().is_some_and(|name| !name.starts_with('$'))) =>
            {
                Value::fields(keys.filter_map(Node::name).map(String::from).zip(values))
            }
            _ => Value::Map(
                keys.map(|key| key.to_value(source))
                    .collect::<Result<Vec<_>, _>>()?
                    .into_iter()
                    .zip(values)
                    .collect(),
            ),
        })
    }
}
