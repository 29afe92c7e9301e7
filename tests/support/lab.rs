//! A private Dovecot and Exim on loopback. `maillab`, beside this file, says how they treat each address.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use lettre::address::Envelope;
use lettre::{SmtpTransport, Transport};
use tempfile::TempDir;

use super::{Draft, watch_for};

/// Labs start one at a time, so that two do not pick the same free port.
static STARTING: Mutex<()> = Mutex::new(());

pub struct Lab(TempDir);

impl Lab {
    pub fn start() -> Self {
        // The servers' sockets need a short path that any user can reach.
        let lab = Self(TempDir::with_prefix_in("turnpost-lab", "/tmp").unwrap());
        let _turn = STARTING.lock();
        lab.maillab("up", None);
        lab
    }

    /// `server` is `imap` or `smtp`. Its connections drop as in a crash.
    pub fn stop(&self, server: &str) {
        self.maillab("stop", Some(server));
    }

    pub fn restart(&self, server: &str) {
        self.maillab("start", Some(server));
    }

    fn maillab(&self, verb: &str, server: Option<&str>) {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/support/maillab");
        let output = Command::new("bash").args([script, verb]).arg(self.0.path()).args(server).output().unwrap();
        assert!(output.status.success() || verb == "down", "{}", String::from_utf8_lossy(&output.stderr));
    }

    /// Such as `IMAP_PORT` or `CA_FILE`.
    pub fn variable(&self, name: &str) -> String {
        let variables = fs::read_to_string(self.0.path().join("env")).unwrap();
        variables.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('=')).unwrap().into()
    }

    /// IMAP over TLS and SMTP over STARTTLS, as configuration.
    pub fn tables(&self) -> String {
        self.table("imap", "IMAPS_PORT", "tls") + &self.table("smtp", "SUBMISSION_PORT", "starttls")
    }

    pub fn table(&self, name: &str, port: &str, security: &str) -> String {
        let (port, ca_file) = (self.variable(port), self.variable("CA_FILE"));
        format!(
            "[{name}]\nhost = 'localhost'\nport = {port}\nsecurity = '{security}'\nusername = 'turns'\n\
             password = 'secret'\nca_file = '{ca_file}'\n"
        )
    }

    pub fn maildir(&self, name: &str) -> PathBuf {
        self.0.path().join("lab/mail").join(name.trim_end_matches("@example.org"))
    }

    /// Returns once the mail is in the game's mailbox.
    pub fn send(&self, draft: &Draft) {
        let envelope = Envelope::new(draft.from.parse().ok(), vec![draft.to.parse().unwrap()]).unwrap();
        let exim = SmtpTransport::builder_dangerous("127.0.0.1").port(self.variable("SMTP_PORT").parse().unwrap());
        let accepted = exim.build().send_raw(&envelope, &draft.bytes()).unwrap();
        let id = accepted.first_line().unwrap().rsplit(['=', ' ']).next().unwrap();
        // As Exim and Postfix each put it.
        let is_delivered =
            |log: &str| log.contains(&format!("{id} Completed")) || log.contains(&format!("{id}: removed"));
        watch_for(|| is_delivered(&self.smtp_log()).then_some(())).expect("the server kept the mail");
    }

    pub fn smtp_log(&self) -> String {
        fs::read_to_string(self.0.path().join("lab/smtp-main.log")).unwrap_or_default()
    }

    /// Whether all the mail that Exim has accepted has left its spool.
    pub fn has_delivered_all(&self) -> bool {
        let mut spool = self.0.path().join("lab/spool/input").read_dir().into_iter().flatten().flatten();
        !spool.any(|file| file.file_name().to_string_lossy().ends_with("-H"))
    }

    /// Puts a message straight into one of the game's folders, such as `""` or `".Junk"`, which is made if need be.
    pub fn plant(&self, folder: &str, message: &[u8]) {
        self.plant_with_mode(folder, message, 0o600);
    }

    /// The same, in a file that Dovecot lists and cannot open.
    pub fn plant_unreadable(&self, folder: &str, message: &[u8]) {
        self.plant_with_mode(folder, message, 0);
    }

    /// Lets Dovecot open what was planted there, wherever it has moved it.
    pub fn make_readable(&self, folder: &str) {
        for part in ["new", "cur"] {
            for file in self.maildir("turns").join(folder).join(part).read_dir().unwrap().flatten() {
                // It may be on its way from one to the other.
                let _ = fs::set_permissions(file.path(), Permissions::from_mode(0o600));
            }
        }
    }

    fn plant_with_mode(&self, folder: &str, message: &[u8], mode: u32) {
        let inbox = self.maildir("turns");
        let owner = watch_for(|| fs::metadata(inbox.join("new")).ok()).expect("the mailbox was never opened");
        let give = |path: &Path| chown(path, Some(owner.uid()), Some(owner.gid())).unwrap();
        let name = format!("{:016x}.planted", rand::random::<u64>());
        let draft = self.0.path().join(&name);
        if !inbox.join(folder).exists() {
            for part in ["", "tmp", "new", "cur"] {
                fs::create_dir(draft.join(part)).unwrap();
                give(&draft.join(part));
            }
            fs::rename(&draft, inbox.join(folder)).unwrap();
        }
        fs::write(&draft, message).unwrap();
        fs::set_permissions(&draft, Permissions::from_mode(mode)).unwrap();
        give(&draft);
        let new = inbox.join(folder).join("new");
        watch_for(|| new.exists().then_some(())).unwrap();
        fs::rename(draft, new.join(name)).unwrap();
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        self.maillab("down", None);
    }
}
