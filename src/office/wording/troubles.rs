//! Words what became of a letter, and whatever was held, refused or left unread.

use super::first_line;
use super::receipt::{abridged, cut};
use crate::engine::{Seat, words};
use crate::office::floor::count;
use crate::office::outcome::{Entry, Fate, Outcome, Part, Wait};
use crate::office::record::{Hold, Letter, when};
use crate::office::request::{Doubt, Instruction, Unread};
use crate::office::{Refusal, Sitting};
use crate::render::Block;

/// "blue and the GM", or "the digest".
fn readers(letter: &Letter) -> String {
    match words::list(letter.seats().map(Seat::in_sentence)) {
        nobody if nobody.is_empty() => "the digest".into(),
        readers => readers,
    }
}

pub fn letter_sent(sitting: &Sitting, letter: &Letter, order: Option<&str>) -> Vec<Block> {
    let lead = match letter.seats().next() {
        None if count::tally(sitting).is_some() => "Everyone will read this, with the next batch of talk:".into(),
        None => "This will be in the next digest:".into(),
        Some(_) => format!("Sent to {}:", readers(letter)),
    };
    let mut blocks = vec![Block::Text(lead), Block::Quote(letter.text.clone())];
    if let Some(order) = order {
        blocks.push(Block::Text(format!("'{order}' was part of that text, and is not filed. Orders go above it.")));
    } else if letter.thread.is_some() && sitting.rules.is_verbatim() {
        let text = "You replied to a letter, so this is not part of your turn. To add to that, reply to this message.";
        blocks.push(Block::Text(text.into()));
    }
    blocks
}

pub fn refused(entry: &Entry, refusal: &Refusal) -> Vec<Block> {
    match entry.part {
        Part::Letter => {
            let text = abridged(entry.text.trim().lines()).join("\n");
            vec![Block::Text(format!("Your text was not sent. {refusal}")), Block::Quote(text)]
        }
        Part::SignUp => {
            vec![Block::Text(format!("{refusal} You have not joined. To try again, reply with your whole sign-up."))]
        }
        Part::File => vec![
            Block::Text(refusal.to_string()),
            Block::Text("Nothing in your message has gone out or been done. Send it all again, with its files.".into()),
        ],
        Part::Directive => vec![Block::Text(format!("{refusal} It was not done."))],
        _ => vec![Block::Text(format!("'{}' was not done. {refusal}", cut(first_line(entry).trim())))],
    }
}

pub fn held(wait: &Wait) -> Vec<Block> {
    let text = |text: String| vec![Block::Text(text)];
    match wait {
        Wait::Misaddressed(question) => text(format!("Your text was not sent. {question}")),
        Wait::Letter(_, Doubt::Reader) => text(
            "It is not clear whom some of your text is for, so that part has gone to nobody yet. To name its readers \
             yourself, send it again below a line such as 'press NAME' or 'press NAME and NAME'."
                .into(),
        ),
        Wait::Letter(letter, Doubt::Orders { written, .. }) => {
            let to = readers(letter);
            let lead =
                format!("Nothing has gone to {to} yet, because these lines in your text look like your own orders:");
            let how = format!(
                "They are not filed either. If {to} is meant to read them, send the text again with the line 'end' below it."
            );
            vec![Block::Text(lead), Block::Copy(written.clone()), Block::Text(how)]
        }
        Wait::Shortens(by) => text(format!(
            "That would shorten the turn by {}, so nothing has been changed yet. To add to the present deadline \
             instead, write a line such as 'extend 2d'.",
            when::roughly(*by)
        )),
        Wait::BlindGm => text(
            "The GM plays in this game too, and what you wrote may give away your plans. So they have been told only \
             that you wrote."
                .into(),
        ),
        Wait::Resignation(_) => Vec::new(),
    }
}

/// What a reply of `yes` would do.
pub fn suggestion(sitting: &Sitting, hold: &Hold) -> Vec<Block> {
    let mut blocks = vec![Block::Heading("Is this what you meant? Reply yes".into())];
    let adds = hold.lines.first().is_some_and(|line| line == "add");
    let lines = hold.lines.iter().skip(usize::from(adds)).cloned();
    let (directives, orders): (Vec<String>, Vec<String>) = lines.partition(|line| Instruction::marked(line).is_some());
    if !directives.is_empty() {
        blocks.extend([Block::Text("A reply of 'yes' does this:".into()), Block::Copy(directives)]);
    }
    if !orders.is_empty() {
        let verb = if adds { "adds this to your orders" } else { "files this" };
        blocks.extend([Block::Text(format!("A reply of 'yes' {verb} for {}:", sitting.title())), Block::Copy(orders)]);
    }
    for letter in &hold.letters {
        let lead = format!("A reply of 'yes' sends this to {}:", readers(letter));
        blocks.extend([Block::Text(lead), Block::Quote(letter.text.clone())]);
    }
    blocks
}

/// Each kind of thing that could not be taken, with its lines or names.
pub fn unread(outcome: &Outcome) -> Vec<Block> {
    let unread =
        outcome.entries.iter().filter_map(|entry| if let Fate::Unread(it) = &entry.fate { Some(it) } else { None });
    unread_blocks(&unread.cloned().collect::<Vec<_>>())
}

pub fn unread_blocks(unread: &[Unread]) -> Vec<Block> {
    let mut kinds: Vec<(String, Vec<&str>)> = Vec::new();
    for (why, text) in unread.iter().map(why_unread) {
        match kinds.iter_mut().find(|(known, _)| *known == why) {
            Some((_, texts)) => texts.push(text),
            None => kinds.push((why, vec![text])),
        }
    }
    kinds.into_iter().flat_map(|(why, texts)| [Block::Text(why), Block::Copy(abridged(texts))]).collect()
}

fn why_unread(unread: &Unread) -> (String, &str) {
    let (why, text) = match unread {
        Unread::Unsent { name, why } => return (format!("This file was not sent. {why}"), name),
        Unread::File(name) => {
            ("These attached files were not read. If one holds orders, type them into your message instead:", name)
        }
        Unread::Garbled(line) => (
            "Some characters in these lines could not be decoded, and show as \u{fffd}. If they matter, send them again, \
             from another mail program if you can:",
            line,
        ),
        Unread::InQuote(line) => (
            "These lines stand inside the quoted part of your message, so they were not read. If you meant them, type \
             them above the quote:",
            line,
        ),
        Unread::Wrapped(line) => (
            "Your mail program may have wrapped these lines, at the ↵. They were taken as they came. If one should be a \
             single line, send your orders again as an attached file:",
            line,
        ),
        Unread::BelowEnd(line) => ("These lines stand below 'end', so they were not read:", line),
    };
    (why.into(), text)
}
