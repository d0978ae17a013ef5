//! Loading one [`Sample`] by the old schema and by the new, with the code that loads files.
//!
//! The sample's value is given a span of its own. Migrations and the checker keep spans, so the loaded
//! patch shows what became of that value, wherever it has moved.

use super::samples::{HOLE, Sample};
use crate::{
    check::{Checker, Mode, component::CheckedComponent},
    merge::merged,
    migrate::migrate_watched,
    patch::{Change, Patch},
};
use muster_core::{FieldType, MigrationStep, Schema, TypeSchema, Value};
use muster_syntax::{
    Bracket, Code, Diagnostic, Dialect, Escapes, Group, Item, Kind, Lacks, Node, Number, Reporter,
    SourceFile, Span, portable,
};

/// The span of the sample's value and of its key. All else has the default span.
const MARK: Span = Span { start: 1, end: 2 };

/// Why a sample does not load with the same meaning.
pub(super) enum Loss {
    /// The loader's own words, and whether they are about the sample's value.
    Refused(Diagnostic, bool),
    /// A scene keeps it, and an archetype that has it is refused.
    OutOfRange(Diagnostic),
    /// It loads as this.
    Changed(Value),
    /// It loads, though its name was declared as removed.
    Revived,
}

pub(super) struct Trial<'a> {
    pub old: &'a Schema,
    pub new: &'a Schema,
    /// The component, in each of the two.
    pub was: &'a TypeSchema,
    pub now: &'a TypeSchema,
    /// The steps that have changed any sample so far.
    pub used_steps: Vec<&'a MigrationStep>,
    /// The steps that changed the last sample's own value.
    pub last_steps: Vec<&'a MigrationStep>,
}

/// What a load gives.
struct Loaded {
    patch: Option<(Patch, Value)>,
    problems: Vec<Diagnostic>,
}

impl Loaded {
    fn find(&self, wanted: impl Fn(&Diagnostic) -> bool) -> Option<&Diagnostic> {
        self.problems.iter().find(|problem| wanted(problem))
    }
}

fn load(
    schema: &Schema,
    ty: &TypeSchema,
    node: &Node<'_>,
    (dialect, mode): (Dialect, Mode),
) -> Loaded {
    let file = SourceFile::synthetic("", "  ".into());
    let key = Node {
        span: Span::default(),
        kind: Kind::Text(format!("{}@{}", ty.name, ty.version).into(), Escapes::None),
    };
    let components = Group::new(Bracket::Curly, vec![Item { key: Some(key), value: node.clone() }]);
    let components = Node { span: Span::default(), kind: Kind::Group(components) };
    let mut reporter = Reporter::new(&file);
    let patch = match Checker::new(schema, &mut reporter, dialect, mode)
        .components_or_resources(&components)
        .pop()
    {
        Some(CheckedComponent::Known { index, patch, if_first, .. }) if reporter.errors == 0 => {
            let patch = if_first.unwrap_or(patch);
            let whole =
                merged(schema, &schema.types()[index], None, &patch, Some((&file, &mut reporter)));
            whole.map(|whole| (patch, whole))
        }
        _ => None,
    };
    Loaded { patch, problems: reporter.finish() }
}

const SCENE: Mode = Mode::Scene { strict: true };

impl<'a> Trial<'a> {
    /// `None` if nothing is lost, or no file could have the sample.
    pub fn run(&mut self, sample: &Sample) -> Option<Loss> {
        let saved = marked(sample);
        let before = load(self.old, self.was, &saved, (Dialect::Ron, SCENE));
        before.patch.as_ref()?;
        let migrated = self.migrate(&saved);
        let after = load(self.new, self.was, &saved, (Dialect::Ron, SCENE));
        let is_new = |code| {
            after
                .find(|one| one.kind() == code)
                .filter(|_| before.find(|one| one.kind() == code).is_none())
        };
        if let Some(problem) = after.find(Diagnostic::is_error).or(is_new(Code::LostData)) {
            return Some(refused(problem));
        }
        let Some((patch, whole)) = &after.patch else { return Some(Loss::Changed(Value::EMPTY)) };
        let stored = migrated.as_ref().and_then(find_node);
        match (find_patch(patch), stored) {
            (Some(_), _) if sample.place.ty.is_none() => return Some(Loss::Revived),
            (Some(loaded), Some(stored)) if !self.is_the_same(sample, stored, &loaded.change) => {
                return Some(Loss::Changed(if let Change::Set(value) = &loaded.change {
                    value.clone()
                } else {
                    whole.clone()
                }));
            }
            (None, Some(_)) if after.find(|one| one.kind() == Code::Removed).is_none() => {
                return Some(Loss::Changed(whole.clone()));
            }
            // It is loaded, or it is dropped on purpose.
            _ => {}
        }
        self.other_spellings(sample, &saved, &before, whole)
            .or_else(|| is_new(Code::OutOfRange).cloned().map(Loss::OutOfRange))
    }

