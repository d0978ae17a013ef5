//! How time and memory grow. Memory is the resident set of a fresh process, which only Linux reports.

use crate::game::{self, Game};
use crate::{
    builds,
    component_reflection::Workload,
    limit, ours, root,
    rounds::{quartiles, short, timed},
    scratch,
    workload::{self, COUNT},
};
use muster::{Adapter, ComponentFactory, Format};
use muster::{Hecs, SceneLoader};
use std::path::PathBuf;
use std::{env, fs, process::Command};

pub const CHILD: &str = "--child";

fn resident(key: &str) -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix(key)?.strip_suffix("kB"));
    line.and_then(|kilobytes| kilobytes.trim().parse().ok()).unwrap_or(f64::NAN) * 1024.0
}

/// Does one thing in a process of its own, and prints its seconds and its peak memory.
pub fn child(args: &[String]) {
    let [workload, what, format, count] = args.as_array().unwrap();
    let (format, count) = (ours::format(format), count.parse().unwrap());
    let task = Task { what, format, path: file(count, format) };
    match &**workload {
        "game" => task.on_game::<muster::Bevy>(count),
        "game_hecs" => task.on_game::<Hecs>(count),
        _ => {
            let things = workload::things(count);
            task.run(
                &Workload::factory::<Hecs>(),
                || limit::world(&things).0,
                |world| workload::verify(limit::contents(world), &things),
            );
        }
    }
}

fn file(count: usize, format: Format) -> PathBuf {
    scratch().join(format!("{count}.{}", format.extension()))
}

struct Task<'a> {
    what: &'a str,
    format: Format,
    path: PathBuf,
}

impl Task<'_> {
    fn on_game<G: Game>(self, count: usize) {
        let actors = game::workload::actors(count);
        self.run(
            &G::factory(),
            || G::world(&actors).0,
            |world| game::workload::verify(G::contents(world, false), &actors),
        );
    }

    fn run<A: Adapter<World: Default>>(
        self,
        factory: &ComponentFactory<A>,
        spawn: impl Fn() -> A::World,
        check: impl Fn(&A::World),
    ) {
        factory.registry().schema();
        let mut world = if self.what == "save" { spawn() } else { A::World::default() };
        let (before, mut bytes) = (resident("VmRSS:"), None);
        let (seconds, ()) = timed(|| match self.what {
            "save" => bytes = Some(ours::save(factory, &world, self.format)),
            "load" => _ = SceneLoader::new(factory).load_file(&mut world, &self.path).unwrap(),
            _ => world = spawn(),
        });
        println!("{seconds} {}", resident("VmHWM:") - before);
        check(&world);
        bytes.inspect(|bytes| fs::write(&self.path, bytes).unwrap());
    }
}

fn in_child(workload: &str, what: &str, format: &str, count: usize) -> [f64; 2] {
    let mut command = Command::new(env::current_exe().unwrap());
    let output =
        command.args([CHILD, workload, what, format, &count.to_string()]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let numbers = String::from_utf8(output.stdout).unwrap();
    *Vec::from_iter(numbers.split_whitespace().map(|number| number.parse().unwrap()))
        .as_array()
        .unwrap()
}

pub fn report(name: &str, (unit, scale): (&str, f64), target: f64, pairs: &[[f64; 2]]) {
    let [of, to] =
        [0, 1].map(|side| short(quartiles(pairs.iter().map(|pair| pair[side] * scale))[1]));
    let [low, ratio, high] = quartiles(pairs.iter().map(|pair| pair[0] / pair[1]));
    let digits = if target < 0.1 { 3 } else { 2 };
    let met = if ratio <= target { "yes" } else { "**no**" };
    println!(
        "| {name} | {of} / {to} {unit} | {ratio:.digits$} ({low:.digits$}–{high:.digits$}) | {target} | {met} |"
    );
}

pub fn rounds<T>(count: usize, round: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(round).take(count).collect()
}

pub const MS: (&str, f64) = ("ms", 1e3);
const MB: (&str, f64) = ("MB", 1e-6);

fn at_ten_times(workload: &str, format: &str) {
    for what in ["save", "load"] {
        let runs =
            rounds(5, || [COUNT * 10, COUNT].map(|count| in_child(workload, what, format, count)));
        let column =
            |index: usize| Vec::from_iter(runs.iter().map(|run| run.map(|one| one[index])));
        let name = format!("{workload} {format} {what}");
        report(&format!("{name}, time of 100,000 / 10,000"), MS, 12.0, &column(0));
        report(&format!("{name}, memory of 100,000 / 10,000"), MB, 12.0, &column(1));
        if what == "load" {
            let file = fs::metadata(file(COUNT * 10, ours::format(format))).unwrap().len();
            let room = file as f64 + 2.0 * in_child(workload, "spawn", format, COUNT * 10)[1];
            let peaks: Vec<_> = column(1).iter().map(|peaks| [peaks[0], room]).collect();
            report(&format!("{name}, memory / (file + 2 × world)"), MB, 1.0, &peaks);
        }
    }
}

pub fn run(wanted: &dyn Fn(&str) -> bool) {
    println!("\n| growth | measured | ratio (spread) | target | met |\n|---|--:|--:|--:|---|");
    for workload in ["game", "game_hecs", "flat"] {
        let formats = ["ron", "json", "toml", "binary"].into_iter();
        formats
            .filter(|format| wanted(&format!("growth_{workload}_{format}")))
            .for_each(|format| at_ten_times(workload, format));
    }
    if wanted("growth_build") {
        let mut builders = [500, 100].map(|count| builds::rebuilder("muster", count).unwrap());
        let pairs = rounds(3, || builders.each_mut().map(|build| build()));
        report("build of 500 components / 100", ("s", 1.0), 6.0, &pairs);
    }
    if wanted("growth_audit") {
        report("the audit / a rebuild of the reference engine", MS, 0.05, &audit());
    }
}

/// The audit is built as a build script is: without optimisation.
fn audit() -> Vec<[f64; 2]> {
    let (file, target) =
        (root().join("crates/components/src/component_reflection.rs"), scratch().join("engine"));
    let rebuild = || builds::build(&root(), &target, &["-p", "muster-components"]);
    builds::build(&root(), &target, &["-p", "muster-audit"]);
    rebuild();
    rounds(5, || {
        let (audit, output) =
            timed(|| Command::new(target.join("debug/muster-audit")).arg(&file).output());
        assert!(output.unwrap().status.success());
        builds::touch(&file);
        [audit, rebuild()]
    })
}
