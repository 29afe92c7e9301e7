//! Keeping an installation: backups, a damaged database, a second installation, and the manual's own lines.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Command;

use serde_json::Value;

use crate::support::{Draft, Installation, process, watch_for};

const MANUAL: &str = include_str!("../../docs/running.md");

fn show(post: &Installation) -> Value {
    post.json("game show friday --json")
}

fn held(post: &Installation) -> Vec<Value> {
    post.json("inbox --json").as_array().unwrap().iter().filter(|row| row["status"] == "held").cloned().collect()
}

/// Orders, press and the GM's `resolve`, all acted on.
fn play_on(post: &Installation) -> [Draft; 2] {
    let orders = post.next("red", "welcome").reply("launder\npress blue: A secret pact.");
    let resolve = post.next("gm", "notice").reply("resolve 1");
    post.ask(orders.clone());
    post.ask(resolve.clone());
    assert_eq!(show(post)["step"], 2);
    [orders, resolve]
}

fn assert_waits_for_the_gm(post: &Installation) {
    post.next_saying("gm", "games are paused").says("friday: paused, at step 1");
    post.next_saying("gm", "came after the backup").says("gm@example.org (a GM)").says("red@example.org");
    post.next_saying("blue", "put back to a saved copy");
    assert_eq!((&show(post)["status"], &show(post)["step"]), (&"paused".into(), &1.into()));
    assert_eq!(held(post).len(), 2);
    assert_eq!(post.mail("blue").iter().filter(|mail| mail.has("A secret pact")).count(), 1);
}

#[test]
fn a_restore_pauses_the_games_and_holds_newer_mail_until_the_gm_decides() {
    let post = Installation::new();
    post.start_usual_game();
    post.ok("run --once");
    post.ok("backup copy.db");
    play_on(&post);
    post.start_daemon();
    assert!(post.fails("restore copy.db").contains("Stop it"));
    post.kill_daemon();
    assert!(post.fails("restore config/turnpost.toml").contains("not a database"));
    assert_eq!(show(&post)["step"], 2);

    let said = post.ok("restore copy.db");
    assert!(said.contains("Kept 2 messages") && said.contains("friday: paused, at step 1"), "{said}");
    assert_waits_for_the_gm(&post);
    post.ask(post.next("green", "welcome").reply("launder"));
    assert_eq!(post.orders("green")[0], "launder", "mail from after the restore is taken as usual");

    assert!(post.fails("inbox release 999").contains("not held"));
    post.ok(&format!("inbox release {}", held(&post)[0]["id"]));
    post.ok("inbox discard --all");
    post.ok("game resume friday");
    post.ok("run --once");
    assert_eq!((&post.orders("red")[0], &show(&post)["step"]), (&"launder".into(), &1.into()));
    assert_eq!(show(&post)["status"], "running");
}

#[test]
fn a_plain_copy_of_the_file_is_a_restore() {
    let post = Installation::new();
    post.start_usual_game();
    post.ok("run --once");
    fs::copy(post.path("state/turnpost.db"), post.path("copy.db")).unwrap();
    let mails = play_on(&post);
    fs::copy(post.path("copy.db"), post.path("state/turnpost.db")).unwrap();
    mails.iter().for_each(|mail| post.send(mail));
    assert_waits_for_the_gm(&post);
}

#[test]
fn status_finds_a_damaged_game_a_damaged_table_and_an_empty_file() {
    let post = Installation::new();
    post.start_usual_game();
    post.ok("run --once");
    post.ok("status");
    post.ok("backup copy.db");
    let path = post.path("state/turnpost.db");
    let assert_trouble = |cause: &str| {
        let output = post.run("status");
        assert!(
            output.code == 1 && output.stdout.starts_with("TROUBLE") && output.stderr.contains(cause),
            "{output:?}"
        );
    };
    let database = rusqlite::Connection::open(&path).unwrap();
    database.execute("UPDATE games SET record = substr(record, 1, 99)", []).unwrap();
    assert_trouble("the game friday");
    let start = "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = 'games'";
    let start = database.query_row(start, [], |row| row.get::<_, u32>(0)).unwrap() as usize;
    drop(database);
    let mut bytes = fs::read(&path).unwrap();
    bytes[start..start + 512].fill(0xff);
    fs::write(&path, bytes).unwrap();
    assert_trouble("damaged");

    fs::write(&path, "").unwrap();
    assert_trouble("empty (0 bytes)");
    assert!(post.fails("run --once").contains("turnpost restore"));
    assert_eq!(post.feed("deliver", Draft::new("red", "launder").bytes()).code, 75);
    assert_eq!(path.metadata().unwrap().len(), 0);
    post.ok("restore copy.db");
    assert_eq!(show(&post)["step"], 1);
}

#[test]
fn a_reply_to_another_installations_mail_is_told_to_the_gm_once() {
    let (post, welcome) = Installation::with_welcome();
    let other = Installation::new();
    for text in ["launder", "status"] {
        other.send(&welcome.reply(text));
    }
    other.next_saying("gm", "two installations").says("red@example.org");
    assert_eq!(other.mail("gm").iter().filter(|mail| mail.has("two installations")).count(), 1);

    post.ok("player replace friday red new@example.org");
    post.send(&welcome.reply("launder"));
    post.ok("run --once");
    assert!(post.mail("gm").iter().all(|mail| !mail.has("two installations")), "a forgotten key is still ours");
}

