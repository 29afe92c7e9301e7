//! Mafia by mail and by paste.

use serde_json::{Value, json};

use crate::support::{Installation, Mail, watch_for};

pub const SEATS: [&str; 7] = ["ann", "bob", "cat", "dan", "eve", "fay", "gus"];

/// Makes ann the cop, bob the doctor, and fay and gus the mafia.
pub fn cast(post: &Installation) {
    let roles = [("fay", "mafia"), ("gus", "mafia"), ("ann", "cop"), ("bob", "doctor")];
    let town = ["cat", "dan", "eve"].map(|seat| (seat, "town"));
    // With a serial killer about, nobody wins while the others change sides.
    let standby = [("eve", "serial_killer")];
    for (seat, role) in standby.into_iter().chain(roles).chain(town) {
        post.ok(&format!("game set friday seats.{seat}.role {role} --yes"));
    }
}

pub fn shown(post: &Installation) -> Value {
    post.json("game show friday --json")
}

struct Village {
    post: Installation,
}

impl Village {
    fn start() -> Self {
        Self::start_on(Installation::new())
    }

    fn start_on(post: Installation) -> Self {
        post.start_game("friday", "mafia", &SEATS);
        cast(&post);
        post.ok("run --once");
        Self { post }
    }

    fn latest(&self, seat: &str, kinds: &[&str]) -> Option<Mail> {
        self.post.mail(seat).into_iter().rfind(|mail| kinds.contains(&&*mail.kind()))
    }

    /// Replies to the seat's latest sheet, and gives the answer.
    #[track_caller]
    fn write(&self, seat: &str, text: &str) -> Mail {
        let title = shown(&self.post)["title"].as_str().unwrap().to_owned();
        let is_current = |mail: &Mail| mail.has(&title) || mail.has("You are dead");
        let sheet = watch_for(|| self.latest(seat, &["welcome", "sheet"]).filter(is_current));
        self.post.ask(sheet.unwrap().reply(text))
    }

    fn resolve(&self) {
        self.post.ok("game resolve friday --yes");
        self.post.ok("run --once");
    }

    fn who_read(&self, words: &str) -> Vec<&str> {
        SEATS.into_iter().filter(|seat| self.post.was_told(seat, words)).collect()
    }
}

#[test]
fn a_whole_game_is_played_by_mail_and_verifies() {
    play_a_whole_game(&Village::start());
}

mod lab {
    #[test]
    #[ignore = "needs Dovecot and Exim"]
    fn a_whole_game_is_played_through_real_mail_servers() {
        let village = super::Village::start_on(super::Installation::on_lab());
        village.post.start_daemon();
        super::play_a_whole_game(&village);
    }
}

fn play_a_whole_game(village: &Village) {
    let post = &village.post;
    village.write("ann", "vote cat");
    village.write("ann", "Changed my mind. VOTE: gus").says("OK: 1 order on file").says("gus (1): ann");
    village.write("bob", "I'll vote for Gus");
    village.write("cat", "say\nGus is far too quiet.\nvote gus").says("OK:").says("gus (3): ann, bob, cat");
    assert_eq!(village.who_read("gus (3)"), ["cat"], "nobody gets a mail for another's vote");
    village.write("dan", "vote gus").says("have closed Day 1");
    post.ask(post.next("cat", "welcome").reply("unvote")).says("too late for Day 1");
    post.next("eve", "digest").says("gus is voted out").says("was a mafia goon").says("far too quiet");

    village.write("gus", "say\nBoo! It was fay.").says("The dead may talk only to each other");
    village.write("cat", "say\nAnyone awake?").says("At night the town is silent");
    village.write("ann", "check fay").says("OK: 1 order on file");
    village.write("fay", "Tonight I'll kill cat").says("kill cat");
    post.ok("game resolve friday --yes");
    post.next_saying("ann", "fay is mafia");
    assert_eq!((village.who_read("fay is mafia"), village.who_read("Boo!")), (vec!["ann"], vec!["gus"]));
    village.write("cat", "press dead\nWho did it?");
    post.ask(post.next_saying("gus", "Who did it?").reply("Never you mind.")).says("Sent to cat");
    post.next_saying("cat", "Never you mind");
    assert_eq!(village.who_read("Never you mind"), ["cat", "gus"]);

    ["ann", "bob", "dan"].iter().for_each(|seat| drop(village.write(seat, "vote fay")));
    post.next_saying("cat", "Victory for the town");
    assert_eq!(shown(post)["winners"], json!(["ann", "bob", "cat", "dan", "eve"]));
    assert!(!post.ok("game verify friday").contains("not replayed"));
}

#[test]
fn talk_and_votes_go_out_in_batches_and_a_reply_to_one_is_public() {
    let village = Village::start();
    let post = &village.post;
    post.ok("game policy friday batch-gap=0s");
    village.write("ann", "say\nWho is with me?");
    let batch = post.next("bob", "press");
    post.ok("game policy friday batch-gap=2h");
    post.ask(batch.says("Who is with me?").reply("I am, so VOTE: fay\ncheck cta")).says("vote fay");
    village.write("cat", "vote fay");
    village.write("fay", "press mafia\nThey are on to me.").says("Sent to gus");
    village.write("dan", "press mafia\nHello?").says("You cannot write to the group 'mafia'");
    village.write("dan", "press eve\nHello?").says("no private letters");
    village.write("dan", "every turn: vote eve").says("cannot be sent ahead");
    village.write("dan", "vote count").says("fay (2): bob, cat");
    assert_eq!(village.who_read("I am, so"), ["bob"]);
    village.resolve();
    post.next("eve", "digest").says("I am, so VOTE: fay");
    assert_eq!((village.who_read("check cta"), village.who_read("on to me")), (vec!["bob"], vec!["fay", "gus"]));
}

