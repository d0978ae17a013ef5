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
mod check;
mod convert;
mod describe;
mod evolve;
mod output;
mod project;
mod show;
mod spawn;

use args::{Args, Command};
use clap::Parser;
use muster::{ComponentFactory, ComponentList, Diagnostic, Diagnostics, Hecs, ListFor};
use project::Project;
use std::process::ExitCode;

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
    let outcome = L::try_registry()
        .map_err(Failure::from)
        .and_then(|_| dispatch(args, &ComponentFactory::new::<L>()));
    match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Data(problems)) => output::diagnostics(&problems),
        Err(Failure::Reported) => {}
        Err(Failure::Usage(message)) => {
            output::diagnostics(&[
                Diagnostic::error(message).help("`muster --help` describes the commands")
            ]);
            return ExitCode::from(2);
        }
    }
    ExitCode::FAILURE
}

fn dispatch(args: Args, factory: &ComponentFactory<Hecs>) -> Outcome {
    let project = || Project::open(&args.common, factory.registry().schema());
    match &args.command {
        Command::Spawn(spawn) => spawn::run(spawn, &project()?, factory),
        Command::Check(check) => check::run(check, project()),
        Command::Describe { name } => describe::run(name.as_deref(), &project()?),
        Command::Show { name } => show::run(name, &project()?),
        Command::Convert(convert) => convert::run(convert, &project()?),
        Command::Schema(schema) => {
            evolve::schema(schema, &args.common, factory.registry().schema())
        }
        Command::Upgrade(upgrade) => evolve::upgrade(upgrade, &project()?),
    }
}
