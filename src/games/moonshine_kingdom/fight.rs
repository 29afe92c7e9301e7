//! A fight (7): the dice, the Pinned Invader's orders, and how it ends.

use serde::{Deserialize, Serialize};

use super::city::District;
use super::deeds::Deed;
use super::events::{Cause, Combat, Shots};
use super::jobs::Kind;
use super::picks::FACES;
use super::pieces::{Barrels, Crew, Mob};
use super::plays::{FightOrder, Load};
use super::run::Run;
use super::settings::Settings;
use super::state::{Kingdom, Phase};
use crate::engine::{Seat, require};

#[derive(Clone, Serialize, Deserialize)]
pub struct Fight {
    pub district: District,
    pub origin: District,
    pub invader: Seat,
    pub occupier: Seat,
    /// The Invader's Mobsters, and the barrels that they hold.
    #[serde(flatten)]
    pub crew: Crew,
    #[serde(flatten)]
    pub held: Barrels,
    pub takeover: bool,
    pub shot: bool,
    pub volleys: u32,
    pub kills: u32,
    pub boss_killed: bool,
    pub entry: Entry,
}

/// What the Invader brought and found, for the tests of Jobs.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    pub barrels: Barrels,
    pub defenders: u32,
    pub safehouse: bool,
}

/// What one side rolls (7.4).
#[derive(Clone, Copy)]
pub struct Guns {
    pub dice: u32,
    threat: u32,
}

impl Guns {
    pub fn ambushing(self) -> Self {
        Self { threat: self.threat + 1, ..self }
    }

    pub fn hits_on(self) -> u32 {
        FACES - self.threat
    }

    /// The hits to expect from six such rolls.
    pub fn strength(self) -> u32 {
        self.dice * (self.threat + 1)
    }
}

impl Kingdom {
    pub fn attacking_guns(&self, settings: &Settings, fight: &Fight, order: FightOrder) -> Guns {
        let firepower = order == FightOrder::Fire && self[&fight.invader].mob == Mob::Irish;
        let dice = (fight.crew.muscle(settings) + u32::from(firepower)).min(settings.muscle_cap);
        Guns { dice, threat: 1 + u32::from(fight.crew.boss) }
    }

    pub fn defending_guns(&self, settings: &Settings, fight: &Fight) -> Guns {
        let occupier = &self[&fight.occupier];
        let (crew, safehouse) = (occupier.crew(fight.district), occupier.safehouse == Some(fight.district));
        Guns { dice: crew.muscle(settings), threat: 1 + u32::from(crew.boss) + u32::from(safehouse) }
    }

    /// Why a fight order would fail now.
    pub fn vet_fight_order(&self, seat: &Seat, order: FightOrder) -> Result<(), String> {
        let fight = self.fight.as_ref().ok_or("You are not in a fight.")?;
        let district = fight.district;
        self.require_markers(seat, order.cost())?;
        match order {
            FightOrder::Plunder(_) => require!(!self.districts[district].is_empty(), "{district} holds no barrels."),
            FightOrder::Torch => {
                require!(fight.crew.runners > 0, "You have no Runner in the fight.");
                require!(self[&fight.occupier].safehouse == Some(district), "There is no Safehouse in {district}.");
            }
            FightOrder::Advance(to, load) => {
                require!(district.connects(to), "{to} is not Connected to {district}.");
                self.require_safe(seat, to)?;
                require!(fight.held.covers(load.of(fight.held)), "Your crew holds {}.", fight.held);
            }
            FightOrder::Fire | FightOrder::Hit | FightOrder::FallBack => {}
        }
        Ok(())
    }
}

