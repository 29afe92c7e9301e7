//! The scenario table, and the scenario of each battle (5.2, 5.4).

use std::cmp::Ordering;

use serde::Deserialize;

use super::news::News;
use super::round::Round;
use super::settings::{Kind, Settings};
use super::sites::Site;
use super::state::{Battle, Campaign};
use crate::engine::{Seat, facts};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScenarioRow {
    pub from: u32,
    pub to: u32,
    pub name: String,
    #[serde(default, deserialize_with = "facts::blank::deserialize")]
    chooser: Option<Rated>,
    #[serde(default)]
    picks_scenario: bool,
    #[serde(default)]
    grudge: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Rated {
    Higher,
    Lower,
}

impl Settings {
    pub fn scenario_row(&self, roll: u32) -> Option<&ScenarioRow> {
        self.scenario_table.iter().find(|row| (row.from..=row.to).contains(&roll))
    }

    pub fn picks_scenario(&self, roll: u32) -> bool {
        self.scenario_row(roll).is_some_and(|row| row.picks_scenario)
    }

    pub fn every_scenario(&self) -> impl Iterator<Item = &str> {
        let specials = self.kinds.values().filter_map(|kind| kind.special.as_ref());
        self.scenarios.iter().chain(specials).chain([&self.plain_scenario, &self.town_scenario]).map(String::as_str)
    }

    fn kind_of(&self, campaign: &Campaign, site: &Site) -> Option<&Kind> {
        self.kinds.get(campaign.kind_at(site.hex()?)?)
    }

    pub fn special(&self, campaign: &Campaign, site: &Site) -> Option<&str> {
        self.kind_of(campaign, site)?.special.as_deref()
    }

    /// In a settlement or a town, a gang fight is a shoot-out.
    pub fn as_played<'a>(&'a self, campaign: &Campaign, site: &Site, scenario: &'a str) -> &'a str {
        let town = site.hex().is_none() || self.kind_of(campaign, site).is_some_and(|kind| kind.town);
        if town && scenario == self.plain_scenario { &self.town_scenario } else { scenario }
    }

    /// As they would be played there.
    pub fn available(&self, campaign: &Campaign, site: &Site) -> Vec<&str> {
        let mut available = Vec::new();
        for scenario in self.scenarios.iter().map(String::as_str).chain(self.special(campaign, site)) {
            let played = self.as_played(campaign, site, scenario);
            if !available.contains(&played) {
                available.push(played);
            }
        }
        available
    }
}

impl<'a> Round<'a> {
    pub fn roll_battle(&mut self, gangs: [Seat; 2]) {
        let [name, rival] = gangs.clone();
        let roll = (1..=2).map(|die| self.dice.roll(format!("table.{name}.{die}"), 6)).sum();
        let row = self.settings.scenario_row(roll);
        let chooser = row.and_then(|row| self.chooser(&gangs, row.chooser?));
        let grudge = row.is_some_and(|row| row.grudge) || self.settings.is_bad_blood(self.campaign.event);
        self.log.public(News::Paired {
            gangs,
            roll,
            row: row.map(|row| row.name.clone()),
            chooser: chooser.clone(),
            picks_scenario: self.settings.picks_scenario(roll),
        });
        let (site, scenario, outcome, winner, capture) = Default::default();
        let battle = Battle { rival, roll, chooser, grudge, site, scenario, outcome, winner, capture };
        self.campaign.battles.insert(name, battle);
    }

    fn chooser(&mut self, gangs: &[Seat; 2], rated: Rated) -> Option<Seat> {
        let [name, rival] = gangs;
        match (self.campaign.rating(name).cmp(&self.campaign.rating(rival)), rated) {
            (Ordering::Equal, _) => self.dice.draw(format!("chooser.{name}"), gangs).cloned(),
            (Ordering::Greater, Rated::Higher) | (Ordering::Less, Rated::Lower) => Some(name.clone()),
            _ => Some(rival.clone()),
        }
    }

    pub fn settle_scenarios(&mut self) -> Result<(), String> {
        for (name, Battle { rival, site, scenario, grudge, .. }) in self.campaign.battles.clone() {
            let Some(site) = site else { continue };
            let scenario = scenario.as_deref().unwrap_or_else(|| self.roll_scenario(&name, &site));
            let scenario = self.settings.as_played(self.campaign, &site, scenario).to_owned();
            self.campaign.battle_mut(&name)?.scenario = Some(scenario.clone());
            let ground = self.campaign.describe(&site);
            self.log.public(News::Staged { gangs: [name, rival], site, ground, scenario, grudge });
        }
        Ok(())
    }

    fn roll_scenario(&mut self, name: &Seat, site: &Site) -> &'a str {
        let settings = self.settings;
        if self.dice.roll(format!("type.{name}"), 6) < settings.special_on {
            return &settings.plain_scenario;
        }
        let drawn = || self.dice.draw(format!("scenario.{name}"), &settings.scenarios).map(String::as_str);
        settings.special(self.campaign, site).or_else(drawn).unwrap_or(&settings.plain_scenario)
    }
}
