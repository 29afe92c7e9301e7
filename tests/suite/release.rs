//! What each release stored must open in every later one.
//!
//! `tests/fixtures/release-VERSION` holds a database, an exported game, what `game show` said of each game, and mail
//! that players had written but not yet sent. A release adds its folder with `write_fixture`, and never edits one:
//! once its version is set, run `cargo test --test suite -- --ignored release::write_fixture`. If an earlier release's
//! test fails, add a migration or raise the game's `version`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Draft, Installation, Mail, address};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
const SEATS: [&str; 4] = ["red", "blue", "green", "gold"];
/// The game of one's own, which also has the undo, the held message, the password and the queued mail.
const OWN: &str = "pearls";
/// A game of an outside engine's.
const HOSTED: &str = "hosted";
const FINISHED: &str = "finished";
const ANNOUNCEMENT: &str = "This was queued by an earlier release.";

fn releases() -> Vec<PathBuf> {
    let folders = fs::read_dir(FIXTURES).unwrap().flatten();
    let releases = folders.filter(|folder| folder.file_name().to_string_lossy().starts_with("release-"));
    let releases: Vec<_> = releases.map(|folder| folder.path()).collect();
    assert!(!releases.is_empty());
    releases
}

fn restore(release: &Path) -> Installation {
    let post = Installation::new();
    post.write("state/turnpost.db", fs::read(release.join("turnpost.db")).unwrap());
    post
}

