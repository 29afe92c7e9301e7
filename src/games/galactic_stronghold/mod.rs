//! Galactic Stronghold: four roles trade, raid and fight, a day at a time and without dice.
//!
//! The numbers in comments are sections of `docs/games/galactic-stronghold.md`. Each mechanic's file holds both its
//! check on receipt (`impl Plan`) and its part of the day (`impl Day`).

mod attacks;
mod bot;
mod briefing;
mod caravans;
mod claims;
mod day;
mod diplomacy;
mod draft;
mod earnings;
mod events;
mod exits;
mod facts;
mod growth;
mod homes;
mod names;
mod orders;
mod picture;
mod plan;
mod raids;
mod settings;
mod setup;
mod state;
mod synonyms;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;

use serde_json::Value;

use self::events::Event;
use self::names::WorldName;
use self::orders::Order;
use self::settings::Settings;
use self::state::Galaxy;
use self::view::View;
use super::Game;
use crate::engine::board::Board;
use crate::engine::facts::Change;
use crate::engine::grammar::{Form, Parsed, Vocabulary};
use crate::engine::{
    About, BotRng, Briefing, Close, Dice, Entrant, JoinOption, Log, Orders, Plight, Review, Rules, Ruleset, Seat,
    Secrecy, Standing, Step, Story, Viewer, host,
};

pub const GAME: Game = Game {
    id: "galactic-stronghold",
    settings: include_str!("../../../config/rules/galactic-stronghold.toml"),
    whole: &[],
    open,
};

fn open(settings: &str) -> Result<Arc<dyn Ruleset>, String> {
    host(GalacticStronghold { settings: Arc::new(Settings::read(settings)?) })
}

struct GalacticStronghold {
    settings: Arc<Settings>,
}

impl Rules for GalacticStronghold {
    type State = Galaxy;
    type Order = Order;
    type Event = Event;
    type View = View;

    fn about(&self) -> About {
        let role = "warring, trading, guerilla or taskforce. Leave it out to be given a free one.";
        About {
            id: GAME.id.into(),
            title: "Galactic Stronghold".into(),
            summary: "Warring planets, traders, guerillas and a task force contest a galaxy, a day at a time.".into(),
            version: 1,
            seats: 2..=self.settings.roles.len(),
            usual_seats: self.settings.roles.len(),
            schedule: format!("daily {}", self.settings.deadline),
            timezone: self.settings.timezone.clone(),
            secrecy: Secrecy::Open,
            join_options: vec![JoinOption::new(setup::ROLE, role)],
        }
    }

    fn manual(&self) -> String {
        include_str!("../../../docs/games/galactic-stronghold.md").into()
    }

    fn forms(&self) -> Vec<Form> {
        orders::forms(&self.settings).into_iter().map(synonyms::add).collect()
    }

    fn vocabulary(&self, galaxy: Option<&Galaxy>) -> Vocabulary {
        let mut vocabulary = Vocabulary::default();
        if let Some(galaxy) = galaxy {
            vocabulary.add("seat", galaxy.seats.keys().map(Seat::as_str));
            vocabulary.add("world", galaxy.worlds.keys().map(WorldName::as_str));
            vocabulary.add("world", galaxy.seats.keys().map(Seat::as_str));
        }
        vocabulary
    }

    fn order(&self, parsed: &Parsed) -> Result<Order, String> {
        Order::read(&self.settings, parsed)
    }

    fn admit(&self, entrants: &[Entrant]) -> Result<(), String> {
        setup::roles(&self.settings, entrants).map(drop)
    }

    fn caution(&self, seats: usize) -> Option<String> {
        (seats < 4).then(|| {
            "With fewer than 4 seats there are no guerillas and little trade, so the game is a bare arms race.".into()
        })
    }

    fn start(&self, entrants: &[Entrant], _: &mut Dice, _: &mut Log<Event>) -> Result<Galaxy, String> {
        setup::galaxy(&self.settings, entrants)
    }

    fn seats(&self, galaxy: &Galaxy) -> Vec<Seat> {
        galaxy.seats.keys().cloned().collect()
    }

    fn step(&self, galaxy: &Galaxy) -> Step {
        let awaited = galaxy.seats.iter().filter(|(_, player)| player.is_awaited() && !galaxy.over);
        let awaiting = awaited.map(|(seat, _)| seat.clone()).collect();
        Step { title: format!("Day {}", galaxy.day), awaiting, close: Close::AtDeadline, limit: None }
    }

    fn winners(&self, galaxy: &Galaxy) -> Option<Vec<Seat>> {
        galaxy.over.then(|| galaxy.winners.clone())
    }

    fn ending(&self, galaxy: &Galaxy) -> Option<&'static str> {
        let holders = galaxy.seats.keys().filter(|seat| galaxy.planets(seat) > 0).count();
        Some(if holders > 1 { "last day" } else { "conquest" })
    }

    fn role(&self, galaxy: &Galaxy, seat: &Seat) -> Option<String> {
        Some(galaxy.seats.get(seat)?.role.to_string())
    }

    fn plight(&self, galaxy: &Galaxy, seat: &Seat) -> Option<Plight> {
        galaxy.seats.get(seat)?.out.then_some(Plight::Out)
    }

    fn check(&self, galaxy: &Galaxy, seat: &Seat, orders: &[Order]) -> Review {
        plan::review(&self.settings, galaxy, seat, orders)
    }

    fn resolve(
        &self,
        galaxy: &mut Galaxy,
        orders: &Orders<Order>,
        _: &mut Dice,
        log: &mut Log<Event>,
    ) -> Result<(), String> {
        day::resolve(&self.settings, galaxy, orders, log)
    }

    fn remove(&self, galaxy: &mut Galaxy, seat: &Seat, log: &mut Log<Event>) {
        if let Some(player) = galaxy.seats.get_mut(seat) {
            if !player.resigned && !player.out {
                log.public(Event::Resigned { seat: seat.clone() });
            }
            player.resigned = true;
        }
    }

    fn tell(&self, _: &Galaxy, event: &Event) -> Story {
        event.story()
    }

    fn is_retold(&self) -> bool {
        true
    }

    fn facts(&self, galaxy: &Galaxy, viewer: &Viewer) -> Value {
        galaxy.facts(viewer)
    }

    fn set(&self, galaxy: &Galaxy, changes: &[Change]) -> Result<Galaxy, String> {
        galaxy.with(changes)
    }

    fn validate(&self, galaxy: &Galaxy) -> Result<(), String> {
        galaxy.validate()
    }

    fn view(&self, galaxy: &Galaxy, viewer: &Viewer) -> View {
        View::new(&self.settings, galaxy, viewer)
    }

    fn briefing(&self, view: &View) -> Briefing {
        briefing::briefing(&self.settings, view)
    }

    fn standings(&self, view: &View) -> Vec<Standing> {
        view.standings()
    }

    fn board(&self, view: &View) -> Option<Board> {
        Some(picture::board(view))
    }

    fn bot(&self, view: &View, rng: &mut BotRng) -> Vec<String> {
        bot::orders(&self.settings, view, rng).unwrap_or_default()
    }
}
