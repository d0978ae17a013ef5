//! `muster remote`. It takes the schema from the game, so it needs neither a project nor the game's types.

mod editing;
mod game;
mod reading;

use crate::{
    Failure, Outcome,
    args::{
        Findings,
        remote::{Remote, RemoteCommand, Way},
    },
    output,
};
use game::Game;
use muster::{
    __private::{Code, Replaces, write_scene},
    Diagnostic, Format,
    remote::__private::Client,
};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::path::Path;

pub fn run(args: &Remote) -> Outcome {
    let client = Client::new(&args.address, args.token.clone())
        .map_err(|why| Failure::Usage(why.summary()))?;
    // This one works with Bevy's own server too, which has no schema of Muster's.
    if let RemoteCommand::Request { method, params } = &args.command {
        return request(&client, method, params.as_deref());
    }
    let game = Game::connect(client, args.format == Findings::Json)?;
    match &args.command {
        RemoteCommand::List { archetypes: true } => game.list_archetypes(),
        RemoteCommand::List { .. } => game.list(),
        RemoteCommand::Query { targets, with, without } => game.query(targets, with, without),
        RemoteCommand::Get { entity, targets } => game.get(entity, targets),
        RemoteCommand::Watch { entity, targets } => game.watch(entity, targets),
        RemoteCommand::Why { entity, target } => game.why(entity, target),
        RemoteCommand::Set { entity, settings } => game.set(entity, settings),
        RemoteCommand::Add { entity, components } => game.add(entity, components),
        RemoteCommand::Remove { entity, components } => game.remove(entity, components),
        RemoteCommand::Spawn { archetype, components, settings, parent } => {
            game.spawn(archetype.as_deref(), components, settings, parent.as_deref())
        }
        RemoteCommand::Despawn { entity } => game.despawn(entity),
        RemoteCommand::Call { entity, method, args } => game.call_method(entity, method, args),
        RemoteCommand::Undo => game.step(false),
        RemoteCommand::Redo => game.step(true),
        RemoteCommand::Save { file, way } => save(&game, file, *way),
        RemoteCommand::Request { .. } => Ok(()),
    }
}

fn request(client: &Client, method: &str, params: Option<&str>) -> Outcome {
    let params = params.map(serde_json::from_str).transpose();
    let params = params
        .map_err(|why| Failure::Usage(format!("the parameters are not JSON: {why}")))?
        .unwrap_or_default();
    if !method.contains("+watch") {
        return output::json(&client.call::<Json>(method, &params).map_err(Diagnostic::from)?);
    }
    for event in client.watch(method, &params).map_err(Diagnostic::from)? {
        if !output::line(&event.map_err(Diagnostic::from)?.to_string()) {
            break;
        }
    }
    Ok(())
}

fn save(game: &Game, file: &Path, way: Way) -> Outcome {
    #[derive(Deserialize)]
    struct Saved {
        text: Option<String>,
        #[serde(default)]
        bytes: Vec<u8>,
        warnings: Vec<String>,
    }
    let saved: Saved = game
        .call("muster.save", json!({ "format": Format::required(file)?.extension(), "as": way }))?;
    let warnings =
        saved.warnings.iter().map(|text| Diagnostic::new(Code::LostData, text).into_warning());
    output::diagnostics(&Vec::from_iter(warnings));
    let bytes = saved.text.map_or(saved.bytes, String::into_bytes);
    write_scene(file, &bytes, Replaces::Anything)?;
    game.print(&json!({ "file": file.display().to_string(), "warnings": saved.warnings }), || {
        format!("wrote {}\n", file.display())
    })
}
