//! Tells the number of a line in a list from a count of its order: "3 influence on Riga".

use super::{Item, read};
use crate::engine::grammar::spoken::Listener;

pub fn settle(listener: &Listener, items: &mut [Item]) {
    for item in items.iter_mut().filter(|item| item.said.is_faultless() && item.said.attempts.len() == 1) {
        if let Some(count) = item.text.strip_suffix(item.words()).and_then(actions_named) {
            let orders = vec![item.orders(); count].concat();
            item.doubt("It is numbered as several actions, so it is unclear how often you want it.", orders);
        }
    }
    if items.iter().any(|item| item.text.starts_with('1') && item.is_listed()) {
        return;
    }
    for item in items.iter_mut().filter(|item| item.said.is_spoken && item.said.is_faultless()) {
        let count = item.text.strip_suffix(item.words()).and_then(|marks| marks.trim_end().parse().ok());
        let Some(count) = count.filter(|count| (2..10).contains(count)) else { continue };
        let orders = item.orders();
        if let [first, others @ ..] = &orders[..]
            && read(listener, item.words().into()).orders() == orders
        {
            let why = format!("The {count} may number the line, or say how often.");
            item.doubt(&why, [&vec![first.clone(); count], others].concat());
        }
    }
}

/// 3 for "Actions 1-3:", and 2 for "Action 2 & 3:". "1-3." may as well number a list's sections.
fn actions_named(marks: &str) -> Option<usize> {
    let numbers = marks.to_lowercase().split_once("action")?.1.replace(['s', ' ', ':'], "");
    match numbers.as_bytes() {
        [first @ b'1'..=b'8', b'-', last @ b'2'..=b'9'] if first < last => Some(usize::from(last - first) + 1),
        [b'1'..=b'8', b'&', b'2'..=b'9'] => Some(2),
        _ => None,
    }
}
