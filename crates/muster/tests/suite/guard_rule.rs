//! The guard's rule: whatever the old schema can hold, the new one loads with the same meaning, or the
//! guard says what does not. Schemas, changes and values are generated.

use crate::support::Dice;
use muster::{
    FieldSchema, FieldType, Fields, Format, Leaf, Library, Migration, MigrationStep as Step, Scene,
    Schema, SchemaGuard, Structure, TypeSchema, Value, VariantSchema,
};
use serde_json::Value as Json;

const LEAVES: [&str; 14] = [
    "bool", "u8", "u16", "i16", "i32", "u32", "i64", "u64", "f32", "f64", "char", "String", "Vec3",
    "Kind",
];
const SHAPES: [&str; 14] = [
    "?",
    "?",
    "?",
    "?",
    "Option<?>",
    "List<?>",
    "[?; 3]",
    "(?, u8)",
    "Map<String, ?>",
    "Map<Kind, ?>",
    "Set<Kind>",
    "Part",
    "Part",
    "List<Part>",
];

fn any_type(dice: &mut Dice, has_parts: bool) -> FieldType {
    let shapes = &SHAPES[..if has_parts { 14 } else { 11 }];
    dice.one_of(shapes).replace('?', dice.one_of(&LEAVES)).parse().unwrap()
}

fn schema_of(mut types: Vec<TypeSchema>) -> Schema {
    let bare = Schema::new("test/List".into(), types.clone(), Vec::new());
    let default = value(&mut Dice(0), &bare, &FieldType::Named("Unit".into()), true);
    types[0].default = Some(default);
    Schema::new("test/List".into(), types, Vec::new())
}

/// The component `Unit`, the struct `Part` and the enum `Kind`. No two fields have one name.
fn any_types(dice: &mut Dice) -> Vec<TypeSchema> {
    let mut types = vec![TypeSchema::default(); 3];
    for (ty, name) in types.iter_mut().zip(["Unit", "Part", "Kind"]) {
        (ty.name, ty.version, ty.component) = (name.into(), 1, name == "Unit");
    }
    types[0].fields =
        ["fa", "fb", "fc"].map(|name| FieldSchema::new(name, any_type(dice, true))).into();
    types[1].fields = ["fx", "fy"].map(|name| FieldSchema::new(name, any_type(dice, false))).into();
    for name in ["Low", "High", dice.one_of(&["None", "Mid"])] {
        types[2].variants.push_mut(VariantSchema::default()).name = name.into();
    }
    types
}

fn value(dice: &mut Dice, schema: &Schema, ty: &FieldType, is_plain: bool) -> Value {
    let part = |dice: &mut Dice, ty| value(dice, schema, ty, is_plain);
    let parts =
        |dice: &mut Dice, fields: Fields<'_>| {
            Vec::from_iter((0..fields.count()).map(|at| {
                (fields.name(at).to_owned(), value(dice, schema, fields.ty(at), is_plain))
            }))
        };
    let mut pick = |count| if is_plain { 0 } else { dice.below(count) };
    let (choice, digits) = (pick(4), pick(1 << 30) as i128);
    match ty.structure(schema).unwrap() {
        Structure::Leaf(Leaf::Bool) => (choice % 2 == 1).into(),
        Structure::Leaf(Leaf::Integer { min, max }) => {
            Value::Int([0, digits % 100, min + digits % 50, max as i128 - digits % 50][choice])
        }
        Structure::Leaf(Leaf::F32) => {
            ([0.0, 2.0, 1e-3, -1e9][choice] * (digits as f32 / 7e8)).into()
        }
        Structure::Leaf(Leaf::F64) => {
            ([0.0, 2.0, 1e-3, -1e60][choice] * (digits as f64 / 7e8)).into()
        }
        Structure::Leaf(Leaf::Char) => ['a', '7', '龍', ' '][choice].into(),
        Structure::Leaf(_) => ["a", "12", "High", "two words"][choice].into(),
        Structure::Option(inner) => {
            Value::Option((choice > 0).then(|| Box::new(part(dice, inner))))
        }
        Structure::List(element) => Value::List((0..choice).map(|_| part(dice, element)).collect()),
        Structure::Array(element, length) => {
            Value::List((0..length).map(|_| part(dice, element)).collect())
        }
        Structure::Set(element) => Value::List(Vec::from_iter(
            std::collections::BTreeSet::from_iter((0..choice).map(|_| part(dice, element))),
        )),
        Structure::Map(key, content) => {
            Value::Map(Vec::from_iter(std::collections::BTreeMap::from_iter(
                (0..choice).map(|_| (part(dice, key), part(dice, content))),
            )))
        }
        Structure::Tuple(fields) => {
            Value::Tuple(parts(dice, fields).into_iter().map(|(_, part)| part).collect())
        }
        Structure::Struct(ty) => Value::fields(parts(dice, Fields::of_struct(ty))),
        Structure::Enum(ty) => Value::variant(ty.variants[choice % ty.variants.len()].name.clone()),
    }
}

