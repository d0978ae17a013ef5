//! The types that look like components or resources, and have neither a block nor a place under `left_out`.

use crate::{
    Finding,
    cfg::Truth,
    model::{Declarations, Named},
    pairing::without_paths,
    source::{
        ModuleId, Source, TypeId,
        definition::Kind,
        resolve::{Meaning, Ty},
    },
};

/// Whether a file of the crate has to be read for this.
pub fn is_wanted(text: &str) -> bool {
    let names_one = |list: &str| list.contains("Component") || list.contains("Resource");
    let is_derived = |(at, _)| text[at..].split(')').next().is_some_and(names_one);
    text.match_indices("derive(").any(is_derived) || text.contains("reflect_type!")
}

/// The name of a type, with no path and no arguments.
fn last_name(found: &Declarations, ty: &str) -> String {
    let head = |ty: &str| without_paths(ty).split('<').next().unwrap_or_default().to_owned();
    let name = head(ty);
    found.renames.iter().find(|rename| rename.0 == name).map_or(name, |rename| head(&rename.1))
}

/// Whether the file means the type by this text. Names are resolved only if two types share one.
fn means(source: &mut Source, found: &Declarations, text: &str, ty: TypeId) -> bool {
    let name = source.types[ty].name.clone();
    last_name(found, text) == name
        && (source.types.iter().filter(|other| other.name == name).count() == 1
            || !matches!(source.resolve_text(text), Some(Ty::Defined(other, _)) if source.types[other].module != source.types[ty].module))
}

/// The structs and enums in a module of the engine, and in those inside it.
pub fn types_under(source: &mut Source, module: ModuleId) -> Vec<TypeId> {
    let is_under = |source: &Source, inner| source.ancestors(inner).any(|above| above == module);
    let mut next = module;
    while next < source.modules.len() {
        // The one file has been read already, and is long.
        if is_under(source, next) && next != source.home {
            source.read(next);
        }
        next += 1;
    }
    (0..source.types.len())
        .filter(|&ty| {
            !matches!(source.types[ty].kind, Kind::Alias(_))
                && is_under(source, source.types[ty].module)
        })
        .collect()
}

/// The module that the file means by a path, from itself or else from the crate's root.
pub fn module_called(source: &mut Source, path: &str) -> Option<ModuleId> {
    let path = Vec::from_iter(path.split("::").map(|name| name.trim().to_owned()));
    [0, source.home].into_iter().find_map(|from| match source.resolve(from, &path) {
        Meaning::Module(module) => (source.modules[module].krate == 0).then_some(module),
        Meaning::Type(_) | Meaning::Unseen(_) => None,
    })
}

/// The types that derive `Component` or `Resource` or are in one of the file's `modules`, less those that it covers.
pub fn find(source: &mut Source, found: &Declarations) -> Vec<TypeId> {
    let modules =
        Vec::from_iter(found.modules.iter().filter_map(|named| module_called(source, &named.text)));
    let mut all =
        Vec::from_iter(modules.into_iter().flat_map(|module| types_under(source, module)));
    all.extend(
        (0..source.types.len())
            .filter(|&ty| source.crate_of(ty) == 0 && source.types[ty].is_world_state()),
    );
    all.sort_unstable();
    all.dedup();
    let covered = found
        .blocks
        .iter()
        .map(|block| &block.ty)
        .chain(found.lines.iter().map(|line| &line.ty))
        .chain(found.left_out.iter().map(|named| &named.text));
    let covered = Vec::from_iter(covered.map(|text| (last_name(found, text), text)));
    all.retain(|&ty| {
        let (name, home) = (source.types[ty].name.clone(), &source.modules[source.home].file);
        let is_elsewhere = source
            .modules
            .iter()
            .any(|module| module.file != *home && module.reflected.contains(&name));
        !is_elsewhere
            && !covered.iter().any(|(last, text)| *last == name && means(source, found, text, ty))
    });
    all
}

pub fn report(
    source: &mut Source,
    found: &Declarations,
    build: Option<Truth<'_>>,
    findings: &mut Vec<Finding>,
) {
    for ty in find(source, found) {
        let (definition, path) = (&source.types[ty], source.defined_at(ty));
        let why = if definition.derives_resource() {
            "derives `Resource`"
        } else if definition.derives_component() {
            "derives `Component`"
        } else {
            "is in a module of components"
        };
        let message = format!(
            "`{0}` {why}, but is not reflected, so it would not be saved; run `muster-audit` with `--add {1}`, or add it to `left_out = […];` after the list",
            definition.name,
            path.trim_start_matches("crate::")
        );
        let is_error =
            found.denies_unreflected && build.is_none_or(|truth| definition.cfg.holds(truth));
        let file = &source.modules[definition.module].file;
        let here = std::env::current_dir().and_then(std::fs::canonicalize).unwrap_or_default();
        let file = file.strip_prefix(here).unwrap_or(file).display().to_string().replace('\\', "/");
        findings.push(Finding { error: is_error, file, at: definition.at, message });
    }
    for Named { text, at } in &found.modules {
        if module_called(source, text).is_none() {
            findings.push(Finding::error(
                *at,
                format!(
                    "this crate has no module `{text}`; correct it, or remove it from `modules`"
                ),
            ));
        }
    }
    for Named { text, at } in &found.left_out {
        if let Some(block) =
            found.blocks.iter().find(|block| crate::pairing::same_text(&block.ty, text))
        {
            let message = format!(
                "`{text}` is reflected at line {}; remove it from `left_out`",
                block.item.at.line
            );
            findings.push(Finding::warning(*at, message));
        }
    }
}
