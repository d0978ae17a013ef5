//! The command lines of `muster serve` and `muster remote`.

use super::{Findings, setting};
use clap::{Subcommand, ValueEnum};
use muster::remote::__private::DEFAULT_PORT;
use std::{net::IpAddr, path::PathBuf};

#[derive(clap::Args)]
pub struct Serve {
    /// A scene to load [default: an empty world]
    pub scene: Option<PathBuf>,
    /// The port; with 0 the system chooses one
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    pub port: u16,
    /// The address to listen on; any but loopback needs a token
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    pub listen: IpAddr,
    /// Serve only the clients that have this token [default: MUSTER_TOKEN]
    #[arg(long)]
    pub token: Option<String>,
    /// Serve the web pages of an origin, such as http://localhost:5173; may be repeated
    #[arg(long, value_name = "ORIGIN")]
    pub allow_origin: Vec<String>,
    /// Serve the clients that reach this machine by a name; may be repeated
    #[arg(long, value_name = "NAME")]
    pub allow_host: Vec<String>,
    /// Refuse every request that could change the world
    #[arg(long)]
    pub read_only: bool,
}

#[derive(clap::Args)]
#[command(
    after_help = "An ENTITY is its number, its name, a path such as Guard/torch, or `resources`."
)]
pub struct Remote {
    #[command(subcommand)]
    pub command: RemoteCommand,
    /// The game's port, its host, or both
    #[arg(long, visible_alias = "port", global = true, default_value = "127.0.0.1:15702")]
    pub address: String,
    /// The token that the game asks for [default: MUSTER_TOKEN]
    #[arg(long, global = true)]
    pub token: Option<String>,
    /// With json, results are printed as the protocol spells them
    #[arg(long, global = true, value_enum, default_value_t = Findings::Text)]
    pub format: Findings,
}

#[derive(Subcommand)]
pub enum RemoteCommand {
    /// List the entities, with their components
    List {
        /// List the archetypes that can be spawned instead
        #[arg(long)]
        archetypes: bool,
    },
    /// Print some values of every enabled entity that has them
    Query {
        /// Such as Transform or HealthComponent.health
        #[arg(value_name = "Type.path", required = true)]
        targets: Vec<String>,
        /// Only entities that have this component too; may be repeated
        #[arg(long, value_name = "TYPE", value_delimiter = ',')]
        with: Vec<String>,
        /// Only entities that lack this component; may be repeated
        #[arg(long, value_name = "TYPE", value_delimiter = ',')]
        without: Vec<String>,
    },
    /// Print an entity's values
    Get {
        entity: String,
        /// [default: all of its components]
        #[arg(value_name = "Type.path")]
        targets: Vec<String>,
    },
    /// Set values of an entity: all of them, or none
    Set {
        entity: String,
        /// Such as HealthComponent.health=50, spelt as in an archetype
        #[arg(value_name = "Type.path=VALUE", required = true, value_parser = setting)]
        settings: Vec<String>,
    },
    /// Add components to an entity
    Add {
        entity: String,
        /// Such as Camera or 'Camera=(fov: 70)'
        #[arg(value_name = "Type[=VALUE]", required = true)]
        components: Vec<String>,
    },
    /// Remove components from an entity
    Remove {
        entity: String,
        #[arg(value_name = "TYPE", required = true)]
        components: Vec<String>,
    },
    /// Spawn an archetype or an empty entity, and print its number
    Spawn {
        archetype: Option<String>,
        /// Add a component, as `add` does; may be repeated
        #[arg(long = "add", value_name = "Type[=VALUE]")]
        components: Vec<String>,
        /// Set a value, as in Transform.position.y=2 or torch/LightComponent.intensity=3; may be repeated
        #[arg(long = "set", value_name = "Type.path=VALUE", value_parser = setting)]
        settings: Vec<String>,
        /// The entity to put it under
        #[arg(long, value_name = "ENTITY")]
        parent: Option<String>,
    },
    /// Despawn an entity with its descendants
    Despawn { entity: String },
    /// Call a method, and print what it returns
    Call {
        entity: String,
        #[arg(value_name = "Type.method")]
        method: String,
        /// Spelt as in an archetype
        #[arg(allow_negative_numbers = true)]
        args: Vec<String>,
    },
    /// Print an entity's values, and again whenever they change, until Ctrl+C
    Watch {
        entity: String,
        /// [default: the components that it has]
        #[arg(value_name = "Type.path")]
        targets: Vec<String>,
    },
    /// Say where an entity's values came from: a file and a line, an override, or the game
    Why {
        entity: String,
        #[arg(value_name = "Type.path")]
        target: String,
    },
    /// Take back the last edit that any client has made
    Undo,
    /// Make that edit again
    Redo,
    /// Write the world to a file on this machine, in the format of its extension
    Save {
        file: PathBuf,
        /// What is saved of an instance
        #[arg(long = "as", value_enum, default_value_t = Way::Level)]
        way: Way,
    },
    /// Send any request, and print its result as JSON
    Request {
        /// Such as registry.schema
        method: String,
        /// Its parameters, as JSON
        params: Option<String>,
    },
}

#[derive(Clone, Copy, ValueEnum, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    /// Its archetype, and what differs from that
    Level,
    /// Every saved field, and its archetype
    Game,
    /// Every saved field
    Whole,
}
