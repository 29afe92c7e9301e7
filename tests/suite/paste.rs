//! Play on any forum, by copying.

use std::fs;

use serde_json::json;

use crate::support::Installation;

/// With no mailbox at all.
fn pasted_game() -> Installation {
    let post = Installation::new();
    post.write("config/turnpost.toml", "state = '../state'");
    post.ok("game new friday --rules neo-city");
    post.ok("player add friday red 'forum:Old Red' 'name=[b]x[/b] @all'");
    post.ok("player add friday blue forum:bee");
    post.ok("game start friday");
    post
}

#[test]
fn quotes_and_struck_out_text_never_count() {
    let post = pasted_game();
    let text = "[quote=bee]influence Ashby[quote]bribe[/quote]\nhire thugs[/quote]\n[spoiler][list][*][b]launder[/b][*][s]hire thugs[/s][/list][/spoiler]";
    let receipt = post.feed("forum paste friday --seat red", text);
    assert!(receipt.stdout.contains("OK: 1 order on file") && receipt.stdout.contains("[b]"), "{receipt:?}");
    assert_eq!(post.orders("red"), json!(["launder"]));
    assert!(post.feed("forum paste friday --seat red", "bee said:\nlaunder").stderr.contains("loses quotes"));
    assert_eq!(post.json("outbox --json"), json!([]));
}

#[test]
fn a_whole_turn_goes_in_and_everything_comes_back_within_the_limit() {
    let post = pasted_game();
    let typo = post.feed("forum paste friday", "=== red ===\nlaunder\n=== bleu ===\nlaunder");
    assert!(typo.stderr.contains("Line 3") && post.orders("red").is_null(), "{typo:?}");
    post.feed("forum paste friday", "=== old red ===\nlaunder\npress blue\nPeace?\n=== blue ===\nhire thugs");
    assert_eq!((post.orders("red"), post.orders("blue")), (json!(["launder"]), json!(["hire thugs"])));
    post.ok("game resolve friday");
    assert!(post.ok("forum export friday out --limit 1000").contains("send privately to bee"));
    let files: Vec<_> = fs::read_dir(post.path("out")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.iter().any(|file| file.extension().unwrap() == "png"));
    for text in files.iter().filter_map(|file| fs::read_to_string(file).ok()) {
        assert!(
            text.trim_end().chars().count() <= 1000 && !text.contains("[b]x[/b]") && !text.contains("@all"),
            "{text}"
        );
    }
    assert!(fs::read_to_string(post.path("out/private-blue-1.txt")).unwrap().contains("Peace?"));
    assert_eq!(post.json("outbox --json"), json!([]));
}

#[test]
fn a_mixed_game_closes_at_its_deadline_and_waits_for_the_gm() {
    let post = Installation::new();
    post.ok("game new friday --rules neo-city");
    post.ok("player add friday red red@example.org");
    post.ok("player add friday blue forum:bee");
    post.ok("game start friday");
    let welcome = post.next("red", "welcome");
    post.ok("game deadline friday +0s");
    post.ok("run --once");
    post.mail("gm").last().unwrap().says("forum paste");
    post.ask(welcome.reply("launder")).says("Turn 1 is closed");
    post.feed("forum paste friday --seat blue", "hire thugs");
    post.ok("game resolve friday");
    post.next("red", "sheet").says("No orders came from you");
    assert!(post.ok("game report friday --seat blue").contains("You gained 1 Thug"));
}

#[test]
fn a_pasted_player_can_confirm() {
    let post = pasted_game();
    assert!(post.feed("forum paste friday --seat red", "resign").stdout.contains("confirm"));
    post.feed("forum paste friday --seat red", "confirm");
    assert_eq!(post.json("player list friday --json")[0]["status"], "resigned");
}
