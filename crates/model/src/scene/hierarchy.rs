//! Checking a scene's ids, parents and references.

use super::parsed::Mention;
use super::parsed::ParsedScene;
use crate::ids::spelt_id;
use foldhash::HashSet;
use muster_core::Schema;
use muster_syntax::{Code, Reporter};

impl ParsedScene {
    /// Checks the ids and the hierarchy, and numbers the entities that have no id.
    pub(super) fn link(&mut self, schema: &Schema, reporter: &mut Reporter) {
        let is_in_order = self.without_id.is_empty()
            && (0..).zip(&self.rows).all(|(id, row)| row.header.id == id);
        let unordered = if is_in_order { &[] } else { &self.rows[..] };
        self.by_id.reserve(unordered.len());
        for (index, row) in unordered
            .iter()
            .enumerate()
            .filter(|(index, _)| self.without_id.binary_search(index).is_err())
        {
            if let Some(first) = self.by_id.insert(row.header.id, index) {
                reporter.twice(
                    row.span,
                    self.rows[first].span,
                    format_args!("the id {}", spelt_id(row.header.id, &self.names)),
                );
            }
        }
        // Ids that something refers to, even in vain, must not be handed out.
        let used = if self.without_id.is_empty() {
            HashSet::default()
        } else {
            self.mentioned_ids(schema)
        };
        let mut fresh = (0..).filter(|id| !used.contains(id));
        for &index in &self.without_id {
            self.rows[index].header.id =
                fresh.find(|id| !self.by_id.contains_key(id)).unwrap_or_default();
            self.by_id.insert(self.rows[index].header.id, index);
        }
        if reporter.errors == 0 {
            self.check_parents(reporter);
            let (mut outside, mut dangling) = (Vec::new(), Vec::new());
            self.each_reference(schema, &mut |row, mention @ Mention { component, span, id }| {
                if self.row_of(id).is_some() {
                    return;
                }
                if self.names.contains_key(&id) {
                    return outside.push(mention);
                }
                dangling.push(id);
let message = format!(
                    "`{}` of {} refers to entity {id}, which is not in this scene, so it will point at nobody (in a map, one entry with such a key stays)",
                    schema.types()[component].name, self.label(row.header.id));
                reporter.report(Code::DanglingReference, self.strict, span, message).set_help("correct the id, or write no reference");
            });
            (self.outside, self.dangling) = (outside, dangling);
        }
    }

    fn check_parents(&self, reporter: &mut Reporter) {
        // For each row, the row from which a walk up first came by.
        let mut walked = vec![usize::MAX; self.rows.len()];
        for (start, row) in self.rows.iter().enumerate() {
            let Some(parent) = row.header.parent else { continue };
            if self.row_of(parent).is_none() {
                reporter
                    .error(
                        Code::DanglingReference,
                        row.span,
                        format!(
                            "the parent of {} is {}, which is not in this scene",
                            self.label(row.header.id),
                            spelt_id(parent, &self.names)
                        ),
                    )
                    .set_help("correct `parent`, or remove it");
            }
            let mut at = Some(start);
            while let Some(index) = at.filter(|&index| walked[index] == usize::MAX) {
                (walked[index], at) = (start, self.parent_of(index));
            }
            if let Some(first) = at.filter(|&index| walked[index] == start) {
                let chain = std::iter::successors(self.parent_of(first), |&index| {
                    self.parent_of(index).filter(|_| index != first)
                });
                let chain: Vec<_> = [first]
                    .into_iter()
                    .chain(chain)
                    .take(20)
                    .map(|index| spelt_id(self.rows[index].header.id, &self.names).to_string())
                    .collect();
                reporter
                    .error(
                        Code::Cycle,
                        self.rows[first].span,
                        format!(
                            "entity {} is its own ancestor, in the cycle {}",
                            chain[0],
                            chain.join(" -> ")
                        ),
                    )
                    .set_help("make one of them a root");
            }
        }
    }
}
