//! The event that ends each round (8.2).

use serde::Deserialize;

use super::news::News;
use super::round::Round;
use super::settings::Settings;
use crate::engine::Seat;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EventRow {
    pub from: u32,
    pub to: u32,
    pub name: String,
    #[serde(default)]
    effect: Effect,
    #[serde(default)]
    amount: i32,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    #[default]
    None,
    Income,
    Hold,
    Grudge,
    Underdog,
}

impl EventRow {
    /// What it does to the round that it governs, if anything.
    pub fn rule(&self) -> Option<String> {
        let amount = self.amount;
        match self.effect {
            Effect::Income => Some(format!("{amount:+} to every gang's gross income")),
            Effect::Hold => Some(format!("{amount:+} to every roll to hold a territory that is cut off from home")),
            Effect::Grudge => Some("every battle is a grudge match, for double experience".into()),
            Effect::None | Effect::Underdog => None,
        }
    }
}

impl Settings {
    pub fn event_row(&self, event: u32) -> Option<&EventRow> {
        // 0 stands for no event yet, whatever a GM's table covers.
        self.events.iter().find(|row| event > 0 && (row.from..=row.to).contains(&event))
    }

    /// The event's amount, if it has this effect.
    pub fn modifier(&self, event: u32, effect: Effect) -> i64 {
        self.event_row(event).filter(|row| row.effect == effect).map_or(0, |row| row.amount.into())
    }

    pub fn is_bad_blood(&self, event: u32) -> bool {
        self.event_row(event).is_some_and(|row| row.effect == Effect::Grudge)
    }
}

impl Round<'_> {
    pub fn roll_event(&mut self) {
        let roll = 10 * self.dice.roll("event.1", 6) + self.dice.roll("event.2", 6);
        self.campaign.event = roll;
        let Some(row) = self.settings.event_row(roll) else { return };
        let rule = row.rule().filter(|_| !self.is_last());
        self.log.public(News::Event { roll, name: row.name.clone(), rule });
        if row.effect == Effect::Underdog {
            self.pay_underdogs(row.amount.into());
        }
    }

    fn pay_underdogs(&mut self, credits: i64) {
        let scores = || self.campaign.active().map(|(seat, _)| (self.campaign.score(seat), seat));
        let lowest = scores().map(|(score, _)| score).min();
        let gangs: Vec<Seat> =
            scores().filter(|(score, _)| Some(*score) == lowest).map(|(_, seat)| seat.clone()).collect();
        for (seat, gang) in self.campaign.seats.iter_mut().filter(|(seat, _)| gangs.contains(seat)) {
            gang.credits = gang.credits.saturating_add(credits);
            self.log.public(News::Windfall { seat: seat.clone(), credits });
        }
    }
}
