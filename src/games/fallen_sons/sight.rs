//! Who sees what (12). Facts, views and the judging of orders all ask here.

use std::collections::BTreeSet;

use super::map::Map;
use super::state::{Base, City, Favour, Gang, Phase, Plot};
use super::terms::Place;
use crate::engine::{Seat, Viewer};

pub struct Sight<'a> {
    map: &'a Map,
    city: &'a City,
    seat: Option<&'a Seat>,
    /// The GM's, and everyone's once the game is over.
    pub is_total: bool,
}

impl<'a> Sight<'a> {
    pub fn new(map: &'a Map, city: &'a City, viewer: &'a Viewer) -> Self {
        Self { map, city, seat: viewer.seat(), is_total: *viewer == Viewer::Gm || city.phase == Phase::Over }
    }

    fn by(&self, test: impl FnOnce(&Seat) -> bool) -> bool {
        self.is_total || self.seat.is_some_and(test)
    }

    /// All of a gang, but for what others have found out about it.
    pub fn is_privy_to(&self, gang: &Seat) -> bool {
        self.by(|seat| seat == gang)
    }

    fn spied(&self) -> impl Iterator<Item = &Place> {
        self.seat.and_then(|seat| self.city.seats.get(seat)).into_iter().flat_map(|gang| &gang.spied)
    }

    /// A territory's garrison, its position's, its plot and the HQs in it.
    pub fn inside(&self, territory: &Place) -> bool {
        self.by(|seat| self.city.has_foothold(seat, territory)) || self.spied().any(|spied| spied == territory)
    }

    pub fn garrison(&self, place: &Place) -> bool {
        self.by(|seat| self.city.owns(seat, place)) || self.inside(self.map.territory_of(place))
    }

    pub fn favour(&self, favour: &Favour) -> bool {
        self.by(|seat| favour.seat.as_ref() == Some(seat))
    }

    /// A gang's supplies, power and total of henchmen.
    pub fn stores(&self, gang: &Seat) -> bool {
        self.is_privy_to(gang) || self.spied().any(|spied| self.city.owns(gang, spied))
    }

    pub fn hq(&self, seat: &Seat, gang: &Gang) -> bool {
        self.is_privy_to(seat) || gang.hq.as_ref().is_some_and(|hq| self.inside(hq))
    }

    /// Where a character is and whether it infiltrates, and that it is exposed.
    pub fn intruder(&self, intruder: &Seat) -> bool {
        self.by(|seat| self.city.exposed_to(intruder, seat).is_some())
    }

    pub fn base(&self, seat: &Seat, gang: &Gang) -> bool {
        self.is_privy_to(seat) || self.by(|viewer| gang.base.seen_by.contains(viewer))
    }

    /// The city with all that is out of sight wiped.
    pub fn known(&self) -> City {
        let mut known = self.city.clone();
        if self.is_total {
            return known;
        }
        known.held.clear();
        for (seat, gang) in &mut known.seats {
            *gang = self.known_of(seat, gang);
        }
        for (name, territory) in &mut known.territories {
            if !self.inside(name) {
                (territory.garrison.henchmen, territory.plot) = (0, Plot::default());
            }
            if !self.favour(&territory.favour) {
                territory.favour = Favour::default();
            }
        }
        known.positions.iter_mut().filter(|(name, _)| !self.garrison(name)).for_each(|(_, it)| it.henchmen = 0);
        known
    }

    fn known_of(&self, seat: &Seat, gang: &Gang) -> Gang {
        let base = match self.base(seat, gang) {
            true => Base { seen_by: BTreeSet::new(), ..gang.base.clone() },
            false => Base::default(),
        };
        if self.is_privy_to(seat) {
            return Gang { exposed: false, tested: false, base, ..gang.clone() };
        }
        let (stores, exposed) = (self.stores(seat), self.intruder(seat));
        Gang {
            home: gang.home.clone(),
            captor: gang.captor.clone(),
            free_turn: gang.free_turn,
            resigned: gang.resigned,
            hq: gang.hq.clone().filter(|_| self.hq(seat, gang)),
            supplies: if stores { gang.supplies } else { 0 },
            power: if stores { gang.power } else { 0 },
            at: gang.at.clone().filter(|_| exposed),
            infiltrating: exposed && gang.infiltrating,
            exposed,
            base,
            ..Gang::default()
        }
    }
}
