//! What is wanted of a seat today.

use super::draft::Draft;
use super::events::people;
use super::orders::{Deed, Purchase, Stat};
use super::settings::Settings;
use super::state::Role;
use super::view::{Me, View, WorldView};
use crate::engine::{Briefing, words};

pub fn briefing(settings: &Settings, view: &View) -> Briefing {
    let Some(me) = view.me.as_ref().filter(|_| !view.known.over) else {
        return Briefing::default();
    };
    if me.player.out || me.player.resigned {
        return Briefing { wanted: "Nothing: you are out of the game.".into(), ..Briefing::default() };
    }
    let standing = Briefing { position: position(view, me), warnings: warnings(view, me), ..Briefing::default() };
    let Ok(draft) = Draft::new(settings, &view.known, &me.seat) else {
        return Briefing {
            wanted: "Nothing today: you are in jail, and earn nothing. You are free tomorrow.".into(),
            ..standing
        };
    };
    let Settings { income, pass_income, .. } = settings;
    Briefing {
        wanted: format!(
            "Send your orders for day {}: one action for each world, and any purchases and diplomacy that your {} Exp \
             will pay for. Or pass, and earn {pass_income} Exp.",
            view.day, me.player.exp
        ),
        silence: format!("If you send nothing, you earn {income} Exp where a pass would earn {pass_income}."),
        examples: examples(draft, me),
        ..standing
    }
    .teaching(first_forms(me.player.role))
}

fn first_forms(role: Role) -> Vec<&'static str> {
    let own: &[&str] = match role {
        Role::Warring => &["declare", "attack", "licence", "claim"],
        Role::Trading => &["route", "trade", "caravan", "colonise"],
        Role::Guerilla => &["raid", "claim"],
        Role::Taskforce => &["claim", "protect", "visit"],
    };
    [&["pass", "upgrade", "recruit", "ally"], own].concat()
}

fn position(view: &View, me: &Me) -> Vec<String> {
    let licence = if me.player.licence { ", and a licence to attack trading planets" } else { "" };
    let mut lines = vec![format!("You have {} Exp{licence}.", me.player.exp)];
    lines.extend(view.worlds.iter().filter(|world| world.owner.as_ref() == Some(&me.seat)).map(describe));
    for seat in view.seats.iter().filter(|seat| seat.seat == me.seat) {
        lines.extend((!seat.allies.is_empty()).then(|| format!("Your allies: {}.", words::list(&seat.allies))));
        lines.extend((!seat.wars.is_empty()).then(|| format!("You have declared war on {}.", words::list(&seat.wars))));
    }
    lines
}

fn describe(world: &WorldView) -> String {
    let mut parts = vec![people(world.population)];
    parts.extend(world.stats.iter().map(|stat| format!("{} {}", stat.stat, stat.level)));
    parts.extend(world.caravans.map(|caravans| words::count(caravans, "caravan")));
    parts.extend((!world.routes.is_empty()).then(|| format!("routes to {}", words::list(&world.routes))));
    format!("Your {} {}: {}.", world.kind, world.name, parts.join(", "))
}

fn warnings(view: &View, me: &Me) -> Vec<String> {
    let offer =
        |other| format!("{other} offers you an alliance, today only. Answer 'accept {other}' or 'decline {other}'.");
    let mut warnings: Vec<String> = me.player.offers.iter().map(offer).collect();
    let licensed = view.seats.iter().filter(|seat| seat.licence && !seat.out && seat.seat != me.seat);
    let licensed = words::list(licensed.map(|seat| &seat.seat));
    for (planet, world) in view.known.worlds_of(&me.seat) {
        if world.is_protected() && !licensed.is_empty() {
            warnings.push(format!("{planet} has no military, and is open to {licensed}, by licence."));
        }
        let enemies = view.seats.iter().filter(|seat| seat.wars.contains(planet) && !seat.allies.contains(&me.seat));
        let enemies = words::list(enemies.map(|enemy| &enemy.seat));
        warnings
            .extend((!enemies.is_empty()).then(|| format!("War is declared on your planet {planet} by {enemies}.")));
    }
    warnings
}

/// A day's ordinary business for the seat's role, with nothing in it that starts a war or ends a protection.
fn examples(mut draft: Draft, me: &Me) -> Vec<String> {
    let galaxy = draft.plan.galaxy.clone();
    for (name, _) in galaxy.worlds_of(&me.seat) {
        draft.trade(name, galaxy.worlds.keys());
        if let Some(route) = galaxy.routes.first() {
            draft.first([Deed::Raid(route.clone()), Deed::Protect(route.clone())], name);
        }
    }
    let may_arm = |name: &&_| galaxy.world(name).is_ok_and(|world| !world.is_protected());
    if let Some(capital) = galaxy.capital(&me.seat).filter(may_arm) {
        draft.first([Deed::Buy(Purchase::Upgrade(Stat::Military, 1))], capital);
    }
    draft.finish()
}
