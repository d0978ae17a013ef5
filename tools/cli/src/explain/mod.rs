//! `muster explain`.

use crate::{Failure, Outcome, output};
use muster::__private::{Code, hint};
use muster::Diagnostic;

/// A section for each code: a `## code` heading, a summary of one line, an explanation and an example.
/// `docs/diagnostics.md` has a copy, and `tests/cli/explain.rs` runs the examples.
const CODES: &str = include_str!("codes.md");

/// Explains one code, or lists them all.
pub fn run(code: Option<&str>) -> Outcome {
    let Some(typed) = code else { return list() };
    let wanted = typed.to_lowercase().replace('_', "-");
    match sections().find(|(code, _)| *code == wanted) {
        Some((code, text)) => output::text(&format!("{code}: {}", for_terminal(text))),
        None => {
            let codes = Vec::from_iter(sections().map(|(code, _)| code));
            let help = hint(typed, &codes).unwrap_or_else(|| "`muster explain` lists them".into());
            Err(Failure::Usage(format!("there is no code `{typed}`; {help}")))
        }
    }
}

/// A line that points to this command, with the code of the first error, or else of the first warning.
pub fn suggestion(found: &[Diagnostic]) -> Option<String> {
    let with_code = found.iter().filter(|one| one.code() != Code::Other.name());
    let code = with_code.min_by_key(|one| !one.is_error())?.code();
    Some(format!(
        "for more about a problem, run `muster explain CODE`, as in `muster explain {code}`"
    ))
}

fn list() -> Outcome {
    let rows = Vec::from_iter(
        sections().map(|(code, text)| vec![code.into(), text.lines().take(1).collect()]),
    );
    output::text(&output::table(&rows, ""))
}

/// Each code, with the text under its heading.
fn sections() -> impl Iterator<Item = (&'static str, &'static str)> {
    CODES.trim_start_matches("## ").split("\n## ").filter_map(|section| {
        let (code, text) = section.split_once('\n')?;
        Some((code.trim(), text.trim()))
    })
}

/// Replaces Markdown's code fences with indentation, and puts a title above the first block.
fn for_terminal(markdown: &str) -> String {
    let mut text = String::new();
    let mut in_block = false;
    for line in markdown.replacen("```", "Example:\n\n```", 1).lines() {
        if line.starts_with("```") {
            in_block = !in_block;
        } else {
            text.extend([if in_block { "    " } else { "" }, line, "\n"]);
        }
    }
    text
}