    /// Whatever meant the same as the saved RON must still do so.
    fn other_spellings(
        &self,
        sample: &Sample,
        saved: &Node<'_>,
        before: &Loaded,
        after: &Value,
    ) -> Option<Loss> {
        let json = Node::from_portable(&portable(&filled(sample), Lacks::JSON), Span::default());
        let mut typed = saved.clone();
        drop_raw_prefixes(&mut typed);
        [(&json, (Dialect::Json, SCENE)), (&typed, (Dialect::Ron, Mode::Archetype))]
            .into_iter()
            .find_map(|(node, how)| {
                let old = load(self.old, self.was, node, how).patch?.1;
                before.patch.as_ref().filter(|saved| saved.1 == old)?;
                let new = load(self.new, self.was, node, how);
                match (new.find(Diagnostic::is_error), &new.patch) {
                    // The scene has told of that already.
                    (Some(problem), _)
                        if problem.kind() == Code::OutOfRange && how.1 == Mode::Archetype =>
                    {
                        None
                    }
                    (Some(problem), _) => Some(refused(problem)),
                    (None, patch) => patch
                        .as_ref()
                        .filter(|new| new.1 != *after)
                        .map(|new| Loss::Changed(new.1.clone())),
                }
            })
    }

    /// Runs the migration by itself, to see what each step does.
    fn migrate(&mut self, node: &Node<'static>) -> Option<Node<'static>> {
        let state = |node: &Node<'_>| (node.to_untyped(), find_node(node).map(Node::to_untyped));
        let mut last = state(node);
        self.last_steps.clear();
        let mut watch = |step: &'a MigrationStep, node: &Node<'_>| {
            let before = std::mem::replace(&mut last, state(node));
            if before.0 != last.0 && !self.used_steps.iter().any(|used| std::ptr::eq(*used, step)) {
                self.used_steps.push(step);
            }
            self.last_steps.extend((before.1 != last.1).then_some(step));
        };
        migrate_watched(node, self.new, self.now, self.was.version, false, &mut watch).ok()
    }

    /// `stored` is the sample's value as the migration left it.
    fn is_the_same(&self, sample: &Sample, stored: &Node<'_>, loaded: &Change) -> bool {
        let is_migrated = !self.last_steps.is_empty();
        let is_scaled =
            self.last_steps.iter().any(|step| matches!(step, MigrationStep::Scale { .. }));
        let is_rewritten =
            self.last_steps.iter().any(|step| matches!(step, MigrationStep::Run { .. }));
        match (&sample.value, loaded) {
            _ if is_rewritten => true,
            (Value::Variant(..), Change::Variant(..)) => true,
            (_, Change::Variant(..) | Change::Set(Value::Bool(_))) if is_migrated => true,
            (Value::Option(None) | Value::Entity(None), Change::Set(now)) => {
                matches!(now, Value::Option(None) | Value::Entity(None))
            }
            // Zero is the same in every unit, so no step has changed it.
            (was, Change::Set(Value::Duration(time))) if was.as_f64() == Some(0.0) => {
                time.is_zero()
            }
            (Value::Char(c), Change::Set(Value::String(text))) => *text == c.to_string(),
            (was, Change::Set(now)) if was.as_f64().is_some() && is_scaled => {
                // A change of units is meant to round, but no more than the old type did.
                let tolerance = if matches!(was, Value::F64(_)) { 1e-14 } else { 1e-6 };
                let now = if let Value::Duration(time) = now {
                    Some(time.as_secs_f64())
                } else {
                    now.as_f64()
                };
                let wanted = stored.to_untyped().ok().and_then(|wanted| wanted.as_f64());
                wanted.zip(now).is_some_and(|(wanted, now)| {
                    wanted == now || (wanted - now).abs() <= wanted.abs() * tolerance + 1e-44
                })
            }
            (was, Change::Set(now)) if was.as_f64().is_some() && now.as_f64().is_some() => {
                is_same_number(was, now)
            }
            (was, Change::Set(now)) => was == now,
            // The samples of their parts judge those.
            (
                Value::Struct(_) | Value::Tuple(_) | Value::List(_) | Value::Map(_),
                Change::Fields(_) | Change::Items(_),
            ) => true,
            _ => false,
        }
    }
}

fn refused(problem: &Diagnostic) -> Loss {
    Loss::Refused(problem.clone(), problem.location().is_some_and(|at| at.span == MARK))
}

/// A file has the digits, so the `f32` 0.1 is the same as the `f64` 0.1.
fn is_same_number(was: &Value, now: &Value) -> bool {
    let [was, now] = [was, now].map(|value| {
        let text = value.to_string();
        let number = Number::parse(&text);
        number.and_then(|number| number.whole().or(number.float(&FieldType::F64).ok()))
    });
    was == now
}

/// The whole component.
pub(super) fn filled(sample: &Sample) -> Value {
    let mut value = sample.outline.clone();
    value.walk_mut(&mut |part| {
        if *part == HOLE {
            part.clone_from(&sample.value)
        }
    });
    value
}

fn walk_mut(
    node: &mut Node<'_>,
    visit: &mut dyn FnMut(&mut Node<'_>, Option<&mut Span>),
    key: Option<&mut Span>,
) {
    visit(node, key);
    let Kind::Group(group) = &mut node.kind else { return };
    group.name.iter_mut().for_each(|name| visit(name, None));
    for Item { key, value } in &mut group.items {
        key.iter_mut().for_each(|key| walk_mut(key, visit, None));
        let name = key.as_mut().filter(|_| group.bracket == Bracket::Round);
        walk_mut(value, visit, name.map(|name| &mut name.span));
    }
}

/// The sample as a save spells it, with the mark on its value.
fn marked(sample: &Sample) -> Node<'static> {
    let (mut node, hole) = (Node::from_value(&sample.outline, Span::default()), HOLE.to_string());
    let mut fill = |node: &mut Node<'_>, key: Option<&mut Span>| {
        if node.is_word(&hole) {
            *node = Node { span: MARK, ..Node::from_value(&sample.value, Span::default()) };
            key.into_iter().for_each(|key| *key = MARK);
            if let Kind::Group(Group { name: Some(name), .. }) = &mut node.kind {
                name.span = MARK;
            }
        }
    };
    walk_mut(&mut node, &mut fill, None);
    node
}

