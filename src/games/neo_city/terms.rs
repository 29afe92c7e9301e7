//! What each order costs, rolls and brings (5.1 to 5.14), as things stood when the turn opened.
//!
//! Receipts, sheets, bots and resolution all take their figures from here.

use super::map::District;
use super::orders::Order;
use super::position::Position;
use super::purse::Purse;
use super::rolls::{Chance, Modifiers, Source};
use super::roster::{Asset, Bonuses, Kind, Specialist};
use super::state::Gang;
use crate::engine::Seat;

#[derive(Clone, Default)]
pub struct Terms {
    pub cost: Purse,
    /// Paid at once, so that later lines can spend it.
    pub payout: Purse,
    /// None unless it rolls against the target number.
    pub roll: Option<Modifiers>,
    /// The seat that it is aimed at.
    pub victim: Option<Seat>,
    /// Taken from the victim on success.
    pub loot: Purse,
    /// On success, or in any case for a claim or a war. Like the others, it allows for a police alert.
    pub notoriety: i64,
    pub victim_notoriety: i64,
    pub failure_notoriety: i64,
    pub failure_loss: Purse,
}

impl Position<'_> {
    pub fn terms(&self, order: &Order) -> Terms {
        let (settings, none) = (self.settings, Terms::default());
        match order {
            Order::Influence(_) => Terms { roll: self.roll(&settings.influence.roll), ..none },
            Order::Claim(district) => self.claim(district),
            Order::Launder => {
                let specials: i64 = self.specials().map(|(_, special)| special.launder).sum();
                let funds = settings.launder.gain + settings.launder.more.total(self.gang) + specials;
                Terms { payout: Purse::funds(funds), ..none }
            }
            Order::HireThugs => {
                let specials: i64 = self.specials().map(|(_, special)| special.hire_thugs).sum();
                let thugs = settings.hire_thugs.gain + settings.hire_thugs.more.total(self.gang) + specials;
                Terms { payout: Purse::thugs(thugs), ..none }
            }
            Order::Hire(specialist) => self.hire(*specialist),
            Order::Assassinate(seat, _) if seat == self.seat => {
                Terms { notoriety: settings.less_police(self.gang, settings.assassinate.own_notoriety), ..none }
            }
            Order::Assassinate(seat, specialist) => self.assassination(seat, *specialist),
            Order::Bribe => self.bribe(),
            Order::TipOff(seat) => self.tip_off(seat),
            Order::Expand => self.expansion(),
            Order::Raid(district) => self.raid(district),
            Order::Bomb(district) => self.bombing(district),
            Order::War(district, thugs) => Terms {
                cost: Purse { funds: thugs * settings.war.funds_per_thug, thugs: *thugs },
                victim: self.city.turf(district).owner.clone(),
                notoriety: settings.war_notoriety(self.gang),
                ..none
            },
            Order::Deal(seat) => Terms { victim: Some(seat.clone()), ..none },
            Order::BreakDeal => Terms { victim: self.gang.deal.clone(), ..none },
        }
    }

    pub fn chance(&self, terms: &Terms) -> Chance {
        terms.roll.as_ref().map_or(Chance::SURE, |modifiers| self.settings.chance(modifiers))
    }

    fn roll(&self, bonuses: &Bonuses) -> Option<Modifiers> {
        Some(Modifiers::of(bonuses, self.gang))
    }

    /// Terms aimed at a seat, which gains Notoriety if they succeed.
    fn against(&self, victim: Option<&Seat>, notoriety: i64) -> Terms {
        let gang = victim.and_then(|victim| self.city.seats.get(victim));
        let victim_notoriety = gang.map_or(0, |gang| self.settings.gain(gang, notoriety));
        Terms { victim: victim.cloned(), victim_notoriety, ..Terms::default() }
    }

    fn claim(&self, district: &District) -> Terms {
        let claim = &self.settings.claim;
        let influenced = self.city.turf(district).influence.contains(self.seat);
        Terms {
            cost: district.yields * if influenced { claim.cost_with_influence } else { claim.cost },
            notoriety: self.settings.gain(self.gang, claim.notoriety),
            ..Terms::default()
        }
    }

    fn hire(&self, specialist: Specialist) -> Terms {
        let (settings, hire) = (self.settings, &self.settings.hire);
        let factor = if specialist.kind() == Kind::Police { settings.graft_factor(self.gang) } else { 1 };
        let price = (hire.cost + hire.cost_per_level * settings.level(specialist)) * factor;
        let mut roll = Modifiers::of(&hire.roll, self.gang).with(Source::Rumours, -settings.rumours(self.gang));
        for (district, special) in self.specials() {
            if let Some(bonus) = special.hire.get(&specialist) {
                roll = roll.with(Source::Special(district.name.clone()), *bonus);
            }
        }
        Terms {
            cost: Purse::funds((price - hire.discount.total(self.gang)).max(0)),
            roll: Some(roll),
            ..Terms::default()
        }
    }

    fn assassination(&self, victim: &Seat, specialist: Specialist) -> Terms {
        let (settings, assassinate) = (self.settings, &self.settings.assassinate);
        Terms {
            cost: assassinate.cost_per_level * settings.level(specialist),
            roll: self.roll(&assassinate.roll),
            notoriety: settings.less_police(self.gang, assassinate.notoriety),
            failure_notoriety: settings.less_counsel(self.gang, assassinate.failure_notoriety),
            ..self.against(Some(victim), assassinate.victim_notoriety)
        }
    }

    fn bribe(&self) -> Terms {
        let (settings, bribe) = (self.settings, &self.settings.bribe);
        Terms {
            cost: Purse::funds(self.gang.notoriety * bribe.cost_per_notoriety * settings.graft_factor(self.gang)),
            roll: self.roll(&bribe.roll),
            notoriety: -(bribe.relief + bribe.more_relief.total(self.gang)),
            failure_notoriety: settings.less_counsel(self.gang, bribe.failure_notoriety),
            ..Terms::default()
        }
    }

    fn tip_off(&self, victim: &Seat) -> Terms {
        let tip_off = &self.settings.tip_off;
        Terms {
            cost: tip_off.cost,
            roll: self.roll(&tip_off.roll),
            failure_notoriety: self.settings.less_counsel(self.gang, tip_off.failure_notoriety),
            ..self.against(Some(victim), tip_off.victim_notoriety + tip_off.more_victim_notoriety.total(self.gang))
        }
    }

    fn expansion(&self) -> Terms {
        let expand = &self.settings.expand;
        let unless = |spared: &[Asset], loss| if spared.iter().any(|asset| self.gang.has(*asset)) { 0 } else { loss };
        Terms {
            cost: expand.cost,
            roll: self.roll(&expand.roll),
            notoriety: self.settings.gain(self.gang, expand.notoriety),
            failure_loss: Purse {
                funds: unless(&expand.spares_funds, expand.failure_loss.funds),
                thugs: unless(&expand.spares_thugs, expand.failure_loss.thugs),
            },
            ..Terms::default()
        }
    }

    fn raid(&self, district: &District) -> Terms {
        let (raid, owner) = (&self.settings.raid, self.city.owner(district));
        let guards = owner.into_iter().flat_map(|(_, gang)| raid.guards.held_by(gang));
        let own = Modifiers::of(&raid.roll, self.gang);
        Terms {
            cost: Purse::thugs(district.yields.funds * raid.cost),
            roll: Some(guards.fold(own, |roll, (asset, amount)| roll.with(Source::Guard(asset), -amount))),
            victim: owner.map(|(seat, _)| seat.clone()),
            loot: Purse::funds(district.yields.funds * raid.loot),
            notoriety: self.settings.gain(self.gang, raid.notoriety),
            ..Terms::default()
        }
    }

    fn bombing(&self, district: &District) -> Terms {
        let bomb = &self.settings.bomb;
        Terms {
            cost: bomb.cost,
            roll: self.roll(&bomb.roll),
            notoriety: self.settings.gain(self.gang, bomb.notoriety),
            ..self.against(self.city.turf(district).owner.as_ref(), bomb.victim_notoriety)
        }
    }

    /// By how much its bonus would lead in a war, with no Thugs on either side.
    pub fn war_lead(&self, district: &District, defender: &Gang) -> i64 {
        self.settings.attack(self.gang, 0).total() - self.settings.defence(defender, district).total()
    }
}
