//! Deciding the block of a type, and those of the types that it holds.

use super::{
    known,
    text::{MARK, indented},
};
use crate::{
    cfg::Cfg,
    model::Declarations,
    source::{
        Source, TypeId,
        definition::{Field, Kind, Layout, Variant, docs},
        resolve::Ty,
    },
};
use std::{collections::HashSet, rc::Rc};

pub struct NewBlock {
    /// The type; or if a macro makes that, the one that holds it.
    pub ty: TypeId,
    /// Whether it is a type of the engine's own crate.
    pub is_own: bool,
    pub name: String,
    /// The type as Rust.
    pub path: String,
    pub is_component: bool,
    pub cfg: Cfg,
    /// What follows the name, before the lines.
    pub attributes: Vec<String>,
    pub lines: Vec<String>,
    /// What a person has to decide of it. Each is also a comment in it.
    pub doubts: Vec<String>,
}

/// A type that holds ever larger instances of itself has no end.
const DEEPEST: usize = 64;

pub struct Planner {
    pub source: Source,
    /// The types that have a block, or are getting one.
    reflected: Vec<Ty>,
    /// The names and aliases of those blocks.
    pub(super) names: HashSet<String>,
    /// The types that are to be components, even if they are first met as a field.
    pub components: Vec<Ty>,
    /// Each comes after those that it holds.
    pub blocks: Vec<NewBlock>,
    depth: usize,
}

/// The type whose lines are being written.
pub struct Owner {
    pub ty: TypeId,
    /// What `Self` and each parameter stand for.
    arguments: Vec<(String, Ty)>,
    has_default: bool,
    /// Its block implements `Clone`, so each field must have that.
    needs_clone: bool,
    pub doubts: Vec<String>,
}

impl Planner {
    pub fn new(mut source: Source, found: &Declarations) -> Self {
        let reflected =
            found.blocks.iter().filter_map(|block| source.resolve_text(&block.ty)).collect();
        let names =
            found.blocks.iter().flat_map(|block| block.item.names()).map(String::from).collect();
        Self { source, reflected, names, components: Vec::new(), blocks: Vec::new(), depth: 0 }
    }

    /// Plans the blocks that a field of this type needs. If it fails, it plans none, and says why.
    pub fn reflect(&mut self, ty: &Ty) -> Result<(), String> {
        let before = (self.reflected.len(), self.blocks.len());
        self.depth += 1;
        let outcome = match (known::contents(&self.source, ty), ty) {
            _ if self.reflected.contains(ty) => Ok(()),
            (Some(contents), _) => contents.iter().try_for_each(|inner| self.reflect(inner)),
            (None, Ty::Defined(id, _)) if self.is_reflected_by_its_crate(*id) => Ok(()),
            (None, Ty::Defined(id, arguments)) if self.depth < DEEPEST => {
                self.reflected.push(ty.clone());
                self.block(ty, *id, arguments).map_err(|why| {
                    let ready = known::reflected_for_bevy(&self.source, *id);
                    let why = ready.map_or(why, |[package, feature]| {
                        format!("it needs the feature `{feature}` of `{package}`")
                    });
                    format!("`{}` cannot be reflected: {why}", self.source.short(ty))
                })
            }
            _ => Err(format!("Muster cannot store a `{}`", self.source.short(ty))),
        };
        self.depth -= 1;
        if outcome.is_err() {
            self.take_back(before);
        }
        outcome
    }

    /// The same for a field of a `holder` that derives `Clone` and serde's traits. So its types have those too,
    /// even one that a macro makes, whose source cannot be read.
    fn reflect_by_serde(&mut self, ty: &Ty, holder: TypeId) -> Result<(), String> {
        let before = (self.reflected.len(), self.blocks.len());
        let outcome = match (self.reflect(ty), known::contents(&self.source, ty)) {
            (Ok(()), _) => Ok(()),
            (Err(_), Some(contents)) => {
                contents.iter().try_for_each(|inner| self.reflect_by_serde(inner, holder))
            }
            (Err(why), None)
                if known::is_single_threaded(ty)
                    || known::holds_an_entity(&mut self.source, ty, &mut Vec::new()) =>
            {
                Err(why)
            }
            (Err(why), None) => self.source.spell_unseen(ty).ok_or(why).map(|path| {
                let name = self.free_name(ty, holder, false);
                self.reflected.push(ty.clone());
                self.blocks.push(NewBlock {
                    ty: holder,
                    is_own: false,
                    name,
                    path,
                    is_component: false,
                    cfg: Cfg::ALWAYS,
                    attributes: vec!["value".into(), "serde".into()],
                    lines: Vec::new(),
                    doubts: Vec::new(),
                });
            }),
        };
        outcome.inspect_err(|_| self.take_back(before))
    }

