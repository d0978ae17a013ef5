//! The language server in a process of its own, with one file open.

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::{
    fs,
    io::BufReader,
    ops::Range,
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
    thread,
    time::Duration,
};

pub struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
    uri: String,
    /// ASCII, so that a byte is a column.
    text: String,
}

impl Server {
    /// Returns once the file's first diagnostics have come.
    pub fn start(mut command: Command, path: &Path, text: &str) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let mut server =
            Self { process, output, uri: format!("file://{}", path.display()), text: text.into() };
        server.request("initialize", json!({"capabilities": {}}));
        server.notify("initialized", json!({}));
        server.notify("textDocument/didOpen", json!({"textDocument": {"uri": server.uri, "languageId": "ron", "version": 1, "text": text}}));
        assert_eq!(server.diagnostics(), 0);
        server
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(self.process.stdin.as_mut().unwrap())
            .unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        Message::from(Request::new(1.into(), method.into(), params))
            .write(self.process.stdin.as_mut().unwrap())
            .unwrap();
        let Some(Message::Response(response)) = Message::read(&mut self.output).unwrap() else {
            panic!("no answer to {method}")
        };
        response.response_result.unwrap()
    }

    fn diagnostics(&mut self) -> usize {
        let Some(Message::Notification(said)) = Message::read(&mut self.output).unwrap() else {
            panic!("no diagnostics")
        };
        said.params["diagnostics"].as_array().unwrap().len()
    }

    fn position(&self, offset: usize) -> Value {
        let before = &self.text[..offset];
        json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().len()})
    }

    /// Types over some bytes, which must change the diagnostics, and returns how many there are then.
    pub fn replace(&mut self, bytes: Range<usize>, text: &str) -> usize {
        let change = json!({"range": {"start": self.position(bytes.start), "end": self.position(bytes.end)}, "text": text});
        self.text.replace_range(bytes, text);
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": self.uri, "version": 2}, "contentChanges": [change]}),
        );
        self.diagnostics()
    }

    pub fn ask(&mut self, method: &str, offset: usize) -> Value {
        self.request(
            &format!("textDocument/{method}"),
            json!({"textDocument": {"uri": self.uri}, "position": self.position(offset)}),
        )
    }

    /// The seconds that all its threads run during a pause, which only Linux reports; and the pause.
    pub fn rest(&self) -> [f64; 2] {
        let used = || {
            let Ok(threads) = fs::read_dir(format!("/proc/{}/task", self.process.id())) else {
                return f64::NAN;
            };
            let counts = threads.map(|thread| {
                fs::read_to_string(thread.unwrap().path().join("schedstat")).unwrap()
            });
            counts
                .map(|counts| counts.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9)
                .sum()
        };
        let (before, pause) = (used(), Duration::from_secs(3));
        thread::sleep(pause);
        [used() - before, pause.as_secs_f64()]
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
