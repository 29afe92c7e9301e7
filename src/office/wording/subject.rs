//! An answer's subject, which says at a glance whether anything is wrong. It follows from the fates alone.

use crate::engine::{Verdict, words};
use crate::office::orders::Effect;
use crate::office::outcome::{Done, Entry, Fate, OnFile, Outcome, Part, Relay, Start, Wait};
use crate::office::record::{Answer, Phase};
use crate::office::request::Unread;
use crate::office::{Actor, Sitting};

/// The worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gravity {
    Problem,
    Warning,
}

/// What was amiss beside the orders, as it reads after "but".
fn trouble(entry: &Entry) -> Option<(Gravity, &'static str)> {
    use Gravity::{Problem, Warning};
    Some(match (&entry.fate, entry.part) {
        (fate, part) if !fate.is_amiss() || part == Part::Order => return None,
        (Fate::Refused(_), Part::Letter) => (Problem, "your letter was not sent"),
        (Fate::Refused(_), Part::File) => (Problem, "nothing has gone out"),
        (Fate::Unread(Unread::Unsent { .. }), _) => (Problem, "a file was not sent"),
        (Fate::Held(Wait::BlindGm), _) => (Problem, "your words have not gone to the GM yet"),
        (Fate::Held(Wait::Shortens(_)), _) => (Problem, "the deadline is not moved yet, as it would come sooner"),
        (Fate::Done(Done::Planned(..)), _) => (Problem, "an order for later was not kept"),
        (Fate::Held(_), Part::Letter) => (Problem, "your letter is not sent yet"),
        (Fate::PassedOn(_), _) => (Warning, "an order in your letter is not filed"),
        (Fate::Unread(Unread::File(_)), _) => (Warning, "a file was not read"),
        (Fate::Unread(Unread::Garbled(_)), _) => (Warning, "some text could not be decoded"),
        (Fate::Unread(Unread::Wrapped(_)), _) => (Warning, "a line looks wrapped"),
        (Fate::Unread(_), _) => (Warning, "a line was not read"),
        (Fate::Done(Done::FiledFor(_)), _) => (Problem, "orders were not accepted"),
        (Fate::Done(Done::Joined { start: Start::NotYet | Start::Started, .. }), _) => {
            (Warning, "part of your sign-up was not understood")
        }
        (Fate::Done(_), _) => (Problem, "the game could not start"),
        _ => (Problem, "a command was not done"),
    })
}

fn worst(outcome: &Outcome) -> Option<(Gravity, &'static str)> {
    outcome.entries.iter().filter_map(trouble).min_by_key(|(gravity, _)| *gravity)
}

pub fn with_orders(outcome: &Outcome, OnFile { weighed, draft, opening, table, .. }: &OnFile) -> String {
    // Only an outside engine could count its own orders.
    let is_hosted = table.rules().intake().is_some();
    let title = &opening.title;
    let on_file = match weighed.slip.orders.len() {
        0 if weighed.slip.answer() == Answer::Passed => format!("you pass in {title}"),
        0 => format!("no orders on file for {title}"),
        _ if is_hosted && weighed.faults() > 0 => format!("earlier orders on file for {title}"),
        _ if is_hosted => format!("orders on file for {title}"),
        count => format!("{} on file for {title}", words::count(count, "order")),
    };
    let dropped = match weighed.dropped.len() {
        0 => String::new(),
        count => format!("{} dropped, ", words::count(count, "earlier order")),
    };
    let worst = worst(outcome);
    let but = worst.map_or_else(String::new, |(_, what)| format!(", but {what}"));
    let is_warned =
        weighed.checked.lines.iter().any(|(_, it)| matches!(it, Verdict::Accepted { warning: Some(_), .. }));
    let is_empty = weighed.judged.is_empty() && !draft.has_command();
    let went_to_gm = outcome.any(|fate| matches!(fate, Fate::PassedOn(Relay::ToGm)));
    let verdict = match (weighed.faults(), worst) {
        (0, _) if draft.check && is_hosted && is_warned => return format!("Checked but not filed: a warning{but}"),
        (0, _) if draft.check => return format!("Checked but not filed: no problems{but}"),
        (count, _) if draft.check => return format!("Checked but not filed: {}", words::count(count, "problem")),
        _ if weighed.effect == Effect::Overtaken => "Not filed: your later message stands,".into(),
        (1.., _) if is_hosted => "Problem: orders not accepted,".into(),
        (count @ 1.., _) => format!("Problem: {} not accepted,", words::count(count, "line")),
        (_, Some((Gravity::Problem, _))) => "Problem:".into(),
        _ if !dropped.is_empty() => "Changed:".into(),
        _ if is_empty && went_to_gm => "Your words went to the GM:".into(),
        _ if is_empty => "No orders found in your message:".into(),
        _ if is_warned || worst.is_some() => "Warning:".into(),
        _ => "OK:".to_owned(),
    };
    format!("{verdict} {dropped}{on_file}{but}")
}

/// `done` is the subject of the first thing that was done.
pub fn without_orders(sitting: &Sitting, actor: &Actor, outcome: &Outcome, done: Option<String>) -> String {
    let is_refused = |parts: &[Part]| {
        outcome.entries.iter().any(|entry| parts.contains(&entry.part) && matches!(entry.fate, Fate::Refused(_)))
    };
    let not_filed = match sitting.game.phase {
        Phase::Over => "Not filed: the game is over",
        _ => "Not filed: the game has not started",
    };
    match (worst(outcome), done) {
        _ if is_refused(&[Part::Command, Part::SignUp, Part::Directive]) => "Problem: not done".into(),
        (Some((Gravity::Problem, what)), _) => format!("Problem: {what}"),
        _ if is_refused(&[Part::Order]) => not_filed.into(),
        (Some((Gravity::Warning, what)), Some(done)) => format!("Warning: {done}, but {what}"),
        (Some((Gravity::Warning, what)), None) => format!("Warning: {what}"),
        (None, Some(done)) => done,
        (None, None) if matches!(actor, Actor::Player { .. }) && !sitting.is_live() => not_filed.into(),
        (None, None) => "No commands found in your message".into(),
    }
}
