//! What can happen in a day, and how it is told (8). Public events give deaths, but no stats.

use serde::Serialize;

use super::names::{Route, WorldName};
use super::state::{Kind, Status};
use crate::engine::{Seat, Story, words};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    Failed { seat: Seat, order: String, why: String },
    Bought { seat: Seat, cost: u32, result: String },
    Licensed { seat: Seat },
    Offered { from: Seat, to: Seat },
    Declined { from: Seat, to: Seat, lapsed: bool },
    Allied { seat: Seat, with: Seat },
    Declared { seat: Seat, planet: WorldName, owner: Seat, betrayal: bool },
    RouteOpened { seat: Seat, route: Route },
    RouteClosed { route: Route },
    Guarded { seat: Seat, route: Route },
    FleetFought { seat: Seat, guard: Seat, route: Route, outcome: Outcome, deaths: u32 },
    Ambushed { seat: Seat, sender: Seat, from: WorldName, to: WorldName, escorted: bool, outcome: Outcome, deaths: u32 },
    Traded { seat: Seat, from: WorldName, to: WorldName },
    Claimed { seat: Seat, planet: WorldName, was: Status, now: Kind },
    Visited { seat: Seat, planet: WorldName },
    Battle { seat: Seat, from: WorldName, planet: WorldName, defender: Seat, outcome: Outcome, deaths: u32 },
    Unlicensed { seat: Seat, planet: WorldName, defender: Seat },
    Fined { seat: Seat, planet: WorldName, fine: u32 },
    Destroyed { world: WorldName, was: Kind, owner: Option<Seat> },
    Abandoned { planet: WorldName },
    Resigned { seat: Seat },
    Out { seat: Seat, why: Exit },
    Earned { seat: Seat, spent: u32, income: u32, awards: u32, refunds: u32, fines: u32, exp: u32 },
    Ended { winners: Vec<Seat>, conquest: bool },
}

/// For the attacker or the raiders.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Won,
    Tied,
    Lost,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    Resigned,
    Expelled,
    Conquered,
}

pub fn people(number: impl std::fmt::Display) -> String {
    words::count_of(number, "person", "people")
}

/// "ares's Vega", or just "ares" for a world that is named after its owner.
fn held(world: &WorldName, owner: &Seat) -> String {
    if *world == WorldName::after(owner) { world.to_string() } else { format!("{owner}'s {world}") }
}

impl Event {
    pub fn story(&self) -> Story {
        match self {
            Self::Failed { seat, order, why } => Story::new(format!("Your order '{order}' failed. {why}")).by(seat),
            Self::Bought { seat, cost, result } => {
                Story::new(format!("You paid {cost} Exp, and now {result}.")).by(seat)
            }
            Self::Licensed { seat } => Story::new(format!("{seat} bought a licence to attack trading planets."))
                .weight(45)
                .headline(format!("{seat} buys a licence to attack"))
                .by(seat),
            Self::Offered { from, to } => {
                Story::new(format!("{from} offered {to} an alliance.")).by(from).against([to])
            }
            Self::Declined { from, to, lapsed } => {
                let answer = if *lapsed { "did not answer" } else { "declined" };
                Story::new(format!("{to} {answer} the offer of alliance from {from}.")).by(to).against([from])
            }
            Self::Allied { seat, with } => Story::new(format!("{seat} and {with} became allies."))
                .weight(25)
                .headline(format!("{seat} allies with {with}"))
                .by(seat)
                .against([with]),
            Self::Declared { seat, planet, owner, betrayal } => declared(seat, planet, owner, *betrayal),
            Self::RouteOpened { seat, route } => {
                let story = Story::new(format!("{seat} opened a route between {route}."));
                story.weight(10).headline("New trade routes open").by(seat)
            }
            Self::RouteClosed { route } => Story::new(format!("The route between {route} closed.")).weight(5),
            Self::Guarded { seat, route } => {
                Story::new(format!("Your fleet guarded the route between {route}.")).by(seat)
            }
            Self::FleetFought { seat, guard, route, outcome, deaths } => {
                fleet_fought(seat, guard, route, *outcome, *deaths)
            }
            Self::Ambushed { seat, sender, from, to, escorted, outcome, deaths } => {
                let caravan = format!("{} caravan from {from} to {to}", if *escorted { "an escorted" } else { "a" });
                ambushed(seat, &caravan, from, *outcome, *deaths).against([sender])
            }
            Self::Traded { seat, from, to } => {
                Story::new(format!("A caravan from {} reached {to}.", held(from, seat))).by(seat)
            }
            Self::Claimed { seat, planet, was, now } => {
                Story::new(format!("{seat} settled the {was} planet {planet} as a {now}."))
                    .weight(70)
                    .headline(format!("{seat} takes {planet}"))
                    .by(seat)
            }
            Self::Visited { seat, planet } => Story::new(format!("Your fleet stood guard over {planet}.")).by(seat),
            Self::Battle { seat, from, planet, defender, outcome, deaths } => {
                battle(seat, from, planet, defender, *outcome, *deaths).by(seat).against([defender])
            }
            Self::Unlicensed { seat, planet, defender } => {
                let text =
                    format!("{seat} moved against the trading planet {planet} without a licence. There was no battle.");
                Story::new(text).weight(60).by(seat).against([defender])
            }
            Self::Fined { seat, planet, fine } => {
                let text = format!(
                    "{seat} is fined {fine} Exp and jailed for a day, for attacking {planet} with no declaration of war."
                );
                Story::new(text).weight(55).headline(format!("{seat} is jailed")).by(seat)
            }
            Self::Destroyed { world, was, owner } => destroyed(world, *was, owner.as_ref()),
            Self::Abandoned { planet } => {
                Story::new(format!("The planet {planet} lies abandoned, for anyone to claim.")).weight(50)
            }
            Self::Resigned { seat } => {
                Story::new(format!("{seat} has resigned, and leaves when the day is run.")).weight(20)
            }
            Self::Out { seat, why } => out(seat, *why),
            Self::Earned { seat, spent, income, awards, refunds, fines, exp } => {
                let parts = [(income, "income"), (awards, "in awards"), (refunds, "in refunds")];
                earned(&parts, *spent, *fines, *exp).by(seat)
            }
            Self::Ended { winners, conquest } => ended(winners, *conquest),
        }
    }
}

