//! Sends the same requests to bevy_remote and to Muster, on the same components. It compares the answers, and then the time
//! that a large query takes. It fails on a difference that the manual does not list.

mod cases;
mod compare;
mod component_reflection;
mod peers;
mod speed;

use std::process::ExitCode;

fn main() -> ExitCode {
    let is_as_listed = compare::run();
    speed::run();
    if is_as_listed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
