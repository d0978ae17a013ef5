//! The Markdown report. It has no dates, paths or line numbers, so only a real change changes it.

use crate::{
    Finding,
    model::{Block, Declarations, Item},
};
use std::fmt::Write;

const UNGROUPED: &str = "(not registered)";

pub fn write(found: &Declarations, findings: &[Finding]) -> String {
    let mut out = String::from(
        "# Component reflection audit\n\nWritten by `muster-audit` from the reflection file. Do not edit it.\n",
    );
    let (components, values): (Vec<&Block>, Vec<&Block>) =
        found.blocks.iter().partition(|block| !block.item.has("value"));
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let totals = [
        ("Components with a `reflect_type!` block", components.len()),
        ("Lines in `register_components!`", found.lines.len()),
        ("`value` types, which need no line", values.len()),
        ("Errors", errors),
        ("Warnings", findings.len() - errors),
    ];
    table(
        &mut out,
        "Totals",
        &["What", "Count"],
        totals.map(|(what, count)| vec![what.into(), count.to_string()]),
    );
    if !findings.is_empty() {
        let level = |finding: &Finding| if finding.is_error() { "error" } else { "warning" };
        table(
            &mut out,
            "Findings",
            &["Level", "Finding"],
            findings.iter().map(|f| vec![level(f).into(), code(f.message())]),
        );
    }

    let group_of = |block: &Block| {
        found
            .lines_of(block)
            .next()
            .map_or(UNGROUPED.into(), |line| found.groups[line.group].path.join("/"))
    };
    table(
        &mut out,
        "Parity by category",
        &["Group", "Category", "Blocks", "Lines", "Parity"],
        parity(found, &components, &group_of),
    );

    let describe = |block: &&Block| {
        let version = block.item.values("version").next().unwrap_or("1");
        vec![title(block), code(&group_of(block)), code(version), members(&block.item)]
    };
    table(
        &mut out,
        "Components",
        &["Component", "Group", "Version", "Fields"],
        components.iter().map(describe),
    );
    table(
        &mut out,
        "Value types",
        &["Type", "Fields or variants"],
        values.iter().map(|block| vec![title(block), members(&block.item)]),
    );

    let listing = |wanted: fn(&Item) -> bool| {
        found.blocks.iter().filter_map(move |block| {
            let names = select(&block.item, "", wanted);
            (!names.is_empty()).then(|| vec![code(&block.item.name), names.join(", ")])
        })
    };
    table(
        &mut out,
        "Replicated fields",
        &["Type", "Fields"],
        listing(|item| item.has("replicated")),
    );
    table(&mut out, "Fields that are not saved", &["Type", "Fields"], listing(is_unsaved));
    table(&mut out, "Skipped fields", &["Type", "Fields"], listing(|item| item.has("skip")));
    let open = found.blocks.iter().filter(|block| block.item.open);
    table(
        &mut out,
        "Blocks that end in `..`, and so may leave members out",
        &["Type"],
        open.map(|block| vec![title(block)]),
    );
    table(&mut out, "Methods", &["Type", "Methods"], listing(|item| item.kind == "method"));
    out
}

fn parity(
    found: &Declarations,
    components: &[&Block],
    group_of: &dyn Fn(&Block) -> String,
) -> Vec<Vec<String>> {
    let mut names: Vec<String> = Vec::new();
    for name in found
        .groups
        .iter()
        .map(|group| group.path.join("/"))
        .chain(components.iter().map(|block| group_of(block)))
    {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let row = |name: &String| {
        let blocks: Vec<_> = components.iter().filter(|block| group_of(block) == *name).collect();
        let lines: Vec<_> = found
            .lines
            .iter()
            .filter(|line| found.groups[line.group].path.join("/") == *name)
            .collect();
        let mut categories: Vec<_> = blocks
            .iter()
            .filter_map(|block| block.item.values("category").next().or(block.section.as_deref()))
            .map(code)
            .collect();
        categories.sort();
        categories.dedup();
        let paired = name != UNGROUPED
            && lines.iter().all(|line| {
                line.blocks.iter().any(|&block| !found.blocks[block].item.has("value"))
            });
        vec![
            code(name),
            categories.join(", "),
            blocks.len().to_string(),
            lines.len().to_string(),
            if paired { "ok" } else { "**broken**" }.into(),
        ]
    };
    names.iter().map(row).collect()
}

fn is_unsaved(item: &Item) -> bool {
    item.values("serialized").any(|value| value == "false")
        || item.kind == "property" && !item.has("set")
}

fn select(owner: &Item, prefix: &str, wanted: fn(&Item) -> bool) -> Vec<String> {
    let each = |item: &Item| {
        let own = wanted(item).then(|| code(&format!("{prefix}{}", item.name)));
        own.into_iter().chain(select(item, &format!("{}.", item.name), wanted))
    };
    owner.members.iter().flat_map(each).collect()
}

fn title(block: &Block) -> String {
    let foreign =
        if block.ty == block.item.name { String::new() } else { format!(" as {}", block.ty) };
    code(&format!("{}{}{foreign}", block.item.cfg.attribute(), block.item.name))
}

fn members(owner: &Item) -> String {
    let shown = owner.members.iter().filter(|item| {
        matches!(&*item.kind, "field" | "property" | "variant") && !item.has("skip")
    });
    let describe = |item: &Item| match members(item) {
        _ if item.has("base") => format!("{} (base)", code(&item.name)),
        inner if inner.is_empty() => code(&item.name),
        inner => format!("{} ({inner})", code(&item.name)),
    };
    shown.map(describe).collect::<Vec<_>>().join(", ")
}

/// Text from the file as a code span, so that nothing in it is taken for Markdown.
fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'").replace('|', "\\|").replace(char::is_control, " "))
}

fn table(
    out: &mut String,
    title: &str,
    columns: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
) {
    let rows: Vec<_> = rows.into_iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    let _ = match rows.is_empty() {
        true => write!(out, "\n## {title}\n\nNone.\n"),
        false => write!(
            out,
            "\n## {title}\n\n| {} |\n|{}\n{}",
            columns.join(" | "),
            "---|".repeat(columns.len()),
            rows.concat()
        ),
    };
}
