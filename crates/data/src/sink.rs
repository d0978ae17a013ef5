//! Where the readers of one file put what they find.

use crate::{
    Diagnostic, Limit, Location,
    source::{SourceFile, Span},
};
use foldhash::HashMap;
use std::sync::Arc;

/// Something that a file can refer to.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// An archetype, by its name.
    Archetype(String),
    /// A component, by today's name.
    Component(String),
    /// A field: its type or variant, and today's name.
    Field(String, String),
    /// The text of an `asset_path` field.
    Asset(String),
}

pub(crate) struct Sink {
    pub file: Arc<SourceFile>,
    /// Goes before each message: which entity of a binary file is being read.
    pub context: String,
    /// Changes to the text that bring it to today's names and versions, if they are wanted.
    pub upgrades: Option<Vec<(Span, String)>>,
    /// For each component whose migration depends on that, by where its text starts: whether it is
    /// inherited. Placing archetypes fills it in, and an upgrade hands it to the reader.
    pub inherits: HashMap<u32, bool>,
    /// Names that no component has, in any spelling.
    pub strangers: foldhash::HashSet<String>,
    pub first_comment: Option<Span>,
    /// The repairs that are certain, and what the file refers to, if they are wanted.
    pub repairs: Option<Vec<(Span, String)>>,
    pub mentions: Option<Vec<(Span, Subject)>>,
    /// The file turns on some of RON's extensions.
    pub has_extensions: bool,
    pub errors: usize,
    warnings: usize,
    kept: Vec<Diagnostic>,
    /// Takes the help of a diagnostic that is not kept.
    discarded: Option<Diagnostic>,
    /// For each message given to `once`: where it is kept, and how often it came.
    repeats: HashMap<String, (Option<usize>, usize)>,
}

impl Sink {
    pub fn new(file: &Arc<SourceFile>) -> Self {
        Self {
            file: Arc::clone(file),
            context: String::new(),
            upgrades: None,
            inherits: HashMap::default(),
            strangers: Default::default(),
            first_comment: None,
            repairs: None,
            mentions: None,
            has_extensions: false,
            errors: 0,
            warnings: 0,
            kept: Vec::new(),
            discarded: None,
            repeats: HashMap::default(),
        }
    }

    pub fn locate(&self, span: Span) -> Location {
        Location::new(&self.file, span)
    }

    pub fn push(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        let count = if diagnostic.is_error() { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count <= Limit::Diagnostics.get() {
            self.kept.push_mut(diagnostic)
        } else {
            self.discarded.insert(diagnostic)
        }
    }

    #[cold]
    pub fn report(
        &mut self,
        error: bool,
        span: Span,
        message: impl std::fmt::Display,
    ) -> &mut Diagnostic {
        let diagnostic =
            Diagnostic::error(format!("{}{message}", self.context)).at(self.locate(span));
        self.push(if error { diagnostic } else { diagnostic.lenient() })
    }

    pub fn error(&mut self, span: Span, message: impl std::fmt::Display) -> &mut Diagnostic {
        self.report(true, span, message)
    }

    pub fn warning(&mut self, span: Span, message: impl std::fmt::Display) -> &mut Diagnostic {
        self.report(false, span, message)
    }

    /// Reports something that a scene may say on each of thousands of entities: once, with a count.
    pub fn once(&mut self, error: bool, span: Span, message: String) -> &mut Diagnostic {
        if let Some((_, count)) = self.repeats.get_mut(&message) {
            *count += 1;
            return self.discarded.insert(Diagnostic::error(""));
        }
        let room = self.has_room(error);
        self.repeats.insert(message.clone(), (room.then_some(self.kept.len()), 1));
        self.report(error, span, message)
    }

    /// Whether another error, or warning, would be listed. If not, its help need not be worked out.
    pub fn has_room(&self, error: bool) -> bool {
        (if error { self.errors } else { self.warnings }) < Limit::Diagnostics.get()
    }

    /// Whether [`once`](Self::once) has had this message, so that its help need not be worked out.
    pub fn has_said(&self, message: &str) -> bool {
        self.repeats.contains_key(message)
    }

    pub fn twice(&mut self, span: Span, first: Span, what: impl std::fmt::Display) {
        let first = self.locate(first);
        self.error(span, format!("{what} is given twice"))
            .relate(first, "already given here")
            .set_help("keep one of the two");
    }

    /// Gives the diagnostic just reported at `span` a fix. `check --fix` applies a `certain` one.
    pub fn fix(&mut self, span: Span, text: impl Into<String>, certain: bool) {
        let (at, text) = (self.locate(span), text.into());
        self.repairs
            .iter_mut()
            .filter(|_| certain)
            .for_each(|repairs| repairs.push((span, text.clone())));
        if let Some(last) = self
            .kept
            .last_mut()
            .filter(|last| last.location().is_some_and(|found| found.span.start == span.start))
        {
            last.set_fix(at, text);
        }
    }

    #[inline]
    pub fn mention(&mut self, span: Span, subject: impl FnOnce() -> Subject) {
        if let Some(mentions) = &mut self.mentions {
            mentions.push((span, subject()));
        }
    }

    pub fn upgrade(&mut self, span: Span, text: impl Into<String>) {
        if let Some(upgrades) = &mut self.upgrades {
            upgrades.push((span, text.into()));
        }
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        for (index, count) in self.repeats.into_values().filter(|repeat| repeat.1 > 1) {
            if let Some(first) = index.and_then(|index| self.kept.get_mut(index)) {
                first.message_mut().push_str(&format!(" ({count} times in this file)"));
            }
        }
        for (count, what) in [(self.errors, "errors"), (self.warnings, "warnings")] {
            if count > Limit::Diagnostics.get() {
                let rest = Diagnostic::in_file(
                    &self.file.path,
                    format!("{} more {what} are not shown", count - Limit::Diagnostics.get()),
                );
                self.kept.push(if what == "errors" { rest } else { rest.lenient() });
            }
        }
        self.kept
    }
}
