//! An installation in a temporary folder, on Maildirs or on the lab.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs;
use std::os::unix::net::UnixDatagram;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use super::process::{self, Daemon, Output};
use super::{Draft, Lab, Mail, address, watch_for};

pub struct Installation {
    // Dropped in this order: the daemon goes before its servers and its files.
    daemon: RefCell<Option<Daemon>>,
    lab: Option<Lab>,
    folder: TempDir,
    /// The mails that `next` has handed out.
    read: RefCell<BTreeSet<PathBuf>>,
}

impl Installation {
    /// On Maildirs.
    pub fn new() -> Self {
        Self::with(None)
    }

    /// On a Dovecot and an Exim of its own.
    pub fn on_lab() -> Self {
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let is_run_with_lab = test.contains("lab::") || test == "faults::long";
        assert!(
            is_run_with_lab,
            "{test} must be in a `mod lab`, which scripts/test runs once the servers are installed"
        );
        Self::with(Some(Lab::start()))
    }

    fn with(lab: Option<Lab>) -> Self {
        let post = Self { daemon: RefCell::default(), lab, folder: TempDir::new().unwrap(), read: RefCell::default() };
        post.configure(&post.lab.as_ref().map(Lab::tables).unwrap_or_default());
        post
    }

    pub fn lab(&self) -> &Lab {
        self.lab.as_ref().unwrap()
    }

    /// Writes the configuration afresh: `address`, `gm` and `state`, and then `rest`.
    pub fn configure(&self, rest: &str) {
        let head = "address = 'turns@example.org'\ngm = ['gm@example.org']\nstate = '../state'";
        self.write("config/turnpost.toml", format!("{head}\n{rest}\n"));
    }

    /// Commands run in the installation's folder, so they can name its files as this does.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// `line` is split at spaces, except within 'single quotes'.
    pub fn command(&self, line: &str) -> Command {
        process::command(self.folder.path(), line)
    }

    pub fn run(&self, line: &str) -> Output {
        self.feed(line, "")
    }

    /// Runs a command with this on its standard input.
    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Output {
        process::output(self.command(line), input.as_ref())
    }

