//! `--fix`: bringing the blocks and the list in line with the types.

use super::{Writing, blocks::Owner, place::Home, text::MARK};
use crate::{
    model::{Block, Item},
    source::{
        definition::{Field, Variant},
        resolve::Ty,
    },
};

fn members<'i>(item: &'i Item, kind: &'i str) -> impl DoubleEndedIterator<Item = &'i Item> + Clone {
    item.members.iter().filter(move |member| member.kind == kind)
}

fn plain(name: &str) -> &str {
    name.trim_start_matches("r#")
}

impl Writing<'_> {
    pub(super) fn fix(&mut self) {
        let found = self.found;
        for block in &found.blocks {
            self.follow_type(block);
            if !block.item.has("value") && block.lines.is_empty() {
                self.add_line_of(block);
            }
        }
        for line in found.lines.iter().filter(|line| line.blocks.is_empty()) {
            match self.planner.source.resolve_text(&line.ty) {
                Some(ty @ Ty::Defined(id, _)) => {
                    self.listed.push(id);
                    self.planner.components.push(ty.clone());
                    self.add_component(&ty, &Home::Group(line.group));
                }
                _ => self.rewrite.problems.push(format!(
                    "`{}` is in the list, but its definition was not found",
                    line.ty
                )),
            }
        }
    }

    /// The group that the block's section or category names, or else that of its module.
    pub(super) fn home_of_block(&mut self, block: &Block) -> Home {
        let title = block.section.as_deref().or(block.item.values("category").next());
        match (self.found.lines_of(block).next(), title.map(|title| self.placer.home_called(title)))
        {
            (Some(line), _) => Home::Group(line.group),
            (None, Some(home @ Home::Group(_))) => home,
            (None, Some(Home::New(name)))
                if block.section.is_some() && name.starts_with(char::is_alphabetic) =>
            {
                Home::New(name)
            }
            _ if let Some(Ty::Defined(id, _)) = self.planner.source.resolve_text(&block.ty) => {
                self.placer.home_of(&mut self.planner.source, id)
            }
            _ => self.placer.home_called("all"),
        }
    }

    pub(super) fn add_line_of(&mut self, block: &Block) {
        let home = self.home_of_block(block);
        self.placer.add_line(&home, &block.item.cfg, &block.ty);
        self.rewrite.notes.push(format!("listed `{}`", block.ty));
    }

    /// Gives a component's block `no_default`, if its type needs that.
    pub(super) fn follow_default(&mut self, block: &Block, id: usize) {
        let source = &mut self.planner.source;
        if source.crate_of(id) == 0
            && !block.item.has("no_default")
            && !source.implements(id, "Default")
        {
            let end = block.item.body.map_or(block.item.close, |[open, _]| open);
            let before = self.edits.text[..self.edits.offset(end)].trim_end().trim_end_matches(',');
            self.edits.insert(before.len(), ", no_default");
            self.rewrite.notes.push(format!("marked `{}` as `no_default`", block.item.name));
        }
    }

    fn follow_type(&mut self, block: &Block) {
        let (item, planner) = (&block.item, &mut self.planner);
        let Some(ref ty @ Ty::Defined(id, ref arguments)) = planner.source.resolve_text(&block.ty)
        else {
            return;
        };
        let Ok(layout) = planner.source.layout(id) else { return };
        if ["stored_as", "serde", "flags", "mint"].iter().any(|conversion| item.has(conversion)) {
            return;
        }
        let Ok(mut owner) = planner.owner(ty, id, &layout, arguments, item.has("derive")) else {
            return;
        };
        if !item.has("value") {
            self.follow_default(block, id);
        }
        if layout.is_enum {
            self.follow_variants(&mut owner, item, &layout.variants);
        } else {
            let is_defaulted = !item.has("no_default")
                && (item.has("default") || self.planner.source.implements(id, "Default"));
            self.follow_fields(
                &mut owner,
                (item, &item.name),
                &layout.variants[0].fields,
                is_defaulted,
            );
        }
        self.rewrite
            .doubts
            .extend(owner.doubts.iter().map(|doubt| format!("`{}`: {doubt}", item.name)));
        let home = self.home_of_block(block);
        self.place_blocks(&home);
    }

    fn follow_variants(&mut self, owner: &mut Owner, item: &Item, variants: &[Variant]) {
        let names = Vec::from_iter(variants.iter().map(|variant| plain(&variant.name)));
        self.follow((item, &item.name), "variant", &names, |writing, index| {
            writing.planner.variant_lines(owner, &variants[index])
        });
        for line in members(item, "variant") {
            if let Some(variant) = variants.iter().find(|variant| plain(&variant.name) == line.name)
            {
                self.follow_fields(
                    owner,
                    (line, &format!("{}::{}", item.name, line.name)),
                    &variant.fields,
                    false,
                );
            }
        }
    }

    fn follow_fields(
        &mut self,
        owner: &mut Owner,
        item: (&Item, &str),
        fields: &[Field],
        is_defaulted: bool,
    ) {
        let names = Vec::from_iter(fields.iter().map(|field| plain(&field.name)));
        self.follow(item, "field", &names, |writing, index| {
            let source = &writing.planner.source;
            match source.is_visible(fields[index].visibility, source.home) {
                true => writing.planner.field_lines(owner, &fields[index], is_defaulted),
                false => Err("it is private; make it `pub(crate)`".into()),
            }
        });
    }

    /// Makes the item's members of one kind those with these `names`. `lines_of` writes one that is new.
    fn follow(
        &mut self,
        (item, path): (&Item, &str),
        kind: &str,
        names: &[&str],
        mut lines_of: impl FnMut(&mut Self, usize) -> Result<Vec<String>, String>,
    ) {
        // Whether its data goes or moves is for a person to say, and the schema's guard asks them.
        for gone in members(item, kind).filter(|member| !names.contains(&&*member.name)) {
            self.edits.remove(gone);
            self.rewrite
                .notes
                .push(format!("removed the line of the {kind} `{path}.{}`", gone.name));
            let way = if kind == "field" {
                format!("`removed = \"{}\"` to its block", gone.name)
            } else {
                "a migration".into()
            };
            let doubt = format!(
                "`{path}`: stored files may have `{0}`; if it was renamed, add `alias = \"{0}\"` to its new line, and otherwise {way}",
                gone.name
            );
            self.rewrite.doubts.extend((!gone.has("skip")).then_some(doubt));
            let had = self.attributes_of(gone);
            if !had.is_empty() {
                self.rewrite.doubts.push(format!(
                    "`{path}`: the removed line of `{}` had {}; if the {kind} was renamed, carry that over to its new line",
                    gone.name,
                    had.join(" and ")
                ));
            }
        }
        // A block that ends in `..` leaves out what it likes.
        let (mut earlier, mut new) = (None, Vec::new());
        for (index, name) in names.iter().enumerate().filter(|_| !item.open) {
            if let Some(line) = members(item, kind).rfind(|member| member.name == *name) {
                self.add_members(item, earlier.replace(line), std::mem::take(&mut new));
                continue;
            }
            match lines_of(self, index) {
                Ok(lines) => {
                    new.extend(lines);
                    self.rewrite.notes.push(format!("added the {kind} `{path}.{name}`"));
                }
                Err(why) => {
                    let mark = format!("{MARK} `{name}` has no line, as {why}");
                    new.extend((!self.edits.text.contains(&mark)).then_some(mark));
                    self.rewrite
                        .problems
                        .push(format!("the {kind} `{path}.{name}` was not added: {why}"));
                }
            }
        }
        self.add_members(item, earlier, new);
    }

    /// All that a line says besides its name, quoted: its doc comment, its attributes, and those of its members.
    fn attributes_of(&self, item: &Item) -> Vec<String> {
        let before = &self.edits.text[self.edits.offset(item.start)..self.edits.offset(item.at)];
        let docs = before.lines().filter_map(|line| line.trim().strip_prefix("///"));
        let docs = Vec::from_iter(docs.flat_map(str::split_whitespace)).join(" ");
        let mut all = Vec::new();
        all.extend((!item.written.is_empty()).then(|| format!("`{}`", item.written.join(", "))));
        all.extend((!docs.is_empty()).then(|| format!("`/// {docs}`")));
        for member in &item.members {
            let inner = self.attributes_of(member).into_iter();
            all.extend(inner.map(|quoted| format!("{quoted} on `{}`", member.name)));
        }
        all
    }

    fn add_members(&mut self, owner: &Item, earlier: Option<&Item>, lines: Vec<String>) {
        if !lines.is_empty() {
            self.edits.add_members(owner, earlier, lines);
        }
    }
}
