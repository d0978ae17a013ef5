//! The editor, with the reference components.

fn main() -> std::process::ExitCode {
    muster_editor::run::<muster_components::Components>()
}
