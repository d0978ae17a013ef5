//! Merging levels: first the ids are made to agree, and then the texts are merged entity by entity.

use super::{
    doubts::{Recast, contested, recast, seems_counted_off},
    identity::{new_ids, pairing},
    side::Side,
};
use muster_core::Schema;
use muster_model::{IdNames, spelt_id};
use muster_syntax::{Code, Diagnostic, Dialect, Place, SceneText, SourceFile, ThreeWay};
use std::{collections::BTreeSet, sync::Arc};

/// The merged text, and ours and theirs under its ids. `None` if a text cannot be parsed.
pub(super) fn merge(
    merger: &mut ThreeWay,
    files: [Arc<SourceFile>; 3],
    dialect: Dialect,
    schema: &Schema,
    problems: &mut Vec<Diagnostic>,
) -> Option<(String, [Arc<SourceFile>; 2])> {
    let path = files[1].path.clone();
    let [base, ours, theirs] = files.map(|file| Side::read(file, dialect, schema));
    let sides = [base?, ours?, theirs?];
    let mut names = IdNames::from_iter(sides.iter().flat_map(|side| side.names.clone()));
    let pairing = pairing(&sides, &mut names);
    let ids = new_ids(&sides, &pairing, &mut names);
    for (index, label) in [(1, "ours"), (2, "theirs")] {
        if seems_counted_off(&sides[0], &sides[index]) {
            let message = format!(
                "the ids of {label} seem to have been counted off afresh, so edits and references may be on the wrong entities"
            );
            problems.push(Diagnostic::of_file(Code::MergeConflict, &path, message).with_help("compare the result with `muster diff`; save levels with `as_level`, which keeps their ids"));
        }
        for Recast { archetypes, ids, seems_replaced } in recast(&sides, &pairing, index - 1) {
            let [old, new] = archetypes
                .map(|name| name.map_or("no archetype".into(), |name| format!("`{name}`")));
            let ids =
                Vec::from_iter(ids.iter().map(|id| spelt_id(*id, &names).to_string())).join(", ");
            let message = format!(
                "{label} has {new} for {old} in entity {ids}, which the other side has edited or newly refers to"
            );
            let doubt = Diagnostic::of_file(Code::MergeConflict, &path, message).with_help("the file has both; if that is a new entity under an old id, take the other side's edits and references off it");
            problems.push(if seems_replaced { doubt } else { doubt.into_warning() });
        }
        let mut changes = Vec::from_iter(&ids[index]);
        changes.sort_unstable();
        for (old, new) in changes {
            let (is_doubtful, [old, new]) =
                (sides[index].doubtful.contains(old), [old, new].map(|id| spelt_id(*id, &names)));
            let change = format!("entity {old} of {label} is now entity {new}");
            problems.push(match is_doubtful {
                true => Diagnostic::of_file(Code::MergeConflict, &path, format!("{change}, but data that the schema lacks has a {old}, which may mean it"))
                    .with_help("correct that if it does; or merge again with the game's `--assets` or `--schema`"),
                false => Diagnostic::of_file(Code::Duplicate, &path, format!("{change}, and its references follow it")).into_warning(),
            });
        }
    }

    let files = [0, 1, 2].map(|index| sides[index].renumbered(&ids[index], &names));
    let [base, ours, theirs] = files.each_ref().map(|file| SceneText::of(&file.text, dialect));
    let texts = [base?, ours?, theirs?];
    let (layouts, place) = (
        texts.each_ref().map(|text| text.rows.clone()),
        Place { form: texts[1].row_form(), owner: "entities" },
    );
    let contested = contested(&sides, &pairing);
    for id in BTreeSet::from_iter(contested.iter().filter_map(|&row| sides[0].rows[row].id)) {
        let message = format!(
            "one side has deleted entity {}, which the other newly refers to or has edited a child of",
            spelt_id(id, &names)
        );
        problems.push(
            Diagnostic::of_file(Code::MergeConflict, &path, message)
                .with_help("if you keep it deleted, `muster check` shows what refers to it"),
        );
    }
    let rows = merger.pieces(&layouts, &pairing, &contested, place);
    if merger.has_order_clash {
        let message = "both sides have moved an entity in the file, to different places; it is where ours has it";
        problems.push(
            Diagnostic::of_file(Code::MergeConflict, &path, message)
                .with_help("check the order of its parent's children"),
        );
    }
    let frames = texts.each_ref().map(SceneText::frame);
    let frame = merger.document(frames.each_ref().map(String::as_str));
    let text = texts[1].in_frame(&frame, &rows);
    let [_, ours, theirs] = files.clone();
    Some((text, [ours, theirs]))
}
