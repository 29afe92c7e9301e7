//! Keeps an order from being filed when a line further down corrects it or takes it back.

use super::Item;
use crate::engine::grammar::spoken::{Correction, Distance, Listener};

/// A correction is of one of the last so many orders.
const REACH: usize = 8;
/// A longer one is free text, which is not read again for each line below it.
const LONGEST: usize = 200;

/// Where an order stands.
#[derive(Clone, Copy)]
struct Place {
    item: usize,
    attempt: usize,
}

pub fn settle(listener: &Listener, items: &mut [Item]) {
    let mut filed: Vec<Place> = Vec::new();
    for at in 0..items.len() {
        filed.drain(..filed.len().saturating_sub(REACH));
        if let Some(correction) = find(listener, items, at, &filed) {
            apply(items, at, &filed, correction);
            filed.retain(|place| items[place.item].said.attempts[place.attempt].order.is_ok());
        }
        let orders = items[at]
            .said
            .attempts
            .iter()
            .enumerate()
            .filter(|(_, attempt)| attempt.order.as_ref().is_ok_and(|it| it.len() <= LONGEST));
        filed.extend(orders.map(|(attempt, _)| Place { item: at, attempt }));
    }
}

fn find(listener: &Listener, items: &[Item], at: usize, filed: &[Place]) -> Option<Correction> {
    let (item, since) = (&items[at], &items[filed.last()?.item + 1..=at]);
    let distance = match since.len() {
        1 => Distance::NextLine,
        2..=REACH if since.iter().all(|item| !item.opens_paragraph) => Distance::SameParagraph,
        _ => Distance::Far,
    };
    let distance = if item.text.starts_with("P.S") && item.opens_paragraph { Distance::Far } else { distance };
    if item.is_in_syntax() || item.is_empty() || item.said.free_text.is_some() || !item.is_plain() {
        return None;
    }
    let order = |place: &Place| items[place.item].said.attempts[place.attempt].order.as_deref().ok();
    let earlier: Vec<&str> = filed.iter().filter_map(order).collect();
    listener.correction(item.words(), item.orders().first().map(String::as_str), &earlier, distance)
}

fn apply(items: &mut [Item], at: usize, filed: &[Place], correction: Correction) {
    let item = &mut items[at];
    let words = item.words().trim_end_matches(['.', '!', '?']);
    let why = match &correction.mended {
        Some(mended) => format!("'{words}' seems to change it. Did you mean {mended}?"),
        None if item.said.has_order() => format!("'{words}' seems to replace it. If you want both, send it again."),
        None => format!("'{words}' seems to change it or take it back. If you still want it, send it again."),
    };
    if !item.said.has_order() {
        item.empty();
    }
    for place in correction.targets.iter().map(|target| filed[*target]) {
        let attempt = &mut items[place.item].said.attempts[place.attempt];
        attempt.order = Err(why.clone());
        attempt.suggestions.extend(correction.mended.clone());
    }
}
