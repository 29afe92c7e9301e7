//! Nobody moves for another, or makes the daemon send spam.

use serde_json::json;

use crate::support::{Draft, Installation, address};

const PASS: &str = "mx.example.org; dmarc=pass header.from=example.org";
const FAIL: &str = "mx.example.org; dmarc=fail header.from=example.org";

#[test]
fn with_no_proof_orders_are_held_and_a_reply_confirms_that_one_message() {
    let (post, welcome) = Installation::with_welcome();
    let own = post.ask(Draft::new("red", "launder").header("Reply-To", "thief@example.org"));
    post.ask(Draft::new("red", "influence Ashby"));
    own.says("Not filed yet").says("launder");
    post.ask(Draft::new("red", "confirm"));
    post.ask(welcome.reply("confirm")).says("Nothing was confirmed");
    assert_eq!((post.orders("red"), post.json("inbox --json")[0]["status"].clone()), (json!(null), json!("held")));
    post.ask(own.reply("confirm"));
    assert_eq!(post.orders("red"), json!(["launder"]));
    post.ask(own.reply("confirm")).says("Nothing was confirmed");
    assert!(post.mail("thief").is_empty());
}

#[test]
fn the_sheet_says_that_held_orders_were_never_confirmed() {
    let (post, _) = Installation::with_welcome();
    let ask = post.ask(Draft::new("red", "launder"));
    post.ok("game resolve friday");
    post.next("red", "sheet").says("never confirmed");
    post.ask(ask.reply("confirm")).says("Too late for Turn 1");
    assert_eq!(post.orders("red"), json!(null));
}

#[test]
fn a_password_proves_a_fresh_mail_and_is_never_shown_or_kept() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(Draft::new("red", "password sesame-forged\nlaunder")).says("was not accepted");
    post.ask(welcome.reply("password sesame-true")).says("Your password is set");
    assert_eq!(post.ask(Draft::new("red", "password sesame-forged\nlaunder")).kind(), "confirm");
    post.ask(Draft::new("red", "influence Ashby\npress blue\nHello.\nPassword: sesame-true"));
    assert_eq!(post.orders("red"), json!(["influence Ashby"]));
    post.next("blue", "press").says("Hello.");
    let mails = [post.mail("red"), post.mail("blue")].concat();
    assert!(mails.iter().all(|mail| !mail.text.contains("sesame")));
    assert!(!String::from_utf8_lossy(&std::fs::read(post.path("state/turnpost.db")).unwrap()).contains("sesame"));
}

#[test]
fn only_the_named_servers_verdict_counts_and_a_failure_outweighs_a_key() {
    let (post, welcome) = Installation::with_welcome();
    let signed = |verdict| Draft::new("red", "launder").header("Authentication-Results", verdict);
    assert_eq!(post.ask(signed(PASS)).kind(), "confirm");
    post.configure("trusted_server = 'mx.example.org'");
    assert_eq!(post.ask(Draft { to: address("blue"), ..signed(PASS) }).kind(), "confirm");
    assert_eq!(post.ask(welcome.reply("launder").header("Authentication-Results", FAIL)).kind(), "confirm");
    assert_eq!(post.orders("red"), json!(null));
    assert_eq!(post.ask(signed(PASS)).kind(), "receipt");
}

#[test]
fn a_key_from_another_address_is_held_until_the_seats_own_confirms() {
    let (post, welcome) = Installation::with_welcome();
    post.send(&Draft { from: address("phone"), ..welcome.reply("launder") });
    let ask = post.next("red", "confirm");
    post.send(&Draft { from: address("phone"), ..ask.reply("confirm") });
    assert_eq!(post.orders("red"), json!(null));
    post.ask(ask.reply("confirm"));
    assert_eq!(post.orders("red"), json!(["launder"]));
    assert!(post.mail("phone").is_empty());
    post.ask(welcome.reply("address add phone@example.org"));
    post.ask(Draft { from: address("phone"), ..welcome.reply("influence Ashby") });
    assert_eq!(post.orders("red"), json!(["influence Ashby"]));
}

