//! The `muster` binary, run as a user runs it.

mod commands;
mod inputs;
mod schema_only;
mod spark;

use serde_json::Value;
use std::{fs, path::PathBuf, process::Command};

/// A working folder.
struct Project(tempfile::TempDir);

struct Run {
    status: i32,
    out: String,
    err: String,
}

fn repository(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../..", path].iter().collect()
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
    }

    fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(path)).ok()
    }

    fn run(&self, line: &str) -> Run {
        run_in(self.0.path().into(), line)
    }
}

fn run_in(folder: PathBuf, line: &str) -> Run {
    let output = Command::new(env!("CARGO_BIN_EXE_muster"))
        .current_dir(folder)
        .args(line.split_whitespace())
        .env("NO_COLOR", "1")
        .output()
        .unwrap();
    Run {
        status: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

impl Run {
    /// Asserts the status, and words on standard error.
    #[track_caller]
    fn expect(self, status: i32, words: &[&str]) -> Self {
        assert!(
            self.status == status && words.iter().all(|words| self.err.contains(words)),
            "wanted {status} and {words:?}, got {}:\n{}",
            self.status,
            self.err
        );
        self
    }

    #[track_caller]
    fn entities(self) -> Vec<Value> {
        entities(&self.expect(0, &[]).out)
    }
}

fn entities(json: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(json).unwrap()["entities"].as_array().unwrap().clone()
}

/// Every number in a JSON value as a float, so that `250` equals `250.0`.
fn floats(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(floats).collect(),
        _ => value.as_f64().map_or_else(|| value.clone(), Value::from),
    }
}
