//! A bot that spends each action on whatever it expects to add most to its lead.

mod appraisal;

use rand::RngExt;
use rand::seq::IndexedRandom;

use self::appraisal::{Appraiser, Idea};
use super::orders::Order;
use super::plan::Plan;
use super::position::Position;
use super::purse::Purse;
use super::roster::Type;
use super::{NeoCity, setup};
use crate::engine::{BotRng, Entrant, Options, Seat};

/// However many actions a GM grants.
const MOST_ORDERS: usize = 24;
/// It keeps this far below the Notoriety that puts it out, as rivals can add to it.
const SAFETY_MARGIN: i64 = 7;

const NAMES: [&str; 13] = [
    "The Night Market",
    "Copper Saints",
    "Dockside Union",
    "Velvet Hand",
    "Halcyon Group",
    "Ninth Ward Watch",
    "The Static Choir",
    "Black Orchid",
    "Iron Parish",
    "The Lamplighters",
    "Meridian Trust",
    "Glass Jackals",
    "Harbour Kings",
];

pub fn options(game: &NeoCity, seated: &[Entrant], rng: &mut BotRng) -> Options {
    let is_free = |key, value: &str| !seated.iter().any(|entrant| entrant.option(key) == Some(value));
    let homes = game.map.homes().into_iter().map(|home| &*home.name);
    let choices: [(&str, Vec<&str>); 3] = [
        (setup::NAME, NAMES.into_iter().filter(|name| is_free(setup::NAME, name)).collect()),
        (setup::HOME, homes.filter(|home| is_free(setup::HOME, home)).collect()),
        (setup::TYPE, Type::ALL.map(Type::title).into()),
    ];
    choices.iter().filter_map(|(key, values)| Some(((*key).into(), (*values.choose(rng)?).into()))).collect()
}

pub fn orders(position: &Position, rng: &mut BotRng) -> Vec<String> {
    let appraiser = Appraiser::new(position);
    let mut ideas = appraiser.ideas();
    // Whim keeps bots from all rushing for one district, and from being read like a book.
    ideas.iter_mut().for_each(|idea| idea.value *= rng.random_range(0.6..1.4));
    ideas.sort_by(|one, other| other.value.total_cmp(&one.value));
    let mut bot = Bot::new(position);
    // Now and then it prefers any gamble that pays at all to another month of plain earning.
    let bar = if appraiser.is_desperate() || rng.random_ratio(1, 6) { 0 } else { bot.wage.funds.max(bot.wage.thugs) };
    for idea in ideas.iter().take_while(|idea| idea.value > bar as f64) {
        bot.pursue(idea, appraiser.garrison);
    }
    while bot.earn(bot.plan.purse.funds <= bot.plan.purse.thugs) {}
    let diplomacy = diplomacy(&bot.plan, &appraiser, rng);
    bot.plan.orders.iter().chain(&diplomacy).map(Order::to_string).collect()
}

struct Bot<'a> {
    plan: Plan<'a>,
    /// What one `launder` and one `hire thugs` bring.
    wage: Purse,
}

impl<'a> Bot<'a> {
    fn new(position: &'a Position<'a>) -> Self {
        let wage = position.terms(&Order::Launder).payout + position.terms(&Order::HireThugs).payout;
        Self { plan: Plan::new(position), wage }
    }

    fn can_act(&self) -> bool {
        self.plan.actions > 0 && self.plan.orders.len() < MOST_ORDERS
    }

    fn earn(&mut self, wants_funds: bool) -> bool {
        let launder = if self.wage.funds == self.wage.thugs { wants_funds } else { self.wage.funds > self.wage.thugs };
        self.can_act() && self.plan.add(if launder { &Order::Launder } else { &Order::HireThugs }).is_ok()
    }

    /// Files an idea if it safely can, first earning what it lacks. `garrison` Thugs stay at home.
    fn pursue(&mut self, idea: &Idea, garrison: i64) {
        let reserve = if idea.cost.thugs > 0 { garrison } else { 0 };
        let short = self.plan.purse.shortfall(idea.cost + Purse::thugs(reserve));
        let shifts = |short: i64, wage: i64| (short + wage.max(1) - 1) / wage.max(1);
        let (launders, hires) = (shifts(short.funds, self.wage.funds), shifts(short.thugs, self.wage.thugs));
        let limit = self.plan.position.settings.notoriety.out_from - SAFETY_MARGIN;
        let reckless = idea.notoriety > 0 && self.plan.worst_notoriety + idea.notoriety > limit;

        let feasible = self.can_act() && launders + hires < self.plan.actions.min(MOST_ORDERS as i64);
        if !feasible || reckless || self.clashes(&idea.order) || self.plan.allows(&idea.order).is_err() {
            return;
        }
        let earnings = (0..launders).map(|_| &Order::Launder).chain((0..hires).map(|_| &Order::HireThugs));
        for order in earnings.chain([&idea.order]) {
            if self.plan.add(order).is_err() {
                return;
            }
        }
    }

    /// Whether a filed order already takes the district that this one is aimed at.
    fn clashes(&self, order: &Order) -> bool {
        let takers = self.plan.orders.iter().filter(|filed| matches!(filed, Order::Claim(_) | Order::War(..)));
        order.district().is_some() && takers.map(Order::district).any(|taken| taken == order.district())
    }
}

/// It courts the largest free rival, which is how two bots come to name each other, and drops a partner who is winning.
fn diplomacy(plan: &Plan, appraiser: &Appraiser, rng: &mut BotRng) -> Option<Order> {
    let position = plan.position;
    if let Some(partner) = &position.gang.deal {
        return (appraiser.is_threat(partner) && rng.random_ratio(1, 2)).then_some(Order::BreakDeal);
    }
    let attacked = |seat: &Seat| {
        plan.orders.iter().filter_map(Order::district).any(|district| position.city.turf(district).is_owned_by(seat))
    };
    let free = position.rivals().filter(|(seat, gang)| {
        gang.deal.is_none() && !position.gang.broken_deals.contains(seat) && !appraiser.is_threat(seat)
    });
    let appeal = |(seat, _): (&Seat, _)| (position.city.count_districts(seat) + rng.random_range(0..3), seat.clone());
    let (_, partner) = free.filter(|(seat, _)| !attacked(seat)).map(appeal).max()?;
    Some(Order::Deal(partner)).filter(|offer| plan.allows(offer).is_ok())
}
