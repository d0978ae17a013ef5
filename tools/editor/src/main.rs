//! The stock editor. The reference components are linked only for assets that are theirs, or that have no `schema.ron`.

fn main() -> std::process::ExitCode {
    muster_editor::run::<muster_components::Components>()
}
