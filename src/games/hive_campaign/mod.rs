//! Hive Campaign: the arbitrator of a club's tabletop campaign. The battles are fought on a real table.
//!
//! The numbers in comments are sections of `docs/games/hive-campaign.md`. Each mechanic's file holds both its check on
//! receipt (`impl Sender`) and its part of the round (`impl Round`).

mod bot;
mod briefing;
mod captures;
mod ending;
mod event_table;
mod facts;
mod holding;
mod income;
mod income_chart;
mod map;
mod news;
mod orders;
mod pairing;
mod picture;
mod placing;
mod results;
mod review;
mod roster;
mod round;
mod scenarios;
mod settings;
mod setup;
mod sites;
mod state;
mod synonyms;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;

use serde_json::Value;

use self::news::News;
use self::orders::Order;
use self::round::Round;
use self::settings::Settings;
use self::state::{Campaign, Phase};
use self::view::View;
use super::Game;
use crate::engine::board::Board;
use crate::engine::grammar::{Form, Parsed, Vocabulary};
use crate::engine::{
    About, BotRng, Briefing, Close, Dice, Entrant, Log, Mailing, Options, Orders, Plight, Review, Rules, Ruleset, Seat,
    Secrecy, Standing, Step, Story, Viewer, host,
};

pub const GAME: Game = Game {
    id: "hive-campaign",
    settings: include_str!("../../../config/rules/hive-campaign.toml"),
    whole: &["kinds.*"],
    open,
};

fn open(settings: &str) -> Result<Arc<dyn Ruleset>, String> {
    host(HiveCampaign { settings: Settings::read(settings)? })
}

struct HiveCampaign {
    settings: Settings,
}

impl Rules for HiveCampaign {
    type State = Campaign;
    type Order = Order;
    type Event = News;
    type View = View;

    fn about(&self) -> About {
        let homes = self.settings.territories().count();
        About {
            id: GAME.id.into(),
            title: "Hive Campaign".into(),
            summary: "Gangs contest the levels of a hive, in battles that you fight on a real table.".into(),
            version: 1,
            seats: 2..=homes,
            usual_seats: homes.min(6),
            schedule: "daily 20:00".into(),
            timezone: "UTC".into(),
            secrecy: Secrecy::Hidden,
            join_options: setup::join_options(&self.settings),
        }
    }

    fn manual(&self) -> String {
        include_str!("../../../docs/games/hive-campaign.md").into()
    }

    fn forms(&self) -> Vec<Form> {
        orders::forms().into_iter().map(synonyms::add).collect()
    }

    fn vocabulary(&self, campaign: Option<&Campaign>) -> Vocabulary {
        orders::vocabulary(&self.settings, campaign)
    }

    fn order(&self, parsed: &Parsed) -> Result<Order, String> {
        Order::read(&self.settings, parsed)
    }

    fn admit(&self, entrants: &[Entrant]) -> Result<(), String> {
        setup::gangs(&self.settings, entrants).map(drop)
    }

    fn caution(&self, seats: usize) -> Option<String> {
        // Each gang starts with a home and its extra territories.
        let room = self.settings.territories().count() / (1 + self.settings.extra_territories as usize);
        match seats {
            2 => Some("Two gangs fight each other every round, so challenges and pairing do nothing.".into()),
            _ if seats > room => Some(format!(
                "This map has starting room for about {room} gangs. With more, some are hemmed in: add levels to it."
            )),
            _ => None,
        }
    }

    fn start(&self, entrants: &[Entrant], dice: &mut Dice, log: &mut Log<News>) -> Result<Campaign, String> {
        let mut campaign = setup::campaign(&self.settings, entrants)?;
        let mut round = Round { settings: &self.settings, campaign: &mut campaign, orders: Vec::new(), dice, log };
        round.set_up()?;
        round.run_unawaited_steps()?;
        Ok(campaign)
    }

    fn seats(&self, campaign: &Campaign) -> Vec<Seat> {
        campaign.seats.keys().cloned().collect()
    }

