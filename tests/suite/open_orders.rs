//! What a GM's own script can do while a step is open.

use serde_json::json;

use crate::support::Installation;

const MANIFEST: &str = r#"title = "Mafia"
players = { min = 3, max = 4 }
[[order]]
pattern = "bid <sum:0.00..2000000.00>"
help = "Bid."
open = true
[[order]]
pattern = "bribe <share:-10%..100%>"
help = "Bribe."
"#;
const SCRIPT: &str = r#"
fn setup(game) { game.crook = seats(game)[0]; game }
fn tally(orders) { orders.map(|order| order.by) }
fn closes_now(game, orders) { orders.some(|order| order.id == "bid" && order.sum >= 1500.0) }
fn resolve(game, orders) { game.came = tally(orders); game }
fn winners(game) { if game.turn > 2 { #{ team: "the house", seats: [] } } }
"#;

fn with_auction(more: &str) -> Installation {
    let post = Installation::new();
    post.write("auction/game.toml", MANIFEST);
    post.write("auction/game.rhai", [SCRIPT, more].concat());
    post
}

#[test]
fn open_orders_are_counted_kept_apart_from_secret_ones_and_close_the_step_as_they_arrive() {
    let post = with_auction("");
    post.start_game("friday", "./auction", &["ann", "bob", "cat"]);
    let [ann, bob, cat] = ["ann", "bob", "cat"].map(|seat| post.next(seat, "welcome"));
    post.ask(cat.reply("bid 2.5"));
    post.ask(bob.reply("bribe 15%"));
    post.ask(bob.reply("bid 3"));
    post.ask(bob.reply("bribe -10"));
    assert_eq!(post.orders("bob"), json!(["bid 3", "bribe -10%"]));
    let count = post.ask(ann.reply("count"));
    assert!(!count.says("Bid 2.5: cat").has("ribe"), "{}", count.text);
    post.ask(ann.reply("bid 1,500")).says("have closed Turn 1");
    assert_eq!(post.json("game show friday --json")["facts"]["came"], json!(["cat", "bob", "bob", "ann"]));
    post.ok("game verify friday");
    post.ok("game undo friday --yes");
    assert!(post.fails("game reopen friday --yes").contains("close Turn 1 again"));
}

#[test]
fn trying_a_script_warns_if_whom_it_awaits_gives_away_a_secret() {
    let warns = |more: &str| {
        let output = with_auction(more).run("rules try ./auction");
        assert_eq!(output.code, 0, "{output:?}");
        output.stderr.contains("add `secret: true`")
    };
    assert!(warns("fn next_step(game) { #{ awaiting: [game.crook] } }"));
    assert!(!warns("fn next_step(game) { #{ awaiting: [game.crook], secret: true } }"));
    assert!(!warns("fn next_step(game) { #{ awaiting: [game.crook] } } fn reveal(game, seat) { [\"crook\"] }"));
    assert!(!warns("fn next_step(game) { #{ awaiting: [seats(game)[game.turn]] } }"));
}