    fn take_back(&mut self, (reflected, blocks): (usize, usize)) {
        self.reflected.truncate(reflected);
        self.blocks.drain(blocks..).for_each(|block| _ = self.names.remove(&block.name));
    }

    fn is_reflected_by_its_crate(&mut self, ty: TypeId) -> bool {
        let krate = self.source.crate_of(ty);
        if self.source.depends_on(krate, "muster-reflect") {
            self.source.read_crate(krate, &|text| text.contains("reflect_type!"));
        }
        let Source { modules, types, home, .. } = &self.source;
        modules.iter().any(|module| {
            module.krate == krate
                && module.file != modules[*home].file
                && module.reflected.contains(&types[ty].name)
        })
    }

    fn block(&mut self, ty: &Ty, id: TypeId, arguments: &[Ty]) -> Result<(), String> {
        let (definition, is_own) =
            (Rc::clone(&self.source.types[id]), self.source.crate_of(id) == 0);
        let path =
            self.source.spell(ty).ok_or("it is private to its module; make it `pub(crate)`")?;
        let is_component = self.components.contains(ty) || is_own && definition.is_world_state();
        let is_old_flags = self
            .source
            .version_of(self.source.crate_of(id), "bitflags")
            .is_some_and(|version| version.starts_with("1."));
        let needs_clone = !(matches!(definition.kind, Kind::Flags(_)) && is_old_flags
            || self.source.implements(id, "Clone"));
        if needs_clone && !is_own {
            return Err("it is not `Clone`".into());
        }
        let cfg = if is_own { definition.cfg.clone() } else { Cfg::ALWAYS };
        let mut block = NewBlock {
            ty: id,
            is_own,
            name: String::new(),
            path,
            is_component,
            cfg,
            attributes: Vec::new(),
            lines: Vec::new(),
            doubts: Vec::new(),
        };
        block.attributes.extend((!is_component).then(|| "value".into()));
        let is_resource = is_component && definition.derives_resource();
        block.attributes.extend(is_resource.then(|| "resource".into()));
        match &definition.kind {
            Kind::Flags(_) if is_component => {
                return Err(
                    "a set of flags is stored as another type, so it needs a struct round it"
                        .into(),
                );
            }
            Kind::Flags(bits) if is_old_flags => {
                let path = &block.path;
                block.attributes.push(format!("stored_as({bits}, to = {path}::bits, from = |bits| {path}::from_bits(bits).ok_or(\"it has other bits\"))"));
            }
            Kind::Flags(_) => block.attributes.push("flags".into()),
            Kind::Data(_) | Kind::Alias(_) => {
                self.describe(&mut block, ty, arguments, needs_clone)?
            }
        }
        block.attributes.extend(needs_clone.then(|| "derive(Clone)".into()));
        let summary = docs(&definition.attributes)
            .into_iter()
            .map(|line| line.trim().to_owned())
            .take_while(|line| !line.is_empty());
        let tooltip =
            Some(Vec::from_iter(summary).join(" ")).filter(|text| is_own && !text.is_empty());
        block.attributes.extend(tooltip.map(|text| format!("tooltip = {text:?}")));
        block.name = self.free_name(ty, id, is_component);
        self.blocks.push(block);
        Ok(())
    }

    /// By its fields if all of those can be stored; else by a conversion; else by the fields that can.
    fn describe(
        &mut self,
        block: &mut NewBlock,
        ty: &Ty,
        arguments: &[Ty],
        needs_clone: bool,
    ) -> Result<(), String> {
        let (id, before) = (block.ty, (self.reflected.len(), self.blocks.len()));
        let conversion = if block.is_component { None } else { self.conversion(id, &block.path) };
        let by_fields = self.source.layout(id).and_then(|layout| {
            let mut owner = self.owner(ty, id, &layout, arguments, needs_clone)?;
            Ok((self.lines(&mut owner, &layout)?, owner))
        });
        let is_whole = by_fields.as_ref().is_ok_and(|(_, owner)| owner.doubts.is_empty())
            && self.blocks[before.1..].iter().all(|inner| inner.doubts.is_empty());
        match conversion {
            Some(conversion) if !is_whole || conversion == "mint" => {
                self.take_back(before);
                block.attributes.push(conversion);
                if known::holds_an_entity(&mut self.source, ty, &mut Vec::new()) {
                    block.doubts.push("a load cannot remap the entities in it; give it a line for each field, or `stored_as` a type that holds them".into());
                }
            }
            _ => {
                let feature = known::feature_for(&self.source, id).map(|feature| format!("it needs Muster's feature `{feature}`, and the version of that crate that Muster has"));
                let (lines, owner) = by_fields.map_err(|why| feature.unwrap_or(why))?;
                block.attributes.extend(
                    (block.is_component && !owner.has_default).then(|| "no_default".into()),
                );
                (block.lines, block.doubts) = (lines, owner.doubts);
            }
        }
        Ok(())
    }

