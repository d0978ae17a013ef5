//! Finding every place that has the name of one child.

use super::{
    definition::Definition,
    layout::{Child, Layout},
};
use crate::patch::{Change, spelling::link_value};
use foldhash::{HashMap, HashSet};
use muster_syntax::{Location, Span};
use std::sync::Arc;

/// Where the definitions have a child's name.
#[derive(Debug, Default)]
pub struct ChildUses {
    /// Under `children` and `remove_children`.
    pub names: Vec<Location>,
    /// Those of them where it is not inherited.
    pub origins: Vec<Location>,
    pub links: Vec<ChildLink>,
    /// Each archetype that has it, with its paths there, the earlier ones too.
    pub entities: HashSet<(String, String)>,
    /// The names and aliases of the children beside it, each with an archetype that has both.
    pub siblings: HashMap<String, String>,
}

/// A `Child(…)` whose path goes to the child, or through it.
#[derive(Debug)]
pub struct ChildLink {
    pub at: Location,
    path: String,
    /// Which names of the path are the child's.
    places: HashSet<usize>,
}

impl ChildLink {
    /// Its text once the child is called `new`.
    pub fn renamed(&self, new: &str) -> String {
        let names = self
            .path
            .split('/')
            .enumerate()
            .map(|(at, name)| if self.places.contains(&at) { new } else { name });
        link_value(&Vec::from_iter(names).join("/")).to_string()
    }
}

/// A place in a file, as a key.
type Place = (usize, Span);

fn place((from, span): &(&Definition, Span)) -> Place {
    (Arc::as_ptr(&from.source) as usize, *span)
}

/// `layouts` has every archetype. Children that merge in any of them are the same child, so it may be that of two
/// parents which know nothing of each other.
pub(super) fn uses_of(start: &Child<'_>, layouts: &[(&Definition, Layout<'_>)]) -> ChildUses {
    let mut by_place = HashMap::<Place, Vec<&Child<'_>>>::default();
    for (_, layout) in layouts {
        for child in layout.members.iter().map(|member| &member.child).chain(&layout.removed) {
            child.named_at.iter().for_each(|at| by_place.entry(place(at)).or_default().push(child));
        }
    }
    let (mut uses, mut found, mut pending) =
        (ChildUses::default(), HashSet::default(), start.named_at.clone());
    while let Some(at) = pending.pop() {
        if found.insert(place(&at)) {
            uses.names.push(at.0.locate(at.1));
            let children = by_place.get(&place(&at)).map_or(&[][..], Vec::as_slice);
            let is_first = |child: &&Child<'_>| {
                !child.voices.is_empty() && place(&child.named_at[0]) == place(&at)
            };
            uses.origins.extend(children.iter().any(is_first).then(|| at.0.locate(at.1)));
            pending.extend(children.iter().flat_map(|child| &child.named_at));
        }
    }
    let mut links = HashMap::default();
    for (owner, layout) in layouts {
        let is_it = |index: usize| {
            layout.members[index]
                .child
                .named_at
                .first()
                .is_some_and(|at| found.contains(&place(at)))
        };
        let own = Vec::from_iter((0..layout.members.len()).filter(|&index| is_it(index)));
        for member in own.iter().map(|&index| &layout.members[index]) {
            uses.entities.extend(
                [&member.path]
                    .into_iter()
                    .chain(&member.old_paths)
                    .map(|path| (owner.name.clone(), path.clone())),
            );
        }
        let parents = HashSet::from_iter(own.iter().map(|&index| layout.members[index].parent));
        let siblings = (0..layout.members.len())
            .filter(|&index| !is_it(index) && parents.contains(&layout.members[index].parent));
        for child in siblings.map(|index| &layout.members[index].child) {
            [&child.name].into_iter().chain(&child.aliases).for_each(|&name| {
                _ = uses.siblings.entry(name.into()).or_insert_with(|| owner.name.clone())
            });
        }
        for voice in
            layout.members.iter().filter(|_| !own.is_empty()).flat_map(|member| &member.voices)
        {
            for (_, patch) in &voice.spec.components {
                patch.walk(&mut |part| {
                    let Change::Link(path) = &part.change else { return };
                    let mut full = layout.members[voice.root].path.clone();
                    for (at, name) in path.split('/').enumerate() {
                        full.extend([if full.is_empty() { "" } else { "/" }, name]);
                        if !name.is_empty()
                            && layout.places.get(&full).is_some_and(|&index| is_it(index))
                        {
                            let link = || ChildLink {
                                at: voice.from.locate(part.place()),
                                path: path.clone(),
                                places: HashSet::default(),
                            };
                            links
                                .entry(place(&(voice.from, part.place())))
                                .or_insert_with(link)
                                .places
                                .insert(at);
                        }
                    }
                });
            }
        }
    }
    ChildUses { links: links.into_values().collect(), ..uses }
}
