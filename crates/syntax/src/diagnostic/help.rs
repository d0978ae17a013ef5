//! [`Help`]: the likely fix of a problem, in words and as data.

use muster_core::__private::closest;

#[derive(Debug, Clone, Default)]
pub struct Help {
    pub(super) text: String,
    /// A name as it was typed, and what it was likely meant to be.
    pub(super) correction: Option<(String, String)>,
}

impl Help {
    /// "did you mean …?", which also gives a diagnostic about the name `typed` its fix.
    pub fn did_you_mean(typed: &str, meant: &str) -> Self {
        Self::correcting(typed, meant, format!("did you mean `{meant}`?"))
    }

    /// The same in other words.
    pub fn correcting(typed: &str, meant: &str, text: String) -> Self {
        Self { text, correction: Some((typed.into(), meant.into())) }
    }

    /// The same with another sentence after it.
    pub fn and(self, more: &str) -> Self {
        Self { text: format!("{} {more}", self.text), ..self }
    }
}

impl<T: Into<String>> From<T> for Help {
    fn from(text: T) -> Self {
        Self { text: text.into(), correction: None }
    }
}

/// The known name that `typed` is close to, or else the choices if they are few.
pub fn hint(typed: &str, known: &[&str]) -> Option<Help> {
    match closest(typed, known.iter().copied()) {
        Some(meant) => Some(Help::did_you_mean(typed, meant)),
        None => muster_core::__private::choices(known).map(Help::from),
    }
}
