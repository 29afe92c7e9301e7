//! A gang's rating, members and gangers, which its player keeps up to date (4.2).

use std::fmt;

use serde::{Deserialize, Serialize};

use super::news::News;
use super::orders::Order;
use super::review::Sender;
use super::round::Round;
use super::settings::Settings;
use crate::engine::grammar::Parsed;
use crate::engine::{require, words};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Roster {
    pub rating: u32,
    pub members: u32,
    /// The members who can collect income.
    pub gangers: u32,
}

/// The figures that a `roster` order changes.
pub struct Figures {
    rating: Option<u32>,
    members: Option<u32>,
    gangers: Option<u32>,
}

impl Figures {
    pub fn read(parsed: &Parsed) -> Result<Self, String> {
        require!(parsed.args().next().is_some(), "Say what has changed, such as: roster rating=1100 members=10");
        let [rating, members, gangers] = ["rating", "members", "gangers"].map(|slot| parsed.number(slot));
        Ok(Self { rating, members, gangers })
    }
}

impl Roster {
    fn with(self, figures: &Figures) -> Self {
        Self {
            rating: figures.rating.unwrap_or(self.rating),
            members: figures.members.unwrap_or(self.members),
            gangers: figures.gangers.unwrap_or(self.gangers),
        }
    }

    pub fn checked(self, settings: &Settings) -> Result<Self, String> {
        let (Self { members, gangers, .. }, most) = (self, settings.max_members);
        require!((1..=most).contains(&members), "A gang has from 1 to {most} members, not {members}.");
        require!(
            gangers <= members,
            "That would make {gangers} gangers in a gang of {members}. Gangers count as members, so give both figures."
        );
        Ok(self)
    }
}

impl fmt::Display for Roster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (members, gangers) = (words::count(self.members, "member"), words::count(self.gangers, "ganger"));
        write!(f, "a rating of {} and {members}, with {gangers} among them", self.rating)
    }
}

impl Sender<'_> {
    pub fn roster(&self, figures: &Figures) -> Result<String, String> {
        Ok(format!("you will have {}", self.gang()?.roster.with(figures).checked(self.settings)?))
    }
}

impl Round<'_> {
    pub fn update_rosters(&mut self) -> Result<(), String> {
        for &(seat, order) in &self.orders {
            let Order::Roster(figures) = order else { continue };
            let gang = self.campaign.gang_mut(seat)?;
            let roster = gang.roster.with(figures);
            if std::mem::replace(&mut gang.roster, roster) != roster {
                self.log.public(News::Roster { seat: seat.clone(), roster });
            }
        }
        Ok(())
    }
}