    /// The attribute by which a type can be stored without its fields being reached.
    fn conversion(&mut self, ty: TypeId, path: &str) -> Option<String> {
        let package = self.source.crates[self.source.crate_of(ty)].package.clone();
        let is_on = |feature: &str| package.features.iter().any(|on| on.contains(feature));
        let (has_mint, has_serde) = (
            self.source.has_feature("mint") && is_on("mint"),
            self.source.crate_of(ty) == 0
                || self.source.depends_on(self.source.crate_of(ty), "serde")
                || self.source.depends_on(self.source.crate_of(ty), "serde_core"),
        );
        let is_vector =
            ["Vec", "Point", "Quat"].iter().any(|kind| self.source.types[ty].name.contains(kind));
        let mut has = |name| self.source.implements(ty, name);
        if has_mint && (has("IntoMint") || is_vector) {
            Some("mint".into())
        } else if has_serde && has("Serialize") && has("Deserialize") {
            Some("serde".into())
        } else {
            (has("Display") && has("FromStr")).then(|| format!("stored_as(String, to = ToString::to_string, from = |text| text.parse::<{path}>())"))
        }
    }

    pub fn owner(
        &mut self,
        ty: &Ty,
        id: TypeId,
        layout: &Layout,
        arguments: &[Ty],
        needs_clone: bool,
    ) -> Result<Owner, String> {
        if arguments.len() < layout.parameters.len() {
            return Err(format!(
                "it is generic, so name an instance: `{}<…>`",
                self.source.types[id].name
            ));
        }
        let arguments = layout
            .parameters
            .iter()
            .cloned()
            .zip(arguments.iter().cloned())
            .chain([("Self".into(), ty.clone())])
            .collect();
        let has_default = self.source.implements(id, "Default");
        Ok(Owner { ty: id, arguments, has_default, needs_clone, doubts: Vec::new() })
    }

    fn lines(&mut self, owner: &mut Owner, layout: &Layout) -> Result<Vec<String>, String> {
        let (is_foreign, mut lines) = (self.source.crate_of(owner.ty) != 0, Vec::new());
        let cfgs = layout.variants.iter().flat_map(|variant| {
            variant.fields.iter().map(|field| &field.cfg).chain([&variant.cfg])
        });
        if is_foreign
            && (self.source.types[owner.ty].is_non_exhaustive()
                || cfgs.into_iter().any(|cfg| *cfg != Cfg::ALWAYS))
        {
            return Err("its crate does not say all that it holds".into());
        }
        if layout.is_enum {
            for variant in &layout.variants {
                lines.extend(self.variant_lines(owner, variant)?);
            }
            return Ok(lines);
        }
        if let [sources] = &layout.variants[0].fields[..]
            && self.source.types[owner.ty].is_relationship_target()
        {
            return self.relationship_target_lines(owner, sources);
        }
        let (visible, private): (Vec<_>, Vec<_>) = layout.variants[0]
            .fields
            .iter()
            .partition(|field| self.source.is_visible(field.visibility, self.source.home));
        let names = Vec::from_iter(private.iter().map(|field| &*field.name)).join("`, `");
        let way_out =
            if is_foreign { "give it a block with `stored_as`" } else { "make them `pub(crate)`" };
        if !private.is_empty() && (visible.is_empty() || !owner.has_default || owner.needs_clone) {
            return Err(format!("it has private fields (`{names}`); {way_out}"));
        }
        for field in visible {
            lines.extend(self.field_lines(owner, field, owner.has_default)?);
        }
        if !private.is_empty() {
            lines.push(format!(
                "{MARK} {}",
                owner
                    .doubts
                    .push_mut(format!("its private fields (`{names}`) are not saved; {way_out}"))
            ));
            lines.push("..".into());
        }
        Ok(lines)
    }

    /// Bevy insists that the field is private, so it is reached through Bevy's trait.
    fn relationship_target_lines(
        &mut self,
        owner: &Owner,
        sources: &Field,
    ) -> Result<Vec<String>, String> {
        if !owner.has_default || owner.needs_clone {
            return Err("a relationship's target needs to derive `Clone` and `Default` for its order to be saved".into());
        }
        let ty = self.source.resolve_type(
            self.source.types[owner.ty].module,
            &sources.ty,
            &owner.arguments,
        );
        self.reflect(&ty)?;
        let path = self.source.spell(&Ty::Defined(owner.ty, Vec::new())).unwrap_or_default();
        let by = "muster::bevy_ecs::relationship::RelationshipTarget";
        Ok(vec![
            "reflect_property!(".into(),
            "    sources,".into(),
            format!("    get = |all: &{path}| {by}::collection(all).to_owned(),"),
            format!("    set = |all: &mut {path}, new| *{by}::collection_mut_risky(all) = new"),
            ");".into(),
            "..".into(),
        ])
    }

