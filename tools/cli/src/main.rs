//! The `muster` command, with the reference components.

fn main() -> std::process::ExitCode {
    muster_cli::run::<muster_components::Components>()
}
