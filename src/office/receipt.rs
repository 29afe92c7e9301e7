//! Wording a receipt. Its subject says at a glance whether anything is wrong.

use anyhow::Result;

use super::orders::{Draft, Weighed};
use super::record::{Answer, Phase};
use super::{Paper, Sitting};
use crate::engine::{Seat, Verdict, Viewer, words};
use crate::render::{Block, Receipt, ReceiptLine};

const MOST_IGNORED_SHOWN: usize = 12;
const LONGEST_LINE_SHOWN: usize = 400;

impl Sitting<'_> {
    /// For a draft that has been filed or, with `check`, only tried.
    pub fn receipt(&self, seat: &Seat, draft: &Draft, weighed: &Weighed) -> Result<Receipt> {
        let title = self.title();
        let checked = self.table()?.check(seat, &weighed.slip.lines());
        let orders: Vec<ReceiptLine> = checked.lines.into_iter().map(shown).collect();
        let warned = orders.iter().any(|order| order.warning.is_some());
        let mut receipt = Receipt {
            game: self.game.name.clone(),
            seat: seat.to_string(),
            subject: self.subject(verdict(weighed, draft, &title, warned)),
            lead: vec![lead(weighed, draft, &title)],
            heading: format!("On file for {title}"),
            orders,
            summary: checked.summary,
            faults: weighed
                .faults
                .iter()
                .map(|fault| ReceiptLine { line: cut(&fault.line), ..fault.clone() })
                .collect(),
            dropped: weighed.dropped.clone(),
            ignored: ignored(&weighed.ignored),
            notes: self.advice(seat, draft, weighed)?,
            opening: self.opening()?,
        };
        if draft.check {
            let faults = words::count(weighed.faults.len(), "problem");
            let faults = if weighed.faults.is_empty() { "no problems" } else { &faults };
            receipt.subject = self.subject(format!("Checked but not filed: {faults}"));
            receipt.lead =
                vec!["You asked for a check, so nothing was filed. To file these, send them without 'check'.".into()];
            as_trial(&mut receipt);
        }
        Ok(receipt)
    }

    pub fn receipt_paper(&mut self, seat: &Seat, receipt: &Receipt) -> Result<Paper> {
        self.tray.paper(self.office().templates.receipt(self.table()?, &Viewer::of(seat), receipt))
    }

    fn advice(&self, seat: &Seat, draft: &Draft, weighed: &Weighed) -> Result<Vec<Block>> {
        let mut notes = Vec::new();
        let mut say = |text: &str| notes.push(Block::Text(text.into()));
        let by_line = !self.rules.is_verbatim();
        let partly_filed = !weighed.slip.orders.is_empty() && !draft.check && weighed.withheld.is_empty();
        if by_line && !weighed.faults.is_empty() && partly_filed {
            say("To mend this, reply with all your orders again. Or write 'add', and below it only the mended lines.");
        }
        let awaited = self.awaited()?.contains(seat);
        if awaited && weighed.slip.faulty && !draft.check && self.opening()?.runs_when_answered {
            say("Until you mend it, or reply 'ready' to go on as things stand, the game waits for its deadline.");
        }
        match (draft.ready, weighed.slip.ready) {
            _ if draft.check => {}
            (Some(true), false) => say("You are not marked as ready, because of the problem above."),
            (Some(false), _) => say("You are no longer marked as ready."),
            (_, true) if !self.game.policy.early => say("You are marked as ready, but this game does not run early."),
            (_, true) => say("You are marked as ready: it runs early if everyone is. 'not ready' takes that back."),
            (None, false) => {}
        }
        let wanting =
            weighed.slip.orders.is_empty() && !weighed.slip.passed || weighed.slip.answer() == Answer::Partial;
        if !weighed.withheld.is_empty() {
            say("The rest was good. Send it again, with what you have mended in its place:");
            notes.push(Block::Copy(weighed.withheld.clone()));
        } else if awaited && wanting && !weighed.slip.ready {
            let briefing = self.table()?.outlook(&Viewer::of(seat)).briefing;
            say(&briefing.wanted);
            if by_line && !briefing.examples.is_empty() {
                say("Write each order on a line of its own. For example:");
                notes.push(Block::Copy(briefing.examples));
            }
        }
        if let Some(late) = weighed.overtaken.clone().filter(|late| !late.is_empty()) {
            notes.push(Block::Text("If you do want the orders in this message, send them again:".into()));
            notes.push(Block::Copy(late));
        }
        if self.game.phase == Phase::Paused || self.game.turn.early.is_some() {
            notes.push(self.deadline_block());
        }
        Ok(notes)
    }
}

