//! Joining, homes and the starting rolls (3.1, 3.2).

use std::collections::BTreeMap;

use super::map::Hex;
use super::news::News;
use super::roster::Roster;
use super::round::Round;
use super::settings::{CONTACTS, Settings};
use super::state::{Campaign, Contact, Gang, Phase, Territory};
use crate::engine::{Entrant, JoinOption, Seat, require, words};

const LARGEST_FIGURE: u32 = 1_000_000;

pub fn join_options(settings: &Settings) -> Vec<JoinOption> {
    let Settings { rating, members, gangers, max_members, .. } = settings;
    vec![
        JoinOption::new("home", "A free hex, such as 1C3. Leave it out to be given one."),
        JoinOption::new("outlaw", "yes or no. Outlaws live on the outlaw levels, and start with their home alone."),
        JoinOption::new("rating", format!("Your gang's rating, if it is not {rating}.")),
        JoinOption::new("members", format!("How many members it has, if not {members}. At most {max_members}.")),
        JoinOption::new("gangers", format!("How many of them can collect income, if not {gangers}.")),
    ]
}

impl Settings {
    /// The territories where such a gang may live, in map order.
    fn homes_for(&self, outlaw: bool) -> impl Iterator<Item = Hex> {
        let suitable = self.territories().filter(move |(_, level)| self.outlaw_types.contains(&level.r#type) == outlaw);
        suitable.map(|(hex, _)| hex)
    }
}

fn sort_of(outlaw: bool) -> &'static str {
    if outlaw { "an outlaw gang" } else { "a lawful gang" }
}

fn figure(entrant: &Entrant, key: &str, usual: u32) -> Result<u32, String> {
    let Some(typed) = entrant.option(key) else { return Ok(usual) };
    let figure = typed.parse().ok().filter(|figure| *figure <= LARGEST_FIGURE);
    figure.ok_or_else(|| format!("{key} must be a whole number from 0 to a million, not '{typed}'."))
}

fn gang(settings: &Settings, entrant: &Entrant) -> Result<Gang, String> {
    let outlaw = match entrant.option("outlaw").map(str::to_lowercase).as_deref() {
        None | Some("no") => false,
        Some("yes") => true,
        Some(typed) => return Err(format!("outlaw must be yes or no, not '{typed}'.")),
    };
    let members = figure(entrant, "members", settings.members)?;
    let gangers = figure(entrant, "gangers", settings.gangers.min(members))?;
    let roster = Roster { rating: figure(entrant, "rating", settings.rating)?, members, gangers }.checked(settings)?;
    let home = entrant.option("home").map(|typed| named_home(settings, typed, outlaw)).transpose()?;
    Ok(Gang { home, outlaw, roster, ..Gang::default() })
}

fn named_home(settings: &Settings, typed: &str, outlaw: bool) -> Result<Hex, String> {
    let home = settings.territory(typed.parse()?)?;
    let mut levels: Vec<u8> = settings.homes_for(outlaw).map(|hex| hex.level).collect();
    levels.dedup();
    require!(!levels.is_empty(), "This map has no level where {} can live.", sort_of(outlaw));
    require!(
        levels.contains(&home.level),
        "{home} is no home for {}. Choose a hex on level {}.",
        sort_of(outlaw),
        words::either(levels)
    );
    Ok(home)
}

/// The gangs as they joined, if there are homes for them all.
pub fn gangs(settings: &Settings, entrants: &[Entrant]) -> Result<BTreeMap<Seat, Gang>, String> {
    let mut gangs: BTreeMap<Seat, Gang> = BTreeMap::new();
    for entrant in entrants {
        let gang = gang(settings, entrant)?;
        if let Some(home) = gang.home
            && let Some((other, _)) = gangs.iter().find(|(_, other)| other.home == gang.home)
        {
            return Err(format!("{home} is already the home of {other}. Choose another hex."));
        }
        let alike = gangs.values().filter(|other| other.outlaw == gang.outlaw).count();
        require!(alike < settings.homes_for(gang.outlaw).count(), "No home is left for {}.", sort_of(gang.outlaw));
        gangs.insert(entrant.seat.clone(), gang);
    }
    Ok(gangs)
}

/// The campaign before any die is rolled.
pub fn campaign(settings: &Settings, entrants: &[Entrant]) -> Result<Campaign, String> {
    let seats = gangs(settings, entrants)?;
    let resident = |hex| seats.iter().find(|(_, gang)| gang.home == Some(hex)).map(|(seat, _)| seat.clone());
    let hexes = settings.territories().map(|(hex, _)| (hex, Territory { owner: resident(hex), kind: None })).collect();
    Ok(Campaign { round: 1, event: 0, phase: Phase::Place, hexes, seats, battles: BTreeMap::new() })
}

impl Round<'_> {
    pub fn set_up(&mut self) -> Result<(), String> {
        for (seat, mut gang) in self.campaign.seats.clone() {
            let home = gang.home.map_or_else(|| self.draw_home(&seat, gang.outlaw), Ok)?;
            gang.home = Some(home);
            if !gang.outlaw {
                self.roll_for_extras(&seat, &mut gang);
            }
            let Gang { outlaw, to_place, contacts, .. } = gang.clone();
            self.log.public(News::Arrived { seat: seat.clone(), home, outlaw, to_place, contacts });
            self.campaign.seats.insert(seat, gang);
        }
        Ok(())
    }

    fn draw_home(&mut self, seat: &Seat, outlaw: bool) -> Result<Hex, String> {
        let free: Vec<Hex> = self.settings.homes_for(outlaw).filter(|hex| self.campaign.is_unowned(*hex)).collect();
        let home =
            *self.dice.draw(format!("home.{seat}"), &free).ok_or_else(|| format!("No home is left for {seat}."))?;
        self.campaign.set_owner(home, Some(seat));
        Ok(home)
    }

    fn roll_for_extras(&mut self, seat: &Seat, gang: &mut Gang) {
        for number in 1..=self.settings.extra_territories {
            let label = format!("start.{seat}.{number}");
            if self.dice.roll(&label, 6) < self.settings.contact_on {
                gang.to_place += 1;
            } else if let Some(settlement) = self.dice.draw(format!("{label}.where"), &self.settings.settlements)
                && let Some(kind) = self.dice.draw(format!("{label}.kind"), self.settings.table(CONTACTS))
            {
                gang.gain(Contact { settlement: settlement.name.clone(), kind: kind.clone() });
            }
        }
    }
}
