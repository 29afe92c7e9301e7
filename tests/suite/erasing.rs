//! Renaming, hiding and deleting games, and forgetting people.

use std::fs;

use crate::files::stored;
use crate::support::{Draft, Installation};

/// Whether the words stand anywhere in the database's files, free pages included, or in any text that is packed.
fn is_kept(post: &Installation, words: &str) -> bool {
    let files =
        ["turnpost.db", "turnpost.db-wal"].map(|name| fs::read(post.path("state").join(name)).unwrap_or_default());
    files.into_iter().chain(unpacked_texts(post)).any(|bytes| String::from_utf8_lossy(&bytes).contains(words))
}

fn unpacked_texts(post: &Installation) -> Vec<Vec<u8>> {
    let database = rusqlite::Connection::open(post.path("state/turnpost.db")).unwrap();
    let sql = "SELECT packed FROM (SELECT packed FROM texts UNION ALL SELECT packed FROM pictures
               UNION ALL SELECT entry FROM journal UNION ALL SELECT state FROM journal) WHERE typeof(packed) = 'blob'";
    let mut query = database.prepare(sql).unwrap();
    let packed = query.query_map([], |row| row.get::<_, Vec<u8>>(0)).unwrap();
    packed.map(|packed| miniz_oxide::inflate::decompress_to_vec(&packed.unwrap()).unwrap()).collect()
}

fn played() -> Installation {
    let post = Installation::new();
    post.configure("site = '../public'");
    post.start_game("inn", "freeform", &["red", "blue"]);
    let red = post.next("red", "welcome");
    post.ask(red.reply("I dig a tunnel.").attach("plan.pdf", "tunnel plan"));
    post.ask(red.reply("press blue\nMy telephone is 555.").attach("me.jpg", "portrait"));
    post.ok("game resolve inn --yes");
    post.ask(
        post.next("gm", "sheet").reply("To all:\nRain.\nattach map.png\nTo red:\nTo blue:").attach("map.png", "map"),
    );
    post.next("red", "digest");
    post
}

#[test]
fn a_deleted_game_leaves_nothing_but_what_another_uses() {
    let post = played();
    post.start_game("other", "freeform", &["green"]);
    post.write("map.png", "map");
    post.ok("game announce other Look. --attach map.png");
    assert!(post.path("public/inn/digest-2.html").exists() && is_kept(&post, "tunnel"));
    post.ok("game delete inn --yes");
    assert!(
        !post.path("public/inn").exists()
            && !fs::read_to_string(post.path("public/index.html")).unwrap().contains("inn/")
    );
    assert!(!is_kept(&post, "tunnel") && !is_kept(&post, "red@example.org") && !is_kept(&post, "Rain."));
    assert_eq!(stored(&post).0, 1);
    assert_eq!(post.next_saying("green", "Look.").files().len(), 1);
    post.ok("game verify other");
    post.ok("game new inn --rules neo-city");

    let status = post.ask(Draft::new("gm", "game other\nstatus"));
    post.ask(status.reply("delete game inn")).says("This message is about other.");
    post.ask(status.reply("delete game other")).says("other is deleted");
    assert_eq!(post.json("game list --json").as_array().unwrap().len(), 1);
}

#[test]
fn a_renamed_game_plays_on_and_moves_in_the_archive() {
    let post = played();
    post.ok("game new taken --rules freeform");
    assert!(post.fails("game rename inn Taken").contains("already a game"));
    assert!(post.fails("game rename inn ../x").contains("one word"));
    post.ok("game rename inn tavern");
    post.next_saying("blue", "renamed inn to tavern");
    post.ask(post.next("red", "sheet").reply("I dig on.")).says("[tavern] OK");
    assert!(!post.path("public/inn").exists() && post.path("public/tavern/digest-2.html").exists());
    assert!(!fs::read_to_string(post.path("public/feed.xml")).unwrap().contains("[inn]"));
    post.ok("game verify tavern");
}

#[test]
fn an_unlisted_game_is_known_only_to_those_who_name_it() {
    let post = Installation::new();
    post.ok("game new hidden --rules freeform");
    post.ok("site public");
    post.ask(Draft::new("ann", "help")).says("hidden");
    post.ok("game policy hidden listed=off");
    post.ok("site public");
    assert!(
        !post.path("public/hidden").exists()
            && !fs::read_to_string(post.path("public/index.html")).unwrap().contains("hidden")
    );
    assert!(!post.ask(Draft::new("bob", "help")).has("hidden") && !post.ask(Draft::new("bob", "join")).has("hidden"));
    assert_eq!(post.ask(Draft::new("cat", "join hidden")).kind(), "confirm");
}

#[test]
fn a_forgotten_player_leaves_only_their_seats_moves() {
    let post = played();
    assert!(post.fails("player forget red@example.org").contains("still plays red in inn"));
    post.ok("player replace inn red alfred@example.org --yes");
    post.ask(Draft::new("red", "Hello,\nplease delete all my data.")).says("has gone to the GM");
    post.next_saying("gm", "turnpost player forget red@example.org");
    post.ok("player forget Red@example.org");
    let traces = ["\"red@example", " red@example", "<red@example", "red&#64;example.org asks", "telephone", "portrait"];
    assert_eq!(traces.map(|words| is_kept(&post, words)), [false; 6]);
    assert!(post.fails("player forget red@example.org").contains("Nothing is kept"));

    post.ok("game collect inn first --step 1");
    assert_eq!(fs::read(post.path("first/red/plan.pdf")).unwrap(), b"tunnel plan");
    assert!(post.ok("player list inn").contains("alfred@example.org"));
    post.ok("game verify inn");
    post.ok("game log inn");
}

#[test]
fn a_game_verifies_though_a_private_die_was_named_after_a_forgotten_address() {
    let post = Installation::new();
    post.start_game("inn", "freeform", &["red", "blue"]);
    post.ok("game resolve inn --yes");
    post.ask(
        post.next("gm", "sheet").reply("To all:\nTo red:\nTo blue:\nWrite to red@example.org. You find [[2d6]] coins."),
    );
    post.ok("player replace inn red alfred@example.org --yes");
    assert!(!post.ok("game verify inn").contains("erased"));
    post.ok("player forget red@example.org");
    assert!(post.ok("game verify inn").contains("an address was erased"));
}
