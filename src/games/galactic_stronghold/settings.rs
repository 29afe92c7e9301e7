//! The game's figures (1). `config/rules/galactic-stronghold.toml` says what each means.

use serde::{Deserialize, Serialize};

use super::names::WorldName;
use super::state::Role;
use crate::engine::{require, settings};

/// The most seats, and the most empty planets, that one picture of the galaxy can show.
const MOST_WORLDS: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub deadline: String,
    pub timezone: String,
    pub days: u32,

    pub empty_planets: Vec<WorldName>,
    pub roles: Vec<Role>,
    pub start: Starts,

    pub income: u32,
    pub pass_income: u32,
    pub trade_award: u32,
    pub raid_award: u32,
    pub battle_award: u32,
    pub taskforce_award: u32,
    pub escort_award: u32,

    pub recruit_cost: u32,
    pub recruit_people: u32,
    pub first_point_cost: u32,
    pub point_cost: u32,
    pub point_band: u32,
    pub first_police_cost: u32,
    pub police_cost: u32,
    pub caravan_cost: u32,
    pub caravan_step: u32,

    pub offer_cost: u32,
    pub offer_refund: u32,
    pub route_cost: u32,
    pub licence_cost: u32,
    pub declare_trading_cost: u32,
    pub declare_warring_cost: u32,
    pub fine: u32,

    pub claim_cost: u32,
    pub taskforce_claim_cost: u32,
    pub colonise_cost: u32,
    pub settlers: u32,

    pub battle_kills: u32,
    pub trading_kills: u32,
    pub repulse_kills: u32,
    pub tie_loss: u32,
    pub visit_base: u32,
    pub visit_divisor: u32,

    pub raid_kills: u32,
    pub taskforce_loss: u32,
    pub taskforce_tie_loss: u32,
    pub taskforce_kills: u32,
    pub escort_kills: u32,
    pub escort_raider_loss: u32,

    #[serde(default)]
    pub refinements: Refinements,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Refinements {
    pub world_names: Vec<WorldName>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Starts {
    warring: Start,
    trading: Start,
    guerilla: Start,
    taskforce: Start,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    pub exp: u32,
    pub military: u32,
    pub trading: u32,
    pub police: u32,
    pub population: u32,
    pub caravans: u32,
}

impl Settings {
    pub fn read(text: &str) -> Result<Self, String> {
        let read: Self = settings::parse(text)?;
        read.check_clock()?;
        read.check_galaxy()?;
        settings::check_positive([
            ("days", read.days),
            ("recruit_people", read.recruit_people),
            ("point_band", read.point_band),
            ("caravan_step", read.caravan_step),
            ("settlers", read.settlers),
            ("visit_divisor", read.visit_divisor),
        ])?;
        Ok(read)
    }

    fn check_clock(&self) -> Result<(), String> {
        let Self { deadline, timezone, .. } = self;
        let time = chrono::NaiveTime::parse_from_str(deadline, "%H:%M");
        require!(time.is_ok(), "deadline: '{deadline}' is not a time of day. Write it as \"17:00\".");
        let zone = timezone.parse::<chrono_tz::Tz>();
        require!(zone.is_ok(), "timezone: there is no zone '{timezone}'. Write it as \"America/New_York\".");
        Ok(())
    }

    fn check_galaxy(&self) -> Result<(), String> {
        let longest = self.roles.len().max(self.empty_planets.len());
        require!(longest <= MOST_WORLDS, "roles and empty_planets can each have at most {MOST_WORLDS} entries.");
        let planets = self.roles.iter().filter(|role| role.kind().is_planet()).count();
        require!(planets >= 2, "roles needs at least two entries that get a planet: warring or trading.");
        for role in Role::ALL {
            require!(self.start(role).population > 0, "start.{role}.population must be at least 1.");
        }
        settings::check_names("world_names", self.refinements.world_names.iter().map(WorldName::as_str))?;
        settings::check_names("empty_planets", self.empty_planets.iter().map(WorldName::as_str))
    }

    pub fn start(&self, role: Role) -> &Start {
        match role {
            Role::Warring => &self.start.warring,
            Role::Trading => &self.start.trading,
            Role::Guerilla => &self.start.guerilla,
            Role::Taskforce => &self.start.taskforce,
        }
    }
}
