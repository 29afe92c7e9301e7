//! The GM's desk, by command line and by mail.

use serde_json::{Value, json};

use crate::support::{Draft, Installation};

fn show(post: &Installation) -> Value {
    post.json("game show friday --json")
}

/// The seed that a digest reveals.
fn seed(digest: &str) -> &str {
    let (_, rolls) = digest.split_once("Seed for").unwrap();
    rolls.split(|c: char| !c.is_ascii_hexdigit()).find(|word| word.len() == 64).unwrap()
}

/// The dice that a digest lists for a seat's orders.
fn dice_of(post: &Installation, seat: &str) -> Vec<String> {
    let digest = post.ok("game report friday").split_whitespace().collect::<Vec<_>>().join(" ");
    digest
        .match_indices(&format!("{seat}."))
        .map(|(at, _)| digest[at..].split('(').next().unwrap().into())
        .filter(|die: &String| die.contains(" = ") && die.len() < 20)
        .collect()
}

#[test]
fn orders_filed_for_a_seat_are_told_to_it_and_checked_again_when_a_fact_is_set() {
    let (post, _) = Installation::with_welcome();
    assert!(post.feed("orders set friday red", "\u{feff}Claim Ashby\r\n").stdout.contains("1 order on file"));
    post.next("red", "receipt").says("The GM has filed orders for you");
    assert!(post.fails("game set friday seats.red.fnuds 0").contains("Did you mean funds?"));
    assert!(post.ok("game set friday seats.red.funds 0").contains("claim Ashby"));
    assert_eq!(post.orders("red"), json!(null));
    post.ok("game story friday 'It rained all week.'");
    post.ok("game resolve friday");
    post.next("blue", "digest")
        .says("filed orders for red")
        .says("changed red's funds from")
        .says("It rained all week.");
    assert!(post.mail("red").iter().any(|mail| mail.subject.contains("1 order dropped")));
    post.ok("game verify friday");
}

#[test]
fn a_command_for_another_step_does_nothing() {
    let (post, _) = Installation::with_welcome();
    let notice = post.next("gm", "notice");
    post.ok("game resolve friday --step 1");
    assert!(post.fails("game resolve friday --step 1").contains("step 2"));
    post.ask(notice.reply("resolve 1")).says("meant for step 1");
    let asked = post.ask(notice.reply("resolve"));
    asked.says("resolve 2");
    assert_eq!(show(&post)["step"], 2);
    post.ask(asked.reply("orders 2 red\nlaunder\nend\nset 2 seats.blue.funds 40\ndeadline 2 +30d\npause\nfrobnicate"))
        .says("> frobnicate");
    let game = show(&post);
    assert_eq!((&game["status"], &game["orders"]["red"]), (&json!("paused"), &json!(["launder"])));
    assert_eq!(game["facts"]["seats"]["blue"]["funds"], 40);
}

#[test]
fn the_gms_mail_needs_proof_and_a_players_gives_no_directive() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("pause 1\nresolve 1"));
    let ask = post.ask(Draft::new("gm", "pause 1"));
    assert_eq!(show(&post)["status"], "running");
    post.ask(ask.reply("confirm"));
    assert_eq!((&show(&post)["status"], &show(&post)["step"]), (&json!("paused"), &json!(1)));
    post.ok("game cogm friday ann@example.org");
    post.ask(post.next("ann", "notice").reply("resume 1\nannounce\nPause\nfor thought."));
    assert_eq!(show(&post)["status"], "running");
    post.mail("red").last().unwrap().says("for thought.");
}

#[test]
fn a_preview_changes_nothing_and_hides_the_real_dice() {
    let (post, _) = Installation::with_welcome();
    post.feed("orders set friday red", "influence Ashby");
    let (before, preview) = (show(&post), post.ok("game preview friday"));
    assert_eq!(show(&post), before);
    assert!(preview.contains("throwaway") && post.ok("game log friday").contains("Previewed Turn 1"));
    post.ok("game resolve friday");
    let digest = post.ok("game report friday");
    assert!(!preview.contains(seed(&digest)));
}

#[test]
fn review_holds_the_mail_until_the_gm_approves() {
    let (post, welcome) = Installation::with_welcome();
    post.ok("game policy friday review=on");
    post.ok("game resolve friday");
    post.ask(welcome.reply("launder")).says("Turn 1 is closed");
    assert!(post.mail("red").iter().all(|mail| mail.kind() != "sheet"));
    post.ask(post.mail("gm").last().unwrap().says("approve 1").reply("approve 1"));
    post.next("red", "sheet").says("No orders came from you");
    post.next("red", "confirm").says("Too late for Turn 1");
}

#[test]
fn a_correction_keeps_the_dice_of_what_stays_and_the_orders_for_the_next_step() {
    let (post, _) = Installation::with_welcome();
    post.feed("orders set friday red", "launder\ninfluence Ashby");
    post.feed("orders set friday blue", "tip-off red");
    post.ok("game resolve friday");
    let dice = (dice_of(&post, "red"), dice_of(&post, "blue"));
    assert_eq!((dice.0.len(), dice.1.len()), (1, 1));
    post.ask(post.next("green", "sheet").reply("launder"));
    post.ok("game undo friday --reason 'Red never laundered.'");
    assert_eq!((&show(&post)["status"], post.orders("red")), (&json!("paused"), json!(["launder", "influence Ashby"])));
    assert!(post.fails("game resume friday").contains("reopen"));
    post.feed("orders set friday red", "influence Ashby");
    post.ok("game resolve friday");
    assert_eq!((dice_of(&post, "red"), dice_of(&post, "blue")), dice);
    post.next("green", "sheet")
        .says("Correction")
        .says("Red never laundered.")
        .says("Red's funds: now")
        .says("Deadline");
    assert_eq!((&show(&post)["status"], post.orders("green")), (&json!("running"), json!(["launder"])));
    post.ok("game verify friday");
}

