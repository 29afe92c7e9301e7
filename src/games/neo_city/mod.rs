//! Neo-City: criminal organisations compete for a city's districts, all moving at once.
//!
//! The numbers in comments are sections of `docs/games/neo-city.md`. `terms` prices an order, `plan` accepts or
//! refuses it, and `turn` runs the phases, each of which has its own file.

mod actions;
mod bot;
mod briefing;
mod claims;
mod deals;
mod events;
mod facts;
mod ledger;
mod map;
mod news;
mod notoriety;
mod orders;
mod picture;
mod plan;
mod position;
mod prospects;
mod purse;
mod receipt;
mod results;
mod rolls;
mod roster;
mod settings;
mod setup;
mod state;
mod synonyms;
mod terms;
#[cfg(test)]
mod tests;
mod turn;
mod upkeep;
mod view;
mod wars;

use std::sync::Arc;

use serde_json::Value;

use self::events::{Event, Exit};
use self::map::Map;
use self::orders::Order;
use self::settings::Settings;
use self::state::City;
use self::view::View;
use super::Game;
use crate::engine::board::Board;
use crate::engine::facts::Change;
use crate::engine::grammar::{Form, Parsed, Vocabulary};
use crate::engine::{
    About, BotRng, Briefing, Close, Dice, Entrant, Log, Options, Orders, Plight, Review, Rules, Ruleset, Seat, Secrecy,
    Standing, Step, Story, Viewer, host,
};

pub const GAME: Game =
    Game { id: "neo-city", settings: include_str!("../../../config/rules/neo-city.toml"), whole: &["map"], open };

fn open(settings: &str) -> Result<Arc<dyn Ruleset>, String> {
    let settings = Settings::read(settings)?;
    host(NeoCity { map: Arc::new(Map::new(&settings)?), settings: Arc::new(settings) })
}

#[derive(Clone)]
struct NeoCity {
    settings: Arc<Settings>,
    map: Arc<Map>,
}

impl Rules for NeoCity {
    type State = City;
    type Order = Order;
    type Event = Event;
    type View = View;

    fn about(&self) -> About {
        let most_seats = self.settings.colors.len().min(self.map.homes().len());
        About {
            id: GAME.id.into(),
            title: "Neo-City".into(),
            summary: "Criminal organisations buy, bribe and fight their way across a city, a month at a time.".into(),
            version: 1,
            seats: 2..=most_seats,
            usual_seats: most_seats,
            schedule: "friday 18:00".into(),
            timezone: "UTC".into(),
            secrecy: Secrecy::Open,
            join_options: self.join_options(),
        }
    }

    fn manual(&self) -> String {
        include_str!("../../../docs/games/neo-city.md").into()
    }

    fn forms(&self) -> Vec<Form> {
        orders::forms(&self.settings).into_iter().map(synonyms::add).collect()
    }

    fn vocabulary(&self, city: Option<&City>) -> Vocabulary {
        orders::vocabulary(&self.map, city)
    }

    fn order(&self, parsed: &Parsed) -> Result<Order, String> {
        Order::read(&self.map, parsed)
    }

    fn admit(&self, entrants: &[Entrant]) -> Result<(), String> {
        self.found_city(entrants).map(drop)
    }

    fn start(&self, entrants: &[Entrant], _: &mut Dice, _: &mut Log<Event>) -> Result<City, String> {
        self.found_city(entrants)
    }

    fn seats(&self, city: &City) -> Vec<Seat> {
        city.seats.keys().cloned().collect()
    }

    fn step(&self, city: &City) -> Step {
        let awaiting = city.living().filter(|_| !city.over).map(|(seat, _)| seat.clone()).collect();
        Step { title: format!("Turn {}", city.turn), awaiting, close: Close::AtDeadline, limit: None }
    }

    fn month(&self, city: &City) -> Option<&'static str> {
        Some(view::month_name(city.turn))
    }

    fn winners(&self, city: &City) -> Option<Vec<Seat>> {
        city.over.then(|| city.winners.clone())
    }

    fn ending(&self, city: &City) -> Option<&'static str> {
        Some(if city.living().count() > 1 { "last turn" } else { "no rival left" })
    }

    fn role(&self, city: &City, seat: &Seat) -> Option<String> {
        Some(city.seats.get(seat)?.kind.title().into())
    }

    fn plight(&self, city: &City, seat: &Seat) -> Option<Plight> {
        (!city.seats.get(seat)?.alive).then_some(Plight::Out)
    }

    fn check(&self, city: &City, seat: &Seat, orders: &[Order]) -> Review {
        receipt::review(self, city, seat, orders)
    }

    fn resolve(
        &self,
        city: &mut City,
        orders: &Orders<Order>,
        dice: &mut Dice,
        log: &mut Log<Event>,
    ) -> Result<(), String> {
        turn::resolve(self, city, orders, dice, log);
        Ok(())
    }

    fn remove(&self, city: &mut City, seat: &Seat, log: &mut Log<Event>) {
        if city.is_alive(seat) && !city.over {
            notoriety::put_out(city, seat, Exit::Removed, log);
        }
    }

    fn tell(&self, city: &City, event: &Event) -> Story {
        news::tell(&self.settings, city, event)
    }

    fn is_retold(&self) -> bool {
        true
    }

    fn facts(&self, city: &City, _: &Viewer) -> Value {
        self.all_facts(city)
    }

    fn set(&self, city: &City, changes: &[Change]) -> Result<City, String> {
        facts::set(self, city, changes)
    }

    fn validate(&self, city: &City) -> Result<(), String> {
        self.check_facts(city)
    }

    fn view(&self, city: &City, viewer: &Viewer) -> View {
        View { game: self.clone(), city: city.clone(), seat: viewer.seat().cloned() }
    }

    fn briefing(&self, view: &View) -> Briefing {
        briefing::briefing(view)
    }

    fn standings(&self, view: &View) -> Vec<Standing> {
        view.standings()
    }

    fn board(&self, view: &View) -> Option<Board> {
        Some(picture::board(view))
    }

    fn bot(&self, view: &View, rng: &mut BotRng) -> Vec<String> {
        view.position().map(|position| bot::orders(&position, rng)).unwrap_or_default()
    }

    fn bot_options(&self, seated: &[Entrant], rng: &mut BotRng) -> Options {
        bot::options(self, seated, rng)
    }
}
