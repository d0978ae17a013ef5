//! What the editor has to ask.

use super::selection::Selection;
use muster::__private::convertible_files;
use std::path::{Path, PathBuf};

/// Something that discards the open scene.
#[derive(Debug, Clone, PartialEq)]
pub enum Leave {
    New,
    Open(PathBuf),
    Quit,
}

/// A save that is on its way through the questions.
#[derive(Debug, Clone, Default)]
pub struct Save {
    /// Where the scene goes, if not to its own file.
    pub path: Option<PathBuf>,
    /// What the user has agreed to lose.
    pub accepted: Vec<String>,
    pub then: Option<Leave>,
}

pub enum Dialog {
    Unsaved { files: Vec<String>, leave: Leave },
    Overwrite(Save),
    Open { path: String, scenes: Vec<String> },
    SaveAs { path: String, save: Save },
    NewArchetype { name: String, extends: String, refusal: String },
    Failed(String),
}

impl Dialog {
    pub fn open(assets: &Path) -> Self {
        let mut scenes = convertible_files(assets).unwrap_or_default();
        scenes.retain(|path| path.extension().is_none_or(|kind| kind != "archetype"));
        let scenes = scenes.iter().map(|path| path.display().to_string()).collect();
        Self::Open { path: String::new(), scenes }
    }

    pub fn new_archetype(selection: &Selection) -> Self {
        let extends = match selection {
            Selection::Archetype(name) => name.clone(),
            _ => String::new(),
        };
        Self::NewArchetype { name: String::new(), extends, refusal: String::new() }
    }
}
