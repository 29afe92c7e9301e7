//! Whoever sends a thing learns what became of it.

use serde_json::json;

use crate::support::{Draft, Installation, address};

#[test]
fn a_newcomer_can_ask_and_agree_in_their_own_words_and_is_nudged_once() {
    let post = Installation::new();
    post.ok("game new harbour --rules galactic-stronghold");
    let ask = post.ask(Draft::new("ann", "Hi, I'd like to join harbour as a guerilla please\nPlanet: Zog"));
    let nudge = post.ask(ask.reply("What is this?"));
    let unanswered = nudge.says("neither yes nor no").reply("Who are you?");
    post.send(&unanswered);
    let seated = post.ask(nudge.reply("Yes, confirm. Thanks!"));
    seated.says("You have the seat red").says("role: guerilla").says("was not understood").says("Planet: Zog");
    assert!(!post.mail("ann").iter().any(|mail| mail.answers(&unanswered)));
    post.ask(seated.reply("join harbour as ann role=trading")).says("You have the seat ann").says("role: trading");

    for (name, subject) in [("bo", "Re: join harbour"), ("cy", "[EXT] join harbour")] {
        let ask = post.ask(Draft { subject: subject.into(), ..Draft::new(name, "") });
        post.ask(ask.reply(if name == "bo" { "I confirm" } else { "No, that wasn't me" }));
    }
    assert_eq!(post.json("player list harbour --json").as_array().unwrap().len(), 2);
    post.ask(post.next_saying("gm", "bo@example.org has joined").reply("status")).says("ann: ann@example.org");
}

#[test]
fn a_full_game_that_cannot_start_keeps_its_seats_and_says_so() {
    let post = Installation::new();
    post.ok("game new gal --rules galactic-stronghold --policy seats=2 --policy autostart=on");
    post.ok("player add gal ann ann@example.org");
    post.join("bo", "join gal role=guerilla").says("You have the seat").says("could not start");
    let notice = post.next_saying("gm", "could not start");
    let again = post.ask(notice.reply("remove 1 red\nseat cy cy@example.org role=guerilla"));
    assert!(again.subject.contains("Problem") && again.has("cy@example.org plays cy") && !again.has("was not done"));
    assert_eq!(post.json("inbox --json"), json!([]));
}

#[test]
fn weak_signs_of_a_robot_do_not_outweigh_a_key_and_orders() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("launder").header("List-Id", "<relay.example.org>").header("Precedence", "bulk"));
    post.ask(Draft { subject: "Auto: orders".into(), ..welcome.reply("add\ninfluence Ashby") });
    assert_eq!(post.orders("red"), json!(["launder", "influence Ashby"]));
    post.send(&welcome.reply("hire thugs").header("Auto-Submitted", "auto-replied"));
    assert!(post.ok("inbox").contains("automatic reply") && post.ok("game show friday").contains("automatic reply"));
}

#[test]
fn a_player_may_speak_of_themselves_by_name_and_of_what_is_their_own() {
    let (post, welcome) = Installation::with_welcome();
    let receipt = post.ask(welcome.reply("Red claims Ashby.\n\nBlue claims Riga."));
    receipt.says("It speaks of you by name").says("Did you mean claim Ashby?");
    post.ask(receipt.reply("yes"));
    assert_eq!(post.orders("red"), json!(["claim Ashby"]));
    post.ask(welcome.reply("Have my own Lawyer killed")).says("No specialist works for red");
}

#[test]
fn caps_never_silence_a_gm_or_lose_orders() {
    let (post, _) = Installation::with_welcome();
    post.configure("[limits]\nother_replies_per_day = 2");
    let notice = post.next("gm", "notice");
    (0..3).for_each(|_| drop(post.ask(notice.reply("status"))));
    post.ask(Draft::new("red", "status"));
    post.ask(Draft::new("red", "status")).says("this is the last");
    post.ask(post.ask(Draft::new("red", "launder")).says("the seat red in friday").reply("yep"));
    assert_eq!(post.orders("red"), json!(["launder"]));
    post.ask(Draft::new("ann", "help")).says("the last answer");
    post.send(&Draft::new("ann", "join friday"));
    post.next_saying("gm", "ann@example.org got no answer");
}

