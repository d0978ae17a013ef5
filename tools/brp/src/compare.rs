//! Running the cases on each server, and comparing what they answer.

use crate::{
    cases::{Case, Step, cases},
    peers::Peer,
};
use muster::{Bevy, Hecs};
use serde_json::{Value as Json, json};
use std::{net::TcpStream, panic::AssertUnwindSafe};

const MANUAL: &str = include_str!("../../../docs/remote-protocol.md");
const OWN: &str = "muster_brp::component_reflection::";

/// A server, with the entities that the cases have spawned in it.
struct Side {
    peer: Peer,
    spawned: Vec<u64>,
    watch: Option<TcpStream>,
}

impl Side {
    /// `~` is the module of the components, and `"$0"` the first entity that was spawned.
    fn spelt(&self, text: &str) -> String {
        let numbered = self.spawned.iter().enumerate();
        numbered.fold(text.replace('~', OWN), |text, (index, number)| {
            text.replace(&format!("\"${index}\""), &number.to_string())
        })
    }

    /// Takes out what may differ: the numbers of entities, the wording of errors, the order of rows, and the digits of an
    /// `f32` that mean nothing.
    fn plain(&self, json: &Json) -> Json {
        match json {
            Json::Number(number)
                if let Some(index) =
                    self.spawned.iter().position(|one| number.as_u64() == Some(*one)) =>
            {
                format!("${index}").into()
            }
            Json::Number(number) if number.is_f64() => json!(number.as_f64().map(|x| x as f32)),
            Json::Object(keys) if keys.contains_key("code") => json!({ "code": keys["code"] }),
            Json::Object(keys) => {
                keys.iter().map(|(key, value)| (key.replace(OWN, "~"), self.plain(value))).collect()
            }
            Json::Array(items) => {
                let mut items = Vec::from_iter(items.iter().map(|item| self.plain(item)));
                items.sort_by_key(|item| item.get("entity").map(Json::to_string));
                items.into()
            }
            Json::String(text) => text.replace(OWN, "~").into(),
            other => other.clone(),
        }
    }

    fn run(&mut self, case: &Case) -> Json {
        let body = self.spelt(&case.body);
        let answer = match case.step {
            Step::Watch => {
                let mut watch = self.peer.send(&body);
                let events = self.peer.events(&mut watch);
                self.watch = Some(watch);
                events.into()
            }
            Step::Ask | Step::AskAndWatch => self.peer.answer(&body),
        };
        if body.contains("world.spawn_entity") {
            self.spawned.extend(answer["result"]["entity"].as_u64());
        }
        let answer = match (case.step, &mut self.watch) {
            (Step::AskAndWatch, Some(watch)) => self.peer.events(watch).into(),
            _ => answer,
        };
        let answer = self.plain(&answer);
        (case.look)(answer)
    }
}

/// The places at which two answers differ.
fn differences(path: &str, [bevy, muster]: [&Json; 2], found: &mut Vec<String>) {
    match (bevy, muster) {
        _ if bevy == muster => {}
        (Json::Object(one), Json::Object(other)) => {
            for key in std::collections::BTreeSet::from_iter(one.keys().chain(other.keys())) {
                let absent = json!("(absent)");
                differences(
                    &format!("{path}/{key}"),
                    [one, other].map(|keys| keys.get(key).unwrap_or(&absent)),
                    found,
                );
            }
        }
        (Json::Array(one), Json::Array(other)) if one.len() == other.len() => {
            one.iter().zip(other).enumerate().for_each(|(index, pair)| {
                differences(&format!("{path}/{index}"), pair.into(), found)
            });
        }
        _ => found.push(format!("{path}: {:.150} | {:.150}", bevy.to_string(), muster.to_string())),
    }
}

/// Whether each difference is listed in the manual, and each that is listed is there.
pub fn run() -> bool {
    let peers = [
        Peer::bevy(|_| {}),
        Peer::muster::<Bevy>("Muster on Bevy", Default::default()),
        Peer::muster::<Hecs>("Muster on hecs", Default::default()),
    ];
    let mut sides = peers.map(|peer| Side { peer, spawned: Vec::new(), watch: None });
    let (all, mut different, mut wrong) = (cases(), 0, 0);
    for case in &all {
        let run = |side: &mut Side| {
            std::panic::catch_unwind(AssertUnwindSafe(|| side.run(case)))
                .unwrap_or("a panic".into())
        };
        let ([bevy, on_bevy, on_hecs], mut found) = (sides.each_mut().map(run), Vec::new());
        differences("", [&bevy, &on_bevy], &mut found);
        let complaint = match case.differs {
            _ if on_bevy != on_hecs => Some(format!("the adapters differ: {on_bevy} | {on_hecs}")),
            None => (!found.is_empty()).then(|| "it differs".into()),
            Some(_) if found.is_empty() => Some("it no longer differs".into()),
            Some(words) => {
                (!MANUAL.contains(words)).then(|| format!("the manual lacks \"{words}\""))
            }
        };
        if let Some(words) = complaint.as_deref().or(case.differs) {
            println!(
                "{}{words}\n  {:.200}",
                if complaint.is_some() { "WRONG: " } else { "" },
                case.body
            );
            found.iter().take(40).for_each(|line| println!("    {line}"));
        }
        different += usize::from(!found.is_empty());
        wrong += usize::from(complaint.is_some());
    }
    println!(
        "\n{} requests: {} answered alike, {different} not; {wrong} against the manual",
        all.len(),
        all.len() - different
    );
    wrong == 0
}
