//! The tree of a hand-edited file. Every node knows its place in the text, and every comment is kept.

use crate::source::Span;
use std::borrow::Cow;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Ron,
    Json,
    Toml,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Square,
    Curly,
}

/// Which escapes like `\t` a string was typed with. They may be the backslashes of a Windows path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Escapes {
    /// It is no string, but one of TOML's dates or times.
    Date,
    None,
    Newline,
    Other,
}

#[derive(Debug, Clone)]
pub struct Node<'a> {
    pub span: Span,
    pub kind: Kind<'a>,
}

#[derive(Debug, Clone)]
pub enum Kind<'a> {
    /// Already reported.
    Error,
    Number(Cow<'a, str>),
    Text(Cow<'a, str>, Escapes),
    Char(char),
    /// A bare name, with its `r#` if it has one.
    Word(Cow<'a, str>),
    Group(Group<'a>),
}

#[derive(Debug, Clone)]
pub struct Group<'a> {
    /// The `Some` of `Some(1)`.
    pub name: Option<Box<Node<'a>>>,
    pub bracket: Bracket,
    pub items: Vec<Item<'a>>,
    /// The comments that are in this group, and in none of its items' groups.
    pub comments: Box<[Span]>,
}

/// A whole text.
#[derive(Debug, Clone)]
pub struct Document<'a> {
    pub root: Node<'a>,
    /// The comments before and after the root.
    pub comments: Box<[Span]>,
    /// Where the first comment is, even if the node that it was in was handed to a stream.
    pub first_comment: Option<Span>,
    /// The text turns on some of RON's extensions.
    pub has_extensions: bool,
}

#[derive(Debug, Clone)]
pub struct Item<'a> {
    pub key: Option<Node<'a>>,
    pub value: Node<'a>,
}

impl<'a> Item<'a> {
    pub fn span(&self) -> Span {
        self.key.as_ref().unwrap_or(&self.value).span.to(self.value.span)
    }

    /// The key, if it is a name.
    pub fn name(&self) -> Option<&str> {
        self.key.as_ref()?.name()
    }
}

impl<'a> Group<'a> {
    /// A group with no name and no comments.
    pub fn new(bracket: Bracket, items: Vec<Item<'a>>) -> Self {
        Self { name: None, bracket, items, comments: Box::default() }
    }

    /// The item that has exactly this key.
    pub fn item(&self, key: &str) -> Option<&Item<'a>> {
        self.items.iter().find(|item| item.name() == Some(key))
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_ref()?.name()
    }

    pub fn is_keyed(&self) -> bool {
        self.items.iter().any(|item| item.key.is_some())
    }
}

impl<'a> Node<'a> {
    /// The text of a bare or quoted name.
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            Kind::Word(word) => Some(word.strip_prefix("r#").unwrap_or(word)),
            Kind::Text(text, _) => Some(text),
            _ => None,
        }
    }

    pub fn group(&self) -> Option<&Group<'a>> {
        if let Kind::Group(group) = &self.kind { Some(group) } else { None }
    }

    pub fn is_error(&self) -> bool {
        matches!(self.kind, Kind::Error)
    }

    pub fn is_word(&self, word: &str) -> bool {
        matches!(&self.kind, Kind::Word(found) if found == word)
    }

    /// `None`, or JSON's `null`.
    pub fn is_none(&self) -> bool {
        self.is_word("None") || self.is_word("null")
    }

    /// The only item of `Name(value)` or `{"Name": value}`.
    pub fn wrapped_in(&self, name: &str) -> Option<&Node<'a>> {
        match self.group()? {
            Group { name: Some(word), items, .. }
                if word.is_word(name)
                    && let [Item { key: None, value }] = &items[..] =>
            {
                Some(value)
            }
            Group { name: None, bracket: Bracket::Curly, items, .. }
                if let [item] = &items[..]
                    && item.name() == Some(name) =>
            {
                Some(&item.value)
            }
            _ => None,
        }
    }

    /// The comments at any depth in this node, in the order of the text.
    pub fn comments(&self) -> Vec<Span> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            let Some(group) = node.group() else { continue };
            found.extend(&group.comments);
            pending
                .extend(group.items.iter().flat_map(|item| item.key.iter().chain([&item.value])));
        }
        found.sort_unstable();
        found
    }

    /// What this is, for "found …".
    pub fn describe(&self) -> String {
        let short = |text: &str| text.chars().take(40).collect::<String>();
        match &self.kind {
            Kind::Error => "a mistake".into(),
            Kind::Number(range) if range.contains("..") => format!("the range {}", short(range)),
            Kind::Number(digits) => format!("the number {}", short(digits)),
            Kind::Text(text, _) => format!("the text {:?}", short(text)),
            Kind::Char(c) => format!("the character {c:?}"),
            Kind::Word(word) => format!("`{}`", short(word)),
            Kind::Group(group) => match (group.name(), group.bracket) {
                (Some(name), _) => format!("`{}(…)`", short(name)),
                (_, Bracket::Square) if group.is_keyed() => {
                    "`[…]` with a `name: value` in it, as if its `]` were missing".into()
                }
                (_, Bracket::Square) => "a list".into(),
                (_, Bracket::Curly) => "`{…}`".into(),
                (_, Bracket::Round) => "`(…)`".into(),
            },
        }
    }

    /// The same tree, owning its text, with every span set to `span`.
    pub fn moved_to(self, span: Span) -> Node<'static> {
        let own = |text: Cow<'_, str>| Cow::Owned(text.into_owned());
        let kind = match self.kind {
            Kind::Error => Kind::Error,
            Kind::Number(digits) => Kind::Number(own(digits)),
            Kind::Text(text, _) => Kind::Text(own(text), Escapes::None),
            Kind::Char(c) => Kind::Char(c),
            Kind::Word(word) => Kind::Word(own(word)),
            Kind::Group(Group { name, bracket, items, .. }) => {
                let item = |Item { key, value }| Item {
                    key: key.map(|key| key.moved_to(span)),
                    value: value.moved_to(span),
                };
                Kind::Group(Group {
                    name: name.map(|name| Box::new(name.moved_to(span))),
                    ..Group::new(bracket, items.into_iter().map(item).collect())
                })
            }
        };
        Node { span, kind }
    }
}

impl Escapes {
    pub(crate) fn of(letter: char) -> Self {
        match letter {
            'n' => Self::Newline,
            't' | 'r' | '0' | 'b' | 'f' | 'e' | 'x' => Self::Other,
            _ => Self::None,
        }
    }
}

pub(crate) const BACKSLASH_HELP: &str = "in a path, use `/`; for a real backslash, write `\\\\`";
