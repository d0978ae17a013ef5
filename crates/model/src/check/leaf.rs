//! Reading numbers, flags, text, durations and entities.

use super::{Checker, Mode, Within};
use crate::{
    ids::{id_of_name, is_entity_name},
    mods::leaves_its_folder,
    patch::Change,
};
use muster_core::{__private::looks_like_path, EntityId, FieldType, Leaf, ReferenceKind, Value};
use muster_syntax::{Code, Dialect, Escapes, Kind, Node, Number, nan_with_payload, parse_duration};
use std::time::Duration;

impl Checker<'_, '_> {
    pub(super) fn leaf(
        &mut self,
        node: &Node<'_>,
        leaf: Leaf,
        ty: &FieldType,
        within: Within<'_>,
    ) -> Option<Change> {
        let value = match leaf {
            Leaf::Bool => self.flag(node, within).map(Value::Bool),
            Leaf::Integer { .. } | Leaf::F32 | Leaf::F64 => self.number(node, ty, within),
            Leaf::Char => match &node.kind {
                Kind::Char(c) => Some(Value::Char(*c)),
                Kind::Text(text, _) if let Ok(c) = text.parse() => Some(Value::Char(c)),
                _ => self.expected(node, within, "one character, such as 'a'"),
            },
            Leaf::String | Leaf::Path => self.text(node, ty, within),
            Leaf::Duration => self.duration(node, within).map(Value::Duration),
            Leaf::Entity => return self.entity(node, within),
        };
        value.map(Change::Set)
    }

    pub fn flag(&mut self, node: &Node<'_>, within: Within<'_>) -> Option<bool> {
        let flag = match &node.kind {
            Kind::Word(word) if word == "true" || word == "false" => return Some(word == "true"),
            Kind::Word(text) | Kind::Text(text, _) | Kind::Number(text) => {
                match &*text.to_lowercase() {
                    "true" | "yes" | "on" | "1" => Some(true),
                    "false" | "no" | "off" | "0" => Some(false),
                    _ => None,
                }
            }
            _ => None,
        };
        let flag = flag.or_else(|| self.expected(node, within, "`true` or `false`"))?;
        if !self.in_key {
            self.respell(node, &flag.to_string());
        }
        Some(flag)
    }

    fn number(&mut self, node: &Node<'_>, ty: &FieldType, within: Within<'_>) -> Option<Value> {
        let integer = ty.integer_bounds().is_some();
        let (text, quoted) = match &node.kind {
            Kind::Number(text) | Kind::Word(text) => (&**text, false),
            Kind::Text(text, _) => (text.trim(), true),
            _ => ("", false),
        };
        let value = match Number::parse(text) {
            Some(number) => {
                let value = match integer {
                    true if number.is_integer() && number.whole().is_none() => {
                        Err(format!("{text} is too large for {ty}"))
                    }
                    true => number
                        .whole()
                        .ok_or_else(|| {
                            format!("`{}` needs a whole number, not {text}", within.name)
                        })
                        .and_then(|n| ty.coerce(&n).map_err(|e| e.message().into())),
                    false => {
                        number.float(ty).map_err(|how| format!("{text} is too {how} for {ty}"))
                    }
                };
                let help =
                    || match (ty, number.float(&FieldType::F64).ok().and_then(|x| x.as_f64())) {
                        (FieldType::F32, _) => {
                            "an f32 holds 0, and sizes from about 1e-45 to 3.4e38".into()
                        }
                        (FieldType::F64, _) => {
                            "an f64 holds 0, and sizes from about 5e-324 to 1.8e308".into()
                        }
                        (_, Some(x)) if x.is_finite() && x.fract() != 0.0 => {
                            format!("write {} or {}", x.floor(), x.ceil())
                        }
                        _ => format!("choose a whole number that {ty} can hold"),
                    };
                let value = value
                    .inspect_err(|message| {
                        _ = self
                            .reporter
                            .error(Code::OutOfRange, node.span, message)
                            .set_help(help())
                    })
                    .ok()?;
                // JSON has no other way to spell a key, an infinity or a NaN.
                let needs_quotes = self.in_key
                    || !self.is_typed_ron() && value.as_f64().is_some_and(|x| !x.is_finite());
                if !number.plain || quoted && !needs_quotes || integer && !number.is_integer() {
                    self.respell(node, &value.to_string());
                }
                value
            }
            None => nan_with_payload(text, ty).or_else(|| {
                let help = match text.replacen(',', ".", 1) {
                    fixed if Number::parse(&fixed).is_some() => {
                        format!("write {fixed} with a decimal point")
                    }
                    _ if text.ends_with('%') => "write a fraction, such as 0.5 for 50%".into(),
                    _ => format!(
                        "write a plain number, such as {}",
                        within.range.and_then(|range| range.min.clone()).unwrap_or(if integer {
                            1.into()
                        } else {
                            1.5.into()
                        })
                    ),
                };
                self.expected_with(
                    node,
                    within,
                    if integer { "a whole number" } else { "a number" },
                    Some(help),
                )
            })?,
        };
        if let Some(range) =
            within.range.filter(|range| self.mode != Mode::Plain && !range.contains(&value))
        {
            let (scene, message) = (
                self.is_scene(),
                format!("{value} is out of range: `{}` must be {range}", within.name),
            );
            let help = if scene {
                "the scene keeps the value as it was saved".into()
            } else {
                format!("choose a value that is {range}")
            };
            self.reporter.report(Code::OutOfRange, !scene, node.span, message).set_help(help);
        }
        Some(value)
    }

