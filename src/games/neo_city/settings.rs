//! The shape of `config/rules/neo-city.toml`, which explains each setting.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Value;

use super::map::{Layout, Special, Yields};
use super::purse::Purse;
use super::roster::{Asset, Bonuses, Specialist};
use crate::engine::{require, settings};

/// Low enough that no product of settings and facts overflows.
const LARGEST_FIGURE: i64 = 100_000;
const MOST_FACES: u32 = 100;
const MOST_COLORS: usize = 13;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub turns: i64,
    pub start_year: i64,
    pub start_funds: i64,
    pub start_thugs: i64,
    pub start_notoriety: i64,
    pub start_actions: i64,
    pub colors: Vec<String>,
    pub die: u32,
    pub target: i64,
    pub specialists: Specialists,
    pub influence: Influence,
    pub claim: Claim,
    pub launder: Earning,
    pub hire_thugs: Earning,
    pub hire: Hire,
    pub assassinate: Assassinate,
    pub bribe: Bribe,
    pub tip_off: TipOff,
    pub expand: Expand,
    pub raid: Raid,
    pub bomb: Bomb,
    pub war: War,
    pub notoriety: Notoriety,
    pub upkeep: Upkeep,
    pub score: Score,
    pub yields: Yields,
    pub specials: BTreeMap<String, Special>,
    pub map: Layout,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Specialists {
    pub slots: i64,
    pub more_slots: Bonuses,
    levels: Bonuses,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Influence {
    pub roll: Bonuses,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    pub cost: i64,
    pub cost_with_influence: i64,
    pub notoriety: i64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Earning {
    pub gain: i64,
    pub more: Bonuses,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hire {
    pub cost: i64,
    pub cost_per_level: i64,
    pub discount: Bonuses,
    pub roll: Bonuses,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assassinate {
    pub cost_per_level: Purse,
    pub roll: Bonuses,
    pub notoriety: i64,
    pub failure_notoriety: i64,
    pub victim_notoriety: i64,
    pub own_notoriety: i64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bribe {
    pub cost_per_notoriety: i64,
    pub roll: Bonuses,
    pub relief: i64,
    pub more_relief: Bonuses,
    pub failure_notoriety: i64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TipOff {
    pub cost: Purse,
    pub roll: Bonuses,
    pub victim_notoriety: i64,
    pub more_victim_notoriety: Bonuses,
    pub failure_notoriety: i64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expand {
    pub cost: Purse,
    pub districts_needed: usize,
    pub roll: Bonuses,
    pub actions_gained: i64,
    pub most_actions: i64,
    pub notoriety: i64,
    pub failure_loss: Purse,
    pub spares_funds: Vec<Asset>,
    pub spares_thugs: Vec<Asset>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Raid {
    pub cost: i64,
    pub loot: i64,
    pub roll: Bonuses,
    pub guards: Bonuses,
    pub notoriety: i64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bomb {
    pub cost: Purse,
    pub roll: Bonuses,
    pub notoriety: i64,
    pub victim_notoriety: i64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct War {
    pub funds_per_thug: i64,
    pub attack: Bonuses,
    pub defence: Bonuses,
    pub home_defence: i64,
    pub loss_divisor: i64,
    pub most_losses: i64,
    pub hopeless_deficit: i64,
    pub notoriety: i64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Notoriety {
    pub police: Bonuses,
    pub counsel: Bonuses,
    pub rumours_from: i64,
    pub rumours_penalty: i64,
    pub alert_from: i64,
    pub alert_extra: i64,
    pub investigation_from: i64,
    pub investigation_factor: i64,
    pub crackdowns_from: i64,
    pub out_from: i64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upkeep {
    pub notoriety_fades: i64,
    pub crackdown_on: u32,
    pub crackdown_relief: i64,
    pub funds: Bonuses,
    pub thugs: Bonuses,
    pub deal_divisor: i64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Score {
    pub funds: i64,
    pub thugs: i64,
    pub specialist: i64,
    pub district: i64,
    pub special: i64,
    pub notoriety_divisor: i64,
}

impl Settings {
    pub fn read(text: &str) -> Result<Self, String> {
        let table: toml::Table = settings::parse(text)?;
        table.iter().try_for_each(|(key, value)| check_figures(key, value))?;
        let read: Self = settings::parse(text)?;
        settings::check_positive([
            ("turns", read.turns),
            ("start_actions", read.start_actions),
            ("war.loss_divisor", read.war.loss_divisor),
            ("notoriety.out_from", read.notoriety.out_from),
            ("upkeep.deal_divisor", read.upkeep.deal_divisor),
            ("score.notoriety_divisor", read.score.notoriety_divisor),
        ])?;
        require!((2..=MOST_FACES).contains(&read.die), "die must have from 2 to {MOST_FACES} faces.");
        require!((2..=MOST_COLORS).contains(&read.colors.len()), "colors must have from 2 to {MOST_COLORS} entries.");
        settings::check_names("colors", read.colors.iter().map(String::as_str))?;
        Ok(read)
    }

    pub fn level(&self, specialist: Specialist) -> i64 {
        self.specialists.levels.of(Asset::Specialist(specialist))
    }
}

fn check_figures(path: &str, value: &Value) -> Result<(), String> {
    match value {
        Value::Integer(figure) if !(0..=LARGEST_FIGURE).contains(figure) => {
            Err(format!("{path} must be from 0 to {LARGEST_FIGURE}, not {figure}."))
        }
        Value::Table(table) => table.iter().try_for_each(|(key, value)| check_figures(&format!("{path}.{key}"), value)),
        _ => Ok(()),
    }
}
