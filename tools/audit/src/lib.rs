//! Audits a `component_reflection.rs`: every reflected component has a line in
//! `register_components!`, and the reverse.
//!
//! An engine's whole `build.rs` is:
//!
//! ```no_run
//! fn main() { muster_audit::check("src/component_reflection.rs") }
//! ```
//!
//! It also reports each type of the crate that looks like a component or a resource and has no block.
//! `muster-audit --add` writes blocks and lines. All of this reads the source as text, so it works while the engine
//! does not compile. For the same reason it does not see what another macro generates.

#![allow(clippy::needless_doctest_main, reason = "the example is a build script")]

mod cfg;
mod comments;
mod embed;
mod model;
mod pairing;
mod report;
mod rules;
mod scan;
mod source;
mod unreflected;
mod write;

pub use embed::embed_assets;
#[doc(hidden)]
pub use write::Rewrite;

use model::{Declarations, Position};
use source::Source;
use std::{
    fmt,
    path::{Path, PathBuf},
};

/// Audits the file at `path` from a build script. It fails the build on any error, passes warnings
/// on to cargo, and writes nothing. A slip under a `#[cfg]` that is off in this build is a warning.
pub fn check(path: impl AsRef<Path>) {
    let path = path.as_ref();
    println!("cargo::rerun-if-changed={}", path.display());
    let audit = Audit::run(path, Some(&cfg::from_cargo));
    for file in audit.sources.iter().filter(|file| file.is_file()) {
        println!("cargo::rerun-if-changed={}", file.display());
    }
    for finding in audit.findings() {
        let level = if finding.is_error() { "error" } else { "warning" };
        println!("cargo::{level}={}", finding.to_string().replace(['\n', '\r'], " "));
    }
}

/// The result of auditing one file, for every combination of its `#[cfg]`s.
#[derive(Debug)]
pub struct Audit {
    declarations: Declarations,
    findings: Vec<Finding>,
    readable: bool,
    /// How many of the findings are of the file alone. The rest need the other files of its crate.
    own_findings: usize,
    /// Those other files.
    sources: Vec<PathBuf>,
}

impl Audit {
    /// Audits the file at `path`. If it cannot be read, that is a finding.
    pub fn of_file(path: impl AsRef<Path>) -> Self {
        Self::run(path.as_ref(), None)
    }

    fn run(path: &Path, build: Option<cfg::Truth<'_>>) -> Self {
        let mut findings = Vec::new();
        let text = std::fs::read_to_string(path).map_err(|error| {
            Finding::error(Position::START, format!("cannot read the file: {error}"))
        });
        let scanned =
            text.and_then(|text| scan::scan(text.trim_start_matches('\u{feff}'), &mut findings));
        let (readable, mut declarations) = (scanned.is_ok(), Declarations::default());
        match scanned {
            Ok(scanned) => declarations = scanned,
            Err(finding) => findings.push(finding),
        }
        pairing::pair(&mut declarations);
        rules::apply(&declarations, build, &mut findings);
        findings.sort_by_key(|finding| finding.at);
        let own_findings = findings.len();
        let source = (readable && !declarations.damaged)
            .then(|| Source::around(path, &unreflected::is_wanted));
        let sources = source.flatten().filter(|source| source.is_declared).map(|mut source| {
            unreflected::report(&mut source, &declarations, build, &mut findings);
            source.files
        });
        for finding in findings.iter_mut().filter(|finding| finding.file.is_empty()) {
            finding.file = path.display().to_string().replace('\\', "/");
        }
        Self {
            declarations,
            findings,
            readable,
            own_findings,
            sources: sources.unwrap_or_default(),
        }
    }

    /// The errors and warnings, in file order; then those about the crate's other files.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Whether there is no error.
    pub fn passed(&self) -> bool {
        !self.findings.iter().any(Finding::is_error)
    }

    /// The number of `reflect_type!` blocks that are not `value` types.
    pub fn reflected_components(&self) -> usize {
        self.declarations.components().count()
    }

    /// The number of lines in `register_components!`.
    pub fn registered_components(&self) -> usize {
        self.declarations.lines.len()
    }

    /// The Markdown report, which depends only on the file's text; `None` if the file could not be
    /// read or has unbalanced brackets.
    pub fn report(&self) -> Option<String> {
        self.readable
            .then(|| report::write(&self.declarations, &self.findings[..self.own_findings]))
    }
}

/// An error or a warning. It prints as `file:line:column: message`.
#[derive(Debug, Clone)]
pub struct Finding {
    error: bool,
    file: String,
    at: Position,
    message: String,
}

impl Finding {
    fn error(at: Position, message: String) -> Self {
        Self { error: true, file: String::new(), at, message }
    }

    fn warning(at: Position, message: String) -> Self {
        Self { error: false, ..Self::error(at, message) }
    }

    /// Whether it fails the audit.
    pub fn is_error(&self) -> bool {
        self.error
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.at.line
    }

    /// The cause and the fix.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file, self.at.line, self.at.column, self.message)
    }
}
