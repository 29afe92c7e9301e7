//! The centre: `(Actor, Request) -> Outcome`. It changes the game and mails third parties, and words no answer.

mod addresses;
mod commands;
pub mod directives;
pub mod filing;
mod letters;
mod preferences;
mod sign_up;
mod talk;

use anyhow::Result;

use super::outcome::{Done, Fate, Outcome, Part};
use super::record::{Hold, Letter, Reason};
use super::request::{Command, Request, Trust, Unread};
use super::{Actor, Refusal, Sitting, files, holds};

const MOST_COMMANDS: usize = 20;

/// What a reply of `yes` would do, gathered from the unclear parts of one request.
#[derive(Default)]
struct Suggestion {
    /// Likely meanings of faulty lines, and lines that stood in a letter.
    orders: Vec<String>,
    letters: Vec<Letter>,
    /// Each with `gm` before it.
    directives: Vec<String>,
}

pub fn decide(sitting: &mut Sitting, actor: &Actor, request: &Request) -> Result<Outcome> {
    if let Some(obstacle) = &request.obstacle {
        return Ok(Outcome::of(Part::File, "", Fate::Refused(obstacle.clone())));
    }
    if let Some(seat) = actor.seat() {
        files::offer(sitting, seat.as_str(), &request.enclosures);
    }
    let mut outcome = Outcome::default();
    let mut suggestion = Suggestion::default();
    // A line that may well be talk gets its error, and also reaches the GM as talk does.
    let faint = request.orders.reading.attempts.iter().filter(|attempt| attempt.is_faint);
    let mut talk: Vec<String> = request.talk().iter().chain(faint.map(|attempt| &attempt.text)).cloned().collect();
    for line in &request.headings {
        outcome.add(Part::Command, line, Fate::Done(Done::Noted));
    }
    for (count, written) in request.commands.iter().enumerate() {
        let part = match written.meaning {
            Command::Write(..) => Part::Letter,
            Command::Join(_) if matches!(actor, Actor::Stranger(_)) => Part::SignUp,
            _ => Part::Command,
        };
        let fate = match &written.meaning {
            _ if count >= MOST_COMMANDS => Ok(Fate::Refused(Refusal::TooManyCommands(MOST_COMMANDS))),
            Command::Write(letter, doubt) => sitting
                .attempt(|sitting| letters::write(sitting, actor, request, letter, doubt.as_ref(), &mut suggestion))?,
            Command::Join(rest) => sitting.attempt(|sitting| sign_up::join(sitting, actor, rest, &mut talk))?,
            command => sitting.attempt(|sitting| commands::carry_out(sitting, actor, command, request))?,
        };
        outcome.add(part, &written.text, fate.unwrap_or_else(Fate::Refused));
    }
    // A GM's answers come before the directives, since one of those may run the step that they are for.
    if let Some(seat) = actor.ordering_seat(sitting).filter(|_| wants_receipt(actor, request)) {
        filing::take(sitting, actor, &seat, request, &mut outcome)?;
    }
    directives::obey_all(sitting, actor, request, &mut outcome, &mut suggestion)?;
    talk::pass_on(sitting, actor, request, &talk, &mut outcome, &mut suggestion)?;
    account_for_the_rest(request, &mut outcome);
    outcome.suggestion = suggest(sitting, actor, request, &outcome, suggestion);
    Ok(outcome)
}

/// What nothing was done with has a fate too.
fn account_for_the_rest(request: &Request, outcome: &mut Outcome) {
    for line in &request.postscript {
        outcome.add(Part::Prose, line, Fate::Talk);
    }
    for unread in &request.unread {
        let (part, text) = match unread {
            Unread::File(name) | Unread::Unsent { name, .. } => (Part::File, name),
            Unread::Garbled(line) | Unread::InQuote(line) | Unread::BelowEnd(line) | Unread::Wrapped(line) => {
                (Part::Prose, line)
            }
        };
        outcome.add(part, text, Fate::Unread(unread.clone()));
    }
}

/// A player who writes nothing that the game can use is told where their orders stand.
fn wants_receipt(actor: &Actor, request: &Request) -> bool {
    request.orders.any() || !request.has_business() && matches!(actor, Actor::Player { .. })
}

fn suggest(
    sitting: &mut Sitting,
    actor: &Actor,
    request: &Request,
    outcome: &Outcome,
    suggestion: Suggestion,
) -> Option<Hold> {
    let lines = [filing::likeliest(outcome.on_file.as_ref(), suggestion.orders), suggestion.directives].concat();
    let may_wait = request.origin.trust > Trust::Unproven && !request.orders.draft.check;
    if !may_wait || lines.is_empty() && suggestion.letters.is_empty() {
        return None;
    }
    let hold = Hold {
        // Only a letter that waits leaves the message itself waiting.
        message: request.origin.inbox.filter(|_| !suggestion.letters.is_empty()),
        written: request.origin.written,
        lines,
        letters: suggestion.letters,
        ..Hold::new(Reason::Suggestion, actor.address()?, actor.seat(), sitting.now())
    };
    Some(holds::keep(sitting, hold))
}
