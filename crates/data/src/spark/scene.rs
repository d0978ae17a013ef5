//! `.sparkscene`, in its current and its legacy layout.

use super::{entry, find_component, find_field, group, number, text, value};
use foldhash::HashSet;
use muster_core::{
    __private::{closest, fold},
    Schema,
};
use muster_model::SceneReader;
use muster_syntax::{Bracket, Code, Dialect, Item, Kind, Node, Parser, Reporter, Span};

/// Their field names in legacy files: the component, the old name, the current one.
const LEGACY_FIELDS: [(&str, &str, &str); 3] = [
    ("MeshRenderer", "mesh", "meshPath"),
    ("Camera", "nearClip", "nearPlane"),
    ("Camera", "farClip", "farPlane"),
];

struct Importer<'a> {
    schema: &'a Schema,
    reporter: &'a mut Reporter,
    legacy: bool,
}

struct Entity<'n> {
    span: Span,
    id: Option<(u32, Span)>,
    parent: Option<(u32, Span)>,
    components: Vec<Item<'n>>,
}

pub(crate) fn read_spark_scene(scene: &mut SceneReader<'_>, reporter: &mut Reporter) {
    scene.dialect = Dialect::Json;
    let file = reporter.file.clone();
    let root = Parser::new(&file.text, Dialect::Json, reporter)
        .document("{\"version\": 1, \"entities\": []}")
        .root;
    let mut importer = Importer { schema: scene.schema, reporter, legacy: false };
    let Some(nodes) = importer.root(&root) else { return };
    let mut entities: Vec<_> =
        nodes.iter().filter_map(|item| importer.entity(&item.value)).collect();

    let used: HashSet<u32> = entities.iter().filter_map(|entity| Some(entity.id?.0)).collect();
    let (mut unused, parents) = (
        (0..).filter(|id| !used.contains(id)),
        entities.iter().filter_map(|entity| Some(entity.parent?.0)).collect::<HashSet<_>>(),
    );
    for entity in &mut entities {
        let (span, (id, id_span)) = (
            entity.span,
            entity.id.unwrap_or_else(|| (unused.next().unwrap_or_default(), entity.span)),
        );
        // Their hierarchy lives in `Transform`, so linking gives both ends one.
        if (entity.parent.is_some() || parents.contains(&id))
            && entity
                .components
                .iter()
                .all(|component| component.name().map(fold).as_deref() != Some("transform"))
        {
            entity.components.push(entry(span, "Transform", group(span, Vec::new())));
        }
        let mut keys = vec![
            entry(span, "id", number(id_span, id)),
            entry(span, "components", group(span, std::mem::take(&mut entity.components))),
        ];
        keys.extend(
            entity.parent.map(|(parent, span)| entry(span, "parent", number(span, parent))),
        );
        scene.entity(&group(span, keys), reporter);
    }
}

