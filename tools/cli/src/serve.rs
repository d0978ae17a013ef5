//! `muster serve`.

use crate::{Outcome, args::remote::Serve, assets::Assets, output, spawn::is_linked};
use muster::{
    __private::{Code, Reading},
    ComponentFactory, Diagnostic, Hecs, LiveArchetypes, Project, SceneLoader, Watcher,
    hecs::World,
    remote::{Options, Server},
};
use std::time::Duration;

/// With no request, this is how often the files are looked at.
const PAUSE: Duration = Duration::from_millis(50);

fn options(args: &Serve) -> Options {
    let mut options = Options::default().listen(args.listen).port(args.port);
    options = args
        .token
        .clone()
        .or_else(|| std::env::var("MUSTER_TOKEN").ok())
        .into_iter()
        .fold(options, Options::token);
    options =
        args.allow_origin.iter().fold(options, |options, origin| options.allow_origin(origin));
    options = args.allow_host.iter().fold(options, |options, host| options.allow_host(host));
    if args.read_only { options.read_only() } else { options }
}

pub fn run(args: &Serve, assets: &Assets, factory: &ComponentFactory<Hecs>) -> Outcome {
    let linked = factory.registry().schema();
    if let Some(absent) =
        assets.schema.listed().find(|ty| !is_linked(&ty.name, &assets.schema, linked))
    {
        let message = format!(
            "a world needs the Rust types, and this binary does not have `{}` as the schema does",
            absent.name
        );
        let help = "use the engine's own binary, whose `main` calls `muster_cli::run`; `muster remote` needs no types";
        return Err(Diagnostic::new(Code::Refused, message).with_help(help).into());
    }
    // Watching starts before reading, so that no change falls between the two.
    let folders = [&assets.folder].into_iter().chain(&assets.mods).filter(|folder| folder.is_dir());
    let watchers = folders.filter_map(|folder| {
        Watcher::new(folder, || {}).map_err(|why| output::diagnostics(&[why.into_warning()])).ok()
    });
    let watchers = Vec::from_iter(watchers);
    let project =
        Project::read_with_mods(&assets.folder, &assets.mods, linked, Reading::ARCHETYPES);
    let (mut live, mut world) = (LiveArchetypes::new(project, factory), World::new());
    output::diagnostics(&Vec::from_iter(
        live.diagnostics().iter().cloned().map(Diagnostic::into_warning),
    ));
    if let Some(scene) = &args.scene {
        output::diagnostics(
            &SceneLoader::new(factory)
                .archetypes(live.library())
                .load_file(&mut world, scene)?
                .warnings,
        );
    }
    let mut server = Server::start(factory, options(args))?;
    output::text(&format!("listening on http://{}\n", server.address()))?;
    loop {
        server.wait(PAUSE);
        let changed = Vec::from_iter(watchers.iter().flat_map(Watcher::take_changed_paths));
        if !changed.is_empty() {
            let reloaded = live.reload_files(&mut world, changed);
            output::diagnostics(&reloaded.diagnostics);
            if !reloaded.changed.is_empty() {
                output::status(&format!("reloaded {}", reloaded.changed.join(", ")));
            }
        }
        server.serve(&mut world, Some(live.library()));
    }
}
