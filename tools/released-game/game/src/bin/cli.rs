fn main() -> std::process::ExitCode {
    muster_cli::run::<game::Components>()
}
