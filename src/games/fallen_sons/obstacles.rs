//! What makes a dated order fail (manual, section 5). The week asks of the real city, and a receipt of what the sender knows.

use std::collections::{BTreeSet, VecDeque};

use super::map::Map;
use super::orders::{Deed, Task};
use super::state::{City, Gang};
use super::terms::{Commodity, Place, Post};
use crate::engine::{Seat, require};

pub const NO_COMMAND: &str = "You have no command: that takes an HQ or a forward base.";
const UNDER_COVER: &str = "You are infiltrating, and must extract first.";
const NOT_UNDER_COVER: &str = "You are not infiltrating.";

impl City {
    pub fn are_linked(&self, map: &Map, seat: &Seat, from: &Place, to: &Place) -> bool {
        map.linked(from, |territory| self.owns(seat, territory)).contains(to)
    }

    /// The territories that an order's journey enters, or why it cannot start (7).
    pub fn route<'t>(&self, map: &Map, task: &'t Task) -> Result<Vec<&'t Place>, String> {
        let gang = self.gang(&task.seat)?;
        let Some(place) = task.place.as_ref().filter(|place| !gang.stands_in(place)) else { return Ok(Vec::new()) };
        let start = gang.at.as_ref().ok_or("You are not on the map.")?;
        require!(!gang.infiltrating, "You are infiltrating {start}, and cannot travel to {place} until you extract.");
        let stops: Vec<&Place> = task.action.via.iter().skip_while(|stop| *stop == start).chain([place]).collect();
        for (from, to) in [start].into_iter().chain(stops.iter().copied()).zip(&stops) {
            require!(self.are_linked(map, &task.seat, from, to), "{}", self.no_way(map, &task.seat, from, to));
        }
        Ok(stops)
    }

    fn no_way(&self, map: &Map, seat: &Seat, from: &Place, to: &Place) -> String {
        let stops = self.way(map, seat, from, to).unwrap_or_default();
        let via: Vec<&str> = stops.iter().map(Place::as_str).collect();
        let hint = if via.is_empty() { String::new() } else { format!(" One way there is 'via {}'.", via.join(" ")) };
        format!("You cannot get from {from} to {to}: no border or chain of your territories joins them.{hint}")
    }

    /// The fewest `via` stops between two territories, keeping out of other seats' if that can be done.
    pub fn way(&self, map: &Map, seat: &Seat, from: &Place, to: &Place) -> Option<Vec<Place>> {
        let search = |may_stop: &dyn Fn(&Place) -> bool| {
            let (mut seen, mut queue) = (BTreeSet::from([from]), VecDeque::from([(from, Vec::new())]));
            while let Some((here, stops)) = queue.pop_front() {
                let linked = map.linked(here, |territory| self.owns(seat, territory));
                if here == to || linked.contains(to) {
                    return Some(stops);
                }
                let onward = linked.into_iter().filter(|next| self.territories.contains_key(next) && may_stop(next));
                for next in onward.filter(|next| seen.insert(next)) {
                    queue.push_back((next, [stops.as_slice(), std::slice::from_ref(next)].concat()));
                }
            }
            None
        };
        search(&|stop| self.rival_in(seat, stop).is_none()).or_else(|| search(&|_| true))
    }

    /// The "fails if" of an order whose character has arrived.
    pub fn obstacle(&self, map: &Map, task: &Task) -> Result<(), String> {
        let (seat, gang) = (&task.seat, self.gang(&task.seat)?);
        let foothold = |territory| {
            require!(self.has_foothold(seat, territory), "You neither own nor infiltrate {territory}.");
            Ok(())
        };
        let exposed = |intruder| {
            let is_there = self.exposed_to(intruder, seat).is_some_and(|at| Some(at) == task.place.as_ref());
            require!(is_there, "{intruder} is no longer exposed to you there.");
            Ok(())
        };
        match &task.action.deed {
            Deed::Draw { from, .. } => {
                require!(self.owns(seat, from), "{from} is not yours.");
                require!(gang.has_command(), "{NO_COMMAND}");
            }
            Deed::Trade { bought, .. } => {
                require!(gang.has_command(), "{NO_COMMAND}");
                require!(self.has_market(map, seat, *bought), "No territory next to yours has {bought} in stock.");
            }
            Deed::Consolidate { within, .. } | Deed::Scheme { within, .. } => foothold(within)?,
            Deed::Hq(territory) => {
                require!(gang.hq.is_none(), "You already have an HQ.");
                foothold(territory)?;
            }
            Deed::Flee { .. } => {
                require!(gang.hq.is_some(), "Your HQ is already gone.");
                require!(!gang.infiltrating, "{UNDER_COVER}");
            }
            Deed::Attack { target, from } => self.attack_obstacle(task, gang, target, from)?,
            Deed::Assault(rival) => {
                require!(gang.has_command(), "{NO_COMMAND}");
                require!(task.place.iter().all(|place| self.owns(seat, place)), "The territory is no longer yours.");
                require!(self.gang(rival)?.hq == task.place, "{rival}'s HQ is no longer there.");
            }
            Deed::Plot(territory) => {
                foothold(territory)?;
                require!(self.territory(territory)?.plot.open, "{territory} has no open plot.");
            }
            Deed::Sway { boss, .. } => {
                require!(self.owner(boss).is_none(), "{boss} is no longer neutral.");
                require!(self.territory(boss)?.favour.seat.is_none(), "The boss of {boss} already owes a favour.");
            }
            Deed::Flush { intruder, .. } => exposed(intruder)?,
            Deed::Capture(intruder) => {
                exposed(intruder)?;
                require!(gang.hq.is_some(), "You have no HQ to hold a captive in.");
            }
            Deed::Infiltrate(territory) => {
                require!(!self.owns(seat, territory), "{territory} is your own territory.");
                require!(!gang.infiltrating, "You are already infiltrating.");
            }
            Deed::Base { .. } => {
                require!(gang.infiltrating, "{NOT_UNDER_COVER}");
                require!(gang.base.at.is_none(), "You already have a forward base.");
            }
            Deed::Mischief(_) => require!(gang.infiltrating, "{NOT_UNDER_COVER}"),
            Deed::Extract { to, .. } => {
                require!(gang.infiltrating, "{NOT_UNDER_COVER}");
                gang.at.iter().try_for_each(|at| map.check_border(to, at))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn attack_obstacle(&self, task: &Task, gang: &Gang, target: &Place, from: &Post) -> Result<(), String> {
        require!(gang.has_command(), "{NO_COMMAND}");
        match from {
            Post::Garrison(source) => require!(self.owns(&task.seat, source), "{source} is not yours to attack from."),
            _ => require!(gang.base.at == task.place, "Your forward base has closed."),
        }
        require!(!self.owns(&task.seat, target), "{target} is already yours.");
        require!(!gang.infiltrating || *from == Post::Base, "{UNDER_COVER}");
        Ok(())
    }

    fn has_market(&self, map: &Map, seat: &Seat, bought: Commodity) -> bool {
        let mut stocked = self.territories.iter().filter(|(_, it)| it.commodity == bought && it.stock > 0);
        stocked.any(|(market, _)| map.neighbours(market).any(|neighbour| self.has_foothold(seat, neighbour)))
    }
}
