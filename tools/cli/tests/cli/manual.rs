//! The manual's links lead somewhere, and its commands work as they are shown.
//!
//! The tests of `muster-audit` and `muster-editor` run the lines of those two programs.

use crate::pages::{self, Page};
use std::fs;

/// The fragment that a web page gives a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|&c| c.is_alphanumeric() || "-_ ".contains(c));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

fn leads_somewhere(from: &Page, link: &str) -> bool {
    let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
    let path = if file.is_empty() { from.path.clone() } else { from.path.with_file_name(file) };
    if !path.exists() || fragment.is_empty() {
        return path.exists();
    }
    let page = Page::read(path);
    let mut headings = page.prose().filter(|line| line.starts_with('#'));
    headings.any(|line| anchor(line.trim_start_matches('#')) == fragment)
}

fn links(page: &Page) -> Vec<String> {
    let prose = Vec::from_iter(page.prose()).join(" ");
    let outside_code = String::from_iter(prose.split('`').step_by(2));
    let targets = outside_code.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
    targets.filter(|link| !link.starts_with("https://")).map(String::from).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut dead = Vec::new();
    for page in pages::all() {
        let links = links(&page).into_iter().filter(|link| !leads_somewhere(&page, link));
        dead.extend(links.map(|link| format!("{}: {link}", page.name())));
    }
    assert_eq!(dead, [""; 0]);
}

#[test]
fn the_readme_links_to_every_page() {
    let linked = links(&Page::read(pages::repository().join("README.md")));
    for page in pages::all().iter().filter(|page| page.name() != "README.md") {
        assert!(linked.contains(&format!("docs/{}", page.name())), "{}", page.name());
    }
}

#[test]
fn rust_examples_are_doctests_with_no_hidden_lines() {
    let read = |path| fs::read_to_string(pages::repository().join(path)).unwrap();
    let doctests = read("crates/muster/src/lib.rs") + &read("crates/extras/src/lib.rs");
    for page in pages::all() {
        for block in page.blocks().iter().filter(|block| block.language.starts_with("rust")) {
            let name = page.name();
            assert!(doctests.contains(&format!("/{name}\"")), "no doctest includes {name}");
            let hidden =
                block.text.lines().find(|line| line.split_whitespace().next() == Some("#"));
            assert_eq!(hidden, None, "{name}");
        }
    }
}

#[test]
fn ci_runs_the_cargo_and_just_commands() {
    // The first opens a window, and the second would install into the home folder.
    let not_run = [
        "cargo run --ignore-rust-version --manifest-path crates/extras/game/Cargo.toml",
        "cargo install --path tools/cli",
    ];
    let plain = |line: &str| line.replace(" --quiet", "");
    let script = fs::read_to_string(pages::repository().join(".ci/run")).unwrap();
    let steps = script.lines().filter_map(|line| line.trim().strip_prefix("step "));
    let steps = Vec::from_iter(steps.map(plain));
    for command in ["cargo", "just"].into_iter().flat_map(pages::commands_of) {
        assert!(steps.contains(&plain(&command)) || not_run.contains(&&*command), "{command}");
    }
}

#[cfg(unix)]
mod in_a_shell {
    use crate::{Project, pages, remote::Running};
    use std::{
        env,
        io::{Read, Write},
        net::TcpStream,
        path::Path,
        process::Command,
    };

    /// Someone who follows one page, in a git repository with the reference assets.
    struct Reader {
        project: Project,
        /// On a port that is free, in place of the usual one. With its address.
        server: Option<(Running, String)>,
    }

    impl Reader {
        fn new() -> Self {
            let project = Project::new(&[]);
            pages::copy_folder(&crate::repository("assets"), &project.0.path().join("assets"));
            let reader = Self { project, server: None };
            reader.shell("git init -q && git config user.name Test");
            reader.shell("git config user.email test@example.com");
            reader.shell("git add . && git commit -qm Start");
            reader
        }

        fn shell(&self, line: &str) {
            let binaries = Path::new(env!("CARGO_BIN_EXE_muster")).parent().unwrap();
            let output = Command::new("sh")
                .args(["-c", line])
                .current_dir(self.project.0.path())
                .env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap()))
                .env("GIT_CONFIG_GLOBAL", "/dev/null")
                .env("GIT_CONFIG_NOSYSTEM", "1")
                .output()
                .unwrap();
            assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
        }

        fn serve(&mut self, arguments: &str) -> &str {
            let (_, address) = self.server.get_or_insert_with(|| {
                let mut server = Running::start(&self.project, &format!("{arguments} --port 0"));
                let address = server.line().strip_prefix("listening on ").unwrap().into();
                (server, address)
            });
            address
        }

        /// Sends what `curl -d` would, which need not be installed.
        fn post(&mut self, body: &str) {
            let url = self.serve("serve assets/scenes/goblin_camp.ron");
            let address = url.strip_prefix("http://").unwrap();
            let mut stream = TcpStream::connect(address).unwrap();
            let request = format!(
                "POST / HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\
                 Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            );
            stream.write_all(request.as_bytes()).unwrap();
            let mut answer = String::new();
            stream.read_to_string(&mut answer).unwrap();
            assert!(answer.contains("\"result\""), "{body}\n{answer}");
        }

        fn follow(&mut self, line: &str) {
            match Vec::from_iter(line.split(' '))[..] {
                ["muster", "serve", ..] => _ = self.serve(&line["muster ".len()..]),
                ["muster", "remote", ..] => {
                    self.shell(&format!("{line} --address {}", self.server.as_ref().unwrap().1));
                }
                ["muster" | "git", ..] => self.shell(line),
                ["curl", "-d", ..] => self.post(line.split('\'').nth(1).unwrap()),
                ["cargo" | "just" | "muster-audit" | "muster-editor", ..] => {}
                _ => panic!("no test runs `{line}`"),
            }
        }
    }

    #[test]
    fn each_page_works_when_it_is_followed_from_top_to_bottom() {
        for page in pages::all() {
            let blocks = page.blocks();
            if blocks.iter().all(|block| block.commands().is_empty()) {
                continue;
            }
            println!("following {}", page.name());
            let mut reader = Reader::new();
            for block in blocks {
                block.file().into_iter().for_each(|path| reader.project.write(path, &block.text));
                block.commands().iter().for_each(|line| reader.follow(line));
            }
        }
    }
}
