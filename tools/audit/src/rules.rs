//! What the audit refuses, and what it warns of.

use crate::{
    Finding,
    cfg::{Cfg, Truth},
    comments,
    model::{Block, Declarations, Item, Line, Position},
    pairing::{same_text, without_paths},
};
use std::collections::HashMap;

/// `build` is the configuration being built; with none, all of them count.
pub fn apply(found: &Declarations, build: Option<Truth<'_>>, findings: &mut Vec<Finding>) {
    let mut rules = Rules { found, build, findings };
    if !found.damaged {
        found.blocks.iter().for_each(|block| rules.block_has_its_line(block));
        found.lines.iter().for_each(|line| rules.line_has_its_block(line));
    }
    rules.no_repeats();
    rules.values_store_something();
    rules.sections_agree();
    rules.no_stale_markers();
}

struct Rules<'a> {
    found: &'a Declarations,
    build: Option<Truth<'a>>,
    findings: &'a mut Vec<Finding>,
}

impl Rules<'_> {
    /// Reports a slip that exists whenever `when` holds.
    fn slip(&mut self, when: &Cfg, at: Position, message: impl FnOnce() -> String) {
        if self.build.map_or_else(|| when.is_possible(), |truth| when.holds(truth)) {
            self.findings.push(Finding::error(at, message()));
        } else if self.build.is_some() && when.is_possible() {
            self.findings
                .push(Finding::warning(at, format!("in another configuration, {}", message())));
        }
    }

    /// Whether both are there at once. Independent conditions, such as two features, may be meant
    /// to exclude each other, so they count only when this build has both.
    fn together(&self, a: &Cfg, b: &Cfg) -> bool {
        let implies = |a: &Cfg, b: &Cfg| a.is_possible() && !a.without([b]).is_possible();
        self.build.map_or_else(
            || implies(a, b) || implies(b, a),
            |truth| a.holds(truth) && b.holds(truth),
        )
    }

    fn block_has_its_line(&mut self, block: &Block) {
        let (found, item) = (self.found, &block.item);
        if item.has("value") {
            return;
        }
        self.slip(&item.cfg.without(found.lines_of(block).map(|line| &line.cfg)), item.at, || {
            let (name, wanted) = (&item.name, format!("{}{},", item.cfg.attribute(), block.ty));
            if let Some(line) = found.lines_of(block).next() {
                return format!("`{name}` is reflected where its line {} is switched off; make that line `{wanted}`", line.at.line);
            }
            let title = block.section.as_deref().or(item.values("category").next());
            let place = match found.groups.iter().find(|group| title.is_some_and(|title| group.is_called(title))) {
                Some(group) => format!("add `{wanted}` to the group `{}` at line {}", group.path.join("/"), group.at.line),
                None if found.has_list => format!("add `{wanted}` to a group of the list"),
                None => format!("add `register_components! {{ pub struct Components {{ all: [{wanted}] }} }}`"),
            };
            format!(
                "`{name}` has a `reflect_type!` block but no line in `register_components!`, so it could not be spawned or saved; \
                 {place}, or mark the block `value` if it only lives inside components"
            )
        });
    }

    fn line_has_its_block(&mut self, line: &Line) {
        let blocks: Vec<&Block> =
            line.blocks.iter().map(|&index| &self.found.blocks[index]).collect();
        let components = blocks.iter().filter(|block| !block.item.has("value"));
        self.slip(&line.cfg.without(components.map(|block| &block.item.cfg)), line.at, || {
            let ty = &line.ty;
            match blocks.first().map(|block| &block.item) {
                Some(item) if item.has("value") => format!(
                    "`{ty}` is in `register_components!`, but its block at line {} is a `value` type; remove this line, or `value` there",
                    item.at.line
                ),
                Some(item) => format!(
                    "`{ty}` is listed where its block at line {} is switched off; make this line `{}{ty},`",
                    item.at.line, item.cfg.attribute()
                ),
                None => {
                    let name: String = without_paths(ty).chars().filter(|c| c.is_alphanumeric() || *c == '_').collect();
                    let head = if ty.contains('<') { format!("{name} as {ty}") } else { ty.clone() };
                    format!(
                        "`{ty}` is in `register_components!` but has no `reflect_type!` block, so its fields would not be saved; \
                         add `{}reflect_type!({head}, {{ /* a reflect_field! for each field */ }});`, or remove this line",
                        line.cfg.attribute()
                    )
                }
            }
        });
    }

    fn values_store_something(&mut self) {
        let items = self.found.blocks.iter().map(|block| &block.item);
        let stores = |member: &Item| matches!(&*member.kind, "field" | "variant" | "property");
        for item in
            items.filter(|item| item.has("value") && item.open && !item.members.iter().any(stores))
        {
            let message = format!(
                "nothing of `{}` is stored, so it loads as its default; give it a `reflect_property!` with a getter and a setter",
                item.name
            );
            self.findings.push(Finding::warning(item.at, message));
        }
    }

    fn no_repeats(&mut self) {
        let found = self.found;
        let mut lines: HashMap<(&[usize], &str), Vec<&Line>> = HashMap::new();
        for line in &found.lines {
            let earlier = lines
                .entry((&line.blocks, if line.blocks.is_empty() { &line.ty } else { "" }))
                .or_default();
            if let Some(first) = earlier.iter().find(|first| self.together(&first.cfg, &line.cfg)) {
                let message = format!(
                    "`{}` is a duplicate: it is already listed at line {}; remove one of the two",
                    line.ty, first.at.line
                );
                self.findings.push(Finding::error(line.at, message));
            }
            earlier.push(line);
        }

        let mut types: HashMap<String, Vec<&Block>> = HashMap::new();
        let mut distinct = Vec::new();
        for block in &found.blocks {
            let earlier = types.entry(without_paths(&block.ty)).or_default();
            match earlier.iter().find(|first| {
                same_text(&first.ty, &block.ty) && self.together(&first.item.cfg, &block.item.cfg)
            }) {
                Some(first) => {
                    let message = format!(
                        "`{}` is a duplicate: it is already reflected at line {}; remove one of the two blocks",
                        block.ty, first.item.at.line
                    );
                    self.findings.push(Finding::error(block.item.at, message));
                }
                None => distinct.push(&block.item),
            }
            earlier.push(block);
        }
        self.unique_names(distinct, "");
    }

    /// Checks the names among `items`, then among the members of each.
    fn unique_names(&mut self, items: Vec<&Item>, owner: &str) {
        let mut seen: HashMap<(&str, &str), Vec<&Item>> = HashMap::new();
        for item in items {
            let space = if item.kind == "property" { "field" } else { &item.kind };
            for name in item.names() {
                let earlier = seen.entry((space, name)).or_default();
                if let Some(first) =
                    earlier.iter().find(|first| self.together(&first.cfg, &item.cfg))
                {
                    let message = format!(
                        "the name or alias `{name}` is used twice: by the {space} `{owner}{}` here, and by `{owner}{}` at line {}; \
                         a file could not tell them apart, so change one",
                        item.name, first.name, first.at.line
                    );
                    self.findings.push(Finding::error(item.at, message));
                }
                earlier.push(item);
            }
            if !item.members.is_empty() {
                self.unique_names(item.members.iter().collect(), &format!("{owner}{}.", item.name));
            }
        }
    }

    fn sections_agree(&mut self) {
        let found = self.found;
        for block in found.components() {
            let (Some(section), Some(line)) = (&block.section, found.lines_of(block).next()) else {
                continue;
            };
            let group = &found.groups[line.group];
            if !group.is_called(section) {
                let message = format!(
                    "`{}` is filed under the section \"{section}\", but its line {} is in the group `{}`; move one of them",
                    block.item.name,
                    line.at.line,
                    group.path.join("/")
                );
                self.findings.push(Finding::warning(block.item.at, message));
            }
        }
    }

    fn no_stale_markers(&mut self) {
        let found = self.found;
        for comment in found.comments.iter().filter(|comment| comments::is_marker(comment)) {
            let is_about = |start: Position| {
                if comment.trailing { start.line == comment.at.line } else { start == comment.next }
            };
            let heads_group = |line: &Line| {
                is_about(found.groups[line.group].at)
                    && found
                        .lines
                        .iter()
                        .all(|other| other.group != line.group || !other.blocks.is_empty())
            };
            let subject = found.blocks.iter().find(|block| {
                let complete = block.item.has("value") || !block.lines.is_empty();
                complete
                    && (is_about(block.item.start)
                        || found
                            .lines_of(block)
                            .any(|line| is_about(line.start) || heads_group(line)))
            });
            if let Some(block) = subject {
                let message = format!(
                    "the comment \"{}\" is stale: `{}` is reflected at line {}; remove the marker",
                    comment.text, block.item.name, block.item.at.line
                );
                self.findings.push(Finding::warning(comment.at, message));
            }
        }
    }
}
