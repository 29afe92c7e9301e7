//! What keeps the cost of a long game flat, and what must survive that.

use std::fs;

use crate::support::Installation;

fn count(post: &Installation, sql: &str) -> i64 {
    rusqlite::Connection::open(post.path("state/turnpost.db")).unwrap().query_row(sql, [], |row| row.get(0)).unwrap()
}

/// A scripted game in which red has scored, after so many turns.
fn long_game(turns: usize) -> Installation {
    let post = Installation::new();
    post.ok("rules new pearls");
    post.write("long.toml", "turns = 1000");
    post.start_game("long", "pearls --settings long.toml --policy misses=0", &["red", "blue"]);
    post.ok("game set long seats.red.score 3");
    (0..turns).for_each(|_| drop(post.ok("game resolve long --yes")));
    post
}

#[test]
fn a_digest_is_kept_once_and_goes_with_its_last_reader() {
    let post = Installation::new();
    post.start_usual_game();
    post.ok("game policy friday lists=a@example.org,b@example.org,c@example.org");
    post.ok("game resolve friday --yes");
    let digests = "FROM outbox WHERE envelope ->> 'kind' = 'digest'";
    assert_eq!(count(&post, &format!("SELECT count(*) {digests}")), 7);
    assert_eq!(count(&post, &format!("SELECT count(DISTINCT text_id) {digests}")), 1);
    post.next("c", "digest").says("Turn 1");
    post.ok("game undo friday --yes --reason Miscounted");
    post.ok("game resolve friday --yes");
    let unused = "SELECT count(*) FROM texts WHERE uses != (SELECT count(*) FROM documents WHERE text_id = texts.id)
                  + (SELECT count(*) FROM outbox WHERE text_id = texts.id) OR uses = 0";
    assert_eq!(count(&post, unused), 0);
}

#[test]
fn a_long_games_charts_stop_growing_and_its_old_pictures_are_published_undrawn() {
    let post = long_game(70);
    let export = post.json("game export long");
    let charts =
        export["pictures"].as_object().unwrap().values().filter_map(|picture| picture["chart"]["scores"][0].as_array());
    assert_eq!(charts.map(Vec::len).max(), Some(48));

    post.ok("site public");
    let picture_of = |step: u32| {
        let page = fs::read_to_string(post.path(&format!("public/long/digest-{step}.html"))).unwrap();
        let name = page.rsplit("<img src=\"").next().unwrap().split('"').next().unwrap().to_owned();
        fs::read(post.path("public/long").join(name)).unwrap()
    };
    assert!(picture_of(10).starts_with(b"<svg") && picture_of(70).starts_with(b"\x89PNG"));
    let drawn = picture_of(51);
    post.ok("game resolve long --yes");
    post.ok("site public");
    assert_eq!(picture_of(51), drawn);
}

#[test]
fn an_export_is_read_however_it_was_saved_and_a_damaged_one_leaves_nothing() {
    let post = long_game(3);
    let export = post.ok("game export long");
    let parsed: serde_json::Value = serde_json::from_str(&export).unwrap();
    let utf16 = format!("\u{feff}{export}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved = [utf16, format!("\u{feff}{export}").into_bytes(), serde_json::to_vec_pretty(&parsed).unwrap()];
    for (number, bytes) in saved.iter().enumerate() {
        assert_eq!(post.feed(&format!("game import - --as copy-{number}"), bytes).code, 0);
        post.ok(&format!("game verify copy-{number}"));
        assert_eq!(post.json(&format!("game export copy-{number}"))["documents"], parsed["documents"]);
    }
    let damaged = [
        (export[..export.len() / 2].to_owned(), "not a whole file"),
        (export.replace("\"documents\":", "\"lost\":"), "missing field `documents`"),
        (export.replace("\"markdown\":", "\"lost\":"), "missing field `markdown`"),
    ];
    for (text, cause) in damaged {
        post.write("bad.json", text);
        assert!(post.fails("game import bad.json --as bad").contains(cause), "{cause}");
        assert!(!post.ok("game list").contains("bad"));
    }
}