#[test]
fn what_was_not_read_is_named_and_is_never_ok() {
    let (post, welcome) = Installation::with_welcome();
    let key = welcome.header("Message-ID");
    let head = format!("From: red@example.org\nTo: turns@example.org\nIn-Reply-To: {key}\nMIME-Version: 1.0\n");
    let with_file = "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nlaunder\n--b\nContent-Type: image/jpeg\n\
                     Content-Disposition: attachment; filename=orders.jpg\n\nxx\n--b--\n";
    post.feed("deliver", format!("{head}Message-ID: <1@x>\n{with_file}"));
    let receipt = post.next("red", "receipt");
    assert!(receipt.subject.contains("Warning: 1 order on file") && receipt.has("orders.jpg"), "{receipt:?}");
    post.feed("deliver", [format!("{head}Message-ID: <2@x>\n\nlaunder\n\nCaf").as_bytes(), b"\xe9 tonight\n"].concat());
    assert!(post.next("red", "receipt").subject.contains("could not be decoded"));
    assert!(post.ask(welcome.reply("launder\nend\nhire thugs")).says("below 'end'").subject.contains("Warning"));
}

#[test]
fn where_the_game_is_in_doubt_nothing_is_filed_until_the_sender_says() {
    let (post, welcome) = Installation::with_welcome();
    post.start_game("harbour", "neo-city", &["red", "blue"]);
    post.ask(welcome.reply("launder"));
    let ask = post.ask(welcome.reply("game harbor\nhire thugs"));
    post.ask(welcome.reply("game friday\nhire thugs\ngame harbour\nlaunder")).says("more than one game");
    let harbour = || post.json("game show harbour --json")["orders"]["red"].clone();
    assert_eq!((post.orders("red"), harbour()), (json!(["launder"]), json!(null)));
    post.ask(ask.says("the seat red in harbour").reply("yes"));
    assert_eq!((post.orders("red"), harbour()), (json!(["launder"]), json!(["hire thugs"])));
}

#[test]
fn of_a_couple_with_one_mailbox_the_keys_seat_decides() {
    let post = Installation::new();
    post.ok("game new friday --rules neo-city");
    post.ok("player add friday ann home@example.org");
    post.ok("player add friday bob home+bob@example.org");
    post.ok("game start friday");
    post.ask(post.next("home", "welcome").reply("launder"));
    post.send(&Draft { from: address("home"), ..post.next("home+bob", "welcome").reply("hire thugs") });
    assert_eq!((post.orders("ann"), post.orders("bob")), (json!(["launder"]), json!(["hire thugs"])));
    post.next("home+bob", "receipt");
}

#[test]
fn a_confirm_with_its_own_key_counts_though_the_senders_mail_fails_its_check() {
    let (post, welcome) = Installation::with_welcome();
    post.configure("trusted_server = 'mx.example.org'");
    let failing = |draft: Draft| {
        draft.header("Authentication-Results", "mx.example.org; dmarc=fail (p=NONE) header.from=example.org")
    };
    post.ask(failing(post.ask(failing(welcome.reply("launder\ngm\nIs my mail broken?"))).reply("confirm")));
    assert_eq!(post.orders("red"), json!(["launder"]));
    post.next_saying("gm", "Is my mail broken?");
}

#[test]
fn a_responder_with_no_telling_headers_is_filed_once_and_soon_left_alone() {
    let post = Installation::new();
    post.start_game("friday", "freeform", &["red", "blue"]);
    let mut last = post.next("red", "welcome");
    for _ in 0..3 {
        last = post.ask(last.reply("I am on a boat, and will answer on my return."));
    }
    let count = post.mail("red").len();
    post.send(&last.says("this is the last answer").reply("I am on a boat, and will answer on my return."));
    post.ok("run --once");
    assert_eq!((post.mail("red").len(), post.orders("red").as_array().unwrap().len()), (count, 1));
    post.ask(last.reply("I storm the gate.")).says("OK");
}

