//! What a seat can do in the open turn, at what price and odds (10).

use std::cmp::Reverse;
use std::sync::Arc;

use serde::Serialize;

use super::map::District;
use super::orders::Order;
use super::plan::Plan;
use super::position::Position;
use super::purse::Purse;
use super::roster::{Asset, Specialist};
use super::settings::Settings;
use super::state::Gang;
use crate::engine::words;

#[derive(Serialize)]
pub struct Prospects {
    /// The odds of `influence`, if there is anywhere left to use it.
    influence: Option<String>,
    /// Richest first.
    unowned: Vec<Vacancy>,
    rivals: Vec<Rival>,
    hires: Vec<Hire>,
    others: Vec<Offer>,
}

#[derive(Serialize)]
struct Vacancy {
    name: Arc<str>,
    yields: String,
    claim: String,
    influenced: bool,
}

/// A rival that the seat may attack.
#[derive(Serialize)]
struct Rival {
    name: Arc<str>,
    /// Their districts within reach.
    districts: Vec<String>,
    raid: String,
    /// The Thugs that make a war more likely won than lost, even if all theirs defend.
    war: i64,
    /// The same for their home, if it is within reach.
    war_on_home: Option<i64>,
}

#[derive(Serialize)]
struct Hire {
    name: Specialist,
    cost: String,
    odds: String,
    helps: String,
}

#[derive(Serialize)]
struct Offer {
    order: String,
    terms: String,
}

impl Prospects {
    pub fn new(position: &Position) -> Self {
        let plan = Plan::new(position);
        let mut targets: Vec<&Arc<District>> = position.targets().map(|(district, _)| district).collect();
        targets.sort_by_key(|district| Reverse(district.yields.funds + district.yields.thugs));
        let open = |order: fn(Arc<District>) -> Order| {
            let allowed = targets.iter().filter(|district| plan.allows(&order(Arc::clone(district))).is_ok());
            allowed.copied().collect::<Vec<_>>()
        };
        let hires = Specialist::ALL.into_iter().filter(|specialist| plan.allows(&Order::Hire(*specialist)).is_ok());
        let (unowned, exposed) = (open(Order::Claim), open(Order::Bomb));
        Self {
            influence: open(Order::Influence).first().map(|&on| odds(position, &Order::Influence(on.clone()))),
            others: others(&plan, unowned.first().copied(), exposed.first().copied()),
            unowned: unowned.into_iter().map(|district| vacancy(position, district)).collect(),
            rivals: position.rivals().filter_map(|(_, gang)| rival(position, gang, &exposed)).collect(),
            hires: hires.map(|specialist| hire(position, specialist)).collect(),
        }
    }
}

fn odds(position: &Position, order: &Order) -> String {
    position.chance(&position.terms(order)).to_string()
}

fn vacancy(position: &Position, district: &Arc<District>) -> Vacancy {
    Vacancy {
        name: district.name.clone(),
        yields: district.yields.brief(),
        claim: position.terms(&Order::Claim(district.clone())).cost.brief(),
        influenced: position.city.turf(district).influence.contains(position.seat),
    }
}

fn rival(position: &Position, gang: &Gang, exposed: &[&Arc<District>]) -> Option<Rival> {
    let is_theirs = |district: &District| position.city.owner(district).is_some_and(|(_, own)| own.name == gang.name);
    let theirs: Vec<&Arc<District>> = exposed.iter().copied().filter(|district| is_theirs(district)).collect();
    let war = |district: &&Arc<District>| (gang.thugs - position.war_lead(district, gang) + 1).max(1);
    let war_on_home = theirs.iter().find(|district| gang.lives_in(district)).map(war);
    let named = |district: &&Arc<District>| {
        format!("{district} ({}{})", district.yields.brief(), if gang.lives_in(district) { ", home" } else { "" })
    };
    Some(Rival {
        name: gang.name.clone(),
        raid: odds(position, &Order::Raid(Arc::clone(theirs.first()?))),
        war: theirs.iter().map(war).min()?,
        war_on_home,
        districts: theirs.iter().map(named).collect(),
    })
}

fn hire(position: &Position, specialist: Specialist) -> Hire {
    let terms = position.terms(&Order::Hire(specialist));
    let (cost, odds) = (terms.cost.brief(), position.chance(&terms).to_string());
    Hire { name: specialist, cost, odds, helps: helps(position.settings, Asset::Specialist(specialist)) }
}