#[test]
fn an_undo_withdraws_unsent_mail_and_reopening_takes_a_new_seed() {
    let (post, welcome) = Installation::with_welcome();
    post.ok("game resolve friday");
    let seen = post.ok("game report friday");
    post.ok("game undo friday");
    post.ask(welcome.reply("launder"));
    assert_eq!(post.orders("red"), json!(null));
    assert!(post.mail("red").iter().all(|mail| !["sheet", "digest"].contains(&&*mail.kind())));
    post.ok("game reopen friday");
    post.next("red", "receipt").says("1 order on file for Turn 1");
    post.ok("game resolve friday");
    assert_ne!(seed(&post.ok("game report friday")), seed(&seen));
}

#[test]
fn a_blind_gm_is_shown_no_orders() {
    let post = Installation::new();
    post.ok("game new friday --rules neo-city --policy blind=on");
    post.ok("player add friday red red@example.org");
    post.ok("player add friday blue gm@example.org");
    post.ok("game start friday");
    post.ask(post.next("red", "welcome").reply("influence Ashby"));
    let status = post.ask(post.next("gm", "welcome").reply("gm status"));
    status.says("red: orders in");
    for shown in
        [status.text, post.ok("game show friday"), post.ok("game show friday --json"), post.ok("game log friday")]
    {
        assert!(!shown.contains("influence Ashby"), "{shown}");
    }
    for command in ["preview friday", "export friday", "report friday --seat red"] {
        assert!(post.fails(&format!("game {command}")).contains("blind"));
    }
}

#[test]
fn a_removal_that_ends_the_game_sends_the_last_digest_and_can_be_undone() {
    let post = Installation::new();
    post.start_game("friday", "neo-city", &["red", "blue"]);
    post.ok("game resolve friday");
    post.ok("player remove friday blue");
    while show(&post)["status"] != "over" {
        post.ok("game resolve friday");
    }
    assert!(post.ok("game report friday").contains("Victory for red"));
    post.ok("game undo friday");
    post.ok("game resolve friday");
    post.ok("game verify friday");
}

#[test]
fn an_exported_game_arrives_whole_and_paused_and_a_forged_one_fails_to_verify() {
    let (post, _) = Installation::with_welcome();
    post.feed("orders set friday red", "influence Ashby");
    post.ok("game resolve friday");
    let (sheet, export, other) = (post.next("red", "sheet"), post.ok("game export friday"), Installation::new());
    other.write("friday.json", &export);
    other.ok("game import friday.json");
    assert!(other.fails("game import friday.json").contains("already"));
    assert_eq!((&show(&other)["status"], &show(&other)["facts"]), (&json!("paused"), &show(&post)["facts"]));
    assert_eq!(other.ok("game report friday --format html"), post.ok("game report friday --format html"));
    assert_eq!(other.ask(sheet.reply("launder")).kind(), "receipt");
    other.ok("game verify friday");
    other.write("forged.json", export.replace("influence Ashby", "launder"));
    other.ok("game import forged.json --as forged");
    assert!(other.run("game verify forged").stdout.contains("step 1 (Turn 1): FAILED"));
    other.write("short.json", &export[..export.len() / 2]);
    assert!(other.fails("game import short.json").contains("not a whole file"));
}

#[test]
fn a_backup_made_while_the_daemon_runs_restores_the_game() {
    let (post, welcome) = Installation::with_welcome();
    post.start_daemon();
    post.ask(welcome.reply("launder"));
    post.ok("backup copy.db");
    let restored = Installation::new();
    restored.write("state/turnpost.db", std::fs::read(post.path("copy.db")).unwrap());
    restored.ok("game resume friday");
    assert_eq!(show(&restored)["orders"], show(&post)["orders"]);
    restored.ok("game resolve friday");
    restored.next("red", "sheet").says("launder");
}

#[test]
fn the_snippet_in_the_docs_recomputes_the_dice_of_a_digest() {
    let (post, welcome) = Installation::with_welcome();
    post.feed("orders set friday red", "influence Ashby");
    post.ok("game resolve friday");
    let digest = post.ok("game report friday");
    let seed = seed(&digest);
    let snippet = include_str!("../../docs/dice.md").split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    let output = std::process::Command::new("python3").args(["-c", snippet, seed, "red.1", "6"]).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let [_, hash, _, face] = printed.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{printed}") };
    welcome.says(hash);
    assert_eq!(dice_of(&post, "red"), [format!("red.1 = {face} ")]);
}

#[test]
fn an_undone_step_counts_no_miss_and_its_reason_names_no_address() {
    let (post, _) = Installation::with_welcome();
    post.ok("game resolve friday");
    post.ok("game undo friday --reason 'Mail from red@example.org was stuck.'");
    post.ok("game resolve friday");
    assert!(!post.ok("game report friday").contains('@'));
    post.ok("game undo friday");
    post.ok("game reopen friday");
    post.ok("game resolve friday");
    post.ok("run --once");
    assert!(post.mail("gm").iter().all(|mail| !mail.subject.contains("missed")));
}

#[test]
fn a_replaced_player_is_sent_no_sheet_that_was_still_waiting() {
    let (post, _) = Installation::with_welcome();
    post.ok("game resolve friday");
    post.ok("player replace friday red ann@example.org");
    post.ok("run --once");
    post.mail("red").last().unwrap().says("someone else");
    assert!(post.mail("red").iter().all(|mail| mail.kind() != "sheet"));
}
