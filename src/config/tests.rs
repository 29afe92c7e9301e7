//! The configuration, right and wrong.

use std::time::Duration;

use super::*;

const IMAP: &str = "address = 'turns@example.org'\n[imap]\nhost = 'mail.example.org'\nusername = 'turns'\n";

fn parse(text: &str) -> Config {
    Config::parse(text, Path::new("/etc/turnpost")).unwrap()
}

fn refusal(text: &str) -> String {
    format!("{:#}", Config::parse(text, Path::new("/etc/turnpost")).unwrap_err())
}

#[test]
fn an_empty_file_is_a_whole_configuration() {
    let config = parse("");
    assert_eq!(config.database(), Path::new("/etc/turnpost/state/turnpost.db"));
    assert!(config.plus_addressing && config.address.is_none() && config.trusted_server.is_none());
    assert_eq!(config.limits.outage, Duration::from_mins(30));
}

#[test]
fn one_gm_needs_no_brackets() {
    assert_eq!(parse("gm = 'GM <gm@example.org>'").gm, parse("gm = ['gm@example.org']").gm);
}

#[test]
fn port_and_security_follow_from_each_other() {
    let imap = |keys: &str| parse(&format!("{IMAP}password = 'x'\n{keys}")).imap.map(|s| (s.port, s.security));
    assert_eq!(imap(""), Some((993, Security::Tls)));
    assert_eq!(imap("port = 143"), Some((143, Security::Starttls)));
    assert_eq!(imap("security = 'starttls'"), Some((143, Security::Starttls)));
}

#[test]
fn each_mistake_is_named_with_its_remedy() {
    for (keys, expected) in [
        ("pasword = 'x'", "line 5: No setting 'pasword'. Did you mean password?"),
        ("gm = []", "line 5: 'gm' does not belong in this table. Move it above"),
        ("security = 'startls'", "line 5: No choice 'startls'. Did you mean starttls?"),
        ("password = 'x'\nsecurity = 'none'", "only for loopback"),
        ("password = 'x'\npassword_file = 'y'", "Set only one of"),
        ("password = “x”", "curly quotes"),
        ("port\u{a0}= 993", "no-break space"),
        ("port = '993'", "without quotes"),
        ("port = 99999", "a port number"),
        ("[limits]\noutage = 30", "line 6: Write a length of time"),
        ("[limits]\nsends_per_day = 0", "a number above 0"),
        ("[smtp]", "This table needs host."),
    ] {
        let refusal = refusal(&format!("{IMAP}{keys}"));
        assert!(refusal.contains(expected), "{keys}: {refusal}");
    }
}

#[test]
fn no_error_or_debug_output_shows_a_password() {
    for line in ["password = 73519", "password = x73519", "password = \"73519", "pasword = '73519'", "x73519"] {
        let refusal = refusal(&format!("{IMAP}{line}"));
        assert!(refusal.contains("line 5") && !refusal.contains("73519"), "{refusal}");
    }
    assert!(!format!("{:?}", parse(&format!("{IMAP}password = '73519'"))).contains("73519"));
}

#[tokio::test]
async fn a_password_is_the_first_line_of_its_file_or_command() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("saved"), "\u{feff}two words\r\nmore\r\n").unwrap();
    for key in ["password_file = 'saved'", "password_command = 'cat saved'"] {
        let login = Config::parse(&format!("{IMAP}{key}"), folder.path()).unwrap().imap.unwrap().login.unwrap();
        assert_eq!(login.secret.reveal().await.unwrap().expose(), "two words");
    }
}
