//! A table for a game's own tests of what rule cases cannot reach: joins, receipts, audiences and resigning.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::facts::{self, Change};
use super::{Checked, Dice, Entrant, Event, Filed, JoinOption, Ruleset, Seat, Table, Verdict, Viewer};

pub struct Trial {
    pub table: Box<dyn Table>,
}

/// Every die shows this face, or its highest.
pub fn dice(face: u32) -> Dice {
    Dice::listed(BTreeMap::from([("*".into(), face)]))
}

fn lines(message: &str) -> Vec<String> {
    message.lines().map(String::from).collect()
}

/// The texts of the events that reach a viewer, one to a line.
pub fn heard(events: &[Event], viewer: &Viewer) -> String {
    let audible = events.iter().filter(|event| event.audience.includes(viewer));
    audible.map(|event| event.story.text.as_str()).collect::<Vec<_>>().join("\n")
}

pub fn viewer(seat: &str) -> Viewer {
    Viewer::of(&Seat::new(seat))
}

/// Each is a seat's name, and what it wrote after `join`.
pub fn entrants(rules: &dyn Ruleset, joins: &[(&str, &str)]) -> Result<Vec<Entrant>, String> {
    let entrant = |(seat, options): &(&str, &str)| {
        Ok(Entrant { seat: Seat::new(seat), options: JoinOption::parse(&rules.about().join_options, options)? })
    };
    joins.iter().map(entrant).collect()
}

/// A game that has started, with every die of its set-up showing `face`.
pub fn seated(rules: Arc<dyn Ruleset>, joins: &[(&str, &str)], face: u32) -> Result<Box<dyn Table>, String> {
    let entrants = entrants(&*rules, joins)?;
    Ok(rules.start(&entrants, &mut dice(face))?.0)
}

impl Trial {
    /// Each join is a seat's name and then its options. The set-up's dice all show 3.
    pub fn start(rules: Arc<dyn Ruleset>, joins: &[&str]) -> Result<Self, String> {
        let joins: Vec<_> = joins.iter().map(|join| join.split_once(' ').unwrap_or((join, ""))).collect();
        Ok(Self { table: seated(rules, &joins, 3)? })
    }

    pub fn set(&mut self, path: &str, value: impl Into<Value>) -> Result<(), String> {
        self.table.set(&[Change { path: path.into(), value: value.into() }])
    }

    pub fn fact(&self, path: &str) -> Value {
        facts::get(&self.table.facts(&Viewer::Gm), path).cloned().unwrap_or_default()
    }

    pub fn check(&self, seat: &str, message: &str) -> Checked {
        self.table.check(&Seat::new(seat), &lines(message))
    }

    /// The warnings on a message's lines, all of which must be accepted.
    pub fn warnings(&self, seat: &str, message: &str) -> String {
        let warning = |(line, verdict)| match verdict {
            Verdict::Accepted { warning, .. } => warning,
            Verdict::Refused(why) => panic!("'{line}' was refused: {why}"),
        };
        self.check(seat, message).lines.into_iter().filter_map(warning).collect()
    }

    /// Runs a step with each seat's message, and with every die showing `face`.
    pub fn run(&mut self, messages: &[(&str, &str)], face: u32) -> Vec<Event> {
        let filing = messages.iter().map(|(seat, message)| (Seat::new(seat), Filed::in_order(lines(message))));
        self.table.resolve(&filing.collect(), &mut dice(face)).unwrap().events
    }
}
