//! The GM's desk. The command line and the GM's mail give the same directives.

mod amend;
mod people;
mod show;
mod transfer;
mod verify;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::record::{Bulletin, Game, Phase, Policy, Stage, Turn, when};
use super::{Office, Paper, Sitting, demand, refusal};
use crate::engine::Seat;
use crate::games::Rulebook;
use crate::letter::{Address, without_addresses};
use crate::render::Block;
use crate::store::{Batch, Commit, GameId, GameUpdate, Time};

const LONGEST_NAME: usize = 48;

pub struct Founding {
    pub name: String,
    pub rulebook: Rulebook,
    /// Keys and values that differ from the usual.
    pub policy: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Directive {
    Status,
    Start,
    Pause,
    Resume,
    Deadline(String),
    Preview,
    Resolve,
    Approve,
    Undo { reason: String },
    Reopen,
    Set { fact: String, value: String },
    Orders { seat: String, lines: Vec<String> },
    Announce(String),
    Story(String),
    Policy(Vec<(String, String)>),
    Rules(Rulebook),
    Add { seat: String, address: Address, options: String },
    Replace { seat: String, address: Address },
    Remove { seat: String },
    Accept(Address),
    Decline(Address),
    AddGm(Address),
    RemoveGm(Address),
}

impl Office {
    /// Makes a game, and gives its policy.
    pub fn found(&self, Founding { name, rulebook, policy: wishes }: Founding, now: Time) -> Result<Policy> {
        let mut policy = Policy::usual(rulebook.open().map_err(refusal)?.about()).map_err(refusal)?;
        for (key, value) in &wishes {
            policy.set(key, value).map_err(refusal)?;
        }
        let game = Game {
            name,
            rules: rulebook.id.clone(),
            rulebook: rulebook.hash(),
            policy,
            phase: Phase::Forming,
            ended: None,
            turn: Turn::new(1, now),
            shelved: Vec::new(),
            players: Vec::new(),
            co_gms: BTreeSet::new(),
            passwords: BTreeMap::new(),
            applicants: Vec::new(),
            spectators: BTreeSet::new(),
            holds: Vec::new(),
            held: 0,
            bulletin: Bulletin::default(),
        };
        self.enrol(&game, None, Batch { rulebooks: vec![rulebook], ..Batch::default() }, now)?;
        Ok(game.policy)
    }

    fn enrol(&self, game: &Game, state: Option<String>, batch: Batch, now: Time) -> Result<()> {
        let name = &game.name;
        let one_word = name.starts_with(|c: char| c.is_ascii_alphanumeric()) && name.chars().all(is_name_part);
        demand!(
            one_word && name.len() <= LONGEST_NAME,
            "A game's name is one word of up to {LONGEST_NAME} letters (a to z), digits and hyphens, such as harbour-2."
        );
        let (record, members) = (serde_json::to_string(game)?, Some(game.members()));
        let row = GameUpdate { read: None, name: name.clone(), wake: None, ended: game.ended, record, state, members };
        let commit = self.store.commit(&Batch { game: Some(row), ..batch }, now)?;
        demand!(commit == Commit::Done, "There is already a game called {name}. Choose another name.");
        Ok(())
    }

    /// Obeys the command line. `step` guards against hitting another step than was meant.
    pub fn direct(&self, game: GameId, directive: &Directive, step: Option<u32>, now: Time) -> Result<Paper> {
        self.sit(game, now, |sitting| sitting.obey(directive, step, None))
    }
}

pub fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

impl Sitting<'_> {
    /// The step that a directive would act on.
    pub fn aim(&self, directive: &Directive) -> u32 {
        if matches!(directive, Directive::Undo { .. }) { self.last_step() } else { self.game.turn.number }
    }

