//! What the GM can look at. A blind GM sees only what is public.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use crate::engine::{BotRng, Options, Seat, Viewer, words};
use crate::letter::Address;
use crate::office::record::{Answer, Intervention, LetterEntry, Phase, Policy, Stage, StepEntry};
use crate::office::{Office, Paper, Sitting, demand, refusal};
use crate::render::{Block, Format, convert};
use crate::store::{EntryKind, GameId, JournalRow, Time};

/// `game show --json`.
#[derive(Serialize)]
pub struct Summary {
    pub name: String,
    pub rules: String,
    pub status: &'static str,
    pub step: u32,
    pub title: Option<String>,
    pub deadline: Option<Time>,
    pub awaiting: Vec<Seat>,
    pub orders: BTreeMap<Seat, Vec<String>>,
    /// How each awaited seat has answered. Left empty in a blind game.
    pub answers: BTreeMap<Seat, Answer>,
    pub facts: Value,
    pub winners: Option<Vec<Seat>>,
}

/// A line of `player list`.
#[derive(Serialize)]
pub struct Member {
    pub seat: Option<Seat>,
    pub addresses: Vec<Address>,
    pub status: &'static str,
    pub options: Options,
}

impl Office {
    pub fn summary(&self, game: GameId) -> Result<Summary> {
        let sitting = self.look(game)?;
        let (game, table, blind) = (&sitting.game, sitting.table().ok(), sitting.is_blind(None));
        let shown = game.turn.slips.iter().filter(|(_, slip)| !slip.orders.is_empty());
        let shown = shown.filter(|(seat, _)| !blind || sitting.is_gms_own(seat));
        let viewer = if blind { Viewer::Public } else { Viewer::Gm };
        let step = sitting.live_table().ok().map(|table| table.step());
        let answer = |seat: &Seat| (seat.clone(), game.turn.slip(seat).answer());
        Ok(Summary {
            name: game.name.clone(),
            rules: game.rules.clone(),
            status: game.phase.as_str(),
            step: game.turn.number,
            title: step.as_ref().map(|step| step.title.clone()),
            deadline: game.turn.deadline,
            answers: step.iter().flat_map(|step| &step.awaiting).filter(|_| !blind).map(answer).collect(),
            awaiting: step.map(|step| step.awaiting).unwrap_or_default(),
            orders: shown.map(|(seat, slip)| (seat.clone(), slip.lines())).collect(),
            facts: table.map_or_else(|| Value::Object(Default::default()), |table| table.facts(&viewer)),
            winners: table.and_then(|table| table.winners()),
        })
    }

    pub fn overview(&self, game: GameId) -> Result<Paper> {
        let mut sitting = self.look(game)?;
        sitting.notice("Status", sitting.overview(None)?)
    }

    /// What a bot would write for a seat, from that seat's view.
    pub fn bot(&self, game: GameId, seat: &Seat, rng: &mut BotRng) -> Result<Vec<String>> {
        Ok(self.look(game)?.live_table()?.bot(seat, rng))
    }

    pub fn policy(&self, game: GameId) -> Result<Policy> {
        Ok(self.look(game)?.game.policy)
    }

    pub fn members(&self, game: GameId) -> Result<Vec<Member>> {
        let sitting = self.look(game)?;
        let (game, blind) = (&sitting.game, sitting.is_blind(None));
        let players = game.players.iter().map(|player| Member {
            seat: Some(player.seat.clone()),
            addresses: player.addresses.clone(),
            status: match player.removed {
                Some(_) => "removed",
                None if player.is_present() => "playing",
                None => "resigned",
            },
            options: if blind { Options::new() } else { player.options.clone() },
        });
        let other = |address: &Address, status| Member {
            seat: None,
            addresses: vec![address.clone()],
            status,
            options: Options::new(),
        };
        let applicants =
            game.applicants.iter().map(|it| other(&it.address, if it.approved { "waiting" } else { "applying" }));
        let co_gms = game.co_gms.iter().map(|address| other(address, "co-gm"));
        let spectators = game.spectators.iter().map(|address| other(address, "spectator"));
        Ok(players.chain(applicants).chain(co_gms).chain(spectators).collect())
    }

    /// A digest or a seat's sheet: the one that covers a step, or else the latest.
    pub fn report(&self, game: GameId, seat: Option<&str>, step: Option<u32>) -> Result<Paper> {
        let sitting = self.look(game)?;
        let seat = seat.map(|seat| sitting.seat_named(seat)).transpose()?;
        if let Some(seat) = &seat {
            demand!(!sitting.is_blind(None) || sitting.is_gms_own(seat), "The game is blind, so sheets stay private.");
        }
        let document = self.store.document(game, seat.as_ref(), step)?;
        let wanted = seat.map_or_else(|| "digest".into(), |seat| format!("sheet for {seat}"));
        let which = step.map_or_else(String::new, |step| format!(" of step {step}"));
        document.map(Paper::from).ok_or_else(|| refusal(format!("{} has no {wanted}{which} yet.", sitting.game.name)))
    }

