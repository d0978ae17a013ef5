//! The command line. Its doc comments are the help text.

use clap::{Parser, Subcommand, ValueEnum};
use std::path::PathBuf;

/// Spawn, check, inspect and convert a game's archetypes and scenes.
#[derive(Parser)]
#[command(
    name = "muster",
    version,
    after_help = "Exit status: 0 fine or warnings only, 1 bad data, 2 bad usage."
)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Project")]
pub struct Common {
    /// The assets folder
    #[arg(long, global = true, value_name = "DIR", default_value = "assets")]
    pub assets: PathBuf,
    /// The components' schema [default: schema.ron in the assets folder, else the linked components]
    #[arg(long, global = true, value_name = "FILE")]
    pub schema: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Spawn an archetype into a world, and print that world as a scene
    Spawn(Spawn),
    /// Report every problem in archetypes and scenes
    Check(Check),
    /// List the components, or one type's fields
    Describe {
        /// A component, or a type that one uses
        #[arg(value_name = "TYPE")]
        name: Option<String>,
    },
    /// Print a resolved archetype, with the file and line that each value came from
    Show {
        /// The archetype
        name: String,
    },
    /// Convert a scene to another format, or a SparkEngine file to one of ours
    Convert(Convert),
    /// Write the linked components to schema.ron, unless that would break stored data
    Schema(Schema),
    /// Rewrite files to today's names and versions, keeping their comments
    Upgrade(Upgrade),
}

#[derive(clap::Args)]
pub struct Spawn {
    /// The archetype
    pub name: String,
    /// Override a value, as in Transform.position.y=2 or torch/LightComponent.intensity=3
    #[arg(long = "set", value_name = "Type.path=VALUE", value_parser = setting)]
    pub settings: Vec<String>,
    /// How many to spawn
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub count: usize,
    /// The format of the scene
    #[arg(long, value_enum, default_value_t = TextFormat::Ron)]
    pub format: TextFormat,
}

#[derive(clap::Args)]
pub struct Check {
    /// Files or folders [default: the assets folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// With json, the findings go to standard output as an array
    #[arg(long, value_enum, default_value_t = Findings::Text)]
    pub format: Findings,
    /// Refuse a scene's unknown components and fields, instead of warning
    #[arg(long)]
    pub strict: bool,
}

#[derive(clap::Args)]
pub struct Convert {
    /// A .ron, .json, .toml or .bin scene, a .sparkscene, a .archetype, or a folder of them
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// The file to write, in the format of its extension; or the folder
    #[arg(value_name = "OUT")]
    pub output: PathBuf,
    /// The format of a folder's scenes [default: ron]
    #[arg(long, value_enum, value_name = "FORMAT")]
    pub to: Option<SceneFormat>,
    /// One of SparkEngine's overrides for a .archetype, as in Transform.p0=5,0,1
    #[arg(long = "set", value_name = "Type.property=VALUE", value_parser = setting)]
    pub settings: Vec<String>,
    /// Refuse unknown components and fields, instead of keeping them
    #[arg(long)]
    pub strict: bool,
}

#[derive(clap::Args)]
pub struct Schema {
    /// Only compare, and fail if the file is out of date
    #[arg(long)]
    pub check: bool,
    /// Make a change that breaks stored data, and record it in the file
    #[arg(long, conflicts_with = "check")]
    pub accept_breaking: bool,
}

#[derive(clap::Args)]
pub struct Upgrade {
    /// Files or folders [default: the assets folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Say what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Take every archetype component with no @N as written for version 1
    #[arg(long)]
    pub assume_old: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TextFormat {
    Ron,
    Json,
    Toml,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SceneFormat {
    Ron,
    Json,
    Toml,
    Bin,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Findings {
    Text,
    Json,
}

fn setting(text: &str) -> Result<String, &'static str> {
    if text.contains('=') {
        Ok(text.into())
    } else {
        Err("it needs `=` and a value, as in Transform.position.y=2")
    }
}
