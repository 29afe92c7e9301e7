//! What a player fetches, and what a player is spared.

use crate::support::{Installation, address};

fn galaxy(post: &Installation, seats: &[&str]) -> String {
    post.ok("game new sky --rules galactic-stronghold --schedule manual");
    for seat in seats {
        post.ok(&format!("player add sky {seat} {} role=warring", address(seat)));
    }
    post.ok("game start sky")
}

#[test]
fn a_digest_has_one_line_of_dice_and_a_player_fetches_the_rest() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("influence Ashby"));
    post.ok("game resolve friday");
    let digest = post.next("red", "digest");
    assert!(digest.has("are sealed") && !digest.has("red.1 = "));
    post.ask(post.next("red", "sheet").reply("dice")).says("red.1 = ").says("Seed for Turn 1").says("hmac");
}

#[test]
fn the_map_comes_large_and_in_words() {
    let (post, welcome) = Installation::with_welcome();
    let map = post.ask(welcome.reply("map"));
    map.says("held by");
    assert!(map.raw.contains("image/png"));
}

#[test]
fn the_start_warns_of_a_table_that_plays_badly() {
    assert!(galaxy(&Installation::new(), &["ann", "bob"]).contains("plays badly with 2 seats"));
    assert!(!galaxy(&Installation::new(), &["ann", "bob", "cat", "dan"]).contains("plays badly"));
}

#[test]
fn a_seat_that_is_wiped_out_gets_a_last_sheet_and_then_only_what_it_asks_for() {
    let post = Installation::new();
    galaxy(&post, &["ann", "bob", "cat"]);
    post.ok("game set sky worlds.cat.population 0");
    post.ok("game resolve sky --yes");
    let last = post.next("cat", "sheet");
    last.says("You have no world left, and are out").says("no more sheets");
    let before = post.mail("cat").len();
    post.ok("game resolve sky --yes");
    post.next("ann", "digest");
    assert_eq!(post.mail("cat").len(), before);
    post.ask(last.reply("subscribe")).says("each digest");
    post.ok("game resolve sky --yes");
    post.next("cat", "digest").says("Day 3");
}