    pub fn variant_lines(
        &mut self,
        owner: &mut Owner,
        variant: &Variant,
    ) -> Result<Vec<String>, String> {
        let (mut lines, mut fields) =
            (self.heading(owner, &variant.docs, &variant.cfg), Vec::new());
        for field in &variant.fields {
            fields.extend(self.field_lines(owner, field, false)?);
        }
        match fields.is_empty() {
            true => lines.push(format!("reflect_variant!({});", variant.name)),
            false => lines.extend(
                [format!("reflect_variant!({}, {{", variant.name)]
                    .into_iter()
                    .chain(indented(fields))
                    .chain(["});".into()]),
            ),
        }
        Ok(lines)
    }

    /// The doc comment and the `cfg` of a line. Another crate's words stay in that crate.
    fn heading(&self, owner: &Owner, docs: &[String], cfg: &Cfg) -> Vec<String> {
        let docs = docs
            .iter()
            .filter(|_| self.source.crate_of(owner.ty) == 0)
            .map(|line| format!("///{line}"));
        docs.chain((*cfg != Cfg::ALWAYS).then(|| cfg.attribute().trim_end().into())).collect()
    }

    /// `is_defaulted` says that the field has a value from its owner's `Default`.
    pub fn field_lines(
        &mut self,
        owner: &mut Owner,
        field: &Field,
        is_defaulted: bool,
    ) -> Result<Vec<String>, String> {
        let ty = self.source.resolve_type(
            self.source.types[owner.ty].module,
            &field.ty,
            &owner.arguments,
        );
        let says = |word: &str| field.serde.iter().any(|known| known == word);
        let (is_unsaved, mut lines) = (
            says("skip") || says("skip_serializing"),
            self.heading(owner, &field.docs, &field.cfg),
        );
        let is_by_serde = !field.is_special_to_serde
            && ["Clone", "Serialize", "Deserialize"].iter().all(|name| {
                self.source.types[owner.ty].derives.iter().any(|derived| derived.0 == *name)
            });
        let outcome = self.reflect(&ty).or_else(|why| match is_by_serde {
            true => self.reflect_by_serde(&ty, owner.ty).map_err(|_| why),
            false => Err(why),
        });
        let attributes = match outcome {
            Ok(()) if is_defaulted && is_unsaved => ", serialized = false",
            Ok(())
                if is_defaulted
                    || !(is_unsaved || says("default"))
                    || !known::has_default(&mut self.source, &ty) =>
            {
                ""
            }
            Ok(()) if is_unsaved => ", serialized = false, default = Default::default()",
            Ok(()) => ", default = Default::default()",
            Err(why) => {
                let obstacle = match () {
                    () if known::is_single_threaded(&ty) => Some("is bound to one thread"),
                    () if owner.needs_clone && !known::is_clone(&mut self.source, &ty) => {
                        Some("cannot be cloned")
                    }
                    () if !is_defaulted && !known::has_default(&mut self.source, &ty) => {
                        Some("has no `Default` to be skipped with")
                    }
                    () => None,
                };
                if let Some(obstacle) = obstacle {
                    return Err(format!("its field `{}` {obstacle}, and {why}", field.name));
                }
                // What the game's own saves leave out is no loss.
                if !is_unsaved {
                    lines.insert(
                        0,
                        format!(
                            "{MARK} {}",
                            owner
                                .doubts
                                .push_mut(format!("`{}` is not saved, as {why}", field.name))
                        ),
                    );
                }
                ", skip"
            }
        };
        lines.push(format!("reflect_field!({}{attributes});", field.name));
        Ok(lines)
    }
}

impl NewBlock {
    pub fn text(&self) -> Vec<String> {
        let is_plain = self.is_own && self.path.rsplit("::").next() == Some(&self.name);
        let head =
            if is_plain { self.path.clone() } else { format!("{} as {}", self.name, self.path) };
        let head = Vec::from_iter([&head].into_iter().chain(&self.attributes).map(String::as_str))
            .join(", ");
        let mut lines = Vec::from_iter(
            (self.cfg != Cfg::ALWAYS).then(|| self.cfg.attribute().trim_end().to_owned()),
        );
        match self.lines.is_empty() {
            true => {
                lines.splice(0..0, self.doubts.iter().map(|doubt| format!("{MARK} {doubt}")));
                lines.push(format!("reflect_type!({head});"));
            }
            false => lines.extend(
                [format!("reflect_type!({head}, {{")]
                    .into_iter()
                    .chain(indented(self.lines.clone()))
                    .chain(["});".into()]),
            ),
        }
        lines
    }
}
