//! Heat, the Rat Card and Police Raids (8).

use super::city::{Borough, District};
use super::deeds::Deed;
use super::events::Police;
use super::jobs::Kind;
use super::pieces::Mob;
use super::run::Run;
use super::state::{Blank, Kingdom};
use crate::engine::Seat;

impl Kingdom {
    pub fn heat_of(&self, seat: &Seat) -> u32 {
        self.heat.iter().filter(|owner| *owner == seat).count() as u32
    }

    /// Where on the Track a seat's Kth newest marker lies.
    pub fn heat_marker(&self, seat: &Seat, newest: u32) -> Option<usize> {
        let mut places = self.heat.iter().enumerate().rev().filter(|(_, owner)| *owner == seat);
        places.nth(newest.checked_sub(1)? as usize).map(|(place, _)| place)
    }

    /// Whom a Borough's Squad would hunt, and where (8.2).
    pub fn quarry(&self, borough: Borough) -> Option<(&Seat, District)> {
        let squad = self.squads.get(&borough)?.0?;
        let sicilians = self.seats.values().find(|player| player.mob == Mob::Sicilians);
        let untouchable = sicilians.and_then(|player| player.safehouse);
        let reach =
            || squad.land().iter().copied().filter(|next| next.borough() == borough && Some(*next) != untouchable);
        self.heat.iter().rev().find_map(|seat| {
            let held = reach().filter(|district| self[seat].controls(*district));
            Some((seat, held.max_by_key(|district| (self.districts[*district].total(), district.pressure()))?))
        })
    }
}

impl Run<'_> {
    /// One of the markers just spent goes to the Track instead of to Reserves.
    pub fn draw_heat(&mut self, seat: &Seat) {
        self.kingdom[seat].reserves -= 1;
        self.kingdom.heat.push(seat.clone());
        self.tell(Police::Heat {
            seat: seat.clone(),
            markers: self.kingdom.heat.len(),
            limit: self.settings.heat_limit,
        });
    }

    pub fn cool(&mut self, seat: &Seat, owner: &Seat, newest: u32) {
        let Some(place) = self.kingdom.heat_marker(owner, newest) else { return };
        self.kingdom.heat.remove(place);
        self.kingdom[owner].reserves += 1;
        self.tell(Police::Cooled { seat: seat.clone(), owner: owner.clone() });
    }

    pub fn take_rat_card(&mut self, seat: &Seat) {
        let from = self.kingdom.rat.replace(seat.clone());
        self.tell(Police::Ratted { seat: seat.clone(), from });
    }

    pub fn raid(&mut self, rat: Option<&Seat>) {
        self.tell(Police::Raid { markers: self.kingdom.heat.len() });
        for borough in Borough::HOMES {
            let Some((seat, district)) = self.kingdom.quarry(borough) else { continue };
            let seat = seat.clone();
            if rat == Some(&seat) {
                self.did(&seat, Kind::Rat, Deed::at(district));
            }
            self.bust(borough, seat, district);
        }
        for owner in std::mem::take(&mut self.kingdom.heat) {
            self.kingdom[&owner].reserves += 1;
        }
    }

    /// 8.3.
    fn bust(&mut self, borough: Borough, seat: Seat, district: District) {
        let Some(Blank(Some(from))) = self.kingdom.squads.insert(borough, Blank(Some(district))) else { return };
        let barrels = std::mem::take(&mut self.kingdom.districts[district]);
        let crew = self.kingdom[&seat].crew(district);
        let refuge = self.kingdom.refuge(&seat, district, from);
        let player = &mut self.kingdom[&seat];
        let safehouse = player.safehouse.take_if(|house| *house == district).is_some();
        player.lift(district, crew);
        if let Some(refuge) = refuge {
            player.place(refuge, crew);
        }
        self.tell(Police::Busted { seat, from, district, barrels, safehouse, crew, refuge });
    }
}
