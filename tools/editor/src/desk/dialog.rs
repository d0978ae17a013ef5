//! What the editor has to ask.

use crate::home::WorkFile;
use muster_ide::editing::{Folders, Recovered};
use std::path::PathBuf;

/// Something that must wait until the work is saved, or discarded.
#[derive(Debug, Clone, PartialEq)]
pub enum Next {
    NewScene,
    Open(PathBuf),
    OpenProject(Folders),
    /// Show the project with its running game.
    Attach,
    Quit,
    Rename {
        old: String,
        new: String,
    },
}

/// A save that is on its way through the questions.
#[derive(Debug, Clone, Default)]
pub struct Save {
    /// Where the scene goes, if not to its own file.
    pub path: Option<PathBuf>,
    /// What the user has agreed to lose.
    pub accepted: Vec<String>,
    pub then: Option<Next>,
}

/// What a name is asked for.
pub enum Naming {
    /// An archetype, or a record of a kind. `extends` has names with commas between.
    New {
        kind: Option<String>,
        extends: String,
    },
    FromSelection,
    /// A child of the archetype's entity at the path `parent`.
    Child {
        archetype: String,
        parent: String,
        extends: String,
    },
    /// `old` may be `Archetype/child`.
    Rename {
        old: String,
        uses: Vec<String>,
    },
}

pub enum Dialog {
    Unsaved {
        files: Vec<String>,
        next: Next,
    },
    Overwrite(Save),
    Open {
        path: String,
        scenes: Vec<String>,
    },
    OpenProject,
    SaveAs {
        path: String,
        save: Save,
    },
    Name {
        naming: Naming,
        name: String,
        refusal: String,
    },
    Delete {
        name: String,
        uses: Vec<String>,
    },
    /// About the session's first conflict: for each of its pieces, whether the file's side is taken.
    Conflict {
        takes_theirs: Vec<bool>,
        refusal: String,
    },
    Recover {
        file: WorkFile,
        work: Recovered,
    },
    Failed {
        title: &'static str,
        why: String,
    },
}

impl Dialog {
    pub fn name(naming: Naming, name: &str) -> Option<Self> {
        Some(Self::Name { naming, name: name.into(), refusal: String::new() })
    }
}
