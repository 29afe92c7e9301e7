//! Replays a game from its journal.

use std::sync::Arc;

use anyhow::{Error, Result, bail, ensure};

use crate::engine::{Dice, Ruleset, Table, words};
use crate::games::outside::{Engine, Outcome};
use crate::office::record::{Alteration, Intervention, Origin, StepEntry};
use crate::office::{Actor, Meter, Office};
use crate::store::{EntryKind, FORGOTTEN, GameId, JournalRow};

const MOST_PATHS_NAMED: usize = 5;

/// What came of one entry of the journal.
pub struct Finding {
    pub entry: String,
    /// What was found to hold, or what does not.
    pub outcome: Result<String, String>,
    /// An outside engine's replay did not bear it out, which may be that engine's nature.
    pub is_unconfirmed: bool,
}

struct Replay<'a> {
    office: &'a Office,
    /// These two are as the record has them after the last entry, so that one fault is reported once.
    rules: Option<Arc<dyn Ruleset>>,
    state: Option<String>,
    /// The rules' code has changed since the last step ran.
    outdated: bool,
    is_unconfirmed: bool,
    is_blind: bool,
}

impl Office {
    pub fn verify(&self, game: GameId, meter: Meter) -> Result<Vec<Finding>> {
        let is_blind = Actor::Shell.is_blind(&self.read(game)?.game);
        let mut replay =
            Replay { office: self, rules: None, state: None, outdated: false, is_unconfirmed: false, is_blind };
        let mut findings = Vec::new();
        let journal = self.store.journal(game)?;
        let length = journal.len();
        for (done, row) in journal.enumerate() {
            meter(done, length);
            let row = row?;
            if row.undone || row.state.is_none() {
                continue;
            }
            let (entry, outcome) = if row.kind == EntryKind::Step {
                let entry: StepEntry = serde_json::from_str(&row.entry)?;
                (format!("step {} ({})", row.step, entry.chapter.title), replay.step(&entry, &row))
            } else {
                let entry: Intervention = serde_json::from_str(&row.entry)?;
                (format!("the GM's change during step {}", row.step), replay.alteration(entry.change, &row))
            };
            let outcome = outcome.map_err(|error| format!("{error:#}"));
            findings.push(Finding { entry, outcome, is_unconfirmed: std::mem::take(&mut replay.is_unconfirmed) });
            self.host.depot.clear();
            replay.state = row.state;
        }
        if self.store.game(game)?.state != replay.state {
            let outcome = Err("it is not the state that the journal ends with".into());
            findings.push(Finding { entry: "the present state".into(), outcome, is_unconfirmed: false });
        }
        Ok(findings)
    }
}

