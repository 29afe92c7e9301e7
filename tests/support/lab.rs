//! A private Dovecot and Exim on loopback. `maillab`, beside this file, says how they treat each address.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::path::PathBuf;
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
        let completed = format!("{} Completed", accepted.first_line().unwrap().trim_start_matches("OK id="));
        let log = self.0.path().join("lab/smtp-main.log");
        watch_for(|| fs::read_to_string(&log).ok().filter(|log| log.contains(&completed))).expect("Exim kept the mail");
    }

    /// Whether all the mail that Exim has accepted has left its spool.
    pub fn has_delivered_all(&self) -> bool {
        let mut spool = self.0.path().join("lab/spool/input").read_dir().into_iter().flatten().flatten();
        !spool.any(|file| file.file_name().to_string_lossy().ends_with("-H"))
    }

    /// Puts a message straight into one of the game's folders, `""` or `".Junk"`, once that has been opened.
    pub fn plant(&self, folder: &str, message: &[u8]) {
        let (folder, name) = (self.maildir("turns").join(folder), format!("{:016x}.planted", rand::random::<u64>()));
        let owner = watch_for(|| fs::metadata(folder.join("new")).ok()).expect("the folder was never opened");
        let draft = self.0.path().join(&name);
        fs::write(&draft, message).unwrap();
        chown(&draft, Some(owner.uid()), Some(owner.gid())).unwrap();
        fs::rename(draft, folder.join("new").join(name)).unwrap();
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        self.maillab("down", None);
    }
}