fn shown_then(release: &Path) -> Vec<Value> {
    let lines = fs::read_to_string(release.join("games.jsonl")).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn show(post: &Installation, game: &str) -> Value {
    post.json(&format!("game show {game} --json"))
}

/// A later release may show more, but not less.
fn assert_kept(then: &Value, now: &Value, path: &str) {
    match then.as_object() {
        Some(fields) => fields.iter().for_each(|(key, then)| assert_kept(then, &now[key], &format!("{path}.{key}"))),
        None => assert_eq!(then, now, "{path}"),
    }
}

/// Sends a mail that was kept with the release, and returns its answer.
fn send_kept(post: &Installation, release: &Path, name: &str) -> Mail {
    let kept = Mail::read(release.join(format!("mail/{name}.eml")));
    assert_eq!(post.feed("deliver", &kept.raw).code, 0);
    post.ok("run --once");
    let mut sent = Mail::all_in(&post.path("state/sent")).into_iter();
    sent.find(|mail| mail.header("In-Reply-To") == kept.header("Message-ID")).expect(name)
}

#[test]
fn every_game_is_as_it_was_and_verifies_and_reports() {
    for release in releases() {
        let post = restore(&release);
        for then in shown_then(&release) {
            let game = then["name"].as_str().unwrap();
            assert_kept(&then, &show(&post, game), game);
            post.ok(&format!("game verify {game}"));
            assert!(post.ok(&format!("game log {game}")).contains(&person("red", game)));
            let [digest, sheet] = ["", "--seat red"].map(|whose| post.ok(&format!("game report {game} {whose}")));
            assert!(digest.lines().count() > 3 && sheet.lines().count() > 3 && sheet != digest, "{digest}\n{sheet}");
        }
        assert!(post.ok(&format!("game report {OWN} --format html")).contains("data:image/png"));
        assert_eq!(show(&post, FINISHED)["status"], "over");
        assert!(post.ok(&format!("game log {OWN}")).contains("(undone)"));
    }
}

#[test]
fn every_game_plays_on_by_reply_to_a_stored_key() {
    for release in releases() {
        let post = restore(&release);
        let running = shown_then(&release).into_iter().filter(|game| game["status"] == "running");
        let answered = running.map(|then| (send_kept(&post, &release, then["name"].as_str().unwrap()), then));
        for (answer, then) in answered.collect::<Vec<_>>() {
            let game = then["name"].as_str().unwrap();
            // An answer that runs the step at once gets a sheet in place of a receipt.
            if answer.kind() != "sheet" {
                answer.says("OK:");
                post.ok(&format!("game resolve {game} --yes"));
            }
            assert!(show(&post, game)["step"].as_u64() > then["step"].as_u64(), "{game}");
            post.ok(&format!("game verify {game}"));
        }
    }
}

#[test]
fn queued_mail_goes_and_a_held_message_and_a_password_still_count() {
    for release in releases() {
        let post = restore(&release);
        post.next_saying(&person("red", OWN), ANNOUNCEMENT);
        for (name, seat) in [("confirm", "blue"), ("password", "green")] {
            assert!(show(&post, OWN)["orders"][seat].is_null());
            send_kept(&post, &release, name).says("OK:");
            assert_eq!(show(&post, OWN)["orders"][seat][0], "dive Shoal");
        }
        let taken = || post.json("inbox --all --json").as_array().unwrap().len();
        let before = taken();
        assert_eq!(post.feed("deliver", fs::read(release.join("mail/taken.eml")).unwrap()).code, 0);
        assert_eq!(taken(), before, "a message that the release took must still be known");
    }
}

#[test]
fn an_exported_game_is_imported_and_plays_on() {
    for release in releases() {
        let post = Installation::new();
        post.ok(&format!("game import '{}'", release.join("export.json").display()));
        let then = shown_then(&release).into_iter().find(|game| game["name"] == OWN).unwrap();
        assert_kept(&then["facts"], &show(&post, OWN)["facts"], OWN);
        post.ok(&format!("game resume {OWN}"));
        assert_eq!(post.feed(&format!("orders set {OWN} red"), "dive Shoal").code, 0);
        post.ok(&format!("game resolve {OWN} --yes"));
        assert!(show(&post, OWN)["step"].as_u64() > then["step"].as_u64());
        post.ok(&format!("game verify {OWN}"));
    }
}

#[test]
#[ignore = "writes this release's fixture"]
fn write_fixture() {
    let (post, release) =
        (Installation::new(), Path::new(FIXTURES).join(concat!("release-", env!("CARGO_PKG_VERSION"))));
    fs::create_dir_all(release.join("mail")).unwrap();
    let keep = |name: &str, draft: &Draft| fs::write(release.join(format!("mail/{name}.eml")), draft.bytes()).unwrap();
    post.ok("rules new own");
    post.write("short.toml", "turns = 1");
    begin(&post, FINISHED, "own --settings short.toml");
    play_step(&post, FINISHED);

    let rules = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/config/rules")).unwrap().flatten();
    let mut games: Vec<_> = rules.map(|file| file.path().file_stem().unwrap().to_str().unwrap().to_owned()).collect();
    games.sort();
    post.ok(&format!("rules new --engine {HOSTED}"));
    games.push(HOSTED.into());
    for game in &games {
        begin(&post, game, game);
        if game == "mafia" {
            // A day and a night in which nobody dies.
            (0..2).for_each(|_| drop(post.ok("game resolve mafia --yes")));
            post.ok("run --once");
        }
        while post.run(&format!("game report {game}")).code != 0 || replies(&post, game).is_empty() {
            play_step(&post, game);
        }
        keep(game, &replies(&post, game)[0]);
    }

    begin(&post, OWN, "own");
    play_step(&post, OWN);
    post.ok(&format!("game undo {OWN} --yes --reason Miscounted"));
    assert_eq!(post.feed(&format!("orders set {OWN} gold"), "sell").code, 0);
    // The examples may have led anywhere, and the kept orders must be possible.
    for seat in SEATS {
        post.ok(&format!("game set {OWN} seats.{seat}.at Port"));
    }
    post.ok(&format!("game resolve {OWN} --yes"));
    post.ok("run --once");
    let held = post.ask(Draft::new(&person("blue", OWN), "dive Shoal"));
    keep("confirm", &held.reply("confirm"));
    let setting = latest(&post, "green", OWN).reply("password marzipan");
    post.ask(setting.clone()).says("password is set");
    keep("taken", &setting);
    keep("password", &Draft::new(&person("green", OWN), "password marzipan\ndive Shoal"));
    keep(OWN, &latest(&post, "red", OWN).reply("dive Shoal"));
    post.ok(&format!("game policy {OWN} 'schedule=friday 18:00'"));
    post.ok(&format!("game deadline {OWN} 2099-01-02 18:00"));
    post.ok(&format!("game announce {OWN} '{ANNOUNCEMENT}'"));

    games.extend([OWN.into(), FINISHED.into()]);
    let shown: String = games.iter().map(|game| post.ok(&format!("game show {game} --json"))).collect();
    fs::write(release.join("games.jsonl"), shown).unwrap();
    fs::write(release.join("export.json"), post.ok(&format!("game export {OWN}"))).unwrap();
    // Sent mail would be much of the file, so only a little is kept.
    let database = rusqlite::Connection::open(post.path("state/turnpost.db")).unwrap();
    let trim = "DELETE FROM outbox WHERE state = 'sent' AND id > 10";
    database.execute_batch(trim).unwrap();
    post.ok("backup copy.db");
    // It stands for a live database, whose games must not open paused.
    rusqlite::Connection::open(post.path("copy.db"))
        .unwrap()
        .execute("UPDATE installation SET copied = NULL", [])
        .unwrap();
    let size = fs::copy(post.path("copy.db"), release.join("turnpost.db")).unwrap();
    assert!(size < 1_300_000, "the database has grown to {size} bytes");
}

/// Nobody plays in two games, so that a fresh mail need not name its game.
fn person(seat: &str, game: &str) -> String {
    address(&format!("{seat}.{game}"))
}

/// It has no deadlines, so that it is the same whenever it is opened.
fn begin(post: &Installation, game: &str, rules: &str) {
    post.ok(&format!("game new {game} --rules {rules} --schedule manual --policy time-limits=off"));
    for seat in SEATS.into_iter().chain((game == "mafia").then_some("white")) {
        post.ok(&format!("player add {game} {seat} {}", person(seat, game)));
    }
    post.ok(&format!("game start {game}"));
    post.ok("run --once");
}

fn latest(post: &Installation, seat: &str, game: &str) -> Mail {
    let mut mail = post.mail(&person(seat, game)).into_iter();
    mail.rfind(|mail| ["welcome", "sheet"].contains(&&*mail.kind())).unwrap()
}

/// Each awaited player's reply to their latest sheet, with orders that it offers.
fn replies(post: &Installation, game: &str) -> Vec<Draft> {
    let awaiting = show(post, game)["awaiting"].clone();
    let seats = SEATS.into_iter().filter(|seat| awaiting.as_array().unwrap().contains(&(*seat).into()));
    seats.map(|seat| latest(post, seat, game)).map(|sheet| sheet.reply(&orders(game, &sheet))).collect()
}

fn orders(game: &str, sheet: &Mail) -> String {
    match game {
        "freeform" => "I search the cellar.".into(),
        "mafia" => "vote white".into(),
        HOSTED => "dig 1".into(),
        "moonshine-kingdom" if sheet.has("Your Play") => "laylow".into(),
        "moonshine-kingdom" => {
            let offers = sheet.text.lines().skip_while(|line| !line.starts_with("Reply with"));
            offers.filter_map(|line| line.strip_prefix("- ")).take(1).collect()
        }
        _ => sheet.example(),
    }
}

fn play_step(post: &Installation, game: &str) {
    let before = show(post, game);
    replies(post, game).iter().for_each(|reply| post.send(reply));
    if game == "freeform" && before["awaiting"][0] == "gm" {
        let answer = "To all:\nThe river rises [[2d6]] feet.\nTo red:\nYou find a key.\nTo blue:\nTo green:\nTo gold:";
        assert_eq!(post.feed("orders set freeform gm", answer).code, 0);
    }
    if show(post, game)["step"] == before["step"] {
        post.ok(&format!("game resolve {game} --yes"));
    }
    post.ok("run --once");
}
