//! Standard output and standard error.

use crate::Outcome;
use muster::__private::Code;
use muster::{Diagnostic, Limit};
use std::io::{ErrorKind, IsTerminal, Write};

/// Writes a result: as it is, unless to a terminal. A reader that has closed the pipe has all that it wants.
pub fn bytes(bytes: &[u8]) -> Outcome {
    let mut out = std::io::stdout().lock();
    let shown =
        out.is_terminal().then(|| harmless(&String::from_utf8_lossy(bytes).replace("\r\n", "\n")));
    match out.write_all(shown.as_ref().map_or(bytes, String::as_bytes)).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(Code::Io, format!("cannot write to standard output: {error}"))
                .into())
        }
        _ => Ok(()),
    }
}

/// Names come from files, and their control characters must not reach a terminal.
fn harmless(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

pub fn text(text: &str) -> Outcome {
    bytes(harmless(text).as_bytes())
}

pub fn json(json: &serde_json::Value) -> Outcome {
    bytes(format!("{json:#}\n").as_bytes())
}

/// A line of a stream of results. Returns `false` if nobody reads those any more.
pub fn line(line: &str) -> bool {
    writeln!(std::io::stdout(), "{}", harmless(line)).is_ok()
}

/// A line on standard error.
pub fn status(line: &str) {
    let _ = writeln!(std::io::stderr(), "{}", harmless(line));
}

pub fn diagnostics(found: &[Diagnostic]) {
    let mut err = anstream::stderr().lock();
    // The errors go first when not all fit.
    let (most, errors) = (
        Limit::Diagnostics.get().saturating_mul(2) + 2,
        found.iter().filter(|one| one.is_error()).count(),
    );
    let mut room = [most.saturating_sub(errors), most];
    for one in found {
        let room = &mut room[usize::from(one.is_error())];
        if let Some(less) = room.checked_sub(1) {
            *room = less;
            let _ = err.write_all(format!("{}\n\n", one.styled()).as_bytes());
        }
    }
    if found.len() > most {
        let _ = writeln!(
            err,
            "{} more are not shown; `--limit diagnostics=N` shows more\n",
            found.len() - most
        );
    }
}

/// `1 error`, `2 errors`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Rows with their columns lined up. A very wide cell does not widen its column.
pub fn table(rows: &[Vec<String>], indent: &str) -> String {
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| Some(row.get(column)?.chars().count()))
            .filter(|width| *width <= 48)
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).filter(|(cell, width)| **width > 0 || !cell.is_empty());
        format!(
            "{indent}{}\n",
            cells.map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>().trim_end()
        )
    };
    rows.iter().map(line).collect()
}
