//! Digests as an Atom feed. Its links are relative, so the site works at any address.

use chrono::SecondsFormat;
use sha2::{Digest, Sha256};

use super::{Listing, digest_file};
use crate::render::escape::markup;
use crate::store::{StoredDocument, Time};

/// The feed in one game's folder, or else the one at the top of the site. `entries` are newest first.
pub fn write(installation: &str, game: Option<&Listing>, entries: &[(&Listing, &StoredDocument)]) -> String {
    let title = game.map_or_else(|| "Turnpost".to_owned(), |game| format!("{}: {}", game.name, game.title));
    let updated = entries.iter().map(|(_, digest)| digest.at).max().unwrap_or_default();
    let folder = |listing: &Listing| if game.is_some() { String::new() } else { listing.folder() + "/" };
    let entries: String = entries.iter().map(|(listing, digest)| entry(listing, digest, &folder(listing))).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<feed xmlns=\"http://www.w3.org/2005/Atom\">\n\
         <title>{}</title>\n<id>{}</id>\n<updated>{}</updated>\n<author><name>Turnpost</name></author>\n\
         <link href=\"index.html\"/>\n<link rel=\"self\" href=\"feed.xml\"/>\n{entries}</feed>\n",
        markup(&title),
        urn(&format!("{installation} {title}")),
        timestamp(updated)
    )
}

/// A corrected digest is a new entry, so that those who read the first are shown it.
fn entry(listing: &Listing, digest: &StoredDocument, folder: &str) -> String {
    let content = super::digest_html(digest, folder, super::picture_file);
    format!(
        "<entry>\n<title>{}</title>\n<id>{}</id>\n<updated>{}</updated>\n<link href=\"{folder}{}\"/>\n\
         <content type=\"html\">{}</content>\n</entry>\n",
        markup(&digest.subject),
        urn(&format!("{} {} {} {}", listing.name, digest.step, digest.at.timestamp(), digest.subject)),
        timestamp(digest.at),
        digest_file(digest.step),
        markup(&content)
    )
}

/// A UUID of version 8, which leaves the choice of its bits to its maker.
fn urn(name: &str) -> String {
    let hash = hex::encode(Sha256::digest(name));
    format!("urn:uuid:{}-{}-8{}-8{}-{}", &hash[..8], &hash[8..12], &hash[12..15], &hash[15..18], &hash[18..30])
}

pub fn timestamp(time: Time) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}
