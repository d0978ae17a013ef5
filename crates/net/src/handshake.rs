//! The client's hello: a description of its protocol, which the server compares with its own.

use crate::{
    protocol::{Catalogue, Sizes},
    wire::{VERSION, bad, number, put, seal, unseal},
};
use muster_codec::{Input, put_bytes, put_value};
use muster_core::{Error, ErrorKind, FieldSchema, FieldType, TypeSchema, Value};
use std::collections::BTreeMap;

const MAGIC: &[u8] = b"MUSN";
/// The differences that a refusal lists.
const MOST_LISTED: usize = 10;

/// Facts by what they are about.
type Facts = BTreeMap<String, Vec<u8>>;

/// The settings, and the types that components hold.
fn declarations(catalogue: &Catalogue, sizes: Sizes) -> Facts {
    let mut facts = Facts::new();
    let mut say = |subject: String, fact: String| _ = facts.insert(subject, fact.into());
    say("packet_size".into(), sizes.packet.to_string());
    say("entity_size".into(), sizes.entity.to_string());
    let schema = &catalogue.schema;
    let held = schema.listed().flat_map(|ty| schema.types_within(ty, |field| !field.computed));
    for ty in held {
        let kind = if ty.resource {
            "a resource"
        } else if ty.component {
            "a component"
        } else {
            "a value"
        };
        let mark = if ty.replicated { " (replicated)" } else { "" };
        say(ty.name.clone(), format!("{kind} at version {}{mark}", ty.version));
        let variants =
            ty.variants.iter().map(|one| (format!("{}::{}", ty.name, one.name), &one.fields));
        for (owner, fields) in variants.chain([(ty.name.clone(), &ty.fields)]) {
            for field in stored(fields) {
                let mark = if field.flags.replicated { "replicated" } else { "not replicated" };
                say(format!("{owner}.{}", field.name), format!("{} ({mark})", field.ty));
            }
            if owner != ty.name {
                say(owner, "a variant".into());
            }
        }
    }
    facts
}

fn stored(fields: &[FieldSchema]) -> impl Iterator<Item = &FieldSchema> {
    fields.iter().filter(|field| !field.computed)
}

/// Each component of each entity of each archetype, and each record, as a checksum for each field.
fn archetypes(catalogue: &Catalogue) -> Facts {
    let mut facts = Facts::new();
    let sum = |ty: &FieldType, value: Option<&Value>| {
        let mut bytes = Vec::new();
        value.and_then(|value| put_value(&mut bytes, &catalogue.schema, ty, value));
        crc32fast::hash(&bytes).to_le_bytes()
    };
    let of_archetypes = catalogue
        .origins
        .iter()
        .map(|origin| (origin.archetype.name(), &origin.archetype, origin.index));
    let of_records = catalogue.records.iter().map(|(key, record)| (&**key, record, 0));
    for (name, archetype, index) in of_archetypes.chain(of_records) {
        let entity = &archetype.entities()[index];
        let owner = [name, &entity.path].join("/");
        let owner = owner.trim_end_matches('/');
        facts.insert(owner.into(), format!("entity {index}").into());
        for (name, value) in &entity.components {
            let ty = catalogue
                .schema
                .find(name)
                .filter(|ty| matches!(value, Value::Struct(_)) && !ty.fields.is_empty());
            let sums = match ty {
                Some(ty) => stored(&ty.fields)
                    .flat_map(|field| sum(&field.ty, value.field(&field.name)))
                    .collect(),
                None => sum(&FieldType::Named(name.clone()), Some(value)).into(),
            };
            facts.insert(format!("{owner}: {name}"), sums);
        }
    }
    facts
}

pub fn hello(catalogue: &Catalogue, sizes: Sizes, salt: u32) -> Vec<u8> {
    let mut out = MAGIC.to_vec();
    put(&mut out, VERSION);
    out.extend(salt.to_le_bytes());
    for facts in [declarations(catalogue, sizes), archetypes(catalogue)] {
        put(&mut out, facts.len() as u64);
        for (subject, fact) in facts {
            put_bytes(&mut out, subject.as_bytes());
            put_bytes(&mut out, &fact);
        }
    }
    seal(0, out)
}

/// What a server compares each hello with.
pub struct Expected([Facts; 2]);

impl Expected {
    pub fn new(catalogue: &Catalogue, sizes: Sizes) -> Self {
        Self([declarations(catalogue, sizes), archetypes(catalogue)])
    }

