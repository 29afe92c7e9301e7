//! Words where a seat's orders stand.

use std::collections::BTreeSet;

use anyhow::Result;

use super::subject;
use crate::engine::{Verdict, Viewer, enclosure, words};
use crate::office::clock::deadline;
use crate::office::floor::{count, speech};
use crate::office::orders::Effect;
use crate::office::outcome::{Fate, OnFile, Outcome, Part, Relay};
use crate::office::record::{Answer, Phase};
use crate::office::{Paper, Sitting, mailing};
use crate::render::{Block, Receipt, ReceiptLine};

const OFFER: &str = "What you probably meant is shown below. If it is right, just reply 'yes'.";
const TAKEN_FOR_TALK: &str = "What was not read was taken for talk. If you meant it as an order, reply 'add' and write \
    it below that, starting with its verb. 'help' lists the orders.";
const MOST_TALK_SHOWN: usize = 12;
const LONGEST_LINE_SHOWN: usize = 400;

pub fn of(sitting: &Sitting, outcome: &Outcome, on_file: &OnFile) -> Receipt {
    let OnFile { seat, weighed, opening, .. } = on_file;
    let faults = weighed.judged.iter().filter_map(|judged| {
        Some(ReceiptLine { line: cut(&judged.attempt.text), note: judged.order.clone().err()?, warning: None })
    });
    let mut receipt = Receipt {
        game: sitting.game.name.clone(),
        seat: seat.to_string(),
        subject: mailing::subject(sitting, subject::with_orders(outcome, on_file)),
        lead: [lead(on_file)].into_iter().chain(outcome.suggestion.as_ref().map(|_| OFFER.into())).collect(),
        heading: format!("On file for {}", opening.title),
        orders: weighed.checked.lines.iter().cloned().map(shown).collect(),
        summary: weighed.checked.summary.clone(),
        faults: faults.collect(),
        dropped: weighed.dropped.clone(),
        ignored: talk(outcome),
        notes: advice(sitting, outcome, on_file),
        opening: opening.clone(),
    };
    if weighed.effect == Effect::Tried {
        receipt.heading = format!("What would be on file for {}", opening.title);
        let dropped = std::mem::take(&mut receipt.dropped);
        if !dropped.is_empty() {
            receipt.notes.extend([Block::Text("These earlier orders would be dropped:".into()), Block::Copy(dropped)]);
        }
    }
    receipt
}

pub fn paper(sitting: &mut Sitting, on_file: &OnFile, receipt: &Receipt) -> Result<Paper> {
    sitting.tray.paper(sitting.office().templates.receipt(&*on_file.table, &Viewer::of(&on_file.seat), receipt))
}

fn lead(OnFile { weighed, draft, opening, table, .. }: &OnFile) -> String {
    let is_hosted = table.rules().intake().is_some();
    let title = &opening.title;
    let standing = if weighed.slip.orders.is_empty() { "" } else { " Your earlier orders still stand." };
    match (weighed.effect, weighed.accepted(), weighed.faults()) {
        (Effect::Tried, ..) => {
            "You asked for a check, so nothing was filed. To file these, send them without 'check'.".into()
        }
        (Effect::Overtaken, ..) => "A message that you wrote later got here first, so this one changes nothing.".into(),
        (_, _, 1..) if is_hosted => format!("These orders were not accepted.{standing}"),
        (_, 1.., _) if is_hosted && draft.add => "Thank you: these orders are added to those on file.".into(),
        (_, 1.., _) if is_hosted => "Thank you: your orders are on file, in place of any earlier ones.".into(),
        (Effect::Withheld, ..) => {
            format!("Nothing in your message was filed or run, because a line in it is faulty or unclear.{standing}")
        }
        (_, 0, 0) if draft.pass => format!("You pass: you will do nothing in {title}."),
        (_, 0, 0) if draft.cancel => format!("Your orders for {title} are cancelled."),
        (_, 0, 0) if draft.has_command() => "Thank you. Your orders are unchanged.".into(),
        (_, 0, 0) => format!("No orders were found in your message.{standing}"),
        (_, 0, _) => format!("No order in your message could be accepted.{standing}"),
        (_, accepted, 0) => format!("Thank you: {} accepted.", words::count_of(accepted, "order was", "orders were")),
        (_, accepted, faults) => format!(
            "{} accepted, but {} not.",
            words::count_of(accepted, "order was", "orders were"),
            words::count_of(faults, "line was", "lines were")
        ),
    }
}

