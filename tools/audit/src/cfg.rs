//! `#[cfg]` conditions, compared under every combination of what they test.

use std::{collections::BTreeSet, env, fmt};
use syn::{Attribute, Ident, LitStr, Token, ext::IdentExt, parenthesized, parse::ParseStream};

/// `unix`, or `feature = "x"`.
pub type Atom = (String, Option<String>);

/// Which atoms hold in one configuration.
pub type Truth<'a> = &'a dyn Fn(&Atom) -> bool;

#[derive(Debug, Clone, PartialEq)]
pub enum Cfg {
    Atom(Atom),
    All(Vec<Cfg>),
    Any(Vec<Cfg>),
    Not(Box<Cfg>),
}

/// More atoms than this in one comparison are taken as off, which keeps the audit quick.
const MOST_ATOMS: usize = 12;

impl Cfg {
    pub const ALWAYS: Self = Self::All(Vec::new());

    /// This condition, and those among the attributes too.
    pub fn and(&self, attributes: &[Attribute]) -> syn::Result<Self> {
        let mut all = if *self == Self::ALWAYS { Vec::new() } else { vec![self.clone()] };
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("cfg")) {
            all.extend(attribute.parse_args_with(Self::parse_list)?);
        }
        Ok(if all.len() == 1 { all.remove(0) } else { Self::All(all) })
    }

    fn parse_list(input: ParseStream<'_>) -> syn::Result<Vec<Self>> {
        Ok(input.parse_terminated(Self::parse, Token![,])?.into_iter().collect())
    }

    pub fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let name = Ident::parse_any(input)?.to_string();
        if input.peek(syn::token::Paren) {
            let inner;
            parenthesized!(inner in input);
            let parts = Self::parse_list(&inner)?;
            return Ok(match &*name {
                "all" => Self::All(parts),
                "any" => Self::Any(parts),
                "not" => Self::Not(Box::new(Self::All(parts))),
                _ => return Err(input.error("expected `all`, `any` or `not`")),
            });
        }
        let value =
            input.parse::<Option<Token![=]>>()?.map(|_| input.parse::<LitStr>()).transpose()?;
        Ok(match &*name {
            "true" => Self::ALWAYS,
            "false" => Self::Any(Vec::new()),
            _ => Self::Atom((name, value.map(|value| value.value()))),
        })
    }

    pub fn holds(&self, truth: Truth<'_>) -> bool {
        match self {
            Self::Atom(atom) => truth(atom),
            Self::All(parts) => parts.iter().all(|part| part.holds(truth)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(truth)),
            Self::Not(inner) => !inner.holds(truth),
        }
    }

    fn atoms<'a>(&'a self, found: &mut BTreeSet<&'a Atom>) {
        match self {
            Self::Atom(atom) => _ = found.insert(atom),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.atoms(found)),
            Self::Not(inner) => inner.atoms(found),
        }
    }

    /// This holds while none of the others does.
    pub fn without<'a>(&self, others: impl IntoIterator<Item = &'a Cfg>) -> Self {
        Self::All(vec![
            self.clone(),
            Self::Not(Box::new(Self::Any(others.into_iter().cloned().collect()))),
        ])
    }

    /// Whether it holds in some configuration that can exist.
    pub fn is_possible(&self) -> bool {
        let mut atoms = BTreeSet::new();
        self.atoms(&mut atoms);
        let atoms: Vec<&Atom> = atoms.into_iter().take(MOST_ATOMS).collect();
        (0..1_u32 << atoms.len()).any(|bits| {
            let on: Vec<&Atom> = (0..atoms.len())
                .filter(|index| bits >> index & 1 == 1)
                .map(|index| atoms[index])
                .collect();
            !on.iter().any(|a| on.iter().any(|b| exclude_each_other(a, b)))
                && self.holds(&|atom| on.contains(&atom))
        })
    }

    /// Whether it can hold in a build that is not of tests.
    pub fn is_outside_tests(&self) -> bool {
        *self == Self::ALWAYS || self.without([&Self::Atom(("test".into(), None))]).is_possible()
    }

    /// `#[cfg(…)] `, or nothing for no condition.
    pub fn attribute(&self) -> String {
        if *self == Self::ALWAYS { String::new() } else { format!("#[cfg({self})] ") }
    }
}

fn exclude_each_other(a: &Atom, b: &Atom) -> bool {
    let single = [
        "target_os",
        "target_arch",
        "target_env",
        "target_endian",
        "target_pointer_width",
        "target_vendor",
        "panic",
    ];
    (a.0 == b.0 && a.1 != b.1 && single.contains(&&*a.0)) || (a.0 == "unix" && b.0 == "windows")
}

/// The configuration that cargo tells a build script about.
pub fn from_cargo((name, value): &Atom) -> bool {
    let set = env::var(format!("CARGO_CFG_{}", name.to_uppercase()));
    set.is_ok_and(|set| {
        value.as_ref().is_none_or(|value| set.split(',').any(|known| known == value))
    })
}

impl fmt::Display for Cfg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |parts: &[Cfg]| parts.iter().map(Cfg::to_string).collect::<Vec<_>>().join(", ");
        match self {
            Self::Atom((name, None)) => f.write_str(name),
            Self::Atom((name, Some(value))) => write!(f, "{name} = {value:?}"),
            Self::All(parts) if parts.len() == 1 => parts[0].fmt(f),
            Self::All(parts) => write!(f, "all({})", list(parts)),
            Self::Any(parts) => write!(f, "any({})", list(parts)),
            Self::Not(inner) => write!(f, "not({inner})"),
        }
    }
}
