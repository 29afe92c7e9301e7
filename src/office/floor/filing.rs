//! How open orders go on file: what each displaces, its place in the order of arrival, and what follows from it.

use std::collections::BTreeMap;

use super::news;
use crate::engine::grammar::Manner;
use crate::engine::{Filed, Seat, Table, Verdict};
use crate::office::Sitting;
use crate::office::orders::{Effect, Weighed};
use crate::office::record::{Remark, Said};
use crate::office::request::Origin;

/// The orders on file that outlast later ones. Open orders displace only open ones, and the rest only each other.
pub fn outlasting(table: &dyn Table, earlier: &[String], later: &[String], add: bool) -> Vec<String> {
    if !table.has_open_orders() {
        return if add { earlier.to_vec() } else { table.outlasting(earlier, later) };
    }
    let sealed: Vec<String> = later.iter().filter(|line| !table.is_open_order(line)).cloned().collect();
    let kept = if add || sealed.is_empty() { earlier.to_vec() } else { table.outlasting(earlier, &sealed) };
    let stays = |line: &&String| match table.is_open_order(line) {
        true => !is_superseded(table, line, later),
        false => kept.contains(line),
    };
    earlier.iter().filter(stays).cloned().collect()
}

pub fn is_superseded(table: &dyn Table, line: &str, later: &[String]) -> bool {
    table.has_open_orders() && later.iter().any(|later| table.supersedes(later, line))
}

/// Of "unvote" and then "vote bob" in one message, only the last stands.
pub fn drop_second_thoughts(table: &dyn Table, lines: &mut Vec<(String, Verdict)>) {
    let all: Vec<String> = lines.iter().map(|(line, _)| line.clone()).collect();
    let mut later = 1..;
    lines.retain(|(line, _)| !is_superseded(table, line, &all[later.next().unwrap_or(all.len())..]));
}

/// Gives each new order the next arrival. One that stays keeps its own, as does an open one that is only repeated.
pub fn stamp(sitting: &Sitting, table: &dyn Table, orders: &mut [Filed], earlier: &[Filed], sent: &[String]) {
    let mut arrivals = sitting.game.turn.last_arrival() + 1..;
    for order in orders.iter_mut().filter(|_| table.heeds_arrival()) {
        let stays = !sent.contains(&order.line) || table.is_open_order(&order.line);
        let own = earlier.iter().find(|old| stays && old.line == order.line).map(|old| old.arrival);
        order.arrival = own.or_else(|| arrivals.next()).unwrap_or(0);
    }
}

/// Takes note of any change to the orders on file, whoever made it.
pub fn notice(sitting: &mut Sitting) {
    let Some(table) = sitting.live_table().ok().filter(|table| table.heeds_arrival()).cloned() else { return };
    let turn = &mut sitting.game.turn;
    let last = turn.last_arrival();
    turn.floor.closing_order = (last > 0 && table.closes(&turn.filing())).then_some(last);
    let open = |lines: Vec<String>| lines.into_iter().filter(|line| table.is_open_order(line)).collect::<Vec<_>>();
    let now = turn.slips.iter().map(|(seat, slip)| (seat.clone(), open(slip.lines())));
    let now: BTreeMap<Seat, Vec<String>> = now.filter(|(_, lines)| !lines.is_empty()).collect();
    let before = std::mem::replace(&mut turn.floor.standing, now.clone());
    let changed = now.iter().filter(|(seat, lines)| before.get(seat) != Some(lines)).map(|(seat, _)| seat);
    for seat in changed.chain(before.keys().filter(|seat| !now.contains_key(seat))) {
        sitting.game.turn.floor.links.remove(seat);
        sitting.game.turn.floor.unclear.remove(seat);
        let said = Said::Orders(now.get(seat).cloned().unwrap_or_default());
        news::add(sitting, Remark { from: Some(seat.clone()), said, is_posted: true, is_mailed: false });
        news::count_changed(sitting);
    }
}

/// Keeps the address of the post that a seat's open order came in, or notes in the count that it was unclear.
pub fn note_source(sitting: &mut Sitting, seat: &Seat, weighed: &Weighed, origin: &Origin) {
    let Some(table) = super::table(sitting).filter(|_| weighed.effect == Effect::Filed) else { return };
    let is_filed = weighed.good().iter().any(|line| table.is_open_order(line));
    let last = weighed.judged.last().map(|judged| &judged.attempt);
    let is_unclear = origin.is_public
        && table.step().awaiting.contains(seat)
        && last.is_some_and(|last| last.order.is_err() && !table.takes_as(Manner::Sealed, &last.text));
    let floor = &mut sitting.game.turn.floor;
    if is_filed {
        floor.unclear.remove(seat);
        floor.links.extend(origin.link.clone().map(|link| (seat.clone(), link)));
    }
    if is_unclear {
        floor.unclear.insert(seat.clone(), origin.link.clone());
        news::count_changed(sitting);
    }
}
