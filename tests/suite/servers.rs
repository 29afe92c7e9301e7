//! What providers do that the lab cannot, against mocks.

use crate::support::mock::{Mock, SILENCE, TOKEN};
use crate::support::process::Output;
use crate::support::{Draft, Installation, watch_for};

pub fn on(mock: &Mock) -> Installation {
    let post = Installation::new();
    post.configure(&mock.table());
    post.write("config/token", TOKEN);
    post
}

pub fn with_welcomes_for(smtp: &Mock) -> Installation {
    let post = on(smtp);
    post.start_usual_game();
    post
}

pub fn statuses(post: &Installation) -> Vec<String> {
    let outbox = post.json("outbox --json");
    outbox.as_array().unwrap().iter().map(|mail| mail["status"].as_str().unwrap().to_owned()).collect()
}

pub fn text(draft: &Draft) -> String {
    String::from_utf8(draft.bytes()).unwrap()
}

#[test]
fn a_stale_token_is_named_and_never_shown_and_a_fresh_one_logs_in() {
    let (imap, smtp) = (Mock::imap(), Mock::smtp());
    let post = on(&imap);
    post.configure(&(imap.table() + &smtp.table()));
    post.write("config/token", "stale-token");
    let error = post.fails("doctor");
    assert_eq!(error.matches("prints a fresh access token").count(), 2, "{error}");
    assert!(!error.contains("stale-token"));
    post.write("config/token", TOKEN);
    assert!(post.ok("doctor").contains("has no IDLE"));
}

#[test]
fn a_server_without_idle_is_polled() {
    let imap = Mock::imap();
    let post = on(&imap);
    post.start_usual_game();
    post.start_daemon();
    let reply = post.next("red", "welcome").reply("status");
    watch_for(|| (!post.run("status").stdout.contains("read never")).then_some(())).unwrap();
    imap.state().messages.push(text(&reply));
    post.answer_to(&reply);
}

#[test]
fn a_fetch_that_is_refused_or_cut_off_skips_no_mail() {
    let imap = Mock::imap();
    let post = on(&imap);
    post.ok("run --once");
    imap.state().messages.push(text(&Draft::new("red", "hello")));
    for answer in ["NO Try later", "BAD What?", ""] {
        imap.state().fault = Some(("BODY.PEEK", answer));
        assert!(post.fails("run --once").contains("Cannot take mail from INBOX"));
    }
    imap.state().fault = None;
    post.ok("run --once");
    post.ok("run --once");
    assert_eq!(post.json("inbox --all --json").as_array().unwrap().len(), 1);
}

#[test]
fn a_server_that_falls_silent_is_not_waited_for() {
    std::thread::scope(|scope| {
        for (mock, command, line) in [(Mock::imap(), "SELECT", "run --once"), (Mock::smtp(), "MAIL", "doctor")] {
            mock.state().fault = Some((command, SILENCE));
            scope.spawn(move || {
                let post = on(&mock);
                post.configure(&(mock.table() + "timeout = '2s'"));
                assert!(post.fails(line).contains("no answer in 2 seconds"));
            });
        }
    });
}

#[test]
fn a_spent_quota_or_a_refused_login_drops_no_mail() {
    let smtp = Mock::smtp();
    let post = with_welcomes_for(&smtp);
    let queued = statuses(&post);
    for fault in
        [("RCPT", "550 5.4.5 Daily user sending limit exceeded"), ("AUTH", "535 5.7.8 No"), ("MAIL", "451 Busy")]
    {
        smtp.state().fault = Some(fault);
        assert!(post.fails("run --once").contains("waits in the outbox"));
        assert_eq!(statuses(&post), queued);
    }
    smtp.state().fault = None;
    post.ok("run --once");
    assert_eq!((statuses(&post).len(), smtp.state().messages.len()), (0, queued.len()));
}

