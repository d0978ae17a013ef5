//! Fails the build if a component is reflected but not registered, or the reverse.

fn main() {
    muster_audit::check("src/component_reflection.rs")
}