/// A leaf of a loaded value, under the names of the fields that lead to it.
type Fact = (String, Json);

/// What a maintainer means by a change, for the facts of an old value.
type Meaning = Box<dyn Fn(Fact) -> Option<Fact>>;

/// Makes a change, which may or may not be declared properly. Also gives whether it is surely harmless.
fn change(dice: &mut Dice, types: &mut [TypeSchema]) -> (Meaning, bool) {
    let (owner, is_declared) = (dice.below(2), dice.below(3) > 0);
    let index = dice.below(types[owner].fields.len());
    let FieldSchema { name, ty, .. } = types[owner].fields[index].clone();
    // A step reaches a field of `Part` only through the first field of `Unit`.
    let through = if matches!(types[0].fields[0].ty, FieldType::List(_)) { "fa.*." } else { "fa." };
    let path = if owner == 0 { name.clone() } else { format!("{through}{name}") };
    let (reached, own) = (path.replace("*.", ""), name.clone());
    let is_reached =
        move |fact: &Fact| fact.0 == reached || fact.0.starts_with(&format!("{reached}."));
    let renamed: Meaning = Box::new(move |(path, leaf)| Some((path.replace(&own, "fz"), leaf)));
    let (same, mut steps): (Meaning, _) = (Box::new(Some), Vec::new());
    let fields = &mut types[owner].fields;
    let outcome: (Meaning, bool) = match dice.below(11) {
        0 | 1 => {
            fields[index].ty = any_type(dice, owner == 0);
            (same, false)
        }
        2 | 3 => {
            let from =
                LEAVES.into_iter().rfind(|leaf| ty.to_string().contains(leaf)).unwrap_or("Part");
            fields[index].ty =
                ty.to_string().replacen(from, dice.one_of(&LEAVES), 1).parse().unwrap();
            (same, false)
        }
        4 => {
            fields[index].ty = FieldType::Option(Box::new(ty));
            (same, false)
        }
        5 => {
            (fields[index].name, fields[index].aliases) =
                ("fz".into(), Vec::from_iter(is_declared.then_some(name)));
            (renamed, is_declared)
        }
        6 => {
            fields.remove(index);
            types[owner].removed.extend(is_declared.then(|| name.clone()));
            (Box::new(move |fact| Some(fact).filter(|fact| !fact.0.contains(&name))), is_declared)
        }
        7 => {
            fields[index].name = "fz".into();
            steps.push(Step::rename(
                &path,
                &path.replace(&name, if is_declared { "fz" } else { "fw" }),
            ));
            (renamed, is_declared && owner == 0)
        }
        8 => {
            let factor = dice.one_of(&[0.5, 2.0, 1000.0]);
            fields[index].ty = ty
                .to_string()
                .replace(
                    dice.one_of(&["u8", "u16", "i16", "i32", "u32"]),
                    dice.one_of(&["f32", "i64"]),
                )
                .parse()
                .unwrap();
            steps.push(Step::scale(&path, factor));
            let scaled = move |fact: Fact| match fact.1.as_f64().filter(|_| is_reached(&fact)) {
                Some(number) => Some((fact.0, serde_json::json!({ "about": number * factor }))),
                None => Some(fact),
            };
            (Box::new(scaled), false)
        }
        9 => {
            let suffix = match ty {
                FieldType::List(_) | FieldType::Set(_) | FieldType::Array(..) => ".*",
                FieldType::Map(..) => ".key",
                _ => "",
            };
            let is_mapped = matches!(
                &*ty.to_string(),
                "Kind" | "Option<Kind>" | "List<Kind>" | "Set<Kind>" | "[Kind; 3]"
            ) || ty.to_string().starts_with("Map<Kind");
            types[2].variants.drain(..usize::from(dice.below(2) == 0));
            steps.extend(
                is_mapped.then(|| Step::map_variant(&format!("{path}{suffix}"), "Low", "High")),
            );
            let mapped = move |fact: Fact| {
                Some(fact).filter(|fact| !(is_mapped && is_reached(fact) && fact.1 == "Low"))
            };
            (Box::new(mapped), false)
        }
        _ => {
            let added = fields.push_mut(FieldSchema::new("fz", FieldType::I16));
            added.default = (is_declared && owner == 1).then(|| 0.into());
            let (text, target) =
                (dice.one_of(&["3", "1.5", "70000"]), dice.one_of(&["fz", "fz", "fw"]));
            steps.extend((!is_declared).then(|| Step::set(&path.replace(&name, target), text)));
            (same, is_declared)
        }
    };
    if !steps.is_empty() {
        (types[0].version, types[0].migrations) = (2, vec![Migration::new(1, steps)]);
    }
    outcome
}

