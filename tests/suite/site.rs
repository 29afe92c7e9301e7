//! The public archive.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use resvg::usvg::roxmltree;

use crate::support::{Installation, watch_for};

fn after_one_turn() -> Installation {
    let post = Installation::new();
    post.start_game("friday", "neo-city", &["red", "blue", "green"]);
    post.ok("game resolve friday --yes");
    post
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// Publishes, and gives every file by its path within the site.
fn publish(post: &Installation) -> BTreeMap<String, String> {
    post.ok("site www");
    let top = post.path("www");
    let read = |path: PathBuf| {
        let name = path.strip_prefix(&top).unwrap().display().to_string();
        (name, String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned())
    };
    files(&top).into_iter().map(read).collect()
}

#[test]
fn the_archive_has_every_digest_with_its_map_and_seed_and_no_broken_link() {
    let post = after_one_turn();
    post.ok("game resolve friday --yes");
    post.ok("game new later --rules neo-city");
    let site = publish(&post);
    assert!(site["index.html"].contains("under way") && site["index.html"].contains("not yet started"));
    assert!(site["friday/index.html"].contains("Standings") && site["later/manual.html"].contains("Notoriety"));
    for page in ["friday/digest-1.html", "friday/digest-2.html"] {
        assert!(site[page].contains("alt=\"Map: ") && site[page].contains("Seed for Turn"), "{page}");
    }
    for (name, page) in site.iter().filter(|(name, _)| name.ends_with(".html")) {
        let links = ["href=\"", "src=\""].into_iter().flat_map(|attribute| page.split(attribute).skip(1));
        for link in links.filter_map(|rest| rest.split('"').next()).filter(|link| !link.starts_with("http")) {
            assert!(post.path("www").join(name).with_file_name(link).is_file(), "{name} links to {link}");
        }
    }
    for (feed, link) in [("feed.xml", "friday/digest-2.html"), ("friday/feed.xml", "digest-2.html")] {
        let feed = roxmltree::Document::parse(&site[feed]).unwrap();
        let entries: Vec<_> = feed.descendants().filter(|node| node.has_tag_name("entry")).collect();
        assert_eq!(entries.len(), 2);
        assert_eq!(entries[0].children().find_map(|node| node.attribute("href")), Some(link));
    }
}

#[test]
fn it_holds_nothing_private_and_a_gms_words_stay_text() {
    let post = after_one_turn();
    post.ok("game story friday '<script>alert(1)</script> ]]> &nbsp;'");
    post.ok("game resolve friday --yes");
    let site = publish(&post);
    assert!(site["friday/digest-2.html"].contains("&lt;script&gt;alert(1)&lt;/script&gt; ]]&gt; &amp;nbsp;"));
    roxmltree::Document::parse(&site["feed.xml"]).unwrap();
    for (name, text) in &site {
        assert!(!["@example.org", "private sheet for", "<script"].iter().any(|secret| text.contains(secret)), "{name}");
    }
}

#[test]
fn orders_a_turn_under_review_and_one_that_no_digest_has_told_change_nothing() {
    let post = after_one_turn();
    post.ok("game policy friday review=on");
    let before = publish(&post);
    assert_eq!(post.feed("orders set friday red", "launder").code, 0);
    post.ok("game deadline friday +1s");
    let is_held = || post.mail("gm").iter().any(|mail| mail.subject.contains("Approve"));
    watch_for(|| Some(post.ok("run --once")).filter(|_| is_held())).unwrap();
    assert!(publish(&post) == before);

    post.ok("game policy friday 'digest=friday 18:00'");
    post.ok("game approve friday --yes");
    assert_eq!(post.json("game show friday --json")["step"], 3);
    assert!(publish(&post) == before);
}

#[test]
fn an_undone_turn_is_taken_down_and_the_gms_own_files_are_not() {
    let post = after_one_turn();
    post.write("www/friday/digest-notes.html", "Mine");
    let before = publish(&post);
    post.ok("game resolve friday --yes");
    assert!(publish(&post).len() > before.len() + 1);
    post.ok("game undo friday --yes --reason Oops");
    let after = publish(&post);
    assert_eq!(after.keys().collect::<Vec<_>>(), before.keys().collect::<Vec<_>>());
    assert!(["feed.xml", "friday/feed.xml", "friday/digest-1.html"].iter().all(|name| after[*name] == before[*name]));
    assert_eq!(after["friday/digest-notes.html"], "Mine");
}

#[test]
fn a_repeat_writes_only_what_has_gone_missing() {
    let post = after_one_turn();
    let before = publish(&post);
    let inodes = || files(&post.path("www")).iter().map(|path| fs::metadata(path).unwrap().ino()).collect::<Vec<_>>();
    let written = inodes();
    publish(&post);
    assert_eq!(inodes(), written);
    fs::remove_file(post.path("www/friday/manual.html")).unwrap();
    assert!(publish(&post) == before);
}

#[test]
fn the_daemon_keeps_it_current() {
    let post = after_one_turn();
    post.configure("site = '../www'");
    post.ok("run --once");
    assert!(post.path("www/friday/digest-1.html").is_file());
    post.start_daemon();
    post.ok("game resolve friday --yes");
    assert!(watch_for(|| post.path("www/friday/digest-2.html").is_file().then_some(())).is_some());
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let post = Installation::new();
    post.write("taken", "");
    assert!(post.fails("site taken").contains("Cannot make the folder taken"));
}
