//! Moonshine Kingdom: bootlegging mobs brew, sell and fight over New York, one Play at a time.
//!
//! The numbers in comments are sections of `docs/games/moonshine-kingdom.md`. Each mechanic's file holds both what can
//! be asked of the state (`impl Kingdom`) and its part in a step (`impl Run`).

mod bot;
mod briefing;
mod choices;
mod city;
mod crown;
mod deeds;
mod events;
mod facts;
mod fight;
mod forecast;
mod forms;
mod handshakes;
mod hustle;
mod jobs;
mod orders;
mod picks;
mod picture;
mod pieces;
mod plays;
mod raids;
mod review;
mod run;
mod settings;
mod setup;
mod shadows;
mod standing;
mod standoff;
mod state;
mod steps;
mod synonyms;
#[cfg(test)]
mod tests;
mod trips;
mod view;

use std::sync::Arc;

use serde_json::Value;

use self::city::District;
use self::events::Event;
use self::jobs::Job;
use self::orders::Order;
use self::run::Run;
use self::settings::Settings;
use self::state::{Kingdom, Phase};
use self::view::View;
use super::Game;
use crate::engine::board::Board;
use crate::engine::facts::Change;
use crate::engine::grammar::{Form, Parsed, Vocabulary};
use crate::engine::{
    About, BotRng, Briefing, Dice, Entrant, Log, Mailing, Orders, Plight, Review, Rules, Ruleset, Seat, Secrecy,
    Standing, Step, Story, Viewer, host,
};

pub const GAME: Game = Game {
    id: "moonshine-kingdom",
    settings: include_str!("../../../config/rules/moonshine-kingdom.toml"),
    whole: &[],
    open,
};

fn open(settings: &str) -> Result<Arc<dyn Ruleset>, String> {
    host(MoonshineKingdom { settings: Arc::new(Settings::read(settings)?) })
}

struct MoonshineKingdom {
    settings: Arc<Settings>,
}

impl Rules for MoonshineKingdom {
    type State = Kingdom;
    type Order = Order;
    type Event = Event;
    type View = View;

    fn about(&self) -> About {
        About {
            id: GAME.id.into(),
            title: "Moonshine Kingdom".into(),
            summary: "Bootlegging mobs brew, sell and fight over New York until one takes the Crown.".into(),
            version: 1,
            seats: 2..=4,
            usual_seats: 4,
            // Every step has a time limit of its own.
            schedule: "daily 18:00".into(),
            timezone: "UTC".into(),
            secrecy: Secrecy::Hidden,
            join_options: setup::join_options(),
        }
    }

    fn manual(&self) -> String {
        include_str!("../../../docs/games/moonshine-kingdom.md").into()
    }

    fn forms(&self) -> Vec<Form> {
        forms::all(&self.settings).into_iter().map(synonyms::add).collect()
    }

    fn vocabulary(&self, kingdom: Option<&Kingdom>) -> Vocabulary {
        let mut vocabulary = Vocabulary::default();
        vocabulary.add("district", District::all().map(District::key));
        vocabulary.add("job", Job::all().map(Job::name));
        if let Some(kingdom) = kingdom {
            vocabulary.add("seat", kingdom.seats.keys().map(Seat::as_str));
        }
        vocabulary
    }

    fn order(&self, parsed: &Parsed) -> Result<Order, String> {
        Order::read(&self.settings, parsed)
    }

    fn admit(&self, entrants: &[Entrant]) -> Result<(), String> {
        setup::admit(entrants)
    }

    fn caution(&self, seats: usize) -> Option<String> {
        (seats < 3)
            .then(|| "It was designed for 3 or 4. Two mobs have room to avoid each other, and merely race.".into())
    }

    fn start(&self, entrants: &[Entrant], dice: &mut Dice, log: &mut Log<Event>) -> Result<Kingdom, String> {
        setup::kingdom(&self.settings, entrants, dice, log)
    }

    fn seats(&self, kingdom: &Kingdom) -> Vec<Seat> {
        kingdom.seats.keys().cloned().collect()
    }

    fn step(&self, kingdom: &Kingdom) -> Step {
        kingdom.step(&self.settings)
    }

    fn winners(&self, kingdom: &Kingdom) -> Option<Vec<Seat>> {
        (kingdom.phase == Phase::Over).then(|| kingdom.winner.iter().cloned().collect())
    }

    fn ending(&self, kingdom: &Kingdom) -> Option<&'static str> {
        // Sunset sets each seat's count of Plays back to 0.
        let is_crowned = |seat: &Seat| kingdom[seat].plays > 0;
        Some(if kingdom.winner.as_ref().is_some_and(is_crowned) { "Crown" } else { "last Day" })
    }

    fn role(&self, kingdom: &Kingdom, seat: &Seat) -> Option<String> {
        Some(kingdom.seats.get(seat)?.mob.to_string())
    }

    fn plight(&self, kingdom: &Kingdom, seat: &Seat) -> Option<Plight> {
        kingdom.seats.get(seat)?.resigned.then_some(Plight::Out)
    }

    fn check(&self, kingdom: &Kingdom, seat: &Seat, orders: &[Order]) -> Review {
        review::review(&self.settings, kingdom, seat, orders)
    }

    fn displaces(&self, _: &Kingdom, later: &[Order], earlier: &Order) -> bool {
        later.iter().any(|order| order.displaces(earlier))
    }

    fn is_all_or_nothing(&self) -> bool {
        true
    }

    fn answers(&self, kingdom: &Kingdom, seat: &Seat, orders: &[Order]) -> bool {
        review::answers(kingdom, seat, orders)
    }

    fn resolve(
        &self,
        kingdom: &mut Kingdom,
        orders: &Orders<Order>,
        dice: &mut Dice,
        log: &mut Log<Event>,
    ) -> Result<(), String> {
        Run { settings: &self.settings, kingdom, dice, log }.end_step(orders);
        Ok(())
    }

    fn mailing(&self, before: &Kingdom, after: &Kingdom) -> Mailing {
        if after.day == before.day { Mailing::Sparing } else { Mailing::Full }
    }

    fn remove(&self, kingdom: &mut Kingdom, seat: &Seat, log: &mut Log<Event>) {
        kingdom.resign(seat, log);
    }

    fn tell(&self, _: &Kingdom, event: &Event) -> Story {
        event.story()
    }

    fn is_retold(&self) -> bool {
        true
    }

    fn facts(&self, kingdom: &Kingdom, viewer: &Viewer) -> Value {
        kingdom.facts(&self.settings, viewer)
    }

    fn is_ordered(&self, path: &str) -> bool {
        facts::is_ordered(path)
    }

    fn set(&self, kingdom: &Kingdom, changes: &[Change]) -> Result<Kingdom, String> {
        kingdom.with(changes)
    }

    fn validate(&self, kingdom: &Kingdom) -> Result<(), String> {
        kingdom.validate(&self.settings)
    }

    fn view(&self, kingdom: &Kingdom, viewer: &Viewer) -> View {
        View { settings: self.settings.clone(), known: kingdom.as_known_to(viewer), viewer: viewer.clone() }
    }

    fn briefing(&self, view: &View) -> Briefing {
        briefing::briefing(view)
    }

    fn standings(&self, view: &View) -> Vec<Standing> {
        view.standings()
    }

    fn board(&self, view: &View) -> Option<Board> {
        Some(picture::board(&view.known))
    }

    fn bot(&self, view: &View, rng: &mut BotRng) -> Vec<String> {
        bot::orders(view, rng)
    }
}
