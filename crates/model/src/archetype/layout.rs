//! [`Layout`]: the tree of an archetype's entities, and which definitions have a say about each.

use super::definition::{Definition, Spec};
use foldhash::{HashMap, HashSet};
use muster_syntax::{Code, Diagnostic, Help, Limit, Location, Span, hint};

/// Aliases at several depths multiply, so an entity answers to only so many earlier paths.
const MOST_OLD_PATHS: usize = 64;

/// Where the definitions that one depends on come from. They are given by numbers of its choosing.
pub(super) trait Ancestry<'a> {
    fn parent(&self, heir: &Definition, key: &str) -> Option<(usize, &'a Definition)>;
    fn patches(&self, target: usize) -> Vec<&'a Definition>;
}

/// One definition's say about an entity.
#[derive(Clone, Copy)]
pub(super) struct Voice<'a> {
    pub spec: &'a Spec,
    pub from: &'a Definition,
    /// The entity that this definition's `Root` is.
    pub root: usize,
}

/// The voices that name one child, as far as they have been gone through.
#[derive(Default)]
pub(super) struct Child<'a> {
    pub name: &'a str,
    pub aliases: Vec<&'a str>,
    /// Those since it was last removed. The first has brought it.
    pub voices: Vec<Voice<'a>>,
    /// Each place that has its name: under `children`, or under `remove_children`.
    pub named_at: Vec<(&'a Definition, Span)>,
}

pub(super) struct Member<'a> {
    pub path: String,
    /// Its paths by the aliases of itself and its parents.
    pub old_paths: Vec<String>,
    pub parent: Option<usize>,
    /// In the order in which they apply.
    pub voices: Vec<Voice<'a>>,
    /// The root's has no name.
    pub child: Child<'a>,
}

#[derive(Default)]
pub(super) struct Layout<'a> {
    /// Depth first.
    pub members: Vec<Member<'a>>,
    /// By their paths, and by their earlier ones.
    pub places: HashMap<String, usize>,
    /// The children that were removed.
    pub removed: Vec<Child<'a>>,
    pub problems: Vec<Diagnostic>,
}

