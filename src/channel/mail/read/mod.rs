//! Turns a raw message into what its sender newly wrote. `docs/reading.md` says what counts.

mod authentication;
mod bounce;
mod element;
mod files;
mod head;
mod history;
mod html;
mod inside;
mod limits;
mod mime;
mod nature;
mod opening;
mod page;
mod plain;
mod shape;
mod signature;
mod tag;
#[cfg(test)]
mod tests;
mod thread;

use sha2::{Digest, Sha256};

use crate::letter::{Body, Incoming, Nature, is_garbled};
pub use authentication::{checker, is_within};
use head::Head;
use limits::MOST_LINES;
pub use limits::{LARGEST_MESSAGE, Unreadable};
use mime::{Part, Role};
use page::Page;
use signature::Sender;
use thread::Thread;

/// `trusted_server` names the receiving server whose Authentication-Results are believed.
pub fn read(raw: &[u8], trusted_server: Option<&str>) -> Result<Incoming, Unreadable> {
    if raw.len() > LARGEST_MESSAGE {
        return Err(Unreadable::TooLarge);
    }
    let (head, body) = Head::split(raw)?;
    if head.is_empty() {
        return Err(Unreadable::NotMail);
    }
    let parts = mime::parts(&head, body)?;
    let mut letter = head.letter();
    if let (Some(server), Some(from)) = (trusted_server, &letter.from) {
        letter.authentication = authentication::verdict(&head, server, from.domain());
    }
    letter.nature = nature::of(&head, &parts);
    match letter.nature {
        Nature::Message => read_text(&head, &parts, &mut letter)?,
        Nature::Bulk => match read_text(&head, &parts, &mut letter) {
            // Nobody need hear that a newsletter was too long.
            Err(_) if letter.keys().is_empty() => letter.nature = Nature::Automatic,
            read => read?,
        },
        Nature::Bounce => bounce::trace(&head, &parts, &mut letter),
        Nature::Automatic => {}
    }
    Ok(letter)
}

/// What its headers alone say of a message that cannot be read.
pub fn head(raw: &[u8]) -> Option<Incoming> {
    let (head, _) = Head::split(raw).ok()?;
    Some(Incoming { nature: nature::of(&head, &[]), ..head.letter() })
}

/// What is newly written in plain text that is not a message, such as a file of orders.
pub fn typed(text: &str) -> Vec<String> {
    let mut page = Page::holding(usize::MAX);
    plain::write(text, plain::Flow::Fixed, &mut page);
    cut(&mut page, &Thread::default(), &Sender::default());
    page.own()
}

/// The lines of a quote of our mail, `echo`, that were not in that mail.
pub fn typed_into(echo: &[String], sent: &Body) -> Vec<String> {
    let mut page = Page::holding(MOST_LINES);
    // Our own mail is within every limit.
    html::write(&sent.html, &mut page).ok();
    let html: String = page.lines.iter().flat_map(|line| [&*line.text, &*line.earlier]).collect();
    let [from_html, from_text] = [&html, &sent.text].map(|sent| inside::added(echo, sent));
    std::cmp::min_by_key(from_html, from_text, Vec::len)
}

/// A file that holds a message with its headers, or else just text.
pub fn file(raw: &[u8]) -> Result<Incoming, Unreadable> {
    if raw.len() > LARGEST_MESSAGE {
        return Err(Unreadable::TooLarge);
    }
    if Head::starts_mail(raw) {
        return read(raw, None);
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(raw);
    if malformed || text.contains('\0') {
        return Err(Unreadable::NotText);
    }
    let mut page = Page::holding(MOST_LINES);
    plain::write(&text, plain::Flow::Fixed, &mut page);
    page.check()?;
    cut(&mut page, &Thread::default(), &Sender::default());
    Ok(Incoming { lines: page.own(), ..Incoming::default() })
}

/// A hash that is the same for each delivery of one message, whatever headers the servers added on the way.
pub fn identity(raw: &[u8]) -> String {
    let mut hash = Sha256::new();
    match Head::split(raw) {
        Ok((head, body)) if head.first("Message-ID").is_some_and(|id| !id.is_empty()) => {
            for name in ["From", "Message-ID", "Date", "Subject"] {
                head.all(name).flat_map(str::split_whitespace).for_each(|word| hash.update(word));
                hash.update([0]);
            }
            // A Maildir ends its lines with LF, and IMAP with CR LF.
            body.trim_ascii_end().split(|byte| *byte == b'\r').for_each(|piece| hash.update(piece));
        }
        _ => hash.update(raw),
    }
    hex::encode(hash.finalize())
}

fn read_text(head: &Head, parts: &[Part], letter: &mut Incoming) -> Result<(), Unreadable> {
    let mut page = Page::holding(MOST_LINES);
    for part in parts {
        match part.role {
            Role::Html => html::write(&part.text(), &mut page)?,
            Role::Plain(flow) => plain::write(&part.text(), flow, &mut page),
            _ => {}
        }
    }
    page.check()?;
    let thread = Thread::of(letter, head.sender_name());
    let sender = Sender::new(head.sender_name(), letter.from.as_ref());
    letter.typed = page.typed(|page| cut(page, &thread, &sender));
    letter.is_forward = thread.is_forward;
    letter.lines = page.own();
    letter.garbled = is_garbled(&letter.lines);
    letter.quoted = inside::typed(&page.lines, &thread);
    letter.echo = inside::echo(&page.lines, &thread);
    letter.files = files::attached(parts, &page, &thread);
    Ok(())
}

/// Leaves only what the sender newly wrote.
fn cut(page: &mut Page, thread: &Thread, sender: &Sender) {
    history::cut(&mut page.lines, thread);
    signature::cut(&mut page.lines, sender);
}
