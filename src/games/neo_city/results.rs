//! What came of an order and why, for the seat that gave it (10).

use super::events::{Act, Outcome, Spoils};
use super::orders::Order;
use super::purse::Purse;
use super::settings::Settings;
use super::state::City;
use crate::engine::words;

pub fn account(settings: &Settings, city: &City, act: &Act) -> String {
    let whom = act.terms.victim.as_ref().map_or("", |seat| city.name(seat));
    let Some(throw) = &act.throw else {
        return effect(act, whom);
    };
    match &act.outcome {
        Outcome::Contested { bids, winner } => {
            let rivals = bids.iter().filter(|(seat, _)| *seat != act.seat);
            let rivals = words::list(rivals.map(|(seat, total)| format!("{total} for {}", city.name(seat))));
            let end = match winner {
                Some(winner) if *winner == act.seat => "It is yours.".into(),
                Some(winner) => format!("It went to {}.", city.name(winner)),
                None => "The highest rolls tied, so nobody has it.".to_owned(),
            };
            format!("Contested. You rolled {throw}, against {rivals}. {end}")
        }
        Outcome::Fought { defence, spoils, .. } => {
            let (verdict, end) = match spoils {
                Spoils::Taken => ("Won", " The district is yours."),
                Spoils::Repelled if defence.total == throw.total => ("Lost", " A tie goes to the defender."),
                Spoils::Repelled => ("Lost", ""),
                Spoils::Outdone => ("Won, in vain", " Another attacker won by more."),
                Spoils::Disputed => ("Won, in vain", " Another attacker won by as much, so nobody has it."),
            };
            format!("{verdict}. You rolled {throw}, and {whom} rolled {defence}.{end}")
        }
        Outcome::Failed => format!("Failed. You rolled {throw}, and needed {}.", settings.target),
        _ => format!("Success. You rolled {throw}, and needed {}. {}", settings.target, effect(act, whom)),
    }
}

fn effect(act: &Act, whom: &str) -> String {
    let terms = &act.terms;
    match (&act.order, &act.outcome) {
        (Order::Hire(_), Outcome::Moot) => "But by then you had one who is no worse.".into(),
        (Order::BreakDeal, Outcome::Moot) => format!("Your deal with {whom} had already ended."),
        (_, Outcome::Moot) => "But another order had already done as much.".into(),
        (Order::Influence(district), Outcome::Forestalled) => {
            format!("But {district} was claimed, which ends all influence.")
        }
        (Order::Influence(district), _) => format!("You gained influence in {district}."),
        (Order::Claim(district) | Order::War(district, _), _) => format!("{district} is yours."),
        (Order::Launder | Order::HireThugs, _) => format!("You gained {}.", terms.payout),
        (Order::Hire(specialist), Outcome::Replaced { junior }) => format!("The {specialist} replaces your {junior}."),
        (Order::Hire(specialist), _) => format!("The {specialist} now works for you."),
        (Order::Assassinate(_, specialist), _) => format!("The {specialist} is dead."),
        (Order::Bribe, _) => format!("It takes off {} Notoriety.", -terms.notoriety),
        (Order::TipOff(_), _) => format!("{whom} gained {} Notoriety.", terms.victim_notoriety),
        (Order::Expand, _) => "You have more actions from now on.".into(),
        (Order::Raid(_), _) if terms.loot == Purse::EMPTY => "There was nothing to take.".into(),
        (Order::Raid(_), _) => format!("You took {}.", terms.loot),
        (Order::Bomb(district), _) => format!("{district} paid nothing this turn."),
        (Order::Deal(_), Outcome::Lapsed) => format!("{whom} did not name you too, so the offer lapses."),
        (Order::Deal(_), Outcome::Failed) => "No deal: one of you is out of the game.".into(),
        (Order::Deal(_), _) => format!("You have a deal with {whom}."),
        (Order::BreakDeal, _) => format!("Your deal with {whom} is over, for good."),
    }
}
