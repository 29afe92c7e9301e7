//! Files, both ways.

use std::fs;

use rand::{Rng, SeedableRng};

use crate::support::{Draft, Installation, Mail};

fn inn(post: &Installation) -> [Mail; 2] {
    post.start_game("inn", "freeform", &["red", "blue"]);
    ["red", "blue"].map(|seat| post.next(seat, "welcome"))
}

fn names(mail: &Mail) -> Vec<String> {
    mail.files().into_iter().map(|(name, _)| name).collect()
}

fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    rand::rngs::ChaCha8Rng::seed_from_u64(length as u64).fill_bytes(&mut bytes);
    bytes
}

/// How many files the database holds, and their bytes as it holds them.
pub fn stored(post: &Installation) -> (i64, i64) {
    let db = rusqlite::Connection::open(post.path("state/turnpost.db")).unwrap();
    let sql = "SELECT count(*), coalesce(sum(length(content)), 0) FROM files";
    db.query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?))).unwrap()
}

/// Makes the database take an owner for having sent this many MiB.
fn pretend_sent(post: &Installation, owner: &str, mebibytes: i64) {
    let db = rusqlite::Connection::open(post.path("state/turnpost.db")).unwrap();
    db.execute("INSERT INTO files VALUES (?1, ?2, 0, x'00')", (owner, mebibytes << 20)).unwrap();
    db.execute("INSERT INTO file_uses SELECT id, ?1, ?1, 1 FROM games", [owner]).unwrap();
}

#[test]
fn a_player_and_a_game_have_room_for_only_so_many_files() {
    let post = Installation::new();
    let [red, blue] = inn(&post);
    pretend_sent(&post, "red", 500);
    post.ask(red.reply("I dig.").attach("plan.pdf", "one")).says("plan.pdf").says("at most 500 MiB");
    post.ask(blue.reply("I dig.").attach("plan.pdf", "two")).says("OK:");
    pretend_sent(&post, "gm", 1548);
    post.ask(blue.reply("Deeper.").attach("more.pdf", "three")).says("more.pdf").says("at most 2 GiB");
    assert_eq!(stored(&post).0, 3);
}

#[test]
fn unproven_mail_cannot_fill_the_disk_with_files() {
    let post = Installation::new();
    inn(&post);
    post.ask(Draft::new("red", "I dig.").attach("plan.pdf", "one"));
    let db = rusqlite::Connection::open(post.path("state/turnpost.db")).unwrap();
    assert_eq!(db.execute("UPDATE files SET size = 200 << 20", []).unwrap(), 1);
    post.ask(Draft::new("blue", "I dig.").attach("plan.pdf", "two")).says("no room to keep its files");
    assert_eq!(stored(&post).0, 1);
}

#[test]
fn files_go_with_letters_and_never_on_a_guess() {
    let (post, red) = Installation::with_welcome();
    post.ask(red.reply("press blue\nOur border.").attach("border.png", "x")).says("Sent to blue");
    let press = post.next("blue", "press");
    assert_eq!(names(&press), ["border.png"]);
    post.ask(press.reply("").attach("treaty.txt", "launder"));
    assert_eq!(names(&post.next("red", "press")), ["treaty.txt"]);
    post.ask(red.reply("gm\nIs this legal?").attach("sums.ods", "x"));
    assert_eq!(names(&post.next_saying("gm", "Is this legal?")), ["sums.ods"]);

    let two = "press blue\nSee a.pdf.\n\npress green\nHello.";
    post.ask(red.reply(two).attach("a.pdf", "a").attach("b.pdf", "b")).says("a file was not sent").says("attach b.pdf");
    assert_eq!([names(&post.next("blue", "press")), names(&post.next("green", "press"))], [vec!["a.pdf"], vec![]]);
    post.ask(red.reply("launder\n\npress blue\nHello.").attach("my orders.xlsx", "o")).says("a file was not sent");
    assert!(post.next("blue", "press").files().is_empty());
    post.ask(red.reply("launder").attach("photo.jpg", "p")).says("a file was not read");

    let many =
        (0..=100).fold(red.reply("gm\nAll of them."), |draft, number| draft.attach(&format!("{number}.png"), "x"));
    post.ask(many).says("at most 100 files").says("100.png");

    let gm = post.next_saying("gm", "All of them.");
    assert_eq!(gm.files().len(), 100);
    let gm = post.ask(Draft::new("gm", "status"));
    post.ask(gm.reply("announce\nNew rules.\n\npress blue\nYours.").attach("rules.pdf", "r"))
        .says("nothing has gone out");
    assert!(post.mail("blue").iter().all(|mail| !mail.has("New rules.") && !mail.has("Yours.")));
    post.ask(gm.reply("announce\n*New* rules.").attach("rules.pdf", "r"));
    assert_eq!(names(&post.next_saying("green", "New rules.")), ["rules.pdf"]);
    assert_eq!(stored(&post).0, 4, "x, launder, a and r");
}