fn facts(json: &Json, path: &str, found: &mut Vec<Fact>) {
    match json {
        Json::Array(items) => items.iter().for_each(|item| facts(item, path, found)),
        Json::Object(entries) => {
            for (key, inner) in entries {
                if key.starts_with('f') {
                    facts(inner, format!("{path}.{key}").trim_start_matches('.'), found);
                } else {
                    found.extend((key != "Some").then(|| (path.to_owned(), key.as_str().into())));
                    facts(inner, path, found);
                }
            }
        }
        leaf => found.push((path.into(), leaf.clone())),
    }
}

fn facts_of(scene: &Scene<'_>) -> Vec<Fact> {
    let (json, mut found): (Json, _) =
        (serde_json::from_slice(&scene.to_bytes(Format::Json).unwrap()).unwrap(), Vec::new());
    json["entities"][0]["components"]
        .as_object()
        .unwrap()
        .values()
        .for_each(|unit| facts(unit, "", &mut found));
    found
}

fn is_same(wanted: &Json, found: &Json) -> bool {
    match (wanted["about"].as_f64(), wanted.as_f64(), found.as_f64()) {
        (Some(about), _, Some(found)) => (about - found).abs() <= about.abs() * 1e-6,
        (_, Some(a), Some(b)) if wanted.is_f64() || found.is_f64() => {
            a == b
                && [wanted, found].iter().all(|one| {
                    one.as_i64().is_none_or(|n| n as i128 == a as i128)
                        && one.as_u64().is_none_or(|n| n as i128 == a as i128)
                })
        }
        _ => wanted == found,
    }
}

#[test]
fn a_change_that_passes_in_silence_keeps_the_meaning_of_every_value() {
    let rounds = std::env::var("MUSTER_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let (folder, mut passed) = (tempfile::tempdir().unwrap(), 0);
    for seed in 0..400 * rounds {
        let (mut dice, _) = (Dice(seed), std::fs::remove_file(folder.path().join("schema.ron")));
        let mut types = any_types(&mut dice);
        let old = schema_of(types.clone());
        let (meaning, is_harmless) = change(&mut dice, &mut types);
        let new = schema_of(types);
        SchemaGuard::new(&old, &folder).update().unwrap();
        let verdict = SchemaGuard::new(&new, &folder).update().map(|update| update.notes);
        assert!(
            !is_harmless
                || verdict
                    .as_ref()
                    .is_ok_and(|notes| notes.iter().all(|note| note.contains("default"))),
            "seed {seed}: {verdict:?}"
        );
        if verdict.is_err() {
            continue;
        }
        passed += 1;
        for format in [Format::Ron, Format::Json, Format::Toml, Format::Binary].repeat(3) {
            let unit = value(&mut dice, &old, &FieldType::Named("Unit".into()), false);
            let typed =
                format!("(components: {{ \"Unit@1\": {} }})", unit.to_string().replace("r#", ""));
            let archetype = |schema| Library::from_texts([("A.ron", &typed)], schema).get("A");
            let (stored, path) = (
                archetype(&old).unwrap(),
                folder.path().join("save").with_extension(format.extension()),
            );
            let scene = Scene::of_archetype(&stored, 1);
            std::fs::write(&path, scene.to_bytes(format).unwrap()).unwrap();

            let failed = |why| panic!("seed {seed}: {unit} in {format:?}: {why}");
            let (saved, typed) = (
                Scene::read(&path, &new, true).unwrap_or_else(failed).0,
                archetype(&new).unwrap_or_else(|why| panic!("seed {seed}: {why}")),
            );
            for mut loaded in [facts_of(&saved), facts_of(&Scene::of_archetype(&typed, 1))] {
                for wanted in facts_of(&scene).into_iter().filter_map(&meaning) {
                    let at = loaded
                        .iter()
                        .position(|fact| fact.0 == wanted.0 && is_same(&wanted.1, &fact.1));
                    loaded.remove(at.unwrap_or_else(|| {
                        panic!(
                            "seed {seed}: {unit} in {format:?} loses {wanted:?}; left: {loaded:?}"
                        )
                    }));
                }
            }
        }
    }
    assert!((120 * rounds..320 * rounds).contains(&passed), "{passed} changes passed");
}
