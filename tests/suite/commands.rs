//! What players write beside orders: questions, press, sign-ups and resignations.

use serde_json::json;

use crate::support::{Draft, Installation};

#[test]
fn questions_are_answered_to_the_registered_address_with_no_proof() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("launder"));
    post.ask(Draft::new("red", "status")).says("launder");
    post.ask(Draft { subject: "help".into(), ..Draft::new("red", "") }).says("press SEAT").says("claim DISTRICT");
    let rules = post.ask(Draft::new("red", "rules"));
    assert!(!rules.says("The rules of Neo-City").says("Who sees what").has("for the GM"));
    post.ok("game resolve friday");
    let sheet = post.next("red", "sheet");
    assert_eq!(post.ask(Draft::new("red", "report 1")).text, sheet.text);
    post.ask(sheet.reply("report 7")).says("no such report");
}

#[test]
fn press_shows_no_address_and_its_text_is_never_orders() {
    let (post, welcome) = Installation::with_welcome();
    let text = "launder\n\npress Blue\nLet us both\ninfluence Ashby\n\nsay\nWrite to red@example.org <b>now</b>\n\ngm\nA question.";
    let receipt = post.ask(welcome.reply(text));
    assert_eq!(post.orders("red"), json!(["launder"]));
    let press = post.next("blue", "press");
    press.says("Press from red").says("influence Ashby");
    assert!(!press.raw.contains("red@") && !receipt.raw.contains("blue@") && !press.text.contains("launder"));
    post.mail("gm").last().unwrap().says("A question.");
    post.ok("game resolve friday");
    post.next("green", "digest").says("Write to (an address) <b>now</b>");
}

#[test]
fn the_gm_decides_on_press_and_on_anonymous_press() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("press blue anonymously\nBoo.")).says("was not sent");
    post.ask(welcome.reply("press bleu\nlaunder")).says("Did you mean blue?");
    post.ok("game policy friday anonymous=on say=off");
    post.ask(welcome.reply("press blue anonymously\nBoo.\nsay\nHear me.")).says("turned off");
    assert!(!post.next("blue", "press").text.contains("red "));
    assert_eq!(
        (post.mail("blue").iter().filter(|mail| mail.kind() == "press").count(), post.orders("red")),
        (1, json!(null))
    );
}

#[test]
fn people_join_by_options_or_creation_sheet_and_a_full_game_starts_itself() {
    let post = Installation::new();
    post.ok("game new friday --rules neo-city --policy seats=2 --policy autostart=on");
    post.ask(Draft::new("forged", "join friday"));
    let sheet = "join friday\n\nName: The Red Hand\nType: Post-War Military Contractors\nStarting D-t: Alma District\nColor: Green";
    post.join("ann", sheet).says("You have the seat green");
    let refused = post.join("bo", "join friday home=Alma");
    refused.says("You have not joined");
    post.ask(refused.reply("join friday as bo type=syndicate home=Riga")).says("You have the seat bo");
    post.next("ann", "welcome").says("The Red Hand");
    let facts = &post.json("game show friday --json")["facts"];
    assert_eq!(
        (&facts["seats"]["green"]["type"], &facts["districts"]["Riga"]["owner"]),
        (&json!("pwmc"), &json!("bo"))
    );
}

#[test]
fn a_game_by_approval_asks_the_gm() {
    let post = Installation::new();
    post.ok("game new friday --rules neo-city --policy join=approval");
    post.join("ann", "join friday").says("with the GM");
    assert_eq!(post.json("player list friday --json")[0]["status"], "applying");
    post.ask(post.next("gm", "notice").reply("accept ann@example.org"));
    post.next("ann", "notice").says("You have a seat");
}

#[test]
fn a_resigned_seat_goes_to_whoever_waits_with_its_past_sheets() {
    let (post, welcome) = Installation::with_welcome();
    post.join("ann", "join friday").says("waiting list");
    post.ask(welcome.reply("password sesame\nlaunder"));
    post.ok("game resolve friday");
    let sheet = post.next("red", "sheet");
    let ask = post.ask(sheet.reply("resign"));
    assert_eq!(post.json("player list friday --json")[0]["status"], "playing");
    post.send(&ask.reply("confirm"));
    post.ask(post.next("ann", "confirm").reply("confirm")).says("The seat is yours");
    assert_eq!(post.next("ann", "sheet").text, sheet.text);
    post.send(&sheet.reply("password sesame\nlaunder"));
    assert_eq!(post.ask(Draft::new("ann", "password sesame\nlaunder")).kind(), "confirm");
    assert_eq!(post.orders("red"), json!(null));
    post.ask(post.next("ann", "welcome").reply("launder"));
    assert_eq!(post.orders("red"), json!(["launder"]));
}

#[test]
fn spectators_and_lists_get_the_digest_alone_and_can_leave() {
    let (post, _) = Installation::with_welcome();
    post.join("ann", "subscribe friday");
    post.ok("game policy friday lists=club@example.org");
    post.ok("game resolve friday");
    let digest = post.next("ann", "digest");
    assert!(digest.header("List-Unsubscribe").contains("unsubscribe%20friday"));
    assert!(!post.next("club", "digest").raw.contains("tp-") && !digest.text.contains('@'));
    post.send(&Draft {
        subject: "unsubscribe friday".into(),
        ..Draft::new("ann", "").header("Auto-Submitted", "auto-replied")
    });
    post.ok("game resolve friday");
    post.next("club", "digest");
    assert_eq!(post.mail("ann").last().unwrap().file, digest.file);
}
