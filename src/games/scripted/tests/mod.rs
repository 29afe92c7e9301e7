mod faults;
mod play;

use std::sync::Arc;

use super::{Files, STARTER};
use crate::engine::cases::CaseFile;
use crate::engine::{Dice, Entrant, Event, Filed, Ruleset, Seat, Table, Verdict, contract};
use crate::games::Rulebook;

const MANIFEST: &str = r#"title = "Trial"
players = { min = 2, max = 3 }
settings = { turns = 3, rate = 0.5 }
[[order]]
pattern = "wait"
help = "Wait for up to {turns} turns."
"#;
const REQUIRED: [(&str, &str); 3] = [
    ("fn setup", "fn setup(game) { game }"),
    ("fn resolve", "fn resolve(game, orders) { game }"),
    ("fn winners", "fn winners(game) { if game.turn > settings.turns { return seats(game); } }"),
];

/// A game with more lines in its `game.toml`, and this script before whichever required functions it lacks.
fn rulebook(manifest: &str, script: &str) -> Result<Rulebook, String> {
    let lacking = REQUIRED.iter().filter(|(name, _)| !script.contains(name));
    let script = lacking.fold(script.to_owned(), |script, (_, function)| script + "\n" + *function);
    Rulebook::of_folder(Files::from([
        ("game.toml".into(), [MANIFEST, manifest].concat()),
        ("game.rhai".into(), script),
    ]))
}

fn dice() -> Dice {
    Dice::seeded("07".repeat(32).parse().unwrap())
}

fn entrants() -> [Entrant; 2] {
    ["Ann", "bob"].map(|name| Entrant { seat: Seat::new(name), options: Default::default() })
}

fn start(manifest: &str, script: &str) -> Result<Box<dyn Table>, String> {
    Ok(rulebook(manifest, script)?.open()?.start(&entrants(), &mut dice())?.0)
}

fn verdict(table: &dyn Table, seat: &str, line: &str) -> Verdict {
    table.check(&Seat::new(seat), &[line.into()]).lines.remove(0).1
}

fn resolve(table: &mut dyn Table, orders: &[(&str, &str)]) -> Result<Vec<Event>, String> {
    let filing = orders.iter().map(|(seat, lines)| (Seat::new(seat), Filed::in_order(lines.lines().map(Into::into))));
    Ok(table.resolve(&filing.collect(), &mut dice())?.events)
}

fn starter() -> Arc<dyn Ruleset> {
    let files = STARTER.iter().map(|(name, text)| (name.to_string(), text.to_string()));
    Rulebook::of_folder(files.collect()).unwrap().open().unwrap()
}

#[test]
fn the_starter_keeps_the_contract_and_the_default_bot_uses_every_order() {
    contract::holds(&starter());
    assert_eq!(contract::unused_forms(&starter(), 5), [""; 0]);
}

#[test]
fn the_starter_is_short_and_passes_its_cases() {
    assert!(STARTER.iter().map(|(_, text)| text.lines().count()).sum::<usize>() < 150);
    let file: CaseFile = toml::from_str(STARTER[3].1).unwrap();
    assert!(!file.cases.is_empty());
    file.cases.iter().for_each(|case| assert_eq!(file.run(case, starter()), Ok(()), "{}", case.name));
}
