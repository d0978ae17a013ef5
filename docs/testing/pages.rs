//! Reads the manual, for the tests of the tools whose commands it shows.

// Each of those tests uses a part of this.
#![allow(dead_code)]

use std::{
    fs,
    path::{Path, PathBuf},
};

pub struct Page {
    pub path: PathBuf,
    text: String,
}

/// A fenced block.
pub struct Block {
    pub language: String,
    pub text: String,
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The README, and each page in `docs`.
pub fn all() -> Vec<Page> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut paths = Vec::from_iter(docs.filter(|path| path.extension() == Some("md".as_ref())));
    paths.push(repository().join("README.md"));
    paths.sort();
    paths.into_iter().map(Page::read).collect()
}

/// The lines of all `sh` blocks that run this program.
pub fn commands_of(program: &str) -> Vec<String> {
    let blocks = all().into_iter().flat_map(|page| page.blocks());
    let commands = blocks.flat_map(|block| block.commands());
    let found = Vec::from_iter(commands.filter(|line| line.split(' ').next() == Some(program)));
    assert!(!found.is_empty(), "the manual shows no `{program}` command");
    found
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_folder(&from, &to);
        } else {
            fs::write(to, fs::read(from).unwrap()).unwrap();
        }
    }
}

impl Page {
    pub fn read(path: PathBuf) -> Self {
        Self { text: fs::read_to_string(&path).unwrap().replace('\r', ""), path }
    }

    pub fn name(&self) -> &str {
        self.path.file_name().unwrap().to_str().unwrap()
    }

    /// Each line but the fences, with the number and the language of the block that it is in.
    fn lines(&self) -> impl Iterator<Item = (Option<(usize, &str)>, &str)> {
        let mut open = None;
        self.text.lines().enumerate().filter_map(move |(number, line)| {
            let Some(language) = line.trim_start().strip_prefix("```") else {
                return Some((open, line));
            };
            open = open.is_none().then_some((number, language));
            None
        })
    }

    /// The lines outside fenced blocks.
    pub fn prose(&self) -> impl Iterator<Item = &str> {
        self.lines().filter(|(block, _)| block.is_none()).map(|(_, line)| line)
    }

    pub fn blocks(&self) -> Vec<Block> {
        let lines = Vec::from_iter(self.lines());
        let block = |lines: &[(Option<(usize, &str)>, &str)]| {
            let text = lines.iter().flat_map(|(_, line)| [line, "\n"]).collect();
            Some(Block { language: lines[0].0?.1.into(), text })
        };
        lines.chunk_by(|a, b| a.0 == b.0).filter_map(block).collect()
    }
}

impl Block {
    /// The lines of an `sh` block, without their comments.
    pub fn commands(&self) -> Vec<String> {
        let lines = self.text.lines().filter(|_| self.language == "sh");
        lines.map(|line| line.split(" # ").next().unwrap().trim().into()).collect()
    }

    /// The path in a first line such as `// assets/archetypes/Orc.ron`.
    pub fn file(&self) -> Option<&str> {
        let path = self.text.lines().next()?.strip_prefix("// ")?;
        (!self.language.starts_with("rust") && !path.contains(' ')).then_some(path)
    }
}