    /// A directive that is refused has changed nothing. `gm` is `None` for the command line.
    pub fn obey(&mut self, directive: &Directive, step: Option<u32>, gm: Option<&Address>) -> Result<Paper> {
        let aim = self.aim(directive);
        if let Some(step) = step.filter(|step| *step != aim) {
            return Err(refusal(format!("That was meant for step {step}, but would now act on step {aim}.")));
        }
        let done = match directive {
            Directive::Status => return self.notice("Status", self.overview(gm)?),
            Directive::Preview => return self.preview(gm),
            Directive::Orders { seat, lines } => return self.file_for(seat, lines, gm),
            Directive::Start => self.start_now(gm),
            Directive::Pause => self.pause(gm),
            Directive::Resume => self.resume(gm),
            Directive::Deadline(typed) => self.change_deadline(typed, gm),
            Directive::Resolve => self.resolve(gm),
            Directive::Approve => self.approve(gm),
            Directive::Undo { reason } => self.undo(reason, gm).map(|()| self.undone()),
            Directive::Reopen => self.reopen(gm).map(|()| self.and_deadline("The players have been told.")),
            Directive::Set { fact, value } => self.set_fact(fact, value, gm),
            Directive::Announce(text) => self.announce(text, gm),
            Directive::Story(text) => self.add_story(text, gm),
            Directive::Policy(wishes) => self.change_policy(wishes, gm),
            Directive::Rules(rulebook) => self.change_rules(rulebook, gm),
            Directive::Add { seat, address, options } => self.add_player(seat, address, options, gm),
            Directive::Replace { seat, address } => self.replace_player(seat, address, gm),
            Directive::Remove { seat } => self.remove_player(seat, gm),
            Directive::Accept(address) => self.accept(address, gm),
            Directive::Decline(address) => self.decline(address, gm),
            Directive::AddGm(address) => self.add_gm(address, gm),
            Directive::RemoveGm(address) => self.remove_gm(address, gm),
        }?;
        self.notice("Done", done)
    }

    fn and_deadline(&self, done: impl Into<String>) -> Vec<Block> {
        vec![Block::Text(done.into()), self.deadline_block()]
    }

    /// Says what has been written, and how it gets to the players.
    fn mailed(&self, done: String) -> Vec<Block> {
        let pasted = self.game.players.iter().flat_map(|player| &player.addresses).any(|it| self.is_pasted(it));
        let export = format!("Get the text to paste with `turnpost forum export {} FOLDER`.", self.game.name);
        self.and_deadline(format!("{done} {}", if pasted { &export } else { "The daemon sends it all out." }))
    }

    fn start_now(&mut self, gm: Option<&Address>) -> Result<Vec<Block>> {
        self.start()?;
        self.record(gm, "Started the game.")?;
        Ok(self.mailed(format!("{} has started, and the welcomes are written.", self.game.name)))
    }

    fn pause(&mut self, gm: Option<&Address>) -> Result<Vec<Block>> {
        self.live_table()?;
        if self.game.phase == Phase::Running {
            (self.game.phase, self.tray.batch.retake_waiting) = (Phase::Paused, true);
            self.record(gm, "Paused the game.")?;
            self.game.bulletin.note(format!("The GM paused the game during {}.", self.title()));
            let text = "The GM has paused the game. You can still send orders, and will be told when it goes on.";
            self.tell_players("The game is paused", vec![Block::Text(text.into())])?;
        }
        Ok(vec![self.deadline_block()])
    }

    fn resume(&mut self, gm: Option<&Address>) -> Result<Vec<Block>> {
        let title = self.live_table()?.step().title;
        demand!(
            !matches!(self.game.turn.stage, Stage::Correction { .. }),
            "{title} was undone, and players have seen its dice. Use 'resolve' to run it again with the same dice, \
             or 'reopen' to give it back to the players with new ones."
        );
        if self.game.phase == Phase::Paused {
            let (now, deadline) = (self.now(), self.game.turn.deadline);
            // One that the GM chose stands. The schedule's must leave the usual time.
            let deadline = match deadline.filter(|deadline| *deadline > now && self.game.turn.chosen) {
                Some(chosen) => Some(chosen),
                None => self.fresh_deadline()?.max(deadline.filter(|deadline| *deadline > now)),
            };
            self.game.phase = Phase::Running;
            self.reconsider_early()?;
            if self.game.turn.is_open() {
                self.move_deadline(deadline, "The game goes on.")?;
            }
            self.record(gm, "Resumed the game.")?;
        }
        Ok(self.and_deadline(format!("{} is running.", self.game.name)))
    }

