//! Standing orders, orders sent ahead, and deadlines.

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::json;

use crate::support::Installation;

fn deadline(post: &Installation) -> DateTime<Utc> {
    post.json("game show friday --json")["deadline"].as_str().unwrap().parse().unwrap()
}

#[test]
fn standing_orders_run_only_when_a_seat_sends_nothing_and_can_be_cancelled() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("every turn: hire thugs\ntip-off blue every turn\nEach turn: claim Nowhere"))
        .says("Problem")
        .says("hire thugs");
    assert_eq!(post.orders("red"), json!(null));
    post.ok("game resolve friday");
    let sheet = post.next("red", "sheet");
    assert!(
        !sheet.says("your standing orders ran: hire thugs").says("which run if you send nothing").has("No orders came")
    );
    post.ask(sheet.reply("launder"));
    post.ok("game resolve friday");
    let sheet = post.next("red", "sheet");
    assert!(!sheet.has("standing orders ran"));
    post.ok("game set friday seats.red.funds 0");
    post.ok("game resolve friday");
    let sheet = post.next("red", "sheet");
    post.ask(sheet.says("could not run: tip-off blue").reply("cancel standing orders")).says("no standing orders");
    post.ok("game verify friday");
}

#[test]
fn orders_sent_ahead_are_filed_when_their_turn_opens() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("Turn 1: launder\nturn 2: hire thugs\n\nOrders for turn 3:\ninfluence Ashby\nlaunder"));
    assert_eq!(post.orders("red"), json!(["launder"]));
    post.ok("game resolve friday");
    let sheet = post.next("red", "sheet");
    sheet.says("for Turn 2 is now on file").says("Sent ahead for Turn 3: influence Ashby; launder");
    assert_eq!(post.orders("red"), json!(["hire thugs"]));
    post.ask(sheet.reply("cancel turn 3"));
    assert_eq!(post.orders("red"), json!(["hire thugs"]));
    post.ok("game resolve friday");
    assert_eq!(post.orders("red"), json!(null));
}

#[test]
fn extend_adds_to_a_deadline_and_a_shorter_one_asks_first() {
    let (post, welcome) = Installation::with_welcome();
    post.ok("game policy friday timezone=UTC");
    let first = deadline(&post);
    post.ok("game extend friday 3d");
    assert_eq!(deadline(&post), first + TimeDelta::days(3));
    let asked = post.ask(post.next("gm", "notice").reply("deadline +2d"));
    asked.says("would shorten the turn by 3 days");
    assert_eq!(deadline(&post), first + TimeDelta::days(3));
    post.ask(asked.reply("yes")).says("3 days sooner");
    post.ask(welcome.reply("timezone America/New_York")).says("(America/New_York)");
    post.ok("game resolve friday");
    let sheet = post.next("red", "sheet");
    let calendar = sheet.says("(America/New_York)").calendar().unwrap();
    assert!(calendar.contains(&deadline(&post).format("DTSTART:%Y%m%dT%H%M%SZ").to_string()), "{calendar}");
    assert!(calendar.contains("METHOD:PUBLISH") && !calendar.contains("ATTENDEE") && !calendar.contains("ORGANIZER"));
    assert!(!post.next("blue", "sheet").has("New_York"));
}

#[test]
fn a_player_can_have_sheet_and_digest_as_one_mail() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("less mail"));
    post.ok("game story friday 'It rained all week.'");
    post.ok("game resolve friday");
    post.next("red", "sheet").says("It rained all week.");
    assert!(post.mail("red").iter().all(|mail| mail.kind() != "digest"));
    assert!(!post.next("blue", "sheet").has("It rained"));
}