fn advice(sitting: &Sitting, outcome: &Outcome, on_file: &OnFile) -> Vec<Block> {
    let OnFile { weighed, is_awaited, opening, .. } = on_file;
    let mut notes = Vec::new();
    let mut say = |text: &str| notes.push(Block::Text(text.into()));
    let has_grammar = !sitting.rules.is_verbatim() && !sitting.is_hosted();
    // Where players debate, talk of the game is the point.
    let is_debate = speech::of(sitting, &on_file.seat).is_some();
    if has_grammar && !is_debate && talk(outcome).iter().any(|line| on_file.table.is_mentioned_in(line)) {
        say(TAKEN_FOR_TALK);
    }
    let is_partly_filed = weighed.effect == Effect::Filed && weighed.faults() > 0 && !weighed.slip.orders.is_empty();
    if is_partly_filed && has_grammar {
        let other = if outcome.suggestion.is_some() { "To mend it another way" } else { "To mend this" };
        say(&format!("{other}, reply with all your orders again. Or write 'add', and below it only the mended lines."));
    }
    if weighed.effect != Effect::Tried {
        if *is_awaited && weighed.slip.faulty && opening.runs_when_answered {
            say("Until you mend it, or reply 'ready' to go on as things stand, the game waits for its deadline.");
        }
        readiness(sitting, on_file).into_iter().for_each(say);
    }
    notes.extend(what_next(sitting, on_file));
    let is_same_step = sitting.game.turn.number == opening.number;
    if is_same_step && weighed.effect != Effect::Tried {
        notes.extend(count::section(sitting));
        notes.extend(speech::advice(sitting, &on_file.seat).filter(|_| !talk(outcome).is_empty()).map(Block::Text));
    }
    if is_same_step && (sitting.game.phase == Phase::Paused || sitting.game.turn.early.is_some()) {
        notes.push(deadline::block_for(sitting, Some(&on_file.seat)));
    }
    notes
}

fn readiness(sitting: &Sitting, OnFile { weighed, draft, .. }: &OnFile) -> Option<&'static str> {
    Some(match (draft.ready, weighed.slip.ready) {
        (Some(true), false) => "You are not marked as ready, because of the problem above.",
        (Some(false), _) => "You are no longer marked as ready.",
        (_, true) if !sitting.game.policy.early => "You are marked as ready, but this game does not run early.",
        (_, true) => "You are marked as ready: the game moves on early if everyone is. 'not ready' takes that back.",
        (None, false) => return None,
    })
}

/// What the seat could send now, if its step still wants something.
fn what_next(sitting: &Sitting, OnFile { seat, table, weighed, is_awaited, .. }: &OnFile) -> Vec<Block> {
    let slip = &weighed.slip;
    let to_copy = |lead: &str, lines| vec![Block::Text(lead.into()), Block::Copy(lines)];
    let is_wanting = slip.orders.is_empty() && !slip.passed || slip.answer() == Answer::Partial;
    match (weighed.effect, weighed.good()) {
        (Effect::Withheld, good) if !good.is_empty() => {
            to_copy("The rest was good. Send it again, with what you have mended in its place:", good)
        }
        (Effect::Overtaken, good) if !good.is_empty() => {
            to_copy("If you do want the orders in this message, send them again:", good)
        }
        _ if *is_awaited && is_wanting && !slip.ready => {
            let briefing = table.outlook(&Viewer::of(seat)).briefing;
            let mut blocks = vec![Block::Text(briefing.wanted)];
            if !sitting.rules.is_verbatim() && !briefing.examples.is_empty() {
                blocks.extend(to_copy("Write each order on a line of its own. For example:", briefing.examples));
            }
            blocks
        }
        _ => Vec::new(),
    }
}

fn shown((line, verdict): (String, Verdict)) -> ReceiptLine {
    match verdict {
        Verdict::Accepted { note, warning } => ReceiptLine { line, note, warning },
        Verdict::Refused(why) => ReceiptLine { line, note: String::new(), warning: Some(why) },
    }
}

/// The lines that were read as neither orders nor commands, or the first of many.
pub fn talk(outcome: &Outcome) -> Vec<String> {
    let is_talk =
        |fate: &Fate| matches!(fate, Fate::Talk | Fate::Held(_) | Fate::PassedOn(Relay::ToGm | Relay::ToGmLater));
    let filed = outcome.on_file.as_ref().map(|on_file| on_file.weighed.good()).unwrap_or_default();
    let talk = outcome.entries.iter().filter(|entry| entry.part == Part::Prose && is_talk(&entry.fate));
    // A faint attempt reaches the GM as talk, but the receipt has it among the faults.
    let judged = outcome.on_file.iter().flat_map(|on_file| &on_file.weighed.judged);
    let faint: BTreeSet<&str> = judged.filter(|it| it.attempt.is_faint).map(|it| it.attempt.text.as_str()).collect();
    let lines = talk.filter(|entry| !filed.contains(&entry.text)).flat_map(|entry| entry.text.lines());
    abridged(lines.filter(|line| !faint.contains(line)))
}

pub fn abridged<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut lines = lines.into_iter();
    let mut shown: Vec<String> = lines.by_ref().take(MOST_TALK_SHOWN).map(cut).collect();
    if let more @ 1.. = lines.count() {
        shown.push(format!("(and {})", words::count(more, "more line")));
    }
    shown
}

pub fn cut(line: &str) -> String {
    let line = &*enclosure::spelt_out(line);
    match line.char_indices().nth(LONGEST_LINE_SHOWN) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.into(),
    }
}
