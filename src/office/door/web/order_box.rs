//! The order box. It opens with the orders on file, and what it holds when it is saved takes their place.

use anyhow::Result;
use serde::Serialize;

use super::lines_of;
use crate::engine::enclosure::{self, Piece};
use crate::engine::{Enclosure, Seat, Table, Verdict};
use crate::games::outside;
use crate::letter::{Attachment, Incoming};
use crate::office::door::message::{LONGEST_TEXT, is_too_long};
use crate::office::orders::{self, Orders, Weighed};
use crate::office::request::{Answering, Request, Writer, take_passwords};
use crate::office::{Actor, Decided, Refusal, Sitting, demand};

pub struct OrderBox {
    /// The step that the page was for, and the fingerprint of the orders that it showed.
    pub step: u32,
    pub seen: String,
    pub text: String,
    pub intent: Intent,
    /// The hashes of the files on file that are to stay.
    pub kept: Vec<String>,
    pub files: Vec<Attachment>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    Save,
    Ready,
    NotReady,
    Pass,
}

/// What a box would come to, if it were saved.
#[derive(Default, Serialize)]
pub struct Trial {
    /// Saving it would change nothing.
    is_on_file: bool,
    orders: Vec<Line>,
    summary: Vec<String>,
    faults: Vec<Line>,
    dropped: Vec<String>,
    /// The first line of each command or letter in it.
    commands: Vec<String>,
    unread: Vec<String>,
    /// The same text, with what each faulty line most likely meant.
    pub mended: Option<String>,
}

#[derive(Serialize)]
struct Line {
    text: String,
    note: String,
    warning: Option<String>,
}

impl OrderBox {
    /// Its lines, and its files both kept and new.
    pub(super) fn contents(&self, sitting: &Sitting, actor: &Actor) -> Decided<(Vec<String>, Vec<Attachment>)> {
        let seat = actor.ordering_seat(sitting).ok_or(Refusal::NotPlayer)?;
        if self.intent == Intent::Pass {
            let has_new_text = !self.text.trim().is_empty() && !is_untouched(sitting, &seat, &self.text);
            let advice = "You have written orders that are not saved. Save them, or empty the box to pass.";
            demand!(!has_new_text && self.files.is_empty(), Refusal::Misread(advice.into()));
            // As a word, since a game may have an order of that name.
            return Ok((vec!["pass".into()], Vec::new()));
        }
        let stays =
            |file: &Enclosure| self.kept.contains(&file.hash) && self.files.iter().all(|new| new.name != file.name);
        let mut files = Vec::new();
        for file in files_on_file(sitting, &seat).into_iter().filter(stays) {
            files.push(Attachment { bytes: sitting.office().file(&file)?, name: file.name, ..Attachment::default() });
        }
        files.extend_from_slice(&self.files);
        // A file of an engine's orders is meant to replace the old ones, which the box merely opened with.
        let is_written = |file: &Attachment| {
            let intake = sitting.rules.intake();
            file.text().is_some() && intake.is_some_and(|intake| intake.seal_file(&file.name, &file.bytes).is_none())
        };
        let is_replaced = self.files.iter().any(is_written) && is_untouched(sitting, &seat, &self.text);
        Ok((if is_replaced { Vec::new() } else { lines_of(&self.text) }, files))
    }

    pub(super) fn complete(&self, sitting: &Sitting, actor: &Actor, request: &mut Request) -> Decided<()> {
        sitting.live_table()?;
        let seat = actor.ordering_seat(sitting).ok_or(Refusal::NotPlayer)?;
        demand!(self.step == sitting.game.turn.number, Refusal::StalePage(sitting.title()));
        demand!(self.seen == fingerprint(sitting, &seat), Refusal::ChangedMeanwhile);
        demand!(sitting.game.turn.is_open() || seat.is_gm(), Refusal::ClosedToPage(sitting.title()));
        if self.intent == Intent::Pass {
            return Ok(());
        }
        let slip = sitting.game.turn.slip(&seat);
        let is_blank = self.text.trim().is_empty() && !request.orders.any();
        request.orders.draft.cancel |=
            is_blank && !slip.orders.is_empty() || must_clear(sitting, &seat, &request.orders)?;
        let is_only_talk = !request.orders.any() && !request.talk().is_empty();
        let (ready, said) = match self.intent {
            // Words that were meant as orders must not become a pass.
            Intent::Ready if is_only_talk => (None, None),
            Intent::Ready => (Some(true), Some("ready")),
            Intent::NotReady => (Some(false), Some("not ready")),
            Intent::Save | Intent::Pass => ((slip.ready && !is_blank && request.orders.any()).then_some(true), None),
        };
        request.orders.draft.ready = request.orders.draft.ready.or(ready);
        request.lines.extend(
            (is_blank && request.orders.draft.cancel).then_some("cancel").into_iter().chain(said).map(String::from),
        );
        Ok(())
    }
}

