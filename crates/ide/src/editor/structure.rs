//! Editing what an archetype extends, and which children it has.

use super::ArchetypeEditor;
use muster_core::Value;
use muster_model::is_called;
use muster_syntax::{
    Code, Diagnostic, Diagnostics, Dialect, Form, Item, Layout, Node, Span, append_item,
    delete_item,
};

/// The keys that lead to a child, and then to one of its own keys.
fn keys_to(path: &str, last: &[&str]) -> Vec<String> {
    let children =
        path.split('/').filter(|name| !name.is_empty()).flat_map(|name| ["children", name]);
    children.chain(last.iter().copied()).map(String::from).collect()
}

/// The innermost node on the way, and the item at the end; or else how many of the keys are there.
fn find<'n>(tree: &'n Node<'n>, keys: &[String]) -> (&'n Node<'n>, Result<&'n Item<'n>, usize>) {
    let mut node = tree;
    for (depth, key) in keys.iter().enumerate() {
        // Every other key is a child's name.
        let is_it =
            |typed: &str| if depth % 2 == 1 { typed == key } else { is_called(key, &[], typed) };
        match node
            .group()
            .and_then(|group| group.items.iter().find(|item| item.name().is_some_and(is_it)))
        {
            Some(item) if depth + 1 == keys.len() => return (node, Ok(item)),
            Some(item) => node = &item.value,
            None => return (node, Err(depth)),
        }
    }
    (node, Err(0))
}

fn indented(text: &str, indent: &str) -> String {
    text.replace('\n', &format!("\n{indent}"))
}

