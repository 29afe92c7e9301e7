//! Refusals, quotas and manners in sending, against a mock.

use std::time::Duration;

use crate::servers::{on, statuses, with_welcomes_for};
use crate::support::mock::Mock;
use crate::support::{Draft, Installation, Mail, watch_for};

fn taken_for(smtp: &Mock, name: &str) -> Vec<String> {
    smtp.state().messages.iter().filter(|mail| mail.contains(&format!("To: <{name}@"))).cloned().collect()
}

#[test]
fn a_refusal_of_all_mail_pauses_it_whatever_the_wording() {
    let smtp = Mock::smtp();
    let post = with_welcomes_for(&smtp);
    let queued = statuses(&post);
    for fault in [
        ("END OF DATA", "554 5.2.2 mailbox full; STOREDRV.Submission.Exception"),
        ("END OF DATA", "554 6.6.0 Error sending message for delivery"),
        ("RCPT", "550 Request failed; Mailbox unavailable"),
        ("RCPT", "554 5.7.1 Konto gesperrt"),
        ("DATA", "550 Failure sending mail. Try again later"),
        ("GREETING", "554 No service for you"),
    ] {
        smtp.state().fault = Some(fault);
        assert!(post.fails("run --once").contains(fault.1));
        assert_eq!(statuses(&post), queued);
        let status = post.run("status");
        assert!(status.code == 1 && status.stdout.contains("sending paused") && status.stderr.contains(fault.1));
    }
    smtp.state().fault = None;
    post.ok("run --once");
    assert_eq!(smtp.state().messages.len(), queued.len());
    post.ok("status");
}

#[test]
fn one_refused_mail_is_kept_and_holds_up_not_even_its_readers_sheet() {
    let smtp = Mock::smtp();
    let post = with_welcomes_for(&smtp);
    smtp.state().fault = Some(("Kind: welcome", "550 5.7.1 Looks like spam"));
    post.ok("game resolve friday --yes");
    // Every player's welcome is refused, and only the GM's mail shows that the account is sound.
    for _ in 0..2 {
        post.run("run --once");
    }
    assert_eq!(statuses(&post), ["queued"; 3]);
    assert!(taken_for(&smtp, "red").iter().any(|mail| mail.contains("Kind: sheet")));
    assert_eq!(taken_for(&smtp, "gm").iter().filter(|mail| mail.contains("Looks like spam")).count(), 3);
    let trouble = post.fails("status");
    assert!(trouble.contains("red@example.org") && !trouble.contains("sending:"), "{trouble}");
    smtp.state().fault = None;
    post.ok("outbox retry");
    post.ok("run --once");
    post.ok("status");
}

#[test]
fn a_refusal_of_the_only_mail_is_settled_by_writing_to_the_gm() {
    let smtp = Mock::smtp();
    let post = with_welcomes_for(&smtp);
    post.ok("run --once");
    smtp.state().fault = Some(("RCPT TO:<red@", "550 Not today"));
    post.send(&Draft::new("red", "help"));
    post.ok("run --once");
    assert_eq!(statuses(&post), ["queued"]);
    assert_eq!(taken_for(&smtp, "gm").iter().filter(|mail| mail.contains("550 Not today")).count(), 1);
    assert!(!post.fails("status").contains("sending:"));
}

#[test]
fn failed_mail_shows_in_status_until_its_player_is_replaced() {
    let smtp = Mock::smtp();
    let post = with_welcomes_for(&smtp);
    smtp.state().fault = Some(("RCPT TO:<red@", "550 5.1.1 Nobody"));
    post.ok("run --once");
    let status = post.run("status");
    assert!(status.stdout.contains("failed mail 2") && status.stderr.contains("red@example.org"), "{status:?}");
    post.ok("player replace friday red gold@example.org");
    post.ok("run --once");
    assert!(!post.run("status").stderr.contains("red@example.org"));
}