#[test]
fn late_free_text_is_offered_no_confirm_and_a_refused_answer_is_not_done() {
    let post = Installation::new();
    post.start_game("friday", "freeform", &["red", "blue"]);
    let welcome = post.next("red", "welcome");
    post.ok("game resolve friday");
    assert_eq!(post.ask(welcome.reply("I storm the gate.")).says("too late for Turn 1").kind(), "receipt");
    let bundle = post.next("gm", "sheet");
    assert!(post.ask(bundle.reply("orders 2 gm\nTo rde:\nHello.")).subject.contains("Problem"));
    post.ask(bundle.reply("set 2 winners red, blue"));
    assert_eq!(post.json("game show friday --json")["facts"]["winners"], json!(["red", "blue"]));
}

#[test]
fn a_password_beside_other_words_is_set_and_never_repeated() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("launder, password tulips99")).says("Your password is set");
    post.ask(Draft::new("red", "hire thugs\npassword tulips99 end"));
    assert_eq!(post.orders("red"), json!(["hire thugs"]));
    assert!(!post.was_told("red", "tulips") && !post.ok("game log friday").contains("tulips"));
}

#[test]
fn a_gm_can_reply_to_a_digest_and_one_who_plays_needs_only_one_mail() {
    let post = Installation::new();
    post.ok("game new friday --rules neo-city");
    post.ok("game cogm friday ann@example.org");
    post.ok("player add friday red red@example.org");
    post.ok("player add friday blue gm@example.org");
    post.ok("game start friday");
    post.ok("game resolve friday");
    post.ask(post.next("gm", "digest").reply("launder\ngm pause")).says("OK: 1 order").says("paused");
    assert_eq!(
        (post.orders("blue"), &post.json("game show friday --json")["status"]),
        (json!(["launder"]), &json!("paused"))
    );
    post.ask(post.next("ann", "digest").reply("resume")).says("friday is running");
}

#[test]
fn a_gm_who_plays_is_their_own_seat_in_an_order() {
    let post = Installation::new();
    post.ok("game new friday --rules neo-city");
    post.ok("player add friday red red@example.org");
    post.ok("player add friday blue gm@example.org");
    post.ok("game start friday");
    post.ok("game resolve friday");
    post.ask(post.next("gm", "digest").reply("assassinate my own Lawyer")).says("No specialist works for blue");
}

#[test]
fn same_again_under_an_order_repeats_that_order() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("1) Launder funds\n2) Same again\n3) Hire thugs")).says("OK:");
    assert_eq!(post.orders("red"), serde_json::json!(["launder", "launder", "hire thugs"]));
}

#[test]
fn a_line_that_may_be_talk_gets_an_error_reaches_the_gm_and_hides_no_attached_orders() {
    let (post, welcome) = Installation::with_welcome();
    let line = "The Outfit launders its takings by night, hurrah.";
    let receipt = post.ask(welcome.reply(line).attach("orders.txt", "hire thugs\n"));
    assert!(!receipt.says("Did you mean launder?").has("Not read as orders"));
    assert_eq!(post.orders("red"), json!(["hire thugs"]));
    assert!(post.ok("game show friday").contains(line));
}

#[test]
fn an_unread_line_about_the_game_comes_with_the_way_to_make_it_an_order() {
    let (post, welcome) = Installation::with_welcome();
    assert!(!post.ask(welcome.reply("launder\nWhat a lovely map.")).has("taken for talk"));
    let receipt = post.ask(welcome.reply("launder\nI may hire thugs next turn."));
    post.ask(receipt.says("taken for talk").says("reply 'add'").reply("add\nhire thugs"));
    assert_eq!(post.orders("red"), json!(["launder", "hire thugs"]));
}

#[test]
fn a_free_text_that_takes_in_what_could_be_an_order_keeps_it_and_says_so() {
    let post = Installation::new();
    post.start_game("friday", "fallen-sons", &["red", "blue"]);
    let welcome = post.next("red", "welcome");
    assert!(!post.ask(welcome.reply("bargain with blue: give me grain\nThen we are friends")).has("taken as part"));
    let receipt = post.ask(welcome.reply("bargain with blue: give me grain\nThen recruit"));
    receipt.says("Warning:").says("'Then recruit' was taken as part of this text");
    assert_eq!(post.orders("red"), json!(["bargain with blue: give me grain Then recruit"]));
    post.ask(receipt.reply("bargain with blue: give me grain\n\nThen recruit"));
    assert_eq!(post.orders("red"), json!(["bargain with blue: give me grain", "recruit"]));
}
