//! [`Projects`]: an editor's window may hold several games, and each file belongs to its own.

use super::{
    files::{Files, Wake, is_under},
    wire,
};
use crate::args::Common;
use gen_lsp_types as lsp;
use muster::{__private::Storage, TypeRegistry};
use std::path::Path;

pub struct Projects {
    /// The first is the one that the command line names. It also takes the files that are in no other.
    pub all: Vec<Files>,
    common: Common,
    linked: &'static TypeRegistry,
    wake: Wake,
}

impl Projects {
    pub fn new(common: Common, linked: &'static TypeRegistry, wake: Wake) -> Self {
        Self { all: vec![Files::new(common.clone(), linked, wake.clone())], common, linked, wake }
    }

    /// The project of a file. One that is not known yet is read.
    pub fn of(&mut self, uri: &lsp::Uri) -> &mut Files {
        let index = wire::path(uri).map_or(0, |path| self.index_of(&path));
        &mut self.all[index]
    }

    fn index_of(&mut self, path: &Path) -> usize {
        if let Some(index) =
            self.all.iter().position(|files| files.text(path).is_some() || files.has_in_mods(path))
        {
            return index;
        }
        let is_in_mods = |folder: &&Path| {
            folder.parent().is_some_and(|mods| {
                mods.ends_with("mods") && mods.with_file_name("archetypes").is_dir()
            })
        };
        // A mod that is kept in a game's `mods/` is read on top of that game.
        if let Some(folder) = path.ancestors().skip(1).find(is_in_mods) {
            let index = self.index_of(folder.parent().unwrap_or(folder));
            self.all[index].add_mod(folder);
            return index;
        }
        let first = self.all[0].assets().to_owned();
        let is_assets = |folder: &&Path| {
            *folder == first
                || folder.join("schema.ron").is_file()
                || folder.join("archetypes").is_dir()
        };
        let Some(assets) = path.ancestors().skip(1).find(is_assets) else { return 0 };
        if !self.all[0].has_started() {
            self.all[0].start_in(assets);
            return 0;
        }
        let identity = Storage::Disk.identity(assets);
        match self.all.iter().position(|files| Storage::Disk.identity(files.assets()) == identity) {
            Some(index) => index,
            // A folder called `archetypes` may be inside a project.
            None if !assets.join("schema.ron").is_file() && is_under(assets, &first) => 0,
            None => {
                let common = Common {
                    assets: assets.into(),
                    schema: None,
                    mods: Vec::new(),
                    ..self.common.clone()
                };
                self.all.push(Files::new(common, self.linked, self.wake.clone()));
                self.all.len() - 1
            }
        }
    }
}
