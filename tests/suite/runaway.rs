//! A GM's code that runs away stops nothing else, and leaves no process behind.
#![cfg(target_os = "linux")]

use std::fs;
use std::time::Duration;

use crate::support::process::assert_gone;
use crate::support::{Draft, Installation, watch_for};

/// Rhai counts no operations inside a closure, so only the process's limits can stop these.
const ENDLESS: &str = "let r = []; r.pad(9000, 0); let a = r; let b = r; r.some(|x| a.some(|y| b.some(|z| false)));";
const HOARD: &str = "let row = []; row.pad(20000, 0); let r = row; let all = r.map(|x| row);";

const MANIFEST: &str = r#"title = "Trap"
players = { min = 2, max = 2 }
[[order]]
pattern = "wait"
help = "Does nothing."
[[order]]
pattern = "spring <n:number>"
help = "Runs away."
"#;

/// A game whose `check` or `resolve` runs the code for the order `spring`.
fn write_trap(post: &Installation, in_check: &str, in_resolve: &str) {
    post.write("trap/game.toml", MANIFEST);
    let script = format!(
        "fn setup(game) {{ game }}
         fn check(view, order, earlier) {{ if order.id == \"spring\" {{ {in_check} }} }}
         fn resolve(game, orders) {{ for order in orders {{ if order.id == \"spring\" {{ {in_resolve} }} }} game }}
         fn brief(view) {{ #{{ examples: [\"wait\"] }} }}
         fn bot(view) {{ [\"spring 1\"] }}
         fn winners(game) {{ if game.turn > 3 {{ return []; }} }}"
    );
    post.write("trap/game.rhai", script);
}

/// With the daemon running on the game `trap`, and on `calm`, which has the same script.
fn with_trap(in_check: &str, in_resolve: &str) -> Installation {
    let post = Installation::new();
    write_trap(&post, in_check, in_resolve);
    post.start_game("trap", "./trap", &["ann", "bob"]);
    post.start_game("calm", "./trap", &["cat", "dan"]);
    post.start_daemon();
    post
}

/// Leaves it for the daemon alone to take.
fn drop_in(post: &Installation, name: &str, draft: &Draft) {
    post.write("state/inbox/tmp/mail", draft.bytes());
    fs::rename(post.path("state/inbox/tmp/mail"), post.path(&format!("state/inbox/new/{name}"))).unwrap();
}

/// The fields of `/proc/PID/stat` after the name: the state, the parent and so on.
fn stat(process: u32) -> Vec<String> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    stat.rsplit(')').next().unwrap().split_whitespace().map(String::from).collect()
}

/// Waits until a child of the daemon has worked for a third of a second, and gives all its children.
fn await_runaway(post: &Installation) -> Vec<u32> {
    let daemon = post.daemon_id().to_string();
    let found = watch_for(|| {
        let all = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        let children: Vec<u32> = all.filter(|process| stat(*process).get(1) == Some(&daemon)).collect();
        let has_worked = |child: &u32| stat(*child).get(11).is_some_and(|ticks| ticks.parse::<u32>().unwrap() > 33);
        children.iter().any(has_worked).then_some(children)
    });
    found.expect("no worker ran away")
}

fn fates(post: &Installation) -> Vec<serde_json::Value> {
    post.json("inbox --json").as_array().unwrap().iter().map(|row| row["status"].clone()).collect()
}

#[test]
fn other_games_get_receipts_and_turns_while_a_check_runs_away() {
    let post = with_trap(ENDLESS, "");
    drop_in(&post, "1", &post.next("ann", "welcome").reply("spring 1"));
    let workers = await_runaway(&post);
    drop_in(&post, "2", &post.next("bob", "welcome").reply("wait"));
    post.ok("game deadline trap +2s");
    post.ask(post.next("cat", "welcome").reply("wait")).says("wait");
    post.ok("game deadline calm +3s");
    post.next("cat", "sheet");
    assert_eq!(fates(&post), ["new", "new"], "the game's own mail keeps its order");
    assert_eq!(post.json("game show trap --json")["step"], 1, "and its turn waits for that mail");
    assert!(post.ok("status").starts_with("OK"));
    post.stop_daemon();
    assert_gone(&workers);
}

#[test]
fn a_games_own_mail_is_answered_while_its_step_runs_and_late_orders_wait() {
    let post = with_trap("", ENDLESS);
    let welcome = post.next("ann", "welcome");
    post.ask(welcome.reply("spring 1"));
    post.ok("game deadline trap +1s");
    await_runaway(&post);
    post.ask(welcome.reply("status")).says("is being run");
    post.ask(welcome.reply("wait")).says("is being run");
    assert_eq!(post.json("game show trap --json")["orders"]["ann"][0], "spring 1");
    post.ask(post.next("cat", "welcome").reply("wait")).says("wait");
    post.next_saying("gm", "seconds. Look for a loop that never ends");
    assert_eq!(post.json("game show trap --json")["status"], "paused");
}

#[test]
fn a_step_that_was_running_at_a_crash_runs_once_afterwards() {
    let slow = "let r = []; r.pad(250, 0); let a = r; r.some(|x| a.some(|y| false));";
    let post = with_trap("", slow);
    post.ask(post.next("ann", "welcome").reply("spring 1"));
    post.ok("game deadline trap +1s");
    let workers = await_runaway(&post);
    post.kill_daemon();
    assert_gone(&workers);
    post.next("bob", "sheet");
    assert_eq!(post.json("game show trap --json")["step"], 2);
    post.ok("game verify trap");
}

#[test]
fn an_order_that_runs_the_step_is_answered_by_its_sheet_or_by_word_of_the_fault() {
    let post = Installation::new();
    write_trap(&post, "", "throw \"No spring.\";");
    let one_seat = "fn next_step(game) { #{ awaiting: [\"ann\"], early: true } }";
    post.write("trap/game.rhai", fs::read_to_string(post.path("trap/game.rhai")).unwrap() + one_seat);
    post.start_game("trap", "./trap", &["ann", "bob"]);
    post.start_daemon();
    let order = post.next("ann", "welcome").reply("wait");
    drop_in(&post, "1", &order);
    let sheet = post.answer_to(&order);
    assert_eq!(sheet.kind(), "sheet");
    drop_in(&post, "2", &sheet.reply("spring 1"));
    post.next_saying("ann", "are on file. It waits for the GM").says("spring 1");
    post.next_saying("gm", "No spring.");
}

#[test]
fn a_daemon_that_is_stuck_says_so_and_leaves_the_watchdog_hungry() {
    let post = Installation::new();
    post.start_usual_game();
    let welcome = post.next("red", "welcome");
    let systemd = post.start_daemon_watched(2);
    let is_fed = || {
        systemd.set_nonblocking(true).unwrap();
        while systemd.recv(&mut [0; 64]).is_ok() {}
        systemd.set_nonblocking(false).unwrap();
        systemd.set_read_timeout(Some(Duration::from_secs(2))).unwrap();
        systemd.recv(&mut [0; 64]).is_ok()
    };
    let database = rusqlite::Connection::open(post.path("state/turnpost.db")).unwrap();
    database.execute_batch("BEGIN IMMEDIATE").unwrap();
    drop_in(&post, "1", &welcome.reply("status"));
    let is_stuck = || {
        is_fed();
        post.run("status").stderr.contains("The daemon is stuck").then_some(())
    };
    watch_for(is_stuck).expect("status never said so");
    assert!(!is_fed());
    database.execute_batch("ROLLBACK").unwrap();
    watch_for(|| is_fed().then_some(())).expect("the watchdog was never fed again");
}

#[test]
fn a_message_that_was_in_hand_at_two_crashes_is_quarantined() {
    let post = with_trap(ENDLESS, "");
    let welcome = post.next("ann", "welcome");
    drop_in(&post, "1", &welcome.reply("spring 1"));
    for end in [Installation::kill_daemon, Installation::stop_daemon, Installation::kill_daemon] {
        let workers = await_runaway(&post);
        end(&post);
        assert_gone(&workers);
        post.start_daemon();
    }
    post.next_saying("gm", "killed twice");
    post.next_saying("ann", "killed twice");
    assert_eq!(fates(&post), ["quarantined"]);
    post.ask(welcome.reply("wait")).says("wait");
}

#[test]
fn a_check_that_fills_its_memory_keeps_the_orders_and_names_the_function() {
    let post = with_trap(HOARD, "");
    let receipt = post.ask(post.next("ann", "welcome").reply("spring 1\nspring 2\nspring 3"));
    receipt.says("game.rhai:2: `check` took more than 256 MiB of memory");
    assert_eq!(post.json("game show trap --json")["orders"]["ann"].as_array().unwrap().len(), 3);
    post.ask(post.next("bob", "welcome").reply("wait"));
    assert!(post.ok("status").starts_with("OK"));
}

#[test]
fn the_commands_that_try_a_game_outlive_it() {
    let post = Installation::new();
    write_trap(&post, "", HOARD);
    let case = "[[case]]\nname = 'x'\n[[case.step]]\norders.ann = ['spring 1']";
    post.write("trap/cases.toml", format!("rules = '.'\nseats = {{ ann = '', bob = '' }}\n{case}"));
    for command in ["rules try ./trap", "simulate --rules ./trap --games 2", "cases trap/cases.toml"] {
        let output = post.run(command);
        assert_eq!(output.code, 1, "{command}");
        assert!((output.stdout + &output.stderr).contains("`resolve` took more than 256 MiB"), "{command}");
    }
}

#[test]
fn a_template_that_runs_away_gives_way_to_the_built_in_one() {
    let loops = "{% for a in range(end=9999) %}{% for b in range(end=9999) %}{% for c in range(end=9999) %}";
    let post = Installation::new();
    post.configure("templates = '../own'");
    post.write("own/neo-city/welcome.md", format!("{loops}{}", "{% endfor %}".repeat(3)));
    post.write("own/neo-city/sheet.md", "Dear {{ name }}");
    post.start_usual_game();
    post.ok("game resolve friday --yes");
    post.next("red", "welcome").says("Neo-City");
    post.next("red", "sheet").says("Dear ");
    post.next_saying("gm", "neo-city/welcome.md:1: Filling it in took more than 2 seconds");
}
