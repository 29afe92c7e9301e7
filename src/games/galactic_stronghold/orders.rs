//! The table of orders (3.4).

use std::fmt;

use serde::Serialize;

use super::names::{Route, WorldName};
use super::settings::Settings;
use super::state::{Galaxy, Kind, Role};
use crate::engine::grammar::{Form, Parsed};
use crate::engine::{Seat, require, words};

#[derive(Clone)]
pub struct Order {
    pub deed: Deed,
    /// The world after `from` or `on`.
    pub world: Option<WorldName>,
}

#[derive(Clone, PartialEq)]
pub enum Deed {
    Pass,
    Buy(Purchase),
    Ally(Seat),
    Accept(Seat),
    Decline(Seat),
    Declare(WorldName),
    OpenRoute(WorldName),
    Trade {
        with: WorldName,
        escorted: bool,
    },
    Colonise(WorldName),
    /// With the role whose kind of planet `as` names.
    Claim(WorldName, Option<Role>),
    Attack(WorldName),
    Raid(Route),
    Protect(Route),
    Visit(WorldName),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purchase {
    Upgrade(Stat, u32),
    People(u32),
    Caravan,
    Licence,
}

#[derive(Clone, Copy, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Stat {
    Military,
    Trading,
    Police,
}

impl Stat {
    pub const ALL: [Self; 3] = [Self::Military, Self::Trading, Self::Police];
}

#[rustfmt::skip]
pub fn forms(settings: &Settings) -> Vec<Form> {
    let Settings {
        income, pass_income, trade_award, recruit_cost, recruit_people, first_point_cost, point_cost, point_band,
        first_police_cost, police_cost, caravan_cost, offer_cost, offer_refund, route_cost, licence_cost,
        declare_trading_cost, declare_warring_cost, claim_cost, taskforce_claim_cost, colonise_cost, ..
    } = settings;
    vec![
        Form::new("pass", "pass", format!("Do nothing, and earn {pass_income} Exp instead of {income}.")),
        Form::new("upgrade", "upgrade <stat:military|trading|police> [by <levels:number>] [on <world>]", format!(
            "Raise a stat. Military and trading: {first_point_cost} Exp for level 1, then {point_cost} a level up to \
             level {point_band}, and dearer beyond. Police: {first_police_cost} Exp, then {police_cost} a level.")),
        Form::new("recruit", "recruit <people:number> [on <world>]",
            format!("Add N people, at {recruit_cost} Exp for each {recruit_people}.")),
        Form::new("caravan", "buy caravan [on <world>]", format!("One more caravan, for {caravan_cost} Exp.")),
        Form::new("licence", "buy licence|license",
            format!("The lasting right to attack trading planets, for {licence_cost} Exp.")),
        Form::new("ally", "ally <seat>", format!("Offer an alliance, for {offer_cost} Exp. They may answer tomorrow.")),
        Form::new("accept", "accept <seat>", "Accept their offer of alliance."),
        Form::new("decline", "decline <seat>", format!("Turn their offer down. They get {offer_refund} Exp back.")),
        Form::new("declare", "declare war on <planet:world>", format!(
            "Make it lawful to attack that planet, for the rest of the game: {declare_warring_cost} Exp, or \
             {declare_trading_cost} for a trading planet. It ends any alliance with the owner.")),
        Form::new("route", "open route to <destination:world> [from <world>]", format!(
            "Open a trade route to an ally's planet or fleet, or to an empty planet to colonise, for {route_cost} Exp.")),
        Form::new("trade", "trade with <destination:world> [escorted] [from <world>]",
            format!("Send a caravan along an open route. It earns {trade_award} Exp if it arrives. An escort needs police.")),
        Form::new("colonise", "colonise|colonize <planet:world> [from <world>]",
            format!("Send an escorted caravan from a trading planet to settle an empty one, for {colonise_cost} Exp.")),
        Form::new("claim", "claim <planet:world> [as <kind:warring|trading>] [from <world>]", format!(
            "Bid for an abandoned or destroyed planet: {claim_cost} Exp if you win it. The task force pays \
             {taskforce_claim_cost}, and may also claim an empty one.")),
        Form::new("attack", "attack <planet:world> [from <world>]",
            "Attack from a planet of yours. Declare war first, and buy a licence before attacking a trading planet."),
        Form::new("raid", "raid <x:world> <y:world>", "Guerillas: ambush the route between two worlds.")
            .also("raid <x:world> and|to <y:world>"),
        Form::new("protect", "protect <x:world> <y:world>", "Task force: guard the route between two worlds today.")
            .also("protect <x:world> and|to <y:world>"),
        Form::new("visit", "visit <planet:world>", "Task force: strengthen a planet's defence today."),
    ]
}