    fn change_deadline(&mut self, typed: &str, gm: Option<&Address>) -> Result<Vec<Block>> {
        let (title, now) = (self.live_table()?.step().title, self.now());
        demand!(!self.game.turn.dice_seen(), "{title} is closed. Use 'resolve' to run it, or 'reopen'.");
        let deadline = match typed.trim().to_lowercase().as_str() {
            "none" => None,
            _ => Some(when::moment(typed, now, self.game.policy.timezone).map_err(refusal)?),
        };
        let told = deadline.map_or_else(|| "none".into(), |deadline| self.game.tell_time(deadline));
        demand!(deadline.is_none_or(|deadline| deadline >= now), "{told} is past. To run {title} now, use 'resolve'.");
        self.game.turn.stage = Stage::Open;
        match self.game.phase {
            Phase::Running => self.move_deadline(deadline, "The GM has moved the deadline.")?,
            _ => self.set_deadline(deadline),
        }
        self.game.turn.chosen = true;
        self.record(gm, format!("Moved the deadline to {told}."))?;
        self.game.bulletin.note(format!("The GM moved the deadline for {title}."));
        let news = deadline.map_or_else(
            || format!("{title} now has no deadline."),
            |_| format!("The deadline for {title} is now {told}."),
        );
        let paused = (self.game.phase == Phase::Paused).then(|| Block::Text("It holds once you resume.".into()));
        Ok([Block::Text(news)].into_iter().chain(paused).collect())
    }

    fn approve(&mut self, gm: Option<&Address>) -> Result<Vec<Block>> {
        demand!(self.game.turn.stage == Stage::Review, "{} is not waiting for approval.", self.title());
        self.resolve(gm)
    }

    fn resolve(&mut self, gm: Option<&Address>) -> Result<Vec<Block>> {
        let (title, number) = (self.live_table()?.step().title, self.game.turn.number);
        let (rows, bulletin) = (self.tray.batch.journal.len(), self.game.bulletin.clone());
        if self.game.deadline().is_some() && self.game.turn.early.is_none() {
            self.game.bulletin.note(format!("The GM ran {title} before its deadline."));
        }
        self.record(gm, format!("Resolved {title}."))?;
        if let Err(error) = self.close(None) {
            self.tray.batch.journal.truncate(rows);
            self.game.bulletin = bulletin;
            return Err(error);
        }
        if self.game.turn.number == number {
            let text =
                format!("{title} is closed, and waits for review. See it with 'preview'; send it with 'approve'.");
            return Ok(vec![Block::Text(text)]);
        }
        if self.awaited()? == [Seat::gm()] {
            return Ok(self.and_deadline(format!("{title} has closed, and the game has questions for the GM.")));
        }
        Ok(self.mailed(format!("{title} has run, and its mail is written.")))
    }

    fn undone(&self) -> Vec<Block> {
        let text = format!(
            "{} is back as it was before it ran, and the game is paused. Facts set since are undone too, and a \
             seat removed since is back without its player: use 'replace'. \
             Change its orders or facts, then 'resolve' it with the same dice, or 'reopen' it to the players.",
            self.title()
        );
        vec![Block::Text(text)]
    }

    fn announce(&mut self, text: &str, gm: Option<&Address>) -> Result<Vec<Block>> {
        let text = words_of(text)?;
        self.tell_players("A word from the GM", vec![Block::Quote(text.clone())])?;
        self.record(gm, format!("Announced: {text}"))?;
        Ok(vec![Block::Text("Your announcement goes to every player.".into())])
    }

    pub fn add_story(&mut self, text: &str, gm: Option<&Address>) -> Result<Vec<Block>> {
        demand!(self.game.phase != Phase::Over, "{} is over, so there will be no further digest.", self.game.name);
        let text = without_addresses(&words_of(text)?);
        self.record(gm, format!("Added to the story: {text}"))?;
        self.game.bulletin.story.push(text);
        Ok(vec![Block::Text("It will be in the next digest.".into())])
    }

    /// The seat that the GM means by a name, which may be their own.
    pub fn seat_named(&self, name: &str) -> Result<Seat> {
        if Seat::new(name).is_gm() { Ok(Seat::gm()) } else { Ok(self.player_named(name)?.seat.clone()) }
    }
}

/// Free text, if there is some and not too much.
pub fn words_of(text: &str) -> Result<String> {
    const LONGEST: usize = 10_000;
    let text = text.trim();
    demand!(!text.is_empty(), "There was no text. Write it on the lines below the command.");
    demand!(text.chars().count() <= LONGEST, "The text is over the limit of {LONGEST} characters.");
    Ok(text.into())
}