/// Rewords a receipt for orders that have not been filed.
pub fn as_trial(receipt: &mut Receipt) {
    receipt.heading = format!("What would be on file for {}", receipt.opening.title);
    let dropped = std::mem::take(&mut receipt.dropped);
    if !dropped.is_empty() {
        receipt.notes.extend([Block::Text("These earlier orders would be dropped:".into()), Block::Copy(dropped)]);
    }
}

fn verdict(weighed: &Weighed, draft: &Draft, title: &str, warned: bool) -> String {
    let on_file = match weighed.slip.orders.len() {
        0 if weighed.slip.answer() == Answer::Passed => format!("you pass in {title}"),
        0 => format!("no orders on file for {title}"),
        count => format!("{} on file for {title}", words::count(count, "order")),
    };
    let dropped = match weighed.dropped.len() {
        0 => String::new(),
        count => format!("{} dropped, ", words::count(count, "earlier order")),
    };
    match weighed.faults.len() {
        _ if weighed.overtaken.is_some() => format!("Not filed: your later message stands, {on_file}"),
        0 if !dropped.is_empty() => format!("Changed: {dropped}{on_file}"),
        0 if weighed.accepted == 0 && !draft.has_command() => format!("No orders found in your message: {on_file}"),
        0 if warned => format!("Warning: {on_file}"),
        0 => format!("OK: {on_file}"),
        count => format!("Problem: {} not accepted, {dropped}{on_file}", words::count(count, "line")),
    }
}

fn lead(weighed: &Weighed, draft: &Draft, title: &str) -> String {
    let standing = if weighed.slip.orders.is_empty() { "" } else { " Your earlier orders still stand." };
    match (weighed.accepted, weighed.faults.len()) {
        _ if weighed.overtaken.is_some() => {
            "A message that you wrote later got here first, so this one changes nothing.".into()
        }
        _ if !weighed.withheld.is_empty() => {
            format!("Nothing in your message was filed or run, because it has a faulty line.{standing}")
        }
        (0, 0) if draft.pass => format!("You pass: you will do nothing in {title}."),
        (0, 0) if draft.cancel => format!("Your orders for {title} are cancelled."),
        (0, 0) if draft.has_command() => "Thank you. Your orders are unchanged.".into(),
        (0, 0) => format!("No orders were found in your message.{standing}"),
        (0, _) => format!("No order in your message could be accepted.{standing}"),
        (accepted, 0) => format!("Thank you: {} accepted.", words::count_of(accepted, "order was", "orders were")),
        (accepted, faults) => format!(
            "{} accepted, but {} not.",
            words::count_of(accepted, "order was", "orders were"),
            words::count_of(faults, "line was", "lines were")
        ),
    }
}

fn shown((line, verdict): (String, Verdict)) -> ReceiptLine {
    match verdict {
        Verdict::Accepted { note, warning } => ReceiptLine { line, note, warning },
        Verdict::Refused(why) => ReceiptLine { line, note: String::new(), warning: Some(why) },
    }
}

pub fn ignored(lines: &[String]) -> Vec<String> {
    let more = lines.len().saturating_sub(MOST_IGNORED_SHOWN);
    let rest = (more > 0).then(|| format!("(and {})", words::count(more, "more line")));
    lines.iter().take(MOST_IGNORED_SHOWN).map(|line| cut(line)).chain(rest).collect()
}

fn cut(line: &str) -> String {
    match line.char_indices().nth(LONGEST_LINE_SHOWN) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.into(),
    }
}