/// Whether orders that were taken out of the box would outlast it, as some do a later mail.
fn must_clear(sitting: &Sitting, seat: &Seat, orders: &Orders) -> Result<bool, Refusal> {
    if orders.draft.add || sitting.is_hosted() || sitting.game.turn.slip(seat).orders.is_empty() {
        return Ok(false);
    }
    let weighed = orders::weigh(sitting, seat, orders, sitting.now())?;
    Ok(!weighed.good().is_empty() && weighed.slip.lines() != weighed.good())
}

fn short_hash(of: &impl Serialize) -> String {
    enclosure::hash(crate::engine::facts::json(of).to_string().as_bytes())[..16].into()
}

pub fn fingerprint(sitting: &Sitting, seat: &Seat) -> String {
    let slip = sitting.game.turn.slip(seat);
    short_hash(&(slip.lines(), slip.passed))
}

pub fn plans_fingerprint(sitting: &Sitting, actor: &Actor) -> String {
    short_hash(&actor.seat().and_then(|seat| Some(&sitting.game.player(&seat)?.plans)))
}

pub fn files_on_file(sitting: &Sitting, seat: &Seat) -> Vec<Enclosure> {
    let lines = sitting.game.turn.slip(seat).lines();
    lines.iter().flat_map(|line| enclosure::all_in(line)).filter(|file| !is_text(sitting, file)).collect()
}

/// An engine's orders are filed as a file when they are long.
fn is_text(sitting: &Sitting, file: &Enclosure) -> bool {
    sitting.is_hosted() && outside::is_text(file)
}

fn is_untouched(sitting: &Sitting, seat: &Seat, text: &str) -> bool {
    super::typed(text).trim() == text_of(sitting, &sitting.game.turn.slip(seat).lines()).trim()
}

/// Orders as a box shows them. Where one's free text would run on into the next, a blank line parts them.
pub fn text_of(sitting: &Sitting, orders: &[String]) -> String {
    let words = |piece| match piece {
        Piece::Text(text) => Some(text.to_owned()),
        Piece::File(file) if is_text(sitting, &file) => String::from_utf8(sitting.office().file(&file).ok()?).ok(),
        Piece::File(_) => None,
    };
    let texts: Vec<String> = orders.iter().map(|order| enclosure::pieces(order).filter_map(words).collect()).collect();
    let reads_back = |table: &dyn Table| !table.rules().is_verbatim() && table.read(&texts).orders() == texts;
    texts.join(if sitting.table().is_ok_and(|table| reads_back(&**table)) { "\n" } else { "\n\n" }).trim_end().into()
}

/// It changes nothing.
pub fn try_out(sitting: &Sitting, seat: &Seat, text: &str) -> Result<Trial, Refusal> {
    let _errand = sitting.office().host.errand();
    let letter = super::sealed(sitting, Incoming { lines: lines_of(text), ..Incoming::default() });
    let lines = take_passwords(&letter.lines).0;
    demand!(!is_too_long(&lines), Refusal::TextTooLong(LONGEST_TEXT));
    let mut request = Request::parse_for(sitting, &lines, &Writer::player(seat), Answering::Anything);
    request.orders.draft.cancel |= text.trim().is_empty() || must_clear(sitting, seat, &request.orders)?;
    request.orders.draft.check = true;
    let weighed = orders::weigh(sitting, seat, &request.orders, sitting.now())?;
    let first_line = |text: &str| text.lines().next().unwrap_or_default().to_owned();
    let fault = |judged: &orders::Judged| {
        Some(Line { text: first_line(&judged.attempt.text), note: judged.order.clone().err()?, warning: None })
    };
    Ok(Trial {
        is_on_file: weighed.slip.lines() == sitting.game.turn.slip(seat).lines() || is_untouched(sitting, seat, text),
        faults: weighed.judged.iter().filter_map(fault).collect(),
        commands: request.commands.iter().map(|written| first_line(&written.text)).collect(),
        unread: request.talk().to_vec(),
        mended: mended(text, &weighed),
        orders: weighed.checked.lines.into_iter().map(Line::of).collect(),
        summary: weighed.checked.summary,
        dropped: if sitting.rules.is_verbatim() { Vec::new() } else { weighed.dropped },
    })
}

impl Trial {
    pub fn refused(why: &Refusal) -> Self {
        Self { faults: vec![Line { text: String::new(), note: why.to_string(), warning: None }], ..Self::default() }
    }
}

impl Line {
    fn of((text, verdict): (String, Verdict)) -> Self {
        match verdict {
            Verdict::Accepted { note, warning } => Self { text, note, warning },
            Verdict::Refused(why) => Self { text, note: String::new(), warning: Some(why) },
        }
    }
}

fn mended(text: &str, weighed: &Weighed) -> Option<String> {
    let mut mended = String::new();
    let mut rest = text;
    for judged in &weighed.judged {
        let Some((before, after)) = rest.split_once(&judged.attempt.text) else { continue };
        let suggestions = &judged.attempt.suggestions;
        let is_mendable = judged.order.is_err() && !suggestions.is_empty();
        mended.extend([before, &if is_mendable { suggestions.join("\n") } else { judged.attempt.text.clone() }]);
        rest = after;
    }
    Some(mended + rest).filter(|mended| mended != text)
}
