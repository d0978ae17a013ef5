//! Finding a child that was meant as the override of one that has since been renamed or moved by hand.

use super::{
    ArchetypeEntity,
    definition::Definition,
    layout::{Layout, Member},
};
use muster_core::{__private::closest, Schema};
use muster_syntax::{Code, Diagnostic, Help};

/// Each is compared with every entity, and nobody renames more children than this at once.
const MOST_SUSPECTS: usize = 64;

/// A warning for each child that the resolved definition or a patch of it brings, and that says nothing which an
/// inherited child, otherwise untouched, does not have too.
pub(super) fn twins(
    layout: &Layout<'_>,
    entities: &[ArchetypeEntity],
    schema: &Schema,
) -> Vec<Diagnostic> {
    let members = &layout.members;
    let is_own = |from: &Definition| {
        members[0].child.voices.iter().any(|voice| std::ptr::eq(voice.from, from))
    };
    let is_suspect = |member: &&Member<'_>| {
        let first = member.child.voices[0];
        let has_inherited_parent = || {
            member.parent.is_some_and(|parent| {
                members[parent].voices.iter().any(|voice| !std::ptr::eq(voice.from, first.from))
            })
        };
        !first.spec.stands_alone
            && first.spec.aliases.is_empty()
            && is_own(first.from)
            && has_inherited_parent()
    };
    let twin_of = |suspect: &Member<'_>| {
        let first = suspect.child.voices[0];
        let components = Vec::from_iter(
            first.spec.components.iter().map(|(index, _)| &*schema.types()[*index].name),
        );
        // A bare marker with a `Transform` would look like the override of any sibling.
        let is_telling = !first.spec.children.is_empty()
            || components.iter().any(|name| entities[0].component(name).is_none());
        let could_be_meant =
            |&(other, entity): &(&Member<'_>, &ArchetypeEntity)| {
                let is_alike = match other.parent == suspect.parent {
                    true => is_telling || closest(suspect.child.name, [other.child.name]).is_some(),
                    false => other.child.name == suspect.child.name,
                };
                is_alike
                    && other.child.voices[0].from.order() <= first.from.order()
                    && other.voices.iter().all(|voice| !std::ptr::eq(voice.from, first.from))
                    && components.iter().all(|name| entity.component(name).is_some())
                    && first.spec.children.iter().all(|(name, _)| {
                        layout.places.contains_key(&format!("{}/{name}", other.path))
                    })
            };
        let candidates = members.iter().zip(entities).skip(1).filter(could_be_meant);
        let (meant, _) =
            candidates.min_by_key(|(other, _)| other.child.name != suspect.child.name)?;
        let (name, path) = (suspect.child.name, &meant.path);
        let otherwise = "if it is meant as a new child, give it `extends: []`";
        let (how, help) = match meant.parent == suspect.parent {
            true => ("renamed", Help::did_you_mean(name, meant.child.name).and(otherwise)),
            false => (
                "moved",
                format!("put it where `{path}` is, inside that one's parent; {otherwise}").into(),
            ),
        };
        let message = format!(
            "no parent has the child `{}`, so this adds one; it looks like an override of `{path}`, which may have been {how}",
            suspect.path
        );
        Some(
            Diagnostic::new(Code::TwinChild, message)
                .into_warning()
                .at(first.from.locate(first.spec.name_span))
                .with_hint(help),
        )
    };
    members.iter().skip(1).filter(is_suspect).take(MOST_SUSPECTS).filter_map(twin_of).collect()
}
