//! The desktop editor, for any engine's components. The whole `main.rs` is:
//!
//! ```no_run
//! # use muster::prelude::*;
//! # #[derive(Clone, Default)] struct Health; reflect_type!(Health);
//! # register_components! { struct Components { all: [Health] } }
//! fn main() -> std::process::ExitCode {
//!     muster_editor::run::<Components>()
//! }
//! ```

mod editor;
mod panels;
mod session;

pub use editor::Editor;

use clap::Parser;
use muster::__private::Code;
use muster::{ComponentFactory, ComponentList, Diagnostics, Hecs, Inspector, ListFor, egui};
use std::{io::Write, path::PathBuf, process::ExitCode};

/// Edits the archetypes, records and scenes of an assets folder.
#[derive(Parser)]
#[command(version)]
struct Args {
    /// A scene to open
    scene: Option<PathBuf>,
    /// The folder with `archetypes` and `scenes` in it
    #[arg(long, value_name = "DIR", default_value = "assets")]
    assets: PathBuf,
    /// A mod's folder; may be repeated, and they apply in order
    #[arg(long = "mod", value_name = "DIR")]
    mods: Vec<PathBuf>,
}

/// Opens the editor's window as the process's arguments say, and returns when it is closed.
pub fn run<L: ComponentList + ListFor<Hecs>>() -> ExitCode {
    run_with::<L>(Inspector::new())
}

/// The same, with an inspector that has widgets of yours.
pub fn run_with<L: ComponentList + ListFor<Hecs>>(inspector: Inspector) -> ExitCode {
    let outcome = L::try_registry()
        .map_err(Diagnostics::from)
        .and_then(|_| show(Args::parse(), &ComponentFactory::new::<L>(), inspector));
    let Err(problems) = outcome else { return ExitCode::SUCCESS };
    let _ = write!(std::io::stderr(), "{problems}");
    ExitCode::FAILURE
}

fn show(
    args: Args,
    factory: &ComponentFactory<Hecs>,
    inspector: Inspector,
) -> Result<(), Diagnostics> {
    let mut editor = Editor::with_mods(args.assets, &args.mods, factory, inspector)?;
    args.scene.into_iter().try_for_each(|scene| editor.open(scene))?;
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([860.0, 520.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_ui_native("Muster", options, move |ui, _| editor.ui(ui)).map_err(|why| {
        let failure = muster::Diagnostic::new(Code::Io, format!("cannot open a window: {why}"));
        failure
            .with_help("the editor needs a display and OpenGL; the `muster` command does not")
            .into()
    })
}