#[test]
fn an_erased_password_is_in_no_file() {
    let (post, welcome) = Installation::with_welcome();
    post.start_daemon();
    post.ask(welcome.reply("password quite-memorable"));
    let has_it = |name| String::from_utf8_lossy(&fs::read(post.path(name)).unwrap()).contains("quite-memorable");
    let is_gone = || (!has_it("state/turnpost.db") && !has_it("state/turnpost.db-wal")).then_some(());
    watch_for(is_gone).expect("the password lingers");
}

#[test]
fn each_installation_has_a_feed_id_of_its_own() {
    let id = |post: &Installation| {
        post.ok("site public");
        let feed = fs::read_to_string(post.path("public/feed.xml")).unwrap();
        fs::remove_dir_all(post.path("public")).unwrap();
        feed.lines().find(|line| line.starts_with("<id>")).unwrap().to_owned()
    };
    let post = Installation::new();
    assert_eq!(id(&post), id(&post));
    assert_ne!(id(&post), id(&Installation::new()));
}

/// The manual's line that starts so, with only its two paths changed.
fn line_of_manual(start: &str, program: &str, post: &Installation) -> String {
    let line = MANUAL.lines().find(|line| line.starts_with(start)).unwrap();
    assert!(line.contains("/usr/local/bin/turnpost --config /etc/turnpost/turnpost.toml "), "{line}");
    let config = post.path("config/turnpost.toml");
    line.replace("/usr/local/bin/turnpost", program).replace("/etc/turnpost/turnpost.toml", config.to_str().unwrap())
}

#[test]
fn the_manuals_cron_line_works_with_crons_own_path() {
    let post = Installation::new();
    post.start_usual_game();
    let line = line_of_manual("*/5 ", env!("CARGO_BIN_EXE_turnpost"), &post);
    let mut cron = Command::new("/bin/sh");
    cron.args(["-c", line.splitn(6, ' ').last().unwrap()]).env_clear().env("PATH", "/usr/bin:/bin").current_dir("/");
    let output = process::output(cron, b"");
    assert_eq!((output.code, output.stdout + &output.stderr), (0, String::new()));
    assert_eq!(post.mail("red")[0].kind(), "welcome");
}

/// The alias router and the pipe transport are those of Exim's own default configuration.
const EXIM: &str = "spool_directory = HERE/spool
log_file_path = HERE/%s.log
qualify_domain = example.org
keep_environment =
tls_advertise_hosts =
deliver_drop_privilege
begin routers
aliases:
  driver = redirect
  data = ${lookup{$local_part}lsearch{HERE/aliases}}
  pipe_transport = address_pipe
begin transports
address_pipe:
  driver = pipe
  return_output
begin retry
* * F,1h,1m
";

mod lab {
    use super::*;

    #[test]
    #[ignore = "needs Dovecot and Exim"]
    fn a_backup_that_is_copied_into_place_is_a_restore() {
        let post = Installation::on_lab();
        post.start_usual_game();
        post.ok("run --once");
        post.ok("backup copy.db");
        play_on(&post);
        fs::remove_dir_all(post.path("state")).unwrap();
        post.write("state/turnpost.db", fs::read(post.path("copy.db")).unwrap());
        assert_waits_for_the_gm(&post);
    }

    #[test]
    #[ignore = "needs Dovecot and Exim"]
    fn the_manuals_alias_line_works_under_exim_which_keeps_what_cannot_be_stored() {
        let (post, welcome) = Installation::with_welcome();
        let here = post.path("").to_str().unwrap().trim_end_matches('/').to_owned();
        // Exim runs no pipe as root, and the build's folder may be closed to others.
        fs::copy(env!("CARGO_BIN_EXE_turnpost"), post.path("turnpost")).unwrap();
        let (user, group) = match post.path("").metadata().map(|folder| (folder.uid(), folder.gid())).unwrap() {
            (0, _) => (65534, 65534),
            own => own,
        };
        post.write("aliases", line_of_manual("turns: ", &format!("{here}/turnpost"), &post) + "\n");
        post.write("exim.conf", format!("HERE = {here}\nexim_user = {user}\nexim_group = {group}\n{EXIM}"));
        fs::set_permissions(post.path("exim.conf"), fs::Permissions::from_mode(0o644)).unwrap();
        assert!(Command::new("chown").args(["-R", &format!("{user}:{group}"), &here]).status().unwrap().success());
        let exim = |arguments: &[&str], input: &[u8]| {
            let mut command = Command::new("/usr/sbin/exim4");
            std::os::unix::process::CommandExt::uid(&mut command, user);
            std::os::unix::process::CommandExt::gid(&mut command, group);
            command.args(["-C", &format!("{here}/exim.conf")]).args(arguments).current_dir(&here);
            let output = process::output(command, input);
            output.stderr + &fs::read_to_string(post.path("main.log")).unwrap_or_default()
        };

        let sound = fs::read(post.path("config/turnpost.toml")).unwrap();
        post.write("config/turnpost.toml", "half an edit");
        let log = exim(&["-odf", "-oi", "turns"], &welcome.reply("launder").bytes());
        assert!(log.contains("defer") && log.contains("returned 75"), "{log}");
        post.write("config/turnpost.toml", sound);
        let log = exim(&["-qff"], b"");
        assert!(log.contains("Completed") && !log.contains(" ** "), "{log}");
        assert_eq!(post.orders("red")[0], "launder");
    }
}
