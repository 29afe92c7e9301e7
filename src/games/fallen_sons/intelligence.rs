//! What a seat knows of other people's ground and gangs, as its sheet puts it.

use super::state::Phase;
use super::terms::{Prize, henchmen};
use super::view::{GangView, Holding, TerritoryView, View};
use crate::engine::Seat;

pub fn dossier(view: &View) -> Vec<String> {
    let Some(me) = view.me.as_ref().filter(|_| view.known.phase != Phase::Over) else { return Vec::new() };
    let abroad = view.territories.iter().filter(|territory| !territory.held.yours).filter_map(ground);
    abroad.chain(view.rivals().filter_map(|rival| gang(view, me, rival))).collect()
}

fn guard(holding: &Holding) -> Option<String> {
    let owner = holding.owner.as_ref().map_or("neutral".into(), |owner| format!("{owner}'s"));
    Some(format!("{} ({owner}) holds {}.", holding.name, henchmen(holding.garrison?)))
}

fn ground(territory: &TerritoryView) -> Option<String> {
    let mut sentences = vec![guard(&territory.held)?];
    sentences.extend(territory.position.iter().filter_map(guard).map(|guard| format!("The {guard}")));
    sentences
        .push(territory.plot.as_ref().map_or("It has no open plot.".into(), |plot| format!("Its plot is {plot}.")));
    Some(sentences.join(" "))
}

fn gang(view: &View, me: &Seat, GangView { seat, stores, gang, .. }: &GangView) -> Option<String> {
    let mut sentences = Vec::new();
    sentences.extend(stores.map(|stores| {
        let supplies = Prize::Supplies.count(stores.supplies);
        format!("{seat} has {supplies}, {} power and {} in all.", stores.power, henchmen(stores.henchmen))
    }));
    sentences.extend(gang.hq.as_ref().map(|hq| match view.known.owns(me, hq) {
        true => format!("{seat}'s HQ is in your territory {hq}: 'assault {seat}' storms it."),
        false => format!("{seat}'s HQ is in {hq}."),
    }));
    let base = gang.base.at.as_ref();
    sentences
        .extend(base.map(|at| format!("{seat} has a forward base in {at}, with {}.", henchmen(gang.base.henchmen))));
    sentences.extend(gang.at.as_ref().map(|at| {
        let doing = if gang.infiltrating { "infiltrating" } else { "in" };
        format!("{seat} is {doing} {at}, and exposed to you: you may flush, ambush or capture them.")
    }));
    let is_held = gang.captor.as_ref() == Some(me);
    sentences.extend(is_held.then(|| format!("{seat} is your captive until turn {}.", gang.free_turn)));
    (!sentences.is_empty()).then(|| sentences.join(" "))
}
