//! The `muster` commands, for any engine's components. The whole `main.rs` is:
//!
//! ```no_run
//! # use muster::prelude::*;
//! # #[derive(Clone, Default)] struct Health; reflect_type!(Health);
//! # register_components! { struct Components { all: [Health] } }
//! fn main() -> std::process::ExitCode {
//!     muster_cli::run::<Components>()
//! }
//! ```

mod args;
mod assets;
mod check;
mod convert;
mod describe;
mod diff;
mod edit;
mod evolve;
mod explain;
mod find;
mod git;
mod lsp;
mod merge;
mod output;
mod pack;
mod remote;
mod serve;
mod show;
mod spawn;
mod watch;

use args::{Args, Command};
use assets::Assets;
use clap::{CommandFactory, Parser};
use muster::{
    __private::Code, ComponentFactory, ComponentList, Diagnostic, Diagnostics, Hecs, ListFor,
};
use std::{process::ExitCode, thread};

/// Why a command did not succeed.
enum Failure {
    /// Bad data, still to be printed.
    Data(Diagnostics),
    /// Bad data that has been printed.
    Reported,
    Usage(String),
}

impl<E: Into<Diagnostics>> From<E> for Failure {
    fn from(problems: E) -> Self {
        Self::Data(problems.into())
    }
}

type Outcome = Result<(), Failure>;

/// Runs the command that the process's arguments give. The status is 0 for success or warnings
/// only, 1 for bad data, and 2 for bad usage.
pub fn run<L: ComponentList + ListFor<Hecs>>() -> ExitCode {
    let args = Args::parse();
    args.common.limit.iter().for_each(|&(limit, to)| limit.set(to));
    let work = || {
        let factory = L::try_registry().map(|_| ComponentFactory::new::<L>())?;
        dispatch(args, &factory)
    };

    let outcome = thread::scope(|scope| {
        match thread::Builder::new()
            .stack_size(muster::__private::stack_size())
            .spawn_scoped(scope, work)
        {
            Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(why) => Err(Diagnostic::new(Code::Io, format!("cannot start: {why}")).into()),
        }
    });
    match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Data(problems)) => output::diagnostics(&problems),
        Err(Failure::Reported) => {}
        Err(Failure::Usage(message)) => {
            output::diagnostics(&[Diagnostic::new(Code::Usage, message)
                .with_help("`muster --help` describes the commands")]);
            return ExitCode::from(2);
        }
    }
    ExitCode::FAILURE
}

fn dispatch(args: Args, factory: &ComponentFactory<Hecs>) -> Outcome {
    let assets = || Assets::open(&args.common, factory.registry());
    match &args.command {
        Command::Spawn(spawn) => spawn::run(spawn, &assets()?, factory),
        Command::Check(check) if check.watch => check::watch(check, &args.common, assets),
        Command::Check(check) => check::run(check, assets()),
        Command::Explain { code } => explain::run(code.as_deref()),
        Command::Usages(usages) => edit::usages(usages, &assets()?),
        Command::Diff(diff) => diff::run(diff, &args.common, factory.registry()),
        Command::Merge(merge) if merge.install => merge::install(&args.common),
        Command::Merge(merge) => merge::run(merge, &args.common, factory.registry()),
        Command::List(filter) => find::list(&[], filter, &assets()?),
        Command::Find(find) => find::find(find, &assets()?),
        Command::Pack { file } => pack::run(file, &assets()?),
        Command::New { name, extends, kind: Some(kind), .. } => {
            edit::run(&assets()?, false, |workspace| workspace.create_record(kind, name, extends))
        }
        Command::New { name, extends, components, category, .. } => {
            edit::run(&assets()?, false, |workspace| {
                workspace.create(name, extends, components, category.as_deref())
            })
        }
        Command::Set { file, settings } => {
            edit::run(&assets()?, false, |workspace| workspace.set(file, settings))
        }
        Command::Unset { file, targets } => {
            edit::run(&assets()?, false, |workspace| workspace.unset(file, targets))
        }
        Command::Rename { old, new, no_alias: true, dry_run } => {
            edit::run(&assets()?, *dry_run, |workspace| {
                workspace.rename_without_alias(old, new, true)
            })
        }
        Command::Rename { old, new, dry_run, .. } => {
            edit::run(&assets()?, *dry_run, |workspace| workspace.rename(old, new, true))
        }
        Command::Move { old, new, dry_run } => {
            edit::run(&assets()?, *dry_run, |workspace| workspace.move_asset(old, new))
        }
        Command::Export(export) => edit::export(export, &assets()?),
        Command::Import { file, dry_run } => {
            edit::run(&assets()?, *dry_run, |workspace| workspace.import(file))
        }
        Command::Serve(serve) => serve::run(serve, &assets()?, factory),
        Command::Remote(remote) => remote::run(remote),
        Command::Lsp { .. } => lsp::run(args.common, factory.registry()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Args::command(), "muster", &mut script);
            output::bytes(&script)
        }
        Command::Describe { name } => describe::run(name.as_deref(), &assets()?),
        Command::Show { name } => show::run(name, &assets()?),
        Command::Convert(convert) => convert::run(convert, &assets()?),
        Command::Schema(schema) => {
            evolve::schema(schema, &args.common, factory.registry().schema())
        }
        Command::Upgrade(upgrade) => evolve::upgrade(upgrade, &assets()?),
    }
}
