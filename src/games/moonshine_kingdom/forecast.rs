//! What a Play or fight order would do as things stand, for receipts and lists of choices.

use std::collections::BTreeMap;

use super::events::{Cause, Combat, Event, Hustle, Police};
use super::fight::{Fight, Guns};
use super::pieces::{dollars, markers};
use super::plays::{FightOrder, Play};
use super::run::Run;
use super::settings::Settings;
use super::state::{Kingdom, Phase};
use crate::engine::{Dice, Log, Seat, words};

/// A copy of the game on which one seat's Plays are tried in a row, as if nobody else moved.
pub struct Forecast<'a> {
    settings: &'a Settings,
    seat: &'a Seat,
    pub kingdom: Kingdom,
    /// The harm that the last Play did to its own side.
    pub ruin: Option<String>,
}

impl<'a> Forecast<'a> {
    pub fn new(settings: &'a Settings, kingdom: &Kingdom, seat: &'a Seat) -> Self {
        Self {
            settings,
            seat,
            kingdom: Kingdom { phase: Phase::Play, fight: None, deeds: Vec::new(), ..kingdom.clone() },
            ruin: None,
        }
    }

    /// Once a Play has started a fight, dice decide what follows.
    pub fn is_fighting(&self) -> bool {
        self.kingdom.fight.is_some()
    }

    /// What the Play costs and brings, or why it would fail.
    pub fn play(&mut self, play: &Play) -> Result<String, String> {
        let Self { settings, seat, kingdom, .. } = self;
        kingdom.vet_play(settings, seat, play)?;
        let (had, mut log) = (kingdom[seat].cash, Log::default());
        // A Play rolls nothing before its Standoff.
        let dice = &mut Dice::listed(BTreeMap::new());
        Run { settings, kingdom, dice, log: &mut log }.make_play(seat, play, Cause::Order);
        let cash = match kingdom[seat].cash {
            now if now > had => format!("; brings {}", dollars(now - had)),
            now if now < had => format!(" and {}", dollars(had - now)),
            _ => String::new(),
        };
        let events: Vec<Event> = log.into_entries().into_iter().map(|(_, event)| event).collect();
        self.ruin = events.iter().find_map(|event| ruin(self.seat, event));
        let outcomes = events.iter().filter_map(outcome);
        Ok(outcomes.fold(format!("{}{cash}.", costs(play.cost())), |note, outcome| format!("{note} {outcome}")))
    }
}

pub fn costs(cost: u32) -> String {
    if cost == 0 { "Free".into() } else { format!("Costs {}", markers(cost)) }
}

fn outcome(event: &Event) -> Option<String> {
    Some(match event {
        Event::Hustle(Hustle::Completed { job, .. }) => format!("Completes {job}, for {} Respect.", job.respect()),
        Event::Hustle(Hustle::Went { rival: Some(rival), .. }) => format!("Gives the barrels to {rival}."),
        Event::Hustle(Hustle::Traded { rum, .. }) => format!("Makes {rum} Rum."),
        Event::Hustle(Hustle::Kickback { markers: back, .. }) => format!("Kickbacks return {}.", markers(*back)),
        Event::Hustle(Hustle::Bribed { influence, .. }) => format!("Raises your Influence to {influence}."),
        Event::Hustle(Hustle::Borrowed { .. }) => "You take a Mark, which bars the Crown until it is repaid.".into(),
        Event::Hustle(Hustle::LaidLow { .. }) => "Ends your Day.".into(),
        Event::Combat(Combat::Invaded { occupier, defenders, .. }) if !defenders.is_empty() => {
            format!("Starts a fight with {occupier}, who has {defenders} there.")
        }
        Event::Combat(Combat::Seized { occupier, .. }) => format!("Seizes {occupier}'s unguarded Safehouse."),
        Event::Hustle(Hustle::Secured { .. }) => "Moves your Safehouse, where you recruit and defend best.".into(),
        Event::Police(Police::Cooled { owner, .. }) => format!("Takes {owner}'s newest marker off the Heat Track."),
        Event::Police(Police::Heat { .. }) => "Draws Heat.".into(),
        Event::Police(Police::Ratted { .. }) => "You take the Rat Card, and lose Respect while you hold it.".into(),
        Event::Police(Police::Raid { .. }) => "Brings on a Raid.".into(),
        Event::Police(Police::Busted { seat, district, .. }) => format!("A Squad hits {seat} in {district}."),
        Event::Ending(_) => "Wins the game.".into(),
        _ => return None,
    })
}

fn ruin(me: &Seat, event: &Event) -> Option<String> {
    Some(match event {
        Event::Hustle(Hustle::Went { rival: Some(rival), barrels, .. }) => {
            format!("Barrels belong to whoever Controls where they land, so this GIVES {barrels} to {rival}.")
        }
        Event::Combat(Combat::Invaded { crew, defenders, to, .. }) if defenders.size() > 2 * crew.size() => {
            format!("You would be outnumbered in {to}, by {} to {}.", defenders.size(), crew.size())
        }
        Event::Police(Police::Busted { seat, district, .. }) if seat == me => {
            format!("This brings on a Raid that would hit YOU in {district}, and smash what is there.")
        }
        _ => return None,
    })
}

/// "2 dice, hitting on 4 or more".
pub fn odds(guns: Guns) -> String {
    format!("{}, hitting on {} or more", words::count_of(guns.dice, "die", "dice"), guns.hits_on())
}

/// What a fight order would cost and risk now, or why it would fail.
pub fn fight_order(settings: &Settings, kingdom: &Kingdom, fight: &Fight, order: FightOrder) -> Result<String, String> {
    kingdom.vet_fight_order(&fight.invader, order)?;
    let (attack, defence) = (kingdom.attacking_guns(settings, fight, order), kingdom.defending_guns(settings, fight));
    let volley = format!("You roll {}; {} rolls {}.", odds(attack), fight.occupier, odds(defence));
    let heat = if fight.shot { "" } else { " Draws Heat." };
    let effect = match order {
        FightOrder::Fire => format!("{volley}{heat}"),
        FightOrder::Hit => format!("{volley} Your first hit kills their Boss, if he is there.{heat}"),
        FightOrder::Plunder(_) => format!("{volley} Your hits steal barrels."),
        FightOrder::Torch => "You lose a Runner, and their Safehouse burns. Draws Heat.".into(),
        FightOrder::Advance(to, load) => format!("You leave the fight for {to}, with {}.", load.of(fight.held)),
        FightOrder::FallBack if fight.held.is_empty() => format!("You go back to {}.", fight.origin),
        FightOrder::FallBack => format!("You go back to {}, leaving {}.", fight.origin, fight.held),
    };
    Ok(format!("{}. {effect}", costs(order.cost())))
}
