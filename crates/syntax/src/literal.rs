//! Literals that only some formats have: ranges, strings of bytes, dates, infinities, and numbers that
//! no type can hold. In unknown data, each is written as it was in a format that has it, and as
//! `{"$literal": "…"}` or `{"$date": "…"}` in any other.

use crate::{
    lexer::{TokenKind, lex},
    number::Number,
    parser::bytes_of,
    tree::{Bracket, Dialect, Escapes, Group, Item, Kind, Node},
};
use muster_core::{
    __private::{RON_LITERAL, TOML_DATE, kept_literal},
    FieldType, Value,
};

/// The ends of a range, each empty if it is open.
fn range_ends(text: &str) -> Option<[&str; 2]> {
    let (start, end) = text.split_once("..")?;
    let ends = [start, end.strip_prefix('=').unwrap_or(end)];
    let is_end =
        |end: &&str| end.is_empty() || Number::parse(end).is_some() || bytes_of(end).is_some();
    ends.iter().all(is_end).then_some(ends)
}

/// Whether a number is infinite, not a number, or beyond the widest type of its kind.
fn is_odd_number(text: &str) -> bool {
    Number::parse(text).is_some_and(|number| match number.is_integer() {
        true => number.whole().is_none(),
        false => {
            !number.float(&FieldType::F64).is_ok_and(|x| x.as_f64().is_some_and(f64::is_finite))
        }
    })
}

fn is_ron_literal(text: &str) -> bool {
    let (kind, length) = lex(text);
    length == text.len()
        && match kind {
            TokenKind::Bytes => !text.ends_with('\'') && bytes_of(text).is_some(),
            TokenKind::Number | TokenKind::Word => {
                range_ends(text).is_some() || is_odd_number(text)
            }
            _ => false,
        }
}

fn is_date(text: &str) -> bool {
    matches!(
        toml::de::DeValue::parse(text).map(|value| value.into_inner()),
        Ok(toml::de::DeValue::Datetime(_))
    ) && text.trim() == text
}

impl Node<'_> {
    /// The text in `{"key": "text"}`.
    fn escaped(&self, key: &str) -> Option<&str> {
        if let Kind::Text(text, _) = &self.wrapped_in(key)?.kind { Some(text) } else { None }
    }

    /// The value that keeps this node, if it is such a literal. `source` is the text of its file.
    pub(crate) fn to_literal(&self, source: &str) -> Option<Value> {
        let kept = |key: &'static str, text: &str| Value::fields([(key, text.into())]);
        let text = match &self.kind {
            Kind::Text(date, Escapes::Date) => return Some(kept(TOML_DATE, date)),
            _ if let Some(date) = self.escaped(TOML_DATE) => {
                return is_date(date).then(|| kept(TOML_DATE, date));
            }
            Kind::Number(text) => text,
            Kind::Word(word) if word == "inf" || word == "NaN" => word,
            _ if let Some(text) = self.escaped(RON_LITERAL) => text,
            Kind::Group(Group { name: None, .. }) => {
                source.get(self.span.range()).filter(|text| text.starts_with('b'))?
            }
            _ => return None,
        };
        is_ron_literal(text).then(|| kept(RON_LITERAL, text))
    }

    /// What `{"$literal": "…"}` or `{"$date": "…"}` stands for.
    pub fn unescaped_literal(&self) -> Option<Node<'static>> {
        if let Some(date) = self.escaped(TOML_DATE) {
            return Some(Node {
                span: self.span,
                kind: Kind::Text(date.to_owned().into(), Escapes::Date),
            });
        }
        Node::from_ron(self.escaped(RON_LITERAL)?, self.span).ok()
    }

    /// `1..5` as `(start: 1, end: 5)`.
    pub fn range_as_struct(&self) -> Option<Node<'static>> {
        let Kind::Number(text) = &self.kind else { return None };
        let ends =
            ["start", "end"].into_iter().zip(range_ends(text)?).filter(|(_, end)| !end.is_empty());
        let items = ends.map(|(name, end)| {
            let key = Node { span: self.span, kind: Kind::Word(name.into()) };
            Some(Item { key: Some(key), value: Node::from_ron(end, self.span).ok()? })
        });
        let group = Group::new(Bracket::Round, items.collect::<Option<_>>()?);
        Some(Node { span: self.span, kind: Kind::Group(group) })
    }
}

/// A kept literal as JSON or TOML writes it without quotes, if it can.
pub(crate) fn bare_spelling(value: &Value, dialect: Dialect) -> Option<String> {
    match (kept_literal(value, RON_LITERAL), dialect) {
        (Some(text @ ("inf" | "+inf" | "-inf" | "NaN" | "+NaN" | "-NaN")), Dialect::Toml) => {
            Some(text.to_lowercase())
        }
        (Some(text), Dialect::Json) => is_json_number(text).then(|| text.into()),
        (None, Dialect::Toml) => kept_literal(value, TOML_DATE).map(String::from),
        _ => None,
    }
}

fn is_json_number(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    [whole, fraction, exponent.strip_prefix(['+', '-']).unwrap_or(exponent)]
        .into_iter()
        .all(is_digits)
        && (whole == "0" || !whole.starts_with('0'))
}
