//! Audits the file of each list.

fn main() {
    for list in [
        "cameras",
        "colors",
        "gltf",
        "lights",
        "meshes",
        "names",
        "sprites",
        "timers",
        "transforms",
        "visibility",
    ] {
        muster_audit::check(format!("src/{list}/component_reflection.rs"));
    }
}