impl Order {
    pub fn read(settings: &Settings, parsed: &Parsed) -> Result<Self, String> {
        let world = |slot| parsed.need(slot).map(WorldName::new);
        let seat = || parsed.need("seat").map(Seat::new);
        let route = || {
            let (x, y) = (world("x")?, world("y")?);
            require!(x != y, "A route joins two different worlds. Name both of its ends.");
            Ok(Route::of(&x, &y))
        };
        let kind = parsed.get("kind").map(|kind| if kind == "trading" { Role::Trading } else { Role::Warring });
        let deed = match parsed.form() {
            "pass" => Deed::Pass,
            "ally" => Deed::Ally(seat()?),
            "accept" => Deed::Accept(seat()?),
            "decline" => Deed::Decline(seat()?),
            "declare" => Deed::Declare(world("planet")?),
            "route" => Deed::OpenRoute(world("destination")?),
            "trade" => Deed::Trade { with: world("destination")?, escorted: parsed.has("escorted") },
            "colonise" => Deed::Colonise(world("planet")?),
            "claim" => Deed::Claim(world("planet")?, kind),
            "attack" => Deed::Attack(world("planet")?),
            "raid" => Deed::Raid(route()?),
            "protect" => Deed::Protect(route()?),
            "visit" => Deed::Visit(world("planet")?),
            "caravan" => Deed::Buy(Purchase::Caravan),
            "licence" => Deed::Buy(Purchase::Licence),
            "recruit" => Deed::Buy(recruits(settings, parsed)?),
            _ => Deed::Buy(upgrade(parsed)?),
        };
        Ok(Self { deed, world: world("world").ok() })
    }

    /// The sender's world that acts or gains (3.4).
    pub fn acting_world(&self, galaxy: &Galaxy, seat: &Seat) -> Result<WorldName, String> {
        let only = |kind: Kind| {
            let owned = galaxy.worlds_of(seat).find(|(_, world)| world.kind == kind);
            owned.map(|(name, _)| name.clone()).ok_or_else(|| format!("Only a {kind} can do that, and you have none."))
        };
        match (&self.deed, &self.world) {
            (Deed::Raid(_), _) => only(Kind::Camp),
            (Deed::Protect(_) | Deed::Visit(_), _) => only(Kind::Fleet),
            (_, Some(named)) => {
                let owned = || words::list(galaxy.worlds_of(seat).map(|(name, _)| name));
                require!(galaxy.world(named)?.belongs_to(seat), "{named} is not yours. You own {}.", owned());
                Ok(named.clone())
            }
            (_, None) => galaxy.capital(seat).cloned().ok_or_else(|| "You own no world.".into()),
        }
    }
}

fn recruits(settings: &Settings, parsed: &Parsed) -> Result<Purchase, String> {
    let (people, batch) = (parsed.number("people").unwrap_or(0), settings.recruit_people);
    require!(people > 0 && people % batch == 0, "People come {batch} at a time. Recruit {batch}, or a multiple of it.");
    Ok(Purchase::People(people))
}

fn upgrade(parsed: &Parsed) -> Result<Purchase, String> {
    let levels = parsed.number("levels").unwrap_or(1);
    require!(levels > 0, "Upgrade by 1 or more.");
    let stat = match parsed.need("stat")? {
        "military" => Stat::Military,
        "trading" => Stat::Trading,
        _ => Stat::Police,
    };
    Ok(Purchase::Upgrade(stat, levels))
}

/// As a player would write it.
impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.deed {
            Deed::Pass => write!(f, "pass"),
            Deed::Buy(Purchase::Upgrade(stat, 1)) => write!(f, "upgrade {stat}"),
            Deed::Buy(Purchase::Upgrade(stat, levels)) => write!(f, "upgrade {stat} by {levels}"),
            Deed::Buy(Purchase::People(people)) => write!(f, "recruit {people}"),
            Deed::Buy(Purchase::Caravan) => write!(f, "buy caravan"),
            Deed::Buy(Purchase::Licence) => write!(f, "buy licence"),
            Deed::Ally(seat) => write!(f, "ally {seat}"),
            Deed::Accept(seat) => write!(f, "accept {seat}"),
            Deed::Decline(seat) => write!(f, "decline {seat}"),
            Deed::Declare(planet) => write!(f, "declare war on {planet}"),
            Deed::OpenRoute(to) => write!(f, "open route to {to}"),
            Deed::Trade { with, escorted: false } => write!(f, "trade with {with}"),
            Deed::Trade { with, escorted: true } => write!(f, "trade with {with} escorted"),
            Deed::Colonise(planet) => write!(f, "colonise {planet}"),
            Deed::Claim(planet, None) => write!(f, "claim {planet}"),
            Deed::Claim(planet, Some(kind)) => write!(f, "claim {planet} as {kind}"),
            Deed::Attack(planet) => write!(f, "attack {planet}"),
            Deed::Raid(route) => write!(f, "raid {} {}", route.ends()[0], route.ends()[1]),
            Deed::Protect(route) => write!(f, "protect {} {}", route.ends()[0], route.ends()[1]),
            Deed::Visit(planet) => write!(f, "visit {planet}"),
        }?;
        let joint = if matches!(self.deed, Deed::Buy(_)) { "on" } else { "from" };
        self.world.iter().try_for_each(|world| write!(f, " {joint} {world}"))
    }
}
