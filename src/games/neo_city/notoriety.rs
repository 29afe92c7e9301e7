//! Notoriety: its penalties (7), how it is applied, and who is out (6.7).

use serde::Serialize;

use super::events::{Event, Exit};
use super::ledger::Cause;
use super::purse::Purse;
use super::settings::Settings;
use super::state::{City, Gang};
use super::turn::Turn;
use crate::engine::{Log, Seat};

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Penalty {
    Rumours,
    Alert,
    Investigation,
    Crackdowns,
}

impl Settings {
    /// Each penalty, after the Notoriety at which it starts.
    pub fn penalties(&self) -> [(i64, Penalty); 4] {
        let notoriety = &self.notoriety;
        [
            (notoriety.rumours_from, Penalty::Rumours),
            (notoriety.alert_from, Penalty::Alert),
            (notoriety.investigation_from, Penalty::Investigation),
            (notoriety.crackdowns_from, Penalty::Crackdowns),
        ]
    }

    /// What comes off a roll to hire (manual, section 7).
    pub fn rumours(&self, gang: &Gang) -> i64 {
        if gang.notoriety >= self.notoriety.rumours_from { self.notoriety.rumours_penalty } else { 0 }
    }

    /// One separate gain, after its reductions, as it reaches a seat (manual, section 7).
    pub fn gain(&self, gang: &Gang, gain: i64) -> i64 {
        match gain {
            ..=0 => 0,
            _ if gang.notoriety >= self.notoriety.alert_from => gain + self.notoriety.alert_extra,
            _ => gain,
        }
    }

    /// By how much the price of a bribe or a police specialist is multiplied (manual, section 7).
    pub fn graft_factor(&self, gang: &Gang) -> i64 {
        if gang.notoriety >= self.notoriety.investigation_from { self.notoriety.investigation_factor } else { 1 }
    }

    pub fn less_police(&self, gang: &Gang, gain: i64) -> i64 {
        self.gain(gang, gain - self.notoriety.police.total(gang))
    }

    pub fn less_counsel(&self, gang: &Gang, gain: i64) -> i64 {
        self.gain(gang, gain - self.notoriety.counsel.total(gang))
    }

    /// For any side of a turf war.
    pub fn war_notoriety(&self, gang: &Gang) -> i64 {
        self.less_police(gang, self.war.notoriety)
    }
}

impl Turn<'_> {
    /// Applies all that has been charged together, stopping at 0.
    pub fn apply_notoriety(&mut self) {
        for (seat, ledger) in &mut self.ledgers {
            ledger.record(Cause::NotorietyFloor, Purse::EMPTY, (-ledger.closing.notoriety).max(0));
            if let Some(gang) = self.city.seats.get_mut(seat) {
                gang.notoriety = ledger.closing.notoriety;
            }
        }
    }

    pub fn put_out_the_fallen(&mut self) {
        let exit = |(seat, gang): (&Seat, &Gang)| match self.city.holds_home(seat, gang) {
            false => {
                let to = self.city.districts.get(&gang.home).and_then(|turf| turf.owner.clone());
                Some((seat.clone(), Exit::HomeLost { home: gang.home.clone(), to }))
            }
            true => (gang.notoriety >= self.settings.notoriety.out_from).then(|| (seat.clone(), Exit::Arrested)),
        };
        let fallen: Vec<(Seat, Exit)> = self.city.living().filter_map(exit).collect();
        for (seat, why) in fallen {
            put_out(self.city, &seat, why, self.log);
        }
    }
}

pub fn put_out(city: &mut City, seat: &Seat, why: Exit, log: &mut Log<Event>) {
    let partner = city.end_deal(seat);
    log.public(Event::Out { seat: seat.clone(), why, freed: city.put_out(seat), partner });
}
