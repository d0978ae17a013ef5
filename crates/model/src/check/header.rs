//! Reading the fixed keys of a file format, such as an archetype's `name` and `extends`.

use super::{Checker, Within};
use muster_core::__private::closest;
use muster_syntax::{Code, Group, Help, Kind, Node, Span, hint};

impl Checker<'_, '_> {
    /// The group that a node must be.
    pub fn section<'n>(
        &mut self,
        node: &'n Node<'n>,
        name: &str,
        example: &str,
    ) -> Option<&'n Group<'n>> {
        node.group().or_else(|| {
            self.expected(node, Within { name, ..Within::default() }, &format!("`{example}`"))
        })
    }

    /// The values of `keys` in a group. Any other key is an error.
    pub fn header<'n, const N: usize>(
        &mut self,
        group: &'n Group<'n>,
        owner: &str,
        keys: [&str; N],
    ) -> [Option<&'n Node<'n>>; N] {
        let mut found: [Option<(Span, &Node<'_>)>; N] = [None; N];
        for item in &group.items {
            let Some((key, typed)) = self.key_of(item, "key") else { continue };
            let index = keys.iter().position(|known| *known == typed);
            match index.or_else(|| {
                self.by_other_name(key, typed, keys.iter().map(|known| (*known, &[][..])))
            }) {
                Some(index) => match found[index] {
                    Some((first, _)) => {
                        self.reporter.twice(key.span, first, format_args!("`{}`", keys[index]))
                    }
                    None => found[index] = Some((key.span, &item.value)),
                },
                None if !self.reporter.has_room(true) => {
                    _ = self.reporter.error(Code::UnknownKey, key.span, "")
                }
                None => {
                    let help = match closest(typed, keys) {
                        None if self.schema.find(typed).is_some()
                            && keys.contains(&"components") =>
                        {
                            Some("a component goes inside `components: { … }`; is there a `}` too many above?".into())
                        }
                        None if ["parent", "parents", "base", "inherits"].contains(&typed)
                            && keys.contains(&"extends") =>
                        {
                            Some(Help::did_you_mean(typed, "extends"))
                        }
                        _ => hint(typed, &keys),
                    };
                    self.reporter
                        .error(Code::UnknownKey, key.span, format!("{owner} has no key `{typed}`"))
                        .set_help(help.unwrap_or_default());
                }
            }
        }
        found.map(|found| Some(found?.1))
    }

    /// A name, in quotes or not.
    pub fn name(&mut self, node: &Node<'_>, key: &str) -> Option<String> {
        match (node.name(), &node.kind) {
            (Some(name), Kind::Text(..)) => Some(name.into()),
            (Some(name), _) if !node.is_none() => {
                self.respell(node, &format!("{name:?}"));
                Some(name.into())
            }
            _ => self.expected(
                node,
                Within { name: key, ..Within::default() },
                "a name in double quotes",
            ),
        }
    }

    /// A list of different names, or just one.
    pub fn names(&mut self, node: Option<&Node<'_>>, key: &str) -> Vec<(String, Span)> {
        let mut names: Vec<(String, Span)> = Vec::new();
        let nodes = match node.map(|node| (node, node.group())) {
            None => Vec::new(),
            Some((_, Some(group))) if group.name.is_none() && !group.is_keyed() => {
                group.items.iter().map(|item| &item.value).collect()
            }
            Some((node, _)) => {
                node.name().inspect(|name| self.respell(node, &format!("[{name:?}]")));
                vec![node]
            }
        };
        for node in nodes {
            let Some(name) = self.name(node, key) else { continue };
            match names.iter().find(|first| first.0 == name) {
                Some(first) => self.reporter.twice(node.span, first.1, format_args!("`{name}`")),
                None => names.push((name, node.span)),
            }
        }
        names
    }
}
