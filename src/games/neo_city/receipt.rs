//! What a receipt says of each accepted order: its cost, its odds and what to beware of.

use std::sync::Arc;

use super::NeoCity;
use super::map::District;
use super::orders::Order;
use super::plan::Plan;
use super::position::Position;
use super::purse::Purse;
use super::rolls::{Chance, Modifiers};
use super::state::City;
use super::terms::Terms;
use crate::engine::{Review, Seat, Verdict, words};

pub fn review(game: &NeoCity, city: &City, seat: &Seat, orders: &[Order]) -> Review {
    let Some(position) = game.position(city, seat).filter(|position| position.gang.alive) else {
        let why = if seat.is_gm() { "Neo-City takes no orders from the GM." } else { "You are out of the game." };
        return Review { verdicts: vec![Verdict::Refused(why.into()); orders.len()], summary: Vec::new() };
    };
    let mut plan = Plan::new(&position);
    let verdict = |order| match plan.add(order) {
        Ok(terms) => Verdict::Accepted { note: note(&position, order, &terms), warning: warning(&plan, order, &terms) },
        Err(why) => Verdict::Refused(why),
    };
    Review { verdicts: orders.iter().map(verdict).collect(), summary: summary(&plan) }
}

fn note(position: &Position, order: &Order, terms: &Terms) -> String {
    let mut note = match terms.cost {
        Purse::EMPTY if terms.payout != Purse::EMPTY => return format!("Brings {}.", terms.payout),
        Purse::EMPTY if order.is_action() => "Free. ".into(),
        Purse::EMPTY => "Takes no action. ".into(),
        cost => format!("Costs {cost}. "),
    };
    note.extend(terms.roll.as_ref().map(|modifiers| odds(position, modifiers)));
    note.extend(effect(position, order, terms));
    let on = if terms.roll.is_some() { " on success" } else { "" };
    match (terms.notoriety, terms.failure_notoriety) {
        (0, 0) => {}
        (success, 0) => note += &format!("Notoriety {success:+}{on}."),
        (0, failure) => note += &format!("Notoriety {failure:+} on failure."),
        (success, failure) => note += &format!("Notoriety {success:+} on success, {failure:+} on failure."),
    }
    note.truncate(note.trim_end().len());
    note
}

fn odds(position: &Position, modifiers: &Modifiers) -> String {
    let with = if modifiers.is_empty() { String::new() } else { format!(" (counting {modifiers})") };
    match position.settings.chance(modifiers) {
        Chance::SURE => format!("Sure to succeed{with}. "),
        Chance::NONE => format!("No chance{with}. "),
        chance => {
            format!("{chance} chance: the die must show {} or more{with}. ", position.settings.face_needed(modifiers))
        }
    }
}

fn effect(position: &Position, order: &Order, terms: &Terms) -> Option<String> {
    let victim = terms.victim.as_ref().map_or("", |seat| position.city.name(seat));
    Some(match order {
        Order::Claim(district) => {
            format!("Unless a rival claims it too, it is yours, and yields {}. ", district.yields)
        }
        Order::Raid(_) => format!("The loot is {}. ", terms.loot),
        Order::TipOff(_) => format!("It would give {victim} {} Notoriety. ", terms.victim_notoriety),
        Order::Expand if terms.failure_loss != Purse::EMPTY => format!("Failure costs {} more. ", terms.failure_loss),
        Order::War(district, thugs) => match war_odds(position, district, *thugs)? {
            (Purse::EMPTY, chance, _) => format!("{chance} chance, unless they hire Thugs to defend it. "),
            (defenders, worst, best) => {
                format!("{worst} chance against their {defenders}, or {best} if their own orders use those up. ")
            }
        },
        Order::Deal(partner) => format!(
            "{victim} must send 'deal {}' this turn too, or it lapses. It would pay each of you {} a turn.",
            position.seat,
            position.dividend(partner)
        ),
        Order::BreakDeal => format!("It still protects you and {victim} this turn, but pays no more."),
        _ => return None,
    })
}

/// The owner's Thugs, and the chance against all of them and against none.
fn war_odds(position: &Position, district: &District, thugs: i64) -> Option<(Purse, Chance, Chance)> {
    let (_, defender) = position.city.owner(district)?;
    let lead = position.war_lead(district, defender) + thugs;
    Some((
        Purse::thugs(defender.thugs),
        position.settings.war_chance(lead - defender.thugs),
        position.settings.war_chance(lead),
    ))
}

/// `plan` already holds the order.
fn warning(plan: &Plan, order: &Order, terms: &Terms) -> Option<String> {
    let position = plan.position;
    let (worst, out) = (plan.worst_notoriety, position.settings.notoriety.out_from);
    if worst >= out && terms.notoriety.max(terms.failure_notoriety) > 0 {
        return Some(format!("This could take your Notoriety to {worst}. At {out} you are out of the game."));
    }
    let both = |district: &Arc<District>| {
        [Order::Influence, Order::Claim].iter().all(|order| plan.orders.contains(&order(district.clone())))
    };
    let warning = match order {
        _ if position.chance(terms) == Chance::NONE => "It cannot succeed, and you would still pay.",
        Order::War(district, thugs) if war_odds(position, district, *thugs)?.2 == Chance::NONE => {
            "It cannot win, even if no Thugs defend."
        }
        Order::Influence(district) | Order::Claim(district) if both(district) => {
            "Influence lowers the price only from next turn, so it does nothing for this turn's claim."
        }
        Order::Influence(_) | Order::Expand if position.city.turn >= position.settings.turns => {
            "This is the last turn, so it can bring you nothing."
        }
        Order::Hire(_) if plan.orders.iter().filter(|earlier| *earlier == order).count() > 1 => {
            "You pay for each try, even if an earlier one succeeds."
        }
        Order::Assassinate(seat, _) if seat == position.seat => "This kills your own specialist.",
        Order::Bribe if position.gang.notoriety == 0 => {
            "You have no Notoriety to shed, unless you gain some this turn."
        }
        Order::BreakDeal => "The two of you can never make a deal again.",
        _ => return None,
    };
    Some(warning.into())
}

fn summary(plan: &Plan) -> Vec<String> {
    let actions = match plan.actions {
        0 => "All your actions are used.".into(),
        left => format!("You have {} unused: 'launder' and 'hire thugs' cost nothing.", words::count(left, "action")),
    };
    let mut summary = vec![format!("That leaves you {}, before income.", plan.purse.in_full()), actions];
    summary.extend(home_at_risk(plan));
    summary
}

/// Only unspent Thugs defend, so a rival who could outnumber them and the home's own defence could end the game.
fn home_at_risk(plan: &Plan) -> Option<String> {
    let position = plan.position;
    let war = &position.settings.war;
    let foes = position.rivals().filter(|(seat, _)| !position.is_partner(seat));
    let army = foes.map(|(_, rival)| rival.thugs.min(rival.funds / war.funds_per_thug.max(1))).max()?;
    (army > plan.purse.thugs + war.home_defence).then(|| {
        format!(
            "Beware: only the Thugs that you leave unspent defend you, and a rival could send {army}. If your home falls, \
             you are out."
        )
    })
}
