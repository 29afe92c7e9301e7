//! Making a Play (6.2): when it fails, and what it does.

use std::collections::BTreeSet;

use super::city::{District, Venue};
use super::deeds::Deed;
use super::events::{Cause, Hustle};
use super::jobs::Kind;
use super::pieces::{Barrels, Mob, dollars, markers};
use super::plays::{Amount, Load, Play};
use super::run::Run;
use super::settings::Settings;
use super::state::{Kingdom, Phase};
use crate::engine::{Seat, require, words};

impl Kingdom {
    /// Why a Play would fail now.
    pub fn vet_play(&self, settings: &Settings, seat: &Seat, play: &Play) -> Result<(), String> {
        let player = &self[seat];
        self.require_markers(seat, play.cost())?;
        match play {
            Play::Go(trip) => self.vet_trip(settings, seat, trip)?,
            Play::Unload(district, load) => self.vet_stock(seat, *district, *load)?,
            Play::Peddle(district, amount) => self.vet_stock(seat, *district, moonshine(*amount))?,
            Play::Trade(district, amount) => {
                self.vet_stock(seat, *district, moonshine(*amount))?;
                require!(self.spare_barrels(settings).rum > 0, "No Rum is left in the supply.");
            }
            Play::Loan => require!(self.spare_marks(settings) > 0, "No Mark is left in the supply."),
            Play::Repay => require!(player.marks > 0, "You hold no Mark."),
            Play::Rat => require!(self.rat.as_ref() != Some(seat), "You already hold the Rat Card."),
            Play::Bribe => {
                require!(player.boss.is_some(), "Your Boss is off the board. Use 'rise' first.");
                require!(!self.has_nod(settings, seat), "You already have the Nod, and can buy no more Influence.");
            }
            Play::Recruit(runners) => {
                let spare = self.spare_runners(settings, seat);
                require!(player.safehouse.is_some(), "You have no Safehouse. Use 'secure' first.");
                require!(*runners <= spare, "You have {} left to hire.", words::count(spare, "Runner"));
            }
            Play::Secure(district) => {
                require!(player.safehouse != Some(*district), "Your Safehouse is already in {district}.");
                self.require_safe(seat, *district)?;
            }
            Play::Rise(district) => {
                require!(player.boss.is_none(), "Your Boss is on the board.");
                self.require_safe(seat, *district)?;
            }
            Play::Extort => require!(!player.extorted, "You have already extorted today."),
            Play::Crown => self.vet_crown(settings, seat)?,
            Play::Consigliere(owner, newest) => require!(
                self.heat_marker(owner, *newest).is_some(),
                "{owner} has {} on the Heat Track.",
                markers(self.heat_of(owner))
            ),
            Play::Collect | Play::LayLow => {}
        }
        let price = self.price(settings, seat, play);
        require!(price <= player.cash, "It costs {}, and you have {}.", dollars(price), dollars(player.cash));
        Ok(())
    }

    pub fn require_markers(&self, seat: &Seat, cost: u32) -> Result<(), String> {
        let ledger = self[seat].ledger;
        require!(cost <= ledger, "It costs {}, and your Ledger holds {ledger}.", markers(cost));
        Ok(())
    }

    fn vet_stock(&self, seat: &Seat, district: District, load: Load) -> Result<(), String> {
        self.require_control(seat, district)?;
        let there = self.districts[district];
        require!(there.covers(load.of(there)) && !load.of(there).is_empty(), "{district} holds {there}.");
        Ok(())
    }

    /// What a Play costs in cash.
    fn price(&self, settings: &Settings, seat: &Seat, play: &Play) -> u64 {
        match play {
            Play::Repay => settings.repayment,
            Play::Bribe => settings.bribe_price(self.influence(seat)).unwrap_or(0),
            Play::Recruit(runners) => u64::from(*runners) * settings.recruit_price,
            Play::Secure(_) => settings.secure_price,
            _ => 0,
        }
    }
}

fn moonshine(amount: Amount) -> Load {
    Load { moonshine: amount, rum: Amount::NONE }
}