impl Importer<'_> {
    fn items<'n>(
        &mut self,
        node: &'n Node<'n>,
        bracket: Bracket,
        what: &str,
    ) -> Option<&'n [Item<'n>]> {
        let items =
            node.group().filter(|group| group.bracket == bracket).map(|group| &group.items[..]);
        if items.is_none() && !node.is_error() {
            let expected = if bracket == Bracket::Square { "an array" } else { "an object" };
            self.reporter.error(
                Code::WrongType,
                node.span,
                format!("{what} must be {expected}, found {}", node.describe()),
            );
        }
        items
    }

    /// The values of `keys`. Another key has no place in a scene of ours, and gets a warning.
    fn keys<'n, const N: usize>(
        &mut self,
        node: &'n Node<'n>,
        what: &str,
        keys: [&str; N],
    ) -> Option<[Option<&'n Node<'n>>; N]> {
        let mut found = [None::<&Node<'_>>; N];
        for item in self.items(node, Bracket::Curly, what)? {
            let name = item.name().unwrap_or_default();
            match keys.iter().position(|key| *key == name) {
                Some(index) => found[index].replace(&item.value).into_iter().for_each(|first| {
                    self.reporter.twice(item.value.span, first.span, format_args!("`{name}`"))
                }),
                None => _ = self
                    .reporter
                    .once(
                        Code::UnknownKey,
                        false,
                        item.span(),
                        format!(
                            "`{name}` of {what} is not read by SparkEngine either, and is left out"
                        ),
                    )
                    .set_help(
                        closest(name, keys)
                            .map(|key| format!("did you mean `{key}`?"))
                            .unwrap_or_default(),
                    ),
            }
        }
        Some(found)
    }

    fn root<'n>(&mut self, root: &'n Node<'n>) -> Option<&'n [Item<'n>]> {
        let start = Span::new(root.span.start as usize, root.span.start as usize + 1);
        let has = |key| {
            root.group()
                .is_some_and(|group| group.items.iter().any(|item| item.name() == Some(key)))
        };
        if has("objects") && !has("entities") {
            self.reporter.error(Code::FileKind, start, "this file has `objects` and no `entities`: it is SparkEngine's other editor format").set_help("only its reflected scenes can be read");
            return None;
        }
        let [version, legacy, entities] =
            self.keys(root, "a scene", ["version", "sceneVersion", "entities"])?;
        self.legacy = legacy.is_some();
        match (version.xor(legacy), entities) {
            (None, _) => self
                .reporter
                .error(
                    Code::Missing,
                    start,
                    "a scene needs exactly one of `version` and `sceneVersion`",
                )
                .set_help("write `\"version\": 1`, or `\"sceneVersion\": 1` for the legacy layout"),
            (Some(node), _) if !matches!(&node.kind, Kind::Number(digits) if digits == "1") => self
                .reporter
                .error(
                    Code::WrongType,
                    node.span,
                    format!("the version must be 1, found {}", node.describe()),
                )
                .set_help("write the whole number 1; no other version is known"),
            (_, None) => self.reporter.error(Code::Missing, start, "this scene has no `entities`"),
            (_, Some(entities)) => return self.items(entities, Bracket::Square, "`entities`"),
        };
        None
    }

    fn id(&mut self, node: &Node<'_>, help: &str) -> Option<(u32, Span)> {
        let id = if let Kind::Number(digits) = &node.kind {
            digits.parse().ok().filter(|id| *id < u32::MAX)
        } else {
            None
        };
        if id.is_none() && !node.is_error() {
            self.reporter
                .error(
                    Code::WrongType,
                    node.span,
                    format!("expected an entity's id, found {}", node.describe()),
                )
                .set_help(help);
        }
        Some((id?, node.span))
    }

    fn entity<'n>(&mut self, node: &'n Node<'n>) -> Option<Entity<'n>> {
        let [id, name, parent, components] =
            self.keys(node, "an entity", ["id", "name", "parent", "components"])?;
        let parent =
            parent.filter(|node| !matches!(&node.kind, Kind::Number(digits) if digits == "-1"));
        let mut entity = Entity {
            span: Span { end: node.span.start + 1, ..node.span },
            id: id.and_then(|node| self.id(node, "an id is a whole number from 0 to 4294967294")),
            parent: parent.and_then(|node| self.id(node, "write an id, or -1 for no parent")),
            components: Vec::new(),
        };
        if let Some(name) = name.filter(|name| name.name() != Some("")) {
            entity.components.push(entry(
                name.span,
                "NameComponent",
                group(name.span, vec![entry(name.span, "name", name.clone())]),
            ));
        }
        for item in components
            .and_then(|node| self.items(node, Bracket::Square, "`components`"))
            .unwrap_or_default()
        {
            entity.components.extend(self.component(&item.value, name.and_then(Node::name)));
        }
        Some(entity)
    }

    fn component<'n>(&mut self, node: &'n Node<'n>, entity_name: Option<&str>) -> Option<Item<'n>> {
        let items = self.items(node, Bracket::Curly, "a component")?;
        let find = |key| items.iter().position(|item| item.name() == Some(key));
        let Some((type_at, Node { span, kind: Kind::Text(spelt, _) })) =
            find("type").map(|at| (at, &items[at].value))
        else {
            self.reporter
                .error(Code::Missing, node.span, "a component needs a `type`, as a string")
                .set_help("add, for example, `\"type\": \"Transform\"`");
            return None;
        };
        let inline = items
            .iter()
            .enumerate()
            .filter(|(at, _)| *at != type_at && Some(*at) != find("fields"))
            .map(|(_, item)| item);
        let given: Vec<_> = match find("fields") {
            Some(at) => {
                inline.for_each(|item| {
                    _ = self
                        .reporter
                        .warning(
                            Code::LostData,
                            item.span(),
                            "this is left out, as `fields` replaces the values beside it",
                        )
                        .set_help("move it into `fields`")
                });
                self.items(&items[at].value, Bracket::Curly, "`fields`")?.iter().collect()
            }
            None => inline.collect(),
        };
        let (name, forced) = match (self.legacy, &**spelt) {
            (true, "DirectionalLight") => ("LightComponent", Some(("type", "Directional"))),
            (true, "CharacterController") => ("CharacterControllerComponent", None),
            (true, "Camera") if entity_name == Some("Main Camera") => {
                ("Camera", Some(("is_main_camera", "true")))
            }
            (_, name) => (name, None),
        };
        let mut fields: Vec<_> =
            given.iter().filter_map(|item| self.field(name, item, &given)).collect();
        if let Some((field, word)) = forced {
            for overruled in fields
                .extract_if(.., |item| item.name() == Some(field))
                .filter(|item| item.value.name() != Some(word))
            {
                self.reporter.warning(
                    Code::LostData,
                    overruled.span(),
                    format!("in a legacy scene this is always {word}, whatever is written"),
                );
            }
            fields.push(entry(*span, field, Node { span: *span, kind: Kind::Word(word.into()) }));
        }
        Some(Item { key: Some(text(*span, name)), value: group(node.span, fields) })
    }

    fn field<'n>(
        &mut self,
        component: &str,
        item: &'n Item<'n>,
        all: &[&Item<'_>],
    ) -> Option<Item<'n>> {
        let (key, mut name) = (item.key.as_ref()?, item.name()?);
        if let Some(&(_, _, current)) =
            LEGACY_FIELDS.iter().find(|old| self.legacy && (old.0, old.1) == (component, name))
        {
            if all.iter().any(|other| other.name() == Some(current)) {
                self.reporter.warning(
                    Code::LostData,
                    item.span(),
                    format!("`{name}` is left out, as `{current}` is given too"),
                );
                return None;
            }
            name = current;
        }
        // The checker reports what is unknown, and keeps it.
        let Some(field) =
            find_component(self.schema, component).and_then(|ty| find_field(ty, name))
        else {
            return Some(item.clone());
        };
        let scalar = |node: &Node<'_>| match &node.kind {
            Kind::Text(text, _) | Kind::Number(text) => Some(text.to_string()),
            Kind::Word(word) if word == "true" || word == "false" => Some(word.to_string()),
            _ => None,
        };
        let spelt = match &item.value.kind {
            Kind::Text(..) if field.ty == muster_core::FieldType::String => {
                return Some(entry(key.span, &field.name, item.value.clone()));
            }
            Kind::Text(text, _) => Some(text.to_string()),
            _ if !self.legacy => None,
            Kind::Group(list) if list.bracket == Bracket::Square => list
                .items
                .iter()
                .map(|part| scalar(&part.value))
                .collect::<Option<Vec<_>>>()
                .map(|parts| parts.join(",")),
            _ => scalar(&item.value),
        };
        if spelt.is_none() && !item.value.is_error() {
            let expected = if self.legacy {
                "a number, a flag, a string or an array of them"
            } else {
                "a string, as every value is in this layout"
            };
            self.reporter
                .error(
                    Code::WrongType,
                    item.value.span,
                    format!("`{name}` must be {expected}; found {}", item.value.describe()),
                )
                .set_help("write it as SparkEngine does: \"1.5\", \"true\" or \"1,2,3\"");
        }
        Some(entry(
            key.span,
            &field.name,
            value(self.schema, field, &spelt?, item.value.span, self.reporter),
        ))
    }
}
