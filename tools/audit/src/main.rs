//! The `muster-audit` command.

use muster_audit::{Audit, Rewrite};
use std::{fs, io::Write, process::ExitCode};

const USAGE: &str = "\
Counts the reflect_type! blocks of a file against its register_components! lines.

Usage: muster-audit FILE [--report REPORT.md] [--check]
       muster-audit FILE --add [TYPE | MODULE]... [--dry-run]
       muster-audit FILE --fix [--dry-run]

  --report REPORT.md  write the Markdown report there
  --check             write nothing, and fail if the report is stale
  --add               write the blocks and lines of these types, and of those that they hold;
                      with no names, of every type that the audit reports as not reflected
  --fix               follow new and removed fields and variants, and add missing lines
  --dry-run           print the changed lines, and write nothing

Exit status: 0 fine or warnings only, 1 errors, a stale report or a type that could not be added, 2 bad usage.";

#[derive(Default)]
struct Options {
    file: Option<String>,
    report: Option<String>,
    check: bool,
    add: Option<Vec<String>>,
    fix: bool,
    dry_run: bool,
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
            "--add" => _ = options.add.get_or_insert_default(),
            "--fix" => options.fix = true,
            "--dry-run" => options.dry_run = true,
            "--report" if let Some(path) = args.next() => options.report = Some(path),
            _ if !arg.starts_with('-') && options.file.is_none() => options.file = Some(arg),
            _ if !arg.starts_with('-')
                && let Some(types) = &mut options.add =>
            {
                types.push(arg)
            }
            _ => return usage(&format!("unexpected or incomplete argument `{arg}`")),
        }
    }
    let Some(file) = &options.file else { return usage("which file?") };

    let rewrite = match (&options.add, options.fix) {
        (None, false) if options.dry_run => {
            return usage("`--dry-run` goes with `--add` or `--fix`");
        }
        (None, false) => None,
        (Some(_), true) => return usage("give `--add` or `--fix`, not both"),
        _ if options.check => {
            return usage(
                "`--check` writes nothing; to see what would be written, use `--dry-run`",
            );
        }
        (Some(types), false) => {
            Some(Rewrite::add(file, &Vec::from_iter(types.iter().map(String::as_str))))
        }
        (None, true) => Some(Rewrite::fix(file)),
    };
    match rewrite.map(|rewrite| rewrite.and_then(|rewrite| write(file, &rewrite, options.dry_run)))
    {
        Some(Err(problem)) => {
            eprintln!("error: {problem}");
            return ExitCode::FAILURE;
        }
        Some(Ok(())) if options.dry_run || options.report.is_none() => return ExitCode::SUCCESS,
        Some(Ok(())) | None => {}
    }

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

/// Writes what could be made, and fails if that is not all.
fn write(file: &str, rewrite: &Rewrite, is_dry_run: bool) -> Result<(), String> {
    if is_dry_run {
        show_changes(&fs::read_to_string(file).unwrap_or_default(), rewrite.text());
    }
    let is_written =
        !is_dry_run && rewrite.save().map_err(|error| format!("cannot write {file}: {error}"))?;
    rewrite.notes().iter().for_each(|note| say(note));
    say(&match is_written {
        true => format!("wrote {file}"),
        false if is_dry_run => "this was a dry run: no file was written".into(),
        false => "nothing to change".into(),
    });
    rewrite.doubts().iter().for_each(|doubt| eprintln!("warning: {doubt}"));
    match rewrite.problems() {
        [] => Ok(()),
        problems => Err(problems.join("\nerror: ")),
    }
}

/// Prints each line that only one of the texts has, with its number in the new one.
fn show_changes(old: &str, new: &str) {
    for change in diff::lines(old, new).into_iter().scan(0, |line, change| {
        *line += usize::from(!matches!(change, diff::Result::Left(_)));
        Some((*line, change))
    }) {
        match change {
            (line, diff::Result::Left(text)) => say(&format!("{:>5} - {text}", line + 1)),
            (line, diff::Result::Right(text)) => say(&format!("{line:>5} + {text}")),
            (_, diff::Result::Both(..)) => {}
        }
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
