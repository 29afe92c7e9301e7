//! A forum that fails, refuses or loses its answers.

use std::collections::BTreeSet;

use serde_json::json;

use super::fake::{BLUE, RED, Software, THREAD, TOKEN};
use super::{Table, next_second, says};

on_each_forum!(
    a_post_whose_answer_was_lost_is_not_made_again,
    an_unreadable_forum_holds_only_its_own_games,
    a_locked_thread_blocks_nothing_else,
    a_digest_that_waits_for_a_moderator_is_reported,
    a_bad_token_is_no_empty_thread,
    a_member_who_takes_no_messages_is_reported,
    a_post_that_is_too_soon_waits_and_a_long_one_is_split,
);

impl Table {
    /// With no wait for what was put off.
    #[track_caller]
    fn retry(&self) {
        self.post.ok("outbox retry");
        self.run();
    }
}

fn a_post_whose_answer_was_lost_is_not_made_again(software: Software) {
    let table = Table::playing(software);
    table.post.ok("game resolve friday");
    table.world().lost_answers = 3;
    says(&table.post.fails("run --once"), "504");
    table.retry();
    let world = table.world();
    let texts: Vec<_> = world.posts.iter().map(|post| &post.text).collect();
    assert_eq!(BTreeSet::from_iter(&texts).len(), texts.len());
    assert_eq!(world.published().len(), 1);
    says(&world.told(BLUE).concat(), "No orders came from you");
    assert_eq!(table.post.json("outbox --json"), json!([]));
}

fn an_unreadable_forum_holds_only_its_own_games(software: Software) {
    let table = Table::playing(software);
    let post = &table.post;
    post.start_game("monday", "neo-city", &["ann", "bob"]);
    post.ok("game deadline monday +0s");
    table.say(RED, "hire thugs");
    table.pass_deadline();
    table.world().down = true;
    says(&post.fails("run --once"), "502");
    says(&post.fails("status"), "forum: The forum answered 502");
    says(&post.fails("game resolve friday"), "the step was not run");
    assert_eq!((table.step(), &post.json("game show monday --json")["step"]), (json!(1), &json!(2)));
    post.ok("game resolve monday");

    table.world().down = false;
    table.world().threads.clear();
    says(&post.fails("run --once"), "The thread of friday");
    assert_eq!(table.step(), 1);
    table.world().threads.insert(THREAD);
    table.retry();
    says(&table.world().told(RED).concat(), "You gained 1 Thug");
}

fn a_locked_thread_blocks_nothing_else(software: Software) {
    let table = Table::playing(software);
    let post = &table.post;
    table.world().locked = true;
    table.world().refuses_uploads = true;
    says(&post.fails("doctor"), "may not reply");
    table.pass_deadline();
    says(&post.fails("run --once"), "The forum refused");
    says(&post.fails("status"), "posting: The forum refused");
    says(&table.world().told(RED).concat(), "No orders came from you");
    post.next("green", "sheet");
    table.world().locked = false;
    table.retry();
    let published = table.world().published();
    assert!(published.len() == 1 && !published[0].contains("!["), "{published:?}");
    says(&post.ok("doctor"), "accepts the token of turnpost");
}

fn a_digest_that_waits_for_a_moderator_is_reported(software: Software) {
    let table = Table::playing(software);
    table.world().moderated = true;
    table.post.ok("game resolve friday");
    table.post.next_saying("gm", "A digest in thread 7");
    assert_eq!(table.post.json("outbox --json"), json!([]));
}

fn a_bad_token_is_no_empty_thread(software: Software) {
    let table = Table::playing(software);
    table.pass_deadline();
    table.configure("revoked-token", "");
    for command in ["run --once", "doctor", "status", "forum link friday 7"] {
        let error = table.post.fails(command);
        says(&error, "does not accept the token");
        assert!(!error.contains("revoked-token"));
    }
    assert_eq!(table.step(), 1);
}

fn a_member_who_takes_no_messages_is_reported(software: Software) {
    let table = Table::forming(software, "neo-city");
    table.post.ok("player add friday grey forum:Nobody");
    table.world().refuses_messages.insert(RED);
    table.start();
    table.post.next_saying("gm", "no member called nobody");
    table.post.next_saying("gm", "forum:red");
    says(&table.post.fails("doctor"), "no member for forum:nobody");
    assert!(table.world().told(RED).is_empty() && !table.world().told(BLUE).is_empty());
    table.world().refuses_messages.clear();
    table.retry();
    says(&table.world().told(RED).concat(), "in the game's thread");
}

fn a_post_that_is_too_soon_waits_and_a_long_one_is_split(software: Software) {
    let table = Table::playing(software);
    table.configure(TOKEN, "longest_post = 400");
    table.post.ok("game resolve friday");
    table.world().hasty_posts = 1;
    table.world().hasty_reads = 1;
    table.run();
    table.retry();
    let parts = table.world().published();
    assert!(parts.len() > 1);
    for (number, part) in (1..).zip(&parts) {
        says(part, &format!("Part {number} of {}", parts.len()));
        assert!(part.encode_utf16().count() <= 400, "{part}");
    }
}

#[test]
fn a_long_outage_is_told_to_the_gm_and_extends_the_deadline() {
    let table = Table::playing(Software::NodeBb);
    table.configure(TOKEN, "[limits]\noutage = '1s'");
    table.post.start_daemon();
    table.world().down = true;
    table.pass_deadline();
    table.post.next_saying("gm", "the forum cannot be read");
    next_second();
    next_second();
    table.world().down = false;
    table.post.next_saying("gm", "Deadline extended");
    table.post.next_saying("gm", "the forum can be read");
    assert_eq!(table.step(), 1);
}

#[test]
fn a_discourse_account_that_may_send_no_messages_fails_doctor_and_loses_nothing() {
    let table = Table::forming(Software::Discourse, "neo-city");
    table.world().is_untrusted = true;
    says(&table.post.fails("doctor"), "trust level");
    table.say(RED, "join friday (padding for the forum)");
    says(&table.post.fails("run --once"), "no private messages");
    assert!(!table.post.ok("outbox").contains("failed"));
    table.world().is_untrusted = false;
    table.retry();
    says(&table.post.ok("player list friday"), "forum:red");
    assert!(!table.world().told(RED).is_empty());
}

#[test]
fn on_discourse_a_welcome_says_how_to_pad_and_padding_is_ignored() {
    let table = Table::playing(Software::Discourse);
    says(&table.world().told(RED).concat(), "refuses a very short post");
    table.whisper(RED, "hire thugs (padding for the forum)");
    table.run();
    assert_eq!(table.post.orders("red"), json!(["hire thugs"]));
}

#[test]
fn a_delay_in_another_language_fails_no_message() {
    let table = Table::playing(Software::NodeBb);
    table.world().speaks_german = true;
    table.world().hasty_posts = 1;
    table.whisper(RED, "hire thugs");
    table.run();
    assert_eq!(table.post.json("outbox --json")[0]["status"], "queued");
    table.retry();
    says(table.world().told(RED).last().unwrap(), "hire thugs");
}
