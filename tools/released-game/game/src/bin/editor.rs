fn main() -> std::process::ExitCode {
    muster_editor::run::<game::Components>()
}