#[test]
fn an_ally_with_a_forwarded_sheet_acts_for_nobody_else_and_spends_its_key() {
    let (post, welcome) = Installation::with_welcome();
    assert_eq!(post.ask(Draft { from: address("blue"), ..welcome.reply("launder") }).kind(), "confirm");
    assert!(post.mail("red").iter().all(|mail| mail.kind() != "confirm"));
    assert_eq!(post.ask(welcome.reply("launder")).kind(), "confirm");
    assert_eq!((post.orders("red"), post.orders("blue")), (json!(null), json!(null)));
}

#[test]
fn a_key_that_others_were_sent_works_no_more() {
    let (post, welcome) = Installation::with_welcome();
    let receipt = post.ask(welcome.reply("launder").header("Cc", "blue@example.org"));
    assert_eq!(post.ask(welcome.reply("influence Ashby")).kind(), "confirm");
    assert_eq!(post.orders("red"), json!(["launder"]));
    assert_eq!(post.ask(receipt.reply("influence Ashby")).kind(), "receipt");
}

#[test]
fn robots_are_never_answered_and_one_with_no_telling_headers_cannot_loop() {
    let (post, welcome) = Installation::with_welcome();
    let before = post.mail("red").len();
    post.send(&welcome.reply("launder").header("Auto-Submitted", "auto-replied"));
    (0..8).for_each(|_| post.send(&welcome.reply("I am out of the office.")));
    post.ok("run --once");
    assert_eq!((post.mail("red").len() - before, post.orders("red")), (5, json!(null)));
    assert_eq!(post.ask(welcome.reply("launder")).kind(), "receipt");
}

#[test]
fn a_player_over_the_cap_still_has_their_orders_filed() {
    let (post, welcome) = Installation::with_welcome();
    post.configure("[limits]\nreplies_per_hour = 1");
    post.ask(welcome.reply("launder")).says("the next may not come");
    let unanswered = welcome.reply("influence Ashby");
    post.send(&unanswered);
    post.ok("run --once");
    assert!(!post.mail("red").iter().any(|mail| mail.answers(&unanswered)));
    assert_eq!(post.orders("red"), json!(["influence Ashby"]));
}

#[test]
fn a_stranger_is_answered_only_for_a_command_and_never_quoted() {
    let (post, _) = Installation::with_welcome();
    post.send(&Draft::new("stranger", "launder"));
    for text in ["help\nCheap pills", "join pills", "join friday as pills name=pills", "rules friday"] {
        let answer = post.ask(Draft { subject: "Cheap pills".into(), ..Draft::new("stranger", text) });
        assert!(!answer.raw.contains("pills"), "{}", answer.text);
    }
    (0..3).for_each(|_| post.send(&Draft::new("stranger", "help")));
    post.ok("run --once");
    assert_eq!(post.mail("stranger").len(), 5);
}

#[test]
fn the_gm_is_told_once_of_a_bounce() {
    let (post, _) = Installation::with_welcome();
    for number in 0..2 {
        let bounce = format!(
            "From: MAILER-DAEMON@example.org\nTo: turns@example.org\nMessage-ID: <{number}@example.org>\n\
             X-Failed-Recipients: red@example.org\nSubject: Mail delivery failed\n\nNo such user.\n"
        );
        assert_eq!(post.feed("deliver", bounce).code, 0);
    }
    post.ok("run --once");
    assert_eq!(post.mail("gm").iter().filter(|mail| mail.subject.contains("Mail to red bounces")).count(), 1);
}

#[test]
fn sheets_move_only_to_an_address_that_has_answered() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("address add new@example.org\naddress remove red@example.org")).says("not done");
    let status = post.ask(Draft::new("new", "status"));
    post.ask(status.reply("address remove red@example.org")).says("Your sheets go to new@example.org");
}

#[test]
fn a_password_in_an_attached_file_sets_none() {
    let (post, welcome) = Installation::with_welcome();
    let receipt =
        post.ask(welcome.reply("press blue\nThe door's riddle is attached.").attach("door.txt", "Password: mellon"));
    assert!(!receipt.has("password is set"), "{}", receipt.text);
    assert_eq!(post.ask(Draft::new("red", "password mellon\nlaunder")).kind(), "confirm");
}
