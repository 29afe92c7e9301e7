//! Over a real Dovecot and a real Exim.

use std::fs;

use crate::support::{Draft, Installation, Mail, watch_for};

const PLAYERS: [&str; 3] = ["red", "blue", "green"];

fn running() -> (Installation, Mail) {
    let post = Installation::on_lab();
    post.start_usual_game();
    post.start_daemon();
    let welcome = post.next("red", "welcome");
    (post, welcome)
}

fn await_status(post: &Installation, words: &str) {
    let says = || post.run("status").stderr.contains(words).then_some(());
    watch_for(says).unwrap_or_else(|| panic!("{:?}", post.run("status")));
}

fn received(post: &Installation) -> usize {
    post.json("inbox --all --json").as_array().unwrap().len()
}

#[test]
#[ignore = "needs Dovecot and Exim"]
fn a_game_runs_from_welcome_to_winner() {
    let post = Installation::on_lab();
    post.ok("doctor");
    post.start_usual_game();
    post.start_daemon();
    let mut latest = PLAYERS.map(|player| post.next(player, "welcome"));
    let (mut turns, mut digest) = (0, None);
    while post.json("game show friday --json")["status"] == "running" {
        let replies = latest.each_ref().map(|mail| mail.reply(&mail.example()));
        replies.iter().for_each(|reply| post.send(reply));
        for (player, reply) in PLAYERS.iter().zip(&replies) {
            assert!(post.next(player, "receipt").answers(reply));
        }
        let filed = post.json("game show friday --json")["orders"].clone();
        assert!(PLAYERS.iter().all(|player| filed[player][0].is_string()), "{filed}");
        post.ok("game deadline friday +1s");
        latest = PLAYERS.map(|player| post.next(player, "sheet"));
        digest = Some(post.next("red", "digest"));
        turns += 1;
    }
    assert!(turns > 1);
    digest.unwrap().says("Victory for");
    assert_eq!(post.mail("blue").iter().filter(|mail| mail.kind() == "digest").count(), turns);
    post.ok("game verify friday");
    post.stop_daemon();
    let log = post.log();
    assert!(!log.contains("secret") && !log.contains("tp-") && !log.contains("WARN"), "{log}");
}

#[test]
#[ignore = "needs Dovecot and Exim"]
fn doctor_tries_each_kind_of_connection_and_names_each_mistake() {
    let post = Installation::on_lab();
    let lab = post.lab();
    post.configure(&(lab.table("imap", "IMAP_PORT", "starttls") + &lab.table("smtp", "SUBMISSIONS_PORT", "tls")));
    assert!(post.ok("doctor").contains("INBOX and Junk"));
    let mistakes = [
        (lab.tables().replace("'secret'", "'wrong'"), "app password"),
        (lab.tables().replace("ca_file", "#"), "set ca_file"),
        (lab.table("imap", "IMAP_PORT", "tls") + &lab.table("smtp", "SUBMISSION_PORT", "tls"), "Check security"),
    ];
    for (tables, remedy) in mistakes {
        post.configure(&tables);
        let error = post.fails("doctor");
        assert_eq!(error.matches(remedy).count(), 2, "{error}");
    }
    post.configure(&lab.tables());
    lab.stop("smtp");
    assert!(post.fails("doctor").contains("block SMTP ports"));
}

#[test]
#[ignore = "needs Dovecot and Exim"]
fn mail_from_before_the_database_is_left_alone() {
    let post = Installation::on_lab();
    post.send(&Draft::new("red", "help"));
    std::thread::sleep(std::time::Duration::from_secs(1));
    post.ok("run --once");
    assert_eq!(received(&post), 0);
    post.send(&Draft::new("red", "help"));
    post.ok("run --once");
    assert_eq!(received(&post), 1);
}

#[test]
#[ignore = "needs Dovecot and Exim"]
fn a_burst_is_answered_and_a_new_uidvalidity_repeats_nothing() {
    let (post, welcome) = running();
    let replies = [(); 8].map(|()| welcome.reply(&welcome.example()));
    replies.iter().for_each(|reply| post.send(reply));
    replies.iter().for_each(|reply| drop(post.answer_to(reply)));
    post.lab().stop("imap");
    for file in post.lab().maildir("turns").read_dir().unwrap().flatten() {
        if file.file_name().to_string_lossy().starts_with("dovecot")
            && !file.file_name().to_string_lossy().contains("uidvalidity")
        {
            fs::remove_file(file.path()).unwrap();
        }
    }
    // With the oldest gone, the new numbers end below the old cursor.
    let oldest = post.lab().maildir("turns").join("cur").read_dir().unwrap().flatten().take(3);
    oldest.for_each(|file| fs::remove_file(file.path()).unwrap());
    post.lab().restart("imap");
    post.ask(welcome.reply(&welcome.example()));
    assert_eq!(received(&post), replies.len() + 1);
}

