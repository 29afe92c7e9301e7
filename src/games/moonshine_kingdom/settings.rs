//! The game's figures (1). `config/rules/moonshine-kingdom.toml` says what each means.

use serde::{Deserialize, Serialize};

use super::setup::STARTING_RUNNERS;
use crate::engine::{facts, require, settings};

const MOST_DOLLARS: u64 = 1_000_000;
const LARGEST_COUNT: u64 = 1_000;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub morning_hours: u32,
    pub play_hours: u32,
    pub fight_hours: u32,
    pub claim_hours: u32,
    pub verdict_hours: u32,

    pub last_day: u32,
    pub max_fails: u32,
    pub max_deals: u32,
    pub heat_limit: u32,
    pub signature_limit: u32,
    pub muscle_cap: u32,
    pub market_extra: u32,

    pub start_influence: u32,
    pub ledger_size: u32,
    pub bribe_prices: Vec<u64>,

    pub runner_limit: u32,
    pub moonshine_limit: u32,
    pub rum_limit: u32,
    pub mark_limit: u32,

    pub start_cash: u64,
    pub moonshine_price: u64,
    pub rum_price: u64,
    pub peddle_price: u64,
    pub greed_at: u32,
    pub recruit_price: u64,
    pub secure_price: u64,
    pub extort_rate: u64,
    pub collect_rate: u64,
    pub loan: u64,
    pub repayment: u64,

    pub crown_respect: u32,
    pub rat_penalty: u32,
    pub welsher_penalty: u32,

    #[serde(default, skip_serializing)]
    pub refinements: Refinements,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Refinements {
    pub mob_of_colour: bool,
}

impl Settings {
    pub fn read(text: &str) -> Result<Self, String> {
        let read: Self = settings::parse(text)?;
        for (setting, value) in facts::leaves(&facts::json(&read)) {
            let money = ["cash", "price", "rate", "loan", "repayment"].iter().any(|word| setting.contains(word));
            let most = if money { MOST_DOLLARS } else { LARGEST_COUNT };
            let figures = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let fits = figures.iter().all(|figure| figure.as_u64().is_some_and(|figure| (1..=most).contains(&figure)));
            require!(fits, "{setting} must be from 1 to {most}.");
        }
        require!(
            read.runner_limit >= STARTING_RUNNERS,
            "runner_limit must be at least {STARTING_RUNNERS}, the Runners that a mob starts with."
        );
        Ok(read)
    }

    /// The Influence that earns the Nod.
    pub fn ceiling(&self) -> u32 {
        self.start_influence + self.bribe_prices.len() as u32
    }

    /// `None` at the ceiling.
    pub fn bribe_price(&self, influence: u32) -> Option<u64> {
        self.bribe_prices.get(influence.saturating_sub(self.start_influence) as usize).copied()
    }

    pub fn market_size(&self, seats: usize) -> usize {
        seats + self.market_extra as usize
    }
}
