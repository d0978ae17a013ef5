//! Making a pack of a project, and a project of a pack.

use super::{
    Project, Root,
    entry::{Overlay, ProjectFile, Reading, SceneFile},
};
use crate::{
    library::Library,
    pack::{self, PackedFile, PackedFolder},
    storage::Storage,
};
use muster_core::Schema;
use muster_model::Mod;
use muster_syntax::{Code, Diagnostic, Diagnostics};
use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    sync::Arc,
};

impl Project {
    /// The archetypes, records and scenes as one file for a game to ship, with inheritance and mods resolved. It fails if
    /// any file has an error.
    pub fn pack(&self) -> Result<Vec<u8>, Diagnostics> {
        let mut project = Cow::Borrowed(self);
        if self.library.is_packed() {
            project.to_mut().unpack();
        }
        project.diagnostics().into_result()?;
        let mut folders = Vec::from_iter(project.roots.iter().map(|root| PackedFolder {
            name: root.from_mod.as_ref().map_or(String::new(), |from| from.name.clone()),
            files: Vec::new(),
        }));
        for (path, file) in &project.files {
            let (index, is_scene) =
                (project.root_at(path), project.checked_scene(path, file).is_some());
            let bytes = match (file, project.overlays.get(path)) {
                (ProjectFile::Content(file), _) => file.source.text.clone().into_bytes().into(),
                (_, Some(Overlay::Text(source))) => source.text.clone().into_bytes().into(),
                _ if is_scene => project.roots[index].storage.read(path)?,
                _ => continue,
            };
            let inside =
                path.strip_prefix(project.roots[index].folder()).ok().and_then(Path::to_str);
            let inside = inside.ok_or_else(|| Diagnostic::of_file(Code::BadName, path, "this file cannot be packed: it is outside the assets folder, or its name is not Unicode"))?;
            let keys =
                if let ProjectFile::Content(file) = file { &file.definitions[..] } else { &[] };
            let keys = keys.iter().filter(|one| !one.is_patch).map(|one| one.key.clone()).collect();
            folders[index].files.push((
                PackedFile {
                    path: inside.replace(std::path::MAIN_SEPARATOR, "/"),
                    is_scene,
                    bytes,
                },
                keys,
            ));
        }
        Ok(pack::write(&folders, project.library.graph())?)
    }

    /// Reads the file that `muster pack` wrote.
    pub fn open_pack(path: impl AsRef<Path>, schema: &Schema) -> Result<Self, Diagnostic> {
        Self::read_pack(path.as_ref(), Storage::Disk.read(path.as_ref())?, schema)
    }

    /// The same from bytes, such as those of `include_bytes!`. The project is read-only.
    ///
    /// No text is parsed, unless the components have changed since the pack was made: then the texts in it are read and
    /// migrated, and [`diagnostics`](Self::diagnostics) has a warning. Adding a mod reads them too.
    pub fn from_pack(
        bytes: impl Into<Cow<'static, [u8]>>,
        schema: &Schema,
    ) -> Result<Self, Diagnostic> {
        Self::read_pack(Path::new("pack"), bytes.into(), schema)
    }

    #[doc(hidden)]
    pub fn read_pack(
        path: &Path,
        bytes: Cow<'static, [u8]>,
        schema: &Schema,
    ) -> Result<Self, Diagnostic> {
        let (folders, content) = pack::read(path, bytes, schema)?;
        let (mut roots, mut scenes) = (Vec::new(), Vec::new());
        for (order, PackedFolder { name, files }) in folders.into_iter().enumerate() {
            let folder = pack::folder_of(order, &name);
            scenes.extend(
                files
                    .iter()
                    .filter(|(file, _)| file.is_scene)
                    .map(|(file, _)| folder.join(&file.path)),
            );
            let files = files.into_iter().map(|(file, _)| (folder.join(file.path), file.bytes));
            let from_mod =
                (order > 0).then(|| Arc::new(Mod { name, folder: folder.clone(), order }));
            roots.push(Root::new(Storage::memory(files.collect(), true), &folder, from_mod));
        }
        let mut project = Self::unread(roots, schema, Reading::ALL);
        match content {
            Some(content) => {
                let scene = |path: PathBuf| (path.into(), ProjectFile::Scene(SceneFile::new(None)));
                (project.files, project.library) =
                    (scenes.into_iter().map(scene).collect(), Library::of_pack(content));
            }
            None => {
                let stale = Diagnostic::of_file(
                    Code::StaleSchema,
                    path,
                    "this pack was made for other components, so its texts are read instead, which is slower",
                );
                project.notices.push(stale.into_warning().with_help("run `muster pack` again"));
                project.reload();
            }
        }
        Ok(project)
    }
}
