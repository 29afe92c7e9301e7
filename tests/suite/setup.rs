//! `init`, `doctor` and the systemd unit.

use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use crate::support::{Installation, watch_for};

fn bare() -> Installation {
    let post = Installation::new();
    fs::remove_dir_all(post.path("config")).unwrap();
    post
}

#[test]
fn what_init_writes_works_at_once_and_is_never_overwritten() {
    let post = bare();
    assert!(post.fails("doctor").contains("turnpost init"));
    post.ok("init");
    assert!(post.ok("doctor").contains("All is well"));
    assert!(post.path("state/turnpost.db").exists());
    assert!(post.fails("init").contains("already there"));
}

#[test]
fn each_provider_gives_a_whole_configuration() {
    let post = bare();
    for provider in ["gmail", "microsoft", "outlook", "fastmail", "yahoo"] {
        post.ok(&format!("init {provider} --provider {provider} --address turns@example.net --gm ann@example.net"));
        post.ok(&format!("--config {provider}/config/turnpost.toml outbox"));
    }
    let gmail: toml::Table = fs::read_to_string(post.path("gmail/config/turnpost.toml")).unwrap().parse().unwrap();
    assert_eq!(gmail["trusted_server"].as_str(), Some("mx.google.com"));
    assert_eq!(gmail["smtp"]["username"].as_str(), Some("turns@example.net"));
    assert_eq!(gmail["gm"][0].as_str(), Some("ann@example.net"));
}

#[test]
fn doctor_catches_a_gm_who_is_the_game() {
    let post = bare();
    post.ok("init --address turns@example.org --gm turns+gm@example.org");
    assert!(post.fails("doctor").contains("the game's own mailbox"));
}

#[test]
fn doctor_catches_a_web_page_that_is_not_served() {
    let post = Installation::new();
    post.start_daemon();
    watch_for(|| post.ok("doctor").contains("a daemon is running").then_some(())).unwrap();
    let listen = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    post.configure(&format!("[web]\nlisten = '{listen}'"));
    assert!(post.ok("doctor").contains("Restart it"));
    post.stop_daemon();
    assert!(post.ok("doctor").contains(&format!("players open http://{listen}")));
    let _other = TcpListener::bind(listen).unwrap();
    assert!(post.fails("doctor").contains(&format!("Cannot serve the web page on {listen}")));
}

#[test]
fn doctor_catches_a_service_on_another_database() {
    let post = Installation::new();
    post.ok("init service --systemd");
    let unit = fs::read(post.path("service/config/turnpost.service")).unwrap();
    post.write(".config/systemd/user/turnpost.service", unit);
    let error = post.fails("doctor");
    assert!(error.contains("but this command uses") && error.contains("service/config/turnpost.toml"), "{error}");
}

#[test]
fn a_faulty_template_fails_doctor_and_is_told_to_the_gm_once() {
    let post = Installation::new();
    post.configure("templates = 'templates'");
    post.write("config/templates/common/notice.md", "{{ unclosed");
    assert!(post.fails("doctor").contains("common/notice.md:1"));
    post.ok("run --once");
    post.next("gm", "notice").says("common/notice.md:1");
    post.ok("run --once");
    fs::remove_file(post.path("config/templates/common/notice.md")).unwrap();
    post.next("gm", "notice").says("cleared");
    assert_eq!(post.mail("gm").len(), 2);
}

#[test]
#[ignore = "needs systemd-analyze"]
fn systemd_accepts_the_units_and_finds_them_hardened() {
    let post = bare();
    post.ok("init --systemd");
    // `verify` wants the program to be there.
    let shipped = include_str!("../../systemd/turnpost.service");
    post.write("turnpost.service", shipped.replace("/usr/local/bin/turnpost", env!("CARGO_BIN_EXE_turnpost")));
    for unit in ["turnpost.service", "config/turnpost.service"] {
        assert_eq!(analyze(&["verify"], &post.path(unit)), "");
        analyze(&["security", "--offline=true", "--threshold=20"], &post.path(unit));
    }
}

/// What it said about the unit on standard error.
fn analyze(arguments: &[&str], unit: &Path) -> String {
    let output = Command::new("systemd-analyze").args(arguments).arg(unit).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stderr).lines().filter(|line| line.contains("turnpost")).collect()
}

#[test]
fn a_folder_that_cannot_be_read_is_not_called_missing() {
    let post = Installation::new();
    // Root may read anything, but nobody can follow a link to itself.
    std::os::unix::fs::symlink("closed", post.path("closed")).unwrap();
    for line in ["game new friday --rules closed/game", "game new friday --rules closed", "--config closed/x doctor"] {
        let error = post.fails(line);
        assert!(error.contains("Cannot read closed") && error.contains("symbolic links"), "{line}: {error}");
    }
}