impl Run<'_> {
    /// Carries out a fight order that was vetted.
    pub fn fight_on(&mut self, order: FightOrder, cause: Cause) {
        let Some(mut fight) = self.kingdom.fight.take() else { return };
        self.kingdom.fails = 0;
        self.kingdom[&fight.invader].spend(order.cost());
        match order {
            FightOrder::Fire | FightOrder::Hit | FightOrder::Plunder(_) => self.volley(&mut fight, order),
            FightOrder::Torch => self.torch(&mut fight),
            FightOrder::Advance(to, load) => return self.advance(fight, to, load),
            FightOrder::FallBack => return self.fall_back(fight, cause),
        }
        self.settle(fight);
    }

    pub fn shoot(&mut self, fight: &Fight, stem: &str, guns: Guns) -> Shots {
        let (invader, play) = (&fight.invader, self.kingdom[&fight.invader].plays);
        let faces = (1..=guns.dice).map(|die| self.dice.roll(format!("{invader}.{play}.{stem}.{die}"), FACES));
        Shots { faces: faces.collect(), hits_on: guns.hits_on() }
    }

    fn volley(&mut self, fight: &mut Fight, order: FightOrder) {
        fight.volleys += 1;
        let (district, volley) = (fight.district, fight.volleys);
        let attack =
            self.shoot(fight, &format!("{volley}.att"), self.kingdom.attacking_guns(self.settings, fight, order));
        let defence = self.shoot(fight, &format!("{volley}.def"), self.kingdom.defending_guns(self.settings, fight));
        let lost = fight.crew.losses(defence.hits());
        fight.crew = fight.crew.without(lost);
        let (seat, occupier) = (fight.invader.clone(), fight.occupier.clone());
        if let FightOrder::Plunder(first) = order {
            let stolen = self.kingdom.districts[district].up_to(attack.hits(), first);
            self.kingdom.districts[district] -= stolen;
            fight.held += stolen;
            return self.tell(Combat::Plundered { seat, occupier, district, attack, stolen, defence, lost });
        }
        let defenders = self.kingdom[&occupier].crew(district);
        let killed = match attack.hits().checked_sub(1) {
            Some(further) if order == FightOrder::Hit && defenders.boss => {
                Crew { boss: true, ..defenders.losses(further) }
            }
            _ => defenders.losses(attack.hits()),
        };
        self.kingdom[&occupier].lift(district, killed);
        fight.kills += killed.size();
        fight.boss_killed |= killed.boss;
        let aimed = order == FightOrder::Hit;
        self.tell(Combat::Fired { seat, occupier, district, aimed, attack, killed, defence, lost });
        if !std::mem::replace(&mut fight.shot, true) {
            self.draw_heat(&fight.invader);
        }
    }

    fn torch(&mut self, fight: &mut Fight) {
        fight.crew.runners -= 1;
        self.kingdom[&fight.occupier].safehouse = None;
        let (seat, occupier) = (fight.invader.clone(), fight.occupier.clone());
        self.tell(Combat::Torched { seat, occupier, district: fight.district });
        self.draw_heat(&fight.invader);
        self.did(&fight.invader, Kind::Raze, Deed::at(fight.district));
    }

    fn advance(&mut self, mut fight: Fight, to: District, load: Load) {
        let carried = load.of(fight.held);
        fight.held -= carried;
        self.leg(&fight.invader, Some(fight.district), to, fight.crew, carried);
        self.withdraw(fight, to, carried, None);
    }

    fn fall_back(&mut self, fight: Fight, cause: Cause) {
        let origin = fight.origin;
        self.withdraw(fight, origin, Barrels::default(), Some(cause));
    }

    fn withdraw(&mut self, fight: Fight, to: District, carried: Barrels, fell_back: Option<Cause>) {
        let Fight { district, crew, held: left, .. } = fight;
        self.arrive(&fight.invader, to, crew, carried);
        self.kingdom.districts[district] += left;
        let (seat, occupier) = (fight.invader.clone(), fight.occupier.clone());
        self.tell(Combat::Withdrew { seat, occupier, district, to, crew, carried, left, fell_back });
        self.end_fight(&fight, false);
    }

    /// Ends the fight if a side has no Mobsters left there (7.5). Otherwise the Invader is Pinned.
    pub fn settle(&mut self, fight: Fight) {
        let defenders = self.kingdom[&fight.occupier].crew(fight.district);
        if fight.crew.is_empty() {
            self.kingdom.districts[fight.district] += fight.held;
            let (seat, occupier) = (fight.invader.clone(), fight.occupier.clone());
            self.tell(Combat::WipedOut { seat, occupier, district: fight.district, left: fight.held, defenders });
            self.end_fight(&fight, false);
        } else if defenders.is_empty() {
            self.seize(&fight);
            self.end_fight(&fight, true);
        } else {
            self.kingdom.phase = Phase::Pinned;
            self.kingdom.fight = Some(fight);
        }
    }

    fn end_fight(&mut self, fight: &Fight, seized: bool) {
        let deed = Deed { kills: fight.kills, boss_killed: fight.boss_killed, seized, ..Deed::at(fight.district) };
        self.did(&fight.invader, Kind::Kill, deed);
        self.kingdom.fight = None;
        self.kingdom.phase = Phase::Play;
        self.end_play(&fight.invader, false);
    }
}
