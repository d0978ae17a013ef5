//! Changes to the text of the one file, which leave all else as it is.

use crate::model::{Item, Position};
use std::ops::Range;

/// Starts a comment about what a person has to decide.
pub const MARK: &str = "// TODO(muster):";

pub fn indented(lines: Vec<String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("    {line}"))
}

/// The text has `\n` for each line end.
pub struct Edits<'t> {
    pub text: &'t str,
    /// Those that start at one place apply in this order.
    all: Vec<(Range<usize>, String)>,
}

impl<'t> Edits<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, all: Vec::new() }
    }

    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.all.push((range, text.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    pub fn offset(&self, position: Position) -> usize {
        position.offset(self.text)
    }

    pub fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    pub fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |end| at + end)
    }

    /// The spaces that the line starts with.
    pub fn indent(&self, at: usize) -> &'t str {
        let line = &self.text[self.line_start(at)..self.line_end(at)];
        &line[..line.len() - line.trim_start().len()]
    }

    pub fn starts_its_line(&self, at: usize) -> bool {
        self.text[self.line_start(at)..at].trim().is_empty()
    }

    /// After an item's bracket and its `;`.
    pub fn end_of(&self, item: &Item) -> usize {
        let after = self.offset(item.close) + 1;
        let rest = self.text[after..].trim_start_matches([' ', '\t']);
        if rest.starts_with(';') { self.text.len() - rest.len() + 1 } else { after }
    }

    /// The end of the line, if only a comment is left on it; or else `at` itself.
    pub fn after_comment(&self, at: usize) -> usize {
        let rest = self.text[at..self.line_end(at)].trim_start();
        if rest.is_empty() || rest.starts_with("//") { self.line_end(at) } else { at }
    }

    /// Puts lines after the code that ends at `at`, each on a line of its own.
    pub fn add_lines(&mut self, at: usize, indent: &str, lines: &[String]) {
        let line =
            |line: &String| if line.is_empty() { "\n".into() } else { format!("\n{indent}{line}") };
        self.insert(self.after_comment(at), String::from_iter(lines.iter().map(line)));
    }

    /// Adds members to a block or a variant: after `earlier`, or else first.
    pub fn add_members(&mut self, owner: &Item, earlier: Option<&Item>, lines: Vec<String>) {
        let outer = self.indent(self.offset(owner.at));
        let Some([open, close]) = owner.body else {
            let before = self.text[..self.offset(owner.close)].trim_end();
            let lines = String::from_iter(indented(lines).map(|line| format!("\n{outer}{line}")));
            return self.insert(
                before.len(),
                format!("{} {{{lines}\n{outer}}}", if before.ends_with(',') { "" } else { "," }),
            );
        };
        let at = earlier.map_or(self.offset(open) + 1, |earlier| self.end_of(earlier));
        if open.line == close.line && lines.iter().all(|line| !line.trim_start().starts_with("//"))
        {
            let gap = if self.text[at..].starts_with('}') { " " } else { "" };
            return self.insert(
                at,
                String::from_iter(lines.iter().map(|line| format!(" {}", line.trim()))) + gap,
            );
        }
        let first = owner
            .members
            .first()
            .map(|first| self.offset(first.start))
            .filter(|&first| self.starts_its_line(first));
        self.add_lines(
            at,
            &first.map_or(format!("{outer}    "), |first| self.indent(first).into()),
            &lines,
        );
    }

    /// Takes out a member with its doc comment. Any other comment beside it stays.
    pub fn remove(&mut self, item: &Item) {
        let (start, end) = (self.offset(item.start), self.end_of(item));
        let after = self.text.len() - self.text[end..].trim_start_matches([' ', '\t']).len();
        let inner = self.text[start..end]
            .lines()
            .map(str::trim)
            .filter(|line| line.starts_with("//") && !line.starts_with("///"));
        let kept = String::from_iter(inner.map(|line| format!("{line}\n{}", self.indent(start))));
        match self.starts_its_line(start) && self.text[after..].starts_with('\n') {
            true if kept.is_empty() => self.replace(self.line_start(start)..after + 1, ""),
            true => self.replace(start..after, kept.trim_end()),
            false => self.replace(start..after, kept),
        }
    }

    /// Adds items at the end of a list whose closing bracket is at `close`. `last` is where its code ends.
    pub fn append(&mut self, (last, close): (usize, usize), items: &[Vec<String>]) {
        let needs_comma = !self.text[..last].ends_with([',', '[', '{']);
        self.insert(last, if needs_comma { "," } else { "" });
        if !self.starts_its_line(close) && items.iter().all(|item| item.len() == 1) {
            let items = Vec::from_iter(items.iter().map(|item| item[0].trim_end_matches(',')));
            let gap = if self.text[..last].ends_with('[') { "" } else { " " };
            return self.insert(last, format!("{gap}{}", items.join(", ")));
        }
        let outer = self.indent(close);
        let lines =
            String::from_iter(indented(items.concat()).map(|line| format!("{outer}{line}\n")));
        match self.starts_its_line(close) {
            true => self.insert(self.line_start(close), lines),
            false => self
                .replace(self.text[..close].trim_end().len()..close, format!("\n{lines}{outer}")),
        }
    }

    pub fn finish(mut self) -> String {
        self.all.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut out, mut done) = (String::new(), 0);
        for (range, text) in self.all {
            out.extend([&self.text[done..range.start.max(done)], &*text]);
            done = done.max(range.end);
        }
        out + &self.text[done..]
    }
}
