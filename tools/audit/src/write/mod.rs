//! [`Rewrite`]: writing blocks and lines into the one file, from the types in the crate's source.

mod add;
mod blocks;
mod fix;
mod known;
mod names;
mod place;
mod text;

use crate::{
    model::Declarations,
    pairing, scan,
    source::{ModuleId, Source, TypeId},
};
use blocks::Planner;
use place::{Home, Placer};
use std::{
    fs, io,
    path::{Path, PathBuf},
};
use text::Edits;

const NEW_FILE: &str =
    "//! Every component's block, and the list of them.\n\nuse muster::prelude::*;\n";
const NEW_LIST: &str = "\nregister_components! {\n    pub struct Components {\n    }\n}\n";

/// A new text for a `component_reflection.rs`, which keeps its comments and its order. Nothing is written
/// until [`save`](Self::save).
#[derive(Debug, Default)]
pub struct Rewrite {
    path: PathBuf,
    /// `None` if there is no such file yet.
    old: Option<String>,
    new: String,
    notes: Vec<String>,
    doubts: Vec<String>,
    problems: Vec<String>,
}

/// A rewrite that is being made.
struct Writing<'a> {
    found: &'a Declarations,
    planner: Planner,
    placer: Placer<'a>,
    edits: Edits<'a>,
    /// The types that have a line, and are getting their block.
    listed: Vec<TypeId>,
    /// The modules that are to join the list's `modules`, each with its path.
    modules: Vec<(ModuleId, String)>,
    rewrite: Rewrite,
}

impl Rewrite {
    /// Gives these types a block and a line, and a block to each type that they hold. A name may also be
    /// that of a module, for all of its components and resources. With no names, it adds what the audit reports.
    pub fn add(file: impl AsRef<Path>, types: &[&str]) -> Result<Self, String> {
        Self::make(file.as_ref(), true, |writing| writing.add(types))
    }

    /// Follows each new or removed field and variant, and adds each missing line and block.
    pub fn fix(file: impl AsRef<Path>) -> Result<Self, String> {
        Self::make(file.as_ref(), false, |writing| {
            writing.fix();
            Ok(())
        })
    }

    fn make(
        path: &Path,
        may_be_new: bool,
        change: impl FnOnce(&mut Writing<'_>) -> Result<(), String>,
    ) -> Result<Self, String> {
        let name = path.display();
        let old = match fs::read_to_string(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && may_be_new => None,
            read => Some(read.map_err(|error| format!("cannot read {name}: {error}"))?),
        };
        let as_it_is = old.as_deref().unwrap_or_default();
        let mut text = as_it_is.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        if text.trim().is_empty() {
            text = NEW_FILE.into();
        }
        if !declarations(path, &text)?.has_list {
            text = format!("{}\n{NEW_LIST}", text.trim_end());
        }
        let found = declarations(path, &text)?;
        let mut source = Source::around(path, &|_| true).ok_or_else(|| format!("{name} is not in a crate: it needs a Cargo.toml above it, and a lib.rs or a main.rs"))?;
        let mut rewrite = Self { path: path.into(), ..Self::default() };
        if let Err(why) = source.ask_cargo() {
            rewrite.doubts.push(format!(
                "the types of other crates were not looked into, as `cargo metadata` failed: {why}"
            ));
        }
        if !source.is_declared {
            let module = path.file_stem().unwrap_or_default().display();
            rewrite
                .doubts
                .push(format!("add `mod {module};` to {}", source.modules[0].file.display()));
        }
        let planner = Planner::new(source, &found);
        let mut writing = Writing {
            found: &found,
            planner,
            placer: Placer::new(&found),
            edits: Edits::new(&text),
            listed: Vec::new(),
            modules: Vec::new(),
            rewrite,
        };
        change(&mut writing)?;
        let Writing { placer, mut edits, mut rewrite, .. } = writing;
        placer.write(&mut edits);
        let new = edits.finish();
        declarations(path, &new).map_err(|why| {
            format!("the lines cannot be written into the file as it is laid out: {why}")
        })?;
        rewrite.new = match new == text {
            true => as_it_is.into(),
            false => {
                let mark = if as_it_is.starts_with('\u{feff}') { "\u{feff}" } else { "" };
                mark.to_owned()
                    + &new.replace('\n', if as_it_is.contains("\r\n") { "\r\n" } else { "\n" })
            }
        };
        Ok(Self { old, ..rewrite })
    }

    /// All that the file is to hold.
    pub fn text(&self) -> &str {
        &self.new
    }

    /// A line for each thing that is added or removed.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What a person has to decide, such as a field that is skipped. Where that is in a new block, a comment
    /// there starts with `TODO(muster)`.
    pub fn doubts(&self) -> &[String] {
        &self.doubts
    }

    /// What was asked for and is not in the text, each with its reason.
    pub fn problems(&self) -> &[String] {
        &self.problems
    }

    /// Replaces the file, whole or not at all, and says whether it had to. One that is read-only, or has
    /// changed since it was read, is refused.
    pub fn save(&self) -> io::Result<bool> {
        if self.old.as_deref().unwrap_or_default() == self.new {
            return Ok(false);
        }
        let path = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let permissions = fs::metadata(&path).ok().map(|file| file.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }
        let temporary = path.with_file_name(format!(".muster-{}.new", std::process::id()));
        let replace = || {
            fs::write(&temporary, &self.new)?;
            permissions
                .map_or(Ok(()), |permissions| fs::set_permissions(&temporary, permissions))?;
            match fs::read_to_string(&path).ok() == self.old {
                true => fs::rename(&temporary, &path),
                false => Err(io::Error::other("it has changed since it was read")),
            }
        };
        replace().map(|()| true).inspect_err(|_| _ = fs::remove_file(&temporary))
    }
}

fn declarations(path: &Path, text: &str) -> Result<Declarations, String> {
    let mut findings = Vec::new();
    let scanned =
        scan::scan(text, &mut findings).and_then(|found| findings.pop().map_or(Ok(found), Err));
    let mut found = scanned.map_err(|finding| format!("{}{finding}", path.display()))?;
    pairing::pair(&mut found);
    Ok(found)
}

impl Writing<'_> {
    /// Puts the blocks that have been planned into the text.
    fn place_blocks(&mut self, home: &Home) {
        for block in self.placer.add_blocks(&mut self.planner, home, &self.listed) {
            let definition = &self.planner.source.types[block.ty];
            let kind = match block.is_component {
                true if definition.derives_resource() => "resource",
                true => "component",
                false => "value",
            };
            let name = if definition.name == block.name {
                String::new()
            } else {
                format!(", under the name `{}`", block.name)
            };
            self.rewrite.notes.push(format!("added the {kind} `{}`{name}", block.path));
            self.rewrite
                .doubts
                .extend(block.doubts.iter().map(|doubt| format!("`{}`: {doubt}", block.name)));
        }
    }
}
