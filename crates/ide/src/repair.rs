//! `check --fix`: making the repairs that are certain.

use crate::{changes::Changes, workspace::Workspace};
use muster_core::Schema;
use muster_data::__private::{Meaning, select_files};
use muster_model::{Format, Notes};
use muster_syntax::{Dialect, Edits, FileKind, Reporter, SourceFile, edited};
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
    /// with a warning, typographic quotes, and a comma missing at the end of a line.
    pub fn repair(&self, paths: &[PathBuf]) -> Changes {
        let mut changes = self.no_changes();
        for (path, kind) in select_files(self.storage(), self.assets(), paths, &mut Vec::new()) {
            if let Some(dialect) = Format::of_path(&path).and_then(Format::dialect)
                && let Ok(original) = self.source(&path)
            {
                let text = repaired(&original, kind, dialect, self.schema).text.clone();
                changes
                    .notes
                    .extend((text != original.text).then(|| format!("fixed {}", path.display())));
                changes.rewrite(&original, text);
            }
        }
        changes
    }
}

fn repaired(
    original: &Arc<SourceFile>,
    kind: FileKind,
    dialect: Dialect,
    schema: &Schema,
) -> Arc<SourceFile> {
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
    now.file
}
