fn main() {
    muster_audit::check("src/component_reflection.rs")
}