#[test]
#[ignore = "needs Dovecot and Exim"]
fn orders_in_the_junk_folder_count_and_oversize_mail_is_never_fetched() {
    let (post, welcome) = running();
    let padding = [&[b'x'; 99][..], b"\n"].concat().repeat(320_000);
    post.lab().plant("", &[welcome.reply("status").bytes(), padding].concat());
    let reply = welcome.reply(&welcome.example());
    post.lab().plant(".Junk", &reply.bytes());
    post.answer_to(&reply);
    post.next_saying("gm", "30 MiB");
    post.stop_daemon();
    assert!(post.path("state/turnpost.db").metadata().unwrap().len() < 2 << 20);
}

#[test]
#[ignore = "needs Dovecot and Exim"]
fn bad_recipients_hold_up_nobody_and_the_gm_hears_of_the_lost_ones() {
    let post = Installation::on_lab();
    post.start_game("friday", "neo-city", &["unknown", "tempfail", "bounce", "red"]);
    post.start_daemon();
    post.next("red", "welcome");
    post.next_saying("gm", "unknown@example.org");
    post.next_saying("gm", "bounce@example.org");
    watch_for(|| post.ok("outbox").contains("451").then_some(())).unwrap();
    let unsent = post.ok("outbox");
    assert!(unsent.lines().any(|line| line.contains("failed") && line.contains("User unknown")), "{unsent}");
    assert!(unsent.lines().any(|line| line.contains("queued") && line.contains("tempfail")), "{unsent}");
}

#[test]
#[ignore = "needs Dovecot and Exim"]
fn a_deadline_waits_for_the_mailbox_and_the_orders_in_it() {
    let (post, welcome) = running();
    post.lab().stop("imap");
    let reply = welcome.reply(&welcome.example());
    post.send(&reply);
    post.ok("game deadline friday +1s");
    await_status(&post, "mailbox: Cannot connect");
    std::thread::sleep(std::time::Duration::from_secs(3));
    assert_eq!(post.json("game show friday --json")["step"], 1);
    post.lab().restart("imap");
    post.await_step("friday", 2);
    assert_eq!(post.next("red", "receipt").header("X-Turnpost-Step"), "1");
    assert_eq!(post.json("inbox --all --json")[0]["status"], "accepted");
}

#[test]
#[ignore = "needs Dovecot and Exim"]
fn when_no_mail_can_go_the_deadline_moves_and_the_gm_is_told_twice() {
    let post = Installation::on_lab();
    post.configure(&(post.lab().tables() + "[limits]\noutage = '3s'"));
    post.lab().stop("smtp");
    post.start_daemon();
    post.start_usual_game();
    post.ok("game deadline friday +12s");
    let deadline = || post.json("game show friday --json")["deadline"].clone();
    let first = deadline();
    watch_for(|| (deadline() != first).then_some(())).unwrap();
    assert_eq!(post.json("game show friday --json")["step"], 1);
    post.lab().restart("smtp");
    post.next("red", "welcome");
    post.next_saying("red", "out of action");
    post.next_saying("gm", "has cleared: mail is going out");
    assert_eq!(post.mail("gm").iter().filter(|mail| mail.subject.contains("has trouble")).count(), 1);
}

#[test]
#[ignore = "needs Dovecot and Exim"]
fn doctor_sends_to_the_mailbox_and_reports_on_the_round_trip() {
    let post = Installation::on_lab();
    let report = post.ok("doctor --send");
    assert_eq!(report.matches("arrived in INBOX after").count(), 2, "{report}");
    assert_eq!(report.matches("It arrived unchanged").count(), 2, "{report}");
    assert!(report.contains("Keep plus_addressing = true") && report.contains("Leave trusted_server unset"));
    assert!(post.ok("doctor").contains("a message was fetched"));
    post.ok("run --once");
    assert_eq!(post.json("outbox --json"), serde_json::json!([]));
    assert!(post.mail("gm").is_empty());
}

#[test]
#[ignore = "needs Dovecot and Exim"]
fn more_mail_than_one_connection_may_carry_arrives_at_once() {
    let post = Installation::on_lab();
    let games = 15;
    for game in 0..games {
        post.start_game(&format!("game{game}"), "neo-city", &PLAYERS);
    }
    for _ in 0..games {
        for player in PLAYERS {
            post.next(player, "welcome");
        }
    }
}

#[test]
#[ignore = "needs Dovecot and Exim"]
fn a_message_that_dovecot_cannot_open_stops_nothing_and_a_tags_folder_is_read() {
    let (post, welcome) = running();
    let unreadable = post.next("blue", "welcome").reply("status");
    post.lab().plant_unreadable("", &unreadable.bytes());
    post.ask(welcome.reply(&welcome.example()));
    post.next_saying("gm", "in INBOX");
    let filed = welcome.reply("status");
    post.lab().plant(&format!(".{}", filed.to.split(['+', '@']).nth(1).unwrap()), &filed.bytes());
    post.answer_to(&filed);
    post.ok("game deadline friday +1s");
    post.await_step("friday", 2);
    post.lab().make_readable("");
    post.answer_to(&unreadable);
    assert!(!post.log().contains("tp-"));
}
