//! Freeform: a game with no rules. Each turn is two steps: the players write, and then the GM answers.

mod answer;
pub mod draft;
mod heading;
mod merge;
mod rolls;
mod story;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use self::answer::Answer;
use self::story::{Event, Stage, Tale};
use self::view::View;
use super::Game;
use crate::engine::board::Board;
use crate::engine::grammar::{Form, Parsed, Vocabulary};
use crate::engine::{
    About, BotRng, Briefing, Close, Dice, Entrant, Log, Mailing, Orders, Review, Rules, Ruleset, Seat, Secrecy,
    Standing, Step, Story, Viewer, facts, host, require, settings,
};

pub(super) const GAME: Game =
    Game { id: "freeform", settings: include_str!("../../../config/rules/freeform.toml"), whole: &[], open };

/// In characters, for one turn.
const LONGEST_TEXT: usize = 20_000;
const LONGEST_ANSWER: usize = 200_000;

fn open(settings: &str) -> Result<Arc<dyn Ruleset>, String> {
    host(settings::parse::<Freeform>(settings)?)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Freeform {
    title: String,
    summary: String,
    opening: String,
    patience: u32,
}

/// `texts` ends with the one to judge.
fn judge(tale: &Tale, seat: &Seat, texts: &[String]) -> Result<String, String> {
    let length: usize = texts.iter().map(|text| text.chars().count()).sum();
    if seat.is_gm() {
        require!(tale.stage == Stage::Answering, "The players are still writing. You will get their texts first.");
        require!(length <= LONGEST_ANSWER, "An answer has at most {LONGEST_ANSWER} characters.");
        let [text] = texts else { return Err("Send the whole answer in one message.".into()) };
        return Ok(Answer::read(text, tale)?.summary());
    }
    require!(tale.playing().contains(seat), "You have left the game.");
    require!(
        tale.stage == Stage::Writing,
        "The GM is now answering turn {}. Keep this, and send it once you have the answer.",
        tale.turn
    );
    require!(length <= LONGEST_TEXT, "You can write at most {LONGEST_TEXT} characters a turn. Shorten it.");
    Ok(String::new())
}

impl Rules for Freeform {
    type State = Tale;
    type Order = String;
    type Event = Event;
    type View = View;

    fn about(&self) -> About {
        About {
            id: GAME.id.into(),
            title: self.title.clone(),
            summary: self.summary.clone(),
            version: 1,
            seats: 1..=50,
            usual_seats: 3,
            schedule: "friday 18:00".into(),
            timezone: "UTC".into(),
            // A private die has a label that only its readers know.
            secrecy: Secrecy::Open,
            join_options: Vec::new(),
        }
    }

    fn manual(&self) -> String {
        include_str!("../../../docs/games/freeform.md").into()
    }

    fn forms(&self) -> Vec<Form> {
        Vec::new()
    }

    fn vocabulary(&self, tale: Option<&Tale>) -> Vocabulary {
        let mut vocabulary = Vocabulary::default();
        if let Some(tale) = tale {
            vocabulary.add("seat", tale.seats.keys().map(Seat::as_str));
        }
        vocabulary
    }

    fn order(&self, parsed: &Parsed) -> Result<String, String> {
        Ok(parsed.canonical().into())
    }

    fn verbatim(&self, text: &str) -> Option<String> {
        Some(text.into())
    }

    fn admit(&self, entrants: &[Entrant]) -> Result<(), String> {
        heading::check_seats(entrants.iter().map(|entrant| entrant.seat.as_str()))
    }

    fn start(&self, entrants: &[Entrant], _: &mut Dice, log: &mut Log<Event>) -> Result<Tale, String> {
        if !self.opening.trim().is_empty() {
            log.public(Event::Told { text: self.opening.trim().into() });
        }
        Ok(Tale::new(entrants))
    }

    fn takes_newcomers(&self) -> bool {
        true
    }

    fn join(&self, tale: &mut Tale, entrant: &Entrant, _: &mut Log<Event>) -> Result<(), String> {
        tale.seats.insert(
            entrant.seat.clone(),
            story::Player { is_new: tale.stage == Stage::Answering, ..Default::default() },
        );
        Ok(())
    }

    fn seats(&self, tale: &Tale) -> Vec<Seat> {
        tale.seats.keys().cloned().collect()
    }

    fn step(&self, tale: &Tale) -> Step {
        let (awaiting, close) = match tale.stage {
            Stage::Writing => (tale.playing(), Close::AtDeadline),
            Stage::Answering => (vec![Seat::gm()], Close::WhenAnswered),
            Stage::Over => (Vec::new(), Close::AtDeadline),
        };
        Step { title: format!("Turn {}", tale.turn), awaiting, close, limit: None }
    }

    fn winners(&self, tale: &Tale) -> Option<Vec<Seat>> {
        (tale.stage == Stage::Over).then(|| tale.winners.clone())
    }

    fn check(&self, tale: &Tale, seat: &Seat, texts: &[String]) -> Review {
        let mut kept = Vec::new();
        let verdict = |text: &String| {
            kept.push(text.clone());
            judge(tale, seat, &kept).inspect_err(|_| drop(kept.pop())).into()
        };
        Review { verdicts: texts.iter().map(verdict).collect(), summary: Vec::new() }
    }

    /// A player's afterthought, or a mere "thanks", must not wipe out their turn.
    fn displaces(&self, _: &Tale, _: &[String], _: &String) -> bool {
        false
    }

    fn resolve(
        &self,
        tale: &mut Tale,
        texts: &Orders<String>,
        dice: &mut Dice,
        log: &mut Log<Event>,
    ) -> Result<(), String> {
        match (tale.stage, texts.get(&Seat::gm()).and_then(|texts| texts.first())) {
            (Stage::Writing, _) => tale.collect(texts),
            (_, Some(text)) => tale.deliver(Answer::read(&text.order, tale)?, &text.order, dice, log),
            (_, None) => tale.wait(self.patience, log),
        }
        Ok(())
    }

    fn mailing(&self, _: &Tale, after: &Tale) -> Mailing {
        if after.stage == Stage::Answering { Mailing::Quiet } else { Mailing::Full }
    }

    fn remove(&self, tale: &mut Tale, seat: &Seat, log: &mut Log<Event>) {
        if let Some(player) = tale.seats.get_mut(seat).filter(|player| !player.out) {
            player.out = true;
            log.public(Event::Left { seat: seat.clone() });
        }
    }

    fn tell(&self, _: &Tale, event: &Event) -> Story {
        event.story()
    }

    fn facts(&self, tale: &Tale, viewer: &Viewer) -> Value {
        let mut known = facts::json(tale);
        for seat in tale.seats.keys().filter(|seat| !viewer.is_privy_to(seat)) {
            facts::hide(&mut known, &format!("seats.{seat}.texts"));
        }
        known
    }

    fn validate(&self, tale: &Tale) -> Result<(), String> {
        tale.winners.iter().try_for_each(|seat| {
            require!(tale.seats.contains_key(seat), "There is no seat {seat}.");
            Ok(())
        })
    }

    fn view(&self, tale: &Tale, viewer: &Viewer) -> View {
        View::new(tale, viewer)
    }

    fn briefing(&self, view: &View) -> Briefing {
        view.briefing()
    }

    fn standings(&self, _: &View) -> Vec<Standing> {
        Vec::new()
    }

    fn board(&self, _: &View) -> Option<Board> {
        None
    }

    fn bot(&self, view: &View, rng: &mut BotRng) -> Vec<String> {
        vec![view.improvise(rng)]
    }
}