#[test]
fn retry_ends_a_daemons_pause() {
    let smtp = Mock::smtp();
    let post = with_welcomes_for(&smtp);
    smtp.state().fault = Some(("AUTH", "535 5.7.8 No"));
    post.start_daemon();
    watch_for(|| post.ok("outbox").contains("The login as turns").then_some(())).unwrap();
    assert!(post.fails("status").contains("sending: The login"));
    smtp.state().fault = None;
    post.ok("outbox retry");
    watch_for(|| statuses(&post).is_empty().then_some(())).unwrap();
}

#[test]
fn a_mail_whose_acknowledgement_is_lost_goes_again_as_the_same_mail() {
    let smtp = Mock::smtp();
    let post = with_welcomes_for(&smtp);
    smtp.state().fault = Some(("END OF DATA", ""));
    post.ok("run --once");
    smtp.state().fault = None;
    post.ok("outbox retry");
    post.ok("run --once");
    let state = smtp.state();
    let to_red =
        state.messages.iter().filter(|message| message.contains("To: <red@") && message.contains("Kind: welcome"));
    let ids: Vec<_> = to_red.flat_map(|mail| mail.lines().find(|line| line.starts_with("Message-ID"))).collect();
    assert!(ids.len() > 1 && ids.iter().all(|id| *id == ids[0]), "{ids:?}");
}

#[test]
fn an_address_that_the_server_cannot_carry_is_given_up() {
    let smtp = Mock::smtp();
    let post = on(&smtp);
    post.start_game("friday", "neo-city", &["red", "blue", "grün"]);
    post.ok("run --once");
    let unsent = post.ok("outbox");
    assert!(unsent.lines().all(|line| line.contains("failed") && line.contains("only ASCII addresses")), "{unsent}");
}

/// Runs `doctor --send` on a provider that files each mail as it is told: in a folder, rewritten, or nowhere.
fn round_trip(file: fn(String) -> Option<(&'static str, String)>) -> Output {
    let (imap, smtp) = (Mock::imap(), Mock::smtp());
    let post = on(&imap);
    post.configure(&(imap.table() + &smtp.table()));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let sent = watch_for(|| Some(smtp.state().messages.clone()).filter(|sent| sent.len() == 2)).unwrap();
            for (folder, mail) in sent.into_iter().filter_map(file) {
                imap.state().folders.entry(folder.into()).or_default().push(mail);
            }
        });
        post.run("doctor --send")
    })
}

#[test]
fn doctor_says_what_a_provider_did_to_its_mail_and_what_to_set() {
    let report = round_trip(|mail| {
        let folder = if mail.contains("turns+") { "tp-aaaaaaaaaaaaaaaaaaaa" } else { "INBOX" };
        let mail = mail.replace("Message-ID: <", "Message-ID: <x").replacen("<turns@", "<login@", 1);
        Some((folder, format!("Authentication-Results: mx.example.net; dkim=none\n{mail}")))
    });
    assert_eq!(report.code, 0, "{report:?}");
    for words in [
        "arrived in tp-aaaaaaaaaaaaaaaaaaaa",
        "Set plus_addressing = false",
        "From: It was rewritten to login@example.org",
        "Message-ID: It was rewritten",
        "trusted_server = \"mx.example.net\"",
    ] {
        assert!(report.stdout.contains(words), "{words} is not in:\n{}", report.stdout);
    }
}

#[test]
fn doctor_fails_when_replies_would_be_lost() {
    let tag_bounces = round_trip(|mail| {
        let bounce = "From: mailer-daemon@example.org\nSubject: Failure\n\n550 5.1.1 No tags here\n\n";
        Some(("INBOX", if mail.contains("turns+") { format!("{bounce}{mail}") } else { mail }))
    });
    assert!(tag_bounces.stderr.contains("No tags here") && tag_bounces.stderr.contains("plus_addressing = false"));
    let filtered = round_trip(|mail| Some(("Newsletters", mail)));
    assert!(filtered.stderr.contains("arrived in Newsletters") && filtered.code == 1, "{filtered:?}");
}
