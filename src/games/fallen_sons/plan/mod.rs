//! Judges a seat's orders on receipt (6). It is given only the city as that seat knows it, so it cannot leak.

mod forecast;
mod receipt;

pub use forecast::Forecast;
pub use receipt::review;

use super::obstacles::NO_COMMAND;
use super::orders::{Action, Deed, Task, Timing};
use super::settings::Settings;
use super::state::{City, Gang, Phase};
use super::terms::{Mischief, Place, Post};
use crate::engine::{Seat, require};

/// A seat's accepted orders so far.
pub struct Plan<'a> {
    pub settings: &'a Settings,
    pub known: &'a City,
    pub seat: &'a Seat,
    pub gang: &'a Gang,
    pub tasks: Vec<Task>,
}

impl<'a> Plan<'a> {
    /// Fails for a seat that can give no orders now.
    pub fn new(settings: &'a Settings, known: &'a City, seat: &'a Seat) -> Result<Self, String> {
        let gang = known.gang(seat)?;
        require!(!gang.resigned, "You have left the game.");
        if let Some(captor) = &gang.captor {
            return Err(format!("You are {captor}'s captive, and can give no orders until turn {}.", gang.free_turn));
        }
        require!(
            known.phase == Phase::Orders,
            "Orders for turn {} are closed, and the GM is ruling on them. Wait for your next sheet.",
            known.turn
        );
        Ok(Self { settings, known, seat, gang, tasks: Vec::new() })
    }

    pub fn points_left(&self) -> u64 {
        self.gang.actions.saturating_sub(self.tasks.iter().map(|task| task.cost).sum())
    }

    pub fn last_day(&self) -> Option<u64> {
        self.tasks.iter().rev().find_map(|task| match task.timing {
            Timing::Day(day) => Some(day),
            _ => None,
        })
    }

    /// The task that this line would be, if it came next. The engine gives it its label and line.
    pub fn judge(&self, action: &Action) -> Result<Task, String> {
        let Action { deed, via, .. } = action;
        require!(deed.rival() != Some(self.seat), "That is your own seat. Name another player.");
        self.permits(deed)?;
        let timing = deed.undated().unwrap_or(Timing::Day(action.day.or(self.last_day()).unwrap_or(1)));
        let repeats = timing == Timing::Standing && self.has(|earlier| earlier == deed);
        require!(!repeats, "You have already ordered '{deed}', and it lasts all week.");
        let place = self.place(deed)?.map(|place| self.settings.map.territory_of(place).clone());
        for (index, stop) in via.iter().enumerate() {
            let is_new = !via.iter().skip(index + 1).chain(&place).any(|later| later == stop);
            require!(
                is_new,
                "{stop} comes twice in the route. After 'via', list only the stops on the way, once each."
            );
        }
        let (cost, left, most) = (self.cost(deed), self.points_left(), self.settings.max_orders);
        require!(cost <= left, "It costs {cost} AP, and you have {left} of your {} left.", self.gang.actions);
        require!((self.tasks.len() as u64) < most, "A turn takes at most {most} orders.");
        let (seat, action) = (self.seat.clone(), action.clone());
        Ok(Task { seat, label: String::new(), line: String::new(), action, timing, place, cost })
    }

    fn has(&self, test: impl Fn(&Deed) -> bool) -> bool {
        self.tasks.iter().any(|task| test(&task.action.deed))
    }

