//! Signing up, ordering, editing and getting results.

use chrono::Utc;
use serde_json::json;

use super::fake::{BLUE, EVE, RED, Software, THREAD};
use super::{Table, next_second, says};
use crate::support::watch_for;

on_each_forum!(
    a_mixed_game_is_played_from_sign_up_to_digest,
    edits_and_deletions_count_until_the_deadline,
    only_public_pictures_are_uploaded_and_the_gm_hears_of_other_files,
    a_player_is_known_by_number,
    secrets_go_only_where_nobody_else_can_read,
    a_long_thread_is_read_to_its_end_and_late_approvals_are_found,
    the_daemon_reads_the_forum_and_keeps_the_deadline,
);

fn a_mixed_game_is_played_from_sign_up_to_digest(software: Software) {
    let table = Table::forming(software, "neo-city");
    let post = &table.post;
    table.say(RED, "Count me in!\n\njoin friday as red");
    table.whisper(BLUE, "join friday as blue");
    table.say(EVE, "Join us!\n\nhelp");
    says(&table.answer(RED), "You have the seat red");
    post.ok("player add friday green green@example.org");
    post.ok("game start friday");
    says(&table.answer(BLUE), "in the game's thread");

    table.say(RED, "> hire thugs\n\n**launder**\n~~hire thugs~~\n\nsay\nHello @Eve");
    table.whisper(BLUE, "hire thugs");
    says(&table.answer(RED), "OK: 1 order on file");
    assert_eq!((post.orders("red"), post.orders("blue")), (json!(["launder"]), json!(["hire thugs"])));
    table.say(RED, "Good luck, everyone. This should be fun.");
    table.say(EVE, "launder");
    assert_eq!(table.answer(RED), "");

    table.say(RED, "hire thugs");
    post.ok("game resolve friday");
    says(&table.answer(RED), "You gained 1 Thug");
    post.next("green", "digest");
    let world = table.world();
    let [digest] = &world.published()[..] else { panic!("{:?}", world.published()) };
    says(digest, "map.png)");
    says(digest, "Hello @\u{200b}Eve");
    assert_eq!(world.uploads, digest.matches("map.png)").count(), "a private picture was uploaded");
    assert!(world.told(EVE).is_empty() && !world.told(RED).concat().contains("tp-"));
    assert_eq!(post.json("outbox --json"), json!([]));
}

fn edits_and_deletions_count_until_the_deadline(software: Software) {
    let table = Table::playing(software);
    let post = &table.post;
    let (first, private) = (table.say(RED, "launder\n\npress green\nPeace?"), table.whisper(BLUE, "launder"));
    table.run();
    table.world().edit(first, "hire thugs\n\npress green\nPeace?");
    table.world().post(private).deleted = true;
    says(&table.answer(BLUE), "its orders are withdrawn");
    assert_eq!((post.orders("red"), post.orders("blue")), (json!(["hire thugs"]), json!(null)));
    assert_eq!(post.mail("green").iter().filter(|mail| mail.kind() == "press").count(), 1);

    let second = table.say(RED, "launder");
    table.run();
    assert_eq!(post.orders("red"), json!(["launder"]));
    table.world().posts.retain(|post| post.id != second);
    table.world().post(private).deleted = false;
    table.run();
    assert_eq!((post.orders("red"), post.orders("blue")), (json!(["hire thugs"]), json!(["launder"])));

    table.world().edit(private, "hire thugs");
    table.pass_deadline();
    table.world().edit(first, "launder");
    table.run();
    for seat in ["red", "blue"] {
        says(&post.ok(&format!("game report friday --seat {seat}")), "You gained 1 Thug");
    }
    says(&table.world().told(RED).concat(), "the edit was not read");
    assert_eq!((table.step(), post.orders("red")), (json!(2), json!(null)));

    let third = table.say(RED, "hire thugs");
    table.run();
    table.pass_deadline();
    table.world().post(third).deleted = true;
    table.run();
    assert!(!post.ok("game report friday --seat red --step 2").contains("No orders came"));
}

fn only_public_pictures_are_uploaded_and_the_gm_hears_of_other_files(software: Software) {
    let table = Table::playing(software);
    let post = &table.post;
    post.write("flag.png", include_bytes!("../../../docs/digest.png"));
    post.write("treaty.pdf", "%PDF");
    let uploads = table.world().uploads;
    post.ok("game announce friday Look. --attach flag.png");
    says(&table.answer(RED), "Ask the GM for it");
    assert_eq!(table.world().uploads, uploads);
    post.next_saying("gm", "flag.png did not reach forum:");

    post.ok("game story friday Peace. --attach flag.png --attach treaty.pdf");
    post.ok("game resolve friday");
    table.run();
    says(&table.world().published().concat(), "![flag.png](");
    post.next_saying("gm", "treaty.pdf did not reach the game's thread");
}