/// What a specialist or a type is good for: "launder +2, expand +1".
pub fn helps(settings: &Settings, asset: Asset) -> String {
    let tables = [
        (&settings.specialists.more_slots, "specialist slots +"),
        (&settings.upkeep.funds, "Funds each turn +"),
        (&settings.upkeep.thugs, "Thugs each turn +"),
        (&settings.launder.more, "launder +"),
        (&settings.hire_thugs.more, "hire thugs +"),
        (&settings.influence.roll, "influence +"),
        (&settings.hire.roll, "hiring +"),
        (&settings.hire.discount, "price of specialists -"),
        (&settings.war.attack, "attack +"),
        (&settings.war.defence, "defence +"),
        (&settings.raid.roll, "raid +"),
        (&settings.raid.guards, "raids on you -"),
        (&settings.expand.roll, "expand +"),
        (&settings.assassinate.roll, "assassinate +"),
        (&settings.bomb.roll, "bomb +"),
        (&settings.bribe.roll, "bribe +"),
        (&settings.bribe.more_relief, "Notoriety shed by a bribe +"),
        (&settings.tip_off.roll, "tip-off +"),
        (&settings.notoriety.police, "Notoriety from wars and killings -"),
        (&settings.notoriety.counsel, "Notoriety from failures -"),
    ];
    let helped = tables.iter().filter(|(bonuses, _)| bonuses.of(asset) > 0);
    helped.map(|(bonuses, what)| format!("{what}{}", bonuses.of(asset))).collect::<Vec<_>>().join(", ")
}

/// The remaining orders that are open to it, each worked out on one possible target.
fn others(plan: &Plan, unowned: Option<&Arc<District>>, exposed: Option<&Arc<District>>) -> Vec<Offer> {
    let position = plan.position;
    let killings = position.rivals().flat_map(|(seat, gang)| {
        gang.specialists.iter().map(|specialist| Order::Assassinate(seat.clone(), specialist))
    });
    let allowed = |order: &Order| plan.allows(order).is_ok();
    let tip_off = position.rivals().map(|(seat, _)| Order::TipOff(seat.clone())).next();
    let orders = [
        (Some(Order::Launder), "launder"),
        (Some(Order::HireThugs), "hire thugs"),
        (Some(Order::Expand), "expand"),
        ((position.gang.notoriety > 0).then_some(Order::Bribe), "bribe"),
        (unowned.cloned().map(Order::Raid), "raid DISTRICT"),
        (exposed.cloned().map(Order::Bomb), "bomb DISTRICT"),
        (tip_off, "tip-off SEAT"),
        (killings.into_iter().find(allowed), "assassinate SEAT SPECIALIST"),
    ];
    let offer = |(order, usage): (Option<Order>, &str)| {
        Some(Offer { terms: describe(position, &order.filter(allowed)?), order: usage.into() })
    };
    orders.into_iter().filter_map(offer).chain(deal(plan)).collect()
}

fn describe(position: &Position, order: &Order) -> String {
    let (terms, settings) = (position.terms(order), position.settings);
    let chance = position.chance(&terms);
    let price = match order {
        _ if terms.payout != Purse::EMPTY => return format!("brings {}", terms.payout.brief()),
        Order::Raid(_) => format!(
            "{} for each {} of loot, {chance} if unowned",
            Purse::thugs(settings.raid.cost).brief(),
            Purse::funds(settings.raid.loot).brief()
        ),
        Order::Assassinate(..) => format!("{} a level, {chance}", settings.assassinate.cost_per_level.brief()),
        _ => format!("{}, {chance}", terms.cost.brief()),
    };
    match terms.notoriety {
        0 => price,
        notoriety => format!("{price}, Notoriety {notoriety:+}"),
    }
}

fn deal(plan: &Plan) -> Option<Offer> {
    let free = plan.position.rivals().filter(|(seat, _)| plan.allows(&Order::Deal((*seat).clone())).is_ok());
    let free: Vec<&Arc<str>> = free.map(|(_, gang)| &gang.name).collect();
    (!free.is_empty()).then(|| Offer { order: "deal SEAT".into(), terms: format!("open with {}", words::either(free)) })
}