    /// The journal in words, an entry a paragraph.
    pub fn log(&self, game: GameId, seat: Option<&str>) -> Result<Vec<String>> {
        let sitting = self.look(game)?;
        let seat = seat.map(|seat| sitting.seat_named(seat)).transpose()?;
        let rows = self.store.journal(game)?;
        rows.iter().filter_map(|row| sitting.logged(row, seat.as_ref()).transpose()).collect()
    }
}

impl Sitting<'_> {
    pub fn is_gms_own(&self, seat: &Seat) -> bool {
        self.office().config.gm.iter().any(|gm| self.game.seat_of(gm) == Some(seat))
    }

    /// Where the game stands, and who has sent orders.
    pub fn overview(&self, gm: Option<&Address>) -> Result<Vec<Block>> {
        let (game, title) = (&self.game, &self.rules.about().title);
        let stage = match (game.phase, &game.turn.stage) {
            (Phase::Forming, _) => format!("forming, with {} of {} seats taken", game.players.len(), self.room()),
            (Phase::Over, _) => match self.table()?.winners().unwrap_or_default().as_slice() {
                [] => "over, with no winner".into(),
                winners => format!("over, and won by {}", words::list(winners)),
            },
            (_, Stage::Pasting) => format!("at step {}, which waits for the forum's posts", game.turn.number),
            (_, Stage::Review) => format!("at step {}, which waits for your approval", game.turn.number),
            (_, Stage::Correction { .. }) => format!("at step {}, which was undone", game.turn.number),
            (phase, Stage::Open) => format!("{}, at step {}", phase.as_str(), game.turn.number),
        };
        let mut blocks = vec![Block::Text(format!("{} ({title}) is {stage}.", game.name))];
        let Ok(table) = self.live_table() else { return Ok(blocks) };
        let awaiting = table.step().awaiting;
        let seats = game.players.iter().filter(|player| player.removed.is_none()).map(|player| player.seat.clone());
        let seats = seats.chain(awaiting.iter().filter(|seat| seat.is_gm()).cloned());
        let lines = seats.map(|seat| self.progress(&seat, awaiting.contains(&seat), self.is_blind(gm)));
        blocks.extend([self.deadline_block(), Block::List(lines.collect())]);
        Ok(blocks)
    }

    fn progress(&self, seat: &Seat, awaited: bool, blind: bool) -> String {
        let slip = self.game.turn.slip(seat);
        let orders = if blind { "orders in".into() } else { slip.lines().join("; ") };
        let state = match slip.answer() {
            Answer::Silent if !self.game.is_manned(seat) => "no player".into(),
            Answer::Silent if awaited => "no orders yet".into(),
            Answer::Silent => "not awaited".into(),
            Answer::Faulty if slip.orders.is_empty() => "only faulty orders".into(),
            Answer::Faulty => format!("{orders} (and a faulty line)"),
            Answer::Passed if !blind => "passes".into(),
            Answer::Passed | Answer::Partial | Answer::Given => orders,
        };
        let held = self.game.holds.iter().any(|hold| hold.seat.as_ref() == Some(seat) && self.game.is_pending(hold));
        let marks = [(slip.ready, " (ready)"), (held, " (orders wait for 'confirm')")];
        format!(
            "{seat}: {state}{}",
            marks.iter().filter(|(shown, _)| *shown).map(|(_, mark)| *mark).collect::<String>()
        )
    }

    fn logged(&self, row: &JournalRow, only: Option<&Seat>) -> Result<Option<String>> {
        let stamp = |time: Time| time.with_timezone(&self.game.policy.timezone).format("%Y-%m-%d %H:%M:%S %Z");
        let (at, blind) = (format!("{}  step {}", stamp(row.at), row.step), self.is_blind(None));
        let undone = if row.undone { " (undone)" } else { "" };
        Ok(match row.kind {
            EntryKind::Step => {
                let entry: StepEntry = serde_json::from_str(&row.entry)?;
                Some(format!("{at}  {} ran{undone}", entry.chapter.title))
            }
            EntryKind::Intervention => {
                let Intervention { by, what, secret, .. } = serde_json::from_str(&row.entry)?;
                let by = by.map_or_else(String::new, |by| format!(" [{by}]"));
                Some(format!(
                    "{at}  {}{by}{undone}",
                    if blind && secret { "A change that may be secret." } else { &what }
                ))
            }
            EntryKind::Letter => {
                let LetterEntry { from, seat, received, lines, fate, why, receipt } = serde_json::from_str(&row.entry)?;
                let mut text = format!("{at}  from {seat} <{from}>, received {}: {}", stamp(received), fate.as_str());
                if !blind || self.is_gms_own(&seat) {
                    text.extend(
                        [format!(" ({why})")].into_iter().chain(lines.iter().map(|line| format!("\n  > {line}"))),
                    );
                    let answer = receipt
                        .map(|(subject, body)| format!("{subject}\n{}", convert(&body, Format::Text, &|_| None)));
                    text.extend(answer.iter().flat_map(|answer| answer.lines()).map(|line| format!("\n  | {line}")));
                }
                only.is_none_or(|only| *only == seat).then_some(text)
            }
        })
    }
}
