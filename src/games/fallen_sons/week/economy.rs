//! Gains, drawing, trade, recruits and forts (6).

use super::Week;
use crate::engine::Seat;
use crate::games::fallen_sons::orders::Task;
use crate::games::fallen_sons::settings::{Lot, Settings};
use crate::games::fallen_sons::state::City;
use crate::games::fallen_sons::terms::{Commodity, Place, Prize, henchmen, take};

pub struct Gain {
    pub amount: u64,
    /// To follow "You gained".
    pub words: String,
}

impl City {
    /// Trades as many whole lots as it can, with so many henchmen `away` in crews. Says what was paid and got.
    pub fn trade(
        &mut self,
        settings: &Settings,
        seat: &Seat,
        amount: u64,
        [sold, bought]: [Commodity; 2],
        away: u64,
    ) -> Result<Lot, String> {
        let ([pay, get], room) = (settings.lot(sold, bought)?, self.room(settings, seat, away)?);
        let gang = self.gang_mut(seat)?;
        let (store, cap_lost) = match sold {
            Commodity::Supplies => (&mut gang.supplies, pay * settings.cap_ratio),
            _ => (&mut gang.power, 0),
        };
        let fit = if bought == Commodity::Henchmen { room / (get + cap_lost) } else { u64::MAX };
        let lots = fit.min(amount.min(*store) / pay);
        *store -= lots * pay;
        match bought {
            Commodity::Supplies => gang.supplies += lots * get,
            Commodity::Power => gang.power += lots * get,
            Commodity::Henchmen => drop(self.enlist(seat, lots * get)?),
        }
        Ok([lots * pay, lots * get])
    }
}

impl Week<'_> {
    pub(super) fn gain(&mut self, seat: &Seat, prize: Prize, amount: u64) -> Result<Gain, String> {
        let gang = self.city.gang_mut(seat)?;
        match prize {
            Prize::Supplies => gang.supplies += amount,
            Prize::Power => gang.power += amount,
            Prize::Drama => gang.drama += amount,
            Prize::Renown => gang.renown += amount,
            Prize::Actions => self.add_actions(seat, amount.cast_signed()),
            Prize::Henchmen => {
                let joined = amount.min(self.city.room(self.settings, seat, self.away(seat))?);
                let post = self.city.enlist(seat, joined)?;
                let cut = if joined < amount { ", as your supplies support no more" } else { "" };
                return Ok(Gain { amount: joined, words: format!("{} in {}{cut}", henchmen(joined), post.in_words()) });
            }
        }
        Ok(Gain { amount, words: prize.count(amount) })
    }

    /// A gain that counts toward the haul of an infiltrator (manual, section 9).
    pub(super) fn plunder(&mut self, seat: &Seat, prize: Prize, amount: u64) -> Result<Gain, String> {
        let gang = self.city.gang_mut(seat)?;
        match prize {
            Prize::Supplies if gang.infiltrating => gang.haul.supplies += amount,
            Prize::Power if gang.infiltrating => gang.haul.power += amount,
            _ => {}
        }
        self.gain(seat, prize, amount)
    }

    /// Takes supplies or power out of a seat's stores, and says how much was there to take. Neutrals have none.
    pub(super) fn deprive(&mut self, seat: Option<&Seat>, prize: Prize, wanted: u64) -> u64 {
        match (seat.and_then(|seat| self.city.seats.get_mut(seat)), prize) {
            (Some(gang), Prize::Supplies) => take(&mut gang.supplies, wanted),
            (Some(gang), Prize::Power) => take(&mut gang.power, wanted),
            _ => 0,
        }
    }

    /// Moves supplies or power from one seat's stores to another's, and says what moved.
    pub(super) fn seize(&mut self, by: &Seat, from: &Seat, prize: Prize, wanted: u64) -> Result<String, String> {
        let taken = self.deprive(Some(from), prize, wanted);
        Ok(self.gain(by, prize, taken)?.words)
    }

    pub(super) fn draw(&mut self, task: &Task, from: &Place, by_henchmen: bool) -> Result<(), String> {
        let territory = self.city.territory(from)?;
        let (prize, stock) = (Prize::from(territory.commodity), territory.stock);
        let (wanted, how) = match by_henchmen {
            true => (territory.garrison.henchmen / self.settings.draw_divisor, "Your garrison could carry"),
            false => (self.roll(task.label.clone(), self.settings.draw_die), "You rolled"),
        };
        let gain = self.gain(&task.seat, prize, wanted.min(stock))?;
        let left = stock - gain.amount;
        self.city.territory_mut(from)?.stock = left;
        let text = format!("{how} {wanted}. You gained {}. The stock is down to {left}.", gain.words);
        self.done(task, text, &format!("drew {}", prize.count(gain.amount)))
    }

    pub(super) fn trade(&mut self, task: &Task, amount: u64, sold: Commodity, bought: Commodity) -> Result<(), String> {
        let (seat, away) = (&task.seat, self.away(&task.seat));
        let [paid, got] = self.city.trade(self.settings, seat, amount, [sold, bought], away)?;
        let deal = format!("traded {} for {}", Prize::from(sold).count(paid), Prize::from(bought).count(got));
        let text = match (got, bought) {
            (0, Commodity::Henchmen) => "You could not pay for a lot, or your supplies would not support it.".into(),
            (0, _) => "You could not pay for a lot.".into(),
            _ => format!("You {deal}."),
        };
        self.done(task, text, &deal)
    }

    pub(super) fn recruit(&mut self, task: &Task) -> Result<(), String> {
        let gain = self.gain(&task.seat, Prize::Henchmen, self.settings.recruits)?;
        self.done(task, format!("You gained {}.", gain.words), &format!("recruited {}", henchmen(gain.amount)))
    }

    pub(super) fn consolidate(&mut self, task: &Task, power: u64, within: &Place) -> Result<(), String> {
        let fort = self.city.territory(within)?.fort;
        let built =
            self.deprive(Some(&task.seat), Prize::Power, power.min(self.settings.fort_max.saturating_sub(fort)));
        self.city.territory_mut(within)?.fort += built;
        let text = format!("You built {built} power into the fort, which now stands at {}.", fort + built);
        self.done(task, text, &format!("added {built} to the fort"))
    }
}
