//! What commands do on a terminal, which util-linux's `script` provides.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Child, Stdio};

use crate::support::{Installation, process, watch_for};

pub struct Terminal<'a> {
    post: &'a Installation,
    child: Child,
    /// How much of the screen has been read.
    seen: usize,
}

impl<'a> Terminal<'a> {
    /// `before` is put before the program, as a variable may be.
    pub fn start(post: &'a Installation, before: &str, arguments: &str) -> Self {
        let line = format!("stty cols 200 rows 50; {before} {} {arguments}", env!("CARGO_BIN_EXE_turnpost"));
        let mut script = process::program("script", &post.path(""));
        script.args(["--quiet", "--return", "--command", &line, "/dev/null"]).env("TERM", "xterm");
        let child = script.stdin(Stdio::piped()).stdout(File::create(post.path("screen")).unwrap()).spawn().unwrap();
        Self { post, child, seen: 0 }
    }

    fn screen(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.post.path("screen")).unwrap()).into()
    }

    #[track_caller]
    pub fn answer(&mut self, question: &str, answer: &str) {
        let asked = watch_for(|| self.screen()[self.seen..].find(question));
        self.seen += asked.unwrap_or_else(|| panic!("{question} was not asked:\n{}", self.screen())) + question.len();
        // A prompt drops what is typed before it has turned the echo off.
        std::thread::sleep(std::time::Duration::from_millis(400));
        write!(self.child.stdin.as_ref().unwrap(), "{answer}\r").unwrap();
    }

    /// Whether it succeeded, and all that it showed.
    pub fn finish(mut self) -> (bool, String) {
        let status = watch_for(|| self.child.try_wait().unwrap());
        (status.unwrap_or_else(|| panic!("it never ended:\n{}", self.screen())).success(), self.screen())
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn init_with_no_mailbox_asks_once_and_ends_with_the_next_command() {
    let post = Installation::new();
    let mut terminal = Terminal::start(&post, "", "init fresh");
    terminal.answer("The game's address", "");
    let (succeeded, screen) = terminal.finish();
    assert!(
        succeeded && screen.trim_end().ends_with("turnpost --config fresh/config/turnpost.toml doctor"),
        "{screen}"
    );
    post.ok("--config fresh/config/turnpost.toml doctor");
}

#[test]
fn long_jobs_show_progress_there_and_nowhere_else() {
    let post = Installation::new();
    post.start_usual_game();
    post.ok("game resolve friday --yes");
    post.write("friday.json", post.ok("game export friday"));
    let jobs = [
        ("simulate --rules neo-city --games 3", "Playing ["),
        ("site public", "Drawing ["),
        ("game verify friday", "Replaying ["),
        ("game import friday.json --as copy", "Importing ["),
    ];
    for (line, bar) in jobs {
        let (succeeded, screen) = Terminal::start(&post, "", line).finish();
        assert!(succeeded && screen.contains(bar), "{screen}");
        assert_eq!(post.run(&line.replace("copy", "other")).stderr, "");
    }
}

mod lab {
    use super::*;

    #[test]
    #[ignore = "needs the lab"]
    fn init_tries_what_it_is_told_and_asks_again_if_that_fails() {
        let post = Installation::on_lab();
        let variable = |name| post.lab().variable(name);
        let mut terminal = Terminal::start(&post, &format!("SSL_CERT_FILE={}", variable("CA_FILE")), "init fresh");
        terminal.answer("The game's address", "turns");
        terminal.answer("is not", "turns@example.org");
        let imap = format!("localhost:{}", variable("IMAPS_PORT"));
        let smtp = format!("localhost:{}", variable("SUBMISSION_PORT"));
        let answers = [
            ("Your own address", "gm@example.org"),
            ("Its provider", ""),
            ("Its IMAP server", &imap),
            ("STARTTLS", "no"),
            ("Its SMTP server", &smtp),
            ("STARTTLS", "yes"),
            ("The name to log in with", "turns"),
        ];
        answers.iter().for_each(|(question, answer)| terminal.answer(question, answer));
        terminal.answer("password", "mistyped");
        terminal.answer("questions again", "");
        terminal.answer("The game's address", "");
        answers.iter().for_each(|(question, _)| terminal.answer(question, ""));
        terminal.answer("password", "secret");
        let (succeeded, screen) = terminal.finish();
        assert!(succeeded && screen.contains("FAIL  IMAP") && screen.contains("arrived in INBOX"), "{screen}");
        assert!(screen.trim_end().lines().last().unwrap().contains("game new"), "{screen}");
        assert!(!screen.contains("secret") && !screen.contains("mistyped"));
        assert_eq!(fs::read_to_string(post.path("fresh/config/password")).unwrap(), "secret");
    }
}
