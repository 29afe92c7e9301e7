//! The end of a step, and how the game runs on until somebody must be asked (5).

use super::events::{Cause, Event, Hustle, Morning};
use super::orders::Order;
use super::picks;
use super::plays::{Action, FightOrder, Play};
use super::settings::Settings;
use super::standoff::Stand;
use super::state::{Kingdom, Phase, Queued};
use crate::engine::{Dice, Log, Numbered, Orders, Seat};

/// A step being resolved. Each mechanic's file adds its part.
pub struct Run<'a> {
    pub settings: &'a Settings,
    pub kingdom: &'a mut Kingdom,
    pub dice: &'a mut Dice,
    pub log: &'a mut Log<Event>,
}

/// What came of one choice.
#[derive(PartialEq)]
pub enum Flow {
    Settled,
    /// A new step opens.
    Ask,
}

/// One seat's orders in this step, as written.
pub fn sent<'a>(orders: &'a Orders<Order>, seat: &Seat) -> impl DoubleEndedIterator<Item = &'a Order> + use<'a> {
    orders.get(seat).into_iter().flatten().map(|numbered| &numbered.order)
}

impl Run<'_> {
    pub fn tell(&mut self, event: impl Into<Event>) {
        self.log.public(event.into());
    }

    /// 5.1.
    pub fn end_step(&mut self, orders: &Orders<Order>) {
        for seat in self.kingdom.order.clone() {
            let written = orders.get(&seat).map_or(&[][..], Vec::as_slice);
            self.apply_free_orders(&seat, written);
            self.requeue(&seat, written);
        }
        let phase = self.kingdom.phase;
        match phase {
            Phase::Shadows => self.shadows(orders),
            Phase::Claim => self.hear_pleas(orders),
            Phase::Verdict => self.hear_rulings(orders),
            _ => {}
        }
        let mut stands = orders.keys().flat_map(|seat| sent(orders, seat)).filter_map(|order| match order {
            Order::Stand(stand) => Some(*stand),
            _ => None,
        });
        self.run_on(matches!(phase, Phase::Play | Phase::Standoff | Phase::Pinned), stands.next_back());
    }

    fn requeue(&mut self, seat: &Seat, written: &[Numbered<Order>]) {
        let queued = |Numbered { line, order, .. }: &Numbered<Order>| {
            Some(Queued { line: line.clone(), action: order.action()?.clone() })
        };
        let sent: Vec<Queued> = written.iter().filter_map(queued).collect();
        let player = &mut self.kingdom[seat];
        if sent.iter().any(|queued| !queued.action.is_fight_order()) {
            player.queue = sent;
        } else if !sent.is_empty() {
            player.drop_leading_fight_orders();
            player.queue.splice(..0, sent);
        }
    }

    /// 5.3. Only the first choice can be the one that the step `asked` for, or that `stand` answers.
    fn run_on(&mut self, mut asked: bool, mut stand: Option<Stand>) {
        while let Some(seat) = self.kingdom.chooser().cloned() {
            let silent = std::mem::take(&mut asked) || self.kingdom[&seat].resigned;
            let flow = match self.kingdom.phase {
                Phase::Standoff => self.standoff(&seat, stand.take(), silent),
                Phase::Pinned => self.pinned(&seat, silent),
                _ => self.turn(&seat, silent),
            };
            if flow == Flow::Ask {
                return;
            }
        }
    }

    fn turn(&mut self, seat: &Seat, silent: bool) -> Flow {
        if let Some(hearing) = self.hearing() {
            self.kingdom.phase = hearing;
            return Flow::Ask;
        }
        let player = &mut self.kingdom[seat];
        player.drop_leading_fight_orders();
        let cause = match player.queue.first().cloned() {
            _ if player.ledger == 0 => Cause::Spent,
            Some(Queued { line, action: Action::Play(play) }) => {
                player.queue.remove(0);
                match self.kingdom.vet_play(self.settings, seat, &play) {
                    Ok(()) => return self.take_turn(seat, &play, Cause::Order),
                    Err(why) if self.fail(seat, &line, &why) == Flow::Ask => return Flow::Ask,
                    Err(_) => Cause::Failures,
                }
            }
            _ if silent => Cause::Silence,
            _ => return Flow::Ask,
        };
        self.take_turn(seat, &Play::LayLow, cause)
    }

    fn take_turn(&mut self, seat: &Seat, play: &Play, cause: Cause) -> Flow {
        self.make_play(seat, play, cause);
        self.pass_turn_unless_fighting(seat);
        Flow::Settled
    }

    fn pinned(&mut self, seat: &Seat, silent: bool) -> Flow {
        let standing = self.kingdom.standing_fight_order();
        let player = &mut self.kingdom[seat];
        let (order, cause) = match (player.queue.first().cloned(), standing) {
            _ if player.ledger == 0 => (FightOrder::FallBack, Cause::Spent),
            (Some(Queued { line, action: Action::Fight(order) }), _) => {
                player.queue.remove(0);
                match self.kingdom.vet_fight_order(seat, order) {
                    Ok(()) => (order, Cause::Order),
                    Err(why) if self.fail(seat, &line, &why) == Flow::Ask => return Flow::Ask,
                    Err(_) => (FightOrder::FallBack, Cause::Failures),
                }
            }
            (_, Some(order)) => (order, Cause::Order),
            _ if silent => (FightOrder::FallBack, Cause::Silence),
            _ => return Flow::Ask,
        };
        self.fight_on(order, cause);
        self.pass_turn_unless_fighting(seat);
        Flow::Settled
    }

    /// 5.4. It is `Settled` when the default must now be taken.
    fn fail(&mut self, seat: &Seat, line: &str, why: &str) -> Flow {
        let dropped = self.kingdom[seat].queue.drain(..).map(|queued| queued.line).collect();
        self.log
            .private(seat, Hustle::Failed { seat: seat.clone(), line: line.into(), why: why.into(), dropped }.into());
        self.kingdom.fails += 1;
        if self.kingdom.fails < self.settings.max_fails { Flow::Ask } else { Flow::Settled }
    }

    /// 5.5 (a) to (c).
    pub fn end_play(&mut self, seat: &Seat, ratted: bool) {
        if ratted || self.kingdom.heat.len() >= self.settings.heat_limit as usize {
            self.raid(ratted.then_some(seat));
        }
        self.complete_jobs(seat);
        self.kingdom[seat].drop_leading_fight_orders();
    }

    /// 5.5 (d).
    pub fn pass_turn_unless_fighting(&mut self, seat: &Seat) {
        if self.kingdom.phase == Phase::Play {
            let after = self.kingdom.order.iter().position(|other| other == seat).map_or(0, |place| place + 1);
            self.give_turn(after);
        }
    }

    /// To the first seat still in the Hustle, going round from this place in the order.
    pub fn give_turn(&mut self, place: usize) {
        self.kingdom.phase = Phase::Play;
        self.kingdom.turn = self.kingdom.hustling_from(place).cloned();
        if self.kingdom.turn.is_none() {
            self.sunset();
        }
    }

    /// 5.6.
    fn sunset(&mut self) {
        self.kingdom.order = std::mem::take(&mut self.kingdom.next_order);
        for player in self.kingdom.seats.values_mut() {
            player.queue.clear();
            player.offers.clear();
            (player.plays, player.extorted) = (0, false);
        }
        let day = self.kingdom.day;
        if day >= self.settings.last_day {
            return self.end_on_respect();
        }
        self.tell(Morning::Sunset { day, order: self.kingdom.order.clone() });
        self.kingdom.day += 1;
        self.kingdom.pool = picks::pool(self.kingdom.seats.len(), self.dice);
        self.kingdom.phase = Phase::Shadows;
    }
}

impl Kingdom {
    /// The one seat whose choice the game needs, if it is in a turn or a fight.
    pub fn chooser(&self) -> Option<&Seat> {
        match self.phase {
            Phase::Play | Phase::Pinned => self.turn.as_ref(),
            Phase::Standoff => self.fight.as_ref().map(|fight| &fight.occupier),
            _ => None,
        }
    }

    pub fn hustling_from(&self, place: usize) -> Option<&Seat> {
        self.order.iter().cycle().skip(place).take(self.order.len()).find(|seat| !self.has_laid_low(seat))
    }
}
