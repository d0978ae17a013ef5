//! [`Reporter`]: where the readers of one file put the problems that they find.

use super::{Diagnostic, code::Code, location::Location};
use crate::{
    limits::Limit,
    source::{SourceFile, Span},
};
use foldhash::HashMap;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Reporter {
    pub file: Arc<SourceFile>,
    /// Goes before each message: which entity of a binary file is being read.
    pub context: String,
    /// The fixes that are certain, if they are wanted.
    pub repairs: Option<Vec<(Span, String)>>,
    pub errors: usize,
    warnings: usize,
    kept: Vec<Diagnostic>,
    /// Takes the help of a diagnostic that is not kept.
    discarded: Option<Diagnostic>,
    /// For each message given to `once`: where it is kept, and how often it came.
    repeats: HashMap<String, (Option<usize>, usize)>,
}

impl Reporter {
    pub fn new(file: &Arc<SourceFile>) -> Self {
        Self {
            file: Arc::clone(file),
            context: String::new(),
            repairs: None,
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
        code: Code,
        error: bool,
        span: Span,
        message: impl std::fmt::Display,
    ) -> &mut Diagnostic {
        let diagnostic =
            Diagnostic::new(code, format!("{}{message}", self.context)).at(self.locate(span));
        self.push(if error { diagnostic } else { diagnostic.into_warning() })
    }

    pub fn error(
        &mut self,
        code: Code,
        span: Span,
        message: impl std::fmt::Display,
    ) -> &mut Diagnostic {
        self.report(code, true, span, message)
    }

    pub fn warning(
        &mut self,
        code: Code,
        span: Span,
        message: impl std::fmt::Display,
    ) -> &mut Diagnostic {
        self.report(code, false, span, message)
    }

    /// Reports something that a scene may say on each of thousands of entities: once, with a count.
    pub fn once(
        &mut self,
        code: Code,
        error: bool,
        span: Span,
        message: String,
    ) -> &mut Diagnostic {
        if let Some((_, count)) = self.repeats.get_mut(&message) {
            *count += 1;
            return self.discarded.insert(Diagnostic::new(code, ""));
        }
        let room = self.has_room(error);
        self.repeats.insert(message.clone(), (room.then_some(self.kept.len()), 1));
        self.report(code, error, span, message)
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
        self.error(Code::Duplicate, span, format!("{what} is given twice"))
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

    pub fn finish(mut self) -> Vec<Diagnostic> {
        for (index, count) in self.repeats.into_values().filter(|repeat| repeat.1 > 1) {
            if let Some(first) = index.and_then(|index| self.kept.get_mut(index)) {
                first.message_mut().push_str(&format!(" ({count} times in this file)"));
            }
        }
        for (count, what) in [(self.errors, "errors"), (self.warnings, "warnings")] {
            if count > Limit::Diagnostics.get() {
                let rest = Diagnostic::of_file(
                    Code::Limit,
                    &self.file.path,
                    format!("{} more {what} are not shown", count - Limit::Diagnostics.get()),
                );
                self.kept.push(if what == "errors" { rest } else { rest.into_warning() });
            }
        }
        self.kept
    }
}