impl Run<'_> {
    /// Carries out a Play that was vetted, and ends it unless it starts a fight or wins the game.
    pub fn make_play(&mut self, seat: &Seat, play: &Play, cause: Cause) {
        let price = self.kingdom.price(self.settings, seat, play);
        self.kingdom.fails = 0;
        let player = &mut self.kingdom[seat];
        player.plays += 1;
        player.spend(play.cost());
        player.cash -= price;
        match play {
            Play::Go(trip) => self.travel(seat, trip),
            Play::Unload(district, load) => self.unload(seat, *district, *load),
            Play::Trade(district, amount) => self.trade(seat, *district, *amount),
            Play::Peddle(district, amount) => self.peddle(seat, *district, *amount),
            Play::Loan => self.borrow(seat),
            Play::Repay => self.repay(seat, price),
            Play::Rat => self.take_rat_card(seat),
            Play::Bribe => self.bribe(seat, price),
            Play::Recruit(runners) => self.recruit(seat, *runners, price),
            Play::Secure(district) => self.secure(seat, *district, price),
            Play::Rise(district) => self.rise(seat, *district),
            Play::Extort => self.extort(seat),
            Play::Collect => self.collect(seat),
            Play::LayLow => self.lay_low(seat, cause),
            Play::Crown => self.crown(seat),
            Play::Consigliere(owner, newest) => self.cool(seat, owner, *newest),
        }
        if self.kingdom.phase == Phase::Play {
            self.end_play(seat, *play == Play::Rat);
        }
    }

    fn sell(&mut self, seat: &Seat, district: District, barrels: Barrels, cash: u64) {
        self.kingdom.districts[district] -= barrels;
        self.kingdom[seat].cash += cash;
        self.tell(Hustle::Sold { seat: seat.clone(), district, barrels, cash });
        if barrels.total() >= self.settings.greed_at {
            self.draw_heat(seat);
        }
    }

    fn unload(&mut self, seat: &Seat, district: District, load: Load) {
        let barrels = load.of(self.kingdom.districts[district]);
        self.sell(seat, district, barrels, barrels.worth(self.settings));
        self.did(seat, Kind::Sell, Deed { barrels, ..Deed::at(district) });
        if district.venue() == Venue::Society {
            let markers = self.kingdom[seat].fund(barrels.total(), self.settings);
            self.tell(Hustle::Kickback { seat: seat.clone(), markers });
        }
    }

    fn peddle(&mut self, seat: &Seat, district: District, amount: Amount) {
        let barrels = moonshine(amount).of(self.kingdom.districts[district]);
        self.sell(seat, district, barrels, u64::from(barrels.total()) * self.settings.peddle_price);
    }

    fn trade(&mut self, seat: &Seat, district: District, amount: Amount) {
        let supply = self.kingdom.spare_barrels(self.settings).rum;
        let swapped = amount.of(self.kingdom.districts[district].moonshine).min(supply);
        let network = self.kingdom[seat].mob == Mob::Knights && supply > swapped;
        let rum = swapped + u32::from(network);
        self.kingdom.districts[district].moonshine -= swapped;
        self.kingdom.districts[district].rum += rum;
        self.tell(Hustle::Traded { seat: seat.clone(), district, swapped, rum });
        self.did(seat, Kind::Trade, Deed { barrels: Barrels::of_moonshine(swapped), ..Deed::at(district) });
    }

    fn borrow(&mut self, seat: &Seat) {
        self.kingdom[seat].cash += self.settings.loan;
        self.kingdom[seat].marks += 1;
        self.tell(Hustle::Borrowed { seat: seat.clone(), cash: self.settings.loan });
    }

    fn repay(&mut self, seat: &Seat, price: u64) {
        self.kingdom[seat].marks -= 1;
        self.tell(Hustle::Repaid { seat: seat.clone(), price });
    }

    fn bribe(&mut self, seat: &Seat, price: u64) {
        self.kingdom[seat].reserves += 1;
        let (influence, nod) = (self.kingdom.influence(seat), self.kingdom.has_nod(self.settings, seat));
        self.tell(Hustle::Bribed { seat: seat.clone(), price, influence, nod });
    }

    fn recruit(&mut self, seat: &Seat, runners: u32, price: u64) {
        let Some(district) = self.kingdom[seat].safehouse else { return };
        self.kingdom[seat].runners[district] += runners;
        self.tell(Hustle::Recruited { seat: seat.clone(), district, runners, price });
        self.did(seat, Kind::Recruit, Deed { hired: runners, ..Deed::at(district) });
    }

    fn secure(&mut self, seat: &Seat, district: District, price: u64) {
        self.did(seat, Kind::Secure, Deed { barrels: self.kingdom.districts[district], ..Deed::at(district) });
        self.kingdom[seat].safehouse = Some(district);
        self.tell(Hustle::Secured { seat: seat.clone(), district, price });
    }

    fn rise(&mut self, seat: &Seat, district: District) {
        self.did(seat, Kind::Rise, Deed { was_empty: self.kingdom.is_empty(district), ..Deed::at(district) });
        self.kingdom[seat].boss = Some(district);
        self.tell(Hustle::Rose { seat: seat.clone(), district });
    }

    fn extort(&mut self, seat: &Seat) {
        let player = &mut self.kingdom[seat];
        let districts = player.turf().count();
        let boroughs = player.turf().map(District::borough).collect::<BTreeSet<_>>().len() as u32;
        let cash = districts as u64 * self.settings.extort_rate;
        player.cash += cash;
        player.extorted = true;
        self.tell(Hustle::Extorted { seat: seat.clone(), districts, cash });
        self.draw_heat(seat);
        self.did(seat, Kind::Extort, Deed { boroughs, ..Deed::default() });
    }

    fn collect(&mut self, seat: &Seat) {
        self.kingdom[seat].cash += self.settings.collect_rate;
        self.tell(Hustle::Collected { seat: seat.clone(), cash: self.settings.collect_rate });
    }

    fn lay_low(&mut self, seat: &Seat, cause: Cause) {
        let player = &mut self.kingdom[seat];
        let cash = u64::from(player.ledger) * self.settings.collect_rate;
        player.cash += cash;
        player.spend(player.ledger);
        player.queue.clear();
        self.kingdom.next_order.push(seat.clone());
        self.tell(Hustle::LaidLow { seat: seat.clone(), cash, cause });
    }
}
