//! Conflicts, which wait as numbers in the merged text until its lines are known.

use crate::tree::Dialect;

/// Stands on both sides of a conflict's number. A text that has one of its own is not merged.
pub const SLOT: char = '\0';

/// What ours and theirs have, for each conflict.
#[derive(Debug, Default)]
pub(super) struct Conflicts(Vec<[String; 2]>);

impl Conflicts {
    /// What stands for the conflict in the text.
    pub fn add(&mut self, sides: [String; 2]) -> String {
        self.0.push(sides);
        format!("{SLOT}{}{SLOT}", self.0.len() - 1)
    }

    /// The text with one side of each conflict.
    pub fn resolved(&self, text: &str, side: usize) -> String {
        let parts = text.split(SLOT).enumerate();
        parts
            .map(|(index, part)| if index % 2 == 0 { part } else { &self.sides(part)[side] })
            .collect()
    }

    /// The text in pieces, each as ours and as theirs has it. Those differ where a piece is a conflict.
    pub fn pieces(&self, text: &str) -> Vec<[String; 2]> {
        let piece = |(index, part): (usize, &str)| match index % 2 {
            0 => [part.into(), part.into()],
            _ => self.sides(part).clone(),
        };
        text.split(SLOT).enumerate().map(piece).collect()
    }

    fn sides(&self, number: &str) -> &[String; 2] {
        &self.0[number.parse::<usize>().unwrap_or_default()]
    }

    /// The text with git's markers, and the byte at which each conflict starts. A conflict in the
    /// middle of a line gets lines of its own, except in TOML, where a line end has a meaning.
    pub fn marked(
        &self,
        text: &str,
        dialect: Dialect,
        line_end: &str,
        marker_size: usize,
    ) -> (String, Vec<usize>) {
        let mut out = Marked { text: String::new(), starts: Vec::new(), line_end, marker_size };
        for line in text.split_inclusive(&line_end[line_end.len() - 1..]) {
            let indent = &line[..line.len() - line.trim_start().len()];
            if !line.contains(SLOT) {
                out.text += line;
            } else if dialect == Dialect::Toml {
                out.conflict(indent, &[0, 1].map(|side| self.resolved(line, side)));
            } else {
                for (index, part) in line.split(SLOT).enumerate() {
                    let indent = if index == 0 || line.trim_start().starts_with(SLOT) {
                        indent
                    } else {
                        &format!("{indent}    ")
                    };
                    match index % 2 {
                        0 => out.line(indent, part),
                        _ => out.conflict(indent, self.sides(part)),
                    }
                }
            }
        }
        (out.text, out.starts)
    }
}

struct Marked<'a> {
    text: String,

    starts: Vec<usize>,
    line_end: &'a str,
    marker_size: usize,
}

impl Marked<'_> {
    /// Nothing for a blank text.
    fn line(&mut self, indent: &str, text: &str) {
        if !text.trim().is_empty() {
            self.text.extend([indent, text.trim(), self.line_end]);
        }
    }

    fn conflict(&mut self, indent: &str, [ours, theirs]: &[String; 2]) {
        let [open, middle, close] = ["<", "=", ">"].map(|mark| mark.repeat(self.marker_size));
        self.starts.push(self.text.len());
        self.line("", &format!("{open} ours"));
        self.line(indent, ours);
        self.line("", &middle);
        self.line(indent, theirs);
        self.line("", &format!("{close} theirs"));
    }
}
