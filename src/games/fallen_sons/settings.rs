//! The numbers of `config/rules/fallen-sons.toml`.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::map::Map;
use super::terms::{Commodity, Place, Prize, Reward};
use crate::engine::{facts, require, settings, words};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub turns: u64,
    pub win_territories: u64,
    pub action_points: u64,
    pub days: u64,
    pub max_orders: u64,
    pub ruling_hours: u64,
    pub score_territory: u64,
    pub score_position: u64,
    pub plot_renown: u64,
    pub start_supplies: u64,
    pub start_power: u64,
    pub start_henchmen: u64,
    pub start_drama: u64,
    pub position_guard: u64,
    pub skill_default: u64,
    pub skill_max: u64,
    pub skill_points: u64,
    pub neutral_skill: u64,
    pub standard: u64,
    pub hard: u64,
    pub degree: u64,
    pub check_die: u32,
    pub draw_die: u32,
    pub winner_die: u32,
    pub loser_die: u32,
    pub discord_die: u32,
    pub theft_die: u32,
    pub spot_die: u32,
    pub upkeep_base: u64,
    pub upkeep_territory: u64,
    pub cap_ratio: u64,
    pub draw_divisor: u64,
    pub recruits: u64,
    pub fort_max: u64,
    pub safe_cost: u64,
    pub base_cost: u64,
    pub default_reward: Reward,
    supplies_for_power: Lot,
    supplies_for_henchmen: Lot,
    power_for_supplies: Lot,
    power_for_henchmen: Lot,
    pub sidekick_bonus: u64,
    pub position_bonus: u64,
    pub loot_percent: u64,
    pub spot_from: u64,
    pub flush_penalty: u64,
    pub ambush_bonus: u64,
    pub beating: u64,
    pub captive_turns: u64,
    pub homes: Vec<Place>,
    pub costs: Costs,
    pub map: Map,
    #[serde(default)]
    pub refinements: Refinements,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Refinements {
    pub home_fort: u64,
    /// Each is the homes for one size of table, with the extra henchmen and supplies that make up for a crowded one.
    pub spreads: Vec<BTreeMap<Place, u64>>,
}

/// What is paid, and what is got for it.
pub type Lot = [u64; 2];

/// Action points.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Costs {
    pub send: u64,
    pub release: u64,
    pub defend: u64,
    pub counterspy: u64,
    pub ambush: u64,
    pub resist: u64,
    pub r#move: u64,
    pub draw: u64,
    pub trade: u64,
    pub recruit: u64,
    pub consolidate: u64,
    pub hq: u64,
    pub flee: u64,
    pub flee_abroad: u64,
    pub attack: u64,
    pub assault: u64,
    pub assist: u64,
    pub plot: u64,
    pub scheme: u64,
    pub bargain: u64,
    pub spy: u64,
    pub flush: u64,
    pub capture: u64,
    pub infiltrate: u64,
    pub base: u64,
    pub sow: u64,
    pub sabotage: u64,
    pub spoil: u64,
    pub convert: u64,
    pub raid: u64,
    pub steal: u64,
    pub extract: u64,
}

impl Settings {
    pub fn read(text: &str) -> Result<Self, String> {
        let mut read: Self = settings::parse(text)?;
        check_sizes(&facts::json(&settings::parse::<toml::Table>(text)?))?;
        read.check_figures()?;
        read.map.complete()?;
        read.settle_homes()?;
        Ok(read)
    }

    fn check_figures(&self) -> Result<(), String> {
        settings::check_positive([
            ("turns", self.turns),
            ("win_territories", self.win_territories),
            ("days", self.days),
            ("max_orders", self.max_orders),
            ("degree", self.degree),
            ("draw_divisor", self.draw_divisor),
            ("check_die", self.check_die.into()),
            ("draw_die", self.draw_die.into()),
            ("winner_die", self.winner_die.into()),
            ("loser_die", self.loser_die.into()),
            ("discord_die", self.discord_die.into()),
            ("theft_die", self.theft_die.into()),
            ("spot_die", self.spot_die.into()),
        ])?;
        for (sold, bought, lot) in self.lots() {
            require!(!lot.contains(&0), "{sold}_for_{bought} is [pay, get], and both must be at least 1.");
        }
        require!(self.loot_percent <= 100, "loot_percent can be at most 100.");
        Ok(())
    }

    /// A house map may keep only some of the usual homes, so those that it lacks are passed over.
    fn settle_homes(&mut self) -> Result<(), String> {
        let territories = || self.map.territories().map(Place::as_str);
        let (mut homes, mut seen) = (Vec::new(), BTreeSet::new());
        for home in &self.homes {
            require!(seen.insert(home), "homes: {home} is listed twice.");
            match self.map.territories().find(|territory| *territory == home) {
                Some(territory) => homes.push(territory.clone()),
                None => require!(
                    words::nearest(home.as_str(), territories()).is_none(),
                    "homes: {}",
                    words::unknown("territory", home.as_str(), territories())
                ),
            }
        }
        require!(homes.len() >= 2, "homes must list at least two territories that are on the map.");
        self.homes = homes;
        Ok(())
    }

    pub fn lots(&self) -> [(Commodity, Commodity, Lot); 4] {
        use Commodity::{Henchmen, Power, Supplies};
        [
            (Supplies, Power, self.supplies_for_power),
            (Supplies, Henchmen, self.supplies_for_henchmen),
            (Power, Supplies, self.power_for_supplies),
            (Power, Henchmen, self.power_for_henchmen),
        ]
    }

    pub fn lot(&self, sold: Commodity, bought: Commodity) -> Result<Lot, String> {
        let found = self.lots().into_iter().find(|lot| (lot.0, lot.1) == (sold, bought));
        found.map(|(_, _, lot)| lot).ok_or_else(|| format!("Nobody makes that trade. The lots are {}.", self.prices()))
    }

    pub fn prices(&self) -> String {
        words::list(self.lots().map(|(sold, bought, [pay, get])| {
            format!("{} for {}", Prize::from(sold).count(pay), Prize::from(bought).count(get))
        }))
    }

    /// "7 times in 10": how often a check with this much added reaches a difficulty.
    pub fn odds(&self, added: u64, difficulty: u64) -> String {
        let faces = u64::from(self.check_die);
        match (faces + added + 1).saturating_sub(difficulty) {
            0 => "never".into(),
            good if good >= faces => "always".into(),
            good => format!("{} in {faces}", words::count(good, "time")),
        }
    }
}

/// With no figure above a million, the rules' sums cannot overflow.
fn check_sizes(settings: &serde_json::Value) -> Result<(), String> {
    for (setting, value) in facts::leaves(settings) {
        let figures = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let fits = figures.iter().filter_map(|figure| figure.as_f64()).all(|it| it.abs() <= facts::LARGEST_NUMBER);
        require!(fits, "{setting} can be at most {}.", facts::LARGEST_NUMBER);
    }
    Ok(())
}