    /// Runs a command that must succeed, and returns what it printed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let output = self.run(line);
        assert_eq!(output.code, 0, "turnpost {line}\n{}{}", output.stdout, output.stderr);
        output.stdout
    }

    /// Runs a command that must fail, and returns its error.
    #[track_caller]
    pub fn fails(&self, line: &str) -> String {
        let output = self.run(line);
        assert_eq!(output.code, 1, "turnpost {line}\n{}{}", output.stdout, output.stderr);
        output.stderr
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(line)).unwrap()
    }

    /// Each seat's player has the seat's name. The first deadline is two days off.
    #[track_caller]
    pub fn start_game(&self, name: &str, rules: &str, seats: &[&str]) {
        self.ok(&format!("game new {name} --rules {rules}"));
        for seat in seats {
            self.ok(&format!("player add {name} {seat} {}", address(seat)));
        }
        self.ok(&format!("game start {name}"));
        self.ok(&format!("game deadline {name} +2d"));
    }

    /// Neo-City, called `friday`, between `red`, `blue` and `green`.
    pub fn start_usual_game(&self) {
        self.start_game("friday", "neo-city", &["red", "blue", "green"]);
    }

    /// The usual game on Maildirs, and red's welcome.
    pub fn with_welcome() -> (Self, Mail) {
        let post = Self::new();
        post.start_usual_game();
        let welcome = post.next("red", "welcome");
        (post, welcome)
    }

    /// What a seat has on file in the usual game: a list, or null.
    pub fn orders(&self, seat: &str) -> serde_json::Value {
        self.json("game show friday --json")["orders"][seat].clone()
    }

    /// Waits until a game's step has this number.
    #[track_caller]
    pub fn await_step(&self, game: &str, step: u32) {
        let reached = watch_for(|| (self.json(&format!("game show {game} --json"))["step"] == step).then_some(()));
        assert!(reached.is_some(), "{game} never came to step {step}");
    }

    pub fn start_daemon(&self) {
        self.start_daemon_as(self.command("run"));
    }

    /// As systemd starts it, with a watchdog. Gives the socket on which systemd would listen.
    pub fn start_daemon_watched(&self, seconds: u32) -> UnixDatagram {
        let systemd = UnixDatagram::bind(self.path("notify")).unwrap();
        // Like systemd, the shell knows the daemon's process id before it is the daemon.
        let mut command = process::program("sh", &self.path(""));
        command.args(["-c", "WATCHDOG_PID=$$ exec \"$0\" run", env!("CARGO_BIN_EXE_turnpost")]);
        command.env("NOTIFY_SOCKET", self.path("notify")).env("WATCHDOG_USEC", format!("{seconds}000000"));
        self.start_daemon_as(command);
        systemd
    }

    pub fn start_daemon_as(&self, command: Command) {
        self.daemon.replace(Some(Daemon::start(command, self.path("daemon.log"))));
    }

    pub fn daemon_id(&self) -> u32 {
        self.daemon.borrow().as_ref().unwrap().id()
    }

    pub fn stop_daemon(&self) {
        self.daemon.take().unwrap().stop();
    }

    pub fn kill_daemon(&self) {
        self.daemon.take().unwrap();
    }

    /// What the latest daemon has logged.
    pub fn log(&self) -> String {
        fs::read_to_string(self.path("daemon.log")).unwrap()
    }

    /// Sends a player's mail: through the lab if there is one, or else with `deliver`.
    #[track_caller]
    pub fn send(&self, draft: &Draft) {
        match &self.lab {
            Some(lab) => lab.send(draft),
            None => assert_eq!(self.feed("deliver", draft.bytes()).code, 0),
        }
    }

    /// Sends a mail, and returns the one that answers it.
    #[track_caller]
    pub fn ask(&self, draft: Draft) -> Mail {
        self.send(&draft);
        self.answer_to(&draft)
    }

    /// Sends a newcomer's sign-up, confirms it, and returns the answer.
    #[track_caller]
    pub fn join(&self, name: &str, text: &str) -> Mail {
        let ask = self.ask(Draft::new(name, text));
        assert_eq!(ask.kind(), "confirm");
        self.ask(ask.reply("confirm"))
    }

    /// Whether any mail that has gone to someone has these words.
    pub fn was_told(&self, name: &str, words: &str) -> bool {
        self.mail(name).iter().any(|mail| mail.has(words))
    }

    #[track_caller]
    pub fn answer_to(&self, draft: &Draft) -> Mail {
        self.first_unread(&draft.from, "answer", |mail| mail.answers(draft))
    }

    /// Like `next`, for a mail of any kind that has these words.
    #[track_caller]
    pub fn next_saying(&self, name: &str, words: &str) -> Mail {
        self.first_unread(name, &format!("mail saying {words:?}"), |mail| mail.has(words))
    }

    /// Someone's oldest mail of this `X-Turnpost-Kind` that has not been handed out before. It waits for the daemon
    /// or, if none is running, calls `run --once`.
    #[track_caller]
    pub fn next(&self, name: &str, kind: &str) -> Mail {
        self.first_unread(name, kind, |mail| mail.kind() == kind)
    }

    /// All that has reached someone so far, oldest first.
    pub fn mail(&self, name: &str) -> Vec<Mail> {
        let maildir = self.lab.as_ref().map_or_else(|| self.path("state/sent"), |lab| lab.maildir(name));
        Mail::all_in(&maildir).into_iter().filter(|mail| mail.to == address(name)).collect()
    }

    #[track_caller]
    fn first_unread(&self, name: &str, what: &str, wanted: impl Fn(&Mail) -> bool) -> Mail {
        let look = || self.mail(name).into_iter().find(|mail| wanted(mail) && !self.read.borrow().contains(&mail.file));
        let by_hand = self.daemon.borrow().is_none();
        if by_hand && look().is_none() {
            self.ok("run --once");
        }
        let found = if by_hand && self.lab.is_none() { look() } else { watch_for(look) };
        let Some(mail) = found else {
            let came: Vec<_> =
                self.mail(name).iter().map(|mail| format!("{}: {}", mail.kind(), mail.subject)).collect();
            panic!("{name} got no {what}, only {came:#?}\n{}", self.ok("inbox --all"));
        };
        self.read.borrow_mut().insert(mail.file.clone());
        mail
    }
}
