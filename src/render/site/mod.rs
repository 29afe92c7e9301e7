//! The public archive as static files. It is given nothing but what digests have already told everyone.

mod feed;
mod pages;

use serde::Serialize;

use crate::engine::Standing;
use crate::store::{DocumentHead, StoredDocument};

/// A file's name within its folder, and its text.
pub type File = (String, String);

/// How many digests a feed holds.
pub const FEED_LENGTH: usize = 20;

const STYLE: &str = include_str!("../../../assets/site.css");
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
}

impl Listing {
    /// Safe both as a file's name and in a URL, and never that of a file at the top of the site.
    pub fn folder(&self) -> String {
        let spelt = |byte: u8| match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' => char::from(byte).to_string(),
            _ => format!("~{byte:02x}"),
        };
        self.name.bytes().map(spelt).collect()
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
pub fn game(installation: &str, listing: &Listing, volume: &Volume) -> Vec<File> {
    let digests = volume.digests.iter().rev();
    let entries: Vec<_> = digests.clone().take(FEED_LENGTH).map(|digest| (listing, digest)).collect();
    let others = [
        ("manual.html".into(), pages::manual(listing, &volume.manual)),
        ("feed.xml".into(), feed::write(installation, Some(listing), &entries)),
        ("index.html".into(), pages::game(listing, volume)),
    ];
    digests.map(|digest| (digest_file(digest.step), pages::digest(listing, digest))).chain(others).collect()
}

fn digest_file(step: u32) -> String {
    format!("digest-{step}.html")
}

pub fn picture_file(id: &str) -> String {
    format!("picture-{id}.png")
}

/// Whether a file is a digest or a picture: those go when their step is undone, and a GM's own files stay.
pub fn is_of_a_step(file: &str) -> bool {
    let is_named = |before, after| {
        let middle = file.strip_prefix(before).and_then(|rest: &str| rest.strip_suffix(after));
        middle.is_some_and(|middle: &str| middle.chars().all(|c| c.is_ascii_hexdigit()))
    };
    is_named("digest-", ".html") || is_named("picture-", ".png")
}
