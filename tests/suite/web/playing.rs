use serde_json::json;

use super::{GAME, ORDERS, at_table};
use crate::support::browser::{Browser, serve};
use crate::support::{Draft, Installation};

#[test]
fn a_save_leaves_the_record_that_a_mail_does_and_each_door_shows_the_others_orders() {
    let (post, red) = at_table();
    let text = "launder\r\nHire Accountant\r\nclaim Chinatwn";
    red.submit(&red.get(GAME), ORDERS, &[("text", text)])
        .says("Problem: 1 line not accepted")
        .says("claim Chinatwn</textarea>");
    let welcome = post.next("blue", "welcome");
    post.ask(welcome.reply(text));
    assert_eq!(post.orders("red"), post.orders("blue"));
    let record = |seat| {
        let log = post.ok(&format!("game log friday --seat {seat}"));
        log.lines()
            .filter(|line| line.starts_with("  >") || line.contains("[friday]"))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    assert_eq!(record("red"), record("blue"));
    assert_eq!(record("red").len(), 4);
    assert!(post.mail("red").iter().all(|mail| mail.kind() != "receipt"));
    Browser::signed_in(&post, &red.host, "blue").get(GAME).says("launder\nhire Accountant</textarea>");
    post.ask(post.next("red", "welcome").reply("status")).says("hire Accountant");
}

#[test]
fn a_check_changes_nothing_and_the_box_is_all_that_stays_on_file() {
    let (post, red) = at_table();
    let log = post.ok("game log friday");
    let trial = red.submit(&red.get(GAME), "/games/friday/check", &[("text", "launder\npress blue\n<script>")]);
    trial.says("Brings 1 Fund").says("Saving also does this");
    assert_eq!(post.ok("game log friday"), log);

    let save = |text| red.submit(&red.get(GAME), ORDERS, &[("text", text)]);
    save("launder\ndeal blue");
    save("deal blue");
    assert_eq!(post.orders("red"), json!(["deal blue"]));
    save("lander").says("Problem");
    assert!(!save("web").says("only by mail").has("/sign-in/"));
    assert!(!save("<script>alert(1)</script>").has("<script>alert"));
    assert_eq!(post.orders("red"), json!(["deal blue"]));
    save("").says("1 earlier order dropped");
    assert!(post.orders("red").is_null());
}

#[test]
fn a_stale_tab_files_nothing_and_gives_its_text_back() {
    let (post, red) = at_table();
    let gm = Browser::signed_in(&post, &red.host, "gm");
    let (tab, gms_tab) = (red.get(GAME), gm.get("/games/friday/gm"));
    post.ask(post.next("red", "welcome").reply("hire thugs"));
    red.submit(&tab, ORDERS, &[("text", "launder")]).says("changed after you opened").says("launder</textarea>");
    assert_eq!(post.orders("red"), json!(["hire thugs"]));

    post.ok("game resolve friday");
    red.submit(&tab, ORDERS, &[("text", "launder")]).says("for an earlier step").says("launder</textarea>");
    gm.submit(&gms_tab, "/games/friday/gm", &[("do", "resolve")]).says("That was meant for step 1");
    assert_eq!((post.orders("red"), &post.json("game show friday --json")["step"]), (json!(null), &json!(2)));

    post.ok("game undo friday");
    red.submit(&red.get(GAME), ORDERS, &[("text", "launder")]).says("is closed, so nothing was saved");
    assert_eq!(post.orders("red"), json!(["hire thugs"]));
}

#[test]
fn a_held_mail_is_confirmed_on_the_page_and_a_resignation_is_asked_about() {
    let (post, red) = at_table();
    post.ok("game resolve friday");
    assert_eq!(post.ask(Draft::new("red", "launder")).kind(), "confirm");
    red.submit(red.get(GAME).says("waits for your yes"), "/games/friday/reply", &[("do", "yes")]);
    assert_eq!(post.orders("red"), json!(["launder"]));

    let asked = red.submit(&red.get(GAME), "/games/friday/plans", &[("do", "resign")]);
    assert!(!post.ok("player list friday").contains("resigned"));
    red.submit(&asked, "/games/friday/reply", &[("do", "yes")]).says("You have resigned");
    assert!(post.ok("player list friday").contains("resigned"));
}

#[test]
fn press_by_mail_joins_the_conversation_and_an_anonymous_writer_stays_so() {
    let (post, red) = at_table();
    post.ok("game policy friday anonymous=on");
    let write = |fields: &[_]| red.submit(&red.get(GAME), "/games/friday/press", fields);
    write(&[("to", "blue"), ("text", "A truce?\nend\nlaunder")]);
    post.ask(post.next("blue", "press").says("end").reply("Agreed, for now."));
    red.get("/games/friday/press").says("With blue").says("Agreed, for now.");
    assert!(post.orders("red").is_null());

    write(&[("to", "green"), ("anonymous", "yes"), ("text", "Beware of blue.")]);
    let page = Browser::signed_in(&post, &red.host, "green").get("/games/friday/press");
    assert!(page.has("Beware of blue.") && !page.has("With red") && !page.has("red ·"));
    write(&[("form", "new"), ("text", "For whom?")]).says("Tick whom it is for").says("For whom?</textarea>");
}

#[test]
fn forgetting_a_player_erases_their_letters_even_anonymous_ones_and_not_their_successors() {
    let (post, red) = at_table();
    post.ok("game policy friday anonymous=on");
    let write = |writer: &Browser, fields: &[_]| writer.submit(&writer.get(GAME), "/games/friday/press", fields);
    write(&red, &[("to", "green"), ("text", "Signed by the first.")]);
    write(&red, &[("to", "green"), ("anonymous", "yes"), ("text", "Unsigned by the first.")]);
    post.ok("player replace friday red alfred@example.org --yes");
    write(&Browser::signed_in(&post, &red.host, "alfred"), &[("to", "green"), ("text", "Signed by the second.")]);
    post.ok("player forget red@example.org --yes");
    let page = Browser::signed_in(&post, &red.host, "green").get("/games/friday/press");
    assert!(page.has("Signed by the second.") && !page.has("by the first."));
}

#[test]
fn passing_does_not_throw_away_what_was_typed() {
    let (post, red) = at_table();
    let page = red.submit(&red.get(GAME), "/games/friday/orders", &[("do", "pass"), ("text", "launder")]);
    page.says("empty the box to pass").says("launder</textarea>");
    assert!(post.orders("red").is_null());
}

#[test]
fn a_players_games_come_most_urgent_first() {
    let (post, red) = at_table();
    for (game, deadline) in [("soon", "+1d"), ("answered", "+1h")] {
        post.start_game(game, "neo-city", &["red", "blue"]);
        post.ok(&format!("game deadline {game} {deadline}"));
    }
    post.feed("orders set answered red", "launder");
    let page = red.get("/").body;
    assert!(["soon", "friday", "answered"].map(|game| page.find(&format!("/games/{game}")).unwrap()).is_sorted());
}

#[test]
fn the_gm_sees_what_needs_them_and_can_name_no_folder() {
    let (post, red) = at_table();
    post.ask(post.next("red", "welcome").reply("launder\n\nThat was a lovely map you drew."));
    post.ask(Draft::new("blue", "launder"));
    let gm = Browser::signed_in(&post, &red.host, "gm");
    gm.get("/").says("Missing: blue, green").says("Unread words: 1").says("Held mail: 1").says("Daemon running");
    gm.get("/games/friday/gm").says("lovely map");
    post.ok("game resolve friday");
    gm.get(&gm.get("/games/friday/gm/sheets/red").address_with("?step=")).says("Welcome to Neo-City").says("?step=1");

    post.ok("rules new own");
    let folder = post.path("own").display().to_string();
    gm.submit(&gm.get("/office"), "/office", &[("name", "own"), ("rules", &folder)]).says("No rules");
    assert!(!post.ok("game list").contains("own"));
}

#[test]
fn an_outside_engines_orders_are_checked_saved_and_run() {
    let post = Installation::new();
    let host = serve(&post);
    post.ok("rules new --engine mine");
    post.start_game("friday", "./mine", &["red", "blue"]);
    let red = Browser::signed_in(&post, &host, "red");
    red.submit(&red.get(GAME), ORDERS, &[("text", "dig 9"), ("do", "check")]).says("a depth from 1 to 5, such as");
    let long = format!("{}dig 1", "  ; a note\n".repeat(300));
    red.submit(&red.get(GAME), ORDERS, &[("text", &long)]).says(&format!("{long}</textarea>"));
    let file = red.upload(&red.get(GAME), ORDERS, &[("text", &long)], ("turn.txt", "dig 2\n"));
    file.says("You will dig to depth 2.").says("dig 2</textarea>");

    let gm = Browser::signed_in(&post, &host, "gm");
    gm.submit(&gm.get("/games/friday/gm"), "/games/friday/gm", &[("do", "resolve")]).says("has run");
    red.get(GAME).says("gold.");
}

#[test]
fn rules_that_the_shell_installed_make_a_game_that_outlives_the_first() {
    let post = Installation::new();
    let gm = Browser::signed_in(&post, &serve(&post), "gm");
    for (first, second, kind) in [("script", "sequel", ""), ("engine", "encore", "--engine")] {
        post.ok(&format!("rules new {kind} {first}"));
        post.ok(&format!("game new {first} --rules ./{first}"));
        std::fs::remove_dir_all(post.path(first)).unwrap();
        let (office, rules) = (gm.get("/office"), format!("as-in:{first}"));
        office.says(&format!(", as in {first}</option>"));
        gm.submit(&office, "/office", &[("name", second), ("rules", &rules)]).says("The game is made");
        post.ok(&format!("game delete {first} --yes"));
        gm.submit(&office, "/office", &[("name", "third"), ("rules", &rules)]).says("There is no game called");
        for seat in ["red", "blue"] {
            post.ok(&format!("player add {second} {seat} {seat}@example.org"));
        }
        post.ok(&format!("game start {second}"));
        post.ok(&format!("game resolve {second} --yes"));
        assert_eq!(post.json(&format!("game show {second} --json"))["step"], 2);
    }
}

#[test]
fn the_pass_button_gives_a_games_own_order_of_that_name() {
    let (post, red) = at_table();
    post.start_game("stars", "galactic-stronghold", &["red", "blue"]);
    for game in ["/games/stars", GAME] {
        red.submit(&red.get(game), &format!("{game}/orders"), &[("do", "pass"), ("text", "")]).says("OK:");
    }
    assert_eq!(post.json("game show stars --json")["orders"]["red"], json!(["pass"]));
    assert_eq!(post.json("game show friday --json")["answers"]["red"], "passed");
}
