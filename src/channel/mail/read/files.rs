//! Tells the files that a person attached from those that their mail program added.

use super::limits::{LARGEST_TEXT_FILE, MOST_TEXT_FILES};
use super::mime::{Part, Role};
use super::page::{Cut, Page, Picture, Voice};
use super::thread::Thread;
use crate::engine::grammar::is_invisible;
use crate::letter::Attachment;

/// What goes with a signed mail, and the Macintosh half of a file.
const PROGRAMS_OWN: [&str; 5] = [
    "application/pgp-signature",
    "application/pgp-keys",
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
    "application/applefile",
];
/// Still encoded. A larger picture below the sender's name is a photograph.
const LARGEST_LOGO: usize = 100 << 10;
const LONGEST_NAME: usize = 200;

pub fn attached(parts: &[Part], page: &Page, thread: &Thread) -> Vec<Attachment> {
    let mut files = Vec::new();
    // A forward brings the files of the mail that it forwards, so they hold no orders of the sender's.
    let mut to_read = if thread.is_forward { 0 } else { MOST_TEXT_FILES };
    for part in parts.iter().filter(|part| is_senders(part, page)) {
        let is_read = part.role == Role::TextFile && part.body.len() <= LARGEST_TEXT_FILE && to_read > 0;
        to_read -= usize::from(is_read);
        files.push(Attachment {
            name: name(part),
            media_type: part.media_type.clone(),
            bytes: part.bytes().into_owned(),
            shown_at: picture(part, page).map(|picture| page.own_above(picture.below)),
            lines: is_read.then(|| super::typed(&part.text())),
        });
    }
    files
}

fn is_senders(part: &Part, page: &Page) -> bool {
    if part.is_body() || PROGRAMS_OWN.contains(&&*part.media_type) {
        return false;
    }
    // Exchange makes a file of each scrap of text that follows an attachment.
    let is_scrap = part.file_name.as_deref().is_some_and(|name| name.starts_with("ATT0") && name.ends_with(".htm"));
    match part.content_id.as_deref() {
        _ if is_scrap => false,
        Some(id) if id.ends_with("@turnpost") => false,
        Some(id) if page.shown.contains(id) => is_in_own_text(part, page),
        _ => true,
    }
}

fn picture<'p>(part: &Part, page: &'p Page) -> Option<&'p Picture> {
    page.pictures.iter().find(|picture| Some(&picture.content_id) == part.content_id.as_ref())
}

/// Whether the HTML shows the picture among the sender's own words.
fn is_in_own_text(part: &Part, page: &Page) -> bool {
    let Some(picture) = picture(part, page) else { return false };
    let above = page.lines.iter().take(picture.below).rfind(|line| line.cut.is_some() || !line.is_blank());
    above.is_none_or(|line| match line.cut {
        Some(Cut::History) => false,
        Some(Cut::Signature) => part.body.len() > LARGEST_LOGO,
        None => line.voice != Voice::Header,
    })
}

fn name(part: &Part) -> String {
    let given = part.file_name.as_deref().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
    let given = given.replace(is_invisible, "").replace(char::is_whitespace, " ");
    // The end of a name says what kind of file it is.
    let given = given[given.ceil_char_boundary(given.len().saturating_sub(LONGEST_NAME))..].trim();
    if !given.is_empty() {
        return given.into();
    }
    match part.media_type.split(';').next().and_then(|kind| kind.split_once('/')) {
        Some(("message", _)) => "message.eml".into(),
        Some(("text", "plain")) => "text.txt".into(),
        Some(("text", "calendar")) => "calendar.ics".into(),
        Some(("image", format)) if format.chars().all(char::is_alphanumeric) => format!("picture.{format}"),
        _ => "attachment".into(),
    }
}
