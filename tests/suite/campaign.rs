//! A campaign's people, its ending, and a GM who has only a phone.

use serde_json::{Value, json};

use crate::support::Installation;

fn show(post: &Installation) -> Value {
    post.json("game show friday --json")
}

#[test]
fn a_newcomer_joins_a_running_game_where_the_rules_allow_it_and_outlasts_an_undo() {
    let post = Installation::new();
    post.start_game("friday", "freeform", &["red", "blue"]);
    post.ok("game resolve friday");
    post.feed("orders set friday gm", "To all:\nThe river rises.\n\nTo red:\n\nTo blue:");
    post.ok("game resolve friday");
    post.join("ann", "join friday as ann\nName: The Free Cities").says("You have the seat ann");
    post.ask(post.next("ann", "welcome").says("The Free Cities").reply("I build a fleet."));
    assert_eq!(
        (&show(&post)["awaiting"], post.orders("ann")),
        (&json!(["ann", "blue", "red"]), json!(["I build a fleet."]))
    );
    assert!(post.fails("game undo friday --step 'Turn 2'").contains("Turn 2"));
    post.ok("game undo friday --step 'Turn 1'");
    post.ok("game resolve friday");
    post.ok("game resolve friday --step 'Turn 2'");
    post.next_saying("gm", "I build a fleet.");
    post.ok("game verify friday");

    post.start_game("monday", "neo-city", &["red", "blue"]);
    assert!(post.fails("player add monday ann ann@example.org").contains("has started"));
}

#[test]
fn a_script_with_a_join_function_takes_newcomers() {
    let post = Installation::new();
    post.write(
        "club/game.toml",
        "title = 'Club'\nplayers = { min = 1, max = 3 }\n[[order]]\npattern = 'greet <seat>'\nhelp = 'Greets.'",
    );
    let script = "fn setup(game) { game }\nfn resolve(game, orders) { game }\nfn winners(game) { }\n\
                  fn join(game, seat) { game.seats[seat].purse = 10 * game.turn; game }";
    post.write("club/game.rhai", script);
    post.start_game("friday", "./club", &["red"]);
    post.ok("game resolve friday");
    post.ok("player add friday ann ann@example.org");
    post.ask(post.next("red", "sheet").reply("greet ann")).says("OK");
    assert_eq!(show(&post)["facts"]["seats"]["ann"]["purse"], 20);
    post.ok("game resolve friday");
    post.ok("game verify friday");
}

#[test]
fn each_player_of_a_shared_seat_gets_its_mail_and_hears_of_the_others_orders() {
    let (post, welcome) = Installation::with_welcome();
    post.ok("player share friday red ann@example.org");
    post.ask(post.next("ann", "welcome").reply("launder"));
    post.next("red", "receipt").says("Another of your seat's players").says("launder");
    post.ask(post.next("blue", "welcome").reply("press red\nHello, both."));
    assert!(post.was_told("red", "Hello, both.") && post.was_told("ann", "Hello, both."));
    post.ask(post.ask(welcome.reply("resign")).reply("yes"));
    post.ok("game resolve friday");
    post.next("ann", "sheet").says("launder");
    assert!(post.mail("red").iter().all(|mail| mail.kind() != "sheet"));
}

#[test]
fn players_name_their_sides_in_any_game() {
    for rules in ["neo-city", "galactic-stronghold"] {
        let post = Installation::new();
        post.start_game("friday", rules, &["red", "blue"]);
        let welcome = post.next("red", "welcome");
        post.ask(welcome.reply("name my side Blue")).says("is taken");
        post.ask(welcome.reply("name my side The Iron Hand"));
        post.ok("game resolve friday");
        assert!(post.ok("game report friday").matches("The Iron Hand").count() > 1, "{rules}");
        post.ok("game verify friday");
    }
}

#[test]
fn the_gm_ends_any_game_with_a_last_digest_and_can_take_that_back() {
    let (post, _) = Installation::with_welcome();
    post.ok("game resolve friday");
    post.next("green", "digest");
    post.ok("game end friday --winners Red,blue --reason 'The club is closing.'");
    assert_eq!((&show(&post)["status"], &show(&post)["winners"]), (&json!("over"), &json!(["blue", "red"])));
    post.next("green", "digest").says("Victory for").says("The club is closing.");
    post.ok("game verify friday");
    post.write("friday.json", post.ok("game export friday"));
    post.ok("game import friday.json --as copy");
    post.ok("game verify copy");
    post.ok("game undo friday");
    post.ok("game reopen friday");
    post.ask(post.next("gm", "notice").reply("end game 2 nobody: Enough.")).says("no winner");
    post.ok("game verify friday");

    post.ok("game new monday --rules neo-city");
    post.ok("game end monday");
    assert!(post.ok("game show monday").contains("over"));
}

#[test]
fn a_draw_is_voted_on_in_secret() {
    let (post, welcome) = Installation::with_welcome();
    let vote = |name, text| post.ask(post.next(name, "confirm").says("A draw is proposed").reply(text));
    post.ask(welcome.reply("I propose a draw"));
    vote("blue", "No thanks");
    assert!(!post.was_told("red", "No draw"));
    vote("green", "Yes");
    assert!(!post.next_saying("red", "No draw").has("blue") && show(&post)["status"] == "running");
    post.ask(welcome.reply("draw")).says("already");
    post.ok("game resolve friday");
    post.ask(post.next("red", "sheet").reply("draw"));
    vote("blue", "yes");
    vote("green", "ok").says("The draw is agreed");
    assert_eq!((&show(&post)["status"], &show(&post)["winners"]), (&json!("over"), &json!([])));
    post.next_saying("blue", "The players have agreed a draw");
    post.ok("game verify friday");
}

#[test]
fn a_gm_with_only_mail_can_look_nudge_and_adjust() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("launder"));
    let notice = post.next("gm", "notice");
    let funds = show(&post)["facts"]["seats"]["red"]["funds"].as_i64().unwrap();
    post.ask(notice.reply("nudge\nset turn 1 seats.red.funds +2\nfacts red\nlog red\nresolve Turn 1\n"))
        .says("A reminder goes to blue and green")
        .says(&format!("seats.red.funds = {}", funds + 2))
        .says("> launder");
    post.next("blue", "reminder").says("The GM reminds you");
    let digest = post.next("blue", "digest");
    assert!(!digest.says(&format!("changed red's funds from {funds} to {}", funds + 2)).has("seats.red"));
    post.ask(notice.reply("sheet red turn 1")).says("launder");
}
