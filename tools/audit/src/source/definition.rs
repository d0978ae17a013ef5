//! One type as its crate defines it. Its fields are parsed only when they are asked for.

use super::{ModuleId, Source, TypeId, Visibility};
use crate::{
    cfg::Cfg,
    model::Position,
    scan::{is_punct, written},
};
use proc_macro2::{TokenStream, TokenTree};
use syn::{
    Attribute, Data, DeriveInput, Expr, GenericArgument, GenericParam, Lit, Meta, PathArguments,
    Token, Type,
    parse::{ParseStream, Parser},
};

pub struct Definition {
    pub name: String,
    pub module: ModuleId,
    pub at: Position,
    pub cfg: Cfg,
    /// The last name of each derived trait, and the condition of its `cfg_attr`.
    pub derives: Vec<(String, Cfg)>,
    pub attributes: Vec<Attribute>,
    pub kind: Kind,
}

pub enum Kind {
    /// A struct, an enum or a union, from its keyword on.
    Data(TokenStream),
    /// What follows the name of a `type`.
    Alias(TokenStream),
    /// A `bitflags!` type, with the type of its bits.
    Flags(String),
}

/// A type as it is written. Lifetimes are left out.
#[derive(Debug, Clone)]
pub enum Written {
    Path(Vec<String>, Vec<Written>),
    Tuple(Vec<Written>),
    /// With no length, a slice.
    Array(Box<Written>, Option<String>),
    /// A reference, a function, a trait object or a constant.
    Other(String),
}

/// A struct has one variant, with no name.
pub struct Layout {
    /// The type and const parameters.
    pub parameters: Vec<String>,
    pub variants: Vec<Variant>,
    pub is_enum: bool,
}

pub struct Variant {
    pub name: String,
    pub docs: Vec<String>,
    pub cfg: Cfg,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: String,
    pub ty: Written,
    pub visibility: Visibility,
    pub docs: Vec<String>,
    pub cfg: Cfg,
    /// The words in its `#[serde(…)]` that stand alone.
    pub serde: Vec<String>,
    /// Whether any attribute changes how serde treats it.
    pub is_special_to_serde: bool,
}

/// The text of `#[name = "text"]`, for each such attribute.
fn texts<'a>(attributes: &'a [Attribute], name: &'a str) -> impl Iterator<Item = String> {
    attributes.iter().filter_map(move |attribute| match &attribute.meta {
        Meta::NameValue(pair)
            if pair.path.is_ident(name)
                && let Expr::Lit(literal) = &pair.value
                && let Lit::Str(text) = &literal.lit =>
        {
            Some(text.value())
        }
        _ => None,
    })
}

pub(super) fn has_attribute(attributes: &[Attribute], name: &str) -> Option<String> {
    texts(attributes, name).next()
}

pub fn docs(attributes: &[Attribute]) -> Vec<String> {
    texts(attributes, "doc")
        .flat_map(|text| Vec::from_iter(text.split('\n').map(|line| line.trim_end().to_owned())))
        .collect()
}

/// The last word of each item in `#[name(…)]` that ends in one, with the condition of a `cfg_attr` round it.
fn listed(attributes: &[Attribute], name: &str) -> Vec<(String, Cfg)> {
    fn add(meta: &Meta, name: &str, cfg: &Cfg, found: &mut Vec<(String, Cfg)>) {
        let Meta::List(list) = meta else { return };
        if list.path.is_ident(name) {
            let tokens = Vec::from_iter(list.tokens.clone());
            let words = tokens.split(|token| is_punct(token, ',')).filter_map(|item| {
                item.iter().rfind(|token| !matches!(token, TokenTree::Group(_)))
            });
            found.extend(
                words
                    .filter(|last| matches!(last, TokenTree::Ident(_)))
                    .map(|word| (word.to_string(), cfg.clone())),
            );
        } else if list.path.is_ident("cfg_attr") {
            let _ = list.parse_args_with(|input: ParseStream<'_>| {
                let (cfg, _) = (Cfg::parse(input)?, input.parse::<Token![,]>()?);
                input
                    .parse_terminated(syn::parse::Parse::parse, Token![,])?
                    .iter()
                    .for_each(|meta| add(meta, name, &cfg, found));
                Ok(())
            });
        }
    }
    let mut found = Vec::new();
    attributes.iter().for_each(|attribute| add(&attribute.meta, name, &Cfg::ALWAYS, &mut found));
    found
}

impl Definition {
    pub(super) fn new(
        name: String,
        module: ModuleId,
        at: Position,
        cfg: Cfg,
        attributes: Vec<Attribute>,
        kind: Kind,
    ) -> Self {
        Self { name, module, at, cfg, derives: listed(&attributes, "derive"), attributes, kind }
    }

    pub fn derives_component(&self) -> bool {
        // Muster passes over every entity that has a component with `#[require(Derived)]`.
        self.derives.iter().any(|(name, _)| name == "Component")
            && !listed(&self.attributes, "require").iter().any(|(name, _)| name == "Derived")
    }

