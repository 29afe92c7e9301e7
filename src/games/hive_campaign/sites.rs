//! Where each battle is fought (5.3).

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::map::Hex;
use super::news::News;
use super::orders::Order;
use super::review::Sender;
use super::round::Round;
use super::settings::Settings;
use super::state::Campaign;
use crate::engine::{Seat, require, words};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Site {
    Territory(Hex),
    Settlement(String),
}

impl Site {
    pub fn hex(&self) -> Option<Hex> {
        match self {
            Self::Territory(hex) => Some(*hex),
            Self::Settlement(_) => None,
        }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Territory(hex) => hex.fmt(f),
            Self::Settlement(name) => name.fmt(f),
        }
    }
}

impl Settings {
    pub fn site(&self, name: &str) -> Result<Site, String> {
        match name.parse() {
            Ok(hex) => self.territory(hex).map(Site::Territory),
            Err(_) => self.check_settlement(name).map(|()| Site::Settlement(name.into())),
        }
    }

    pub fn check_settlement(&self, name: &str) -> Result<(), String> {
        let names = || self.settlements.iter().map(|settlement| settlement.name.as_str());
        require!(names().any(|known| known == name), "{}", words::unknown("settlement", name, names()));
        Ok(())
    }
}

impl Campaign {
    fn check_allowed(&self, hex: Hex, gangs: [&Seat; 2]) -> Result<(), String> {
        require!(!self.is_home(hex), "{hex} is a gang's home, and homes are never fought over.");
        match self.owner(hex).filter(|owner| !gangs.contains(owner)) {
            Some(owner) => Err(format!("{hex} belongs to {owner}, who is not in this battle.")),
            None => Ok(()),
        }
    }

    /// Whether the site is a territory that already hosts the battle of other gangs.
    fn is_taken(&self, site: &Site, gangs: [&Seat; 2]) -> bool {
        let mut others = self.battles.iter().filter(|(name, _)| !gangs.contains(name));
        site.hex().is_some() && others.any(|(_, battle)| battle.site.as_ref() == Some(site))
    }

    /// The list that a random site is drawn from.
    pub fn sites_near(&self, settings: &Settings, gangs: [&Seat; 2]) -> Vec<Site> {
        let near: BTreeSet<Hex> =
            gangs.iter().flat_map(|seat| self.territories(seat).chain(self.frontier(seat))).collect();
        let allowed = near.into_iter().filter(|hex| self.check_allowed(*hex, gangs).is_ok()).map(Site::Territory);
        let settlements = settings.settlements.iter().map(|settlement| Site::Settlement(settlement.name.clone()));
        allowed.chain(settlements).filter(|site| !self.is_taken(site, gangs)).collect()
    }

    /// "2C3 (vents, held by bolt)", "the settlement Dustgate".
    pub fn describe(&self, site: &Site) -> String {
        let Some(hex) = site.hex() else { return format!("the settlement {site}") };
        let holder = self.owner(hex).map_or_else(|| "unowned".into(), |owner| format!("held by {owner}"));
        let details: Vec<&str> = self.kind_at(hex).into_iter().chain([holder.as_str()]).collect();
        format!("{hex} ({})", details.join(", "))
    }
}

impl Sender<'_> {
    pub fn choose(&self, site: &Site, scenario: Option<&str>) -> Result<String, String> {
        let (Self { settings, campaign, seat }, engagement) = (self, self.engagement()?);
        site.hex().map_or(Ok(()), |hex| campaign.check_allowed(hex, [seat, engagement.opponent]))?;
        let meeting = format!("you meet {} at {}", engagement.opponent, campaign.describe(site));
        let Some(scenario) = scenario else { return Ok(format!("{meeting}; the dice pick the scenario")) };
        require!(
            settings.picks_scenario(engagement.battle.roll),
            "This time you choose only the site, and the dice pick the scenario. Send: choose {site}"
        );
        let (played, available) = (settings.as_played(campaign, site, scenario), settings.available(campaign, site));
        require!(
            available.contains(&played),
            "{scenario} cannot be played at {site}. Choose {}.",
            words::either(&available)
        );
        Ok(format!("{meeting}, to play {played}"))
    }

    pub fn site_warning(&self, site: &Site) -> Option<String> {
        let hex = site.hex()?;
        if self.campaign.owner(hex) == Some(self.seat) {
            return Some(format!("{hex} is already yours. A win there gains no ground, and a defeat could lose it."));
        }
        let joined = self.campaign.joined_to_home(self.seat).iter().any(|own| own.touches(hex));
        (!joined)
            .then(|| format!("No territory of yours joins {hex} to your home. Each round you would roll to hold it."))
    }
}

impl Round<'_> {
    pub fn settle_sites(&mut self) -> Result<(), String> {
        self.pairs().iter().try_for_each(|[name, rival]| self.grant_choice([name, rival]))?;
        for [name, rival] in &self.pairs() {
            let sites = self.campaign.sites_near(self.settings, [name, rival]);
            let battle = self.campaign.battle_mut(name)?;
            if battle.site.is_none() {
                battle.site = self.dice.draw(format!("site.{name}"), &sites).cloned();
            }
        }
        Ok(())
    }

    fn grant_choice(&mut self, gangs: [&Seat; 2]) -> Result<(), String> {
        for &(seat, order) in self.orders.iter().filter(|(seat, _)| gangs.contains(seat)) {
            let Order::Choose(site, scenario) = order else { continue };
            if self.campaign.is_taken(site, gangs) {
                self.log.private(seat, News::ChoiceFailed { seat: seat.clone(), site: site.clone() });
            } else {
                let battle = self.campaign.battle_mut(gangs[0])?;
                (battle.site, battle.scenario) = (Some(site.clone()), scenario.clone());
            }
        }
        Ok(())
    }
}
