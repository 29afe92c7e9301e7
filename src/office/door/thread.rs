//! What is special to a post in the thread of a game with open orders, where most posts are talk.

use anyhow::Result;

use super::handling::Handling;
use super::message::{Message, Source};
use super::sender::Sender;
use super::{Settled, answer, settled};
use crate::engine::{Seat, Verdict, words};
use crate::letter::forum::Change;
use crate::office::floor::{self, speech};
use crate::office::outcome::{Done, Fate, Outcome};
use crate::office::request::{Answering, Request};
use crate::office::{Actor, Sitting};
use crate::render::Block;
use crate::store::InboxStatus;

/// The request in a post or private message, if it must be read otherwise than mail is.
pub fn request(sitting: &Sitting, message: &Message, sender: &Sender) -> Option<Request> {
    let marked = &message.letter.marked;
    if message.is_too_long || marked.is_empty() || floor::table(sitting).is_none() {
        return None;
    }
    if !message.is_public() {
        // Without its tags, "[vote]Quin[/vote]" is only a name.
        let parse = |lines| Request::parse_for(sitting, lines, &sender.writer(sitting), Answering::Anything);
        return Some(parse(marked)).filter(|tagged| tagged.files() && !parse(&message.lines).has_business());
    }
    let mut request = Request::parse_post(sitting, &sender.actor, &message.lines, marked)?;
    if message.post.is_some_and(|post| post.is_edited && post.change == Change::New) {
        request.doubt_orders();
    }
    Some(request)
}

/// Takes note of a player's new post, whatever else is in it.
pub fn overhear(Handling { sitting, message, sender, request, .. }: &mut Handling) -> Result<()> {
    let is_new = message.is_public() && message.post.is_none_or(|post| post.change == Change::New);
    let Actor::Player { seat, .. } = &sender.actor else { return Ok(()) };
    if !is_new || !sitting.is_live() || message.written() < sitting.game.turn.opened {
        return Ok(());
    }
    if !speech::may_say(sitting, seat) {
        let is_answered = request.has_business() || message.source == Source::Paste;
        return if is_answered { Ok(()) } else { speech::warn(sitting, seat) };
    }
    if floor::table(sitting).is_some() {
        speech::overhear(sitting, seat, &message.lines);
    }
    Ok(())
}

/// Whether the count in the thread says all that a receipt would.
pub fn needs_no_answer(Handling { sitting, message, sender, .. }: &Handling, outcome: &Outcome) -> bool {
    let mut verdicts = outcome.on_file.iter().flat_map(|on_file| &on_file.weighed.checked.lines);
    let is_warned = verdicts.any(|(_, verdict)| matches!(verdict, Verdict::Accepted { warning: Some(_), .. }));
    let is_plain = !outcome.any(|fate| !matches!(fate, Fate::Filed | Fate::Talk | Fate::Done(Done::Noted)));
    message.is_public() && is_plain && !is_warned && sender.remarks.is_empty() && floor::count::tally(sitting).is_some()
}

/// Others have acted on what they read, so no edit or deletion changes an order. `filed` is the post's draft.
pub fn keep_as_written(handling: &mut Handling, seat: &Seat, filed: Option<usize>) -> Result<Settled> {
    let Handling { sitting, message, request, .. } = handling;
    let slip = sitting.game.turn.slip(seat);
    let before = filed.and_then(|at| slip.drafts.get(at)).map(|(_, draft)| &draft.lines);
    let is_old = filed.is_none() && message.post.is_some_and(|post| post.written < sitting.game.turn.opened);
    if is_old || before == Some(&request.orders.draft.lines) {
        return settled(InboxStatus::Dropped, "it bears on no orders of the open step");
    }
    let standing = match slip.lines() {
        lines if lines.is_empty() => "You have nothing on file".into(),
        lines => format!("You still have this on file: {}", words::list(lines)),
    };
    let text = format!(
        "In this game, editing or deleting a post does not change an order. {standing}. To change that, write a new post."
    );
    answer::notice(handling, "Not filed: the edit was not read", vec![Block::Text(text)])?;
    settled(InboxStatus::Refused, "an edit changes no order in a game with open orders")
}
