//! Holding on to territories that are cut off from home (8.1).

use std::collections::BTreeSet;

use super::event_table::Effect;
use super::map::Hex;
use super::news::News;
use super::round::Round;
use super::settings::Settings;
use super::state::Campaign;
use crate::engine::Seat;

impl Settings {
    /// The lowest face that keeps a territory under this event.
    pub fn needed_to_hold(&self, event: u32) -> i64 {
        i64::from(self.hold_on) - self.modifier(event, Effect::Hold)
    }
}

impl Campaign {
    /// The home, and whatever a chain of the gang's own territories joins to it.
    pub fn joined_to_home(&self, seat: &Seat) -> BTreeSet<Hex> {
        let mut reached: Vec<Hex> = self.gang(seat).into_iter().filter_map(|gang| gang.home).collect();
        let mut joined = BTreeSet::new();
        while let Some(hex) = reached.pop() {
            if joined.insert(hex) {
                reached.extend(hex.neighbours().filter(|next| self.owner(*next) == Some(seat)));
            }
        }
        joined
    }

    pub fn cut_off(&self, seat: &Seat) -> Vec<Hex> {
        let joined = self.joined_to_home(seat);
        self.territories(seat).filter(|hex| !joined.contains(hex) && !self.is_home(*hex)).collect()
    }
}

impl Round<'_> {
    pub fn hold_territories(&mut self) {
        let needed = self.settings.needed_to_hold(self.campaign.event);
        let remote = self.campaign.active().map(|(seat, _)| (seat.clone(), self.campaign.cut_off(seat)));
        for (seat, hexes) in remote.collect::<Vec<_>>() {
            for hex in hexes {
                let roll = self.dice.roll(format!("hold.{hex}"), 6);
                let kept = i64::from(roll) >= needed;
                self.campaign.set_owner(hex, kept.then_some(&seat));
                self.log.public(News::Held { seat: seat.clone(), hex, roll, needed, kept });
            }
        }
    }
}
