//! Homes, skills and the city at the start (2).

use std::collections::BTreeMap;

use super::grammar::is_keyword;
use super::map::Site;
use super::settings::Settings;
use super::state::{City, Favour, Gang, Garrison, Phase, Plot, Territory};
use super::terms::{Place, Skill};
use crate::engine::grammar::fold;
use crate::engine::words::Worded;
use crate::engine::{Entrant, JoinOption, Seat, require, words};

const HOME: &str = "home";

pub fn join_options(settings: &Settings) -> Vec<JoinOption> {
    let Settings { skill_default, skill_max, skill_points, .. } = settings;
    let home = format!("{}. Leave it out to be given a free one.", words::either(&settings.homes));
    let skill = |skill: &Skill| {
        let serves = match skill {
            Skill::Combat => "attacking, defending, ambushes and captures",
            Skill::Speed => "acting first, travelling and escaping capture",
            Skill::Stealth => "travelling, hiding and getting away",
            Skill::Awareness => "catching travellers, infiltrators and thieves",
            Skill::Social => "bargains, discord and converts",
            Skill::Subterfuge => "theft, sabotage and most schemes",
        };
        let range = format!("0 to {skill_max}, or {skill_default} if left out");
        JoinOption::new(skill.word(), format!("For {serves}: {range}. The six skills total at most {skill_points}."))
    };
    [JoinOption::new(HOME, home)].into_iter().chain(Skill::ALL.iter().map(skill)).collect()
}

/// Each entrant's gang, with a home only if it chose one.
pub fn gangs(settings: &Settings, entrants: &[Entrant]) -> Result<BTreeMap<Seat, Gang>, String> {
    let mut gangs: BTreeMap<Seat, Gang> = BTreeMap::new();
    for entrant in entrants {
        let name = &entrant.seat;
        let taken = settings.map.places().map(Place::as_str).chain(gangs.keys().map(Seat::as_str));
        require!(!is_keyword(name.as_str()), "Orders use the word '{name}', so it cannot name a seat. Choose another.");
        let is_free = taken.map(fold).all(|taken| taken != fold(name.as_str()));
        require!(is_free, "A place or another seat is already called {name}. Choose another name.");
        let gang = Gang {
            home: entrant.option(HOME).map(|typed| chosen_home(settings, &gangs, typed)).transpose()?,
            supplies: settings.start_supplies,
            power: settings.start_power,
            drama: settings.start_drama,
            actions: settings.action_points,
            skills: skills(settings, entrant)?,
            ..Gang::default()
        };
        gangs.insert(name.clone(), gang);
    }
    Ok(gangs)
}

fn free_homes(settings: &Settings, gangs: &BTreeMap<Seat, Gang>) -> Vec<Place> {
    let is_free = |home: &&Place| gangs.values().all(|gang| gang.home.as_ref() != Some(home));
    settings.homes.iter().filter(is_free).cloned().collect()
}

fn chosen_home(settings: &Settings, gangs: &BTreeMap<Seat, Gang>, typed: &str) -> Result<Place, String> {
    let free = free_homes(settings, gangs);
    let home = settings.homes.iter().find(|home| fold(home.as_str()) == fold(typed));
    let home = home.ok_or_else(|| words::unknown(HOME, typed, free.iter().map(Place::as_str)))?;
    require!(free.contains(home), "Another player has chosen {home}. Choose {}.", words::either(free));
    Ok(home.clone())
}

fn skills(settings: &Settings, entrant: &Entrant) -> Result<BTreeMap<Skill, u64>, String> {
    let Settings { skill_default, skill_max, skill_points, .. } = settings;
    let level = |skill: &Skill| {
        let Some(typed) = entrant.option(skill.word()) else { return Ok((*skill, *skill_default)) };
        let level = typed.parse().ok().filter(|level| level <= skill_max);
        level.map(|level| (*skill, level)).ok_or(format!("{skill} is a number from 0 to {skill_max}, not '{typed}'."))
    };
    let skills: BTreeMap<Skill, u64> = Skill::ALL.iter().map(level).collect::<Result<_, String>>()?;
    let total: u64 = skills.values().sum();
    require!(
        total <= *skill_points,
        "These skills total {total}, counting {skill_default} for each that is left out. Lower some: the most is \
         {skill_points}."
    );
    Ok(skills)
}

/// The spread for this many seats, unless a player's choice or a house rule has ruled it out.
fn spread<'a>(settings: &'a Settings, gangs: &BTreeMap<Seat, Gang>) -> Option<&'a BTreeMap<Place, u64>> {
    settings.refinements.spreads.iter().find(|spread| {
        let has_the_chosen = gangs.values().flat_map(|gang| &gang.home).all(|home| spread.contains_key(home));
        spread.len() == gangs.len() && has_the_chosen && spread.keys().all(|home| settings.homes.contains(home))
    })
}

pub fn city(settings: &Settings, entrants: &[Entrant]) -> Result<City, String> {
    let mut seats = gangs(settings, entrants)?;
    let mut territories: BTreeMap<Place, Territory> =
        settings.map.0.iter().map(|(name, site)| (name.clone(), neutral(site))).collect();
    let mut free = free_homes(settings, &seats);
    let spread = spread(settings, &seats);
    free.sort_by_key(|home| spread.is_some_and(|spread| !spread.contains_key(home)));
    let mut free = free.into_iter();
    for (seat, gang) in &mut seats {
        gang.home = gang.home.take().or_else(|| free.next());
        (gang.at, gang.hq) = (gang.home.clone(), gang.home.clone());
        let extra = gang.home.as_ref().and_then(|home| spread?.get(home)).copied().unwrap_or(0);
        gang.supplies += extra;
        let home = gang.home.as_ref().and_then(|home| territories.get_mut(home));
        let home = home.ok_or_else(|| format!("There is no home left for {seat}."))?;
        home.garrison = Garrison { owner: Some(seat.clone()), henchmen: settings.start_henchmen + extra };
        home.fort = settings.refinements.home_fort;
    }
    let guard = Garrison { owner: None, henchmen: settings.position_guard };
    let positions = settings.map.positions().map(|name| (name.clone(), guard.clone())).collect();
    Ok(City { turn: 1, phase: Phase::Orders, winners: Vec::new(), seats, territories, positions, held: Vec::new() })
}

fn neutral(site: &Site) -> Territory {
    let plot = site.plot.as_ref().map(|plot| Plot {
        title: plot.title.clone(),
        skill: Some(plot.skill),
        difficulty: plot.difficulty,
        reward: Some(plot.reward),
        open: true,
    });
    Territory {
        garrison: Garrison { owner: None, henchmen: site.locals },
        commodity: site.commodity,
        stock: site.stock,
        regen: site.regen,
        fort: 0,
        plot: plot.unwrap_or_default(),
        favour: Favour::default(),
    }
}
