//! A run is all or nothing, keeps to its limits, and holds up nothing else.
#![cfg(target_os = "linux")]

use std::fs;
use std::time::Duration;

use super::{block, edit, mirrored, resolve, shown, start, started, with_mirror};
use crate::support::process::assert_gone;
use crate::support::{Installation, watch_for};

/// Makes each run start a process outside its group, note both in `runs`, and wait until the file `go` exists.
fn make_slow(post: &Installation) {
    let [runs, go] = ["runs", "go"].map(|name| post.path(name).display().to_string());
    let orders = format!("do setsid sleep 600 & echo $$ $! >>{runs}\ndo until [ -e {go} ]; do sleep 0.1; done");
    assert_eq!(post.feed("orders set isles ann", block(&orders)).code, 0);
}

/// The processes of each run so far.
fn runs(post: &Installation) -> Vec<Vec<String>> {
    let noted = fs::read_to_string(post.path("runs")).unwrap_or_default();
    noted.lines().map(|line| line.split(' ').map(String::from).collect()).collect()
}

fn await_run(post: &Installation, number: usize) -> Vec<String> {
    watch_for(|| runs(post).get(number - 1).cloned()).expect("the engine never ran")
}

#[test]
fn a_fault_or_a_limit_commits_nothing_and_pauses_the_game() {
    let post = with_mirror();
    edit(&post, "mirror/game.toml", "timeout = \"1m\"", "timeout = \"5s\"\ndisk_mib = 1");
    start(&post);
    for (command, why) in [
        ("echo $((6 * 7007)); exit 3", "42042"),
        ("kill -9 $$", "SIGKILL"),
        ("sleep 60", "took more than 5 seconds"),
        ("yes", "wrote more than 16 MiB"),
        ("yes >state/large", "more than 1 MiB of disk"),
        ("echo '{\"winners\": [\"anne\"]}' >out/result.json", "Did you mean ann?"),
    ] {
        post.feed("orders set isles ann", block(&format!("do {command}")));
        assert!(post.fails("game resolve isles --yes").contains(why), "{command}");
        assert_eq!((shown(&post, "status"), shown(&post, "step")), ("paused".into(), 1.into()));
    }
    post.next_saying("gm", "42042");
    assert!(!post.was_told("ann", "42042"));
    post.feed("orders set isles ann", block("work"));
    resolve(&post);
    post.next("bob", "digest").says("start 0 run 1 Next");
    assert_eq!(fs::read_dir(post.path("state/engines/work")).unwrap().count(), 0);
}

#[test]
fn a_run_that_is_cut_off_leaves_no_process_and_counts_once() {
    let (post, _) = started();
    make_slow(&post);
    let mut shell = post.command("game resolve isles --yes").spawn().unwrap();
    let processes = await_run(&post, 1);
    assert!(post.fails("game resolve isles --yes").contains("is being run"));
    shell.kill().and_then(|()| shell.wait()).unwrap();
    assert_gone(&processes);
    for (number, end) in (2..).zip([Installation::kill_daemon, Installation::stop_daemon]) {
        post.start_daemon();
        let processes = await_run(&post, number);
        end(&post);
        assert_gone(&processes);
        assert_eq!((shown(&post, "status"), shown(&post, "step")), ("running".into(), 1.into()));
    }
    post.write("go", "");
    post.next("bob", "digest").says("start 0 run 1 Next");
    assert_gone(&await_run(&post, 4));
    assert_eq!(fs::read_dir(post.path("state/engines/work")).unwrap().count(), 0);
}

#[test]
fn a_slow_run_holds_up_no_mail_and_no_other_game_and_feeds_the_watchdog() {
    let (post, welcome) = started();
    post.start_usual_game();
    make_slow(&post);
    let systemd = post.start_daemon_watched(2);

    let notice = post.next_saying("gm", "[isles]");
    post.ask(notice.reply("resolve 1")).says("its engine is about to run");
    await_run(&post, 1);
    post.ask(notice.reply("status")).says("is being run");
    post.ask(welcome.reply(&block("late"))).says("is being run");
    post.ask(post.next("red", "welcome").reply("launder")).says("launder");
    post.ok("game deadline friday +1s --yes");
    post.next("red", "sheet");
    // A stuck daemon stops feeding it after four of these.
    systemd.set_nonblocking(true).unwrap();
    while systemd.recv(&mut [0; 64]).is_ok() {}
    systemd.set_nonblocking(false).unwrap();
    systemd.set_read_timeout(Some(Duration::from_secs(20))).unwrap();
    (0..6).for_each(|_| assert!(systemd.recv(&mut [0; 64]).is_ok(), "the watchdog went hungry"));
    let database = rusqlite::Connection::open(post.path("state/turnpost.db")).unwrap();
    database.execute_batch("UPDATE games SET wake = wake - 600 WHERE name = 'isles'").unwrap();
    assert!(post.ok("status").contains("overdue turns 0"));

    post.write("go", "");
    assert!(mirrored(&post.next("ann", "sheet")).contains("setsid"));
    assert_eq!(runs(&post).len(), 1);
}

#[test]
fn a_slow_preview_holds_up_no_mail() {
    let (post, _) = started();
    make_slow(&post);
    post.start_daemon();
    post.ask(post.next_saying("gm", "has started").reply("preview")).says("a mail of its own");
    await_run(&post, 1);
    post.ask(post.next("bob", "welcome").reply(&block("work"))).says("Checked for bob.");
    post.write("go", "");
    post.next_saying("gm", "Preview of Turn 1").says("start 0 run 1");
    assert_eq!((runs(&post).len(), shown(&post, "step")), (1, 1.into()));
}

#[test]
fn what_the_gm_reviewed_is_what_goes_out() {
    let (post, _) = started();
    post.write("go", "");
    make_slow(&post);
    assert!(post.ok("game preview isles").contains("run 1"));
    post.ok("game policy isles review=on");
    post.ok("game resolve isles --yes");
    let question = post.next_saying("gm", "Approve Turn 1?");
    post.ask(question.reply("approve 1"));
    assert_eq!(post.next("ann", "sheet").files(), question.files());
    assert_eq!(runs(&post).len(), 2, "one run for the preview, and one for the review");
}

#[test]
fn an_adapter_gets_a_clean_environment_and_its_own_copy_of_the_folder() {
    let (post, _) = started();
    fs::remove_dir_all(post.path("mirror")).unwrap();
    let orders = "do { env | cut -d= -f1 | sort; cat - settings.json; ls $TURNPOST_RULES; } >out/seats/ann/body.txt";
    post.feed("orders set isles ann", block(orders));
    let sheet = resolve(&post);
    sheet.says("PATH PWD").says("TURNPOST_RULES TURNPOST_SEED TURNPOST_STEP").says("\"red\" } adapter game.toml");
    assert!(!sheet.has("HOME"));
}
