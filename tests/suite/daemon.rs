//! The daemon and `run --once`, on Maildirs.

use std::thread::sleep;
use std::time::Duration;

use crate::support::{Draft, Installation};

fn started() -> Installation {
    let post = Installation::new();
    post.start_usual_game();
    post
}

fn step(post: &Installation) -> serde_json::Value {
    post.json("game show friday --json")["step"].clone()
}

#[test]
fn a_daemon_sees_commands_and_its_maildir_and_keeps_the_deadline() {
    let post = Installation::new();
    post.start_daemon();
    post.start_usual_game();
    let reply = post.next("red", "welcome").reply("status");
    post.write("state/inbox/tmp/1", reply.bytes());
    std::fs::rename(post.path("state/inbox/tmp/1"), post.path("state/inbox/new/1")).unwrap();
    post.answer_to(&reply);
    post.ok("game deadline friday +1s");
    post.next("red", "sheet");
    let kinds: Vec<_> = post.mail("red").iter().map(|mail| mail.kind()).collect();
    assert!(kinds.ends_with(&["digest".into(), "sheet".into()]), "{kinds:?}");
    assert!(post.ok("status").starts_with("OK: daemon running"));
    post.stop_daemon();
    assert!(post.fails("status").contains("not running"));
}

#[test]
fn a_second_daemon_is_kept_out_until_the_first_has_died() {
    let post = Installation::new();
    post.start_daemon();
    assert!(post.fails("run").contains("already running"));
    assert!(post.fails("run --once").contains("already running"));
    post.kill_daemon();
    post.ok("run --once");
}

#[test]
fn systemd_hears_of_readiness_life_and_stopping() {
    let post = Installation::new();
    let systemd = post.start_daemon_watched(8);
    systemd.set_read_timeout(Some(Duration::from_mins(1))).unwrap();
    let hear = || {
        let mut word = [0; 64];
        let length = systemd.recv(&mut word).unwrap();
        String::from_utf8_lossy(&word[..length]).trim().to_owned()
    };
    assert_eq!([hear(), hear()], ["READY=1", "WATCHDOG=1"]);
    post.stop_daemon();
    assert_eq!(std::iter::repeat_with(hear).find(|word| word != "WATCHDOG=1").unwrap(), "STOPPING=1");
}

#[test]
fn a_message_from_an_alias_is_taken_once_however_often_it_comes() {
    let post = started();
    let reply = post.next("red", "welcome").reply("status");
    for hop in ["one", "two"] {
        let head = format!("From red@example.org Fri Jan  8 18:00:00 2027\nReceived: by {hop}.example.org\n");
        assert_eq!(post.feed("deliver", [head.into_bytes(), reply.bytes()].concat()).code, 0);
    }
    post.ok("run --once");
    assert_eq!(post.mail("red").iter().filter(|mail| mail.answers(&reply)).count(), 1);
    assert!(post.fails("deliver").contains("empty"));
}

#[test]
fn mail_past_a_limit_is_quarantined_and_the_queue_moves_on() {
    let post = started();
    let welcome = post.next("red", "welcome");
    post.feed("deliver", [welcome.reply("status").bytes(), vec![b'x'; 31 << 20]].concat());
    post.ask(welcome.reply("status"));
    post.next_saying("gm", "30 MiB");
    post.next_saying("red", "30 MiB");
    assert_eq!(post.json("inbox --json")[0]["status"], "quarantined");
    assert!(post.ok("inbox retry").contains("nothing to try"));
}

#[test]
fn an_ordinary_gap_between_runs_is_no_outage() {
    let post = started();
    post.ok("game deadline friday +1s");
    sleep(Duration::from_secs(2));
    post.ok("run --once");
    assert_eq!(step(&post), 2);
}

#[test]
fn a_deadline_that_passed_while_the_daemon_was_down_is_extended() {
    let post = started();
    post.configure("[limits]\noutage = '2s'");
    post.start_daemon();
    let reply = post.next("red", "welcome").reply("status");
    post.kill_daemon();
    post.ok("game deadline friday +2s");
    post.write("state/inbox/new/1", reply.bytes());
    sleep(Duration::from_secs(4));
    post.start_daemon();
    post.next_saying("blue", "out of action");
    post.answer_to(&reply);
    assert_eq!(step(&post), 1);
}

#[test]
fn runs_from_cron_that_are_further_apart_than_an_outage_still_run_turns() {
    let post = started();
    post.configure("[limits]\noutage = '30m'");
    // As if cron had last run it an hour ago, and an hour before that, and the deadline were 45 minutes old.
    post.ok("run --once");
    let database = rusqlite::Connection::open(post.path("state/turnpost.db")).unwrap();
    let deadline = (chrono::Utc::now() - chrono::TimeDelta::minutes(45)).format("%FT%TZ");
    let rewind = format!(
        "UPDATE installation SET rhythm = 3600; UPDATE health SET worked = worked - 3600;
         UPDATE games SET wake = unixepoch('{deadline}'), record = json_set(record, '$.turn.deadline', '{deadline}')"
    );
    database.execute_batch(&rewind).unwrap();
    post.ok("run --once");
    assert_eq!(step(&post), 2);
}

#[test]
fn a_flood_of_replies_leaves_room_in_the_day_for_the_sheets() {
    let post = started();
    post.configure("[limits]\nsends_per_day = 15");
    let welcome = post.next("red", "welcome");
    (0..9).for_each(|_| post.send(&welcome.reply("status")));
    post.ok("run --once");
    post.ok("game resolve friday --yes");
    for player in ["red", "blue", "green"] {
        post.next(player, "sheet");
    }
    assert!(post.ok("outbox").contains("to red@example.org"));
}

#[test]
fn no_more_goes_in_a_minute_than_the_rate_allows() {
    let post = started();
    post.configure("[limits]\nsends_per_minute = 2");
    post.ok("run --once");
    assert_eq!(post.path("state/sent/new").read_dir().unwrap().count(), 2);
}

#[test]
fn old_mail_is_pruned_but_still_known() {
    let post = Installation::new();
    post.configure("[limits]\nkeep_mail = '0s'");
    let mail = Draft::new("stranger", "A very memorable remark.");
    post.send(&mail);
    sleep(Duration::from_secs(1));
    post.ok("run --once");
    post.send(&mail);
    assert_eq!(post.json("inbox --all --json").as_array().unwrap().len(), 1);
    let database = std::fs::read(post.path("state/turnpost.db")).unwrap();
    assert!(!String::from_utf8_lossy(&database).contains("memorable"));
}