fn declared(seat: &Seat, planet: &WorldName, owner: &Seat, betrayal: bool) -> Story {
    let news = format!("{seat} declared war on {}", held(planet, owner));
    let story = match betrayal {
        true => Story::new(format!("{news}, which ends the alliance."))
            .weight(50)
            .headline(format!("{seat} turns on {owner}")),
        false => Story::new(format!("{news}.")).weight(35).headline(format!("{seat} declares war on {planet}")),
    };
    story.by(seat).against([owner])
}

fn fleet_fought(seat: &Seat, guard: &Seat, route: &Route, outcome: Outcome, deaths: u32) -> Story {
    let dead = people(deaths);
    let (result, headline) = match outcome {
        Outcome::Won => (format!("and broke through. The fleet lost {dead}"), format!("{seat} beats the fleet")),
        Outcome::Tied => (format!("and were held off. The fleet lost {dead}"), format!("The fleet holds off {seat}")),
        Outcome::Lost => (format!("and were routed. The camp lost {dead}"), format!("The fleet routs {seat}")),
    };
    let text = format!("{seat}'s raiders met {guard}'s fleet between {route}, {result}.");
    Story::new(text).weight(40).headline(headline).by(seat).against([guard])
}

fn ambushed(seat: &Seat, caravan: &str, from: &WorldName, outcome: Outcome, deaths: u32) -> Story {
    let dead = people(deaths);
    let (result, headline) = match outcome {
        Outcome::Won => {
            (format!("destroyed {caravan}, and {from} lost {dead}"), format!("{seat} plunders a caravan from {from}"))
        }
        Outcome::Tied => {
            (format!("turned back {caravan}. Nobody died"), format!("{seat} turns back a caravan from {from}"))
        }
        Outcome::Lost => {
            (format!("were beaten off by {caravan}, and lost {dead}"), format!("An escort from {from} beats {seat}"))
        }
    };
    Story::new(format!("{seat}'s raiders {result}.")).weight(30).headline(headline).by(seat)
}

fn battle(seat: &Seat, from: &WorldName, planet: &WorldName, owner: &Seat, outcome: Outcome, deaths: u32) -> Story {
    let dead = people(deaths);
    let (result, headline) = match outcome {
        Outcome::Won if deaths == 0 => ("and won, among the ruins".into(), format!("{seat} strikes {planet}")),
        Outcome::Won => (format!("and won, killing {dead}"), format!("{seat} strikes {planet}")),
        Outcome::Tied => (format!("and lost {dead} in a stalemate"), format!("Stalemate at {planet}")),
        Outcome::Lost => (format!("and was thrown back, losing {dead}"), format!("{planet} repels {seat}")),
    };
    let base = if *from == WorldName::after(seat) { String::new() } else { format!(" from {from}") };
    Story::new(format!("{seat} attacked {}{base} {result}.", held(planet, owner))).weight(50).headline(headline)
}

fn destroyed(world: &WorldName, was: Kind, owner: Option<&Seat>) -> Story {
    let whose = owner.map_or("The".into(), |owner| format!("{owner}'s"));
    let ruins = if was.is_planet() { ", and anyone can claim what is left" } else { "" };
    let story = Story::new(format!("{whose} {was} {world} has nobody left alive. It is destroyed{ruins}."));
    story.weight(80).headline(format!("{world} is destroyed")).against(owner)
}

fn out(seat: &Seat, why: Exit) -> Story {
    let (text, headline) = match why {
        Exit::Resigned => ("has left the galaxy", "leaves the galaxy"),
        Exit::Expelled => ("is expelled from the galaxy, for an attack without a licence", "is expelled"),
        Exit::Conquered => ("has no world left, and is out of the game", "is wiped out"),
    };
    Story::new(format!("{seat} {text}.")).weight(85).headline(format!("{seat} {headline}")).against([seat])
}

fn earned(parts: &[(&u32, &str)], spent: u32, fines: u32, exp: u32) -> Story {
    let parts: Vec<String> =
        parts.iter().filter(|(exp, _)| **exp > 0).map(|(exp, what)| format!("{exp} {what}")).collect();
    let earned = if parts.is_empty() { "nothing".into() } else { words::list(parts) };
    let fined = if fines > 0 { format!(" You paid {fines} in fines.") } else { String::new() };
    Story::new(format!("You spent {spent} Exp, and earned {earned}.{fined} You now have {exp} Exp."))
}

fn ended(winners: &[Seat], conquest: bool) -> Story {
    let news = match winners {
        [] => "Nobody is left to rule the galaxy".into(),
        [winner] if conquest => format!("{winner} has conquered the galaxy"),
        [winner] => format!("{winner} wins, with the strongest hold on the galaxy"),
        _ => format!("{} share the galaxy", words::list(winners)),
    };
    Story::new(format!("{news}.")).weight(100).headline(news)
}
