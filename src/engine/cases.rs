//! Runs rule cases: worked examples of a game, in the format of `docs/cases.md`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::facts::{self, Change};
use super::grammar::Manner;
use super::proceedings::file_in_turn;
use super::{Dice, Entrant, Filing, JoinOption, Model, Ruleset, Seat, Table, Verdict, Viewer};

type Faces = BTreeMap<String, u32>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseFile {
    pub rules: String,
    #[serde(default)]
    seats: BTreeMap<Seat, String>,
    #[serde(default)]
    settings: toml::Table,
    #[serde(default, rename = "case")]
    pub cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    #[serde(default)]
    pub rule: String,
    seats: Option<BTreeMap<Seat, String>>,
    #[serde(default)]
    settings: toml::Table,
    #[serde(default)]
    dice: Faces,
    #[serde(default)]
    given: serde_json::Map<String, Value>,
    #[serde(default, rename = "step")]
    steps: Vec<CaseStep>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CaseStep {
    orders: BTreeMap<Seat, Vec<String>>,
    refused: BTreeMap<Seat, Vec<usize>>,
    arrival: Vec<Seat>,
    closed_by: Option<String>,
    dice: Faces,
    expect: serde_json::Map<String, Value>,
    awaiting: Option<Vec<Seat>>,
    hidden: BTreeMap<Seat, Vec<String>>,
    shown: BTreeMap<Seat, Vec<String>>,
}

impl CaseFile {
    /// The house rules for a case, to be laid over the defaults in this order.
    pub fn settings(&self, case: &Case) -> [toml::Table; 2] {
        [self.settings.clone(), case.settings.clone()]
    }

    /// Plays a case, and says what first went wrong.
    pub fn run(&self, case: &Case, rules: Arc<dyn Ruleset>) -> Result<(), String> {
        let mut table = self.set_up(case, rules).map_err(|why| format!("set-up: {why}"))?;
        for (number, step) in (1..).zip(&case.steps) {
            step.run(&mut *table).map_err(|why| format!("step {number}: {why}"))?;
        }
        Ok(())
    }

    fn set_up(&self, case: &Case, rules: Arc<dyn Ruleset>) -> Result<Box<dyn Table>, String> {
        let entrant = |(seat, text): (&Seat, &String)| {
            Ok(Entrant { seat: seat.clone(), options: JoinOption::parse(&rules.about().join_options, text)? })
        };
        let seats = case.seats.as_ref().unwrap_or(&self.seats);
        let entrants: Vec<Entrant> = seats.iter().map(entrant).collect::<Result<_, String>>()?;
        let mut dice = Dice::listed(case.dice.clone());
        let (mut table, _) = rules.start(&entrants, &mut dice)?;
        none_of(dice.faults().to_vec())?;
        let given = Value::Object(case.given.clone());
        let changes = facts::leaves(&given).into_iter().map(|(path, value)| Change { path, value: value.clone() });
        table.model_mut()?.set(&changes.collect::<Vec<_>>())?;
        Ok(table)
    }
}

impl CaseStep {
    fn run(&self, table: &mut dyn Table) -> Result<(), String> {
        let filing = self.file(table)?;
        let mut dice = Dice::listed(self.dice.clone());
        if table.winners().is_none() {
            table.resolve(&filing, &mut dice)?;
        }
        none_of(dice.faults().to_vec())?;
        let model = table.model()?;
        none_of([self.wrong_facts(model), self.wrong_waiting(table), self.wrong_views(model)].concat())
    }

    fn file(&self, table: &mut dyn Table) -> Result<Filing, String> {
        let mut sent = self.accepted(table)?;
        sent.sort_by_key(|(seat, _)| self.arrival.iter().position(|named| named == seat).unwrap_or(usize::MAX));
        for (_, lines) in &mut sent {
            let at_once: Vec<String> = lines.extract_if(.., |line| table.takes_as(Manner::AtOnce, line)).collect();
            at_once.iter().try_for_each(|line| table.intervene(line).map(drop))?;
        }
        let (filing, closer) = file_in_turn(table, sent);
        let closer = closer.as_ref().map_or("", Seat::as_str);
        match self.closed_by.as_ref().filter(|expected| !expected.eq_ignore_ascii_case(closer)) {
            Some(expected) => Err(format!("it was closed by '{closer}', not '{expected}'")),
            None => Ok(filing),
        }
    }

    fn accepted(&self, table: &dyn Table) -> Result<Vec<(Seat, Vec<String>)>, String> {
        if let Some(silent) = self.arrival.iter().find(|seat| !self.orders.contains_key(seat)) {
            return Err(format!("{silent} is under arrival, but has no orders"));
        }
        let mut sent = Vec::new();
        let mut faults = Vec::new();
        for seat in self.orders.keys().chain(self.refused.keys().filter(|seat| !self.orders.contains_key(seat))) {
            if !seat.is_gm() && !table.seats().contains(seat) {
                return Err(format!("there is no seat {seat}"));
            }
            let checked = table.check(seat, self.orders.get(seat).map_or(&[], Vec::as_slice));
            let expected = self.refused.get(seat).map_or(&[][..], Vec::as_slice);
            for (number, (line, verdict)) in (1..).zip(&checked.lines) {
                match (verdict, expected.contains(&number)) {
                    (Verdict::Refused(why), false) => faults.push(format!("{seat}'s '{line}' was refused: {why}")),
                    (Verdict::Accepted { .. }, true) => faults.push(format!("{seat}'s '{line}' was not refused")),
                    _ => {}
                }
            }
            let missing = expected.iter().filter(|number| !(1..=checked.lines.len()).contains(number));
            faults.extend(missing.map(|number| format!("{seat} has no line {number} to refuse")));
            sent.push((seat.clone(), checked.accepted()));
        }
        none_of(faults).map(|()| sent)
    }

    fn wrong_facts(&self, model: &dyn Model) -> Vec<String> {
        let known = model.facts(&Viewer::Gm);
        let expect = Value::Object(self.expect.clone());
        let wrong = |(path, expected): (String, &Value)| match facts::locate(&known, &path) {
            Ok((path, found)) if same(found, expected, model.is_ordered(&path)) => None,
            Ok((path, found)) => Some(format!("{path} is {found}, not {expected}")),
            Err(why) => Some(why),
        };
        facts::leaves(&expect).into_iter().filter_map(wrong).collect()
    }

    fn wrong_waiting(&self, table: &dyn Table) -> Vec<String> {
        let sorted = |mut seats: Vec<Seat>| {
            seats.sort();
            seats
        };
        let found = sorted(table.wanted());
        let wrong = self.awaiting.clone().map(sorted).filter(|expected| *expected != found);
        wrong.map(|expected| format!("it awaits {found:?}, not {expected:?}")).into_iter().collect()
    }

    fn wrong_views(&self, model: &dyn Model) -> Vec<String> {
        let known = model.facts(&Viewer::Gm);
        let mut faults = Vec::new();
        for (lists, wanted, fault) in [(&self.hidden, false, "can see"), (&self.shown, true, "cannot see")] {
            for (seat, paths) in lists {
                let seen = model.facts(&Viewer::of(seat));
                faults.extend(paths.iter().filter_map(|path| match facts::locate(&known, path) {
                    Ok((path, _)) if facts::get(&seen, &path).is_some() == wanted => None,
                    Ok((path, _)) => Some(format!("{seat} {fault} {path}")),
                    Err(why) => Some(why),
                }));
            }
        }
        faults
    }
}

fn none_of(faults: Vec<String>) -> Result<(), String> {
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ")) }
}

fn same(found: &Value, expected: &Value, ordered: bool) -> bool {
    match (found, expected) {
        (Value::Number(found), Value::Number(expected)) => found.as_f64() == expected.as_f64(),
        (Value::Array(found), Value::Array(expected)) if !ordered => {
            let sorted = |items: &[Value]| {
                let mut items: Vec<String> = items.iter().map(Value::to_string).collect();
                items.sort();
                items
            };
            sorted(found) == sorted(expected)
        }
        _ => found == expected,
    }
}