impl<'a> Layout<'a> {
    /// The definition and its ancestors have no errors, no cycle, and a bounded depth.
    pub fn of((index, own): (usize, &'a Definition), ancestry: &dyn Ancestry<'a>) -> Self {
        let voices = [own].into_iter().chain(ancestry.patches(index)).map(|from| Voice {
            spec: &from.spec,
            from,
            root: 0,
        });
        let (mut layout, mut pending) =
            (Self::default(), vec![(None, Child { voices: voices.collect(), ..Child::default() })]);
        // Long names and many ancestors multiply too. No real entity comes near a kibibyte of those.
        let (most, mut weight) = (Limit::Entities.get(), 0);
        while let Some((parent, child)) = pending.pop() {
            let index = layout.members.len();
            if index + pending.len() >= most || weight / 1024 > most.max(10_000) {
                let what = match index + pending.len() >= most {
                    true => format!("more than {most} entities"),
                    false => "too many entities for the length of their names and ancestry".into(),
                };
                let message =
                    format!("`{}` has {what}, counting its children's children", own.name);
                let help = Limit::Entities.help("place fewer children, or spawn them from code");
                layout.problems.push(
                    Diagnostic::new(Code::Limit, message)
                        .at(own.locate(own.name_span))
                        .with_help(help),
                );
                layout.members.truncate(1);
                break;
            }
            let (mut voices, mut applied) = (Vec::new(), HashSet::default());
            child
                .voices
                .iter()
                .for_each(|&voice| linearise(voice, index, ancestry, &mut applied, &mut voices));
            let children = layout.children(&voices).into_iter().rev();
            let (path, old_paths) = layout.paths_of(parent, &child);
            weight += voices.len() * size_of::<Voice<'_>>() + path.len() * (1 + old_paths.len());
            pending.extend(children.map(|child| (Some(index), child)));
            layout.places.insert(path.clone(), index);
            old_paths.iter().for_each(|old| _ = layout.places.entry(old.clone()).or_insert(index));
            layout.members.push(Member { path, old_paths, parent, voices, child });
        }
        layout
    }

    fn paths_of(&self, parent: Option<usize>, child: &Child<'_>) -> (String, Vec<String>) {
        let Some(parent) = parent.map(|parent| &self.members[parent]) else {
            return Default::default();
        };
        let mut paths = [&parent.path].into_iter().chain(&parent.old_paths).flat_map(|above| {
            let names = [&child.name].into_iter().chain(&child.aliases);
            names.map(
                move |name| {
                    if above.is_empty() { (*name).into() } else { format!("{above}/{name}") }
                },
            )
        });
        (paths.next().unwrap_or_default(), paths.take(MOST_OLD_PATHS).collect())
    }

    /// Children merge by name, and keep the order in which they first appear.
    fn children(&mut self, voices: &[Voice<'a>]) -> Vec<Child<'a>> {
        // `places` has the names and aliases of the removed ones too, which have no voices.
        let (mut children, mut places) =
            (Vec::<Child<'a>>::new(), HashMap::<&str, usize>::default());
        for voice in voices {
            for (name, span) in &voice.spec.remove_children {
                let Some(child) = places.get(&**name).map(|&place| &mut children[place]) else {
                    let help = hint(name, &Vec::from_iter(children.iter().map(|child| child.name)));
                    self.problems.push(nothing_to_remove(
                        voice.from.locate(*span),
                        &format!("child `{name}`"),
                        help.unwrap_or("delete it".into()),
                    ));
                    continue;
                };
                self.note_name(child, name, (voice.from, *span));
                child.voices.clear();
            }
            for (name, spec) in &voice.spec.children {
                let place = match places.get(&**name) {
                    Some(&place) if !children[place].voices.is_empty() => place,
                    // One that is added again goes to the end.
                    earlier => {
                        let child = earlier.map_or_else(
                            || Child { name, ..Child::default() },
                            |&place| std::mem::take(&mut children[place]),
                        );
                        places.extend(
                            [&child.name]
                                .into_iter()
                                .chain(&child.aliases)
                                .map(|&known| (known, children.len())),
                        );
                        children.push(child);
                        children.len() - 1
                    }
                };
                self.note_name(&mut children[place], name, (voice.from, spec.name_span));
                children[place].voices.push(Voice { spec, ..*voice });
            }
            // Only now, as a real name wins over an alias.
            for (name, spec) in &voice.spec.children {
                let place = places[&**name];
                for alias in &spec.aliases {
                    if !places.contains_key(&**alias) {
                        places.insert(alias, place);
                        children[place].aliases.push(alias);
                    }
                }
            }
        }
        self.removed.extend(children.extract_if(.., |child| child.voices.is_empty()));
        children
    }

    fn note_name(
        &mut self,
        child: &mut Child<'a>,
        typed: &str,
        (from, span): (&'a Definition, Span),
    ) {
        child.named_at.push((from, span));
        if typed != child.name {
            let help = Help::correcting(
                typed,
                child.name,
                format!("write `{}`; `muster check --fix` does", child.name),
            );
            let warning = Diagnostic::new(
                Code::OldName,
                format!("`{typed}` is an old name of the child `{}`", child.name),
            );
            self.problems.push(warning.into_warning().at(from.locate(span)).with_hint(help));
        }
    }
}

/// Each ancestor once, before its descendants: so in a diamond the shared base never undoes a branch. Its patches
/// come straight after it.
fn linearise<'a>(
    voice: Voice<'a>,
    entity: usize,
    ancestry: &dyn Ancestry<'a>,
    applied: &mut HashSet<usize>,
    voices: &mut Vec<Voice<'a>>,
) {
    for (key, _) in &voice.spec.extends {
        if let Some((index, parent)) = ancestry.parent(voice.from, key)
            && applied.insert(index)
        {
            for from in [parent].into_iter().chain(ancestry.patches(index)) {
                linearise(
                    Voice { spec: &from.spec, from, root: entity },
                    entity,
                    ancestry,
                    applied,
                    voices,
                );
            }
        }
    }
    voices.push(voice);
}

pub(super) fn nothing_to_remove(at: Location, what: &str, help: Help) -> Diagnostic {
    Diagnostic::new(Code::NoEffect, format!("no parent has the {what}, so nothing is removed"))
        .into_warning()
        .at(at)
        .with_hint(help)
}
