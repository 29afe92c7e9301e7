//! Tells the number of a line in a list from a count of its order: "3 influence on Riga".

use super::{Item, read};
use crate::engine::grammar::spoken::Listener;

pub fn settle(listener: &Listener, items: &mut [Item]) {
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
