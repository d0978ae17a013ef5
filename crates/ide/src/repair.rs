//! `check --fix`: making the repairs that are certain.

use crate::{changes::Changes, rename::name_edits, workspace::Workspace};
use foldhash::HashMap;
use muster_core::Schema;
use muster_data::{
    __private::{Meaning, select_files},
    Project,
};
use muster_model::{Format, Notes, Subject};
use muster_syntax::{Dialect, Edits, FileKind, Location, Reporter, SourceFile, edited};
use std::{path::PathBuf, sync::Arc};

/// Repairs inside repairs wait for the next pass, so a file may need several.
const MOST_PASSES: usize = 16;

/// One reading of a text.
struct RepairPass {
    file: Arc<SourceFile>,
    meaning: Meaning,
    errors: usize,
    repairs: Edits,
}

impl Workspace<'_> {
    /// The repairs that are certain, in `paths` or with none anywhere: each spelling that is read
    /// with a warning, an alias in place of today's name, typographic quotes, and a comma missing at the end of a line.
    pub fn repair(&self, paths: &[PathBuf]) -> Changes {
        let mut changes = self.no_changes();
        let (project, mut renamed) = (self.project(), HashMap::<PathBuf, Edits>::default());
        for (at, name) in old_names(&project) {
            renamed
                .entry(self.storage().identity(at.path()))
                .or_default()
                .extend(name_edits(&at, &name));
        }
        let folders = Vec::from_iter(project.folders().map(|(_, folder)| folder.to_owned()));
        let paths = if paths.is_empty() && folders.len() > 1 { &folders } else { paths };
        for (path, kind) in
            select_files(self.storage(), self.assets(), paths, self.schema, &mut Vec::new())
        {
            if let Some(dialect) = Format::of_path(&path).and_then(Format::dialect)
                && let Ok(original) = self.source(&path)
            {
                let edits = (!renamed.is_empty())
                    .then(|| renamed.remove(&self.storage().identity(&path)))
                    .flatten();
                let with_names =
                    edits.map(|edits| SourceFile::new(&path, edited(&original.text, edits)));
                let mut best = repaired(&original, kind, dialect, self.schema);
                // Today's name may stand beside the old one already.
                if let Some(pass) =
                    with_names.map(|file| repaired(&file, kind, dialect, self.schema))
                    && pass.errors <= best.errors
                {
                    best = pass;
                }
                let text = best.file.text.clone();
                changes
                    .notes
                    .extend((text != original.text).then(|| format!("fixed {}", path.display())));
                changes.rewrite(&original, text);
            }
        }
        changes
    }
}

/// Each place that calls an archetype, a record or a child by an alias, with today's name.
fn old_names(project: &Project) -> Vec<(Location, String)> {
    let library = project.library();
    let today = |subject: &Subject| match subject {
        Subject::Child(archetype, path) => {
            let archetype = library.find(archetype)?;
            let name = archetype.entities()[archetype.place_of(path)?].name();
            (Some(name) != path.rsplit('/').next()).then(|| name.to_owned())
        }
        _ => {
            let key = subject.key()?;
            library
                .graph()
                .definition(&key)
                .filter(|found| found.key != key)
                .map(|found| found.name.clone())
        }
    };
    let mentions = project
        .mentions(None)
        .flat_map(|(file, mentions)| mentions.iter().map(move |mention| (file, mention)));
    mentions
        .filter_map(|(file, (span, subject))| Some((today(subject)?, file, span)))
        .map(|(name, file, span)| (Location::new(file, *span), name))
        .collect()
}

fn repaired(
    original: &Arc<SourceFile>,
    kind: FileKind,
    dialect: Dialect,
    schema: &Schema,
) -> RepairPass {
    let read = |file: Arc<SourceFile>| {
        let mut reporter = Reporter::new(&file);
        reporter.repairs = Some(Vec::new());
        let meaning = Meaning::read(kind, dialect, schema, &mut Notes::default(), &mut reporter);
        RepairPass {
            file,
            meaning,
            errors: reporter.errors,
            repairs: reporter.repairs.unwrap_or_default(),
        }
    };
    let mut now = read(Arc::clone(original));
    for _ in 0..MOST_PASSES {
        let text = edited(&now.file.text, std::mem::take(&mut now.repairs));
        if text == now.file.text {
            break;
        }
        let next = read(SourceFile::new(&original.path, text));
        // A file that could be read must still mean the same.
        if now.errors == 0 && (next.errors > 0 || next.meaning != now.meaning) {
            break;
        }
        now = next;
    }
    now
}