fn a_player_is_known_by_number(software: Software) {
    let table = Table::playing(software);
    table.world().names.extend([(RED, "Crimson".into()), (EVE, "Red".into())]);
    table.say(RED, "launder");
    table.say(EVE, "hire thugs");
    table.whisper(EVE, "status\nreport");
    says(&table.answer(RED), "OK: 1 order on file");
    assert_eq!(table.post.orders("red"), json!(["launder"]));
    assert!(table.world().told(EVE).is_empty());
    says(&table.post.ok("doctor"), "forum:red#5");
}

fn secrets_go_only_where_nobody_else_can_read(software: Software) {
    let table = Table::playing(software);
    for conversation in table.world().conversations.values_mut().filter(|it| it.members.contains(&RED)) {
        conversation.members.push(EVE);
    }
    // Nor can a player stop the reading by putting the game out of a conversation.
    let message = table.whisper(BLUE, "launder");
    let seen = table.world().told(EVE).len();
    table.run();
    let place = table.world().post(message).place;
    table.world().conversations.get_mut(&place).unwrap().members = vec![BLUE];
    table.post.ok("game resolve friday");
    says(&table.answer(RED), "No orders came from you");
    assert_eq!(table.world().told(EVE).len(), seen);
}

fn a_long_thread_is_read_to_its_end_and_late_approvals_are_found(software: Software) {
    let table = Table::playing(software);
    let held_since = Utc::now();
    for count in 0..45 {
        table.say(EVE, &format!("Remark {count}."));
    }
    table.say(RED, "launder");
    table.run();
    let approved = table.say(BLUE, "hire thugs");
    table.world().post(approved).written = held_since;
    table.run();
    assert_eq!((table.post.orders("red"), table.post.orders("blue")), (json!(["launder"]), json!(["hire thugs"])));
}

fn the_daemon_reads_the_forum_and_keeps_the_deadline(software: Software) {
    let table = Table::playing(software);
    let hears = |words| watch_for(|| table.world().told(RED).concat().contains(words).then_some(())).unwrap();
    table.post.start_daemon();
    let orders = table.say(RED, "launder");
    hears("OK: 1 order on file");
    table.world().edit(orders, "hire thugs");
    table.post.ok("game deadline friday +0s");
    hears("You gained 1 Thug");
    assert_eq!(table.world().published().len(), 1);
    says(&table.post.ok("status"), "forum read");
    table.post.stop_daemon();
}

#[test]
fn a_moderators_edit_gives_no_orders() {
    let table = Table::playing(Software::NodeBb);
    let orders = table.say(RED, "launder");
    table.run();
    table.world().edit(orders, "hire thugs");
    table.world().post(orders).edited = Some((Utc::now(), BLUE));
    says(&table.answer(RED), "someone else has edited your post");
    assert_eq!(table.post.orders("red"), json!(["launder"]));
}

#[test]
fn a_remark_can_be_edited_into_orders() {
    let table = Table::playing(Software::NodeBb);
    next_second();
    let remark = table.say(RED, "Still thinking.");
    table.run();
    table.world().edit(remark, "launder");
    says(&table.answer(RED), "OK: 1 order on file");
}

#[test]
fn in_a_game_of_free_text_only_what_is_headed_as_orders_counts() {
    let table = Table::forming(Software::NodeBb, "freeform");
    table.start();
    table.say(RED, "Here goes.\n\n**Orders:**\nI storm the gate.");
    table.say(RED, "Nice weather today.");
    table.run();
    assert_eq!(table.post.orders("red"), json!(["I storm the gate."]));
}

#[test]
fn a_player_in_two_games_says_which_in_private_and_a_pasted_game_is_left_alone() {
    let table = Table::playing(Software::NodeBb);
    let (post, other) = (&table.post, THREAD + 1);
    table.world().threads.insert(other);
    table.world().write(EVE, other, "Another game.");
    for game in ["monday", "pasted"] {
        post.ok(&format!("game new {game} --rules neo-city"));
        post.ok(&format!("player add {game} red forum:red"));
        post.ok(&format!("player add {game} blue forum:blue"));
        post.ok(&format!("game start {game}"));
    }
    says(&post.fails(&format!("forum link monday {THREAD}")), "friday is played in that thread");
    post.ok(&format!("forum link monday {}/topic/{other}/another-game", table.forum.url));
    table.whisper(RED, "launder");
    says(&table.answer(RED), "which game is this for");
    let named = table.whisper(RED, "game monday\nlaunder");
    table.whisper(RED, "game pasted\nlaunder");
    table.run();
    let orders = |game| post.json(&format!("game show {game} --json"))["orders"]["red"].clone();
    assert_eq!(["friday", "monday", "pasted"].map(orders), [json!(null), json!(["launder"]), json!(null)]);
    table.world().post(named).deleted = true;
    table.run();
    assert_eq!(orders("monday"), json!(null));

    post.ok("forum unlink monday");
    table.world().write(RED, other, "launder");
    table.run();
    assert_eq!(orders("monday"), json!(null));
}
