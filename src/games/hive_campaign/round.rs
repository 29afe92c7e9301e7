//! The steps of a round, in order, and whom each awaits (4.1).

use super::news::News;
use super::orders::Order;
use super::settings::Settings;
use super::state::{Campaign, Gang, Phase};
use crate::engine::{Dice, Log, Seat};

pub struct Round<'a> {
    pub settings: &'a Settings,
    pub campaign: &'a mut Campaign,
    /// The open step's accepted orders, by seat name.
    pub orders: Vec<(&'a Seat, &'a Order)>,
    pub dice: &'a mut Dice,
    pub log: &'a mut Log<News>,
}

impl<'a> Round<'a> {
    /// Runs the open step, and opens the next.
    pub fn run_step(&mut self) -> Result<(), String> {
        self.update_rosters()?;
        self.campaign.phase = match self.campaign.phase {
            Phase::Place => {
                self.place_territories()?;
                self.draw_kinds();
                Phase::Challenge
            }
            Phase::Challenge => {
                self.clear_last_round();
                self.pair_gangs();
                Phase::Choose
            }
            Phase::Choose => {
                self.settle_sites()?;
                self.settle_scenarios()?;
                Phase::Battle
            }
            Phase::Battle => {
                self.take_reports()?;
                Phase::Verdict
            }
            Phase::Verdict => {
                self.settle_disputes()?;
                self.make_captures()?;
                Phase::Income
            }
            Phase::Income => {
                self.collect_income()?;
                self.hold_territories();
                self.roll_event();
                self.end_round()
            }
            Phase::Over => Phase::Over,
        };
        self.orders.clear();
        Ok(())
    }

    pub fn run_unawaited_steps(&mut self) -> Result<(), String> {
        while self.campaign.phase != Phase::Over && self.campaign.awaiting().is_empty() {
            self.run_step()?;
        }
        Ok(())
    }

    pub fn orders_of(&self, seat: &Seat) -> impl Iterator<Item = &'a Order> {
        self.orders.iter().filter(move |(sender, _)| *sender == seat).map(|(_, order)| *order)
    }

    /// Each battle's two gangs, in name order.
    pub fn pairs(&self) -> Vec<[Seat; 2]> {
        self.campaign.battles.iter().map(|(name, battle)| [name.clone(), battle.rival.clone()]).collect()
    }
}

impl Campaign {
    pub fn awaiting(&self) -> Vec<Seat> {
        let gangs = self.active().filter(|(seat, gang)| self.awaits(seat, gang)).map(|(seat, _)| seat.clone());
        let disputed = self.phase == Phase::Verdict && self.disputes().next().is_some();
        gangs.chain(disputed.then(Seat::gm)).collect()
    }

    fn awaits(&self, seat: &Seat, gang: &Gang) -> bool {
        match self.phase {
            Phase::Place => gang.to_place > 0,
            Phase::Challenge => true,
            Phase::Choose => self.battles.values().any(|battle| battle.chooser.as_ref() == Some(seat)),
            Phase::Battle => self.engagement(seat).is_some(),
            Phase::Income => gang.workers() > 0 && self.score(seat) > gang.workers(),
            Phase::Verdict | Phase::Over => false,
        }
    }

    pub fn title(&self) -> String {
        let step = match self.phase {
            Phase::Place => return "Round 1: placing".into(),
            Phase::Over => return format!("Round {}", self.round),
            Phase::Challenge => "challenges",
            Phase::Choose => "sites",
            Phase::Battle => "battles",
            Phase::Verdict => "verdicts",
            Phase::Income => "income",
        };
        format!("Round {}: {step}", self.round)
    }
}
