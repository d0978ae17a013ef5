//! Timing in interleaved rounds, so that a slow spell of the machine falls on everyone.

use serde_json::{Value, json};
use std::{hint::black_box, time::Instant};

/// Does a row's work once, checks the result, and returns the seconds or the bytes that it took.
pub type Timer<'a> = Box<dyn FnMut() -> f64 + 'a>;

pub fn timer<'a>(run: impl FnMut() -> f64 + 'a) -> Option<Timer<'a>> {
    Some(Box::new(run))
}

/// The seconds that `work` takes, and its result, which is dropped off the clock. It is never
/// inlined, so that a profiler can be told to look only at this.
#[inline(never)]
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    // The allocator tidies up after small frees at the next large request. Those were not `work`'s.
    drop(black_box(Vec::<u8>::with_capacity(4096)));
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

/// The first quartile, the median and the third.
pub fn quartiles(samples: impl IntoIterator<Item = f64>) -> [f64; 3] {
    let mut all: Vec<_> = samples.into_iter().collect();
    all.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| all[all.len() * quarter / 4])
}

/// With three digits, or all of a whole number's.
pub fn short(x: f64) -> String {
    format!("{x:.0$}", (2.0 - x.log10().floor()).clamp(0.0, 3.0) as usize)
}

#[derive(PartialEq)]
pub enum Against {
    /// The faster of Bevy and flecs.
    Peer,
    Limit,
}

pub struct Row(pub &'static str, pub &'static str, pub f64, pub Against);

impl Row {
    /// Runs and prints the row. The contenders are Muster, Bevy, flecs and the limit.
    pub fn run(&self, mut contenders: [Option<Timer<'_>>; 4]) -> Value {
        let Row(name, unit, target, against) = self;
        let (scale, warm_up, rounds) = match (*unit, *name) {
            ("ns", _) => (1e9 / crate::workload::COUNT as f64, 5, 101),
            ("µs", _) => (1e6, 5, 101),
            ("ms", _) => (1e3, 2, 21),
            ("MB", _) => (1e-6, 0, 1),
            ("s", "build") => (1.0, 1, 15),
            ("s", _) => (1.0, 0, 3),
            _ => (1.0, 0, 1),
        };
        let mut samples: [Vec<f64>; 4] = Default::default();
        for round in 0..warm_up + rounds {
            for index in (0..4).map(|turn| (turn + round) % 4) {
                let sample = contenders[index].as_mut().map(|run| run() * scale);
                samples[index].extend(sample.filter(|_| round >= warm_up));
            }
        }
        let medians = samples.clone().map(|all| (!all.is_empty()).then(|| quartiles(all)[1]));
        let peer = if medians[2].is_some_and(|flecs| medians[1].is_none_or(|bevy| flecs < bevy)) {
            2
        } else {
            1
        };
        let (base, word) = if *against == Against::Peer { (peer, "peer") } else { (3, "limit") };
        let [low, ratio, high] =
            quartiles(samples[0].iter().zip(&samples[base]).map(|(a, b)| a / b));
        let cells = medians.map(|median| median.map(short).unwrap_or_default()).join(" | ");
        let met = if ratio <= *target { "yes" } else { "**no**" };
        println!(
            "| `{name}` | {unit} | {cells} | {ratio:.2} ({low:.2}–{high:.2}) | {target} × {word} | {met} |"
        );
        json!({ "muster": medians[0], "bevy": medians[1], "flecs": medians[2], "limit": medians[3] })
    }
}