/// A person types the variant `None`, where a save writes `r#None`.
fn drop_raw_prefixes(node: &mut Node<'_>) {
    let mut plain = |node: &mut Node<'_>, _: Option<&mut Span>| {
        if let Kind::Word(word) = &mut node.kind {
            *word = word.trim_start_matches("r#").to_owned().into();
        }
    };
    walk_mut(node, &mut plain, None);
}

fn find_node<'n, 'a>(node: &'n Node<'a>) -> Option<&'n Node<'a>> {
    if node.span == MARK {
        return Some(node);
    }
    let group = node.group()?;
    let keys =
        group.items.iter().filter(|_| group.bracket == Bracket::Curly).flat_map(|item| &item.key);
    group.items.iter().map(|item| &item.value).chain(keys).find_map(find_node)
}

/// The innermost patch with the mark: an option or a tuple of one may have been put round the value.
fn find_patch(patch: &Patch) -> Option<&Patch> {
    let inner = match &patch.change {
        Change::Set(_) | Change::Link(_) | Change::Relative(..) => None,
        Change::Some(inner) | Change::Replace(inner) => find_patch(inner),
        Change::Fields(given) | Change::Variant(_, given) => {
            given.iter().find_map(|(_, field)| find_patch(field))
        }
        Change::Items(entries) | Change::Edit(crate::patch::Edit { append: entries, .. }) => {
            entries
                .iter()
                .flat_map(|entry| entry.key.iter().chain([&entry.value]))
                .find_map(find_patch)
        }
    };
    inner.or((patch.span == Some(MARK)).then_some(patch))
}