#[test]
fn a_held_message_keeps_its_files_until_it_is_settled() {
    let post = Installation::new();
    inn(&post);
    let forged = post.ask(Draft::new("red", "I surrender.").attach("white.png", "flag"));
    let own = post.ask(Draft::new("red", "I march.").attach("route.pdf", "north"));
    assert_eq!(stored(&post).0, 2);
    post.ask(forged.reply("no"));
    post.ask(own.reply("yes")).says("I march.").says("[File: route.pdf");
    assert_eq!(stored(&post).0, 1);
}

#[test]
fn a_file_is_stored_once_and_a_large_one_goes_in_a_mail_of_its_own() {
    let post = Installation::new();
    inn(&post);
    let atlas = "a map of the known world\n".repeat(300_000);
    post.write("atlas.txt", &atlas);
    post.write("same.txt", &atlas);
    post.ok("game story inn Later. --attach same.txt");
    post.ok("game announce inn Here. --attach atlas.txt");
    assert!(post.next_saying("red", "in a mail of its own").files().is_empty());
    assert!(post.next_saying("red", "(files, 1 of 1)").files() == [("atlas.txt".into(), atlas.into())]);
    assert!(matches!(stored(&post), (1, ..100_000)));
    fs::File::create(post.path("film.mp4")).unwrap().set_len((20 << 20) + 1).unwrap();
    assert!(post.fails("game announce inn Look. --attach film.mp4").contains("film.mp4 is over the limit of 20 MiB"));
}

#[test]
fn a_turn_goes_out_as_a_folder_and_comes_back_as_one() {
    let post = Installation::new();
    let [red, _] = inn(&post);
    post.ask(
        red.reply("=1+1, \"café\"\nTo all:").attach("a.xlsx", "1").attach("A.xlsx", "2").attach("orders.TXT", "3"),
    );
    post.ok("game resolve inn --yes");
    post.ok("game collect inn turn");
    let read = |name: &str| fs::read_to_string(post.path(name)).unwrap();
    assert!(
        read("turn/orders.csv").starts_with("\u{feff}seat,sent,orders,files\r\nred,yes,\"'=1+1, \"\"café\"\"\nTo all:")
    );
    assert!(read("turn/orders.csv").ends_with("\r\nblue,no,,\r\n"));
    assert_eq!(
        ["a.xlsx", "A (2).xlsx", "orders (2).TXT"].map(|name| read(&format!("turn/red/{name}"))),
        ["1", "2", "3"]
    );
    assert!(post.fails("game collect inn turn").contains("is not empty"));

    post.write("turn/all.md", "\u{feff}Rain.\r\n");
    post.write("turn/all/map.png", "map");
    post.write("turn/each.md", "You wrote: {orders}");
    post.write("turn/red/report.pdf", "for red");
    post.write("turn/blue/report.pdf", "for blue");
    post.write("turn/rde.md", "To blue: a secret.");
    assert!(post.fails("game answer inn turn").contains("Did you mean red?"));
    fs::rename(post.path("turn/rde.md"), post.path("turn/red.md")).unwrap();
    assert!(post.ok("game answer inn turn --dry-run").contains("You wrote: =1+1"));
    assert_eq!(stored(&post).0, 3);
    post.ok("game answer inn turn");
    let sheet = post.next("red", "sheet");
    let files = |whose: &str| [("map.png".to_owned(), b"map".to_vec()), ("report.pdf".into(), whose.into())];
    assert_eq!(sheet.says("To blue: a secret.").files(), files("for red"));
    let other = post.next_saying("blue", "report.pdf");
    assert!(other.files() == files("for blue") && !other.has("secret.") && !other.has("café"));

    post.ok("site public");
    let published = || {
        fs::read_dir(post.path("public/inn"))
            .unwrap()
            .flatten()
            .filter(|it| it.file_name().to_string_lossy().starts_with("file-"))
            .count()
    };
    assert_eq!(published(), 1);
    post.ok("game undo inn --yes");
    post.ok("site public");
    assert_eq!(published(), 0);

    // An export and a backup each hold every file.
    let elsewhere = Installation::new();
    elsewhere.write("inn.json", post.ok("game export inn"));
    elsewhere.ok("game import inn.json");
    let restored = Installation::new();
    post.ok("backup copy.db");
    restored.write("state/turnpost.db", fs::read(post.path("copy.db")).unwrap());
    assert_eq!([stored(&elsewhere), stored(&restored)], [stored(&post); 2]);
    elsewhere.ok("game resolve inn --yes");
    assert_eq!(elsewhere.next("red", "sheet").files(), files("for red"));
    elsewhere.ok("game verify inn");
}

