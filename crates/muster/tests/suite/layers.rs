//! The order of the code, which `docs/architecture.md` describes. Cargo keeps it between crates; these
//! keep it within one.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Each file under a crate's `src` by its path from there, without its comments.
fn sources(package: &Path) -> Vec<(PathBuf, String)> {
    let folder = root().join(package).join("src");
    let files = walkdir::WalkDir::new(&folder)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    let read = |path: &Path| {
        let text = fs::read_to_string(path).unwrap();
        text.lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    files
        .map(|file| (file.path().strip_prefix(&folder).unwrap().into(), read(file.path())))
        .collect()
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// The first name of each path that starts with `prefix`, in braces or not.
fn named_after<'t>(text: &'t str, prefix: &str) -> Vec<&'t str> {
    let mut names = Vec::new();
    // A macro's `$crate` is used in the crate that calls it.
    for (at, _) in text.match_indices(prefix).filter(|(at, _)| !text[..*at].ends_with('$')) {
        let rest = &text[at + prefix.len()..];
        let mut depth = 0;
        names.push(first_word(rest));
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            if depth <= 0 {
                break;
            }
            names.extend(
                (depth == 1 && matches!(c, '{' | ',')).then(|| first_word(&rest[at + 1..])),
            );
        }
    }
    names
}

/// For each top-level module, the others that it names, directly or by what `lib.rs` takes from them.
fn imports(package: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let sources = sources(package);
    let top = |path: &Path| {
        Path::new(path.iter().next().unwrap()).file_stem().unwrap().to_string_lossy().into_owned()
    };
    let mut owners: BTreeMap<String, String> =
        sources.iter().map(|(path, _)| (top(path), top(path))).collect();
    let lib = &sources.iter().find(|(path, _)| path == Path::new("lib.rs")).unwrap().1;
    for used in lib.split(';').filter_map(|item| item.trim().strip_prefix("pub use ")) {
        if let Some(owner) = owners.get(first_word(used)).cloned() {
            let names = used
                .split(|c: char| !c.is_alphanumeric())
                .filter(|name| name.starts_with(char::is_uppercase));
            owners.extend(names.map(|name| (name.into(), owner.clone())));
        }
    }
    let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
    for (path, text) in sources.iter().filter(|(path, _)| top(path) != "lib") {
        let others = named_after(text, "crate::").into_iter().filter_map(|name| owners.get(name));
        imports
            .entry(top(path))
            .or_default()
            .extend(others.filter(|other| **other != top(path)).cloned());
    }
    imports
}

/// The modules that are in a cycle, or lead into one.
fn tangled(mut imports: BTreeMap<String, BTreeSet<String>>) -> BTreeMap<String, BTreeSet<String>> {
    while let Some(free) =
        imports.iter().find(|(_, used)| used.is_empty()).map(|(name, _)| name.clone())
    {
        imports.remove(&free);
        imports.values_mut().for_each(|used| _ = used.remove(&free));
    }
    imports
}

#[test]
fn no_folder_is_in_an_import_cycle() {
    let crates = fs::read_dir(root().join("crates"))
        .unwrap()
        .map(|entry| Path::new("crates").join(entry.unwrap().file_name()));
    let packages = crates.chain(["tools/audit", "tools/cli", "tools/editor"].map(PathBuf::from));
    let found = packages.map(|package| (tangled(imports(&package)), package));
    let found: Vec<_> = found.filter(|(tangled, _)| !tangled.is_empty()).collect();
    assert!(found.is_empty(), "{found:?}");
    assert!(
        imports(Path::new("crates/data"))["project"].contains("storage"),
        "imports are seen at all"
    );
}

#[test]
fn only_storage_touches_files() {
    for package in ["syntax", "model", "codec", "data", "ide"] {
        for (path, text) in sources(&Path::new("crates").join(package)) {
            let touches = [
                "fs::",
                "File::open",
                "File::create",
                "path.exists()",
                ".is_dir()",
                ".is_file()",
                "canonicalize",
            ];
            let is_allowed = package == "data" && path.starts_with("storage");
            assert!(
                is_allowed || !touches.iter().any(|call| text.contains(call)),
                "{package}: {path:?}"
            );
        }
    }
}

#[test]
fn the_inspector_uses_nothing_hidden() {
    let inspector =
        sources(Path::new("crates/egui")).into_iter().map(|(_, text)| text).collect::<String>();
    assert!(!inspector.contains("__private"));
    let mut hidden = BTreeSet::new();
    let mut shown = BTreeSet::new();
    for (_, text) in ["core", "syntax", "model", "data", "runtime"]
        .iter()
        .flat_map(|package| sources(&Path::new("crates").join(package)))
    {
        for (at, _) in text.match_indices("pub fn ") {
            let attributes = text[..at]
                .trim_end()
                .lines()
                .rev()
                .take_while(|line| line.trim().starts_with("#["));
            let is_hidden = attributes.into_iter().any(|line| line.contains("doc(hidden)"));
            if is_hidden { &mut hidden } else { &mut shown }
                .insert(first_word(&text[at + 7..]).to_owned());
        }
    }
    // A name that a public function or the standard library has too cannot be told apart by its text.
    let is_called = |name: &&String| {
        [".", "::"].iter().any(|before| inspector.contains(&format!("{before}{name}(")))
    };
    assert!(hidden.contains("succeed"));
    assert_eq!(Vec::from_iter(hidden.difference(&shown).filter(is_called)), Vec::<&String>::new());
}