    fn step(&self, campaign: &Campaign) -> Step {
        let limit = self.settings.days.of(campaign.phase);
        Step { title: campaign.title(), awaiting: campaign.awaiting(), close: Close::WhenAnswered, limit }
    }

    fn open_forms(&self, campaign: &Campaign) -> &'static [&'static str] {
        campaign.phase.verbs()
    }

    fn winners(&self, campaign: &Campaign) -> Option<Vec<Seat>> {
        (campaign.phase == Phase::Over).then(|| campaign.winners())
    }

    fn ending(&self, campaign: &Campaign) -> Option<&'static str> {
        Some(if campaign.winners().len() == 1 { "one winner" } else { "shared" })
    }

    fn role(&self, campaign: &Campaign, seat: &Seat) -> Option<String> {
        Some(if campaign.seats.get(seat)?.outlaw { "outlaw" } else { "lawful" }.into())
    }

    fn plight(&self, campaign: &Campaign, seat: &Seat) -> Option<Plight> {
        campaign.seats.get(seat)?.resigned.then_some(Plight::Out)
    }

    fn check(&self, campaign: &Campaign, seat: &Seat, orders: &[Order]) -> Review {
        review::Sender { settings: &self.settings, campaign, seat }.review(orders)
    }

    fn displaces(&self, campaign: &Campaign, later: &[Order], earlier: &Order) -> bool {
        later.iter().any(|later| campaign.repeats(later, earlier))
    }

    fn answers(&self, campaign: &Campaign, _: &Seat, orders: &[Order]) -> bool {
        campaign.is_answered_by(&orders.iter().collect::<Vec<_>>())
    }

    fn resolve(
        &self,
        campaign: &mut Campaign,
        orders: &Orders<Order>,
        dice: &mut Dice,
        log: &mut Log<News>,
    ) -> Result<(), String> {
        let orders = orders.iter().flat_map(|(seat, orders)| orders.iter().map(move |given| (seat, &given.order)));
        let mut round = Round { settings: &self.settings, campaign, orders: orders.collect(), dice, log };
        round.run_step()?;
        round.run_unawaited_steps()
    }

    /// Everyone hears twice a round: when the battles are set, and when the round is over.
    fn mailing(&self, _: &Campaign, after: &Campaign) -> Mailing {
        match after.phase {
            Phase::Choose | Phase::Verdict | Phase::Income => Mailing::Quiet,
            Phase::Place | Phase::Challenge | Phase::Battle | Phase::Over => Mailing::Full,
        }
    }

    fn remove(&self, campaign: &mut Campaign, seat: &Seat, log: &mut Log<News>) {
        if let Some(gang) = campaign.seats.get_mut(seat).filter(|gang| !gang.resigned) {
            gang.resigned = true;
            log.public(News::Resigned { seat: seat.clone() });
        }
    }

    fn tell(&self, _: &Campaign, news: &News) -> Story {
        news.story()
    }

    fn is_retold(&self) -> bool {
        true
    }

    fn facts(&self, campaign: &Campaign, viewer: &Viewer) -> Value {
        campaign.facts(viewer)
    }

    fn validate(&self, campaign: &Campaign) -> Result<(), String> {
        campaign.validate(&self.settings)
    }

    fn view(&self, campaign: &Campaign, viewer: &Viewer) -> View {
        View::new(&self.settings, campaign, viewer)
    }

    fn briefing(&self, view: &View) -> Briefing {
        briefing::briefing(&self.settings, view)
    }

    fn standings(&self, view: &View) -> Vec<Standing> {
        view.standings()
    }

    fn board(&self, view: &View) -> Option<Board> {
        Some(picture::board(&self.settings, &view.known))
    }

    fn bot(&self, view: &View, rng: &mut BotRng) -> Vec<String> {
        bot::orders(&self.settings, view, rng)
    }

    fn bot_options(&self, seated: &[Entrant], rng: &mut BotRng) -> Options {
        bot::options(&self.settings, seated, rng)
    }
}
