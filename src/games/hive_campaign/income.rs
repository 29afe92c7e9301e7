//! Gangers working territories and contacts (7.1).

use std::cmp::Reverse;
use std::fmt;

use serde::Serialize;

use super::event_table::Effect;
use super::income_chart::Cell;
use super::map::Hex;
use super::news::News;
use super::orders::Order;
use super::review::Sender;
use super::round::Round;
use super::settings::{Kind, Settings};
use super::state::{Campaign, Contact, Gang};
use crate::engine::{Seat, require, words};

/// Territories sort first, in map order, and then contacts in name order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
pub enum Source {
    Territory(Hex),
    Contact(Contact),
}

/// One gang's income for a round. Only it and the GM may see this.
#[derive(Serialize)]
pub struct Accounts {
    pub worked: Vec<Takings>,
    /// What the round's event adds.
    pub event: i64,
    pub gross: i64,
    pub members: u32,
    pub profit: i64,
    pub credits: i64,
}

#[derive(Serialize)]
pub struct Takings {
    source: Source,
    kind: Option<String>,
    die: Option<u32>,
    amount: i64,
}

impl Kind {
    /// Doubled, so that it is a whole number.
    pub fn twice_average(&self) -> i64 {
        2 * i64::from(self.base) + 7 * i64::from(self.pip)
    }

    /// "15", "5 x D6", "10 + 5 x D6".
    pub fn formula(&self) -> String {
        match (self.base, self.pip) {
            (base, 0) => base.to_string(),
            (0, pip) => format!("{pip} x D6"),
            (base, pip) => format!("{base} + {pip} x D6"),
        }
    }
}

impl Gang {
    pub fn workers(&self) -> usize {
        self.roster.gangers.saturating_sub(self.downed) as usize
    }
}

impl Source {
    pub fn kind<'a>(&'a self, campaign: &'a Campaign) -> Option<&'a str> {
        match self {
            Self::Territory(hex) => campaign.kind_at(*hex),
            Self::Contact(contact) => Some(&contact.kind),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Territory(hex) => hex.fmt(f),
            Self::Contact(contact) => contact.fmt(f),
        }
    }
}

impl Campaign {
    /// Best first, by average yield.
    pub fn sources(&self, settings: &Settings, seat: &Seat) -> Vec<Source> {
        let contacts = self.gang(seat).into_iter().flat_map(|gang| gang.contacts.clone()).map(Source::Contact);
        let mut sources: Vec<Source> = self.territories(seat).map(Source::Territory).chain(contacts).collect();
        let worth =
            |source: &Source| source.kind(self).and_then(|kind| settings.kinds.get(kind)).map(Kind::twice_average);
        sources.sort_by_cached_key(|source| (Reverse(worth(source).unwrap_or(0)), source.clone()));
        sources
    }

    /// What a gang works if it does not say.
    pub fn best_sources(&self, settings: &Settings, seat: &Seat) -> Vec<Source> {
        let mut sources = self.sources(settings, seat);
        sources.truncate(self.gang(seat).map_or(0, Gang::workers));
        sources
    }
}

fn times(source: &Source, sources: &[Source]) -> usize {
    sources.iter().filter(|other| *other == source).count()
}

impl Sender<'_> {
    pub fn collect(&self, named: &[Source]) -> Result<String, String> {
        let (own, workers) = (self.campaign.sources(self.settings, self.seat), self.gang()?.workers());
        for source in named {
            let held = times(source, &own);
            require!(held > 0, "{source} is not yours. You have {}.", words::list(&own));
            require!(times(source, named) <= held, "You can work {source} only {}.", words::count(held, "time"));
        }
        require!(
            named.len() <= workers,
            "You have {} fit to work, so name no more than that.",
            words::count(workers, "ganger")
        );
        let kinds = named.iter().filter_map(|source| self.settings.kinds.get(source.kind(self.campaign)?));
        Ok(format!("yields about {} before upkeep", kinds.map(Kind::twice_average).sum::<i64>() / 2))
    }

    pub fn collect_warning(&self, named: &[Source]) -> Option<String> {
        let idle = self.gang().ok()?.workers().saturating_sub(named.len());
        (idle > 0).then(|| format!("That leaves {} idle. Only what you name is worked.", words::count(idle, "ganger")))
    }
}

impl Round<'_> {
    pub fn collect_income(&mut self) -> Result<(), String> {
        let active: Vec<Seat> = self.campaign.active().map(|(seat, _)| seat.clone()).collect();
        for seat in active {
            let worked = self.work_sources(&seat);
            self.bank(seat, worked)?;
        }
        Ok(())
    }

    fn work_sources(&mut self, seat: &Seat) -> Vec<Takings> {
        let named = self.orders_of(seat).find_map(|order| match order {
            Order::Collect(sources) => Some(sources.clone()),
            _ => None,
        });
        let mut worked: Vec<Takings> = Vec::new();
        for source in named.unwrap_or_else(|| self.campaign.best_sources(self.settings, seat)) {
            let nth = 1 + worked.iter().filter(|earlier| earlier.source == source).count();
            let label = match &source {
                Source::Territory(hex) => format!("income.{hex}"),
                Source::Contact(contact) => format!("income.{seat}.{contact}.{nth}"),
            };
            let kind = source.kind(self.campaign).map(String::from);
            let rates = kind.as_ref().and_then(|kind| self.settings.kinds.get(kind));
            let (base, pip) = rates.map_or((0, 0), |kind| (i64::from(kind.base), i64::from(kind.pip)));
            let die = (pip != 0).then(|| self.dice.roll_secretly(label, 6));
            worked.push(Takings { source, kind, die, amount: base + pip * i64::from(die.unwrap_or(0)) });
        }
        worked
    }

    fn bank(&mut self, seat: Seat, worked: Vec<Takings>) -> Result<(), String> {
        let event = self.settings.modifier(self.campaign.event, Effect::Income);
        let gross = (worked.iter().map(|takings| takings.amount).sum::<i64>() + event).max(0);
        let gang = self.campaign.gang_mut(&seat)?;
        let members = gang.roster.members;
        let (profit, starving) = match self.settings.chart(gross, members) {
            Cell::Profit(profit) => (profit.into(), 0),
            Cell::Starve(hungry) => (0, if gang.outlaw { hungry.min(members) } else { 0 }),
        };
        let credits = gang.credits.saturating_add(profit);
        (gang.gross, gang.profit, gang.starving, gang.credits) = (gross, profit, starving, credits);
        let accounts = Accounts { worked, event, gross, members, profit, credits };
        self.log.private(&seat, News::Income { seat: seat.clone(), accounts });
        if starving > 0 {
            self.log.public(News::Starving { seat, members: starving });
        }
        Ok(())
    }
}
