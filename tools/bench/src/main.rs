//! Measures Muster beside Bevy, flecs and hand-written code. `docs/performance.md` has the method.
//!
//! With arguments, it runs only the rows whose names start with one of them.

mod bevy;
mod builds;
mod component_reflection;
mod flecs;
mod game;
mod growth;
mod limit;
mod ours;
mod rounds;
mod tools;
mod workload;

use rounds::{Against::*, Row, Timer};
use std::{env, fs, path::PathBuf, process::ExitCode};

/// A row's name, its unit, and its target.
const ROWS: &[Row] = &[
    Row("game_ron_save", "ms", 0.25, Peer),
    Row("game_ron_load", "ms", 0.25, Peer),
    Row("game_json_save", "ms", 0.45, Peer),
    Row("game_json_load", "ms", 0.4, Peer),
    Row("game_binary_save", "ms", 0.2, Peer),
    Row("game_binary_load", "ms", 0.25, Peer),
    Row("game_spawn", "ns", 1.0, Peer),
    Row("game_delta", "µs", 5.0, Limit),
    Row("game_level_ron", "ms", 2.0, Limit),
    Row("game_level_binary", "ms", 2.0, Limit),
    Row("game_saved_ron", "ms", 2.0, Limit),
    Row("game_saved_binary", "ms", 2.0, Limit),
    Row("game_ron_save_hecs", "ms", 0.25, Peer),
    Row("game_ron_load_hecs", "ms", 0.25, Peer),
    Row("game_json_save_hecs", "ms", 0.45, Peer),
    Row("game_json_load_hecs", "ms", 0.4, Peer),
    Row("game_binary_save_hecs", "ms", 0.2, Peer),
    Row("game_binary_load_hecs", "ms", 0.25, Peer),
    Row("game_spawn_hecs", "ns", 1.0, Peer),
    Row("game_delta_hecs", "µs", 2.0, Limit),
    Row("game_level_ron_hecs", "ms", 2.0, Limit),
    Row("game_level_binary_hecs", "ms", 2.0, Limit),
    Row("game_saved_binary_hecs", "ms", 2.0, Limit),
    Row("game_edited_ron", "ms", 2.0, Limit),
    Row("game_edited_json", "ms", 2.0, Limit),
    Row("game_edited_toml", "ms", 2.0, Limit),
    Row("set_name", "ns", 0.9, Peer),
    Row("set_path", "ns", 0.25, Peer),
    Row("set_handle", "ns", 2.0, Limit),
    Row("entity_set", "ns", 0.8, Peer),
    Row("add_name", "ns", 0.5, Peer),
    Row("spawn", "ns", 0.5, Peer),
    Row("spawn_batch", "ns", 0.9, Peer),
    Row("ron_save", "ms", 0.2, Peer),
    Row("ron_load", "ms", 0.2, Peer),
    Row("json_save", "ms", 0.4, Peer),
    Row("json_load", "ms", 0.25, Peer),
    Row("binary_save", "ms", 0.15, Peer),
    Row("binary_load", "ms", 0.12, Peer),
    Row("binary_size", "MB", 1.0, Limit),
    Row("delta", "µs", 2.0, Limit),
    Row("delta_size", "bytes", 0.85, Limit),
    Row("build", "s", 0.6, Peer),
    Row("clean_build", "s", 0.8, Peer),
];

/// The workspace's root.
fn root() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Where generated files go.
fn scratch() -> PathBuf {
    root().join("target/bench/scratch")
}

fn main() -> ExitCode {
    if env::var_os(tools::AS_COMMAND).is_some() {
        return muster_cli::run::<component_reflection::Workload>();
    }
    measure().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn measure() -> std::io::Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    if args.first().is_some_and(|first| first == growth::CHILD) {
        growth::child(&args[1..]);
        return Ok(());
    }
    let wanted = |name: &str| args.is_empty() || args.iter().any(|arg| name.starts_with(arg));
    let (things, mut results) = (workload::things(workload::COUNT), serde_json::Map::new());
    let actors = game::workload::actors(workload::COUNT);
    fs::create_dir_all(scratch())?;
    println!("| row | unit | Muster | Bevy | flecs | limit | ratio (spread) | target | met |");
    println!("|---|---|--:|--:|--:|--:|--:|---|---|");
    for row in ROWS.iter().filter(|row| wanted(row.0)) {
        let contenders: [Option<Timer<'_>>; 4] = match row.1 {
            "s" => builds::timers(row.0),
            _ if let Some(row) = row.0.strip_prefix("game_") => game::timers(row, &actors),
            _ => {
                [ours::timer, bevy::timer, flecs::timer, limit::timer].map(|of| of(row.0, &things))
            }
        };
        results.insert(row.0.into(), row.run(contenders));
    }
    growth::run(&wanted);
    tools::run(&wanted);
    if args.is_empty() {
        fs::write(root().join("target/bench.json"), serde_json::to_string_pretty(&results)?)?;
    }
    Ok(())
}
