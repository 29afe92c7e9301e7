//! The facts that a GM reads and sets (11). All of them are public (10).

use serde_json::Value;

use super::state::{City, Gang};
use super::{NeoCity, setup};
use crate::engine::facts::{self, Change};
use crate::engine::{Seat, require, words};

impl NeoCity {
    pub fn all_facts(&self, city: &City) -> Value {
        let mut known = facts::json(city);
        for position in self.positions(city) {
            let (path, score) = (format!("seats.{}.score", position.seat), position.score());
            match score.fract() == 0.0 {
                true => facts::put(&mut known, &path, score as i64),
                false => facts::put(&mut known, &path, score),
            }
        }
        known
    }

    pub fn check_facts(&self, city: &City) -> Result<(), String> {
        require!(city.turn > 0, "turn starts at 1.");
        setup::check_names(city)?;
        city.seats.iter().try_for_each(|(seat, gang)| self.check_gang(seat, gang))?;
        for (district, turf) in self.turfs(city) {
            let held = turf.owner.is_some() || !turf.influence.is_empty();
            require!(!(held && district.is_closed()), "Nobody can own or influence {district}.");
        }
        let holders = city.districts.values().flat_map(|turf| turf.owner.iter().chain(&turf.influence));
        for seat in holders.chain(city.seats.values().flat_map(|gang| &gang.deal)) {
            require!(city.gang(seat)?.alive, "{seat} is out of the game. Set seats.{seat}.alive to true first.");
        }
        let betrayed = city.seats.values().flat_map(|gang| &gang.broken_deals);
        betrayed.chain(&city.winners).try_for_each(|seat| city.gang(seat).map(drop))
    }

    fn check_gang(&self, seat: &Seat, gang: &Gang) -> Result<(), String> {
        let figures =
            [("funds", gang.funds), ("thugs", gang.thugs), ("notoriety", gang.notoriety), ("actions", gang.actions)];
        for (fact, figure) in figures {
            require!(figure >= 0, "seats.{seat}.{fact} cannot be less than 0.");
        }
        require!(!self.map.district(&gang.home)?.is_closed(), "{} cannot be a home.", gang.home);
        let colors = || self.settings.colors.iter().map(String::as_str);
        require!(colors().any(|color| *color == *gang.color), "{}", words::unknown("colour", &gang.color, colors()));
        require!(gang.deal.as_ref() != Some(seat), "{seat} cannot have a deal with itself.");
        for (index, one) in gang.specialists.iter().enumerate() {
            if let Some(other) = gang.specialists.iter().take(index).find(|other| other.kind() == one.kind()) {
                return Err(format!("{other} and {one} are of one kind, and {seat} can hold only one of them."));
            }
        }
        Ok(())
    }
}

/// A GM sets one fact at a time, so what must follow from it follows here.
pub fn set(game: &NeoCity, before: &City, changes: &[Change]) -> Result<City, String> {
    let mut city = facts::patch(before, changes)?;
    let pairs = || city.seats.iter().zip(before.seats.values());
    let redealt = pairs().filter(|((_, now), was)| now.deal != was.deal);
    let redealt: Vec<(Seat, Option<Seat>)> = redealt.map(|((seat, now), _)| (seat.clone(), now.deal.clone())).collect();
    let gone: Vec<Seat> =
        pairs().filter(|((_, now), was)| was.alive && !now.alive).map(|((seat, _), _)| seat.clone()).collect();
    for (seat, partner) in &redealt {
        city.end_deal(seat);
        if let Some(partner) = partner {
            city.end_deal(partner);
            city.strike_deal(seat, partner);
        }
    }
    for seat in &gone {
        city.put_out(seat);
    }
    if city.over != before.over && city.winners == before.winners {
        city.winners = if city.over { game.leaders(&city).0 } else { Vec::new() };
    }
    Ok(city)
}