    fn text(&mut self, node: &Node<'_>, ty: &FieldType, within: Within<'_>) -> Option<Value> {
        match &node.kind {
            Kind::Text(text, escapes) => {
                let path_field =
                    within.names == Some(ReferenceKind::Asset) || *ty == FieldType::Path;
                // A save writes `\n` in text that does not look like a path, and no other letter escape.
                let hand_typed = *escapes == Escapes::Other || self.mode == Mode::Archetype;
                let is_path = path_field && (hand_typed || looks_like_path(text));
                // Any other text may be prose, so it is read as it stands.
                let may_be_path = || {
                    looks_like_path(text)
                        && !text.contains("..")
                        && !text.contains([' ', '!', '?', ','])
                };
                if *escapes > Escapes::None && (is_path || may_be_path()) {
                    let fixed =
                        self.reporter.file.slice(node.span).replace("\\\\", "/").replace('\\', "/");
                    let message = "a backslash in this path starts an escape: `\\t` means a tab, `\\n` a new line";
                    self.reporter
                        .report(Code::Syntax, is_path, node.span, message)
                        .set_help(format!("use forward slashes: {fixed}"));
                    self.reporter.fix(node.span, fixed, false);
                    if is_path {
                        return None;
                    }
                }
                if let Some(from) =
                    self.notes.from_mod.as_ref().filter(|_| path_field && leaves_its_folder(text))
                {
                    let message =
                        format!("this path leads outside the folder of the mod `{}`", from.name);
                    self.reporter.error(Code::OutsideMod, node.span, message).set_help("write it from the top of the mod's folder, with no `..`; the game's own files have the same paths as in the game");
                    return None;
                }
                if let Some(reference) = within.names.and_then(|kind| kind.to(text)) {
                    self.notes.refer(node.span, reference);
                }
                Some(Value::String(text.to_string()))
            }
            Kind::Char(c) => {
                self.respell(node, &format!("{:?}", c.to_string()));
                Some(Value::String(c.to_string()))
            }
            // A path that is not Unicode.
            Kind::Group(group)
                if *ty == FieldType::Path
                    && self.notes.from_mod.is_none()
                    && !group.items.is_empty()
                    && !group.is_keyed() =>
            {
                let units = group
                    .items
                    .iter()
                    .map(|unit| self.number(&unit.value, &FieldType::U16, within));
                units.collect::<Option<_>>().map(Value::List)
            }
            Kind::Word(text) | Kind::Number(text) => self.expected_with(
                node,
                within,
                "text",
                Some(format!("put it in double quotes: \"{text}\"")),
            ),
            _ => self.expected(node, within, "text in double quotes"),
        }
    }

    fn duration(&mut self, node: &Node<'_>, within: Within<'_>) -> Option<Duration> {
        let found = match &node.kind {
            Kind::Text(text, _) | Kind::Number(text) => parse_duration(text.trim()),
            // As serde writes it.
            Kind::Group(group)
                if let [secs, nanos] = &group.items[..]
                    && (secs.name(), nanos.name()) == (Some("secs"), Some("nanos")) =>
            {
                let part = |node: &Node<'_>, unit: &str| {
                    if let Kind::Number(digits) = &node.kind {
                        parse_duration(&format!("{digits}{unit}"))
                    } else {
                        None
                    }
                };
                part(&secs.value, "s")
                    .zip(part(&nanos.value, "ns"))
                    .and_then(|(secs, nanos)| secs.checked_add(nanos))
            }
            _ => None,
        };
        let help =
            "the units are h, min, s, ms, us and ns; it cannot be negative, or finer than 1ns";
        found.or_else(|| {
            self.expected_with(
                node,
                within,
                "a duration such as \"1.5s\" or \"250ms\"",
                Some(help.into()),
            )
        })
    }

    fn entity(&mut self, node: &Node<'_>, within: Within<'_>) -> Option<Change> {
        if node.is_none() {
            return Some(Change::Set(Value::Entity(None)));
        }
        if self.mode != Mode::Archetype {
            return self.id(node, within).map(|id| Change::Set(EntityId::from_bits(id).into()));
        }
        self.needs_merge = true;
        match node.wrapped_in("Child").map(|path| &path.kind) {
            Some(Kind::Text(path, _)) if !path.is_empty() => Some(Change::Link(path.to_string())),
            _ if node.is_word("Root") => Some(Change::Link(String::new())),
            _ => {
                let help = format!(
                    "write `Root`, or `Child({:?})` for a child of this archetype",
                    node.name().unwrap_or("name")
                );
                self.expected_with(node, within, "an entity", Some(help))
            }
        }
    }

    /// An entity's id: a number, or in a scene also a name.
    pub fn id(&mut self, node: &Node<'_>, within: Within<'_>) -> Option<u64> {
        let id = match &node.kind {
            Kind::Text(name, _) if self.is_scene() && is_entity_name(name) => {
                let id = id_of_name(name);
                self.notes.names.entry(id).or_insert_with(|| name.to_string());
                id
            }
            Kind::Word(word) if self.is_scene() && is_entity_name(word) => {
                let help = format!("a name goes in double quotes: \"{word}\"");
                return self.expected_with(node, within, "an entity's id", Some(help));
            }
            _ => self.whole_number(node, within)?,
        };
        self.notes.id_places.iter_mut().for_each(|places| places.push((node.span, id)));
        Some(id)
    }

    /// A whole number from 0.
    pub fn whole_number(&mut self, node: &Node<'_>, within: Within<'_>) -> Option<u64> {
        match self.number(node, &FieldType::U64, Within { range: None, ..within })? {
            Value::Int(id) => id.try_into().ok(),
            _ => None,
        }
    }

    /// How this dialect spells nothing.
    pub fn none_word(&self) -> &'static str {
        if self.dialect == Dialect::Json { "null" } else { "None" }
    }
}