impl Replay<'_> {
    fn load(&self, state: Option<&String>) -> Result<Box<dyn Table>> {
        let (Some(rules), Some(state)) = (&self.rules, state) else { bail!("the set-up is missing") };
        rules.clone().load(state).map_err(Error::msg)
    }

    /// Both are saved by today's code, so that only a difference in the game counts.
    fn compare(&self, replayed: &dyn Table, row: &JournalRow) -> Result<String> {
        let recorded = self.load(row.state.as_ref())?.save().map_err(Error::msg)?;
        ensure!(replayed.save().map_err(Error::msg)? == recorded, "the replay ends in another state");
        Ok("replayed, and the same".into())
    }

    fn step(&mut self, entry: &StepEntry, row: &JournalRow) -> Result<String> {
        let chapter = &entry.chapter;
        let rules = self.office.rules(&entry.rulebook)?;
        self.rules = Some(rules.clone());
        self.outdated = entry.version != rules.about().version;
        if let Some(roll) = chapter.rolls.iter().find(|roll| chapter.seed.face(&roll.label, roll.faces) != roll.face) {
            bail!("the die {} does not follow from the seed", roll.label);
        }
        if self.outdated {
            return Ok("dice checked; not replayed, as it ran under another version of the rules".into());
        }
        if rules.intake().is_some() && !matches!(entry.origin, Origin::Intervention) {
            return self.hosted_step(entry, row);
        }
        let is_altered = row.entry.contains(FORGOTTEN);
        match self.rerun(rules, entry, row) {
            Err(_) if is_altered => {
                Ok("dice checked; the replay differs, as an address was erased from its orders".into())
            }
            outcome => outcome,
        }
    }

    fn rerun(&self, rules: Arc<dyn Ruleset>, entry: &StepEntry, row: &JournalRow) -> Result<String> {
        let chapter = &entry.chapter;
        let mut dice = Dice::seeded(chapter.seed);
        let table = match &entry.origin {
            Origin::SetUp(entrants) => rules.start(entrants, &mut dice).map_err(Error::msg)?.0,
            Origin::Intervention => self.load(self.state.as_ref())?,
            Origin::Orders => {
                ensure!(entry.turn.seed == chapter.seed, "its seed is not the one whose hash was sent out");
                let mut table = self.load(self.state.as_ref())?;
                if let Some(last) = entry.turn.floor.closing_order {
                    let mut by_then = chapter.filing.clone();
                    by_then.values_mut().for_each(|orders| orders.retain(|order| order.arrival <= last));
                    ensure!(table.closes(&by_then), "it was closed early, but its orders do not close it");
                }
                table.advance(&chapter.filing, &mut dice).map_err(Error::msg)?;
                table
            }
        };
        ensure!(dice.into_rolls() == chapter.rolls, "the replay rolls other dice");
        self.compare(&*table, row)
    }

    /// Its files can always be checked. Whether a replay proves anything depends on the engine.
    fn hosted_step(&mut self, entry: &StepEntry, row: &JournalRow) -> Result<String> {
        let rulebook = self.office.store.rulebook(&entry.rulebook)?;
        let engine = Engine::open(&rulebook, &self.office.host.depot).map_err(Error::msg)?;
        let recorded = Outcome { state: row.state.as_deref().unwrap_or_default(), events: &entry.chapter.events };
        engine.examine(recorded).map_err(Error::msg)?;
        let mut dice = Dice::seeded(entry.chapter.seed);
        let replayed = if let Origin::SetUp(entrants) = &entry.origin {
            engine.clone().start(entrants, &mut dice)
        } else {
            ensure!(entry.turn.seed == entry.chapter.seed, "its seed is not the one that was drawn for it");
            let mut table = self.load(self.state.as_ref())?;
            table.note_vacant(&entry.vacant);
            table.resolve(&entry.chapter.filing, &mut dice).map(|resolution| (table, resolution.events))
        };
        let compared = replayed.and_then(|(table, events)| {
            engine.differences(recorded, Outcome { state: &table.save()?, events: &events })
        });
        let trouble = match compared {
            Ok(paths) if paths.is_empty() => return Ok("its files are whole; replayed, and the same".into()),
            Ok(paths) if paths.len() > MOST_PATHS_NAMED => {
                format!("a replay differs in {}, and more", paths[..MOST_PATHS_NAMED].join(", "))
            }
            Ok(paths) => format!("a replay differs in {}", words::list(paths)),
            Err(_) if self.is_blind => "a replay failed".into(),
            Err(why) => format!("a replay failed: {why}"),
        };
        ensure!(!engine.is_repeatable(), "{trouble}");
        self.is_unconfirmed = true;
        Ok(format!("its files are whole; its result cannot be confirmed, as {trouble}"))
    }

    fn alteration(&mut self, change: Option<Alteration>, row: &JournalRow) -> Result<String> {
        if let Some(Alteration::Rules(hash)) = &change {
            self.rules = Some(self.office.rules(hash)?);
        }
        if self.outdated {
            return Ok("not replayed, as it was made under another version of the rules".into());
        }
        let mut table = self.load(self.state.as_ref())?;
        match change {
            Some(Alteration::Set(change)) => table.model_mut()?.set(&[change]).map_err(Error::msg)?,
            Some(Alteration::Join(entrant)) => drop(table.join(&entrant).map_err(Error::msg)?),
            Some(Alteration::Order(order)) => drop(table.intervene(&order).map_err(Error::msg)?),
            Some(Alteration::End(winners)) => table.end(winners),
            Some(Alteration::Remove(seat)) => drop(table.remove(&seat)),
            Some(Alteration::Rules(_)) | None => table.validate().map_err(Error::msg)?,
        }
        self.compare(&*table, row)
    }
}
