//! Problems in files, and how they print.

pub(crate) mod code;
pub(crate) mod help;
pub(crate) mod location;
pub(crate) mod reporter;

use crate::source::{SourceFile, Span};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer};
use code::Code;
use help::Help;
use location::Location;
use std::{fmt, path::Path};

/// One error or warning. It prints as rustc's do, with the line that it is about.
#[derive(Clone)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone)]
struct Details {
    error: bool,
    code: Code,
    message: String,
    location: Option<Location>,
    help: Option<String>,
    related: Option<(Location, String)>,
    fix: Option<(Location, String)>,
    io: Option<std::io::ErrorKind>,
}

impl Diagnostic {
    /// An error that is about no file.
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Code::Other, message)
    }

    /// An error that is about no file yet.
    #[doc(hidden)]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            error: true,
            code,
            message: message.into(),
            location: None,
            help: None,
            related: None,
            fix: None,
            io: None,
        }))
    }

    /// A warning that is about no file.
    pub fn warning(message: impl Into<String>) -> Self {
        Self::error(message).into_warning()
    }

    /// An error about a whole file.
    pub fn in_file(path: &Path, message: impl Into<String>) -> Self {
        Self::of_file(Code::Other, path, message)
    }

    #[doc(hidden)]
    pub fn of_file(code: Code, path: &Path, message: impl Into<String>) -> Self {
        Self::new(code, message)
            .at(Location::new(&SourceFile::synthetic(path, String::new()), Span::default()))
    }

    /// `action` is what could not be done, such as "read this file".
    #[doc(hidden)]
    pub fn io(path: &Path, action: &str, error: &std::io::Error) -> Self {
        let mut failure = Self::of_file(Code::Io, path, format!("cannot {action}: {error}"));
        failure.0.io = Some(error.kind());
        failure
    }

    /// The same, with the likely fix.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.set_help(help.into());
        self
    }

    #[doc(hidden)]
    pub fn with_hint(mut self, help: impl Into<Help>) -> Self {
        self.set_help(help);
        self
    }

    /// If the help corrects the name that this diagnostic points at, that becomes its fix.
    #[doc(hidden)]
    pub fn set_help(&mut self, help: impl Into<Help>) -> &mut Self {
        let Help { text, correction } = help.into();
        self.0.help = Some(text).filter(|text| !text.is_empty());
        if let Some(((typed, meant), at)) = correction.zip(self.location()) {
            let name =
                at.file.slice(at.span).trim_matches('"').split('@').next().unwrap_or_default();
            if name == typed {
                self.0.fix = Some((Location::new(&at.file, at.file.span_of(name)), meant));
            }
        }
        self
    }

    #[doc(hidden)]
    pub fn relate(&mut self, location: Location, what: &str) -> &mut Self {
        self.0.related = Some((location, what.into()));
        self
    }

    #[doc(hidden)]
    pub fn at(mut self, location: Location) -> Self {
        self.0.location = Some(location);
        self
    }

    #[doc(hidden)]
    pub fn into_warning(mut self) -> Self {
        self.0.error = false;
        self
    }

    #[doc(hidden)]
    pub fn into_error(mut self) -> Self {
        self.0.error = true;
        self
    }

    fn message_mut(&mut self) -> &mut String {
        &mut self.0.message
    }

    /// Whether this is an error, as opposed to a warning.
    pub fn is_error(&self) -> bool {
        self.0.error
    }

    /// The kind of problem, such as `unknown-field`. Unlike the words of a message, it is stable.
    pub fn code(&self) -> &'static str {
        self.0.code.name()
    }

    #[doc(hidden)]
    pub fn kind(&self) -> Code {
        self.0.code
    }

    /// Whether the system does not allow what was tried with a file.
    #[doc(hidden)]
    pub fn is_forbidden(&self) -> bool {
        use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
        matches!(self.0.io, Some(PermissionDenied | ReadOnlyFilesystem))
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The likely fix.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The cause and the fix on one line.
    #[doc(hidden)]
    pub fn summary(&self) -> String {
        self.help()
            .map_or_else(|| self.message().into(), |help| format!("{}; {help}", self.message()))
    }

    fn set_fix(&mut self, at: Location, text: String) {
        self.0.fix = Some((at, text));
    }

    /// An edit that would likely mend it: a place, and the text for it.
    pub fn fix(&self) -> Option<(Location, String)> {
        self.0.fix.clone()
    }

    /// Where it is.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// The text for a terminal, with ANSI colours.
    pub fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let Details { error, code, message, location, help, related, .. } = &*self.0;
        // A message may quote a file, whose control characters must not reach a terminal.
        let help = help.as_ref().map(|help| help.replace(char::is_control, "\u{fffd}"));
        let level = if *error { Level::ERROR } else { Level::WARNING };
        let group = Group::with_title(level.primary_title(message))
            .elements(
                location.iter().map(|location| location.element(AnnotationKind::Primary, None)),
            )
            .elements(
                related
                    .iter()
                    .map(|(location, what)| location.element(AnnotationKind::Context, Some(what))),
            )
            .elements(help.map(|help| Level::HELP.message(help)))
            .elements(
                (*code != Code::Other).then(|| Level::NOTE.with_name("code").message(code.name())),
            );
        // The renderer replaces the other controls, but not these.
        renderer.render(&[group]).replace(|c| matches!(c, '\u{80}'..='\u{9f}'), "\u{fffd}")
    }

    fn order(&self) -> (Option<(&Path, u32)>, &str) {
        (self.location().map(|location| (location.path(), location.span.start)), self.message())
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}

/// Everything that one operation found, sorted by file and place. As an `Err` it holds at least one
/// error, and the operation has changed nothing.
#[derive(Clone, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Whether any of them is an error.
    pub fn has_errors(&self) -> bool {
        self.iter().any(Diagnostic::is_error)
    }

    /// Why a file could not be read or written, if that is among them: `NotFound` tells a game that
    /// there is no save yet.
    pub fn io_error(&self) -> Option<std::io::ErrorKind> {
        self.iter().find_map(|one| one.0.io)
    }

    /// `Err` if any is an error.
    #[doc(hidden)]
    pub fn into_result(self) -> Result<(), Self> {
        self.unless_errors(()).map(drop)
    }

    /// `Err` if any is an error; otherwise the value with the warnings.
    #[doc(hidden)]
    pub fn unless_errors<T>(self, value: T) -> Result<(T, Self), Self> {
        if self.has_errors() { Err(self) } else { Ok((value, self)) }
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(all: I) -> Self {
        let mut all: Vec<_> = all.into_iter().collect();
        all.sort_by(|a, b| a.order().cmp(&b.order()));
        all.dedup_by(|a, b| a.order() == b.order());
        Self(all)
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(one: Diagnostic) -> Self {
        Self(vec![one])
    }
}

impl From<muster_core::Error> for Diagnostics {
    fn from(error: muster_core::Error) -> Self {
        Diagnostic::new(Code::Refused, error.to_string()).into()
    }
}

/// Each ends its last line, so `eprint!` prints nothing if there are none.
impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(|one| format!("{one}\n")).collect::<Vec<_>>().join("\n"))
    }
}

/// With the errors first, so that `unwrap` and a `main` that returns `Result` show why it failed.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut all = self.0.clone();
        all.sort_by_key(|one| !one.is_error());
        write!(f, "\n{}", Self(all))
    }
}

impl std::error::Error for Diagnostics {}
