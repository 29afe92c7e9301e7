//! A GM's own game, from its folder to its mail.

use std::fs;

use crate::support::Installation;

fn with_pearls() -> Installation {
    let post = Installation::new();
    post.ok("rules new pearls");
    post
}

fn edit(post: &Installation, file: &str, from: &str, to: &str) {
    let text = fs::read_to_string(post.path(file)).unwrap();
    assert!(text.contains(from));
    post.write(file, text.replace(from, to));
}

#[test]
fn a_folder_works_wherever_an_id_does() {
    let post = with_pearls();
    assert!(post.ok("rules show pearls/game.toml").contains("after 10 turns"));
    post.write("orders.txt", "Hello,\n1. DIVE shoal\nraid Lagon\n");
    let found = post.json("check --rules pearls --json orders.txt");
    assert_eq!(found["orders"][0], "dive Shoal");
    assert_eq!(found["errors"][0]["message"], "No place 'Lagon'. Did you mean Lagoon?");
    post.write("short.toml", "turns = 2");
    assert_eq!(post.json("simulate --rules ./pearls/ --games 3 --settings short.toml --json")["steps"], 6);
    assert!(post.fails("rules new pearls").contains("already holds a game.toml"));
    assert!(post.fails("rules show config").contains("has no game.toml"));
}

#[test]
fn trying_a_game_finds_faults_in_its_bot_and_its_templates() {
    let post = with_pearls();
    post.write("pearls/sheet.md", "# Sheet\n\n{{ view.treasure }}\n");
    assert!(post.fails("rules try pearls").contains("sheet.md:3"));
    post.write("other/game.toml", fs::read(post.path("pearls/game.toml")).unwrap());
    let script = fs::read_to_string(post.path("pearls/game.rhai")).unwrap();
    post.write("other/game.rhai", script.replace("fn check(", "fn chek(").replace("*.score", "*.scroe"));
    let warnings = post.run("rules try other").stderr;
    assert!(warnings.contains("Did you mean `check`?") && warnings.contains("Did you mean score?"), "{warnings}");
    edit(&post, "pearls/game.rhai", "// `game` arrives", "fn bot(view) { [\"dive Reef\"] } //");
    assert!(post.fails("simulate --rules pearls --games 1").contains("'dive Reef' for blue, which was refused"));
    edit(&post, "pearls/game.rhai", "[\"dive Reef\"]", "view.plan");
    assert!(post.fails("rules try pearls").contains("game.rhai:1: There is no 'plan'"));
}

#[cfg(target_os = "linux")]
#[test]
fn many_values_within_the_limit_cannot_fill_the_memory() {
    let post = with_pearls();
    let hoard = "let s = \"x\"; for n in 0..19 { s += s; } let m = #{}; for n in 0..2000 { m[`${n}`] = s + n; }";
    edit(&post, "pearls/game.rhai", "fn setup(game) {", &format!("fn setup(game) {{ {hoard}"));
    assert!(post.fails("rules try pearls").contains("256 MiB of memory"));
}

#[test]
fn it_is_played_by_mail_from_its_own_copy_of_the_rules() {
    let post = with_pearls();
    post.start_game("bay", "pearls", &["ann", "bob"]);
    fs::remove_dir_all(post.path("pearls")).unwrap();
    let welcome = post.next("ann", "welcome");
    post.ask(welcome.reply("dive Reef")).says("From Port you can reach Lagoon and Shoal.");
    post.ask(welcome.reply("dive lagoon")).says("dive Lagoon");
    post.ok("game resolve bay --yes");
    post.next("ann", "sheet").says("You brought up 3 pearls at Lagoon.");
    post.next("bob", "digest").says("ann: at Lagoon");
    post.next("bob", "sheet");
    assert!(post.mail("bob").iter().all(|mail| !mail.text.contains("brought up") && !mail.text.contains("hold 3")));
}

#[test]
fn a_fault_pauses_that_game_alone_until_its_rules_are_mended() {
    let post = with_pearls();
    post.start_game("sound", "pearls", &["cat", "dan"]);
    edit(&post, "pearls/game.rhai", "game.seats[order.by].score +=", "game.seats[order.by].socre.x +=");
    post.start_game("bay", "pearls", &["ann", "bob"]);
    post.feed("orders set bay ann", "dive Lagoon");
    post.ok("game resolve bay --yes");
    post.feed("orders set bay ann", "sell");
    let before = post.json("game show bay --json");

    post.start_daemon();
    post.ok("game deadline bay +1s");
    post.ok("game deadline sound +1s");
    let mut notices = std::iter::repeat_with(|| post.next("gm", "notice"));
    notices.find(|mail| mail.subject.contains("Paused")).unwrap().says("game.rhai:").says("There is no 'socre'");
    post.next("cat", "digest");
    post.stop_daemon();
    let after = post.json("game show bay --json");
    assert_eq!((&after["status"], &after["step"]), (&"paused".into(), &2.into()));
    assert_eq!((&after["facts"], &after["orders"]), (&before["facts"], &before["orders"]));

    // The mended rules also differ for the first turn, which must still replay as it ran.
    edit(&post, "pearls/game.rhai", "socre.x +=", "score +=");
    edit(&post, "pearls/game.rhai", "hold += share", "hold += share * 2");
    post.ok("game rules bay --rules pearls");
    post.ok("game resolve bay --yes");
    post.ok("game resume bay");
    assert_eq!(post.json("game show bay --json")["facts"]["seats"]["ann"]["score"], 3);
    assert!(!post.ok("game verify bay").contains("not replayed"));
}

#[test]
fn a_blind_gm_is_not_shown_why_a_script_failed() {
    let post = with_pearls();
    edit(&post, "pearls/game.rhai", "game.seats[order.by].score +=", "game.seats[order.by].socre.x +=");
    post.start_game("bay", "pearls", &["ann", "bob"]);
    post.feed("orders set bay ann", "dive Lagoon");
    post.ok("game resolve bay --yes");
    post.feed("orders set bay ann", "sell");
    post.ok("game policy bay blind=on");
    post.ok("game deadline bay +0s");
    post.ok("run --once");
    assert_eq!(post.json("game show bay --json")["status"], "paused");
    for shown in [post.next_saying("gm", "withheld").text, post.ok("game log bay"), post.ok("game show bay")] {
        assert!(!shown.contains("socre"), "{shown}");
    }
}
