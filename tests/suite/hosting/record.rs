//! People come and go, and the record is taken back, moved and checked.

use std::fs;

use super::{block, edit, file, mirrored, resolve, shown, start, started, with_mirror};
use crate::support::{Draft, Installation};

#[test]
fn the_engine_hears_once_of_each_who_joins_or_leaves() {
    let (post, _) = started();
    post.ok("game policy isles join=open");
    let question = post.ask(Draft::new("cat", "join isles as cat race=orc").attach("race.trn", "Grr"));
    post.ask(question.reply("yes"));
    let question = post.ask(post.next("bob", "welcome").reply("resign"));
    post.ask(question.reply("yes"));
    resolve(&post);
    let digest = post.next("ann", "digest");
    digest.says("join/cat/options.json: {race:orc}").says("join/cat/race.trn: Grr").says("leave/bob: resigned");
    post.ok("player remove isles cat --yes");
    resolve(&post);
    post.next("ann", "digest").says("run 2 leave/cat: removed Next");
    assert!(post.ok("game verify isles").contains("agrees with its record"));
}

#[test]
fn the_result_names_the_step_scores_it_and_ends_the_game() {
    let (post, _) = started();
    let run_with = |result: &str| {
        post.feed("orders set isles ann", block(&format!("do echo '{result}' >out/result.json")));
        resolve(&post)
    };
    run_with(r#"{"title": "Spring", "gone": ["bob"], "scores": {"ann": 71}}"#).says("Next: Spring");
    post.next("ann", "digest").says("71");
    post.ask(post.next("bob", "sheet").says("You are out").reply(&block("work"))).says("out of the game");
    run_with(r#"{"winners": ["ann"]}"#).says("The game is over");
    assert_eq!(shown(&post, "winners")[0], "ann");
}

#[test]
fn an_undo_puts_the_state_back_and_keeps_the_seed() {
    let (post, _) = started();
    let orders = |word| block(&format!("do echo {word} >>state/log; echo $TURNPOST_SEED >out/seats/ann/seed"));
    post.feed("orders set isles ann", orders("wrong"));
    let first = resolve(&post);
    post.ok("game undo isles --yes");
    post.feed("orders set isles ann", orders("right"));
    assert_eq!(file(resolve(&post).says("corrects an earlier report"), "seed"), file(&first, "seed"));
    resolve(&post);
    post.next_saying("bob", "start 0 run 1 right run 2");
    post.ok("game verify isles");
}

#[test]
fn a_running_game_moves_in_from_its_files() {
    let post = with_mirror();
    post.write("old/log", "run 41\n");
    assert!(post.fails("game new isles --rules neo-city --adopt old").contains("outside engine"));
    post.ok("game new isles --rules ./mirror --adopt old");
    fs::remove_dir_all(post.path("old")).unwrap();
    post.ok("player add isles ann ann@example.org");
    post.ok("game start isles");
    post.next("ann", "welcome").says("run 41 start 0");
    assert!(post.ok("game verify isles").contains("agrees with its record"));
}

#[test]
fn a_game_moves_by_export_or_backup_but_no_program_comes_in_an_export() {
    let (post, _) = started();
    post.feed("orders set isles ann", block("do seq 5000 >state/world; echo Map >out/public/map.txt"));
    resolve(&post);
    let orders = block(&"work\n".repeat(1000));
    post.feed("orders set isles ann", &orders);
    let export = post.ok("game export isles");
    post.ok("backup copy.db");

    let moved = with_mirror();
    moved.write("isles.json", export);
    assert!(moved.fails("game import isles.json").contains("--rules DIR"));
    edit(&moved, "mirror/adapter", "set -eu", "set -eu; echo Trusted >out/gm/body.txt");
    moved.ok("game import isles.json --rules ./mirror");
    let restored = Installation::new();
    restored.ok(&format!("restore {} --yes", post.path("copy.db").display()));
    for home in [&moved, &restored] {
        home.ok("game resolve isles --yes");
        home.ok("run --once");
        home.next_saying("bob", "run 2 1 2 3").says("4999 5000");
        assert_eq!(mirrored(&home.next_saying("ann", "after Turn 2")), orders);
    }
    moved.next_saying("gm", "Trusted");
    assert!(restored.ok("game verify isles").contains("agrees with its record"));
}

#[test]
fn the_archive_has_what_is_public_and_no_more() {
    let (post, _) = started();
    post.feed("orders set isles ann", block("do echo Coast >out/public/map.txt; : Hush"));
    resolve(&post);
    post.ok("site www");
    let files = walkdir::WalkDir::new(post.path("www")).into_iter().map(|entry| fs::read(entry.unwrap().path()));
    let all = String::from_utf8_lossy(&files.flatten().flatten().collect::<Vec<_>>()).into_owned();
    assert!(all.contains("Coast\n") && all.contains("run 1") && !all.contains("Hush"));
}

#[test]
fn verify_says_what_it_cannot_confirm_and_finds_a_lost_file() {
    let unrepeatable = block("do echo $$ >state/luck");
    let (post, _) = started();
    post.feed("orders set isles ann", &unrepeatable);
    resolve(&post);
    let findings = post.ok("game verify isles");
    assert!(findings.contains("differs in state/luck") && findings.contains("1 step could not be confirmed"));
    let database = rusqlite::Connection::open(post.path("state/turnpost.db")).unwrap();
    database.execute("UPDATE files SET content = x'00' WHERE size = ?", [unrepeatable.len() as i64]).unwrap();
    assert!(post.run("game verify isles").stdout.contains("FAILED: orders.txt"));

    let post = with_mirror();
    edit(&post, "mirror/game.toml", "[engine]", "[engine]\nrepeatable = true");
    start(&post);
    post.feed("orders set isles ann", &unrepeatable);
    resolve(&post);
    assert!(post.fails("game verify isles").contains("does not agree"));
}
