//! A seat's position in a few lines, the penalties that it is near, and orders to copy.

use super::notoriety::Penalty;
use super::orders::Order;
use super::plan::Plan;
use super::position::Position;
use super::prospects::helps;
use super::purse::Purse;
use super::roster::Asset;
use super::settings::Settings;
use super::view::View;
use crate::engine::{Briefing, words};

/// A penalty is near when one turf war could bring it on.
fn is_near(position: &Position, from: i64) -> bool {
    (1..=position.settings.gain(position.gang, position.settings.war.notoriety))
        .contains(&(from - position.gang.notoriety))
}

pub fn briefing(view: &View) -> Briefing {
    let Some(position) = view.position() else {
        let out = view.seat.iter().map(|_| "You are out of the game.".to_owned());
        return Briefing { position: out.collect(), ..Briefing::default() };
    };
    if view.city.over {
        return Briefing { position: holdings(&position), ..Briefing::default() };
    }
    let (turn, turns) = (view.city.turn, position.settings.turns);
    let when = if turn >= turns { "the last turn".into() } else { format!("turn {turn} of {turns}") };
    let actions = words::count(position.gang.actions, "action");
    Briefing {
        wanted: format!("It is {}, {when}. Send up to {actions}.", view.month(turn)),
        silence: "If you send nothing, you take no action, but still collect your income.".into(),
        position: holdings(&position),
        warnings: warnings(&position),
        examples: examples(&position),
        ..Briefing::default()
    }
    .teaching(["influence", "claim", "hire", "war", "deal"])
}

fn holdings(position: &Position) -> Vec<String> {
    let Position { city, gang, settings, .. } = *position;
    let districts = position.owned.iter().map(|(district, turf)| match (gang.lives_in(district), turf.bombed) {
        (true, _) => format!("{district} (home)"),
        (_, true) => format!("{district} (bombed)"),
        _ => district.to_string(),
    });
    let influenced = words::list(position.influenced());
    let staff = if gang.specialists.size() == 0 { "none".into() } else { words::list(gang.specialists.iter()) };
    let deal = |partner| format!("Deal: with {}, paying {} a turn.", city.name(partner), position.dividend(partner));
    let points = [
        Some(format!("You have {}, and {} Notoriety.", gang.purse().in_full(), gang.notoriety)),
        Some(format!("Income: {} a turn. Score: {}.", position.income().total(), position.score())),
        Some(format!("At {} Notoriety you are out of the game.", settings.notoriety.out_from)),
        Some(format!("Districts: {}.", words::list(districts))),
        (!influenced.is_empty()).then(|| format!("Influence: {influenced}.")),
        Some(format!("Specialists ({} of {}): {staff}.", gang.specialists.size(), position.slots())),
        gang.deal.as_ref().map(deal),
        Some(format!("{}: {}.", gang.kind.full_title(), helps(settings, Asset::Type(gang.kind)))),
    ];
    points.into_iter().flatten().collect()
}

fn effect(settings: &Settings, penalty: Penalty) -> String {
    let notoriety = &settings.notoriety;
    match penalty {
        Penalty::Rumours => format!("your rolls to hire a specialist are at -{}", notoriety.rumours_penalty),
        Penalty::Alert => format!("whatever adds to your Notoriety adds {} more", notoriety.alert_extra),
        Penalty::Investigation => {
            format!("the price of bribes and police specialists is multiplied by {}", notoriety.investigation_factor)
        }
        Penalty::Crackdowns => "a crackdown may take a district each turn".into(),
    }
}

fn warnings(position: &Position) -> Vec<String> {
    let Position { city, seat, gang, settings, .. } = *position;
    let (now, out) = (gang.notoriety, settings.notoriety.out_from);
    let in_force = settings.penalties().into_iter().filter(|(from, _)| now >= *from);
    let in_force = words::list(in_force.map(|(_, penalty)| effect(settings, penalty)));
    let mut police = Vec::new();
    police.extend((!in_force.is_empty()).then(|| format!("You have {now} Notoriety, so {in_force}.")));
    for (from, penalty) in settings.penalties().into_iter().filter(|(from, _)| is_near(position, *from)) {
        police.push(format!("If your Notoriety reaches {from}, {}.", effect(settings, penalty)));
    }
    if now >= settings.notoriety.investigation_from || is_near(position, out) {
        police.push(format!("At {out} Notoriety you are out of the game, and a rival's tip-off adds to it."));
    }
    let dark = position.owned.iter().filter(|(district, turf)| turf.bombed && district.special().is_some());
    let mut warnings: Vec<String> = (!police.is_empty()).then(|| police.join(" ")).into_iter().collect();
    warnings.extend(dark.map(|(district, _)| format!("{district} was bombed, so its effect is off this turn.")));
    if !city.holds_home(seat, gang) {
        warnings.push(format!("Unless you own your home, {}, when this turn ends, you are out.", gang.home));
    }
    warnings
}

/// Peaceful orders that are legal together: the best claim that it can pay for, influence, and earnings.
fn examples(position: &Position) -> Vec<String> {
    const MOST_EXAMPLES: usize = 3;
    let mut unowned: Vec<_> = position.targets().filter(|(_, turf)| turf.owner.is_none()).collect();
    unowned.sort_by_key(|(district, _)| -(district.yields.funds + district.yields.thugs));
    let mut plan = Plan::new(position);
    let mut claims = unowned.iter().map(|(district, _)| Order::Claim((*district).clone()));
    let safe = position.gang.notoriety < position.settings.notoriety.investigation_from;
    let claimed = claims.find(|claim| safe && plan.add(claim).is_ok());
    let others = unowned.iter().filter(|(district, _)| claimed.as_ref().and_then(Order::district) != Some(district));
    let mut influences = others.map(|(district, _)| Order::Influence((*district).clone()));
    let useful = position.city.turn < position.settings.turns;
    influences.find(|influence| useful && plan.add(influence).is_ok());
    let Purse { funds, thugs } = plan.purse;
    let earnings = if funds <= thugs { [Order::Launder, Order::HireThugs] } else { [Order::HireThugs, Order::Launder] };
    for order in earnings.iter().cycle() {
        if plan.orders.len() >= MOST_EXAMPLES || plan.add(order).is_err() {
            break;
        }
    }
    plan.orders.iter().map(Order::to_string).collect()
}
