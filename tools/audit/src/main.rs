//! The `muster-audit` command.

use muster_audit::Audit;
use std::{fs, io::Write, process::ExitCode};

const USAGE: &str = "\
Counts the reflect_type! blocks of a file against its register_components! lines.

Usage: muster-audit FILE [--report REPORT.md] [--check]

  --report REPORT.md  write the Markdown report there
  --check             write nothing, and fail if the report is stale

Exit status: 0 fine or warnings only, 1 errors or a stale report, 2 bad usage.";

#[derive(Default)]
struct Options {
    file: Option<String>,
    report: Option<String>,
    check: bool,
}

fn main() -> ExitCode {
    let (mut options, mut args) = (
        Options::default(),
        std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()),
    );
    while let Some(arg) = args.next() {
        match &*arg {
            "-h" | "--help" => {
                say(USAGE);
                return ExitCode::SUCCESS;
            }
            "--check" => options.check = true,
            "--report" if let Some(path) = args.next() => options.report = Some(path),
            _ if !arg.starts_with('-') && options.file.is_none() => options.file = Some(arg),
            _ => return usage(&format!("unexpected or incomplete argument `{arg}`")),
        }
    }
    let Some(file) = &options.file else { return usage("which file?") };

    let audit = Audit::of_file(file);
    for finding in audit.findings() {
        eprintln!("{}: {finding}", if finding.is_error() { "error" } else { "warning" });
    }
    let Some(report) = audit.report() else { return ExitCode::FAILURE };
    say(&format!("reflect_type! blocks for components: {}", audit.reflected_components()));
    say(&format!("register_components! lines:          {}", audit.registered_components()));
    let reported =
        options.report.map_or(Ok(()), |path| keep_current(&path, &report, options.check));
    reported
        .iter()
        .for_each(|()| say(if audit.passed() { "the audit passed" } else { "the audit failed" }));
    match reported.inspect_err(|problem| eprintln!("error: {problem}")) {
        Ok(()) if audit.passed() => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}

fn keep_current(path: &str, report: &str, check: bool) -> Result<(), String> {
    // A checkout on Windows may have changed the line ends.
    if fs::read_to_string(path).is_ok_and(|old| old.replace("\r\n", "\n") == report) {
        return Ok(());
    }
    if check {
        return Err(format!(
            "{path} is stale or missing; run the audit without `--check`, and commit the result"
        ));
    }
    fs::write(path, report)
        .map(|()| say(&format!("wrote {path}")))
        .map_err(|error| format!("cannot write {path}: {error}"))
}

/// Unlike `println!`, this does not panic on a closed pipe.
fn say(text: &str) {
    let _ = writeln!(std::io::stdout(), "{text}");
}

fn usage(problem: &str) -> ExitCode {
    eprintln!("error: {problem}\n\n{USAGE}");
    ExitCode::from(2)
}
