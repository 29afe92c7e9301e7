//! The public archive as static files. It is given nothing but what digests have already told everyone.

mod feed;
mod pages;

use std::collections::BTreeSet;

use serde::Serialize;

use super::format::{Urls, fragment_with};
use crate::engine::{Enclosure, Standing};
use crate::store::{DocumentHead, StoredDocument};

/// A file's name within its folder, and its text.
pub type File = (String, String);

/// How many digests a feed holds.
pub const FEED_LENGTH: usize = 20;

/// The pages in a game's folder that belong to no step.
pub const GAME_PAGES: [&str; 3] = ["manual.html", "feed.xml", "index.html"];

const STYLE: &str = include_str!("../../../assets/site.css");
const HASH_IN_NAME: usize = 16;
const INERT: [&str; 14] =
    ["pdf", "txt", "md", "csv", "tsv", "xls", "xlsx", "ods", "doc", "docx", "odt", "zip", "mp3", "mp4"];
const DICE: &str = include_str!("../../../assets/dice.md");

/// What the front page says of a game. While it stays the same, so do the game's pages.
#[derive(Serialize)]
pub struct Listing {
    pub name: String,
    /// The rules' title.
    pub title: String,
    pub summary: String,
    pub over: bool,
    /// A few words: "Taking players", "Paused".
    pub status: String,
    /// Oldest first.
    pub digests: Vec<DocumentHead>,
}

/// The rest of what a game's pages show.
pub struct Volume {
    pub manual: String,
    /// As of the last digest.
    pub standings: Vec<Standing>,
    /// Oldest first.
    pub digests: Vec<StoredDocument>,
    /// The pictures of old digests that are left for the browser to draw, since making PNGs of them all is slow.
    pub as_svg: BTreeSet<String>,
}

impl Volume {
    pub fn picture_file(&self, id: &str) -> String {
        if self.as_svg.contains(id) { format!("picture-{id}.svg") } else { picture_file(id) }
    }
}

/// A game's folder: safe both as a file's name and in a URL, and never that of a file at the top of the site.
pub fn folder(game: &str) -> String {
    let spelt = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' => char::from(byte).to_string(),
        _ => format!("~{byte:02x}"),
    };
    game.bytes().map(spelt).collect()
}

impl Listing {
    pub fn folder(&self) -> String {
        folder(&self.name)
    }

    /// A digest's subject, without the game's name before it.
    fn headline<'a>(&self, subject: &'a str) -> &'a str {
        subject.strip_prefix(&format!("[{}] ", self.name)).unwrap_or(subject)
    }
}

/// The files at the top of the site. `latest` are the newest digests of all the games, newest first.
pub fn front(installation: &str, listings: &[Listing], latest: &[(&Listing, StoredDocument)]) -> Vec<File> {
    let entries: Vec<_> = latest.iter().map(|(listing, digest)| (*listing, digest)).collect();
    vec![
        ("style.css".into(), STYLE.into()),
        ("dice.html".into(), pages::dice()),
        ("feed.xml".into(), feed::write(installation, None, &entries)),
        ("index.html".into(), pages::front(listings)),
    ]
}

/// The files in a game's folder, but for its pictures. Each comes after those that it leads to.
pub fn game(installation: &str, listing: &Listing, volume: &Volume) -> impl Iterator<Item = File> {
    let digests = volume.digests.iter().rev();
    let entries: Vec<_> = digests.clone().take(FEED_LENGTH).map(|digest| (listing, digest)).collect();
    let others = [
        ("manual.html".into(), pages::manual(listing, &volume.manual)),
        ("feed.xml".into(), feed::write(installation, Some(listing), &entries)),
        ("index.html".into(), pages::game(listing, volume)),
    ];
    digests.map(|digest| (digest_file(digest.step), pages::digest(listing, volume, digest))).chain(others)
}

fn digest_file(step: u32) -> String {
    format!("digest-{step}.html")
}

pub fn picture_file(id: &str) -> String {
    format!("picture-{id}.png")
}

/// For a file that the GM sent to everyone.
pub fn enclosed_file(file: &Enclosure) -> String {
    let stem = file.stem().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    // A web server might run any other, or serve it as one of the site's own pages.
    let is_inert = file.is_picture() || INERT.contains(&&*file.extension());
    let extension = if is_inert { file.extension() } else { "bin".into() };
    format!("file-{}-{stem}.{extension}", &file.hash[..HASH_IN_NAME])
}

/// A digest as HTML, for a page from which its game's folder is at this path.
fn digest_html(digest: &StoredDocument, folder: &str, picture_file: impl Fn(&str) -> String) -> String {
    let picture = |id: &str| Some(format!("{folder}{}", picture_file(id)));
    let file = |file: &Enclosure| Some(format!("{folder}{}", enclosed_file(file)));
    fragment_with(&digest.markdown, Urls { picture: &picture, file: &file })
}

/// Whether a file is a digest, a picture or one that went with a digest: those go when their step is undone, and a GM's own files stay.
pub fn is_of_a_step(file: &str) -> bool {
    let is_named = |before, after| {
        let middle = file.strip_prefix(before).and_then(|rest: &str| rest.strip_suffix(after));
        middle.is_some_and(|middle: &str| middle.chars().all(|c| c.is_ascii_hexdigit()))
    };
    let hash = file.strip_prefix("file-").and_then(|rest| rest.split_once('-')).map(|(hash, _)| hash);
    let is_enclosed =
        hash.is_some_and(|hash| hash.len() == HASH_IN_NAME && hash.chars().all(|c| c.is_ascii_hexdigit()));
    is_enclosed || is_named("digest-", ".html") || is_named("picture-", ".png") || is_named("picture-", ".svg")
}
