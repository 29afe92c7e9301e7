//! The demonstration, and completions.

use crate::support::Installation;

#[test]
fn bots_play_a_whole_game_by_mail() {
    let post = Installation::new();
    let shown = post.ok("demo --dir demo");
    for part in ["Turn 12", "A receipt", "A private sheet", "Victory for", "demo/state/sent"] {
        assert!(shown.contains(part), "no {part} in {shown}");
    }
    let turns: Vec<&str> = shown.lines().filter(|line| line.starts_with("[demo] Turn")).collect();
    assert!(turns.len() == 12 && turns.iter().all(|turn| turn.contains(": ")), "a turn has no headline in {shown}");
    post.ok("--config demo/turnpost.toml game verify demo");
    assert_eq!(post.json("--config demo/turnpost.toml inbox --json"), serde_json::json!([]));
    assert!(post.fails("demo --dir demo").contains("in use"));
}

#[test]
fn the_user_can_take_a_seat() {
    let shown = Installation::new().feed("demo --play --dir demo", "launder\nclaim Nowhere\n\n\nquit\n").stdout;
    for part in ["Welcome to Neo-City", "1 line not accepted", "Sheet for red: orders wanted for Turn 2"] {
        assert!(shown.contains(part), "no {part} in {shown}");
    }
}

#[test]
fn completions_know_the_commands() {
    assert!(Installation::new().ok("completions bash").contains("resolve"));
}
