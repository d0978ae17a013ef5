//! Problems in files, and how they print.

use crate::source::{SourceFile, Span};
use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use std::{fmt, path::Path, sync::Arc};

/// A place in a file. It prints as `path:line:column`.
#[derive(Clone)]
pub struct Location {
    pub(crate) file: Arc<SourceFile>,
    pub(crate) span: Span,
}

impl Location {
    pub(crate) fn new(file: &Arc<SourceFile>, span: Span) -> Self {
        let clamp = |offset: u32| file.text.floor_char_boundary(offset as usize);
        Self {
            file: Arc::clone(file),
            span: Span::new(clamp(span.start), clamp(span.end.max(span.start))),
        }
    }

    /// The file, as it was named when it was opened.
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The file's decoded text, and the bytes of it that this place covers.
    pub fn in_text(&self) -> (&str, std::ops::Range<usize>) {
        (&self.file.text, self.span.range())
    }

    /// The line and the column, both from 1; the column counts characters. `None` for a problem of
    /// the whole file, or of a binary one.
    pub fn position(&self) -> Option<(usize, usize)> {
        let (line, whole) = self.file.line_at(self.span.start);
        let before = self.file.slice(Span { start: whole.start, end: self.span.start });
        (!self.file.synthetic).then(|| (line, before.chars().count() + 1))
    }

    fn element<'a>(&'a self, kind: AnnotationKind, label: Option<&'a str>) -> Element<'a> {
        let (path, (line, whole)) =
            (self.path().display().to_string(), self.file.line_at(self.span.start));
        match self.position() {
            None => Origin::path(path).into(),
            // A compact file is one line, and quoting that would bury the message.
            Some((line, column)) if whole.range().len() > 2000 => {
                Origin::path(path).line(line).char_column(column).into()
            }
            Some(_) => {
                let within = |offset: u32| (offset.min(whole.end) - whole.start) as usize;
                let mark = kind.span(within(self.span.start)..within(self.span.end)).label(label);
                let text =
                    Some(self.file.slice(whole)).filter(|text| !text.is_empty()).unwrap_or(" ");
                Snippet::source(text).line_start(line).path(path).annotation(mark).into()
            }
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path().display())?;
        self.position().map_or(Ok(()), |(line, column)| write!(f, ":{line}:{column}"))
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One error or warning. It prints as rustc's do, with the line that it is about.
#[derive(Clone)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone)]
struct Details {
    error: bool,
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
        Self(Box::new(Details {
            error: true,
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
        Self::error(message).lenient()
    }

    /// An error about a whole file.
    pub fn in_file(path: &Path, message: impl Into<String>) -> Self {
        Self::error(message)
            .at(Location::new(&SourceFile::synthetic(path, String::new()), Span::default()))
    }

    /// `action` is what could not be done, such as "read this file".
    pub(crate) fn io(path: &Path, action: &str, error: &std::io::Error) -> Self {
        let mut failure = Self::in_file(path, format!("cannot {action}: {error}"));
        failure.0.io = Some(error.kind());
        failure
    }

    /// The same, with the likely fix.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.set_help(help);
        self
    }

    pub(crate) fn set_help(&mut self, help: impl Into<String>) -> &mut Self {
        self.0.help = Some(help.into()).filter(|help| !help.is_empty());
        self
    }

    pub(crate) fn relate(&mut self, location: Location, what: &str) -> &mut Self {
        self.0.related = Some((location, what.into()));
        self
    }

    pub(crate) fn at(mut self, location: Location) -> Self {
        self.0.location = Some(location);
        self
    }

    pub(crate) fn lenient(mut self) -> Self {
        self.0.error = false;
        self
    }

    pub(crate) fn message_mut(&mut self) -> &mut String {
        &mut self.0.message
    }

    /// Whether this is an error, as opposed to a warning.
    pub fn is_error(&self) -> bool {
        self.0.error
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

    pub(crate) fn set_fix(&mut self, at: Location, text: String) {
        self.0.fix = Some((at, text));
    }

    /// An edit that would likely mend it: a place, and the text for it.
    pub fn fix(&self) -> Option<(Location, String)> {
        self.0.fix.clone().or_else(|| {
            let (at, (name, _)) =
                (self.location()?, self.help()?.strip_prefix("did you mean `")?.split_once("`?")?);
            let typed = at
                .file
                .slice(at.span)
                .trim_matches('"')
                .split('@')
                .next()
                .filter(|typed| self.message().contains(&format!("`{typed}`")))?;
            Some((Location::new(&at.file, at.file.span_of(typed)), name.into()))
        })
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
        let Details { error, message, location, help, related, .. } = &*self.0;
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
            .elements(help.map(|help| Level::HELP.message(help)));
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

    /// `Err` if any is an error; otherwise the value with the warnings.
    pub(crate) fn or<T>(self, value: T) -> Result<(T, Self), Self> {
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
        Diagnostic::error(error.to_string()).into()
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