    /// The "refused if" of each order.
    fn permits(&self, deed: &Deed) -> Result<(), String> {
        let Self { known, seat, gang, .. } = self;
        match deed {
            Deed::Send { from, to, .. } => self.permits_sending(from, to)?,
            Deed::Release(captive) => {
                require!(known.gang(captive)?.captor.as_ref() == Some(seat), "{captive} is not your captive.");
            }
            Deed::Defend(place) | Deed::Counterspy(place) => self.own(place)?,
            Deed::DefendHq => require!(gang.hq.is_some(), "You have no HQ."),
            Deed::Ambush(intruder) => drop(self.exposed(intruder)?),
            Deed::Flee { to, drama } => {
                let hq = gang.hq.as_ref().ok_or("You have no HQ to flee from.")?;
                self.settings.map.check_border(to, hq)?;
                require!(!gang.infiltrating, "You cannot flee while you are infiltrating.");
                require!(!self.has(|earlier| matches!(earlier, Deed::Flee { .. })), "You can flee only once a turn.");
                require!(!drama || gang.drama > 0, "You have no drama point left. Flee without one.");
            }
            Deed::Attack { target, from: Post::Base } => {
                let base = self.base()?;
                let in_reach = target == base || self.settings.map.neighbours(base).any(|next| next == target);
                require!(in_reach, "Your base can attack only {base} and the territories next to it.");
            }
            Deed::Sway { boss, .. } => {
                if let Some(owner) = known.owner(boss) {
                    return Err(format!("{boss} is {owner}'s. Only a neutral territory has a boss to bargain with."));
                }
            }
            Deed::Flush { intruder, to } => self.settings.map.check_border(to, self.exposed(intruder)?)?,
            Deed::Capture(_) => require!(gang.hq.is_some(), "You have no HQ to hold a captive in."),
            Deed::Base { .. } | Deed::Mischief(_) | Deed::Extract { .. } => {
                let will_be = self.has(|earlier| matches!(earlier, Deed::Infiltrate(_) | Deed::Flee { .. }));
                require!(gang.infiltrating || will_be, "Only an infiltrator can do that. Order 'infiltrate' first.");
                if let (Deed::Base { .. }, Some(base)) = (deed, &gang.base.at) {
                    return Err(format!("You already have a forward base, in {base}."));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn permits_sending(&self, from: &Post, to: &Place) -> Result<(), String> {
        require!(self.gang.has_command(), "{NO_COMMAND}");
        self.own(to)?;
        if let Post::Garrison(from) = from {
            self.own(from)?;
            require!(from != to, "Name two different places.");
            let are_linked = self.known.are_linked(&self.settings.map, self.seat, from, to);
            require!(are_linked, "No border or chain of your territories joins {from} to {to}.");
        }
        Ok(())
    }

    fn own(&self, place: &Place) -> Result<(), String> {
        require!(self.known.owns(self.seat, place), "{place} is not yours as the turn opens.");
        Ok(())
    }

    fn base(&self) -> Result<&'a Place, String> {
        self.gang
            .base
            .at
            .as_ref()
            .ok_or("You have no forward base. One can attack from the turn after it opens.".into())
    }

    fn exposed(&self, intruder: &Seat) -> Result<&'a Place, String> {
        let at = self.known.exposed_to(intruder, self.seat);
        at.ok_or_else(|| format!("{intruder} is not exposed to you. Your sheet names any intruder who is."))
    }

    /// Where an order takes the character.
    pub fn place<'d>(&'d self, deed: &'d Deed) -> Result<Option<&'d Place>, String> {
        Ok(Some(match deed {
            Deed::Move(place) | Deed::Hq(place) | Deed::Plot(place) | Deed::Spy(place) | Deed::Infiltrate(place) => {
                place
            }
            Deed::Consolidate { within, .. } | Deed::Scheme { within, .. } => within,
            Deed::Draw { from, .. } | Deed::Attack { from: Post::Garrison(from), .. } => from,
            Deed::Assist { at, .. } => at,
            Deed::Sway { boss, .. } => boss,
            Deed::Attack { .. } => self.base()?,
            Deed::Flush { intruder, .. } | Deed::Capture(intruder) => self.exposed(intruder)?,
            Deed::Assault(rival) => {
                let hq = self.known.gang(rival)?.hq.as_ref().filter(|hq| self.known.owns(self.seat, hq));
                hq.ok_or_else(|| format!("{rival} has no HQ in a territory that is yours as the turn opens."))?
            }
            _ => return Ok(None),
        }))
    }

    fn cost(&self, deed: &Deed) -> u64 {
        let costs = &self.settings.costs;
        match deed {
            Deed::Send { .. } => costs.send,
            Deed::Release(_) => costs.release,
            Deed::Defend(_) | Deed::DefendHq => costs.defend,
            Deed::Counterspy(_) => costs.counterspy,
            Deed::Ambush(_) => costs.ambush,
            Deed::Resist => costs.resist,
            Deed::Move(_) => costs.r#move,
            Deed::Draw { .. } => costs.draw,
            Deed::Trade { .. } => costs.trade,
            Deed::Recruit => costs.recruit,
            Deed::Consolidate { .. } => costs.consolidate,
            Deed::Hq(_) => costs.hq,
            Deed::Flee { to, .. } if self.known.owns(self.seat, to) => costs.flee,
            Deed::Flee { .. } => costs.flee_abroad,
            Deed::Attack { .. } => costs.attack,
            Deed::Assault(_) => costs.assault,
            Deed::Assist { .. } => costs.assist,
            Deed::Plot(_) => costs.plot,
            Deed::Scheme { .. } => costs.scheme,
            Deed::Sway { .. } | Deed::Bargain { .. } => costs.bargain,
            Deed::Spy(_) => costs.spy,
            Deed::Flush { .. } => costs.flush,
            Deed::Capture(_) => costs.capture,
            Deed::Infiltrate(_) => costs.infiltrate,
            Deed::Base { .. } => costs.base,
            Deed::Mischief(Mischief::Sow) => costs.sow,
            Deed::Mischief(Mischief::Sabotage) => costs.sabotage,
            Deed::Mischief(Mischief::Spoil) => costs.spoil,
            Deed::Mischief(Mischief::Convert) => costs.convert,
            Deed::Mischief(Mischief::Raid) => costs.raid,
            Deed::Mischief(Mischief::Steal) => costs.steal,
            Deed::Extract { .. } => costs.extract,
        }
    }
}
