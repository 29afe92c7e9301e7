//! What rule cases cannot reach.

mod joining;
mod play;
mod wording;

use std::sync::Arc;

use serde_json::Value;

use crate::engine::facts::{self, Change};
use crate::engine::{Dice, Event, Filed, Ruleset, Seat, Table, Viewer, trial};
use crate::games::under_house_rules;

fn house_rules(settings: &str) -> Result<Arc<dyn Ruleset>, String> {
    under_house_rules("neo-city", settings)
}

fn rules() -> Arc<dyn Ruleset> {
    house_rules("").unwrap()
}

fn seated(rules: Arc<dyn Ruleset>, seats: &[(&str, &str)]) -> Result<Box<dyn Table>, String> {
    trial::seated(rules, seats, 1)
}

/// Red in Alma, blue in Riga and green in Terrace, with these facts set.
fn table(given: &[(&str, &str)]) -> Box<dyn Table> {
    let seats = [("red", "home=Alma"), ("blue", "home=Riga name=Velvet Hand"), ("green", "home=Terrace")];
    let mut table = seated(rules(), &seats).unwrap();
    given.iter().for_each(|(path, value)| set(&mut *table, path, value).unwrap());
    table
}

fn set(table: &mut dyn Table, path: &str, value: &str) -> Result<(), String> {
    table.set(&[Change::typed(&table.facts(&Viewer::Gm), path, value)?])
}

fn fact(table: &dyn Table, path: &str) -> Value {
    facts::get(&table.facts(&Viewer::Public), path).unwrap().clone()
}

fn lines(orders: &str) -> Vec<String> {
    orders.split("; ").map(String::from).collect()
}

/// Runs a turn in which every die shows one face.
fn turn(table: &mut dyn Table, orders: &[(&str, &str)], face: u32) -> Vec<Event> {
    let filing = orders.iter().map(|(seat, orders)| (Seat::new(seat), Filed::in_order(lines(orders)))).collect();
    table.resolve(&filing, &mut Dice::listed([("*".into(), face)].into())).unwrap().events
}

fn heard(events: &[Event], viewer: &Viewer) -> String {
    let audible = events.iter().filter(|event| event.audience.includes(viewer));
    audible.map(|event| event.story.text.as_str()).collect::<Vec<_>>().join("\n")
}

fn seat(name: &str) -> Viewer {
    Viewer::Seat(Seat::new(name))
}
