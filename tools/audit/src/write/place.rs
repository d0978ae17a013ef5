//! Where new blocks and lines go: beside those of the same module, or else in a section and a group that
//! are named after it.

use super::{
    blocks::{NewBlock, Planner},
    text::{Edits, indented},
};
use crate::{
    cfg::Cfg,
    model::{Block, Declarations},
    source::{ModuleId, Source, TypeId, resolve::Ty},
};
use proc_macro2::TokenStream;

#[derive(Clone, PartialEq)]
pub enum Home {
    /// A group of the list, by its place.
    Group(usize),
    /// One that is not there yet, by its name.
    New(String),
}

/// What goes into one group and its section.
struct Addition {
    home: Home,
    blocks: Vec<String>,
    lines: Vec<String>,
}

pub struct Placer<'f> {
    found: &'f Declarations,
    additions: Vec<Addition>,
}

impl<'f> Placer<'f> {
    pub fn new(found: &'f Declarations) -> Self {
        Self { found, additions: Vec::new() }
    }

    /// The group of the last listed type from the same module, or else one with that module's name.
    pub fn home_of(&self, source: &mut Source, ty: TypeId) -> Home {
        let module = source.shown_in(ty);
        let module_of = |source: &mut Source, text: &str| -> Option<ModuleId> {
            let Ty::Defined(other, _) = source.resolve_text(text)? else { return None };
            Some(source.shown_in(other))
        };
        if let Some(line) =
            self.found.lines.iter().rfind(|line| module_of(source, &line.ty) == Some(module))
        {
            return Home::Group(line.group);
        }
        let name = match source.modules[module].parent {
            Some(_) if source.crate_of(ty) == 0 => &source.modules[module].name,
            _ => "all",
        };
        self.home_called(name)
    }

    pub fn home_called(&self, title: &str) -> Home {
        let words =
            title.split(|c: char| !c.is_alphanumeric() && c != '#').filter(|word| !word.is_empty());
        let new = || Home::New(Vec::from_iter(words).join("_").to_lowercase());
        self.found
            .groups
            .iter()
            .position(|group| group.is_called(title))
            .map_or_else(new, Home::Group)
    }

    fn at(&mut self, home: &Home) -> &mut Addition {
        let index =
            self.additions.iter().position(|known| known.home == *home).unwrap_or_else(|| {
                self.additions.push(Addition {
                    home: home.clone(),
                    blocks: Vec::new(),
                    lines: Vec::new(),
                });
                self.additions.len() - 1
            });
        &mut self.additions[index]
    }

    pub fn add_line(&mut self, home: &Home, cfg: &Cfg, ty: &str) {
        self.at(home).lines.push(format!("{}{ty},", cfg.attribute()));
    }

    /// Adds text among the blocks, after an empty line.
    pub fn add_text(&mut self, home: &Home, lines: Vec<String>) {
        self.at(home).blocks.extend([String::new()].into_iter().chain(lines));
    }

    /// Places the blocks that have been planned. A value goes with the component after it, or else to `home`.
    /// The types in `listed` have their line already.
    pub fn add_blocks(
        &mut self,
        planner: &mut Planner,
        home: &Home,
        listed: &[TypeId],
    ) -> Vec<NewBlock> {
        let mut blocks = std::mem::take(&mut planner.blocks);
        for group in blocks.chunk_by_mut(|block, _| !block.is_component) {
            let last = group.last().filter(|last| last.is_component && !listed.contains(&last.ty));
            let home = last
                .map_or_else(|| home.clone(), |last| self.home_of(&mut planner.source, last.ty));
            for block in group {
                if block.is_component {
                    let category = self
                        .last_block_of(&home)
                        .and_then(|other| other.item.values("category").next());
                    block
                        .attributes
                        .extend(category.map(|category| format!("category = {category:?}")));
                }
                if block.is_component && !listed.contains(&block.ty) {
                    self.add_line(&home, &block.cfg, &block.path);
                }
                self.add_text(&home, block.text());
            }
        }
        blocks
    }

    fn last_block_of(&self, home: &Home) -> Option<&'f Block> {
        let found = self.found;
        found
            .blocks
            .iter()
            .rfind(|block| found.lines_of(block).any(|line| Home::Group(line.group) == *home))
    }

    pub fn write(self, edits: &mut Edits<'_>) {
        let (found, mut groups) = (self.found, Vec::new());
        let (mut at_the_end, text) = (Vec::new(), edits.text);
        for Addition { home, blocks, lines } in &self.additions {
            let name = match home {
                Home::Group(index) => {
                    let items = Vec::from_iter(lines.iter().map(|line| vec![line.clone()]));
                    if !items.is_empty() {
                        let close = edits.offset(found.groups[*index].close);
                        edits.append((end_of_code(text, close), close), &items);
                    }
                    found.groups[*index].path.join(" ")
                }
                Home::New(name) => {
                    let group = [format!("{name}: [")]
                        .into_iter()
                        .chain(indented(lines.clone()))
                        .chain(["],".into()]);
                    groups.extend((!lines.is_empty()).then(|| Vec::from_iter(group)));
                    name.replace("r#", "")
                }
            };
            match self.last_block_of(home) {
                _ if blocks.is_empty() => {}
                Some(last) => edits.add_lines(
                    edits.end_of(&last.item),
                    edits.indent(edits.offset(last.item.start)),
                    blocks,
                ),
                None => {
                    let title = String::from_iter(
                        name.chars()
                            .take(1)
                            .flat_map(char::to_uppercase)
                            .chain(name.chars().skip(1)),
                    );
                    at_the_end
                        .extend([String::new(), format!("// --- {} ---", title.replace('_', " "))]);
                    at_the_end.extend_from_slice(&blocks[1..]);
                }
            }
        }
        let Some([start, close]) = found.list else { return };
        let close = edits.offset(close);
        if !groups.is_empty() {
            edits.append((end_of_code(text, close), close), &groups);
        }
        // After the last block; with none, before the list and the comments that it has.
        let mut before_list = text[..edits.offset(start)].trim_end().len();
        while text[edits.line_start(before_list)..before_list].trim_start().starts_with("//")
            && before_list > 0
        {
            before_list = text[..edits.line_start(before_list)].trim_end().len();
        }
        let last = found
            .blocks
            .last()
            .map(|last| (edits.end_of(&last.item), edits.indent(edits.offset(last.item.start))));
        let (at, indent) = last.unwrap_or((before_list, ""));
        if at == 0 && !at_the_end.is_empty() {
            edits.insert(0, at_the_end[1..].join("\n") + "\n\n");
        } else {
            edits.add_lines(at, indent, &at_the_end);
        }
    }
}

/// Where the code inside a pair of brackets ends, before any comment. `close` is at the second of them.
pub fn end_of_code(text: &str, close: usize) -> usize {
    fn search(tokens: TokenStream, close: usize) -> Option<usize> {
        tokens.into_iter().find_map(|token| match token {
            proc_macro2::TokenTree::Group(group)
                if group.span_close().byte_range().start == close =>
            {
                Some(
                    group
                        .stream()
                        .into_iter()
                        .last()
                        .map_or(group.span_open(), |last| last.span())
                        .byte_range()
                        .end,
                )
            }
            proc_macro2::TokenTree::Group(group) => search(group.stream(), close),
            _ => None,
        })
    }
    text.parse().ok().and_then(|tokens| search(tokens, close)).unwrap_or(close)
}