#[test]
fn nothing_at_night_shows_who_acts() {
    let village = Village::start();
    let post = &village.post;
    post.ok("game policy friday misses=2 grace=1h cooling-off=0s");
    village.resolve();
    let sheet = village.latest("cat", &["sheet"]).unwrap();
    assert!(!sheet.has("Waiting for") && sheet.subject.ends_with("Night 1"), "{}", sheet.text);
    assert_eq!(village.latest("ann", &["sheet"]).unwrap().subject, sheet.subject.replace("cat", "ann"));
    assert_eq!(shown(post)["awaiting"], json!(["ann", "bob", "fay", "gus"]));

    post.ok("game policy friday blind=on");
    for (seat, text) in [("ann", "check cat"), ("bob", "pass"), ("fay", "pass"), ("gus", "pass")] {
        village.write(seat, &format!("{text}\nready"));
    }
    post.ok("run --once");
    assert_eq!((&shown(post)["title"], &shown(post)["awaiting"]), (&json!("Night 1"), &json!(SEATS)));
    assert!(!(post.ok("game show friday") + &post.ok("game log friday")).contains("ann <"));
    assert!(!post.ok("game show friday").contains("orders in"));

    post.ok("game deadline friday +0s --yes");
    std::thread::sleep(std::time::Duration::from_millis(1100));
    post.ok("run --once");
    assert_eq!(shown(post)["title"], "Day 2");
    assert!(!post.was_told("gm", "in a row"));
    // Those who wrote in the night have missed as many turns as those who could not.
    village.resolve();
    assert!(SEATS.iter().all(|seat| post.was_told("gm", &format!("{seat} has missed 2 turns"))));
}

#[test]
fn a_modkill_is_at_once_drops_votes_and_can_make_a_majority() {
    let village = Village::start();
    let post = &village.post;
    village.write("eve", "vote dan");
    ["ann", "bob", "cat"].iter().for_each(|seat| drop(village.write(seat, "vote gus")));
    village.write("ann", "modkill fay").says("Only the GM");
    let notice = post.next("gm", "notice");
    post.ask(notice.reply("modkill dna")).says("Did you mean dan?");
    post.ask(notice.reply("modkill dan")).says("dan was a townie");
    post.next_saying("fay", "The GM has modkilled dan");
    post.next_saying("eve", "1 order dropped");
    assert_eq!(shown(post)["title"], "Day 1");
    assert!(post.feed("orders set friday gm", "modkill eve").stdout.contains("modkilled eve"));
    assert_eq!(shown(post)["title"], "Night 1");
    assert!(!post.ok("game verify friday").contains("not replayed"));
}

/// On the forum, ann is `ann_99`.
fn played_by_paste() -> Installation {
    let post = Installation::new();
    post.ok("game new friday --rules mafia");
    SEATS.iter().for_each(|seat| drop(post.ok(&format!("player add friday {seat} forum:{seat}_99"))));
    post.ok("game start friday");
    post
}

#[test]
fn a_days_posts_are_pasted_as_it_grows_and_the_count_comes_back() {
    let post = played_by_paste();
    cast(&post);
    let mut day = "=== ann_99 https://example.org/p/1 ===\n[b]vote gus[/b]\n=== bob ===\n[vote]gus[/vote]\n\
                   === ann ===\nunvote\n=== bob ===\nunvote\n=== cat https://example.org/p/5 ===\nVOTE: gus\n\
                   === dan ===\n[quote]VOTE: ann[/quote]\nI pass. VOTE: gus\n=== eve ===\nVOTE: the lurker\n"
        .to_owned();
    let answer = post.feed("forum paste friday", &day).stdout;
    assert!(answer.contains("[b]gus (2):[/b] [url=https://example.org/p/5]cat[/url], dan"), "{answer}");
    assert!(answer.starts_with("=== eve ===") && !answer.contains("=== ann"), "{answer}");

    assert!(post.feed("forum paste friday", "=== anne ===\nvote gus").stderr.contains("Did you mean ann?"));
    day.push_str("=== A Spectator ===\nWhat a game!\n=== ann ===\nvote gus\n");
    let answer = post.feed("forum paste friday", &day);
    assert!(answer.stdout.contains("gus (3)") && answer.stderr.contains("7 posts"), "{answer:?}");

    let answer = post.feed("forum paste friday", "=== eve ===\nvote gus\n=== cat ===\nunvote");
    assert!(answer.stdout.contains("gus (4)") && answer.stderr.contains("1 post after it"), "{answer:?}");
    assert_eq!(shown(&post)["title"], "Night 1");
    post.feed("forum paste friday", "=== ann ===\ncheck fay\n=== fay ===\nkill bob");
    assert_eq!(shown(&post)["orders"], json!({"ann": ["check fay"], "fay": ["kill bob"]}));
}

#[test]
fn a_password_in_a_pasted_thread_is_neither_set_nor_kept() {
    let post = played_by_paste();
    let day = "=== ann ===\nvote gus\npassword sesame\n=== bob ===\nvote gus";
    let answer = post.feed("forum paste friday", day).stdout;
    assert!(answer.contains("gus (2)") && !answer.contains("password is set"), "{answer}");
    let export = post.ok("game export friday");
    assert!(export.contains("vote gus") && !export.contains("sesame") && !export.contains("argon2"));
}
