//! Which line of the list means which block. Without name resolution this goes by the type's last
//! segment; the compiler catches what is left.

use crate::model::Declarations;
use std::collections::HashMap;

pub fn pair(found: &mut Declarations) {
    let mut by_type: HashMap<String, Vec<usize>> = HashMap::new();
    let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
    let resolved = |ty: &str| {
        let short = without_paths(ty);
        found
            .renames
            .iter()
            .find(|rename| rename.0 == short)
            .map_or(short, |rename| without_paths(&rename.1))
    };
    for (index, block) in found.blocks.iter().enumerate() {
        by_type.entry(resolved(&block.ty)).or_default().push(index);
        by_name.entry(block.item.name.clone()).or_default().push(index);
    }
    for (index, line) in found.lines.iter_mut().enumerate() {
        // A line may also use the block's name, if an alias of that name is imported.
        let candidates = by_type.get(&resolved(&line.ty)).or_else(|| by_name.get(&line.ty));
        line.blocks = candidates.cloned().unwrap_or_default();
        // Two types called `Health` are told apart by their paths.
        for alike in [same_text, ends_alike] {
            if line.blocks.iter().any(|&block| alike(&found.blocks[block].ty, &line.ty)) {
                line.blocks.retain(|&block| alike(&found.blocks[block].ty, &line.ty));
            }
        }
        line.blocks.iter().for_each(|&block| found.blocks[block].lines.push(index));
    }
}

fn tidy(ty: &str) -> String {
    ty.replace([' '], "").replace("::<", "<").replace("r#", "")
}

pub fn same_text(a: &str, b: &str) -> bool {
    tidy(a) == tidy(b)
}

fn ends_alike(a: &str, b: &str) -> bool {
    let (a, b) = (format!("::{}", tidy(a)), format!("::{}", tidy(b)));
    a.ends_with(&b) || b.ends_with(&a)
}

/// `a::Timer<b::Tick>` as `Timer<Tick>`.
pub fn without_paths(ty: &str) -> String {
    let mut short = String::new();
    for (index, part) in tidy(ty).split("::").enumerate() {
        if index > 0 {
            short.truncate(short.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len());
        }
        short.push_str(part);
    }
    short
}
