//! What a player is told of their orders, and what is then on file.

use chrono::{TimeDelta, Utc};
use serde_json::json;

use crate::support::{Draft, Installation};

#[test]
fn good_lines_are_kept_beside_bad_ones_and_nothing_is_guessed() {
    let (post, welcome) = Installation::with_welcome();
    let receipt = post.ask(welcome.reply("Hello all,\n\n1. Launder.\n2. influence Rigga"));
    assert_eq!(receipt.kind(), "receipt");
    assert_eq!(receipt.subject, "[friday] Problem: 1 line not accepted, 1 order on file for Turn 1");
    receipt.says("No district 'Rigga'. Did you mean Riga?").says("Hello all,").says("Deadline:");
    assert_eq!(post.orders("red"), json!(["launder"]));
}

#[test]
fn a_later_message_replaces_and_says_what_it_dropped() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("launder\ninfluence Ashby"));
    post.ask(welcome.reply("influence Nowhere")).says("Your earlier orders still stand");
    post.ask(welcome.reply("Thanks!")).says("No orders found");
    assert_eq!(post.orders("red"), json!(["launder", "influence Ashby"]));
    let receipt = post.ask(welcome.reply("launder"));
    assert!(receipt.subject.contains("1 earlier order dropped"), "{}", receipt.subject);
    receipt.says("influence Ashby");
    assert_eq!(post.orders("red"), json!(["launder"]));
}

#[test]
fn check_files_nothing_add_appends_and_cancel_clears() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("launder"));
    post.ask(welcome.reply("check\ninfluence Ashby")).says("not filed").says("would be dropped");
    assert_eq!(post.orders("red"), json!(["launder"]));
    post.ask(welcome.reply("Add:\ninfluence Ashby"));
    assert_eq!(post.orders("red"), json!(["launder", "influence Ashby"]));
    post.ask(welcome.reply("cancel")).says("cancelled");
    assert_eq!(post.orders("red"), json!(null));
}

#[test]
fn of_two_mails_that_overtook_each_other_the_later_written_wins() {
    let (post, welcome) = Installation::with_welcome();
    // A Date in the future counts as its arrival, so it cannot lock later mail out.
    post.ask(Draft { written: Utc::now() + TimeDelta::days(9), ..welcome.reply("launder") });
    let earlier = Draft { written: Utc::now() - TimeDelta::minutes(5), ..welcome.reply("influence Ashby") };
    post.ask(earlier).says("your later message stands");
    assert_eq!(post.orders("red"), json!(["launder"]));
    post.ask(welcome.reply("influence Ashby"));
    assert_eq!(post.orders("red"), json!(["influence Ashby"]));
}

#[test]
fn orders_that_just_missed_their_turn_wait_for_confirm() {
    let (post, welcome) = Installation::with_welcome();
    post.ok("game resolve friday");
    let ask = post.ask(welcome.reply("launder"));
    ask.says("Too late for Turn 1. Reply confirm to use them in Turn 2");
    assert_eq!((ask.kind(), post.orders("red")), ("confirm".into(), json!(null)));
    post.ask(ask.reply("Confirm."));
    assert_eq!(post.orders("red"), json!(["launder"]));
}

#[test]
fn a_person_in_two_games_is_routed_by_key_line_or_subject_or_else_asked() {
    let (post, welcome) = Installation::with_welcome();
    post.start_game("monday", "neo-city", &["red", "blue"]);
    post.ask(welcome.reply("launder"));
    assert_eq!(post.orders("red"), json!(["launder"]));
    post.ask(Draft::new("red", "launder")).says("which game").says("game monday");
    let by_line = post.ask(Draft::new("red", "Game: Monday\nlaunder"));
    let by_subject = post.ask(Draft { subject: "my monday orders".into(), ..Draft::new("red", "launder") });
    assert_eq!([by_line.header("X-Turnpost-Game"), by_subject.header("X-Turnpost-Game")], ["monday", "monday"]);
}

#[test]
fn the_log_shows_each_message_with_its_receipt() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("launder please"));
    post.ask(post.next("blue", "welcome").reply("launder"));
    let log = post.ok("game log friday --seat blue");
    assert!(
        log.contains("> launder") && log.contains("| [friday] OK: 1 order on file") && !log.contains("please"),
        "{log}"
    );
}

#[test]
fn orders_are_filed_whatever_stands_beside_them() {
    let (post, welcome) = Installation::with_welcome();
    post.ok("game new monday --rules neo-city");
    for beside in ["join monday", "GM,", "Press on!", "say hi to the others"] {
        post.ask(welcome.reply("cancel"));
        post.ask(welcome.reply(&format!("{beside}\nlaunder")));
        assert_eq!(post.orders("red"), json!(["launder"]), "{beside}");
    }
}

#[test]
fn an_afterthought_adds_and_so_does_an_order_that_takes_no_action() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("I'd like to influence Ashby, please."));
    post.ask(welcome.reply("Oh and also: launder"));
    post.ask(welcome.reply("make a deal with blue"));
    post.ask(welcome.reply("Hi Sam,\n\nHire some thugs too"));
    assert_eq!(post.orders("red"), json!(["influence Ashby", "launder", "deal blue", "hire thugs"]));
    post.ask(welcome.reply("What did I send?")).says("deal blue");
    post.ask(welcome.reply("launder\nAlso hire thugs"));
    assert_eq!(post.orders("red"), json!(["launder", "hire thugs"]));
    post.ask(welcome.reply("Nothing this turn, thanks")).says("You pass");
}

#[test]
fn last_turns_orders_can_be_sent_again_and_yes_files_the_likeliest() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("Same as last turn")).says("none to repeat");
    let receipt = post.ask(welcome.reply("hire 2 thugs"));
    receipt.says("takes no number");
    post.ask(receipt.reply("yes"));
    assert_eq!(post.orders("red"), json!(["hire thugs", "hire thugs"]));
    post.ok("game resolve friday");
    let status = post.ask(welcome.reply("status"));
    post.ask(status.reply("Same as last turn, plus launder"));
    assert_eq!(post.orders("red"), json!(["hire thugs", "hire thugs", "launder"]));
}
