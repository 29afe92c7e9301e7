//! The campaign's figures and tables (1). `config/rules/hive-campaign.toml` says what each means.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::Deserialize;

use super::event_table::EventRow;
use super::income_chart::ChartRow;
use super::map::{Level, Settlement};
use super::scenarios::ScenarioRow;
use super::state::Phase;
use crate::engine::{facts, require, settings, words};

/// The table that contacts draw their kinds from.
pub const CONTACTS: &str = "contact";
const MOST_EXTRA_TERRITORIES: u32 = 100;
const MOST_DAYS: u32 = 366;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub rounds: u32,
    pub days: Days,

    pub rating: u32,
    pub members: u32,
    pub gangers: u32,
    pub max_members: u32,

    pub extra_territories: u32,
    pub contact_on: u32,
    pub hold_on: u32,

    pub levels: Vec<Level>,
    pub outlaw_types: Vec<String>,
    pub settlements: Vec<Settlement>,

    pub scenarios: Vec<String>,
    #[serde(default)]
    pub outlines: BTreeMap<String, String>,
    pub special_on: u32,
    pub plain_scenario: String,
    pub town_scenario: String,
    pub scenario_table: Vec<ScenarioRow>,

    pub members_per_column: u32,
    pub income_chart: Vec<ChartRow>,
    pub events: Vec<EventRow>,
    tables: BTreeMap<String, Vec<String>>,
    pub kinds: BTreeMap<String, Kind>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Days {
    place: u32,
    challenge: u32,
    choose: u32,
    battle: u32,
    verdict: u32,
    income: u32,
}

/// A kind of territory or contact.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    pub base: i32,
    pub pip: i32,
    #[serde(default, deserialize_with = "facts::blank::deserialize")]
    pub special: Option<String>,
    #[serde(default)]
    pub town: bool,
}

impl Days {
    pub fn of(&self, phase: Phase) -> Option<Duration> {
        let days = match phase {
            Phase::Place => self.place,
            Phase::Challenge => self.challenge,
            Phase::Choose => self.choose,
            Phase::Battle => self.battle,
            Phase::Verdict => self.verdict,
            Phase::Income => self.income,
            Phase::Over => return None,
        };
        Some(Duration::from_hours(24) * days)
    }

    fn check(&self) -> Result<(), String> {
        let all = [self.place, self.challenge, self.choose, self.battle, self.verdict, self.income];
        require!(all.iter().all(|days| (1..=MOST_DAYS).contains(days)), "days: each step lasts 1 to {MOST_DAYS} days.");
        Ok(())
    }
}

impl Settings {
    pub fn read(text: &str) -> Result<Self, String> {
        let read: Self = settings::parse(text)?;
        read.check_figures()?;
        read.check_map()?;
        read.check_tables()?;
        read.check_names()?;
        read.check_chart()?;
        check_rows("scenario_table", read.scenario_table.iter().map(|row| (row.from, row.to)))?;
        check_rows("events", read.events.iter().map(|row| (row.from, row.to)))?;
        Ok(read)
    }

    pub fn table(&self, name: &str) -> &[String] {
        self.tables.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn kind(&self, name: &str) -> Result<&Kind, String> {
        self.kinds.get(name).ok_or_else(|| words::unknown("kind", name, self.kinds.keys().map(String::as_str)))
    }

    fn check_figures(&self) -> Result<(), String> {
        settings::check_positive([("rounds", self.rounds)])?;
        require!(
            (1..=self.max_members).contains(&self.members),
            "members must be from 1 to max_members, which is {}.",
            self.max_members
        );
        require!(
            self.extra_territories <= MOST_EXTRA_TERRITORIES,
            "extra_territories can be at most {MOST_EXTRA_TERRITORIES}."
        );
        self.days.check()
    }

    fn check_tables(&self) -> Result<(), String> {
        for name in self.levels.iter().map(|level| level.r#type.as_str()).chain([CONTACTS]) {
            require!(!self.table(name).is_empty(), "tables.{name} is missing or empty. List the kinds to draw from.");
            for kind in self.table(name) {
                self.kind(kind).map_err(|why| format!("tables.{name}: {why} A new kind goes under [kinds]."))?;
            }
        }
        require!(!self.scenarios.is_empty(), "scenarios needs at least one entry.");
        Ok(())
    }

    fn check_names(&self) -> Result<(), String> {
        let hexes: Vec<String> = self.hexes().map(|(hex, _)| hex.to_string()).collect();
        let sites = hexes.iter().chain(self.settlements.iter().map(|settlement| &settlement.name));
        settings::check_names("settlements", sites.map(String::as_str))?;
        settings::check_names("kinds", self.kinds.keys().map(String::as_str))?;
        settings::check_names("scenarios", self.every_scenario().collect::<BTreeSet<_>>())
    }
}

/// Refuses a table in which a roll could find two rows.
fn check_rows(setting: &str, rows: impl Iterator<Item = (u32, u32)>) -> Result<(), String> {
    let mut rows: Vec<(u32, u32)> = rows.collect();
    rows.sort_unstable();
    let mut covered = None;
    for (from, to) in rows {
        require!(from <= to, "{setting}: a row runs from {from} to {to}. Put the lower roll first.");
        require!(covered < Some(from), "{setting}: two rows cover a roll of {from}. Change one of them.");
        covered = Some(to);
    }
    Ok(())
}
