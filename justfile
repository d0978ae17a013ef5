reflection := "crates/components/src/component_reflection.rs"
report := "ComponentReflection.rs-audit.md"

set positional-arguments

# List the recipes.
default:
    @just --list

# Audit the registrations, guard the schema, check the assets. Takes --check or --accept-breaking.
audit *flags:
    @cargo run --quiet -p muster-audit -- {{ reflection }} --report {{ report }} {{ if flags =~ "--check" { "--check" } else { "" } }}
    @cargo run --quiet -- schema "$@"
    @cargo run --quiet -- check

# Run the tests.
test *args:
    cargo test --workspace "$@"

# Run all that CI runs.
ci:
    bash .ci/run

# Spawn an archetype, and print the world.
spawn *args:
    @cargo run --quiet -- spawn "$@"

# Check archetypes and scenes.
check *args:
    @cargo run --quiet -- check "$@"
