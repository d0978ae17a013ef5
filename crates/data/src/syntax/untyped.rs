//! Between the tree and a [`Value`], with no type to go by: for data that this build does not know,
//! and for migrations.

use super::{Bracket, Dialect, Group, Kind, Node, Parser, number::Number};
use crate::{
    sink::Sink,
    source::{SourceFile, Span},
};
use muster_core::{FieldType, Value};

impl Node<'_> {
    /// The tree of some RON text, placed at `span`. `Err` has the first mistake.
    pub fn from_ron(text: &str, span: Span) -> Result<Node<'static>, String> {
        let file = SourceFile::new("", text);
        let mut sink = Sink::new(&file);
        let node = Parser::new(&file.text, Dialect::Ron, &mut sink).document("1.0").moved_to(span);
        sink.finish()
            .iter()
            .find(|found| found.is_error())
            .map_or(Ok(node), |error| Err(error.message().into()))
    }

    /// The node as plain data. `Err` has the place of something that is no value in any type.
    pub fn to_untyped(&self) -> Result<Value, Span> {
        Ok(match &self.kind {
            Kind::Error => return Err(self.span),
            Kind::Number(digits) => match Number::parse(digits) {
                Some(number) if number.is_integer() && digits != "-0" => number
                    .whole()
                    .or_else(|| number.float(&FieldType::F64).ok())
                    .ok_or(self.span)?,
                Some(number) => number.float(&FieldType::F64).map_err(|_| self.span)?,
                None => return Err(self.span),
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
                Some(inner) => Value::Option(Some(Box::new(inner.to_untyped()?))),
                None => Value::Variant(
                    name.name().unwrap_or_default().to_owned().into(),
                    Box::new(group.to_untyped()?),
                ),
            },
            Kind::Group(group) => group.to_untyped()?,
        })
    }
}

impl Group<'_> {
    /// The items alone, without the name.
    fn to_untyped(&self) -> Result<Value, Span> {
        let keyed = self.bracket == Bracket::Curly || self.is_keyed();
        if let Some(odd) = self.items.iter().find(|item| item.key.is_some() != keyed) {
            return Err(odd.span());
        }
        let values =
            self.items.iter().map(|item| item.value.to_untyped()).collect::<Result<Vec<_>, _>>()?;
        let keys = self.items.iter().filter_map(|item| item.key.as_ref());
        Ok(match self.bracket {
            Bracket::Square if !keyed => Value::List(values),
            Bracket::Round if values.is_empty() => Value::EMPTY,
            Bracket::Round if !keyed => Value::Tuple(values),
            Bracket::Round if keys.clone().all(|key| key.name().is_some()) => {
                Value::fields(keys.filter_map(Node::name).map(String::from).zip(values))
            }
            _ => Value::Map(
                keys.map(Node::to_untyped)
                    .collect::<Result<Vec<_>, _>>()?
                    .into_iter()
                    .zip(values)
                    .collect(),
            ),
        })
    }
}
