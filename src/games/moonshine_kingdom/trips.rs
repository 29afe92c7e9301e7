//! `move`, `stealth`, `skiff` and `tunnel` (6.2), and Seizing (7.6).

use super::city::District;
use super::deeds::Deed;
use super::events::{Combat, Fate, Hustle};
use super::fight::{Entry, Fight};
use super::jobs::Kind;
use super::pieces::{Barrels, Crew};
use super::plays::{Trip, Way};
use super::run::Run;
use super::settings::Settings;
use super::state::{Kingdom, Phase};
use crate::engine::{Seat, require};

impl Kingdom {
    /// Who and what a trip takes, with `all` counted.
    fn party(&self, seat: &Seat, trip: &Trip) -> (Crew, Barrels) {
        (trip.crew(self[seat].crew(trip.from)), trip.load.of(self.districts[trip.from]))
    }

    pub fn vet_trip(&self, settings: &Settings, seat: &Seat, trip: &Trip) -> Result<(), String> {
        let Trip { from, to, .. } = *trip;
        self.require_control(seat, from)?;
        let (crew, barrels) = self.party(seat, trip);
        let (there, stock) = (self[seat].crew(from), self.districts[from]);
        require!(there.boss || !crew.boss, "Your Boss is not in {from}.");
        require!(there.runners >= crew.runners, "You have {there} in {from}.");
        require!(stock.covers(barrels), "{from} holds {stock}.");
        require!(!crew.is_empty() || !barrels.is_empty(), "{from} has none of what you named.");
        trip.is_within_limit(settings, crew, barrels)?;
        require!(!self.has_squad(to), "A Police Squad is in {to}.");
        if let Some(rival) = self.rival_at(seat, to) {
            require!(!trip.quiet, "{rival} Controls {to}, and you wrote 'quiet'.");
        }
        match trip.way {
            Way::Stealth => require!(self.is_hostile(seat, to), "No rival Mobsters are in {to}. Use 'move'."),
            Way::Tunnel => {
                self.require_control(seat, to)?;
                let ends = [Some(from), Some(to)];
                require!(ends.contains(&self[seat].safehouse), "Your Safehouse must be at one end of the tunnel.");
            }
            Way::Move | Way::Skiff => {}
        }
        Ok(())
    }
}

impl Run<'_> {
    pub fn travel(&mut self, seat: &Seat, trip: &Trip) {
        let Trip { way, from, to, .. } = *trip;
        let (crew, barrels) = self.kingdom.party(seat, trip);
        self.leg(seat, (way != Way::Tunnel).then_some(from), to, crew, barrels);
        self.kingdom[seat].lift(from, crew);
        self.kingdom.districts[from] -= barrels;
        match self.kingdom.rival_at(seat, to).cloned() {
            Some(occupier) if !crew.is_empty() => self.invade(seat, occupier, trip, crew, barrels),
            rival => {
                self.arrive(seat, to, crew, barrels);
                self.tell(Hustle::Went { seat: seat.clone(), way, from, to, crew, barrels, rival });
            }
        }
    }

    pub fn arrive(&mut self, seat: &Seat, district: District, crew: Crew, barrels: Barrels) {
        self.kingdom[seat].place(district, crew);
        self.kingdom.districts[district] += barrels;
    }

    fn invade(&mut self, seat: &Seat, occupier: Seat, trip: &Trip, crew: Crew, barrels: Barrels) {
        let Trip { way, from, to, takeover, .. } = *trip;
        let defenders = self.kingdom[&occupier].crew(to);
        let safehouse = self.kingdom[&occupier].safehouse == Some(to);
        let invaded =
            Combat::Invaded { seat: seat.clone(), occupier: occupier.clone(), way, from, to, crew, barrels, defenders };
        self.tell(invaded);
        let fight = Fight {
            district: to,
            origin: from,
            invader: seat.clone(),
            occupier,
            crew,
            held: barrels,
            takeover,
            shot: false,
            volleys: 0,
            kills: 0,
            boss_killed: false,
            entry: Entry { barrels, defenders: defenders.size(), safehouse },
        };
        if defenders.is_empty() {
            return self.seize(&fight);
        }
        self.kingdom.phase = Phase::Standoff;
        if way == Way::Stealth {
            self.hold_fire(&fight, false);
            self.kingdom.phase = Phase::Pinned;
        }
        self.kingdom.fight = Some(fight);
    }

    pub fn seize(&mut self, fight: &Fight) {
        let Fight { district, invader, occupier, entry, .. } = fight;
        let deed = Deed {
            from: Some(fight.origin),
            barrels: entry.barrels,
            had_safehouse: entry.safehouse,
            defenders: entry.defenders,
            ..Deed::at(*district)
        };
        self.did(invader, Kind::Seize, deed);
        let loot = self.kingdom.districts[*district];
        self.arrive(invader, *district, fight.crew, fight.held);
        let lost = self.kingdom[occupier].safehouse.take_if(|house| house == district);
        let safehouse = lost.map(|_| if fight.takeover { Fate::TakenOver } else { Fate::Razed });
        match safehouse {
            Some(Fate::TakenOver) => {
                self.kingdom[invader].safehouse = lost;
                self.did(invader, Kind::Takeover, deed);
            }
            Some(Fate::Razed) => self.did(invader, Kind::Raze, deed),
            None => {}
        }
        let (seat, occupier) = (invader.clone(), occupier.clone());
        self.tell(Combat::Seized { seat, occupier, district: *district, loot, safehouse });
    }
}