    pub fn derives_resource(&self) -> bool {
        self.derives.iter().any(|(name, _)| name == "Resource")
    }

    /// Whether a derive says that a world holds it, as a component or as a resource.
    pub fn is_world_state(&self) -> bool {
        self.derives_component() || self.derives_resource()
    }

    pub fn is_relationship_target(&self) -> bool {
        self.attributes.iter().any(|attribute| attribute.path().is_ident("relationship_target"))
    }

    pub fn is_non_exhaustive(&self) -> bool {
        self.attributes.iter().any(|attribute| attribute.path().is_ident("non_exhaustive"))
    }

    /// The parameters of an alias, and what it stands for.
    pub fn aliased(&self) -> Option<(Vec<String>, Written)> {
        let Kind::Alias(tokens) = &self.kind else { return None };
        let parse = |input: ParseStream<'_>| {
            let (generics, _, ty): (syn::Generics, Token![=], Type) =
                (input.parse()?, input.parse()?, input.parse()?);
            Ok((parameters(&generics), Written::of(&ty)))
        };
        parse.parse2(tokens.clone()).ok()
    }
}

fn parameters(generics: &syn::Generics) -> Vec<String> {
    let name = |parameter: &GenericParam| match parameter {
        GenericParam::Type(ty) => Some(ty.ident.to_string()),
        GenericParam::Const(constant) => Some(constant.ident.to_string()),
        GenericParam::Lifetime(_) => None,
    };
    generics.params.iter().filter_map(name).collect()
}

impl Written {
    pub fn parse(text: &str) -> Option<Self> {
        syn::parse_str(text).ok().as_ref().map(Self::of)
    }

    fn of(ty: &Type) -> Self {
        match ty {
            Type::Path(path) if path.qself.is_none() => {
                let argument = |argument: &GenericArgument| match argument {
                    GenericArgument::Type(ty) => Some(Self::of(ty)),
                    GenericArgument::Lifetime(_) => None,
                    other => Some(Self::Other(written(other))),
                };
                let arguments = match path.path.segments.last().map(|last| &last.arguments) {
                    Some(PathArguments::AngleBracketed(list)) => {
                        list.args.iter().filter_map(argument).collect()
                    }
                    _ => Vec::new(),
                };
                Self::Path(
                    path.path.segments.iter().map(|segment| segment.ident.to_string()).collect(),
                    arguments,
                )
            }
            Type::Tuple(tuple) => Self::Tuple(tuple.elems.iter().map(Self::of).collect()),
            Type::Array(array) => {
                Self::Array(Box::new(Self::of(&array.elem)), Some(written(&array.len)))
            }
            Type::Slice(slice) => Self::Array(Box::new(Self::of(&slice.elem)), None),
            Type::Paren(inner) => Self::of(&inner.elem),
            other => Self::Other(written(other)),
        }
    }
}

impl Source {
    /// The fields or variants of a struct or an enum; or why they cannot be reached in place.
    pub fn layout(&self, ty: TypeId) -> Result<Layout, String> {
        let definition = &self.types[ty];
        let Kind::Data(tokens) = &definition.kind else { return Err("it has no fields".into()) };
        let input: DeriveInput = syn::parse2(tokens.clone())
            .map_err(|why| format!("its definition cannot be read: {why}"))?;
        if input.generics.lifetimes().next().is_some() {
            return Err("it borrows".into());
        }
        if listed(&definition.attributes, "repr").iter().any(|(word, _)| word == "packed") {
            return Err("it is packed".into());
        }
        let cfg_of = |attributes: &[Attribute]| Cfg::ALWAYS.and(attributes).unwrap_or(Cfg::ALWAYS);
        let variant = |name: String, attributes: &[Attribute], fields: &syn::Fields| {
            let field = |(index, field): (usize, &syn::Field)| Field {
                name: field.ident.as_ref().map_or(index.to_string(), ToString::to_string),
                ty: Written::of(&field.ty),
                visibility: self
                    .visibility(definition.module, &field.vis)
                    .filter(|_| name.is_empty()),
                docs: docs(&field.attrs),
                cfg: cfg_of(&field.attrs),
                serde: listed(&field.attrs, "serde").into_iter().map(|(word, _)| word).collect(),
                is_special_to_serde: field.attrs.iter().any(|attribute| {
                    !attribute.path().is_ident("doc") && written(attribute).contains("serde")
                }),
            };
            let fields = fields.iter().enumerate().map(field).collect();
            Variant { name, docs: docs(attributes), cfg: cfg_of(attributes), fields }
        };
        let variants = match &input.data {
            Data::Struct(data) => vec![variant(String::new(), &[], &data.fields)],
            Data::Enum(data) if data.variants.is_empty() => return Err("it has no variants".into()),
            Data::Enum(data) => data
                .variants
                .iter()
                .map(|one| variant(one.ident.to_string(), &one.attrs, &one.fields))
                .collect(),
            Data::Union(_) => return Err("it is a union".into()),
        };
        Ok(Layout {
            parameters: parameters(&input.generics),
            variants,
            is_enum: matches!(input.data, Data::Enum(_)),
        })
    }
}
