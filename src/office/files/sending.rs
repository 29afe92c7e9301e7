//! How files leave: with their mail, in further mails if they are large, or by the GM's hand.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::engine::{Enclosure, enclosure};
use crate::letter::{Address, Envelope, Kind, MessageId};
use crate::office::{Sitting, mailing};
use crate::render::{self, Block};
use crate::store::Queued;

/// In base64 this is just under the 10 MB that Postfix takes unless it is told otherwise.
const FILES_IN_A_MAIL: usize = 7_000_000;

/// The same Markdown with its files only named, for someone who has them already.
pub fn only_named(markdown: &str) -> String {
    render::leave_out_files(markdown, |file| Some(enclosure::spelt_out(&file.mark())))
}

/// A mail, and after it those that carry what is too much for it. So a server that refuses a large file does not
/// refuse the sheet with it.
pub fn parcels(mut letter: Queued, domain: &str) -> Vec<Queued> {
    if matches!(letter.envelope.kind, Kind::Receipt | Kind::Confirm | Kind::Reminder) {
        letter.markdown = only_named(&letter.markdown);
    }
    if letter.envelope.to.forum_name().is_some() {
        return vec![letter];
    }
    let mut loads = loads(render::files_in(&letter.markdown));
    let first = loads.remove(0);
    if loads.is_empty() {
        return vec![letter];
    }
    let follows = |file: &Enclosure| (!first.contains(file)).then(|| format!("[File: {file}, in a mail of its own]"));
    letter.markdown = render::leave_out_files(&letter.markdown, follows);
    let further = |(number, load): (usize, &Vec<Enclosure>)| {
        let subject = format!("{} (files, {number} of {})", letter.envelope.subject, loads.len());
        let lead = "These files belong to an earlier mail with the same subject. Please reply to that one.";
        let id = MessageId::plain(domain);
        Queued {
            envelope: Envelope { subject, id, key: None, kind: Kind::Notice, ..letter.envelope.clone() },
            markdown: render::encoded(&enclosure::below(lead, load)),
            pictures: Vec::new(),
            reports: letter.reports,
        }
    };
    let further: Vec<Queued> = (1..).zip(&loads).map(further).collect();
    [vec![letter], further].concat()
}

/// The first may be empty. Each of the others fits a mail, or is one file.
fn loads(files: Vec<Enclosure>) -> Vec<Vec<Enclosure>> {
    let mut loads = vec![(0, Vec::new())];
    for file in files {
        match loads.iter_mut().find(|(size, _)| size + file.size <= FILES_IN_A_MAIL) {
            Some((size, load)) => {
                *size += file.size;
                load.push(file);
            }
            None => loads.push((file.size, vec![file])),
        }
    }
    loads.into_iter().map(|(_, load)| load).collect()
}

/// A forum takes no private file, since anyone who has an upload's address can fetch it. The GM is told.
pub fn report_those_for_the_forum(sitting: &mut Sitting) -> Result<()> {
    let mut stranded = BTreeSet::new();
    for letter in sitting.tray.batch.letters.iter().filter(|_| sitting.has_thread) {
        let to = &letter.envelope.to;
        let is_public = *to == Address::thread();
        let files = to.forum_name().map(|_| render::files_in(&letter.markdown)).unwrap_or_default();
        let reader = if is_public { "the game's thread" } else { to.as_str() };
        let files = files.into_iter().filter(|file| !(is_public && file.is_picture()));
        stranded.extend(files.map(|file| format!("{} did not reach {reader}", file.name)));
    }
    if stranded.is_empty() {
        return Ok(());
    }
    let lead = "On the forum Turnpost can post only pictures, and only in the thread. The text has gone, and names each \
                file. Please pass these on yourself:";
    let blocks = vec![Block::Text(lead.into()), Block::List(stranded.into_iter().collect())];
    mailing::tell_gms(sitting, "Some files cannot go by forum", blocks)
}