    /// The client's salt, if its protocol is the server's.
    pub fn check(&self, catalogue: &Catalogue, hello: &[u8]) -> Result<u32, Error> {
        let refuse = |why: String| Err(Error::new(ErrorKind::Incompatible, why));
        let not_hello = || bad("this is not a client's hello");
        let mut head = Input(hello.strip_prefix(MAGIC).ok_or_else(not_hello)?);
        match number::<u64>(&mut head).ok_or_else(not_hello)? {
            VERSION => {}
            other => {
                return refuse(format!(
                    "the client speaks wire format {other}, and the server {VERSION}"
                ));
            }
        }
        let mut input = unseal(0, hello)?;
        input.0.split_off(..hello.len() - head.0.len()).ok_or_else(not_hello)?;
        let salt = u32::from_le_bytes(input.array().ok_or_else(not_hello)?);
        // Archetypes are compared only once the types agree: they would repeat each difference.
        for (ours, of_archetypes) in self.0.iter().zip([false, true]) {
            let (mut found, mut count, mut absent) = (Vec::new(), 0, Vec::<String>::new());
            let mut differ = |subject: &str, server: Option<&[u8]>, client: Option<&[u8]>| {
                // What is inside something that one end lacks goes without saying.
                if absent.iter().any(|owner| {
                    subject
                        .strip_prefix(owner)
                        .is_some_and(|rest| rest.starts_with(['/', ':', '.']))
                }) {
                    return;
                }
                count += 1;
                if count <= MOST_LISTED {
                    absent.extend(server.and(client).is_none().then(|| subject.into()));
                    found.push(difference(catalogue, of_archetypes, subject, server, client));
                }
            };
            compare(ours, &mut input, &mut differ).ok_or_else(not_hello)?;
            if count > 0 {
                found.extend(
                    (count > MOST_LISTED).then(|| format!("and {} more", count - MOST_LISTED)),
                );
                return refuse(format!("the client is not compatible: {}", found.join("; ")));
            }
        }
        input.0.is_empty().then_some(salt).ok_or_else(not_hello)
    }
}

type Differ<'f> = &'f mut dyn FnMut(&str, Option<&[u8]>, Option<&[u8]>);

/// Walks the two sorted lists side by side, and holds nothing of the client's.
fn compare(ours: &Facts, input: &mut Input<'_>, differ: Differ<'_>) -> Option<()> {
    let mut ours = ours.iter().peekable();
    for _ in 0..input.index()? {
        let (subject, theirs) = (input.text()?, input.bytes()?);
        while let Some((subject, fact)) = ours.next_if(|ours| ours.0.as_str() < subject) {
            differ(subject, Some(fact), None);
        }
        match ours.next_if(|ours| ours.0 == subject) {
            Some((_, fact)) if fact == theirs => {}
            ours => differ(subject, ours.map(|ours| &**ours.1), Some(theirs)),
        }
    }
    ours.for_each(|(subject, fact)| differ(subject, Some(fact), None));
    Some(())
}

fn difference(
    catalogue: &Catalogue,
    of_archetypes: bool,
    subject: &str,
    server: Option<&[u8]>,
    client: Option<&[u8]>,
) -> String {
    // A client's text goes into the server's log.
    let shown = |bytes: &[u8]| {
        String::from_utf8_lossy(&bytes[..bytes.len().min(200)]).escape_debug().to_string()
    };
    let is_record = subject
        .split_once(':')
        .and_then(|(kind, _)| catalogue.schema.find(kind))
        .is_some_and(|ty| ty.record);
    let lead = match of_archetypes {
        true if is_record => "the record ",
        true => "the archetype ",
        false => "",
    };
    let name = format!(
        "{lead}`{}`{}",
        shown(subject.as_bytes()),
        holder(catalogue, subject).filter(|_| !of_archetypes).unwrap_or_default()
    );
    match (server, client, subject.rsplit_once(": ").filter(|_| of_archetypes)) {
        (None, ..) => format!("only the client has {name}"),
        (_, None, _) => format!("only the server has {name}"),
        (Some(server), Some(client), Some((owner, component))) => {
            let at = server.chunks(4).zip(client.chunks(4)).position(|(a, b)| a != b);
            let field = catalogue
                .schema
                .find(component)
                .zip(at)
                .and_then(|(ty, at)| stored(&ty.fields).nth(at));
            let field = field.map(|field| format!(".{}", field.name)).unwrap_or_default();
            format!("{lead}`{owner}` has another value for `{component}{field}`")
        }
        (Some(server), Some(client), None) => {
            format!(
                "{name} is {} on the server, and {} on the client",
                shown(server),
                shown(client)
            )
        }
    }
}

/// For a part of a value type: a component and a field that hold it.
fn holder(catalogue: &Catalogue, subject: &str) -> Option<String> {
    let name = subject.split(['.', ':']).next()?;
    catalogue.schema.find(name).filter(|ty: &&TypeSchema| !ty.component)?;
    catalogue.components.iter().find_map(|component| {
        let holds = |field: &&muster_core::FieldInfo| {
            field.type_info().stored_types().iter().any(|ty| ty.name() == name)
        };
        let field = component.info.fields().iter().find(holds)?;
        Some(format!(" (in `{}.{}`)", component.info.name(), field.name()))
    })
}
