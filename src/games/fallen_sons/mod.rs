//! Fallen Sons: gang leaders fight over a ruined city, a week a turn, with secret orders and a GM who rules on ideas.
//!
//! The numbers in comments are sections of `docs/games/fallen-sons.md`. `plan` judges orders on receipt, `week`
//! resolves them, and `sight` says who may know what.

mod bot;
mod briefing;
mod draft;
mod events;
mod facts;
mod grammar;
mod intelligence;
mod map;
mod obstacles;
mod orders;
mod picture;
mod plan;
mod questions;
mod rulings;
mod settings;
mod setup;
mod sight;
mod state;
mod synonyms;
mod terms;
#[cfg(test)]
mod tests;
mod view;
mod week;

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use self::events::{Event, News, When};
use self::orders::Order;
use self::settings::Settings;
use self::sight::Sight;
use self::state::{City, Phase};
use self::view::View;
use super::Game;
use crate::engine::board::Board;
use crate::engine::grammar::{Form, Parsed, Vocabulary};
use crate::engine::{
    About, BotRng, Briefing, Close, Dice, Entrant, Log, Mailing, Options, Orders, Plight, Review, Rules, Ruleset, Seat,
    Secrecy, Standing, Step, Story, Viewer, host,
};

pub const GAME: Game =
    Game { id: "fallen-sons", settings: include_str!("../../../config/rules/fallen-sons.toml"), whole: &["map"], open };

fn open(settings: &str) -> Result<Arc<dyn Ruleset>, String> {
    host(FallenSons { settings: Settings::read(settings)? })
}

struct FallenSons {
    settings: Settings,
}

impl Rules for FallenSons {
    type State = City;
    type Order = Order;
    type Event = Event;
    type View = View;

    fn about(&self) -> About {
        let most = self.settings.homes.len();
        About {
            id: GAME.id.into(),
            title: "Fallen Sons".into(),
            summary: "Gang leaders fight over a ruined city, a week a turn, by force, by stealth and by wit.".into(),
            version: 1,
            seats: 2..=most,
            usual_seats: most.min(4),
            schedule: "sunday 18:00".into(),
            timezone: "UTC".into(),
            secrecy: Secrecy::Hidden,
            join_options: setup::join_options(&self.settings),
        }
    }

    fn manual(&self) -> String {
        include_str!("../../../docs/games/fallen-sons.md").into()
    }

    fn forms(&self) -> Vec<Form> {
        grammar::forms(&self.settings).into_iter().map(synonyms::add).collect()
    }

    fn vocabulary(&self, city: Option<&City>) -> Vocabulary {
        grammar::vocabulary(&self.settings, city)
    }

    fn order(&self, parsed: &Parsed) -> Result<Order, String> {
        grammar::read(&self.settings, parsed)
    }

    fn admit(&self, entrants: &[Entrant]) -> Result<(), String> {
        setup::gangs(&self.settings, entrants).map(drop)
    }

    fn start(&self, entrants: &[Entrant], _: &mut Dice, _: &mut Log<Event>) -> Result<City, String> {
        setup::city(&self.settings, entrants)
    }

    fn seats(&self, city: &City) -> Vec<Seat> {
        city.seats.keys().cloned().collect()
    }

    fn step(&self, city: &City) -> Step {
        let awaiting = match city.phase {
            Phase::Orders => city.seats.iter().filter(|(_, gang)| gang.is_awaited()).map(|it| it.0.clone()).collect(),
            Phase::Rulings | Phase::Over => city.questions().take(1).map(|_| Seat::gm()).collect(),
        };
        let hours = Some(self.settings.ruling_hours).filter(|hours| *hours > 0 && city.phase == Phase::Rulings);
        let title = format!("Turn {}{}", city.turn, if city.phase == Phase::Rulings { ": rulings" } else { "" });
        Step { title, awaiting, close: Close::WhenAnswered, limit: hours.map(Duration::from_hours) }
    }

    fn winners(&self, city: &City) -> Option<Vec<Seat>> {
        (city.phase == Phase::Over).then(|| city.winners.clone())
    }

    fn ending(&self, city: &City) -> Option<&'static str> {
        let has_enough = |seat| city.territories_of(seat).count() as u64 >= self.settings.win_territories;
        Some(if city.winners.iter().any(has_enough) { "conquest" } else { "last turn" })
    }

    fn role(&self, city: &City, seat: &Seat) -> Option<String> {
        city.seats.get(seat)?.home.as_ref().map(|home| home.to_string())
    }

    fn plight(&self, city: &City, seat: &Seat) -> Option<Plight> {
        match city.seats.get(seat)?.resigned {
            true => Some(Plight::Out),
            false => city.territories_of(seat).next().is_none().then_some(Plight::Landless),
        }
    }

    fn check(&self, city: &City, seat: &Seat, orders: &[Order]) -> Review {
        if seat.is_gm() {
            return rulings::review(&self.settings, city, orders);
        }
        let known = Sight::new(&self.settings.map, city, &Viewer::of(seat)).known();
        plan::review(&self.settings, &known, seat, orders)
    }

    /// The GM may answer over several messages.
    fn displaces(&self, _: &City, later: &[Order], earlier: &Order) -> bool {
        earlier.answer().is_none_or(|earlier| rulings::answers(later).any(|later| later.is_for(&earlier.label)))
    }

    fn answers(&self, city: &City, seat: &Seat, orders: &[Order]) -> bool {
        let answers: Vec<_> = rulings::answers(orders).collect();
        !orders.is_empty() && (!seat.is_gm() || rulings::unanswered(city, &answers).is_empty())
    }

    fn resolve(
        &self,
        city: &mut City,
        orders: &Orders<Order>,
        dice: &mut Dice,
        log: &mut Log<Event>,
    ) -> Result<(), String> {
        week::resolve(&self.settings, city, orders, dice, log)
    }

    fn mailing(&self, _: &City, after: &City) -> Mailing {
        if after.phase == Phase::Rulings { Mailing::Quiet } else { Mailing::Full }
    }

    fn remove(&self, city: &mut City, seat: &Seat, log: &mut Log<Event>) {
        if let Some(gang) = city.seats.get_mut(seat).filter(|gang| !gang.resigned) {
            gang.resigned = true;
            city.held.retain(|task| task.seat != *seat);
            log.public(News::Resigned(seat).at(When::Start));
        }
    }

    fn tell(&self, _: &City, event: &Event) -> Story {
        event.story.clone()
    }

    fn is_retold(&self) -> bool {
        true
    }

    fn facts(&self, city: &City, viewer: &Viewer) -> Value {
        city.facts(&self.settings, viewer)
    }

    fn validate(&self, city: &City) -> Result<(), String> {
        city.validate()
    }

    fn view(&self, city: &City, viewer: &Viewer) -> View {
        View::new(&self.settings, city, viewer)
    }

    fn briefing(&self, view: &View) -> Briefing {
        briefing::briefing(&self.settings, view)
    }

    fn standings(&self, view: &View) -> Vec<Standing> {
        view.standings()
    }

    fn board(&self, view: &View) -> Option<Board> {
        Some(picture::board(&self.settings, view))
    }

    fn bot(&self, view: &View, rng: &mut BotRng) -> Vec<String> {
        bot::orders(&self.settings, view, rng)
    }

    fn bot_options(&self, seated: &[Entrant], rng: &mut BotRng) -> Options {
        let mut options = bot::skills(&self.settings, rng);
        options.extend(bot::NAMES.get(seated.len()).map(|name| ("name".into(), (*name).into())));
        options
    }
}