#[test]
fn each_connection_has_a_real_name_at_most_ten_mails_and_a_quit() {
    let smtp = Mock::smtp();
    let post = on(&smtp);
    for game in 0..12 {
        post.start_game(&format!("game{game}"), "neo-city", &["red", "blue", "green"]);
    }
    post.ok("run --once");
    let state = smtp.state();
    assert!(state.messages.len() > 30 && state.messages.len() <= 10 * state.count("EHLO"));
    assert_eq!(state.count("QUIT"), state.count("EHLO"));
    assert_eq!(state.count("EHLO ["), 0);
}

#[test]
fn a_slow_greeting_is_waited_for() {
    let smtp = Mock::smtp();
    let post = with_welcomes_for(&smtp);
    smtp.state().delay = Some(("GREETING", Duration::from_secs(22)));
    post.ok("run --once");
    assert!(statuses(&post).is_empty());
}

#[test]
fn spectators_get_only_what_players_can_spare_and_the_gm_is_told() {
    let (post, welcome) = Installation::with_welcome();
    let spectators: Vec<_> = (0..60).map(|number| format!("fan{number}@example.org")).collect();
    let database = rusqlite::Connection::open(post.path("state/turnpost.db")).unwrap();
    let list = [serde_json::to_string(&spectators).unwrap()];
    database.execute("UPDATE games SET record = json_set(record, '$.spectators', json(?))", list.clone()).unwrap();
    database.execute("INSERT INTO members SELECT value, 1 FROM json_each(?)", list).unwrap();
    post.configure("[limits]\nsends_per_day = 60");
    post.ask(welcome.reply("status"));
    post.ok("game resolve friday --yes");
    let sheets = ["red", "blue", "green"].map(|player| post.next(player, "sheet"));
    for sheet in sheets.iter().cycle().take(15) {
        post.ask(sheet.reply(&sheet.example()));
    }
    assert!(!post.mail("fan0").is_empty() && post.mail("fan9").is_empty());
    post.next_saying("gm", "friday has 60 spectators");
    assert_eq!(post.mail("gm").iter().filter(|mail| mail.has("60 spectators")).count(), 1);
    assert!(post.ok("doctor").contains("60 spectators"));
    post.ok("status");
}

fn bounce(of: &Mail, reason: &str) -> String {
    format!(
        "From: Mail Delivery Subsystem <mailer-daemon@example.org>\nTo: turns@example.org\nSubject: Failure\n\
         Message-ID: <{}@example.org>\nX-Failed-Recipients: {}\nIn-Reply-To: {}\n\n{reason}\n",
        rand::random::<u64>(),
        of.to,
        of.header("Message-ID")
    )
}

#[test]
fn a_bounce_over_our_own_quota_pauses_sending_and_the_mail_goes_again() {
    let (post, welcome) = Installation::with_welcome();
    post.feed("deliver", bounce(&welcome, "You have reached a limit for sending mail. Your message was not sent."));
    let status = post.run("status");
    assert!(status.stdout.contains("sending paused") && status.stderr.contains("a limit for sending"), "{status:?}");
    post.ok("outbox retry");
    assert_eq!(post.next("red", "welcome").header("Message-ID"), welcome.header("Message-ID"));
    post.ok("status");
    assert!(!post.mail("gm").iter().any(|mail| mail.has("bounces")));

    post.feed("deliver", bounce(&welcome, "552 5.2.2 This inbox is over its storage limit"));
    post.next_saying("gm", "over its storage limit").says("red");
    assert!(statuses(&post).is_empty());
}

#[test]
fn a_quota_bounce_that_names_no_mail_of_ours_pauses_nothing() {
    let (post, welcome) = Installation::with_welcome();
    post.feed("deliver", bounce(&welcome, "Daily sending limit reached").replace("In-Reply-To", "X-Nothing"));
    assert!(!post.run("status").stdout.contains("paused"));
    post.next_saying("gm", "Daily sending limit reached").says("the game's own account");
}

#[test]
fn a_daemon_says_quit_when_it_stops() {
    let smtp = Mock::smtp();
    let post = with_welcomes_for(&smtp);
    post.start_daemon();
    watch_for(|| statuses(&post).is_empty().then_some(())).unwrap();
    post.stop_daemon();
    let state = smtp.state();
    assert_eq!(state.count("QUIT"), state.count("EHLO"));
}
