//! A turn for the GM's own tools: its orders out, and the answer back in.

use anyhow::Result;

use super::placing::{with_cast, with_files};
use super::{Room, Sent, offer};
use crate::engine::enclosure::{self, Enclosure};
use crate::engine::{Filed, Filing, Seat, Verdict};
use crate::games::freeform::draft;
use crate::office::centre::{directives, filing};
use crate::office::orders::{self, Draft, Orders};
use crate::office::record::Intervention;
use crate::office::{Actor, Decided, Directive, Office, Paper, Refusal, Sitting, demand, mailing, wording};
use crate::render::Block;
use crate::store::{EntryKind, GameId, Time};

/// What one seat sent for a step.
pub struct Collected {
    pub seat: Seat,
    /// Its orders, with each file named where it stood.
    pub text: String,
    pub files: Vec<Enclosure>,
    pub has_sent: bool,
}

/// What the GM has for `all`, for `each` or for one seat.
pub struct Page {
    pub reader: String,
    pub text: String,
    pub files: Vec<Sent>,
}

impl Office {
    /// A step's title and orders. Unless one is named it is the open step or, while that awaits only the GM, the
    /// step that the GM is to answer.
    pub fn collect(&self, game: GameId, step: Option<u32>) -> Result<(String, Vec<Collected>)> {
        let sitting = self.read(game)?;
        demand!(!Actor::Shell.is_blind(&sitting.game), Refusal::Blind("the seats' orders"));
        sitting.table()?;
        let (title, filing) = filing_of(&sitting, step)?;
        let gap = if sitting.rules.is_verbatim() { "\n\n" } else { "\n" };
        let collected = |seat: &Seat| {
            let text = filing.get(seat).map(|orders| Filed::lines(orders).join(gap)).unwrap_or_default();
            let files = enclosure::all_in(&text).collect();
            Collected { seat: seat.clone(), has_sent: !text.is_empty(), text: enclosure::spelt_out(&text), files }
        };
        let players = sitting.game.players.iter().filter(|it| it.removed.is_none() || filing.contains_key(&it.seat));
        Ok((title, players.map(|player| collected(&player.seat)).collect()))
    }

    /// Files the GM's answer, whole or not at all. A trial gives each part as it would go, and files nothing.
    pub fn answer(
        &self,
        gm: &Actor,
        game: GameId,
        pages: &[Page],
        step: Option<u32>,
        is_trial: bool,
        now: Time,
    ) -> Result<Paper> {
        self.change(game, now, |sitting| Ok(answer(sitting, gm, pages, step, is_trial)?))
    }

    /// Gives an announcement or a line of story, with files.
    pub fn direct_with_files(
        &self,
        gm: &Actor,
        game: GameId,
        directive: &Directive,
        files: &[Sent],
        now: Time,
    ) -> Result<Paper> {
        self.change(game, now, |sitting| {
            admit(sitting, files)?;
            let mut directive = directive.clone();
            if let Directive::Announce(text) | Directive::Story(text) = &mut directive {
                *text = with_files(text, files, true).map_err(Refusal::Files)?;
            }
            let done = directives::obey(sitting, gm, &directive, None)?;
            wording::done(sitting, gm, &done)
        })
    }
}

fn filing_of(sitting: &Sitting, step: Option<u32>) -> Decided<(String, Filing)> {
    let turn = &sitting.game.turn;
    let awaits_players = sitting.is_live() && sitting.table()?.step().awaiting != [Seat::gm()];
    if step.map_or(awaits_players, |step| step == turn.number) {
        return Ok((sitting.title(), turn.filing()));
    }
    let title = sitting.title();
    let mut chapters = sitting.steps_from(step.unwrap_or(1))?.into_iter().map(|(entry, _)| entry.chapter);
    let chapter = match step {
        Some(step) => chapters.find(|chapter| chapter.number == step).ok_or(Refusal::NoSuchStep(step))?,
        None => {
            let has_players = |filing: &Filing| filing.keys().any(|seat| !seat.is_gm());
            // In a game of free text, an earlier turn's texts must not stand in for a turn in which nobody wrote.
            let is_meant = |other: &str| other == title || !sitting.rules.is_verbatim();
            match chapters.rfind(|chapter| has_players(&chapter.filing) && is_meant(&chapter.title)) {
                Some(chapter) => chapter,
                None => return Ok((title, Filing::default())),
            }
        }
    };
    Ok((chapter.title, chapter.filing))
}

fn admit(sitting: &mut Sitting, files: &[Sent]) -> Decided<()> {
    let mut room = Room::of(sitting, &Seat::gm())?;
    for Sent { file, .. } in files {
        room.take(file).map_err(|why| Refusal::Files(format!("{file}: {why}")))?;
    }
    offer(sitting, Seat::gm().as_str(), files);
    Ok(())
}

fn answer(sitting: &mut Sitting, by: &Actor, pages: &[Page], step: Option<u32>, is_trial: bool) -> Decided<Paper> {
    let by = by.as_gm(sitting)?;
    let table = sitting.live_table()?.clone();
    let open = sitting.game.turn.number;
    demand!(sitting.rules.is_verbatim() && !sitting.is_hosted(), Refusal::NotFreeform(sitting.game.name.clone()));
    if let Some(meant) = step.filter(|step| *step != open) {
        return Err(Refusal::WrongStep { meant, open, title: sitting.title() }.into());
    }
    let mut drafts = Vec::new();
    for Page { reader, text, files } in pages {
        let files = files.iter().map(|sent| sent.attached(None)).collect();
        drafts.push(draft::Page { reader: reader.clone(), text: text.replace(enclosure::EDGE, ""), files });
    }
    let text = with_cast(sitting, |cast| draft::from_pages(&drafts, cast)).map_err(Refusal::Files)?;
    admit(sitting, &pages.iter().flat_map(|page| page.files.clone()).collect::<Vec<_>>())?;

    // It takes the place of any answer that is on file.
    let draft = Draft { lines: text.lines().map(String::from).collect(), cancel: true, ..Draft::default() };
    let gm = Seat::gm();
    let written = sitting.now().max(sitting.game.turn.slip(&gm).written.unwrap_or_default());
    let on_file = filing::try_out(sitting, &gm, &Orders::read(&*table, &gm, draft), written)?;
    if let Some(why) = on_file.weighed.judged.iter().find_map(|judged| judged.order.clone().err()) {
        return Err(Refusal::Rules(why).into());
    }
    let notes = on_file.weighed.checked.lines.iter().filter_map(|(_, verdict)| match verdict {
        Verdict::Accepted { note, .. } => Some(Block::Text(note.clone())),
        Verdict::Refused(_) => None,
    });
    let mut blocks: Vec<Block> = notes.collect();
    if is_trial {
        blocks.insert(0, Block::Prose(text.replace(draft::GUARD, "")));
        blocks.push(Block::Text("This was a trial, so nothing has gone out.".into()));
    } else {
        orders::file(sitting, &gm, on_file.weighed.slip, &on_file.draft, None);
        let entry = Intervention {
            by: by.address().cloned(),
            secret: true,
            ..Intervention::plain(format!("Answered {}.", sitting.title()))
        };
        sitting.journal(EntryKind::Intervention, &entry, None)?;
        let when = if sitting.game.is_ticking() {
            "at the daemon's next round"
        } else {
            "when you resume or resolve the game"
        };
        blocks.push(Block::Text(format!("The answer to {} is filed, and goes out {when}.", sitting.title())));
    }
    Ok(mailing::notice(sitting, "Your answer", blocks)?)
}