#[test]
fn a_pasted_seats_files_are_written_out_for_the_gm() {
    let post = Installation::new();
    post.ok("game new inn --rules freeform");
    post.ok("player add inn red forum:ann");
    post.ok("game start inn");
    post.write("map.png", "map");
    post.ok("game announce inn Look. --attach map.png");
    post.ok("forum export inn out --step 0");
    assert_eq!(fs::read(post.path("out/private-red-file-map.png")).unwrap(), b"map");
}

#[test]
fn orders_typed_into_the_middle_of_the_quote_are_named_and_not_filed() {
    let (post, welcome) = Installation::with_welcome();
    assert!(!post.ask(welcome.reply("launder")).has("inside the quoted part"));
    let mut reply = welcome.reply("Below.");
    reply.text = reply.text.replacen("\n> \n", "\n> \n> hire thugs\n", 1);
    post.ask(reply).says("inside the quoted part").says("hire thugs");
    assert_eq!(post.orders("red"), serde_json::json!(["launder"]));
}

mod lab {
    use super::*;

    #[test]
    #[ignore = "needs Dovecot and Exim"]
    fn a_turn_with_files_both_ways_over_real_servers() {
        let post = Installation::on_lab();
        post.start_daemon();
        let [red, blue] = inn(&post);
        let budget = noise(30_000);
        let receipt = post.ask(red.reply("I build ships.").attach("../budget.xlsx", &budget));
        assert!(receipt.says("OK:").says("[File: budget.xlsx").files().is_empty());
        post.ask(blue.reply("").attach("plan.pdf", "%PDF")).says("[File: plan.pdf");
        post.ok("game resolve inn --yes");
        let bundle = post.next("gm", "sheet");
        assert_eq!(bundle.files(), [("plan.pdf".into(), "%PDF".into()), ("budget.xlsx".into(), budget)]);

        let answer = "To all:\n**War.**\n![](map.png)\nSeat\tShips\nred\t5\n\nTo each:\nYou have {Gold} gold.\n\nTo red:\nA spy reports.";
        let sheet = "\u{feff}Seat;Gold\r\nRed;1,5\r\nBlue;*7*\r\n";
        let with_files =
            |text: &str| bundle.reply(text).attach("map.png", "PNG").attach("t.csv", sheet).attach("spy.pdf", "secret");
        post.ask(with_files(answer)).says("Problem: nothing has gone out").says("Whom is spy.pdf for?");
        post.ask(with_files(&format!("{answer}\nattach spy.pdf")))
            .says("to all, with map.png")
            .says("to red, with spy.pdf");
        let digest = post.next("blue", "digest");
        assert_eq!(names(&digest), ["map.png"]);
        assert!(digest.text.contains("Seat  Ships\n----  -----\nred       5"), "{}", digest.text);
        assert_eq!(names(post.next("red", "sheet").says("You have 1,5 gold.")), ["map.png", "spy.pdf"]);
        assert_eq!(names(post.next("blue", "sheet").says("You have *7* gold.")), ["map.png"]);
        post.ok("game verify inn");
    }
}
