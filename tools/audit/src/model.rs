//! What the audit reads from a file.

use crate::cfg::Cfg;
use proc_macro2::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    /// The place in the text that it was read from.
    pub fn offset(self, text: &str) -> usize {
        let line: usize = text.split_inclusive('\n').take(self.line - 1).map(str::len).sum();
        line + text[line..].chars().take(self.column - 1).map(char::len_utf8).sum::<usize>()
    }

    pub fn of(span: Span) -> Self {
        Self { line: span.start().line, column: span.start().column + 1 }
    }
}

#[derive(Debug, Default)]
pub struct Declarations {
    pub blocks: Vec<Block>,
    pub lines: Vec<Line>,
    pub groups: Vec<Group>,
    pub comments: Vec<Comment>,
    /// `type A = B;` and `use B as A;`, as `(A, B)`.
    pub renames: Vec<(String, String)>,
    pub has_list: bool,
    /// Where the first list begins, and the brace that closes its groups.
    pub list: Option<[Position; 2]>,
    /// The modules whose types are all to be reflected.
    pub modules: Vec<Named>,
    /// The bracket that closes the first `modules`.
    pub modules_close: Option<Position>,
    pub left_out: Vec<Named>,
    pub denies_unreflected: bool,
    /// A block or list could not be parsed, so its counterpart must not be reported as missing.
    pub damaged: bool,
}

impl Declarations {
    pub fn components(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(|block| !block.item.has("value"))
    }

    pub fn lines_of<'a>(&'a self, block: &'a Block) -> impl Iterator<Item = &'a Line> {
        block.lines.iter().map(|&index| &self.lines[index])
    }
}

/// A path or a type after the list.
#[derive(Debug)]
pub struct Named {
    pub text: String,
    pub at: Position,
}

/// A type, field, variant, property, method or migration.
#[derive(Debug)]
pub struct Item {
    /// The macro's name without `reflect_`.
    pub kind: String,
    pub name: String,
    pub at: Position,
    /// Where it begins, attributes included.
    pub start: Position,
    /// The bracket that closes its macro.
    pub close: Position,
    /// The braces round its members.
    pub body: Option<[Position; 2]>,
    pub cfg: Cfg,
    /// Each key, with its value as written; a string without its quotes.
    pub attributes: Vec<(String, Option<String>)>,
    /// The label and each attribute, whole and as written.
    pub written: Vec<String>,
    pub members: Vec<Item>,
    /// The body ends in `..`.
    pub open: bool,
}

impl Item {
    pub fn values<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        self.attributes
            .iter()
            .filter(move |(known, _)| known == key)
            .map(|(_, value)| value.as_deref().unwrap_or("true"))
    }

    pub fn has(&self, key: &str) -> bool {
        self.values(key).any(|value| value != "false")
    }

    /// The name, then the aliases.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [&*self.name].into_iter().chain(self.values("alias"))
    }
}

/// A `reflect_type!` block.
#[derive(Debug)]
pub struct Block {
    pub item: Item,
    /// The Rust type, as written.
    pub ty: String,
    /// The `// --- Title ---` comment that it stands under.
    pub section: Option<String>,
    /// Its lines in the list.
    pub lines: Vec<usize>,
}

/// A line of `register_components!`.
#[derive(Debug)]
pub struct Line {
    pub ty: String,
    pub at: Position,
    pub start: Position,
    pub cfg: Cfg,
    pub group: usize,
    /// Its blocks: several if `cfg` chooses between them.
    pub blocks: Vec<usize>,
}

/// A group of `register_components!` that holds lines.
#[derive(Debug)]
pub struct Group {
    /// Its name, after the names of the groups that it is in.
    pub path: Vec<String>,
    pub at: Position,
    /// The bracket that closes it.
    pub close: Position,
}

impl Group {
    /// Whether the title has the words of this group's name, or of a group round it, in any order:
    /// `2D / Sprite` is `sprite_2d`.
    pub fn is_called(&self, title: &str) -> bool {
        let words = |text: &str| -> Vec<String> {
            text.split(|c: char| !c.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .map(str::to_lowercase)
                .collect()
        };
        let sorted = |mut words: Vec<String>| {
            words.retain(|word| word != "and" && word != "components");
            words.sort();
            words
        };
        let title = words(title.split('(').next().unwrap_or(title));
        let whole = self.path.join(" ");
        self.path.iter().chain([&whole]).any(|name| {
            sorted(words(name)) == sorted(title.clone()) || words(name).concat() == title.concat()
        })
    }
}

#[derive(Debug)]
pub struct Comment {
    pub text: String,
    pub at: Position,
    /// Where the code after it begins.
    pub next: Position,
    /// Code stands before it on its line.
    pub trailing: bool,
}
