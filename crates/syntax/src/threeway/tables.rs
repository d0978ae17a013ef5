//! TOML can spell one component as a table, as an inline table or in dotted keys, but a file may not mix those.

use super::{
    layout::{Form, Layout, Piece},
    words::{comments_of, tokens_of},
};
use crate::{Reporter, SourceFile, toml::parse_toml, tree::Dialect};

pub(super) fn is_valid(text: &str) -> bool {
    let mut reporter = Reporter::new(&SourceFile::new("", text));
    parse_toml(text, &mut reporter);
    reporter.errors == 0
}

/// An entity, or the start of a scene, with a table for each component and resource. `None` if one cannot be a table.
pub(super) fn as_tables(text: &str, line_end: &str) -> Option<String> {
    let layout = Layout::of(text, Form::Tables, Dialect::Toml)?;
    let is_entity = layout.pieces.first()?.key.starts_with("[[");
    let mut out =
        Tables { line_end, own: String::new(), components: Vec::new(), comments: Vec::new() };
    out.note(&layout.after_opener);
    for (index, table) in layout.pieces.iter().enumerate() {
        let mut path = segments(&table.key);
        if is_entity {
            path = path.strip_prefix(&["entities".to_owned()])?.into();
        }
        (index == 0 || !table.key.starts_with("[[")).then_some(())?;
        out.note(&table.lead);
        if index == 0 && is_entity {
            out.own.extend(["[[entities]]", line_end]);
        } else if path.len() == 2 {
            out.table(&path);
        }
        out.lines(&path, &table.value, Form::Lines)?;
        out.note(&table.trail);
    }
    out.note(&layout.before_closer);
    let (mut text, root) = (out.own, if is_entity { "entities." } else { "" });
    for Table { comments, name, lines } in out.components {
        text.extend([line_end, &comments, "[", root, &name, "]", line_end, &lines]);
    }
    Some((text + &out.comments.join(line_end)).trim_end().into())
}

struct Tables<'a> {
    line_end: &'a str,
    /// The lines that are of no component.
    own: String,
    components: Vec<Table>,
    /// Those that wait for the next line.
    comments: Vec<String>,
}

struct Table {
    comments: String,
    name: String,
    lines: String,
}

impl Tables<'_> {
    fn note(&mut self, gap: &str) {
        self.comments.extend(comments_of(gap, Dialect::Toml).into_iter().map(String::from));
    }

    fn take_comments(&mut self) -> String {
        self.comments.drain(..).map(|comment| comment + self.line_end).collect()
    }

    fn table(&mut self, path: &[String]) -> &mut Table {
        let name = path.join(".");
        let at = self.components.iter().position(|table| table.name == name).unwrap_or_else(|| {
            let comments = self.take_comments();
            self.components.push(Table { comments, name, lines: String::new() });
            self.components.len() - 1
        });
        &mut self.components[at]
    }

    /// Adds the lines of a table, or the items of an inline one.
    fn lines(&mut self, path: &[String], text: &str, form: Form) -> Option<()> {
        let layout = Layout::of(text, form, Dialect::Toml)?;
        self.note(&layout.after_opener);
        for piece in &layout.pieces {
            self.note(&piece.lead);
            self.line(&[path, &segments(&piece.key)].concat(), piece)?;
        }
        self.note(&layout.before_closer);
        Some(())
    }

    fn line(&mut self, path: &[String], piece: &Piece<'_>) -> Option<()> {
        let is_in_table = matches!(&**path.first()?, "components" | "resources");
        if is_in_table && path.len() <= 2 {
            piece.value.starts_with('{').then_some(())?;
            self.note(&piece.trail);
            if path.len() == 2 {
                self.table(path);
            }
            return self.lines(path, &piece.value, Form::Value);
        }
        let (table, key) = path.split_at(if is_in_table { 2 } else { 0 });
        let line = [
            &self.take_comments(),
            &key.join("."),
            " = ",
            &piece.value,
            &piece.trail,
            self.line_end,
        ]
        .concat();
        match is_in_table {
            true => self.table(table).lines += &line,
            false => self.own += &line,
        }
        Some(())
    }
}

/// The parts of a dotted key or of a header, without quotes where they need none.
fn segments(key: &str) -> Vec<String> {
    let words = tokens_of(key, Dialect::Toml)
        .filter(|token| token.0 == crate::lexer::TokenKind::Word)
        .map(|token| &key[token.1]);
    let bare = |word: &str| {
        Some(word.trim_matches('"'))
            .filter(|bare| crate::is_bare_key(bare))
            .unwrap_or(word)
            .to_owned()
    };
    words.filter(|word| *word != ".").map(bare).collect()
}
