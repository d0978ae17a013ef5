//! [`embed_assets`]: making a project's files part of the binary.

use std::{env, fmt::Write, fs, io, path::Path};
use walkdir::{DirEntry, WalkDir};

const EXTENSIONS: [&str; 6] = ["ron", "archetype", "json", "toml", "bin", "sparkscene"];

/// From a build script, lists the archetypes, records and scenes of an assets folder for `Project::embedded`:
///
/// ```text
/// let project = Project::embedded(include!(concat!(env!("OUT_DIR"), "/assets.rs")), schema);
/// ```
///
/// The crate is built again when anything in the folder changes. A folder that cannot be read fails the build.
pub fn embed_assets(assets: impl AsRef<Path>) {
    let assets = assets.as_ref();
    let written = listing(assets).and_then(|listing| {
        let out =
            env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("this is not a build script"))?;
        fs::write(Path::new(&out).join("assets.rs"), listing)
    });
    println!("cargo::rerun-if-changed={}", assets.display());
    if let Err(why) = written {
        let message = format!("cannot embed the files of {}: {why}", assets.display());
        println!("cargo::error={}", message.replace(['\n', '\r'], " "));
    }
}

/// A Rust expression: each file's path from the assets folder, with its bytes.
fn listing(assets: &Path) -> io::Result<String> {
    let assets = std::path::absolute(assets)?;
    let has_own_folders = assets.join("archetypes").is_dir();
    let is_wanted = |entry: &DirEntry| match entry.depth() {
        0 => true,

        _ => !entry.file_name().as_encoded_bytes().starts_with(b"."),
    };
    let is_in_own_folder = |path: &Path| {
        !has_own_folders
            || ["archetypes", "scenes"].iter().any(|own| path.starts_with(assets.join(own)))
    };
    let mut listing = String::from("&[\n");
    for entry in WalkDir::new(&assets)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted)
    {
        let entry = entry?;
        let extension = entry.path().extension().unwrap_or_default();
        if entry.file_type().is_file()
            && EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
            && (is_in_own_folder(entry.path()) || may_be_ours(entry.path())?)
        {
            let name = as_text(entry.path().strip_prefix(&assets).map_err(io::Error::other)?)?
                .replace(std::path::MAIN_SEPARATOR, "/");
            let _ = writeln!(
                listing,
                "    ({name:?}, include_bytes!({:?}) as &[u8]),",
                as_text(entry.path())?
            );
        }
    }
    Ok(listing + "]\n")
}

/// Whether a file starts as a binary scene does, or has one of Muster's words near its start.
fn may_be_ours(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    io::Read::read_to_end(&mut io::Read::take(fs::File::open(path)?, 1 << 16), &mut start)?;
    // UTF-16 has a zero beside each of these letters.
    start.retain(|&byte| byte != 0);
    Ok(start.starts_with(b"\x89MUS")
        || ["entities", "Record", "Patch", "Archetype"]
            .iter()
            .any(|word| start.windows(word.len()).any(|part| part == word.as_bytes())))
}

fn as_text(path: &Path) -> io::Result<&str> {
    path.to_str()
        .ok_or_else(|| io::Error::other(format!("the name {} is not Unicode", path.display())))
}
