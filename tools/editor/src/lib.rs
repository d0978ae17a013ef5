//! The desktop editor. It edits any game's content from `schema.ron`. An engine's own build adds its widgets, methods and
//! `validate` functions, and its whole `main.rs` is:
//!
//! ```no_run
//! # use muster::prelude::*;
//! # #[derive(Clone, Default)] struct Health; reflect_type!(Health);
//! # register_components! { struct Components { all: [Health] } }
//! fn main() -> std::process::ExitCode {
//!     muster_editor::run::<Components>()
//! }
//! ```

mod attaching;
mod desk;
mod editor;
mod home;
mod panels;
mod view;
mod window;
mod worker;

pub use editor::Editor;

use clap::Parser;
use editor::USUAL_ADDRESS;
use muster::__private::Code;
use muster::{ComponentFactory, ComponentList, Diagnostics, Hecs, Inspector, ListFor, egui};
use std::{
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

/// Edits the archetypes, records and scenes of an assets folder.
#[derive(Parser)]
#[command(version)]
struct Args {
    /// A scene to open
    scene: Option<PathBuf>,
    /// The folder with `archetypes` and `scenes` in it [default: assets, or the one that the scene is in]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// The game's schema [default: schema.ron in the assets folder]
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// A mod's folder; may be repeated, and they apply in order
    #[arg(long = "mod", value_name = "DIR")]
    mods: Vec<PathBuf>,
    /// Show a running game in place of a scene: its port, its host, or both [default: 127.0.0.1:15702]
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = USUAL_ADDRESS, conflicts_with_all = ["scene", "schema"])]
    attach: Option<String>,
    /// The token that the game asks for [default: MUSTER_TOKEN]
    #[arg(long, requires = "attach")]
    token: Option<String>,
}

impl Args {
    /// `None` if the user is to choose one.
    fn assets(&self) -> Option<PathBuf> {
        let usual = Path::new("assets");
        let of_scene = || {
            let scene = std::path::absolute(self.scene.as_ref()?).ok()?;
            scene.ancestors().find(|folder| folder.join("schema.ron").is_file()).map(PathBuf::from)
        };
        let is_needed = self.scene.is_some() || self.schema.is_some() || !self.mods.is_empty();
        let found = self.assets.clone().or(usual.is_dir().then(|| usual.into())).or_else(of_scene);
        found.or(is_needed.then(|| usual.into()))
    }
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
    let mut editor = Editor::without_project(Some(factory), inspector);
    if let Some(folder) = dirs::state_dir().or_else(dirs::data_local_dir) {
        editor.remember_in(folder.join("muster"));
    }
    if let Some(address) = &args.attach {
        editor.attach(
            address,
            args.token.as_deref(),
            args.assets().unwrap_or("assets".into()),
            &args.mods,
        )?;
    } else if let Some(assets) = args.assets() {
        editor.open_project(assets, &args.mods, args.schema.as_deref())?;
    }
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