impl ArchetypeEditor<'_> {
    fn refusal(&self, code: Code, message: String, help: &str) -> Diagnostics {
        Diagnostic::of_file(code, &self.source().path, message).with_help(help).into()
    }

    /// Gives the keys a value, which may have several lines, in place of any that they have.
    fn put(&mut self, keys: &[String], value: &str) {
        let (tree, file) = (self.tree(), self.source());
        let (node, present) = match find(&tree, keys) {
            (_, Ok(item)) => return self.now = self.with(vec![(item.value.span, value.into())]),
            (node, Err(present)) => (node, present),
        };
        let mut entry = value.to_owned();
        for (depth, key) in keys.iter().enumerate().skip(present).rev() {
            if depth + 1 < keys.len() {
                let [open, close] = if depth % 2 == 1 { ['(', ')'] } else { ['{', '}'] };
                entry = format!("{open}\n    {},\n{close}", indented(&entry, "    "));
            }
            entry = if depth % 2 == 1 {
                format!("{}: {entry}", Value::from(&**key))
            } else {
                format!("{key}: {entry}")
            };
        }
        let indent_of =
            |line: &str| line[..line.len() - line.trim_start_matches([' ', '\t']).len()].to_owned();
        let fitted = |(span, text): (Span, String)| {
            let line = file.line_at(span.start).1;
            let indent = indent_of(if line.start == span.start { &text } else { file.slice(line) });
            (
                span,
                text.replacen(&entry, &indented(&entry, &indent).replace('\n', file.line_end()), 1),
            )
        };
        self.now = self.with(append_item(file, node, &entry).into_iter().map(fitted).collect());
    }

    /// `false` if the text does not have it.
    fn delete(&mut self, keys: &[String]) -> bool {
        let tree = self.tree();
        let Ok(item) = find(&tree, keys).1 else { return false };
        self.now = self.with(delete_item(self.source(), item, Dialect::Ron));
        true
    }

    /// Sets `extends`, `category` or `abstract`, or with no value takes it out.
    pub fn set_key(&mut self, key: &str, value: Option<&Value>) {
        let (keys, tree, file) = ([key.to_owned()], self.tree(), self.source());
        let content = tree.group().into_iter().flat_map(|group| &group.items).find(|item| {
            item.name().is_some_and(|name| {
                ["components", "fields", "children"].iter().any(|key| is_called(key, &[], name))
            })
        });
        match (value, find(&tree, &keys).1, content) {
            (None, ..) => _ = self.delete(&keys),
            // A new key goes above the components, where people look for it.
            (Some(value), Err(_), Some(content)) => {
                let (start, line) = (content.span().start, file.line_at(content.span().start).1);
                let before = file.slice(Span { end: start, ..line });
                let gap = if before.trim().is_empty() {
                    [file.line_end(), before].concat()
                } else {
                    " ".into()
                };
                self.now = self.with(vec![(Span::at(start), format!("{key}: {value},{gap}"))]);
            }
            (Some(value), ..) => self.put(&keys, &value.to_string()),
        }
    }

    fn has_child(&self, path: &str) -> Result<bool, Diagnostics> {
        Ok(self.now.resolve()?.entities().iter().any(|entity| entity.path == path))
    }

    /// Adds a child at a path. `lines` are its keys, each on a line of its own.
    pub fn add_child(&mut self, path: &str, lines: &str) -> Result<(), Diagnostics> {
        let name = path.rsplit('/').next().unwrap_or(path);
        if name.trim() != name || name.is_empty() || name.contains(['.', '[', '=']) {
            return Err(self.refusal(
                Code::BadName,
                format!("{name:?} cannot be the name of a child"),
                "use letters, digits and `_`",
            ));
        }
        if self.has_child(path)? {
            return Err(self.refusal(
                Code::Duplicate,
                format!("there is a child `{path}` already"),
                "choose another name",
            ));
        }
        let value = match Vec::from_iter(lines.lines())[..] {
            [only] => format!("({})", only.trim().trim_end_matches(',')),
            _ => format!("(\n{lines})"),
        };
        self.put(&keys_to(path, &[]), &value);
        Ok(())
    }

    /// The names under a parent's `remove_children`, and the keys of that list.
    fn removed_children(&self, parent: &str) -> (Vec<Value>, Vec<String>) {
        let mut names = parent.split('/').filter(|name| !name.is_empty());
        let spec = names.try_fold(&self.file().spec, |spec, name| {
            Some(&spec.children.iter().find(|child| child.0 == name)?.1)
        });
        let removed = spec
            .into_iter()
            .flat_map(|spec| &spec.remove_children)
            .map(|(name, _)| Value::from(&**name));
        (removed.collect(), keys_to(parent, &["remove_children"]))
    }

    /// Takes a child out of the text, and puts it under `remove_children` if it is inherited.
    pub fn remove_child(&mut self, path: &str) -> Result<(), Diagnostics> {
        let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
        let siblings = keys_to(parent, &["children"]);
        let is_last = find(&self.tree(), &siblings)
            .1
            .is_ok_and(|item| item.value.group().is_some_and(|all| all.items.len() == 1));
        if self.delete(&keys_to(path, &[])) && is_last {
            self.delete(&siblings);
        }
        if self.has_child(path)? {
            let (mut names, keys) = self.removed_children(parent);
            names.push(name.into());
            self.put(&keys, &Value::List(names).to_string());
        }
        Ok(())
    }

    /// Takes a child out of `remove_children`.
    pub fn restore_child(&mut self, path: &str) {
        let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (mut names, keys) = self.removed_children(parent);
        names.retain(|removed| removed.as_str() != Some(name));
        match names.is_empty() {
            true => _ = self.delete(&keys),
            false => self.put(&keys, &Value::List(names).to_string()),
        }
    }

    /// Has two children of one parent change places, each with its comments.
    pub fn swap_children(&mut self, paths: [&str; 2]) -> Result<(), Diagnostics> {
        let (parent, tree) =
            (paths[0].rsplit_once('/').map_or("", |(parent, _)| parent), self.tree());
        let swapped = find(&tree, &keys_to(parent, &["children"])).1.ok().and_then(|children| {
            let place = |path: &str| {
                children
                    .value
                    .group()?
                    .items
                    .iter()
                    .position(|item| item.name() == path.rsplit('/').next())
            };
            let mut layout =
                Layout::of(self.source().slice(children.value.span), Form::Value, Dialect::Ron)?;
            layout.pieces.swap(place(paths[0])?, place(paths[1])?);
            Some(self.with(vec![(
                children.value.span,
                layout.to_text(Dialect::Ron, self.source().line_end()),
            )]))
        });
        let is_in_order = |version: &super::Version| {
            Some(
                version.resolve().ok()?.place_of(paths[0])
                    < version.resolve().ok()?.place_of(paths[1]),
            )
        };
        self.now = swapped.filter(|new| is_in_order(new) != is_in_order(&self.now)).ok_or_else(|| {
            let message = "inherited children come first, in the order of the archetype that they are from";
            self.refusal(Code::Refused, message.into(), "change the order there")
        })?;
        Ok(())
    }
}
